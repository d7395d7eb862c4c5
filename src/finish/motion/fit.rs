//! The fit, from coarse to fine, by Gauss-Newton steps on one frame's vectors at a time.

use rayon::prelude::*;

use super::guard::{Costs, GAINS, Gains, TILE};
use super::playback::Playback;
use super::problem::{Interval, Problem};
use super::solve::{Goal, Solver};
use super::weights::Weights;
use super::{FITTED, Field, Key, Truth};
use crate::finish::{Bitmap, Rect, Rgba8};

/// The pyramid ends before a side gets shorter than this.
pub const SMALLEST_SIDE: usize = 8;
const COARSE_STEPS: usize = 5;
const FINE_STEPS: usize = 2;
/// Before each round but the first, the places that lose to a cross-fade gain weight.
const BLEND_STEPS: [usize; 3] = [3, 2, 2];
/// The side of the tiles that may start again from standing still.
const RESTART_TILE: usize = 4;

struct Fit<'a> {
    keys: &'a [Key],
    size: [usize; 2],
    fields: Vec<Field>,
    /// For each key, and each of its truths.
    weights: Vec<Vec<Weights>>,
}

pub fn fit(keys: &[Key]) -> Vec<Field> {
    let size = keys[0].picture.size();
    // A picture one texel wide has no room for a vector.
    if size.contains(&1) {
        return vec![Field::still(size); keys.len()];
    }
    let mut fit = Fit::follow(keys, FINE_STEPS);
    fit.restart_where_still_is_better();
    for (round, steps) in BLEND_STEPS.into_iter().enumerate() {
        if round > 0 {
            fit.reweigh();
        }
        fit.improve(Goal::Blend, steps);
    }
    fit.fields
}

impl<'a> Fit<'a> {
    /// The real motion, found at half the size and then settled in this many steps.
    fn follow(keys: &'a [Key], steps: usize) -> Self {
        let size = keys[0].picture.size();
        let fields = if size[0].min(size[1]) >= 2 * SMALLEST_SIDE {
            let truth = |truth: &Truth| Truth { picture: halve(&truth.picture), ..*truth };
            let halved = |key: &Key| Key {
                picture: halve(&key.picture),
                truths: key.fitted().iter().map(truth).collect(),
            };
            let halved: Vec<_> = keys.par_iter().map(halved).collect();
            let coarse = Fit::follow(&halved, COARSE_STEPS).fields;
            coarse.into_par_iter().map(|field| field.doubled(size)).collect()
        } else {
            vec![Field::still(size); keys.len()]
        };
        let weights = |key: &Key| {
            (0..key.truths.len())
                .map(|at| Weights::even(size, f32::from(at < FITTED.len())))
                .collect()
        };
        let mut fit = Self { keys, size, fields, weights: keys.iter().map(weights).collect() };
        fit.improve(Goal::Follow, steps);
        fit
    }

    /// Fine detail that stands still is lost at the coarse levels, and takes on the motion round it.
    /// Steps of a pixel cannot lead back from there, least of all across a periodic pattern.
    fn restart_where_still_is_better(&mut self) {
        let costs = |(index, key): (usize, &Key)| {
            self.playback(index, GAINS, RESTART_TILE).tiles(key.fitted(), Costs::of)
        };
        let mut gains = Gains::full(self.keys.len(), self.size, RESTART_TILE);
        gains.lower(&self.keys.par_iter().enumerate().map(costs).collect::<Vec<_>>());
        let fields = std::mem::take(&mut self.fields).into_par_iter().enumerate();
        self.fields = fields.map(|(index, field)| gains.applied(index, field)).collect();
    }

    /// The least squared error would give up a quiet place or moment for a gain beside it.
    fn reweigh(&mut self) {
        let mut weights = std::mem::take(&mut self.weights);
        weights.par_iter_mut().enumerate().for_each(|(index, weights)| {
            let playback = self.playback(index, [1.0], TILE);
            for (weights, truth) in weights.iter_mut().zip(self.keys[index].truths.chunks(1)) {
                weights.raise(&playback.tiles(truth, |moments| moments[0]));
            }
        });
        self.weights = weights;
    }

    fn playback<const N: usize>(
        &self,
        index: usize,
        gains: [f32; N],
        tile: usize,
    ) -> Playback<'a, N> {
        let ends = [index, (index + 1) % self.keys.len()];
        Playback {
            pictures: ends.map(|end| &self.keys[end].picture),
            choices: ends.map(|end| gains.map(|gain| self.fields[end].scaled(gain).contained())),
            window: Rect::whole(self.size),
            tile,
        }
    }

    fn improve(&mut self, goal: Goal, steps: usize) {
        let solver = Solver::new(goal, self.size);
        // Even frames, then odd ones: each sees its neighbours' newest vectors, whatever the threads.
        for parity in (0..2 * steps).map(|step| step % 2) {
            let improve = |index| solver.improve(&self.fields[index], &self.problem(index, goal));
            let improved: Vec<_> =
                (parity..self.keys.len()).into_par_iter().step_by(2).map(improve).collect();
            for (field, improved) in self.fields.iter_mut().skip(parity).step_by(2).zip(improved) {
                *field = improved;
            }
        }
    }

    fn problem(&self, index: usize, goal: Goal) -> Problem<'_> {
        let Self { keys, fields, weights, .. } = self;
        let [before, after] = [keys.len() - 1, 1].map(|step| (index + step) % keys.len());
        let interval = |start: usize, other: usize, forward: bool| Interval {
            truths: &keys[start].truths,
            weights: &weights[start],
            forward,
            neighbour: (&keys[other].picture, &fields[other]),
        };
        Problem {
            key: &keys[index].picture,
            goal,
            intervals: [interval(before, before, false), interval(index, after, true)],
        }
    }
}

/// Whether the clip returns to its start by a cut. No vector can play a cut, and trying to would
/// spoil those of the first and last frames.
pub fn ends_in_cut(keys: &[Key]) -> bool {
    let [.., last] = keys else { return false };
    let mut between: Vec<_> = last.truths.iter().collect();
    between.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
    let between = between.into_iter().map(|truth| &truth.picture);
    let path: Vec<_> =
        [&last.picture].into_iter().chain(between).chain([&keys[0].picture]).collect();
    let difference = |pair: &[&Bitmap<Rgba8>]| {
        let [a, b] =
            [pair[0], pair[1]].map(|picture| bytemuck::cast_slice::<_, u8>(&picture.texels));
        a.iter().zip(b).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
    };
    let steps: Vec<u64> = path.windows(2).map(difference).collect();
    matches!(&steps[..], [before @ .., back] if before.iter().all(|step| *back > 2 * step))
}

/// The mean of each two by two. An odd side repeats its last texel.
pub fn halve(picture: &Bitmap<Rgba8>) -> Bitmap<Rgba8> {
    #[inline(always)]
    fn mean(upper: [Rgba8; 2], lower: [Rgba8; 2]) -> Rgba8 {
        // Alternate channels, so that each has a byte of room above it.
        const LANES: u32 = 0x00ff_00ff;
        let (mut even, mut odd) = (0x0002_0002, 0x0002_0002);
        for Rgba8(texel) in [upper[0], upper[1], lower[0], lower[1]] {
            even += texel & LANES;
            odd += texel >> 8 & LANES;
        }
        Rgba8(even >> 2 & LANES | (odd >> 2 & LANES) << 8)
    }
    picture.halved(mean)
}
