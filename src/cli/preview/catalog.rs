//! What the page can open or put in a recipe.

use serde_json::{Value as Json, json};
use walkdir::{DirEntry, WalkDir};

use super::draft::Draft;
use super::workspace::Workspace;
use crate::bake::batch::is_recipe;
use crate::cli::paths::{real, way};
use crate::load::{builtins, is_effect, is_frames};

/// The working folder may be a whole home.
const MOST_ENTRIES: usize = 100_000;
/// Folders that tools fill.
const SKIPPED: [&str; 6] = ["Library", "Temp", "Logs", "obj", "node_modules", "target"];
const MESHES: [&str; 4] = ["obj", "fbx", "gltf", "glb"];

/// The recipes and the built-ins, once the disk is past revision `seen`.
pub fn listing(workspace: &Workspace, seen: u64) -> Json {
    let revision = workspace.revision_after(seen);
    let recipes =
        workspace.list().into_iter().map(|file| json!({ "file": file.display().to_string() }));
    let builtins = builtins().map(|it| json!({ "name": it.name, "description": it.description() }));
    json!({
        "revision": revision,
        "project": blake3::hash(workspace.folders.working.as_os_str().as_encoded_bytes()).to_string(),
        "recipes": recipes.collect::<Json>(),
        "builtins": builtins.collect::<Json>(),
    })
}

/// The effects, pictures and meshes in the folders, each with its path from `draft`'s recipe.
pub fn files(draft: &Draft, workspace: &Workspace) -> Json {
    let folders = &workspace.folders;
    let (from, out) = (real(draft.folder(workspace)), real(&folders.out));
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !name.starts_with('.') && !SKIPPED.contains(&&*name) && entry.path() != out
    };
    let walk =
        |folder| WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let entries = folders.sources.iter().flat_map(walk).take(MOST_ENTRIES).flatten();
    let describe = |entry: DirEntry| {
        let path = entry.path();
        let kind = match &*path.extension()?.to_string_lossy().to_lowercase() {
            _ if !entry.file_type().is_file() => return None,
            "json" => return None,
            _ if is_recipe(path) => "recipe",
            extension if is_effect(extension) => "effect",
            extension if is_frames(extension) => "picture",
            extension if MESHES.contains(&extension) => "mesh",
            _ => return None,
        };
        Some(
            json!({ "kind": kind, "file": way(&folders.working, path), "written": way(&from, path) }),
        )
    };
    entries.filter_map(describe).collect()
}
