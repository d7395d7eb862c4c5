//! What one key frame's vectors answer to: the true pictures on both sides of it.

use super::solve::{Goal, Objective, Quadratic};
use super::warp::{Footprint, Picture, RUN, Run, Vectors, channel};
use super::{FITTED, Field, Truth};
use crate::finish::bands::load;
use crate::finish::{Bitmap, Rgba8};

/// The stretch of the clip between a key frame and one of its neighbours.
#[derive(Clone, Copy)]
pub struct Interval<'a> {
    pub truths: &'a [Truth],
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
    fn add(&self, at: [usize; 2], vectors: &Vectors, sums: &mut Quadratic) {
        // Where the key frame reads nothing, no vector nearby does better.
        if !self.key.is_reached(at, vectors, FITTED[FITTED.len() - 1]) {
            return;
        }
        for interval in &self.intervals {
            let (picture, field) = interval.neighbour;
            let neighbour = (self.goal == Goal::Blend).then(
                #[inline(always)]
                || (picture, field.run(at)),
            );
            for truth in interval.truths {
                let t = truth.fraction;
                let (earlier, later) = ([1.0 - t, -t], [t, 1.0 - t]);
                let ([weight, step], other) =
                    if interval.forward { (earlier, later) } else { (later, earlier) };
                let own = Footprint::of(self.key, at, vectors, step);
                let wanted = wanted(&truth.picture, at, neighbour.as_ref(), other);
                let reach = weight * step;
                for (c, wanted) in wanted.iter().enumerate() {
                    for (i, &wanted) in wanted.iter().enumerate() {
                        let [value, along_x, along_y] = own.read(i, c);
                        let miss = value.mul_add(-weight, wanted);
                        sums.add(i, miss, [along_x * reach, along_y * reach]);
                    }
                }
            }
        }
    }
}

/// What the key frame's part of the blend ought to be, given the neighbour's weight and step. With
/// no neighbour, it is its fraction of the truth.
#[inline(always)]
fn wanted(
    truth: &Bitmap<Rgba8>,
    at: [usize; 2],
    neighbour: Option<&(&Picture, Vectors)>,
    [weight, step]: [f32; 2],
) -> [Run; 4] {
    let truth: [_; RUN] = load(truth.row(at[1]), at[0]);
    let mut wanted = [[0.0; RUN]; 4];
    let Some((picture, vectors)) = neighbour else {
        for (c, wanted) in wanted.iter_mut().enumerate() {
            for i in 0..RUN {
                wanted[i] = channel(truth[i], c) * (1.0 - weight);
            }
        }
        return wanted;
    };
    let other = Footprint::of(picture, at, vectors, step);
    for (c, wanted) in wanted.iter_mut().enumerate() {
        for i in 0..RUN {
            wanted[i] = other.read(i, c)[0].mul_add(-weight, channel(truth[i], c));
        }
    }
    wanted
}
