//! Values that stand after an `=`: writing them, and changing a part of one.

use serde_json::Value as Json;
use toml_edit::{InlineTable, Value};

use super::is_same;

pub fn written(value: &Json) -> Value {
    match value {
        Json::Null => "".into(),
        Json::Bool(on) => (*on).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Value::from)
        }
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(written).collect(),
        Json::Object(table) => table.iter().map(|(key, value)| (key, written(value))).collect(),
    }
}

/// Sets or removes what is at `key` inside `value`. A table that a removal empties goes too.
pub fn change(value: &mut Value, key: &[String], new: Option<&Json>) {
    let Some((first, rest)) = key.split_first() else {
        return new.into_iter().for_each(|new| assign(value, new));
    };
    if !value.is_inline_table() && new.is_some() {
        replace(value, InlineTable::new().into());
    }
    let Some(table) = value.as_inline_table_mut() else { return };
    let before = table.len();
    match table.get_mut(first) {
        Some(inner) if new.is_some() => change(inner, rest, new),
        Some(inner) => {
            let goes = rest.is_empty() || is_emptied(inner, rest);
            table.retain(|name, _| !goes || name != first);
        }
        None if new.is_some() => change(table.get_or_insert(first, ""), rest, new),
        None => {}
    }
    if table.len() != before {
        tidy(table);
    }
}

/// Removes what is at `key`, and tells whether that was all there was.
pub fn is_emptied(value: &mut Value, key: &[String]) -> bool {
    let is_empty = |value: &Value| value.as_inline_table().is_some_and(InlineTable::is_empty);
    let was_empty = is_empty(value);
    change(value, key, None);
    !was_empty && is_empty(value)
}

/// The parts that stay as they are keep their spelling, and the comments between them.
fn assign(value: &mut Value, new: &Json) {
    match (&mut *value, new) {
        (Value::Array(items), Json::Array(new)) => {
            items.iter_mut().zip(new).for_each(|(item, new)| assign(item, new));
            let kept = items.len().min(new.len());
            while items.len() > kept {
                items.remove(kept);
            }
            items.extend(new[kept..].iter().map(written));
        }
        (Value::InlineTable(table), Json::Object(new)) => {
            table.retain(|key, _| new.contains_key(key));
            new.iter().for_each(|(key, new)| change(value, std::slice::from_ref(key), Some(new)));
        }
        (old, _) if plain(old).is_some_and(|old| is_same(&old, new)) => {}
        _ => replace(value, written(new)),
    }
}

fn plain(value: &Value) -> Option<Json> {
    let number = value.as_integer().map(Json::from).or(value.as_float().map(Json::from));
    number.or(value.as_bool().map(Json::from)).or(value.as_str().map(Json::from))
}

fn replace(value: &mut Value, mut new: Value) {
    *new.decor_mut() = value.decor().clone();
    *value = new;
}

/// Evens the spaces, unless there are comments among them.
fn tidy(table: &mut InlineTable) {
    if !table.to_string().contains('\n') {
        table.fmt();
    }
}
