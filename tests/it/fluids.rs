//! `[fluid]` in a recipe, as a user bakes it.

use std::sync::atomic::{AtomicUsize, Ordering};

use flipbake::{Bake, Progress};

use crate::common::{Project, Run};

const SETTING: &str = "effect = 'fluid.shader'\nframe.size = 16\noutput = [{ columns = 4 }]";
const SMALL: &str = "[fluid]\ncells = 8\nsteps = 8\nwarm_up = 0.5";

fn project() -> Project {
    let project = Project::new();
    project.write("fluid.shader", include_str!("../golden/inputs/fluid.shader"));
    project
}

fn recipe(top: &str, fluid: &str) -> String {
    format!("{SETTING}\n{top}\n{SMALL}\n{fluid}")
}

fn bake(top: &str, fluid: &str) -> image::RgbaImage {
    let project = project();
    let run = project.bake("a", &recipe(top, fluid));
    assert!(!run.stderr.contains("no effect"), "{}", run.stderr);
    project.png("out/a.png")
}

fn frame(atlas: &image::RgbaImage, nth: u32) -> image::RgbaImage {
    image::imageops::crop_imm(atlas, nth % 4 * 16, nth / 4 * 16, 16, 16).to_image()
}

#[test]
fn threads_and_back_end_change_no_byte() {
    // The second frame falls between steps.
    let recipe = format!(
        "{SETTING}\ntime = {{ frames = 2, duration = 0.3, loop = false }}\n[fluid]\ncells = 16\n\
         size = [2, 2, 1]\nsteps = 10\nfloor = true\nexpansion = 1\n\
         emitters.it = {{ shape = 'box', size = [1.5, 1.5, 0.8], fuel = 1, spin = 2 }}"
    );
    let bakes = [("1", "portable"), ("2", "avx2"), ("5", "")].map(|(threads, backend)| {
        let project = project();
        let arguments = ["bake", "a.toml", "--jobs", threads, "--set", "output.format=exr"];
        Run::of(
            project.write("a.toml", &recipe).command(&arguments).env("FLIPBAKE_BACKEND", backend),
        )
        .succeeds();
        project.files("out")
    });
    assert!(bakes[0] == bakes[1] && bakes[0] == bakes[2]);
}

#[test]
fn a_moment_is_the_same_whatever_the_frames_and_however_it_is_stretched() {
    let [four, twelve] = [4, 12].map(|it| bake(&format!("time.frames = {it}"), ""));
    assert!(frame(&four, 1) == frame(&twelve, 3) && frame(&four, 1) != frame(&four, 2));
    let fed = "duration = 1\nemitters.it = { shape = 'particles', soot = 1 }\n[particles]\nbursts = [[0.3, 2]]";
    let [short, long] =
        [1, 4].map(|it| bake(&format!("time = {{ frames = 4, duration = {it} }}"), fed));
    assert!(short == long && frame(&short, 1) != frame(&short, 2));
}

#[test]
fn a_number_follows_a_parameter_and_its_keys() {
    let top = |rise: &str| format!("time.frames = 4\nparams._Rise = {rise}");
    let following = "buoyancy = { param = '_Rise', times = 2, plus = 1 }\nwind = ['_Rise', 0, 0]";
    assert!(
        bake(&top("0.5"), following) == bake("time.frames = 4", "buoyancy = 2\nwind = [0.5, 0, 0]")
    );
    let keyed = "buoyancy.keys = [[0, 1], [1, 3]]\nwind.keys = [[0, [0, 0, 0]], [1, [1, 0, 0]]]";
    assert!(bake(&top("{ keys = [[0, 0], [1, 1]] }"), following) == bake("time.frames = 4", keyed));
}

#[test]
fn a_fluid_is_a_layer_and_turns_with_its_stack() {
    let project = project();
    let layer = "effect = 'fluid.shader'\nfluid = { cells = 8, steps = 4, duration = 1.5, wind = [1, 0, 0] }";
    let stack =
        "frame.size = 16\ntime.frames = 4\noutput = [{ columns = 4 }]\nscene.directions = 2";
    project.bake("a", &format!("{stack}\n[layers.gas]\n{layer}"));
    let atlas = project.png("out/a.png");
    let (front, back) = (frame(&atlas, 0), image::imageops::flip_horizontal(&frame(&atlas, 4)));
    let apart = |other: &image::RgbaImage| {
        front.iter().zip(other.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
    };
    assert!(apart(&back) * 10 < apart(&frame(&atlas, 4)));
    assert_eq!(project.json("out/a.json")["meta"]["flipbook"]["fps"], 4.0 / 1.5);
}

#[test]
fn bad_settings_are_refused_where_they_were_written() {
    for (top, fluid, words) in [
        ("", "size = [2, 0, 2]", "`size` is 0"),
        ("", "drag = '_Ryse'", "did you mean `_Rise`"),
        ("", "emitters.a.shape = 'particles'", "no [particles]"),
        ("", "emitters.a.mesh = 'missing.obj'", "missing.obj"),
        ("", "emitters.a.fuel = -1", "`fuel` is -1"),
        ("", "[particles]", "no emitter of the fluid takes"),
        ("scene.mesh = 'cube'", "", "takes the place of the mesh"),
        ("time.duration = 100000", "", "steps, but the limit"),
    ] {
        project()
            .write("a.toml", recipe(top, fluid))
            .run(&["bake", "a.toml"])
            .fails(words)
            .says("a.toml:");
    }
    project()
        .write("a.toml", recipe("", ""))
        .run(&["bake", "a.toml", "--set", "fluid.cells=300"])
        .fails("3.4 GB");
}

/// Counts the steps that it hears of, and cancels after so many.
struct Steps(AtomicUsize, usize);

impl Progress for Steps {
    fn simulate(&self, _: usize, _: usize) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) >= self.1
    }
}

#[test]
fn baking_again_with_a_new_look_takes_no_step() {
    let project = project();
    project.write("a.toml", recipe("time.frames = 4", ""));
    let mut bake = Bake::new([project.path("a.toml")], project.path("out"));
    let mut steps_with = |key, value: u32| {
        let steps = Steps(AtomicUsize::new(0), usize::MAX);
        assert!(bake.set(key, value).unwrap().run(&steps).unwrap().is_success());
        steps.0.into_inner()
    };
    assert!(steps_with("seed", 1) > 0);
    assert_eq!(steps_with("params._Show", 2), 0);
    assert!(steps_with("seed", 2) > 0);
}

#[test]
fn a_warm_up_shows_its_progress_and_can_be_cancelled() {
    let (project, steps) = (project(), Steps(AtomicUsize::new(0), 3));
    project.write("a.toml", recipe("", "").replace("warm_up = 0.5", "warm_up = 1000"));
    Bake::new([project.path("a.toml")], project.path("out")).run(&steps).unwrap();
    assert_eq!(steps.0.into_inner(), 3);
    assert!(!project.path("out/a.png").exists());
}
