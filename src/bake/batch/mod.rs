//! Many jobs, baked into one folder that can be trusted.
//!
//! 1. [`list`] turns paths into jobs, each with a hash of all that reaches its files.
//! 2. Every job names its files. If two clash, nothing is written.
//! 3. A job that matches its record in the folder is done. One whose files are on record for
//!    another recipe fails.
//! 4. The others run side by side. Each stages its files and then moves them into place, so a job
//!    that fails leaves the folder as it was.

mod changes;
mod clash;
mod content;
mod depfile;
mod folder;
mod inputs;
mod moves;
mod origin;
mod outcome;
mod record;
mod schedule;
mod staging;
mod targets;
mod task;
mod update;

use std::path::PathBuf;
use std::sync::LazyLock;

use rayon::ThreadPool;
use rayon::prelude::*;

pub use self::folder::{cannot, create, replace};
pub use self::outcome::{Outcome, Status};
pub use self::record::Record;
pub use self::targets::{DEFAULT_FOLDER, Listed, Shard, inputs_of, is_recipe, list, recipes_in};
pub use self::task::contain;

use self::folder::Folder;
use self::inputs::Inputs;
use self::task::Task;
use super::Progress;
use crate::diagnostic::Diagnostic;
use crate::files::BUILD;
use crate::load::{Fluids, Library};
use crate::recipe::Override;
use crate::vm::Engine;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Bake,
    /// Writes nothing, and tells what a bake would change.
    Verify,
    /// Shades each job for its errors and faults, and never looks at the output folder.
    Check,
}

const LARGE_MESH_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Recipes, folders of recipes, shaders, materials and names of built-ins.
    pub paths: Vec<PathBuf>,
    pub overrides: Vec<Override>,
    pub out: PathBuf,
    pub mode: Mode,
    /// Trusts no record, and replaces files that are edited or not ours. Inputs are safe even so.
    pub force: bool,
    pub deny_warnings: bool,
    pub shard: Option<Shard>,
    pub depfile: Option<PathBuf>,
    /// What earlier runs with these options simulated.
    pub fluids: Fluids,
    /// Called before a batch that makes several large meshes, for a program to tune its allocator.
    pub before_large_meshes: Option<fn()>,
}

/// What became of a bake.
#[derive(Debug)]
pub struct Report {
    /// The shard's jobs, by name.
    pub outcomes: Vec<Outcome>,
    /// A failure that belongs to no job.
    pub error: Option<Diagnostic>,
}

impl Report {
    pub fn is_success(&self) -> bool {
        self.error.is_none() && self.outcomes.iter().all(|outcome| outcome.status.is_success())
    }
}

/// Runs a batch on `pool`, from a thread outside it.
pub fn run(options: &Options, pool: &ThreadPool, progress: &dyn Progress) -> Report {
    let (mut tasks, folder) = prepare(options, pool);
    let writes = options.mode == Mode::Bake;
    if writes {
        folder.staging.clear();
    }

    let (waiting, done): (Vec<_>, Vec<_>) = tasks.iter_mut().partition(|task| task.job.is_some());
    done.iter().for_each(|task| progress.finish(&task.outcome));
    progress.start(waiting.iter().map(|task| task.frames).sum());
    let jobs = waiting.iter().flat_map(|task| &task.job);
    if jobs.filter(|job| job.mesh_bytes() > LARGE_MESH_BYTES).count() > 1 {
        options.before_large_meshes.inspect(|prepare| prepare());
    }
    schedule::run(
        pool,
        waiting,
        |task| task.bytes(),
        |task| {
            if !progress.is_cancelled() {
                task.run(&folder, options, pool, progress);
            }
            progress.finish(&task.outcome);
        },
    );

    let outcomes = tasks.into_iter().map(|task| task.outcome).collect();
    let mut report = Report { outcomes, error: None };
    if writes {
        folder.staging.clear();
        if report.is_success() {
            report.error = conclude(&report.outcomes, &folder, options).err();
        }
    }
    report
}

/// The shard's tasks. Those that need no shading are already over.
fn prepare(options: &Options, pool: &ThreadPool) -> (Vec<Task>, Folder) {
    // Listing one job leaves the other workers idle.
    pool.spawn(|| {
        LazyLock::force(&BUILD);
        Engine::default().warm_up();
        // The first frames find these pages ready, in an allocator that keeps what is freed.
        drop(std::hint::black_box(vec![1u8; 3 << 20]));
    });
    let mut library = Library::new();
    library.fluids = options.fluids.clone();
    let jobs_of = |paths: &[PathBuf]| pool.install(|| list(paths, &options.overrides, &library));
    let listed = jobs_of(&options.paths);
    let folder = Folder::new(&options.out, Inputs::of(&listed, &options.overrides));
    let mut tasks = tasks_of(listed, pool);

    // Clashes are sought over all shards, and every shard reports them.
    if clash::fail_clashing(&mut tasks) {
        tasks.iter_mut().for_each(|task| task.job = None);
        return (tasks, folder);
    }
    let mut places = 0..;
    tasks.retain(|_| {
        places.next().is_some_and(|place| options.shard.is_none_or(|it| it.takes(place)))
    });
    if options.mode != Mode::Check && !options.force {
        pool.install(|| {
            tasks.par_iter_mut().for_each(|task| task.skip_if_up_to_date(&folder, options))
        });
        clash::fail_usurping(&mut tasks, &folder, |recipe| {
            let mut listed = jobs_of(&[recipe.into()]);
            // A recipe that has lost its effect is now a base for others, and makes nothing.
            listed.retain(|it| !it.lacks_effect());
            tasks_of(listed, pool)
        });
    }
    (tasks, folder)
}

/// Each with its files named.
fn tasks_of(listed: Vec<Listed>, pool: &ThreadPool) -> Vec<Task> {
    let mut tasks: Vec<_> = pool.install(|| listed.into_par_iter().map(Task::new).collect());
    let unnamed = tasks.iter_mut().filter(|task| task.job.is_some() && task.frames == 0);
    schedule::run(pool, unnamed.collect(), |_| 0, |task| task.name_files_by_period(pool));
    tasks
}

fn conclude(outcomes: &[Outcome], folder: &Folder, options: &Options) -> Result<(), Diagnostic> {
    // A shard with no job still leaves a folder to merge.
    std::fs::create_dir_all(&options.out).map_err(cannot("write", &options.out))?;
    let Some(path) = &options.depfile else { return Ok(()) };
    depfile::write(path, outcomes, folder, options.force)
}
