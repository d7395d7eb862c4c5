//! The keys that the user wrote, as against an effect's defaults, which might change nothing.

use super::material::SEED;
use crate::frontends::Reflection;
use crate::recipe::{Color, Expansion, Param, Recipe};
use crate::scene::Material;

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

    /// The keys that the compiled code has no use for, each with the reason.
    pub(super) fn unread(
        &self,
        recipe: &Recipe,
        Reflection { used, .. }: &Reflection,
        material: &Material,
        uses_seed: bool,
    ) -> Vec<(String, String)> {
        let never = |what: &str| format!("the shader never reads {what}");
        let mut unread = Vec::new();
        for name in &self.params {
            let beside = |ending: &str| used.contains(&format!("{name}_{ending}"));
            if !used.contains(name) && !beside("ST") && !beside("TexelSize") {
                unread.push((format!("params.{name}"), never("it, with these keywords")));
            } else if let Param::Texture(texture) = &recipe.params[name] {
                let is_tiled = texture
                    .tiling
                    .iter()
                    .flat_map(|it| it.values())
                    .any(|it| it.pair() != [1.0; 2]);
                let is_offset =
                    texture.offset.iter().flat_map(|it| it.values()).any(|it| *it != [0.0; 2]);
                for (key, _) in [("tiling", is_tiled), ("offset", is_offset)]
                    .iter()
                    .filter(|it| it.1 && !beside("ST"))
                {
                    unread.push((format!("params.{name}.{key}"), never(&format!("`{name}_ST`"))));
                }
            }
        }
        let is_lit = material.is_lit();
        unread.extend((self.light && !is_lit).then(|| ("scene.light".into(), never("the light"))));
        unread.extend(
            (self.seed && !uses_seed).then(|| ("seed".into(), never(&format!("`{SEED}`")))),
        );
        unread
    }
}
