//! One job's way through a batch.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rayon::ThreadPool;

use super::folder::Folder;
use super::record::Stamp;
use super::update::{Committed, Update};
use super::{Listed, Mode, Options, Outcome, Status};
use crate::bake::produce::{self, Cells, File};
use crate::bake::{Plan, Progress};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::load::Job;

pub struct Task {
    pub outcome: Outcome,
    /// Empty if the job is faulty.
    pub files: Vec<File>,
    /// Of all its directions.
    pub frames: usize,
    /// `None` once the outcome is final.
    pub job: Option<Job>,
}

impl Task {
    /// Learns which files the job makes, unless its number of frames waits on its period.
    pub fn new(listed: Listed) -> Self {
        let outcome = Outcome::skipped(&listed);
        let mut task = Self { outcome, files: Vec::new(), frames: 0, job: None };
        task.attempt(|task| {
            let job = listed.job.map_err(|failure| failure.error)?;
            task.job.insert(job).recipe.time.frame_count().map_or(Ok(()), |it| task.name_files(it))
        });
        task
    }

    pub fn name_files_by_period(&mut self, pool: &ThreadPool) {
        self.attempt(|task| {
            let Some(job) = &task.job else { return Ok(()) };
            task.name_files(Plan::new(job, pool)?.scene.timeline.frames())
        });
    }

    fn name_files(&mut self, frames: usize) -> Result<()> {
        let Some(job) = &self.job else { return Ok(()) };
        let cells = Cells::new(&job.recipe, frames)?;
        (self.frames, self.files) = (cells.count(), produce::files(&job.recipe, frames)?);
        Ok(())
    }

    /// Roughly the memory that its frames and its mesh or fluid need.
    pub fn bytes(&self) -> u64 {
        self.job.as_ref().map_or(0, |job| {
            let [width, height] = job.recipe.frame.cell();
            let frames = 4 * width as u64 * height as u64 * self.frames as u64;
            frames + job.mesh_bytes() + job.fluid_bytes()
        })
    }

    /// Ends the task if it would make what it made before, and its files need nothing of it.
    pub fn skip_if_up_to_date(&mut self, folder: &Folder, options: &Options) {
        self.attempt(|task| {
            let Some(job) = &task.job else { return Ok(()) };
            let record = folder.record(job.name())?;
            if record.stamp != task.stamp(job, folder) {
                return Ok(());
            }
            let is_intact = |file: &File| {
                record.files.get(&file.path).is_some_and(|hash| folder.find(&file.path).is(hash))
            };
            let altered: Vec<_> = task.files.iter().filter(|file| !is_intact(file)).collect();
            let before = folder.survey(job.name(), &record, altered.iter().map(|it| &*it.path));
            // Other files follow the ids in a sidecar, and `--verify` reports every edit.
            let stays = |file: &&File| {
                !file.sidecar && options.mode == Mode::Bake && before.is_edited(&file.path)
            };
            if altered.iter().all(stays) {
                task.outcome.edited = altered.iter().map(|file| folder.join(&file.path)).collect();
                task.job = None;
                task.warn(record.warnings(), options)?;
                task.succeed(Status::UpToDate, folder);
            }
            Ok(())
        });
    }

    pub fn run(
        &mut self,
        folder: &Folder,
        options: &Options,
        pool: &ThreadPool,
        progress: &dyn Progress,
    ) {
        self.attempt(|task| {
            let Some(job) = task.job.take() else { return Ok(()) };
            let plan = Plan::new(&job, pool)?;
            task.outcome.warnings.clone_from(&plan.warnings);
            if options.mode == Mode::Check {
                task.warn(pool.install(|| produce::check(&plan, progress))?, options)?;
                task.outcome.status = Status::Checked;
                return Ok(());
            }
            let update = Update::new(folder, job.name(), &task.files, options)?;
            task.warn(pool.install(|| produce::produce(&plan, &update, progress))?, options)?;
            if options.mode == Mode::Verify {
                task.outcome.error = update.difference()?;
                let differs = task.outcome.error.is_some();
                task.succeed(if differs { Status::Differs } else { Status::UpToDate }, folder);
            } else {
                let Committed { changed, edited } =
                    update.commit(task.stamp(&job, folder), &task.outcome.warnings)?;
                task.outcome.edited = edited;
                task.succeed(if changed { Status::Baked } else { Status::UpToDate }, folder);
            }
            Ok(())
        });
    }

    fn stamp(&self, job: &Job, folder: &Folder) -> Stamp {
        Stamp::new(job.hash(), folder.origins.name(&self.outcome.target))
    }

    fn warn(&mut self, warnings: Vec<Diagnostic>, options: &Options) -> Result<()> {
        self.outcome.warnings.extend(warnings);
        if options.deny_warnings && !self.outcome.warnings.is_empty() {
            return Err(Diagnostic::error("`--deny-warnings` makes its warnings errors"));
        }
        Ok(())
    }

    fn succeed(&mut self, status: Status, folder: &Folder) {
        self.outcome.status = status;
        self.outcome.files = self.files.iter().map(|file| folder.join(&file.path)).collect();
    }

    /// Times a step, and ends the task if the step fails.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        let start = Instant::now();
        if let Err(error) = contain(|| step(self)) {
            self.job = None;
            self.outcome.fail(error);
        }
        self.outcome.seconds += start.elapsed().as_secs_f64();
    }
}

/// Turns a panic into an error, so that a fault of ours in one job spares the others.
pub fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Diagnostic::of_kind(ErrorKind::Bug, "flipbake itself failed")
            .help("this is a bug; please report it, with the recipe and the shader"))
    })
}
