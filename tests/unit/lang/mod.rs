//! The shading language, compiled and then run by the reference interpreter.

mod analysis;
mod conversions;
mod errors;
mod glsl;
mod intrinsics;
mod language;
mod limits;
mod mutation;
mod overloads;
mod preprocessor;
mod stages;
mod textures;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::ir::{Output, Outputs, Stages, Uniform, Word, evaluate};
use crate::lang::{Includes, Unit};

/// Include files by name.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Includes for Files<'_> {
    fn resolve(&self, path: &str, _: &Arc<Source>) -> Result<Arc<Source>> {
        let file = self.0.iter().find(|(name, _)| *name == path);
        file.map(|&(name, text)| Source::new(name, text))
            .ok_or_else(|| Diagnostic::error(format!("cannot find `{path}`")))
    }
}

/// `code`, after a `vert` that it may replace.
fn read(code: &str, files: &[(&str, &str)]) -> Result<Unit> {
    let mut unit = Unit::default();
    for text in ["float4 vert(float4 p : POSITION) : SV_Position { return p; }", code] {
        unit.append(&Source::new("test.hlsl", text).place(0..text.len()), &Files(files))?;
    }
    Ok(unit)
}

fn compile(code: &str) -> Result<Stages> {
    read(code, &[])?.compile("vert", "frag")
}

/// `one` and `two` are what they say. Any other uniform spells out its element and component.
fn uniform(uniform: &Uniform) -> f32 {
    match uniform.name.as_str() {
        "one" => 1.0,
        "two" => 2.0,
        name if name.ends_with("_TexelSize") => [0.125, 0.25, 8.0, 4.0][uniform.component as usize],
        _ => (100 * uniform.element + uniform.component) as f32,
    }
}

fn outputs(stages: &Stages) -> Outputs<Word> {
    evaluate(&stages.fragment, &[], &uniform)
}

fn color(stages: &Stages) -> [f32; 4] {
    let outputs = outputs(stages);
    std::array::from_fn(|channel| outputs[&Output::Color(channel)].float())
}

/// A shader with `body` as its fragment function. `one` and `two` keep it from folding.
fn shader(declarations: &str, body: &str) -> String {
    format!("float one, two;\n{declarations}\nfloat4 frag() : SV_Target\n{{\n{body}\n}}\n")
}

#[track_caller]
fn check(declarations: &str, body: &str, expected: [impl Into<f64>; 4]) {
    check_color(&compile(&shader(declarations, body)).unwrap(), body, expected);
}

#[track_caller]
fn check_color(stages: &Stages, body: &str, expected: [impl Into<f64>; 4]) {
    let found = color(stages);
    let expected = expected.map(Into::into);
    let near = |(found, expected): (&f32, &f64)| {
        (f64::from(*found) - expected).abs() <= 1e-5 * expected.abs().clamp(1.0, 1000.0)
    };
    assert!(found.iter().zip(&expected).all(near), "{body}\ngave {found:?}, not {expected:?}");
}

/// Checks the value of a `float4` constructor's arguments.
#[track_caller]
fn check_values(arguments: &str, expected: [impl Into<f64>; 4]) {
    check("", &format!("return float4({arguments});"), expected);
}
