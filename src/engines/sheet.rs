//! All that a sidecar can say about a baked atlas.

use std::collections::BTreeMap;

use crate::finish::Response;
use crate::picture::ColorSpace;
use crate::recipe::{Alpha, Format};
use crate::scene::Map;

#[derive(Clone, Debug)]
pub struct Sheet {
    /// The stem of the frames' names, and of every sidecar's but the JSON's.
    pub name: String,
    /// The stem of the JSON's name. Two atlases of one flipbook each have their own.
    pub json: String,
    pub format: Format,
    /// A PNG of 16 bits.
    pub deep: bool,
    /// At least one, in playing order. All but the last hold the same number of frames.
    pub pages: Vec<Page>,
    /// The same pages as made for other engines, which lie in the same folder.
    pub twins: Vec<String>,
    /// A cell's width and height as stored.
    pub cell: [usize; 2],
    /// A cell's width and height before trimming.
    pub untrimmed: [usize; 2],
    /// Where the stored cell lies in the untrimmed one, from its top left.
    pub offset: [usize; 2],
    /// Fractions of the untrimmed cell, from its bottom left.
    pub pivot: [f32; 2],
    /// They share the frames equally, one after another, and each fills whole rows.
    pub directions: usize,
    pub fps: f64,
    pub looping: bool,
    pub alpha: Alpha,
    /// The space in which the colour is made to be blended.
    pub color_space: ColorSpace,
    /// Drawn with no filtering, mips or compression.
    pub pixel_art: bool,
    /// The channels were rearranged, so an importer must not take them for colour and alpha.
    pub packed: bool,
    pub motion: Option<Motion>,
    pub normals_flip_green: bool,
    /// The space in which the effect was lit, which its six-way maps keep.
    pub shaded_in: ColorSpace,
    pub response: Response,
}

/// One grid of frames, with the file names of its pictures.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub image: String,
    /// The maps beside the colour.
    pub others: BTreeMap<Map, String>,
    pub columns: usize,
    pub rows: usize,
    pub frames: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub scale: f32,
    pub flip_green: bool,
}

/// Where one frame is stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub frame: usize,
    pub left: usize,
    pub top: usize,
}

/// The name of one of `count` directions of `stem`.
pub fn with_direction(stem: &str, direction: usize, count: usize) -> String {
    if count > 1 { format!("{stem}_{}", direction_name(direction)) } else { stem.to_owned() }
}

fn direction_name(direction: usize) -> String {
    format!("dir{direction}")
}

impl Page {
    pub(super) fn maps(&self) -> impl Iterator<Item = (Map, &str)> {
        let others = self.others.iter().map(|(&map, file)| (map, &**file));
        [(Map::Color, &*self.image)].into_iter().chain(others)
    }

    pub(super) fn file(&self, map: Map) -> Option<&str> {
        self.others.get(&map).map(|file| &**file)
    }
}

impl Sheet {
    /// Of all directions.
    fn frames(&self) -> usize {
        let last = self.pages.len() - 1;
        last * self.pages[0].frames + self.pages[last].frames
    }

    pub(super) fn frames_per_direction(&self) -> usize {
        self.frames() / self.directions
    }

    pub(super) fn rows_per_direction(&self) -> usize {
        self.frames_per_direction() / self.pages[0].columns
    }

    /// For a direction's animation, where it stands among those of other flipbooks.
    pub(super) fn animation_name(&self, direction: usize) -> String {
        with_direction(&self.name, direction, self.directions)
    }

    /// For the same, within a file of this flipbook. It is `only` if there is no other.
    pub(super) fn state_name(&self, direction: usize, only: &str) -> String {
        if self.directions > 1 { direction_name(direction) } else { only.to_owned() }
    }

    pub(super) fn cells_on(&self, page: usize) -> impl Iterator<Item = Cell> {
        let Page { columns, frames, .. } = self.pages[page];
        (0..frames).map(move |at| Cell {
            frame: page * self.pages[0].frames + at,
            left: at % columns * self.cell[0],
            top: at / columns * self.cell[1],
        })
    }

    pub(super) fn page_size(&self, page: usize) -> [usize; 2] {
        [self.pages[page].columns * self.cell[0], self.pages[page].rows * self.cell[1]]
    }

    pub(super) fn frame_name(&self, frame: usize) -> String {
        let digits = (self.frames() - 1).max(100).ilog10() as usize + 1;
        format!("{}_{frame:0digits$}", self.name)
    }

    /// The pivot in pixels from the stored cell's top left.
    pub(super) fn pivot_in_cell(&self) -> [f32; 2] {
        let from_top_left = [self.pivot[0], 1.0 - self.pivot[1]];
        [0, 1].map(|i| from_top_left[i] * self.untrimmed[i] as f32 - self.offset[i] as f32)
    }

    /// Whether an importer may rewrite the colour under clear texels.
    pub(super) fn is_straight(&self, map: Map) -> bool {
        map == Map::Color && self.alpha == Alpha::Straight && !self.packed
    }

    pub(super) fn is_float(&self, map: Map) -> bool {
        self.format == Format::Exr && map != Map::Motion
    }

    pub(super) fn is_srgb(&self, map: Map) -> bool {
        self.format != Format::Exr
            && (map == Map::Emission || map.is_six_way() || map == Map::Color && !self.packed)
    }

    /// Whether there are six-way maps that a material can play. That takes a single page, and the
    /// colour as it was baked.
    pub(super) fn plays_six_way(&self) -> bool {
        matches!(&self.pages[..], [page] if page.file(Map::Positive).is_some()) && !self.packed
    }

    /// Whether all the light in the six-way maps went through the sRGB curve, emission included.
    pub(super) fn encodes_six_way(&self) -> bool {
        self.shaded_in == ColorSpace::Linear && !self.is_float(Map::Positive)
    }

    /// The four numbers of a vector: the one hue of the six-way maps and 1, or else 0 in the last.
    pub(super) fn six_way_hue(&self) -> String {
        let [r, g, b] = self.response.hue.unwrap_or([1.0; 3]);
        format!("{r:?}, {g:?}, {b:?}, {:?}", f32::from(self.response.hue.is_some()))
    }

    /// Whether a material that plays it mixes each frame into the next.
    pub(super) fn blends_frames(&self) -> bool {
        self.motion.is_some() || !self.pixel_art
    }

    /// What turns a decoded vector into cell widths to the right and cell heights up.
    pub(super) fn motion_scale(&self) -> Option<[f32; 2]> {
        self.motion
            .map(|Motion { scale, flip_green }| [scale, if flip_green { -scale } else { scale }])
    }
}
