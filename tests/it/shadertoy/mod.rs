//! GLSL fragment shaders: Shadertoy's files and exports, and plain ones.

mod bad_input;
mod buffers;
mod channels;
mod plain;

use image::RgbaImage;
use serde_json::{Value, json};

use crate::common::{Project, Run};

fn main_image(body: &str) -> String {
    format!("void mainImage(out vec4 color, in vec2 at) {{\n{body}\n}}\n")
}

/// A tab as the site exports it. A buffer's id is its name.
fn tab(name: &str, body: &str, inputs: &[Value]) -> Value {
    let kind = name.split(' ').next().unwrap().to_lowercase();
    let code = if kind == "common" { body.to_owned() } else { main_image(body) };
    json!({ "name": name, "type": kind, "code": code, "inputs": inputs, "outputs": [{ "id": name }] })
}

/// `id` serves as its path too.
fn input(channel: u32, kind: &str, id: &str) -> Value {
    let sampler = json!({ "filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false" });
    json!({ "channel": channel, "type": kind, "id": id, "filepath": id, "sampler": sampler })
}

fn with(mut input: Value, setting: &str, value: &str) -> Value {
    input["sampler"][setting] = value.into();
    input
}

fn export(tabs: &[Value]) -> Value {
    json!({ "ver": "0.1", "info": { "id": "abc123", "name": "Test" }, "renderpass": tabs })
}

fn project_with(tabs: &[Value]) -> Project {
    let project = Project::new();
    project.write("fx.json", export(tabs).to_string());
    project
}

/// Bakes four frames of 4 px into a row, with `more` laid over that.
fn run(project: &Project, effect: &str, more: &str) -> Run {
    let base = "frame = { size = 4, allow = ['loop_seam', 'identical_frames'] }\n\
                time.frames = 4\noutput = [{ columns = 4 }]";
    project.write("_base.toml", base);
    project.write("toy.toml", format!("extends = '_base.toml'\neffect = '{effect}'\n{more}"));
    project.run(&["bake", "toy.toml"])
}

#[track_caller]
fn bake(project: &Project, effect: &str, more: &str) -> RgbaImage {
    let run = run(project, effect, more).succeeds();
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    project.png("out/toy.png")
}

#[track_caller]
fn bake_code(body: &str, more: &str) -> RgbaImage {
    bake(Project::new().write("fx.glsl", main_image(body)), "fx.glsl", more)
}

/// The top left pixel of each frame.
fn corners(strip: &RgbaImage) -> [[u8; 4]; 4] {
    [0, 1, 2, 3].map(|frame| strip.get_pixel(frame * strip.width() / 4, 0).0)
}

fn reds(strip: &RgbaImage) -> [u8; 4] {
    corners(strip).map(|pixel| pixel[0])
}

#[test]
fn pixels_count_from_the_bottom_left_and_frames_are_the_nearest_of_sixty_a_second() {
    let strip = bake_code(
        "color = vec4(at * 2.0, float(iFrame) + iResolution.x + iTime * 4.0, 0.0) / 255.0;",
        "",
    );
    assert_eq!(corners(&strip), [4, 20, 36, 52].map(|blue| [1, 7, blue, 255]));
    assert_eq!(strip.get_pixel(3, 3).0, [7, 1, 4, 255]);
}

#[test]
fn values_are_stored_as_they_are_in_either_colour_space() {
    for space in ["gamma", "linear"] {
        let more = format!("frame.color_space = '{space}'");
        assert_eq!(
            corners(&bake_code("color = vec4(0.2, 0.6, -1, 0);", &more))[0],
            [51, 153, 0, 255]
        );
    }
}

#[test]
fn alpha_is_ignored_unless_it_is_asked_for() {
    let alpha = |from: &str| {
        let more = format!("frame.alpha_from = '{from}'");
        corners(&bake_code("color = vec4(0.6, 0, 0, 0.2);", &more))[0]
    };
    assert_eq!(alpha("opaque"), [153, 0, 0, 255]);
    assert_eq!(alpha("shader"), [153, 0, 0, 51]);
    assert_eq!(alpha("brightness"), [255, 0, 0, 153]);
    assert_eq!(
        corners(&bake_code("color = vec4(1); if (at.x < 1.) discard;", ""))[0],
        [0, 0, 0, 255]
    );
}

