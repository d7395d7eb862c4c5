//! TexturePacker's hash format, which PixiJS, Phaser and Paper2D all read. One file for each page.

use serde::{Serialize, Serializer};

use super::{Sheet, Sidecar};
use crate::finish::Response;
use crate::picture::ColorSpace;
use crate::recipe::Alpha;
use crate::scene::Map;

/// `stem` and `extension` name the first page's file, which leads to the others.
pub fn sidecars<'a>(sheet: &'a Sheet, stem: &str, extension: &str) -> Vec<Sidecar<'a>> {
    let file = |page| match page {
        0 => format!("{stem}.{extension}"),
        _ => format!("{stem}-{page}.{extension}"),
    };
    let sidecar = |page| {
        let others = if page == 0 { 1..sheet.pages.len() } else { 0..0 };
        let others: Vec<_> = others.map(file).collect();
        Sidecar::new(file(page), move |_| text(sheet, page, &others))
    };
    (0..sheet.pages.len()).map(sidecar).collect()
}

fn text(sheet: &Sheet, number: usize, others: &[String]) -> String {
    let page = &sheet.pages[number];
    let ([w, h], [x, y]) = (sheet.cell, sheet.offset);
    let pivot = Point { x: sheet.pivot[0], y: 1.0 - sheet.pivot[1] };
    let frames: Vec<(String, Frame)> = sheet
        .cells_on(number)
        .map(|cell| {
            let frame = Frame {
                frame: Rect { x: cell.left, y: cell.top, w, h },
                rotated: false,
                trimmed: sheet.cell != sheet.untrimmed,
                sprite_source_size: Rect { x, y, w, h },
                source_size: sheet.untrimmed.into(),
                pivot,
                anchor: pivot,
            };
            (sheet.frame_name(cell.frame), frame)
        })
        .collect();
    let mut animations: Vec<(String, Vec<&str>)> = Vec::new();
    for (cell, (frame, _)) in sheet.cells_on(number).zip(&frames) {
        let name = sheet.animation_name(cell.frame / sheet.frames_per_direction());
        match animations.last_mut().filter(|(last, _)| *last == name) {
            Some((_, names)) => names.push(frame),
            None => animations.push((name, vec![frame])),
        }
    }
    let atlas = Atlas {
        frames: &frames,
        animations: &animations,
        meta: Meta {
            app: "flipbake",
            image: &page.image,
            size: sheet.page_size(number).into(),
            scale: "1",
            related_multi_packs: others.to_vec(),
            flipbook: sheet.flipbook(number),
        },
    };
    serde_json::to_string_pretty(&atlas).expect("all keys are strings") + "\n"
}

impl Sheet {
    /// How a page is played.
    pub fn flipbook(&self, page: usize) -> Flipbook<'_> {
        let page = &self.pages[page];
        Flipbook {
            columns: page.columns,
            rows: page.rows,
            frames: page.frames,
            directions: (self.directions > 1).then_some(self.directions),
            frames_per_direction: (self.directions > 1).then(|| self.frames_per_direction()),
            fps: self.fps,
            r#loop: self.looping,
            alpha: self.alpha,
            color_space: self.color_space,
            pixel_art: self.pixel_art,
            packed: self.packed,
            motion: page.file(Map::Motion).zip(self.motion).map(|(image, motion)| MapFile {
                image,
                scale: Some(motion.scale),
                flip_green: motion.flip_green,
            }),
            normal: MapFile::plain(page.file(Map::Normal), self.normals_flip_green),
            emission: MapFile::plain(page.file(Map::Emission), false),
            positive: MapFile::plain(page.file(Map::Positive), false),
            negative: MapFile::plain(page.file(Map::Negative), false),
            six_way: page
                .file(Map::Positive)
                .map(|_| SixWay { color_space: self.shaded_in, response: self.response }),
        }
    }
}

#[derive(Serialize)]
struct Atlas<'a> {
    #[serde(serialize_with = "as_map")]
    frames: &'a [(String, Frame)],
    #[serde(serialize_with = "as_map")]
    animations: &'a [(String, Vec<&'a str>)],
    meta: Meta<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Rect,
    rotated: bool,
    trimmed: bool,
    sprite_source_size: Rect,
    source_size: Size,
    /// Paper2D reads this, and PixiJS reads `anchor`.
    pivot: Point,
    anchor: Point,
}

#[derive(Serialize)]
struct Meta<'a> {
    app: &'a str,
    image: &'a str,
    size: Size,
    scale: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_multi_packs: Vec<String>,
    flipbook: Flipbook<'a>,
}

#[derive(Serialize)]
pub struct Flipbook<'a> {
    columns: usize,
    rows: usize,
    frames: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    directions: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames_per_direction: Option<usize>,
    fps: f64,
    r#loop: bool,
    alpha: Alpha,
    color_space: ColorSpace,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pixel_art: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    packed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    motion: Option<MapFile<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<MapFile<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emission: Option<MapFile<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positive: Option<MapFile<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    negative: Option<MapFile<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    six_way: Option<SixWay>,
}

#[derive(Serialize)]
struct SixWay {
    color_space: ColorSpace,
    #[serde(flatten)]
    response: Response,
}

#[derive(Serialize)]
struct MapFile<'a> {
    image: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    flip_green: bool,
}

impl<'a> MapFile<'a> {
    fn plain(image: Option<&'a str>, flip_green: bool) -> Option<Self> {
        image.map(|image| Self { image, scale: None, flip_green })
    }
}

#[derive(Serialize)]
struct Rect {
    x: usize,
    y: usize,
    w: usize,
    h: usize,
}

#[derive(Serialize)]
struct Size {
    w: usize,
    h: usize,
}

impl From<[usize; 2]> for Size {
    fn from([w, h]: [usize; 2]) -> Self {
        Self { w, h }
    }
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    x: f32,
    y: f32,
}

fn as_map<S: Serializer>(
    pairs: &&[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}
