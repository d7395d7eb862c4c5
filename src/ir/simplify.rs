//! Rewrites that keep every bit. `x + 0` and `x * 0` are not among them: think of -0 and NaN.

use super::{Op, Term, Word};
use crate::math::{Lane, Symbolic};

const NEGATIVE_ZERO: Word = Word(1 << 31);
/// How many operations deep a mask is searched for the conditions that make it.
const IMPLICATION_DEPTH: u32 = 4;

/// Something cheaper than `op` on `args`. Constants come last where the operation commutes.
pub fn simplify<'g>(op: Op, args: [Term<'g>; 3]) -> Option<Term<'g>> {
    let constants = args.map(Term::as_constant);
    if let [Some(a), Some(b), Some(c)] = constants {
        return Some(args[0].literal(op.apply([a, b, c])));
    }
    float_rule(op, args, constants)
        .or_else(|| choice_rule(op, args))
        .or_else(|| bit_rule(op, args, constants))
}

fn float_rule<'g>(
    op: Op,
    [a, b, c]: [Term<'g>; 3],
    constants: [Option<Word>; 3],
) -> Option<Term<'g>> {
    let floats = constants.map(|constant| constant.map(Word::float));
    let negated = |term: Term<'g>| term.inside(Op::Neg);
    Some(match (op, floats) {
        (Op::Mul, [_, Some(1.0), _]) => a,
        (Op::Mul, [_, Some(-1.0), _]) => a.neg(),
        (Op::Add, _) if constants[1] == Some(NEGATIVE_ZERO) => a,
        (Op::Sub, _) if constants[1] == Some(Word(0)) => a,
        (Op::Add, _) => negated(b).map(|b| a.sub(b)).or_else(|| Some(b.sub(negated(a)?)))?,
        (Op::Sub, _) => a.add(negated(b)?),
        (Op::Neg, _) => negated(a)?,
        (Op::Div, [_, Some(divisor), _]) if is_power_of_two(divisor) => a.mul(1.0 / divisor),
        (Op::MulAdd, [_, Some(1.0), _]) => a.add(c),
        (Op::MulAdd, [_, Some(-1.0), _]) => c.sub(a),
        (Op::MulAdd, [Some(x), Some(y), _]) if f64::from(x * y) == f64::from(x) * f64::from(y) => {
            c.add(x * y)
        }
        (Op::MulAdd, _) => match [a, b, c].map(negated) {
            [Some(a), _, _] => a.neg_mul_add(b, c),
            [_, Some(b), _] => a.neg_mul_add(b, c),
            [_, _, c] => a.mul_sub(b, c?),
        },
        (Op::Min, [_, Some(bound), _]) if !bound.is_nan() => a.lesser(b),
        (Op::Max, [_, Some(bound), _]) if !bound.is_nan() => a.greater(b),
        (Op::Min, [Some(bound), _, _]) if bound.abs() > 0.0 => b.lesser(a),
        (Op::Max, [Some(bound), _, _]) if bound.abs() > 0.0 => b.greater(a),
        // Spelled out, so that their floor and their logarithm can be shared.
        (Op::Frac | Op::Pow, _) => op.expand(&[a, b])?,
        (Op::Abs | Op::Saturate | Op::Floor, _) => a.inside(op).and(Some(a))?,
        _ => return None,
    })
}

fn is_power_of_two(x: f32) -> bool {
    x.is_normal() && (1.0 / x).is_normal() && x.to_bits() << 9 == 0
}

fn bit_rule<'g>(
    op: Op,
    [a, b, c]: [Term<'g>; 3],
    constants: [Option<Word>; 3],
) -> Option<Term<'g>> {
    const ZERO: Option<Word> = Some(Word::FALSE);
    const ONES: Option<Word> = Some(Word::TRUE);
    let flipped = |term: Term<'g>| term.inside(Op::Not);
    Some(match (op, constants) {
        (Op::And | Op::Or, _) if a == b => a,
        (Op::And, [_, ONES, _])
        | (Op::Or | Op::Xor | Op::AndNot | Op::IntAdd | Op::IntSub, [_, ZERO, _]) => a,
        (Op::And | Op::IntMul, [_, ZERO, _]) | (Op::Or, [_, ONES, _]) => b,
        (Op::AndNot, [ONES, _, _]) => b.not(),
        (Op::And, _) => {
            flipped(b).map(|b| a.and_not(b)).or_else(|| Some(b.and_not(flipped(a)?)))?
        }
        (Op::AndNot, _) => a.and(flipped(b)?),
        (Op::Not, _) => flipped(a)?,
        (Op::IntMul, [_, Some(Word(1)), _]) => a,
        (Op::ShiftLeft | Op::IntShiftRight | Op::UintShiftRight, [_, ZERO, _]) => a,
        (Op::UintDiv, [_, Some(Word(by)), _]) if by.is_power_of_two() => {
            a.uint_shift_right(by.ilog2())
        }
        (Op::UintRem, [_, Some(Word(by)), _]) if by.is_power_of_two() => a.and(by - 1),
        // Spelled out, so that the rules above apply and a constant's reciprocal is folded.
        (Op::UintDiv | Op::UintRem | Op::IntDiv | Op::IntRem, [_, Some(_), _]) => {
            op.expand(&[a, b])?
        }
        (Op::Select, [ONES, _, _]) => b,
        (Op::Select, [ZERO, _, _]) => c,
        (Op::Select, _) if b == c => b,
        (Op::Select, [_, _, ZERO]) => a.and(b),
        (Op::Select, [_, ZERO, _]) => c.and_not(a),
        (Op::Select, [_, ONES, _]) => a.or(c),
        (Op::Select, _) => flipped(a)?.select(c, b),
        _ => return None,
    })
}

/// Branches within branches, and early returns, choose again by conditions that are settled.
fn choice_rule<'g>(op: Op, [mask, a, b]: [Term<'g>; 3]) -> Option<Term<'g>> {
    if op != Op::Select || a == b {
        return None;
    }
    match (given(mask, true, a), given(mask, false, b)) {
        (None, None) => None,
        (new_a, new_b) => Some(mask.select(new_a.unwrap_or(a), new_b.unwrap_or(b))),
    }
}

/// What `term` comes to in the lanes where `mask` is as `truth` says, if that decides a choice in it.
fn given<'g>(mask: Term<'g>, truth: bool, term: Term<'g>) -> Option<Term<'g>> {
    let known = |other| implied(mask, truth, other, IMPLICATION_DEPTH);
    let (op, [a, b, c]) = term.operation()?;
    let zero = || term.literal(Word::FALSE);
    match op {
        Op::Select => known(a).map(|is_true| if is_true { b } else { c }),
        Op::And => [(a, b), (b, a)].into_iter().find_map(|(own, other)| {
            known(own).map(|is_true| if is_true { other } else { zero() })
        }),
        Op::AndNot => known(b).map(|is_true| if is_true { zero() } else { a }),
        _ => None,
    }
}

/// What `other` must be where `mask` is as `truth` says.
fn implied<'g>(mask: Term<'g>, truth: bool, other: Term<'g>, depth: u32) -> Option<bool> {
    if mask == other {
        return Some(truth);
    }
    let (depth, (op, [a, b, _])) = (depth.checked_sub(1)?, mask.operation()?);
    let second = match (op, truth) {
        (Op::And, true) | (Op::Or, false) => truth,
        (Op::AndNot, true) => false,
        _ => return None,
    };
    implied(b, second, other, depth).or_else(|| implied(a, truth, other, depth))
}
