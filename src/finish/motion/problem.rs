//! What one key frame's vectors answer to: the true pictures on both sides of it.

use super::solve::{Goal, Objective, Quadratic};
use super::warp::{Footprint, RUN, Run, channel};
use super::weights::Weights;
use super::{Field, Truth};
use crate::finish::bands::load;
use crate::finish::{Bitmap, Rgba8};

/// The stretch of the clip between a key frame and one of its neighbours.
#[derive(Clone, Copy)]
pub struct Interval<'a> {
    pub truths: &'a [Truth],
    /// One for each truth.
    pub weights: &'a [Weights],
    /// Whether the neighbour comes later.
    pub forward: bool,
    pub neighbour: (&'a Bitmap<Rgba8>, &'a Field),
}

pub struct Problem<'a> {
    pub key: &'a Bitmap<Rgba8>,
    pub goal: Goal,
    pub intervals: [Interval<'a>; 2],
}

impl Objective for Problem<'_> {
    #[inline(always)]
    fn add(&self, at: [usize; 2], vectors: &[Run; 2], sums: &mut Quadratic) {
        for interval in &self.intervals {
            for (truth, weights) in interval.truths.iter().zip(interval.weights) {
                let Some(heed) = weights.run(at) else { continue };
                let t = truth.fraction;
                let (earlier, later) = ([1.0 - t, -t], [t, 1.0 - t]);
                let ([weight, step], other) =
                    if interval.forward { (earlier, later) } else { (later, earlier) };
                let wanted = interval.wanted(self.goal, &truth.picture, at, other);
                let own = Footprint::of(self.key, at, vectors, step);
                for (c, wanted) in wanted.iter().enumerate() {
                    for i in 0..RUN {
                        let [value, along_x, along_y] = own.read(i, c);
                        let reach = heed[i] * (weight * step);
                        let miss = value.mul_add(-weight, wanted[i]) * heed[i];
                        sums.add(i, miss, [along_x * reach, along_y * reach]);
                    }
                }
            }
        }
    }
}

impl Interval<'_> {
    /// What the key frame's part of the blend ought to be, given the neighbour's weight and step.
    #[inline(always)]
    fn wanted(
        &self,
        goal: Goal,
        truth: &Bitmap<Rgba8>,
        at: [usize; 2],
        [weight, step]: [f32; 2],
    ) -> [Run; 4] {
        let truth: [_; RUN] = load(truth.row(at[1]), at[0]);
        let mut wanted = [[0.0; RUN]; 4];
        if goal == Goal::Follow {
            for (c, wanted) in wanted.iter_mut().enumerate() {
                for i in 0..RUN {
                    wanted[i] = channel(truth[i], c) * (1.0 - weight);
                }
            }
            return wanted;
        }
        let (picture, field) = self.neighbour;
        let other = Footprint::of(picture, at, &field.run(at), step);
        for (c, wanted) in wanted.iter_mut().enumerate() {
            for i in 0..RUN {
                wanted[i] = other.read(i, c)[0].mul_add(-weight, channel(truth[i], c));
            }
        }
        wanted
    }
}
