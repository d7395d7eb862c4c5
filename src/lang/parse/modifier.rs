//! The words that may stand before a type.

use super::Parser;
use crate::diagnostic::Result;
use crate::ir::Interpolation;
use crate::lang::Dialect;
use crate::lang::syntax::Modifiers;

/// Modifiers that change no result here.
#[rustfmt::skip]
const IGNORED_IN_HLSL: &[&str] = &[
    "inline", "extern", "volatile", "precise", "shared", "groupshared", "row_major", "column_major",
    "linear", "centroid", "sample", "snorm", "unorm", "point", "line", "triangle", "lineadj",
    "triangleadj", "globallycoherent", "export",
];

/// `precision highp float;` is then a declaration of nothing.
const IGNORED_IN_GLSL: &[&str] =
    &["precision", "highp", "mediump", "lowp", "smooth", "centroid", "invariant", "precise"];

impl Modifiers {
    /// Returns whether `word` is a modifier.
    fn add(&mut self, word: &str, dialect: Dialect) -> bool {
        match (word, dialect.has_glsl_words()) {
            ("const", _) => self.is_const = true,
            ("uniform", _) => self.is_uniform = true,
            ("in", _) | ("varying" | "attribute", true) => self.is_in = true,
            ("out", _) => self.is_out = true,
            ("inout", _) => (self.is_in, self.is_out) = (true, true),
            ("static", false) => self.is_static = true,
            ("nointerpolation", false) | ("flat", true) => {
                self.interpolation = Some(Interpolation::Flat)
            }
            ("noperspective", _) => self.interpolation = Some(Interpolation::Screen),
            (_, false) => return IGNORED_IN_HLSL.contains(&word),
            (_, true) => return IGNORED_IN_GLSL.contains(&word),
        }
        true
    }
}

impl Parser<'_> {
    pub(super) fn is_modifier(&self, word: &str) -> bool {
        Modifiers::default().add(word, self.dialect)
    }

    pub(super) fn modifiers(&mut self) -> Result<Modifiers> {
        let mut modifiers = Modifiers::default();
        loop {
            match (self.peek(), self.ahead(1)) {
                ("layout", "(") if self.dialect.has_glsl_words() => {
                    self.at += 1;
                    self.skip_group(")")?;
                }
                ("global" | "instance", "uniform") if self.dialect.has_godot_syntax() => {
                    modifiers.scope = Some(self.identifier("a scope")?.name);
                }
                (word, _) if self.is_word_ahead(1) && modifiers.add(word, self.dialect) => {
                    self.at += 1
                }
                _ => return Ok(modifiers),
            }
        }
    }
}
