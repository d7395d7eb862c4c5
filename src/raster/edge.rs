//! Edge functions, and which samples they put inside a triangle.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::band::STAMP_LANES;
use super::cell::place_of;
use super::clip::{HALF_SAMPLE, SUBSAMPLE_BITS};
use super::setup::Corners;

/// Twice the area between an edge and a sample: not negative for samples on the triangle's side.
#[derive(Clone, Copy)]
pub struct Edge {
    /// At the centre of the first sample.
    origin: i64,
    /// Per column and per row.
    pub step: [i64; 2],
    /// 1 where a sample exactly on the edge belongs to the neighbour: all but top and left edges.
    excluded: i64,
}

impl Edge {
    /// Every sample is inside it.
    pub const OPEN: Self = Self { origin: 0, step: [0; 2], excluded: 0 };

    /// Those opposite each corner.
    #[inline(always)]
    pub fn of(corners: &Corners, area: i64) -> [Self; 3] {
        let (a, b, c, sign) = (corners.at(0), corners.at(1), corners.at(2), area.signum());
        [Self::new(b, c, sign), Self::new(c, a, sign), Self::new(a, b, sign)]
    }

    #[inline(always)]
    fn new(from: [i32; 2], to: [i32; 2], sign: i64) -> Self {
        let [x, y] = [i64::from(from[1] - to[1]) * sign, i64::from(to[0] - from[0]) * sign];
        let origin = x * i64::from(HALF_SAMPLE - from[0]) + y * i64::from(HALF_SAMPLE - from[1]);
        let owns = (x > 0) | ((x == 0) & (y > 0));
        Self {
            origin,
            step: [x << SUBSAMPLE_BITS, y << SUBSAMPLE_BITS],
            excluded: i64::from(!owns),
        }
    }

    #[inline(always)]
    pub fn at(&self, [x, y]: [usize; 2]) -> i64 {
        self.origin + self.step[0] * x as i64 + self.step[1] * y as i64
    }

    /// The least and the most over a box of samples. Negative is outside.
    #[inline(always)]
    pub fn range(&self, top_left: [usize; 2], [width, height]: [usize; 2]) -> [i64; 2] {
        let start = self.at(top_left) - self.excluded;
        let [x, y] = [self.step[0] * (width as i64 - 1), self.step[1] * (height as i64 - 1)];
        [start + x.min(0) + y.min(0), start + x.max(0) + y.max(0)]
    }
}

/// A bit for each sample of `STAMPS` stamps, one below another, from any even `at`.
///
/// Only signs matter, and the steps are whole samples. So the subsample bits are dropped and a far
/// origin is clamped, and the rest fits 32 bits.
#[inline(always)]
pub fn coverage<S: Simd, const STAMPS: usize>(simd: S, edges: &[Edge; 3], at: [usize; 2]) -> u64 {
    const FAR: i64 = 1 << 30;
    const PLACES: [[i32; STAMP_LANES]; 2] = {
        let (mut places, mut lane) = ([[0; STAMP_LANES]; 2], 0);
        while lane < STAMP_LANES {
            (places[0][lane], places[1][lane]) =
                (place_of(lane)[0] as i32, place_of(lane)[1] as i32);
            lane += 1;
        }
        places
    };
    let columns = i32x16::load_array_ref(simd, &PLACES[0]);
    let rows = i32x16::load_array_ref(simd, &PLACES[1]);
    let zero = i32x16::splat(simd, 0);
    let mut outside = [zero; STAMPS];
    for edge in edges {
        let origin = ((edge.at(at) - edge.excluded) >> SUBSAMPLE_BITS).clamp(-FAR, FAR);
        let across = i32x16::splat(simd, (edge.step[0] >> SUBSAMPLE_BITS) as i32);
        let down = i32x16::splat(simd, (edge.step[1] >> SUBSAMPLE_BITS) as i32);
        let mut values = i32x16::splat(simd, origin as i32) + across * columns + down * rows;
        for outside in &mut outside {
            *outside |= values;
            values += down + down;
        }
    }
    let mut covered = 0;
    for (stamp, outside) in outside.iter().enumerate() {
        covered |= outside.simd_ge(zero).to_bitmask() << (stamp * STAMP_LANES);
    }
    covered
}
