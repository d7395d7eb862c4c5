//! One frame on its way: draws are queued, and then run band by band.

use std::ops::Range;

use rayon::prelude::*;

use super::band::{Band, Stamp};
use super::fragment::Faults;
use super::setup::Geometry;
use super::{Draw, Drawn, Pipeline, Renderer, geometry};
use crate::diagnostic::Result;
use crate::picture::{Frame, Strip};
use crate::vm::Arguments;

pub struct Drawing<'a> {
    renderer: &'a Renderer,
    strip: Strip,
    /// Each pass, with its geometry if that is animated.
    queue: Vec<(&'a Pipeline, Option<Geometry>, Arguments)>,
    /// Each band's samples as [`Self::so_far`] left them. Without it, they never leave the cache.
    samples: Vec<Vec<Stamp>>,
    faults: Faults,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(renderer: &'a Renderer, strip: Strip) -> Self {
        let samples = vec![Vec::new(); renderer.target.bands()];
        Self { renderer, strip, queue: Vec::new(), samples, faults: Faults::default() }
    }

    /// Takes some passes of any compiled draw as it is in this frame, with its index among them.
    pub fn add(&mut self, index: usize, draw: Draw, passes: Range<usize>) -> Result<()> {
        for pass in &self.renderer.pipelines[index][passes] {
            let moved = || geometry(&pass.vertex, &draw, pass.cull, self.renderer.target);
            let moved = pass.still.is_none().then(moved).transpose()?;
            self.queue.push((pass, moved, pass.fragment.bind(draw.bindings)));
        }
        Ok(())
    }

    pub fn so_far(&mut self) -> Result<Frame> {
        self.run(true)
    }

    pub fn finish(mut self) -> Result<Drawn> {
        let frame = self.run(false)?;
        Ok(Drawn { frame, nan_samples: self.faults.nan, clipped_samples: self.faults.clipped })
    }

    fn run(&mut self, keeps_samples: bool) -> Result<Frame> {
        let (Renderer { target, planes, .. }, queue) =
            (self.renderer, std::mem::take(&mut self.queue));
        let (mut frame, first) =
            (Frame::clear(target.width, self.strip.height), self.strip.top / target.band_height());
        let [red, green, blue, coverage] = frame
            .planes
            .each_mut()
            .map(|plane| plane.par_chunks_mut(target.band_height() * target.width));
        let bands = (red, green, blue, coverage).into_par_iter().zip(&mut self.samples);
        // Bands differ in cost, and rayon cannot share out a task that has begun.
        let faults = bands.with_max_len(1).enumerate().map_init(
            || Band::new(*target, planes),
            |band, (index, (pixels, samples))| {
                band.clear(first + index);
                band.stamps[..samples.len()].copy_from_slice(samples);
                let mut faults = Faults::default();
                for (pass, moved, arguments) in &queue {
                    let geometry =
                        pass.still.as_ref().or(moved.as_ref()).expect("one of them is set");
                    faults = faults.plus(pass.fragment.draw(geometry, arguments, band)?);
                }
                if keeps_samples {
                    samples.clone_from(&band.stamps);
                }
                band.resolve(pixels.into());
                Ok(faults)
            },
        );
        let faults =
            faults.try_reduce(Faults::default, |sum, more| Result::<_>::Ok(sum.plus(more)))?;
        self.faults = self.faults.plus(faults);
        Ok(frame)
    }
}
