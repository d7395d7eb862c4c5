//! Godot's values, as its text files spell them.

use crate::diagnostic::{Place, Result};

#[derive(Debug)]
pub struct Variant {
    pub value: Value,
    pub place: Place,
}

#[derive(Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    /// A type and its numbers, such as `Color(1, 0, 0, 1)` or a packed array.
    Numbers(String, Vec<f64>),
    /// A type with other arguments, such as `SubResource("a")`.
    Object(String, Vec<Variant>),
}

impl Variant {
    /// A switch counts as 0 or 1.
    pub fn number(&self) -> Result<f64> {
        match self.value {
            Value::Number(number) => Ok(number),
            Value::Bool(on) => Ok(on.into()),
            _ => Err(self.place.error("expected a number")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.place.error("expected text in quotes")),
        }
    }

    pub fn list(&self) -> Result<&[Self]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.place.error("expected a list")),
        }
    }

    pub fn floats(&self) -> Result<Vec<f32>> {
        match &self.value {
            Value::Numbers(_, numbers) => Ok(numbers.iter().map(|&it| it as f32).collect()),
            Value::List(items) => items.iter().map(|item| Ok(item.number()? as f32)).collect(),
            _ => Err(self.place.error("expected a vector or an array of numbers")),
        }
    }

    pub fn vector<const N: usize>(&self) -> Result<[f32; N]> {
        self.floats()?.try_into().map_err(|_| self.place.error(format!("expected {N} numbers")))
    }

    /// Of a dictionary.
    pub fn entry(&self, key: &str) -> Result<&Self> {
        let entries = if let Value::Dictionary(entries) = &self.value { &entries[..] } else { &[] };
        let found = entries.iter().find(|(own, _)| own.text() == Ok(key));
        let missing = || self.place.error(format!("expected a dictionary with \"{key}\""));
        found.map(|(_, value)| value).ok_or_else(missing)
    }
}
