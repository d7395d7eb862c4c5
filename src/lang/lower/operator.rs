//! Operators. A product that is added to or subtracted from is fused here, and nowhere later.

use super::convert::common_type;
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Op;
use crate::lang::syntax::{Binary, Unary};
use crate::lang::types::{Numeric, Scalar, Type};
use crate::math::{Lane, Symbolic};

/// An operand, which may be a product of floats that is not yet rounded.
pub struct Term<'a> {
    value: Typed<'a>,
    /// Of the same type as `value`.
    factor: Option<Typed<'a>>,
}

impl<'a> From<Typed<'a>> for Term<'a> {
    fn from(value: Typed<'a>) -> Self {
        Self { value, factor: None }
    }
}

impl<'a> Term<'a> {
    pub fn ty(&self) -> &Type {
        &self.value.ty
    }

    pub fn rounded(self) -> Typed<'a> {
        let Self { mut value, factor } = self;
        for (part, by) in value.parts.iter_mut().zip(factor.iter().flat_map(|factor| &factor.parts))
        {
            *part = part.mul(*by);
        }
        value
    }

    /// `self * factor` and `other` in one operation.
    fn fuse(self, factor: Typed<'a>, op: Op, other: Self, ty: Numeric) -> Result<Self> {
        let (a, b) = (self.value.into_parts(ty)?, factor.into_parts(ty)?);
        let c = other.rounded().into_parts(ty)?;
        let parts = (0..a.len()).map(|i| Wire::record(op, &[a[i], b[i], c[i]]));
        Ok(Typed::of(ty, parts).into())
    }

    /// Takes the factor if fusing saves work: not when it would be repeated across a vector, or
    /// when the product folds.
    fn take_factor(&mut self, sum: Numeric) -> Option<Typed<'a>> {
        let constant = |value: &Typed| value.parts.iter().all(|part| part.known().is_some());
        let value = &self.value;
        let spreads = value.parts.len() < sum.form.size();
        self.factor.take_if(|factor| !(spreads || constant(value) && constant(factor)))
    }
}

pub fn binary<'a>(operator: Binary, mut left: Term<'a>, mut right: Term<'a>) -> Result<Term<'a>> {
    use Binary::*;
    let least = if matches!(operator, Equal | NotEqual | And | Or | Xor) {
        Scalar::Bool
    } else {
        Scalar::Int
    };
    let mut ty = common_type([&left.value.ty, &right.value.ty], least)?;
    match operator {
        Multiply if ty.scalar == Scalar::Float => {
            let [value, factor] = [left, right].map(|term| term.rounded().to(&Type::Numeric(ty)));
            return Ok(Term { value: value?, factor: Some(factor?) });
        }
        Add | Subtract => {
            let adds = operator == Add;
            if let Some(factor) = right.take_factor(ty) {
                return right.fuse(factor, if adds { Op::MulAdd } else { Op::NegMulAdd }, left, ty);
            }
            if let Some(factor) = left.take_factor(ty) {
                return left.fuse(factor, if adds { Op::MulAdd } else { Op::MulSub }, right, ty);
            }
        }
        And | Or | Xor => ty = Numeric::new(Scalar::Bool, ty.form),
        ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor if ty.scalar == Scalar::Float => {
            return Err(bits_of_floats());
        }
        ShiftLeft | ShiftRight => ty.scalar = left.value.numeric()?.scalar.max(Scalar::Int),
        _ => {}
    }
    let (a, b) = (left.rounded().into_parts(ty)?, right.rounded().into_parts(ty)?);
    let parts = a.into_iter().zip(b).map(|(a, b)| scalar_binary(operator, ty.scalar, a, b));
    let compares = matches!(operator, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual);
    Ok(Typed::of(if compares { Numeric::new(Scalar::Bool, ty.form) } else { ty }, parts).into())
}

