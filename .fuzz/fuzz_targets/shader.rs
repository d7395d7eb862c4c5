//! Any bytes as a `.shader` file, and as bare code of each dialect, give passes or a message.

#![no_main]

use std::sync::Arc;

use flipbake::internals::diagnostic::{Diagnostic, Result, Source};
use flipbake::internals::lang::{Dialect, Includes, Unit, shader_type};
use flipbake::internals::frontends::unity::{Shader, UserFiles, Variant};

/// Every file of the user's is missing, but for the authors' library.
struct Library;

impl UserFiles for Library {
    fn include(&self, path: &str, _: &Arc<Source>) -> Result<Option<Arc<Source>>> {
        let name = path.trim_start_matches("Flipbake/");
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/include/flipbake");
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
        let bytes = is_plain.then(|| std::fs::read(format!("{folder}/{name}")).ok());
        Ok(bytes.flatten().map(|bytes| Source::decode(name, &bytes)))
    }

    fn shader(&self, _: &str) -> Result<Option<Arc<Source>>> {
        Ok(None)
    }
}

impl Includes for Library {
    fn resolve(&self, path: &str, from: &Arc<Source>) -> Result<Arc<Source>> {
        self.include(path, from)?.ok_or_else(|| Diagnostic::error("no such file"))
    }
}

fn shader(source: &Arc<Source>) -> Result<()> {
    let compiled = Shader::parse(source)?.compile(&Variant::default(), &Library)?;
    compiled.passes(&|_| Some(1.0)).map(drop)
}

fn hlsl(source: &Arc<Source>) -> Result<()> {
    let mut unit = Unit::default();
    unit.append(&source.place(0..source.text.len()), &Library)?;
    unit.uniforms();
    unit.compile("vert", "frag").map(drop)
}

/// Runs the `shade` of GLSL or Godot code, and its `place` first if it has one.
fn glsl(dialect: Dialect, source: &Arc<Source>) -> Result<()> {
    let whole = |source: &Arc<Source>| source.place(0..source.text.len());
    let mut unit = Unit::default();
    shader_type(&whole(source));
    unit.append_in(dialect, &whole(source), &Library)?;
    unit.interface()?;
    unit.settings("render_mode");
    let place = if unit.signatures("place").is_empty() { "" } else { "place();" };
    let entry_points = format!(
        "float4 vert() : SV_Position {{ {place} return 0; }}
        float4 frag() : SV_Target {{ return shade(); }}"
    );
    unit.append(&whole(&Source::new("entry points", entry_points)), &Library)?;
    unit.compile("vert", "frag").map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::decode("fuzz.shader", bytes);
    let results =
        [shader(&source), hlsl(&source), glsl(Dialect::Glsl, &source), glsl(Dialect::Godot, &source)];
    for error in results.into_iter().filter_map(Result::err) {
        error.render(false);
    }
});
