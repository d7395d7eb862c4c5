//! The expression of an `#if`.

use super::macros::Macros;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::parse::Parser;
use crate::lang::syntax::{Binary, Declarations, Expression, ExpressionKind, Unary};
use crate::lang::token::{Texts, Token, TokenKind};
use crate::lang::types::Scalar;

pub fn holds(tokens: &[Token], macros: &mut Macros, texts: &mut Texts) -> Result<bool> {
    let tokens = answer_defined(tokens, macros, texts)?;
    let tokens = macros.expanded(&tokens, texts)?;
    // A macro may itself hold `defined`.
    let tokens = answer_defined(&tokens, macros, texts)?;
    if tokens.is_empty() {
        return Err(Diagnostic::error("this directive needs a condition"));
    }
    // Like FXC, ignore whatever follows the expression.
    let expression = Parser::new(&tokens, texts, &Declarations::default(), 0).expression()?;
    Ok(evaluate(&expression)? != 0)
}

fn answer_defined(mut tokens: &[Token], macros: &Macros, texts: &mut Texts) -> Result<Vec<Token>> {
    let mut answered = Vec::with_capacity(tokens.len());
    while let Some((&first, rest)) = tokens.split_first() {
        tokens = rest;
        if texts.spelling(first.name) != "defined" {
            answered.push(first);
            continue;
        }
        let is = |token: &Token, spelling: &str| texts.spelling(token.name) == spelling;
        let subject;
        (subject, tokens) = match rest {
            [open, subject, close, rest @ ..] if is(open, "(") && is(close, ")") => (subject, rest),
            [subject, rest @ ..] if subject.is_word() => (subject, rest),
            _ => return Err(texts.error(first.span, "`defined` needs a macro's name")),
        };
        // A subject that is no longer a word was a macro, and has been expanded.
        let defined = !subject.is_word() || macros.is_defined(subject.name);
        let name = texts.intern(if defined { "1" } else { "0" });
        answered.push(Token { kind: TokenKind::Number, name, ..first });
    }
    Ok(answered)
}

fn evaluate(expression: &Expression) -> Result<i64> {
    Ok(match &expression.kind {
        ExpressionKind::Literal(ty, word) => match ty.scalar {
            Scalar::Float => word.float() as i64,
            Scalar::Bool => i64::from(word.0 & 1),
            Scalar::Int | Scalar::Uint => word.0.into(),
        },
        // A name that is no macro, with or without arguments.
        ExpressionKind::Name(_) | ExpressionKind::Call(..) => 0,
        ExpressionKind::Unary(operator, operand) => match (operator, evaluate(operand)?) {
            (Unary::Plus, value) => value,
            (Unary::Minus, value) => value.wrapping_neg(),
            (Unary::Not, value) => (value == 0).into(),
            (Unary::Complement, value) => !value,
        },
        ExpressionKind::Conditional(parts) => {
            evaluate(&parts[if evaluate(&parts[0])? != 0 { 1 } else { 2 }])?
        }
        ExpressionKind::Chain(first, rest) => rest
            .iter()
            .try_fold(evaluate(first)?, |left, (operator, right)| apply(*operator, left, right))?,
        _ => return Err(Diagnostic::error("a condition can hold only whole numbers and macros")),
    })
}

fn apply(operator: Binary, a: i64, right: &Expression) -> Result<i64> {
    let b = match (operator, a != 0) {
        (Binary::And, false) | (Binary::Or, true) => a,
        _ => evaluate(right)?,
    };
    Ok(match operator {
        Binary::Divide | Binary::Remainder if b == 0 => {
            return Err(Diagnostic::error("this condition divides by zero"));
        }
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide => a.wrapping_div(b),
        Binary::Remainder => a.wrapping_rem(b),
        Binary::ShiftLeft => a.wrapping_shl(b as u32),
        Binary::ShiftRight => a.wrapping_shr(b as u32),
        Binary::BitAnd => a & b,
        Binary::BitOr => a | b,
        Binary::BitXor => a ^ b,
        Binary::Less => (a < b).into(),
        Binary::LessEqual => (a <= b).into(),
        Binary::Greater => (a > b).into(),
        Binary::GreaterEqual => (a >= b).into(),
        Binary::Equal => (a == b).into(),
        Binary::NotEqual => (a != b).into(),
        Binary::Xor => ((a != 0) != (b != 0)).into(),
        Binary::And | Binary::Or => (b != 0).into(),
    })
}
