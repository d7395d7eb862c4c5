use super::*;

/// `a.shader` is `_Tint` with its alpha; `clock.shader` shows its time in red; `uv.shader` shows
/// its UVs, and in blue how far across its own picture each pixel is.
fn stack_project() -> Project {
    let project = project("_Tint (\"\", Vector) = (1,1,1,1)", "float4 _Tint;", "return _Tint;");
    project.write("clock.shader", shader("return float4(_Time.y, 0, 0, 1);"));
    let uv = shader("return float4(uv, pixel.x / _ScreenParams.x, 1);");
    project.write(
        "uv.shader",
        uv.replace("uv : TEXCOORD0) :", "uv : TEXCOORD0, float4 pixel : SV_POSITION) :"),
    );
    project
}

impl Project {
    fn try_stack(&self, recipe: &str) -> Result<Vec<Frame>> {
        self.write("tiny.toml", "frame.size = 8\ntime.frames = 4");
        let scene =
            plan_of(&self.jobs(&format!("extends = 'tiny.toml'\n{recipe}"), &[])?[0])?.scene;
        let clip = Clip::new(&scene, Map::Color)?;
        (0..scene.timeline.frames()).map(|index| Ok(clip.frame(index)?.frame)).collect()
    }

    #[track_caller]
    fn stack(&self, recipe: &str) -> Vec<Frame> {
        self.try_stack(recipe).unwrap()
    }
}

fn tinted(name: &str, tint: &str, more: &str) -> String {
    format!("[layers.{name}]\neffect = 'a.shader'\nparams._Tint = {tint}\n{more}\n")
}

#[test]
fn one_layer_is_its_effect_alone() {
    let project = stack_project();
    for effect in ["uv.shader", "torch", "impact"] {
        let alone = project.stack(&format!("effect = '{effect}'\nframe.size = [12, 20]"));
        assert!(
            alone
                == project
                    .stack(&format!("layers.only.effect = '{effect}'\nframe.size = [12, 20]")),
            "{effect}"
        );
    }
}

#[test]
fn layers_are_drawn_as_written_and_keep_the_alpha_promise() {
    let project = stack_project();
    let (red, blue) =
        (tinted("z", "[1, 0, 0, 0.5]", ""), |more| tinted("a", "[0, 0, 1, 0.5]", more));
    for (more, expected) in [
        ("", [0.25, 0.0, 0.5, 0.75]),
        ("order = -1", [0.5, 0.0, 0.25, 0.75]),
        ("opacity = 0.5", [0.375, 0.0, 0.25, 0.625]),
        ("blend = 'add'", [0.5, 0.0, 0.5, 0.5]),
        ("blend = 'multiply'", [0.25, 0.0, 0.0, 0.75]),
        ("blend = 'erase'", [0.25, 0.0, 0.0, 0.25]),
    ] {
        assert_near(project.stack(&format!("{red}{}", blue(more)))[0].pixel(3, 3), &expected);
    }
    // An override keeps a layer's place, and `effect` is at the back.
    project.write("base.toml", format!("effect = 'clock.shader'\n{red}{}", blue("")));
    let overridden = "effect = 'base.toml'\nlayers.z.params._Tint = [0, 1, 0, 0.5]";
    assert_near(project.stack(overridden)[2].pixel(3, 3), &[0.125, 0.25, 0.5, 1.0]);
}

