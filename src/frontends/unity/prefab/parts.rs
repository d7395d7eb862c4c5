//! Goes through the components, and makes a part of each renderer and material.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::animation::{self, Animated};
use super::assets::{Assets, Usable};
use super::hierarchy::{Child, Hierarchy};
use super::materials::{self, LAST_OPAQUE, TRANSPARENT};
use super::sprite::Sprite;
use super::{Yaml, meshes};
use crate::diagnostic::Result;
use crate::files::Location;
use crate::frontends::unity::project::AssetKind;
use crate::frontends::{Body, Effect, Part};
use crate::particles::{self, Emitter, Placement};
use crate::picture::ColorSpace;
use crate::recipe::{Color, Recipe};
use crate::scene::Timed;

/// URP's settings for the light beside it.
const LIGHT_DATA_SCRIPT: &str = "474bcb49853aa07438625e644c072ee6";
/// How the attributes start that a clip can drive.
const PLAYED: [&str; 10] = [
    "EmissionModule.enabled",
    "EmissionModule.rateOverTime.scalar",
    "m_LocalPosition.",
    "m_LocalRotation.",
    "localEulerAngles",
    "m_LocalScale.",
    "m_IsActive",
    "m_Enabled",
    "m_Color.",
    "material.",
];

pub struct Translator<'a, 'f> {
    pub assets: &'a mut Assets<'f>,
    pub hierarchy: &'a Hierarchy,
    pub space: ColorSpace,
    pub emitters: Vec<Emitter>,
    /// The emitters that collide with the world.
    pub on_floor: Vec<usize>,
    prefab: &'a Location,
    /// The IDs of the project's sorting layers, from the back.
    layers: Vec<i64>,
    materials: FxHashMap<(String, i64), Usable<(Effect, i32)>>,
    parts: Vec<Part>,
}

pub fn translate(
    assets: &mut Assets,
    hierarchy: &Hierarchy,
    prefab: &Location,
    recipe: &Recipe,
) -> Result<(particles::Effect, Vec<Part>)> {
    let layers = assets.settings("TagManager.asset");
    let layers = layers.get("m_SortingLayers").children().map(|it| it.int("uniqueID", 0)).collect();
    let gravity = particles::Effect::default().gravity;
    let gravity = assets.settings("DynamicsManager.asset").vec3("m_Gravity", gravity);
    let space = recipe.frame.color_space.unwrap_or_default();
    let (emitters, on_floor, parts, materials) = Default::default();
    let mut translator = Translator {
        assets,
        hierarchy,
        space,
        emitters,
        on_floor,
        prefab,
        layers,
        materials,
        parts,
    };
    let active: Vec<_> =
        (0..hierarchy.children.len()).filter(|&at| hierarchy.is_ever_active(at)).collect();
    // Systems name each other by their places in this list, so they come first among the emitters.
    let has_system = |&at: &usize| hierarchy.children[at].component("ParticleSystem").is_some();
    translator.systems(&active.iter().copied().filter(has_system).collect::<Vec<_>>())?;
    translator.lay_floor(recipe.scene.floor);
    active.iter().try_for_each(|&index| translator.others(index))?;
    let Translator { emitters, parts, .. } = translator;
    Ok((particles::Effect { emitters, gravity, ..Default::default() }, parts))
}

impl Translator<'_, '_> {
    fn others(&mut self, index: usize) -> Result<()> {
        let child = &self.hierarchy.children[index];
        for component in &child.components {
            let fields = &component.fields;
            if !fields.flag("m_Enabled", true) && !enabled(child, fields).is_animated() {
                continue;
            }
            let left_out = match &*component.class {
                "MeshRenderer" => self.mesh(index, fields).map(|()| None)?,
                "SpriteRenderer" => self.sprite(index, fields).map(|()| None)?,
                "TrailRenderer" => self.trail(index, fields).map(|()| None)?,
                "LineRenderer" => self.line(index, fields).map(|()| None)?,
                "MonoBehaviour" => self.script(fields),
                "Light" => Some("a light".into()),
                "VisualEffect" => {
                    Some("a Visual Effect Graph (.vfx), which flipbake cannot run".into())
                }
                class @ ("SkinnedMeshRenderer"
                | "Canvas"
                | "SpriteMask"
                | "Projector"
                | "LensFlare"
                | "Halo"
                | "WindZone"
                | "ParticleSystemForceField"
                | "PlayableDirector"
                | "ParticleRenderer"
                | "SortingGroup"
                | "TextMesh") => Some(format!("a {class} component")),
                _ => None,
            };
            left_out.into_iter().for_each(|what| self.assets.ignore(&child.name, what));
        }
        for track in child.tracks.iter().filter(|track| track.class != animation::TRANSFORM) {
            if !PLAYED.iter().any(|start| track.attribute.starts_with(start)) {
                self.assets.ignore(&child.name, format!("the animation of {}", track.attribute));
            }
        }
        Ok(())
    }

    fn script(&mut self, fields: &Yaml) -> Option<String> {
        let guid = &fields.get("m_Script").get("guid").text;
        (guid != LIGHT_DATA_SCRIPT).then(|| {
            let file = self.assets.project.asset(self.assets.files, AssetKind::Script, guid);
            file.map_or("a script".into(), |file| format!("the script {}", file.stem()))
        })
    }

