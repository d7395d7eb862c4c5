//! A texture read as arithmetic around a [`Fetch`].
//!
//! Wrapping, mip selection, slices and cube faces are ordinary nodes, so they are folded for the
//! texture at hand, shared between reads, and compiled to native code with the rest.

mod axis;

use self::axis::{Axis, Tap};
use super::{Access, Fetch, Node, Term, TextureRead};
use crate::diagnostic::{Diagnostic, Result};
use crate::math::Lane;
use crate::picture::{Channel, CubePoint, Description, Filter, Layout, Sampler, Shape, Wrap};

/// The mip level is `bias`, plus the level that the slopes along x and y call for.
pub struct Footprint<'g> {
    pub slopes: Option<[[Term<'g>; 3]; 2]>,
    pub bias: Term<'g>,
}

/// As in [`TextureRead`].
#[derive(Clone, Copy)]
pub struct Location<'g> {
    pub coordinates: [Term<'g>; 3],
    pub layer: Term<'g>,
    pub offset: [Term<'g>; 3],
}

type Color<'g> = [Term<'g>; 4];

pub fn read<'g>(
    read: &TextureRead,
    texture: &Description,
    location: Location<'g>,
    footprint: Footprint<'g>,
) -> Result<Color<'g>> {
    let (graph, layout) = (footprint.bias.graph(), texture.layout);
    let reader = || TexelFetch {
        texture: graph.texture(&read.texture, texture),
        layout,
        channels: texture.channels,
        sampler: texture.sampler,
        from_top: read.from_top,
        axes: if read.shape == Shape::Volume { 3 } else { 2 },
        location,
        cube: read.shape.is_cube().then(|| CubePoint::toward(location.coordinates)),
    };
    let only_texel = || match texture.sole_color {
        Some(color) => color.map(|channel| graph.constant(channel)),
        None => {
            let zero = graph.constant(0);
            reader().fetch(layout.index(zero, zero, zero, zero), [zero; 2])
        }
    };
    let has_border = !read.shape.is_cube() && texture.sampler.wrap.contains(&Wrap::Border);
    let is_even = layout.size == [1, 1] && layout.slices == 1 && !has_border;
    let [x, y, z] = location.coordinates;
    match read.access {
        Access::Sample if is_even => return Ok(only_texel()),
        Access::Gather(channel) if is_even => return Ok([only_texel()[channel]; 4]),
        Access::Load if texture.is_solid => return Ok(only_texel()),
        Access::Size if texture.is_solid => return Ok([x, y, z, graph.constant(1.0)]),
        Access::LevelOfDetail if texture.is_solid => return Ok([graph.constant(0.0); 4]),
        _ => {}
    }
    let is_the_only_slice = matches!(
        (layout.shape, read.shape),
        (Shape::Flat, Shape::Array | Shape::Volume) | (Shape::Cube, Shape::CubeArray)
    );
    if layout.shape != read.shape && !is_the_only_slice {
        let message = format!(
            "`{}` is read as {}, but it was given {}",
            read.texture, read.shape, layout.shape
        );
        return Err(Diagnostic::error(message).at(read.place.clone()));
    }
    let reader = reader();
    Ok(match read.access {
        Access::Sample => reader.sample(reader.level(footprint)),
        Access::Gather(channel) => reader.gather(channel),
        Access::Load => reader.load(footprint.bias),
        Access::Size => reader.size(footprint.bias),
        Access::LevelOfDetail => {
            let level = reader.level(footprint);
            [clamp(level, layout.levels), level, level, level]
        }
    })
}

struct TexelFetch<'g> {
    texture: u32,
    layout: Layout,
    channels: [Channel; 4],
    sampler: Sampler,
    from_top: bool,
    /// How many it filters along.
    axes: usize,
    location: Location<'g>,
    cube: Option<CubePoint<Term<'g>>>,
}

