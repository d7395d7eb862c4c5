//! From a plan to named files, in memory.
//!
//! Each frame is shaded once and handed to every output. An output compresses what it can at once,
//! so only trimming, animations and motion vectors keep frames, and never in float.

mod blending;
mod blocks;
mod cells;
mod directions;
mod findings;
mod format;
mod memory;
mod pages;
mod parallel;
mod seam;
mod source;
mod target;
mod track;
mod writer;

use std::collections::HashSet;
use std::ops::Add;

use rayon::prelude::*;

pub use self::cells::Cells;
use self::findings::Notes;
pub use self::memory::{Atlas, Image, Stills};
use self::source::Source;
use self::target::Target;
use self::writer::Writer;
use super::{Plan, Progress};
use crate::diagnostic::{Diagnostic, Result};
use crate::engines::Sheet;
use crate::finish::Tally;
use crate::picture::Frame;
use crate::recipe::Recipe;

/// A file that a bake writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Relative to the output folder, with `/` between names.
    pub path: String,
    /// Import settings, which an editor or its user may change.
    pub sidecar: bool,
}

/// Takes each file when it is ready, from any thread. A later error may still fail the bake.
pub trait Sink: Sync {
    fn write(&self, path: &str, bytes: Vec<u8>) -> Result<()>;

    /// What is there from an earlier bake, so that ids and the user's edits can be kept.
    fn existing(&self, path: &str) -> Option<Vec<u8>>;
}

#[derive(Clone, Copy)]
enum Destination<'a> {
    Files(&'a dyn Sink),
    /// Takes an atlas of one page unencoded, and no sidecars.
    Pixels(&'a memory::Pictures),
}

/// What [`produce`] would write for a clip of `frames`. Outputs that pass a limit or share a file
/// are refused here.
pub fn files(recipe: &Recipe, frames: usize) -> Result<Vec<File>> {
    // In lower case, since Windows and macOS ignore case.
    let (mut files, mut taken) = (Vec::new(), HashSet::new());
    for target in Target::all(recipe, frames)? {
        for file in target.files()? {
            if !taken.insert(file.path.to_lowercase()) {
                return Err(Diagnostic::error(format!(
                    "two outputs would both write `{}`",
                    file.path
                ))
                .at(recipe.place(&format!("{}.suffix", target.key)))
                .help("give this one a `suffix` of its own, such as \"_b\""));
            }
            files.push(file);
        }
    }
    Ok(files)
}

/// Bakes every output into `sink`, and returns what [`check`] would.
pub fn produce(plan: &Plan, sink: &dyn Sink, progress: &dyn Progress) -> Result<Vec<Diagnostic>> {
    deliver(plan, Destination::Files(sink), progress, &|_, _| {}).map(|(_, findings)| findings)
}

fn deliver(
    plan: &Plan,
    destination: Destination,
    progress: &dyn Progress,
    shaded: &(dyn Fn(usize, &Frame) + Sync),
) -> Result<(Vec<Sheet>, Vec<Diagnostic>)> {
    let targets = Target::all(&plan.recipe, plan.scene.timeline.frames())?;
    progress.follow_simulations(&plan.scene, 0)?;
    let source = Source::new(plan, &plan.recipe.outputs)?;
    let writers = Writer::all(&targets, &source, destination)?;
    let notes = source.each_frame(|index| {
        progress.follow_simulations(&plan.scene, index)?;
        let (mut notes, mut key, mut tally) =
            (Notes::start(&source, index), None, Tally::default());
        for maps in source.maps(index) {
            let maps = maps?;
            shaded(index, &maps.color.frame);
            notes.add(&maps.color);
            tally = maps.six_way.as_ref().map_or(tally, |it| it.tally);
            key = source.key(index, &maps.color.frame)?;
            writers.par_iter().try_for_each(|writer| writer.take(index, &maps))?;
        }
        progress.advance();
        progress.go_on().map(|()| ((notes.finish(), key), tally))
    })?;
    let ((notes, keys), tallies): ((Vec<_>, Vec<_>), Vec<_>) = notes.into_iter().unzip();
    let response = tallies.into_iter().fold(Tally::default(), Add::add).response();
    let motions = source.motions(keys);
    let finished: Vec<_> = writers.into_par_iter().map(|w| w.finish(&motions, response)).collect();
    let sheets = finished.into_iter().collect::<Result<Vec<_>>>()?.concat();
    Ok((sheets, findings::warnings(plan, &source, &targets, notes)?))
}

/// Shades every frame and looks for the faults of a flipbook. Nothing is encoded.
pub fn check(plan: &Plan, progress: &dyn Progress) -> Result<Vec<Diagnostic>> {
    let targets = Target::all(&plan.recipe, plan.scene.timeline.frames())?;
    progress.follow_simulations(&plan.scene, 0)?;
    let source = Source::new(plan, &[])?;
    let notes = source.each_frame(|index| {
        progress.follow_simulations(&plan.scene, index)?;
        let mut notes = Notes::start(&source, index);
        source.maps(index).try_for_each(|maps| maps.map(|maps| notes.add(&maps.color)))?;
        progress.advance();
        progress.go_on().map(|()| notes.finish())
    })?;
    findings::warnings(plan, &source, &targets, notes)
}
