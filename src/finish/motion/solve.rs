//! One Gauss-Newton step on a field of vectors.

use super::Field;
use super::warp::{RUN, Run};
use crate::finish::bands::each_row;
use crate::finish::filter::{Edge, Filter, Kernel};
use crate::finish::pixel::{greater, lesser};

/// The slopes hold for about this many pixels.
const LONGEST_STEP: f32 = 1.0;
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
    /// Adds those of the run of pixels that starts `at`. Mark it `#[inline(always)]`.
    fn add(&self, at: [usize; 2], vectors: &[Run; 2], sums: &mut Quadratic);
}

const TERMS: usize = 6;

/// Per pixel, the squared error as a quadratic in its vector `m`: `m·Hm - 2 b·m` and a constant.
/// These are H's three entries, b's two, and the error at the present vector.
pub struct Quadratic([Run; TERMS]);

impl Quadratic {
    /// At the `i`th pixel a value is `miss` too low, and rises with the vector by these slopes.
    #[inline(always)]
    pub fn add(&mut self, i: usize, miss: f32, [dx, dy]: [f32; 2]) {
        let [xx, xy, yy, x, y, error] = &mut self.0;
        xx[i] = dx.mul_add(dx, xx[i]);
        xy[i] = dx.mul_add(dy, xy[i]);
        yy[i] = dy.mul_add(dy, yy[i]);
        x[i] = dx.mul_add(miss, x[i]);
        y[i] = dy.mul_add(miss, y[i]);
        error[i] = miss.mul_add(miss, error[i]);
    }

    #[inline(always)]
    fn terms(objective: &impl Objective, field: &Field, at: [usize; 2]) -> [Run; TERMS] {
        let (vectors, mut sums) = (field.run(at), Self([[0.0; RUN]; TERMS]));
        objective.add(at, &vectors, &mut sums);
        let [xx, xy, yy, x, y, _] = &mut sums.0;
        for i in 0..RUN {
            x[i] += xx[i].mul_add(vectors[0][i], xy[i] * vectors[1][i]);
            y[i] += xy[i].mul_add(vectors[0][i], yy[i] * vectors[1][i]);
        }
        sums.0
    }

    fn planes(objective: &impl Objective, field: &Field) -> [Vec<f32>; TERMS] {
        let [width, height] = field.size;
        let runs = width.div_ceil(RUN);
        let mut sums = vec![[[0.0; RUN]; TERMS]; runs * height];
        each_row(
            &mut sums,
            runs,
            #[inline(always)]
            |y, row| {
                for (run, sums) in row.iter_mut().enumerate() {
                    *sums = Self::terms(objective, field, [run * RUN, y]);
                }
            },
        );
        std::array::from_fn(|term| {
            let mut plane = Vec::with_capacity(width * height);
            for row in sums.chunks_exact(runs) {
                for (run, sums) in row.iter().enumerate() {
                    plane.extend_from_slice(&sums[term][..RUN.min(width - run * RUN)]);
                }
            }
            plane
        })
    }
}

pub struct Solver {
    goal: Goal,
    /// Over which a vector answers for the error.
    window: Filter,
    neighbourhood: Filter,
    /// How hard a vector is pulled towards those round it: a constant, then fractions of the error
    /// and of its curvature. Where the picture is empty only the constant acts, which carries the
    /// vectors past the silhouette. Where no vector fits, the slopes are not to be trusted.
    pull: [f32; 3],
}

impl Solver {
    pub fn new(goal: Goal, size: [usize; 2]) -> Self {
        let blur = |deviation| Filter::new(Kernel::Gaussian(deviation, Edge::Clamp), size, size);
        let (window, pull) = match goal {
            Goal::Follow => (2.5, [1.0, 0.03, 1e-4]),
            Goal::Blend => (0.5, [0.5, 0.003, 0.3]),
            Goal::Flow => (4.5, [1.0, 0.03, 1e-4]),
        };
        Self { goal, window: blur(window), neighbourhood: blur(NEIGHBOURHOOD), pull }
    }

    /// Each pixel's squared error, over the window round it.
    pub fn errors(&self, field: &Field, objective: &impl Objective) -> Vec<f32> {
        self.window.apply(&Quadratic::planes(objective, field)[TERMS - 1])
    }

    /// The vectors after one Gauss-Newton step.
    pub fn improve(&self, field: &Field, objective: &impl Objective) -> Field {
        let terms = Quadratic::planes(objective, field).map(|plane| self.window.apply(&plane));
        let around = field.planes.each_ref().map(|plane| self.neighbourhood.apply(plane));
        let width = field.size[0];
        let improved = Field::from_rows(
            field.size,
            #[inline(always)]
            |axis, y, row| {
                // The system is symmetric, so one formula solves for either axis.
                let [own, other] = [axis, 1 - axis];
                let planes = [
                    &terms[2 * own],
                    &terms[1],
                    &terms[2 * other],
                    &terms[3 + own],
                    &terms[3 + other],
                    &terms[5],
                    &around[own],
                    &around[other],
                    &field.planes[own],
                ];
                let [hh, ho, oo, h, o, error, h_around, o_around, old] =
                    planes.map(|plane| &plane[y * width..][..row.len()]);
                let [stiffness, doubt, grip] = self.pull;
                for x in 0..row.len() {
                    let pull = doubt.mul_add(error[x], grip.mul_add(hh[x] + oo[x], stiffness));
                    let (hh, oo) = (hh[x] + pull, oo[x] + pull);
                    let (h, o) = (h_around[x].mul_add(pull, h[x]), o_around[x].mul_add(pull, o[x]));
                    let best = (oo * h - ho[x] * o) / (hh * oo - ho[x] * ho[x]);
                    row[x] = lesser(greater(best, old[x] - LONGEST_STEP), old[x] + LONGEST_STEP);
                }
            },
        );
        // The real motion may run off the edge, but the engine's reads may not.
        if self.goal == Goal::Blend { improved.contained() } else { improved }
    }
}
