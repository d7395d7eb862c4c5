//! The threads that do a bake's work.

mod steps;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub use self::steps::Steps;
use crate::diagnostic::{Diagnostic, Result};

/// Deeply nested shaders recurse in the compiler, on a stack that other stolen work shares.
const STACK_BYTES: usize = 64 << 20;

/// `None` is one per core.
pub fn workers(threads: Option<usize>) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| Diagnostic::error(format!("cannot start worker threads: {error}")))
}
