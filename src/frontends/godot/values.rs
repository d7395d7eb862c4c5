//! A stored value as a recipe would write it for a uniform.

use super::resource::{Value, Variant};
use super::uniform::Uniform;
use crate::lang::{Scalar, UniformKind};
use crate::picture::{ColorSpace, decode_srgb};
use crate::recipe::{Content, Node};

/// `None` for a value of another type. It was left by an earlier form of the shader, and Godot's
/// editor drops it too. `at` answers for the result.
pub fn written(stored: &Variant, uniform: &Uniform, space: ColorSpace, at: &Node) -> Option<Node> {
    let UniformKind::Numbers { rows, columns, elements } = uniform.declared.kind else {
        return None;
    };
    let (rows, columns) = (usize::from(rows), usize::from(columns));
    let element = |class: &str, numbers: &[f64]| {
        let mut numbers = match (rows, numbers) {
            (1, &[flags]) if columns > 1 && uniform.declared.scalar == Some(Scalar::Bool) => {
                (0..columns).map(|bit| f64::from(flags as u32 >> bit & 1)).collect()
            }
            (1, [_, ..]) if (columns == 1) == (numbers.len() == 1) => {
                numbers.iter().copied().chain([0.0; 4]).take(columns).collect()
            }
            (2.., _) => matrix(class, numbers, rows)?,
            _ => return None,
        };
        // Godot decodes any Color. A `source_color` is decoded later, as a parameter.
        let is_plain = !uniform.has("source_color") && !uniform.has("color_conversion_disabled");
        if class.contains("Color") && is_plain && space == ColorSpace::Linear {
            numbers.iter_mut().take(3).for_each(|it| *it = decode_srgb(*it as f32).into());
        }
        let mut nodes: Vec<_> = numbers.into_iter().map(|it| at.with(Content::Float(it))).collect();
        if columns == 1 { nodes.pop() } else { Some(at.with(Content::List(nodes))) }
    };
    let one = |stored: &Variant| match &stored.value {
        Value::Numbers(class, numbers) => element(class, numbers),
        _ => element("", &[stored.number().ok()?]),
    };
    let Some(length) = elements else { return one(stored) };
    let items: Option<_> = match &stored.value {
        Value::List(items) => items.iter().take(length as usize).map(one).collect(),
        Value::Numbers(class, numbers) => {
            let width = match class.as_str() {
                "PackedVector2Array" => 2,
                "PackedVector3Array" => 3,
                "PackedVector4Array" | "PackedColorArray" => 4,
                _ => rows * columns,
            };
            numbers.chunks_exact(width).take(length as usize).map(|it| element(class, it)).collect()
        }
        _ => None,
    };
    Some(at.with(Content::List(items?)))
}

/// Row by row. A basis is stored so; all else goes by columns.
fn matrix(class: &str, numbers: &[f64], side: usize) -> Option<Vec<f64>> {
    let entry = |row: usize, column: usize| match (class, row, column) {
        ("Basis" | "Transform3D", ..3, ..3) => numbers.get(3 * row + column).copied(),
        ("Transform3D", ..3, 3) => numbers.get(9 + row).copied(),
        ("Transform2D", ..2, ..2) => numbers.get(2 * column + row).copied(),
        ("Basis" | "Transform3D" | "Transform2D", ..) => Some(f64::from(row == column)),
        _ => (numbers.len() == side * side).then(|| numbers[side * column + row]),
    };
    (0..side * side).map(|at| entry(at / side, at % side)).collect()
}
