//! PNG, as strips of rows that are filtered and deflated in parallel.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::Pixels;
use super::deflate::{self, Strip};
use crate::math::vectorized;

/// Raw bytes in a strip, rounded up to whole rows. A strip and its filtered copy stay in cache.
const STRIP_BYTES: usize = 256 * 1024;

/// One row in so many is compressed both ways, to choose a band's filter.
const SAMPLED_ROWS: usize = 32;

/// What a byte is predicted from, by PNG's numbers.
#[derive(Clone, Copy)]
enum Filter {
    Sub = 1,
    /// Best on smooth gradients, where what it leaves repeats along the row.
    Up = 2,
    Paeth = 4,
}

/// A channel value that PNG can hold: `u8` or `u16`.
pub trait Sample: bytemuck::Pod + Sync {
    fn big_endian(pixels: &[[Self; 4]]) -> Cow<'_, [u8]>;
}

impl Sample for u8 {
    fn big_endian(pixels: &[[u8; 4]]) -> Cow<'_, [u8]> {
        pixels.as_flattened().into()
    }
}

impl Sample for u16 {
    fn big_endian(pixels: &[[u16; 4]]) -> Cow<'_, [u8]> {
        pixels.as_flattened().iter().flat_map(|value| value.to_be_bytes()).collect()
    }
}

pub fn png<T: Sample>(pixels: Pixels<T>) -> Vec<u8> {
    png_from_bands(&[PngBand::new(pixels)])
}

/// The picture made of `bands`, top first. They must share a width and a depth.
pub fn png_from_bands(bands: &[PngBand]) -> Vec<u8> {
    let mut file = PngFile::begin(bands);
    file.image(bands, |file, parts| file.chunk(b"IDAT", parts));
    file.end()
}

/// Some whole rows of a picture, compressed without need of the others.
#[derive(Debug)]
pub struct PngBand {
    width: usize,
    height: usize,
    bits: u8,
    strips: Vec<Strip>,
}

impl PngBand {
    pub fn new<T: Sample>(pixels: Pixels<T>) -> Self {
        let Pixels { width, height, rgba } = pixels;
        let row_bytes = width * size_of::<[T; 4]>();
        let strip = |rows: Range<usize>, filter| {
            let first = rows.start.saturating_sub(1);
            let bytes = T::big_endian(&rgba[first * width..rows.end.min(height) * width]);
            let (above, rows) = bytes.split_at((rows.start - first) * row_bytes);
            Strip::new(
                &filtered(above, rows, row_bytes, size_of::<[T; 4]>(), filter),
                row_bytes + 1,
                0,
            )
        };
        let sample = |filter| strip(height / 3..height / 3 + height / SAMPLED_ROWS, filter).bytes();
        let is_smooth = height >= 2 * SAMPLED_ROWS && {
            let (up, paeth) = rayon::join(|| sample(Filter::Up), || sample(Filter::Paeth));
            20 * up < 19 * paeth
        };
        let filter = if is_smooth { Filter::Up } else { Filter::Paeth };
        let rows = STRIP_BYTES.div_ceil(row_bytes);
        let tops = (0..height).into_par_iter().step_by(rows).with_max_len(1);
        let strips = tops.map(|top| strip(top..top + rows, filter)).collect();
        Self { width, height, bits: 8 * size_of::<T>() as u8, strips }
    }
}

/// `above` is the row before them, or empty.
fn filtered<'a>(
    mut above: &'a [u8],
    rows: &'a [u8],
    row_bytes: usize,
    pixel_bytes: usize,
    filter: Filter,
) -> Vec<u8> {
    let mut filtered = vec![0; rows.len() + rows.len() / row_bytes];
    for (row, out) in rows.chunks_exact(row_bytes).zip(filtered.chunks_exact_mut(row_bytes + 1)) {
        let filter = if above.is_empty() { Filter::Sub } else { filter };
        out[0] = filter as u8;
        vectorized(
            #[inline(always)]
            || match filter {
                Filter::Sub => {
                    out[1..][..pixel_bytes].copy_from_slice(&row[..pixel_bytes]);
                    subtract(&row[pixel_bytes..], row, &mut out[1 + pixel_bytes..]);
                }
                Filter::Up => subtract(row, above, &mut out[1..]),
                Filter::Paeth => paeth_row(row, above, pixel_bytes, &mut out[1..]),
            },
        );
        above = row;
    }
    filtered
}

#[inline(always)]
fn subtract(values: &[u8], predicted: &[u8], out: &mut [u8]) {
    for ((out, value), predicted) in out.iter_mut().zip(values).zip(predicted) {
        *out = value.wrapping_sub(*predicted);
    }
}

#[inline(always)]
fn paeth_row(row: &[u8], above: &[u8], pixel_bytes: usize, out: &mut [u8]) {
    let (first, rest) = out.split_at_mut(pixel_bytes);
    subtract(row, above, first);
    let n = rest.len();
    let (value, up) = (&row[pixel_bytes..][..n], &above[pixel_bytes..][..n]);
    let (left, corner) = (&row[..n], &above[..n]);
    for i in 0..n {
        rest[i] = value[i].wrapping_sub(paeth(left[i], up[i], corner[i]));
    }
}

/// PNG's predictor, without leaving 8 bits.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (from_left, from_up) = (up.abs_diff(corner), left.abs_diff(corner));
    // Slopes of one sign add up, and then the corner is the farthest of the three.
    let from_corner =
        if (up < corner) == (left < corner) { u8::MAX } else { from_left.abs_diff(from_up) };
    let up_or_corner = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { up_or_corner }
}

/// A PNG or APNG file, chunk by chunk.
pub(super) struct PngFile(Vec<u8>);

impl PngFile {
    pub fn begin(bands: &[PngBand]) -> Self {
        const RGBA: u8 = 6;
        let mut file = Self(b"\x89PNG\r\n\x1A\n".to_vec());
        let height: usize = bands.iter().map(|band| band.height).sum();
        let size = [bands[0].width, height].map(|side| (side as u32).to_be_bytes());
        file.chunk(b"IHDR", &[size.as_flattened(), &[bands[0].bits, RGBA, 0, 0, 0]]);
        file
    }

    pub fn chunk(&mut self, kind: &[u8; 4], parts: &[&[u8]]) {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        self.0.extend((length as u32).to_be_bytes());
        let start = self.0.len();
        self.0.extend(kind);
        parts.iter().for_each(|part| self.0.extend_from_slice(part));
        self.0.extend(crc32fast::hash(&self.0[start..]).to_be_bytes());
    }

    /// Hands the zlib stream of `bands` to `write`, a chunk's worth at a time.
    pub fn image(&mut self, bands: &[PngBand], mut write: impl FnMut(&mut Self, &[&[u8]])) {
        let strips: Vec<&Strip> = bands.iter().flat_map(|band| &band.strips).collect();
        let merged = Strip::merged(&strips);
        let strips = merged.as_ref().map_or(strips, |it| it.iter().collect());
        deflate::stream(&strips, |parts| write(self, &parts));
    }

    pub fn end(mut self) -> Vec<u8> {
        self.chunk(b"IEND", &[]);
        self.0
    }
}
