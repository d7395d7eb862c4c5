//! Values that write IR when operated on, so that lowering reads like the formulas it emits.

use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Builder, Op, Value, Word};
use crate::lang::types::{Form, Numeric, Scalar, Type};
use crate::math::{Lane, Symbolic};

/// One scalar.
#[derive(Clone, Copy)]
pub struct Wire<'a> {
    code: &'a RefCell<Builder>,
    pub value: Value,
}

impl<'a> Wire<'a> {
    pub fn new(code: &'a RefCell<Builder>, write: impl FnOnce(&mut Builder) -> Value) -> Self {
        Self { code, value: write(&mut code.borrow_mut()) }
    }

    /// Another value of the same program.
    pub fn emit(self, write: impl FnOnce(&mut Builder) -> Value) -> Self {
        Self::new(self.code, write)
    }

    pub fn known(self) -> Option<Word> {
        self.code.borrow().as_constant(self.value)
    }

    pub fn float(self, value: f32) -> Self {
        self.literal(value.into())
    }
}

impl Symbolic for Wire<'_> {
    fn literal(self, word: Word) -> Self {
        self.emit(|code| code.constant(word))
    }

    fn record(op: Op, args: &[Self]) -> Self {
        if let (Op::Select, Some(mask)) = (op, args[0].known()) {
            return args[if mask == Word::FALSE { 2 } else { 1 }];
        }
        if let Some(rest) = without_zero_product(op, args) {
            return rest;
        }
        let values: [Value; 3] = std::array::from_fn(|i| args[i.min(args.len() - 1)].value);
        args[0].emit(|code| code.op(op, &values[..args.len()]))
    }
}

/// As in the compilers of GPUs, a constant zero times anything is zero, be that infinite or NaN.
/// Shaders turn terms off this way, and it spares most of the work of a rotation matrix.
fn without_zero_product<'a>(op: Op, args: &[Wire<'a>]) -> Option<Wire<'a>> {
    if !matches!(op, Op::Mul | Op::MulAdd | Op::NegMulAdd | Op::MulSub) {
        return None;
    }
    let ([Some(factor), None] | [None, Some(factor)]) = [args[0].known(), args[1].known()] else {
        return None;
    };
    (factor.float() == 0.0).then(|| match op {
        Op::Mul => args[0].float(0.0),
        Op::MulSub => args[2].neg(),
        _ => args[2],
    })
}

/// A value of any type, as its parts.
#[derive(Clone)]
pub struct Typed<'a> {
    pub ty: Type,
    pub parts: Vec<Wire<'a>>,
}

impl<'a> Typed<'a> {
    pub const VOID: Self = Self { ty: Type::Void, parts: Vec::new() };

    pub fn new(scalar: Scalar, form: Form, parts: impl IntoIterator<Item = Wire<'a>>) -> Self {
        Self { ty: Type::new(scalar, form), parts: parts.into_iter().collect() }
    }

    pub fn of(ty: Numeric, parts: impl IntoIterator<Item = Wire<'a>>) -> Self {
        Self { ty: Type::Numeric(ty), parts: parts.into_iter().collect() }
    }

    pub fn vector(scalar: Scalar, parts: impl IntoIterator<Item = Wire<'a>>) -> Self {
        let parts: Vec<_> = parts.into_iter().collect();
        Self { ty: Type::vector(scalar, parts.len()), parts }
    }

    pub fn floats(parts: impl IntoIterator<Item = Wire<'a>>) -> Self {
        Self::vector(Scalar::Float, parts)
    }

    pub fn numeric(&self) -> Result<Numeric> {
        match self.ty {
            Type::Numeric(numeric) => Ok(numeric),
            _ => Err(Diagnostic::error(format!("expected numbers, found `{}`", self.ty))),
        }
    }
}
