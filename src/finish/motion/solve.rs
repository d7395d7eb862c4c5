//! One Gauss-Newton step on a field of vectors.

use fearless_simd::prelude::*;

use super::Field;
use super::warp::{RUN, Run};
use crate::finish::bands::each_row;
use crate::finish::filter::bell;
use crate::math::{Backend, with_simd};

/// The slopes hold for about this many pixels.
const LONGEST_STEP: f32 = 1.0;
/// An error that a vector which is off by so many pixels would explain.
const NEAR_MISS: f32 = 0.5;
/// The deviation, in pixels, of the neighbourhood whose mean a vector is pulled towards.
const NEIGHBOURHOOD: f32 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The key frame alone should match the true pictures, over a wide window. This finds the real
    /// motion.
    Follow,
    /// The engine's blend of both frames should match them, nearly pixel by pixel.
    Blend,
    /// Two frames should match each other, with no true picture between.
    Flow,
}

/// Differences that the vectors should make small.
pub trait Objective: Sync {
    /// Adds those of row `y`, run by run. Mark it `#[inline(always)]`.
    fn add<S: Simd>(&self, simd: S, field: &Field, y: usize, row: &mut [Quadratic<S>]);
}

const TERMS: usize = 6;

/// Per pixel, the squared error as a quadratic in the change `m` to its vector: `m·Hm - 2 b·m` and
/// a constant. These are H's three entries, b's two, and the constant.
#[derive(Clone, Copy)]
pub struct Quadratic<S: Simd>([Run<S>; TERMS]);

impl<S: Simd> Quadratic<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([Run::splat(simd, 0.0); TERMS])
    }

    /// A value is `miss` too low, and rises with the vector by these slopes.
    #[inline(always)]
    pub fn add(&mut self, miss: Run<S>, [dx, dy]: [Run<S>; 2]) {
        let factors = [[dx, dx], [dx, dy], [dy, dy], [dx, miss], [dy, miss], [miss, miss]];
        for (sum, [a, b]) in self.0.iter_mut().zip(factors) {
            *sum = a.mul_add_precise(b, *sum);
        }
    }

    /// Adds `other`, as if its misses and its slopes had been multiplied by these.
    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, miss: f32, slope: f32) {
        let (curved, mixed) = (slope * slope, slope * miss);
        let factors = [curved, curved, curved, mixed, mixed, miss * miss];
        for (term, factor) in factors.into_iter().enumerate() {
            self.0[term] = other.0[term].mul_add_precise(factor, self.0[term]);
        }
    }
}

/// For a run: the terms of a quadratic in the vector itself, then the vector. All are blurred.
type Sums = [[f32; RUN]; TERMS + 2];

pub struct Solver {
    goal: Goal,
    /// Over which a vector answers for the error.
    window: Vec<f32>,
    neighbourhood: Vec<f32>,
    /// How hard a vector is pulled towards those round it: a constant, then fractions of the error
    /// and of its curvature. Where the picture is empty only the constant acts, which carries the
    /// vectors past the silhouette. Where no vector fits, the slopes are not to be trusted.
    pull: [f32; 3],
}

impl Solver {
    pub fn new(goal: Goal) -> Self {
        let (window, pull) = match goal {
            Goal::Follow => (2.5, [1.0, 0.03, 1e-4]),
            Goal::Blend => (0.5, [0.5, 0.003, 0.08]),
            Goal::Flow => (4.5, [1.0, 0.03, 1e-4]),
        };
        Self { goal, window: bell(window), neighbourhood: bell(NEIGHBOURHOOD), pull }
    }

    /// Each pixel's squared error, over the window round it.
    pub fn errors(&self, field: &Field, objective: &impl Objective) -> Vec<f32> {
        let (rows, [width, height]) = (self.blurred_across(field, objective), field.size);
        let mut errors = vec![0.0; width * height];
        each_row(&mut errors, width, |y, row| {
            with_simd!(Backend::current(), simd => {
                for (run, errors) in row.chunks_mut(RUN).enumerate() {
                    let [error] = blur_down(simd, &rows, field.size, [run, y], TERMS - 1, &self.window);
                    put(error, errors);
                }
            });
        });
        errors
    }

    /// The vectors after one Gauss-Newton step.
    pub fn improve(&self, field: &Field, objective: &impl Objective) -> Field {
        self.improve_or(field, objective, None)
    }

    /// As [`Self::improve`], but it takes `other` wherever the error is more than a near miss.
    pub fn improve_or(
        &self,
        field: &Field,
        objective: &impl Objective,
        other: Option<&Field>,
    ) -> Field {
        let improved = self.solve(&self.blurred_across(field, objective), field, other);
        // The real motion may run off the edge, but the engine's reads may not.
        if self.goal == Goal::Blend { improved.contained() } else { improved }
    }

