//! GLSL fragment shaders: Shadertoy's, and plain ones as glslViewer runs them.
//!
//! 1. `export` and `plain` describe their files as a [`Document`]: tabs of code, and what feeds the
//!    samplers of each.
//! 2. `compile` gives each tab that the picture depends on its entry points, and makes it a `pass`.
//! 3. `shader` sets the passes up for a recipe, with `uniforms` and the textures of each `channel`.
//!    Buffers become a scene's [`Feedback`](crate::scene::Feedback).

mod channel;
mod compile;
mod document;
mod eject;
mod export;
mod pass;
mod plain;
mod shader;
mod stand_ins;
mod uniforms;

use std::sync::Arc;

use self::document::Document;
use self::shader::FragmentShader;
use super::Effect;
use crate::diagnostic::Result;
use crate::files::{Files, Location};
use crate::recipe::{Content, Node};

/// A `.glsl` or `.frag` file.
pub fn load_file(files: &mut Files, location: &Location, written: &Node) -> Result<Effect> {
    let shader = files.recent(location, |files| {
        let document = plain::read(location, files.text(location)?);
        FragmentShader::new(files, document).map(Arc::new)
    });
    Ok(effect(shader?, written))
}

/// Whether a file is Shadertoy's JSON, be it broken, and not an atlas's.
pub fn is_export(files: &mut Files, location: &Location) -> bool {
    location.extension() == "json"
        && files.text(location).is_ok_and(|source| source.text.contains("\"renderpass\""))
}

/// `over` are the recipes that go over its defaults. They may choose one shader of several.
pub fn load_export(
    files: &mut Files,
    location: &Location,
    written: &Node,
    over: &[&Node],
) -> Result<Effect> {
    let keys = over.iter().filter_map(|recipe| recipe.get("source")?.table()).flatten();
    let mut choice = None;
    for (key, value) in keys {
        if key != "shader" {
            let message = format!("`source.{key}` is for frames made elsewhere, not a shader");
            return Err(value.key_place.error(message));
        }
        choice = Some(value);
    }
    let name = choice.map(Node::read::<String>).transpose()?;
    let shader = files.recent(&(location.clone(), name.clone()), |files| {
        let document = export::read(location, files.text(location)?, name.as_deref())?;
        FragmentShader::new(files, document).map(Arc::new)
    });
    Ok(effect(shader.map_err(|error| error.at(choice.map(|it| it.place.clone())))?, written))
}

/// A browser shows a shader's values as they are, and takes no alpha from them.
fn effect(shader: Arc<FragmentShader>, written: &Node) -> Effect {
    let setting =
        |(key, text): (&str, &str)| (key.into(), written.with(Content::Text(text.into())));
    let frame = [("color_space", "gamma"), ("alpha_from", "opaque")].map(setting);
    let defaults = written.with(Content::Table(frame.into())).under(&["frame"]);
    Effect::new(shader, defaults)
}
