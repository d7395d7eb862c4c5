//! The C preprocessor's directives.

mod condition;
mod directive;
mod macros;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::lex::lex;
use super::token::{Span, Texts, Token, TokenKind, whole};
use super::{Dialect, limits};
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use directive::{Directive, VERBS, Verb, lines, path_in};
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
    // Few pieces have `#include_with_pragmas`, and the others need not be lexed for it.
    if !VERBS.iter().any(|&(word, its)| its == verb && piece.text().contains(word)) {
        return Vec::new();
    }
    let mut texts = Texts::default();
    // Compiling the piece reports what is wrong with it.
    let tokens = lex(piece, Dialect::Hlsl, &mut texts).unwrap_or_default();
    lines(&tokens)
        .filter_map(|line| Directive::of(line, &texts))
        .filter(|directive| directive.verb == verb)
        .map(|directive| read(&directive, &texts))
        .collect()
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
    /// Those of HLSL text, and those of GLSL text.
    macros: [Macros; 2],
    pub pragmas: Vec<Pragma>,
    included_once: FxHashSet<String>,
    includes: usize,
    tokens: usize,
}

impl Preprocessor {
    /// Acts as `#define definition` in text of every dialect.
    pub fn define(&mut self, definition: &str, texts: &mut Texts) -> Result<()> {
        self.macros.iter_mut().try_for_each(|macros| macros.define_text(definition, texts))
    }

    pub fn run(
        &mut self,
        piece: &Place,
        dialect: Dialect,
        includes: &dyn Includes,
        texts: &mut Texts,
    ) -> Result<Vec<Token>> {
        let (waiting, output) = Default::default();
        let mut run = Run { state: self, includes, texts, dialect, waiting, output };
        run.file(piece, 0)?;
        run.expand_waiting()?;
        Ok(run.output)
    }

    fn macros(&mut self, dialect: Dialect) -> &mut Macros {
        &mut self.macros[usize::from(dialect.has_glsl_words())]
    }
}

struct Run<'a> {
    state: &'a mut Preprocessor,
    includes: &'a dyn Includes,
    texts: &'a mut Texts,
    /// Of the file being read.
    dialect: Dialect,
    /// Text waits here until a macro changes, so a macro's arguments may hold conditions.
    waiting: Vec<Token>,
    output: Vec<Token>,
}

impl Run<'_> {
    fn file(&mut self, piece: &Place, depth: usize) -> Result<()> {
        let tokens = lex(piece, self.dialect, self.texts)?;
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
        let macros = self.state.macros(self.dialect);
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
                self.state.macros(self.dialect).define(name, &directive.rest[1..], self.texts)?;
            }
            Verb::Undefine => {
                self.expand_waiting()?;
                self.state.macros(self.dialect).undefine(directive.subject()?.name);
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
            Verb::Version => self.version(directive.rest)?,
            Verb::Error => {
                let message = self.texts.spell(directive.rest);
                return Err(Diagnostic::error(format!("#error {}", message.trim_matches('"'))));
            }
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, operand: &[Token], from: &Arc<Source>, depth: usize) -> Result<()> {
        let operand = self.state.macros(self.dialect).expanded(operand, self.texts)?;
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
        let own = self.dialect;
        self.switch_to(own.of_included(path))?;
        self.file(&whole(&source), depth)?;
        self.switch_to(own)
    }

    fn switch_to(&mut self, dialect: Dialect) -> Result<()> {
        if dialect != self.dialect {
            self.expand_waiting()?;
            self.dialect = dialect;
        }
        Ok(())
    }

    /// Every version is read alike, so all that one changes is two macros.
    fn version(&mut self, operand: &[Token]) -> Result<()> {
        self.expand_waiting()?;
        let number = operand.first().filter(|token| token.kind == TokenKind::Number);
        let number = number.ok_or_else(|| Diagnostic::error("`#version` needs a number"))?;
        let is_embedded = matches!(self.texts.spell(operand).split_once(' '), Some((_, "es")))
            || self.texts.spelling(number.name) == "100";
        let macros = self.state.macros(self.dialect);
        macros.define(self.texts.intern("__VERSION__"), &operand[..1], self.texts)?;
        macros.undefine(self.texts.intern("GL_ES"));
        if is_embedded { macros.define_text("GL_ES 1", self.texts) } else { Ok(()) }
    }

    fn expand_waiting(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let mut expanded = self.state.macros(self.dialect).expanded(&self.waiting, self.texts)?;
        self.state.tokens += expanded.len();
        if let Some(last) = expanded.last() {
            self.texts.locate(last.span, limits::TOKENS.check(self.state.tokens))?;
        }
        self.output.append(&mut expanded);
        self.waiting.clear();
        Ok(())
    }
}
