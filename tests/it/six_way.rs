//! Six-way maps, and the Unity material that lights them, baked by flipbake itself.

use image::RgbaImage;

use crate::common::{Project, decode_srgb, shader_with};

/// A soft orange ball that drifts to the right. Its middle glows.
const BALL: &str = "float2 p = (uv - 0.5 - float2(_Drift * _Time.y, 0)) * 2.5;
    float3 normal = float3(p, -sqrt(saturate(1 - dot(p, p))));
    float3 light = _LightColor0.rgb * saturate(dot(normal, _WorldSpaceLightPos0.xyz)) + unity_AmbientSky.rgb;
    float3 glow = _Glow * float3(1, 0.4, 0.1) * (length(p) < 0.3);
    return float4(float3(0.6, 0.3, 0.15) * light * (length(p) >= 0.3 || _Glow == 0) + glow, smoothstep(1, 0.8, length(p)));";

const STILL: &str = "frame.size = 32\ntime.frames = 1";
const SIX_WAY: &str = "[[output]]\nsix_way = true";
/// As `scene.light.toward` has them: right, top, back, left, bottom and front.
const AXES: [[i32; 3]; 6] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]];

fn ball_project() -> Project {
    let project = Project::new();
    let properties = "_Glow (\"\", Float) = 0 _Drift (\"\", Float) = 0";
    let declarations = "float _Glow, _Drift; float4 _LightColor0;";
    project.write("ball.shader", shader_with(properties, declarations, BALL));
    project
}

/// The six sides of a baked atlas, each as its levels.
fn sides(project: &Project, name: &str) -> Vec<Vec<u8>> {
    let maps = ["positive", "negative"].map(|half| project.png(&format!("out/{name}_{half}.png")));
    (0..6).map(|side| maps[side / 3].pixels().map(|pixel| pixel[side % 3]).collect()).collect()
}

fn greatest_difference(a: &[u8], b: impl IntoIterator<Item = u8>) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[test]
fn each_side_is_a_bake_with_the_light_there() {
    let project = ball_project();
    let particles = "effect = 'debris'\ntime.start = 0.3\ntime.duration = 0.1";
    for effect in ["effect = 'ball.shader'", "effect = 'lit'", particles] {
        let recipe = format!("{effect}\n{STILL}\nframe.alpha = 'premultiplied'");
        project.bake("maps", &format!("{recipe}\n{SIX_WAY}"));
        for (side, toward) in sides(&project, "maps").iter().zip(AXES) {
            let light = format!("{{ toward = {toward:?}, intensity = 1, ambient = 0 }}");
            project.bake("lit", &format!("{recipe}\nscene.light = {light}\n[[output]]"));
            let lit = project.png("out/lit.png");
            let brightest = lit.pixels().map(|pixel| pixel[0].max(pixel[1]).max(pixel[2]));
            // Only the ball's camera is level, so that its up and back are the world's.
            if effect.contains("ball") || toward[0] != 0 {
                assert!(greatest_difference(side, brightest) <= 1, "{effect}: {toward:?}");
                assert!(toward[2] == 1 || side.iter().any(|&level| level > 40), "{effect}");
            }
        }
    }
}

#[test]
fn the_alphas_hold_opacity_and_emission_which_is_in_no_side() {
    let project = ball_project();
    let frame = "params._Glow = 0.5\nframe.trim = true\nframe.padding = 2";
    project.bake("fx", &format!("effect = 'ball.shader'\n{STILL}\n{frame}\n{SIX_WAY}\nscale = 2"));
    let [color, positive, negative] =
        ["", "_positive", "_negative"].map(|map| project.png(&format!("out/fx{map}.png")));
    assert!(color.pixels().zip(positive.pixels()).all(|(color, map)| color[3] == map[3]));
    let middle = color.width() / 2;
    assert_eq!(positive[(middle, middle)].0, [0, 0, 0, 255]);
    assert_eq!(negative[(middle, middle)].0, [0, 0, 0, 188]);
    assert_eq!(negative[(middle / 2, middle)][3], 0);
    // Light is spread under the clear texels beside the ball, in the padding too.
    assert!(positive[(3, middle)][3] == 0 && negative[(3, middle)][0] > 150);

    let flipbook = &project.json("out/fx.json")["meta"]["flipbook"];
    assert_eq!(flipbook["negative"]["image"], "fx_negative.png");
    assert_eq!(flipbook["six_way"]["hue"].to_string(), "[1.0,0.5,0.25]");
    assert!((flipbook["six_way"]["ambient"].as_f64().unwrap() - 1.0).abs() < 0.01);

    project.bake("house", &format!("effect = 'lit'\n{STILL}\nframe.palette = 4\n{SIX_WAY}"));
    assert!(project.png("out/house_negative.png").pixels().all(|pixel| pixel[3] == 0));
    assert!(project.json("out/house.json")["meta"]["flipbook"]["six_way"]["hue"].is_null());
}

