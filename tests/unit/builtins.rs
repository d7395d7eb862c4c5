//! What every built-in promises.

use std::fs;
use std::path::Path;

use super::common::{Project, shader_with, small_inputs};
use super::plan_of;
use crate::bake::Plan;
use crate::load::{Job, Library, builtins};
use crate::picture::{Frame, Strip};
use crate::recipe::Override;
use crate::render::Clip;
use crate::scene::{Control, Map};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// These show the user's mesh as it is, so nothing in them is random.
const PLAIN: [&str; 2] = ["lit", "unlit"];

fn job(target: &Path, settings: &[String]) -> Job {
    let overrides: Vec<_> = settings.iter().map(|text| Override::parse(text).unwrap()).collect();
    Library::new().jobs(target, &overrides).swap_remove(0).unwrap()
}

pub fn plan(name: &str, settings: &[&str]) -> Plan {
    let mut all = small_inputs(&format!("effect = '{name}'"));
    all.extend(["frame.size=24", "time.frames=4"].iter().chain(settings).map(|&text| text.into()));
    plan_of(&job(name.as_ref(), &all)).unwrap()
}

/// The picture `index` frames into a built-in's clip.
fn picture(name: &str, settings: &[&str], index: f64) -> Frame {
    Clip::new(&plan(name, settings).scene, Map::Color).unwrap().at(index).unwrap().frame
}

pub fn mean(plane: &[f32]) -> f32 {
    plane.iter().sum::<f32>() / plane.len() as f32
}

/// The mean difference over all channels.
pub fn distance(a: &Frame, b: &Frame) -> f32 {
    let pairs = a.planes.iter().flatten().zip(b.planes.iter().flatten());
    pairs.map(|(a, b)| (a - b).abs()).sum::<f32>() / (4 * a.width * a.height) as f32
}

#[test]
fn each_loops_exactly_or_ends_empty() {
    for name in builtins().map(|builtin| builtin.name) {
        let plan = plan(name, &[]);
        let clip = Clip::new(&plan.scene, Map::Color).unwrap();
        let at = |index| clip.unlooped(index, Strip::whole(24)).unwrap().frame;
        let empty = Frame::clear(24, 24);
        assert!(distance(&at(0.5), &empty) > 1e-3, "{name} draws nothing");
        assert!(distance(&at(0.5), &at(1.5)) > 1e-3, "{name} stands still");
        if plan.scene.timeline.looping() {
            // Just before the end, since a clock that wraps would hide a jump at the end itself.
            let jump = distance(&at(4.0 - 1e-4), &at(0.0));
            assert!(jump < 2e-4, "{name} jumps by {jump}");
        } else {
            assert!(distance(&at(3.0), &empty) < 1e-6, "{name} does not end empty");
        }
    }
}

#[test]
fn each_follows_its_seed() {
    for name in builtins().map(|builtin| builtin.name).filter(|name| !PLAIN.contains(name)) {
        let [first, second] = ["seed=1", "seed=2"].map(|seed| picture(name, &[seed], 0.75));
        assert!(distance(&first, &second) > 1e-4, "{name}");
    }
}

#[test]
fn each_is_described_and_listed() {
    let read = |path: &str| fs::read_to_string(Path::new(ROOT).join(path)).unwrap();
    let page = read("docs/effects.md");
    let size = |name| fs::metadata(format!("{ROOT}/docs/gallery/{name}.gif")).unwrap().len();
    assert!(builtins().map(|builtin| size(builtin.name)).sum::<u64>() < 5_000_000);
    assert!(builtins().count() >= 20);
    for name in builtins().map(|builtin| builtin.name) {
        assert!(read(&format!("recipes/{name}.toml")).contains(&format!("effect = \"{name}\"")));
        assert!(page.contains(&format!("`{name}`")), "{name}");
        for parameter in job(name.as_ref(), &[]).parameters() {
            let is_bounded = parameter.control != Control::Number || parameter.range.is_some();
            assert!(parameter.description.is_some(), "{name}: {}", parameter.name);
            assert!(is_bounded || parameter.hidden, "{name}: {}", parameter.name);
        }
    }
}

