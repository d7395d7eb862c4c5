//! A recursive-descent parser.

mod declaration;
mod expression;
mod godot;
mod literal;
mod modifier;
mod statement;
mod type_name;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::syntax::{
    Body, Declaration, Declarations, Expression, Function, Global, Identifier, Order, Uses,
};
use super::token::{Name, Span, Texts, Token};
use super::{Dialect, limits};
use crate::diagnostic::{Diagnostic, Result};

/// Adds the declarations in `tokens`. Functions' bodies are only skipped over.
pub fn declare(mut tokens: &[Token], texts: &Texts, declarations: &mut Declarations) -> Result<()> {
    while !tokens.is_empty() {
        declarations.count += 1;
        let order = declarations.count;
        let mut parser = Parser::new(tokens, texts, declarations, order);
        let setting = parser.setting()?;
        let found = if setting.is_none() { parser.top_level()? } else { Vec::new() };
        let (uses, dialect) = (Arc::new(parser.uses), parser.dialect);
        tokens = &tokens[parser.at..];
        if declarations.dialect(order) != dialect {
            declarations.dialects.push((order, dialect));
        }
        if let Some((keyword, words)) = setting {
            declarations.settings.insert(keyword, order, words);
        }
        for declaration in found {
            match declaration {
                Declaration::Function(function) => {
                    let table = match function.owner {
                        Some(_) => &mut declarations.methods,
                        None => &mut declarations.functions,
                    };
                    table.insert(function.name.name, order, function);
                }
                Declaration::Type(name, definition) => {
                    declarations.types.insert(name, declarations.count, definition);
                    declarations.count += 1;
                }
                Declaration::Variable(variable) => {
                    let name = variable.name.name;
                    let global = Global { variable, dialect, uses: uses.clone() };
                    declarations.globals.insert(name, declarations.count, global);
                    declarations.count += 1;
                }
            }
        }
    }
    Ok(())
}

impl Function {
    /// Parses the body on first use.
    pub fn body(&self, texts: &Texts, declarations: &Declarations) -> Result<&Body> {
        let parse = || Parser::new(&self.tokens, texts, declarations, self.order).body();
        self.body.get_or_init(parse).as_ref().map_err(Diagnostic::clone)
    }
}

pub struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    texts: &'a Texts,
    declarations: &'a Declarations,
    order: Order,
    dialect: Dialect,
    depth: usize,
    local_types: FxHashSet<Name>,
    uses: Uses,
    returns: usize,
    /// Whether the innermost loop has had a `continue`.
    continues: bool,
}

impl<'a> Parser<'a> {
    /// `tokens` must not be empty.
    pub fn new(
        tokens: &'a [Token],
        texts: &'a Texts,
        declarations: &'a Declarations,
        order: Order,
    ) -> Self {
        let (local_types, uses) = Default::default();
        Self {
            tokens,
            at: 0,
            texts,
            declarations,
            order,
            dialect: texts.dialect(tokens[0].span),
            depth: 0,
            local_types,
            uses,
            returns: 0,
            continues: false,
        }
    }

    /// The spelling of a coming token, or nothing past the end.
    fn ahead(&self, distance: usize) -> &'a str {
        self.tokens.get(self.at + distance).map_or("", |token| self.texts.spelling(token.name))
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn is_word_ahead(&self, distance: usize) -> bool {
        self.tokens.get(self.at + distance).is_some_and(Token::is_word)
    }

    fn span(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].span
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let found = self.peek() == spelling;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) {
            return Ok(());
        }
        let mut error = self.expected(&format!("`{spelling}`"));
        // What is missing at the end of a line belongs to that line.
        if self.tokens.get(self.at).is_some_and(|token| token.starts_line) {
            error.place = Some(self.texts.place(self.previous_span()));
            error.message = format!("expected `{spelling}` after this");
        }
        Err(error)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let message = match self.peek() {
            "" => format!("expected {what}, but the code ends"),
            found => format!("expected {what}, found `{found}`"),
        };
        self.texts.error(self.span(), message)
    }

    fn identifier(&mut self, what: &str) -> Result<Identifier> {
        let token = self.tokens.get(self.at).filter(|token| token.is_word());
        let &Token { name, span, .. } = token.ok_or_else(|| self.expected(what))?;
        self.at += 1;
        Ok(Identifier { name, span })
    }

    /// Skips from the bracket ahead to its partner, and returns all that.
    fn skip_group(&mut self, close: &str) -> Result<&'a [Token]> {
        let (start, close_name) = (self.at, self.texts.find(close));
        let open = self.tokens[start];
        let mut depth = 0usize;
        for (index, token) in self.tokens[start..].iter().enumerate() {
            depth += usize::from(token.name == open.name);
            depth -= usize::from(Some(token.name) == close_name);
            if depth == 0 {
                self.at += index + 1;
                return Ok(&self.tokens[start..self.at]);
            }
        }
        Err(self.texts.error(open.span, format!("this has no closing `{close}`")))
    }

    /// Attributes are hints that change no result, but for the count in `[unroll(count)]`.
    fn attributes(&mut self) -> Result<Option<Expression>> {
        let mut count = None;
        while self.peek() == "[" {
            if self.ahead(1) == "unroll" && self.ahead(2) == "(" && self.ahead(3) != ")" {
                self.at += 2;
                count = Some(self.expression()?);
                self.expect("]")?;
            } else {
                self.skip_group("]")?;
            }
        }
        Ok(count)
    }

    /// Items between commas, up to and including `close`.
    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        self.texts.locate(self.span(), limits::NESTING.check(self.depth))
    }

    /// Runs `parse` one level deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.descend()?;
        let result = parse(self);
        self.depth = depth;
        result
    }
}
