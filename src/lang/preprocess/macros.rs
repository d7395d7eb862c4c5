//! Macro definitions and their expansion.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::lang::lex::{first_token, lex};
use crate::lang::token::{Name, Span, Texts, Token, TokenKind, whole};
use crate::lang::{Dialect, limits};

struct Macro {
    /// `None` for a macro that takes no parentheses.
    parameters: Option<Vec<Name>>,
    variadic: bool,
    body: Vec<Token>,
}

#[derive(Clone, Default)]
pub struct Macros {
    table: FxHashMap<Name, Arc<Macro>>,
    tokens_made: usize,
}

impl Macros {
    pub fn is_defined(&self, name: Name) -> bool {
        self.table.contains_key(&name)
    }

    pub fn undefine(&mut self, name: Name) {
        self.table.remove(&name);
    }

    /// `definition` is what follows `#define`.
    pub fn define_text(&mut self, definition: &str, texts: &mut Texts) -> Result<()> {
        let piece = whole(&Source::new("<definition>", definition));
        match lex(&piece, Dialect::Hlsl, texts)?.split_first() {
            Some((first, rest)) if first.is_word() => self.define(first.name, rest, texts),
            _ => {
                let name = definition.split(' ').next().unwrap_or_default();
                Err(piece.error(format!("`{name}` cannot be a macro's name")))
            }
        }
    }

    /// `rest` is what follows the name in a `#define`.
    pub fn define(&mut self, name: Name, rest: &[Token], texts: &mut Texts) -> Result<()> {
        let mut definition = Macro { parameters: None, variadic: false, body: Vec::new() };
        let mut body = rest;
        if rest.first().is_some_and(|open| !open.follows_space && texts.spelling(open.name) == "(")
        {
            let close = rest.iter().position(|token| texts.spelling(token.name) == ")");
            let close = close.ok_or_else(|| Diagnostic::error("the parameters have no `)`"))?;
            let mut parameters = Vec::new();
            for (before, token) in rest.iter().zip(&rest[1..close]) {
                match texts.spelling(token.name) {
                    "," => {}
                    "..." => {
                        definition.variadic = true;
                        parameters.extend((!before.is_word()).then(|| texts.intern("__VA_ARGS__")));
                    }
                    _ if token.is_word() => parameters.push(token.name),
                    _ => return Err(texts.error(token.span, "expected a parameter's name")),
                }
            }
            limits::MACRO_PARAMETERS.check(parameters.len())?;
            definition.parameters = Some(parameters);
            body = &rest[close + 1..];
        }
        definition.body = body.to_vec();
        self.table.insert(name, Arc::new(definition));
        Ok(())
    }

    pub fn expanded(&mut self, tokens: &[Token], texts: &mut Texts) -> Result<Vec<Token>> {
        let line = texts.find("__LINE__");
        Expansion { macros: self, texts, line, active: Vec::new(), depth: 0 }.expand(tokens)
    }
}

struct Expansion<'a> {
    macros: &'a mut Macros,
    texts: &'a mut Texts,
    /// `__LINE__`, if any text has it.
    line: Option<Name>,
    /// The macros whose replacements are being read, which do not expand again.
    active: Vec<Name>,
    /// How many arguments are being expanded, one within another.
    depth: usize,
}

/// Tokens yet to be read: replacements first, and then the text.
struct Input<'t> {
    /// In reverse. `None` ends the replacement of the innermost active macro.
    replacements: Vec<Option<Token>>,
    text: std::slice::Iter<'t, Token>,
}

impl Input<'_> {
    fn peek(&self) -> Option<&Token> {
        self.replacements.iter().rev().flatten().next().or(self.text.as_slice().first())
    }
}

