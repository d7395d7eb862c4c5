//! Expressions and their operators.

use super::{Identifier, TypeSyntax};
use crate::ir::Word;
use crate::lang::token::{Name, Span};
use crate::lang::types::Numeric;

#[derive(Clone)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExpressionKind {
    Literal(Numeric, Word),
    Name(Name),
    /// The `Type` of `Type::member`.
    Scope(Box<TypeSyntax>),
    Unary(Unary, Box<Expression>),
    /// Operations from left to right, kept flat so that a long sum is not a deep tree.
    Chain(Box<Expression>, Vec<(Binary, Expression)>),
    /// The condition, then the two choices.
    Conditional(Box<[Expression; 3]>),
    /// The target, then the value. `++x` is one too.
    Assign(Option<Binary>, Box<[Expression; 2]>),
    /// `x++` and `x--`.
    Postfix(Binary, Box<Expression>),
    Comma(Vec<Expression>),
    Cast(Box<TypeSyntax>, Box<Expression>),
    Construct(Numeric, Vec<Expression>),
    /// `float[](1.0, 2.0)`.
    ConstructArray(Box<TypeSyntax>, Vec<Expression>),
    /// An initialiser in braces.
    List(Vec<Expression>),
    Call(Identifier, Vec<Expression>),
    Method(Box<Expression>, Identifier, Vec<Expression>),
    Member(Box<Expression>, Identifier),
    Index(Box<[Expression; 2]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
}

/// With how tightly each binds.
const OPERATORS: &[(&str, Binary, u8)] = &[
    ("+", Binary::Add, 10),
    ("-", Binary::Subtract, 10),
    ("*", Binary::Multiply, 11),
    ("/", Binary::Divide, 11),
    ("%", Binary::Remainder, 11),
    ("<<", Binary::ShiftLeft, 9),
    (">>", Binary::ShiftRight, 9),
    ("<", Binary::Less, 8),
    ("<=", Binary::LessEqual, 8),
    (">", Binary::Greater, 8),
    (">=", Binary::GreaterEqual, 8),
    ("==", Binary::Equal, 7),
    ("!=", Binary::NotEqual, 7),
    ("&", Binary::BitAnd, 6),
    ("^", Binary::BitXor, 5),
    ("|", Binary::BitOr, 4),
    ("&&", Binary::And, 3),
    ("^^", Binary::Xor, 2),
    ("||", Binary::Or, 1),
];

impl Binary {
    /// The operator, and how tightly it binds.
    pub fn spelled(symbol: &str) -> Option<(Self, u8)> {
        OPERATORS.iter().find(|row| row.0 == symbol).map(|row| (row.1, row.2))
    }

    pub fn symbol(self) -> &'static str {
        OPERATORS.iter().find(|row| row.1 == self).map_or("", |row| row.0)
    }
}
