//! Separable resampling of one plane of floats.

use super::bands::{each_row, load};
use crate::math;
use crate::picture::Frame;

/// What a filter reads beyond the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Clear,
    Clamp,
    Wrap,
}

#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    /// The mean of what each new pixel covers.
    Area,
    /// A bell curve. Its deviation is in pixels of the larger picture.
    Gaussian(f32, Edge),
}

/// For each new row, the old rows that it sums and their weights.
type Taps = Vec<Vec<(usize, f32)>>;

impl Kernel {
    fn taps(self, from: usize, to: usize) -> Taps {
        let ratio = from as f32 / to as f32;
        let taps = |new: usize| match self {
            Self::Area => {
                // In units of 1 / `to` of an old row, every border is a whole number.
                let (start, end) = (new * from, (new + 1) * from);
                let overlap = |old: usize| end.min((old + 1) * to) - start.max(old * to);
                let covered = start / to..end.div_ceil(to);
                covered.map(|old| (old, overlap(old) as f32 / from as f32)).collect()
            }
            Self::Gaussian(deviation, edge) => {
                let deviation = (deviation * ratio.min(1.0)).max(0.2);
                let centre = (new as f32 + 0.5) * ratio - 0.5;
                let reach = 3.0 * deviation;
                let near = (centre - reach).ceil() as isize..=(centre + reach).floor() as isize;
                let bell = |old: isize| {
                    let distance = (old as f32 - centre) / deviation;
                    math::exp(-0.5 * distance * distance)
                };
                let total: f32 = near.clone().map(bell).sum();
                let source = |old: isize| match edge {
                    Edge::Clear => usize::try_from(old).ok().filter(|&old| old < from),
                    Edge::Clamp => Some(old.clamp(0, from as isize - 1) as usize),
                    Edge::Wrap => Some(old.rem_euclid(from as isize) as usize),
                };
                near.filter_map(|old| Some((source(old)?, bell(old) / total))).collect()
            }
        };
        (0..to).map(taps).collect()
    }
}

/// The weights of a Gaussian blur, for the pixels from the farthest on one side to the other.
pub fn bell(deviation: f32) -> Vec<f32> {
    let count = 2 * (3.0 * deviation) as usize + 1;
    let taps = Kernel::Gaussian(deviation, Edge::Clamp).taps(count, count);
    taps[count / 2].iter().map(|&(_, weight)| weight).collect()
}

/// Takes planes of one size to another.
pub struct Filter {
    from: [usize; 2],
    to: [usize; 2],
    taps: [Taps; 2],
}

impl Filter {
    pub fn new(kernel: Kernel, from: [usize; 2], to: [usize; 2]) -> Self {
        Self { from, to, taps: [0, 1].map(|axis| kernel.taps(from[axis], to[axis])) }
    }

    /// Sums of whole rows vectorise, so the other axis is filtered lying on its side, where the
    /// picture is smallest.
    pub fn apply(&self, plane: &[f32]) -> Vec<f32> {
        let across = |plane: &[f32], height: usize| {
            if self.from[0] == self.to[0] {
                return convolve(plane, &self.taps[0]);
            }
            let turned = sum_rows(&transpose(plane, self.from[0]), height, &self.taps[0]);
            transpose(&turned, height)
        };
        if self.to[1] <= self.from[1] {
            across(&sum_rows(plane, self.from[0], &self.taps[1]), self.to[1])
        } else {
            sum_rows(&across(plane, self.from[1]), self.to[0], &self.taps[1])
        }
    }
}

/// The frame at another size, each pixel the mean of what it covers.
pub fn resize(frame: &Frame, [width, height]: [usize; 2]) -> Frame {
    let filter = Filter::new(Kernel::Area, [frame.width, frame.height], [width, height]);
    Frame { width, height, planes: frame.planes.each_ref().map(|plane| filter.apply(plane)) }
}

