//! One stored pixel, as a single integer with alpha in its highest bits.

use bytemuck::{Pod, Zeroable};
use half::f16;

use crate::math::saturate;
use crate::picture::encode_srgb;

/// Red, green, blue and alpha in memory order. The more opaque of two texels is the greater.
pub trait Texel: Pod + Ord + Default + Send + Sync {
    /// Rounds to the nearest level. Values out of range stop at its ends.
    fn pack(values: [f32; 4]) -> Self;
    fn unpack(self) -> [f32; 4];
    fn without_alpha(self) -> Self;

    /// The sRGB curve, as exactly as this depth needs.
    #[inline(always)]
    fn srgb(linear: f32) -> f32 {
        encode_srgb(linear)
    }

    /// The least alpha from this one up that is stored as it is, or too nearly so to see.
    #[inline(always)]
    fn alpha_above(alpha: f32) -> f32 {
        alpha
    }

    #[inline(always)]
    fn has_alpha(self) -> bool {
        self != self.without_alpha()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rgba8(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rgba16(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct RgbaHalf(u64);

const _: () =
    assert!(cfg!(target_endian = "little"), "texels are read as channels in memory order");

/// Adding 2²³ leaves the nearest integer in a float's low bits.
#[inline(always)]
fn level(value: f32, top: u32) -> u32 {
    saturate(value).mul_add(top as f32, 8_388_608.0).to_bits() & top
}

/// The nearest half float to a value that is not negative. Unlike `f16::from_f32`, it vectorises.
#[inline(always)]
fn half_bits(value: f32) -> u32 {
    let bits = value.to_bits().min(f16::MAX.to_f32_const().to_bits());
    let rebiased = bits.wrapping_sub((127 - 15) << 23);
    let normal = rebiased.wrapping_add(0xfff + (bits >> 13 & 1)) >> 13;
    // A float just above 0.5 has the same step as a subnormal half.
    let subnormal = (value + 0.5).to_bits() & 0x7ff;
    if value < f16::MIN_POSITIVE.to_f32_const() { subnormal } else { normal }
}

#[inline(always)]
fn join([r, g, b, a]: [u32; 4]) -> u64 {
    u64::from(r | g << 16) | u64::from(b | a << 16) << 32
}

impl Texel for Rgba8 {
    #[inline(always)]
    fn alpha_above(alpha: f32) -> f32 {
        (alpha * 255.0).ceil() / 255.0
    }

    #[inline(always)]
    fn pack([r, g, b, a]: [f32; 4]) -> Self {
        Self(level(r, 255) | level(g, 255) << 8 | level(b, 255) << 16 | level(a, 255) << 24)
    }

    #[inline(always)]
    fn unpack(self) -> [f32; 4] {
        let [r, g, b, a] = [self.0 & 255, self.0 >> 8 & 255, self.0 >> 16 & 255, self.0 >> 24];
        let step = 1.0 / 255.0;
        [r as f32 * step, g as f32 * step, b as f32 * step, a as f32 * step]
    }

    #[inline(always)]
    fn without_alpha(self) -> Self {
        Self(self.0 & u32::MAX >> 8)
    }

    /// A minimax polynomial in the square root, within 0.01 of a level.
    #[inline(always)]
    fn srgb(linear: f32) -> f32 {
        #[rustfmt::skip]
        const FIT: [f32; 10] = [
            7.845_615_4, -40.097_015, 88.106_31, -109.140_045, 84.156_136,
            -42.297_82, 14.313_182, -3.544_332_7, 1.703_901_4, -0.045_910_593,
        ];
        let linear = saturate(linear);
        let root = linear.sqrt();
        let mut curve = FIT[0];
        for coefficient in &FIT[1..] {
            curve = curve.mul_add(root, *coefficient);
        }
        if linear <= 0.003_130_8 { linear * 12.92 } else { curve }
    }
}

impl Texel for Rgba16 {
    #[inline(always)]
    fn pack([r, g, b, a]: [f32; 4]) -> Self {
        Self(join([level(r, 65535), level(g, 65535), level(b, 65535), level(a, 65535)]))
    }

    #[inline(always)]
    fn unpack(self) -> [f32; 4] {
        bytemuck::cast::<_, [u16; 4]>(self).map(|level| f32::from(level) / 65535.0)
    }

    #[inline(always)]
    fn without_alpha(self) -> Self {
        Self(self.0 & u64::MAX >> 16)
    }
}

impl Texel for RgbaHalf {
    #[inline(always)]
    fn pack([r, g, b, a]: [f32; 4]) -> Self {
        Self(join([half_bits(r), half_bits(g), half_bits(b), half_bits(a)]))
    }

    #[inline(always)]
    fn unpack(self) -> [f32; 4] {
        bytemuck::cast::<_, [u16; 4]>(self).map(|bits| f16::from_bits(bits).to_f32())
    }

    #[inline(always)]
    fn without_alpha(self) -> Self {
        Self(self.0 & u64::MAX >> 16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_floats_round_as_the_reference_does() {
        for value in (0..65504f32.to_bits()).step_by(0x1000 * 5).map(f32::from_bits) {
            assert_eq!(half_bits(value), u32::from(f16::from_f32(value).to_bits()), "{value}");
        }
        assert_eq!(half_bits(1e30), u32::from(f16::MAX.to_bits()));
    }

    #[test]
    fn the_short_srgb_curve_rounds_as_the_exact_one_does() {
        for level in 0..255 {
            for (offset, expected) in [(0.0, level), (0.49, level), (0.51, level + 1)] {
                let stored = (f64::from(level) + offset) / 255.0;
                let curve = libm::pow((stored + 0.055) / 1.055, 2.4);
                let linear = if stored <= 0.04045 { stored / 12.92 } else { curve };
                let texel = Rgba8::pack([Rgba8::srgb(linear as f32), 0.0, 0.0, 0.0]);
                assert_eq!(texel.0, expected, "{level} + {offset}");
            }
        }
        assert_eq!(Rgba8::pack([1.0, 9.0, 1e30, 0.0].map(Rgba8::srgb)), Rgba8(0x00ff_ffff));
    }
}
