//! The syntax tree.

mod expression;

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::token::{Name, Span, Token};
use super::types::{Numeric, Object};
use super::{Dialect, Storage};
use crate::diagnostic::Result;
use crate::ir::Interpolation;
pub use expression::{Binary, Expression, ExpressionKind, Unary};

/// A declaration's position in the unit. Code sees the declarations up to its own.
pub type Order = u32;

/// Everything declared outside functions.
#[derive(Clone, Default)]
pub struct Declarations {
    pub count: Order,
    pub globals: Table<Global>,
    pub functions: Table<Function>,
    /// Those defined outside their structs, as `Type::name`.
    pub methods: Table<Function>,
    pub types: Table<TypeDefinition>,
    /// The words of Godot's `render_mode` and its kin, by keyword.
    pub settings: Table<Vec<Identifier>>,
    /// Each with the first declaration of a run that is written in it.
    pub dialects: Vec<(Order, Dialect)>,
}

impl Declarations {
    pub fn dialect(&self, order: Order) -> Dialect {
        let runs = &self.dialects[..self.dialects.partition_point(|(first, _)| *first <= order)];
        runs.last().map(|(_, dialect)| *dialect).unwrap_or_default()
    }
}

/// Declarations by name. A name may be declared again; later code sees the later one.
pub struct Table<T>(FxHashMap<Name, Vec<(Order, Arc<T>)>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, name: Name, order: Order, item: T) {
        self.0.entry(name).or_default().push((order, Arc::new(item)));
    }

    /// The declarations of `name` that code at `from` sees, the latest first.
    pub fn visible(&self, name: Name, from: Order) -> impl Iterator<Item = (Order, &T)> {
        let all = self.0.get(&name).map_or(&[][..], Vec::as_slice);
        let seen = &all[..all.partition_point(|(order, _)| *order <= from)];
        seen.iter().rev().map(|(order, item)| (*order, &**item))
    }

    /// The latest first.
    pub fn all(&self, name: Name) -> impl Iterator<Item = (Order, &T)> {
        self.visible(name, Order::MAX)
    }

    /// In no set order.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.0.keys().copied()
    }
}

#[derive(Clone, Copy)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum BaseType {
    Void,
    Numeric(Numeric),
    Object(Object),
    Named(Name),
}

#[derive(Clone)]
pub struct TypeSyntax {
    pub base: BaseType,
    /// The outermost first. `None` is left to the initialiser.
    pub lengths: Vec<Option<Expression>>,
    pub span: Span,
}

impl From<Identifier> for TypeSyntax {
    fn from(Identifier { name, span }: Identifier) -> Self {
        Self { base: BaseType::Named(name), lengths: Vec::new(), span }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_const: bool,
    pub is_uniform: bool,
    pub is_in: bool,
    pub is_out: bool,
    pub interpolation: Option<Interpolation>,
    /// Godot's `global` or `instance`.
    pub scope: Option<Name>,
}

/// A global, a local, a parameter or a member.
pub struct Variable {
    pub modifiers: Modifiers,
    pub ty: TypeSyntax,
    pub name: Identifier,
    pub semantic: Option<Identifier>,
    pub hints: Vec<HintSyntax>,
    pub initializer: Option<Expression>,
}

pub struct HintSyntax {
    pub name: Identifier,
    pub arguments: Vec<HintArgumentSyntax>,
}

pub enum HintArgumentSyntax {
    Number(Expression),
    Quoted(Name),
}

impl Variable {
    /// Whether a parameter takes its argument's value.
    pub fn is_input(&self) -> bool {
        self.modifiers.is_in || !self.modifiers.is_out
    }
}

pub struct Global {
    pub variable: Variable,
    pub dialect: Dialect,
    /// Shared by the variables of one declaration.
    pub uses: Arc<Uses>,
}

impl Global {
    /// `None` if it is private to the shader.
    pub fn storage(&self) -> Option<Storage> {
        let Variable { modifiers, initializer, .. } = &self.variable;
        if self.dialect.has_uniform_globals() {
            let is_private = modifiers.is_static || modifiers.is_const && initializer.is_some();
            return (!is_private).then_some(Storage::Uniform);
        }
        match modifiers {
            Modifiers { is_uniform: true, .. } => Some(Storage::Uniform),
            Modifiers { is_out: true, .. } => Some(Storage::Output),
            Modifiers { is_in: true, .. } => Some(Storage::Varying),
            _ => None,
        }
    }

    pub fn is_uniform(&self) -> bool {
        self.storage() == Some(Storage::Uniform)
    }
}

pub enum TypeDefinition {
    Alias(TypeSyntax),
    Struct(Struct),
}

pub struct Struct {
    pub name: Identifier,
    pub base: Option<TypeSyntax>,
    pub members: Vec<Variable>,
    pub methods: Vec<Function>,
}

pub struct Function {
    pub order: Order,
    pub returns: TypeSyntax,
    /// The `Type` of `Type::name`.
    pub owner: Option<Identifier>,
    pub name: Identifier,
    pub parameters: Vec<Variable>,
    pub semantic: Option<Identifier>,
    /// With its braces. Empty for a prototype.
    pub tokens: Vec<Token>,
    pub body: OnceLock<Result<Body>>,
}

pub struct Body {
    pub statements: Vec<Statement>,
    pub uses: Uses,
    /// Whether any `return` is not the last statement.
    pub returns_early: bool,
}

/// What a piece of code may touch, by name alone. It errs towards too much.
#[derive(Default)]
pub struct Uses {
    pub mentioned: FxHashSet<Name>,
    pub called: FxHashSet<Name>,
    pub written: FxHashSet<Name>,
    pub written_members: FxHashSet<Name>,
}

pub struct Statement {
    pub kind: StatementKind,
    /// Of its first token.
    pub span: Span,
}

pub enum StatementKind {
    Block(Vec<Statement>),
    Declare(Vec<Declaration>),
    Evaluate(Expression),
    If(Expression, Box<Statement>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Case>),
    Break,
    Continue,
    Discard,
    Return(Option<Expression>),
}

pub enum Declaration {
    Variable(Variable),
    Type(Name, TypeDefinition),
    Function(Function),
}

/// `for`, `while` and `do` alike.
pub struct Loop {
    pub start: Option<Statement>,
    pub condition: Option<Expression>,
    pub tests_first: bool,
    pub step: Option<Expression>,
    pub body: Statement,
    pub continues: bool,
    /// From `[unroll(n)]`, after which FXC's code just stops.
    pub most_rounds: Option<Box<Expression>>,
}

pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<Expression>>,
    pub statements: Vec<Statement>,
}
