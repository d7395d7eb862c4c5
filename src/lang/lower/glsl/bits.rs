//! Bit fields, packing, and products of 64 bits.

use crate::lang::lower::wire::{Typed, Wire};
use crate::lang::types::Scalar;
use crate::math::Lane;

/// Turns a float into a field of this many bits, or back.
type Coding = for<'a> fn(Wire<'a>, u32) -> Wire<'a>;

pub fn extract<'a>(kind: Scalar, value: Wire<'a>, offset: Wire<'a>, bits: Wire<'a>) -> Wire<'a> {
    let spare = value.constant(32.into()).int_sub(bits);
    let top = value.shift_left(spare.int_sub(offset));
    let field =
        if kind == Scalar::Int { top.int_shift_right(spare) } else { top.uint_shift_right(spare) };
    field.and_not(bits.int_equal(0))
}

pub fn insert<'a>(base: Wire<'a>, field: Wire<'a>, offset: Wire<'a>, bits: Wire<'a>) -> Wire<'a> {
    let ones = extract(Scalar::Uint, base.constant(true.into()), base.constant(0.into()), bits);
    let mask = ones.shift_left(offset);
    base.and_not(mask).or(field.shift_left(offset).and(mask))
}

/// The high half, then the low one.
pub fn wide_product<'a>(kind: Scalar, a: Wire<'a>, b: Wire<'a>) -> [Wire<'a>; 2] {
    let halves = |x: Wire<'a>| (x.uint_shift_right(16), x.and(0xffff));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let (carry, middle) = halves(a_high.int_mul(b_low).int_add(halves(a_low.int_mul(b_low)).0));
    let other_carry = halves(a_low.int_mul(b_high).int_add(middle)).0;
    let mut high = a_high.int_mul(b_high).int_add(carry).int_add(other_carry);
    if kind == Scalar::Int {
        high = high.int_sub(b.and(a.int_shift_right(31))).int_sub(a.and(b.int_shift_right(31)));
    }
    [high, a.int_mul(b)]
}

/// The first part goes in the lowest bits.
pub fn pack<'a>(vector: &Typed<'a>, encode: Coding) -> Typed<'a> {
    let bits = 32 / vector.parts.len() as u32;
    let fields = (0..).zip(&vector.parts);
    let fields = fields.map(|(at, &part)| encode(part, bits).and(ones(bits)).shift_left(at * bits));
    Typed::vector(Scalar::Uint, fields.reduce(Lane::or))
}

pub fn unpack<'a>(packed: &Typed<'a>, count: u32, decode: Coding) -> Typed<'a> {
    let bits = 32 / count;
    let field = |at| packed.parts[0].uint_shift_right(at * bits).and(ones(bits));
    Typed::floats((0..count).map(|at| decode(field(at), bits)))
}

fn ones(bits: u32) -> u32 {
    (1 << bits) - 1
}

pub fn to_unorm(x: Wire, bits: u32) -> Wire {
    x.saturate().mul(ones(bits) as f32).round().chop()
}

pub fn to_snorm(x: Wire, bits: u32) -> Wire {
    x.max(-1.0).min(1.0).mul(ones(bits - 1) as f32).round().chop()
}

pub fn from_unorm(field: Wire, bits: u32) -> Wire {
    field.int_to_float().div(ones(bits) as f32)
}

pub fn from_snorm(field: Wire, bits: u32) -> Wire {
    let signed = field.shift_left(32 - bits).int_shift_right(32 - bits);
    signed.int_to_float().div(ones(bits - 1) as f32).max(-1.0)
}
