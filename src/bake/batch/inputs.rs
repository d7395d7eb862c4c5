//! The files that a batch must never replace or delete.
//!
//! A job that failed to load never said what it reads. So its text is searched, with no regard to
//! syntax, for anything that could name a file: by a path, or by a GUID as Unity's assets do.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use percent_encoding::percent_decode_str;

use super::Listed;
use crate::diagnostic::Source;
use crate::files::{Location, MAX_TEXT_BYTES};
use crate::load::guid;
use crate::recipe::Override;

/// The kinds of file that name others.
const REFERRERS: &str = "toml mat prefab shadergraph gltf shader cginc hlsl glsl frag \
    tres gdshader gdshaderinc godot";
/// What may stand around a path. Each set has a turn, since a path may hold those of the others.
const DELIMITERS: [&str; 4] = ["\"", "'", "\"'“”‘’=,#[]{}", "\"'“”‘’=,#[]{} \t"];

#[derive(Default)]
pub struct Inputs {
    paths: BTreeSet<PathBuf>,
    guids: HashSet<String>,
    real_paths: OnceLock<HashSet<PathBuf>>,
}

impl Inputs {
    pub fn of(listed: &[Listed], overrides: &[Override]) -> Self {
        let paths = listed.iter().flat_map(Listed::inputs).cloned().collect();
        let mut inputs = Self { paths, ..Self::default() };
        let broken: Vec<_> = listed.iter().filter(|it| it.job.is_err()).collect();
        if !broken.is_empty() {
            let settings = overrides.iter().map(|it| &it.table().place.source().text);
            let set = settings.flat_map(|setting| files_named(setting, Path::new("")));
            inputs.search(broken.iter().flat_map(|it| it.inputs()).cloned().chain(set).collect());
        }
        inputs
    }

    pub fn contains(&self, path: &Path) -> bool {
        let resolve = || self.paths.iter().flat_map(|input| input.canonicalize()).collect();
        let is_linked = || {
            let meta = text_of(&path.with_added_extension("meta")).unwrap_or_default();
            guid(&meta).is_some_and(|own| self.guids.contains(own))
        };
        path.canonicalize().is_ok_and(|real| self.real_paths.get_or_init(resolve).contains(&real))
            || !self.guids.is_empty() && is_linked()
    }

    /// Adds these files, all that they name, and so on.
    fn search(&mut self, mut pending: Vec<PathBuf>) {
        let mut seen = HashSet::new();
        while let Some(path) = pending.pop() {
            if !path.canonicalize().is_ok_and(|real| seen.insert(real)) {
                continue;
            }
            let extension = path.extension().unwrap_or_default();
            let refers = REFERRERS.split(' ').any(|kind| extension.eq_ignore_ascii_case(kind));
            if let Some(text) = refers.then(|| text_of(&path)).flatten() {
                let words = text.split(|c: char| !c.is_ascii_hexdigit());
                self.guids.extend(words.filter(|word| word.len() == 32).map(String::from));
                pending.extend(files_named(&text, path.parent().unwrap_or(&path)));
            }
            self.paths.insert(path);
        }
    }
}

fn text_of(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|about| about.is_file() && about.len() <= MAX_TEXT_BYTES)?;
    Some(Source::decode("", &fs::read(path).ok()?).text.clone())
}

fn files_named(text: &str, folder: &Path) -> Vec<PathBuf> {
    let pieces = DELIMITERS.iter().flat_map(|delimiters| {
        text.lines().flat_map(|line| line.split(|c| delimiters.contains(c)))
    });
    let names: HashSet<_> = pieces.map(str::trim).filter(|piece| piece.contains('.')).collect();
    // As typed, with the escapes of a string undone, and with those of a URI.
    let spellings = names.into_iter().flat_map(|name| {
        let unescaped = serde_json::from_str(&format!("\"{name}\"")).unwrap_or_default();
        [name.to_owned(), unescaped, percent_decode_str(name).decode_utf8_lossy().into_owned()]
    });
    // Godot's `res://` is some folder above.
    let above = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    let paths = spellings.collect::<HashSet<_>>().into_iter().flat_map(|name| {
        let from =
            |folder: &Path| Location::Disk(folder.into()).join(name.trim_start_matches("res://"));
        if name.starts_with("res://") {
            above.ancestors().map(from).collect()
        } else {
            vec![from(folder)]
        }
    });
    paths.map(|location| location.path().to_owned()).filter(|path| path.is_file()).collect()
}
