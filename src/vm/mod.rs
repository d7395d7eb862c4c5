//! Runs a kernel's slice on blocks of lanes.
//!
//! | Stage | Type | What it is |
//! |---|---|---|
//! | `schedule` | `Schedule` | Runs of arithmetic between branches, loops and fetches, and how often each value changes |
//! | `native` or `interpreter` | | The same, with runs cut to suit that engine |
//! | `layout` | `Layout` | A slot in memory for each value that outlives its run |
//! | `routine` | `Routine` | Instructions on slots, which a [`Machine`] executes |
//!
//! Each run goes over all of a block's live groups of lanes before the next begins. The groups do
//! not depend on each other, so the CPU overlaps them. Branches and loops drop the groups that do
//! not need them, so divergent pixels cost only their neighbours' time.
//!
//! Native code keeps a run's values in registers, and the interpreter stores every one. Both come
//! from the one table of operations, and give the same bits.

mod arguments;
mod fetch;
mod interpreter;
mod layout;
mod live;
mod machine;
#[cfg_attr(
    not(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "native/absent.rs"
)]
mod native;
mod pick;
mod routine;
mod schedule;

use crate::ir::{Bindings, Kernel, Slice, Word};
use crate::math::Backend;
pub use arguments::Arguments;
use arguments::Prologue;
pub use machine::Machine;
use routine::Routine;

/// What the interpreter does at a time, and a multiple of every group.
pub const CHUNK_LANES: usize = 32;
pub const BLOCK_LANES: usize = 256;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(128))]
struct Chunk([Word; CHUNK_LANES]);

/// How to run a kernel. It changes speed, never a result.
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    pub backend: Backend,
    /// Whether to generate native code, where the back end has a generator.
    pub native: bool,
}

/// The fastest, unless `FLIPBAKE_BACKEND` or `FLIPBAKE_NATIVE=0` asks for less.
impl Default for Engine {
    fn default() -> Self {
        let native = std::env::var_os("FLIPBAKE_NATIVE").is_none_or(|setting| setting != "0");
        Self { backend: Backend::current(), native }
    }
}

impl Engine {
    /// The assembler builds its tables at their first use, which takes as long as a small shader.
    pub fn warm_up(self) {
        Executable::new(&Kernel::default().slice(&[], &|_| false), self);
    }
}

/// A slice, ready to run on any number of threads.
pub struct Executable {
    backend: Backend,
    prologue: Prologue,
    routine: Routine,
    inputs: usize,
    outputs: usize,
}

impl Executable {
    pub fn new(slice: &Slice, Engine { backend, native }: Engine) -> Self {
        let native = native.then(|| native::compile(slice, backend)).flatten();
        let routine = native.unwrap_or_else(|| interpreter::compile(slice));
        Self {
            backend,
            prologue: Prologue::new(slice, &routine),
            routine,
            inputs: slice.inputs.len(),
            outputs: slice.outputs.len(),
        }
    }

    #[cfg(test)]
    pub fn is_native(&self) -> bool {
        self.routine.code.is_some()
    }

    /// Does a draw's shared work.
    pub fn bind(&self, bindings: &dyn Bindings) -> Arguments {
        self.prologue.run(bindings)
    }
}
