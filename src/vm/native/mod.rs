//! Machine code for runs of arithmetic.
//!
//! | File | What it does to a run |
//! |---|---|
//! | `expand`, `gather` | Spells out its operations and fetches in what the CPU has |
//! | `reorder`, `cut` | Interleaves its chains and cuts it short, by the model in `timing` |
//! | `steps`, `registers` | Gives its values registers |
//! | `x86_64` or `aarch64` | Encodes it as a loop over the live groups of lanes: a [`Target`] |
//! | `code` | Makes it executable, and calls it |

#[cfg(target_arch = "aarch64")]
mod aarch64;
mod code;
mod cut;
mod expand;
mod gather;
mod registers;
mod reorder;
mod steps;
mod target;
mod timing;
#[cfg(target_arch = "x86_64")]
mod x86_64;

#[cfg(target_arch = "aarch64")]
use aarch64::Assembler;
pub use code::{BoundCode, Code};
use target::Target;
#[cfg(target_arch = "x86_64")]
use x86_64::Assembler;

use super::routine::{Instruction, Routine};
use super::schedule::{Fetches, Rate, Schedule};
use crate::ir::Slice;
use crate::math::Backend;

/// `None` where the interpreter must run: on older CPUs, or where executable memory is denied.
pub fn compile(slice: &Slice, backend: Backend) -> Option<Routine> {
    let mut assembler = Assembler::new(backend)?;
    let (unit, mut schedule) = (assembler.unit(), Schedule::new(slice, Fetches::WithinRuns));
    let mut expander = expand::Expander::new(unit, &schedule);
    let (mut clock, mut cutter) = (timing::Clock::new(unit.copies), cut::Cutter::default());
    schedule.rewrite_runs(|run, rates| {
        let mut run = expander.expand(run, rates);
        clock.cover(rates.len());
        // What moves ahead holds a register for longer.
        reorder::reorder(&mut run.assignments, unit.registers / unit.copies - 2, &mut clock);
        if run.rate == Rate::Lane { cutter.cut(run, rates.len(), &mut clock) } else { vec![run] }
    });

    let mut allocator = registers::Allocator::new(&mut assembler, &schedule.rates);
    let mut routine = Routine::new(&schedule, unit.scalar_lanes, &mut |runs, layout| {
        Instruction::Native { entry: allocator.function(runs, layout) }
    });
    routine.layout.len += allocator.spilled_words();
    routine.code = Some(Code::new(&assembler.finish(), &routine, unit.lanes * unit.copies).ok()?);
    Some(routine)
}
