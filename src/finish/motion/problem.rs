//! What one key frame's vectors answer to: the true pictures on both sides of it.

use fearless_simd::prelude::*;

use super::solve::{Goal, Objective, Quadratic};
use super::warp::{Footprint, Picture, RUN, channel, texels};
use super::weights::Weights;
use super::{Field, Truth};

/// The stretch of the clip between a key frame and one of its neighbours.
#[derive(Clone, Copy)]
pub struct Interval<'a> {
    pub truths: &'a [Truth],
    /// One for each of them.
    pub weights: &'a [Weights],
    /// Whether the neighbour comes later.
    pub forward: bool,
    pub neighbour: (&'a Picture, &'a Field),
}

pub struct Problem<'a> {
    pub key: &'a Picture,
    pub goal: Goal,
    pub intervals: [Interval<'a>; 2],
}

impl Objective for Problem<'_> {
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, field: &Field, y: usize, row: &mut [Quadratic<S>]) {
        // Where the key frame reads nothing, no vector nearby does better.
        let Some(columns) = self.key.reached(y, field.reach(y)) else { return };
        for interval in &self.intervals {
            let (neighbour, its_field) = interval.neighbour;
            // One picture at a time, so that the CPU fetches its row ahead.
            for (truth, weights) in interval.truths.iter().zip(interval.weights) {
                let (t, roots) = (truth.fraction, weights.roots(y));
                let (earlier, later) = ([1.0 - t, -t], [t, 1.0 - t]);
                let ([part, step], [its_part, its_step]) =
                    if interval.forward { (earlier, later) } else { (later, earlier) };
                for run in columns.start / RUN..columns.end.div_ceil(RUN) {
                    let (at, heed) = ([run * RUN, y], roots[run]);
                    if heed == 0.0 {
                        continue;
                    }
                    let own = Footprint::of(self.key, at, field.run(simd, at), step);
                    let other = match self.goal {
                        Goal::Blend => {
                            Some(Footprint::of(neighbour, at, its_field.run(simd, at), its_step))
                        }
                        _ => None,
                    };
                    let (truth, mut sums) =
                        (texels(simd, &truth.picture, at), Quadratic::zero(simd));
                    for c in 0..4 {
                        // What the key frame's part of the blend ought to be.
                        let wanted = match other {
                            Some(other) => {
                                other.read(c)[0].mul_add_precise(-its_part, channel(truth, c))
                            }
                            None => channel(truth, c) * part,
                        };
                        let [value, along_x, along_y] = own.read(c);
                        sums.add(value.mul_add_precise(-part, wanted), [along_x, along_y]);
                    }
                    row[run].add_scaled(sums, heed, heed * part * step);
                }
            }
        }
    }
}
