//! How much each part of one true picture counts in the fit.

use super::guard::{Allowance, TILE};
use super::playback::Errors;
use super::warp::RUN;

/// The most by which one round multiplies a weight.
const LONGEST_RISE: f32 = 8.0;

const _: () = assert!(TILE == RUN, "a run has one weight");

/// The square root of each tile's weight.
pub struct Weights {
    roots: Vec<f32>,
    columns: usize,
}

impl Weights {
    pub fn even(size: [usize; 2], weight: f32) -> Self {
        let [columns, rows] = size.map(|side| side.div_ceil(TILE));
        Self { roots: vec![weight.sqrt(); columns * rows], columns }
    }

    /// Tiles that lose to a cross-fade count for more, even if they did not count at all.
    /// Returns their number.
    pub fn raise(&mut self, tiles: &[Errors<1>]) -> usize {
        let mut raised = 0;
        for (root, errors) in self.roots.iter_mut().zip(tiles) {
            let loss = errors.moved[0][0] / Allowance::CLOSE.beside(errors.faded);
            if loss > 1.0 {
                *root = ((*root * *root).max(0.5) * (2.0 * loss).min(LONGEST_RISE)).sqrt();
                raised += 1;
            }
        }
        raised
    }

    /// What multiplies the differences in each run of a row of pixels.
    #[inline(always)]
    pub fn roots(&self, y: usize) -> &[f32] {
        &self.roots[y / TILE * self.columns..][..self.columns]
    }
}