/// Sets `out` to a sum of stretches of `values`. `start` tells where a tap's stretch begins.
#[inline(always)]
fn weighted_sum(
    out: &mut [f32],
    values: &[f32],
    taps: &[(usize, f32)],
    start: impl Fn(usize) -> usize,
) {
    #[inline(always)]
    fn in_runs<const RUN: usize>(
        out: &mut [f32],
        values: &[f32],
        taps: &[(usize, f32)],
        start: impl Fn(usize) -> usize,
    ) {
        for at in (0..out.len()).step_by(RUN) {
            // The last run overlaps the one before it, so that none is short.
            let at = at.min(out.len() - RUN);
            let mut sums = [0.0; RUN];
            for &(source, weight) in taps {
                for (sum, value) in sums.iter_mut().zip(&values[start(source) + at..][..RUN]) {
                    *sum = value.mul_add(weight, *sum);
                }
            }
            out[at..][..RUN].copy_from_slice(&sums);
        }
    }
    match out.len() {
        48.. => in_runs::<48>(out, values, taps, start),
        8.. => in_runs::<8>(out, values, taps, start),
        _ => in_runs::<1>(out, values, taps, start),
    }
}

fn sum_rows(plane: &[f32], width: usize, taps: &Taps) -> Vec<f32> {
    let mut sums = vec![0.0; width * taps.len()];
    each_row(
        &mut sums,
        width,
        #[inline(always)]
        |y, row| weighted_sum(row, plane, &taps[y], |source| source * width),
    );
    sums
}

/// Filters rows that keep their length. Away from the ends all pixels have the same taps, so there
/// it sums shifted copies of the row.
fn convolve(plane: &[f32], taps: &Taps) -> Vec<f32> {
    let (width, middle) = (taps.len(), taps.len() / 2);
    let reach = taps.iter().map(Vec::len).max().unwrap_or_default() / 2;
    let inner = if width > 2 * reach + 1 { reach..width - reach } else { 0..0 };
    let mut sums = vec![0.0; plane.len()];
    each_row(
        &mut sums,
        width,
        #[inline(always)]
        |y, out| {
            let row = &plane[y * width..][..width];
            weighted_sum(&mut out[inner.clone()], row, &taps[middle], |source| {
                source + reach - middle
            });
            for x in (0..inner.start).chain(inner.end..width) {
                let mut sum = 0.0;
                for &(source, weight) in &taps[x] {
                    sum = row[source].mul_add(weight, sum);
                }
                out[x] = sum;
            }
        },
    );
    sums
}

fn transpose(plane: &[f32], width: usize) -> Vec<f32> {
    // Through a tile, so that each cache line is read once and written once.
    const TILE: usize = 16;
    let height = plane.len() / width;
    let mut turned = vec![0.0; width.next_multiple_of(TILE) * height];
    each_row(
        &mut turned,
        TILE * height,
        #[inline(always)]
        |group, columns| {
            let mut tile = [[0.0; TILE]; TILE];
            for (top, rows) in (0..).step_by(TILE).zip(plane.chunks(TILE * width)) {
                for (line, row) in tile.iter_mut().zip(rows.chunks_exact(width)) {
                    *line = load(row, group * TILE);
                }
                for (x, column) in columns.chunks_exact_mut(height).take(TILE).enumerate() {
                    let line: [f32; TILE] = std::array::from_fn(|y| tile[y][x]);
                    match column[top..].first_chunk_mut() {
                        Some(whole) => *whole = line,
                        None => column[top..].copy_from_slice(&line[..height - top]),
                    }
                }
            }
        },
    );
    turned.truncate(plane.len());
    turned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_area_mean_splits_pixels_that_it_half_covers() {
        let halved = Filter::new(Kernel::Area, [3, 2], [2, 1]).apply(&[0., 3., 9., 6., 3., 9.]);
        assert!((halved[0] - 3.0).abs() < 1e-6 && (halved[1] - 7.0).abs() < 1e-6, "{halved:?}");
    }
}
