//! Tells which directive a line is.

use crate::diagnostic::{Diagnostic, Result};
use crate::lang::token::{Span, Texts, Token, TokenKind};

/// The path between the quotes or angle brackets of an `#include`.
pub fn path_in(operand: &[Token], texts: &Texts) -> Option<String> {
    let written = match operand.first() {
        Some(first) if first.kind == TokenKind::Quoted => texts.spell(&operand[..1]),
        _ => texts.spell(operand),
    };
    Some(written.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?.to_owned())
}

pub fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    If,
    IfDefined,
    IfUndefined,
    ElseIf,
    Else,
    EndIf,
    Define,
    Undefine,
    Include,
    IncludeWithPragmas,
    Pragma,
    Error,
    Version,
    Ignored,
    Unknown,
}

pub const VERBS: &[(&str, Verb)] = &[
    ("define", Verb::Define),
    ("if", Verb::If),
    ("ifdef", Verb::IfDefined),
    ("ifndef", Verb::IfUndefined),
    ("elif", Verb::ElseIf),
    ("else", Verb::Else),
    ("endif", Verb::EndIf),
    ("undef", Verb::Undefine),
    ("include", Verb::Include),
    ("include_with_pragmas", Verb::IncludeWithPragmas),
    ("pragma", Verb::Pragma),
    ("error", Verb::Error),
    ("version", Verb::Version),
    ("extension", Verb::Ignored),
    ("warning", Verb::Ignored),
    ("line", Verb::Ignored),
    ("define_for_platform_compiler", Verb::Ignored),
];

pub struct Directive<'t> {
    pub verb: Verb,
    pub rest: &'t [Token],
    pub span: Span,
}

impl<'t> Directive<'t> {
    pub fn of(line: &'t [Token], texts: &Texts) -> Option<Self> {
        if texts.spelling(line[0].name) != "#" {
            return None;
        }
        let verb = line.get(1).map_or(Verb::Ignored, |word| {
            let known = VERBS.iter().find(|(name, _)| *name == texts.spelling(word.name));
            known.map_or(Verb::Unknown, |&(_, verb)| verb)
        });
        let span = line[0].span.to(line[line.len() - 1].span);
        Some(Self { verb, rest: line.get(2..).unwrap_or_default(), span })
    }

    pub fn subject(&self) -> Result<&Token> {
        let name = self.rest.first().filter(|token| token.is_word());
        name.ok_or_else(|| Diagnostic::error("this directive needs a macro's name"))
    }
}
