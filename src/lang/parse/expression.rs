//! Expressions, by precedence climbing.

use super::{Parser, literal};
use crate::diagnostic::Result;
use crate::ir::Word;
use crate::lang::lower::intrinsic_inputs;
use crate::lang::syntax::{BaseType, Binary, Expression, ExpressionKind, Identifier, Unary};
use crate::lang::token::{Span, TokenKind};
use crate::lang::types::{Form, Numeric, Scalar};

fn increment(spelling: &str) -> Option<Binary> {
    match spelling {
        "++" => Some(Binary::Add),
        "--" => Some(Binary::Subtract),
        _ => None,
    }
}

impl Parser<'_> {
    fn since(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { kind, span: start.to(self.previous_span()) }
    }

    pub fn expression(&mut self) -> Result<Expression> {
        let first = self.assignment()?;
        if self.peek() != "," {
            return Ok(first);
        }
        let (start, mut all) = (first.span, vec![first]);
        while self.eat(",") {
            all.push(self.assignment()?);
        }
        Ok(self.since(start, ExpressionKind::Comma(all)))
    }

    pub(super) fn initializer(&mut self) -> Result<Expression> {
        let start = self.span();
        if !self.eat("{") {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.list("}", Self::initializer))?;
        Ok(self.since(start, ExpressionKind::List(items)))
    }

    pub(super) fn assignment(&mut self) -> Result<Expression> {
        self.nested(|parser| {
            let left = parser.chain(1)?;
            parser.assignment_to(left)
        })
    }

    fn assignment_to(&mut self, left: Expression) -> Result<Expression> {
        let start = left.span;
        if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            let parts = Box::new([left, then, self.assignment()?]);
            return Ok(self.since(start, ExpressionKind::Conditional(parts)));
        }
        let Some(operator) = self.peek().strip_suffix('=') else { return Ok(left) };
        self.at += 1;
        self.note_write(&left);
        let parts = Box::new([left, self.assignment()?]);
        let operator = Binary::spelled(operator).map(|(operator, _)| operator);
        Ok(self.since(start, ExpressionKind::Assign(operator, parts)))
    }

    fn chain(&mut self, weakest: u8) -> Result<Expression> {
        let start = self.span();
        let first = self.unary()?;
        let mut rest = Vec::new();
        while let Some((operator, strength)) =
            Binary::spelled(self.peek()).filter(|found| found.1 >= weakest)
        {
            self.at += 1;
            rest.push((operator, self.nested(|parser| parser.chain(strength + 1))?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.since(start, ExpressionKind::Chain(Box::new(first), rest)))
    }

    fn unary(&mut self) -> Result<Expression> {
        let start = self.span();
        let operator = match self.peek() {
            "+" => Unary::Plus,
            "-" => Unary::Minus,
            "!" => Unary::Not,
            "~" => Unary::Complement,
            "++" | "--" => return self.prefix_increment(),
            "(" if self.is_cast_ahead() => return self.cast(),
            _ => {
                let primary = self.primary()?;
                return self.postfixes(start, primary);
            }
        };
        self.at += 1;
        let operand = self.nested(Self::unary)?;
        Ok(self.since(start, ExpressionKind::Unary(operator, Box::new(operand))))
    }

    fn prefix_increment(&mut self) -> Result<Expression> {
        let (span, operator) = (self.span(), increment(self.peek()));
        self.at += 1;
        let target = self.nested(Self::unary)?;
        self.note_write(&target);
        let kind = ExpressionKind::Literal(Numeric::literal(Scalar::Int), Word(1));
        let one = Expression { kind, span };
        Ok(self.since(span, ExpressionKind::Assign(operator, Box::new([target, one]))))
    }

    fn cast(&mut self) -> Result<Expression> {
        let start = self.span();
        self.at += 1;
        self.modifiers()?;
        let mut ty = self.type_syntax()?;
        ty.lengths = self.lengths()?;
        self.expect(")")?;
        let operand = self.nested(Self::unary)?;
        Ok(self.since(start, ExpressionKind::Cast(Box::new(ty), Box::new(operand))))
    }

    fn postfixes(&mut self, start: Span, mut expression: Expression) -> Result<Expression> {
        let depth = self.depth;
        loop {
            let kind = if self.eat(".") {
                self.member(expression)?
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                ExpressionKind::Index(Box::new([expression, index]))
            } else if let Some(operator) = increment(self.peek()) {
                self.at += 1;
                self.note_write(&expression);
                ExpressionKind::Postfix(operator, Box::new(expression))
            } else {
                self.depth = depth;
                return Ok(expression);
            };
            expression = self.since(start, kind);
            self.descend()?;
        }
    }

    fn member(&mut self, owner: Expression) -> Result<ExpressionKind> {
        let name = self.identifier("a member's name")?;
        if !self.eat("(") {
            return Ok(ExpressionKind::Member(Box::new(owner), name));
        }
        let arguments = self.list(")", Self::assignment)?;
        self.uses.called.insert(name.name);
        if self.dialect.has_hlsl_syntax() {
            self.note_write(&owner);
        }
        if !self.texts.spelling(name.name).starts_with("Sample") {
            arguments.iter().for_each(|argument| self.note_write(argument));
        }
        Ok(ExpressionKind::Method(Box::new(owner), name, arguments))
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.span();
        let kind = match self.tokens.get(self.at).map(|token| token.kind) {
            Some(TokenKind::Word | TokenKind::SpentWord) => self.word()?,
            Some(TokenKind::Number) => self.number()?,
            _ if self.eat("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                inner.kind
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.since(start, kind))
    }

    fn number(&mut self) -> Result<ExpressionKind> {
        let text = self.peek();
        let (ty, word) = literal::number(text, self.dialect)
            .ok_or_else(|| self.texts.error(self.span(), format!("`{text}` is not a number")))?;
        self.at += 1;
        Ok(ExpressionKind::Literal(ty, word))
    }

    fn word(&mut self) -> Result<ExpressionKind> {
        if let truth @ ("true" | "false") = self.peek() {
            self.at += 1;
            let ty = Numeric::new(Scalar::Bool, Form::Scalar);
            return Ok(ExpressionKind::Literal(ty, (truth == "true").into()));
        }
        if self.array_type_ahead().is_some_and(|next| self.ahead(next) == "(") {
            let ty = Box::new(self.type_syntax()?);
            self.expect("(")?;
            return Ok(ExpressionKind::ConstructArray(ty, self.list(")", Self::assignment)?));
        }
        let (start, is_type) = (self.at, self.ahead(1) == "(" && self.is_type_ahead(0));
        if is_type || self.peek() == "unsigned" || self.is_template_ahead() {
            if let BaseType::Numeric(numeric) = self.type_syntax()?.base {
                self.expect("(")?;
                return Ok(ExpressionKind::Construct(numeric, self.list(")", Self::assignment)?));
            }
            self.at = start;
        }
        let name = self.identifier("a name")?;
        if self.eat("::") {
            let kind = ExpressionKind::Scope(Box::new(name.into()));
            return self.member(Expression { kind, span: name.span });
        }
        if !self.eat("(") {
            self.uses.mentioned.insert(name.name);
            return Ok(ExpressionKind::Name(name.name));
        }
        let arguments = self.list(")", Self::assignment)?;
        self.note_call(name, is_type, &arguments);
        Ok(ExpressionKind::Call(name, arguments))
    }

    fn note_call(&mut self, callee: Identifier, is_type: bool, arguments: &[Expression]) {
        /// With more overloads than this, every argument is taken to be written.
        const OVERLOADS_SEARCHED: usize = 32;
        self.uses.called.insert(callee.name);
        let overloads = self.declarations.functions.visible(callee.name, self.order);
        let overloads: Vec<_> = overloads.take(OVERLOADS_SEARCHED).collect();
        let inputs = intrinsic_inputs(self.texts.spelling(callee.name), self.dialect);
        let inputs = match (inputs.or(is_type.then_some(usize::MAX)), overloads.len()) {
            // A name that is neither may be a method of the same struct.
            (None, 0) | (_, OVERLOADS_SEARCHED) => 0,
            (inputs, _) => inputs.unwrap_or(usize::MAX),
        };
        for (index, argument) in arguments.iter().enumerate() {
            let mut parameters =
                overloads.iter().filter_map(|(_, known)| known.parameters.get(index));
            if index >= inputs || parameters.any(|parameter| parameter.modifiers.is_out) {
                self.note_write(argument);
            }
        }
    }

    fn note_write(&mut self, mut target: &Expression) {
        loop {
            target = match &target.kind {
                ExpressionKind::Member(owner, member) => {
                    self.uses.written_members.insert(member.name);
                    owner
                }
                ExpressionKind::Index(parts) => &parts[0],
                ExpressionKind::Cast(_, operand) => operand,
                ExpressionKind::Name(name) => {
                    self.uses.written.insert(*name);
                    return;
                }
                _ => return,
            };
        }
    }
}
