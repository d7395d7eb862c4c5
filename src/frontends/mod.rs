//! A folder for each source format. Each reads its files and ends in [`scene`](crate::scene)'s types.

mod assembly;
pub mod frames;
pub mod glsl;
pub mod godot;
mod interface;
mod normals;
mod trail;
pub mod unity;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use image::DynamicImage;

pub use self::assembly::{Assembly, Body, Child, Omissions, Part, Template};
use self::trail::Trail;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Input, Location};
use crate::ir::Pass;
use crate::picture::Sheet;
use crate::recipe::{FileName, Node, Recipe};
use crate::scene::{Map, Material, Parameter};

/// What `effect` names.
#[derive(Clone)]
pub struct Effect {
    pub shader: Arc<dyn Shader>,
    /// What comes with it, such as a material's values, as a recipe for the user's to override.
    pub defaults: Arc<Node>,
    pub gaps: Vec<Gap>,
    /// Parts with materials of their own, which are drawn in the shader's place.
    pub template: Option<Arc<dyn Template>>,
}

impl Effect {
    pub fn new(shader: Arc<dyn Shader>, defaults: Node) -> Self {
        Self { shader, defaults: defaults.into(), gaps: Vec::new(), template: None }
    }

    pub fn without_shader(defaults: Node) -> Self {
        Self::new(Arc::new(Nothing), defaults)
    }
}

/// Something that an effect's files should give, and cannot. It matters unless the recipe sets it.
#[derive(Clone)]
pub struct Gap {
    /// A texture's name, or else it is the colour space.
    pub texture: Option<String>,
    pub message: Diagnostic,
}

pub trait Shader: Send + Sync {
    /// Those that it offers to artists.
    fn parameters(&self) -> &[Parameter];

    /// Fills in what the recipe leaves open and an effect's defaults cannot say.
    fn settle(&self, _: &mut Recipe) {}

    /// Its place in the order of drawing, if it names one. Unity's transparent shaders have 3000.
    fn queue(&self) -> Option<i32> {
        None
    }

    /// The passes that draw `map`, in the variant and render state that `recipe` selects.
    fn compile(&self, files: &mut Files, recipe: &Recipe, map: Map) -> Result<Compiled>;

    /// What a texture's `image` names, if the shader's engine has its own way to read that.
    fn import(&self, _: &mut Files, _: &FileName) -> Result<Option<Imported>> {
        Ok(None)
    }

    /// Its code, if that was made from something else and can be ejected.
    fn generated(&self) -> Option<Generated> {
        None
    }

    /// Adds what the shader's engine would give it, once `material` has the recipe's values.
    fn provide(&self, recipe: &Recipe, reflection: &Reflection, material: &mut Material);
}

/// A picture that a front end decodes or computes, once it is needed.
#[derive(Clone)]
pub struct Imported {
    pub digest: blake3::Hash,
    /// The image that it is made from, if any.
    pub input: Option<Input>,
    /// It may work in parallel.
    pub picture: Arc<dyn Fn() -> Result<DynamicImage> + Send + Sync>,
    /// The slices of an array or a 3D texture.
    pub sheet: Option<Sheet>,
    pub mipmaps: bool,
}

/// An effect's file that a front end wrote.
pub struct Generated {
    pub extension: &'static str,
    pub text: String,
    /// The user's files that it includes, by the paths that stand for them in `text`.
    pub links: BTreeMap<String, Location>,
    /// The path and the text of each other file that it includes.
    pub library: Vec<(String, String)>,
}

pub struct Compiled {
    pub passes: Vec<Pass>,
    pub reflection: Arc<Reflection>,
}

/// What the compiler learned about one variant.
#[derive(Clone)]
pub struct Reflection {
    /// Of all the text that was read. No path or line ending is part of it.
    pub digest: blake3::Hash,
    /// That text, the shader's own first, less the stand-ins for an engine's files.
    pub sources: Vec<Arc<Source>>,
    /// Every uniform and texture that is declared. The engine's own are hidden.
    pub declared: Vec<Parameter>,
    /// The uniforms that the entry points reach.
    pub uniforms_read: BTreeSet<String>,
    /// Those, the textures, and the parameters that choose a keyword or a render state.
    pub used: BTreeSet<String>,
    pub normal_maps: BTreeSet<String>,
    /// The textures that show what is behind the object.
    pub backdrops: Vec<String>,
    /// Whether it makes normals of its own. If not, [`Map::Normal`] shows the mesh's.
    pub bends_normals: bool,
    pub warnings: Vec<Diagnostic>,
}

/// Of a shader with no code.
impl Default for Reflection {
    fn default() -> Self {
        Self {
            digest: blake3::hash(&[]),
            sources: Vec::new(),
            declared: Vec::new(),
            uniforms_read: BTreeSet::new(),
            used: BTreeSet::new(),
            normal_maps: BTreeSet::new(),
            backdrops: Vec::new(),
            bends_normals: false,
            warnings: Vec::new(),
        }
    }
}

struct Nothing;

impl Shader for Nothing {
    fn parameters(&self) -> &[Parameter] {
        &[]
    }

    fn compile(&self, _: &mut Files, _: &Recipe, _: Map) -> Result<Compiled> {
        Ok(Compiled { passes: Vec::new(), reflection: Reflection::default().into() })
    }

    fn provide(&self, _: &Recipe, _: &Reflection, _: &mut Material) {}
}
