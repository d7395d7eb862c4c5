//! Vectors as the texels of a map.

use rayon::prelude::*;

use super::field::{Field, room};
use super::guard::{Costs, GAINS, Gains, TILE, harm_of_stored_zero};
use super::playback::Playback;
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
const PIXELS_IN_FLIGHT: usize = 1 << 21;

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
        while rounds > 0 {
            maps.iter_mut().for_each(|map| map.scale = scale);
            let played = maps.iter().map(|map| map.play(tile)).collect::<Result<Vec<_>>>()?;
            let harm = played.iter().map(|(_, harm)| *harm).fold(0.0, f32::max);
            if harm > 1.0 && scale > LEAST_SCALE {
                // Finer levels, at the price of the longest vectors. The harm goes by the square.
                scale = (scale * 0.9 / harm.sqrt()).max(LEAST_SCALE);
            } else {
                let mut has_lowered = false;
                for (map, (costs, _)) in maps.iter_mut().zip(&played) {
                    has_lowered |= map.gains.lower(costs);
                }
                rounds = if has_lowered { rounds - 1 } else { 0 };
            }
        }
        Ok(maps)
    }

    fn longest(&self) -> f32 {
        let longest = |index| {
            let field = self.field(index);
            let along = |axis: usize| {
                let parts = field.planes[axis].iter().map(|part| part.abs());
                parts.fold(0.0, f32::max) / field.size[axis] as f32
            };
            along(0).max(along(1))
        };
        (0..self.motion.fields.len()).into_par_iter().map(longest).reduce(|| LEAST_SCALE, f32::max)
    }

    /// Each interval's costs by tile, and the most harm that the stored zero does to any.
    fn play(&self, tile: usize) -> Result<(Vec<Vec<Costs>>, f32)> {
        let Footage { frames, cell, .. } = self.motion.footage;
        let choices = |index| {
            let field = self.field(index);
            GAINS.map(|gain| match self.settings.bits {
                16 => self.as_played::<Rgba16>(&field.scaled(gain)),
                _ => self.as_played::<Rgba8>(&field.scaled(gain)),
            })
        };
        let interval = |index: usize| -> Result<(Vec<Costs>, f32)> {
            let (key, next) = self.motion.interval(index, self.cell)?;
            let choices = [index, (index + 1) % frames].map(choices);
            let playback =
                Playback { pictures: [&key.picture, &next], choices, window: self.cell, tile };
            let tiles = playback.tiles(&key.truths, <[_]>::to_vec);
            let harms = tiles.iter().map(|moments| harm_of_stored_zero(moments));
            Ok((Costs::guarded(&tiles), harms.fold(0.0, f32::max)))
        };
        let (mut all, mut most_harm) = (Vec::new(), 0.0);
        let at_once = (PIXELS_IN_FLIGHT / (cell[0] * cell[1])).max(1);
        for first in (0..frames).step_by(at_once) {
            let batch = (first..frames.min(first + at_once)).into_par_iter();
            for played in batch.map(interval).collect::<Vec<_>>() {
                let (costs, harm) = played?;
                all.push(costs);
                most_harm = harm.max(most_harm);
            }
        }
        Ok((all, most_harm))
    }

    pub fn cell_size(&self) -> [usize; 2] {
        self.cell.size.map(|side| if self.settings.half_size { side.div_ceil(2) } else { side })
    }

    fn field(&self, index: usize) -> Field {
        let (size, coarseness) = (self.cell_size(), (1 << self.motion.footage.halvings) as f32);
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
        self.encode(&self.field(index))
    }

    fn green(&self) -> f32 {
        if self.settings.flip_green { 1.0 } else { -1.0 }
    }

    fn encode<T: Texel>(&self, field: &Field) -> Bitmap<T> {
        let half_level = MotionMap::still::<T>().unpack()[0] - 0.5;
        let (green, per_pixel) =
            (self.green(), field.size.map(|side| 0.5 / (self.scale * side as f32)));
        Bitmap::from_rows(
            field.size,
            #[inline(always)]
            |y, row| {
                let (size, per_pixel) = (field.size, per_pixel);
                let vectors = field.row(0, y).iter().zip(field.row(1, y));
                for (x, (texel, (&right, &down))) in row.iter_mut().zip(vectors).enumerate() {
                    // Rounding must not carry a read over the cell's edge.
                    let value = |axis: usize, part: f32, at: usize| {
                        let most =
                            greater(room(at, size[axis]) * per_pixel[axis] - half_level, 0.0);
                        lesser(greater(part * per_pixel[axis], -most), most)
                    };
                    let (right, down) = (value(0, right, x), value(1, down, y));
                    *texel = T::pack([0.5 + right, down.mul_add(green, 0.5), 0.0, 1.0]);
                }
            },
        )
    }

    /// The vectors that an engine reads back, at each pixel of the colour's cell.
    fn as_played<T: Texel>(&self, field: &Field) -> Field {
        let stored = self.encode::<T>(field);
        let decoded = Field::from_rows(
            field.size,
            #[inline(always)]
            |axis, y, row| {
                let pixels = self.scale * field.size[axis] as f32 * [1.0, self.green()][axis];
                for (part, texel) in row.iter_mut().zip(stored.row(y)) {
                    let [red, green, ..] = texel.unpack();
                    *part = if axis == 0 { red } else { green }.mul_add(2.0, -1.0) * pixels;
                }
            },
        );
        let pixel = [0, 1].map(|axis| field.size[axis] as f32 / self.cell.size[axis] as f32);
        decoded.resampled(self.cell.size, [0.0; 2], pixel).contained()
    }
}
