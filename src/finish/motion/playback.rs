//! How well one interval plays, tile by tile, beside a plain cross-fade.

use std::ops::Range;

use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::warp::{Footprint, Picture, RUN, Run, channel, texels, union};
use super::{Field, Truth};
use crate::finish::Rect;
use crate::math::{Backend, with_simd};

/// A wider tile is played only in diagonal stripes of runs, which meet every row and column.
const PLAYED_WIDTH: usize = 64;

/// Squared errors, in 8-bit levels. A tile has their means.
#[derive(Clone, Copy, Debug)]
pub struct Errors<const CHOICES: usize, T = f32> {
    /// For each choice of the first frame's vectors, then of the second's.
    pub moved: [[T; CHOICES]; CHOICES],
    /// With no vectors at all.
    pub faded: T,
}

impl<const CHOICES: usize, T: Copy> Errors<CHOICES, T> {
    #[inline(always)]
    fn all(error: T) -> Self {
        Self { moved: [[error; CHOICES]; CHOICES], faded: error }
    }
}

impl<const CHOICES: usize> Errors<CHOICES> {
    pub fn mean(all: &[Self]) -> Self {
        let mut mean = Self::all(0.0);
        all.iter().for_each(|errors| mean.add(errors, |error| error / all.len() as f32));
        mean
    }

    #[inline(always)]
    fn add<T>(&mut self, other: &Errors<CHOICES, T>, part: impl Fn(&T) -> f32) {
        let pairs = self.moved.as_flattened_mut().iter_mut().zip(other.moved.as_flattened());
        pairs.for_each(|(sum, error)| *sum += part(error));
        self.faded += part(&other.faded);
    }
}

pub struct Playback<'a, const CHOICES: usize> {
    /// The frames at either end.
    pub pictures: [&'a Picture; 2],
    /// For each of them, the vectors to try, longest first. They cover `window`, and no read
    /// leaves it.
    pub choices: [[&'a Field; CHOICES]; 2],
    pub window: Rect,
    /// A tile's side, a power of two.
    pub tile: usize,
}

impl<const CHOICES: usize> Playback<'_, CHOICES> {
    /// What `judge` makes of each tile's errors at the moments of `truths`, row by row.
    pub fn tiles<T: Send>(
        &self,
        truths: &[Truth],
        judge: impl Fn(&[Errors<CHOICES>]) -> T + Sync,
    ) -> Vec<T> {
        let [columns, rows] = self.window.size.map(|side| side.div_ceil(self.tile));
        let row = |row| {
            let errors = self.errors(row, columns, truths);
            let tile = |column| judge(&errors[column * truths.len()..][..truths.len()]);
            (0..columns).map(tile).collect::<Vec<_>>()
        };
        (0..rows).into_par_iter().flat_map_iter(row).collect()
    }

    /// For each tile in one row of them, at each moment.
    fn errors(&self, row: usize, columns: usize, truths: &[Truth]) -> Vec<Errors<CHOICES>> {
        let [width, height] = self.window.size;
        let lines = row * self.tile..height.min((row + 1) * self.tile);
        let lines: Vec<_> = lines.map(|y| (y, self.runs_with_content(y))).collect();
        let stride = self.tile.div_ceil(PLAYED_WIDTH);
        let mut errors = vec![Errors::all(0.0); columns * truths.len()];
        for (moment, truth) in truths.iter().enumerate() {
            with_simd!(Backend::current(), simd => {
                let mut sums = vec![Errors::all(Run::splat(simd, 0.0)); width.div_ceil(RUN)];
                for (y, runs) in &lines {
                    let first = (runs.start + y + moment).next_multiple_of(stride) - y - moment;
                    for run in (first..runs.end).step_by(stride) {
                        self.add_errors(simd, [run * RUN, *y], truth, &mut sums[run]);
                    }
                }
                for x in (0..width).step_by(self.tile.min(RUN)) {
                    let (column, first) = (x / self.tile, x % RUN);
                    let lanes = first..first + self.tile.min(RUN).min(width - x);
                    let values = 4 * lines.len() * self.tile.min(width - column * self.tile);
                    let played = values as f32 / stride as f32;
                    let mean = |run: &Run<_>| run.as_slice()[lanes.clone()].iter().sum::<f32>() / played;
                    errors[column * truths.len() + moment].add(&sums[x / RUN], mean);
                }
            });
        }
        errors
    }

    /// In the others, every choice plays as a cross-fade does.
    fn runs_with_content(&self, y: usize) -> Range<usize> {
        let Rect { origin, size } = self.window;
        let reached =
            |end: usize| self.pictures[end].reached(origin[1] + y, self.choices[end][0].reach(y));
        let columns = (0..2).filter_map(reached).reduce(union).unwrap_or_default();
        let [start, end] = [columns.start, columns.end].map(|x| x.saturating_sub(origin[0]));
        start / RUN..end.min(size[0]).div_ceil(RUN)
    }

    /// Adds the squared errors along the run that starts `within` the window, at one moment.
    #[inline(always)]
    fn add_errors<S: Simd>(
        &self,
        simd: S,
        within: [usize; 2],
        truth: &Truth,
        sums: &mut Errors<CHOICES, Run<S>>,
    ) {
        let at = [within[0] + self.window.origin[0], within[1] + self.window.origin[1]];
        let (t, wanted) = (truth.fraction, texels(simd, &truth.picture, at));
        // Each frame's part in the error, which is the sum of the two.
        let mut misses = [[[Run::splat(simd, 0.0); 4]; CHOICES]; 2];
        for (end, [part, step]) in [[1.0 - t, -t], [t, 1.0 - t]].into_iter().enumerate() {
            for (misses, field) in misses[end].iter_mut().zip(self.choices[end]) {
                let read = Footprint::of(self.pictures[end], at, field.run(simd, within), step);
                for (c, miss) in misses.iter_mut().enumerate() {
                    *miss = (read.read(c)[0] - channel(wanted, c)) * part;
                }
            }
        }
        for (sums, first) in sums.moved.iter_mut().zip(&misses[0]) {
            for (sum, second) in sums.iter_mut().zip(&misses[1]) {
                for (&first, &second) in first.iter().zip(second) {
                    *sum = (first + second).mul_add_precise(first + second, *sum);
                }
            }
        }
        let (first, second) =
            (texels(simd, self.pictures[0], at), texels(simd, self.pictures[1], at));
        for c in 0..4 {
            let from = channel(first, c);
            let miss = (channel(second, c) - from).mul_add_precise(t, from - channel(wanted, c));
            sums.faded = miss.mul_add_precise(miss, sums.faded);
        }
    }
}
