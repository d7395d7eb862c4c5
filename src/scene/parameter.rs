//! What a recipe can set on a shader, and the one rule from a written value to the shader's.
//!
//! A value is *written* in a recipe, *stored* as a material would hold it, and *decoded* on its way
//! to the shader. Animation mixes stored values.

use super::Value;
use crate::lang::UniformKind;
use crate::picture::{ColorSpace, encode_srgb};
use crate::recipe::{Animated, Color, Hex, Value as Written};

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub label: String,
    pub description: Option<String>,
    /// The title of a group that starts here.
    pub heading: Option<String>,
    pub kind: UniformKind,
    pub control: Control,
    pub range: Option<[f32; 2]>,
    /// It can be set, but is not offered.
    pub hidden: bool,
    /// Unless it is set, it is the time at which the clip ends.
    pub spans_clip: bool,
    /// As stored. A texture's is its colour.
    pub default: [f64; 4],
    /// From a stored red, green or blue to the shader's, in a linear project.
    pub decode: Option<fn(f32) -> f32>,
}

/// What a value means to an artist.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Number,
    Integer,
    Toggle,
    /// Labels and their values.
    Choice(Vec<(String, f32)>),
    Color,
    HdrColor,
    Vector,
    Texture,
    NormalMap,
}

impl Parameter {
    /// A uniform of which only the type is known.
    pub fn plain(name: &str, kind: UniformKind) -> Self {
        let (control, default) = match kind {
            UniformKind::Texture(_) => (Control::Texture, [1.0; 4]),
            UniformKind::Numbers { columns: 1, .. } => (Control::Number, [0.0; 4]),
            UniformKind::Numbers { .. } => (Control::Vector, [0.0; 4]),
        };
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            description: None,
            heading: None,
            kind,
            control,
            range: None,
            hidden: false,
            spans_clip: false,
            default,
            decode: None,
        }
    }

    pub fn is_texture(&self) -> bool {
        matches!(self.kind, UniformKind::Texture(_))
    }

    pub fn is_color(&self) -> bool {
        matches!(self.control, Control::Color | Control::HdrColor)
    }

    /// As the shader reads it.
    pub fn decoded_default(&self, space: ColorSpace) -> [f32; 4] {
        let stored @ [r, g, b, a] = self.default.map(|number| number as f32);
        self.decode(space).map_or(stored, |decode| [decode(r), decode(g), decode(b), a])
    }

    pub fn default_value(&self, space: ColorSpace) -> Value {
        Value::Keys { keys: self.default.to_vec().into(), stride: 4, decode: self.decode(space) }
    }

    /// The error says what the parameter takes, in words that follow its name.
    pub fn value(&self, written: &Animated<Written>, space: ColorSpace) -> Result<Value, String> {
        let rows = if let UniformKind::Numbers { rows, .. } = self.kind { rows } else { 1 };
        let keys = written.try_map(|written| self.stored(written, space))?;
        Ok(Value::Keys { keys, stride: 4 * usize::from(rows), decode: self.decode(space) })
    }

    pub fn stored(&self, written: &Written, space: ColorSpace) -> Result<Vec<f64>, String> {
        let UniformKind::Numbers { rows, columns, elements } = self.kind else {
            return Err("is a texture: give it an image's path, a colour or a table".into());
        };
        let element = |written| self.element(written, rows.into(), columns.into(), space);
        match (elements, written) {
            (None, _) => element(written),
            (Some(length), Written::List(items)) if items.len() <= length as usize => {
                let items = items.iter().map(element).collect::<Result<Vec<_>, _>>();
                Ok(items.map_err(|fault| format!("is an array, and each entry {fault}"))?.concat())
            }
            (Some(length), _) => {
                Err(format!("is an array: give it a list of at most {length} entries"))
            }
        }
    }

    /// The inverse of [`Self::stored`], for a number, a vector or a colour: the shortest form that
    /// gives the shader the same bits.
    pub fn written(&self, stored: [f64; 4], space: ColorSpace) -> Written {
        let length = match self.kind {
            UniformKind::Numbers { columns, .. } => columns.into(),
            UniformKind::Texture(_) => 4,
        };
        let list = Written::List(stored.into_iter().take(length).map(Written::Number).collect());
        let short = match self.control {
            Control::Color | Control::HdrColor => {
                let is_linear = self.stored_space(space) == ColorSpace::Linear;
                let encoded = |at| {
                    if is_linear && at < 3 {
                        encode_srgb(stored[at] as f32)
                    } else {
                        stored[at] as f32
                    }
                };
                Written::Color(Hex(std::array::from_fn(|at| (encoded(at) * 255.0).round() as u8)))
            }
            Control::Vector => return list,
            Control::Toggle if [0.0, 1.0].contains(&stored[0]) => {
                return Written::Switch(stored[0] == 1.0);
            }
            _ => return Written::Number(stored[0]),
        };
        let is_same =
            |again: Vec<f64>| again.iter().zip(stored).all(|(a, b)| *a as f32 == b as f32);
        if self.stored(&short, space).is_ok_and(is_same) { short } else { list }
    }

    pub fn decode(&self, space: ColorSpace) -> Option<fn(f32) -> f32> {
        self.decode.filter(|_| space == ColorSpace::Linear)
    }

    /// "#808080" is that grey in any uniform, so it is decoded at once unless it will be later.
    pub fn stored_space(&self, space: ColorSpace) -> ColorSpace {
        if self.decode.is_some() { ColorSpace::Gamma } else { space }
    }

    fn element(
        &self,
        written: &Written,
        rows: usize,
        columns: usize,
        space: ColorSpace,
    ) -> Result<Vec<f64>, String> {
        if rows > 1 {
            return matrix(written, rows, columns)
                .ok_or_else(|| format!("is a matrix: give it {rows} rows of {columns} numbers"));
        }
        let (least, rest) =
            if self.is_color() { (3, [1.0; 4]) } else { (columns.min(2), self.default) };
        let floats = match written {
            Written::Color(hex) if columns >= 3 => {
                Some(Color::from(*hex).in_space(self.stored_space(space)).map(f64::from).to_vec())
            }
            Written::List(items) if columns > 1 && (least..=4).contains(&items.len()) => {
                numbers(items).map(|given| [&given[..], &rest[given.len()..]].concat())
            }
            _ if self.is_color() => None,
            _ => written.number().map(|number| vec![number; 4]),
        };
        floats.ok_or_else(|| match columns {
            1 => "is one number, or { keys = [[0.0, first], [1.0, last]] }".into(),
            _ if self.is_color() => {
                "is a colour, such as \"#ff8800\" or [1.0, 0.5, 0.0, 1.0]".into()
            }
            _ => format!("is a vector: give it a list of up to {columns} numbers"),
        })
    }
}

fn matrix(written: &Written, rows: usize, columns: usize) -> Option<Vec<f64>> {
    let Written::List(items) = written else { return None };
    let row = |row: &Written| match row {
        Written::List(row) if row.len() == columns => numbers(row),
        _ => None,
    };
    let flat = numbers(items)
        .or_else(|| Some(items.iter().map(row).collect::<Option<Vec<_>>>()?.concat()))?;
    let padded = |row: &[f64]| [row, &[0.0; 4][columns..]].concat();
    (flat.len() == rows * columns).then(|| flat.chunks(columns).flat_map(padded).collect())
}

fn numbers(items: &[Written]) -> Option<Vec<f64>> {
    items.iter().map(Written::number).collect()
}