impl Expansion<'_> {
    fn next(&mut self, input: &mut Input) -> Option<Token> {
        let mut token = loop {
            match input.replacements.pop() {
                Some(Some(token)) => break token,
                Some(None) => self.active.pop(),
                None => break *input.text.next()?,
            };
        };
        if token.kind == TokenKind::Word && self.active.contains(&token.name) {
            token.kind = TokenKind::SpentWord;
        }
        Some(token)
    }

    fn is(&self, token: Option<&Token>, spelling: &str) -> bool {
        token.is_some_and(|token| self.texts.spelling(token.name) == spelling)
    }

    fn spend(&mut self, tokens: usize) -> Result<()> {
        self.macros.tokens_made += tokens;
        limits::MACRO_TOKENS.check(self.macros.tokens_made)
    }

    fn expand(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        let mut input = Input { replacements: Vec::new(), text: tokens.iter() };
        let mut output = Vec::with_capacity(tokens.len());
        while let Some(token) = self.next(&mut input) {
            let definition =
                (token.kind == TokenKind::Word).then(|| self.macros.table.get(&token.name));
            match definition.flatten() {
                Some(found) if found.parameters.is_none() || self.is(input.peek(), "(") => {
                    let result = self.replace(token, &found.clone(), &mut input);
                    self.texts.locate(token.span, result)?;
                }
                None if self.line == Some(token.name) => output.push(self.line_number(token)?),
                _ => output.push(token),
            }
        }
        Ok(output)
    }

    fn line_number(&mut self, token: Token) -> Result<Token> {
        let place = self.texts.place(token.span);
        self.spend(place.range().start / 256).map_err(|error| error.at(place.clone()))?;
        self.make(&place.line_and_column().0.to_string(), token.span)
    }

    fn replace(&mut self, name: Token, definition: &Macro, input: &mut Input) -> Result<()> {
        limits::MACRO_DEPTH.check(self.active.len() + self.depth + 1)?;
        let (arguments, span) = match &definition.parameters {
            Some(parameters) => {
                self.arguments(name, parameters.len(), definition.variadic, input)?
            }
            None => (Vec::new(), name.span),
        };
        let mut replacement = self.substitute(definition, &arguments, span)?;
        if let Some(first) = replacement.first_mut() {
            first.follows_space = name.follows_space;
        }
        self.active.push(name.name);
        input.replacements.push(None);
        input.replacements.extend(replacement.into_iter().rev().map(Some));
        Ok(())
    }

    /// Also returns the span of the whole use.
    fn arguments(
        &mut self,
        name: Token,
        count: usize,
        variadic: bool,
        input: &mut Input,
    ) -> Result<(Vec<Vec<Token>>, Span)> {
        self.next(input);
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        let close = loop {
            let token = self.next(input);
            let token =
                token.ok_or_else(|| Diagnostic::error("this macro's arguments have no `)`"))?;
            self.spend(1)?;
            match self.texts.spelling(token.name) {
                ")" if depth == 0 => break token,
                "," if depth == 0 && !(variadic && arguments.len() + 1 >= count) => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            argument.push(token);
        };
        if !(count == 0 && arguments.is_empty() && argument.is_empty()) {
            arguments.push(argument);
        }
        if variadic && arguments.len() + 1 == count {
            arguments.push(Vec::new());
        }
        if arguments.len() != count {
            let (name, given) = (self.texts.spelling(name.name), arguments.len());
            let plural = if count == 1 { "" } else { "s" };
            let message = format!("the macro `{name}` takes {count} argument{plural}, not {given}");
            return Err(Diagnostic::error(message));
        }
        Ok((arguments, name.span.to(close.span)))
    }

    /// The body's own tokens take the span of the use, so that messages lead to the user's text.
    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        span: Span,
    ) -> Result<Vec<Token>> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let parameter = |token: &Token| parameters.iter().position(|&name| name == token.name);
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::with_capacity(definition.body.len());
        let mut body = definition.body.iter().peekable();
        // Where the left operand of `##` starts, and whether one is waiting for its right.
        let (mut operand_start, mut pasting) = (0, false);
        while let Some(token) = body.next() {
            if self.is(Some(token), "##") {
                pasting = true;
                continue;
            }
            let start = output.len();
            let next = body.peek().copied();
            if let Some(index) = next.and_then(parameter).filter(|_| self.is(Some(token), "#")) {
                body.next();
                let text = self.texts.spell(&arguments[index]).replace('"', "\\\"");
                output.push(self.make(&format!("\"{text}\""), span)?);
            } else if let Some(index) = parameter(token) {
                if pasting || self.is(next, "##") {
                    output.extend(&arguments[index]);
                } else {
                    if expanded[index].is_none() {
                        self.depth += 1;
                        expanded[index] = Some(self.expand(&arguments[index])?);
                        self.depth -= 1;
                    }
                    output.extend(expanded[index].iter().flatten());
                }
            } else {
                output.push(Token { span, ..*token });
            }
            self.spend(1 + output.len() - start)?;
            if let Some(first) = output.get_mut(start) {
                first.follows_space = token.follows_space;
            }
            if !std::mem::take(&mut pasting) {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                self.paste(&mut output, start, span)?;
            }
        }
        Ok(output)
    }

    /// Joins the token at `right` to the one before. Like FXC, leaves them be if they make none.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, span: Span) -> Result<()> {
        let joined = [right - 1, right].map(|at| self.texts.spelling(tokens[at].name)).concat();
        limits::NAME_BYTES.check(joined.len())?;
        if first_token(&joined).1 == joined.len() {
            let follows_space = tokens[right - 1].follows_space;
            tokens[right - 1] = Token { follows_space, ..self.make(&joined, span)? };
            tokens.remove(right);
        }
        Ok(())
    }

    fn make(&mut self, spelling: &str, span: Span) -> Result<Token> {
        self.spend(spelling.len() / 4)?;
        let (kind, name) = (first_token(spelling).0, self.texts.intern(spelling));
        Ok(Token { kind, starts_line: false, follows_space: false, name, span })
    }
}
