//! The keys that the user wrote, as against an effect's defaults, which might change nothing.

use super::material::SEED;
use crate::frontends::Reflection;
use crate::recipe::{Animated, Color, Expansion, Param, Recipe};
use crate::scene::Material;

/// A key that the user wrote, and that changes nothing.
pub struct IdleKey {
    pub key: String,
    pub reason: String,
}

impl IdleKey {
    pub fn new(key: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { key: key.into(), reason: reason.into() }
    }
}

/// A key whose effect only drawing can tell.
pub struct Trial {
    pub key: &'static str,
    /// Why it may have none.
    pub reason: &'static str,
    pub(super) undo: fn(&mut Recipe),
}

const FITTED: &str =
    "the camera is fitted to the mesh; give `scene.camera` a `distance` or a `size`";
const UNREAD: &str = "the shader does not use that part of a vertex";
const ALL_ROUND: &str = "the effect looks the same from every side";

static TRIALS: [Trial; 7] = [
    Trial {
        key: "scene.scale",
        reason: FITTED,
        undo: |it| it.scene.scale = Recipe::default().scene.scale,
    },
    Trial { key: "scene.position", reason: FITTED, undo: |it| it.scene.position = [0.0; 3].into() },
    Trial { key: "scene.vertex_color", reason: UNREAD, undo: |it| it.scene.vertex_color = None },
    Trial { key: "scene.uv0_zw", reason: UNREAD, undo: |it| it.scene.uv0_zw = None },
    Trial { key: "scene.uv1", reason: UNREAD, undo: |it| it.scene.uv1 = None },
    Trial { key: "scene.directions", reason: ALL_ROUND, undo: |it| it.scene.directions = 1 },
    Trial {
        key: "scene.camera.pitch",
        reason: ALL_ROUND,
        undo: |it| it.scene.camera.iter_mut().flat_map(|it| &mut it.pitch).for_each(|it| *it = 0.0),
    },
];

/// What a backdrop is tried against.
pub(super) const OTHER_BACKDROP: Color = Color([0.9, 0.1, 0.7, 0.3]);

#[derive(Clone, Default)]
pub struct Written {
    pub trials: Vec<&'static Trial>,
    params: Vec<String>,
    seed: bool,
    light: bool,
}

impl Written {
    pub(super) fn new(expansion: &Expansion, recipe: &Recipe) -> Self {
        let has = |key: &str| expansion.overrides.iter().any(|written| written.at(key).is_some());
        let has_param = |name: &&String| {
            expansion
                .overrides
                .iter()
                .any(|it| it.get("params").and_then(|all| all.get(name)).is_some())
        };
        let changes = |trial: &&Trial| {
            let mut undone = recipe.clone();
            (trial.undo)(&mut undone);
            // A trial draws no layers, and they are turned too. A fluid shows any turn or move.
            undone.scene != recipe.scene
                && (recipe.layers.is_empty() || trial.reason != ALL_ROUND)
                && (recipe.fluid.is_none() || trial.reason == UNREAD)
        };
        Self {
            trials: TRIALS.iter().filter(|trial| has(trial.key)).filter(changes).collect(),
            params: recipe.params.keys().filter(has_param).cloned().collect(),
            seed: has("seed"),
            light: has("scene.light") && recipe.layers.is_empty(),
        }
    }

    /// The keys that the compiled code has no use for.
    pub(super) fn unread(
        &self,
        recipe: &Recipe,
        Reflection { used, .. }: &Reflection,
        material: &Material,
        uses_seed: bool,
    ) -> Vec<IdleKey> {
        let never_reads =
            |key: String, what: &str| IdleKey::new(key, format!("the shader never reads {what}"));
        let mut unread = Vec::new();
        for name in &self.params {
            let beside = |ending: &str| used.contains(&format!("{name}_{ending}"));
            if !used.contains(name) && !beside("ST") && !beside("TexelSize") {
                unread.push(never_reads(format!("params.{name}"), "it, with these keywords"));
            } else if let Param::Texture(texture) = &recipe.params[name]
                && !beside("ST")
            {
                let mut tilings = texture.tiling.iter().flat_map(Animated::values);
                let mut offsets = texture.offset.iter().flat_map(Animated::values);
                let moved = [
                    tilings.any(|it| it.pair() != [1.0; 2]).then_some("tiling"),
                    offsets.any(|it| *it != [0.0; 2]).then_some("offset"),
                ];
                for key in moved.into_iter().flatten() {
                    unread
                        .push(never_reads(format!("params.{name}.{key}"), &format!("`{name}_ST`")));
                }
            }
        }
        if self.light && !material.is_lit() {
            unread.push(never_reads("scene.light".into(), "the light"));
        }
        if self.seed && !uses_seed {
            unread.push(never_reads("seed".into(), &format!("`{SEED}`")));
        }
        unread
    }
}
