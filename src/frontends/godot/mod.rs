//! Godot 4's `canvas_item` and `spatial` shaders, and its ShaderMaterials.
//!
//! | File | Job |
//! |---|---|
//! | `material` | a `.gdshader` or a `.tres` as an effect, with its values as the recipe's defaults |
//! | `shader` | reads what a shader declares, and answers the loader |
//! | `compile` | sets the user's functions between the stages in `assets/include/godot` |
//! | `modes`, `uniform` | render modes as render state; hints as controls and samplers |
//! | `resource`, `project`, `texture` | Godot's text files; `res://`; imported and computed pictures |

mod built_ins;
mod compile;
mod includes;
mod legacy;
mod material;
mod modes;
mod project;
mod resource;
mod shader;
mod texture;
mod uniform;
mod values;

pub use legacy::refuse_old_file;
pub use material::{load_resource, load_shader};
