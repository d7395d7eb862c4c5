//! From the paths that a user names to a list of jobs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::diagnostic::{Diagnostic, ErrorKind};
use crate::load::{Failure, Job, Library, builtin};
use crate::recipe::Override;

/// Where recipes are looked for when no path is given.
pub const DEFAULT_FOLDER: &str = "recipes";

/// A job, or why it could not be made.
pub struct Listed {
    /// The recipe, shader, material or built-in that it came from.
    pub target: PathBuf,
    pub job: Result<Job, Failure>,
}

impl Listed {
    pub fn name(&self) -> &str {
        self.job.as_ref().map_or_else(|failure| &*failure.name, Job::name)
    }

    pub fn inputs(&self) -> &[PathBuf] {
        inputs_of(&self.job)
    }

    pub(super) fn lacks_effect(&self) -> bool {
        self.job.as_ref().is_err_and(|failure| failure.error.kind == ErrorKind::NoEffect)
    }

    fn failed(target: &Path, error: Diagnostic) -> Self {
        let name = target.display().to_string();
        let failure = Failure { name, error, inputs: Vec::new() };
        Self { target: target.into(), job: Err(failure) }
    }
}

pub fn inputs_of(job: &Result<Job, Failure>) -> &[PathBuf] {
    job.as_ref().map_or_else(|failure| &failure.inputs, |job| &job.inputs)
}

/// Every job of every path, by name, so that neither the paths' order nor their spelling matters.
pub fn list(paths: &[PathBuf], overrides: &[Override], library: &Library) -> Vec<Listed> {
    let (mut targets, mut listed) = (Vec::new(), Vec::new());
    for path in paths {
        match recipes_in(path) {
            Ok(found) => targets.extend(found),
            Err(error) => listed.push(Listed::failed(path, error)),
        }
    }
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        targets.retain(|target| seen.insert(target.canonicalize().unwrap_or(target.clone())));
    }
    listed.par_extend(targets.par_iter().flat_map_iter(|target| {
        let jobs = library.jobs(target, overrides);
        jobs.into_iter().map(|job| Listed { target: target.clone(), job })
    }));
    drop_bases(&mut listed);
    listed.sort_by(|a, b| a.name().cmp(b.name()));
    listed
}

/// A recipe with no effect is no fault if another of the batch extends it.
fn drop_bases(listed: &mut Vec<Listed>) {
    if !listed.iter().any(Listed::lacks_effect) {
        return;
    }
    let read: HashSet<_> = (listed.iter().filter(|it| !it.lacks_effect()))
        .flat_map(|it| it.inputs().iter().filter(|input| **input != it.target))
        .collect();
    let read: HashSet<_> = read.iter().flat_map(|input| input.canonicalize()).collect();
    let is_read = |it: &Listed| it.target.canonicalize().is_ok_and(|real| read.contains(&real));
    listed.retain(|it| !(it.lacks_effect() && is_read(it)));
}

/// The recipes under a folder. Any other path stands for itself.
pub fn recipes_in(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let none = |message: String| {
        Diagnostic::error(message).help("`flipbake new EFFECT` writes a recipe").help(
            "`flipbake effects` lists the built-ins, which `flipbake bake` also takes by name",
        )
    };
    if path == Path::new(DEFAULT_FOLDER) && !path.exists() {
        return Err(none(format!("there is no `{DEFAULT_FOLDER}` folder here")));
    }
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut recipes = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| Diagnostic::error(error.to_string()))?;
        let is_base = entry.file_name().as_encoded_bytes().starts_with(b"_");
        if is_recipe(entry.path()) && !is_base && !entry.file_type().is_dir() {
            recipes.push(entry.into_path());
        }
    }
    match path.to_str().and_then(builtin) {
        _ if !recipes.is_empty() => Ok(recipes),
        // A folder of frames or textures may share a built-in's name.
        Some(_) => Ok(vec![path.into()]),
        None => Err(none(format!("`{}` holds no recipe", path.display()))),
    }
}

pub fn is_recipe(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// One of several parts of a batch. Jobs are dealt to the parts in turn, in order of name.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl Shard {
    pub fn takes(self, job: usize) -> bool {
        job % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Reads `I/N`, counted from 1.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').map(|(part, count)| (part.parse(), count.parse()));
        match numbers {
            Some((Ok(part), Ok(count))) if (1..=count).contains(&part) => {
                Ok(Self { index: part - 1, count })
            }
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}
