//! What Godot adds to GLSL: settings, groups of uniforms, and hints.

use super::Parser;
use crate::diagnostic::Result;
use crate::lang::syntax::{HintArgumentSyntax, HintSyntax, Identifier};
use crate::lang::token::{Name, TokenKind};

const SETTINGS: &[&str] = &["shader_type", "render_mode", "stencil_mode", "group_uniforms"];

impl Parser<'_> {
    /// Such as `render_mode unshaded, blend_add;`, if one is ahead.
    pub(super) fn setting(&mut self) -> Result<Option<(Name, Vec<Identifier>)>> {
        if !(self.dialect.has_godot_syntax() && SETTINGS.contains(&self.peek())) {
            return Ok(None);
        }
        let separator = if self.peek() == "group_uniforms" { "." } else { "," };
        let keyword = self.identifier("a setting")?.name;
        let mut words = Vec::new();
        while self.peek() != ";" && (words.is_empty() || self.eat(separator)) {
            words.push(self.word_or_number()?);
        }
        self.expect(";")?;
        Ok(Some((keyword, words)))
    }

    fn word_or_number(&mut self) -> Result<Identifier> {
        match self.tokens.get(self.at) {
            Some(token) if token.kind == TokenKind::Number => {
                self.at += 1;
                Ok(Identifier { name: token.name, span: token.span })
            }
            _ => self.identifier("a name"),
        }
    }

    /// Such as `: source_color, hint_range(0.0, 1.0)`.
    pub(super) fn hints(&mut self) -> Result<Vec<HintSyntax>> {
        let mut hints = Vec::new();
        while self.dialect.has_godot_syntax() && self.eat(if hints.is_empty() { ":" } else { "," })
        {
            let name = self.identifier("a hint")?;
            let arguments = self.eat("(").then(|| self.list(")", Self::hint_argument));
            hints.push(HintSyntax { name, arguments: arguments.transpose()?.unwrap_or_default() });
        }
        Ok(hints)
    }

    fn hint_argument(&mut self) -> Result<HintArgumentSyntax> {
        match self.tokens.get(self.at) {
            Some(token) if token.kind == TokenKind::Quoted => {
                self.at += 1;
                Ok(HintArgumentSyntax::Quoted(token.name))
            }
            _ => self.assignment().map(HintArgumentSyntax::Number),
        }
    }
}
