//! Vectors as the texels of a map.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::field::{Field, room};
use super::guard::{Costs, GAINS, Gains, TILE, harm_of_stored_zero};
use super::playback::Playback;
use super::warp::Picture;
use super::{Footage, Motion};
use crate::diagnostic::Result;
use crate::finish::pixel::{greater, lesser};
use crate::finish::{Bitmap, Rect, Rgba8, Rgba16, Texel};
use crate::recipe::MotionVectors;

/// A still clip gets this scale, so that dividing by it is safe.
const LEAST_SCALE: f32 = 1.0 / 1024.0;
/// In a half-size map a tile's vectors reach into the next, which then has to be played again.
const HALF_SIZE_ROUNDS: usize = 4;
/// Intervals are played side by side while together they have no more pixels than this.
const PIXELS_IN_FLIGHT: usize = 1 << 19;

/// A frame at one end of an interval, with its vectors as played at each gain that moves.
type End<'a> = (Cow<'a, Picture>, [Field; GAINS.len() - 1]);

/// How one interval plays.
#[derive(Clone)]
struct Played {
    /// By tile.
    costs: Vec<Costs>,
    /// The most that the stored zero does to any tile.
    harm: f32,
}

/// One output's view of the vectors.
pub struct MotionMap<'a> {
    motion: &'a Motion<'a>,
    settings: MotionVectors,
    /// The stored cell, within the untrimmed one.
    cell: Rect,
    gains: Gains,
    /// The movement, in cell widths or heights, that a full channel stands for.
    pub scale: f32,
}

impl<'a> MotionMap<'a> {
    /// A map for each of an atlas's clips, all with one scale.
    pub fn all(motions: &'a [Motion], cell: Rect, settings: MotionVectors) -> Result<Vec<Self>> {
        let Some(Motion { footage, .. }) = motions.first() else { return Ok(Vec::new()) };
        let tile = TILE << footage.halvings;
        let map = |motion| {
            let gains = Gains::full(footage.frames, cell.size, tile);
            Self { motion, settings, cell, gains, scale: LEAST_SCALE }
        };
        let mut maps: Vec<_> = motions.iter().map(map).collect();
        // A picture one texel wide has no vectors to play.
        if footage.cell.contains(&1) {
            return Ok(maps);
        }
        let mut scale = maps.iter().map(Self::longest).fold(LEAST_SCALE, f32::max);
        let mut rounds = if settings.half_size { HALF_SIZE_ROUNDS } else { 1 };
        // The scale is tried on one clip's interval first, which spares playing them all each time.
        let (mut clip, mut interval) = (0, 0);
        while rounds > 0 {
            maps.iter_mut().for_each(|map| map.scale = scale);
            let is_harmful = |harm: f32| harm > 1.0 && scale > LEAST_SCALE;
            let still = &maps[0].as_played(Field::still(maps[0].cell_size()));
            let tried = maps[clip].play(interval..interval + 1, still)?;
            let harm = tried[0].harm;
            if is_harmful(harm) {
                // Finer levels, at the price of the longest vectors. The harm goes by the square.
                scale = (scale * 0.9 / harm.sqrt()).max(LEAST_SCALE);
                continue;
            }
            let play = |(nth, map): (usize, &Self)| {
                if nth != clip {
                    return map.play(0..footage.frames, still);
                }
                let after = map.play(interval + 1..footage.frames, still)?;
                Ok([map.play(0..interval, still)?, tried.clone(), after].concat())
            };
            let played = maps.iter().enumerate().map(play).collect::<Result<Vec<_>>>()?;
            let places =
                (0..maps.len()).flat_map(|clip| (0..footage.frames).map(move |at| (clip, at)));
            let harm = |&(clip, interval): &(usize, usize)| played[clip][interval].harm;
            let harmed = places.filter(|place| is_harmful(harm(place)));
            if let Some(worst) = harmed.max_by(|a, b| harm(a).total_cmp(&harm(b))) {
                (clip, interval) = worst;
                continue;
            }
            let mut has_lowered = false;
            for (map, played) in maps.iter_mut().zip(played) {
                let costs: Vec<_> = played.into_iter().map(|it| it.costs).collect();
                has_lowered |= map.gains.lower(&costs);
            }
            rounds = if has_lowered { rounds - 1 } else { 0 };
        }
        Ok(maps)
    }

    fn longest(&self) -> f32 {
        let as_fitted = self.cell.size.map(|side| side.div_ceil(1 << self.motion.footage.halvings));
        let longest = |index| {
            let field = self.field(index, as_fitted.min(self.cell_size()));
            let along = |axis: usize| {
                let rows = (0..field.size[1]).map(|y| field.longest(axis, y));
                rows.fold(0.0, f32::max) / field.size[axis] as f32
            };
            along(0).max(along(1))
        };
        (0..self.motion.fields.len()).into_par_iter().map(longest).reduce(|| LEAST_SCALE, f32::max)
    }

