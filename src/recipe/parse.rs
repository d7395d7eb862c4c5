//! Reads TOML into a [`Node`], and forgives or explains what people often type.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Content, MAX_DEPTH, Node};
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::files::Location;

const MAX_RECIPE_BYTES: usize = 1 << 20;

impl Node {
    /// Reads a TOML document that lives in `folder`.
    pub fn parse(source: &Arc<Source>, folder: Location) -> Result<Self> {
        if source.text.len() > MAX_RECIPE_BYTES {
            let (name, limit) = (&source.name, MAX_RECIPE_BYTES >> 20);
            return Err(Diagnostic::error(format!(
                "{name} is over the recipe limit of {limit} MiB"
            )));
        }
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        let mut builder =
            TreeBuilder { source, folder: Arc::new(folder), windows_paths: Vec::new() };
        let root = builder.read(Spanned::new(0..0, DeValue::Table(table.into_inner())), 0);
        builder.windows_paths.sort_by_key(|path| path.start);
        let in_windows_path = |at: usize| {
            let before = builder.windows_paths.partition_point(|path| path.start <= at);
            builder.windows_paths[..before].last().is_some_and(|path| path.contains(&at))
        };
        let spanned = errors.iter().map(|error| (error, error.span().unwrap_or_default()));
        match spanned.filter(|(_, at)| !in_windows_path(at.start)).min_by_key(|(_, at)| at.start) {
            Some((error, at)) => Err(syntax_error(&source.place(at), error.message())),
            None => root,
        }
    }
}

struct TreeBuilder<'a> {
    source: &'a Arc<Source>,
    folder: Arc<Location>,
    /// Strings whose backslashes were not taken as escapes.
    windows_paths: Vec<Range<usize>>,
}

impl TreeBuilder<'_> {
    fn read(&mut self, value: Spanned<DeValue>, depth: usize) -> Result<Node> {
        let place = self.source.place(value.span());
        if depth > MAX_DEPTH {
            return Err(too_deep(&place));
        }
        let content = match value.into_inner() {
            DeValue::Boolean(value) => Content::Boolean(value),
            DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
                .map(Content::Integer)
                .map_err(|_| place.error("this whole number is too large"))?,
            DeValue::Float(digits) => (digits.as_str().parse().ok())
                .filter(|&number| f32::is_finite(number as f32))
                .map(Content::Float)
                .ok_or_else(|| place.error("a number must be finite, and below 3.4e38"))?,
            DeValue::String(text) => Content::Text(match windows_path(place.text()) {
                Some(path) => {
                    self.windows_paths.push(place.range());
                    path.to_owned()
                }
                None => text.into_owned(),
            }),
            DeValue::Datetime(_) => return Err(place.error("no key of a recipe takes a date")),
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| self.read(item, depth + 1));
                Content::List(items.collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    let key_place = self.source.place(key.span());
                    Ok((
                        key.into_inner().into(),
                        Node { key_place, ..self.read(value, depth + 1)? },
                    ))
                });
                Content::Table(entries.collect::<Result<_>>()?)
            }
        };
        Ok(Node::derived(content, &place, &self.folder))
    }
}

fn too_deep(place: &Place) -> Diagnostic {
    place.error(format!("values nest deeper than the limit of {MAX_DEPTH}"))
}

/// Adds to the parser's message what people who are new to TOML most often trip over.
/// The parser's errors have no kinds, so two are told by their wording.
fn syntax_error(place: &Place, message: &str) -> Diagnostic {
    let (before, after) = place.source().text.split_at(place.range().start);
    let follows_equals = before.trim_end_matches([' ', '\t']).ends_with('=');
    let is_digit = |c: char| c.is_ascii_digit();
    let advice = match after.chars().next() {
        Some('“' | '”' | '‘' | '’') => "use straight quotes: \"",
        Some(space) if space.is_whitespace() && !space.is_ascii() => {
            let kind =
                if matches!(space, '\u{a0}' | '\u{202f}') { "no-break" } else { "wide or thin" };
            let message =
                format!("TOML does not allow a {kind} space (U+{:04X}) here", space as u32);
            return place
                .error(message)
                .help("such a special space comes from a web page: type it again");
        }
        _ if message.contains("recursion") => return too_deep(place),
        Some('#') if follows_equals => "put a colour in quotes, since # starts a comment",
        Some('.') if !before.ends_with(is_digit) => "write a 0 before the point, as in 0.5",
        Some(',') if before.ends_with(is_digit) => "write a fraction as 1.5, and a list as [1, 5]",
        Some(first) if follows_equals && first.is_alphabetic() => {
            let error = place.error("expected a value");
            return error.help("text goes in quotes, and a switch is true or false in lower case");
        }
        _ if message.contains("duplicate key") => "a key or a [table] may be written only once",
        _ => return place.error(message),
    };
    place.error(message).help(advice)
}

/// The path in a string such as `"textures\noise.png"`, where TOML would see a line break.
fn windows_path(quoted: &str) -> Option<&str> {
    let text = quoted.strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains('"'))?;
    let (_, extension) = text.rsplit_once('.')?;
    let is_unicode_escape = |after: &str| {
        let digits = [("u", 4), ("U", 8)].iter().find(|(mark, _)| after.starts_with(mark));
        let digits = digits.and_then(|(_, count)| after.get(1..=*count));
        digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let stray = |part: &str| part.split('\\').skip(1).any(|after| !is_unicode_escape(after));
    let is_file = !extension.is_empty() && extension.bytes().all(|c| c.is_ascii_alphanumeric());
    (is_file && text.split("\\\\").any(stray)).then_some(text)
}
