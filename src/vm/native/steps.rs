//! A run as the allocator sees it: each assignment once for every vector of a group.

use super::target::Primitive;
use crate::ir::{Id, Word};
use crate::vm::schedule::{Action, Rate, Run};

pub const NEVER: u32 = u32::MAX / 2;

/// One vector of a value. A value that all lanes share has only one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vector {
    pub id: Id,
    pub copy: u8,
    pub is_shared: bool,
}

#[derive(Clone, Copy)]
pub struct Step {
    /// `None` for a copy.
    pub primitive: Option<Primitive>,
    pub to: Vector,
    args: [Vector; 3],
    arity: usize,
    /// When each operand is read again, once the allocator has found out.
    pub later_reads: [u32; 3],
}

impl Step {
    pub fn args(&self) -> &[Vector] {
        &self.args[..self.arity]
    }
}

pub fn steps(run: &Run, rates: &[Rate], copies: usize) -> Vec<Step> {
    let copies = if run.rate == Rate::Lane { copies } else { 1 };
    let mut steps = Vec::with_capacity(copies * run.assignments.len());
    for assignment in &run.assignments {
        let operands = assignment.action.operands();
        let (primitive, arity) = match assignment.action {
            Action::Op(op, [_, count, _]) => match rates[count.index()] {
                Rate::Constant(Word(count @ 1..)) if op.is_shift() => {
                    (Some(Primitive::Shift(op, count)), 1)
                }
                _ => (Some(Primitive::Op(op)), operands.len()),
            },
            Action::Quad(pattern, _) => (Some(Primitive::Quad(pattern)), 1),
            Action::Gather(gather, _) => (Some(Primitive::Gather(gather)), operands.len()),
            Action::Copy(_) => (None, 1),
            Action::Fetch(..) => unreachable!("it was expanded"),
        };
        steps.extend((0..copies as u8).map(|copy| {
            let vector = |id: Id| {
                let is_shared = rates[id.index()] != Rate::Lane;
                Vector { id, copy: if is_shared { 0 } else { copy }, is_shared }
            };
            let args = [0, 1, 2].map(|at| vector(operands[at.min(arity - 1)]));
            Step { primitive, to: vector(assignment.to), args, arity, later_reads: [NEVER; 3] }
        }));
    }
    steps
}

/// The most vectors, not counting shared ones, that are between two of their uses at once.
/// `first_read` is for a step's result.
pub fn pressure(steps: &[Step], first_read: impl Fn(Vector) -> u32) -> usize {
    let (mut ending, mut count, mut most) = (vec![0; steps.len()], 0, 0);
    for (now, step) in steps.iter().enumerate() {
        count -= ending[now];
        let args = step.args();
        let own =
            (0..args.len()).filter(|&at| !args[at].is_shared && !args[..at].contains(&args[at]));
        let result = step.primitive.map(|_| first_read(step.to));
        for until in own.map(|at| step.later_reads[at]).chain(result).filter(|&it| it != NEVER) {
            ending[until as usize] += 1;
            count += 1;
        }
        most = most.max(count);
    }
    most
}

/// The shared vectors that are read, those read most coming first.
pub fn shared_by_use(steps: &[Step]) -> Vec<Vector> {
    let mut reads: Vec<_> = steps.iter().flat_map(Step::args).filter(|it| it.is_shared).collect();
    reads.sort_unstable();
    let mut by_value: Vec<_> = reads.chunk_by(|a, b| a == b).collect();
    by_value.sort_by_key(|reads| std::cmp::Reverse(reads.len()));
    by_value.into_iter().map(|reads| *reads[0]).collect()
}
