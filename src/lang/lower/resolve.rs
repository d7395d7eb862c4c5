//! Finds what names stand for: types and variables.

use std::rc::Rc;

use super::reference::Reference;
use super::{Local, Lowering};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::limits;
use crate::lang::syntax::{BaseType, Expression, TypeDefinition, TypeSyntax};
use crate::lang::token::Name;
use crate::lang::types::{Numeric, Type};

/// Listing the uniforms goes on past faults, and each one's message searches all names.
const SUGGESTION_STEPS: usize = 50_000;

pub fn array(element: Type, length: usize) -> Result<Type> {
    limits::TYPE_SIZE.check(element.elements().1.max(element.size()).saturating_mul(length))?;
    limits::TYPE_DEPTH.check(element.depth() + 1)?;
    Ok(Type::Array(Rc::new(element), length))
}

impl<'a> Lowering<'a> {
    pub(super) fn resolve(&mut self, syntax: &'a TypeSyntax) -> Result<Type> {
        self.resolve_with(syntax, &syntax.lengths)
    }

    pub(super) fn resolve_with(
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
        let not_constant = || Diagnostic::error("an array's length must be a constant");
        let ty = match self.integer(length)?.known().map(i32::from) {
            Some(count @ 1..) => array(element, count as usize),
            Some(_) => Err(Diagnostic::error("an array's length must be 1 or more")),
            None if self.frame.dialect.has_uniform_globals() => {
                Err(not_constant().help("a global is a constant only if it is `static const`"))
            }
            None => Err(not_constant()),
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
            let lowered = Numeric::named(&self.spelling(name).to_lowercase());
            return Ok(lowered.filter(|_| !self.frame.dialect.has_glsl_words()).map(Type::Numeric));
        };
        if !self.types.contains_key(&order) {
            let ty = self.before(order, |this| this.define_type(definition))?;
            self.types.insert(order, ty);
        }
        Ok(self.types.get(&order).cloned())
    }

    fn unknown_type(&mut self, name: Name) -> Diagnostic {
        self.steps += SUGGESTION_STEPS;
        let declared = self.declarations.types.names().map(|name| self.spelling(name).to_owned());
        let name = self.spelling(name);
        let known =
            declared.chain(self.frame.dialect.built_in_type_names()).filter(|known| known != name);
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
