//! `bake` and `check`.

use rayon::ThreadPool;

use super::args::{Bake, Batch};
use super::reporter::Reporter;
use super::watch::Watch;
use super::{json, print};
use crate::bake::batch::{self, Mode, Options, Report};
use crate::diagnostic::Result;
use crate::threads::workers;

pub fn check(arguments: &Batch) -> Result<bool> {
    let pool = workers(arguments.work.threads())?;
    Ok(once(arguments, &options(arguments), &pool, &|| false)?.is_success())
}

pub fn bake(arguments: &Bake) -> Result<bool> {
    let Bake { batch, .. } = arguments;
    let pool = workers(batch.work.threads())?;
    let mut options = Options {
        out: arguments.out.clone(),
        mode: if arguments.verify { Mode::Verify } else { Mode::Bake },
        force: arguments.force,
        depfile: arguments.depfile.clone(),
        ..options(batch)
    };
    if !arguments.watch {
        return Ok(once(batch, &options, &pool, &|| false)?.is_success());
    }

    let (changed, changes) = std::sync::mpsc::channel();
    let mut watch = Watch::new(&options.paths, move || changed.send(()).unwrap_or(()))?;
    loop {
        let round = watch.begin();
        let report = once(batch, &options, &pool, &|| round.is_overtaken())?;
        watch.follow(report.outcomes.iter().flat_map(|outcome| &outcome.inputs))?;
        if !round.is_overtaken() {
            options.force = false;
            if !batch.quiet {
                print::message("watching for changes; Ctrl+C stops");
            }
        }
        while !round.is_overtaken() && changes.recv().is_ok() {}
    }
}

fn options(arguments: &Batch) -> Options {
    Options {
        before_large_meshes: Some(super::memory::return_large_blocks),
        paths: arguments.work.paths.clone(),
        overrides: arguments.work.set.clone(),
        mode: Mode::Check,
        deny_warnings: arguments.deny_warnings,
        shard: arguments.shard,
        ..Options::default()
    }
}

fn once(
    arguments: &Batch,
    options: &Options,
    pool: &ThreadPool,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Report> {
    let reporter = Reporter::new(arguments.quiet, is_cancelled);
    let report = batch::run(options, pool, &reporter);
    reporter.summarize(&report);
    if arguments.json && !is_cancelled() {
        print::output(&format!("{}\n", json::report(&report, reporter.seconds())))?;
    }
    Ok(report)
}
