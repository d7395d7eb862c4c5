//! Buffers: pictures in raw floats that a material draws at a fixed rate, and reads as textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Material;
use crate::diagnostic::{Place, Result};
use crate::ir::Pass;
use crate::picture::{Sampler, Texture};

/// Each step draws every buffer in turn. They have the stage's size, and start as zeros.
#[derive(Clone)]
pub struct Feedback {
    /// Steps a second. Step 0 is at 0 s, and a moment shows the step that is nearest.
    pub rate: f64,
    pub buffers: Vec<Buffer>,
    /// For the passes that draw the picture.
    pub taps: Taps,
    /// What answers for a limit that the buffers pass.
    pub place: Option<Place>,
    /// Set when the buffers are started, if they have a past.
    pub warm_up: Option<WarmUp>,
}

/// Takes the steps before the clip that are still to take. After each, it reports how many are done
/// and of how many, and an error from that stops it.
pub type WarmUp = Arc<dyn Fn(&dyn Fn(usize, usize) -> Result<()>) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct Buffer {
    /// Its fragment program runs once for each texel, with no varyings, tests or blending.
    pub pass: Pass,
    /// Its values and its other textures.
    pub material: Arc<Material>,
    pub taps: Taps,
    pub may_discard: bool,
}

/// By the name of the texture that each stands for.
pub type Taps = BTreeMap<String, Tap>;

/// A way to read a buffer. It sees the buffer's latest finished picture.
#[derive(Clone, Copy)]
pub struct Tap {
    pub buffer: usize,
    pub sampler: Sampler,
    pub mipmaps: bool,
}

/// The number of the step that is nearest to a time.
pub fn nearest_step(seconds: f64, rate: f64) -> f64 {
    (seconds * rate).round_ties_even().max(0.0)
}

impl Feedback {
    /// Whether a step builds on the ones before.
    pub fn has_memory(&self) -> bool {
        let looks_back = |(index, buffer): (usize, &Buffer)| {
            buffer.may_discard || buffer.taps.values().any(|tap| tap.buffer >= index)
        };
        self.buffers.iter().enumerate().any(looks_back)
    }
}

impl Tap {
    pub fn reading(self, picture: &Texture) -> Texture {
        let mut texture = picture.clone();
        (texture.sampler, texture.mipmaps) = (self.sampler, self.mipmaps);
        texture
    }
}
