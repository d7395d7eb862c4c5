//! The one syntax of `.tres`, `.import` and `project.godot`: headings, each over `key = value` lines.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::variant::{Value, Variant};
use crate::diagnostic::{Diagnostic, Origin, Place, Result, Source};

/// Of lists, dictionaries and objects within each other.
const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub struct Section {
    /// The word that its heading starts with. What stands before any heading has none.
    pub tag: String,
    pub place: Place,
    /// Those in its heading.
    pub attributes: BTreeMap<String, Variant>,
    pub properties: BTreeMap<String, Variant>,
}

impl Section {
    fn new(tag: &str, place: Place) -> Self {
        Self { tag: tag.into(), place, attributes: BTreeMap::new(), properties: BTreeMap::new() }
    }
}

pub fn sections(source: &Arc<Source>) -> Result<Vec<Section>> {
    let mut parser = Parser { source, at: 0 };
    let (mut sections, mut section) = (Vec::new(), Section::new("", source.place(0..0)));
    while let Some(first) = parser.peek() {
        if first == '[' {
            sections.push(std::mem::replace(&mut section, parser.heading()?));
        } else {
            section.properties.extend([parser.property()?]);
        }
    }
    sections.push(section);
    Ok(sections)
}

/// The text of a string, as a source whose messages point into the string.
pub fn embedded_source(string: &Variant, name: String) -> Result<Arc<Source>> {
    string.text()?;
    let source = string.place.source();
    let mut parser = Parser { source, at: string.place.range().start };
    let (mut text, mut origins) = (String::new(), Vec::new());
    let origin = |place| Origin { subject: "the embedded shader".into(), place };
    parser.string(|written, meant| {
        origins.push((text.len()..text.len() + meant.len(), origin(source.place(written))));
        text += meant;
    })?;
    origins.push((text.len()..usize::MAX, origin(source.place(parser.at - 1..parser.at))));
    Ok(Source::generated(name, text, origins))
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !holds(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Goes on to the next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(char::is_whitespace);
            match self.rest().chars().next() {
                Some(';') => self.take_while(|c| c != '\n'),
                next => return next,
            };
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let error = self.source.place(self.at..self.at + 1).error(format!("expected {what}"));
        if self.rest().is_empty() { error.help("the file ends too soon") } else { error }
    }

    fn heading(&mut self) -> Result<Section> {
        let start = self.at;
        self.eat('[');
        let tag = self.take_while(|c| c != ']' && !c.is_whitespace());
        let mut section = Section::new(tag, self.source.place(start..self.at));
        while !self.eat(']') {
            section.attributes.extend([self.property()?]);
        }
        Ok(section)
    }

    fn property(&mut self) -> Result<(String, Variant)> {
        let key = match self.peek() {
            Some('"') => self.text()?,
            _ => self.take_while(|c| c != '=' && c != '\n').trim_end().to_owned(),
        };
        let end = self.at;
        if key.is_empty() || !self.eat('=') {
            self.at = end;
            return Err(self.expected("a name, `=` and a value"));
        }
        Ok((key, self.variant(0)?))
    }

    fn variant(&mut self, depth: usize) -> Result<Variant> {
        let (first, start) = (self.peek(), self.at);
        if depth > MAX_DEPTH {
            let message = format!("values nest deeper than the limit of {MAX_DEPTH}");
            return Err(self.source.place(start..start + 1).error(message));
        }
        let value = match first {
            Some('"' | '&' | '^') => Value::Text(self.text()?),
            Some('[') => Value::List(self.items(']', depth)?),
            Some('{') => {
                let mut items = self.items('}', depth)?.into_iter();
                Value::Dictionary(std::iter::from_fn(|| items.next().zip(items.next())).collect())
            }
            _ => self.word(depth)?,
        };
        Ok(Variant { value, place: self.source.place(start..self.at) })
    }

    fn word(&mut self, depth: usize) -> Result<Value> {
        let start = self.at;
        let word = self.take_while(is_in_word);
        if let Some(number) = number(word) {
            return Ok(Value::Number(number));
        }
        if !word.starts_with(char::is_alphabetic) {
            self.at = start;
            return Err(self.expected("a value"));
        }
        // The element types of `Array[int]([1, 2])` say nothing that its elements do not.
        let is_typed = self.rest().starts_with('[');
        if is_typed {
            self.items(']', depth)?;
        }
        if !self.rest().starts_with('(') {
            return match word {
                "true" | "false" => Ok(Value::Bool(word == "true")),
                // Within `Object(…)` and the like, a bare word names a type.
                _ if depth > 0 || word == "null" || word == "nil" => Ok(Value::Null),
                _ => Err(self.source.place(start..self.at).error("expected a value")),
            };
        }
        if let Some(numbers) = self.numbers() {
            return Ok(Value::Numbers(word.into(), numbers));
        }
        let mut arguments = self.items(')', depth)?;
        Ok(match arguments.pop_if(|_| is_typed) {
            Some(inner) => inner.value,
            None => Value::Object(word.into(), arguments),
        })
    }

    /// Arguments that are all numbers. An image may have millions, so they get no places.
    fn numbers(&mut self) -> Option<Vec<f64>> {
        let within = &self.rest()[1..];
        let length = within.find(|c: char| !is_in_word(c) && !c.is_whitespace() && c != ',')?;
        let words = within[..length].split(',').map(str::trim).filter(|word| !word.is_empty());
        let numbers = words.map(number).collect::<Option<_>>()?;
        within[length..].starts_with(')').then(|| self.at += length + 2).and(Some(numbers))
    }

    /// From an opening bracket to `close`. A dictionary's keys and values come in turn.
    fn items(&mut self, close: char, depth: usize) -> Result<Vec<Variant>> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.variant(depth + 1)?);
            if !self.eat(',') && !self.eat(':') && self.peek() != Some(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        self.string(|_, meant| text += meant)?;
        Ok(text)
    }

    /// Gives `piece` each plain stretch and each escape: where it is written, and what it means.
    fn string(&mut self, mut piece: impl FnMut(Range<usize>, &str)) -> Result<()> {
        let opening = self.at;
        self.take_while(|c| c == '&' || c == '^');
        if !self.eat('"') {
            return Err(self.expected("`\"`"));
        }
        loop {
            let start = self.at;
            let plain = self.take_while(|c| c != '"' && c != '\\');
            piece(start..self.at, plain);
            let (start, mut next) = (self.at, self.rest().chars());
            let escaped = match (next.next(), next.next()) {
                (Some('"'), _) => break,
                (_, Some(escaped)) => escaped,
                _ => {
                    let quote = self.source.place(opening..opening + 1);
                    return Err(quote.error("this text has no closing `\"`"));
                }
            };
            self.at += 1 + escaped.len_utf8();
            let meant = match escaped {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'u' => self.code_point(4)?,
                'U' => self.code_point(6)?,
                itself => itself,
            };
            piece(start..self.at, meant.encode_utf8(&mut [0; 4]));
        }
        self.at += 1;
        Ok(())
    }

    fn code_point(&mut self, digits: usize) -> Result<char> {
        let code = self.rest().get(..digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let code = code.ok_or_else(|| self.expected(&format!("{digits} hexadecimal digits")))?;
        self.at += digits;
        Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | '+')
}

