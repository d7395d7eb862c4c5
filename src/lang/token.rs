//! Tokens, and the tables that let them be small.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dialect, limits};
use crate::diagnostic::{Diagnostic, Place, Result, Source};

/// An interned spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

/// A range of bytes in all the pieces of source, laid end to end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Macros can reorder text, so `last` may lie earlier.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: self.end.max(last.end) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A macro's name, met inside its own expansion and so never expanded.
    SpentWord,
    Number,
    Quoted,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub starts_line: bool,
    pub follows_space: bool,
    pub name: Name,
    pub span: Span,
}

impl Token {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::SpentWord)
    }
}

/// What names and spans stand for.
#[derive(Clone, Default)]
pub struct Texts {
    names: FxHashMap<Arc<str>, Name>,
    spellings: Vec<Arc<str>>,
    /// Each with the start of its span.
    pieces: Vec<(u32, Place, Dialect)>,
    length: usize,
}

impl Texts {
    pub fn intern(&mut self, spelling: &str) -> Name {
        self.find(spelling).unwrap_or_else(|| {
            let name = Name(self.spellings.len() as u32);
            let spelling = Arc::<str>::from(spelling);
            self.names.insert(spelling.clone(), name);
            self.spellings.push(spelling);
            name
        })
    }

    pub fn find(&self, spelling: &str) -> Option<Name> {
        self.names.get(spelling).copied()
    }

    pub fn spelling(&self, name: Name) -> &str {
        &self.spellings[name.0 as usize]
    }

    /// The tokens as text, with one space wherever there was any. It is for a line's worth, and
    /// stops short of what a runaway macro could make.
    pub fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if text.len() > 1 << 16 {
                break;
            }
            if token.follows_space && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.spelling(token.name));
        }
        text
    }

    /// Returns the start of the piece's span.
    pub fn add_piece(&mut self, piece: &Place, dialect: Dialect) -> Result<u32> {
        let start = self.length;
        limits::SOURCE_BYTES.check(start + piece.text().len()).map_err(|error| {
            error.help(format!("`{}` takes it past the limit", piece.source().name))
        })?;
        self.length += piece.text().len() + 1;
        self.pieces.push((start as u32, piece.clone(), dialect));
        Ok(start as u32)
    }

    fn piece(&self, span: Span) -> &(u32, Place, Dialect) {
        &self.pieces[self.pieces.partition_point(|(start, ..)| *start <= span.start) - 1]
    }

    pub fn dialect(&self, span: Span) -> Dialect {
        self.piece(span).2
    }

    pub fn place(&self, span: Span) -> Place {
        let (start, piece, _) = self.piece(span);
        let offset = |at: u32| (piece.range().start + (at - start) as usize).min(piece.range().end);
        piece.source().place(offset(span.start)..offset(span.end))
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.place(span).error(message)
    }

    /// Gives a failure the place `span`, unless it has one.
    pub fn locate<T>(&self, span: Span, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.place(span)))
    }
}

pub fn whole(source: &Arc<Source>) -> Place {
    source.place(0..source.text.len())
}
