//! The `[source]` table: what files of frames do not say themselves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Alpha, BadValue, MAX_FRAMES};

/// For an `effect` that is frames made elsewhere: what the files themselves do not say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FrameSource {
    /// How many cells there are across a bare sheet.
    pub columns: Option<u32>,
    /// How many cells there are down a bare sheet.
    pub rows: Option<u32>,
    /// How many of the frames are in use. By default, all.
    pub frames: Option<u32>,
    /// The rate at which they play. It replaces any durations in the file.
    pub fps: Option<f64>,
    /// One of an atlas's animations or tags, or what its frames' names start with.
    pub animation: Option<String>,
    /// How colour and alpha are stored. By default straight, or premultiplied in EXR.
    pub alpha: Option<Alpha>,
    /// Enlarges with hard edges, and makes no pictures between frames. On for Aseprite's sheets.
    pub pixel_art: Option<bool>,
    /// For a Shadertoy export that holds several: the name or the id of one.
    pub shader: Option<String>,
}

impl FrameSource {
    /// Columns and rows. One that is left out is as small as `frames` allows.
    pub fn grid(&self) -> Option<[u32; 2]> {
        let other = |given: u32| self.frames.unwrap_or(1).div_ceil(given);
        Some([self.columns.or(self.rows.map(other))?, self.rows.or(self.columns.map(other))?])
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::outside("columns", self.columns, 1..=MAX_FRAMES)?;
        BadValue::outside("rows", self.rows, 1..=MAX_FRAMES)?;
        BadValue::outside("frames", self.frames, 1..=MAX_FRAMES)?;
        BadValue::outside("fps", self.fps, 0.001..=100_000.0)
    }
}
