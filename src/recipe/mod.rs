//! The recipe format.
//!
//! A file is parsed into a [`Node`] tree, whose values remember where they were written. The
//! files of a recipe [`expand`] into its bakes. Each bake's overrides are merged into one tree,
//! and that is read into a [`Recipe`].

mod animation;
mod bad_value;
mod child;
mod color;
mod expand;
pub mod fluid;
mod frame;
mod hex;
mod layer;
mod merge;
mod name;
mod node;
mod output;
mod overrides;
mod param;
mod parse;
pub mod particles;
mod planet;
mod scene;
mod schema;
mod shorthand;
mod source;
mod sweep;
mod time;
mod typed;
mod viewpoint;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use animation::{Animated, Curve, Ease, Keys, Mix};
pub use bad_value::BadValue;
pub use child::Child;
pub use color::Color;
pub use expand::{Expansion, expand};
pub use fluid::Fluid;
pub use frame::{Alpha, AlphaFrom, Finding, FrameSettings, Glow, ToneMap};
pub use frame::{MAX_CELL_SIDE, MAX_PALETTE_COLORS};
pub use hex::Hex;
pub use layer::{Layer, LayerBlend, Placement};
pub use node::{Content, FileName, MAX_DEPTH, Node, Table};
pub use output::MAX_ATLAS_SIDE;
pub use output::{
    Channels, Compression, Engine, Format, MotionVectors, NormalMap, Output, OutputKind,
};
pub use overrides::Override;
pub use param::{Param, TextureOrigin, TextureParam, Value, scalar};
pub use planet::{Biomes, NoiseKind, NoiseLayer, Planet, PlanetFace};
pub use scene::{Camera, Light, MeshChoice, Scene};
pub use schema::schema;
pub use shorthand::Shorthand;
pub use source::FrameSource;
pub use time::{Duration, MAX_FRAMES, Period, Time};

use crate::diagnostic::{Diagnostic, Place, Result};

/// What to bake, and into which files.
// What is serialized is what is hashed, so paths are left out: their files' contents stand in.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// A built-in's name; Unity's .shader, .shadergraph, .mat or .prefab; a .glsl, a .frag or
    /// Shadertoy's .json; Godot's .gdshader or .tres; or frames made elsewhere: "smoke_####.png",
    /// a GIF, an APNG, an atlas's .json or one image.
    #[serde(skip_serializing)]
    pub effect: String,
    /// The stem of the output files. By default, the recipe's own. It may mention {name},
    /// {variant} and any swept key, as in "spark_{seed:02}".
    pub name: String,
    /// Another recipe, whose values this one starts from.
    #[serde(skip_serializing)]
    #[schemars(with = "String")]
    extends: (),
    /// The shader's _Seed.
    pub seed: Option<i64>,
    /// Shader keywords to turn on.
    pub keywords: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<FrameSource>,
    pub time: Time,
    pub frame: FrameSettings,
    pub scene: Scene,
    /// The shape of `scene.mesh = "planet"`.
    pub planet: Option<Planet>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub particles: Option<particles::Particles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fluid: Option<Fluid>,
    /// Any property or uniform, by its name in the shader.
    #[serde(deserialize_with = "param::read_elsewhere")]
    pub params: BTreeMap<String, Param>,
    /// Effects that are drawn over `effect`, if there is one, in the order written.
    #[serde(deserialize_with = "param::read_elsewhere")]
    #[schemars(with = "BTreeMap<String, Placement>")]
    pub layers: Vec<Layer>,
    /// Changes to a prefab's objects, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub children: BTreeMap<String, Child>,
    /// Further bakes, each named NAME_VARIANT, in which any key may be overridden.
    #[serde(skip_serializing)]
    #[schemars(with = "BTreeMap<String, Recipe>")]
    variants: (),
    /// One bake for every combination. Each key takes a list of values, a range such as
    /// { from = 1, to = 20 }, or { named = { red = "#f00", blue = "#00f" } }.
    #[serde(skip_serializing)]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    sweep: (),
    /// The files to write. By default, a PNG atlas and a GIF.
    #[serde(rename = "output")]
    pub outputs: Vec<Output>,
    /// What `scene.mesh` and `planet` come to, or with particles, `particles.mesh`.
    #[serde(skip)]
    pub mesh: MeshChoice,
    /// Whether the effect brings shapes of its own, in the mesh's place.
    #[serde(skip)]
    pub is_assembly: bool,
    #[serde(skip)]
    tree: Option<Arc<Node>>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            effect: String::new(),
            name: String::new(),
            extends: (),
            seed: None,
            keywords: Vec::new(),
            source: None,
            time: Time::default(),
            frame: FrameSettings::default(),
            scene: Scene::default(),
            planet: None,
            particles: None,
            fluid: None,
            params: BTreeMap::new(),
            layers: Vec::new(),
            children: BTreeMap::new(),
            variants: (),
            sweep: (),
            outputs: Output::defaults(),
            mesh: MeshChoice::default(),
            is_assembly: false,
            tree: None,
        }
    }
}

