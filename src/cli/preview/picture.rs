//! Pictures for the page.
//!
//! Frames go as plain RGBA bytes, since a browser's image decoders would premultiply them.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::stream::Stream;
use crate::bake::Plan;
use crate::bake::produce::{Atlas, Image};
use crate::load::{Job, Library};
use crate::picture::{Shape, encode_srgb};
use crate::recipe::Shorthand;
use crate::scene::Map;

/// Along a coarse fluid's longest side.
pub const COARSE_CELLS: u32 = 32;
/// Of a texture's picture in its slot.
const SLOT_SIDE: u32 = 96;

/// The job with cells of at most `side` pixels.
pub fn shrunk(job: &Job, side: usize) -> Job {
    let mut job = job.clone();
    let frame = &mut job.recipe.frame;
    let longer = frame.cell().into_iter().fold(1, usize::max);
    let scaled = |pixels: usize| (pixels * side.min(longer) / longer) as u32;
    let padding = scaled(frame.padding as usize);
    let size = frame.cell().map(|it| scaled(it).max(2 * padding + 1));
    (frame.size, frame.padding) = (Shorthand::Long(size), padding);
    frame.hdr = Some(frame.hdr(&job.recipe.outputs));
    if let Some(outline) = &mut frame.outline {
        outline.width = outline.width.map(|width| width * side.min(longer) as f32 / longer as f32);
    }
    job
}

/// A quicker likeness of the job, unless the job itself is nearly as quick.
pub fn coarse(job: &Job, side: usize) -> Option<Job> {
    fn unsample(job: &mut Job) {
        (job.recipe.frame.samples, job.recipe.time.motion_blur) = (Some(1), 0.0);
        job.layers.iter_mut().for_each(|layer| unsample(&mut layer.job));
    }
    let is_large = job.recipe.frame.cell().iter().any(|&own| 4 * own > side.saturating_mul(5));
    let mut job = shrunk(job, side);
    job.recipe.outputs.clear();
    unsample(&mut job);
    (job.coarsen_fluids(COARSE_CELLS) || is_large).then_some(job)
}

pub fn send_frame(stream: &Stream, kind: &str, cell: usize, image: &Image, plan: &Plan) {
    let layout = json!({
        "width": image.width, "height": image.height, "columns": 1, "rows": 1, "frames": 1,
        "fps": 1, "loop": true, "alpha": "straight", "color_space": plan.scene.stage.color_space,
    });
    stream.send(json!({ "is": kind, "cell": cell, "layout": layout }), &[&image.rgba]);
}

/// The colours, then each further map that the player takes. `message` has what else is to be said.
pub fn send_flipbook(stream: &Stream, Atlas { sheet, maps, .. }: &Atlas, mut message: Json) {
    let played = maps.iter().filter(|(map, _)| !map.is_color() || **map == Map::Color);
    let images: Vec<_> = played.map(|(_, image)| image).collect();
    message["is"] = "flipbook".into();
    message["layout"] = json!(sheet.flipbook(0));
    (message["layout"]["width"], message["layout"]["height"]) =
        (images[0].width.into(), images[0].height.into());
    (message["untrimmed"], message["offset"]) = (json!(sheet.untrimmed), json!(sheet.offset));
    stream.send(message, &images.iter().map(|image| &image.rgba[..]).collect::<Vec<_>>());
}

/// A small PNG of a texture that a bake has loaded.
pub fn texture(library: &Library, digest: &str) -> Option<Vec<u8>> {
    let digest = digest.parse().ok()?;
    let loaded = |shape| library.textures.peek(&(digest, shape));
    let texture = [Shape::Flat, Shape::Cube, Shape::Array, Shape::Volume]
        .into_iter()
        .find_map(loaded)?
        .ok()?;
    let [width, height] = texture.size();
    let [across, down] =
        [width, height].map(|side| (side * SLOT_SIDE).div_ceil(width.max(height).max(SLOT_SIDE)));
    let rows: Vec<_> = (0..down).rev().map(|y| texture.row(0, y * height / down)).collect();
    let picture = RgbaImage::from_fn(across, down, |x, y| {
        let [r, g, b, a] = rows[y as usize][(x * width / across) as usize];
        let [r, g, b] = [r, g, b].map(|it| if texture.srgb { encode_srgb(it) } else { it });
        Rgba([r, g, b, a].map(|it| (it * 255.0).round() as u8))
    });
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner())
}
