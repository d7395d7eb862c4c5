use super::{canvas_item, material};
use crate::common::Project;

#[track_caller]
fn refuses(file: &str, text: &str, words: &str, place: &str) {
    let project = Project::new();
    project.write("fx.gdshader", canvas_item("uniform sampler2D t;", "")).write(file, text);
    project.run(&["bake", file]).fails(words).says(&format!("{file}:{place}"));
}

#[test]
fn other_shader_types_and_godot_3_are_refused_by_name() {
    for (text, words, place) in [
        ("shader_type particles;", "a `particles` shader", "1:13"),
        ("shader_type sky;\nvoid sky() { COLOR = EYEDIR; }", "a `sky` shader", "1:13"),
        ("void fragment() {}", "no `shader_type`", "1:1"),
        ("shader_type spatial;\nrender_mode unshadd;", "did you mean `unshaded`?", "2:13"),
        (&canvas_item("uniform vec4 a : hint_color;", ""), "Godot 4 has `source_color`", "2:18"),
        (&canvas_item("", "COLOR = texture(SCREEN_TEXTURE, UV);"), "is Godot 3's", "4:17"),
    ] {
        refuses("a.gdshader", text, words, place);
    }
    refuses("a.shader", &canvas_item("", ""), "this is a Godot 3 shader", "1:13");
}

#[test]
fn a_fault_in_an_embedded_shader_points_into_the_material() {
    let text = r#"[gd_resource type="Shader"]
[resource]
code = "shader_type canvas_item;
/* \"a\" */ void fragment() { COLOR = tnit; }""#;
    refuses("a.tres", text, "`tnit`", "4:39");
}

#[test]
fn a_broken_resource_is_refused_at_its_place() {
    let texture = |class: &str, properties: &str| {
        let part = format!("[sub_resource type=\"{class}\" id=\"T\"]\n{properties}");
        material(&part, "shader_parameter/t = SubResource(\"T\")")
    };
    let noise = "noise = SubResource(\"N\")\nwidth = 16384\nheight = 16384\n\
                 [sub_resource type=\"FastNoiseLite\" id=\"N\"]";
    for (text, words, place) in [
        (material("", "a = Color(1, 2"), "expected `,` or `)`", "6:"),
        (material("", "<<<<<<< HEAD"), "expected a name, `=` and a value", "6:"),
        (material("", "shader_parameter/t = SubResource(\"X\")"), "the id `X`", "6:22"),
        (texture("NoiseTexture2D", noise), "past the limit", "3:1"),
        (texture("CurveTexture", "curve = SubResource(\"T\")"), "expected a Curve", "4:9"),
        (texture("AtlasTexture", "atlas = SubResource(\"T\")"), "more than 8", "7:22"),
        ("[gd_resource type=\"StandardMaterial3D\"]\n[resource]".into(), "Convert to", "2:1"),
    ] {
        refuses("a.tres", &text, words, place);
    }
}
