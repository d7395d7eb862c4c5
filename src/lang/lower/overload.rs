//! Chooses among the functions of one name.

use super::Lowering;
use super::call::Argument;
use super::rank::Rank;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::lang::syntax::{Declarations, Function, Identifier, Variable};
use crate::lang::types::Type;

/// A source that is no file has a name such as `<unity>/Core.hlsl`.
pub fn is_embedded(place: &Place) -> bool {
    place.source().name.starts_with('<')
}

fn are_alike(a: &[Type], b: &[Type]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_like(b))
}

impl<'a> Lowering<'a> {
    /// An argument converts on its way in, on its way out, or both. A struct lends out its base.
    fn rank_argument(&self, parameter: &Variable, ty: &Type, given: &Type) -> Option<Rank> {
        match (parameter.is_input(), parameter.modifiers.is_out) {
            _ if given.generations_from(ty).is_some() => self.rank(given, ty),
            (true, true) => Some(self.rank(given, ty)? + self.rank(ty, given)?),
            (true, false) => self.rank(given, ty),
            (false, _) => self.rank(ty, given),
        }
    }

    /// `overloads` has the latest first, which wins a tie.
    pub(super) fn best_overload(
        &mut self,
        overloads: &[&'a Function],
        arguments: &[Argument<'a>],
    ) -> Result<Option<(&'a Function, Rank)>> {
        let size: usize = arguments.iter().map(|argument| argument.value.parts.len()).sum();
        self.spend(overloads.len() * (1 + size / 16))?;
        let mut viable = Vec::new();
        for &function in overloads {
            let omitted = function.parameters.get(arguments.len()..);
            if !omitted.is_some_and(|omitted| omitted.iter().all(|one| one.initializer.is_some())) {
                continue;
            }
            let types = self.parameter_types(function)?;
            let total: Option<Rank> = (function.parameters.iter().zip(&types).zip(arguments))
                .map(|((parameter, ty), given)| self.rank_argument(parameter, ty, &given.value.ty))
                .sum();
            viable.extend(total.map(|total| (total, function, types)));
        }
        let Some(&(rank, best, ref types)) = viable.iter().min_by_key(|found| found.0) else {
            return Ok(None);
        };
        // Our own include files do not spell precisions as the engine's do, so precision alone
        // neither puts one of their functions before the shader's nor makes a function call itself.
        let yields = self.is_inlining(best) || is_embedded(&self.texts.place(best.name.span));
        let mut others = viable.iter().filter(|_| yields);
        let twin = others.find(|(_, other, own)| !self.is_inlining(other) && are_alike(own, types));
        Ok(Some((twin.map_or(best, |found| found.1), rank)))
    }

    /// The function with a body that a prototype stands for. `owner` is a method's struct.
    pub(super) fn definition(
        &mut self,
        function: &'a Function,
        owner: Option<&Type>,
    ) -> Result<&'a Function> {
        if !function.tokens.is_empty() {
            return Ok(function);
        }
        let types = self.parameter_types(function)?;
        let mut alike = None;
        let Declarations { functions, methods, .. } = self.declarations;
        let table = if owner.is_some() { methods } else { functions };
        let owner = owner.map(Type::to_string);
        for (_, other) in table.all(function.name.name) {
            self.spend(1)?;
            let its_owner = other.owner.map(|owner| self.spelling(owner.name));
            if other.tokens.is_empty() || its_owner != owner.as_deref() {
                continue;
            }
            let own = self.parameter_types(other)?;
            if own == types {
                return Ok(other);
            }
            alike = alike.or(are_alike(&own, &types).then_some(other));
        }
        let name = self.spelling(function.name.name);
        alike.ok_or_else(|| Diagnostic::error(format!("`{name}` is declared but never defined")))
    }

    fn list<'t>(&self, types: impl Iterator<Item = &'t Type>) -> String {
        types.map(|ty| self.type_name(ty)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn no_overload(
        &mut self,
        name: Identifier,
        overloads: &[&'a Function],
        arguments: &[Argument],
    ) -> Diagnostic {
        let (text, given) =
            (self.spelling(name.name), self.list(arguments.iter().map(|one| &one.value.ty)));
        let mut error = self.texts.error(name.span, format!("no `{text}` takes ({given})"));
        for function in overloads.iter().rev().take(8) {
            if let Ok(types) = self.parameter_types(function) {
                error = error.help(format!("there is `{text}({})`", self.list(types.iter())));
            }
        }
        error
    }
}
