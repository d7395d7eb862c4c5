//! Texture reads: Cg's functions and the methods of texture objects.

use super::call::Argument;
use super::reference::chosen_at_run_time;
use super::wire::{Typed, Wire};
use super::{Lowering, sampler};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Access, Level, SamplerChoice, TextureRead, Value};
use crate::lang::syntax::Identifier;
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

#[derive(Clone, Copy)]
enum Method {
    Sample(Lookup),
    Gather(usize),
    Load,
    Dimensions,
    LevelOfDetail { clamped: bool },
}

/// With the fewest and the most arguments.
const METHODS: &[(&str, Method, usize, usize)] = &[
    ("Sample", Method::Sample(Lookup::Plain), 2, 3),
    ("SampleLevel", Method::Sample(Lookup::Level), 3, 4),
    ("SampleBias", Method::Sample(Lookup::Bias), 3, 4),
    ("SampleGrad", Method::Sample(Lookup::Gradient), 4, 5),
    ("Gather", Method::Gather(0), 2, 3),
    ("GatherRed", Method::Gather(0), 2, 6),
    ("GatherGreen", Method::Gather(1), 2, 6),
    ("GatherBlue", Method::Gather(2), 2, 6),
    ("GatherAlpha", Method::Gather(3), 2, 6),
    ("Load", Method::Load, 1, 2),
    ("GetDimensions", Method::Dimensions, 1, 5),
    ("CalculateLevelOfDetail", Method::LevelOfDetail { clamped: true }, 2, 2),
    ("CalculateLevelOfDetailUnclamped", Method::LevelOfDetail { clamped: false }, 2, 2),
];

/// A texture with the sampler that it is read through.
pub struct Bound {
    name: String,
    pub dimension: Dimension,
    channels: usize,
    sampler: SamplerChoice,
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
    fn object_name(&self, object: &Typed) -> Result<String> {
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

    /// `tex2D` and its kin.
    pub(super) fn texture_function(
        &mut self,
        dimension: Dimension,
        lookup: Lookup,
        mut values: Vec<Typed<'a>>,
        span: Span,
    ) -> Result<Typed<'a>> {
        let object = values.remove(0);
        let mut texture = self.bound(&object, Some(span))?;
        if object.ty != Type::Object(Object::Sampler)
            && texture.dimension.shape() != dimension.shape()
        {
            let wanted = Object::Texture(dimension, 4);
            return Err(Diagnostic::error(format!("expected a `{wanted}`, found `{}`", object.ty)));
        }
        texture.dimension = dimension;
        let lookup = if values.len() == 3 { Lookup::Gradient } else { lookup };
        let place = values.remove(0);
        let mut coordinates = match lookup {
            Lookup::Plain | Lookup::Gradient => place.into_floats(dimension.coordinates())?,
            // Cg also takes a `float3` here.
            Lookup::Projected if place.parts.len() == 3 => place.into_floats(3)?,
            _ => place.into_floats(4)?,
        };
        let last = coordinates[coordinates.len() - 1];
        if lookup == Lookup::Projected {
            coordinates.iter_mut().for_each(|part| *part = part.div(last));
        }
        values.push(Typed::floats([last]));
        let level = self.level(&texture, lookup, &mut values)?;
        coordinates.truncate(dimension.coordinates());
        self.color(&texture, Access::Sample, Spot { place: coordinates, offset: None, level })
    }

    pub(super) fn texture_method(
        &mut self,
        object: &Typed<'a>,
        name: Identifier,
        arguments: Vec<Argument<'a>>,
    ) -> Result<Typed<'a>> {
        let (mut texture, text) = (self.bound(object, Some(name.span))?, self.spelling(name.name));
        let Some(&(_, method, fewest, most)) = METHODS.iter().find(|row| row.0 == text) else {
            let error = self
                .texts
                .error(name.span, format!("the texture method `{text}` is not supported"));
            return Err(error.suggest(text, METHODS.iter().map(|row| row.0)));
        };
        if !(fewest..=most).contains(&arguments.len()) {
            let given = arguments.len();
            return Err(Diagnostic::error(format!(
                "`{text}` takes {fewest} to {most} arguments, not {given}"
            )));
        }
        let mut values: Vec<_> = arguments.iter().map(|argument| argument.value.clone()).collect();
        match method {
            Method::Dimensions => self.dimensions(&texture, &arguments),
            Method::Load => {
                texture.refuse_cube()?;
                let mut place =
                    self.whole(values.remove(0), texture.dimension.coordinates() + 1)?;
                let level = Level::Explicit(place.remove(place.len() - 1).value);
                self.color(&texture, Access::Load, Spot { place, offset: values.pop(), level })
            }
            Method::Sample(lookup) => {
                let place = self.sampled_place(&mut texture, &mut values)?;
                let level = self.level(&texture, lookup, &mut values)?;
                self.color(&texture, Access::Sample, Spot { place, offset: values.pop(), level })
            }
            Method::Gather(channel) => {
                let place = self.sampled_place(&mut texture, &mut values)?;
                self.gather(&texture, channel, &place, &values)
            }
            Method::LevelOfDetail { clamped } => {
                let place = self.sampled_place(&mut texture, &mut values)?;
                let level = self.level(&texture, Lookup::Plain, &mut values)?;
                let spot = Spot { place, offset: None, level };
                let levels = self.read(&texture, Access::LevelOfDetail, spot)?;
                Ok(Typed::floats([levels[usize::from(!clamped)]]))
            }
        }
    }

    /// Takes the sampler and the coordinates from the front of `values`.
    fn sampled_place(
        &self,
        texture: &mut Bound,
        values: &mut Vec<Typed<'a>>,
    ) -> Result<Vec<Wire<'a>>> {
        let is_declared = |name: &str| {
            self.texts
                .find(name)
                .is_some_and(|name| self.declarations.globals.all(name).next().is_some())
        };
        texture.sampler =
            sampler::choice(&self.object_name(&values.remove(0))?, &texture.name, is_declared);
        values.remove(0).into_floats(texture.dimension.coordinates())
    }

    /// `texture[place]`.
    pub(super) fn texel(&self, object: &Typed<'a>, place: Typed<'a>) -> Result<Typed<'a>> {
        let texture = self.bound(object, None)?;
        texture.refuse_cube()?;
        let place = self.whole(place, texture.dimension.coordinates())?;
        let level = Level::Explicit(self.constant(0.0).value);
        self.color(&texture, Access::Load, Spot { place, offset: None, level })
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

    /// The sizes alone, or a mip level, its sizes and the number of levels.
    fn dimensions(&mut self, texture: &Bound, arguments: &[Argument<'a>]) -> Result<Typed<'a>> {
        let count = texture.sides();
        let (level, outputs) = match arguments.len() {
            given if given == count => (self.constant(0.0), arguments),
            given if given == count + 2 => {
                (self.whole(arguments[0].value.clone(), 1)?[0], &arguments[1..])
            }
            given => {
                let message = format!(
                    "`GetDimensions` takes {count} or {} arguments here, not {given}",
                    count + 2
                );
                return Err(Diagnostic::error(message));
            }
        };
        let sizes = self.sizes(texture, level)?;
        for (output, &size) in outputs.iter().zip(sizes[..count].iter().chain(&sizes[3..])) {
            self.hand_back(&output.storage, Typed::floats([size]))?;
        }
        Ok(Typed::VOID)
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
