//! Expressions.

use super::Lowering;
use super::operator::Term;
use super::reference::Reference;
use super::wire::Typed;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Binary, Expression, ExpressionKind, Identifier, TypeSyntax};
use crate::lang::types::{Scalar, Type};

impl<'a> Lowering<'a> {
    pub(super) fn value(&mut self, expression: &'a Expression) -> Result<Typed<'a>> {
        self.nested(expression.span, |this| match &expression.kind {
            ExpressionKind::Literal(ty, word) => Ok(Typed::of(*ty, [this.constant(*word)])),
            ExpressionKind::Name(_)
            | ExpressionKind::Scope(_)
            | ExpressionKind::Member(..)
            | ExpressionKind::Index(_)
            | ExpressionKind::Cast(..) => {
                this.select_storage(expression).and_then(|reference| this.load(&reference))
            }
            ExpressionKind::Unary(unary, operand) => {
                this.value(operand).and_then(|operand| this.unary(*unary, operand))
            }
            ExpressionKind::Chain(first, rest) => this.chain(first, rest).map(Term::rounded),
            ExpressionKind::Conditional(parts) => this.conditional(parts),
            ExpressionKind::Assign(operator, parts) => this.assign(*operator, &parts[0], &parts[1]),
            ExpressionKind::Postfix(operator, target) => this.postfix(*operator, target),
            ExpressionKind::Comma(all) => {
                all.iter().try_fold(Typed::VOID, |_, next| this.value(next))
            }
            ExpressionKind::Construct(numeric, items) => {
                this.construct(&Type::Numeric(*numeric), items)
            }
            ExpressionKind::ConstructArray(ty, items) => this.construct_items(ty, items),
            ExpressionKind::List(_) => {
                Err(Diagnostic::error("braces can only initialise a variable"))
            }
            ExpressionKind::Call(name, arguments) => this.call(*name, arguments),
            ExpressionKind::Method(owner, name, arguments) => this.method(owner, *name, arguments),
        })
    }

    pub(super) fn values(&mut self, expressions: &'a [Expression]) -> Result<Vec<Typed<'a>>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    /// What the expression names, without reading it. Any other value becomes read-only storage.
    pub(super) fn reference(&mut self, expression: &'a Expression) -> Result<Reference<'a>> {
        self.nested(expression.span, |this| this.select_storage(expression))
    }

    fn select_storage(&mut self, expression: &'a Expression) -> Result<Reference<'a>> {
        match &expression.kind {
            ExpressionKind::Name(name) => self.variable(*name),
            ExpressionKind::Scope(ty) => self.type_scope(ty),
            ExpressionKind::Member(owner, member) => self.select_member(owner, *member),
            ExpressionKind::Index(parts) => self.select_element(&parts[0], &parts[1]),
            ExpressionKind::Cast(ty, operand) => self.select_cast(ty, operand),
            _ => self.value(expression).map(Reference::from),
        }
    }

    fn select_member(
        &mut self,
        owner: &'a Expression,
        member: Identifier,
    ) -> Result<Reference<'a>> {
        let owner = self.reference(owner)?;
        self.spend(self.search_steps(&owner.ty))?;
        self.texts.locate(member.span, self.member(owner, member.name))
    }

    fn select_element(
        &mut self,
        owner: &'a Expression,
        index: &'a Expression,
    ) -> Result<Reference<'a>> {
        let owner = self.reference(owner)?;
        if matches!(owner.ty, Type::Object(_)) && self.frame.dialect.has_hlsl_syntax() {
            let (place, texture) = (self.value(index)?, self.load(&owner)?);
            return self.texel(&texture, place).map(Reference::from);
        }
        let index = self.integer(index)?;
        self.element(owner, index)
    }

    /// A cast can be assigned to, unless it spreads a scalar.
    fn select_cast(
        &mut self,
        ty: &'a TypeSyntax,
        operand: &'a Expression,
    ) -> Result<Reference<'a>> {
        let (ty, operand) = (self.resolve(ty)?, self.reference(operand)?);
        self.spend(ty.size())?;
        match operand.seen_as(&ty) {
            Some(view) => Ok(view),
            None => self.load(&operand)?.cast(&ty).map(Reference::from),
        }
    }

    fn term(&mut self, expression: &'a Expression) -> Result<Term<'a>> {
        match &expression.kind {
            ExpressionKind::Chain(first, rest) => {
                self.nested(expression.span, |this| this.chain(first, rest))
            }
            _ => self.value(expression).map(Term::from),
        }
    }

    fn chain(
        &mut self,
        first: &'a Expression,
        rest: &'a [(Binary, Expression)],
    ) -> Result<Term<'a>> {
        let mut left = self.term(first)?;
        for (binary, right) in rest {
            let result = if matches!(binary, Binary::And | Binary::Or) && self.needs_branch(right) {
                self.short_circuit(*binary, left.rounded(), right).map(Term::from)
            } else {
                let right = self.term(right)?;
                self.binary(*binary, left, right)
            };
            left = self.texts.locate(first.span.to(right.span), result)?;
        }
        Ok(left)
    }

    fn assign(
        &mut self,
        operator: Option<Binary>,
        target: &'a Expression,
        value: &'a Expression,
    ) -> Result<Typed<'a>> {
        let value = self.term(value)?;
        let target = self.reference(target)?;
        self.update(&target, operator, value)
    }

    fn postfix(&mut self, operator: Binary, target: &'a Expression) -> Result<Typed<'a>> {
        let target = self.reference(target)?;
        let before = self.load(&target)?;
        self.update(
            &target,
            Some(operator),
            Typed::vector(Scalar::Int, [self.constant(1)]).into(),
        )?;
        Ok(before)
    }

    /// Returns what was stored.
    fn update(
        &mut self,
        target: &Reference<'a>,
        operator: Option<Binary>,
        mut value: Term<'a>,
    ) -> Result<Typed<'a>> {
        if let Some(operator) = operator {
            let held = self.load(target)?;
            value = self.binary(operator, held.into(), value)?;
        }
        let value = self.convert(value.rounded(), &target.ty)?;
        self.store(target, &value)?;
        Ok(value)
    }
}
