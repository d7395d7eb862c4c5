use image::{Rgba, RgbaImage};

use super::{canvas_item, color, still};
use crate::common::Project;

fn with_shader(text: &str) -> Project {
    let project = Project::new();
    project.write("fx.gdshader", text);
    project
}

#[test]
fn a_canvas_item_counts_from_the_top_left_and_starts_as_its_texture() {
    let body = "COLOR.gb = vec2(UV.y, FRAGCOORD.y / 8.0 + dFdy(UV.y));";
    let project = with_shader(&canvas_item("", body));
    let sprite = RgbaImage::from_fn(8, 8, |_, y| Rgba([30 * y as u8, 0, 0, 255]));
    sprite.save(project.path("sprite.png")).unwrap();
    let picture = still(&project, "fx.gdshader", "params.TEXTURE = 'sprite.png'");
    assert_eq!(picture[(0, 1)].0, [30, 48, 80, 255]);
}

#[test]
fn hints_choose_the_sampler_and_a_recipe_overrides_them() {
    let row = |hints: &str, table: &str| {
        let body = "COLOR = texture(steps, vec2(0.5, 1.0 + 1.0 / 8.0));";
        let project = with_shader(&canvas_item(&format!("uniform sampler2D steps{hints};"), body));
        let steps = RgbaImage::from_fn(1, 8, |_, y| Rgba([30 * y as u8, 0, 0, 255]));
        steps.save(project.path("steps.png")).unwrap();
        color(&project, "fx.gdshader", &format!("params.steps = {{ image = 'steps.png'{table} }}"))
            [0]
    };
    assert_eq!(row("", ""), 210);
    assert_eq!(row(" : repeat_enable", ""), 15);
    // On the edge between two texels, the later one counts.
    assert_eq!(row(" : repeat_enable, filter_nearest", ""), 30);
    assert_eq!(row(" : repeat_enable", ", wrap = 'clamp'"), 210);
}

#[test]
fn what_is_unset_has_godots_default() {
    let declarations = "uniform sampler2D a : hint_default_black; uniform sampler2D b;
        uniform vec4 c : source_color; uniform mat3 d; uniform float e[2];";
    let body =
        "COLOR = vec4(texture(a, UV).r + e[1] + 0.4, texture(b, UV).g * 0.2, d[2].z * 0.6, c.a);";
    let project = with_shader(&canvas_item(declarations, body));
    assert_eq!(color(&project, "fx.gdshader", ""), [102, 51, 153, 255]);
}

#[test]
fn a_spatial_shader_is_linear_unless_its_project_has_the_compatibility_renderer() {
    let project = with_shader(
        "shader_type spatial; render_mode unshaded;
        uniform vec3 tint : source_color = vec3(0.2);
        void fragment() { ALBEDO = vec3(0.6, tint.g, float(CURRENT_RENDERER)); EMISSION = vec3(1.0); }",
    );
    assert_eq!(color(&project, "fx.gdshader", ""), [203, 51, 255, 255]);
    project.write("project.godot", "[rendering]\nrenderer/rendering_method=\"gl_compatibility\"");
    assert_eq!(color(&project, "fx.gdshader", ""), [153, 51, 0, 255]);
}

#[test]
fn a_colour_above_white_makes_up_for_a_low_alpha_only_in_3d() {
    let project = with_shader(
        "shader_type spatial; render_mode unshaded; void fragment() { ALBEDO = vec3(4.0); ALPHA = 0.2; }",
    );
    let premultiplied = "frame.alpha = 'premultiplied'";
    assert_eq!(color(&project, "fx.gdshader", premultiplied), [231, 231, 231, 51]);
    project.write(
        "fx.gdshader",
        canvas_item("const float DEPTH = 4.0;", "COLOR = vec4(vec3(DEPTH), 0.2);"),
    );
    assert_eq!(color(&project, "fx.gdshader", premultiplied), [51; 4]);
}

