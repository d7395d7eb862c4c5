//! One tab to IR: our declarations, the user's text, and then entry points that fit it.

use std::cell::RefCell;
use std::sync::Arc;

use super::Document;
use super::document::{CHANNELS, Tab};
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::files::Files;
use crate::frontends::Trail;
use crate::ir::Stages;
use crate::lang::{Dialect, Includes, Interface, Storage, Unit};
use crate::picture::Shape;

const PRELUDE: &str = include_str!("../../../assets/glsl/prelude.glsl");
const ENTRY: &str = include_str!("../../../assets/glsl/entry.hlsl");
/// Our include library reads the time as it does in Unity.
const LIBRARY_CLOCK: &str = "float4 _Time;";
/// The name of all the text that is ours.
const OURS: &str = "<built-in>/glsl";

/// We are a browser with WebGL 2, unless `#version` says otherwise.
const MACROS: [(&str, &str); 7] = [
    ("__VERSION__", "300"),
    ("__FILE__", "0"),
    ("GL_ES", "1"),
    ("GL_FRAGMENT_PRECISION_HIGH", "1"),
    ("HW_PERFORMANCE", "1"),
    ("FLIPBAKE", "1"),
    // For the include library: colours are written as they are shown.
    ("UNITY_COLORSPACE_GAMMA", "1"),
];

pub struct Code {
    pub stages: Arc<Stages>,
    /// The uniforms, ours first. Of two with one name, only the later is here.
    pub uniforms: Vec<Interface>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Compiler<'a> {
    pub files: RefCell<&'a mut Files>,
    pub trail: RefCell<Trail>,
}

pub fn is_ours(place: &Place) -> bool {
    place.source().name == OURS
}

impl Compiler<'_> {
    pub fn compile(&self, document: &Document, tab: &Tab) -> Result<Code> {
        let mut unit = Unit::default();
        for (name, value) in MACROS.into_iter().chain(tab.define.as_deref().zip(Some("1"))) {
            unit.define(name, value)?;
        }
        self.append(&mut unit, Dialect::Hlsl, &Source::new(OURS, LIBRARY_CLOCK))?;
        let prelude = Source::new(OURS, PRELUDE.to_owned() + &samplers(tab));
        for source in [&prelude].into_iter().chain(&document.common).chain([&tab.source]) {
            self.append(&mut unit, Dialect::Glsl, source)?;
        }
        let mut declared = unit.interface()?;
        let runs_main = document.export.is_none() && !unit.signatures("main").is_empty();
        let (body, warnings) = match runs_main {
            true => call_main(&unit, &declared),
            false => (CALL_MAIN_IMAGE.to_owned(), Vec::new()),
        };
        let shade = format!(
            "vec4 flipbake_Shade(vec4 flipbake_uv, vec4 flipbake_color, vec4 flipbake_normal, \
             vec4 flipbake_position) {{\n{body}\n}}\n"
        );
        let stages = (self.append(&mut unit, Dialect::Glsl, &Source::new(OURS, shade)))
            .and_then(|()| self.append(&mut unit, Dialect::Hlsl, &Source::new(OURS, ENTRY)))
            .and_then(|()| unit.compile("flipbake_Vertex", "flipbake_Fragment"))
            .map_err(|error| explain(error, &unit, document, tab, runs_main))?;

        declared.retain(|it| it.storage == Storage::Uniform);
        Ok(Code { stages: stages.into(), uniforms: declared, warnings })
    }

    fn append(&self, unit: &mut Unit, dialect: Dialect, source: &Arc<Source>) -> Result<()> {
        unit.append_in(dialect, &source.place(0..source.text.len()), self)
    }
}

impl Includes for Compiler<'_> {
    fn resolve(&self, path: &str, from: &Arc<Source>) -> Result<Arc<Source>> {
        let (files, trail) = (&mut **self.files.borrow_mut(), &mut *self.trail.borrow_mut());
        let includer = trail.location_of(from).unwrap_or_else(|| trail.sources[0].0.clone());
        let location = trail.near(files, path, &includer);
        trail.read(files, location)?.ok_or_else(|| {
            Diagnostic::error(format!("cannot find `{path}`"))
                .help("it is looked for beside the file that includes it, and beside the shader")
        })
    }
}

fn samplers(tab: &Tab) -> String {
    let declare = |name: &str| {
        let shape = match tab.inputs.get(name).map(|input| input.shape) {
            Some(Shape::Cube) => "Cube",
            Some(Shape::Volume) => "3D",
            _ => "2D",
        };
        format!("uniform sampler{shape} {name};\n")
    };
    CHANNELS.map(declare).concat()
}

/// It is GLSL, since `mainImage` may be a macro.
const CALL_MAIN_IMAGE: &str = "vec4 flipbake_result = vec4(0.0);
mainImage(flipbake_result, gl_FragCoord.xy);
return flipbake_result;";

/// There is no vertex shader of the user's, so each varying is told by its name or its type.
fn call_main(unit: &Unit, declared: &[Interface]) -> (String, Vec<Diagnostic>) {
    let (mut body, mut warnings, usage) = (String::new(), Vec::new(), unit.usage("main"));
    let varyings = declared.iter().filter(|it| it.storage == Storage::Varying);
    for Interface { name, type_name, place, .. } in varyings.filter(|it| usage.mentions(&it.name)) {
        let says = |word: &str| name.to_lowercase().contains(word);
        let attribute = match type_name.as_str() {
            "vec2" | "vec3" | "vec4" if says("pos") => "position",
            "vec3" | "vec4" if says("col") => "color",
            "vec3" | "vec4" if says("normal") => "normal",
            "vec3" | "vec4" if says("uv") || says("coord") => "uv",
            "vec2" => "uv",
            _ => {
                let message = format!("no vertex shader gives `{name}` a value, so it is 0");
                warnings.push(Diagnostic::warning(message).at(place.clone()));
                continue;
            }
        };
        body += &format!("{name} = {type_name}(flipbake_{attribute});\n");
    }
    let output = declared.iter().find(|it| it.storage == Storage::Output && usage.writes(&it.name));
    let color = match output {
        Some(Interface { name, type_name, .. }) if type_name == "vec3" => {
            format!("vec4({name}, 1.0)")
        }
        Some(output) => output.name.clone(),
        None if usage.writes("gl_FragData") => "gl_FragData[0]".into(),
        None => "gl_FragColor".into(),
    };
    (body + &format!("main();\nreturn {color};"), warnings)
}

/// An error in our own text is one in the function that it calls.
fn explain(
    error: Diagnostic,
    unit: &Unit,
    document: &Document,
    tab: &Tab,
    runs_main: bool,
) -> Diagnostic {
    if !error.place.as_ref().is_some_and(is_ours) {
        return error;
    }
    let (name, form) = match runs_main {
        true => ("main", "`void main()`, and write `gl_FragColor` or an `out vec4`"),
        false => ("mainImage", "`void mainImage(out vec4 fragColor, in vec2 fragCoord)`"),
    };
    match unit.signatures(name).first() {
        Some(signature) => {
            signature.place.error(format!("`{name}` cannot be run: {}", error.message))
        }
        None if document.export.is_some() => {
            Diagnostic::error(format!("{} has no `mainImage`", tab.source.name))
        }
        None => {
            Diagnostic::error(format!("{} has neither `mainImage` nor `main`", tab.source.name))
        }
    }
    .help(format!("declare it as {form}"))
}
