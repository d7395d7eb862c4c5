//! Lays one override of a recipe over another.
//!
//! Tables merge key by key, and anything else replaces what was there. Where two keys say the
//! same thing in different ways, the later one puts the earlier one out.

use super::{Content, Node, Table, TextureParam};
use crate::diagnostic::Result;

impl Node {
    /// Lays `later` over this whole recipe.
    pub fn merge(&mut self, later: &Self) -> Result<()> {
        for (key, table, displaced) in [
            ("seed", "params", "_Seed"),
            ("planet", "scene", "mesh"),
            ("particles", "scene", "mesh"),
        ] {
            if later.get(key).is_some()
                && let Some(table) = self.table_mut().and_then(|tables| tables.get_mut(table))
            {
                table.remove(displaced);
            }
        }
        if later.get("scene").is_some_and(|scene| scene.get("mesh").is_some()) {
            self.remove("particles");
        }
        let earlier = std::mem::replace(self, later.with(Content::Table(Table::new())));
        *self = merged(Some(earlier), later, "", "")?;
        Ok(())
    }
}

fn merged(earlier: Option<Node>, later: &Node, parent: &str, key: &str) -> Result<Node> {
    let is_texture = parent == "params" || key == "backdrop";
    if let Some(text) = later.text().filter(|_| is_texture) {
        let source = if text.trim().starts_with('#') { "color" } else { "image" };
        if source == "image" || key == "backdrop" {
            return merged(earlier, &later.clone().under(&[source]), parent, key);
        }
    }
    let Some(changes) = later.table() else { return Ok(later.clone()) };
    let earlier = earlier.map(|node| node.content);
    let by_index = !changes.is_empty() && changes.keys().all(|key| key.parse::<usize>().is_ok());
    if (parent, key) == ("", "output") {
        let outputs = match earlier {
            Some(Content::List(outputs)) => outputs,
            _ => default_outputs(later),
        };
        return if by_index {
            merged_by_index(outputs, later, changes)
        } else if let Some(kind) = changes.get("kind") {
            let is_same =
                |output: &Node| output.get("kind").map_or(Some("atlas"), Node::text) == kind.text();
            let kept = merged(outputs.into_iter().find(is_same), later, "", "0")?;
            Ok(later.with(Content::List(vec![kept])))
        } else {
            merged_by_index(outputs, later, &[("0".to_owned(), later.clone())].into())
        };
    }
    let mut table = match earlier {
        Some(Content::List(items)) if by_index => return merged_by_index(items, later, changes),
        Some(Content::Table(table)) => table,
        _ => Table::new(),
    };
    let displaced = match key {
        _ if is_texture => displaced_in_texture(&table, later),
        _ if later.get("param").is_some_and(|it| it.text().is_some()) => vec!["keys", "ease"],
        _ if later.get("keys").is_some() && table.contains_key("param") => {
            vec!["param", "times", "plus"]
        }
        "time" => displaced_in_time(&table, later),
        "camera" => displaced_in_camera(later),
        _ => Vec::new(),
    };
    for key in displaced {
        table.remove(key);
    }
    if key == "layers" && parent != "params" {
        number_new_layers(&mut table, changes);
    }
    // These were spent on choosing the overrides.
    let spent = |name: &str| key.is_empty() && ["extends", "variants", "sweep"].contains(&name);
    for (name, change) in changes.iter().filter(|(name, _)| !spent(name)) {
        let value = merged(table.remove(name), change, key, name)?;
        table.insert(name.clone(), value);
    }
    Ok(later.with(Content::Table(table)))
}

/// A table forgets the order of its keys, so each layer notes its own.
fn number_new_layers(layers: &mut Table, changes: &Table) {
    let mut new: Vec<_> = changes.iter().filter(|(name, _)| !layers.contains_key(*name)).collect();
    new.sort_by_key(|(_, layer)| layer.key_place.range().start);
    for (name, layer) in new {
        let order = layer.with(Content::Integer(layers.len() as i64));
        layers.insert(name.clone(), order.under(&["order"]));
    }
}

/// Changes entries of a list, as in `output.0.columns = 4`. The next free index adds an entry.
fn merged_by_index(mut items: Vec<Node>, later: &Node, changes: &Table) -> Result<Node> {
    for (key, change) in changes {
        let index = key.parse().unwrap_or(usize::MAX);
        match index.cmp(&items.len()) {
            std::cmp::Ordering::Less => {
                items[index] = merged(Some(items[index].clone()), change, "", key)?;
            }
            std::cmp::Ordering::Equal => items.push(change.clone()),
            std::cmp::Ordering::Greater => {
                let message = format!("this list has {} entries, counted from 0", items.len());
                return Err(change.key_place.error(message));
            }
        }
    }
    Ok(later.with(Content::List(items)))
}

/// What `Output::defaults` gives, as if it were written.
fn default_outputs(at: &Node) -> Vec<Node> {
    ["atlas", "gif"].map(|kind| at.with(Content::Text(kind.into())).under(&["kind"])).into()
}

fn displaced_in_texture(earlier: &Table, later: &Node) -> Vec<&'static str> {
    let effect = later.get("effect").and_then(Node::text);
    let same_effect = effect.is_some() && effect == earlier.get("effect").and_then(Node::text);
    if same_effect || TextureParam::SOURCES.iter().all(|key| later.get(key).is_none()) {
        let ease_list = earlier.get("ease").is_some_and(|ease| ease.text().is_none());
        return if ease_list && later.get("keys").is_some() { vec!["ease"] } else { Vec::new() };
    }
    [&TextureParam::SOURCES[..], &TextureParam::OF_SOURCE].concat()
}

fn displaced_in_time(earlier: &Table, later: &Node) -> Vec<&'static str> {
    let gives = |key| later.get(key).is_some();
    let sets = |key, to| matches!(later.get(key), Some(Node { content: Content::Boolean(is), .. }) if *is == to);
    // Any two of these fix the third.
    let lengths = ["frames", "fps", "duration"];
    let mut displaced = Vec::new();
    if lengths.iter().all(|key| gives(key) || earlier.contains_key(*key)) {
        displaced.extend(
            lengths.into_iter().find(|key| !gives(key)).filter(|_| lengths.into_iter().any(gives)),
        );
    } else if gives("frames") != gives("fps")
        && !(earlier.contains_key("frames") && earlier.contains_key("fps"))
    {
        displaced.extend(["frames", "fps"]);
    }
    for (applies, key) in [
        (sets("loop", false) || sets("ping_pong", true), "crossfade"),
        (sets("loop", true), "include_end"),
        (gives("crossfade") && !is_zero(later.get("crossfade")), "ping_pong"),
    ] {
        displaced.extend(applies.then_some(key));
    }
    displaced
}

fn is_zero(node: Option<&Node>) -> bool {
    node.is_some_and(|node| node.read::<f64>() == Ok(0.0))
}

fn displaced_in_camera(later: &Node) -> Vec<&'static str> {
    let orthographic = later.get("orthographic").and_then(|node| node.read::<bool>().ok());
    if orthographic == Some(true) || later.get("size").is_some() {
        vec!["fov", "orthographic"]
    } else if orthographic == Some(false) || later.get("fov").is_some() {
        vec!["size", "orthographic"]
    } else {
        Vec::new()
    }
}
