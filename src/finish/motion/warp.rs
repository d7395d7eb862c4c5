//! Bilinear reads of a picture along a run of displaced positions, as a GPU makes them.

use std::ops::{Deref, Range};

use crate::finish::store::{greater, lesser};
use crate::finish::{Bitmap, Rgba8};
use crate::math::{Lane, Word};

/// Pixels of a row that are handled together.
pub const RUN: usize = 32;

pub type Run = [f32; RUN];

/// One channel of a texel, in levels.
#[inline(always)]
pub fn channel(texel: Rgba8, channel: usize) -> f32 {
    (texel.0 >> (8 * channel) & 255) as i32 as f32
}

/// A picture that knows where it is empty, which for most effects is half of it.
#[derive(Clone, Debug)]
pub struct Picture {
    pixels: Bitmap<Rgba8>,
    /// For each row, the columns from its first content to its last.
    spans: Vec<Range<u32>>,
}

impl Picture {
    pub fn new(pixels: Bitmap<Rgba8>) -> Self {
        let span = |row: &[Rgba8]| {
            let first = row.iter().position(|texel| texel.0 != 0)?;
            Some(first as u32..row.iter().rposition(|texel| texel.0 != 0)? as u32 + 1)
        };
        let spans = pixels.texels.chunks(pixels.width).map(|row| span(row).unwrap_or(0..0));
        Self { spans: spans.collect(), pixels }
    }

    /// Whether a [`Footprint`] could hold anything.
    #[inline(always)]
    pub fn is_reached(&self, [x, y]: [usize; 2], vectors: &Vectors, step: f32) -> bool {
        let reach = (vectors.reach * step.abs()) as usize + 1;
        let columns = x.saturating_sub(reach) as u32..(x + RUN + reach) as u32;
        let rows = &self.spans[y.saturating_sub(reach)..self.height.min(y + reach + 1)];
        let meets = |span: &Range<u32>| span.start < columns.end && columns.start < span.end;
        meets(&self.spans[y]) || rows.iter().any(meets)
    }
}

impl Deref for Picture {
    type Target = Bitmap<Rgba8>;

    fn deref(&self) -> &Self::Target {
        &self.pixels
    }
}

/// The vectors along a run.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub axes: [Run; 2],
    /// The longest part along either axis.
    reach: f32,
}

impl Vectors {
    #[inline(always)]
    pub fn new(axes: [Run; 2]) -> Self {
        let mut longest = axes[0];
        for (own, down) in longest.iter_mut().zip(axes[1]) {
            *own = greater(own.abs(), down.abs());
        }
        for half in [RUN / 2, RUN / 4, RUN / 8] {
            for i in 0..half {
                longest[i] = greater(longest[i], longest[i + half]);
            }
        }
        Self { axes, reach: longest[..RUN / 8].iter().copied().fold(0.0, greater) }
    }
}

/// The two by two texels round each read position, and where it lies between them.
pub struct Footprint {
    corners: [[Rgba8; RUN]; 4],
    across: Run,
    down: Run,
}

impl Footprint {
    /// Reads at each pixel of the run that starts at `[x, y]`, moved by `step` times its vector.
    /// Neither side of `picture` may be under 2.
    #[inline(always)]
    pub fn of(picture: &Picture, [x, y]: [usize; 2], vectors: &Vectors, step: f32) -> Self {
        let (picture, [rights, downs]) = (&picture.pixels, &vectors.axes);
        let (right, bottom) = ((picture.width - 1) as f32, (picture.height - 1) as f32);
        let (mut across, mut down, mut first) = ([0.0; RUN], [0.0; RUN], [0; RUN]);
        for i in 0..RUN {
            let u = rights[i].mul_add(step, (x + i) as i32 as f32);
            let v = downs[i].mul_add(step, y as f32);
            let (u, v) = (lesser(greater(u, 0.0), right), lesser(greater(v, 0.0), bottom));
            let (left, top) = (lesser(u.floor(), right - 1.0), lesser(v.floor(), bottom - 1.0));
            (across[i], down[i]) = (u - left, v - top);
            first[i] = Word::from(top).chop().0 * picture.width as u32 + Word::from(left).chop().0;
        }
        let (mut upper, mut lower) = ([[Rgba8(0); 2]; RUN], [[Rgba8(0); 2]; RUN]);
        let below = &picture.texels[picture.width..];
        let above = &picture.texels[..below.len()];
        for i in 0..RUN {
            let pair = first[i] as usize..first[i] as usize + 2;
            upper[i].copy_from_slice(&above[pair.clone()]);
            lower[i].copy_from_slice(&below[pair]);
        }
        let mut corners = [[Rgba8(0); RUN]; 4];
        for i in 0..RUN {
            [corners[0][i], corners[1][i]] = upper[i];
            [corners[2][i], corners[3][i]] = lower[i];
        }
        Self { corners, across, down }
    }

    /// A channel's value at the `i`th position, then its slopes along x and y.
    #[inline(always)]
    pub fn read(&self, i: usize, c: usize) -> [f32; 3] {
        let [a, b, d, e] = &self.corners;
        let (upper_left, lower_left) = (channel(a[i], c), channel(d[i], c));
        let upper_slope = channel(b[i], c) - upper_left;
        let lower_slope = channel(e[i], c) - lower_left;
        let upper = upper_slope.mul_add(self.across[i], upper_left);
        let rise = lower_slope.mul_add(self.across[i], lower_left) - upper;
        let run = (lower_slope - upper_slope).mul_add(self.down[i], upper_slope);
        [rise.mul_add(self.down[i], upper), run, rise]
    }
}
