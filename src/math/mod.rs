//! The numeric contract: arithmetic that gives the same bits on every machine.
//!
//! [`Op`] is the table of operations and [`Word`] their scalar reference. The functions here
//! run that same code on an `f32`. They have no branches, so a loop over slices inside
//! [`vectorized`] compiles to SIMD.

mod backend;
mod integer;
mod op;
mod transcendental;

pub(crate) use backend::with_simd;
pub use backend::{Backend, vectorized};
pub use op::{Lane, LaneLoop, Op, Symbolic, Word};
pub use transcendental::Reduced;

/// Steps of the golden ratio spread evenly, and fall in with no period.
pub const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

macro_rules! on_floats {
    ($($name:ident($first:ident $(, $rest:ident)*)),*) => {$(
        #[doc = concat!("[`Lane::", stringify!($name), "`] on plain floats.")]
        #[inline(always)]
        #[allow(dead_code, reason = "the set stands in for the banned methods of `f32`")]
        pub fn $name($first: f32 $(, $rest: f32)*) -> f32 {
            Word::from($first).$name($($rest),*).float()
        }
    )*};
}

on_floats!(
    sin(x),
    cos(x),
    tan(x),
    asin(x),
    acos(x),
    atan2(y, x),
    exp(x),
    exp2(x),
    log2(x),
    pow(x, y),
    min(a, b),
    max(a, b),
    saturate(x)
);

/// Truncates towards zero and saturates, with 0 for NaN. Unlike `as`, it vectorises.
#[inline(always)]
pub fn to_int(x: f32) -> i32 {
    Word::from(x).float_to_int().int()
}
