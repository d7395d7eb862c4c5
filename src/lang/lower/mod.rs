//! Checks types and writes IR, in one walk from the entry points.
//!
//! Every call is inlined, and every value is a flat list of scalars. Textures and samplers are
//! constants that index a table, so they pass through parameters and structs like numbers.
//! An error leaves the code where it arises with no place, and gets that of the innermost
//! expression or statement on its way out.

mod call;
mod choice;
mod construct;
mod convert;
mod entry;
mod expression;
mod formula;
mod geometry;
mod global;
mod glsl;
mod interface;
mod intrinsic;
mod link;
mod operand;
mod operator;
mod overload;
mod rank;
mod read;
mod reference;
mod resolve;
mod sampler;
mod statement;
mod structure;
mod switch;
mod texture;
mod wire;

use std::cell::{RefCell, RefMut};

use rustc_hash::FxHashMap;

use super::syntax::{self, Declarations, Function, Order, Uses};
use super::token::{Name, Span, Texts};
use super::types::Type;
use super::{Dialect, limits};
use crate::diagnostic::Result;
use crate::ir::{Builder, Label, Variable, Word};
use reference::Reference;
use structure::Definition;
use wire::Wire;

pub use entry::stages;
pub use global::reach;
pub use interface::{interface, uniforms};
pub use intrinsic::intrinsic_inputs;

/// The state of one stage's lowering.
struct Lowering<'a> {
    texts: &'a Texts,
    declarations: &'a Declarations,
    code: &'a RefCell<Builder>,
    frame: Frame<'a>,
    /// The functions being inlined, the outermost first.
    calls: Vec<&'a Function>,
    /// What the entry point may touch.
    reach: Uses,
    globals: FxHashMap<Order, Reference<'a>>,
    /// The parts of each varying that the vertex stage wrote.
    received: FxHashMap<Order, Vec<Wire<'a>>>,
    static_locals: FxHashMap<*const syntax::Variable, Reference<'a>>,
    types: FxHashMap<Order, Type>,
    /// Indexed by a layout's `id`.
    structs: Vec<Definition<'a>>,
    /// The names of textures and samplers. An object's value is its index here, plus one.
    objects: Vec<String>,
    /// What each variable of an object type holds, and how many regions were open at its birth.
    object_variables: Vec<(Wire<'a>, usize)>,
    /// Only the fragment stage has this.
    discarded: Option<Variable>,
    discards: usize,
    /// How many branches and loops are open.
    regions: usize,
    depth: usize,
    /// Work that leaves no trace in the IR.
    steps: usize,
}

/// What belongs to one inlined call.
#[derive(Default)]
struct Frame<'a> {
    order: Order,
    dialect: Dialect,
    /// The innermost last.
    locals: Vec<(Name, Local<'a>)>,
    /// The struct whose method this is.
    this: Option<Reference<'a>>,
    uses: Option<&'a Uses>,
    /// The variable whose initialiser this is.
    initializing: Option<&'a syntax::Variable>,
    /// Where an early `return` leaves its value, and the block that it leaves.
    exit: Option<(Reference<'a>, Label)>,
    break_to: Option<Label>,
    continue_to: Option<Label>,
}

enum Local<'a> {
    Variable(Reference<'a>),
    Type(Type),
}

impl<'a> Lowering<'a> {
    fn new(texts: &'a Texts, declarations: &'a Declarations, code: &'a RefCell<Builder>) -> Self {
        Self {
            texts,
            declarations,
            code,
            frame: Frame { order: Order::MAX, ..Frame::default() },
            calls: Vec::new(),
            reach: Uses::default(),
            globals: FxHashMap::default(),
            received: FxHashMap::default(),
            static_locals: FxHashMap::default(),
            types: FxHashMap::default(),
            structs: Vec::new(),
            objects: Vec::new(),
            object_variables: Vec::new(),
            discarded: None,
            discards: 0,
            regions: 0,
            depth: 0,
            steps: 0,
        }
    }

    fn code(&self) -> RefMut<'a, Builder> {
        self.code.borrow_mut()
    }

    fn constant(&self, word: impl Into<Word>) -> Wire<'a> {
        self.emit(|code| code.constant(word))
    }

    fn emit(&self, write: impl FnOnce(&mut Builder) -> crate::ir::Value) -> Wire<'a> {
        Wire::new(self.code, write)
    }

    fn spelling(&self, name: Name) -> &'a str {
        self.texts.spelling(name)
    }

    fn type_name(&self, ty: &Type) -> String {
        self.frame.dialect.type_name(ty)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        limits::OPERATIONS.check(self.code().size().max(self.steps / 4))
    }

    /// Runs `lower` one level deeper. An error with no place gets `span`.
    fn nested<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = match limits::INLINED_NESTING.check(self.depth).and(self.spend(4)) {
            Ok(()) => lower(self),
            Err(error) => Err(error),
        };
        self.depth -= 1;
        self.texts.locate(span, result)
    }

    /// Runs `lower` as code outside any function, which sees the declarations up to `order`.
    fn outside<T>(
        &mut self,
        order: Order,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.in_frame(order, order, lower)
    }

    /// The same for the declaration at `order`, which does not see itself.
    fn before<T>(&mut self, order: Order, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.in_frame(order, order - 1, lower)
    }

    /// Runs `lower` in the dialect of `declaration`, seeing the declarations up to `order`.
    fn in_frame<T>(
        &mut self,
        declaration: Order,
        order: Order,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let dialect = self.declarations.dialect(declaration);
        let caller =
            std::mem::replace(&mut self.frame, Frame { order, dialect, ..Frame::default() });
        let result = lower(self);
        self.frame = caller;
        result
    }
}
