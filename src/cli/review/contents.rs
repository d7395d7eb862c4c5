//! What a flipbook's files hold, as far as can be told without decoding them all.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::stored;
use crate::diagnostic::Result;
use crate::files::{Files, Location};
use crate::load::Sequence;
use crate::scene::Map;

/// For a sequence, which stores no rate.
const USUAL_FPS: f64 = 30.0;

pub struct Contents {
    /// As an atlas's `meta.flipbook`, but for the grid and the frames.
    pub playback: Value,
    /// Of a frame, before trimming.
    pub size: [u32; 2],
    /// Of a frame as it is stored, and where that lies in the untrimmed one.
    pub cell: [u32; 2],
    pub offset: [u32; 2],
    /// Every map has the same frames in its files.
    pub maps: BTreeMap<Map, Vec<Part>>,
    /// Whether the rate and the form of alpha are only guesses.
    pub is_guessed: bool,
}

/// A file with some of the frames.
pub struct Part {
    pub file: PathBuf,
    pub frames: usize,
    /// Columns and rows. An animation has none.
    pub grid: Option<[u32; 2]>,
}

impl Contents {
    pub fn of_sequence(files: &[PathBuf], directions: usize) -> Result<Self> {
        let middle = stored::picture(&files[files.len() / directions / 2])?;
        let alpha = if stored::seems_premultiplied(&middle) { "premultiplied" } else { "straight" };
        let playback =
            json!({ "fps": USUAL_FPS, "loop": true, "alpha": alpha, "color_space": "linear" });
        let part = |file: &PathBuf| Part { file: file.clone(), frames: 1, grid: Some([1, 1]) };
        let (size, parts) = ([middle.width(), middle.height()], files.iter().map(part).collect());
        Ok(Self { is_guessed: true, ..Self::of_colors(playback, size, parts, directions) })
    }

    /// One for each direction.
    pub fn of_animations(files: &[PathBuf]) -> Result<Self> {
        let first = Sequence::of_file(&mut Files::default(), &Location::Disk(files[0].clone()))?;
        let frames = first.shown.len();
        let milliseconds: f64 = first.shown.iter().flat_map(|it| it.milliseconds).sum();
        let fps =
            if milliseconds > 0.0 { 1000.0 * frames as f64 / milliseconds } else { USUAL_FPS };
        // A browser, for which these are made, blends in gamma space.
        let playback = json!({
            "fps": fps, "loop": first.looping.unwrap_or(true), "alpha": "straight", "color_space": "gamma",
        });
        let grid = (frames == 1).then_some([1, 1]);
        let parts = files.iter().map(|file| Part { file: file.clone(), frames, grid }).collect();
        Ok(Self::of_colors(playback, first.size, parts, files.len()))
    }

    fn of_colors(mut playback: Value, size: [u32; 2], parts: Vec<Part>, directions: usize) -> Self {
        if directions > 1 {
            let frames: usize = parts.iter().map(|part| part.frames).sum();
            playback["directions"] = directions.into();
            playback["frames_per_direction"] = (frames / directions).into();
        }
        let maps = [(Map::Color, parts)].into();
        Self { playback, size, cell: size, offset: [0; 2], maps, is_guessed: false }
    }

    /// Of all directions.
    pub fn frames(&self) -> usize {
        self.maps[&Map::Color].iter().map(|part| part.frames).sum()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.maps.values().flatten().map(|part| &*part.file)
    }

    /// Whether both play alike, given the same pictures.
    pub fn is_laid_out_as(&self, other: &Self) -> bool {
        let layout = |it: &Self| (it.size, it.cell, it.offset, it.frames());
        self.playback == other.playback && layout(self) == layout(other)
    }

    pub fn has_the_files_of(&self, other: &Self) -> bool {
        let is_same = |(a, b)| matches!((fs::read(a), fs::read(b)), (Ok(a), Ok(b)) if a == b);
        self.is_laid_out_as(other) && self.files().zip(other.files()).all(is_same)
    }
}
