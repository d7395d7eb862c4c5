//! The folders that the preview was started on. Nothing that the page names may lie outside them.

use std::path::{Path, PathBuf};

use crate::bake::batch::{DEFAULT_FOLDER, cannot};
use crate::cli::args::{DEFAULT_OUT, Preview};
use crate::cli::paths::real;
use crate::diagnostic::{Diagnostic, Result};

pub struct Folders {
    /// Real paths, like the rest.
    pub sources: Vec<PathBuf>,
    /// Files of the command line, which may be links, and the output folder.
    others: Vec<PathBuf>,
    pub working: PathBuf,
    /// Where new recipes go, as the user spells it.
    pub recipes: PathBuf,
    pub out: PathBuf,
}

impl Folders {
    /// A file stands for its folder. With no path at all, it is the working folder.
    pub fn new(Preview { work, out, .. }: &Preview) -> Result<Self> {
        let working = Path::new(".").canonicalize().map_err(cannot("read", Path::new(".")))?;
        let recipes = work.paths.iter().find(|path| path.is_dir());
        let recipes = recipes.cloned().unwrap_or(DEFAULT_FOLDER.into());
        let folder_of = |path: &PathBuf| match path.is_dir() {
            true => real(path),
            false => real(path.parent().unwrap_or(path)),
        };
        let mut sources: Vec<_> =
            work.paths.iter().map(folder_of).chain([real(&recipes)]).collect();
        sources.extend(work.paths.is_empty().then(|| working.clone()));
        sources.sort();
        sources.dedup_by(|inner, outer| inner.starts_with(outer));

        // Only an `out` that the user has named may be a link to elsewhere.
        let real_out = out.as_deref().map_or(working.join(DEFAULT_OUT), real);
        let others = work.paths.iter().map(|path| real(path)).chain([real_out]).collect();
        let out = out.clone().unwrap_or(DEFAULT_OUT.into());
        Ok(Self { sources, others, working, recipes, out })
    }

    pub fn holds(&self, path: &Path) -> bool {
        let real = real(path);
        self.sources.iter().chain(&self.others).any(|folder| real.starts_with(folder))
    }

    pub fn admit(&self, path: &Path) -> Result<()> {
        if self.holds(path) && matches_of(path).all(|file| self.holds(&file)) {
            return Ok(());
        }
        let message = "leads outside the folders that the preview was started on";
        Err(Diagnostic::error(format!("`{}` {message}", path.display())).help(
            "to reach it, name its folder too: `flipbake preview FOLDER...`, or `--out FOLDER`",
        ))
    }
}

/// For a pattern such as `smoke_##.png`, each file beside it that it could stand for.
fn matches_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split_once(['#', '*']).map(|(stem, _)| stem.to_lowercase());
    let stem = stem.filter(|_| path.extension().is_some());
    let entries = stem.as_ref().and_then(|_| real(path.parent()?).read_dir().ok());
    entries.into_iter().flatten().flatten().map(|entry| entry.path()).filter(move |file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        file.is_file() && stem.as_ref().is_some_and(|stem| name.starts_with(stem))
    })
}
