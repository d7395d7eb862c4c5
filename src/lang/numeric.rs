//! Scalars, vectors and matrices, and the type that several of them meet in.

use std::fmt;

/// In order of promotion: an operation on two kinds happens in the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

/// In order of promotion. Every precision is 32 bits, as on desktop GPUs, so all that it decides
/// is which overload is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// A number with no suffix takes the precision of whatever it meets.
    Literal,
    /// `min10float` and `min12int`.
    Least,
    Min16,
    Half,
    Single,
    Double,
}

/// The first name of a type is the one shown.
const SCALARS: &[(&str, Scalar, Precision)] = &[
    ("float", Scalar::Float, Precision::Single),
    ("half", Scalar::Float, Precision::Half),
    ("fixed", Scalar::Float, Precision::Half),
    ("int", Scalar::Int, Precision::Single),
    ("uint", Scalar::Uint, Precision::Single),
    ("bool", Scalar::Bool, Precision::Single),
    ("double", Scalar::Float, Precision::Double),
    ("dword", Scalar::Uint, Precision::Single),
    ("min16float", Scalar::Float, Precision::Min16),
    ("min10float", Scalar::Float, Precision::Least),
    ("min16int", Scalar::Int, Precision::Min16),
    ("min12int", Scalar::Int, Precision::Least),
    ("min16uint", Scalar::Uint, Precision::Min16),
];

pub fn stems() -> impl Iterator<Item = &'static str> {
    SCALARS.iter().map(|row| row.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Only `mul` tells it from a vector of one.
    Scalar,
    Vector(usize),
    /// Rows, then columns. Stored row by row.
    Matrix(usize, usize),
}

impl Form {
    /// What a swizzle of this length gives.
    pub fn of_length(length: usize) -> Self {
        if length == 1 { Self::Scalar } else { Self::Vector(length) }
    }

    pub fn rows_and_columns(self) -> (usize, usize) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn size(self) -> usize {
        let (rows, columns) = self.rows_and_columns();
        rows * columns
    }

    /// Whether it is a single row or column.
    pub fn is_line(self) -> bool {
        let (rows, columns) = self.rows_and_columns();
        rows == 1 || columns == 1
    }

    /// The form that two operands meet in: a scalar spreads, and otherwise the larger is cut.
    pub fn common(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Scalar, _) => Some(other),
            _ if other.size() == 1 => Some(self),
            _ if self.size() == 1 => Some(other),
            (Self::Matrix(rows, columns), Self::Matrix(r, c)) => {
                Some(Self::Matrix(rows.min(r), columns.min(c)))
            }
            _ if self.size() == other.size() => Some(self),
            _ => (self.is_line() && other.is_line())
                .then(|| std::cmp::min_by_key(self, other, |form| form.size())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub precision: Precision,
    pub form: Form,
}

impl Numeric {
    pub const fn new(scalar: Scalar, form: Form) -> Self {
        Self { scalar, precision: Precision::Single, form }
    }

    pub const fn literal(scalar: Scalar) -> Self {
        Self { scalar, precision: Precision::Literal, form: Form::Scalar }
    }

    /// The type of an operation's result. Only operands of its own kind lend it their precision.
    pub fn computed(scalar: Scalar, form: Form, operands: &[Self]) -> Self {
        let is_literal = |operand: &Self| operand.precision == Precision::Literal;
        let own = operands.iter().filter(|one| one.scalar == scalar && !is_literal(one));
        let precision = match scalar != Scalar::Bool && operands.iter().all(is_literal) {
            true => Precision::Literal,
            false => own.map(|operand| operand.precision).max().unwrap_or(Precision::Single),
        };
        Self { scalar, precision, form }
    }

    pub fn named(name: &str) -> Option<Self> {
        let (suffix, &(_, scalar, precision)) =
            SCALARS.iter().find_map(|row| Some((name.strip_prefix(row.0)?, row)))?;
        let count = |digit: u8| usize::from(digit - b'0');
        let form = match *suffix.as_bytes() {
            [] => Form::Scalar,
            [length @ b'1'..=b'4'] => Form::Vector(count(length)),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                Form::Matrix(count(rows), count(columns))
            }
            _ => return None,
        };
        Some(Self { scalar, precision, form })
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let named =
            |precision| SCALARS.iter().find(|row| (row.1, row.2) == (self.scalar, precision));
        let stem = named(self.precision).or(named(Precision::Single)).map_or("", |row| row.0);
        match self.form {
            Form::Scalar => f.write_str(stem),
            Form::Vector(length) => write!(f, "{stem}{length}"),
            Form::Matrix(rows, columns) => write!(f, "{stem}{rows}x{columns}"),
        }
    }
}