#[test]
fn a_shader_that_multiplies_tints_the_layers_behind_it() {
    let project = stack_project();
    let filter = shader("return float4(1, 0.5, 0, 1);")
        .replace("SrcAlpha OneMinusSrcAlpha", "DstColor Zero");
    project.write("filter.shader", filter);
    let frames = project.stack(&format!(
        "{}[layers.b]\neffect = 'filter.shader'",
        tinted("a", "[0.5, 0.5, 0.5, 1]", "")
    ));
    assert_near(frames[0].pixel(0, 0), &[0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn a_layer_is_shaded_where_it_lands() {
    let project = stack_project();
    let placed = |keys: &str| project.stack(&format!("[layers.a]\neffect = 'uv.shader'\n{keys}"));
    let corner = &placed("scale = 0.5\nposition = [0.25, 0.25]")[0];
    assert_near(corner.pixel(4, 3), &[0.125, 0.125, 0.125, 1.0]);
    assert_eq!([corner.pixel(3, 3), corner.pixel(4, 4)], [[0.0; 4]; 2]);
    assert_near(placed("scale = 64")[0].pixel(4, 3), &[0.501, 0.501, 0.501, 1.0]);
    assert_near(placed("rotation = 90")[0].pixel(0, 0), &[0.9375, 0.9375, 0.9375, 1.0]);
    assert_near(placed("scale = [-1, 1]")[0].pixel(0, 7), &[0.9375, 0.0625, 0.9375, 1.0]);
    let moving = placed("scale = 0.25\nposition = { keys = [[0, [-0.375, 0]], [1, [0.625, 0]]] }");
    for (index, frame) in moving.iter().enumerate() {
        let covered = (0..8).filter(|&x| frame.pixel(x, 4)[3] > 0.0);
        assert_eq!(covered.collect::<Vec<_>>(), [2 * index, 2 * index + 1]);
    }
    // Nested, and of another shape.
    project.write(
        "tall.toml",
        "frame.size = [2, 4]\nlayers.a = { effect = 'uv.shader', scale = [1, 0.5] }",
    );
    let nested = &project.stack("layers.b = { effect = 'tall.toml', position = [-0.25, 0] }")[0];
    assert_near(nested.pixel(0, 5), &[0.125, 0.125, 0.125, 1.0]);
    assert_eq!(nested.planes[3].iter().sum::<f32>(), 16.0);
}

#[test]
fn a_loop_repeats_a_one_shot_goes_and_an_effect_with_no_length_runs_on() {
    let project = stack_project();
    let reds = |keys: &str| {
        let frames = project.stack(&format!("time = {{ duration = 2, frames = 8 }}\n[layers.a]\neffect = 'clock.shader'\nframe.hdr = true\n{keys}"));
        frames
            .iter()
            .map(|frame| frame.pixel(0, 0))
            .map(|it| it[0] + it[3] - 1.0)
            .collect::<Vec<_>>()
    };
    assert_near(reds(""), &[0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75]);
    assert_near(reds("start = 0.5\nduration = 0.5"), &[-1.0, -1.0, 0.0, 0.5, 0.0, 0.5, 0.0, 0.5]);
    assert_near(
        reds("start = 0.25\nduration = 1\ntime.loop = false"),
        &[-1.0, 0.0, 0.25, 0.5, 0.75, -1.0, -1.0, -1.0],
    );
}

#[test]
fn a_stack_takes_its_length_from_its_layers() {
    let project = stack_project();
    project.write("wave.shader", shader("return float4(frac(_Time.y / 0.75), 0, 0, 1);"));
    let length = |recipe: &str| {
        let timeline = &plan_of(&project.job(&format!("frame.size = 8\n{recipe}"), &[]))
            .unwrap()
            .scene
            .timeline;
        (timeline.duration(), timeline.looping())
    };
    let loops =
        "layers.a = { effect = 'a.shader', duration = 0.5 }\nlayers.b.effect = 'wave.shader'";
    assert_eq!(length(loops), (1.5, true));
    let once = format!("{loops}\nlayers.c = {{ effect = 'impact', start = 1.5 }}");
    assert_eq!(length(&once), (2.0, false));
    assert_eq!(length(&format!("{once}\ntime.duration = 'loop'")), (3.0, true));
}

#[test]
fn a_layers_files_and_keys_reach_the_hash() {
    let project = stack_project();
    let recipe = "layers.a.effect = 'clock.shader'\nlayers.b.effect = 'a.shader'";
    let before = project.job(recipe, &[]);
    for setting in
        ["layers.a.hue=1", "layers.a.order=5", "layers.b.params._Tint=0", "layers.a.start=0.1"]
    {
        assert_ne!(project.job(recipe, &[setting]).hash(), before.hash(), "{setting}");
    }
    assert!(before.inputs.contains(&project.path("clock.shader")));
    project.write("clock.shader", shader("return 0;"));
    assert_ne!(project.job(recipe, &[]).hash(), before.hash());
}

#[test]
fn a_fluid_in_a_layer_is_not_counted_as_a_mesh() {
    let job = stack_project().job("layers.a.fluid.cells = 16", &[]);
    assert_eq!((job.mesh_bytes(), job.fluid_bytes() > 0), (0, true));
}

#[test]
fn a_bad_layer_is_named() {
    let project = stack_project();
    project.write("loop.toml", "layers.again.effect = 'sub/../loop.toml'").write("sub/.keep", "");
    project.write("me.toml", "effect = 'me.toml'");
    let deep = "layers.a.".repeat(9) + "effect = 'a.shader'";
    for (recipe, words) in [
        ("effect = 'loop.toml'", "loop.toml includes itself"),
        ("layers.a.effect = 'me.toml'", "me.toml includes itself"),
        ("layers.a = { effect = 'a.shader', opacty = 1 }", "did you mean `opacity`?"),
        ("layers.a = { effect = 'a.shader', opacity = 2 }", "limits are 0 and 1"),
        ("layers.a = { effect = 'a.shader', output = [] }", "cannot be set in a layer"),
        ("layers.a.opacity = 1", "names no `effect`"),
        ("layers.a = 'torch'", "expected a table"),
        ("effect = 'a.shader'\nopacity = 1", "in a layer"),
        (&deep, "nested 8 deep"),
    ] {
        let message = project.try_stack(recipe).expect_err(recipe).to_string();
        assert!(message.contains(words), "{words} in\n{message}");
    }
}

#[test]
fn a_texture_plays_with_the_clip() {
    let project = project("", "sampler2D _T;", "return tex2D(_T, uv);");
    project.write("saw.shader", shader("return float4(frac(_Time.y * 2), 0, 0, 1);"));
    project.write("once.toml", "effect = 'saw.shader'\ntime = { duration = 0.375, loop = false }");
    let reds =
        |keys: &str| project.reds(&format!("time.frames = 8\nparams._T = {{ size = 2, {keys} }}"));
    assert_near(reds("effect = 'saw.shader', time = 0.125"), &[0.25; 8]);
    assert_near(
        &reds("effect = 'saw.shader', play = true, time = 0.125")[..5],
        &[0.25, 0.5, 0.75, 0.0, 0.25],
    );
    assert_near(
        &reds("effect = 'once.toml', play = true")[..6],
        &[0.0, 0.25, 0.5, 0.75, 0.75, 0.75],
    );
    let seeks = "frame.size = 4\ntime.duration = 'loop'\nparams._T = { effect = 'saw.shader', size = 2, play = true }";
    assert_eq!(
        plan_of(&project.job(&format!("{SMALL}{seeks}"), &[])).unwrap().scene.timeline.duration(),
        0.5
    );
}
