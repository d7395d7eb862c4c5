//! Godot 4: import settings, SpriteFrames, and scenes that play.

mod import;
mod shader;

use super::template::{asset, fill, quoted};
use super::{Existing, Page, Sheet, Sidecar};
use crate::recipe::Alpha;
use crate::scene::Map;

/// As a Sprite3D has it.
const PIXELS_PER_UNIT: f32 = 100.0;
const ONLY_ANIMATION: &str = "default";

pub fn sidecars(sheet: &Sheet) -> Vec<Sidecar<'_>> {
    let mut all = vec![
        resource(sheet, ".tres", "gd_resource type=\"SpriteFrames\"", sprite_frames),
        resource(sheet, ".tscn", "gd_scene", scene),
    ];
    if sheet.pages.len() == 1 {
        all.push(resource(sheet, "_3d.tscn", "gd_scene", |sheet| {
            particle_scene(sheet, asset!("godot/particle.gdshader"), &[Map::Color])
        }));
    }
    if sheet.plays_six_way() {
        all.push(resource(sheet, "_six_way.tscn", "gd_scene", |sheet| {
            let maps = [Map::Color, Map::Positive, Map::Negative, Map::Motion];
            particle_scene(sheet, asset!("godot/six_way.gdshader"), &maps)
        }));
    }
    if sheet.motion.is_some() {
        let code = |_: Existing| shader::text(sheet, asset!("godot/motion.gdshader"));
        all.push(Sidecar::new(motion_shader_file(sheet), code));
        all.push(resource(sheet, "_motion.tscn", "gd_scene", motion_scene));
    }
    let twins = sheet.twins.iter().map(|image| (Map::Color, image.as_str()));
    for (map, image) in sheet.pages.iter().flat_map(Page::maps).chain(twins) {
        // Godot loads these two as they are.
        if !image.ends_with(".dds") && !image.ends_with(".ktx2") {
            all.push(import::sidecar(sheet, map, image));
        }
    }
    all
}

/// A text resource. Other scenes refer to it by the uid that the editor adds, so that is kept.
fn resource<'a>(
    sheet: &'a Sheet,
    ending: &str,
    tag: &'static str,
    body: fn(&Sheet) -> String,
) -> Sidecar<'a> {
    let file = format!("{}{ending}", sheet.name);
    Sidecar::new(file.clone(), move |existing: Existing| {
        let old = existing(&file).unwrap_or_default();
        let header = old.lines().next().unwrap_or_default();
        let uid = header.split([' ', ']']).find(|field| field.starts_with("uid=\"uid://"));
        let uid = uid.map(|uid| format!(" {uid}")).unwrap_or_default();
        format!("[{tag} format=3{uid}]\n\n{}", body(sheet))
    })
}

fn sprite_frames(sheet: &Sheet) -> String {
    let (mut files, mut textures, mut atlases) = (String::new(), String::new(), Vec::new());
    for (number, page) in sheet.pages.iter().enumerate() {
        let mut link = |id: String, image: &str| {
            let path = quoted(image);
            files += &format!("[ext_resource type=\"Texture2D\" path={path} id=\"{id}\"]\n");
            format!("ExtResource(\"{id}\")")
        };
        let mut atlas = link(format!("color_{number}"), &page.image);
        if let Some(normal) = page.file(Map::Normal) {
            let normal = link(format!("normal_{number}"), normal);
            textures += &format!(
                "[sub_resource type=\"CanvasTexture\" id=\"lit_{number}\"]\n\
                 diffuse_texture = {atlas}\nnormal_texture = {normal}\n\n"
            );
            atlas = format!("SubResource(\"lit_{number}\")");
        }
        atlases.push(atlas);
    }
    let ([w, h], [x, y]) = (sheet.cell, sheet.offset);
    let (lost_w, lost_h) = (sheet.untrimmed[0] - w, sheet.untrimmed[1] - h);
    let mut frames = Vec::new();
    let cells =
        (0..atlases.len()).flat_map(|page| sheet.cells_on(page).map(move |cell| (page, cell)));
    for (page, cell) in cells {
        let (id, atlas, left, top) = (cell.frame, &atlases[page], cell.left, cell.top);
        textures += &format!(
            "[sub_resource type=\"AtlasTexture\" id=\"frame_{id}\"]\natlas = {atlas}\n\
             region = Rect2({left}, {top}, {w}, {h})\n\
             margin = Rect2({x}, {y}, {lost_w}, {lost_h})\nfilter_clip = true\n\n"
        );
        frames
            .push(format!("{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"frame_{id}\")\n}}"));
    }
    let animation = |(direction, frames): (usize, &[String])| {
        format!(
            "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &\"{}\",\n\"speed\": {:?}\n}}",
            frames.join(", "),
            sheet.looping,
            sheet.state_name(direction, ONLY_ANIMATION),
            sheet.fps,
        )
    };
    let animations: Vec<_> =
        frames.chunks(sheet.frames_per_direction()).enumerate().map(animation).collect();
    format!("{files}\n{textures}[resource]\nanimations = [{}]\n", animations.join(", "))
}

