use crate::load::builtins;
use crate::recipe::{MeshChoice, OutputKind, Param, TextureOrigin};

use super::*;

fn names(jobs: &[Job]) -> Vec<&str> {
    jobs.iter().map(Job::name).collect()
}

#[test]
fn each_layer_overrides_those_before_it() {
    let project = white_project();
    project.write(
        "lib/base.toml",
        "effect = '../a.shader'\nname = 'base'\nseed = 1\n[time]\nstart = 1\nframes = 2",
    );
    let recipe = "extends = 'lib/base.toml'\nseed = 2\nframe.size = 8\n[variants.b]\nseed = 3\nframe.size = 9";
    let jobs = project.jobs(recipe, &["frame.size=16"]).unwrap();
    let seen = |job: &Job| (job.recipe.seed, job.recipe.time.start, job.recipe.frame.cell());
    assert_eq!(names(&jobs), ["fx", "fx_b"]);
    assert_eq!(
        [seen(&jobs[0]), seen(&jobs[1])],
        [(Some(2), 1.0, [16; 2]), (Some(3), 1.0, [16; 2])]
    );
}

#[test]
fn a_later_way_to_say_a_thing_puts_out_the_earlier() {
    let project = white_project();
    let recipe = format!(
        "{SMALL}time = {{ duration = 2, frames = 8, crossfade = 0.5 }}\nscene.camera.fov = 20"
    );
    let time = |settings| project.job(&recipe, settings).recipe.time;
    assert_eq!(time(&["time.fps=10"]).frame_count(), Some(20));
    assert_eq!(time(&["time={ fps = 10, frames = 5 }"]).seconds(), Some(0.5));
    assert_eq!(time(&["time.loop=false"]).crossfade, 0.0);
    assert_eq!(
        project.job(&recipe, &["scene.mesh=cube", "planet.radius=1"]).recipe.mesh,
        MeshChoice::Planet
    );
    assert!(
        project
            .job(&recipe, &["scene.camera.size=1"])
            .recipe
            .scene
            .camera
            .unwrap()
            .is_orthographic()
    );
}

#[test]
fn a_new_image_keeps_the_settings_of_the_texture_that_it_replaces() {
    let project = white_project();
    project.write("b.png", "").write(
        "base.toml",
        format!(
            "{SMALL}params._Tex = {{ effect = 'a.shader', size = 4, wrap = 'clamp', srgb = false }}"
        ),
    );
    let job = project.job("extends = 'base.toml'\nparams._Tex = 'b.png'", &[]);
    let Param::Texture(texture) = &job.recipe.params["_Tex"] else { panic!("not a texture") };
    assert!(
        !matches!(texture.origin, TextureOrigin::Effect(_))
            && texture.wrap.is_some()
            && texture.srgb == Some(false)
    );
}

#[test]
fn settings_take_bare_text_and_reach_into_lists() {
    let project = white_project();
    let settings = [
        "name=007",
        "params._Tint=#F80",
        "time.start=.5",
        "output.0.columns=2",
        "output[1].scale=2",
    ];
    let job = project.job(SMALL, &settings);
    let outputs = &job.recipe.outputs;
    assert_eq!((job.name(), job.recipe.time.start), ("007", 0.5));
    assert_eq!(
        (outputs[0].columns, outputs[1].kind, outputs[1].scale),
        (Some(2), OutputKind::Gif, Some(2))
    );
    let hash = |settings| project.job(SMALL, settings).hash();
    assert_eq!(
        hash(&[
            "frame.size=8,4",
            "keywords=_A",
            "output.engines=[unity, web]",
            "output.kind=atlas"
        ]),
        hash(&["frame.size=[8, 4]", "keywords=['_A']", "output=[{ engines = ['unity', 'web'] }]"]),
    );
}

#[test]
fn a_sweep_bakes_every_combination_and_a_new_value_changes_no_other() {
    let project = white_project();
    let sweep = |seeds| {
        let recipe = format!(
            "{SMALL}name = 's{{seed:02}}'\n[sweep]\nseed = {seeds}\nparams._Tint = ['#F00', '#0000ff']"
        );
        project.jobs(&recipe, &[]).unwrap()
    };
    let (few, more) = (sweep("[2, 3]"), sweep("{ from = 1, to = 3 }"));
    assert_eq!(names(&few), ["s02_ff0000", "s03_ff0000", "s02_0000ff", "s03_0000ff"]);
    assert_eq!(more.len(), 6);
    assert!(few.iter().all(|job| {
        more.iter().any(|other| (other.name(), other.hash()) == (job.name(), job.hash()))
    }));
}

#[test]
fn swept_values_may_be_named_and_a_setting_picks_one() {
    let project = white_project();
    let recipe = format!(
        "{SMALL}[sweep]\nseed = [1, 2]\nparams._Speed.named = {{ slow = 1, fast = 9 }}\n[variants.v]"
    );
    let jobs = project.jobs(&recipe, &["seed=7"]).unwrap();
    assert_eq!(names(&jobs), ["fx_fast_7", "fx_slow_7", "fx_v_fast_7", "fx_v_slow_7"]);
}

#[test]
fn every_built_in_is_a_recipe_by_its_name() {
    let library = Library::new();
    for builtin in builtins() {
        let job = library.jobs(builtin.name.as_ref(), &[]).remove(0).unwrap();
        assert!(
            job.name() == builtin.name
                && job.inputs.is_empty()
                && !builtin.description().is_empty()
        );
    }
}

#[test]
fn a_palette_may_be_an_image() {
    let project = white_project();
    let swatches = image::RgbImage::from_fn(4, 1, |x, _| image::Rgb([(x / 2 * 255) as u8, 0, 0]));
    swatches.save(project.path("p.png")).unwrap();
    let palette =
        |value| project.job(&format!("{SMALL}frame.palette = {value}"), &[]).recipe.frame.palette;
    assert_eq!(palette("'p.png'"), palette("['#000', '#f00']"));
}

#[test]
fn project_settings_with_no_colour_space_are_warned_of_unless_the_recipe_gives_it() {
    let project = Project::new();
    project.write("Assets/a.shader", shader("return 1;"));
    project.write("ProjectSettings/ProjectSettings.asset", b"\0\0\0\x09\xff");
    let warnings =
        |settings| plan_of(&project.job("effect = 'Assets/a.shader'", settings)).unwrap().warnings;
    assert!(warnings(&[])[0].help[0].contains("frame.color_space"));
    assert_eq!(warnings(&["frame.color_space=gamma"]), []);
}
