use image::{Rgba, RgbaImage};

use super::{canvas_item, color, material};
use crate::common::Project;

#[test]
fn values_of_every_shape_reach_the_shader_and_a_recipe_overrides_them() {
    let declarations =
        "uniform vec3 tints[2] : source_color; uniform mat3 turn; uniform bvec2 flags;
        uniform float stale = 1.0;";
    let body = "COLOR = vec4(tints[1].g, turn[1].x, flags.y && !flags.x ? 0.6 : 0.0, stale);";
    let values = "shader_parameter/tints = PackedColorArray(1, 1, 1, 1, 0, 0.2, 0, 1)
        shader_param/turn = Basis(1, 0.4, 0, 0, 1, 0, 0, 0, 1)
        shader_parameter/flags = 2
        shader_parameter/stale = Vector2(0, 0)
        shader_parameter/gone = null";
    let project = Project::new();
    project.write("fx.gdshader", canvas_item(declarations, body));
    project.write("fx.tres", material("", values));
    assert_eq!(color(&project, "fx.tres", ""), [51, 102, 153, 255]);
    assert_eq!(color(&project, "fx.tres", "params.flags = [1, 1]"), [51, 102, 0, 255]);
}

#[test]
fn a_visual_shader_gives_its_code_and_its_nodes_textures() {
    let project = Project::new();
    RgbaImage::from_pixel(2, 2, Rgba([10, 20, 30, 255])).save(project.path("dark.png")).unwrap();
    let graph = r#"[gd_resource type="VisualShader" format=3]
        [ext_resource type="Texture2D" path="dark.png" id="1"]
        [sub_resource type="VisualShaderNodeTexture" id="Node"]
        texture = ExtResource("1")
        [resource]
        code = "shader_type canvas_item;
        uniform sampler2D tex_frg_2; // \"quoted\"
        void fragment() { COLOR = texture(tex_frg_2, UV); }"
        nodes/fragment/2/node = SubResource("Node")"#;
    assert_eq!(color(project.write("fx.tres", graph), "fx.tres", ""), [10, 20, 30, 255]);
}

#[test]
fn a_moved_file_is_found_by_its_uid() {
    let project = Project::new();
    project
        .write("project.godot", "")
        .write("moved/fx.gdshader", canvas_item("", "COLOR.r = 0.0;"))
        .write("moved/fx.gdshader.uid", "uid://abc\n")
        .write("fx.tres", material("", "").replace("path=", "uid=\"uid://abc\" path="));
    assert_eq!(color(&project, "fx.tres", ""), [0, 255, 255, 255]);
}

#[test]
fn an_array_of_samplers_takes_an_image_that_was_made_unique() {
    let project = Project::new();
    RgbaImage::from_pixel(2, 2, Rgba([10, 20, 30, 255])).save(project.path("a-b.png")).unwrap();
    let copy = "res://.godot/imported/a-b.png-0123abcd";
    let part = format!(
        "[sub_resource type=\"CompressedTexture2D\" id=\"T\"]\nload_path = \"{copy}.ctex\""
    );
    let body = "COLOR = texture(maps[int(UV.x * 2.0)], UV);";
    project
        .write("project.godot", "")
        .write("a-b.png.import", format!("[remap]\npath.s3tc=\"{copy}.s3tc.ctex\""))
        .write("fx.gdshader", canvas_item("uniform sampler2D maps[2];", body))
        .write("fx.tres", material(&part, "shader_parameter/maps = [null, SubResource(\"T\")]"));
    assert_eq!(color(&project, "fx.tres", ""), [10, 20, 30, 255]);
}

#[test]
fn a_change_to_any_input_bakes_again() {
    let project = Project::new();
    let declarations = "uniform sampler2D image; uniform sampler2D ramp;";
    let body = "COLOR = vec4(texture(image, UV).rg, texture(ramp, UV).b, 1.0);";
    let parts = r#"[ext_resource type="Texture2D" path="res://image.png" id="2"]
        [ext_resource type="Gradient" path="res://ramp.tres" id="3"]
        [sub_resource type="GradientTexture1D" id="Ramp"]
        gradient = ExtResource("3")"#;
    let values = "shader_parameter/image = ExtResource(\"2\")\nshader_parameter/ramp = SubResource(\"Ramp\")";
    let ramp = |blue| {
        format!(
            "[gd_resource type=\"Gradient\"]\n[resource]\ncolors = PackedColorArray(0, 0, {blue}, 1)"
        )
    };
    let paint =
        |red| RgbaImage::from_pixel(1, 1, Rgba([red, 5, 0, 255])).save(project.path("image.png"));
    project.write("fx.gdshader", canvas_item(declarations, body));
    project.write("fx.tres", material(parts, values)).write("ramp.tres", ramp(0.2));
    paint(10).unwrap();
    assert_eq!(color(&project, "fx.tres", ""), [10, 5, 51, 255]);
    project.run(&["bake", "still.toml"]).succeeds().says("1 up to date");

    paint(20).unwrap();
    assert_eq!(color(&project, "fx.tres", ""), [20, 5, 51, 255]);
    project.write("ramp.tres", ramp(0.4));
    assert_eq!(color(&project, "fx.tres", ""), [20, 5, 102, 255]);
    project.write("image.png.import", "[params]\nprocess/normal_map_invert_y=true");
    assert_eq!(color(&project, "fx.tres", ""), [20, 250, 102, 255]);
    project.write("project.godot", "[rendering]\nviewport/hdr_2d=true");
    assert_eq!(color(&project, "fx.tres", ""), [79, 253, 170, 255]);
}

#[test]
fn a_texture_that_cannot_be_had_is_an_error_until_the_recipe_gives_one() {
    let project = Project::new();
    project
        .write("fx.gdshader", canvas_item("uniform sampler2D view;", "COLOR = texture(view, UV);"));
    for (part, link, words) in [
        ("[sub_resource type=\"ViewportTexture\" id=\"2\"]", "SubResource", "while the game runs"),
        (
            "[ext_resource path=\"res://gone.png\" id=\"2\"]",
            "ExtResource",
            "cannot find res://gone.png",
        ),
    ] {
        project.write("fx.tres", material(part, &format!("shader_parameter/view = {link}(\"2\")")));
        project.run(&["bake", "fx.tres"]).fails(words).says("fx.tres:3:").says("params.view=IMAGE");
        assert_eq!(color(&project, "fx.tres", "params.view = '#102030'"), [16, 32, 48, 255]);
    }
}