fn scene(sheet: &Sheet) -> String {
    let pivot = sheet.pivot_in_cell();
    let [x, y] = [0, 1].map(|i| 0.0 - pivot[i] - sheet.offset[i] as f32);
    fill(
        asset!("godot/sprite.tscn"),
        &[
            ("frames", &quoted(&format!("{}.tres", sheet.name))),
            ("material", &sprite_material(sheet)),
            ("name", &node_name(sheet)),
            ("animation", &sheet.state_name(0, ONLY_ANIMATION)),
            ("filter", &u8::from(sheet.pixel_art)),
            ("offset", &format!("{x}, {y}")),
        ],
    )
}

fn sprite_material(sheet: &Sheet) -> String {
    if sheet.is_float(Map::Color) {
        // Godot's own material would show linear light as if it were sRGB.
        let code = shader::text(sheet, asset!("godot/sprite.gdshader"));
        return format!(
            "[sub_resource type=\"Shader\" id=\"shader\"]\ncode = \"{code}\"\n\n\
             [sub_resource type=\"ShaderMaterial\" id=\"material\"]\nshader = SubResource(\"shader\")"
        );
    }
    let blend_mode = match sheet.alpha {
        Alpha::Straight => 0,
        Alpha::Additive => 1,
        Alpha::Premultiplied => 4,
    };
    format!("[sub_resource type=\"CanvasItemMaterial\" id=\"material\"]\nblend_mode = {blend_mode}")
}

/// One particle, whose life is the clip. Its shader is given those of `maps` that there are.
fn particle_scene(sheet: &Sheet, template: &str, maps: &[Map]) -> String {
    let (mut textures, mut parameters) = (Vec::new(), Vec::new());
    for (map, image) in sheet.pages[0].maps().filter(|(map, _)| maps.contains(map)) {
        let (id, uniform) =
            map.suffix().strip_prefix('_').map_or(("color", "atlas"), |it| (it, it));
        textures
            .push(format!("[ext_resource type=\"Texture2D\" path={} id=\"{id}\"]", quoted(image)));
        parameters.push(format!("shader_parameter/{uniform} = ExtResource(\"{id}\")"));
    }
    let ([width, height], [x, y]) = (sheet.cell.map(|side| side as f32), sheet.pivot_in_cell());
    let units = |x: f32, y: f32| format!("{}, {}", x / PIXELS_PER_UNIT, y / PIXELS_PER_UNIT);
    fill(
        asset!("godot/particle.tscn"),
        &[
            ("textures", &textures.join("\n")),
            ("parameters", &parameters.join("\n")),
            ("shader", &shader::text(sheet, template)),
            ("size", &units(width, height)),
            ("centre", &units(width / 2.0 - x, y - height / 2.0)),
            ("name", &node_name(sheet)),
            ("seconds", &seconds(sheet)),
            ("once", &!sheet.looping),
        ],
    )
}

fn motion_shader_file(sheet: &Sheet) -> String {
    format!("{}_motion.gdshader", sheet.name)
}

fn motion_scene(sheet: &Sheet) -> String {
    let page = &sheet.pages[0];
    let [x, y] = sheet.pivot_in_cell().map(|pixels| 0.0 - pixels);
    fill(
        asset!("godot/motion.tscn"),
        &[
            ("shader", &quoted(&motion_shader_file(sheet))),
            ("color", &quoted(&page.image)),
            ("motion", &quoted(page.file(Map::Motion).unwrap_or_default())),
            ("seconds", &seconds(sheet)),
            ("loop_mode", &u8::from(sheet.looping)),
            ("frames", &sheet.frames_per_direction()),
            ("name", &node_name(sheet)),
            ("offset", &format!("{x}, {y}")),
            ("columns", &page.columns),
            ("rows", &page.rows),
        ],
    )
}

/// How long one direction plays.
fn seconds(sheet: &Sheet) -> String {
    format!("{:?}", sheet.frames_per_direction() as f64 / sheet.fps)
}

fn node_name(sheet: &Sheet) -> String {
    quoted(&sheet.name.replace(['.', ':', '@', '/', '"', '%'], "_"))
}
