//! Lists the globals that are set or read from outside, with their defaults and hints.

use std::cell::RefCell;

use super::Lowering;
use super::wire::Typed;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::interface::description;
use crate::lang::syntax::{Declarations, Global, HintArgumentSyntax, HintSyntax, Order, Variable};
use crate::lang::token::Texts;
use crate::lang::types::{Object, Scalar, Type};
use crate::lang::{Declared, Hint, HintArgument, Interface, Storage, UniformKind};

/// The latest of each name, in order.
fn globals(declarations: &Declarations) -> Vec<(Order, &Global)> {
    let table = &declarations.globals;
    let mut latest: Vec<_> = table.names().filter_map(|name| table.all(name).next()).collect();
    latest.sort_by_key(|(order, _)| *order);
    latest
}

/// `None` for what cannot be set.
fn kind(leaf: &Type) -> Option<UniformKind> {
    match leaf.elements() {
        (Type::Numeric(numeric), count) => {
            let (rows, columns) = numeric.form.rows_and_columns();
            let elements = matches!(leaf, Type::Array(..)).then_some(count as u32);
            Some(UniformKind::Numbers { rows: rows as u8, columns: columns as u8, elements })
        }
        (Type::Object(Object::Texture(dimension, _)), _) => {
            Some(UniformKind::Texture(dimension.shape()))
        }
        _ => None,
    }
}

fn numbers(value: &Typed) -> Result<Vec<f64>> {
    let numbers = value.parts.iter().zip(value.ty.parts()).map(|(part, scalar)| {
        let word = part.known()?;
        Some(match scalar? {
            Scalar::Bool => f64::from(word.0 & 1),
            Scalar::Int => word.int().into(),
            Scalar::Uint => word.0.into(),
            // By way of its shortest decimal form, so that 0.1 is shown as it was written.
            Scalar::Float => word.float().to_string().parse().ok()?,
        })
    });
    numbers.collect::<Option<_>>().ok_or_else(|| Diagnostic::error("this must be a constant"))
}

pub fn uniforms(texts: &Texts, declarations: &Declarations) -> Vec<Declared> {
    let code = RefCell::default();
    let mut lowering = Lowering::new(texts, declarations, &code);
    let mut found = Vec::new();
    for (order, global) in globals(declarations).into_iter().filter(|found| found.1.is_uniform()) {
        let variable = &global.variable;
        // A faulty declaration is reported if the shader uses it.
        let leaves = lowering.before(order, |lowering| lowering.leaves(variable));
        for (name, leaf) in leaves.into_iter().flatten() {
            let place = texts.place(variable.name.span);
            found.extend(kind(&leaf).map(|kind| Declared { name, kind, place }));
        }
    }
    found
}

pub fn interface(texts: &Texts, declarations: &Declarations) -> Result<Vec<Interface>> {
    let code = RefCell::default();
    let mut lowering = Lowering::new(texts, declarations, &code);
    let mut found = Vec::new();
    for (order, global) in globals(declarations) {
        let Some(storage) = global.storage() else { continue };
        if global.dialect.has_uniform_globals() {
            continue;
        }
        let variable = &global.variable;
        let described = lowering.before(order, |this| this.describe(order, variable, storage));
        found.append(&mut texts.locate(variable.name.span, described)?);
    }
    Ok(found)
}

impl<'a> Lowering<'a> {
    fn leaves(&mut self, variable: &'a Variable) -> Result<Vec<(String, Type)>> {
        let ty = self.uniform_type(variable)?;
        self.uniform_leaves(self.spelling(variable.name.name).to_owned(), &ty)
    }

    fn describe(
        &mut self,
        order: Order,
        variable: &'a Variable,
        storage: Storage,
    ) -> Result<Vec<Interface>> {
        let mut default = match &variable.initializer {
            Some(initializer) => {
                let value = self.initial_value(variable)?;
                Some(self.texts.locate(initializer.span, numbers(&value))?.into_iter())
            }
            None => None,
        };
        let hints = variable.hints.iter().map(|hint| self.hint(hint));
        let hints: Vec<_> = hints.collect::<Result<_>>()?;
        let place = self.texts.place(variable.name.span);
        let (group, description) = (self.group(order), description(&place));
        let mut found = Vec::new();
        for (name, leaf) in self.leaves(variable)? {
            let default = default.as_mut().map(|numbers| numbers.take(leaf.size()).collect());
            let Some(kind) = kind(&leaf) else { continue };
            self.spend(64 * (1 + hints.len()))?;
            found.push(Interface {
                name,
                storage,
                type_name: self.type_name(leaf.elements().0),
                kind,
                scalar: leaf.part(0),
                default,
                hints: hints.clone(),
                scope: variable.modifiers.scope.map(|scope| self.spelling(scope).to_owned()),
                group: group.clone(),
                description: description.clone(),
                place: place.clone(),
            });
        }
        Ok(found)
    }

    fn hint(&mut self, hint: &'a HintSyntax) -> Result<Hint> {
        let mut arguments = Vec::new();
        for argument in &hint.arguments {
            match argument {
                HintArgumentSyntax::Quoted(text) => {
                    let text = self.spelling(*text).trim_matches('"');
                    arguments.push(HintArgument::Text(text.replace("\\\"", "\"")));
                }
                HintArgumentSyntax::Number(expression) => {
                    let value = self.value(expression)?;
                    let numbers = self.texts.locate(expression.span, numbers(&value))?;
                    arguments.extend(numbers.into_iter().map(HintArgument::Number));
                }
            }
        }
        let name = self.spelling(hint.name.name).to_owned();
        Ok(Hint { name, arguments, place: self.texts.place(hint.name.span) })
    }

    /// What the last `group_uniforms` above `order` named.
    fn group(&self, order: Order) -> Option<String> {
        let keyword = self.texts.find("group_uniforms")?;
        let mut settings = self.declarations.settings.visible(keyword, order);
        let words = settings.next()?.1.iter().take(2).map(|word| self.spelling(word.name));
        Some(words.collect::<Vec<_>>().join(".")).filter(|group| !group.is_empty())
    }
}
