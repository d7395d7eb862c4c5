//! ShaderLab, surface shaders, Shader Graphs and materials.
//!
//! 1. [`Shader::parse`] reads a file's properties and passes.
//! 2. [`Shader::compile`] turns the code of one [`Variant`] into IR. This is the costly step, and
//!    it does not depend on property values.
//! 3. [`Compiled::passes`] settles the render state, which may.
//!
//! [`ShaderFile`] does that for a recipe, and gives the `uniforms` that Unity itself sets. Unity's
//! include files are stood in for by those in `assets/include/unity`.

pub mod asset;
mod compile;
mod fixed_function;
mod graph;
mod graph_file;
mod includes;
mod keywords;
mod material;
pub mod prefab;
mod project;
mod property;
mod selection;
mod shader_file;
mod shaderlab;
mod state;
mod surface;
mod uniforms;
mod variant;

pub use compile::{Compiled, Variant};
pub use includes::UserFiles;
pub use material::{import_settings, load_material, load_shader};
pub use property::{Property, PropertyKind};
pub use shader_file::ShaderFile;
pub use shaderlab::Shader;
