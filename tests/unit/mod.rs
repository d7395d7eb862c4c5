//! Tests that reach into private modules, and are too long to stand beside them.

mod builtins;
#[allow(dead_code, reason = "the tests of the binary use the rest")]
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "cli")]
mod eject;
mod fluids;
mod formats;
mod lang;
mod layering;
mod load;
mod looks;
mod meshes;
mod period;
mod raster;
pub mod shaderlab;
mod sidecars;
mod vm;
mod volumes;

use std::sync::LazyLock;

use rayon::ThreadPool;

use crate::bake::Plan;
use crate::diagnostic::Result;
use crate::load::Job;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| crate::threads::workers(None).unwrap());

fn plan_of(job: &Job) -> Result<Plan> {
    Plan::new(job, &POOL)
}
