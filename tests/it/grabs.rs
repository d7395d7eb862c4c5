//! `GrabPass`: what it sees of earlier passes, of layers and of the backdrop.

use crate::common::Project;
use crate::unity::assert_draws;

/// Each step is a `GrabPass`, or the colour that a pass returns. `at` is on the screen.
fn shader(steps: &[&str]) -> String {
    let step = |step: &&str| match step.starts_with("GrabPass") {
        true => step.to_string(),
        false => format!(
            "Pass {{ CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 frag(float2 at : TEXCOORD0) : SV_Target {{ return {step}; }}
            ENDCG }}\n"
        ),
    };
    format!(
        "Shader \"G\" {{ SubShader {{ Blend SrcAlpha OneMinusSrcAlpha
        CGINCLUDE
        #include \"UnityCG.cginc\"
        sampler2D _GrabTexture, _Named; float4 _GrabTexture_TexelSize;
        float4 vert(float4 p : POSITION, out float2 at : TEXCOORD0) : SV_POSITION {{
            p = UnityObjectToClipPos(p);
            at = ComputeGrabScreenPos(p).xy / p.w;
            return p;
        }}
        ENDCG
        {} }} }}",
        steps.iter().map(step).collect::<String>()
    )
}

const GRAB: &str = "GrabPass {}";
const NAMED: &str = "GrabPass { \"_Named\" }";
const BLUE: &str = "scene.backdrop = '#00f'";

#[test]
fn each_grab_sees_the_passes_before_it_over_the_backdrop() {
    let turn = "float4(tex2D(_GrabTexture, at).brg, 1)";
    let half_red = "float4(1, 0, 0, 0.25)";
    assert_draws(&shader(&[half_red, GRAB, turn]), BLUE, [0.75, 0.25, 0.0, 1.0]);
    assert_draws(&shader(&[GRAB, turn, GRAB, turn]), BLUE, [0.0, 1.0, 0.0, 1.0]);
    let own = format!("{BLUE}\nparams._GrabTexture = '#0f0'");
    assert_draws(&shader(&[half_red, GRAB, turn]), &own, [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_named_grab_is_taken_once_and_outlasts_others() {
    let both = "float4(tex2D(_Named, at).r, tex2D(_GrabTexture, at).g, 0, 1)";
    let steps = ["float4(1, 0, 0, 1)", NAMED, "float4(0, 1, 0, 1)", NAMED, GRAB, both];
    assert_draws(&shader(&steps), BLUE, [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_grab_is_upright_and_has_a_texel_for_each_pixel() {
    let shifted = "tex2D(_GrabTexture, at + float2(2, -3) * _GrabTexture_TexelSize.xy)";
    let expected = [6.5 / 9.0, 1.5 / 9.0, 0.0, 1.0];
    assert_draws(&shader(&["float4(at, 0, 1)", GRAB, shifted]), BLUE, expected);
}

#[test]
fn a_layer_grabs_the_layers_behind_it_wherever_it_is_placed() {
    let project = Project::new();
    project.write("ramp.shader", shader(&["float4(at, 0, 1)"]));
    project.write("glass.shader", shader(&[GRAB, "float4(tex2D(_GrabTexture, at).rg, 1, 1)"]));
    project.bake(
        "a",
        "time.frames = 1\nframe = { size = 32, samples = 1, color_space = 'gamma' }
        output = [{ kind = 'atlas' }]
        layers.ramp.effect = 'ramp.shader'
        layers.glass = { effect = 'glass.shader', scale = 0.5, rotation = 30, position = [0.1, 0.1] }",
    );
    let picture = project.png("out/a.png");
    assert_eq!([picture[(19, 13)][2], picture[(3, 28)][2]], [255, 0]);
    for (x, y, pixel) in picture.enumerate_pixels() {
        let ramp = [x, 31 - y].map(|at| (8 * at + 4) as u8);
        assert!((0..2).all(|at| pixel[at].abs_diff(ramp[at]) <= 4), "{pixel:?} at {x}, {y}");
    }
}
