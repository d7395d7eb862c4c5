//! The arguments that a built-in function takes, as a letter for each.

use crate::diagnostic::Result;
use crate::lang::lower::call::Argument;
use crate::lang::types::{Dimension, Form, Object, Scalar, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kinds {
    /// Integers are promoted.
    Floats,
    Numbers,
    Integers,
    Bools,
    Any,
}

#[derive(Clone, Copy)]
enum Extent {
    /// A scalar or a vector, as long as the signature's others.
    Generic,
    Length(usize),
    AnyVector,
    /// Of the same form as the signature's others.
    Matrix,
    Square,
    /// As many as the sampler has.
    Coordinates,
    /// One more than that, or four.
    Homogeneous,
    /// The coordinates but for an array's layer.
    Axes,
}

/// With what messages call it. `T` is a sampler, and comes first.
const LETTERS: &[(u8, Kinds, Extent, &str)] = &[
    (b'F', Kinds::Floats, Extent::Generic, "vecN"),
    (b'N', Kinds::Numbers, Extent::Generic, "vecN"),
    (b'I', Kinds::Integers, Extent::Generic, "ivecN"),
    (b'B', Kinds::Bools, Extent::Generic, "bvecN"),
    (b'A', Kinds::Any, Extent::Generic, "vecN"),
    (b'f', Kinds::Floats, Extent::Length(1), "float"),
    (b'n', Kinds::Numbers, Extent::Length(1), "float"),
    (b'i', Kinds::Integers, Extent::Length(1), "int"),
    (b'2', Kinds::Floats, Extent::Length(2), "vec2"),
    (b'3', Kinds::Floats, Extent::Length(3), "vec3"),
    (b'4', Kinds::Floats, Extent::Length(4), "vec4"),
    (b'V', Kinds::Floats, Extent::AnyVector, "vec"),
    (b'M', Kinds::Floats, Extent::Matrix, "matMxN"),
    (b'S', Kinds::Floats, Extent::Square, "matN"),
    (b'P', Kinds::Floats, Extent::Coordinates, "vecN"),
    (b'C', Kinds::Integers, Extent::Coordinates, "ivecN"),
    (b'Q', Kinds::Floats, Extent::Homogeneous, "vec4"),
    (b'D', Kinds::Floats, Extent::Axes, "vecN"),
    (b'O', Kinds::Integers, Extent::Axes, "ivecN"),
];

/// `None` for a sampler.
fn parameter(letter: u8) -> Option<(Kinds, Extent, &'static str)> {
    LETTERS.iter().find(|row| row.0 == letter).map(|row| (row.1, row.2, row.3))
}

impl Kinds {
    fn include(self, scalar: Scalar) -> bool {
        match self {
            Self::Floats | Self::Numbers => scalar != Scalar::Bool,
            Self::Integers => matches!(scalar, Scalar::Int | Scalar::Uint),
            Self::Bools => scalar == Scalar::Bool,
            Self::Any => true,
        }
    }
}

pub fn accepts(signature: &str, arguments: &[Argument]) -> bool {
    let (mut generic, mut dimension) = (None, Dimension::Plane);
    let fits = |(letter, argument): (u8, &Argument)| {
        let (kinds, extent, ty) = match (parameter(letter), &argument.value.ty) {
            (Some((kinds, extent, _)), Type::Numeric(ty)) => (kinds, extent, ty),
            (None, &Type::Object(object)) => {
                // One that is not supported is refused by name when it is read.
                if let Object::Texture(own, _) = object {
                    dimension = own;
                }
                return true;
            }
            _ => return false,
        };
        let is_matrix = matches!(ty.form, Form::Matrix(..));
        let has_length = |length| ty.form == Form::of_length(length);
        kinds.include(ty.scalar)
            && match extent {
                Extent::Generic => !is_matrix && *generic.get_or_insert(ty.form) == ty.form,
                Extent::Length(length) => has_length(length),
                Extent::AnyVector => matches!(ty.form, Form::Vector(_)),
                Extent::Matrix => is_matrix && *generic.get_or_insert(ty.form) == ty.form,
                Extent::Square => matches!(ty.form, Form::Matrix(rows, columns) if rows == columns),
                Extent::Coordinates => has_length(dimension.coordinates()),
                Extent::Homogeneous => has_length(dimension.coordinates() + 1) || has_length(4),
                Extent::Axes => has_length(dimension.axes()),
            }
    };
    signature.len() == arguments.len() && signature.bytes().zip(arguments).all(fits)
}

/// Turns integers into floats where the signature wants those.
pub fn promote(signature: &str, arguments: &mut [Argument]) -> Result<()> {
    for (letter, Argument { value, .. }) in signature.bytes().zip(arguments) {
        let wants_floats = parameter(letter).is_some_and(|found| found.0 == Kinds::Floats);
        if wants_floats && value.ty.part(0) != Some(Scalar::Float) {
            *value = value.clone().into_kind(Scalar::Float)?;
        }
    }
    Ok(())
}

pub fn spell(signature: &str) -> String {
    let names =
        signature.bytes().map(|letter| parameter(letter).map_or("sampler", |found| found.2));
    names.collect::<Vec<_>>().join(", ")
}
