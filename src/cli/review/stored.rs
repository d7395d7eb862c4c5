//! A baked file's texels, just as it stores them.

use std::fs;
use std::path::Path;

use dds::{ColorFormat, DecodeOptions, Format, ImageViewMut, Size};
use ddsfile::{Dds, DxgiFormat};
use image::{DynamicImage, Rgba, RgbaImage};

use crate::bake::batch::cannot;
use crate::diagnostic::{Diagnostic, Result};
use crate::picture::{decode_image, encode_srgb, holds_floats};
use crate::recipe::MAX_ATLAS_SIDE;

/// The largest level, if there are mips.
pub fn picture(file: &Path) -> Result<DynamicImage> {
    let (name, bytes) = (file.display().to_string(), fs::read(file).map_err(cannot("read", file))?);
    // A DDS that is read as a texture loses its premultiplied alpha, and added light with it.
    let texels = match file.extension().and_then(|it| it.to_str()) {
        Some("dds") => dds(&bytes),
        Some("ktx2") => ktx2(&bytes),
        _ => return decode_image(&name, &bytes),
    };
    texels.map(DynamicImage::from).ok_or_else(|| {
        Diagnostic::error(format!("cannot decode {name}: it is not a whole BC7 or RGBA8 texture"))
    })
}

fn dds(bytes: &[u8]) -> Option<RgbaImage> {
    let file = Dds::read(bytes).ok()?;
    let is_bc7 = match file.get_dxgi_format()? {
        DxgiFormat::BC7_UNorm | DxgiFormat::BC7_UNorm_sRGB => true,
        DxgiFormat::R8G8B8A8_UNorm | DxgiFormat::R8G8B8A8_UNorm_sRGB => false,
        _ => return None,
    };
    level([file.get_width(), file.get_height()], is_bc7, &file.data)
}

fn ktx2(bytes: &[u8]) -> Option<RgbaImage> {
    use ktx2::Format;
    let file = ktx2::Reader::new(bytes).ok()?;
    let header = Some(file.header()).filter(|it| it.supercompression_scheme.is_none())?;
    let is_bc7 = match header.format? {
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => true,
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB | Format::R8G8B8A8_UINT => false,
        _ => return None,
    };
    let largest = file.levels().next()?.data;
    level([header.pixel_width, header.pixel_height], is_bc7, largest)
}

fn level(size @ [width, height]: [u32; 2], is_bc7: bool, data: &[u8]) -> Option<RgbaImage> {
    size.iter().all(|side| (1..=MAX_ATLAS_SIDE).contains(side)).then_some(())?;
    if !is_bc7 {
        let texels = data.get(..4 * (width * height) as usize)?;
        return RgbaImage::from_raw(width, height, texels.to_vec());
    }
    // A block of 4 by 4 takes a byte for each texel.
    let blocks = size.map(|side| side.div_ceil(4) as usize);
    let mut blocks = data.get(..16 * blocks[0] * blocks[1])?;
    let mut picture = RgbaImage::new(width, height);
    let view = ImageViewMut::new(&mut picture, Size::new(width, height), ColorFormat::RGBA_U8)?;
    dds::decode(&mut blocks, view, Format::BC7_UNORM, &DecodeOptions::default()).ok()?;
    Some(picture)
}

/// In eight bits. Of a picture of floats, the first `light` channels go through the sRGB curve.
pub fn levels(picture: DynamicImage, light: usize) -> RgbaImage {
    if !holds_floats(&picture) {
        return picture.into_rgba8();
    }
    let mut floats = picture.into_rgba32f();
    for value in floats.pixels_mut().flat_map(|pixel| &mut pixel.0[..light]) {
        *value = encode_srgb(value.clamp(0.0, 1.0));
    }
    DynamicImage::from(floats).into_rgba8()
}

/// Floats always are. Under straight alpha, colour is spread over the clear texels, so few are black.
pub fn seems_premultiplied(picture: &DynamicImage) -> bool {
    let texels = picture.to_rgba8();
    let count = |is: fn(&&Rgba<u8>) -> bool| texels.pixels().filter(is).count();
    let (clear, black) = (count(|it| it[3] == 0), count(|it| it.0 == [0; 4]));
    let is_blank = black == texels.pixels().len();
    holds_floats(picture) || !is_blank && (4 * black > clear || clear == texels.pixels().len())
}
