//! The tree of game objects, and where each one is over time.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Yaml;
use super::animation::{Animated, Track};
use super::document::Object;
use super::fields::from_degrees;
use crate::diagnostic::Result;
use crate::particles::{Placement, Pose};

const MAX_LEVELS: usize = 256;

pub struct Hierarchy {
    /// In the order of Unity's Hierarchy window, so parents come first.
    pub children: Vec<Child>,
    /// Where the root stood when it was saved, which points in world space count from.
    pub saved_origin: Vec3,
    /// From the ID of a component to its child.
    owners: FxHashMap<i64, usize>,
}

/// A game object.
pub struct Child {
    pub name: String,
    pub parent: Option<usize>,
    pub is_active: bool,
    pub transform: Yaml,
    pub components: Vec<Object>,
    pub tracks: Vec<Track>,
    /// The keys under the recipe's `[children]` that name it.
    pub overrides: Vec<String>,
}

/// A child's own place, from its parent.
struct Local {
    position: Animated<3>,
    rotation: Animated<4>,
    /// Degrees, which take the rotation's place if they are animated.
    euler: Animated<3>,
    scale: Animated<3>,
    active: Animated<1>,
}

impl Hierarchy {
    /// What is not below a root has had its parent removed, and is dropped.
    pub fn new(objects: Vec<Object>) -> Result<Self> {
        let mut game_objects = FxHashMap::default();
        let mut components = FxHashMap::<_, Vec<_>>::default();
        let mut below = FxHashMap::<_, Vec<_>>::default();
        for object in objects {
            let [owner, father] =
                ["m_GameObject", "m_Father"].map(|it| object.fields.get(it).local_id());
            match &*object.class {
                "GameObject" => drop(game_objects.insert(Some(object.id), object.fields)),
                "Transform" | "RectTransform" => below.entry(father).or_default().push(object),
                _ => components.entry(owner).or_default().push(object),
            }
        }
        let mut hierarchy =
            Self { children: Vec::new(), saved_origin: Vec3::ZERO, owners: FxHashMap::default() };
        let roots = below.remove(&None).unwrap_or_default();
        let is_alone = roots.len() == 1;
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None, 0)).collect();
        while let Some((Object { id, fields: mut transform, place, .. }, parent, level)) =
            pending.pop()
        {
            let owner = transform.get("m_GameObject").local_id();
            let Some(game_object) = game_objects.remove(&owner) else { continue };
            if level == MAX_LEVELS {
                return Err(place.error(format!("the hierarchy is more than {MAX_LEVELS} deep")));
            }
            let index = hierarchy.children.len();
            let listed = transform.get("m_Children").children().filter_map(Yaml::local_id);
            let order: FxHashMap<_, _> = listed.zip(0..).collect();
            let mut inner = below.remove(&Some(id)).unwrap_or_default();
            inner.sort_by_key(|it| order.get(&it.id).copied().unwrap_or(usize::MAX));
            pending.extend(inner.into_iter().rev().map(|it| (it, Some(index), level + 1)));

            // A game spawns the root where it needs it, and switches it on.
            let is_root = is_alone && parent.is_none();
            if is_root {
                hierarchy.saved_origin = transform.vec3("m_LocalPosition", Vec3::ZERO);
                transform.set("m_LocalPosition", Yaml::default());
            }
            let components = components.remove(&owner).unwrap_or_default();
            hierarchy
                .owners
                .extend(components.iter().map(|it| it.id).chain([id]).map(|id| (id, index)));
            hierarchy.children.push(Child {
                name: game_object.get("m_Name").text.clone(),
                is_active: is_root || game_object.flag("m_IsActive", true),
                parent,
                transform,
                components,
                tracks: Vec::new(),
                overrides: Vec::new(),
            });
        }
        Ok(hierarchy)
    }

    /// The child whose component or transform a field refers to.
    pub fn owner(&self, reference: &Yaml) -> Option<usize> {
        self.owners.get(&reference.local_id()?).copied()
    }

    /// From a child up to its root.
    pub fn ancestry(&self, index: usize) -> impl Iterator<Item = &Child> {
        let above = |child: &&Child| child.parent.map(|parent| &self.children[parent]);
        std::iter::successors(Some(&self.children[index]), above)
    }

    pub fn is_ever_active(&self, index: usize) -> bool {
        self.ancestry(index).all(|child| child.is_active || child.local().active.is_animated())
    }

    /// It is active only while `enabled`, a renderer's switch, is on as well.
    pub fn placement(&self, index: usize, enabled: Animated<1>) -> Placement {
        let locals: Vec<_> = self.ancestry(index).map(Child::local).collect();
        let is_animated = enabled.is_animated() || locals.iter().any(Local::is_animated);
        let at = move |seconds: f32| {
            let poses = locals.iter().map(|local| local.at(seconds));
            let pose = poses.reduce(|inner, outer| inner.within(&outer)).unwrap_or_default();
            Pose { active: pose.active && is_on(&enabled, seconds), ..pose }
        };
        if is_animated { Placement::Animated(Arc::new(at)) } else { Placement::Still(at(0.0)) }
    }

    pub fn to_world(&self, index: usize) -> Affine3A {
        self.placement(index, Animated::still([1.0])).at(0.0).to_world
    }
}

impl Child {
    pub fn component(&self, class: &str) -> Option<&Yaml> {
        self.components.iter().find(|it| it.class == class).map(|it| &it.fields)
    }

    /// Its position, rotation and scale with no animation. The rotation need not have unit length.
    pub fn at_rest(&self) -> (Vec3, Vec4, Vec3) {
        let vector = |key, unset| self.transform.vec3(key, unset);
        let w = self.transform.get("m_LocalRotation").float("w", 1.0);
        let rotation = vector("m_LocalRotation", Vec3::ZERO).extend(w);
        (vector("m_LocalPosition", Vec3::ZERO), rotation, vector("m_LocalScale", Vec3::ONE))
    }

    fn local(&self) -> Local {
        let (position, rotation, scale) = self.at_rest();
        Local {
            position: self.animated("m_LocalPosition", "xyz", position.into()),
            rotation: self.animated("m_LocalRotation", "xyzw", rotation.into()),
            euler: self.animated("localEulerAngles", "xyz", [0.0; 3]),
            scale: self.animated("m_LocalScale", "xyz", scale.into()),
            active: self.animated("m_IsActive", "", [self.is_active.into()]),
        }
    }
}

impl Local {
    fn is_animated(&self) -> bool {
        [&self.position, &self.euler, &self.scale].iter().any(|it| it.is_animated())
            || self.rotation.is_animated()
            || self.active.is_animated()
    }

    fn at(&self, seconds: f32) -> Pose {
        let rotation = match self.euler.is_animated() {
            true => from_degrees(self.euler.at(seconds).into()),
            false => Quat::from_vec4(Vec4::from(self.rotation.at(seconds)).normalize_or(Vec4::W)),
        };
        let pose =
            Pose::new(self.position.at(seconds).into(), rotation, self.scale.at(seconds).into());
        Pose { active: is_on(&self.active, seconds), ..pose }
    }
}

fn is_on(switch: &Animated<1>, seconds: f32) -> bool {
    switch.at(seconds)[0].abs() > 0.001
}
