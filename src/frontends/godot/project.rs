//! The Godot project around a file: its settings, and where `res://` and `uid://` lead.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::resource::{Section, Variant, sections};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::files::{Files, Location};

const SETTINGS: &str = "project.godot";

/// A file of settings, which may be missing.
#[derive(Clone, Default)]
pub struct Settings(Arc<[Section]>);

impl Settings {
    pub fn read(files: &mut Files, location: &Location) -> Result<Self> {
        files.shared(location, |files| match files.exists(location) {
            true => Ok(Self(sections(&files.text(location)?)?.into())),
            false => Ok(Self::default()),
        })
    }

    pub fn of_project(files: &mut Files, file: &Location) -> Result<Self> {
        root(files, file)
            .map_or(Ok(Self::default()), |root| Self::read(files, &root.join(SETTINGS)))
    }

    pub fn section(&self, tag: &str) -> Option<&Section> {
        self.0.iter().find(|section| section.tag == tag)
    }

    pub fn get(&self, tag: &str, key: &str) -> Option<&Variant> {
        self.section(tag)?.get(key)
    }
}

/// The file that `from` names by `path`, or by `uid` if it has been moved.
pub fn locate(
    files: &mut Files,
    from: &Location,
    path: &str,
    uid: Option<&str>,
) -> Result<Location> {
    let root = root(files, from);
    let candidates = match (path.strip_prefix("res://"), &root) {
        (Some(path), Some(root)) => vec![root.join(path)],
        // Files that were copied out of their project keep some of its folders, or none.
        (Some(path), None) => {
            let beside = from.folder().join(path.rsplit('/').next().unwrap_or(path));
            folders_above(from).map(|folder| folder.join(path)).chain([beside]).collect()
        }
        (None, _) => vec![from.folder().join(path)],
    };
    let by_path = candidates.iter().map(Location::direct).find(|it| files.exists(it));
    let by_uid = || by_alias(files, from, uid.or(path.starts_with("uid://").then_some(path))?);
    by_path.or_else(by_uid).ok_or_else(|| {
        let error = Diagnostic::of_kind(ErrorKind::Io, format!("cannot find {path}"));
        match root {
            _ if !path.contains("://") => error,
            Some(root) => error.help(format!("the project is {}", root.join(SETTINGS))),
            None => error.help(format!("keep {from} in its project, below {SETTINGS}")),
        }
    })
}

/// The file of the project that has this uid, or that Godot imported to this path.
pub fn by_alias(files: &mut Files, from: &Location, written: &str) -> Option<Location> {
    let root = root(files, from)?;
    let found =
        files.shared(&root, |_| Arc::new(aliases(root.path()))).get(alias(written)?).cloned();
    if found.is_none() {
        files.miss_below(root.path());
    }
    found.map(Location::Disk).filter(|it| files.exists(it))
}

/// A uid, or the hash in an imported file's name, which all its compressed forms share.
fn alias(written: &str) -> Option<&str> {
    match written.strip_prefix("res://.godot/imported/") {
        Some(name) => name.rsplit('-').next()?.split('.').next(),
        None => written.starts_with("uid://").then_some(written),
    }
}

fn root(files: &mut Files, file: &Location) -> Option<Location> {
    files.shared(&file.folder(), |files| {
        folders_above(file).find(|folder| files.exists(&folder.join(SETTINGS)))
    })
}

/// The nearest first. They are spelled from the file's own path, to keep messages short.
fn folders_above(file: &Location) -> impl Iterator<Item = Location> {
    let real = Path::new(".").join(file.folder().path()).canonicalize();
    let count = real.map_or(1, |real| real.ancestors().count());
    std::iter::successors(Some(file.folder()), |folder| Some(folder.join("..").direct()))
        .take(count)
}

/// A resource has its uid in its first line. Any other file has its aliases in a small file beside it.
fn aliases(root: &Path) -> BTreeMap<String, PathBuf> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let read = |entry: DirEntry| {
        let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
        let (owner, lines) = match path.extension()?.to_str()? {
            "tres" => (path.to_owned(), 1),
            "uid" | "import" => (path.with_extension(""), 8),
            _ => return None,
        };
        let lines = BufReader::new(fs::File::open(path).ok()?).lines().take(lines);
        let head = lines.map_while(Result::ok).collect::<Vec<_>>().join("\n");
        let aliases = head.split(['"', '\n']).filter_map(alias);
        Some(aliases.map(|alias| (alias.to_owned(), owner.clone())).collect::<Vec<_>>())
    };
    let entries = WalkDir::new(Path::new(".").join(root)).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_shown).flatten();
    entries.filter(|entry| entry.file_type().is_file()).filter_map(read).flatten().collect()
}
