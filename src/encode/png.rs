//! PNG, as strips of rows that are filtered and deflated in parallel.

use std::borrow::Cow;

use rayon::prelude::*;

use super::Pixels;
use super::deflate::{self, Strip};
use super::png_filter::filtered;

/// Raw bytes in a strip, rounded up to whole rows. A strip and its filtered copy stay in cache.
const STRIP_BYTES: usize = 256 * 1024;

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
        let rows = STRIP_BYTES.div_ceil(row_bytes);
        let strip = |top: usize| {
            let first = top.saturating_sub(1);
            let bytes = T::big_endian(&rgba[first * width..height.min(top + rows) * width]);
            let (above, rows) = bytes.split_at((top - first) * row_bytes);
            Strip::new(&filtered(above, rows, row_bytes, size_of::<[T; 4]>()), row_bytes + 1, 0)
        };
        let strips = (0..height).into_par_iter().step_by(rows).with_max_len(1).map(strip).collect();
        Self { width, height, bits: 8 * size_of::<T>() as u8, strips }
    }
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
