//! The types of values, and the names of the built-in ones.

use std::fmt;
use std::rc::Rc;

use super::numeric;
pub use super::numeric::{Form, Numeric, Precision, Scalar};
use super::token::Name;
use crate::picture::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Line,
    Plane,
    Volume,
    PlaneArray,
    Cube,
    CubeArray,
}

impl Dimension {
    pub fn shape(self) -> Shape {
        match self {
            Self::Line | Self::Plane => Shape::Flat,
            Self::Volume => Shape::Volume,
            Self::PlaneArray => Shape::Array,
            Self::Cube => Shape::Cube,
            Self::CubeArray => Shape::CubeArray,
        }
    }

    pub fn coordinates(self) -> usize {
        match self {
            Self::Line => 1,
            Self::Plane => 2,
            Self::Volume | Self::PlaneArray | Self::Cube => 3,
            Self::CubeArray => 4,
        }
    }

    /// How many numbers an offset or a gradient has.
    pub fn axes(self) -> usize {
        self.coordinates() - usize::from(matches!(self, Self::PlaneArray | Self::CubeArray))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// With the number of channels that a read gives. Cg's `sampler2D` is one too.
    Texture(Dimension, usize),
    Sampler,
    /// May be declared, but not used.
    Unsupported(&'static str),
}

const TEXTURES: &[(&str, Dimension)] = &[
    ("Texture1D", Dimension::Line),
    ("Texture2D", Dimension::Plane),
    ("Texture3D", Dimension::Volume),
    ("Texture2DArray", Dimension::PlaneArray),
    ("TextureCube", Dimension::Cube),
    ("TextureCubeArray", Dimension::CubeArray),
    ("sampler1D", Dimension::Line),
    ("sampler2D", Dimension::Plane),
    ("sampler3D", Dimension::Volume),
    ("samplerCUBE", Dimension::Cube),
    ("texture", Dimension::Plane),
    ("texture2D", Dimension::Plane),
    ("texture3D", Dimension::Volume),
    ("textureCUBE", Dimension::Cube),
];

#[rustfmt::skip]
const UNSUPPORTED: &[&str] = &[
    "Buffer", "StructuredBuffer", "ByteAddressBuffer", "ConstantBuffer", "AppendStructuredBuffer",
    "ConsumeStructuredBuffer", "RWBuffer", "RWStructuredBuffer", "RWByteAddressBuffer",
    "RWTexture1D", "RWTexture2D", "RWTexture2DArray", "RWTexture3D", "Texture1DArray",
    "Texture2DMS", "Texture2DMSArray", "samplerRECT", "InputPatch", "OutputPatch", "PointStream",
    "LineStream", "TriangleStream", "string",
];

impl Object {
    pub fn named(name: &str) -> Option<Self> {
        // Unity adds precisions: `sampler2D_float`.
        let name = name.strip_suffix("_float").or(name.strip_suffix("_half")).unwrap_or(name);
        if let Some(&(_, dimension)) = TEXTURES.iter().find(|row| row.0 == name) {
            return Some(Self::Texture(dimension, 4));
        }
        if matches!(name, "SamplerState" | "SamplerComparisonState" | "sampler") {
            return Some(Self::Sampler);
        }
        UNSUPPORTED.iter().find(|known| **known == name).map(|known| Self::Unsupported(known))
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Texture(dimension, _) => {
                TEXTURES.iter().find(|row| row.1 == *dimension).map_or("", |row| row.0)
            }
            Self::Sampler => "SamplerState",
            Self::Unsupported(name) => name,
        })
    }
}

/// For suggestions.
pub fn built_in_names() -> impl Iterator<Item = String> {
    let numeric = numeric::stems().flat_map(|stem| {
        ["", "2", "3", "4", "2x2", "3x3", "4x4"].map(|suffix| format!("{stem}{suffix}"))
    });
    numeric.chain(TEXTURES.iter().map(|row| row.0).chain(["SamplerState"]).map(str::to_owned))
}

/// A value of any type is a flat list of parts: numbers and objects.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Numeric(Numeric),
    Object(Object),
    Array(Rc<Type>, usize),
    Struct(Rc<Layout>),
}

#[derive(Debug)]
pub struct Layout {
    /// Tells apart structs of one name.
    pub id: usize,
    pub name: String,
    pub base: Option<Rc<Layout>>,
    /// The base's come first.
    pub members: Vec<Member>,
    pub parts: Vec<Option<Scalar>>,
    pub depth: usize,
}

impl Layout {
    /// Itself, then its base, and so on.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |layout| layout.base.as_ref())
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    pub offset: usize,
}

impl Type {
    pub fn new(scalar: Scalar, form: Form) -> Self {
        Self::Numeric(Numeric::new(scalar, form))
    }

    pub fn vector(scalar: Scalar, length: usize) -> Self {
        Self::new(scalar, Form::of_length(length))
    }

    /// `None` unless `base` is this struct or one of its bases.
    pub fn generations_from(&self, base: &Self) -> Option<usize> {
        let (Self::Struct(own), Self::Struct(base)) = (self, base) else { return None };
        own.lineage().position(|layout| layout == base)
    }

    /// Whether the two differ in precision at most.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numeric(a), Self::Numeric(b)) => (a.scalar, a.form) == (b.scalar, b.form),
            (Self::Array(a, length), Self::Array(b, other)) => length == other && a.is_like(b),
            _ => self == other,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Numeric(numeric) => numeric.form.size(),
            Self::Object(_) => 1,
            Self::Array(element, length) => element.size() * length,
            Self::Struct(layout) => layout.parts.len(),
        }
    }

    /// The kind of one part; `None` for an object.
    pub fn part(&self, index: usize) -> Option<Scalar> {
        match self {
            Self::Void | Self::Object(_) => None,
            Self::Numeric(numeric) => Some(numeric.scalar),
            Self::Array(element, _) => element.part(index % element.size()),
            Self::Struct(layout) => layout.parts[index],
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Option<Scalar>> {
        (0..self.size()).map(|index| self.part(index))
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => element.depth() + 1,
            Self::Struct(layout) => layout.depth,
            _ => 0,
        }
    }

    /// An array's lengths as they are written, such as `[2][3]`.
    pub fn brackets(&self) -> String {
        match self {
            Self::Array(element, length) => format!("[{length}]{}", element.brackets()),
            _ => String::new(),
        }
    }

    /// What an array of any dimensions holds, and how many.
    pub fn elements(&self) -> (&Self, usize) {
        match self {
            Self::Array(element, length) => {
                let (innermost, count) = element.elements();
                (innermost, count.saturating_mul(*length))
            }
            _ => (self, 1),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Numeric(numeric) => numeric.fmt(f),
            Self::Object(object) => object.fmt(f),
            Self::Struct(layout) => f.write_str(&layout.name),
            Self::Array(..) => write!(f, "{}{}", self.elements().0, self.brackets()),
        }
    }
}
