//! Shader Graphs, translated into ShaderLab.
//!
//! | File | Job |
//! |---|---|
//! | `read`, `document` | Either file format, to nodes and wires |
//! | `target`, `blocks`, `state` | What is drawn: which outputs count, and in what render state |
//! | `stage` | Orders the nodes that a block needs, through sub-graphs, which are inlined |
//! | `ports`, `value` | The type of each port, and conversions |
//! | `library`, `formula` | The table of nodes that are one expression |
//! | `nodes`, `rules`, `custom_function` | A node's code, from that table or by a rule of its own |
//! | `blackboard`, `names` | Properties, keywords and textures |
//! | `shader`, `text` | The whole text, and the map from it back to the nodes |
//!
//! The functions that the text calls are in `assets/include/unity/graph`.

mod blackboard;
mod blocks;
mod custom_function;
mod document;
mod formula;
mod library;
mod names;
mod nodes;
mod ports;
mod read;
mod rules;
mod shader;
mod stage;
mod state;
mod target;
mod text;
mod value;

use std::sync::Arc;

pub use shader::translate;

use super::asset::Reference;
use crate::diagnostic::{Result, Source};

/// The files that a graph names by GUID. Each is `None` if the project lacks it.
pub trait Assets {
    fn sub_graph(&mut self, guid: &str) -> Result<Option<Arc<Source>>>;

    /// A Custom Function's file, after the path by which the shader is to include it.
    fn function_file(&mut self, guid: &str) -> Result<Option<(String, Arc<Source>)>>;
}

pub struct Translation {
    /// ShaderLab, whose places lead back to the graph.
    pub shader: Arc<Source>,
    /// The picture that the graph gives a texture property, which ShaderLab cannot say.
    pub textures: Vec<(String, Reference)>,
    /// A property, and another name that a material may have for it. Earlier ones win.
    pub former_names: Vec<(String, String)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    struct NoAssets;

    impl Assets for NoAssets {
        fn sub_graph(&mut self, _: &str) -> Result<Option<Arc<Source>>> {
            Ok(None)
        }

        fn function_file(&mut self, _: &str) -> Result<Option<(String, Arc<Source>)>> {
            Ok(None)
        }
    }

    #[test]
    fn a_graph_with_any_one_value_changed_is_translated_or_refused_by_place() {
        let text = include_str!("../../../../tests/golden/inputs/Swirl.shadergraph");
        let values = text.match_indices("\": ").map(|(at, _)| at + 3);
        let mut refused = 0;
        for (count, at) in values.filter(|&at| !text[at..].starts_with(['[', '{'])).enumerate() {
            let end = at + text[at..].find([',', '}']).unwrap();
            let other = ["-1", "1", "1e300", "\"n0\"", "[]"][count % 5];
            let source = Source::new("a.shadergraph", [&text[..at], other, &text[end..]].concat());
            if let Err(error) = translate(&source, &mut NoAssets) {
                assert!(error.to_string().contains("a.shadergraph"), "{error}");
                refused += 1;
            }
        }
        assert!(refused > 10, "{refused}");
    }
}
