//! The C preprocessor's directives.

mod condition;
mod macros;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::lex::lex;
use super::limits;
use super::token::{Span, Texts, Token, TokenKind, whole};
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use macros::Macros;

/// Finds the files that `#include` names.
pub trait Includes {
    /// `path` is as written in `from`. Sources of one name are taken to be one file.
    fn resolve(&self, path: &str, from: &Arc<Source>) -> Result<Arc<Source>>;
}

#[derive(Clone, Debug)]
pub struct Pragma {
    /// What follows `#pragma`, split at white space.
    pub words: Vec<String>,
    pub place: Place,
}

impl Pragma {
    fn new(directive: &Directive, texts: &Texts) -> Self {
        let words = texts.spell(directive.rest).split_whitespace().map(str::to_owned).collect();
        Self { words, place: texts.place(directive.span) }
    }
}

/// The pragmas that stand in `piece` itself, whatever conditions surround them.
pub fn pragmas(piece: &Place) -> Vec<Pragma> {
    scan(piece, Verb::Pragma, Pragma::new)
}

/// Those of the files that `piece` names with `#include_with_pragmas`.
pub fn included_pragmas(piece: &Place, includes: &dyn Includes) -> Vec<Pragma> {
    let paths = scan(piece, Verb::IncludeWithPragmas, |it, texts| path_in(it.rest, texts));
    // The preprocessor reports a missing file, if it comes to the line.
    let files = paths.iter().flatten().flat_map(|path| includes.resolve(path, piece.source()));
    files.flat_map(|file| pragmas(&whole(&file))).collect()
}

fn scan<T>(piece: &Place, verb: Verb, read: impl Fn(&Directive, &Texts) -> T) -> Vec<T> {
    let mut texts = Texts::default();
    // Compiling the piece reports what is wrong with it.
    let tokens = lex(piece, &mut texts).unwrap_or_default();
    lines(&tokens)
        .filter_map(|line| Directive::of(line, &texts))
        .filter(|directive| directive.verb == verb)
        .map(|directive| read(&directive, &texts))
        .collect()
}

/// The path between the quotes or angle brackets of an `#include`.
fn path_in(operand: &[Token], texts: &Texts) -> Option<String> {
    let written = match operand.first() {
        Some(first) if first.kind == TokenKind::Quoted => texts.spell(&operand[..1]),
        _ => texts.spell(operand),
    };
    Some(written.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?.to_owned())
}

fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.starts_line)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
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
    Ignored,
    Unknown,
}

const VERBS: &[(&str, Verb)] = &[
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
    ("warning", Verb::Ignored),
    ("line", Verb::Ignored),
    ("define_for_platform_compiler", Verb::Ignored),
];

struct Directive<'t> {
    verb: Verb,
    rest: &'t [Token],
    span: Span,
}

impl<'t> Directive<'t> {
    fn of(line: &'t [Token], texts: &Texts) -> Option<Self> {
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

    fn subject(&self) -> Result<&Token> {
        let name = self.rest.first().filter(|token| token.is_word());
        name.ok_or_else(|| Diagnostic::error("this directive needs a macro's name"))
    }
}

/// An `#if` that is still open.
struct Conditional {
    span: Span,
    active: bool,
    /// Whether all later branches are skipped.
    settled: bool,
}

/// What lasts from one piece of source to the next.
#[derive(Clone, Default)]
pub struct Preprocessor {
    pub macros: Macros,
    pub pragmas: Vec<Pragma>,
    included_once: FxHashSet<String>,
    includes: usize,
    tokens: usize,
}

impl Preprocessor {
    pub fn run(
        &mut self,
        piece: &Place,
        includes: &dyn Includes,
        texts: &mut Texts,
    ) -> Result<Vec<Token>> {
        let mut run = Run { state: self, includes, texts, waiting: Vec::new(), output: Vec::new() };
        run.file(piece, 0)?;
        run.expand_waiting()?;
        Ok(run.output)
    }
}

struct Run<'a> {
    state: &'a mut Preprocessor,
    includes: &'a dyn Includes,
    texts: &'a mut Texts,
    /// Text waits here until a macro changes, so a macro's arguments may hold conditions.
    waiting: Vec<Token>,
    output: Vec<Token>,
}

