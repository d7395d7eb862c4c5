//! What intrinsics do to each part.

use super::convert::convert_scalar;
use super::operator::scalar_binary;
use super::wire::Wire;
use crate::ir::Axis;
use crate::lang::syntax::Binary;
use crate::lang::types::Scalar;
use crate::math::Lane;

pub fn derivative(axis: Axis, x: Wire) -> Wire {
    x.emit(|code| code.derivative(axis, x.value))
}

pub fn reciprocal(x: Wire) -> Wire {
    x.float(1.0).div(x)
}

pub fn float(kind: Scalar, x: Wire) -> Wire {
    convert_scalar(x, kind, Scalar::Float)
}

pub fn uint(kind: Scalar, x: Wire) -> Wire {
    convert_scalar(x, kind, Scalar::Uint)
}

pub fn bits(kind: Scalar, x: Wire) -> Wire {
    if kind == Scalar::Float { x.bits() } else { x }
}

/// FXC multiplies out a small whole exponent, and shaders rely on that for negative bases.
pub fn pow<'a>(base: Wire<'a>, exponent: Wire<'a>) -> Wire<'a> {
    match exponent.known().map(f32::from) {
        Some(0.0) => base.float(1.0),
        Some(0.5) => base.sqrt(),
        Some(whole @ -16.0..=16.0) if whole.fract() == 0.0 => {
            let count = whole.abs() as u32;
            let power = (0..count.ilog2()).rev().fold(base, |power, bit| {
                let square = power.mul(power);
                if count >> bit & 1 == 1 { square.mul(base) } else { square }
            });
            if whole < 0.0 { reciprocal(power) } else { power }
        }
        _ => base.pow(exponent),
    }
}

pub fn asinh(x: Wire) -> Wire {
    x.abs().add(x.mul_add(x, 1.0).sqrt()).log().or(x.and(-0.0))
}

/// Exact at both ends, so that a huge `from` does not swamp `to`. A difference that folds is
/// cheaper.
pub fn mix<'a>(from: Wire<'a>, to: Wire<'a>, fraction: Wire<'a>) -> Wire<'a> {
    match [from, to].map(|end| end.known().map(f32::from)) {
        [Some(a), Some(b)] if a + (b - a) == b => fraction.mul_add(to.sub(from), from),
        _ if fraction.known() == Some(1.0.into()) => to,
        _ => fraction.mul_add(to, fraction.neg_mul_add(from, from)),
    }
}

/// Edges are mostly uniform, and then the division leaves the per-pixel code.
pub fn smoothstep<'a>(from: Wire<'a>, to: Wire<'a>, x: Wire<'a>) -> Wire<'a> {
    let t = x.sub(from).mul(reciprocal(to.sub(from))).saturate();
    t.mul(t).mul(t.mul_add(-2.0, 3.0))
}

/// In this form it reaches ±1 rather than dividing infinities.
pub fn tanh(x: Wire) -> Wire {
    x.float(1.0).sub(x.float(2.0).div(x.add(x).exp().add(1.0)))
}

pub fn frexp(x: Wire) -> [Wire; 2] {
    let nonzero = x.not_equal(0.0);
    let exponent = x.bits().uint_shift_right(23).and(0xff).int_sub(126).int_to_float();
    [x.bits().and(0x807f_ffff_u32).or(0.5).and(nonzero), exponent.and(nonzero)]
}

pub fn abs(kind: Scalar, x: Wire) -> Wire {
    match kind {
        Scalar::Float => x.abs(),
        Scalar::Int => max(kind, x, x.constant(0.into()).int_sub(x)),
        _ => x,
    }
}

/// A true mask is -1.
pub fn sign(kind: Scalar, x: Wire) -> Wire {
    let [positive, negative] = [Binary::Greater, Binary::Less]
        .map(|compare| scalar_binary(compare, kind, x, x.constant(0.into())));
    negative.int_sub(positive)
}

pub fn min<'a>(kind: Scalar, a: Wire<'a>, b: Wire<'a>) -> Wire<'a> {
    if kind == Scalar::Float {
        a.min(b)
    } else {
        scalar_binary(Binary::Less, kind, a, b).select(a, b)
    }
}

pub fn max<'a>(kind: Scalar, a: Wire<'a>, b: Wire<'a>) -> Wire<'a> {
    if kind == Scalar::Float {
        a.max(b)
    } else {
        scalar_binary(Binary::Less, kind, a, b).select(b, a)
    }
}

pub fn mad<'a>(kind: Scalar, a: Wire<'a>, b: Wire<'a>, c: Wire<'a>) -> Wire<'a> {
    if kind == Scalar::Float { a.mul_add(b, c) } else { a.int_mul(b).int_add(c) }
}

pub fn first_bit_high(kind: Scalar, x: Wire) -> Wire {
    // In a negative number, the first clear bit.
    if kind == Scalar::Int { x.xor(x.int_shift_right(31)) } else { uint(kind, x) }.highest_bit()
}

pub fn first_bit_low(x: Wire) -> Wire {
    x.and_not(x.int_sub(1)).highest_bit()
}

/// The difference of the two formats' exponent biases, in a float's exponent field.
const HALF_REBIAS: u32 = (127 - 15) << 23;
const SMALLEST_HALF: f32 = 1.0 / (1 << 24) as f32;

/// Rounds towards zero, as Direct3D does.
pub fn to_half(x: Wire) -> Wire {
    let size = x.abs();
    let normal = size.min(65504.0).int_sub(HALF_REBIAS).uint_shift_right(13);
    let finite = size.less(1024.0 * SMALLEST_HALF).select(size.div(SMALLEST_HALF).chop(), normal);
    let special = x.equal(x).select(0x7c00, 0x7e00);
    size.less(f32::INFINITY).select(finite, special).or(x.bits().uint_shift_right(16).and(0x8000))
}

pub fn from_half(x: Wire) -> Wire {
    let size = x.and(0x7fff);
    let normal =
        size.shift_left(13).int_add(size.int_less(0x7c00).select(HALF_REBIAS, 2 * HALF_REBIAS));
    let value = size.int_less(0x400).select(size.int_to_float().mul(SMALLEST_HALF), normal);
    value.or(x.and(0x8000).shift_left(16))
}
