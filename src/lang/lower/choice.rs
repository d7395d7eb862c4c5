//! `?:`, `&&` and `||`, which may leave an operand unevaluated.

use super::wire::{Typed, Wire};
use super::{Lowering, intrinsic_inputs, operator};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Binary, Expression, ExpressionKind};
use crate::lang::types::{Scalar, Type};
use crate::math::Lane;

impl<'a> Lowering<'a> {
    /// Whether an operand that may go unneeded has to be put in a branch: if it may assign, or
    /// calls a function of the shader's. The rest costs less to compute than to skip.
    pub(super) fn needs_branch(&mut self, expression: &Expression) -> bool {
        let dialect = self.frame.dialect;
        if !dialect.short_circuits() {
            return false;
        }
        self.steps += 1;
        match &expression.kind {
            ExpressionKind::Literal(..) | ExpressionKind::Name(_) => false,
            ExpressionKind::Unary(_, inner) | ExpressionKind::Member(inner, _) => {
                self.needs_branch(inner)
            }
            ExpressionKind::Chain(first, rest) => {
                self.needs_branch(first) || rest.iter().any(|(_, one)| self.needs_branch(one))
            }
            ExpressionKind::Conditional(parts) => self.any_needs_branch(&parts[..]),
            ExpressionKind::Index(parts) => self.any_needs_branch(&parts[..]),
            ExpressionKind::Construct(_, items) => self.any_needs_branch(items),
            ExpressionKind::Call(name, arguments) => {
                let inputs = intrinsic_inputs(self.spelling(name.name), dialect);
                self.declarations.functions.all(name.name).next().is_some()
                    || inputs.is_some_and(|inputs| inputs < arguments.len())
                    || self.any_needs_branch(arguments)
            }
            _ => true,
        }
    }

    fn any_needs_branch(&mut self, expressions: &[Expression]) -> bool {
        expressions.iter().any(|one| self.needs_branch(one))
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
