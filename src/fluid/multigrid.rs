//! Poisson's equation, by V-cycles.

use std::f32::consts::PI;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::field::{Field, Ghosts, each_plane, load, store, vectors_of, with_vectors};
use super::resample::{prolong, restrict};
use super::window::{LANES, Window};
use crate::math;

/// A window's sides are multiples of this, so that it halves three times.
pub const SIDE_MULTIPLE: i32 = 8;
/// Of the source, in the root mean square.
const TOLERANCE: f32 = 0.9e-3;
const MAX_CYCLES: usize = 12;
/// Richardson steps before and after the coarse correction. They are the inverse roots of the
/// Chebyshev polynomial that is least from 2 to 12, where lie the modes that no coarser grid sees.
const SMOOTHING: [[f32; 2]; 2] = [[1.0 / 8.913, 1.0 / 2.381], [1.0 / 11.619, 1.0 / 5.087]];

pub struct Multigrid {
    /// The finest first.
    levels: Vec<Level>,
}

struct Level {
    solution: Field,
    source: Field,
    spare: Field,
    ghosts: Ghosts,
}

impl Multigrid {
    /// The solution is zero at the sides, but level at a `floor`.
    pub fn new(window: Window, floor: bool) -> Self {
        let ghosts = Ghosts { below: if floor { 1.0 } else { -1.0 }, elsewhere: -1.0 };
        let coarser = |window: &Window| {
            let halves = window.size().iter().all(|side| side % 2 == 0);
            halves.then(|| Window::of_size((window.high - window.low) / 2))
        };
        let level = |window| {
            let [solution, source, spare] = Field::zeros(window);
            Level { solution, source, spare, ghosts }
        };
        Self { levels: std::iter::successors(Some(window), coarser).map(level).collect() }
    }

    /// What the solution's Laplacian is to be. Its ghosts must be zero.
    pub fn source(&mut self) -> &mut Field {
        &mut self.levels[0].source
    }

    /// It starts from the last solution.
    pub fn solve(&mut self) -> &Field {
        let goal = sum_of_squares(&self.levels[0].source) * (TOLERANCE * TOLERANCE);
        if goal < f32::MIN_POSITIVE {
            self.levels[0].solution.values.fill(0.0);
            return &self.levels[0].solution;
        }
        for _ in 0..MAX_CYCLES {
            self.levels[0].smooth(SMOOTHING[0]);
            if sum_of_squares(self.levels[0].residual()) <= goal {
                break;
            }
            correct(&mut self.levels);
        }
        &self.levels[0].solution
    }
}

/// The rest of a V-cycle, once the first level's residual is known.
fn correct(levels: &mut [Level]) {
    let (fine, coarser) = levels.split_first_mut().expect("there is a level");
    let is_last = coarser.len() == 1;
    let coarse = &mut coarser[0];
    restrict(&fine.spare, 4.0, &mut coarse.source, Ghosts::ZERO);
    coarse.solution.values.fill(0.0);
    if is_last {
        coarse.solve_directly();
    } else {
        coarse.smooth(SMOOTHING[0]);
        coarse.residual();
        correct(coarser);
    }
    prolong(&coarser[0].solution, &mut fine.spare, fine.ghosts);
    fine.solution.mix(1.0, &fine.spare, 1.0);
    fine.smooth(SMOOTHING[1]);
}

impl Level {
    fn smooth(&mut self, steps: [f32; 2]) {
        steps.into_iter().for_each(|step| self.relax::<false>(step, 0.0));
    }

    /// Polyak's heavy ball, which takes about as many steps as the grid is wide.
    fn solve_directly(&mut self) {
        let size = self.solution.window.size();
        let half_waves = [1.0, if self.ghosts.below > 0.0 { 0.5 } else { 1.0 }, 1.0];
        let along = |axis: usize| 2.0 - 2.0 * math::cos(PI * half_waves[axis] / size[axis] as f32);
        let (least, most) = ((along(0) + along(1) + along(2)).sqrt(), 12.5_f32.sqrt());
        let rate = (most - least) / (most + least);
        self.spare.values.fill(0.0);
        for _ in 0..(3.0 * most / least).ceil() as u32 {
            self.relax::<true>(4.0 / ((most + least) * (most + least)), rate * rate);
        }
    }

    fn relax<const HAS_MOMENTUM: bool>(&mut self, step: f32, momentum: f32) {
        let Self { solution, source, spare, ghosts } = self;
        each_plane([spare], [*ghosts], |start, [out]| {
            let stencil = Stencil::new(solution, source, start);
            with_vectors!(simd => for at in vectors_of(solution.window) {
                let (now, residual) = stencil.at(simd, at);
                let mut next = now - residual * step;
                if HAS_MOMENTUM {
                    next += (now - load(simd, out, at)) * momentum;
                }
                store(next, out, at);
            });
        });
        std::mem::swap(solution, spare);
    }

    fn residual(&mut self) -> &Field {
        let Self { solution, source, spare, .. } = self;
        each_plane([&mut *spare], [Ghosts::ZERO], |start, [out]| {
            let stencil = Stencil::new(solution, source, start);
            with_vectors!(simd => for at in vectors_of(solution.window) {
                store(stencil.at(simd, at).1, out, at);
            });
        });
        spare
    }
}

/// One plane, and the same shifted to each neighbour. Equal lengths let one bounds check serve all.
#[derive(Clone, Copy)]
struct Stencil<'a> {
    centre: &'a [f32],
    neighbours: [&'a [f32]; 6],
    source: &'a [f32],
}

impl<'a> Stencil<'a> {
    #[inline(always)]
    fn new(solution: &'a Field, source: &'a Field, start: usize) -> Self {
        let [x, y, z] = solution.window.strides();
        let from = |start: usize| &solution.values[start..][..z];
        let neighbours = [start - x, start + x, start - y, start + y, start - z, start + z];
        Self {
            centre: from(start),
            neighbours: neighbours.map(from),
            source: &source.values[start..][..z],
        }
    }

    /// The solution, and what its Laplacian lacks.
    #[inline(always)]
    fn at<S: Simd>(self, simd: S, at: usize) -> (f32x16<S>, f32x16<S>) {
        let ([a, b, c, d, e, f], centre) = (self.neighbours, load(simd, self.centre, at));
        let around = (load(simd, a, at) + load(simd, b, at))
            + (load(simd, c, at) + load(simd, d, at))
            + (load(simd, e, at) + load(simd, f, at));
        (centre, load(simd, self.source, at) - (around - centre * 6.0))
    }
}

fn sum_of_squares(field: &Field) -> f32 {
    let lanes = with_vectors!(simd => {
        let mut sum = f32x16::splat(simd, 0.0);
        for values in field.values.as_chunks::<LANES>().0 {
            let values = f32x16::load_array_ref(simd, values);
            sum += values * values;
        }
        sum.to_array()
    });
    lanes.iter().sum()
}
