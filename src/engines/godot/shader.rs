//! Shaders that show the atlas as it was baked, in whichever space Godot blends.

use crate::engines::Sheet;
use crate::engines::template::{asset, fill, for_directions, with_parts};
use crate::picture::ColorSpace;
use crate::recipe::Alpha;
use crate::scene::Map;

/// One of the `.gdshader` templates, for this sheet.
pub fn text(sheet: &Sheet, template: &str) -> String {
    let is_float = sheet.is_float(Map::Color);
    let linear = is_float || sheet.color_space == ColorSpace::Linear && !sheet.packed;
    let parts = [
        ("blending", asset!("godot/blending.gdshaderinc")),
        ("playback", asset!("godot/playback.gdshaderinc")),
        ("billboard", asset!("godot/billboard.gdshaderinc")),
    ];
    let [right, up] = sheet.motion_scale().unwrap_or_default();
    fill(
        &for_directions(&with_parts(template, &parts), sheet.directions),
        &[
            ("straight", &(sheet.alpha == Alpha::Straight)),
            ("additive", &(sheet.alpha == Alpha::Additive)),
            ("linear", &linear),
            ("decode", &(linear && !is_float)),
            ("lit_in_linear", &(sheet.shaded_in == ColorSpace::Linear)),
            ("encoded", &sheet.encodes_six_way()),
            ("hue", &sheet.six_way_hue()),
            ("ambient", &format!("{:?}", sheet.response.ambient)),
            ("blends", &sheet.blends_frames()),
            ("filter", &if sheet.pixel_art { "filter_nearest" } else { "filter_linear" }),
            ("mipmaps", &if sheet.pixel_art { "" } else { "_mipmap" }),
            ("grid", &format!("{}.0, {}.0", sheet.pages[0].columns, sheet.pages[0].rows)),
            ("frames", &sheet.frames_per_direction()),
            ("last_direction", &(sheet.directions - 1)),
            ("block", &sheet.rows_per_direction()),
            ("loops", &sheet.looping),
            ("scale", &format!("{right:?}, {:?}", -up)),
        ],
    )
}
