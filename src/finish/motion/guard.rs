//! Where vectors lose to a cross-fade, they are shortened or dropped.
//!
//! A frame's vectors serve the intervals on both sides of it, and one frame moving against another
//! that stands can play worse than both standing. So a tile's gains are chosen for the whole clip at
//! once, as the cheapest path through its frames (the Viterbi algorithm).

use rayon::prelude::*;

use super::{Field, GROUPS, playback};
use crate::finish::pixel::lesser;

/// The side of the regions that must each play as well as a cross-fade, in pixels of the fit.
pub const TILE: usize = 16;
pub const CHOICES: usize = 3;
/// What a tile's vectors may be multiplied by.
pub const GAINS: [f32; CHOICES] = [1.0, 0.6, 0.0];
const STILL: usize = CHOICES - 1;
/// A tile that is shortened shows its edges, so that has to lower the error by this fraction.
const SEAM_COST: f32 = 0.2;

type Errors = playback::Errors<CHOICES>;

/// How much error is as good as a cross-fade's: a factor, and then squared 8-bit levels.
#[derive(Clone, Copy)]
pub struct Allowance(f32, f32);

impl Allowance {
    /// The stored frames' own rounding, and a fifth of a decibel.
    pub const CLOSE: Self = Self(1.05, 0.15);
    /// At a single moment a cross-fade may be right by chance.
    const MOMENTARY: Self = Self(2.0, 2.0);
    /// For the half level by which the stored zero misses.
    const STORED_ZERO: Self = Self(1.25, 2.0);

    pub fn beside(self, faded: f32) -> f32 {
        faded.mul_add(self.0, self.1)
    }
}

/// One tile over one interval: a cost for each gain of the first frame, then of the second.
#[derive(Clone, Copy, Debug)]
pub struct Costs([[f32; CHOICES]; CHOICES]);

impl Costs {
    pub fn of(moments: &[Errors]) -> Self {
        let errors = Errors::mean(moments).moved;
        let seams = |a: usize, b: usize| f32::from(a > 0) + f32::from(b > 0);
        let cost = |a: usize, b: usize| (errors[a][b] + 1.0) * seams(a, b).mul_add(SEAM_COST, 1.0);
        Self(std::array::from_fn(|a| std::array::from_fn(|b| cost(a, b))))
    }

    /// For each tile's errors at each moment of one interval. Where the whole picture loses at some
    /// moment, it is changing faster than the vectors can follow, and no moment is excused.
    pub fn guarded(tiles: &[Vec<Errors>]) -> Vec<Self> {
        let loses = |moment: usize| {
            let whole = Errors::mean(&tiles.iter().map(|tile| tile[moment]).collect::<Vec<_>>());
            whole.moved[0][0] > Allowance::CLOSE.beside(whole.faded)
        };
        let erratic = (0..tiles[0].len()).any(loses);
        let momentary = if erratic { Allowance::CLOSE } else { Allowance::MOMENTARY };
        tiles.iter().map(|moments| Self::within(moments, momentary)).collect()
    }

    /// Rules out what loses to a cross-fade over any group of moments, or at any one. Standing still
    /// is never ruled out.
    fn within(moments: &[Errors], momentary: Allowance) -> Self {
        let mut costs = Self::of(moments);
        let groups = (GROUPS.into_iter())
            .scan(moments, |rest, size| rest.split_off(rest.len().checked_sub(size)?..));
        let groups = groups.map(|group| (Errors::mean(group), Allowance::CLOSE));
        let singles = moments.iter().map(|&errors| (errors, momentary));
        for (Errors { moved, faded }, allowance) in groups.into_iter().chain(singles) {
            let allowed = allowance.beside(faded).max(moved[STILL][STILL]);
            let choices = costs.0.as_flattened_mut().iter_mut().zip(moved.as_flattened());
            for (cost, _) in choices.filter(|&(_, &error)| error > allowed) {
                *cost = f32::INFINITY;
            }
        }
        costs
    }
}

/// How far a tile is harmed even by standing still, where 1 is the most that is allowed.
///
/// The middle level decodes to half a level of movement, which blurs sharp detail.
pub fn harm_of_stored_zero(moments: &[Errors]) -> f32 {
    let Errors { moved, faded } = Errors::mean(moments);
    (moved[0][0].min(moved[STILL][STILL]) - faded) / (Allowance::STORED_ZERO.beside(faded) - faded)
}

