//! Bilinear reads of a picture along a run of displaced positions, as a GPU makes them.

use crate::finish::pixel::{greater, lesser};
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
    pub fn of(picture: &Bitmap<Rgba8>, [x, y]: [usize; 2], vectors: &[Run; 2], step: f32) -> Self {
        let (right, bottom) = ((picture.width - 1) as f32, (picture.height - 1) as f32);
        let (mut across, mut down, mut first) = ([0.0; RUN], [0.0; RUN], [0; RUN]);
        for i in 0..RUN {
            let u = vectors[0][i].mul_add(step, (x + i) as i32 as f32);
            let v = vectors[1][i].mul_add(step, y as f32);
            let (u, v) = (lesser(greater(u, 0.0), right), lesser(greater(v, 0.0), bottom));
            let (left, top) = (lesser(u.floor(), right - 1.0), lesser(v.floor(), bottom - 1.0));
            (across[i], down[i]) = (u - left, v - top);
            first[i] = Word::from(top).chop().0 * picture.width as u32 + Word::from(left).chop().0;
        }
        let (mut upper, mut lower) = ([[Rgba8(0); 2]; RUN], [[Rgba8(0); 2]; RUN]);
        for i in 0..RUN {
            let block = &picture.texels[first[i] as usize..][..picture.width + 2];
            upper[i].copy_from_slice(&block[..2]);
            lower[i].copy_from_slice(&block[picture.width..]);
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
