//! A slice as runs of arithmetic, between branches, loops and fetches.

mod build;

use super::fetch::{Fetch, View};
use crate::diagnostic::Place;
use crate::ir::{Id, Op, Word};

pub struct Schedule {
    pub items: Vec<Item>,
    /// Indexed by [`Id`]: the kernel's nodes, then the outputs, then what later stages add.
    pub rates: Vec<Rate>,
    /// The inputs, and then the places that the outputs are copied to.
    pub ports: Vec<Id>,
    pub views: Vec<View>,
    /// Those that are within runs.
    pub fetches: Vec<Fetch<Id>>,
}

/// Where the fetches of textures that are decoded ahead go. The others are always between runs.
#[derive(PartialEq)]
pub enum Fetches {
    BetweenRuns,
    WithinRuns,
}

/// How often a value changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Rate {
    Constant(Word),
    Draw,
    /// It is the same in all lanes, as a loop's counter is, so one vector serves a whole block.
    Block,
    Lane,
}

pub enum Item {
    Runs(Vec<Run>),
    Pick {
        index: Id,
        choices: Box<[Id]>,
        to: Id,
    },
    Fetch(Fetch<Id>),
    /// The groups of lanes that its body drops are live again after it.
    Branch(Vec<Item>),
    /// The same, but the body repeats until it has dropped them all.
    Loop {
        body: Vec<Item>,
        work: u32,
        place: Option<Place>,
    },
}

/// Assignments of one rate.
pub struct Run {
    pub rate: Rate,
    /// Groups in which no lane of this is true are dropped first.
    pub mask: Option<Id>,
    pub assignments: Vec<Assignment>,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    pub to: Id,
    pub action: Action<Id>,
}

#[derive(Clone, Copy)]
pub enum Action<T> {
    Op(Op, [T; 3]),
    Quad([u8; 4], T),
    /// The only way to assign a value twice. The run does not read it afterwards.
    Copy(T),
    /// An index into [`Schedule::fetches`], which has the operands and the results.
    Fetch(u32),
    Gather(Gather, [T; 2]),
}

/// What native code makes a fetch of, besides arithmetic.
#[derive(Clone, Copy)]
pub enum Gather {
    UintMin,
    /// Fills each quad with one entry of a view: the one at the byte offset in that quad's `lane`,
    /// and so many `bytes` more.
    Load {
        view: u32,
        lane: u8,
        bytes: u32,
    },
    /// In each quad, takes turns between the operands' low halves or their `high` ones, by single
    /// lanes or by `pairs`.
    Zip {
        pairs: bool,
        high: bool,
    },
}

impl<T> Action<T> {
    pub fn operands(&self) -> &[T] {
        match self {
            Self::Op(op, args) => &args[..op.arity()],
            Self::Quad(_, from) | Self::Copy(from) => std::slice::from_ref(from),
            Self::Fetch(_) => &[],
            Self::Gather(Gather::Load { .. }, args) => &args[..1],
            Self::Gather(_, args) => args,
        }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Action<U> {
        match self {
            Self::Op(op, args) => Action::Op(op, args.map(change)),
            Self::Quad(pattern, from) => Action::Quad(pattern, change(from)),
            Self::Copy(from) => Action::Copy(change(from)),
            Self::Fetch(index) => Action::Fetch(index),
            Self::Gather(gather, args) => Action::Gather(gather, args.map(change)),
        }
    }
}

impl Run {
    /// `end` gives where the piece that starts at an assignment ends.
    pub fn split(self, mut end: impl FnMut(&[Assignment], usize) -> usize) -> Vec<Self> {
        if self.assignments.is_empty() {
            return vec![self];
        }
        let (mut pieces, mut start, mut mask) = (Vec::new(), 0, self.mask);
        while start < self.assignments.len() {
            let assignments = self.assignments[start..end(&self.assignments, start)].to_vec();
            start += assignments.len();
            pieces.push(Self { rate: self.rate, mask: mask.take(), assignments });
        }
        pieces
    }
}

impl Schedule {
    /// Replaces each run with those that `rewrite` makes of it. It may add values.
    pub fn rewrite_runs(&mut self, mut rewrite: impl FnMut(Run, &mut Vec<Rate>) -> Vec<Run>) {
        let mut pending: Vec<_> = self.items.iter_mut().collect();
        while let Some(item) = pending.pop() {
            match item {
                Item::Runs(runs) => {
                    *runs = runs.drain(..).flat_map(|run| rewrite(run, &mut self.rates)).collect();
                }
                Item::Branch(body) | Item::Loop { body, .. } => pending.extend(body),
                Item::Pick { .. } | Item::Fetch(_) => {}
            }
        }
    }
}
