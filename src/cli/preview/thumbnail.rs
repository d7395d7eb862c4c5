//! Small GIFs of the built-ins, baked when the page first asks for each.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use rayon::ThreadPool;

use super::picture::{COARSE_CELLS, shrunk};
use crate::bake::Plan;
use crate::bake::produce::{Sink, produce};
use crate::diagnostic::Result;
use crate::load::{Library, builtins};
use crate::recipe::{Output, OutputKind};
use crate::threads::workers;

/// The longer side, in pixels.
const SIDE: usize = 160;

pub struct Thumbnails {
    /// Not the workspace's, so that the open job never queues behind a thumbnail.
    pool: ThreadPool,
    baked: HashMap<&'static str, OnceLock<Option<Vec<u8>>>>,
}

impl Thumbnails {
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let baked = builtins().map(|builtin| (builtin.name, OnceLock::new())).collect();
        Ok(Self { pool: workers(threads)?, baked })
    }

    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.baked.get(name)?.get_or_init(|| bake(name, &self.pool).ok()).clone()
    }
}

fn bake(name: &str, pool: &ThreadPool) -> Result<Vec<u8>> {
    let job = pool.install(|| Library::new().first_job(Path::new(name), &[]))?;
    let mut job = shrunk(&job, SIDE);
    job.coarsen_fluids(COARSE_CELLS);
    job.recipe.outputs = vec![Output { kind: OutputKind::Gif, ..Output::default() }];
    // A one-shot would play once and leave an empty card.
    (job.recipe.time.looping, job.recipe.time.include_end) = (true, false);

    let (plan, gif) = (Plan::new(&job, pool)?, OneFile::default());
    pool.install(|| produce(&plan, &gif, &()))?;
    Ok(gif.0.into_inner().unwrap_or_default())
}

#[derive(Default)]
struct OneFile(OnceLock<Vec<u8>>);

impl Sink for OneFile {
    fn write(&self, _: &str, bytes: Vec<u8>) -> Result<()> {
        self.0.get_or_init(|| bytes);
        Ok(())
    }

    fn existing(&self, _: &str) -> Option<Vec<u8>> {
        None
    }
}
