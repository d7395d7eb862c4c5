//! Numbers as written.

use crate::ir::Word;
use crate::lang::Dialect;
use crate::lang::types::{Numeric, Precision, Scalar};

pub fn number(text: &str, dialect: Dialect) -> Option<(Numeric, Word)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let whole = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    // A whole number too large for 32 bits can only be meant as a float.
    let Some(whole) = whole.ok().and_then(|whole| u32::try_from(whole).ok()) else {
        return float(text);
    };
    let suffix = &text[digits.len()..];
    let is_big = whole > i32::MAX as u32 && dialect.has_unsigned_big_literals();
    let unsigned = suffix.contains(['u', 'U']) || is_big;
    let ty = Numeric::literal(if unsigned { Scalar::Uint } else { Scalar::Int });
    Some((if suffix.is_empty() { ty } else { Numeric::new(ty.scalar, ty.form) }, Word(whole)))
}

fn float(text: &str) -> Option<(Numeric, Word)> {
    let literal = Numeric::literal(Scalar::Float);
    if text.ends_with("#INF") {
        return Some((literal, f32::INFINITY.into()));
    }
    let digits = text.trim_end_matches(['f', 'F', 'h', 'H', 'l', 'L']);
    let precision = match text[digits.len()..].chars().next() {
        None => Precision::Literal,
        Some('h' | 'H') => Precision::Half,
        Some('l' | 'L') => Precision::Double,
        Some(_) => Precision::Single,
    };
    Some((Numeric { precision, ..literal }, digits.parse::<f32>().ok()?.into()))
}
