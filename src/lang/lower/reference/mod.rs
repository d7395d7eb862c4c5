//! Storage, and views of its parts.

mod select;

use std::rc::Rc;

use super::Lowering;
use super::convert::{cast_sources, convert_part};
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Variable;
use crate::lang::token::Name;
use crate::lang::types::{Scalar, Type};
use crate::math::Lane;

#[derive(Clone, Copy)]
enum Slot<'a> {
    Fixed(Wire<'a>),
    Variable(Variable),
    /// Indexes `Lowering::object_variables`.
    Object(usize),
}

/// An index that is not known until the shader runs.
#[derive(Clone, Copy)]
struct Subscript<'a> {
    index: Wire<'a>,
    length: usize,
    stride: usize,
}

/// Where one part of a swizzle or a cast is stored.
#[derive(Clone, Copy)]
struct Source {
    /// From the reference's `start`.
    offset: usize,
    /// The kind that is stored, which a cast may show as another.
    kind: Option<Scalar>,
}

#[derive(Clone)]
pub struct Reference<'a> {
    pub ty: Type,
    slots: Rc<[Slot<'a>]>,
    start: usize,
    /// `None` if the parts lie in a row, and are of the kinds that `ty` says.
    view: Option<Vec<Source>>,
    subscripts: Vec<Subscript<'a>>,
}

impl<'a> From<Typed<'a>> for Reference<'a> {
    fn from(value: Typed<'a>) -> Self {
        Self::new(value.ty, value.parts.into_iter().map(Slot::Fixed).collect())
    }
}

impl<'a> Reference<'a> {
    fn new(ty: Type, slots: Rc<[Slot<'a>]>) -> Self {
        Self { ty, slots, start: 0, view: None, subscripts: Vec::new() }
    }

    pub fn is_constant(&self) -> bool {
        self.slots.iter().all(|slot| matches!(slot, Slot::Fixed(wire) if wire.known().is_some()))
    }

    fn source(&self, part: usize) -> Source {
        match &self.view {
            Some(view) => view[part],
            None => Source { offset: part, kind: self.ty.part(part) },
        }
    }

    fn narrow(self, ty: Type, first_part: usize) -> Self {
        match self.view {
            Some(_) => {
                let parts: Vec<_> = (first_part..first_part + ty.size()).collect();
                self.select(ty, &parts)
            }
            None => Self { ty, start: self.start + first_part, ..self },
        }
    }

    fn select(self, ty: Type, parts: &[usize]) -> Self {
        let view: Vec<_> = parts.iter().map(|&part| self.source(part)).collect();
        let first = view.first().map_or(0, |source| source.offset);
        let is_plain = (view.iter().enumerate())
            .all(|(part, source)| source.offset == first + part && source.kind == ty.part(part));
        match is_plain {
            true => Self { ty, start: self.start + first, view: None, ..self },
            false => Self { ty, view: Some(view), ..self },
        }
    }

    pub fn field(&self, name: Name) -> Option<Self> {
        let Type::Struct(layout) = &self.ty else { return None };
        let member = layout.members.iter().rfind(|member| member.name == name)?;
        Some(self.clone().narrow(member.ty.clone(), member.offset))
    }

    /// `None` unless `base` is this struct or one of its bases.
    pub fn as_base(&self, base: &Type) -> Option<Self> {
        self.ty.generations_from(base).map(|_| self.clone().narrow(base.clone(), 0))
    }

    /// The same storage through a cast. `None` if the cast's result is only a value.
    pub fn seen_as(&self, ty: &Type) -> Option<Self> {
        let is_plain = |part| self.source(part).kind == self.ty.part(part);
        let parts: Vec<_> = cast_sources(&self.ty, ty)?.collect();
        let fits = |(&part, kind): (&usize, Option<Scalar>)| {
            is_plain(part) && self.ty.part(part).is_some() == kind.is_some()
        };
        let is_view = ty.size() <= self.ty.size() && parts.iter().zip(ty.parts()).all(fits);
        is_view.then(|| self.clone().select(ty.clone(), &parts))
    }
}

impl<'a> Lowering<'a> {
    /// New storage, at zero.
    pub(super) fn allocate(&mut self, ty: &Type) -> Result<Reference<'a>> {
        self.spend(4 * ty.size())?;
        let slot = |part: Option<Scalar>| match part {
            Some(_) => Slot::Variable(self.code().variable()),
            None => {
                self.object_variables.push((self.constant(0), self.regions));
                Slot::Object(self.object_variables.len() - 1)
            }
        };
        Ok(Reference::new(ty.clone(), ty.parts().map(slot).collect()))
    }

