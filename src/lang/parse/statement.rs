//! Statements.

use super::Parser;
use crate::diagnostic::Result;
use crate::lang::syntax::{Body, Case, Expression, Loop, Statement, StatementKind};

impl Parser<'_> {
    pub(super) fn body(mut self) -> Result<Body> {
        let statements = self.block()?;
        let ends_in_return =
            statements.last().is_some_and(|last| matches!(last.kind, StatementKind::Return(_)));
        let returns_early = self.returns > usize::from(ends_in_return);
        Ok(Body { statements, uses: self.uses, returns_early })
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.statements_until(&["}"])?;
        self.expect("}")?;
        Ok(statements)
    }

    fn statements_until(&mut self, ends: &[&str]) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while !ends.contains(&self.peek()) {
            if !self.eat(";") {
                statements.push(self.statement()?);
            }
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        let most_rounds = self.attributes()?.map(Box::new);
        let span = self.span();
        let parse = match self.peek() {
            "{" => |parser: &mut Self| parser.block().map(StatementKind::Block),
            "if" => Self::if_statement,
            "for" | "while" | "do" => Self::loop_statement,
            "switch" => Self::switch_statement,
            "break" | "continue" | "discard" | "return" => Self::jump,
            "else" | "case" | "default" => return Err(self.expected("a statement")),
            _ => Self::simple_statement,
        };
        let mut kind = self.nested(parse)?;
        if let StatementKind::Loop(repeat) = &mut kind {
            repeat.most_rounds = most_rounds;
        }
        Ok(Statement { kind, span })
    }

    fn simple_statement(&mut self) -> Result<StatementKind> {
        if self.is_word_ahead(0) && self.is_word_ahead(1)
            || self.array_type_ahead().is_some_and(|next| self.is_word_ahead(next))
            || self.is_template_ahead()
            || self.peek() == "struct"
        {
            return self.declaration().map(StatementKind::Declare);
        }
        let expression = self.expression_before(";")?;
        Ok(expression.map_or(StatementKind::Block(Vec::new()), StatementKind::Evaluate))
    }

    fn expression_before(&mut self, end: &str) -> Result<Option<Expression>> {
        let expression = (self.peek() != end).then(|| self.expression()).transpose()?;
        self.expect(end)?;
        Ok(expression)
    }

    fn parenthesized(&mut self, keyword: &str) -> Result<Expression> {
        self.expect(keyword)?;
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")")?;
        Ok(expression)
    }

    fn jump(&mut self) -> Result<StatementKind> {
        let keyword = self.peek();
        self.at += 1;
        let kind = match keyword {
            "break" => StatementKind::Break,
            "discard" => StatementKind::Discard,
            "continue" => {
                self.continues = true;
                StatementKind::Continue
            }
            _ => {
                self.returns += 1;
                return self.expression_before(";").map(StatementKind::Return);
            }
        };
        self.expect(";")?;
        Ok(kind)
    }

    fn if_statement(&mut self) -> Result<StatementKind> {
        let condition = self.parenthesized("if")?;
        let then = Box::new(self.statement()?);
        let otherwise = self.eat("else").then(|| self.statement()).transpose()?;
        Ok(StatementKind::If(condition, then, otherwise.map(Box::new)))
    }

    fn loop_statement(&mut self) -> Result<StatementKind> {
        let (mut start, mut condition, mut step) = (None, None, None);
        let tests_first = !self.eat("do");
        if tests_first && self.eat("for") {
            self.expect("(")?;
            let span = self.span();
            start = Some(Statement { kind: self.simple_statement()?, span });
            condition = self.expression_before(";")?;
            step = self.expression_before(")")?;
        } else if tests_first {
            condition = Some(self.parenthesized("while")?);
        }
        let outer = std::mem::take(&mut self.continues);
        let body = self.statement()?;
        let continues = std::mem::replace(&mut self.continues, outer);
        if !tests_first {
            condition = Some(self.parenthesized("while")?);
            self.expect(";")?;
        }
        Ok(StatementKind::Loop(Box::new(Loop {
            start,
            condition,
            tests_first,
            step,
            body,
            continues,
            most_rounds: None,
        })))
    }

    fn switch_statement(&mut self) -> Result<StatementKind> {
        let selector = self.parenthesized("switch")?;
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.eat("}") {
            let mut labels = Vec::new();
            while let keyword @ ("case" | "default") = self.peek() {
                self.at += 1;
                labels.push((keyword == "case").then(|| self.assignment()).transpose()?);
                self.expect(":")?;
            }
            if labels.is_empty() {
                return Err(self.expected("`case` or `default`"));
            }
            cases.push(Case {
                labels,
                statements: self.statements_until(&["case", "default", "}"])?,
            });
        }
        Ok(StatementKind::Switch(selector, cases))
    }
}
