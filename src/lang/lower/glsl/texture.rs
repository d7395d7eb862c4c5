//! GLSL's texture functions. Their signatures have vouched for the arguments.

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Access, Expression, Level};
use crate::lang::lower::Lowering;
use crate::lang::lower::read::{Bound, Lookup, Spot};
use crate::lang::lower::wire::{Typed, Wire};
use crate::lang::token::Span;
use crate::lang::types::Scalar;
use crate::math::Lane;

#[derive(Clone, Copy)]
pub enum Query {
    Sample(Lookup),
    Projected(Lookup),
    Texel,
    Gather,
    Size,
    Levels,
    LevelOfDetail,
}

impl<'a> Lowering<'a> {
    /// If the shader picks the sampler out of an array as it runs, each one is read.
    pub(in crate::lang::lower) fn query_texture(
        &mut self,
        query: Query,
        mut values: Vec<Typed<'a>>,
        span: Span,
    ) -> Result<Typed<'a>> {
        let sampler = self.code().expression(values[0].parts[0].value).clone();
        let Expression::Pick(index, samplers) = sampler else {
            return self.query_one(query, values, span);
        };
        let mut results = Vec::new();
        for sampler in samplers {
            self.spend(16)?;
            values[0].parts[0] = self.emit(|_| sampler);
            results.push(self.query_one(query, values.clone(), span)?);
        }
        let part = |at: usize| {
            let choices: Vec<_> = results.iter().map(|result| result.parts[at].value).collect();
            self.emit(|code| code.pick(index, &choices))
        };
        Ok(Typed {
            ty: results[0].ty.clone(),
            parts: (0..results[0].parts.len()).map(part).collect(),
        })
    }

    fn query_one(&self, query: Query, mut values: Vec<Typed<'a>>, span: Span) -> Result<Typed<'a>> {
        let texture = self.bound(&values.remove(0), Some(span))?;
        let integers =
            |sizes: &[Wire<'a>]| Typed::vector(Scalar::Int, sizes.iter().map(|size| size.chop()));
        match query {
            Query::Sample(lookup) => {
                let place = values.remove(0).parts;
                self.sample(&texture, place, lookup, values)
            }
            Query::Projected(lookup) => {
                texture.refuse_cube()?;
                let place = values.remove(0).parts;
                let divided = place.iter().map(|part| part.div(place[place.len() - 1]));
                self.sample(&texture, divided.take(texture.axes()).collect(), lookup, values)
            }
            Query::Texel => self.fetch_texel(&texture, values),
            Query::Gather => self.gather_channel(&texture, values),
            Query::Size => {
                let sizes = self.sizes(&texture, self.whole(values.remove(0), 1)?[0])?;
                Ok(integers(&sizes[..texture.sides()]))
            }
            Query::Levels => Ok(integers(&self.sizes(&texture, self.constant(0.0))?[3..])),
            Query::LevelOfDetail => {
                let level = Level::Automatic { bias: self.constant(0.0).value };
                let spot = Spot { place: values.remove(0).parts, offset: None, level };
                Ok(Typed::floats(
                    self.read(&texture, Access::LevelOfDetail, spot)?.into_iter().take(2),
                ))
            }
        }
    }

    pub(in crate::lang::lower) fn is_upside_down(&self, texture: &Bound) -> bool {
        self.frame.dialect.has_y_down()
            && texture.axes() > 1
            && !texture.dimension.shape().is_cube()
    }

    /// Turns a spot whose second coordinate runs down from `top` into one that runs up.
    fn turn_over(&self, place: &mut [Wire<'a>], offset: &mut Option<Typed<'a>>, top: Wire<'a>) {
        place[1] = top.sub(place[1]);
        if let Some(offset) = offset {
            offset.parts[1] = self.constant(0).int_sub(offset.parts[1]);
        }
    }

    /// `rest` is what `lookup` needs, then perhaps an offset, and then perhaps a bias.
    fn sample(
        &self,
        texture: &Bound,
        mut place: Vec<Wire<'a>>,
        lookup: Lookup,
        mut rest: Vec<Typed<'a>>,
    ) -> Result<Typed<'a>> {
        let mut level = self.level(texture, lookup, &mut rest)?;
        if let Some(bias) = rest.pop_if(|last| last.ty.part(0) == Some(Scalar::Float)) {
            level = Level::Automatic { bias: bias.parts[0].value };
        }
        let mut offset = rest.pop();
        if self.is_upside_down(texture) {
            self.turn_over(&mut place, &mut offset, self.constant(1.0));
        }
        self.color(texture, Access::Sample, Spot { place, offset, level })
    }

    fn fetch_texel(&self, texture: &Bound, mut values: Vec<Typed<'a>>) -> Result<Typed<'a>> {
        texture.refuse_cube()?;
        let mut place = values.remove(0).into_floats(texture.dimension.coordinates())?;
        let level = Level::Explicit(values.remove(0).into_scalar(Scalar::Float)?.value);
        let mut offset = values.pop();
        if self.is_upside_down(texture) {
            let spot = Spot { place: Vec::new(), offset: None, level };
            let height = self.read(texture, Access::Size, spot)?[1];
            self.turn_over(&mut place, &mut offset, height.sub(1.0));
        }
        self.color(texture, Access::Load, Spot { place, offset, level })
    }

    fn gather_channel(&self, texture: &Bound, mut values: Vec<Typed<'a>>) -> Result<Typed<'a>> {
        let mut place = values.remove(0).parts;
        let channel = match values.pop_if(|last| last.parts.len() == 1) {
            None => Some(0),
            Some(channel) => channel.parts[0].known().map(|word| word.0).filter(|&at| at < 4),
        };
        let channel = channel
            .ok_or_else(|| Diagnostic::error("the channel must be a constant from 0 to 3"))?;
        let (mut offset, is_upside_down) = (values.pop(), self.is_upside_down(texture));
        if is_upside_down {
            self.turn_over(&mut place, &mut offset, self.constant(1.0));
        }
        let mut texels = self.gather(texture, channel as usize, &place, offset.as_slice())?;
        if is_upside_down {
            texels.parts.reverse();
        }
        Ok(texels)
    }
}
