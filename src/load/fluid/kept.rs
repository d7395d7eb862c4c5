//! Simulations that outlast their jobs, so that a new look finds its gas ready.

use std::fmt;
use std::sync::Arc;

use crate::files::Cache;
use crate::fluid::Simulation;

/// What is kept of those that no job is using.
const IDLE_BYTES: usize = 256 << 20;
/// Each also holds threads, so none counts for less.
const LEAST_BYTES: usize = IDLE_BYTES / 16;

/// By a digest of all that decides each, so none goes stale. Clones share them.
#[derive(Clone)]
pub struct Fluids(pub(super) Arc<Cache<blake3::Hash, Arc<Simulation>>>);

impl Default for Fluids {
    fn default() -> Self {
        Self(Arc::new(Cache::with_budget(IDLE_BYTES, |fluid| {
            if Arc::strong_count(fluid) == 1 { fluid.bytes().max(LEAST_BYTES) } else { 0 }
        })))
    }
}

impl fmt::Debug for Fluids {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Fluids").finish_non_exhaustive()
    }
}
