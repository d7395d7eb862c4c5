//! The fit, from coarse to fine, by Gauss-Newton steps on one frame's vectors at a time.

use rayon::prelude::*;

use super::guard::{Costs, GAINS, Gains, TILE};
use super::playback::Playback;
use super::problem::{Interval, Problem};
use super::solve::{Goal, Solver};
use super::warp::Picture;
use super::weights::Weights;
use super::{FITTED, Field, Key, Truth};
use crate::finish::{Bitmap, Rect, Rgba8};

/// The pyramid ends before a side gets shorter than this.
pub const SMALLEST_SIDE: usize = 8;
/// The side of the tiles that may start again from standing still.
const RESTART_TILE: usize = 4;
const COARSE_STEPS: usize = 5;
/// To follow the motion, and to better the blend. They cost a quarter as much, and do most of the work.
const HALF_SIZE_STEPS: [usize; 2] = [1, 4];
/// A clip with no more pixels than this is soon fitted, and has none to spare for halving.
const SMALL_PIXELS: usize = 1 << 17;
/// It gets up to so many more steps while any place loses to a cross-fade.
const REWEIGHED_STEPS: usize = 3;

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
    let is_small = keys.len() * size[0] * size[1] <= SMALL_PIXELS;
    let halved = if is_small { None } else { halved(keys) };
    let mut coarse = Fit::follow(halved.as_deref().unwrap_or(keys), HALF_SIZE_STEPS[0]);
    coarse.restart_where_still_is_better();
    let followed = coarse.fields.clone();
    coarse.improve(Goal::Blend, HALF_SIZE_STEPS[1]);
    let mut fit = Fit::new(keys, followed);
    fit.keep_only_slides(&coarse.fields);
    fit.improve(Goal::Blend, 1);
    for _ in 0..if is_small { REWEIGHED_STEPS } else { 0 } {
        if !fit.reweigh() {
            break;
        }
        fit.improve(Goal::Blend, 1);
    }
    fit.fields
}

fn halved(keys: &[Key]) -> Option<Vec<Key>> {
    let has_room = keys[0].picture.size().iter().all(|&side| side >= 2 * SMALLEST_SIDE);
    has_room.then(|| keys.par_iter().map(Key::halved).collect())
}

/// `size` is the field's own, or twice that.
fn enlarged(field: &Field, size: [usize; 2]) -> Field {
    if size == field.size { field.clone() } else { field.doubled(size) }
}

impl<'a> Fit<'a> {
    /// At first only the fitted truths count.
    fn new(keys: &'a [Key], fields: Vec<Field>) -> Self {
        let size = keys[0].picture.size();
        let even = |truth| Weights::even(size, f32::from(truth < FITTED.len()));
        let weights = keys.iter().map(|key| (0..key.truths.len()).map(even).collect()).collect();
        Self { keys, size, fields, weights }
    }

    /// The real motion, found at half the size and then settled in this many steps.
    fn follow(keys: &'a [Key], steps: usize) -> Self {
        let size = keys[0].picture.size();
        let mut fit = match halved(keys) {
            Some(halved) => {
                let coarse = Fit::follow(&halved, COARSE_STEPS).fields;
                Self::new(keys, coarse.par_iter().map(|field| enlarged(field, size)).collect())
            }
            None => Self::new(keys, vec![Field::still(size); keys.len()]),
        };
        fit.improve(Goal::Follow, steps);
        fit
    }

    /// Where the picture only slides, its real motion is exact, while a blend at half size strays
    /// towards reads that blur less. Everywhere else, that blend is the better start.
    /// Both may be at half size still, and are enlarged one at a time to spare memory.
    fn keep_only_slides(&mut self, blended: &[Field]) {
        let solver = Solver::new(Goal::Follow);
        let choose = |(index, blended): (usize, &Field)| {
            let mut problem = self.problem(index, Goal::Follow);
            // The picture halfway tells as much of a slide as all three do.
            for Interval { truths, weights, .. } in &mut problem.intervals {
                *truths = truths.get(1..2).unwrap_or_default();
                *weights = weights.get(1..2).unwrap_or_default();
            }
            let [followed, blended] =
                [&self.fields[index], blended].map(|it| enlarged(it, self.size));
            solver.improve_or(&followed, &problem, Some(&blended))
        };
        self.fields = blended.par_iter().with_max_len(1).enumerate().map(choose).collect();
    }

    /// Fine detail that stands still is lost at the coarse levels, and takes on the motion round it.
    /// Steps of a pixel cannot lead back from there, least of all across a periodic pattern.
    fn restart_where_still_is_better(&mut self) {
        let costs = |(index, key): (usize, &Key)| {
            self.play(index, GAINS, RESTART_TILE, |it| it.tiles(key.fitted(), Costs::of))
        };
        let mut gains = Gains::full(self.keys.len(), self.size, RESTART_TILE);
        gains.lower(&self.keys.par_iter().enumerate().map(costs).collect::<Vec<_>>());
        let fields = std::mem::take(&mut self.fields).into_par_iter().enumerate();
        self.fields = fields.map(|(index, field)| gains.applied(index, field)).collect();
    }

    /// The least squared error would give up a quiet place or moment for a gain beside it.
    /// Tells whether any had lost.
    fn reweigh(&mut self) -> bool {
        let mut weights = std::mem::take(&mut self.weights);
        let raised = weights.par_iter_mut().enumerate().map(|(index, weights)| {
            self.play(index, [1.0], TILE, |playback| {
                let truths = self.keys[index].truths.chunks(1);
                let raise = |(weights, truth): (&mut Weights, _)| {
                    weights.raise(&playback.tiles(truth, |moments| moments[0]))
                };
                weights.iter_mut().zip(truths).map(raise).sum::<usize>()
            })
        });
        let raised: usize = raised.sum();
        self.weights = weights;
        raised > 0
    }

    /// Lends the playback of one interval.
    fn play<const CHOICES: usize, T>(
        &self,
        index: usize,
        gains: [f32; CHOICES],
        tile: usize,
        watch: impl FnOnce(Playback<CHOICES>) -> T,
    ) -> T {
        let ends = [index, (index + 1) % self.keys.len()];
        let choices = ends.map(|end| gains.map(|gain| self.fields[end].scaled(gain).contained()));
        let pictures = ends.map(|end| &self.keys[end].picture);
        watch(Playback {
            pictures,
            choices: choices.each_ref().map(<[_; _]>::each_ref),
            window: Rect::whole(self.size),
            tile,
        })
    }

    fn improve(&mut self, goal: Goal, steps: usize) {
        let solver = Solver::new(goal);
        // Even frames, then odd ones: each sees its neighbours' newest vectors, whatever the threads.
        for parity in (0..2 * steps).map(|step| step % 2) {
            let improve = |index| solver.improve(&self.fields[index], &self.problem(index, goal));
            let indices = (parity..self.keys.len()).into_par_iter().step_by(2);
            let improved: Vec<_> = indices.with_max_len(1).map(improve).collect();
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

impl Key {
    pub(super) fn halved(&self) -> Self {
        let truth = |truth: &Truth| Truth { picture: halve(&truth.picture), ..*truth };
        let truths = self.fitted().iter().map(truth).collect();
        Self { picture: Picture::new(halve(&self.picture)), truths, whole: None }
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
        [&*last.picture].into_iter().chain(between).chain([&*keys[0].picture]).collect();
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
