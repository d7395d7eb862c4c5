//! What each architecture provides.

use crate::ir::{Op, Word};
use crate::math::{Backend, Lane};
use crate::vm::schedule::Gather;

/// An assembler for functions of `(blocks, shared, live, views) -> live`. The first two point at
/// the machine's memory and at its shared slots. `live` has a bit for the first quad of each group,
/// and is not empty. `views` points at the address of each view's entries.
pub trait Target: Sized {
    /// `None` if the back end lacks what the code needs.
    fn new(backend: Backend) -> Option<Self>;
    fn unit(&self) -> VectorUnit;
    /// An operation that the CPU lacks, in terms of others. Otherwise the table's definition holds.
    fn rewrite<L: Lane>(op: Op, args: [L; 3]) -> Option<L>;
    fn form(&self, primitive: Primitive) -> Form;

    /// Gives the entry.
    fn begin_function(&mut self) -> usize;
    fn end_function(&mut self);
    /// Starts a loop over the live groups. With a mask it may use register 0, drops the groups in
    /// which no lane is true, and returns if that was all.
    fn begin_loop(&mut self, mask: Option<Address>);
    fn end_loop(&mut self);

    fn copy(&mut self, to: Register, from: Source);
    fn store(&mut self, to: Address, from: Register);
    /// The operands are as [`Target::form`] asks.
    fn compute(&mut self, primitive: Primitive, to: Register, args: &[Source]);
    fn finish(self) -> Vec<u8>;
}

#[derive(Clone, Copy)]
pub struct VectorUnit {
    pub lanes: usize,
    /// How many vectors make a group, and go through each operation together.
    pub copies: usize,
    /// How many the allocator may use.
    pub registers: usize,
    /// How many words of a shared slot it reads.
    pub scalar_lanes: usize,
    /// The compound operations that it does better than their definitions.
    pub compounds: &'static [Op],
}

#[derive(Clone, Copy)]
pub enum Primitive {
    /// A shift's count is below 32. Where [`Target::rewrite`] takes `Lesser` and `Greater`, those
    /// that are left have a first operand that is neither zero nor NaN.
    Op(Op),
    /// By a count from 1 to 31.
    Shift(Op, u32),
    Quad([u8; 4]),
    /// A load's operand is always in memory.
    Gather(Gather),
}

/// What an instruction asks of its operands, as a bit for each.
#[derive(Clone, Copy)]
pub struct Form {
    /// One of these may be in memory.
    pub memory: u8,
    /// If there are any, one of these is in the result's register.
    pub overwrites: u8,
}

pub type Register = usize;

/// In bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Address {
    /// From the present group in the first block.
    Lanes(usize),
    /// From the first shared slot. All its words are alike.
    Shared(usize),
    /// The same, but a whole vector.
    Spill(usize),
}

impl Address {
    pub fn of_lane(self, lane: usize) -> Self {
        match self {
            Self::Lanes(offset) => Self::Lanes(offset + lane * size_of::<Word>()),
            Self::Shared(_) => self,
            Self::Spill(offset) => Self::Spill(offset + lane * size_of::<Word>()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Register(Register),
    Memory(Address),
}
