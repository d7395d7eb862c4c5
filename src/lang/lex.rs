//! Cuts text into tokens. Any text will do, since a condition may yet skip it.

use super::token::{Span, Texts, Token, TokenKind};
use super::{Dialect, limits};
use crate::diagnostic::{Place, Result};

pub fn lex(piece: &Place, dialect: Dialect, texts: &mut Texts) -> Result<Vec<Token>> {
    let base = texts.add_piece(piece, dialect)?;
    let span =
        |start: usize, end: usize| Span { start: base + start as u32, end: base + end as u32 };
    let text = piece.text();
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut at, mut starts_line, mut follows_space) = (0, true, false);
    while at < text.len() {
        let rest = &text[at..];
        let blank = match rest.as_bytes() {
            bytes @ [b' ', ..] => run(bytes, 1, |&byte| byte == b' '),
            [b'\t' | 0x0b | 0x0c | 0x1a | 0, ..] => 1,
            [b'\n' | b'\r', ..] => {
                starts_line = true;
                1
            }
            [b'/', b'/', ..] => line_comment(rest.as_bytes(), dialect),
            [b'/', b'*', ..] => match rest[2..].find("*/") {
                Some(length) => length + 4,
                None => return Err(texts.error(span(at, at + 2), "this comment never ends")),
            },
            [b'\\', ..] => splice(rest.as_bytes()),
            [0x80..=0xff, ..] => {
                rest.chars().next().filter(|&c| is_blank(c)).map_or(0, char::len_utf8)
            }
            _ => 0,
        };
        if blank > 0 {
            follows_space = true;
            at += blank;
            continue;
        }
        let (kind, length) = first_token(rest);
        let spelling = &rest[..length];
        if kind != TokenKind::Quoted {
            texts.locate(span(at, at + length), limits::NAME_BYTES.check(length))?;
        }
        let name = if kind == TokenKind::Word && spelling.as_bytes().contains(&b'\\') {
            texts.intern(&spelling.replace(['\\', '\r', '\n', ' ', '\t'], ""))
        } else {
            texts.intern(spelling)
        };
        tokens.push(Token { kind, starts_line, follows_space, name, span: span(at, at + length) });
        (at, starts_line, follows_space) = (at + length, false, false);
    }
    Ok(tokens)
}

/// The kind and length of the token that `text` starts with.
pub fn first_token(text: &str) -> (TokenKind, usize) {
    match text.as_bytes() {
        bytes @ [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (TokenKind::Word, word(bytes)),
        bytes @ ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => (TokenKind::Number, number(bytes)),
        bytes @ [b'"', ..] => (TokenKind::Quoted, quoted(bytes)),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => {
            (TokenKind::Symbol, 3)
        }
        [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first) => (TokenKind::Symbol, 2),
        [first, second, ..] if first == second && b"+-&|^<>#:".contains(first) => {
            (TokenKind::Symbol, 2)
        }
        _ => (TokenKind::Symbol, text.ceil_char_boundary(1)),
    }
}

/// Text pasted from web pages brings these along.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

fn run(bytes: &[u8], from: usize, belongs: impl Fn(&u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|byte| belongs(byte)).count()
}

fn in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// The length of a backslash that ends its line, with that line's end; else 0.
fn splice(bytes: &[u8]) -> usize {
    if bytes.first() != Some(&b'\\') {
        return 0;
    }
    let end = run(bytes, 1, |byte| matches!(byte, b' ' | b'\t'));
    match bytes[end..] {
        [b'\r', b'\n', ..] => end + 2,
        [b'\r' | b'\n', ..] => end + 1,
        _ => 0,
    }
}

fn line_comment(bytes: &[u8], dialect: Dialect) -> usize {
    let mut at = 2;
    loop {
        at = run(bytes, at, |byte| !matches!(byte, b'\n' | b'\r' | b'\\'));
        if bytes.get(at) != Some(&b'\\') {
            return at;
        }
        let is_spaced = matches!(bytes.get(at + 1), Some(b' ' | b'\t'));
        let may_splice = !is_spaced || dialect.splices_past_spaces();
        at += if may_splice { splice(&bytes[at..]).max(1) } else { 1 };
    }
}

fn word(bytes: &[u8]) -> usize {
    let mut end = run(bytes, 0, in_word);
    loop {
        let resumed = end + splice(&bytes[end..]);
        if !bytes.get(resumed).is_some_and(in_word) {
            return end;
        }
        end = run(bytes, resumed, in_word);
    }
}

fn number(bytes: &[u8]) -> usize {
    let mut end = run(bytes, 0, u8::is_ascii_digit);
    match bytes[end..] {
        [b'.', b'#', b'I', b'N', b'F', ..] => return end + 5,
        // A swizzle: `1.xxx`.
        [b'.', b'x' | b'r', ..] => return end,
        [b'.', ..] => end = run(bytes, end + 1, u8::is_ascii_digit),
        _ => {}
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end += 2;
    }
    run(bytes, end, in_word)
}

fn quoted(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match bytes[at..] {
            [b'"', ..] => return at + 1,
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
