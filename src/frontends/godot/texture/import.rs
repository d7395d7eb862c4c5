//! An image, changed as the `.import` file beside it says.

use std::sync::Arc;

use image::{DynamicImage, GenericImageView, RgbaImage};
use rayon::prelude::*;

use super::MAX_SIDE;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::frontends::Imported;
use crate::frontends::godot::project::Settings;
use crate::frontends::godot::resource::Section;
use crate::picture::{
    self, Channel, Format, MAX_IMAGE_BYTES, MAX_SLICES, Resampling, Sheet, Texel, decode_srgb,
};

/// A texel with less alpha than this takes the colour of the nearest other, within `BORDER`.
const CLEAR: u8 = 20;
const BORDER: i32 = 4;

/// Where a channel comes from, and whether it is inverted.
type Remap = (Channel, bool);

const UNCHANGED: [Remap; 4] = [
    (Channel::Red, false),
    (Channel::Green, false),
    (Channel::Blue, false),
    (Channel::Alpha, false),
];

/// In the order that they apply.
#[derive(Debug)]
struct Steps {
    decodes_floats: bool,
    size_limit: Option<u32>,
    channels: [Remap; 4],
    fixes_border: bool,
    premultiplies: bool,
    inverts_green: bool,
}

pub fn read(files: &mut Files, location: &Location) -> Result<Option<Imported>> {
    if location.extension() == "svg" {
        return Err(Diagnostic::error(format!("{location} is an SVG, which flipbake cannot draw"))
            .help("export it as a PNG"));
    }
    let Location::Disk(path) = location else { return Ok(None) };
    let settings = Settings::read(files, &Location::Disk(path.with_added_extension("import")))?;
    let Some(params) = settings.section("params") else { return Ok(None) };
    let (input, steps) = (files.input(location.clone(), MAX_IMAGE_BYTES)?, Steps::read(params)?);
    let slices = |key| params.count(key, 1, 1..=MAX_SLICES);
    let (columns, rows) = (slices("slices/horizontal")?, slices("slices/vertical")?);
    let sheet = Some(Sheet { columns, rows, frames: None, drops_leftovers: true });
    let mipmaps = params.flag("mipmaps/generate", false)?;
    Ok(Some(Imported {
        digest: blake3::hash(format!("{:?}", (input.digest, &steps, sheet, mipmaps)).as_bytes()),
        input: Some(input.clone()),
        picture: Arc::new(move || {
            Ok(steps.apply(picture::decode_image(&input.location.to_string(), &input.bytes()?)?))
        }),
        sheet,
        mipmaps,
    }))
}

impl Steps {
    fn read(params: &Section) -> Result<Self> {
        let mut channels = UNCHANGED;
        for (own, name) in ["red", "green", "blue", "alpha"].into_iter().enumerate() {
            let unused = if name == "alpha" { Channel::One } else { Channel::Zero };
            let constants = [unused, Channel::Zero, Channel::One].map(|it| (it, false));
            let choices =
                [&UNCHANGED[..], &Channel::RGBA.map(|it| (it, true)), &constants].concat();
            let key = format!("process/channel_remap/{name}");
            channels[own] = params.choice(&key, own as u32, &choices)?;
        }
        let size_limit = params.count("process/size_limit", 0, 0..=MAX_SIDE)?;
        Ok(Self {
            decodes_floats: params.flag("process/hdr_as_srgb", false)?,
            size_limit: (size_limit > 0).then_some(size_limit),
            channels,
            fixes_border: params.flag("process/fix_alpha_border", false)?,
            premultiplies: params.flag("process/premult_alpha", false)?,
            inverts_green: params.flag("process/normal_map_invert_y", false)?,
        })
    }

    fn apply(&self, mut picture: DynamicImage) -> DynamicImage {
        if self.decodes_floats && picture::holds_floats(&picture) {
            picture =
                map(&picture, |[r, g, b, a]| [decode_srgb(r), decode_srgb(g), decode_srgb(b), a]);
        }
        let size: [u32; 2] = picture.dimensions().into();
        let longest = size[0].max(size[1]);
        if let Some(limit) = self.size_limit.filter(|&limit| limit < longest) {
            let size = size.map(|side| (side * limit / longest).max(1));
            picture = picture::resize(&picture, size, Resampling::Mitchell);
        }
        if self.channels != UNCHANGED {
            picture = map(&picture, |texel| {
                self.channels.map(|(channel, is_inverted)| {
                    let value = channel.of(texel, |constant| constant);
                    if is_inverted { 1.0 - value } else { value }
                })
            });
        }
        // Godot does these two for no other format.
        if let Some(colors) = picture.as_rgba8().filter(|_| self.fixes_border) {
            picture = with_border_fixed(colors).into();
        }
        if self.premultiplies && picture.as_rgba8().is_some() {
            picture = map(&picture, |[r, g, b, a]| [r * a, g * a, b * a, a]);
        }
        if self.inverts_green {
            picture = map(&picture, |[r, g, b, a]| [r, 1.0 - g, b, a]);
        }
        picture
    }
}

fn map(picture: &DynamicImage, change: impl Fn(Texel) -> Texel + Sync) -> DynamicImage {
    let format = Format { depth: Format::of(picture).depth, ..Format::RGBA_FLOAT };
    picture::picture_from_rows(format, picture.dimensions().into(), |y| {
        picture::read_row(picture, y).into_iter().map(&change).collect()
    })
}

fn with_border_fixed(picture: &RgbaImage) -> RgbaImage {
    let reach = || -BORDER..=BORDER;
    let mut offsets: Vec<_> = reach().flat_map(|y| reach().map(move |x| (x, y))).collect();
    offsets.sort_by_key(|(x, y)| x * x + y * y);
    let mut fixed = picture.clone();
    fixed.par_chunks_mut(4 * picture.width() as usize).enumerate().for_each(|(y, row)| {
        for (x, texel) in (0u32..).zip(row.as_chunks_mut::<4>().0) {
            let mut near = offsets.iter().filter_map(|&(right, down)| {
                picture.get_pixel_checked(
                    x.wrapping_add_signed(right),
                    (y as u32).wrapping_add_signed(down),
                )
            });
            if let Some(shown) = near.find(|near| near[3] >= CLEAR) {
                texel[..3].copy_from_slice(&shown.0[..3]);
            }
        }
    });
    fixed
}