    fn blurred_across(&self, field: &Field, objective: &impl Objective) -> Vec<Sums> {
        let [width, height] = field.size;
        let runs = width.div_ceil(RUN);
        let mut rows = bytemuck::zeroed_vec(runs * height);
        each_row(&mut rows, runs, |y, row| {
            with_simd!(Backend::current(), simd => {
                let mut terms = vec![Quadratic::zero(simd); runs];
                objective.add(simd, field, y, &mut terms);
                self.blur_across(simd, &terms, field, y, row);
            });
        });
        rows
    }

    #[inline(always)]
    fn blur_across<S: Simd>(
        &self,
        simd: S,
        terms: &[Quadratic<S>],
        field: &Field,
        y: usize,
        row: &mut [Sums],
    ) {
        // Each line has a run to spare at both ends, which is more than any blur reaches.
        let (stride, end) = ((terms.len() + 2) * RUN, RUN + field.size[0]);
        let mut lines = vec![0.0; (TERMS + 2) * stride];
        for (run, &Quadratic([xx, xy, yy, x, y_term, error])) in terms.iter().enumerate() {
            let [right, down] = field.run(simd, [run * RUN, y]);
            let x = x + xx.mul_add_precise(right, xy * down);
            let y = y_term + xy.mul_add_precise(right, yy * down);
            for (line, values) in [xx, xy, yy, x, y, error, right, down].into_iter().enumerate() {
                values.store_slice(&mut lines[line * stride + (run + 1) * RUN..][..RUN]);
            }
        }
        for (nth, line) in lines.chunks_exact_mut(stride).enumerate() {
            let (first, last) = (line[RUN], line[end - 1]);
            line[..RUN].fill(first);
            line[end..][..RUN].fill(last);
            let bell = if nth < TERMS { &self.window } else { &self.neighbourhood };
            for (run, sums) in row.iter_mut().enumerate() {
                let near = line[(run + 1) * RUN - bell.len() / 2..].windows(RUN);
                let mut sum = Run::splat(simd, 0.0);
                for (&weight, values) in bell.iter().zip(near) {
                    sum = Run::from_slice(simd, values).mul_add_precise(weight, sum);
                }
                sums[nth] = sum.to_array();
            }
        }
    }

    fn solve(&self, rows: &[Sums], field: &Field, other: Option<&Field>) -> Field {
        let [stiffness, doubt, grip] = self.pull;
        Field::still(field.size).changed_together(|y, [rights, downs]| {
            with_simd!(Backend::current(), simd => {
                for (run, (right, down)) in rights.chunks_mut(RUN).zip(downs.chunks_mut(RUN)).enumerate() {
                    let [xx, xy, yy, x, y_term, error] = blur_down(simd, rows, field.size, [run, y], 0, &self.window);
                    let [mean_right, mean_down] = blur_down(simd, rows, field.size, [run, y], TERMS, &self.neighbourhood);
                    let pull = error.mul_add_precise(doubt, (xx + yy).mul_add_precise(grip, stiffness));
                    let is_near = error.simd_lt((xx + yy) * (NEAR_MISS * NEAR_MISS));
                    let (xx, yy) = (xx + pull, yy + pull);
                    let (x, y_term) = (mean_right.mul_add_precise(pull, x), mean_down.mul_add_precise(pull, y_term));
                    let best = [yy * x - xy * y_term, xx * y_term - xy * x];
                    let (at, determinant) = ([run * RUN, y], xx * yy - xy * xy);
                    let old = field.run(simd, at);
                    for (axis, parts) in [right, down].into_iter().enumerate() {
                        let (best, low) = (best[axis] / determinant, old[axis] - LONGEST_STEP);
                        // A comparison, so that every CPU makes the same of a NaN.
                        let mut new = best.simd_gt(low).select(best, low).min(old[axis] + LONGEST_STEP);
                        if let Some(other) = other {
                            new = is_near.select(new, other.run(simd, at)[axis]);
                        }
                        put(new, parts);
                    }
                }
            });
        })
    }
}

/// `N` of a run's sums, from the `first`, blurred with those above and below.
#[inline(always)]
fn blur_down<S: Simd, const N: usize>(
    simd: S,
    rows: &[Sums],
    [width, height]: [usize; 2],
    [run, y]: [usize; 2],
    first: usize,
    bell: &[f32],
) -> [Run<S>; N] {
    let mut blurred = [Run::splat(simd, 0.0); N];
    for (row, &weight) in (y..).zip(bell) {
        let row = row.saturating_sub(bell.len() / 2).min(height - 1);
        for (sum, values) in blurred.iter_mut().zip(&rows[row * width.div_ceil(RUN) + run][first..])
        {
            *sum = Run::load_array_ref(simd, values).mul_add_precise(weight, *sum);
        }
    }
    blurred
}

/// The last run of a row may be short.
#[inline(always)]
fn put<S: Simd>(run: Run<S>, values: &mut [f32]) {
    match values.first_chunk_mut() {
        Some(whole) => run.store_array(whole),
        None => values.copy_from_slice(&run.to_array()[..values.len()]),
    }
}
