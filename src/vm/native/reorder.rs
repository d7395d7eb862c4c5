//! Interleaves a run's independent chains of operations.
//!
//! In source order each operation waits for the one before. Looking only a little way ahead for
//! one that need not wait keeps few values alive.

use super::timing::Clock;
use crate::vm::schedule::{Action, Assignment};

/// An assignment moves ahead of fewer than `reach` others.
pub fn reorder(assignments: &mut Vec<Assignment>, reach: usize, clock: &mut Clock) {
    clock.restart();
    let source = std::mem::replace(assignments, Vec::with_capacity(assignments.len()));
    let mut coming = source.into_iter().enumerate().peekable();
    let mut waiting: Vec<(usize, Assignment)> = Vec::new();
    loop {
        while let Some(next) =
            coming.next_if(|(at, _)| waiting.first().is_none_or(|(oldest, _)| *at < oldest + reach))
        {
            // A copy's target holds an older value until then.
            if !matches!(next.1.action, Action::Copy(_)) {
                clock.await_issue(next.1.to);
            }
            waiting.push(next);
        }
        let (mut soonest, mut least) = (0, u32::MAX);
        for (place, (_, assignment)) in waiting.iter().enumerate() {
            // Older assignments may still read what a copy overwrites.
            let wait = clock.wait(assignment);
            if wait < least && (place == 0 || !matches!(assignment.action, Action::Copy(_))) {
                (soonest, least) = (place, wait);
            }
            if least == 0 {
                break;
            }
        }
        if waiting.is_empty() {
            return;
        }
        let (_, assignment) = waiting.remove(soonest);
        clock.stall(least);
        clock.issue(&assignment);
        assignments.push(assignment);
    }
}
