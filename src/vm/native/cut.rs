//! Cuts a run into pieces that the CPU can overlap from one vector to the next.
//!
//! A shader is mostly chains of operations that each wait for the last. The next vector's chains
//! could fill that time, but the CPU holds only a hundred or so waiting instructions. So a piece
//! ends before its instructions would wait too long, at a place where few values must be stored.

use crate::ir::{Id, Op};
use crate::vm::schedule::{Action, Assignment, Rate, Run};

/// Time is counted in turns to issue an instruction, of which a cycle has about this many.
const TURNS_A_CYCLE: u32 = 3;
/// In cycles, from an instruction's turn until its operands are ready.
const LONGEST_WAIT: u32 = 30;
const LONGEST_RUN: usize = 256;

/// In cycles: until the result is ready.
fn latency(action: Action<Id>) -> u32 {
    match action {
        Action::Op(Op::Div | Op::Sqrt, _) => 13,
        Action::Op(Op::Mul | Op::MulAdd | Op::MulSub | Op::NegMulAdd | Op::IntMul, _) => 4,
        Action::Op(Op::Min | Op::Max, _) => 6,
        Action::Op(op, _) if op.cost() > 1 => 5,
        _ => 2,
    }
}

/// Its tables are indexed by value, and serve every run.
#[derive(Default)]
pub struct Cutter {
    is_read_later: Vec<bool>,
    /// When each result is ready. The clock never goes back, so older entries mean no wait.
    ready: Vec<u32>,
    clock: u32,
}

impl Cutter {
    pub fn cut(&mut self, run: Run, values: usize) -> Vec<Run> {
        if run.rate != Rate::Lane {
            return vec![run];
        }
        self.is_read_later.resize(values, false);
        self.ready.resize(values, 0);
        let crossing = self.crossing(&run.assignments);
        run.split(|assignments, start| {
            let fitting = self.fitting(&assignments[start..]);
            if start + fitting == assignments.len() {
                return assignments.len();
            }
            let places = start + fitting.div_ceil(2)..=start + fitting;
            places.rev().min_by_key(|&place| crossing[place]).expect("a piece is not empty")
        })
    }

    /// For the place before each assignment, how many of the run's results are still to be read.
    fn crossing(&mut self, assignments: &[Assignment]) -> Vec<u32> {
        // Meanwhile, `ready` marks the run's own results.
        self.clock += 1;
        assignments.iter().for_each(|it| self.ready[it.to.index()] = self.clock);
        let (mut crossing, mut count) = (vec![0; assignments.len()], 0);
        for (crossing, Assignment { to, action }) in crossing.iter_mut().zip(assignments).rev() {
            count -= u32::from(std::mem::take(&mut self.is_read_later[to.index()]));
            for id in action.operands().iter().filter(|id| self.ready[id.index()] == self.clock) {
                count += u32::from(!std::mem::replace(&mut self.is_read_later[id.index()], true));
            }
            *crossing = count;
        }
        assignments.iter().for_each(|it| self.is_read_later[it.to.index()] = false);
        crossing
    }

    /// How many of the assignments make a piece.
    fn fitting(&mut self, assignments: &[Assignment]) -> usize {
        let (mut now, longest) = (self.clock, assignments.len().min(LONGEST_RUN));
        let late = assignments[..longest].iter().position(|&Assignment { to, action }| {
            now += 1;
            let start = action.operands().iter().fold(now, |at, id| at.max(self.ready[id.index()]));
            self.ready[to.index()] = start + latency(action) * TURNS_A_CYCLE;
            self.clock = self.clock.max(self.ready[to.index()]);
            start - now > LONGEST_WAIT * TURNS_A_CYCLE
        });
        late.unwrap_or(longest)
    }
}
