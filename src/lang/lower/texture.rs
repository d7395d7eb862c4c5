//! HLSL's texture reads: Cg's functions and the methods of texture objects.

use super::call::Argument;
use super::read::{Bound, Lookup, Spot};
use super::wire::{Typed, Wire};
use super::{Lowering, sampler};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Access, Level};
use crate::lang::syntax::Identifier;
use crate::lang::token::Span;
use crate::lang::types::{Dimension, Object, Type};
use crate::math::Lane;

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

impl<'a> Lowering<'a> {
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
}
