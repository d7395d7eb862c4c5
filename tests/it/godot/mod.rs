//! Godot's shaders and materials. The expected colours are those that Godot 4.6 draws.

mod bad_input;
mod materials;
mod shaders;
mod textures;

use image::RgbaImage;

use crate::common::Project;

fn canvas_item(declarations: &str, body: &str) -> String {
    format!("shader_type canvas_item;\n{declarations}\nvoid fragment() {{\n{body}\n}}\n")
}

/// A ShaderMaterial for `fx.gdshader`, with `parts` before its `values`.
fn material(parts: &str, values: &str) -> String {
    let shader = r#"[ext_resource type="Shader" path="res://fx.gdshader" id="1"]"#;
    format!(
        "[gd_resource type=\"ShaderMaterial\" format=3]\n{shader}\n{parts}\n\
         [resource]\nshader = ExtResource(\"1\")\n{values}\n"
    )
}

/// One frame of 8 by 8, with `more` in its recipe.
#[track_caller]
fn still(project: &Project, effect: &str, more: &str) -> RgbaImage {
    let settings = "frame.size = 8\ntime.frames = 1\noutput = [{}]";
    project.bake("still", &format!("effect = '{effect}'\n{settings}\n{more}"));
    project.png("out/still.png")
}

/// The middle of such a frame.
#[track_caller]
fn color(project: &Project, effect: &str, more: &str) -> [u8; 4] {
    still(project, effect, more)[(4, 4)].0
}
