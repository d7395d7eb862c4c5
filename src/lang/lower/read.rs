//! Texture reads, as every dialect's functions end in them.

use super::Lowering;
use super::reference::chosen_at_run_time;
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Access, Level, SamplerChoice, TextureRead, Value};
use crate::lang::token::Span;
use crate::lang::types::{Dimension, Object, Scalar, Type};
use crate::math::Lane;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Plain,
    Level,
    Bias,
    Gradient,
    Projected,
}

/// A texture with the sampler that it is read through.
pub struct Bound {
    pub name: String,
    pub dimension: Dimension,
    channels: usize,
    pub sampler: SamplerChoice,
    span: Option<Span>,
}

impl Bound {
    pub fn axes(&self) -> usize {
        self.dimension.axes()
    }

    /// How many numbers its size has.
    pub fn sides(&self) -> usize {
        self.dimension.coordinates() - usize::from(self.dimension.shape().is_cube())
    }

    pub fn refuse_cube(&self) -> Result<()> {
        if self.dimension.shape().is_cube() {
            return Err(Diagnostic::error("this is not supported on a cubemap"));
        }
        Ok(())
    }
}

/// Where a texture is read.
pub struct Spot<'a> {
    /// An array's layer comes last.
    pub place: Vec<Wire<'a>>,
    pub offset: Option<Typed<'a>>,
    pub level: Level,
}

impl<'a> Lowering<'a> {
    pub(super) fn object_name(&self, object: &Typed) -> Result<String> {
        match object.ty {
            Type::Object(Object::Unsupported(name)) => {
                return Err(Diagnostic::error(format!("`{name}` is not supported")));
            }
            Type::Object(_) => {}
            ref other => {
                return Err(Diagnostic::error(format!(
                    "expected a texture or a sampler, found `{other}`"
                )));
            }
        }
        let number = object.parts[0].known().ok_or_else(chosen_at_run_time)?.0 as usize;
        let name = self.objects.get(number.wrapping_sub(1)).cloned();
        name.ok_or_else(|| Diagnostic::error("this texture or sampler was never assigned"))
    }

    pub(super) fn bound(&self, texture: &Typed, span: Option<Span>) -> Result<Bound> {
        let (dimension, channels) = match texture.ty {
            Type::Object(Object::Texture(dimension, channels)) => (dimension, channels),
            _ => (Dimension::Plane, 4),
        };
        Ok(Bound {
            name: self.object_name(texture)?,
            dimension,
            channels,
            sampler: SamplerChoice::Own,
            span,
        })
    }

    fn triple(&self, texture: &Bound, parts: &[Wire<'a>], filler: f32) -> [Value; 3] {
        let parts = &parts[..texture.axes().min(parts.len())];
        [0, 1, 2].map(|axis| parts.get(axis).copied().unwrap_or(self.constant(filler)).value)
    }

    pub(super) fn read(
        &self,
        texture: &Bound,
        access: Access,
        spot: Spot<'a>,
    ) -> Result<[Wire<'a>; 4]> {
        let Spot { place, offset, level } = spot;
        let offset = offset.map(|offset| {
            texture.refuse_cube()?;
            self.whole(offset, texture.axes())
        });
        // An axis that the texture lacks has one texel.
        let filler = match access {
            Access::Load => 0.0,
            Access::Size => 1.0,
            _ => 0.5,
        };
        let read = TextureRead {
            access,
            texture: texture.name.clone(),
            shape: texture.dimension.shape(),
            sampler: texture.sampler.clone(),
            from_top: self.is_upside_down(texture),
            coordinates: self.triple(texture, &place, filler),
            layer: place.get(texture.axes()).copied().unwrap_or(self.constant(0.0)).value,
            offset: self.triple(texture, &offset.transpose()?.unwrap_or_default(), 0.0),
            level: match level {
                // Vertices have no derivatives.
                Level::Automatic { bias } if self.discarded.is_none() => Level::Explicit(bias),
                _ => level,
            },
            place: texture.span.map(|span| self.texts.place(span)),
        };
        let channels = self.code().read(read);
        Ok(channels.map(|channel| self.emit(|_| channel)))
    }

    pub(super) fn color(
        &self,
        texture: &Bound,
        access: Access,
        spot: Spot<'a>,
    ) -> Result<Typed<'a>> {
        Ok(Typed::floats(self.read(texture, access, spot)?.into_iter().take(texture.channels)))
    }

    /// An argument that is declared as integers.
    pub(super) fn whole(&self, argument: Typed<'a>, count: usize) -> Result<Vec<Wire<'a>>> {
        Ok(argument.into_floats(count)?.into_iter().map(Lane::trunc).collect())
    }

    /// Takes from the front of `rest` the arguments that choose the mip level.
    pub(super) fn level(
        &self,
        texture: &Bound,
        lookup: Lookup,
        rest: &mut Vec<Typed<'a>>,
    ) -> Result<Level> {
        Ok(match lookup {
            Lookup::Plain | Lookup::Projected => {
                Level::Automatic { bias: self.constant(0.0).value }
            }
            Lookup::Bias => {
                Level::Automatic { bias: rest.remove(0).into_scalar(Scalar::Float)?.value }
            }
            Lookup::Level => Level::Explicit(rest.remove(0).into_scalar(Scalar::Float)?.value),
            Lookup::Gradient => {
                let mut slope = || {
                    rest.remove(0)
                        .into_floats(texture.axes())
                        .map(|parts| self.triple(texture, &parts, 0.0))
                };
                Level::Gradient(slope()?, slope()?)
            }
        })
    }

    /// There may be one offset for all four texels, or one for each.
    pub(super) fn gather(
        &self,
        texture: &Bound,
        channel: usize,
        place: &[Wire<'a>],
        offsets: &[Typed<'a>],
    ) -> Result<Typed<'a>> {
        if matches!(texture.dimension, Dimension::Line | Dimension::Volume) {
            let object = self.type_name(&Type::Object(Object::Texture(texture.dimension, 4)));
            return Err(Diagnostic::error(format!("a `{object}` cannot be gathered from")));
        }
        let level = Level::Explicit(self.constant(0.0).value);
        let gather = |offset: Option<&Typed<'a>>| {
            let spot = Spot { place: place.to_vec(), offset: offset.cloned(), level };
            self.read(texture, Access::Gather(channel), spot)
        };
        Ok(Typed::floats(match offsets.len() {
            0 | 1 => gather(offsets.first())?.to_vec(),
            4 => (0..4).map(|at| Ok(gather(offsets.get(at))?[at])).collect::<Result<_>>()?,
            given => {
                return Err(Diagnostic::error(format!("expected 1 or 4 offsets, found {given}")));
            }
        }))
    }

    /// As [`Access::Size`] gives them. A solid colour is as large as its texel size says.
    pub(super) fn sizes(&self, texture: &Bound, level: Wire<'a>) -> Result<[Wire<'a>; 4]> {
        let side =
            |component| self.uniform_float(&format!("{}_TexelSize", texture.name), 0, component);
        let place = vec![side(2), side(3)];
        self.read(
            texture,
            Access::Size,
            Spot { place, offset: None, level: Level::Explicit(level.value) },
        )
    }
}
