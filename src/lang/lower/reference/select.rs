//! Members, swizzles and indices.

use super::{Reference, Subscript};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::Dialect;
use crate::lang::lower::Lowering;
use crate::lang::lower::wire::{Typed, Wire};
use crate::lang::token::Name;
use crate::lang::types::{Form, Numeric, Scalar, Type};
use crate::math::Lane;

/// The parts that `.xyz`, `.rgb`, `._m00_m11` or `._11_22` name.
fn swizzle(text: &str, form: Form, dialect: Dialect) -> Option<Vec<usize>> {
    let parts: Option<Vec<usize>> = match form {
        Form::Scalar | Form::Vector(_) => {
            let length = form.size();
            let sets = &["xyzw", "rgba", "stpq"][..2 + usize::from(dialect.has_glsl_words())];
            let part = |letter| sets.iter().find_map(|set| set[..length].find(letter));
            text.chars().map(part).collect()
        }
        Form::Matrix(rows, columns) => {
            let part = |name: &str| {
                let (row, column) = match *name.as_bytes() {
                    [b'm', row, column] => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
                    [row, column] => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
                    _ => return None,
                };
                let (row, column) = (usize::from(row), usize::from(column));
                (row < rows && column < columns).then_some(row * columns + column)
            };
            text.strip_prefix('_')?.split('_').map(part).collect()
        }
    };
    parts.filter(|parts| parts.len() <= 4)
}

impl Reference<'_> {
    /// The element whose first part is `first`, and whose others follow `spacing` apart.
    fn spaced(self, ty: Type, first: usize, spacing: usize) -> Self {
        if spacing == 1 {
            return self.narrow(ty, first);
        }
        let parts: Vec<_> = (0..ty.size()).map(|part| first + part * spacing).collect();
        self.select(ty, &parts)
    }

    /// How far apart its parts are stored. `None` unless that is the same all along.
    fn pitch(&self) -> Option<usize> {
        let Some(view) = &self.view else { return Some(1) };
        let mut steps = view.windows(2).map(|pair| {
            pair[1].offset.checked_sub(pair[0].offset).filter(|_| pair[0].kind == pair[1].kind)
        });
        let first = steps.next()??;
        steps.all(|step| step == Some(first)).then_some(first)
    }
}

impl<'a> Lowering<'a> {
    pub(in crate::lang::lower) fn member(
        &self,
        owner: Reference<'a>,
        name: Name,
    ) -> Result<Reference<'a>> {
        let text = self.spelling(name);
        let missing =
            || Diagnostic::error(format!("`{}` has no member `{text}`", self.type_name(&owner.ty)));
        match &owner.ty {
            Type::Struct(layout) => owner.field(name).ok_or_else(|| {
                missing()
                    .suggest(text, layout.members.iter().map(|member| self.spelling(member.name)))
            }),
            Type::Numeric(numeric) => {
                let parts = swizzle(text, numeric.form, self.frame.dialect).ok_or_else(missing)?;
                let ty = Type::Numeric(Numeric { form: Form::of_length(parts.len()), ..*numeric });
                Ok(owner.select(ty, &parts))
            }
            Type::Array(_, length) if text == "Length" => {
                Ok(Typed::vector(Scalar::Uint, [self.constant(*length as u32)]).into())
            }
            _ => Err(missing()),
        }
    }

    /// The type of its elements, and how many there are. `None` if it cannot be indexed.
    pub(in crate::lang::lower) fn indexed(&self, ty: &Type) -> Option<(Type, usize)> {
        match *ty {
            Type::Array(ref element, length) => Some((Type::clone(element), length)),
            Type::Numeric(whole) => {
                let (form, length) = match whole.form {
                    Form::Matrix(rows, columns) if self.frame.dialect.indexes_columns() => {
                        (Form::Vector(rows), columns)
                    }
                    Form::Matrix(rows, columns) => (Form::Vector(columns), rows),
                    vector => (Form::Scalar, vector.size()),
                };
                Some((Type::Numeric(Numeric { form, ..whole }), length))
            }
            _ => None,
        }
    }

    /// Out of range, a read gives zero and a write does nothing, unless the dialect clamps.
    pub(in crate::lang::lower) fn element(
        &mut self,
        mut owner: Reference<'a>,
        mut index: Wire<'a>,
    ) -> Result<Reference<'a>> {
        let (ty, length) = self.indexed(&owner.ty).ok_or_else(|| {
            Diagnostic::error(format!("cannot index `{}`", self.type_name(&owner.ty)))
        })?;
        if self.frame.dialect.clamps_indices() {
            let last = length as u32 - 1;
            index = index.int_less(last).select(index.and_not(index.int_shift_right(31)), last);
        }
        let is_column = self.frame.dialect.indexes_columns()
            && matches!(owner.ty, Type::Numeric(Numeric { form: Form::Matrix(..), .. }));
        let (stride, spacing) = if is_column { (1, length) } else { (ty.size(), 1) };
        if let Some(at) = index.known().map(|word| word.0 as usize).filter(|&at| at < length) {
            return Ok(owner.spaced(ty, at * stride, spacing));
        }
        let pitch = owner.pitch();
        if pitch.is_none() {
            owner = self.load(&owner)?.into();
        }
        owner.subscripts.push(Subscript { index, length, stride: stride * pitch.unwrap_or(1) });
        Ok(owner.spaced(ty, 0, spacing))
    }
}