    /// `still` is no movement, as it is played.
    fn play(&self, intervals: Range<usize>, still: &Field) -> Result<Vec<Played>> {
        if intervals.is_empty() {
            return Ok(Vec::new());
        }
        let Footage { frames, cell, .. } = self.motion.footage;
        let end = |index: usize| {
            let field = self.field(index % frames, self.cell_size());
            let short = field.scaled(GAINS[1]);
            let choices = [field, short].map(|field| self.as_played(field));
            (self.motion.picture(index % frames, self.cell), choices)
        };
        let (mut all, mut ends) = (Vec::new(), vec![end(intervals.start)]);
        let at_once = (PIXELS_IN_FLIGHT / (cell[0] * cell[1])).max(1);
        for first in intervals.clone().step_by(at_once) {
            ends.drain(..ends.len() - 1);
            ends.par_extend(
                (first + 1..=intervals.end.min(first + at_once)).into_par_iter().map(end),
            );
            let interval = |(nth, pair): (usize, &[End])| -> Result<_> {
                let playback = Playback {
                    pictures: [&pair[0].0, &pair[1].0],
                    choices: [&pair[0].1, &pair[1].1].map(|[full, short]| [full, short, still]),
                    window: self.cell,
                    tile: self.gains.tile,
                };
                let truths = self.motion.truths(first + nth, self.cell)?;
                let tiles = playback.tiles(&truths, <[_]>::to_vec);
                let harms = tiles.iter().map(|moments| harm_of_stored_zero(moments));
                Ok(Played { costs: Costs::guarded(&tiles), harm: harms.fold(0.0, f32::max) })
            };
            all.par_extend(ends.par_windows(2).with_max_len(1).enumerate().map(interval));
        }
        all.into_iter().collect()
    }

    pub fn cell_size(&self) -> [usize; 2] {
        self.cell.size.map(|side| if self.settings.half_size { side.div_ceil(2) } else { side })
    }

    /// A frame's vectors over the stored cell, in a map of `size`.
    fn field(&self, index: usize, size: [usize; 2]) -> Field {
        let coarseness = (1 << self.motion.footage.halvings) as f32;
        let origin = self.cell.origin.map(|at| at as f32 / coarseness);
        let pixel = [0, 1].map(|axis| self.cell.size[axis] as f32 / size[axis] as f32 / coarseness);
        let field = self.motion.fields[index].resampled(size, origin, pixel).contained();
        self.gains.applied(index, field)
    }

    /// What is stored where nothing moves.
    pub fn still<T: Texel>() -> T {
        T::pack([0.5, 0.5, 0.0, 1.0])
    }

    pub fn cell<T: Texel>(&self, index: usize) -> Bitmap<T> {
        let field = self.field(index, self.cell_size());
        let [across, down] = [0, 1].map(|axis| self.coding::<T>(axis));
        Bitmap::from_rows(
            field.size,
            #[inline(always)]
            |y, row| {
                let (across, down) = (across, down);
                let vectors = field.row(0, y).iter().zip(field.row(1, y));
                for (x, (texel, (&right, &part))) in row.iter_mut().zip(vectors).enumerate() {
                    *texel = T::pack([across.encode(right, x), down.encode(part, y), 0.0, 1.0]);
                }
            },
        )
    }

    fn coding<T: Texel>(&self, axis: usize) -> Coding {
        let pixels = self.cell_size()[axis];
        Coding {
            pixels,
            per_pixel: 0.5 / (self.scale * pixels as f32),
            sign: if axis == 0 || self.settings.flip_green { 1.0 } else { -1.0 },
            half_level: MotionMap::still::<T>().unpack()[0] - 0.5,
        }
    }

    /// The vectors that an engine reads back, at each pixel of the colour's cell.
    fn as_played(&self, field: Field) -> Field {
        match self.settings.bits {
            16 => self.as_played_from::<Rgba16>(field),
            _ => self.as_played_from::<Rgba8>(field),
        }
    }

    fn as_played_from<T: Texel>(&self, field: Field) -> Field {
        let size = field.size;
        let mut played = field.changed(
            #[inline(always)]
            |axis, y, row| {
                let coding = self.coding::<T>(axis);
                let pixels = coding.sign / coding.per_pixel;
                for (x, part) in row.iter_mut().enumerate() {
                    let value = coding.encode(*part, if axis == 0 { x } else { y });
                    *part = (T::pack([value, 0.0, 0.0, 0.0]).unpack()[0] - 0.5) * pixels;
                }
            },
        );
        if size != self.cell.size {
            let pixel = [0, 1].map(|axis| size[axis] as f32 / self.cell.size[axis] as f32);
            played = played.resampled(self.cell.size, [0.0; 2], pixel);
        }
        played.contained()
    }
}

/// How the parts along one axis become a channel.
#[derive(Clone, Copy)]
struct Coding {
    pixels: usize,
    per_pixel: f32,
    sign: f32,
    half_level: f32,
}

impl Coding {
    /// Rounding must not carry a read from `at` over the cell's edge.
    #[inline(always)]
    fn encode(self, part: f32, at: usize) -> f32 {
        let most = greater(room(at, self.pixels) * self.per_pixel - self.half_level, 0.0);
        lesser(greater(part * self.per_pixel, -most), most).mul_add(self.sign, 0.5)
    }
}