impl Recipe {
    /// Reads and checks merged overrides.
    pub fn read(name: &str, tree: Arc<Node>) -> Result<Self> {
        let mut recipe: Self = tree.read_placing(schema::home_of)?;
        for (name, node) in tree.get("params").and_then(Node::table).into_iter().flatten() {
            recipe.params.insert(name.clone(), Param::read(node)?);
        }
        if let Some(backdrop) = &mut recipe.scene.backdrop {
            backdrop.resolve(tree.nearest("scene.backdrop"))?;
        }
        let [mut mesh, of_particles] = ["scene", "particles"].map(|it| tree.get(it)?.get("mesh"));
        if recipe.particles.is_some()
            && let Some(displaced) = std::mem::replace(&mut mesh, of_particles)
        {
            return Err(displaced
                .error("[particles] takes the place of the mesh")
                .help("to draw each particle as this mesh, make it `particles.mesh`"));
        }
        if let Some(fluid) = &mut recipe.fluid {
            fluid.ensure_emitter();
            if let Some(displaced) = mesh.or(tree.get("planet")) {
                return Err(displaced
                    .error("[fluid] takes the place of the mesh")
                    .help("to burn a mesh, give it to an emitter: `fluid.emitters.NAME.mesh`"));
            }
        }
        recipe.mesh = MeshChoice::read(mesh, recipe.planet.is_some())?;
        recipe.layers = Layer::read_all(tree.get("layers"))?;
        recipe.name = name.to_owned();
        recipe.tree = Some(tree);
        recipe.validate()?;
        Ok(recipe)
    }

    fn validate(&self) -> Result<()> {
        self.check("time", self.time.validate())?;
        self.check("frame", self.frame.validate())?;
        self.check("scene", self.scene.validate())?;
        self.check("planet", self.planet.iter().try_for_each(Planet::validate))?;
        if let Some(Err((table, bad))) = self.particles.as_ref().map(particles::Particles::validate)
        {
            return self.check(&table, Err(bad));
        }
        if let Some(fluid) = &self.fluid {
            self.check("fluid", fluid.validate())?;
            for (name, emitter) in &fluid.emitters {
                self.check(&format!("fluid.emitters.{name}"), emitter.validate())?;
            }
        }
        let rule = "there must be at least one [[output]]";
        self.check("output", BadValue::unless(!self.outputs.is_empty(), "", rule))?;
        (self.outputs.iter().enumerate()).try_for_each(|(index, output)| {
            self.check(&format!("output.{index}"), output.validate())
        })
    }

    /// Points a fault in the table at the dotted key `table` to where its value was written.
    pub fn check<T>(&self, table: &str, checked: Result<T, BadValue>) -> Result<T> {
        checked.map_err(|BadValue { key, message }| {
            Diagnostic::error(message).at(self.place(&format!("{table}.{key}")))
        })
    }

    /// Whether a dotted key was written, and not left to its default.
    pub fn gives(&self, key: &str) -> bool {
        self.tree().is_some_and(|tree| tree.at(key).is_some())
    }

    /// The keys that were written for the light and for the camera. Even one with its default value
    /// changes the picture: it lights a canvas item, or keeps a prefab's light from turning.
    pub fn light_and_camera_keys(&self) -> [Option<Vec<&String>>; 2] {
        ["scene.light", "scene.camera"]
            .map(|it| Some(self.tree()?.at(it)?.table()?.keys().collect()))
    }

    /// All that was written, merged.
    pub fn tree(&self) -> Option<&Node> {
        self.tree.as_deref()
    }

    /// Where a dotted key such as `output.0.columns` was written, or else its nearest table.
    pub fn place(&self, key: &str) -> Option<Place> {
        let tree = self.tree()?;
        let node = tree.nearest(key);
        let node = if std::ptr::eq(node, tree) {
            tree.get("effect").or(tree.get("layers"))?
        } else {
            node
        };
        Some(node.place.clone())
    }

    /// Where a parameter's name and its value were written.
    pub fn param_places(&self, name: &str) -> [Option<Place>; 2] {
        let node = self.tree().and_then(|tree| tree.get("params")?.get(name));
        [node.map(|node| node.key_place.clone()), node.map(|node| node.place.clone())]
    }

    /// The seed, folded into the whole numbers that a shader's float holds exactly.
    pub fn folded_seed(&self) -> Option<i32> {
        self.seed.map(|seed| (seed % (1 << f32::MANTISSA_DIGITS)) as i32)
    }
}
