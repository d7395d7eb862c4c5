//! The threads that do a bake's work.

mod steps;

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub use self::steps::Steps;
use crate::diagnostic::{Diagnostic, Result};

/// Deeply nested shaders recurse in the compiler, on a stack that other stolen work shares.
const STACK_BYTES: usize = 64 << 20;

static AT_EACH_START: OnceLock<fn()> = OnceLock::new();

/// Has every later worker call `prepare` first. Only the first call counts.
pub fn at_each_start(prepare: fn()) {
    AT_EACH_START.get_or_init(|| prepare);
}

/// `None` is one per core.
pub fn workers(threads: Option<usize>) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .stack_size(STACK_BYTES)
        .start_handler(|_| AT_EACH_START.get().into_iter().for_each(|prepare| prepare()))
        .build()
        .map_err(|error| Diagnostic::error(format!("cannot start worker threads: {error}")))
}
