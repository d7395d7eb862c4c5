use super::*;

fn bake_plain(code: &str, more: &str) -> RgbaImage {
    bake(Project::new().write("fx.frag", code), "fx.frag", more)
}

#[test]
fn old_and_new_glsl_get_the_viewers_uniforms_and_uvs() {
    let declarations = "uniform float u_time; uniform vec2 u_resolution, u_mouse;";
    let color = "vec4(v_texcoord * 8.0 + u_mouse, u_time * 4.0 + u_resolution.x, 0) / 255.0";
    let old = format!(
        "#ifdef GL_ES\nprecision mediump float;\n#endif\n{declarations} varying vec2 v_texcoord;
        void main() {{ gl_FragColor = {color}; }}"
    );
    let new = format!(
        "#version 330 core\n{declarations} in vec2 v_texcoord; layout(location = 0) out vec4 result;
        void main() {{ result = {color}; }}"
    );
    for code in [old, new] {
        assert_eq!(corners(&bake_plain(&code, "")), [4, 5, 6, 7].map(|blue| [1, 7, blue, 255]));
    }
}

#[test]
fn any_uniform_is_a_parameter() {
    let code = "uniform float u_gain = 0.2; // How bright it is
        uniform vec3 u_color; uniform bool u_on; uniform float u_levels[2] = float[](0.0, 0.4);
        void main() { gl_FragColor = vec4(u_gain, u_color.g, u_on ? 1.0 : u_levels[1], 1); }";
    assert_eq!(corners(&bake_plain(code, ""))[0], [51, 0, 102, 255]);
    let params = "params = { u_gain = 0.4, u_color = '#008000', u_on = true }";
    assert_eq!(corners(&bake_plain(code, params))[0], [102, 128, 255, 255]);

    let listed =
        Project::new().write("fx.frag", code).run(&["effects", "fx.frag"]).succeeds().stdout;
    assert!(listed.contains("u_gain = 0.2") && listed.contains("How bright it is"), "{listed}");
    assert!(!listed.contains("iTime") && !listed.contains("iChannel0"), "{listed}");
}

#[test]
fn a_texture_comes_with_its_size_and_includes_are_inputs() {
    let project = Project::new();
    RgbaImage::from_pixel(3, 5, [128; 4].into()).save(project.path("grey.png")).unwrap();
    project.write(
        "fx.frag",
        "#include \"lib/level.glsl\"\nuniform sampler2D u_tex0; uniform vec2 u_tex0Resolution;
        void main() { gl_FragColor = vec4(texture2D(u_tex0, vec2(0.5)).r, u_tex0Resolution.y / 255.0, LEVEL, 1); }",
    );
    for (level, stored) in [(0.2, 51), (0.4, 102)] {
        project.write("lib/level.glsl", format!("#define LEVEL {level}"));
        assert_eq!(
            corners(&bake(&project, "fx.frag", "params.u_tex0 = 'grey.png'"))[0],
            [128, 5, stored, 255]
        );
    }
    run(&project, "fx.frag", "").succeeds().says("`u_tex0` of fx.frag is not given");
}

#[test]
fn our_library_gets_the_time_and_the_seed() {
    let code = "#include \"flipbake/All.hlsl\"
        void main() { gl_FragColor = vec4(LoopPhase(0.8), _Seed / 255.0, 0, 1); }";
    let strip = bake_plain(code, "seed = 7");
    assert_eq!(corners(&strip), [0, 51, 102, 153].map(|red| [red, 7, 0, 255]));
}

#[test]
fn a_file_draws_its_own_buffers_under_macros() {
    let code = "uniform sampler2D u_doubleBuffer0;
        void main() {
            gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5));
        #ifdef DOUBLE_BUFFER_0
            gl_FragColor += 1.0 / 255.0;
        #endif
        }";
    assert_eq!(reds(&bake_plain(code, "")), [1, 16, 31, 46]);
}
