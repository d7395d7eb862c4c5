//! Tells Godot 3's shaders by name.

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::lang::shader_type;

/// Old words, each with what Godot 4 has in its place.
const RENAMED: &[(&str, &str)] = &[
    ("hint_color", "source_color"),
    ("hint_albedo", "source_color"),
    ("hint_black_albedo", "source_color, hint_default_black"),
    ("hint_black", "hint_default_black"),
    ("hint_white", "hint_default_white"),
    ("hint_transparent", "hint_default_transparent"),
    ("hint_aniso", "hint_anisotropy"),
    ("depth_draw_alpha_prepass", "depth_prepass_alpha"),
    ("depth_test_disable", "depth_test_disabled"),
    ("diffuse_oren_nayar", "diffuse_burley"),
    ("specular_blinn", "specular_schlick_ggx"),
    ("specular_phong", "specular_schlick_ggx"),
    ("SCREEN_TEXTURE", "uniform sampler2D SCREEN_TEXTURE : hint_screen_texture;"),
    ("DEPTH_TEXTURE", "uniform sampler2D DEPTH_TEXTURE : hint_depth_texture;"),
    ("WORLD_MATRIX", "MODEL_MATRIX"),
    ("CAMERA_MATRIX", "INV_VIEW_MATRIX"),
    ("INV_CAMERA_MATRIX", "VIEW_MATRIX"),
    ("NORMALMAP", "NORMAL_MAP"),
    ("NORMALMAP_DEPTH", "NORMAL_MAP_DEPTH"),
    ("ALPHA_SCISSOR", "ALPHA_SCISSOR_THRESHOLD"),
    ("TRANSMISSION", "BACKLIGHT"),
    ("CLEARCOAT_GLOSS", "CLEARCOAT_ROUGHNESS"),
    ("MODULATE", "COLOR"),
    ("LIGHT_VEC", "LIGHT_DIRECTION"),
];

/// `error`, unless it points at an old word that `is_declared` does not know.
pub fn explain(error: Diagnostic, is_declared: impl Fn(&str) -> bool) -> Diagnostic {
    let word = error.place.as_ref().map_or("", |place| place.text());
    match RENAMED.iter().find(|(old, _)| *old == word && !is_declared(old)) {
        Some((old, new)) => {
            Diagnostic::error(format!("`{old}` is Godot 3's, and flipbake reads Godot 4"))
                .at(error.place)
                .help(format!("Godot 4 has `{new}`"))
        }
        None => error,
    }
}

/// Godot 3's shaders share Unity's extension.
pub fn refuse_old_file(files: &mut Files, location: &Location) -> Result<()> {
    let source = files.text(location)?;
    shader_type(&source.place(0..source.text.len())).map_or(Ok(()), |place| {
        Err(place
            .error("this is a Godot 3 shader, and flipbake reads Godot 4")
            .help("convert it with Godot 4, which names it .gdshader"))
    })
}