impl Run<'_> {
    fn file(&mut self, piece: &Place, depth: usize) -> Result<()> {
        let tokens = lex(piece, self.texts)?;
        let mut open: Vec<Conditional> = Vec::new();
        for line in lines(&tokens) {
            let active = open.last().is_none_or(|conditional| conditional.active);
            let Some(directive) = Directive::of(line, self.texts) else {
                if active {
                    self.waiting.extend_from_slice(line);
                }
                continue;
            };
            let result = match directive.verb {
                Verb::If | Verb::IfDefined | Verb::IfUndefined => {
                    open.push(Conditional {
                        span: directive.span,
                        active: false,
                        settled: !active,
                    });
                    self.branch(&directive, &mut open)
                }
                Verb::ElseIf | Verb::Else | Verb::EndIf => self.branch(&directive, &mut open),
                Verb::Unknown if active => {
                    let verb = self.texts.spelling(line[1].name);
                    let error = Diagnostic::error(format!("unknown directive `#{verb}`"));
                    Err(error.suggest(verb, VERBS.iter().map(|(name, _)| name)))
                }
                _ if active => self.obey(&directive, piece.source(), depth),
                _ => Ok(()),
            };
            self.texts.locate(directive.span, result)?;
        }
        match open.last() {
            Some(conditional) => Err(self.texts.error(conditional.span, "this has no `#endif`")),
            None => Ok(()),
        }
    }

    fn branch(&mut self, directive: &Directive, open: &mut Vec<Conditional>) -> Result<()> {
        let mut conditional = open.pop().ok_or_else(|| Diagnostic::error("this has no `#if`"))?;
        let macros = &mut self.state.macros;
        conditional.active = match directive.verb {
            Verb::EndIf => return Ok(()),
            _ if conditional.settled => false,
            Verb::IfDefined => macros.is_defined(directive.subject()?.name),
            Verb::IfUndefined => !macros.is_defined(directive.subject()?.name),
            Verb::Else => true,
            _ => condition::holds(directive.rest, macros, self.texts)?,
        };
        conditional.settled |= conditional.active;
        open.push(conditional);
        Ok(())
    }

    fn obey(&mut self, directive: &Directive, file: &Arc<Source>, depth: usize) -> Result<()> {
        match directive.verb {
            Verb::Define => {
                self.expand_waiting()?;
                let name = directive.subject()?.name;
                self.state.macros.define(name, &directive.rest[1..], self.texts)?;
            }
            Verb::Undefine => {
                self.expand_waiting()?;
                self.state.macros.undefine(directive.subject()?.name);
            }
            Verb::Include | Verb::IncludeWithPragmas => {
                self.include(directive.rest, file, depth + 1)?
            }
            Verb::Pragma => {
                let pragma = Pragma::new(directive, self.texts);
                if pragma.words == ["once"] {
                    self.state.included_once.insert(file.name.clone());
                } else {
                    self.state.pragmas.push(pragma);
                }
            }
            Verb::Error => {
                let message = self.texts.spell(directive.rest);
                return Err(Diagnostic::error(format!("#error {}", message.trim_matches('"'))));
            }
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, operand: &[Token], from: &Arc<Source>, depth: usize) -> Result<()> {
        let operand = self.state.macros.expanded(operand, self.texts)?;
        let path = &path_in(&operand, self.texts)
            .ok_or_else(|| Diagnostic::error("`#include` needs a path in quotes"))?;
        self.state.includes += 1;
        limits::INCLUDES.check(self.state.includes)?;
        let source = self.includes.resolve(path, from)?;
        if self.state.included_once.contains(&source.name) {
            return Ok(());
        }
        limits::INCLUDE_DEPTH.check(depth).map_err(|error| {
            error.help(format!("if `{path}` includes itself, start it with `#pragma once`"))
        })?;
        self.file(&whole(&source), depth)
    }

    fn expand_waiting(&mut self) -> Result<()> {
        let mut expanded = self.state.macros.expanded(&self.waiting, self.texts)?;
        self.state.tokens += expanded.len();
        if let Some(last) = expanded.last() {
            self.texts.locate(last.span, limits::TOKENS.check(self.state.tokens))?;
        }
        self.output.append(&mut expanded);
        self.waiting.clear();
        Ok(())
    }
}
