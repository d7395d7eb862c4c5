//! Turns a pass into one that draws its normals, wherever it would have drawn colour.

use std::sync::Arc;

use crate::ir::{
    Blend, BlendFactor, Builder, Cull, Interpolation, Op, Output, Outputs, Pass, Program, Stages,
    Uniform, Value, fragment_input, vertex_input,
};
use crate::scene::{self, Driver, Material};

/// The uniform that takes a mesh's normals to view space.
const NORMAL_MATRIX: &str = "flipbake normal matrix";

pub fn matrix() -> scene::Value {
    let drivers = &[Driver::Object, Driver::Camera];
    scene::Value::Matrix(drivers, |moment| moment.object_to_view().inverse().transpose())
}

/// Adds what a [`pass`] may read.
pub fn provide(material: &mut Material) {
    material.values.insert(NORMAL_MATRIX.to_owned(), matrix());
}

/// If `draws_normals`, the pass's colour is already its encoded normal.
pub fn pass(mut pass: Pass, draws_normals: bool) -> Pass {
    let blend = pass.state.color_blend;
    if !draws_normals {
        pass.shader = Arc::new(with_mesh_normals(Stages::clone(&pass.shader), blend));
    }
    // A two-sided sheet faces the camera. A hull drawn with `Cull Front` still points outward.
    if pass.state.cull == Cull::Off {
        let stages = Arc::make_mut(&mut pass.shader);
        stages.fragment = with_back_faces_turned(std::mem::take(&mut stages.fragment));
    }
    if blend != Blend::OPAQUE {
        pass.state.color_blend = Blend::add(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    }
    pass
}

fn with_mesh_normals(Stages { vertex, fragment, mut varyings }: Stages, blend: Blend) -> Stages {
    let (mut code, mut outputs) = Builder::resume(vertex);
    let normal = [0, 1, 2].map(|axis| code.input(vertex_input::NORMAL + axis));
    for (varying, row) in (varyings.len()..).zip(0..3) {
        let row =
            [0, 1, 2].map(|column| code.uniform(Uniform::float(NORMAL_MATRIX, 4 * row + column)));
        outputs.insert(Output::Varying(varying), dot(&mut code, row, normal));
    }
    let vertex = code.finish(outputs);

    let (mut code, mut outputs) = Builder::resume(fragment);
    outputs.insert(Output::Color(3), coverage(&mut code, &outputs, blend));
    let first = fragment_input::FIRST_VARYING + varyings.len() as u32;
    let normal = [0, 1, 2].map(|axis| code.input(first + axis));
    let squared = dot(&mut code, normal, normal);
    let length = code.op(Op::Sqrt, &[squared]);
    let half = code.constant(0.5);
    let scale = code.op(Op::Div, &[half, length]);
    for (channel, axis) in (0..).zip(normal) {
        outputs.insert(Output::Color(channel), code.op(Op::MulAdd, &[axis, scale, half]));
    }
    varyings.extend([Interpolation::Perspective; 3]);
    Stages { vertex, fragment: code.finish(outputs), varyings }
}

fn with_back_faces_turned(fragment: Program) -> Program {
    let (mut code, mut outputs) = Builder::resume(fragment);
    let (front, one) = (code.input(fragment_input::FRONT_FACE), code.constant(1.0));
    for (_, output) in outputs.range_mut(Output::Color(0)..Output::Color(3)) {
        let turned = code.op(Op::Sub, &[one, *output]);
        *output = code.op(Op::Select, &[front, *output, turned]);
    }
    code.finish(outputs)
}

/// How much of a pixel the fragment fills. Added light counts by its brightest channel.
fn coverage(code: &mut Builder, outputs: &Outputs<Value>, blend: Blend) -> Value {
    let color = [0, 1, 2, 3].map(|channel| outputs[&Output::Color(channel)]);
    let brighter = code.op(Op::Max, &[color[0], color[1]]);
    let brightest = code.op(Op::Max, &[brighter, color[2]]);
    let coverage = match (blend.source, blend.destination) {
        (BlendFactor::One, BlendFactor::OneMinusSrcAlpha) => {
            code.op(Op::Max, &[brightest, color[3]])
        }
        (BlendFactor::SrcAlpha, BlendFactor::One) => code.op(Op::Mul, &[brightest, color[3]]),
        (_, BlendFactor::One | BlendFactor::OneMinusSrcColor) => brightest,
        _ => color[3],
    };
    code.op(Op::Saturate, &[coverage])
}

fn dot(code: &mut Builder, a: [Value; 3], b: [Value; 3]) -> Value {
    let first = code.op(Op::Mul, &[a[0], b[0]]);
    (1..3).fold(first, |sum, axis| code.op(Op::MulAdd, &[a[axis], b[axis], sum]))
}
