//! Which conversions need no cast, and how FXC ranks them when it chooses an overload.

use std::iter::Sum;
use std::ops::Add;

use crate::lang::types::{Form, Numeric, Object, Precision, Scalar, Type};

/// What a conversion may do, the worst first. Each outweighs any number of those after it.
#[derive(Clone, Copy)]
enum Change {
    /// To another struct or array of as many numbers.
    Regroup,
    /// To a struct's base, once for each generation.
    Slice,
    Truncate,
    /// From a float to an integer, or from either to `bool`.
    Demote,
    Promote,
    /// Between `int` and `uint`.
    Sign,
    Narrow,
    Widen,
    Spread,
    /// Settles calls that FXC may find ambiguous.
    Tie,
}

/// How many changes of each kind. The lesser rank is the better match.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank([usize; Change::Tie as usize + 1]);

impl Change {
    fn times(self, count: impl Into<usize>) -> Rank {
        let mut rank = Rank::default();
        rank.0[self as usize] = count.into();
        rank
    }

    fn once(self) -> Rank {
        self.times(true)
    }
}

impl Add for Rank {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Sum for Rank {
    fn sum<I: Iterator<Item = Self>>(ranks: I) -> Self {
        ranks.fold(Self::default(), Add::add)
    }
}

/// `None` if there is no implicit conversion.
pub fn rank(from: &Type, to: &Type) -> Option<Rank> {
    match (from, to) {
        _ if from == to => Some(Rank::default()),
        (Type::Numeric(from), Type::Numeric(to)) => {
            Some(of_kind(*from, *to) + of_form(from.form, to.form)?)
        }
        (Type::Array(element, length), Type::Array(other, wanted))
            if length == wanted && from.size() == to.size() =>
        {
            rank(element, other).or_else(|| regrouped(from, to))
        }
        (Type::Array(..) | Type::Struct(_), Type::Array(..) | Type::Struct(_)) => {
            let sliced = from.generations_from(to).map(|count| Change::Slice.times(count));
            sliced.or_else(|| regrouped(from, to))
        }
        (Type::Object(Object::Texture(from, _)), Type::Object(Object::Texture(to, _))) => {
            (from == to).then(Rank::default)
        }
        // Cg's plain `sampler` is a texture of any dimension.
        (Type::Object(Object::Sampler), Type::Object(Object::Texture(..)))
        | (Type::Object(Object::Texture(..)), Type::Object(Object::Sampler)) => {
            Some(Change::Promote.once())
        }
        _ => None,
    }
}

/// The same for GLSL, which only promotes an `int` to a `uint`, and either to a `float`.
pub fn promotion(from: &Type, to: &Type) -> Option<Rank> {
    match (from, to) {
        _ if from.is_like(to) => Some(Rank::default()),
        (Type::Numeric(from), Type::Numeric(to)) if from.form == to.form => {
            let change = if to.scalar == Scalar::Float { Change::Promote } else { Change::Sign };
            (Scalar::Bool < from.scalar && from.scalar < to.scalar).then(|| change.once())
        }
        _ => None,
    }
}

impl Rank {
    pub fn is_exact(self) -> bool {
        self == Self::default()
    }
}

fn regrouped(from: &Type, to: &Type) -> Option<Rank> {
    let is_number = |part: Option<Scalar>| part.is_some();
    let fits =
        from.size() == to.size() && from.parts().map(is_number).eq(to.parts().map(is_number));
    fits.then(|| Change::Regroup.once() + Change::Promote.times(!from.parts().eq(to.parts())))
}

fn of_kind(from: Numeric, to: Numeric) -> Rank {
    use Scalar::{Int, Uint};
    let is_literal = from.precision == Precision::Literal;
    let unusual = Change::Tie.times(to.precision != Precision::Single);
    match (from.scalar, to.scalar) {
        (a, b) if a == b && is_literal => unusual,
        (a, b) if a == b => {
            let steps = (from.precision as usize).abs_diff(to.precision as usize);
            Change::Narrow.times(to.precision < from.precision)
                + Change::Widen.times(to.precision > from.precision)
                + Change::Tie.times(steps)
        }
        (Int, Uint) if is_literal => Change::Tie.once() + unusual,
        (Int, Uint) | (Uint, Int) => Change::Sign.once() + unusual,
        (a, b) => {
            let change = if a < b { Change::Promote } else { Change::Demote };
            let preference = [Int, Uint, Scalar::Float].iter().take_while(|&&kind| kind != b);
            change.once() + Change::Tie.times(preference.count()) + unusual
        }
    }
}

fn of_form(from: Form, to: Form) -> Option<Rank> {
    let fits = match (from, to) {
        _ if from == to => return Some(Rank::default()),
        _ if from.size() == 1 || to.size() == 1 => true,
        (Form::Matrix(rows, columns), Form::Matrix(r, c)) => r <= rows && c <= columns,
        _ if from.size() == to.size() => true,
        _ => from.is_line() && to.is_line() && to.size() < from.size(),
    };
    fits.then(|| {
        Change::Truncate.times(to.size() < from.size())
            + Change::Spread.times(to.size() > from.size())
            + Change::Tie.times(1 + from.size().abs_diff(to.size()))
    })
}
