//! The one table of scalar operations. Folding, printing, the interpreter's loops and the
//! native code generator all come from it.

use super::integer::{self, with_sign_of};
use super::transcendental::{self, Reduced};

/// 32 bits with no type: a float, an integer, or a mask (all ones for true, zero for false).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Word(pub u32);

impl Word {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(!0);

    #[inline(always)]
    pub fn float(self) -> f32 {
        f32::from_bits(self.0)
    }

    #[inline(always)]
    pub fn int(self) -> i32 {
        self.0 as i32
    }
}

macro_rules! conversions {
    ($($type:ty: |$value:ident| $into:expr, |$word:ident| $from:expr;)*) => {$(
        impl From<$type> for Word {
            #[inline(always)]
            fn from($value: $type) -> Self { Self($into) }
        }
        impl From<Word> for $type {
            #[inline(always)]
            fn from($word: Word) -> Self { $from }
        }
        impl<L: Lane> Operand<L> for $type {
            #[inline(always)]
            fn beside(self, other: L) -> L { other.constant(self.into()) }
        }
    )*};
}

conversions! {
    f32: |value| value.to_bits(), |word| word.float();
    u32: |value| value, |word| word.0;
    i32: |value| value as u32, |word| word.int();
    bool: |value| (value as u32).wrapping_neg(), |word| word.0 != 0;
}

/// An argument of a [`Lane`] method: another lane, or a literal.
pub trait Operand<L>: Copy {
    fn beside(self, other: L) -> L;
}

impl<L: Lane> Operand<L> for L {
    #[inline(always)]
    fn beside(self, _: L) -> L {
        self
    }
}

/// A value that records operations instead of doing them. It gets [`Lane`] for free.
pub trait Symbolic: Copy {
    /// A constant in the same recording as `self`.
    fn literal(self, word: Word) -> Self;
    fn record(op: Op, args: &[Self]) -> Self;
}

/// Applies one operation to many lanes. See [`Op::hand_to`].
pub trait LaneLoop {
    fn run(self, operation: impl Fn([Word; 3]) -> Word);
}

