//! A rough model of when a CPU issues each instruction, and when its result is ready.

use crate::ir::{Id, Op};
use crate::vm::schedule::{Action, Assignment, Gather};

/// Time is counted in turns to issue an instruction, of which a cycle has about this many.
const TURNS_A_CYCLE: u32 = 3;

pub struct Clock {
    /// The instructions that an assignment makes, one for each vector of a group.
    copies: u32,
    now: u32,
    /// Indexed by value. The clock never goes back, so the entries of earlier runs mean no wait.
    ready: Vec<u32>,
    all_ready: u32,
}

impl Clock {
    pub fn new(copies: usize) -> Self {
        Self { copies: copies as u32, now: 0, ready: Vec::new(), all_ready: 0 }
    }

    pub fn cover(&mut self, values: usize) {
        self.ready.resize(values, 0);
    }

    /// Goes on to when all that was issued is ready.
    pub fn restart(&mut self) {
        self.now = self.now.max(self.all_ready);
    }

    /// Makes a value unready until it is issued.
    pub fn await_issue(&mut self, id: Id) {
        self.ready[id.index()] = u32::MAX;
    }

    /// The turns until its operands are ready.
    pub fn wait(&self, assignment: &Assignment) -> u32 {
        let ready = assignment.action.operands().iter().map(|id| self.ready[id.index()]);
        ready.fold(self.now, u32::max) - self.now
    }

    pub fn stall(&mut self, turns: u32) {
        self.now += turns;
    }

    /// Gives how long it waits.
    pub fn issue(&mut self, assignment: &Assignment) -> u32 {
        let wait = self.wait(assignment);
        let (turns, latency) = cost(assignment.action);
        let ready = self.now + wait + latency * TURNS_A_CYCLE;
        (self.ready[assignment.to.index()], self.all_ready) = (ready, self.all_ready.max(ready));
        self.now += self.copies * turns;
        wait
    }
}

/// The turns that it takes to issue, and the cycles until its result is ready.
fn cost(action: Action<Id>) -> (u32, u32) {
    match action {
        Action::Gather(Gather::Load { .. }, _) => (3, 24),
        Action::Op(Op::Div | Op::Sqrt, _) => (1, 13),
        Action::Op(Op::Min | Op::Max, _) => (1, 6),
        Action::Op(Op::Mul | Op::MulAdd | Op::MulSub | Op::NegMulAdd, _) => (1, 4),
        Action::Op(op, _) if op.cost() > 1 => (1, 4),
        _ => (1, 2),
    }
}