pub fn scalar_binary<'a>(operator: Binary, scalar: Scalar, a: Wire<'a>, b: Wire<'a>) -> Wire<'a> {
    use Binary::*;
    use Scalar::{Float, Uint};
    match (operator, scalar) {
        (Add, Float) => a.add(b),
        (Add, _) => a.int_add(b),
        (Subtract, Float) => a.sub(b),
        (Subtract, _) => a.int_sub(b),
        (Multiply, Float) => a.mul(b),
        (Multiply, _) => a.int_mul(b),
        (Divide, Float) => a.div(b),
        (Divide, Uint) => a.uint_div(b),
        (Divide, _) => a.int_div(b),
        // Fused, a quotient that rounds up to a whole number would leave the wrong sign.
        (Remainder, Float) => a.sub(a.div(b).trunc().mul(b)),
        (Remainder, Uint) => a.uint_rem(b),
        (Remainder, _) => a.int_rem(b),
        (ShiftLeft, _) => a.shift_left(b),
        (ShiftRight, Uint) => a.uint_shift_right(b),
        (ShiftRight, _) => a.int_shift_right(b),
        (BitAnd | And, _) => a.and(b),
        (BitOr | Or, _) => a.or(b),
        (BitXor | Xor, _) => a.xor(b),
        (Less, Float) => a.less(b),
        (Less, Uint) => a.uint_less(b),
        (Less, _) => a.int_less(b),
        (LessEqual, Float) => a.less_equal(b),
        (LessEqual, _) => scalar_binary(Less, scalar, b, a).not(),
        (Greater, _) => scalar_binary(Less, scalar, b, a),
        (GreaterEqual, _) => scalar_binary(LessEqual, scalar, b, a),
        (Equal, Float) => a.equal(b),
        (Equal, _) => a.int_equal(b),
        (NotEqual, Float) => a.not_equal(b),
        (NotEqual, _) => a.int_equal(b).not(),
    }
}

pub fn unary(operator: Unary, operand: Typed) -> Result<Typed> {
    let scalar = match operator {
        Unary::Not => Scalar::Bool,
        _ => operand.numeric()?.scalar.max(Scalar::Int),
    };
    let mut value = operand.into_kind(scalar)?;
    for part in &mut value.parts {
        *part = match (operator, scalar) {
            (Unary::Plus, _) => *part,
            (Unary::Minus, Scalar::Float) => part.neg(),
            (Unary::Minus, _) => part.literal(0.into()).int_sub(*part),
            (Unary::Complement, Scalar::Float) => return Err(bits_of_floats()),
            (Unary::Not | Unary::Complement, _) => part.not(),
        };
    }
    Ok(value)
}

/// `?:`, which chooses part by part.
pub fn select<'a>(
    condition: Typed<'a>,
    then: Typed<'a>,
    otherwise: Typed<'a>,
) -> Result<Typed<'a>> {
    let condition = condition.into_kind(Scalar::Bool)?;
    let (ty, masks) = if let Type::Numeric(_) = then.ty {
        let form = common_type([&then.ty, &otherwise.ty, &condition.ty], Scalar::Bool)?.form;
        let ty = Numeric { form, ..common_type([&then.ty, &otherwise.ty], Scalar::Bool)? };
        (Type::Numeric(ty), condition.into_parts(Numeric::new(Scalar::Bool, form))?)
    } else {
        (then.ty.clone(), vec![condition.into_scalar(Scalar::Bool)?; then.parts.len()])
    };
    let choices = then.to(&ty)?.parts.into_iter().zip(otherwise.to(&ty)?.parts);
    let parts = choices
        .zip(masks)
        .map(|((a, b), mask)| if a.value == b.value { a } else { mask.select(a, b) });
    Ok(Typed { ty, parts: parts.collect() })
}

fn bits_of_floats() -> Diagnostic {
    Diagnostic::error("bit operations need integers, not floats")
        .help("convert with `(uint)x`, or take the bits with `asuint(x)`")
}
