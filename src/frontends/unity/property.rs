//! A shader's Properties: what artists set, and how each value reaches the code.

use crate::lang::UniformKind;
use crate::picture::{Shape, decode_srgb};
use crate::scene::{Control, Parameter};

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    /// The name that Unity's inspector shows.
    pub label: String,
    /// From a `//` comment at the end of the line, or else on the lines above.
    pub description: Option<String>,
    pub kind: PropertyKind,
    /// As written. A single number fills all four; a texture's is its default colour.
    pub default: [f64; 4],
    /// A texture's default as written, such as `white`.
    pub default_name: String,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropertyKind {
    Float,
    Int,
    Range(f32, f32),
    Color,
    Vector,
    Texture(Shape),
}

/// `[Name]` or `[Name(a, b)]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub arguments: Vec<String>,
}

impl Property {
    /// Finds an attribute in any letter case.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    /// Whether the value is a switch: 0 or 1.
    pub fn is_toggle(&self) -> bool {
        ["Toggle", "ToggleOff", "ToggleUI", "MaterialToggle"]
            .iter()
            .any(|name| self.attribute(name).is_some())
    }

    pub fn parameter(&self) -> Parameter {
        let has = |attribute| self.attribute(attribute).is_some();
        let default_is = |name: &str| self.default_name.eq_ignore_ascii_case(name);
        let vector = |columns| UniformKind::Numbers { rows: 1, columns, elements: None };
        let choices = self.choices();
        let (kind, control) = match self.kind {
            PropertyKind::Texture(shape) if has("Normal") || default_is("bump") => {
                (UniformKind::Texture(shape), Control::NormalMap)
            }
            PropertyKind::Texture(shape) => (UniformKind::Texture(shape), Control::Texture),
            PropertyKind::Color if has("HDR") => (vector(4), Control::HdrColor),
            PropertyKind::Color => (vector(4), Control::Color),
            PropertyKind::Vector => (vector(4), Control::Vector),
            _ if self.is_toggle() => (vector(1), Control::Toggle),
            _ if !choices.is_empty() => (vector(1), Control::Choice(choices)),
            kind if kind == PropertyKind::Int || has("IntRange") => (vector(1), Control::Integer),
            _ => (vector(1), Control::Number),
        };
        let is_srgb = match kind {
            UniformKind::Texture(_) => {
                !["bump", "linearGray", "linearGrey"].into_iter().any(default_is)
            }
            UniformKind::Numbers { .. } => has("Gamma") || control == Control::Color,
        };
        Parameter {
            name: self.name.clone(),
            label: if self.label.trim().is_empty() { &self.name } else { &self.label }.clone(),
            description: self.description.clone(),
            heading: self.attribute("Header").map(|header| header.arguments.join(", ")),
            kind,
            control,
            range: if let PropertyKind::Range(least, most) = self.kind {
                Some([least, most])
            } else {
                None
            },
            hidden: has("HideInInspector"),
            spans_clip: has("ClipDuration"),
            default: self.default,
            decode: is_srgb.then_some(to_linear),
        }
    }

    /// The labels and values of a menu.
    fn choices(&self) -> Vec<(String, f32)> {
        if let (Some(keywords), None) = (self.attribute("KeywordEnum"), self.attribute("Enum")) {
            return keywords.arguments.iter().cloned().zip((0u16..).map(f32::from)).collect();
        }
        let pairs = self.attribute("Enum").map_or(&[][..], |list| &list.arguments);
        let choice = |pair: &[String]| Some((pair[0].clone(), pair[1].parse().ok()?));
        pairs.chunks_exact(2).filter_map(choice).collect()
    }

    /// The keyword that this property's attribute turns on at `value`.
    pub fn keyword(&self, value: f32) -> Option<String> {
        let index = if self.is_toggle() { usize::from(value != 0.0) } else { value as usize };
        self.keyword_choices().into_iter().nth(index)?
    }

    /// The keyword, if any, for each of the values 0, 1, 2 and so on.
    pub fn keyword_choices(&self) -> Vec<Option<String>> {
        let derived =
            |suffix: &str| format!("{}_{suffix}", self.name).to_uppercase().replace(' ', "_");
        let named = |toggle: &Attribute, suffix| {
            Some(toggle.arguments.first().cloned().unwrap_or_else(|| derived(suffix)))
        };
        if let Some(toggle) = self.attribute("Toggle").or(self.attribute("MaterialToggle")) {
            vec![None, named(toggle, "ON")]
        } else if let Some(toggle) = self.attribute("ToggleOff") {
            vec![named(toggle, "OFF"), None]
        } else if let Some(options) = self.attribute("KeywordEnum") {
            options.arguments.iter().map(|option| Some(derived(option))).collect()
        } else {
            Vec::new()
        }
    }
}

/// The colour of a default texture. Unity gives grey for a name that it does not know.
pub(super) fn default_color(name: &str) -> [f32; 4] {
    match name.to_ascii_lowercase().as_str() {
        "white" => [1.0; 4],
        "black" => [0.0; 4],
        "bump" => [0.5, 0.5, 1.0, 1.0],
        "red" => [1.0, 0.0, 0.0, 0.0],
        _ => [0.5; 4],
    }
}

/// Unity leaves the sRGB curve above 1.
fn to_linear(value: f32) -> f32 {
    if value < 1.0 { decode_srgb(value) } else { libm::powf(value, 2.2) }
}
