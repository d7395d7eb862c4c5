//! Finds what names stand for: types and variables.

use std::rc::Rc;

use super::reference::Reference;
use super::wire::Typed;
use super::{Local, Lowering};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::limits;
use crate::lang::syntax::{
    BaseType, Expression, ExpressionKind, TypeDefinition, TypeSyntax, Variable,
};
use crate::lang::token::Name;
use crate::lang::types::{self, Numeric, Scalar, Type};

/// Listing the uniforms goes on past faults, and each one's message searches all names.
const SUGGESTION_STEPS: usize = 50_000;

fn array(element: Type, length: usize) -> Result<Type> {
    limits::TYPE_SIZE.check(element.elements().1.max(element.size()).saturating_mul(length))?;
    limits::TYPE_DEPTH.check(element.depth() + 1)?;
    Ok(Type::Array(Rc::new(element), length))
}

impl<'a> Lowering<'a> {
    pub(super) fn resolve(&mut self, syntax: &'a TypeSyntax) -> Result<Type> {
        self.resolve_with(syntax, &syntax.lengths)
    }

    fn resolve_with(
        &mut self,
        syntax: &'a TypeSyntax,
        lengths: &'a [Option<Expression>],
    ) -> Result<Type> {
        self.nested(syntax.span, |this| {
            let base = match syntax.base {
                BaseType::Void => Type::Void,
                BaseType::Numeric(numeric) => Type::Numeric(numeric),
                BaseType::Object(object) => Type::Object(object),
                BaseType::Named(name) => {
                    this.named_type(name)?.ok_or_else(|| this.unknown_type(name))?
                }
            };
            lengths
                .iter()
                .rev()
                .try_fold(base, |element, length| this.array_of(element, length.as_ref()))
        })
    }

    fn array_of(&mut self, element: Type, length: Option<&'a Expression>) -> Result<Type> {
        let length = length.ok_or_else(|| Diagnostic::error("this array needs a length"))?;
        let ty = match self.value(length)?.into_scalar(Scalar::Int)?.known().map(i32::from) {
            Some(count @ 1..) => array(element, count as usize),
            Some(_) => Err(Diagnostic::error("an array's length must be 1 or more")),
            None => Err(Diagnostic::error("an array's length must be a constant")
                .help("a global is a constant only if it is `static const`")),
        };
        self.texts.locate(length.span, ty)
    }

    pub(super) fn named_type(&mut self, name: Name) -> Result<Option<Type>> {
        self.spend(self.frame.locals.len() / 16)?;
        for (known, local) in self.frame.locals.iter().rev() {
            if let (true, Local::Type(ty)) = (*known == name, local) {
                return Ok(Some(ty.clone()));
            }
        }
        let Some((order, definition)) =
            self.declarations.types.visible(name, self.frame.order).next()
        else {
            // FXC takes `Float` for `float`.
            return Ok(Numeric::named(&self.spelling(name).to_lowercase()).map(Type::Numeric));
        };
        if !self.types.contains_key(&order) {
            let ty = self.outside(order - 1, |this| this.define_type(definition))?;
            self.types.insert(order, ty);
        }
        Ok(self.types.get(&order).cloned())
    }

    fn unknown_type(&mut self, name: Name) -> Diagnostic {
        self.steps += SUGGESTION_STEPS;
        let declared = self.declarations.types.names().map(|name| self.spelling(name).to_owned());
        let name = self.spelling(name);
        let known = declared.chain(types::built_in_names()).filter(|known| known != name);
        Diagnostic::error(format!("unknown type `{name}`")).suggest(name, known)
    }

    pub(super) fn define_type(&mut self, definition: &'a TypeDefinition) -> Result<Type> {
        match definition {
            TypeDefinition::Alias(syntax) => self.resolve(syntax),
            TypeDefinition::Struct(definition) => {
                let ty = self.define_struct(definition);
                self.texts.locate(definition.name.span, ty)
            }
        }
    }

    /// The value that a variable starts with: zero if it has no initialiser.
    pub(super) fn initial_value(&mut self, variable: &'a Variable) -> Result<Typed<'a>> {
        let Some(initializer) = &variable.initializer else {
            let ty = self.resolve(&variable.ty)?;
            return self.zero(&ty);
        };
        let mut items = Vec::new();
        self.frame.initializing = Some(variable);
        self.flatten(initializer, &mut items)?;
        self.frame.initializing = None;
        let ty = match variable.ty.lengths.split_first() {
            Some((None, inner)) => {
                let element = self.resolve_with(&variable.ty, inner)?;
                let parts: usize = items.iter().map(|item| item.parts.len()).sum();
                let length = parts.div_ceil(element.size().max(1)).max(1);
                self.texts.locate(variable.name.span, array(element, length))?
            }
            _ => self.resolve(&variable.ty)?,
        };
        self.spend(ty.size())?;
        let value = match initializer.kind {
            ExpressionKind::List(_) => Typed::assemble(&ty, &items),
            _ => items.swap_remove(0).to(&ty),
        };
        self.texts.locate(initializer.span, value)
    }

    /// Inner braces mean nothing in HLSL.
    fn flatten(&mut self, initializer: &'a Expression, items: &mut Vec<Typed<'a>>) -> Result<()> {
        let ExpressionKind::List(list) = &initializer.kind else {
            items.push(self.value(initializer)?);
            return Ok(());
        };
        self.nested(initializer.span, |this| {
            list.iter().try_for_each(|item| this.flatten(item, items))
        })
    }

    pub(super) fn local(&self, name: Name) -> Option<&Reference<'a>> {
        self.frame.locals.iter().rev().find_map(|(known, local)| match local {
            Local::Variable(reference) if *known == name => Some(reference),
            _ => None,
        })
    }

    pub(super) fn variable(&mut self, name: Name) -> Result<Reference<'a>> {
        self.spend(self.frame.locals.len() / 16)?;
        self.spend(self.frame.this.as_ref().map_or(0, |this| self.search_steps(&this.ty)))?;
        let this = self.frame.this.as_ref();
        let found = (self.local(name).cloned())
            .or_else(|| this?.field(name))
            .or_else(|| this.filter(|_| self.spelling(name) == "this").cloned());
        match (found, self.declarations.globals.visible(name, self.frame.order).next()) {
            (Some(reference), _) => Ok(reference),
            (None, Some((order, global))) => self.global(order, global),
            (None, None) => {
                // `float4 sum = (float4)sum;` was an old way to quiet the compiler.
                let own = self.frame.initializing.filter(|variable| variable.name.name == name);
                let Some(own) = own else { return Err(self.unknown_variable(name)) };
                let ty = self.resolve(&own.ty)?;
                self.zero(&ty).map(Reference::from)
            }
        }
    }

    fn unknown_variable(&mut self, name: Name) -> Diagnostic {
        self.steps += SUGGESTION_STEPS;
        let text = self.spelling(name);
        let error = Diagnostic::error(format!("unknown name `{text}`"));
        if self.declarations.globals.all(name).next().is_some() {
            return error.help("it is declared further down; move it above its first use");
        }
        let locals = self.frame.locals.iter().map(|(name, _)| *name);
        error.suggest(
            text,
            locals.chain(self.declarations.globals.names()).map(|name| self.spelling(name)),
        )
    }
}