fn number(word: &str) -> Option<f64> {
    if word == "inf_neg" { Some(f64::NEG_INFINITY) } else { word.parse().ok() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const SAMPLE: &str = r#"; a comment
[sub_resource type="Curve" id=3]
_data = [Vector2( 0, -1e-05 ), inf_neg, 0]
"odd key" = Array[ExtResource("1")]([&"a\"b\u00e9", null])
input/jump={
"events": [Object(InputEventKey,"pressed":false)]
}
"#;

    #[test]
    fn every_kind_of_value_is_read() {
        let sections = sections(&Source::new("a.tres", SAMPLE)).unwrap();
        let Section { tag, attributes, properties, .. } = &sections[1];
        assert_eq!((&**tag, attributes["id"].number()), ("sub_resource", Ok(3.0)));
        let data = properties["_data"].list().unwrap();
        assert_eq!(data[0].vector(), Ok([0.0, -1e-5]));
        assert_eq!(data[1].number(), Ok(f64::NEG_INFINITY));
        assert_eq!(properties["odd key"].list().unwrap()[0].text(), Ok("a\"bé"));
        assert_eq!(properties["input/jump"].entry("events").unwrap().list().unwrap().len(), 1);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_damaged_file_is_read_or_refused_at_a_place(
            at in 0..SAMPLE.len(),
            dropped in 0..SAMPLE.len(),
            added in r#"[\[\](){}",:=&;\\ué\n]{0,3}"#,
        ) {
            let text = [&SAMPLE[..at], &added, SAMPLE.get(at + dropped..).unwrap_or("")].concat();
            if let Err(error) = sections(&Source::new("a.tres", text)) {
                prop_assert!(error.place.is_some());
            }
        }
    }
}
