//! What all requests share: the command line, what has been read, and word of changes on disk.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use rayon::ThreadPool;

use super::folders::Folders;
use crate::bake::batch::{DEFAULT_FOLDER, recipes_in};
use crate::cli::args::Preview;
use crate::cli::watch::Watch;
use crate::diagnostic::Result;
use crate::load::Library;
use crate::recipe::Override;
use crate::threads::workers;

/// A waiting request is answered after this long, so that those of closed tabs end.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub struct Workspace {
    pub folders: Folders,
    pub overrides: Vec<Override>,
    /// For whole flipbooks.
    pub pool: ThreadPool,
    /// For what the artist is waiting for, which must never queue behind a flipbook.
    pub urgent: ThreadPool,
    /// Those of the command line, and the recipes made since.
    paths: Mutex<Vec<PathBuf>>,
    library: Mutex<Library>,
    /// With every file that the library has read or missed.
    watch: Mutex<(Watch, BTreeSet<PathBuf>)>,
    /// Counts the changes on disk.
    revision: Mutex<u64>,
    changed: Condvar,
}

impl Workspace {
    /// Hand the receiver to [`Self::follow_changes`].
    pub fn new(arguments: Preview) -> Result<(Self, Receiver<()>)> {
        let (folders, Preview { work, .. }) = (Folders::new(&arguments)?, arguments);
        let (pool, urgent) = (workers(work.threads())?, workers(work.threads())?);
        let paths = if work.paths.is_empty() { vec![DEFAULT_FOLDER.into()] } else { work.paths };
        let (sender, changes) = channel();
        let watch = Watch::new(&paths, move || sender.send(()).unwrap_or(()))?;
        let workspace = Self {
            folders,
            overrides: work.set,
            pool,
            urgent,
            paths: paths.into(),
            library: Library::new().into(),
            watch: (watch, BTreeSet::new()).into(),
            revision: 1.into(),
            changed: Condvar::new(),
        };
        Ok((workspace, changes))
    }

    pub fn follow_changes(&self, changes: Receiver<()>) -> Result<Infallible> {
        loop {
            changes.recv().expect("the watch has the sender");
            let (watch, inputs) = &mut *self.watch.lock().unwrap();
            watch.begin();
            changes.try_iter().for_each(drop);
            self.library.lock().unwrap().forget_files();
            watch.follow(&*inputs)?;
            self.announce();
        }
    }

    pub fn library(&self) -> Library {
        self.library.lock().unwrap().clone()
    }

    /// From now on, a change to one of `read` is announced.
    pub fn watch<'a>(&self, read: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let (watch, inputs) = &mut *self.watch.lock().unwrap();
        let known = inputs.len();
        inputs.extend(read.into_iter().cloned());
        if inputs.len() > known { watch.follow(&*inputs) } else { Ok(()) }
    }

    /// The revision, once it is no longer `seen`.
    pub fn revision_after(&self, seen: u64) -> u64 {
        let revision = self.revision.lock().unwrap();
        *self.changed.wait_timeout_while(revision, LONGEST_WAIT, |it| *it == seen).unwrap().0
    }

    /// The recipes, and the bare effects of the command line.
    pub fn list(&self) -> BTreeSet<PathBuf> {
        let paths = self.paths.lock().unwrap().clone();
        // A folder with no recipe is no fault here: the page offers the built-ins.
        paths.iter().flat_map(|path| recipes_in(path)).flatten().collect()
    }

    pub fn add(&self, recipe: &Path) {
        if !self.list().contains(recipe) {
            self.paths.lock().unwrap().push(recipe.into());
        }
        self.announce();
    }

    fn announce(&self) {
        *self.revision.lock().unwrap() += 1;
        self.changed.notify_all();
    }
}