#[test]
fn the_sides_stay_put_in_the_picture_whatever_turns() {
    let project = ball_project();
    let sphere = "effect = 'lit'\nscene.mesh = 'sphere'\nscene.spin = [0, 0, 0]";
    let bake = |recipe: &str| {
        project.bake(
            "fx",
            &format!("{STILL}\nframe.alpha = 'premultiplied'\n{recipe}\n{SIX_WAY}\ncolumns = 1"),
        );
        sides(&project, "fx")
    };
    let layer = |keys| format!("layers.ball = {{ effect = 'ball.shader', {keys} }}");
    for (plain, turned) in [
        (layer("opacity = 1"), layer("rotation = 90")),
        (layer("opacity = 1"), layer("scale = [-1, 1]")),
        (sphere.into(), format!("{sphere}\nscene.directions = 3\nscene.camera.pitch = 40")),
    ] {
        for (plain, turned) in bake(&plain).iter().zip(bake(&turned)) {
            let last = &turned[turned.len() - plain.len()..];
            let error: u32 = plain.iter().zip(last).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
            assert!(error < 2 * plain.len() as u32, "{error}");
        }
    }
}

#[test]
fn a_mip_of_the_negative_map_keeps_its_light_where_nothing_glows() {
    let project = ball_project();
    let output = "format = 'dds'\ncompression = 'none'";
    project.bake("fx", &format!("effect = 'ball.shader'\n{STILL}\n{SIX_WAY}\n{output}"));
    let dds = ddsfile::Dds::read(&*project.read("out/fx_negative.dds")).unwrap();
    let second_level = dds.data[32 * 32 * 4..].as_chunks::<4>().0;
    let [.., front, emission] = second_level[8 * 16 + 8];
    assert!(front > 190 && emission == 0, "{front}, {emission}");
}

#[test]
fn an_unlit_effect_is_a_finding_and_all_emission() {
    let project = Project::new();
    project.bake("fx", &format!("effect = 'portal'\n{STILL}\n{SIX_WAY}")).says("is unlit");
    project.run(&["check", "fx.toml"]).says("is unlit");
    assert!(sides(&project, "fx").concat().iter().all(|&level| level == 0));
    assert!(project.png("out/fx_negative.png").pixels().any(|pixel| pixel[3] > 200));
    let [positive, negative] =
        ["positive", "negative"].map(|it| project.png(&format!("out/fx_{it}.png")));
    assert!(positive.pixels().zip(negative.pixels()).all(|(it, glow)| it[3] > 0 || glow[3] == 0));
}

/// The root mean square, in levels, of premultiplied pictures.
fn error(a: &RgbaImage, b: &RgbaImage) -> f32 {
    let squares = a.iter().zip(b.iter()).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2));
    (squares.sum::<u32>() as f32 / a.len() as f32).sqrt()
}

#[test]
fn unitys_material_is_lit_as_the_effect_would_be_in_both_pipelines() {
    let light = "scene.light = { toward = [0.7, -0.5, -0.5], color = '#c0e0ff', ambient = 0.05 }";
    let ball = "effect = 'ball.shader'\nparams = { _Glow = 0.8, _Drift = 0.2 }";
    let clip = "time.duration = 1\ntime.loop = false\nframe.size = 32";
    for output in ["", "alpha = 'premultiplied'", "format = 'exr'"] {
        let project = ball_project();
        let atlas = format!("{SIX_WAY}\nmotion_vectors = true\nengines = ['unity']\n{output}");
        let frames = "time.frames = 4\ntime.include_end = false\ntime.start = -0.5";
        project.write("fx.toml", format!("{ball}\n{clip}\n{frames}\n{atlas}"));
        project.run(&["bake", "fx.toml", "--out", "Assets"]).succeeds();
        let seen = |effect: &str| {
            let frame = "time.frames = 1\nframe.samples = 1\nframe.alpha = 'premultiplied'";
            project.bake("seen", &format!("{effect}\n{clip}\n{frame}\n{light}\n[[output]]"));
            project.png("out/seen.png")
        };
        let material = "effect = 'Assets/fx_six_way.mat'";
        for pipeline in ["URP", "built-in"] {
            let on_a_frame = seen(&format!("{material}\nparams._Frame = 2"));
            let truth = seen(ball);
            assert!(decode_srgb(f32::from(truth[(22, 20)][0]) / 255.0) > 0.25);
            assert!(
                error(&on_a_frame, &truth) < 1.5,
                "{pipeline} {output}: {}",
                error(&on_a_frame, &truth)
            );

            let between = seen(&format!("{material}\nparams._Frame = 2.5"));
            let truth = seen(&format!("{ball}\ntime.start = 0.125"));
            assert!(
                error(&between, &truth) < error(&on_a_frame, &truth) / 2.0,
                "{pipeline} {output}"
            );

            // With the first SubShader meant for another pipeline, the second is drawn.
            let shader = project.text("Assets/fx_six_way.shader");
            project.write("Assets/fx_six_way.shader", shader.replace("\"Universal", "\"HD"));
        }
    }
}