#[test]
fn the_screen_is_the_backdrop_at_the_far_plane_or_the_layers_below() {
    let project = with_shader(
        "shader_type spatial; render_mode unshaded;
        uniform sampler2D screen : hint_screen_texture;
        uniform sampler2D depth : hint_depth_texture;
        void vertex() { POSITION = vec4(VERTEX.xy, 1.0, 1.0); }
        void fragment() { ALBEDO = texture(screen, SCREEN_UV).bgr + texture(depth, SCREEN_UV).r; }",
    );
    let picture = still(&project, "fx.gdshader", "scene.backdrop = '#204080'");
    assert_eq!(picture[(0, 0)].0, [128, 64, 32, 255]);
    project.write("red.gdshader", canvas_item("", "COLOR = vec4(1.0, 0.0, 0.0, 1.0);"));
    assert_eq!(
        color(&project, "red.gdshader", "layers.a.effect = 'fx.gdshader'"),
        [0, 0, 255, 255]
    );
}

#[test]
fn includes_are_found_nearby_in_the_project_and_in_the_library() {
    let project = Project::new();
    let includes = "#include \"near.gdshaderinc\"\n#include \"Flipbake/Loop.hlsl\"";
    project
        .write("game/project.godot", "")
        .write(
            "game/fx/fx.gdshader",
            canvas_item(includes, "COLOR.rg = vec2(RED, LoopPhase(1.0));"),
        )
        .write("game/fx/near.gdshaderinc", "#include \"res://lib/far.gdshaderinc\"");
    for (red, level) in [("0.2", 51), ("0.4", 102)] {
        project.write("game/lib/far.gdshaderinc", format!("const float RED = {red};"));
        assert_eq!(
            color(&project, "game/fx/fx.gdshader", "time.start = 1.6"),
            [level, 153, 255, 255]
        );
    }
}

#[test]
fn a_global_uniform_has_the_projects_value_or_a_warning() {
    let project = with_shader(&canvas_item("global uniform vec4 sky;", "COLOR = sky;"));
    project.run(&["check", "fx.gdshader"]).succeeds().says("no project.godot gives `sky` a value");
    let globals =
        "[shader_globals]\nsky={\n\"type\": \"color\",\n\"value\": Color(0.2, 0.4, 0.6, 1)\n}";
    project.write("project.godot", globals);
    assert_eq!(color(&project, "fx.gdshader", ""), [51, 102, 153, 255]);
}

#[test]
fn the_period_is_found_and_the_shader_serves_as_a_texture() {
    let project = with_shader(&canvas_item("", "COLOR.r = 0.6 + 0.2 * cos(TIME * TAU / 3.0);"));
    project.bake(
        "loop",
        "effect = 'fx.gdshader'\nframe.size = 8\ntime = { duration = 'loop', fps = 2 }",
    );
    let atlas = project.png("out/loop.png");
    assert_eq!(atlas.pixels().filter(|pixel| pixel[3] > 0).count(), 6 * 8 * 8);
    project.write("plain.gdshader", "shader_type canvas_item;");
    let as_texture = "params.TEXTURE.effect = 'fx.gdshader'";
    assert_eq!(color(&project, "plain.gdshader", as_texture), [204, 255, 255, 255]);
}

#[test]
fn hints_make_the_controls() {
    let declarations = "

        /** How far it reaches. */
        uniform float edge_width : hint_range(0.0, 2.0) = 0.25;
        uniform vec3 tint : source_color = vec3(1.0, 0.0, 0.0);
        uniform int style : hint_enum(\"Soft\", \"Hard:5\") = 5;
        uniform bool flip = true;
        uniform vec2 drift = vec2(0.5, 2.0);
        uniform sampler2D screen : hint_screen_texture;";
    let project = with_shader(&canvas_item(declarations, ""));
    let listed = project.run(&["effects", "fx.gdshader"]).succeeds().stdout;
    for words in [
        "edge_width = 0.25",
        "How far it reaches.",
        "tint = \"#ff0000\"",
        "style = 5",
        "Hard",
        "flip = true",
        "drift = [0.5, 2]",
    ] {
        assert!(listed.contains(words), "expected `{words}` in:\n{listed}");
    }
    assert!(!listed.contains("screen"), "{listed}");
}
