//! How much each part of one true picture counts in the fit.

use super::guard::{Allowance, TILE};
use super::playback::Errors;
use super::warp::{RUN, Run};
use crate::finish::bands::load;

/// The most by which one round multiplies a weight.
const LONGEST_RISE: f32 = 8.0;

/// The square roots of the weights: one for each column of pixels in each row of tiles.
pub struct Weights {
    roots: Vec<f32>,
    width: usize,
}

impl Weights {
    pub fn even([width, height]: [usize; 2], weight: f32) -> Self {
        Self { roots: vec![weight.sqrt(); width * height.div_ceil(TILE)], width }
    }

    /// Tiles that lose to a cross-fade count for more, even if they did not count at all.
    pub fn raise(&mut self, tiles: &[Errors<1>]) {
        let rows = self.roots.chunks_mut(self.width);
        for (roots, errors) in rows.flat_map(|row| row.chunks_mut(TILE)).zip(tiles) {
            let loss = errors.moved[0][0] / Allowance::CLOSE.beside(errors.faded);
            if loss > 1.0 {
                let weight = (roots[0] * roots[0]).max(0.5) * (2.0 * loss).min(LONGEST_RISE);
                roots.fill(weight.sqrt());
            }
        }
    }

    /// What multiplies the differences along a run, unless none of them counts.
    #[inline(always)]
    pub fn run(&self, [x, y]: [usize; 2]) -> Option<Run> {
        let run: Run = load(&self.roots[y / TILE * self.width..][..self.width], x);
        ((0..RUN).step_by(TILE).any(|i| run[i] > 0.0)).then_some(run)
    }
}
