//! Conversions between types. Those of a `Typed` are as lax as Cg's; a dialect may allow fewer.

use std::fmt::Display;

use super::Lowering;
use super::rank::{Rank, promotion, rank};
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::Expression;
use crate::lang::types::{Form, Numeric, Scalar, Type};
use crate::math::Lane;

pub fn convert_scalar(wire: Wire, from: Scalar, to: Scalar) -> Wire {
    match (from, to) {
        (Scalar::Bool, Scalar::Float) => wire.and(1.0),
        (Scalar::Bool, Scalar::Int | Scalar::Uint) => wire.and(1),
        (Scalar::Int | Scalar::Uint, Scalar::Bool) => wire.int_equal(0).not(),
        (Scalar::Int, Scalar::Float) => wire.int_to_float(),
        (Scalar::Uint, Scalar::Float) => wire.uint_to_float(),
        (Scalar::Float, Scalar::Bool) => wire.not_equal(0.0),
        (Scalar::Float, Scalar::Int) => wire.float_to_int(),
        (Scalar::Float, Scalar::Uint) => wire.float_to_uint(),
        _ => wire,
    }
}

/// The type that operands meet in, whose kind is `least` or a later one.
pub fn common_type<'t>(
    types: impl IntoIterator<Item = &'t Type>,
    least: Scalar,
) -> Result<Numeric> {
    let start = Numeric::literal(least);
    types.into_iter().try_fold(start, |common, ty| {
        let &Type::Numeric(next) = ty else {
            return Err(Diagnostic::error(format!("expected numbers, found `{ty}`")));
        };
        let form = (common.form.common(next.form))
            .ok_or_else(|| Diagnostic::error(format!("cannot combine `{common}` with `{next}`")))?;
        Ok(Numeric::computed(common.scalar.max(next.scalar), form, &[common, next]))
    })
}

/// Which part of `from` each part of a cast's result comes from: a scalar fills anything, a matrix
/// keeps its top left corner, and otherwise parts are taken in order. `None` if there are too few.
pub fn cast_sources(from: &Type, to: &Type) -> Option<impl Iterator<Item = usize> + use<>> {
    let matrix = |ty: &Type| match *ty {
        Type::Numeric(Numeric { form: Form::Matrix(rows, columns), .. }) => Some((rows, columns)),
        _ => None,
    };
    let (columns, stride) = match (matrix(from), matrix(to)) {
        _ if from.size() == 1 => (1, 0),
        _ if from.size() < to.size() => return None,
        (Some(whole), Some((rows, columns))) if rows <= whole.0 && columns <= whole.1 => {
            (columns, whole.1)
        }
        (Some((2.., 2..)), Some(_)) if from.size() != to.size() => return None,
        _ => (1, 1),
    };
    Some((0..to.size()).map(move |index| index / columns * stride + index % columns))
}

impl<'a> Typed<'a> {
    /// An implicit conversion.
    pub fn to(self, ty: &Type) -> Result<Self> {
        let fills_struct = self.parts.len() == 1 && matches!(ty, Type::Struct(_));
        if rank(&self.ty, ty).is_none() && !fills_struct {
            return Err(mismatch(&self.ty, ty));
        }
        self.cast(ty)
    }

