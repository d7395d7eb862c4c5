//! One thread's memory, and the branches and loops around runs.

use super::live::Live;
use super::native::BoundCode;
use super::routine::{Instruction, Routine};
use super::{Arguments, BLOCK_LANES, CHUNK_LANES, Chunk, Executable, interpreter, pick};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::ir::Word;

/// The most operations that a pixel's loops may run, all rounds together.
pub const MAX_LOOP_WORK: u64 = 1 << 24;
/// What a round counts for at the least.
const LEAST_ROUND_WORK: u32 = 16;

pub struct Machine<'a> {
    executable: &'a Executable,
    arguments: &'a Arguments,
    code: Option<BoundCode<'a>>,
    memory: Vec<Chunk>,
    loop_work: u64,
}

/// Of the loops that were running when the work ran out, the one that had gone round most.
struct Runaway<'a> {
    rounds: u64,
    place: &'a Option<Place>,
}

impl<'a> Machine<'a> {
    pub fn new(executable: &'a Executable, arguments: &'a Arguments) -> Self {
        let Routine { layout, constants, code, .. } = &executable.routine;
        let mut memory: Vec<Chunk> = bytemuck::zeroed_vec(layout.len.div_ceil(CHUNK_LANES));
        for &(slot, word) in constants.iter().chain(&arguments.scalars) {
            words(&mut memory)[slot.at(0)..][..layout.scalar_lanes].fill(word);
        }
        let code = code.as_ref().map(|code| code.bind(&arguments.texels));
        Self { executable, arguments, code, memory, loop_work: 0 }
    }

    /// In the order of the slice's inputs. A run overwrites them.
    #[inline(always)]
    pub fn inputs(&mut self) -> &mut [[Word; BLOCK_LANES]] {
        &mut words(&mut self.memory).as_chunks_mut().0[..self.executable.inputs]
    }

    /// In the order of the slice's outputs.
    #[inline(always)]
    pub fn outputs(&self) -> &[[Word; BLOCK_LANES]] {
        let Executable { inputs, outputs, .. } = *self.executable;
        &bytemuck::cast_slice(&self.memory).as_chunks().0[inputs..][..outputs]
    }

    /// Runs at least the first `lanes` lanes, in whole chunks.
    pub fn run(&mut self, lanes: usize) -> Result<()> {
        self.loop_work = 0;
        let live = Live::first(lanes.clamp(1, BLOCK_LANES).next_multiple_of(CHUNK_LANES));
        self.execute(&self.executable.routine.instructions, live).map(drop).map_err(|runaway| {
            Diagnostic::error("this loop does not end, or runs too long")
                .at(runaway.place.clone())
                .help(format!(
                    "the limit on loop steps is {MAX_LOOP_WORK} operations for each pixel"
                ))
        })
    }

    /// Gives what is live at the end.
    fn execute(
        &mut self,
        instructions: &'a [Instruction],
        mut live: Live,
    ) -> Result<Live, Runaway<'a>> {
        let backend = self.executable.backend;
        for instruction in instructions {
            let memory = &mut self.memory[..];
            match instruction {
                Instruction::Interpreted(operations) => {
                    live = interpreter::run(backend, operations, memory, live);
                }
                Instruction::Native { entry } => {
                    let code = self.code.as_ref().expect("native runs have code");
                    live = code.run(*entry, memory, live);
                }
                Instruction::Pick { index, choices, to } => {
                    pick::pick(backend, words(memory), live, *index, choices, *to);
                }
                Instruction::Fetch(fetch) => {
                    let texels = &self.arguments.texels[fetch.view as usize];
                    fetch.run(backend, words(memory), live, texels);
                }
                Instruction::Branch(body) => _ = self.execute(body, live)?,
                Instruction::Loop { body, work, place } => self.repeat(body, live, *work, place)?,
            }
            if live.is_empty() {
                break;
            }
        }
        Ok(live)
    }

    fn repeat(
        &mut self,
        body: &'a [Instruction],
        mut live: Live,
        work: u32,
        place: &'a Option<Place>,
    ) -> Result<(), Runaway<'a>> {
        for rounds in 1.. {
            let this = || Runaway { rounds, place };
            live = self
                .execute(body, live)
                .map_err(|inner| if inner.rounds > rounds { inner } else { this() })?;
            if live.is_empty() {
                break;
            }
            self.loop_work += u64::from(work.max(LEAST_ROUND_WORK));
            if self.loop_work > MAX_LOOP_WORK {
                return Err(this());
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn words(memory: &mut [Chunk]) -> &mut [Word] {
    bytemuck::cast_slice_mut(memory)
}
