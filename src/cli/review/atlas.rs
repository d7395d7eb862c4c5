//! An atlas's JSON files, as any release wrote them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::contents::{Contents, Part};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::picture::ColorSpace;
use crate::recipe::{Alpha, MAX_ATLAS_SIDE};
use crate::scene::Map;

/// One JSON file of an atlas.
pub struct AtlasPage {
    meta: Meta,
    /// Its number among all the atlas's frames.
    first_frame: Option<usize>,
    frame: Frame,
}

#[derive(Deserialize)]
struct Meta {
    image: String,
    #[serde(default)]
    related_multi_packs: Vec<String>,
    flipbook: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Size,
    sprite_source_size: Corner,
    source_size: Size,
}

#[derive(Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
struct Corner {
    x: u32,
    y: u32,
}

/// Of `meta.flipbook`. The page takes the last three as they are written, and needs them sound.
#[derive(Deserialize)]
struct Grid {
    columns: u16,
    rows: u16,
    frames: usize,
    #[serde(rename = "fps")]
    _fps: f64,
    #[serde(rename = "alpha")]
    _alpha: Alpha,
    #[serde(rename = "color_space")]
    _color_space: ColorSpace,
}

impl AtlasPage {
    pub fn read(json: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            frames: serde_json::Map<String, Value>,
            meta: Meta,
        }
        let text = Files::default().text(&Location::Disk(json.into()))?;
        let File { frames, meta } =
            serde_json::from_str(&text.text).map_err(|it| broken(json, it))?;
        let (name, frame) =
            frames.into_iter().next().ok_or_else(|| broken(json, "it has no frames"))?;
        Ok(Self {
            meta,
            first_frame: name.rsplit('_').next().and_then(|number| number.parse().ok()),
            frame: serde_json::from_value(frame).map_err(|it| broken(json, it))?,
        })
    }

    pub fn is_first(&self) -> bool {
        self.first_frame == Some(0)
    }
}

impl Contents {
    pub fn of_atlas(json: &Path, first: AtlasPage) -> Result<Self> {
        let others = first.meta.related_multi_packs.iter();
        let others = others.map(|name| AtlasPage::read(&beside(json, name)?));
        let others = others.collect::<Result<Vec<_>>>()?;
        let mut maps: BTreeMap<Map, Vec<Part>> = BTreeMap::new();
        for AtlasPage { meta, .. } in [&first].into_iter().chain(&others) {
            let Grid { columns, rows, frames, .. } =
                Grid::deserialize(&meta.flipbook).map_err(|it| broken(json, it))?;
            if !(1..=usize::from(columns) * usize::from(rows)).contains(&frames) {
                return Err(broken(json, "its frames do not fit its grid"));
            }
            let image = |map: Map| meta.flipbook[map.suffix().strip_prefix('_')?]["image"].as_str();
            let images = Map::ALL.into_iter().filter_map(|map| Some((map, image(map)?)));
            for (map, name) in images.chain([(Map::Color, &*meta.image)]) {
                let grid = Some([columns, rows].map(u32::from));
                maps.entry(map).or_default().push(Part { file: beside(json, name)?, frames, grid });
            }
        }
        let Frame { frame, sprite_source_size: placed, source_size: whole } = first.frame;
        let ([cell, size], offset) = ([frame, whole].map(|it| [it.w, it.h]), [placed.x, placed.y]);
        let fits = |axis: usize| {
            (1..=size[axis].saturating_sub(offset[axis])).contains(&cell[axis])
                && size[axis] <= MAX_ATLAS_SIDE
        };
        if !(fits(0) && fits(1)) || maps.values().any(|parts| parts.len() != 1 + others.len()) {
            return Err(broken(json, "its frames or pages do not agree"));
        }
        let Value::Object(mut playback) = first.meta.flipbook else {
            return Err(broken(json, "`meta.flipbook` is no object"));
        };
        playback.retain(|key, _| !["columns", "rows", "frames"].contains(&&**key));
        Ok(Self { playback: playback.into(), size, cell, offset, maps, is_guessed: false })
    }
}

/// Only a plain name is followed, so that no file from elsewhere ends up on the page.
fn beside(json: &Path, name: &str) -> Result<PathBuf> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
    let file = json.with_file_name(name);
    match is_plain && file.is_file() {
        true => Ok(file),
        false => Err(broken(json, format!("`{name}` is not beside it"))),
    }
}

fn broken(json: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {} as an atlas: {cause}", json.display()))
}