macro_rules! operations {
    (
        primitive {$(
            $(#[$p_doc:meta])*
            $P:ident $p:ident($p_first:ident: $p_type:ty $(, $p_rest:ident: $p_types:ty)*) $p_cost:literal => $p_body:expr;
        )*}
        compound {$(
            $(#[$c_doc:meta])*
            $C:ident $c:ident($c_first:ident $(, $c_rest:ident)*) $c_cost:literal => $c_body:expr;
        )*}
    ) => {
        operations!(@all
            $($(#[$p_doc])* $P $p($p_first $(, $p_rest)*) $p_cost;)*
            $($(#[$c_doc])* $C $c($c_first $(, $c_rest)*) $c_cost;)*
        );

        impl Op {
            /// A compound operation in terms of simpler ones; `None` for a primitive.
            pub fn expand<L: Lane>(self, args: &[L]) -> Option<L> {
                match (self, args) {
                    $((Self::$C, &[$c_first $(, $c_rest)*, ..]) => Some($c_body),)*
                    _ => None,
                }
            }
        }

        impl Lane for Word {
            #[inline(always)]
            fn constant(self, word: Word) -> Self { word }
            $(
                #[inline(always)]
                fn $p(self $(, $p_rest: impl Operand<Self>)*) -> Self {
                    let $p_first = <$p_type>::from(self);
                    $(let $p_rest = <$p_types>::from($p_rest.beside(self));)*
                    Word::from($p_body)
                }
            )*
            $(
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn $c(self $(, $c_rest: impl Operand<Self>)*) -> Self {
                    let $c_first = self;
                    $(let $c_rest = $c_rest.beside(self);)*
                    $c_body
                }
            )*
        }
    };
    (@all $($(#[$doc:meta])* $Name:ident $name:ident($first:ident $(, $rest:ident)*) $cost:literal;)*) => {
        /// A scalar operation. Each is total: no input traps or is left undefined.
        ///
        /// Only [`Op::Bits`] may show a NaN's sign and payload, because CPUs disagree on them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($(#[$doc])* $Name,)* }

        impl Op {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$Name),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$Name => stringify!($name),)* }
            }

            pub fn arity(self) -> usize {
                match self { $(Self::$Name => [stringify!($first) $(, stringify!($rest))*].len(),)* }
            }

            /// Roughly how many vector instructions it takes.
            pub fn cost(self) -> u32 {
                match self { $(Self::$Name => $cost,)* }
            }

            /// The scalar reference. Surplus arguments are ignored.
            pub fn apply(self, args: [Word; 3]) -> Word {
                match self { $(Self::$Name => {
                    let [$first $(, $rest)*, ..] = args;
                    $first.$name($($rest),*)
                })* }
            }

            /// Hands over the scalar reference as a closure of its own type, so that the
            /// loop around it is compiled, and vectorised, once per operation.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn hand_to(self, lane_loop: impl LaneLoop) {
                match self { $(Self::$Name => lane_loop.run(
                    #[inline(always)]
                    |[$first $(, $rest)*, ..]: [Word; 3]| $first.$name($($rest),*),
                ),)* }
            }
        }

        /// Every [`Op`] as a method, so that one formula can be run or recorded.
        pub trait Lane: Copy {
            /// A constant of the same kind as `self`.
            fn constant(self, word: Word) -> Self;
            $($(#[$doc])* fn $name(self $(, $rest: impl Operand<Self>)*) -> Self;)*
        }

        impl<S: Symbolic> Lane for S {
            fn constant(self, word: Word) -> Self { self.literal(word) }
            $(fn $name(self $(, $rest: impl Operand<Self>)*) -> Self {
                S::record(Op::$Name, &[self $(, $rest.beside(self))*])
            })*
        }
    };
}

const SIGN: u32 = 1 << 31;
const TWO_TO_31: f32 = 2147483648.0;

// Variant, method, arguments, cost => definition.
operations! {
    primitive {
        Add add(a: f32, b: f32) 1 => a + b;
        Sub sub(a: f32, b: f32) 1 => a - b;
        Mul mul(a: f32, b: f32) 1 => a * b;
        Div div(a: f32, b: f32) 6 => a / b;
        /// `a * b + c`, rounded once.
        MulAdd mul_add(a: f32, b: f32, c: f32) 1 => a.mul_add(b, c);
        /// `a * b - c`, rounded once.
        MulSub mul_sub(a: f32, b: f32, c: f32) 1 => a.mul_add(b, -c);
        /// `c - a * b`, rounded once.
        NegMulAdd neg_mul_add(a: f32, b: f32, c: f32) 1 => (-a).mul_add(b, c);
        Sqrt sqrt(a: f32) 8 => a.sqrt();
        Floor floor(a: f32) 1 => a.floor();
        Ceil ceil(a: f32) 1 => a.ceil();
        Trunc trunc(a: f32) 1 => a.trunc();
        /// To the nearest integer, and halves to the even one.
        Round round(a: f32) 1 => a.round_ties_even();
        /// `a` if it is less, else `b`: so `b` when either is NaN.
        Lesser lesser(a: f32, b: f32) 1 => if a < b { a } else { b };
        /// `a` if it is greater, else `b`: so `b` when either is NaN.
        Greater greater(a: f32, b: f32) 1 => if a > b { a } else { b };
        Less less(a: f32, b: f32) 2 => a < b;
        LessEqual less_equal(a: f32, b: f32) 2 => a <= b;
        Equal equal(a: f32, b: f32) 2 => a == b;
        /// True when either is NaN.
        NotEqual not_equal(a: f32, b: f32) 2 => a != b;
        IntAdd int_add(a: u32, b: u32) 1 => a.wrapping_add(b);
        IntSub int_sub(a: u32, b: u32) 1 => a.wrapping_sub(b);
        IntMul int_mul(a: u32, b: u32) 2 => a.wrapping_mul(b);
        IntLess int_less(a: i32, b: i32) 2 => a < b;
        IntEqual int_equal(a: u32, b: u32) 2 => a == b;
        And and(a: u32, b: u32) 1 => a & b;
        /// `a & !b`.
        AndNot and_not(a: u32, b: u32) 1 => a & !b;
        Or or(a: u32, b: u32) 1 => a | b;
        Xor xor(a: u32, b: u32) 1 => a ^ b;
        /// Shifts use the low five bits of the count.
        ShiftLeft shift_left(a: u32, count: u32) 1 => a.wrapping_shl(count);
        UintShiftRight uint_shift_right(a: u32, count: u32) 1 => a.wrapping_shr(count);
        IntShiftRight int_shift_right(a: i32, count: u32) 1 => a.wrapping_shr(count);
        /// `a` where `mask` is true, else `b`. `mask` must be all ones or zero.
        Select select(mask: u32, a: u32, b: u32) 1 => (mask & a) | (!mask & b);
        IntToFloat int_to_float(a: i32) 1 => a as f32;
        /// Towards zero, with `i32::MIN` for NaN and for whatever does not fit.
        Chop chop(a: f32) 1 => chop(a);
    }
    compound {
        Neg neg(a) 1 => a.xor(SIGN);
        Abs abs(a) 1 => a.and(!SIGN);
        /// Flips every bit, which also negates a mask.
        Not not(a) 1 => a.xor(true);
        Frac frac(a) 2 => a.sub(a.floor());
        /// Ignores a NaN operand, as in Direct3D. Of two zeros it gives `b`.
        Min min(a, b) 4 => b.not_equal(b).select(a, a.lesser(b));
        /// Ignores a NaN operand, as in Direct3D. Of two zeros it gives `b`.
        Max max(a, b) 4 => b.not_equal(b).select(a, a.greater(b));
        /// NaN and -0 give 0.
        Saturate saturate(a) 2 => a.greater(0.0).lesser(1.0);
        /// A float's bits, with one pattern for every NaN: `asuint`.
        Bits bits(a) 3 => a.not_equal(a).select(0x7fc0_0000u32, a);
        UintLess uint_less(a, b) 4 => a.xor(SIGN).int_less(b.xor(SIGN));
        /// Division by zero gives all ones, as in Direct3D. So does [`Op::UintRem`].
        UintDiv uint_div(a, b) 55 => integer::divide(a, b);
        UintRem uint_rem(a, b) 61 => a.int_sub(a.uint_div(b).int_mul(b)).or(b.int_equal(0));
        /// Towards zero: [`Op::UintDiv`] of the magnitudes, then the sign.
        IntDiv int_div(a, b) 65 => with_sign_of(with_sign_of(a, a).uint_div(with_sign_of(b, b)), a.xor(b));
        /// Has the sign of `a`.
        IntRem int_rem(a, b) 70 => with_sign_of(with_sign_of(a, a).uint_rem(with_sign_of(b, b)), a);
        CountBits count_bits(a) 13 => integer::count_bits(a);
        ReverseBits reverse_bits(a) 25 => integer::reverse_bits(a);
        /// The index of the highest set bit, or all ones for zero.
        HighestBit highest_bit(a) 24 => integer::fill_below_highest_bit(a).count_bits().int_sub(1);
        UintToFloat uint_to_float(a) 5 =>
            a.uint_shift_right(16).int_to_float().mul_add(65536.0, a.and(0xffff).int_to_float());
        /// Towards zero, saturating, and 0 for NaN, as in Direct3D.
        FloatToInt float_to_int(a) 7 => a.chop().xor(at_least(a, TWO_TO_31)).and(a.equal(a));
        /// Towards zero, saturating, and 0 for NaN, as in Direct3D.
        FloatToUint float_to_uint(a) 11 => {
            let high = a.sub(TWO_TO_31).chop().xor(SIGN).or(at_least(a, 2.0 * TWO_TO_31));
            // `a.greater(0.0)` would compile to ARM's `fmaxnm`, which lets a signalling NaN through.
            at_least(a, TWO_TO_31).select(high, a.chop().and(at_least(a, 0.0)))
        };
        Sin sin(a) 14 => Reduced::new(a).sin();
        Cos cos(a) 12 => Reduced::new(a).cos();
        Tan tan(a) 38 => a.sin().div(a.cos());
        Asin asin(a) 45 => a.atan2(transcendental::other_leg(a));
        Acos acos(a) 45 => transcendental::other_leg(a).atan2(a);
        /// `atan2(y, x)`; 0 at the origin.
        Atan2 atan2(y, x) 35 => transcendental::atan2(y, x);
        Exp2 exp2(a) 14 => transcendental::exp2(a);
        Exp exp(a) 15 => a.mul(std::f32::consts::LOG2_E).exp2();
        Log2 log2(a) 24 => transcendental::log2(a);
        Log log(a) 25 => a.log2().mul(std::f32::consts::LN_2);
        /// `exp2(y * log2(x))`, as in Direct3D: NaN for a negative base.
        Pow pow(x, y) 39 => x.log2().mul(y).exp2();
    }
}

impl Op {
    /// Whether the first two arguments may change places.
    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | MulAdd | MulSub | NegMulAdd | Equal | NotEqual)
            || matches!(self, IntAdd | IntMul | IntEqual | And | Or | Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::UintShiftRight | Self::IntShiftRight)
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn chop(a: f32) -> i32 {
    let fitting = if a.abs() < TWO_TO_31 { a } else { -TWO_TO_31 };
    // SAFETY: `fitting` is finite and within i32's range. A plain `as` would not vectorise.
    unsafe { fitting.to_int_unchecked() }
}

#[inline(always)]
fn at_least<L: Lane>(a: L, bound: f32) -> L {
    a.constant(bound.into()).less_equal(a)
}
