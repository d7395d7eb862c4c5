//! Cuts a run into pieces that the CPU can overlap from one group of lanes to the next.
//!
//! A shader is mostly chains of operations that each wait for the last. The next group's chains
//! could fill that time, but the CPU holds only a hundred or so waiting instructions. So a piece
//! ends before its instructions would wait too long, at a place where few values must be stored.

use super::timing::Clock;
use crate::vm::schedule::{Assignment, Run};

/// In the clock's turns.
const LONGEST_WAIT: u32 = 80;
/// In assignments. A short piece's constants fit in registers.
const LONGEST_RUN: usize = 256;

/// Indexed by value, and all `Other` between runs.
#[derive(Default)]
pub struct Cutter(Vec<Role>);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Other,
    Result,
    ResultReadLater,
}

impl Cutter {
    pub fn cut(&mut self, run: Run, values: usize, clock: &mut Clock) -> Vec<Run> {
        self.0.resize(values, Role::Other);
        let crossing = self.crossing(&run.assignments);
        run.split(|assignments, start| {
            clock.restart();
            let candidates = assignments[start..].iter().take(LONGEST_RUN);
            let fitting = candidates.take_while(|it| clock.issue(it) <= LONGEST_WAIT).count();
            if start + fitting == assignments.len() {
                return assignments.len();
            }
            let places = start + fitting.div_ceil(2)..=start + fitting;
            places.rev().min_by_key(|&place| crossing[place]).expect("a piece is not empty")
        })
    }

    /// For the place before each assignment, how many of the run's results are still to be read.
    fn crossing(&mut self, assignments: &[Assignment]) -> Vec<u32> {
        assignments.iter().for_each(|it| self.0[it.to.index()] = Role::Result);
        let (mut crossing, mut count) = (vec![0; assignments.len()], 0);
        for (crossing, Assignment { to, action }) in crossing.iter_mut().zip(assignments).rev() {
            let role = std::mem::replace(&mut self.0[to.index()], Role::Other);
            count -= u32::from(role == Role::ResultReadLater);
            for id in action.operands() {
                if self.0[id.index()] == Role::Result {
                    self.0[id.index()] = Role::ResultReadLater;
                    count += 1;
                }
            }
            *crossing = count;
        }
        crossing
    }
}
