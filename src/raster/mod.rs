//! Draws a list of draws into one frame.
//!
//! | Stage | File | Unit of parallel work |
//! |---|---|---|
//! | Run the vertex program | `vertex` | a group of vertices |
//! | Clip, cull and bin triangles | `clip`, `setup` | a group of triangles |
//! | Find covered quads and interpolate | `scan`, `edge`, `interpolate` | a band of rows |
//! | Run the fragment program, test and blend | `shading`, `merge`, `fragment` | the same band |
//! | Average the samples into pixels | `band` | the same band |
//!
//! Depth, stencil and blending are appended to the fragment kernel, so they are specialised and
//! compiled like the shader's own code. Stages that time does not reach run once for all frames.
//!
//! `buffer` draws the one other kind of target: raw floats, for feedback.

mod band;
mod buffer;
mod cell;
mod clip;
mod drawing;
mod edge;
mod fragment;
mod interpolate;
mod merge;
mod placement;
mod scan;
mod setup;
mod shading;
mod vertex;

use crate::diagnostic::Result;
use crate::ir::{Bindings, Bound, Cull, Pass};
use crate::mesh::Stream;
use crate::picture::{Frame, Strip};
use crate::vm::Engine;
use band::Planes;
pub use buffer::BufferRenderer;
pub use drawing::Drawing;
use fragment::FragmentStage;
pub use placement::{PLACEMENT, Placement, to_pixels};
use setup::Geometry;
use vertex::VertexStage;

/// A multiple of every band's height.
pub const STRIP_STEP: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub width: usize,
    pub height: usize,
    /// Along each side of a pixel.
    pub samples: usize,
    /// Whether a fragment's colour may exceed 1.
    pub hdr: bool,
}

impl Target {
    fn size_in_samples(&self) -> [usize; 2] {
        [self.width * self.samples, self.height * self.samples]
    }

    /// Pixel rows in a band: even, so that no quad spans two, and few enough to stay in cache.
    fn band_height(&self) -> usize {
        (8 / self.samples).max(1) * 2
    }

    fn stamp_rows(&self) -> usize {
        self.band_height() * self.samples / 2
    }

    fn stamp_columns(&self) -> usize {
        self.size_in_samples()[0].div_ceil(band::STAMP_WIDTH)
    }

    fn bands(&self) -> usize {
        self.height.div_ceil(self.band_height())
    }
}

/// A frame, and how many fragments went wrong in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawn {
    pub frame: Frame,
    /// NaN in a channel is drawn as 0.
    pub nan_samples: u64,
    /// Colours above 1 that were clamped, because the target is not `hdr`.
    pub clipped_samples: u64,
}

/// Passes over a stream of vertices, with the values and textures that they read.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub passes: &'a [Pass],
    pub stream: Bound<&'a Stream<'a>>,
    pub bindings: &'a dyn Bindings,
}

pub struct Renderer {
    /// For each draw, its passes.
    pipelines: Vec<Vec<Pipeline>>,
    target: Target,
    planes: Planes,
}

struct Pipeline {
    vertex: VertexStage,
    fragment: FragmentStage,
    cull: Cull,
    /// Set when the vertices do not move.
    still: Option<Geometry>,
}

impl Renderer {
    /// Compiles the draws of any one frame. What is not animated in them is compiled in.
    pub fn new(draws: &[Draw], target: Target, engine: Engine) -> Result<Self> {
        let states: Vec<_> = draws.iter().flat_map(|draw| draw.passes).map(|it| it.state).collect();
        let planes = Planes::needed_by(&states);
        let compile = |draw: &Draw, pass: &Pass| {
            let (cull, bindings) = (pass.state.cull, draw.bindings);
            let shading = shading::Shading::new(pass, target, &planes, bindings)?;
            let vertex =
                VertexStage::new(&pass.shader, &shading.varyings, target, bindings, engine)?;
            let is_still = !vertex.is_animated && !draw.stream.animated;
            let still = is_still.then(|| geometry(&vertex, draw, cull, target)).transpose()?;
            let fragment = FragmentStage::new(shading, still.as_ref(), bindings, engine)?;
            Ok(Pipeline { vertex, fragment, cull, still })
        };
        let pipelines =
            draws.iter().map(|draw| draw.passes.iter().map(|pass| compile(draw, pass)).collect());
        Ok(Self { pipelines: pipelines.collect::<Result<_>>()?, target, planes })
    }

    /// Whether the passes only tint what is behind them.
    pub fn only_filters(&self) -> bool {
        self.planes.only_filter
    }

    /// A strip must start at a multiple of [`STRIP_STEP`].
    pub fn start(&self, strip: Option<Strip>) -> Drawing<'_> {
        Drawing::new(self, strip.unwrap_or(Strip::whole(self.target.height)))
    }
}

/// Where a pass puts its vertices, with nothing drawn.
pub struct Positions(VertexStage);

impl Positions {
    pub fn new(pass: &Pass, bindings: &dyn Bindings, target: Target) -> Result<Self> {
        let interpreter = Engine { native: false, ..Engine::default() };
        VertexStage::new(&pass.shader, &[], target, bindings, interpreter).map(Self)
    }

    pub fn is_animated(&self) -> bool {
        self.0.is_animated
    }

    /// In clip space.
    pub fn of(&self, draw: Draw) -> Result<Vec<glam::Vec4>> {
        let vertices = self.0.run(draw.stream.value, draw.bindings)?;
        let position = |vertex| glam::Vec4::from_slice(vertices.row(vertex as u32));
        Ok((0..draw.stream.value.vertices).map(position).collect())
    }
}

fn geometry(vertex: &VertexStage, draw: &Draw, cull: Cull, target: Target) -> Result<Geometry> {
    let stream = draw.stream.value;
    Ok(Geometry::new(vertex.run(stream, draw.bindings)?, stream, cull, target))
}
