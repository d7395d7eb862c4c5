//! What every built-in volume promises of its light.

use glam::Vec3;

use super::builtins::{distance, mean, plan};
use crate::picture::Frame;
use crate::render::Clip;
use crate::scene::{Lighting, Map};

/// Each with a frame in which it is cold smoke.
const VOLUMES: [(&str, usize); 3] = [("smoke", 1), ("explosion", 2), ("dust", 1)];

fn draw((name, index): (&str, usize), map: Map, settings: &[&str]) -> Frame {
    let maps = ["output=[{normal_map=true,emission_map=true}]"];
    let plan = plan(name, &[&maps, settings].concat());
    Clip::new(&plan.scene, map).unwrap().frame(index).unwrap().frame
}

fn lit_from(volume: (&str, usize), toward: [i32; 3], more: &[&str]) -> Frame {
    let light = format!("scene.light={{toward={toward:?},ambient=0}}");
    draw(volume, Map::Color, &[&[light.as_str()], more].concat())
}

/// How far right and up of the silhouette's middle a channel's weight lies, in pixels.
fn lean(frame: &Frame, channel: usize) -> [f32; 2] {
    let middle = |plane: &[f32], place: &dyn Fn(usize) -> f32| {
        let weighed = plane.iter().enumerate().map(|(at, weight)| weight * place(at));
        weighed.sum::<f32>() / plane.iter().sum::<f32>()
    };
    let along = |place| middle(&frame.planes[channel], place) - middle(&frame.planes[3], place);
    let (right, up) = (|at| (at % frame.width) as f32, |at| -((at / frame.width) as f32));
    [along(&right), along(&up)]
}

#[test]
fn the_side_toward_the_scenes_light_is_the_brighter() {
    for volume in VOLUMES {
        let [right, left, front, back] = [[1, 0, 0], [-1, 0, 0], [0, 0, -1], [0, 0, 1]]
            .map(|toward| lit_from(volume, toward, &[]));
        assert!(lean(&right, 0)[0] > lean(&left, 0)[0] + 0.5, "{volume:?}");
        assert!(mean(&front.planes[0]) > 1.2 * mean(&back.planes[0]), "{volume:?}");
        assert_eq!(right.planes[3], back.planes[3], "{volume:?}");
    }
}

#[test]
fn the_emission_map_holds_fire_and_no_smoke() {
    for volume in VOLUMES {
        assert!(mean(&draw(volume, Map::Color, &[]).planes[0]) > 2e-3, "{volume:?}");
        assert!(mean(&draw(volume, Map::Emission, &[]).planes[0]) < 1e-4, "{volume:?}");
    }
    let [red, _, blue, _] = draw(("explosion", 1), Map::Emission, &["params._Burn=2"]).planes;
    assert!(mean(&red) > 0.05 && mean(&red) > 3.0 * mean(&blue));
}

#[test]
fn normals_point_out_of_the_cloud() {
    for volume in VOLUMES {
        let normals = draw(volume, Map::Normal, &[]);
        assert!(lean(&normals, 0)[0] > 0.1 && lean(&normals, 1)[1] > 0.1, "{volume:?}");
        assert!(mean(&normals.planes[2]) > 0.7 * mean(&normals.planes[3]), "{volume:?}");
    }
}

#[test]
fn a_light_angle_overrules_the_scene_but_not_a_six_way_light() {
    for (volume, toward) in VOLUMES.into_iter().zip(["[1,0,-0.35]", "[1,0,-0.3]"]) {
        let angled = draw(volume, Map::Color, &["params._LightAngle=0"]);
        let placed = draw(volume, Map::Color, &[&format!("scene.light.toward={toward}")]);
        assert!(distance(&angled, &placed) < 1e-5, "{volume:?}");
        let [below, left] = [[0, -1, 0], [-1, 0, 0]]
            .map(|toward| lit_from(volume, toward, &["params._LightAngle=0"]));
        assert!(distance(&below, &left) < 1e-6, "{volume:?}");
        let six_way = |settings: &[&str]| {
            let scene = &plan(volume.0, settings).scene;
            let clip = Clip::lit(scene, Map::Color, Lighting::From(Vec3::NEG_Y)).unwrap();
            clip.frame(volume.1).unwrap().frame
        };
        assert!(distance(&six_way(&["params._LightAngle=0"]), &six_way(&[])) < 1e-6);
    }
}

#[test]
fn a_simulated_fire_takes_a_gradient_and_needs_no_light() {
    let fire = |map, setting| draw(("campfire", 1), map, &[setting]);
    let [red, green, blue, _] = fire(Map::Emission, "seed=0").planes;
    assert!(mean(&red) > mean(&green) && mean(&green) > mean(&blue));
    assert_eq!(red, fire(Map::Color, "seed=0").planes[0]);
    let gradient = "params._FireGradient={gradient=[[0,'#00f'],[1,'#00f']]}";
    let [no_red, _, blue, _] = fire(Map::Color, gradient).planes;
    assert!(mean(&no_red) < 1e-6 && (mean(&blue) - mean(&red)).abs() < 1e-4);
}