impl<'g> TexelFetch<'g> {
    /// The mip level that is called for, whether or not it exists.
    fn level(&self, Footprint { slopes, bias }: Footprint<'g>) -> Term<'g> {
        let bias = match self.sampler.mip_bias {
            0 => bias,
            own => bias.add(f32::from(own) / 256.0),
        };
        let Some(slopes) = slopes else { return bias };
        let [x, y] = slopes.map(|slope| {
            let [u, v] = self.cube.map_or([slope[0], slope[1]], |cube| cube.slope(slope));
            let extent = self.layout.extent().map(|side| side as f32);
            let (u, v, w) = (u.mul(extent[0]), v.mul(extent[1]), slope[2].mul(extent[2]));
            let across = u.mul_add(u, v.mul(v));
            if self.axes == 3 { w.mul_add(w, across) } else { across }
        });
        x.greater(y).log2().mul_add(0.5, bias)
    }

    fn sample(&self, level: Term<'g>) -> Color<'g> {
        let level = clamp(level, self.layout.levels);
        if self.sampler.filter != Filter::Trilinear {
            return self.sample_level(level.sub(0.5).ceil());
        }
        lerp(self.sample_level(level.floor()), self.sample_level(level.ceil()), level.frac())
    }

    fn sample_level(&self, level: Term<'g>) -> Color<'g> {
        let level = level.chop();
        let tap = |axis: usize| {
            let (along, at) = (self.axis(axis, level), self.position(axis));
            let at = along.shifted(at, self.location.offset[axis]);
            match self.sampler.filter {
                Filter::Point if self.from_top && axis == 1 => {
                    along.turned(along.nearest(turned(at)))
                }
                Filter::Point => along.nearest(at),
                _ => along.linear(at),
            }
        };
        let (u, v) = (tap(0), tap(1));
        if self.axes == 2 {
            return self.filter(self.slice(), level, u, v);
        }
        let w = tap(2);
        let [near, far] = self.axis(2, level).both(w).map(|slice| self.filter(slice, level, u, v));
        w.covered(lerp(near, far, w.weight))
    }

    fn gather(&self, channel: usize) -> Color<'g> {
        let top = self.constant(0);
        let [columns, rows] = [0, 1].map(|axis| {
            let (along, at) = (self.axis(axis, top), self.position(axis));
            let offset = self.location.offset[axis];
            if self.from_top && axis == 1 {
                let [upper, lower] = along.gathered(turned(at), offset.mul(-1.0));
                return [along.turned(lower), along.turned(upper)];
            }
            along.gathered(at, offset)
        });
        [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(column, row)| {
            self.filter(self.slice(), top, columns[column], rows[row])[channel]
        })
    }

    fn load(&self, level: Term<'g>) -> Color<'g> {
        let Location { coordinates, layer, offset } = self.location;
        let is_within = |at: Term<'g>, size: Term<'g>| at.less(size).and_not(at.less(0.0));
        let whole_level = level.chop();
        let size = [0, 1, 2].map(|axis| self.axis(axis, whole_level).size);
        let [x, y, z] = [0, 1, 2].map(|axis| coordinates[axis].add(offset[axis]));
        let (slice, slices) =
            if self.axes == 3 { (z, size[2]) } else { (layer, self.count(self.layout.slices)) };
        let exists = is_within(level, self.count(self.layout.levels))
            .and(is_within(slice, slices))
            .and(is_within(x, size[0]))
            .and(is_within(y, size[1]));
        let [slice, level, column, row] = [slice, level, x, y].map(|at| at.chop().and(exists));
        let index = self.layout.index(slice, level, column, row);
        self.fetch(index, [self.constant(0); 2]).map(|channel| channel.and(exists))
    }

    /// A level that does not exist has no size.
    fn size(&self, level: Term<'g>) -> Color<'g> {
        let levels = self.count(self.layout.levels);
        let [width, height, depth] = [0, 1, 2].map(|axis| self.axis(axis, level.chop()).size);
        let slices = if self.axes == 3 { depth } else { self.count(self.layout.layers()) };
        let exists = level.less(levels).and_not(level.less(0.0));
        [width.and(exists), height.and(exists), slices.and(exists), levels]
    }

    fn position(&self, axis: usize) -> Term<'g> {
        self.cube.map_or(self.location.coordinates[axis], |cube| cube.uv[axis])
    }

    /// The array's nearest layer, and the cube's face in it.
    fn slice(&self) -> Term<'g> {
        let layer = clamp(self.location.layer, self.layout.layers()).round().chop();
        self.cube.map_or(layer, |cube| layer.int_mul(6).int_add(cube.face))
    }

    fn axis(&self, axis: usize, level: Term<'g>) -> Axis<'g> {
        let wrap = self.cube.is_none().then_some(self.sampler.wrap[axis]);
        Axis::new(self.layout.extent()[axis], level, wrap)
    }

    fn filter(&self, slice: Term<'g>, level: Term<'g>, u: Tap<'g>, v: Tap<'g>) -> Color<'g> {
        let index = self.layout.index(slice, level, u.first, v.first);
        u.covered(v.covered(self.fetch(index, [u.weight, v.weight])))
    }

    fn fetch(&self, index: Term<'g>, weights: [Term<'g>; 2]) -> Color<'g> {
        let graph = index.graph();
        let fetch = graph.add(Node::Fetch(Fetch {
            texture: self.texture,
            index: index.id,
            weights: weights.map(|weight| weight.id),
            coordinates: self.location.coordinates.map(|term| term.id),
        }));
        let texel = [0, 1, 2, 3].map(|channel| graph.add(Node::Channel(fetch.id, channel)));
        self.channels.map(|channel| channel.of(texel, |constant| graph.constant(constant)))
    }

    fn constant(&self, integer: u32) -> Term<'g> {
        self.location.layer.graph().constant(integer)
    }

    fn count(&self, count: u32) -> Term<'g> {
        self.constant(count).int_to_float()
    }
}

/// A coordinate as counted from the other end.
fn turned(at: Term<'_>) -> Term<'_> {
    at.graph().constant(1.0).sub(at)
}

/// Keeps an index among `count` things. NaN gives the first.
fn clamp(index: Term<'_>, count: u32) -> Term<'_> {
    match count {
        1 => index.graph().constant(0.0),
        _ => index.greater(0.0).lesser((count - 1) as f32),
    }
}

fn lerp<'g>(from: Color<'g>, to: Color<'g>, weight: Term<'g>) -> Color<'g> {
    let blend = |from: Term<'g>, to: Term<'g>| {
        if from == to { from } else { to.sub(from).mul_add(weight, from) }
    };
    [0, 1, 2, 3].map(|at| blend(from[at], to[at]))
}
