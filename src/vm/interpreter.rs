//! Runs one operation at a time over a block's live chunks, so decoding costs next to nothing.

use super::layout::{Layout, Slot};
use super::live::{Live, QUAD_LANES};
use super::routine::{Instruction, Routine};
use super::schedule::{Action, Assignment, Fetches, Run, Schedule};
use super::{CHUNK_LANES, Chunk};
use crate::ir::{Slice, Word};
use crate::math::{Backend, LaneLoop};

pub enum Operation {
    /// Drops the chunks in which no lane of the mask is true.
    Narrow(Slot),
    Assign(Slot, Action<Slot>),
}

pub fn compile(slice: &Slice) -> Routine {
    let mut schedule = Schedule::new(slice, Fetches::BetweenRuns);
    schedule.rewrite_runs(|run, _| run.split(|_, start| start + 1));
    Routine::new(&schedule, CHUNK_LANES, &mut |runs, layout| {
        Instruction::Interpreted(runs.iter().flat_map(|run| operations(run, layout)).collect())
    })
}

fn operations(run: &Run, layout: &Layout) -> impl Iterator<Item = Operation> {
    let narrow = run.mask.map(|mask| Operation::Narrow(layout.slot(mask)));
    narrow.into_iter().chain(run.assignments.iter().map(|&Assignment { to, action }| {
        Operation::Assign(layout.slot(to), action.map(|id| layout.slot(id)))
    }))
}

/// Gives the chunks that are still live.
pub fn run(
    backend: Backend,
    operations: &[Operation],
    memory: &mut [Chunk],
    mut live: Live,
) -> Live {
    backend.run(
        #[inline(always)]
        || {
            for operation in operations {
                match *operation {
                    Operation::Narrow(mask) => live = narrow(memory, live, mask),
                    Operation::Assign(to, action) => assign(memory, to.needs(live), to, action),
                }
            }
            live
        },
    )
}

/// Where a slot has the lanes of a chunk.
#[inline(always)]
fn chunk(slot: Slot, first_lane: usize) -> usize {
    slot.at(first_lane) / CHUNK_LANES
}

#[inline(always)]
fn narrow(memory: &[Chunk], mut live: Live, mask: Slot) -> Live {
    for at in live.groups(CHUNK_LANES) {
        if memory[chunk(mask, at)].0.iter().fold(0, |any, lane| any | lane.0) == 0 {
            live = live.without(at, CHUNK_LANES);
        }
    }
    live
}

#[inline(always)]
fn assign(memory: &mut [Chunk], live: Live, to: Slot, action: Action<Slot>) {
    match action {
        Action::Op(op, args) => op.hand_to(Lanes { memory, live, args, to }),
        Action::Quad(pattern, from) => {
            for at in live.groups(CHUNK_LANES) {
                let from = memory[chunk(from, at)].0;
                let quads = memory[chunk(to, at)].0.as_chunks_mut::<QUAD_LANES>().0;
                for (to, from) in quads.iter_mut().zip(from.as_chunks::<QUAD_LANES>().0) {
                    *to = pattern.map(|lane| from[usize::from(lane) % QUAD_LANES]);
                }
            }
        }
        Action::Fetch(..) | Action::Gather(..) => unreachable!("fetches are between runs"),
        Action::Copy(from) => {
            live.groups(CHUNK_LANES).for_each(|at| memory[chunk(to, at)] = memory[chunk(from, at)]);
        }
    }
}

struct Lanes<'m> {
    memory: &'m mut [Chunk],
    live: Live,
    args: [Slot; 3],
    to: Slot,
}

impl LaneLoop for Lanes<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, operation: impl Fn([Word; 3]) -> Word) {
        let Self { memory, live, args: [a, b, c], to } = self;
        for at in live.groups(CHUNK_LANES) {
            let (a, b, c) =
                (&memory[chunk(a, at)].0, &memory[chunk(b, at)].0, &memory[chunk(c, at)].0);
            let mut result = [Word(0); CHUNK_LANES];
            for lane in 0..CHUNK_LANES {
                result[lane] = operation([a[lane], b[lane], c[lane]]);
            }
            memory[chunk(to, at)].0 = result;
        }
    }
}
