//! From a scene to frames, each a pure function of its index. It draws, and never reads a file.

mod crossfade;
mod feedback;
mod framing;
mod glance;
mod grab;
mod layer;
mod period;
mod probe;
mod take;
mod texture;

use std::sync::Arc;

use glam::DAffine2;
use rayon::prelude::*;

use self::crossfade::{Envelope, combine};
pub use self::feedback::start_buffers;
pub use self::framing::frame_as_drawn;
pub use self::glance::{Glance, glance};
use self::layer::{LayerClip, turn_of};
pub use self::period::period;
pub use self::probe::look_alike;
pub use self::take::Take;
pub use self::texture::straight;
use crate::diagnostic::Result;
use crate::ir::Bound;
use crate::math::GOLDEN_STEP;
use crate::picture::{Frame, Strip};
use crate::raster::{Drawn, Placement, Renderer, Target};
use crate::recipe::LayerBlend;
use crate::scene::{Instant, Lighting, Map, Scene};

/// How many moments tell what a crossfade's pixels do over time.
const ENVELOPE_MOMENTS: u32 = 12;

/// One map of a scene in one direction, compiled.
#[derive(Clone)]
pub struct Clip {
    scene: Arc<Scene>,
    map: Map,
    direction: usize,
    canvas: Canvas,
    /// `None` for a stack with nothing behind its layers.
    renderer: Option<Arc<Renderer>>,
    layers: Vec<LayerClip>,
    envelope: Option<Arc<Envelope>>,
}

/// The pixels that a scene is drawn on.
#[derive(Clone, Copy)]
struct Canvas {
    size: [usize; 2],
    samples: usize,
    /// From the scene's picture to these pixels, each from -1 to 1.
    transform: DAffine2,
    /// Each moment brings a transform of its own.
    animated: bool,
    is_layer: bool,
    /// As these pixels see it.
    lighting: Lighting,
}

/// Where one picture lands on its canvas.
#[derive(Clone, Copy)]
struct Landing<'a> {
    transform: DAffine2,
    /// The layers that it lands on, if it grabs them.
    behind: Option<&'a Frame>,
    strip: Option<Strip>,
}

impl Canvas {
    fn landing(self) -> Landing<'static> {
        Landing { transform: self.transform, behind: None, strip: None }
    }
}

impl Clip {
    pub fn new(scene: &Arc<Scene>, map: Map) -> Result<Self> {
        Self::lit(scene, map, map.lighting())
    }

    pub fn lit(scene: &Arc<Scene>, map: Map, lighting: Lighting) -> Result<Self> {
        let (size, samples) = (scene.stage.size, scene.stage.samples);
        Self::on(
            scene,
            map,
            Canvas {
                size,
                samples,
                transform: DAffine2::IDENTITY,
                animated: false,
                is_layer: false,
                lighting,
            },
        )
    }

    fn on(scene: &Arc<Scene>, map: Map, canvas: Canvas) -> Result<Self> {
        let layers = (0..scene.layers.len()).into_par_iter();
        let layers: Vec<_> =
            layers.map(|index| LayerClip::new(scene, index, map, canvas)).collect();
        let layers = layers.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let mut clip = Self {
            scene: scene.clone(),
            map,
            direction: 0,
            canvas,
            renderer: None,
            layers,
            envelope: None,
        };
        let take = clip.take(canvas.landing());
        if scene
            .stage
            .draws
            .iter()
            .any(|draw| draw.material.passes.values().any(|it| !it.is_empty()))
        {
            let Canvas { size: [width, height], samples, .. } = canvas;
            clip.renderer =
                Some(take.compile(Target { width, height, samples, ..take.target() })?.into());
        }
        // What moves across the canvas has no mean at a pixel.
        if scene.timeline.crossfade() > 0.0 && map.is_light() && !canvas.animated {
            clip.envelope = Some(clip.measure_envelope()?.into());
        }
        Ok(clip)
    }

    /// It shares all that is compiled.
    pub fn facing(&self, direction: usize) -> Result<Self> {
        let mut clip = self.clone();
        let turns = self.scene.stages().iter().any(|(it, _)| it.camera.directions().count() > 1);
        if turns && direction != self.direction {
            clip.direction = direction;
            for layer in &mut clip.layers {
                layer.clip = layer.clip.facing(direction)?;
            }
            if clip.envelope.is_some() {
                clip.envelope = Some(clip.measure_envelope()?.into());
            }
        }
        Ok(clip)
    }

    pub fn frame(&self, index: usize) -> Result<Drawn> {
        self.at(index as f64)
    }

    /// The true picture at any point of playback, counted in frames.
    pub fn at(&self, index: f64) -> Result<Drawn> {
        self.exposed(index, self.canvas.landing())
    }

    /// Whether [`Self::strip`] may be asked for less than the whole.
    pub fn has_strips(&self) -> bool {
        self.renderer.is_some()
            && self.layers.is_empty()
            && self.envelope.is_none()
            && !self.grabs()
    }

    pub fn strip(&self, index: f64, strip: Strip) -> Result<Drawn> {
        self.exposed(index, Landing { strip: Some(strip), ..self.canvas.landing() })
    }