#[test]
fn one_colour_turns_a_whole_effect_to_ice() {
    let names_it = |(_, bytes)| String::from_utf8_lossy(bytes).contains("_Recolor (");
    let recolorable = builtins().filter(|builtin| builtin.files().any(names_it));
    let names: Vec<_> = recolorable.map(|builtin| builtin.name).collect();
    for fire in ["fire-flow", "fire-distort", "torch", "explosion", "muzzle-flash", "projectile"] {
        assert!(names.contains(&fire), "{fire}");
    }
    // `dissolve` leaves the sprite's own colours.
    for name in names.into_iter().filter(|&name| name != "dissolve") {
        let [red, green, blue, _] = picture(name, &["params._Recolor=#60c8ff"], 0.5).planes;
        assert!(mean(&blue) > 1.1 * mean(&red), "{name}");
        assert!((0..red.len()).all(|at| red[at].max(green[at]) < blue[at] + 0.02), "{name}");
    }
}

#[test]
fn unlit_shows_a_texture_times_its_colours() {
    let card =
        ["scene={mesh='quad',vertex_color='#f0f'}", "params={_MainTex='#ff0',_Color=[1,1,1,0.5]}"];
    assert_eq!(picture("unlit", &card, 0.0).pixel(12, 12), [0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn sparks_show_over_white() {
    let [_, green, _, alpha] = picture("sparks", &["frame.size=64"], 1.0).planes;
    let darkened = green.iter().zip(alpha).filter(|&(green, alpha)| alpha - green > 0.5).count();
    assert!(darkened > 200, "{darkened}");
}

#[test]
fn an_idle_shield_never_flares() {
    let swing = |hits| {
        let [calm, struck] = [0.0, 0.5].map(|index| picture("shield", &[hits], index));
        mean(&struck.planes[2]) / mean(&calm.planes[2])
    };
    assert!(swing("params._Hits=0") < 1.1 && swing("params._Hits=1") > 1.2);
}

#[test]
fn dissolve_keeps_a_sprites_shape_and_burns_to_the_clips_end() {
    // Only the bottom half of this tall sprite is solid.
    let project = Project::new();
    let sprite = project.path("tall.png");
    let solid = |_, y| image::Rgba([255u8, 255, 255, if y < 16 { 0 } else { 255 }]);
    image::RgbaImage::from_fn(16, 32, solid).save(&sprite).unwrap();
    let texture = format!("params._MainTex={{image='{}'}}", sprite.display());
    let cover = |setting, index| mean(&picture("dissolve", &[&texture, setting], index).planes[3]);
    assert!((cover("params._Stretch=false", 0.0) - 0.25).abs() < 0.01);
    assert!((cover("params._Stretch=true", 0.0) - 0.5).abs() < 0.01);
    assert!(cover("params._Embers=0", 2.5) > 0.003);
}

#[test]
fn the_planets_outline_is_round() {
    let airless = ["params._AirHeight=0", "frame.size=64", "planet.resolution=24"];
    let alpha = &picture("planet", &airless, 1.0).planes[3];
    let radius = (alpha.iter().sum::<f32>() / std::f32::consts::PI).sqrt();
    for (at, alpha) in alpha.iter().enumerate() {
        let [x, y] = [at % 64, at / 64].map(|pixel| pixel as f32 - 31.5);
        let outside = (x * x + y * y).sqrt() - radius;
        assert!(outside.abs() < 0.8 || *alpha == f32::from(outside < 0.0), "{outside}");
    }
}

#[test]
fn the_hero_explosion_opens_with_a_flash_and_ends_empty() {
    let recipe = Path::new(ROOT).join("recipes/hero-explosion.toml");
    let plan = plan_of(&job(&recipe, &["frame.size=16".into()])).unwrap();
    let clip = Clip::new(&plan.scene, Map::Color).unwrap();
    let [first, last] = [0, 63].map(|index| clip.frame(index).unwrap().frame);
    assert!(first.pixel(8, 11).iter().all(|&channel| channel > 0.9));
    assert!(distance(&last, &Frame::clear(16, 16)) < 1e-6);
}

#[test]
fn a_flames_base_never_wraps_round_to_the_top() {
    for name in ["fire-flow", "fire-distort"] {
        let solid = ["params._MainTex={color='#fff',wrap='repeat'}", "params._Offset=-0.5"];
        let plan = plan(name, &[&solid[..], &["params._Strength=0.2"]].concat());
        let frame = Clip::new(&plan.scene, Map::Color).unwrap().frame(1).unwrap().frame;
        assert_eq!([frame.pixel(12, 2)[3], frame.pixel(12, 18)[3]], [0.0, 1.0], "{name}");
    }
}

#[test]
fn the_planets_lowest_and_highest_points_take_the_gradients_two_ends() {
    let bare = [
        "params={_Clouds=0,_Grain=0,_AirColor='#0000',_BiomeTex='#0000'}",
        "params._LandTex={gradient=[[0,'#f00'],[1,'#00f']]}",
        "scene={rotation=[0,0,0],light={intensity=0,ambient=1}}",
        "planet={resolution=2,ocean=false,faces=['front']}",
        "frame={size=200,samples=1}",
    ];
    let plan = plan("planet", &bare);
    let frame = Clip::new(&plan.scene, Map::Color).unwrap().frame(0).unwrap().frame;
    for end in [&frame.planes[0], &frame.planes[2]] {
        let purest = end.iter().copied().fold(0.0, f32::max);
        // Only the one vertex has the end's colour, so only a few pixels come near it.
        assert!(purest > 0.95 && end.iter().filter(|&&value| value > 0.99).count() < 100);
    }
}

/// The red of a 16 by 16 picture of an expression in `p`, which runs over 3 by 3 cells about the origin.
fn library_values(expression: &str) -> Vec<f32> {
    let body = format!("float2 p = uv * 3 - 1.5; return float4({expression}, 0, 0, 1);");
    let project = Project::new();
    project.write("a.shader", shader_with("", "\n#include \"Flipbake/All.hlsl\"\n", &body));
    let plan = plan_of(&job(&project.path("a.shader"), &["frame.size=16".into()])).unwrap();
    let [red, ..] = Clip::new(&plan.scene, Map::Color).unwrap().frame(0).unwrap().frame.planes;
    red
}

#[test]
fn the_librarys_noises_vary_and_tile_by_their_period() {
    for noise in ["ValueNoise(", "GradientNoise(", "CellularNoise(", "Fbm(", "Turbulence("] {
        let octaves = if noise.ends_with("Noise(") { "" } else { "3," };
        for (point, period) in [("p", "float2(3, 2)"), ("float3(p, p.x)", "float3(3, 2, 5)")] {
            let [here, beyond] = [0, 1].map(|tiles| {
                let at = format!("{point} + {tiles} * {period}");
                library_values(&format!("0.5 + 0.4 * {noise}{at}, {octaves} {period}).x"))
            });
            assert!(here.iter().any(|value| (value - here[0]).abs() > 0.05), "{noise}");
            assert!(here.iter().zip(beyond).all(|(a, b)| (a - b).abs() < 1e-4), "{noise}{point}");
        }
    }
}

#[test]
fn the_librarys_shapes_and_curves_pass_through_their_landmarks() {
    let landmarks = [
        ("BoxDistance(float2(4, -6), float2(1, 2))", 5.0),
        ("BoxDistance(float2(0.5, 0), float2(1, 2))", -0.5),
        ("RingDistance(float2(3, 4), 6, 0.25)", 0.75),
        ("SegmentDistance(float2(1, 2), float2(0, 0), float2(4, 0)).y", 0.25),
        ("Rotate(float2(1, 0), 0.25).y", 1.0),
        ("Polar(float2(0, -2)).x", -0.25),
        ("OnSphere(float2(0.5, 0.5)).z", -1.0),
        ("EaseInOut(0.75, 2)", 0.875),
        ("AttackDecay(0.2, 0.2, 3)", 1.0),
        ("PingPong(1.75)", 0.5),
        ("Life(0.5, 3, 0.25).x", 0.25),
    ];
    for (call, value) in landmarks {
        let found = library_values(&format!("0.5 + 0.1 * {call}"))[0];
        assert!((10.0 * found - 5.0 - value).abs() < 1e-4, "{call}");
    }
}
