//! Sines, exponentials and logarithms, written once for the interpreter and for native code.
//!
//! The coefficients are minimax fits over each reduced range, highest power first.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, PI};

use super::op::Lane;

/// Adding this rounds to an integer and leaves that integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// What `PI` lacks of the true value.
const PI_REST: f32 = -8.742_278e-8;
const SIGN: u32 = 1 << 31;

#[inline(always)]
fn polynomial<L: Lane, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = x.mul_add(coefficients[0], coefficients[1]);
    for &coefficient in &coefficients[2..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// Unlike `min` and `max`, this keeps a NaN.
#[inline(always)]
fn clamp<L: Lane>(x: L, low: f32, high: f32) -> L {
    x.constant(high.into()).lesser(x.constant(low.into()).greater(x))
}

/// An angle, less the nearest number of half turns. A sine and a cosine can share it.
#[derive(Clone, Copy)]
pub struct Reduced<L> {
    rest: L,
    square: L,
    /// The sign bit, if that number is odd.
    flip: L,
}

impl<L> Reduced<L> {
    pub fn map<M>(self, change: impl Fn(L) -> M) -> Reduced<M> {
        Reduced { rest: change(self.rest), square: change(self.square), flip: change(self.flip) }
    }
}

impl<L: Lane> Reduced<L> {
    #[inline(always)]
    pub fn new(angle: L) -> Self {
        let rounded = angle.mul_add(FRAC_1_PI, ROUNDER);
        let half_turns = rounded.sub(ROUNDER);
        // Fused, so the reduction stays exact for the large arguments of sine hashes.
        let rest = half_turns.neg_mul_add(PI_REST, half_turns.neg_mul_add(PI, angle));
        Self { rest, square: rest.mul(rest), flip: rounded.shift_left(31) }
    }

    #[inline(always)]
    pub fn sin(self) -> L {
        let (rest, fit) = (
            self.rest.xor(self.flip),
            [2.596_269_3e-6, -1.980_540_4e-4, 8.333_011e-3, -0.166_666_57],
        );
        clamp(rest.mul(self.square).mul_add(polynomial(self.square, fit), rest), -1.0, 1.0)
    }

    /// The fit is above -1 everywhere, so one bound will do.
    #[inline(always)]
    pub fn cos(self) -> L {
        let fit = [2.319_036_7e-5, -1.385_576_1e-3, 0.041_663_97, -0.499_999_3, 1.0];
        self.rest.constant(1.0.into()).lesser(polynomial(self.square, fit)).xor(self.flip)
    }
}

/// Exact for integers. Results too small to be normal are 0.
#[inline(always)]
pub fn exp2<L: Lane>(x: L) -> L {
    let x = clamp(x, -127.0, 128.0);
    let whole = x.floor();
    let scale = whole.add(ROUNDER + 127.0).shift_left(23);
    let fit = [1.867_130_7e-3, 9.017_029e-3, 0.055_799_913, 0.240_164_44, 0.693_151_3, 1.0];
    polynomial(x.sub(whole), fit).mul(scale)
}

/// Exact for powers of two. Arguments too small to be normal count as 0.
#[inline(always)]
pub fn log2<L: Lane>(x: L) -> L {
    let exponent = x.int_sub(FRAC_1_SQRT_2.to_bits()).int_shift_right(23);
    let offset = x.int_sub(exponent.shift_left(23)).sub(1.0);
    #[rustfmt::skip]
    let slope = polynomial(offset, [
        0.125_836_97, -0.207_269_79, 0.215_715_65, -0.238_944_81, 0.287_916_24,
        -0.360_703_68, 0.480_910_63, -0.721_347_33, std::f32::consts::LOG2_E,
    ]);
    let log = offset.mul_add(slope, exponent.int_to_float());
    let log = x.less(f32::MIN_POSITIVE).select(f32::NEG_INFINITY, log);
    // A true mask is itself a NaN.
    x.less(f32::INFINITY).select(log, x).or(x.less(0.0))
}

#[inline(always)]
pub fn atan2<L: Lane>(y: L, x: L) -> L {
    let (rise, run) = (y.abs(), x.abs());
    let steep = run.less(rise);
    let (short, long) = (steep.select(run, rise), steep.select(rise, run));
    let ratio = short.div(long).and_not(short.equal(0.0).and(long.equal(0.0)));
    let square = ratio.mul(ratio);
    #[rustfmt::skip]
    let tail = polynomial(square, [
        2.974_582_4e-3, -0.016_581_153, 0.043_553_494, -0.075_805_746,
        0.106_789_39, -0.142_142_09, 0.199_941_37, -0.333_331_67,
    ]);
    let angle = ratio.mul(square).mul_add(tail, ratio);
    let angle = steep.select(x.constant(FRAC_PI_2.into()).sub(angle), angle);
    let angle = x.less(0.0).select(x.constant(PI.into()).sub(angle), angle);
    angle.xor(y.less(0.0).and(SIGN))
}

/// The other leg of a right triangle whose hypotenuse is 1.
#[inline(always)]
pub fn other_leg<L: Lane>(leg: L) -> L {
    leg.neg_mul_add(leg, 1.0).sqrt()
}

#[cfg(test)]
mod tests {
    use crate::math;

    fn worst(from: f64, to: f64, error: impl Fn(f32) -> f64) -> f64 {
        let errors = (0..=20_000).map(|i| error((from + (to - from) * f64::from(i) / 2e4) as f32));
        errors.map(|e| if e.is_nan() { f64::INFINITY } else { e.abs() }).fold(0.0, f64::max)
    }

    #[test]
    fn sines_stay_accurate_for_large_arguments() {
        for (reach, bound) in [(10.0, 2e-7), (1e5, 2e-7), (1e6, 3e-7), (1e7, 5e-5)] {
            let sin = worst(-reach, reach, |x| f64::from(math::sin(x)) - libm::sin(x.into()));
            assert!(sin < bound, "sin to {reach}: {sin}");
        }
        for (reach, bound) in [(10.0, 2e-7), (1e5, 2e-7), (1e6, 1e-6), (1e7, 5e-4)] {
            let cos = worst(-reach, reach, |x| f64::from(math::cos(x)) - libm::cos(x.into()));
            assert!(cos < bound, "cos to {reach}: {cos}");
        }
    }

    #[test]
    fn the_rest_are_within_a_few_ulps() {
        let exp2 = worst(-120.0, 120.0, |x| f64::from(math::exp2(x)) / libm::exp2(x.into()) - 1.0);
        let log2 = worst(0.01, 4.0, |x| f64::from(math::log2(x)) - libm::log2(x.into()));
        let atan =
            worst(-9.0, 9.0, |y| f64::from(math::atan2(y, -2.0)) - libm::atan2(y.into(), -2.0));
        let asin = worst(-1.0, 1.0, |x| f64::from(math::asin(x)) - libm::asin(x.into()));
        for error in [exp2, log2, atan, asin] {
            assert!(error < 4e-7, "{:?}", [exp2, log2, atan, asin]);
        }
    }

    #[test]
    fn landmarks_are_exact() {
        assert_eq!([math::sin(0.0), math::cos(0.0), math::exp(0.0)], [0.0, 1.0, 1.0]);
        assert_eq!([math::exp2(10.0), math::log2(0.125), math::pow(1.0, 7.3)], [1024.0, -3.0, 1.0]);
        assert_eq!([math::pow(0.0, 2.2), math::atan2(0.0, 0.0), math::exp(-200.0)], [0.0; 3]);
        assert_eq!([math::exp2(128.0), -math::log2(0.0)], [f32::INFINITY; 2]);
        for nan in
            [math::pow(-1.0, 0.5), math::sin(f32::INFINITY), math::exp(f32::NAN), math::asin(2.0)]
        {
            assert!(nan.is_nan());
        }
    }
}