    pub fn into_parts(self, numeric: Numeric) -> Result<Vec<Wire<'a>>> {
        Ok(self.to(&Type::Numeric(numeric))?.parts)
    }

    pub fn into_floats(self, length: usize) -> Result<Vec<Wire<'a>>> {
        self.into_parts(Numeric::new(Scalar::Float, Form::of_length(length)))
    }

    pub fn into_scalar(self, scalar: Scalar) -> Result<Wire<'a>> {
        Ok(self.into_parts(Numeric::new(scalar, Form::Scalar))?[0])
    }

    /// Changes the kind and keeps the form.
    pub fn into_kind(self, scalar: Scalar) -> Result<Self> {
        let own = self.numeric()?;
        self.cast(&Type::Numeric(Numeric::computed(scalar, own.form, &[own])))
    }

    /// An explicit conversion.
    pub fn cast(self, ty: &Type) -> Result<Self> {
        if self.ty == *ty {
            return Ok(self);
        }
        let sources = cast_sources(&self.ty, ty).ok_or_else(|| mismatch(&self.ty, ty))?;
        let mut last = None;
        let part = |(at, to): (usize, _)| {
            if last.is_none_or(|(key, _)| key != (at, to)) {
                last = Some(((at, to), convert_part(self.parts[at], self.ty.part(at), to)?));
            }
            last.map(|(_, wire)| wire)
        };
        let parts: Option<_> = sources.zip(ty.parts()).map(part).collect();
        Ok(Self { ty: ty.clone(), parts: parts.ok_or_else(|| mismatch(&self.ty, ty))? })
    }

    /// Pours the parts of `items`, in order, into a value of type `ty`.
    pub fn assemble(ty: &Type, items: &[Self]) -> Result<Self> {
        let (wanted, given) = (ty.size(), items.iter().map(|item| item.parts.len()).sum::<usize>());
        if wanted != given {
            return Err(Diagnostic::error(format!(
                "`{ty}` needs {wanted} numbers, but this has {given}"
            )));
        }
        let sources = items.iter().flat_map(|item| item.parts.iter().zip(item.ty.parts()));
        let parts = sources.zip(ty.parts()).map(|((&wire, from), to)| convert_part(wire, from, to));
        let parts = parts.collect::<Option<_>>();
        let parts =
            parts.ok_or_else(|| Diagnostic::error("a texture or sampler is not a number"))?;
        Ok(Self { ty: ty.clone(), parts })
    }
}

impl<'a> Lowering<'a> {
    /// `None` if the dialect has no such implicit conversion.
    pub(super) fn rank(&self, from: &Type, to: &Type) -> Option<Rank> {
        if self.frame.dialect.converts_freely() { rank(from, to) } else { promotion(from, to) }
    }

    /// An implicit conversion, if the dialect has it.
    pub(super) fn convert(&self, value: Typed<'a>, ty: &Type) -> Result<Typed<'a>> {
        if !self.frame.dialect.converts_freely() && promotion(&value.ty, ty).is_none() {
            return Err(self.mismatch(&value.ty, ty));
        }
        value.to(ty)
    }

    pub(super) fn scalar(&self, value: Typed<'a>, scalar: Scalar) -> Result<Wire<'a>> {
        Ok(self.convert(value, &Type::vector(scalar, 1))?.parts[0])
    }

    /// An index, a length or a label, which may be signed or not.
    pub(super) fn integer(&mut self, expression: &'a Expression) -> Result<Wire<'a>> {
        let value = self.value(expression)?;
        let kind = if value.ty.is_like(&Type::vector(Scalar::Uint, 1)) {
            Scalar::Uint
        } else {
            Scalar::Int
        };
        self.texts.locate(expression.span, self.scalar(value, kind))
    }

    pub(super) fn mismatch(&self, from: &Type, to: &Type) -> Diagnostic {
        mismatch(&self.type_name(from), &self.type_name(to))
    }
}

fn mismatch(from: &dyn Display, to: &dyn Display) -> Diagnostic {
    Diagnostic::error(format!("cannot convert `{from}` to `{to}`"))
}

pub fn convert_part(wire: Wire, from: Option<Scalar>, to: Option<Scalar>) -> Option<Wire> {
    match (from, to) {
        (Some(from), Some(to)) => Some(convert_scalar(wire, from, to)),
        (None, None) => Some(wire),
        // `(Material)0` leaves its textures unset.
        (Some(_), None) => wire.known().filter(|word| word.0 == 0).map(|_| wire),
        (None, Some(_)) => None,
    }
}
