//! A recipe's tree, by keys that are lists of parts, and as the JSON that the page speaks.

use serde_json::Value as Json;

use crate::recipe::{Content, Node};

pub fn at<'a>(tree: &'a Node, key: &[String]) -> Option<&'a Node> {
    key.iter().try_fold(tree, |node, part| node.get(part))
}

pub fn json_of(node: &Node) -> Json {
    match &node.content {
        Content::Boolean(on) => (*on).into(),
        Content::Integer(number) => (*number).into(),
        Content::Float(number) => (*number).into(),
        Content::Text(text) => text.as_str().into(),
        Content::List(items) => items.iter().map(json_of).collect(),
        Content::Table(table) => table.iter().map(|(key, node)| (key, json_of(node))).collect(),
    }
}

fn node_of(value: &Json, beside: &Node) -> Node {
    beside.with(match value {
        Json::Bool(on) => Content::Boolean(*on),
        Json::Number(number) => Content::Float(number.as_f64().unwrap_or(0.0)),
        Json::Array(items) => Content::List(items.iter().map(|it| node_of(it, beside)).collect()),
        Json::Object(table) => Content::Table(
            table.iter().map(|(key, it)| (key.clone(), node_of(it, beside))).collect(),
        ),
        _ => Content::Text(value.as_str().unwrap_or_default().into()),
    })
}

pub fn texts(node: &Node) -> Vec<&Node> {
    match &node.content {
        Content::Text(_) => vec![node],
        Content::List(items) => items.iter().flat_map(texts).collect(),
        Content::Table(table) => table.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// The key of each value that is no table.
pub fn leaves(node: &Node) -> Vec<Vec<String>> {
    let Some(table) = node.table() else { return vec![Vec::new()] };
    let under = |(name, inner): (&String, &Node)| {
        let name = [name.clone()];
        leaves(inner).into_iter().map(move |rest| [&name[..], &rest].concat())
    };
    table.iter().flat_map(under).collect()
}

/// The other keys that cannot stand beside this value, such as `time.frames` beside a new
/// `time.fps`.
pub fn displaced(recipe: &Node, key: &[String], value: &Json) -> Vec<Vec<String>> {
    // A variant is merged like a recipe of its own.
    let (outer, inner) = key.split_at(if key.len() > 2 && key[0] == "variants" { 2 } else { 0 });
    let Some(before) = at(recipe, outer) else { return Vec::new() };
    let mut after = before.clone();
    if after.merge(&node_of(value, before).under(inner)).is_err() {
        return Vec::new();
    }
    let is_apart = |other: &Vec<String>| !other.starts_with(inner) && !inner.starts_with(other);
    let gone = leaves(before).into_iter().filter(is_apart).filter(|it| at(&after, it).is_none());
    gone.map(|other| [outer, &other].concat()).collect()
}
