use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

const SHOW: &str = "color = texelFetch(iChannel0, ivec2(at), 0) / 255.0;";
const COUNT: &str = "color = texelFetch(iChannel0, ivec2(at), 0) + 1.0;";

fn reading(name: &str, body: &str, buffer: &str) -> Value {
    tab(name, body, &[input(0, "buffer", buffer)])
}

/// It shows how many steps were taken.
fn counter() -> Project {
    project_with(&[reading("Image", SHOW, "Buffer A"), reading("Buffer A", COUNT, "Buffer A")])
}

#[test]
fn buffers_step_sixty_times_a_second_whatever_the_frames() {
    let project = counter();
    assert_eq!(reds(&bake(&project, "fx.json", "")), [1, 16, 31, 46]);
    assert_eq!(
        reds(&bake(&project, "fx.json", "time = { start = 2, duration = 0.04 }")),
        [121, 122, 122, 123]
    );
    assert_eq!(reds(&bake(&project, "fx.json", "time.ping_pong = true")), [1, 31, 61, 31]);
    assert_eq!(reds(&bake(&project, "fx.json", "time.start = -0.5")), [1, 1, 1, 16]);
}

#[test]
fn a_pass_sees_this_step_of_those_listed_before_it_and_the_last_of_the_others() {
    let image = reading("Image", SHOW, "Buffer B");
    let a = reading("Buffer A", COUNT, "Buffer A");
    let b = reading("Buffer B", "color = texelFetch(iChannel0, ivec2(at), 0);", "Buffer A");
    let shown =
        |tabs: [&Value; 3]| reds(&bake(&project_with(&tabs.map(Value::clone)), "fx.json", ""));
    assert_eq!(shown([&image, &a, &b]), [1, 16, 31, 46]);
    assert_eq!(shown([&image, &b, &a]), [0, 15, 30, 45]);
}

#[test]
fn a_buffer_keeps_any_float_at_any_size() {
    let store = "color = vec4(-at * 1e6, at.x < 1.0 ? 3.0 : 1.0 / iTime, -7.0);";
    let show = "vec4 kept = texelFetch(iChannel0, ivec2(at), 0);
        color = vec4(kept.xy == -at * 1e6, kept.z == 3.0 || at.x > 1.0, kept.w == -7.0, 1);";
    let project = project_with(&[reading("Image", show, "Buffer A"), tab("Buffer A", store, &[])]);
    let strip = bake(&project, "fx.json", "frame.size = [19, 35]");
    assert!(strip.pixels().all(|pixel| pixel.0 == [255; 4]));
}

#[test]
fn a_buffer_has_derivatives_mip_levels_and_wrap_modes() {
    let store = "color = vec4(at.x, dFdx(at.x * 3.0), dFdy(at.y * 5.0), 0);";
    let show = "color = vec4(textureLod(iChannel0, vec2(0), 2.0).x, texture(iChannel1, vec2(1.375)).x * 2.0, 0, 0);
        color.z = texture(iChannel1, vec2(0)).y + texture(iChannel1, vec2(0)).z; color /= 255.0;";
    let inputs = [
        with(input(0, "buffer", "Buffer A"), "filter", "mipmap"),
        with(input(1, "buffer", "Buffer A"), "wrap", "repeat"),
    ];
    let project = project_with(&[tab("Image", show, &inputs), tab("Buffer A", store, &[])]);
    assert_eq!(corners(&bake(&project, "fx.json", ""))[0], [2, 3, 8, 255]);
}

#[test]
fn a_discarded_texel_keeps_what_was_drawn_there() {
    let store = "if (iFrame > 1) discard; color = vec4(10 + iFrame);";
    let project = project_with(&[reading("Image", SHOW, "Buffer A"), tab("Buffer A", store, &[])]);
    assert_eq!(reds(&bake(&project, "fx.json", "")), [10, 11, 10, 11]);
}

#[test]
fn keys_reach_a_buffer_at_each_step() {
    let sum = "color = texelFetch(iChannel0, ivec2(at), 0) + iMouse.x;";
    let project =
        project_with(&[reading("Image", SHOW, "Buffer A"), reading("Buffer A", sum, "Buffer A")]);
    let keys = "params.iMouse = { keys = [[0, [0, 0]], [1, [4, 0]]] }";
    assert_eq!(reds(&bake(&project, "fx.json", keys)), [0, 8, 31, 69]);
}

