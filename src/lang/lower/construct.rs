//! Constructors and initialisers.

use super::Lowering;
use super::convert::convert_scalar;
use super::geometry::transposed;
use super::resolve::array;
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Expression, ExpressionKind, TypeSyntax, Variable};
use crate::lang::types::{Form, Numeric, Type};

/// A matrix's parts are stored row by row, and GLSL lists them column by column.
fn from_columns<'a>(ty: &Type, parts: Vec<Wire<'a>>) -> Typed<'a> {
    let parts = match *ty {
        Type::Numeric(Numeric { form: Form::Matrix(rows, _), .. }) => transposed(&parts, rows),
        _ => parts,
    };
    Typed { ty: ty.clone(), parts }
}

/// The types of the items in its braces or its constructor.
fn item_types(ty: &Type) -> Vec<Type> {
    match *ty {
        Type::Array(ref element, length) => vec![Type::clone(element); length],
        Type::Struct(ref layout) => layout.members.iter().map(|member| member.ty.clone()).collect(),
        Type::Numeric(Numeric { scalar, form: Form::Matrix(rows, columns), .. }) => {
            vec![Type::vector(scalar, rows); columns]
        }
        Type::Numeric(Numeric { scalar, form, .. }) => vec![Type::vector(scalar, 1); form.size()],
        Type::Void | Type::Object(_) => Vec::new(),
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn construct(&mut self, ty: &Type, items: &'a [Expression]) -> Result<Typed<'a>> {
        self.spend(ty.size())?;
        match (self.frame.dialect.has_glsl_constructors(), ty) {
            (true, &Type::Numeric(numeric)) => {
                let values = self.values(items)?;
                self.construct_numbers(numeric, &values)
            }
            (true, _) => self.item_by_item(ty, items),
            (false, _) => match <[Typed; 1]>::try_from(self.values(items)?) {
                Ok([only]) => only.cast(ty),
                Err(items) => Typed::assemble(ty, &items),
            },
        }
    }

    /// An array with no length is as long as its items are many.
    pub(super) fn construct_items(
        &mut self,
        syntax: &'a TypeSyntax,
        items: &'a [Expression],
    ) -> Result<Typed<'a>> {
        let ty = self.resolve_open(syntax, |_| items.len())?;
        self.item_by_item(&ty, items)
    }

    /// `length` gives an array that has none its length, from the type of its elements.
    fn resolve_open(
        &mut self,
        syntax: &'a TypeSyntax,
        length: impl FnOnce(&Type) -> usize,
    ) -> Result<Type> {
        let Some((None, inner)) = syntax.lengths.split_first() else { return self.resolve(syntax) };
        let element = self.resolve_with(syntax, inner)?;
        let length = length(&element).max(1);
        array(element, length)
    }

    fn item_by_item(&mut self, ty: &Type, items: &'a [Expression]) -> Result<Typed<'a>> {
        let types = item_types(ty);
        self.spend(ty.size() + types.len())?;
        if types.len() != items.len() || types.is_empty() {
            let (name, wanted, given) = (self.type_name(ty), types.len(), items.len());
            let message = format!("`{name}` needs {wanted} values, but this has {given}");
            return Err(Diagnostic::error(message));
        }
        let mut parts = Vec::with_capacity(ty.size());
        for (ty, item) in types.iter().zip(items) {
            let mut value = self.nested(item.span, |this| match &item.kind {
                ExpressionKind::List(inner) => this.item_by_item(ty, inner),
                _ => this.value(item).and_then(|value| this.convert(value, ty)),
            })?;
            parts.append(&mut value.parts);
        }
        Ok(from_columns(ty, parts))
    }

    fn construct_numbers(&self, target: Numeric, values: &[Typed<'a>]) -> Result<Typed<'a>> {
        let (ty, wanted) = (Type::Numeric(target), target.form.size());
        let (mut parts, mut last_form) = (Vec::with_capacity(wanted), Form::Scalar);
        for value in values {
            let Type::Numeric(own) = value.ty else {
                return Err(self.mismatch(&value.ty, &ty));
            };
            if parts.len() >= wanted {
                let message = format!("`{}` is given too many values", self.type_name(&ty));
                return Err(Diagnostic::error(message));
            }
            let listed = transposed(&value.parts, own.form.rows_and_columns().1);
            parts
                .extend(listed.iter().map(|&part| convert_scalar(part, own.scalar, target.scalar)));
            last_form = own.form;
        }
        let diagonal = |row, column, on: Wire<'a>| if row == column { on } else { on.float(0.0) };
        let matrix = |part: &dyn Fn(usize, usize) -> Wire<'a>| {
            let columns = target.form.rows_and_columns().1;
            Typed::of(target, (0..wanted).map(|index| part(index / columns, index % columns)))
        };
        Ok(match (target.form, values.len(), last_form) {
            (Form::Matrix(..), 1, Form::Scalar) => {
                matrix(&|row, column| diagonal(row, column, parts[0]))
            }
            (Form::Matrix(..), 1, Form::Matrix(rows, columns)) => {
                matrix(&|row, column| match row < rows && column < columns {
                    true => parts[column * rows + row],
                    false => diagonal(row, column, self.constant(1.0)),
                })
            }
            (_, 1, Form::Scalar) => Typed::of(target, vec![parts[0]; wanted]),
            _ if parts.len() < wanted => {
                let (name, given) = (self.type_name(&ty), parts.len());
                let message = format!("`{name}` needs {wanted} numbers, but this has {given}");
                return Err(Diagnostic::error(message));
            }
            _ => {
                parts.truncate(wanted);
                from_columns(&ty, parts)
            }
        })
    }

    /// The value that a variable starts with: zero if it has no initialiser.
    pub(super) fn initial_value(&mut self, variable: &'a Variable) -> Result<Typed<'a>> {
        let Some(initializer) = &variable.initializer else {
            let ty = self.resolve(&variable.ty)?;
            return self.zero(&ty);
        };
        if let ExpressionKind::List(items) = &initializer.kind
            && self.frame.dialect.has_glsl_constructors()
        {
            return self.nested(initializer.span, |this| this.construct_items(&variable.ty, items));
        }
        let mut items = Vec::new();
        self.frame.initializing = Some(variable);
        self.flatten(initializer, &mut items)?;
        self.frame.initializing = None;
        let parts: usize = items.iter().map(|item| item.parts.len()).sum();
        let ty = self.resolve_open(&variable.ty, |element| parts.div_ceil(element.size().max(1)));
        let ty = self.texts.locate(variable.name.span, ty)?;
        self.spend(ty.size())?;
        let value = match initializer.kind {
            ExpressionKind::List(_) => Typed::assemble(&ty, &items),
            _ => self.convert(items.swap_remove(0), &ty),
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
}
