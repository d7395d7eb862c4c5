//! Bilinear reads of a picture along a run of displaced positions, as a GPU makes them.
//!
//! The vectors are explicit, since the compiler makes scalar code of the sums that use them.

use std::ops::{Deref, Range};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use crate::finish::bands::load;
use crate::finish::{Bitmap, Rgba8};

/// Pixels of a row that are handled together.
pub const RUN: usize = 16;

pub type Run<S> = f32x16<S>;

/// The pixels of the run that starts at `[x, y]`.
#[inline(always)]
pub fn texels<S: Simd>(simd: S, picture: &Bitmap<Rgba8>, [x, y]: [usize; 2]) -> u32x16<S> {
    u32x16::load_array(simd, load(bytemuck::cast_slice(picture.row(y)), x))
}

/// One channel of each texel, in levels.
#[inline(always)]
pub fn channel<S: Simd>(texels: u32x16<S>, channel: usize) -> Run<S> {
    ((texels >> (8 * channel as u32)) & 255).cast_signed().to_float()
}

/// The column of each pixel in the run that starts at `x`.
#[inline(always)]
pub fn columns<S: Simd>(simd: S, x: usize) -> Run<S> {
    Run::load_array(simd, std::array::from_fn(|i| i as f32)) + x as i32 as f32
}

/// A picture that knows where it is empty, which for most effects is half of it.
#[derive(Clone, Debug)]
pub struct Picture {
    pixels: Bitmap<Rgba8>,
    /// For each row, the columns from its first content to its last.
    spans: Vec<Option<Range<usize>>>,
}

impl Picture {
    pub fn new(pixels: Bitmap<Rgba8>) -> Self {
        let span = |row: &[Rgba8]| {
            let has_content = |run: &[Rgba8]| run.iter().fold(0, |any, texel| any | texel.0) != 0;
            let first = row.chunks(RUN).position(has_content)?;
            Some(first * RUN..(row.chunks(RUN).rposition(has_content)? + 1) * RUN)
        };
        Self { spans: pixels.texels.chunks(pixels.width).map(span).collect(), pixels }
    }

    /// The columns of row `y` from which a read that moves no farther than `reach` may find anything.
    pub fn reached(&self, y: usize, reach: f32) -> Option<Range<usize>> {
        let reach = reach as usize + 1;
        let rows = &self.spans[y.saturating_sub(reach)..self.height.min(y + reach + 1)];
        let all = rows.iter().flatten().cloned().reduce(union)?;
        Some(all.start.saturating_sub(reach)..self.width.min(all.end + reach))
    }
}

impl Deref for Picture {
    type Target = Bitmap<Rgba8>;

    fn deref(&self) -> &Self::Target {
        &self.pixels
    }
}

pub fn union(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// The two by two texels round each read position, and where it lies between them.
#[derive(Clone, Copy)]
pub struct Footprint<S: Simd> {
    corners: [u32x16<S>; 4],
    across: Run<S>,
    down: Run<S>,
}

impl<S: Simd> Footprint<S> {
    /// Reads at each pixel of the run that starts at `[x, y]`, moved by `step` times its vector.
    /// Neither side of `picture` may be under 2.
    #[inline(always)]
    pub fn of(
        picture: &Bitmap<Rgba8>,
        [x, y]: [usize; 2],
        vectors: [Run<S>; 2],
        step: f32,
    ) -> Self {
        let (simd, width) = (vectors[0].simd, picture.width);
        let (right, bottom) = ((width as i32 - 1) as f32, (picture.height as i32 - 1) as f32);
        let u = vectors[0].mul_add_precise(step, columns(simd, x)).max(0.0).min(right);
        let v = vectors[1].mul_add_precise(step, y as i32 as f32).max(0.0).min(bottom);
        let (left, top) = (u.floor().min(right - 1.0), v.floor().min(bottom - 1.0));
        let first = top.to_int::<i32x16<S>>() * width as i32 + left.to_int::<i32x16<S>>();

        let above: &[u32] = bytemuck::cast_slice(&picture.texels);
        let (above, below) = (&above[..above.len() - width], &above[width..]);
        let in_step = columns(simd, 0).to_int::<i32x16<S>>() + first[0];
        let first_of_each = first.cast_unsigned().to_array();
        let corners = if first.simd_eq(in_step).all_true() {
            let at = first_of_each[0] as usize;
            let (above, below) = (&above[at..][..=RUN], &below[at..][..=RUN]);
            [
                u32x16::from_slice(simd, &above[..RUN]),
                u32x16::from_slice(simd, &above[1..]),
                u32x16::from_slice(simd, &below[..RUN]),
                u32x16::from_slice(simd, &below[1..]),
            ]
        } else {
            let (mut upper, mut lower) = ([[0; 2]; RUN], [[0; 2]; RUN]);
            for (i, at) in first_of_each.into_iter().enumerate() {
                let pair = at as usize..at as usize + 2;
                upper[i].copy_from_slice(&above[pair.clone()]);
                lower[i].copy_from_slice(&below[pair]);
            }
            let ((a, b), (c, d)) = (apart(simd, &upper), apart(simd, &lower));
            [a, b, c, d]
        };
        Self { corners, across: u - left, down: v - top }
    }

    /// A channel's values, then its slopes along x and y.
    #[inline(always)]
    pub fn read(&self, c: usize) -> [Run<S>; 3] {
        let [a, b, d, e] = self.corners;
        let (upper_left, lower_left) = (channel(a, c), channel(d, c));
        let (upper_slope, lower_slope) = (channel(b, c) - upper_left, channel(e, c) - lower_left);
        let upper = upper_slope.mul_add_precise(self.across, upper_left);
        let rise = lower_slope.mul_add_precise(self.across, lower_left) - upper;
        let run = (lower_slope - upper_slope).mul_add_precise(self.down, upper_slope);
        [rise.mul_add_precise(self.down, upper), run, rise]
    }
}

/// The first of each pair, and the second.
#[inline(always)]
fn apart<S: Simd>(simd: S, pairs: &[[u32; 2]; RUN]) -> (u32x16<S>, u32x16<S>) {
    let (low, high) = pairs.as_flattened().split_at(RUN);
    u32x16::from_slice(simd, low).deinterleave(u32x16::from_slice(simd, high))
}
