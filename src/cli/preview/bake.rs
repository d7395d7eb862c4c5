//! The page's Bake button, and the files that it offers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::{Value as Json, json};

use super::draft::Draft;
use super::meter::Meter;
use super::stream::Stream;
use super::workspace::Workspace;
use crate::bake::batch::{self, Options, Outcome};
use crate::cli::paths::real;
use crate::cli::texture_memory::texture_memory;
use crate::diagnostic::Result;

#[derive(Default)]
pub struct Baker {
    /// The only files on disk that are ever served.
    offered: Mutex<HashSet<PathBuf>>,
    /// Bakes into one folder take turns.
    turn: Mutex<()>,
}

impl Baker {
    /// As `flipbake bake FILE` does.
    pub fn bake(&self, draft: &Draft, workspace: &Workspace, stream: &Stream) -> Result<()> {
        let Workspace { folders, overrides, pool, .. } = workspace;
        draft.saved(workspace)?;
        folders.admit(&folders.out)?;
        let (paths, overrides) = (vec![draft.file.clone()], overrides.clone());
        let (out, fluids) = (folders.out.clone(), workspace.library().fluids);
        let options = Options { paths, overrides, out, fluids, ..Options::default() };
        let _turn = self.turn.lock();
        let report = batch::run(&options, pool, &Meter::new(stream));
        let files = report.outcomes.iter().flat_map(|outcome| outcome.files.clone());
        self.offered.lock().unwrap().extend(files);
        let outcomes: Json = report.outcomes.iter().map(outcome).collect();
        let folder = real(&folders.out).display().to_string();
        stream.send(json!({ "is": "baked", "folder": folder, "outcomes": outcomes }), &[]);
        report.error.map_or(Ok(()), Err)
    }

    pub fn file(&self, path: &Path, workspace: &Workspace) -> Option<Vec<u8>> {
        let is_offered = self.offered.lock().unwrap().contains(path);
        (is_offered && path.is_file() && workspace.folders.holds(path))
            .then(|| std::fs::read(path).ok())?
    }
}

fn outcome(outcome: &Outcome) -> Json {
    let file = |path: &PathBuf| {
        json!({
            "path": path.display().to_string(),
            "bytes": path.metadata().map_or(0, |about| about.len()),
            "memory": texture_memory(path),
            "edited": outcome.edited.contains(path),
        })
    };
    let messages = outcome.error.iter().chain(&outcome.warnings).map(ToString::to_string);
    json!({
        "name": outcome.name,
        "status": outcome.status,
        "files": outcome.files.iter().map(file).collect::<Json>(),
        "messages": messages.collect::<Json>(),
    })
}
