//! A job's parameters and their present values, for `effects`, `new` and the preview.

use serde::Serialize;

use crate::load::{Job, SEED};
use crate::picture::ColorSpace;
use crate::recipe::{Param, Recipe, Value};
use crate::scene::{Control, Parameter};

/// A parameter as one job has it.
#[derive(Clone, Copy)]
pub struct Inspected<'a> {
    pub parameter: &'a Parameter,
    /// What the recipe, the built-in or the material sets it to.
    pub set: Option<&'a Param>,
    pub space: ColorSpace,
}

/// Those that the effect offers, but for the seed, which has a key of its own.
pub fn parameters(job: &Job) -> impl Iterator<Item = Inspected<'_>> {
    among(job.parameters(), &job.recipe)
}

/// The same, for one of a job's materials.
pub fn among<'a>(all: &'a [Parameter], recipe: &'a Recipe) -> impl Iterator<Item = Inspected<'a>> {
    let space = recipe.frame.color_space.unwrap_or_default();
    let shown = all.iter().filter(|it| !it.hidden && it.name != SEED);
    shown.map(move |parameter| Inspected {
        parameter,
        set: recipe.params.get(&parameter.name),
        space,
    })
}

/// The job's seed, if it has a use for one.
pub fn seed(job: &Job) -> Option<i64> {
    let default = job.parameters().iter().find(|it| it.name == SEED).map(|it| it.default[0] as i64);
    job.uses_seed().then(|| job.recipe.seed.or(default).unwrap_or(0))
}

impl Inspected<'_> {
    /// Its stored value, unless it is a texture or animated.
    pub fn numbers(&self) -> Option<[f64; 4]> {
        match self.set {
            None => (!self.parameter.is_texture()).then_some(self.parameter.default),
            Some(Param::Value(value)) if !value.is_animated() => {
                self.parameter.stored(value.values().next()?, self.space).ok()?.try_into().ok()
            }
            Some(_) => None,
        }
    }

    /// `numbers`, as one would write them in a recipe.
    fn written(&self, numbers: [f64; 4]) -> toml_edit::Value {
        shortest(&self.parameter.written(numbers, self.space))
    }

    /// `NAME = VALUE`, which changes nothing. A texture's picture may have no path, so it gives its tiling.
    pub fn setting(&self) -> String {
        let value = match (self.numbers(), self.set) {
            (Some(numbers), _) => self.written(numbers).to_string(),
            (None, Some(Param::Value(keys))) => to_toml(keys).unwrap_or_default(),
            (None, set) => {
                let tiling =
                    if let Some(Param::Texture(it)) = set { to_toml(&it.tiling) } else { None };
                format!("{{ tiling = {} }}", tiling.as_deref().unwrap_or("1.0"))
            }
        };
        format!("{} = {value}", toml_edit::Key::new(&self.parameter.name))
    }

    /// One line on what it does and which values it takes.
    pub fn about(&self) -> String {
        let Parameter { label, description, control, range, .. } = self.parameter;
        let values = match (control, range) {
            (Control::Choice(choices), _) => {
                let choice = |(label, value): &(String, f32)| format!("{value}: {label}");
                format!(" ({})", choices.iter().map(choice).collect::<Vec<_>>().join(", "))
            }
            _ if self.parameter.is_texture() => " (or an image's path)".into(),
            (_, Some([least, most])) => format!(" ({least} to {most})"),
            _ => String::new(),
        };
        one_line(&format!("{}{values}", description.as_ref().unwrap_or(label)))
    }
}

fn shortest(value: &Value) -> toml_edit::Value {
    match value {
        Value::Switch(on) => (*on).into(),
        // The fewest digits that give the same value.
        Value::Number(number) => {
            let whole = (number.fract() == 0.0).then(|| number.to_string());
            let digits = whole.unwrap_or_else(|| (*number as f32).to_string());
            digits.parse().unwrap_or_else(|_| (*number).into())
        }
        Value::Color(hex) => {
            let digits = String::from(*hex);
            digits.strip_suffix("ff").unwrap_or(&digits).into()
        }
        Value::List(items) => items.iter().map(shortest).collect(),
    }
}

/// A value as inline TOML, if it is set. JSON is the way there that keeps an `f32` short.
pub fn to_toml(value: &impl Serialize) -> Option<String> {
    let value: toml::Value = serde_json::from_str(&serde_json::to_string(value).ok()?).ok()?;
    Some(value.to_string())
}

/// Text from a shader, made safe for a comment or a terminal.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Pairs of a setting and a remark, with the remarks in a column. A long setting pushes its own.
pub fn columns(rows: &[(String, String)], before: &str, between: &str) -> String {
    const WIDEST: usize = 36;
    let widths = rows.iter().map(|(left, _)| left.chars().count());
    let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
    rows.iter().map(|(left, right)| format!("{before}{left:width$}{between}{right}\n")).collect()
}
