//! What each dialect lets operators take, and what they mean in it.

use super::operator::{self, Term, scalar_binary};
use super::wire::Typed;
use super::{Lowering, geometry};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Binary, Unary};
use crate::lang::types::{Form, Numeric, Scalar, Type};
use crate::math::Lane;

const BOOL: Type = Type::Numeric(Numeric::new(Scalar::Bool, Form::Scalar));

/// Whether the two forms have an algebraic product. A vector is a row on the left.
fn have_product(left: Form, right: Form) -> bool {
    left.rows_and_columns().1
        == match right {
            Form::Matrix(rows, _) => rows,
            vector => vector.size(),
        }
}

fn is_matrix_product(operator: Binary, left: &Type, right: &Type) -> bool {
    let (Type::Numeric(left), Type::Numeric(right)) = (left, right) else { return false };
    let forms = [left.form, right.form];
    operator == Binary::Multiply
        && !forms.contains(&Form::Scalar)
        && forms.iter().any(|form| matches!(form, Form::Matrix(..)))
}

/// Whether GLSL has `operator` for these.
fn takes(operator: Binary, left: &Type, right: &Type) -> bool {
    use Binary::*;
    let (Type::Numeric(a), Type::Numeric(b)) = (left, right) else {
        let has_numbers = left.size() > 0 && left.parts().all(|part| part.is_some());
        return matches!(operator, Equal | NotEqual) && left.is_like(right) && has_numbers;
    };
    let (least, most) = (a.scalar.min(b.scalar), a.scalar.max(b.scalar));
    let (numbers, bools) = (least != Scalar::Bool, most == Scalar::Bool);
    let scalars = [a.form, b.form].map(|form| form == Form::Scalar);
    let meet = a.form == b.form || scalars.contains(&true);
    match operator {
        _ if is_matrix_product(operator, left, right) => numbers && have_product(a.form, b.form),
        Add | Subtract | Multiply | Divide => numbers && meet,
        Remainder | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => {
            numbers && most != Scalar::Float && meet
        }
        Less | LessEqual | Greater | GreaterEqual => numbers && scalars == [true; 2],
        Equal | NotEqual => (numbers || bools) && a.form == b.form,
        And | Or | Xor => bools && scalars == [true; 2],
    }
}

/// `==` or `!=` as one `bool`.
fn compare_whole<'a>(operator: Binary, left: Typed<'a>, right: Typed<'a>) -> Result<Typed<'a>> {
    let masks = match left.ty {
        Type::Numeric(_) => operator::binary(operator, left.into(), right.into())?.rounded().parts,
        _ => (left.parts.iter().zip(right.parts).zip(left.ty.parts().flatten()))
            .map(|((&a, b), scalar)| scalar_binary(operator, scalar, a, b))
            .collect(),
    };
    let join = if operator == Binary::Equal { Lane::and } else { Lane::or };
    Ok(Typed::vector(Scalar::Bool, masks.into_iter().reduce(join)))
}

impl<'a> Lowering<'a> {
    pub(super) fn unary(&self, operator: Unary, operand: Typed<'a>) -> Result<Typed<'a>> {
        let fits = match (operator, &operand.ty) {
            _ if self.frame.dialect.converts_freely() => true,
            (Unary::Not, ty) => ty.is_like(&BOOL),
            (Unary::Complement, Type::Numeric(ty)) => {
                matches!(ty.scalar, Scalar::Int | Scalar::Uint)
            }
            (_, ty) => matches!(ty, Type::Numeric(ty) if ty.scalar != Scalar::Bool),
        };
        if !fits {
            let name = self.type_name(&operand.ty);
            return Err(Diagnostic::error(format!("this operator does not take `{name}`")));
        }
        operator::unary(operator, operand)
    }

    pub(super) fn binary(
        &self,
        operator: Binary,
        left: Term<'a>,
        right: Term<'a>,
    ) -> Result<Term<'a>> {
        let dialect = self.frame.dialect;
        if !dialect.converts_freely() && !takes(operator, left.ty(), right.ty()) {
            let [left, right] = [left, right].map(|term| self.type_name(term.ty()));
            let message = format!("`{}` does not take `{left}` and `{right}`", operator.symbol());
            return Err(Diagnostic::error(message));
        }
        if dialect.multiplies_matrices() && is_matrix_product(operator, left.ty(), right.ty()) {
            return geometry::mul(vec![left.rounded(), right.rounded()]).map(Term::from);
        }
        if dialect.compares_whole_values() && matches!(operator, Binary::Equal | Binary::NotEqual) {
            return compare_whole(operator, left.rounded(), right.rounded()).map(Term::from);
        }
        operator::binary(operator, left, right)
    }
}
