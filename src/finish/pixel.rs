//! Measures of one pixel of light and coverage, in forms that vectorise.

use crate::math::{Lane, Word};

/// `min` and `max` in one instruction each, for values that are never NaN.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    Word::from(a).lesser(b).float()
}

#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    Word::from(a).greater(b).float()
}

#[inline(always)]
pub fn brightest([r, g, b]: [f32; 3]) -> f32 {
    greater(greater(r, g), b)
}

#[inline(always)]
pub fn dimmest([r, g, b]: [f32; 3]) -> f32 {
    lesser(lesser(r, g), b)
}

/// How much is there, from 0 to 1. Added light counts as well as coverage.
#[inline(always)]
pub fn content([r, g, b, coverage]: [f32; 4]) -> f32 {
    lesser(greater(greater(r, g), greater(b, coverage)), 1.0)
}

/// Colour and alpha apart.
#[inline(always)]
pub fn straight(pixel: [f32; 4]) -> [f32; 4] {
    let alpha = content(pixel);
    let gain = 1.0 / greater(alpha, 1e-20);
    [pixel[0] * gain, pixel[1] * gain, pixel[2] * gain, alpha]
}
