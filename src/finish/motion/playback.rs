//! How well one interval plays, tile by tile, beside a plain cross-fade.

use rayon::prelude::*;

use super::warp::{Footprint, RUN, Run, channel};
use super::{Field, Truth};
use crate::finish::bands::load;
use crate::finish::{Bitmap, Rect, Rgba8};
use crate::math::vectorized;

/// One tile's mean squared errors, in 8-bit levels.
#[derive(Clone, Copy, Debug)]
pub struct Errors<const N: usize> {
    /// For each choice of the first frame's vectors, then of the second's.
    pub moved: [[f32; N]; N],
    /// With no vectors at all.
    pub faded: f32,
}

impl<const N: usize> Errors<N> {
    const NONE: Self = Self { moved: [[0.0; N]; N], faded: 0.0 };

    pub fn mean(all: &[Self]) -> Self {
        all.iter().fold(Self::NONE, |mean, errors| mean.plus(errors, 1.0 / all.len() as f32))
    }

    #[inline(always)]
    fn plus(mut self, other: &Self, weight: f32) -> Self {
        let pairs = self.moved.as_flattened_mut().iter_mut().zip(other.moved.as_flattened());
        for (sum, error) in pairs.chain([(&mut self.faded, &other.faded)]) {
            *sum = error.mul_add(weight, *sum);
        }
        self
    }
}

pub struct Playback<'a, const N: usize> {
    /// The frames at either end.
    pub pictures: [&'a Bitmap<Rgba8>; 2],
    /// For each of them, the vectors to try. They cover `window`, and no read leaves it.
    pub choices: [[Field; N]; 2],
    pub window: Rect,
    /// A tile's side, a power of two.
    pub tile: usize,
}

impl<const N: usize> Playback<'_, N> {
    /// What `judge` makes of each tile's errors at the moments of `truths`, row by row.
    pub fn tiles<T: Send>(
        &self,
        truths: &[Truth],
        judge: impl Fn(&[Errors<N>]) -> T + Sync,
    ) -> Vec<T> {
        let [columns, rows] = self.window.size.map(|side| side.div_ceil(self.tile));
        let row = |row| {
            let errors = vectorized(
                #[inline(always)]
                || self.errors(row, columns, truths),
            );
            let tile = |column| judge(&errors[column * truths.len()..][..truths.len()]);
            (0..columns).map(tile).collect::<Vec<_>>()
        };
        (0..rows).into_par_iter().flat_map_iter(row).collect()
    }

    /// For each tile in one row of them, at each moment.
    #[inline(always)]
    fn errors(&self, row: usize, columns: usize, truths: &[Truth]) -> Vec<Errors<N>> {
        let [width, height] = self.window.size;
        let lines = row * self.tile..height.min((row + 1) * self.tile);
        let mut errors = vec![Errors::NONE; columns * truths.len()];
        for x in (0..width).step_by(RUN) {
            for (moment, truth) in truths.iter().enumerate() {
                let (mut moved, mut faded) = ([[[0.0; RUN]; N]; N], [0.0; RUN]);
                for y in lines.clone() {
                    self.add_errors([x, y], truth, &mut moved, &mut faded);
                }
                for start in (0..RUN.min(width - x)).step_by(self.tile) {
                    let column = (x + start) / self.tile;
                    let lanes = start..(start + self.tile).min(RUN).min(width - x);
                    let values = 4 * lines.len() * self.tile.min(width - column * self.tile);
                    let sum = |run: &Run| run[lanes.clone()].iter().sum();
                    let moved = moved.each_ref().map(|runs| runs.each_ref().map(sum));
                    let errors = &mut errors[column * truths.len() + moment];
                    *errors =
                        errors.plus(&Errors { moved, faded: sum(&faded) }, 1.0 / values as f32);
                }
            }
        }
        errors
    }

    /// Adds the squared errors along one run, at one moment.
    #[inline(always)]
    fn add_errors(
        &self,
        at: [usize; 2],
        truth: &Truth,
        moved: &mut [[Run; N]; N],
        faded: &mut Run,
    ) {
        let t = truth.fraction;
        let [x, y] = [0, 1].map(|axis| at[axis] + self.window.origin[axis]);
        let wanted: [_; RUN] = load(truth.picture.row(y), x);
        // Each frame's part in the error, which is the sum of the two.
        let mut misses = [[[[0.0; RUN]; 4]; N]; 2];
        for (end, [weight, step]) in [[1.0 - t, -t], [t, 1.0 - t]].into_iter().enumerate() {
            for (misses, field) in misses[end].iter_mut().zip(&self.choices[end]) {
                let read = Footprint::of(self.pictures[end], [x, y], &field.run(at), step);
                for (c, misses) in misses.iter_mut().enumerate() {
                    for i in 0..RUN {
                        misses[i] = (read.read(i, c)[0] - channel(wanted[i], c)) * weight;
                    }
                }
            }
        }
        for (sums, first) in moved.iter_mut().zip(&misses[0]) {
            for (sums, second) in sums.iter_mut().zip(&misses[1]) {
                for (first, second) in first.iter().zip(second) {
                    for i in 0..RUN {
                        let miss = first[i] + second[i];
                        sums[i] = miss.mul_add(miss, sums[i]);
                    }
                }
            }
        }
        let first: [_; RUN] = load(self.pictures[0].row(y), x);
        let second: [_; RUN] = load(self.pictures[1].row(y), x);
        for c in 0..4 {
            for i in 0..RUN {
                let from = channel(first[i], c);
                let miss = (channel(second[i], c) - from).mul_add(t, from - channel(wanted[i], c));
                faded[i] = miss.mul_add(miss, faded[i]);
            }
        }
    }
}