/// For each frame, what the vectors in each tile are multiplied by.
pub struct Gains {
    frames: Vec<Vec<f32>>,
    /// Of the picture, in pixels.
    size: [usize; 2],
    pub tile: usize,
}

impl Gains {
    pub fn full(frames: usize, size: [usize; 2], tile: usize) -> Self {
        let tiles = size.map(|side| side.div_ceil(tile)).iter().product();
        Self { frames: vec![vec![1.0; tiles]; frames], size, tile }
    }

    /// Takes the cheapest choices, given each interval's costs by tile. True if any gain fell.
    pub fn lower(&mut self, intervals: &[Vec<Costs>]) -> bool {
        let path = |tile: usize| {
            cheapest_cycle(&intervals.iter().map(|costs| costs[tile]).collect::<Vec<_>>())
        };
        let paths: Vec<_> = (0..self.frames[0].len()).into_par_iter().map(path).collect();
        for (tile, path) in paths.iter().enumerate() {
            for (gains, &choice) in self.frames.iter_mut().zip(path) {
                gains[tile] *= GAINS[usize::from(choice)];
            }
        }
        paths.iter().flatten().any(|&choice| choice > 0)
    }

    /// `field` may be coarser than the picture. Then each of its vectors takes the least gain of
    /// the pixels that read it.
    pub fn applied(&self, index: usize, field: Field) -> Field {
        let gains = &self.frames[index];
        if gains.iter().all(|&gain| gain == 1.0) {
            return field;
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let (pixels, texels) = (self.size[axis], field.size[axis]);
            let reach = usize::from(texels < pixels);
            let tiles = |at: usize| {
                let first = (at * pixels / texels).saturating_sub(reach);
                let last = (((at + 1) * pixels).div_ceil(texels) - 1 + reach).min(pixels - 1);
                [first, last].map(|pixel| pixel / self.tile)
            };
            (0..texels).map(tiles).collect::<Vec<_>>()
        });
        let spread = |gains: &[f32]| -> Vec<_> {
            columns.iter().map(|&[left, right]| lesser(gains[left], gains[right])).collect()
        };
        let spread: Vec<_> = gains.chunks(self.size[0].div_ceil(self.tile)).map(spread).collect();
        field.changed(
            #[inline(always)]
            |_, y, row| {
                let (upper, lower) = (&spread[rows[y][0]], &spread[rows[y][1]]);
                for (part, (&upper, &lower)) in row.iter_mut().zip(upper.iter().zip(lower)) {
                    *part *= lesser(upper, lower);
                }
            },
        )
    }
}

/// The choice at each frame that makes the least sum. The last interval leads to the first frame.
fn cheapest_cycle(intervals: &[Costs]) -> Vec<u8> {
    let from = |start: usize| {
        let mut totals = [f64::INFINITY; CHOICES];
        totals[start] = 0.0;
        let mut came_from = Vec::with_capacity(intervals.len());
        for Costs(costs) in intervals {
            let best: [_; CHOICES] = std::array::from_fn(|to| {
                cheapest(|from| (totals[from] + f64::from(costs[from][to]), from as u8))
            });
            totals = best.map(|(total, _)| total);
            came_from.push(best.map(|(_, from)| from));
        }
        let (mut path, mut choice) = (vec![0; intervals.len()], start as u8);
        for (step, came_from) in path.iter_mut().zip(came_from).rev() {
            choice = came_from[usize::from(choice)];
            *step = choice;
        }
        (totals[start], path)
    };
    cheapest(from).1
}

/// Of equals, the first.
fn cheapest<T>(choose: impl Fn(usize) -> (f64, T)) -> (f64, T) {
    (0..CHOICES).map(choose).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are choices")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_that_must_stand_still_slows_its_neighbours_round_the_loop() {
        let no = f32::INFINITY;
        let free = Costs([[1.0, 2.0, no], [2.0, 3.0, 4.0], [no, 4.0, 5.0]]);
        let still = Costs([[no; 3], [no; 3], [no, no, 1.0]]);
        assert_eq!(cheapest_cycle(&[free; 4]), [0; 4]);
        assert_eq!(cheapest_cycle(&[still, free, free, free, free, free]), [2, 2, 1, 0, 0, 1]);
    }
}
