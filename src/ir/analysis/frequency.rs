//! Finds how often the parts of a shader repeat in time.
//!
//! Each value is taken to be `drift × time` plus something that repeats. Sums and constant
//! factors carry the drift along. An operation that wraps or steps, such as `sin`, `frac` or
//! `floor`, turns a drift into a frequency. Remainders and repeating textures are made of those.
//! Where the code is not of that form the drift is a guess, so a period must be checked by drawing.

use std::f64::consts::{PI, TAU};

use super::Flow;
use crate::diagnostic::Result;
use crate::ir::{Bindings, Id, Kernel, Node, Op, Pass, Uniform};

/// The relative error that a few roundings of 32-bit constants leave.
const ROUNDING: f64 = 1e-6;

/// In cycles a second, the slowest first; `None` if time does not reach the picture at all.
/// `rate` says how much an animated uniform grows in a second.
pub fn frequencies(
    passes: &[Pass],
    bindings: &dyn Bindings,
    rate: impl Fn(&Uniform) -> f64,
) -> Result<Option<Vec<f64>>> {
    let flow = Flow::new(passes, bindings)?;
    let kernel = &flow.kernel;
    let mut drifts = Drifts { kernel, of: vec![0.0; kernel.nodes().len()] };
    let (mut found, mut timed) = (Vec::new(), false);
    for (id, node) in flow.live_nodes() {
        drifts.of[id.index()] = match *node {
            Node::Uniform(index) => {
                timed = true;
                rate(&kernel.animated[index as usize])
            }
            Node::Op(op, args) => {
                found.extend(
                    drifts.cycle(op, args).map(|cycle| (drifts.get(args[0]) / cycle).abs()),
                );
                drifts.through(op, args)
            }
            Node::Quad(_, of) | Node::Carried { start: of, .. } => drifts.get(of),
            Node::Final(carried) => match *kernel.node(carried) {
                Node::Carried { next, .. } => drifts.get(next),
                _ => 0.0,
            },
            Node::Pick(_, ref choices) => choices.first().map_or(0.0, |&first| drifts.get(first)),
            _ => 0.0,
        };
    }
    found.retain(|frequency| frequency.is_normal());
    found.sort_by(f64::total_cmp);
    found.dedup_by(|later, earlier| *later - *earlier <= ROUNDING * *earlier);
    Ok(timed.then_some(found))
}

/// The shortest time that holds a whole number of cycles of each frequency, the slowest first.
pub fn common_period(frequencies: &[f64]) -> Option<f64> {
    /// Given more cycles, any two speeds come close to a common period: 2π is nearly 710 / 113.
    const MOST_CYCLES: u32 = 112;
    /// A fraction of a cycle that nobody sees. Over few cycles, it forgives 6.28 written for 2π.
    const UNSEEN: f64 = 1.1e-3;
    let slowest = frequencies.first()?;
    (1..=MOST_CYCLES).find_map(|count| {
        let period = f64::from(count) / slowest;
        let closes = |frequency: &f64| {
            let cycles = frequency * period;
            let slack = if count <= 4 { UNSEEN } else { UNSEEN.min(ROUNDING * cycles) };
            (cycles - cycles.round()).abs() <= slack
        };
        frequencies.iter().all(closes).then_some(period)
    })
}

struct Drifts<'k> {
    kernel: &'k Kernel,
    /// How much each node grows in a second, on average.
    of: Vec<f64>,
}

impl Drifts<'_> {
    fn get(&self, id: Id) -> f64 {
        self.of[id.index()]
    }

    fn float(&self, id: Id) -> Option<f64> {
        self.kernel.constant(id).map(|word| word.float().into())
    }

    fn int(&self, id: Id) -> Option<f64> {
        self.kernel.constant(id).map(|word| word.int().into())
    }

    /// What a shift by a constant multiplies or divides by.
    fn shift(&self, id: Id) -> Option<f64> {
        self.kernel.constant(id).map(|word| (1u32 << (word.0 & 31)).into())
    }

    /// The step in the first argument after which the operation does the same again.
    fn cycle(&self, op: Op, [_, b, _]: [Id; 3]) -> Option<f64> {
        match op {
            Op::Sin | Op::Cos => Some(TAU),
            Op::Tan => Some(PI),
            Op::Floor | Op::Ceil | Op::Round | Op::Trunc => Some(1.0),
            Op::Chop | Op::FloatToInt | Op::FloatToUint => Some(1.0),
            Op::UintDiv | Op::UintRem | Op::IntDiv | Op::IntRem => self.int(b),
            // A shift by 31 takes a sign, which time soon stops changing.
            Op::UintShiftRight | Op::IntShiftRight => self.shift(b).filter(|&by| by < 2e9),
            Op::And => Some((u64::from(self.kernel.constant(b)?.0) + 1).next_power_of_two() as f64),
            _ => None,
        }
    }

    fn through(&self, op: Op, [a, b, c]: [Id; 3]) -> f64 {
        let [first, second, third] = [a, b, c].map(|id| self.get(id));
        // A factor that is not constant is guessed to be a whole number.
        let product = |factor: fn(&Self, Id) -> Option<f64>| {
            first * factor(self, b).unwrap_or(1.0) + second * factor(self, a).unwrap_or(1.0)
        };
        let either = |a: f64, b: f64| if a == 0.0 { b } else { a };
        match op {
            Op::Add | Op::IntAdd => sum(first, second),
            Op::Sub | Op::IntSub => sum(first, -second),
            Op::Neg => -first,
            Op::Abs => first.abs(),
            Op::Mul => product(Self::float),
            Op::IntMul => product(Self::int),
            Op::MulAdd => sum(product(Self::float), third),
            Op::MulSub => sum(product(Self::float), -third),
            Op::NegMulAdd => sum(third, -product(Self::float)),
            Op::Div => first / self.float(b).unwrap_or(1.0),
            Op::UintDiv | Op::IntDiv | Op::UintShiftRight | Op::IntShiftRight => {
                self.cycle(op, [a, b, c]).map_or(0.0, |by| first / by)
            }
            Op::ShiftLeft => first * self.shift(b).unwrap_or(1.0),
            Op::Floor | Op::Ceil | Op::Round | Op::Trunc => first,
            Op::Chop | Op::FloatToInt | Op::FloatToUint | Op::IntToFloat | Op::UintToFloat => first,
            Op::And if self.kernel.constant(b).is_some() => 0.0,
            // With a mask or a sign, these pass the other argument on.
            Op::And | Op::AndNot | Op::Or | Op::Xor => either(first, second),
            Op::Select => either(second, third),
            Op::Max | Op::Greater => first.max(second),
            Op::Min | Op::Lesser => first.min(second),
            _ => 0.0,
        }
    }
}

/// Drifts that cancel but for rounding, as in a remainder, leave none.
fn sum(a: f64, b: f64) -> f64 {
    if (a + b).abs() <= ROUNDING * a.abs() { 0.0 } else { a + b }
}