    /// The picture after so many seconds of playback. An `endless` one is never wrapped or held.
    /// It gives the progress that it shows too.
    pub fn after(&self, elapsed: f64, endless: bool) -> Result<(Drawn, f64)> {
        self.playing(elapsed, endless, self.canvas.landing())
    }

    fn playing(&self, elapsed: f64, endless: bool, landing: Landing) -> Result<(Drawn, f64)> {
        let timeline = &self.scene.timeline;
        let index = timeline.index_at(elapsed);
        if endless {
            let progress = timeline.progress(timeline.fraction(index));
            return Ok((self.compose(progress, landing)?, progress));
        }
        Ok((self.exposed(index, landing)?, timeline.progress_at(index)))
    }

    fn exposed(&self, index: f64, landing: Landing) -> Result<Drawn> {
        let instants = self.scene.timeline.exposure(index);
        let mut mean = self.instant(instants[0], landing)?;
        for (&instant, count) in instants[1..].iter().zip(2u16..) {
            mix(&mut mean, &self.instant(instant, landing)?, 1.0 / f32::from(count));
        }
        Ok(mean)
    }

    /// What the effect itself shows at an index, even past the clip's end: with no wrapping round,
    /// crossfade or blur.
    pub fn unlooped(&self, index: f64, strip: Strip) -> Result<Drawn> {
        let timeline = &self.scene.timeline;
        let landing = Landing { strip: Some(strip), ..self.canvas.landing() };
        self.compose(timeline.progress(timeline.fraction(index)), landing)
    }

    fn instant(&self, Instant { progress, fading }: Instant, landing: Landing) -> Result<Drawn> {
        let Some((beyond, weight)) = fading else { return self.compose(progress, landing) };
        let other = self.compose(beyond, landing)?;
        if weight == 1.0 {
            return Ok(other);
        }
        let mut drawn = self.compose(progress, landing)?;
        match &self.envelope {
            Some(envelope) => envelope.blend(&mut drawn.frame, &other.frame, weight),
            None => mix(&mut drawn, &other, weight),
        }
        Ok(drawn)
    }

    /// The effect at a fraction of its duration, whatever the timeline.
    pub fn draw(&self, progress: f64) -> Result<Drawn> {
        self.compose(progress, self.canvas.landing())
    }

    fn compose(&self, progress: f64, landing: Landing) -> Result<Drawn> {
        let [width, height] = self.canvas.size;
        let mut drawn = match &self.renderer {
            Some(renderer) => self.take(landing).draw(renderer, progress)?,
            None => {
                Drawn { frame: Frame::clear(width, height), nan_samples: 0, clipped_samples: 0 }
            }
        };
        for layer in &self.layers {
            layer.draw_over(&mut drawn, &self.scene, progress, landing)?;
        }
        Ok(drawn)
    }

    fn take<'a>(&'a self, Landing { transform, behind, strip }: Landing<'a>) -> Take<'a> {
        let Canvas { size, animated, is_layer, lighting, .. } = self.canvas;
        let own = self.scene.stage.size;
        let fills = !animated && size == own && transform.abs_diff_eq(DAffine2::IDENTITY, 1e-9);
        let placement =
            (!fills).then(|| Bound { value: Placement::new(transform, own, size), animated });
        Take {
            placement,
            lighting: lighting.within(turn_of(transform, size).as_mat2()),
            direction: self.direction,
            is_layer,
            behind,
            strip,
            ..Take::of(&self.scene, self.map)
        }
    }

    /// Whether it reads what it is drawn over.
    fn grabs(&self) -> bool {
        let draws = self.scene.stages().into_iter().flat_map(|(stage, _)| &stage.draws);
        let mut passes = draws.flat_map(|draw| draw.material.passes.get(&self.map)).flatten();
        passes.any(|pass| !pass.grabs.is_empty())
    }

    /// The way to lay its frames over others that is nearest to what its passes do.
    fn blend(&self) -> LayerBlend {
        let filters =
            self.layers.is_empty() && self.renderer.as_deref().is_some_and(Renderer::only_filters);
        if filters { LayerBlend::Multiply } else { LayerBlend::Normal }
    }

    fn measure_envelope(&self) -> Result<Envelope> {
        let timeline = &self.scene.timeline;
        let draw = |moment: u32| {
            let fraction = (f64::from(moment) * GOLDEN_STEP).fract();
            self.draw(timeline.progress(fraction * (1.0 + timeline.crossfade())))
                .map(|drawn| drawn.frame)
        };
        let mut envelope = Envelope::new(draw(0)?);
        for first in (1..ENVELOPE_MOMENTS).step_by(4) {
            let moments = (first..ENVELOPE_MOMENTS.min(first + 4)).into_par_iter();
            for frame in moments.map(draw).collect::<Vec<_>>() {
                envelope.add(&frame?);
            }
        }
        Ok(envelope)
    }
}

fn mix(drawn: &mut Drawn, other: &Drawn, weight: f32) {
    combine(&mut drawn.frame, &other.frame, |a, b| a + (b - a) * weight);
    drawn.nan_samples = drawn.nan_samples.max(other.nan_samples);
    drawn.clipped_samples = drawn.clipped_samples.max(other.clipped_samples);
}
