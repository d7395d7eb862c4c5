//! One step of a material's buffers.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Mat4;
use rayon::prelude::*;

use crate::diagnostic::Result;
use crate::ir::{Bindings, Bound, Uniform};
use crate::picture::Texture;
use crate::raster::BufferRenderer;
use crate::scene::{Buffer, Driver, Feedback, Light, Moment, Stage, Timeline, View};

/// Every buffer's picture after one step.
pub struct State {
    pub pictures: Vec<Texture>,
    /// Those of the step before, for the buffers that may discard. Each buffer is two textures that
    /// take turns, so a texel that is not drawn keeps what it held two steps ago.
    spares: Vec<Option<Texture>>,
}

/// How buffers see the clip that they are part of.
#[derive(Clone)]
pub struct Clock {
    timeline: Timeline,
    /// Holds all but the seconds at this progress.
    held_at: Option<f64>,
    camera: View,
    light: Light,
    pub size: [usize; 2],
    zeros: Arc<OnceLock<Texture>>,
}

/// One buffer at one step.
pub struct Inputs<'a> {
    buffer: &'a Buffer,
    moment: Moment<'a>,
    is_held: bool,
    animated_textures: BTreeMap<&'a str, Texture>,
}

pub struct Stepper {
    feedback: Arc<Feedback>,
    clock: Clock,
    /// Empty until the first step.
    renderers: Vec<BufferRenderer>,
}

impl Stepper {
    pub fn new(feedback: Arc<Feedback>, clock: Clock) -> Self {
        Self { feedback, clock, renderers: Vec::new() }
    }

    pub fn step(&mut self, index: usize, before: Option<&State>) -> Result<State> {
        let (buffers, seconds) = (&self.feedback.buffers, index as f64 / self.feedback.rate);
        let mut pictures = before
            .map_or_else(|| vec![self.clock.zeros(); buffers.len()], |it| it.pictures.clone());
        if self.renderers.is_empty() {
            let compile = |buffer: &Buffer| {
                let inputs = self.clock.inputs(buffer, seconds, &pictures)?;
                BufferRenderer::new(&buffer.pass.shader.fragment, self.clock.size, &inputs)
            };
            let compiled: Vec<_> = buffers.par_iter().map(compile).collect();
            self.renderers = compiled.into_iter().collect::<Result<_>>()?;
        }
        let mut spares = Vec::new();
        for (at, (buffer, renderer)) in buffers.iter().zip(&self.renderers).enumerate() {
            let under = before.and_then(|before| before.spares[at].as_ref());
            let drawn = renderer.draw(&self.clock.inputs(buffer, seconds, &pictures)?, under)?;
            spares.push(
                Some(std::mem::replace(&mut pictures[at], drawn)).filter(|_| buffer.may_discard),
            );
        }
        Ok(State { pictures, spares })
    }
}

impl Clock {
    pub fn new(stage: &Stage, timeline: &Timeline, held_at: Option<f64>) -> Self {
        let (camera, light) =
            (stage.camera.at(0.0, 0), Light::at(&stage.light, 0.0, stage.color_space));
        let (timeline, zeros) = (timeline.clone(), Arc::default());
        Self { timeline, held_at, camera, light, size: stage.size, zeros }
    }

    /// What a buffer holds before its first step.
    pub fn zeros(&self) -> Texture {
        let make = || Texture::from_rows(self.size.map(|side| side as u32), |_, _| ());
        self.zeros.get_or_init(make).clone()
    }

    /// `pictures` are the latest of all the buffers.
    pub fn inputs<'a>(
        &'a self,
        buffer: &'a Buffer,
        seconds: f64,
        pictures: &[Texture],
    ) -> Result<Inputs<'a>> {
        let Self { ref timeline, held_at, camera, light, size, .. } = *self;
        let progress = held_at.unwrap_or((seconds - timeline.seconds(0.0)) / timeline.duration());
        let object_to_world = Mat4::IDENTITY;
        let moment = Moment { timeline, seconds, progress, object_to_world, camera, light, size };
        let taps =
            buffer.taps.iter().map(|(name, tap)| (&**name, tap.reading(&pictures[tap.buffer])));
        let mut animated_textures: BTreeMap<_, _> = taps.collect();
        for (name, binding) in &buffer.material.textures {
            if let Some((_, at)) = &binding.animation {
                animated_textures.insert(name, at(&moment)?);
            }
        }
        Ok(Inputs { buffer, moment, is_held: held_at.is_some(), animated_textures })
    }
}

impl Bindings for Inputs<'_> {
    fn uniform(&self, uniform: &Uniform) -> Bound<f64> {
        let is_free = |driver: &Driver| *driver == Driver::Time || !self.is_held;
        self.buffer.material.uniform(uniform, &self.moment, |drivers| drivers.iter().any(is_free))
    }

    fn texture(&self, name: &str) -> Bound<Texture> {
        match self.animated_textures.get(name) {
            Some(texture) => Bound { value: texture.clone(), animated: true },
            None => Bound { value: self.buffer.material.still_texture(name), animated: false },
        }
    }
}
