//! Which files of an output folder make up each flipbook.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::atlas::AtlasPage;
use super::contents::Contents;
use crate::bake::batch::{Record, cannot};
use crate::diagnostic::{Diagnostic, Result};

/// From the truest picture of a flipbook to the least. Only its first kind is played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Medium {
    Atlas,
    Sequence,
    Apng,
    Gif,
}

pub struct Flipbook {
    pub contents: Result<Contents>,
    /// The same frames in lesser media.
    pub copies: Vec<PathBuf>,
    pub findings: Vec<Diagnostic>,
}

/// The files of one name, each with its direction and frame, so that they sort in playing order.
type Media = BTreeMap<Medium, Vec<([usize; 2], PathBuf)>>;

/// By name, which for one in a subfolder starts with that.
pub fn flipbooks(root: &Path) -> Result<BTreeMap<String, Flipbook>> {
    fs::read_dir(root).map_err(cannot("read", root))?;
    let (files, findings) = walk(root)?;
    let mut named: BTreeMap<PathBuf, Media> = BTreeMap::new();
    for file in files {
        let Some((stem, medium, order)) = classify(&file) else { continue };
        // An atlas says that it is ours. Only records tell our other files from a game's own.
        if medium == Medium::Atlas || findings.is_empty() || findings.contains_key(&file) {
            named.entry(stem).or_default().entry(medium).or_default().push((order, file));
        }
    }
    let read = |(stem, mut media): (PathBuf, Media)| {
        let (file, contents) = loop {
            let (medium, mut files) = media.pop_first()?;
            files.sort();
            let directions = 1 + files.windows(2).filter(|two| two[0].0[0] != two[1].0[0]).count();
            let files: Vec<_> = files.into_iter().map(|(_, file)| file).collect();
            let contents = match medium {
                Medium::Atlas => read_atlas(&files[0], findings.contains_key(&files[0])),
                Medium::Sequence => Some(Contents::of_sequence(&files, directions)),
                Medium::Apng | Medium::Gif => Some(Contents::of_animations(&files)),
            };
            if let Some(contents) = contents {
                break (files[0].clone(), contents);
            }
        };
        let name = stem.strip_prefix(root).unwrap_or(&stem).iter().map(|it| it.to_string_lossy());
        let flipbook = Flipbook {
            contents,
            copies: media.into_values().flatten().map(|(_, file)| file).collect(),
            findings: findings.get(&file).cloned().unwrap_or_default(),
        };
        Some((name.collect::<Vec<_>>().join("/"), flipbook))
    };
    Ok(named.into_par_iter().filter_map(read).collect())
}

/// `None` for JSON that is not the first page of an atlas of ours.
fn read_atlas(json: &Path, is_on_record: bool) -> Option<Result<Contents>> {
    match AtlasPage::read(json) {
        Ok(page) => page.is_first().then(|| Contents::of_atlas(json, page)),
        Err(error) => is_on_record.then_some(Err(error)),
    }
}

/// Each file that a record claims, with its job's findings.
type Findings = BTreeMap<PathBuf, Vec<Diagnostic>>;

fn walk(root: &Path) -> Result<(Vec<PathBuf>, Findings)> {
    let (mut files, mut findings) = (Vec::new(), Findings::new());
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for entry in WalkDir::new(root).into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| cannot("read", root)(error.into()))?;
        if entry.path().is_file() {
            files.push(entry.into_path());
            continue;
        }
        for record in Record::all_in(entry.path())? {
            let claimed = record.files.keys().map(|file| entry.path().join(file));
            findings.extend(claimed.map(|file| (file, record.warnings())));
        }
    }
    Ok((files, findings))
}

/// The path of the flipbook that a file would belong to, less its ending.
fn classify(file: &Path) -> Option<(PathBuf, Medium, [usize; 2])> {
    let (folder, stem) = (file.parent()?, file.file_stem()?.to_str()?);
    let medium = match file.extension()?.to_str()? {
        "json" => return Some((folder.join(stem), Medium::Atlas, [0; 2])),
        "png" | "tga" | "exr" | "dds" | "ktx2" => {
            let (rest, frame) = numbered(stem, "_")?;
            let name = folder.file_name()?.to_str()?;
            let (rest, direction) = if rest == name { (rest, 0) } else { numbered(rest, "_dir")? };
            return (rest == name).then(|| (folder.into(), Medium::Sequence, [direction, frame]));
        }
        "apng" => Medium::Apng,
        "gif" => Medium::Gif,
        _ => return None,
    };
    let (stem, direction) = numbered(stem, "_dir").unwrap_or((stem, 0));
    Some((folder.join(stem), medium, [direction, 0]))
}

/// What comes before `mark`, and the number that ends `stem` after it.
fn numbered<'a>(stem: &'a str, mark: &str) -> Option<(&'a str, usize)> {
    let (rest, number) = stem.rsplit_once(mark)?;
    Some((rest, number.parse().ok()?))
}
