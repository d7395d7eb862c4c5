use image::{Rgba, RgbaImage};

use super::{canvas_item, material, still};
use crate::common::Project;

const PARTS: &str = r#"
[sub_resource type="Curve" id="Curve"]
_data = [Vector2(0.1, 0.2), 0.0, 3.0, 0, 0, Vector2(0.5, 0.9), -1.0, -2.0, 0, 0, Vector2(0.9, 0.4), 2.0, 0.0, 0, 0]
[sub_resource type="Gradient" id="Gradient"]
offsets = PackedFloat32Array(0.1, 0.8, 0.4, 0.95)
colors = PackedColorArray(1, 0.2, 0, 1, 0.1, 0.3, 1, 0.5, 0, 0.9, 0.2, 1, 1, 1, 0.6, 0)
{gradient}
[sub_resource type="FastNoiseLite" id="Noise"]
frequency = 0.03
{noise}
"#;

/// Three texels of a texture of `class`. `part` goes to its gradient and its noise, which each take
/// their own. A 3D texture's 16 slices are laid out 4 by 4.
fn texels(class: &str, own: &str, part: &str) -> [u32; 3] {
    let (sampler, at) = match class {
        "NoiseTexture3D" => (
            "sampler3D",
            "vec3(fract(UV * 4.0), dot(floor(UV * 4.0), vec2(1.0, 4.0)) / 16.0 + 0.03)",
        ),
        _ => ("sampler2D", "UV"),
    };
    let (declaration, body) = (
        format!("uniform {sampler} t : filter_nearest;"),
        format!("COLOR.rgb = texture(t, {at}).rgb;"),
    );
    let parts = PARTS.replace("{gradient}", part).replace("{noise}", part);
    let links = r#"noise = SubResource("Noise") gradient = SubResource("Gradient") curve = SubResource("Curve")"#;
    let parts = format!("{parts}[sub_resource type=\"{class}\" id=\"T\"]\n{links}\n{own}");
    let project = Project::new();
    project.write("fx.gdshader", canvas_item(&declaration, &body));
    project.write("fx.tres", material(&parts, "shader_parameter/t = SubResource(\"T\")"));
    project.bake("fx", "effect = 'fx.tres'\nframe.size = 128\ntime.frames = 1\noutput = [{}]");
    let picture = project.png("out/fx.png");
    [(10, 20), (66, 67), (100, 70)].map(|at| u32::from_be_bytes(picture[at].0) >> 8)
}

#[test]
fn noise_is_godots() {
    let flat =
        |own, part| texels("NoiseTexture2D", &format!("width = 128 height = 128 {own}"), part);
    assert_eq!(flat("seamless = true", ""), [0x878787, 0x8e8e8e, 0x505050]);
    assert_eq!(flat("normalize = false invert = true", ""), [0x616161, 0x5d5d5d, 0x7a7a7a]);
    assert_eq!(
        flat("as_normal_map = true bump_strength = 12.0 seamless = true", ""),
        [0xcba3df, 0x9558f6, 0x7a32e5]
    );
    let warp = "domain_warp_enabled = true domain_warp_type = 2 offset = Vector3(5, -30, 2)";
    assert_eq!(flat("", warp), [0x949494, 0x939393, 0x646464]);
    let volume = "width = 32 height = 32 depth = 16 seamless = true";
    assert_eq!(texels("NoiseTexture3D", volume, "noise_type = 1"), [0x4d4d4d, 0x555555, 0x232323]);
}

#[test]
fn gradients_and_curves_are_godots() {
    let cubic_oklab = "interpolation_mode = 2 interpolation_color_space = 2";
    assert_eq!(
        texels("GradientTexture1D", "width = 128", cubic_oklab),
        [0xff3300, 0x00cc93, 0x124dfe]
    );
    let rings = "fill = 1 repeat = 2 fill_from = Vector2(0.4, 0.45) fill_to = Vector2(0.63, 0.3)";
    assert_eq!(texels("GradientTexture2D", rings, ""), [0x01dd3e, 0x08b673, 0x07b96e]);
    assert_eq!(texels("CurveTexture", "", ""), [0x333333, 0xdbdbdb, 0x565656]);
}

#[test]
fn an_imported_images_colours_spread_four_texels_into_its_clear_parts() {
    let project = Project::new();
    let image =
        RgbaImage::from_fn(8, 8, |x, _| Rgba(if x == 0 { [200, 0, 0, 255] } else { [0; 4] }));
    image.save(project.path("a.png")).unwrap();
    project.write("a.png.import", "[params]\nprocess/fix_alpha_border=true");
    project.write("fx.gdshader", canvas_item("", "COLOR.a = 1.0;"));
    let picture = still(&project, "fx.gdshader", "params.TEXTURE = 'a.png'");
    assert_eq!([picture[(4, 0)][0], picture[(5, 0)][0]], [200, 0]);
}

#[test]
fn a_recipe_can_name_a_resource_within_a_file_such_as_an_embedded_image() {
    let project = Project::new();
    project.write("fx.gdshader", canvas_item("", ""));
    for bytes in ["1, 2, 3", "\"AQID\""] {
        let scene = format!(
            r#"[sub_resource type="Image" id="I"]
            data = {{ "data": PackedByteArray({bytes}), "format": "RGB8", "width": 1, "height": 1, "mipmaps": false }}
            [sub_resource type="ImageTexture" id="T"]
            image = SubResource("I")"#
        );
        let picture =
            still(project.write("a.tscn", scene), "fx.gdshader", "params.TEXTURE = 'a.tscn::T'");
        assert_eq!(picture[(0, 0)].0, [1, 2, 3, 255]);
    }
}
