//! Machine code for runs of arithmetic.
//!
//! A run is [`expand`]ed into what the CPU has, [`cut`] into short ones, and given [`registers`].
//! The [`Target`] encodes each as a loop over the live vectors, and [`code`] maps the result.

#[cfg(target_arch = "aarch64")]
mod aarch64;
mod code;
mod cut;
mod expand;
mod registers;
mod target;
#[cfg(target_arch = "x86_64")]
mod x86_64;

#[cfg(target_arch = "aarch64")]
use aarch64::Assembler;
pub use code::Code;
use target::Target;
#[cfg(target_arch = "x86_64")]
use x86_64::Assembler;

use super::routine::{Instruction, Routine};
use super::schedule::Schedule;
use crate::math::Backend;

/// `None` where the interpreter must run: on older CPUs, or where executable memory is denied.
pub fn compile(mut schedule: Schedule, backend: Backend) -> Option<Routine> {
    let mut assembler = Assembler::new(backend)?;
    let unit = assembler.unit();
    let (mut expander, mut cutter) = (expand::Expander::new(unit), cut::Cutter::default());
    schedule.rewrite_runs(|run, rates| cutter.cut(expander.expand(run, rates), rates.len()));

    let mut allocator = registers::Allocator::new(&mut assembler, &schedule.rates);
    let mut routine = Routine::new(&schedule, unit.scalar_lanes, &mut |runs, layout| {
        Instruction::Native { entry: allocator.function(runs, layout) }
    });
    routine.layout.len += allocator.spilled_words();
    routine.code = Some(Code::new(&assembler.finish(), &routine.layout, unit.lanes).ok()?);
    Some(routine)
}
