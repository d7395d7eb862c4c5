//! A GLSL or Godot uniform as a parameter.

use super::Reflection;
use crate::lang::{Interface, Scalar, UniformKind};
use crate::recipe::Recipe;
use crate::scene::{Control, Material, Parameter, Value};

/// As far as its type and its initialiser tell. An array or a matrix has no control.
pub fn parameter(uniform: &Interface) -> Parameter {
    let mut parameter = Parameter::plain(&uniform.name, uniform.kind);
    parameter.description = uniform.description.clone();
    parameter.hidden = !parameter.is_texture() && !is_vector(uniform);
    parameter.control = match (parameter.control, uniform.scalar) {
        (Control::Number, Some(Scalar::Bool)) => Control::Toggle,
        (Control::Number, Some(Scalar::Int | Scalar::Uint)) => Control::Integer,
        (control, _) => control,
    };
    for (own, &given) in parameter.default.iter_mut().zip(uniform.default.iter().flatten()) {
        *own = given;
    }
    parameter
}

/// Adds what no parameter's default holds: the initialisers of arrays and matrices, and the size
/// of each texture that is one colour, which is the frame's.
pub fn provide<'a>(
    uniforms: impl IntoIterator<Item = (&'a Interface, &'a Parameter)>,
    recipe: &Recipe,
    reflection: &Reflection,
    material: &mut Material,
) {
    for (uniform, parameter) in uniforms {
        let name = &uniform.name;
        match (uniform.kind, &uniform.default) {
            (UniformKind::Texture(_), _) => {
                let [width, height] = recipe.frame.picture().map(|side| side as f32);
                let size = Value::Constant([1.0 / width, 1.0 / height, width, height]);
                let name = reflection.uniforms_read.get(&format!("{name}_TexelSize"));
                material.values.extend(name.map(|name| (name.clone(), size)));
            }
            _ if is_vector(uniform) || recipe.params.contains_key(name) => {}
            (UniformKind::Numbers { rows, columns, .. }, Some(numbers)) => {
                let padded = |row: &[f64]| [row, &[0.0; 4][row.len()..]].concat();
                let keys: Vec<_> = numbers.chunks(columns.into()).flat_map(padded).collect();
                let decode = parameter.decode(recipe.frame.color_space.unwrap_or_default());
                let value =
                    Value::Keys { keys: keys.into(), stride: 4 * usize::from(rows), decode };
                material.values.insert(name.clone(), value);
            }
            (UniformKind::Numbers { .. }, None) => drop(material.values.remove(name)),
        }
    }
}

/// Or one number.
fn is_vector(uniform: &Interface) -> bool {
    matches!(uniform.kind, UniformKind::Numbers { rows: 1, elements: None, .. })
}
