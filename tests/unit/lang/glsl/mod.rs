//! The rules in which GLSL and Godot's language differ from HLSL.

mod errors;
mod functions;
mod interface;
mod language;
mod mixing;

use super::{Files, check_color};
use crate::diagnostic::{Result, Source};
use crate::ir::Stages;
use crate::lang::{Dialect, Unit};

const ENTRY_POINTS: &str = "
    float4 vert(float4 p : POSITION) : SV_Position { return p; }
    float4 frag() : SV_Target { return shade(); }";

fn append(unit: &mut Unit, dialect: Dialect, text: &str, files: &[(&str, &str)]) -> Result<()> {
    unit.append_in(dialect, &Source::new("test.glsl", text).place(0..text.len()), &Files(files))
}

/// `code`, and entry points that call its `shade`.
pub fn read(dialect: Dialect, code: &str, files: &[(&str, &str)]) -> Result<Unit> {
    let mut unit = Unit::default();
    append(&mut unit, dialect, code, files)?;
    append(&mut unit, Dialect::Hlsl, ENTRY_POINTS, files)?;
    Ok(unit)
}

/// A shader with `body` as its `shade`. `one` and `two` keep it from folding.
fn compile(dialect: Dialect, declarations: &str, body: &str) -> Result<Stages> {
    let code = format!("{declarations}\nuniform float one, two;\nvec4 shade()\n{{\n{body}\n}}\n");
    read(dialect, &code, &[])?.compile("vert", "frag")
}

#[track_caller]
fn check(declarations: &str, body: &str, expected: [impl Into<f64>; 4]) {
    check_color(&compile(Dialect::Glsl, declarations, body).unwrap(), body, expected);
}

/// Checks the value of a `vec4` constructor's arguments.
#[track_caller]
fn check_values(arguments: &str, expected: [impl Into<f64>; 4]) {
    check("", &format!("return vec4({arguments});"), expected);
}
