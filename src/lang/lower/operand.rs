//! What each dialect lets operators take, and which of its operands it evaluates.

use super::operator::{self, Term, scalar_binary};
use super::wire::{Typed, Wire};
use super::{Lowering, geometry, intrinsic_inputs};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Binary, Expression, ExpressionKind, Unary};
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

    /// Whether an operand that may go unneeded has to be put in a branch: if it may assign, or
    /// calls a function of the shader's. The rest costs less to compute than to skip.
    pub(super) fn needs_branch(&self, expression: &Expression) -> bool {
        let dialect = self.frame.dialect;
        let any = |all: &[Expression]| all.iter().any(|one| self.needs_branch(one));
        dialect.short_circuits()
            && match &expression.kind {
                ExpressionKind::Literal(..) | ExpressionKind::Name(_) => false,
                ExpressionKind::Unary(_, inner) | ExpressionKind::Member(inner, _) => {
                    self.needs_branch(inner)
                }
                ExpressionKind::Chain(first, rest) => {
                    self.needs_branch(first) || rest.iter().any(|(_, one)| self.needs_branch(one))
                }
                ExpressionKind::Conditional(parts) => any(&parts[..]),
                ExpressionKind::Index(parts) => any(&parts[..]),
                ExpressionKind::Construct(_, items) => any(items),
                ExpressionKind::Call(name, arguments) => {
                    let inputs = intrinsic_inputs(self.spelling(name.name), dialect);
                    self.declarations.functions.all(name.name).next().is_some()
                        || inputs.is_some_and(|inputs| inputs < arguments.len())
                        || any(arguments)
                }
                _ => true,
            }
    }

    /// `left && right` or `left || right`, where `right` runs only if it decides the result.
    pub(super) fn short_circuit(
        &mut self,
        operator: Binary,
        left: Typed<'a>,
        right: &'a Expression,
    ) -> Result<Typed<'a>> {
        let left = self.scalar(left, Scalar::Bool)?;
        let settled = Typed::vector(Scalar::Bool, [self.constant(operator == Binary::Or)]);
        let undecided = if operator == Binary::Or { left.not() } else { left };
        self.choose(undecided, |this, is_undecided| match is_undecided {
            true => Ok(Typed::vector(Scalar::Bool, [this.condition(right)?])),
            false => Ok(settled.clone()),
        })
    }

    pub(super) fn conditional(
        &mut self,
        [condition, then, otherwise]: &'a [Expression; 3],
    ) -> Result<Typed<'a>> {
        if !self.frame.dialect.short_circuits() {
            return operator::select(
                self.value(condition)?,
                self.value(then)?,
                self.value(otherwise)?,
            );
        }
        let mask = self.condition(condition)?;
        if self.needs_branch(then) || self.needs_branch(otherwise) {
            return self
                .choose(mask, |this, holds| this.value(if holds { then } else { otherwise }));
        }
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        self.check_choices(&then.ty, &otherwise.ty)?;
        operator::select(Typed::vector(Scalar::Bool, [mask]), then, otherwise)
    }

    fn check_choices(&self, then: &Type, otherwise: &Type) -> Result<()> {
        if self.rank(then, otherwise).or(self.rank(otherwise, then)).is_some() {
            return Ok(());
        }
        let [then, otherwise] = [then, otherwise].map(|ty| self.type_name(ty));
        Err(Diagnostic::error(format!("`?:` cannot choose between `{then}` and `{otherwise}`")))
    }

    /// The value of `arm(mask)`, with each of the two arms in a branch of its own.
    fn choose(
        &mut self,
        mask: Wire<'a>,
        arm: impl Fn(&mut Self, bool) -> Result<Typed<'a>>,
    ) -> Result<Typed<'a>> {
        if let Some(known) = mask.known() {
            return arm(self, known.into());
        }
        let first_value = self.code().size();
        self.regions += 1;
        self.code().begin_if(mask.value);
        let then = arm(self, true)?;
        self.code().begin_else();
        let otherwise = arm(self, false)?;
        self.regions -= 1;
        self.check_choices(&then.ty, &otherwise.ty)?;
        let work = self.code().size() - first_value + 4 * then.parts.len();
        self.spend(work / 16)?;
        let [a, b] = [&then, &otherwise].map(|arm| arm.parts.iter().map(|part| part.value));
        let merged = self.code().end_with_results(a.zip(b).collect(), first_value);
        let parts: Vec<_> = merged.into_iter().map(|value| self.emit(|_| value)).collect();
        // The arms may still differ in kind, as in `near ? f(x) : 0`.
        let [then, otherwise] = [then, otherwise].map(|arm| Typed { parts: parts.clone(), ..arm });
        operator::select(Typed::vector(Scalar::Bool, [mask]), then, otherwise)
    }
}