    /// A home for `value`. What is never written needs no storage.
    pub(super) fn bind(&mut self, value: Typed<'a>, written: bool) -> Result<Reference<'a>> {
        if !written {
            return Ok(value.into());
        }
        let reference = self.allocate(&value.ty)?;
        self.store(&reference, &value)?;
        Ok(reference)
    }

    pub(super) fn zero(&mut self, ty: &Type) -> Result<Typed<'a>> {
        self.spend(ty.size())?;
        Ok(Typed { ty: ty.clone(), parts: vec![self.constant(0); ty.size()] })
    }

    fn spend_on(&mut self, reference: &Reference) -> Result<()> {
        let choices = reference.subscripts.iter().map(|subscript| subscript.length);
        self.spend(choices.product::<usize>() * reference.ty.size())
    }

    pub(super) fn load(&mut self, from: &Reference<'a>) -> Result<Typed<'a>> {
        self.spend_on(from)?;
        let part = |part| {
            let Source { offset, kind } = from.source(part);
            let wire = self.load_slot(&from.slots[from.start + offset..], &from.subscripts);
            convert_part(wire, kind, from.ty.part(part)).unwrap_or(wire)
        };
        Ok(Typed { ty: from.ty.clone(), parts: (0..from.ty.size()).map(part).collect() })
    }

    fn load_slot(&self, slots: &[Slot<'a>], subscripts: &[Subscript<'a>]) -> Wire<'a> {
        let Some((first, rest)) = subscripts.split_first() else {
            return match slots[0] {
                Slot::Fixed(wire) => wire,
                Slot::Variable(variable) => self.emit(|code| code.load(variable)),
                Slot::Object(index) => self.object_variables[index].0,
            };
        };
        let choice = |at| self.load_slot(&slots[at * first.stride..], rest).value;
        let choices: Vec<_> = (0..first.length).map(choice).collect();
        self.emit(|code| code.pick(first.index.value, &choices))
    }

    /// `value` has the reference's type.
    pub(super) fn store(&mut self, to: &Reference<'a>, value: &Typed<'a>) -> Result<()> {
        self.spend_on(to)?;
        // Every start that the subscripts may select, with the mask that says they do.
        let mut starts = vec![(to.start, self.constant(true))];
        for &Subscript { index, length, stride } in &to.subscripts {
            let choices = |(start, mask): (usize, Wire<'a>)| {
                (0..length).map(move |at| {
                    let chosen = index.int_equal(at as u32);
                    let mask = match mask.known().map(bool::from) {
                        Some(true) => chosen,
                        Some(false) => mask,
                        None => mask.and(chosen),
                    };
                    (start + at * stride, mask)
                })
            };
            starts = starts.into_iter().flat_map(choices).collect();
        }
        for (start, mask) in starts {
            for (part, &wire) in value.parts.iter().enumerate() {
                let Source { offset, kind } = to.source(part);
                let slot = to.slots[start + offset];
                let wire = convert_part(wire, to.ty.part(part), kind).unwrap_or(wire);
                let wire = match mask.known() {
                    Some(known) if known.into() => wire,
                    _ => mask.select(wire, self.load_slot(&[slot], &[])),
                };
                self.store_slot(slot, wire)?;
            }
        }
        Ok(())
    }

    fn store_slot(&mut self, slot: Slot<'a>, wire: Wire<'a>) -> Result<()> {
        match slot {
            Slot::Variable(variable) => self.code().store(variable, wire.value),
            Slot::Object(index) => {
                let (held, regions) = &mut self.object_variables[index];
                let changes = held.value != wire.value && held.known() != Some(0.into());
                if changes && *regions != self.regions || wire.known().is_none() {
                    return Err(chosen_at_run_time());
                }
                *held = wire;
            }
            Slot::Fixed(_) => {
                return Err(Diagnostic::error("cannot assign to a constant or a computed value"));
            }
        }
        Ok(())
    }
}

pub fn chosen_at_run_time() -> Diagnostic {
    Diagnostic::error("a texture or sampler cannot be chosen while the shader runs")
        .help("read each texture, and choose between the colours")
}