#[test]
fn blur_crossfade_and_vectors_give_the_same_bytes_on_any_threads() {
    let project = counter();
    let more = "time = { motion_blur = 0.5, blur_samples = 2, crossfade = 0.5 }\n\
                frame.size = 16\noutput = [{ columns = 4, motion_vectors = true }]";
    run(&project, "fx.json", more).succeeds();
    // The shutter of the last frame sees steps 43 and 47.
    assert_eq!(reds(&project.png("out/toy.png"))[3], 46);
    for threads in ["1", "5"] {
        project.run(&["bake", "toy.toml", "--out", threads, "--jobs", threads]).succeeds();
        for file in ["toy.png", "toy_motion.png"] {
            assert_eq!(
                project.read(&format!("{threads}/{file}")),
                project.read(&format!("out/{file}"))
            );
        }
    }
}

#[test]
fn buffers_run_in_a_layer_and_in_a_texture() {
    let project = counter();
    project.write("show.glsl", main_image("color = texture(iChannel0, vec2(0.5));"));
    let playing = "params.iChannel0 = { effect = 'fx.json', size = 4, play = true }";
    assert_eq!(reds(&bake(&project, "show.glsl", playing)), [1, 16, 31, 46]);
    let layer = "params.iChannel0 = '#000'\nlayers.late = { effect = 'fx.json', start = 0.5 }";
    assert_eq!(reds(&bake(&project, "show.glsl", layer)), [0, 0, 1, 16]);
}

#[test]
fn a_period_is_found_through_buffers_that_repeat() {
    let duration = |image: &str, buffer: &str| {
        let project = project_with(&[
            reading("Image", image, "Buffer A"),
            reading("Buffer A", buffer, "Buffer A"),
        ]);
        run(&project, "fx.json", "time.duration = 'loop'").succeeds();
        4.0 / project.json("out/toy.json")["meta"]["flipbook"]["fps"].as_f64().unwrap()
    };
    let passed_on = duration(SHOW, "color = vec4(100.0 + 90.0 * sin(iTime * 3.0 + at.x));");
    assert!((passed_on - std::f64::consts::TAU / 3.0).abs() < 1e-3, "{passed_on}");
    let turn =
        "color = texelFetch(iChannel0, ivec2(at), 0) * (0.5 + 0.5 * sin(iTime * 12.566371));";
    let kept =
        duration(turn, "color = iFrame == 0 ? vec4(0.5) : texelFetch(iChannel0, ivec2(at), 0);");
    assert!((kept - 0.5).abs() < 1e-3, "{kept}");
    run(&counter(), "fx.json", "time.duration = 'loop'")
        .fails("its buffers build on their own past");
}

#[test]
fn only_buffers_with_a_past_are_held_to_the_limit_on_steps() {
    run(&counter(), "fx.json", "time.start = 700").fails("the limit is 36000");
    let clock = tab("Buffer A", "color = vec4(iFrame - 42000);", &[]);
    let project = project_with(&[reading("Image", SHOW, "Buffer A"), clock]);
    assert_eq!(reds(&bake(&project, "fx.json", "time.start = 700")), [0, 15, 30, 45]);
}

#[test]
fn a_long_warm_up_reports_its_steps_and_can_be_cancelled() {
    struct Impatient(AtomicUsize);
    impl flipbake::Progress for Impatient {
        fn simulate(&self, done: usize, steps: usize) {
            assert_eq!(steps, 30_000);
            self.0.store(done, Ordering::Relaxed);
        }

        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed) >= 10
        }
    }
    let (project, progress) = (counter(), Impatient(AtomicUsize::new(0)));
    let mut bake = flipbake::Bake::new([project.path("fx.json")], project.path("out"));
    bake.set("time.start", 500).unwrap().set("frame.size", 4).unwrap().run(&progress).unwrap();
    assert_eq!((progress.0.into_inner(), project.exists("out/fx.png")), (10, false));
}
