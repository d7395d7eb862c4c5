//! What each dialect calls the built-in types.

use super::Dialect;
use crate::lang::syntax::BaseType;
use crate::lang::types::{self, Dimension, Form, Numeric, Object, Scalar, Type};

/// A scalar, and the start of its vectors' names. The first name of a type is the one shown.
const SCALARS: &[(&str, &str, Scalar)] = &[
    ("float", "", Scalar::Float),
    ("int", "i", Scalar::Int),
    ("uint", "u", Scalar::Uint),
    ("bool", "b", Scalar::Bool),
    ("double", "d", Scalar::Float),
];

const SAMPLERS: &[(&str, Dimension)] = &[
    ("sampler1D", Dimension::Line),
    ("sampler2D", Dimension::Plane),
    ("sampler3D", Dimension::Volume),
    ("sampler2DArray", Dimension::PlaneArray),
    ("samplerCube", Dimension::Cube),
    ("samplerCubeArray", Dimension::CubeArray),
];

#[rustfmt::skip]
const UNSUPPORTED: &[&str] = &[
    "isampler2D", "isampler3D", "isampler2DArray", "isamplerCube", "usampler2D", "usampler3D",
    "usampler2DArray", "usamplerCube", "sampler2DShadow", "sampler2DArrayShadow",
    "samplerCubeShadow", "sampler2DRect", "sampler2DMS", "samplerBuffer", "samplerExternalOES",
    "image2D", "image3D",
];

fn hlsl_type(word: &str) -> Option<BaseType> {
    let float = |form| BaseType::Numeric(Numeric::new(Scalar::Float, form));
    match word {
        "vector" => Some(float(Form::Vector(4))),
        "matrix" => Some(float(Form::Matrix(4, 4))),
        _ => (Numeric::named(word).map(BaseType::Numeric))
            .or_else(|| Object::named(word).map(BaseType::Object)),
    }
}

fn glsl_type(word: &str) -> Option<BaseType> {
    let numeric = SCALARS.iter().find_map(|&(name, prefix, scalar)| {
        let form = if word == name { Form::Scalar } else { form(word.strip_prefix(prefix)?)? };
        let exists = scalar == Scalar::Float || !matches!(form, Form::Matrix(..));
        exists.then_some(BaseType::Numeric(Numeric::new(scalar, form)))
    });
    numeric.or_else(|| {
        let sampler = SAMPLERS.iter().find(|row| row.0 == word);
        let unsupported = || UNSUPPORTED.iter().find(|name| **name == word);
        let object = (sampler.map(|row| Object::Texture(row.1, 4)))
            .or_else(|| unsupported().map(|name| Object::Unsupported(name)));
        object.map(BaseType::Object)
    })
}

/// `mat2x3` has two columns and three rows.
fn form(word: &str) -> Option<Form> {
    let count = |digit: u8| usize::from(digit - b'0');
    Some(match *word.as_bytes() {
        [b'v', b'e', b'c', length @ b'2'..=b'4'] => Form::Vector(count(length)),
        [b'm', b'a', b't', size @ b'2'..=b'4'] => Form::Matrix(count(size), count(size)),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            Form::Matrix(count(rows), count(columns))
        }
        _ => return None,
    })
}

fn glsl_name(Numeric { scalar, form, .. }: Numeric) -> String {
    let (name, prefix) =
        SCALARS.iter().find(|row| row.2 == scalar).map_or(("", ""), |r| (r.0, r.1));
    match form {
        Form::Scalar => name.to_owned(),
        Form::Vector(length) => format!("{prefix}vec{length}"),
        Form::Matrix(rows, columns) if rows == columns => format!("{prefix}mat{rows}"),
        Form::Matrix(rows, columns) => format!("{prefix}mat{columns}x{rows}"),
    }
}

impl Dialect {
    pub(in crate::lang) fn built_in_type(self, word: &str) -> Option<BaseType> {
        match word {
            "void" => Some(BaseType::Void),
            _ if self.has_glsl_words() => glsl_type(word),
            _ => hlsl_type(word),
        }
    }

    /// For suggestions.
    pub(in crate::lang) fn built_in_type_names(self) -> Vec<String> {
        if !self.has_glsl_words() {
            return types::built_in_names().collect();
        }
        let vectors = [Form::Scalar].into_iter().chain((2..=4).map(Form::Vector));
        let vectors =
            vectors.flat_map(|form| SCALARS.iter().map(move |row| Numeric::new(row.2, form)));
        let matrices = (2..=4).map(|size| Numeric::new(Scalar::Float, Form::Matrix(size, size)));
        let samplers = SAMPLERS.iter().map(|row| row.0.to_owned());
        vectors.chain(matrices).map(glsl_name).chain(samplers).collect()
    }

    pub(in crate::lang) fn type_name(self, ty: &Type) -> String {
        let (element, _) = ty.elements();
        let name = match *element {
            Type::Numeric(numeric) if self.has_glsl_words() => glsl_name(numeric),
            Type::Object(Object::Texture(dimension, _)) if self.has_glsl_words() => {
                SAMPLERS.iter().find(|row| row.1 == dimension).map_or("", |row| row.0).to_owned()
            }
            _ => element.to_string(),
        };
        name + &ty.brackets()
    }
}
