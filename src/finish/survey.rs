//! Measures one frame, in a single pass, for the checks.

use std::ops::Range;

use rayon::prelude::*;

use super::bands::{band_rows, frame_row};
use super::edges::{Borders, Edges};
use super::pixel::{brightest, content};
use crate::math::vectorized;
use crate::picture::{Frame, OVERBRIGHT};

/// Content is also summed over this many blocks each way.
const BLOCKS: usize = 32;
/// Less than this rounds to nothing in eight bits.
const VISIBLE: f32 = 0.5 / 255.0;

/// A few numbers that stand for a frame once it is gone.
#[derive(Clone, Debug)]
pub struct Survey {
    pub(super) visible_pixels: u32,
    pub(super) overbright_pixels: u32,
    /// The mean of alpha or light, whichever is more.
    pub(super) content: f32,
    pub(super) fills: bool,
    pub(super) edges: Edges,
    /// Randomly weighted sums of the picture. Unlike a hash, they bear rounding noise.
    signature: [f32; 4],
    tolerance: f32,
}

/// Takes a frame in strips, from the top.
pub struct Surveyor {
    size: [usize; 2],
    /// The rows so far.
    done: usize,
    sums: Vec<BlockRow>,
    borders: Borders,
}

/// The sums over one row of blocks.
#[derive(Clone, Default)]
struct BlockRow {
    blocks: Vec<f32>,
    signature: [f32; 4],
    visible: u32,
    overbright: u32,
}

impl Surveyor {
    pub fn new(height: usize) -> Self {
        let sums = vec![BlockRow::default(); BLOCKS.min(height)];
        Self { size: [0, height], done: 0, sums, borders: Borders::default() }
    }

    pub fn height(&self) -> usize {
        self.size[1]
    }

    pub fn add(&mut self, strip: &Frame) {
        let (count, height, top) = (self.sums.len(), self.size[1], self.done);
        let rows = self.sums.par_iter_mut().enumerate();
        rows.with_min_len((band_rows(strip.width) * count / height).max(1)).for_each_init(
            || vec![0.0; 2 * strip.width],
            |scratch, (nth, sums)| {
                let all = nth * height / count..(nth + 1) * height / count;
                let rows = all.start.max(top)..all.end.min(top + strip.height);
                if !rows.is_empty() {
                    vectorized(
                        #[inline(always)]
                        || sums.add(strip, top, rows, &all, scratch),
                    );
                }
            },
        );
        self.borders.add(strip, height);
        (self.size[0], self.done) = (strip.width, top + strip.height);
    }

    pub fn finish(self) -> Survey {
        let (sums, pixels) = (&self.sums, self.size[0] * self.size[1]);
        let blocks: Vec<&[f32]> = sums.iter().map(|row| &row.blocks[..]).collect();
        let visible_pixels = sums.iter().map(|row| row.visible).sum();
        Survey {
            visible_pixels,
            content: blocks.iter().copied().flatten().sum::<f32>()
                / (blocks.len() * blocks[0].len()) as f32,
            fills: visible_pixels as usize == pixels,
            overbright_pixels: sums.iter().map(|row| row.overbright).sum(),
            edges: Edges::of(&self.borders, &blocks),
            signature: [0, 1, 2, 3].map(|i| sums.iter().map(|row| row.signature[i]).sum()),
            tolerance: 1e-3 + 2e-5 * (pixels as f32).sqrt(),
        }
    }
}

impl Survey {
    pub(super) fn is_blank(&self) -> bool {
        self.visible_pixels == 0
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.signature.iter().zip(other.signature).all(|(a, b)| (a - b).abs() <= self.tolerance)
    }
}

impl BlockRow {
    /// Adds some of `all` its rows, from a strip that starts at row `top`.
    #[inline(always)]
    fn add(
        &mut self,
        frame: &Frame,
        top: usize,
        rows: Range<usize>,
        all: &Range<usize>,
        scratch: &mut [f32],
    ) {
        scratch.fill(0.0);
        let (contents, mixes) = scratch.split_at_mut(frame.width);
        let (mut visible, mut overbright) = (0, 0);
        for y in rows.clone() {
            let weight = 1.0 + scatter(y as u32);
            let columns = contents.iter_mut().zip(mixes.iter_mut());
            for ((sum, mix), pixel @ [r, g, b, a]) in columns.zip(frame_row(frame, y - top)) {
                let amount = content(pixel);
                *sum += amount;
                *mix = r.mul_add(1.3, g.mul_add(1.7, b.mul_add(2.3, a))).mul_add(weight, *mix);
                visible += u32::from(amount >= VISIBLE);
                overbright += u32::from(brightest([r, g, b]) > OVERBRIGHT);
            }
        }
        let mut lanes = [0.0; 16];
        for (run, mixes) in mixes.chunks(lanes.len()).enumerate() {
            let first = (all.start * frame.width + run * lanes.len()) as u32;
            for ((lane, mix), at) in lanes.iter_mut().zip(mixes).zip(0..) {
                *lane = mix.mul_add(scatter(first + at), *lane);
            }
        }
        let count = BLOCKS.min(frame.width);
        self.blocks.resize(count, 0.0);
        for (nth, block) in self.blocks.iter_mut().enumerate() {
            let run = &contents[nth * frame.width / count..(nth + 1) * frame.width / count];
            *block += run.iter().sum::<f32>() / (run.len() * all.len()) as f32;
        }
        for (sum, lanes) in self.signature.iter_mut().zip(lanes.chunks(4)) {
            *sum += lanes.iter().sum::<f32>();
        }
        self.visible += visible;
        self.overbright += overbright;
    }
}

/// A fixed random number between -0.5 and 0.5.
#[inline(always)]
fn scatter(seed: u32) -> f32 {
    let mixed = (seed + 1).wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) as i32 as f32 / 4_294_967_296.0
}
