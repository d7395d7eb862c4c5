//! A recipe's text as the headings and pairs that it states, those in comments included.

use std::collections::HashMap;
use std::ops::Range;

use toml_edit::Key;
use toml_parser::lexer::TokenKind;

#[derive(Clone)]
pub struct Statement {
    /// From the top of the recipe. That of a `[[heading]]` ends in its index.
    pub key: Vec<String>,
    /// How many parts of the key its table's heading gives.
    pub heading_parts: usize,
    /// With its line end.
    pub lines: Range<usize>,
    /// Where its key or its bracket starts.
    pub start: usize,
    /// A heading has none.
    pub value: Option<Range<usize>>,
    /// It is a comment, for the user to uncomment.
    pub is_hint: bool,
    pub has_remark: bool,
}

/// The syntax of one line, or of several that a value spans.
struct Line {
    key: Vec<String>,
    form: Form,
    start: usize,
    has_remark: bool,
}

enum Form {
    Heading,
    ListHeading,
    Pair(Range<usize>),
}

impl Statement {
    pub fn is_heading(&self) -> bool {
        self.value.is_none()
    }

    pub fn table(&self) -> &[String] {
        &self.key[..self.heading_parts]
    }
}

pub fn statements(text: &str) -> Vec<Statement> {
    let mut found = Vec::new();
    // A hint below a heading that is itself a hint belongs to that heading.
    let (mut table, mut hinted_table) = (Vec::new(), Vec::new());
    let mut list_lengths = HashMap::<Vec<String>, usize>::new();
    for lines in split(text) {
        let body = text[lines.clone()].trim_start();
        let is_hint = body.starts_with('#');
        let body = body.strip_prefix('#').unwrap_or(body);
        let Some(line) = Line::parse(text, lines.end - body.len()..lines.end) else { continue };
        let (key, heading_parts, value) = match line.form {
            Form::Pair(value) if is_hint && text[value.clone()].parse::<toml::Value>().is_err() => {
                continue;
            }
            Form::Pair(value) => {
                if !is_hint {
                    hinted_table.clone_from(&table);
                }
                ([&hinted_table[..], &line.key].concat(), hinted_table.len(), Some(value))
            }
            form => {
                hinted_table = indexed(line.key, &list_lengths);
                if let Form::ListHeading = form {
                    let length = list_lengths.get(&hinted_table).copied().unwrap_or(0);
                    list_lengths.extend((!is_hint).then(|| (hinted_table.clone(), length + 1)));
                    hinted_table.push(length.to_string());
                }
                if !is_hint {
                    table.clone_from(&hinted_table);
                }
                (hinted_table.clone(), hinted_table.len(), None)
            }
        };
        let Line { start, has_remark, .. } = line;
        found.push(Statement { key, heading_parts, lines, start, value, is_hint, has_remark });
    }
    found
}

/// A heading that passes through a list of tables means the latest of them.
fn indexed(heading: Vec<String>, list_lengths: &HashMap<Vec<String>, usize>) -> Vec<String> {
    let mut key = Vec::new();
    for part in heading {
        key.extend(list_lengths.get(&key).map(|length| (length - 1).to_string()));
        key.push(part);
    }
    key
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let tokens = toml_parser::Source::new(text).lex();
    tokens.map(|token| (token.kind(), token.span().start()..token.span().end()))
}

/// At each line end that is outside brackets.
fn split(text: &str) -> Vec<Range<usize>> {
    use TokenKind::*;
    let (mut lines, mut start, mut depth) = (Vec::new(), 0, 0);
    for (kind, span) in tokens(text) {
        match kind {
            LeftSquareBracket | LeftCurlyBracket => depth += 1,
            RightSquareBracket | RightCurlyBracket => depth -= 1,
            Newline if depth <= 0 => lines.push(std::mem::replace(&mut start, span.end)..span.end),
            _ => {}
        }
    }
    lines
}

impl Line {
    fn parse(text: &str, range: Range<usize>) -> Option<Self> {
        use TokenKind::*;
        let in_text = |span: Range<usize>| range.start + span.start..range.start + span.end;
        let all: Vec<_> =
            tokens(&text[range.clone()]).map(|(kind, at)| (kind, in_text(at))).collect();
        let has_remark = all.iter().any(|(kind, _)| *kind == Comment);
        let is_code =
            |(kind, _): &(TokenKind, _)| !matches!(kind, Whitespace | Comment | Newline | Eof);
        let code: Vec<_> = all.into_iter().filter(is_code).collect();
        let (start, end) = (code.first()?.1.start, code.last()?.1.end);
        let whole = &text[start..end];
        let within = |open, close| whole.strip_prefix(open)?.strip_suffix(close);
        let (key, form) = match (within("[[", "]]"), within("[", "]")) {
            (Some(key), _) => (key, Form::ListHeading),
            (_, Some(key)) => (key, Form::Heading),
            _ => {
                let equals = code.iter().position(|(kind, _)| *kind == Equals)?;
                (&text[start..code[equals].1.start], Form::Pair(code.get(equals + 1)?.1.start..end))
            }
        };
        let key = Key::parse(key).ok()?.iter().map(|part| part.get().to_owned()).collect();
        Some(Self { key, form, start, has_remark })
    }
}