    /// As in Unity, materials past the last sub-mesh draw that one again.
    fn mesh(&mut self, index: usize, renderer: &Yaml) -> Result<()> {
        let child = &self.hierarchy.children[index];
        let Some(filter) = child.component("MeshFilter") else { return Ok(()) };
        let meshes = meshes::load(self.assets, filter.get("m_Mesh"))?;
        let meshes =
            meshes.map_err(|reason| self.assets.omit(&child.name, reason)).unwrap_or_default();
        let meshes: Vec<_> = meshes.into_iter().map(Arc::new).collect();
        for slot in 0..renderer.get("m_Materials").entries.len() {
            let Some(mesh) = meshes.get(slot).or(meshes.last()).cloned() else { break };
            let body = Body::Mesh { mesh, placement: self.placement(index, renderer), color: None };
            self.add(index, renderer, slot, body, None)?;
        }
        Ok(())
    }

    fn sprite(&mut self, index: usize, renderer: &Yaml) -> Result<()> {
        let child = &self.hierarchy.children[index];
        let Some(sprite) = Sprite::load(self.assets, renderer.get("m_Sprite"), &child.name)? else {
            return Ok(());
        };
        let mut size = sprite.size;
        if renderer.flag("m_DrawMode", false) {
            size = renderer.vec2("m_Size", size);
            self.assets.ignore(&child.name, "slicing or tiling, so the sprite is stretched");
        }
        let flip = Vec2::from(["m_FlipX", "m_FlipY"].map(|key| renderer.choice(key, &[1.0, -1.0])));
        let stored = child.animated("m_Color", "rgba", renderer.get("m_Color").color().into());
        let space = self.space;
        let color = move |seconds| shader_color(stored.at(seconds).into(), space);
        let (mesh, placement) = (sprite.mesh(size * flip).into(), self.placement(index, renderer));
        let body = Body::Mesh { mesh, placement, color: Some(Arc::new(color)) };
        self.add(index, renderer, 0, body, Some(&sprite.image))
    }

    pub fn placement(&self, index: usize, renderer: &Yaml) -> Placement {
        self.hierarchy.placement(index, enabled(&self.hierarchy.children[index], renderer))
    }

    /// `slot` is among the renderer's materials. A `sprite` takes the place of the main texture.
    pub fn add(
        &mut self,
        index: usize,
        renderer: &Yaml,
        slot: usize,
        body: Body,
        sprite: Option<&Location>,
    ) -> Result<()> {
        let none = Yaml::default();
        let reference = renderer.get("m_Materials").children().nth(slot).unwrap_or(&none);
        let key = (reference.get("guid").text.clone(), reference.int("fileID", 0));
        if !self.materials.contains_key(&key) {
            let loaded = materials::load(self.assets, reference, self.prefab)?;
            self.materials.insert(key.clone(), loaded);
        }
        let loaded = self.materials[&key].clone();
        let queue = loaded.as_ref().map_or(TRANSPARENT, |(_, queue)| *queue);
        let material = loaded.and_then(|(effect, _)| match sprite {
            Some(image) => materials::showing(effect, image),
            None => Ok(effect),
        });
        // The IDs are signed in one file and unsigned in the other.
        let layer = |id: i64| self.layers.iter().position(|&it| it as u32 == id as u32);
        let layer = layer(renderer.int("m_SortingLayerID", 0)).or(layer(0)).unwrap_or(0) as i32;
        let order = renderer.int("m_SortingOrder", 0) as i32;

        let child = &self.hierarchy.children[index];
        let mut overrides: Vec<_> =
            self.hierarchy.ancestry(index).map(|it| &it.overrides[..]).collect();
        overrides.reverse();
        self.parts.push(Part {
            child: index,
            name: child.name.clone(),
            overrides: overrides.concat(),
            material,
            animated: child.tracks.iter().filter_map(material_track).collect(),
            rank: [(queue > LAST_OPAQUE).into(), layer, order, queue],
            body,
        });
        Ok(())
    }

    /// The plane through a child, facing along its y.
    pub fn plane(&self, index: usize) -> particles::Plane {
        let to_world = self.hierarchy.to_world(index);
        let normal = to_world.transform_vector3(Vec3::Y).normalize_or(Vec3::Y);
        particles::Plane { point: to_world.translation.into(), normal }
    }
}

pub fn shader_color(stored: Vec4, space: ColorSpace) -> Vec4 {
    Color(stored.into()).in_space(space).into()
}

pub fn enabled(child: &Child, renderer: &Yaml) -> Animated<1> {
    child.animated("m_Enabled", "", [renderer.flag("m_Enabled", true).into()])
}

fn material_track(track: &animation::Track) -> Option<(String, Option<usize>, Timed<f32>)> {
    let path = track.attribute.strip_prefix("material.")?;
    let (name, component) = path
        .split_once('.')
        .map_or((path, None), |(name, letter)| (name, "xyzwrgba".find(letter).map(|at| at % 4)));
    let track = track.clone();
    Some((name.to_owned(), component, Arc::new(move |seconds| track.at(seconds))))
}
