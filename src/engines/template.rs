//! Filling the templates in `assets/engines`.

use std::fmt::{Display, Write};

/// The text of a file in `assets/engines`.
macro_rules! asset {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/engines/", $path))
    };
}
pub(super) use asset;

/// Replaces each `$key$`. Values are not searched for keys, so users' text stays as it is.
pub fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut text = String::new();
    for (index, piece) in unix_lines(template).split('$').enumerate() {
        if index % 2 == 0 {
            text += piece;
        } else {
            let (_, value) = values.iter().find(|(key, _)| *key == piece).expect("a known key");
            let _ = write!(text, "{value}");
        }
    }
    text
}

/// Puts other templates in the place of their `$key$`, so that they are filled with it.
pub fn with_parts(template: &str, parts: &[(&str, &str)]) -> String {
    let insert = |text: String, (key, part): &(&str, &str)| {
        text.replace(&format!("${key}$"), part.trim_end())
    };
    parts.iter().fold(template.to_owned(), insert)
}

/// Code for an atlas of one direction, or of several. For several, comments that start with
/// `directions>` take the place of the line below them. For one, they are left out.
pub fn for_directions(template: &str, directions: usize) -> String {
    let (mut text, mut is_replaced) = (String::new(), false);
    for line in template.lines() {
        match line.split_once(" directions> ") {
            Some((_, code)) if directions > 1 => {
                let indent = &line[..line.len() - line.trim_start().len()];
                let _ = writeln!(text, "{indent}{code}");
                is_replaced = true;
            }
            Some(_) => {}
            None if is_replaced => is_replaced = false,
            None => text.extend([line, "\n"]),
        }
    }
    text
}

/// A checkout on Windows may have changed the line ends of a template.
fn unix_lines(template: &str) -> String {
    template.replace("\r\n", "\n")
}

/// `lines` as a file, with the line ends of the one that it replaces. If only line ends or a byte
/// order mark would change, it is that file.
pub fn join_like(existing: Option<&str>, lines: &[String]) -> String {
    match existing {
        Some(text) if lines_of(text) == lines => text.to_owned(),
        Some(text) if text.contains("\r\n") => lines.join("\r\n") + "\r\n",
        _ => lines.join("\n") + "\n",
    }
}

pub fn lines_of(text: &str) -> Vec<String> {
    text.trim_start_matches('\u{FEFF}').lines().map(String::from).collect()
}

/// A double-quoted string that JSON, JavaScript, Python, YAML and Godot all read as `text`.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