#[test]
fn a_layer_chooses_its_alpha_and_a_texture_is_read_as_it_was_shown() {
    let project = Project::new();
    project.write("red.glsl", main_image("color = vec4(0.6, 0, 0, 0.2);"));
    project.write("show.glsl", main_image("color = texture(iChannel0, at / iResolution.xy);"));
    let shown = bake(&project, "show.glsl", "params.iChannel0 = { effect = 'red.glsl', size = 4 }");
    assert_eq!(corners(&shown)[0], [153, 0, 0, 255]);
    let layer =
        "params.iChannel0 = '#000'\nlayers.red = { effect = 'red.glsl', alpha_from = 'shader' }";
    assert_eq!(corners(&bake(&project, "show.glsl", layer))[0], [31, 0, 0, 255]);
}

#[test]
fn the_mouse_and_the_date_are_zero_until_they_are_set() {
    let body = "color = vec4(iMouse.y, iDate.w, 0, 0) / 255.0;";
    assert_eq!(corners(&bake_code(body, ""))[0], [0, 0, 0, 255]);
    let set = "params = { iMouse = [1, 2, 0, 0], iDate = [0, 0, 0, 9] }";
    assert_eq!(corners(&bake_code(body, set))[0], [2, 9, 0, 255]);
}

#[test]
fn every_form_of_export_is_read() {
    let tabs = [
        tab(
            "Image",
            "color = texelFetch(iChannel0, ivec2(0), 0);",
            &[input(0, "buffer", "Buffer A")],
        ),
        tab("Common", "const float LEVEL = 0.2;", &[]),
        tab("Buffer A", "color = vec4(LEVEL);", &[]),
    ];
    let site = export(&tabs);
    let api = json!({ "Shader": site }).to_string().replace("filepath", "src");
    let api = api.replace("\"type\":\"buffer\",\"id\"", "\"ctype\":\"buffer\",\"id\"");
    let api = api.replace("\"id\":\"Buffer A\"", "\"id\":257");
    let others =
        [site.clone(), json!([site]), json!({ "shaders": [site] })].map(|it| format!("{it:#}"));
    for text in others.into_iter().chain([api]) {
        assert_eq!(reds(&bake(Project::new().write("fx.json", text), "fx.json", "")), [51; 4]);
    }
}

#[test]
fn one_shader_of_several_is_chosen_by_its_name() {
    let mut second = export(&[tab("Image", "color = vec4(1);", &[])]);
    second["info"]["name"] = "Second".into();
    let project = Project::new();
    project.write("fx.json", json!([export(&[tab("Image", "", &[])]), second]).to_string());
    run(&project, "fx.json", "").succeeds().says("holds 2 shaders, and the first is baked: `Test`");
    assert_eq!(reds(&bake(&project, "fx.json", "source.shader = 'Second'")), [255; 4]);
    run(&project, "fx.json", "source.shader = 'Secnd'").fails("did you mean `Second`?");
}

#[test]
fn an_ejected_export_bakes_the_same_from_its_tabs() {
    let read = "color = texture(iChannel0, at / iResolution.xy);";
    let project = project_with(&[
        tab("Image", read, &[input(0, "buffer", "Buffer A")]),
        tab("Buffer A", read, &[input(0, "texture", "/media/a/dots.png")]),
    ]);
    RgbaImage::from_fn(2, 2, |x, y| [90 * x as u8, 90 * y as u8, 9, 255].into())
        .save(project.path("dots.png"))
        .unwrap();
    let original = bake(&project, "fx.json", "");
    project.run(&["new", "fx.json", "--eject", "--dir", "recipes"]).succeeds();
    assert_eq!(project.text("recipes/fx/BufferA.glsl"), main_image(read));
    assert_eq!(bake(&project, "recipes/fx/fx.toml", ""), original);
}
