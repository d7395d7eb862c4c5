//! Light and coverage for an engine that blends in the other colour space.
//!
//! No picture is true over every background there. These are true over black, and take the coverage
//! that makes the dimmest channel true over white, since that lets the most background show.

use super::Texel;
use super::pixel::{dimmest, greater, lesser};
use crate::picture::decode_srgb;

#[inline(always)]
pub fn for_gamma<T: Texel>([r, g, b, coverage]: [f32; 4]) -> [f32; 4] {
    let dimmest = lesser(dimmest([r, g, b]), 1.0);
    let over_white = T::srgb(lesser(dimmest + (1.0 - coverage), 1.0));
    [T::srgb(r), T::srgb(g), T::srgb(b), 1.0 - (over_white - T::srgb(dimmest))]
}

#[inline(always)]
pub fn for_linear([r, g, b, coverage]: [f32; 4]) -> [f32; 4] {
    let dimmest = dimmest([r, g, b]);
    // Unclamped, so that added light still hides nothing.
    let over_white = decode_srgb(dimmest + (1.0 - coverage));
    let coverage = greater(1.0 - (over_white - decode_srgb(dimmest)), 0.0);
    [decode_srgb(r), decode_srgb(g), decode_srgb(b), coverage]
}
