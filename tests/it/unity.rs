//! Unity's shaders, drawn: surface shaders, lights, keywords, old passes and the scene's textures.

use crate::common::{Project, shader_with};

/// Light that falls on the quad at 60 degrees from its normal, so that N.L is 0.5.
pub const SLANTED: &str =
    "[scene]\nlight = { toward = [0.8660254, 0, -0.5], intensity = 1, ambient = 0.2 }";
const FRONTAL: &str = "[scene]\nlight = { toward = [0, 0, -1], intensity = 1, ambient = 0 }";

/// The centre of one frame, with nothing converted, from 0 to 1 and premultiplied.
#[track_caller]
fn centre_in(space: &str, shader: &str, recipe: &str) -> [f32; 4] {
    let project = Project::new();
    project.write("a.shader", shader).bake(
        "a",
        &format!(
            "effect = 'a.shader'\ntime.frames = 1\noutput = [{{ kind = 'atlas' }}]
            frame = {{ size = 9, samples = 1, color_space = '{space}', alpha = 'premultiplied' }}\n{recipe}"
        ),
    );
    project.png("out/a.png")[(4, 4)].0.map(|level| f32::from(level) / 255.0)
}

#[track_caller]
pub fn assert_draws(shader: &str, recipe: &str, expected: [f32; 4]) {
    let drawn = centre_in("gamma", shader, recipe);
    let is_near = drawn.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.006);
    assert!(is_near, "drew {drawn:?}, expected {expected:?}\n{shader}");
}

fn surface(options: &str, input: &str, code: &str, body: &str) -> String {
    let output =
        if options.starts_with("Standard") { "SurfaceOutputStandard" } else { "SurfaceOutput" };
    format!(
        "Shader \"S\" {{
            Properties {{ _Cut (\"\", Float) = 0.5  _Tex (\"\", 2D) = \"\" {{}}  _SpecColor (\"\", Color) = (0, 0, 1, 1) }}
            SubShader {{ CGPROGRAM
                #pragma surface surf {options}
                struct Input {{ {input} }};
                {code}
                void surf(Input IN, inout {output} o) {{ {body} }}
            ENDCG }}
        }}"
    )
}

fn lit(options: &str, body: &str) -> String {
    surface(options, "float unused;", "", body)
}

#[test]
fn lambert_and_blinn_phong_follow_their_formulas() {
    let body = "o.Albedo = float3(1, 0.5, 0); o.Emission.b = 0.25;";
    assert_draws(&lit("Lambert", body), SLANTED, [0.7, 0.35, 0.25, 1.0]);
    assert_draws(&lit("Lambert noambient", body), SLANTED, [0.5, 0.25, 0.25, 1.0]);
    // The half vector is 30 degrees from the normal, and cos(30)^4 is 0.5625.
    let shiny = "o.Specular = 4.0 / 128; o.Gloss = 0.8;";
    assert_draws(&lit("BlinnPhong", shiny), SLANTED, [0.0, 0.0, 0.45, 1.0]);
    let turned_away = lit("BlinnPhong", "o.Normal = float3(0, 0, -1); o.Albedo = 1;");
    assert_draws(&turned_away, SLANTED, [0.2, 0.2, 0.2, 1.0]);
}

#[test]
fn standard_keeps_four_percent_for_its_highlight() {
    // Head on and fully rough: 0.96 of the albedo, plus 0.04 times a highlight of 1/4.
    let [red, green, ..] = centre_in("linear", &lit("Standard", "o.Albedo.r = 0.5;"), FRONTAL);
    let decoded = [red, green].map(crate::common::decode_srgb);
    assert!((decoded[0] - 0.49).abs() < 0.005 && (decoded[1] - 0.01).abs() < 0.001, "{decoded:?}");

    let metal = lit("Standard", "o.Albedo = float3(1, 0.5, 0); o.Metallic = 1; o.Smoothness = 1;");
    assert_draws(&metal, "[scene]\nlight = { intensity = 0, ambient = 0.6 }", [0.6, 0.3, 0.0, 1.0]);
}

#[test]
fn the_alpha_options_choose_the_blending() {
    let dark = "[scene]\nlight = { intensity = 0, ambient = 0 }";
    for (options, expected) in [
        ("Lambert", [0.8, 0.0, 0.0, 1.0]),
        ("Lambert keepalpha", [0.8, 0.0, 0.0, 1.0]),
        ("Lambert alpha", [0.2, 0.0, 0.0, 0.25]),
        ("Lambert alpha:premul", [0.8, 0.0, 0.0, 0.25]),
        ("Lambert decal:add", [0.8, 0.0, 0.0, 0.0]),
        ("Lambert alphatest:_Cut", [0.0; 4]),
        ("Standard alpha:fade", [0.2, 0.0, 0.0, 0.25]),
        // Glass: the 22% that it reflects in gamma space hides the background too.
        ("Standard alpha", [0.8, 0.0, 0.0, 0.416]),
    ] {
        assert_draws(&lit(options, "o.Emission.r = 0.8; o.Alpha = 0.25;"), dark, expected);
    }
}

#[test]
fn custom_lighting_takes_old_and_new_forms() {
    for (code, green) in [
        ("half4 LightingOwn(SurfaceOutput s, half3 l, half atten) { return half4(l.x, atten / 2, 0, 1); }", 0.5),
        ("half4 LightingOwn(SurfaceOutput s, half3 l, half3 v, half a) { return half4(l.x, -v.z, 0, 1); }", 1.0),
        (
            "void LightingOwn_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
                gi = UnityGlobalIllumination(data, 1, s.Normal);
            }
            half4 LightingOwn(SurfaceOutput s, UnityGI gi) { return half4(gi.light.dir.x, gi.indirect.diffuse.g, 0, 1); }",
            0.2,
        ),
    ] {
        assert_draws(&surface("Own", "float unused;", code, ""), SLANTED, [0.866, green, 0.0, 1.0]);
    }
}

#[test]
fn a_surface_gets_its_inputs_by_name() {
    let code = "
        struct Mine { float4 vertex : POSITION; float4 texcoord : TEXCOORD0; };
        void move(inout Mine v, out Input o) { UNITY_INITIALIZE_OUTPUT(Input, o); v.vertex.z = 0.25; o.own = 0.5; }
        void tint(Input IN, SurfaceOutput o, inout fixed4 color) { color.b *= IN.own * IN.painted.a * IN.side; }";
    let input = "float2 uv_Tex; float3 worldPos; float4 screenPos; float own; float4 painted : COLOR; fixed side : VFACE;";
    let body = "o.Emission = float3(IN.uv_Tex.x, IN.worldPos.z, IN.screenPos.y / IN.screenPos.w);";
    let shader = surface("Lambert vertex:move finalcolor:tint", input, code, body);
    assert_draws(
        &shader,
        "params._Tex = { tiling = 0.5, offset = [0.5, 0] }",
        [0.75, 0.25, 0.25, 1.0],
    );
}

#[test]
fn setting_the_normal_puts_the_view_in_tangent_space() {
    let input = "float3 viewDir; float3 worldNormal; INTERNAL_DATA";
    let show =
        "o.Emission = float3(IN.viewDir.z * 0.5 + 0.5, WorldNormalVector(IN, o.Normal).x, 0);";
    assert_draws(&surface("Lambert", input, "", show), FRONTAL, [0.0, 0.0, 0.0, 1.0]);
    let bent = format!("o.Normal = float3(0.6, 0, 0.8); {show} o.Albedo.b = 1;");
    assert_draws(&surface("Lambert", input, "", &bent), FRONTAL, [1.0, 0.6, 0.8, 1.0]);
}

#[test]
fn both_pipelines_see_the_same_light() {
    let built_in = "float3 n = UnityObjectToWorldNormal(float3(0, 0, -1));
        return float4(_LightColor0.r * dot(n, _WorldSpaceLightPos0), ShadeSH9(float4(n, 1)).g, UNITY_LIGHTMODEL_AMBIENT.b, 1);";
    assert_draws(
        &shader_with("", "#include \"Lighting.cginc\"", built_in),
        SLANTED,
        [0.5, 0.2, 0.2, 1.0],
    );

    let universal = r#"Shader "U" { SubShader { Pass { HLSLPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
        float4 vert(float3 p : POSITION) : SV_POSITION { return GetVertexPositionInputs(p).positionCS; }
        half4 frag() : SV_Target {
            Light light = GetMainLight(TransformWorldToShadowCoord(0));
            float3 n = TransformObjectToWorldNormal(float3(0, 0, -1));
            float direct = LightingLambert(light.color, light.direction, n).r * light.shadowAttenuation;
            return half4(MixFog(half3(direct, SampleSH(n).g, RgbToHsv(HsvToRgb(half3(0.7, 0.5, 1))).x), 0), 1);
        }
    ENDHLSL } } }"#;
    assert_draws(universal, SLANTED, [0.5, 0.2, 0.7, 1.0]);
}

#[test]
fn keywords_come_from_the_recipe_from_attributes_or_from_the_first_of_a_set() {
    let shader = shader_with(
        "[Toggle(GREEN)] _Green (\"\", Float) = 0",
        "#pragma multi_compile DIM BRIGHT\n#pragma shader_feature_local GREEN\n#pragma multi_compile_fog
        #ifdef DIM\n#define RED 0.2\n#else\n#define RED 1\n#endif",
        "return float4(RED, GREEN ? 1 : 0, 0, 1);",
    );
    assert_draws(&shader, "", [0.2, 0.0, 0.0, 1.0]);
    assert_draws(&shader, "keywords = ['BRIGHT']\nparams._Green = true", [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn passes_without_code_are_drawn_as_fixed_function() {
    let shader = |pass: &str| {
        format!(
            "Shader \"F\" {{ Properties {{ _Color (\"\", Color) = (1, 0.5, 0, 0.5)  _Tex (\"\", 2D) = \"gray\" {{}} }}
            SubShader {{ Pass {{ {pass} }} }} }}"
        )
    };
    for (pass, expected) in [
        ("Color [_Color]", [1.0, 0.5, 0.0, 1.0]),
        (
            "Lighting On  Material { Diffuse [_Color]  Ambient (0, 0, 1, 1) }",
            [0.25, 0.125, 0.1, 1.0],
        ),
        (
            "SetTexture [_Tex] { constantColor [_Color] combine texture * one - constant Double }",
            [0.0, 0.5, 1.0, 1.0],
        ),
        (
            "Color (0, 0, 1, 1)  SetTexture [_Tex] { ConstantColor [_Color] Combine constant lerp (texture) primary }",
            [0.5, 0.25, 0.5, 1.0],
        ),
        ("Color [_Color]  AlphaTest Greater 0.6", [0.0; 4]),
    ] {
        assert_draws(&shader(pass), SLANTED, expected);
    }
}

#[test]
fn a_grab_pass_sees_the_backdrop_and_soft_particles_stay_whole() {
    let body = "float depth = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, uv));
        float fade = saturate(depth + UnityObjectToViewPos(float3(0, 0, 0)).z);
        return float4(tex2D(_Behind, uv).bgr, fade);";
    let shader = shader_with(
        "",
        "sampler2D _Behind; UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);",
        body,
    )
    .replace("Pass {", "GrabPass { \"_Behind\" } Pass {");
    assert_draws(&shader, "scene.backdrop = '#3366ff'", [1.0, 0.4, 0.2, 1.0]);
}

#[test]
fn a_file_with_a_mark_crlf_and_a_legacy_code_page_bakes_like_a_clean_one() {
    let clean = shader_with(
        "_A (\"NAME\", Float) = 0.5 // NAME",
        "float _A; // NAME",
        "return float4(uv, _A, 1);",
    );
    let parts: Vec<_> =
        clean.split("NAME").map(|part| part.replace('\n', "\r\n").into_bytes()).collect();
    let saved = [b"\xEF\xBB\xBF".to_vec(), parts.join(&b"\xBA\xD2\xB2\xC9\xE9"[..])].concat();
    let project = Project::new();
    project.write("clean.shader", clean).write("saved.shader", saved);
    project.run(&["bake", "clean.shader", "saved.shader", "--set", "frame.size=8"]).succeeds();
    assert_eq!(project.read("out/clean.png"), project.read("out/saved.png"));
}

#[test]
fn shaderlab_takes_nested_comments_and_its_own_directives() {
    let red = shader_with("", "/* in code, /* they do not nest */", "return float4(1, 0, 0, 1);");
    for line in [
        "/* retired: /* first try */ Pass { } */",
        "/* off //*/",
        "#line 40",
        "# LINE 7 \"a.shader\"\r#warning don't { use /* this",
    ] {
        for before in ["Shader", "Properties", "SubShader", "Pass {"] {
            let shader = red.replacen(before, &format!("\n{line}\n{before}"), 1);
            assert_draws(&shader, "", [1.0, 0.0, 0.0, 1.0]);
        }
    }
    for (line, words) in
        [("#error not ready", "here: not ready"), ("#define A 1", "belongs in code")]
    {
        let shader = red.replacen("SubShader", &format!("\n{line}\nSubShader"), 1);
        Project::new().write("a.shader", shader).run(&["bake", "a.shader"]).fails(words);
    }
}

#[test]
fn a_surfaces_input_may_have_a_base() {
    let shader = surface("Lambert", "float3 viewDir;", "", "o.Emission.rg = IN.uv_Tex;")
        .replace("struct Input", "struct Base { half2 uv_Tex; }; struct Input : Base");
    assert_draws(&shader, SLANTED, [0.5, 0.5, 0.0, 1.0]);
}

/// The shape of what Shader Graph writes out, around a graph that tints a texture by its UV.
fn graph(pass: &str) -> String {
    let library = "Packages/com.unity.render-pipelines.universal";
    format!(
        r#"Shader "G" {{ Properties {{ _Map ("", 2D) = "gray" {{}} }} SubShader {{ Pass {{
        Blend SrcAlpha OneMinusSrcAlpha
        HLSLPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #define _SURFACE_TYPE_TRANSPARENT 1
        #define FEATURES_GRAPH_VERTEX
        #define VARYINGS_NEED_TEXCOORD0
        #define VARYINGS_NEED_COLOR
        #define VARYINGS_NEED_NORMAL_WS
        #define VARYINGS_NEED_POSITION_WS
        #include "{library}/ShaderLibrary/Lighting.hlsl"
        #include "{library}/ShaderLibrary/ShaderGraphFunctions.hlsl"
        struct Attributes {{ float3 positionOS : POSITION; float3 normalOS : NORMAL; float4 uv0 : TEXCOORD0; float4 color : COLOR; }};
        struct Varyings {{
            float4 positionCS : SV_POSITION; float4 texCoord0 : INTERP0; float4 color : INTERP1;
            float3 normalWS : INTERP2; float3 positionWS : INTERP3; FRONT_FACE_TYPE cullFace : FRONT_FACE_SEMANTIC;
        }};
        typedef Varyings PackedVaryings;
        #define PackVaryings(v) v
        #define UnpackVaryings(v) v
        #define BuildVertexDescriptionInputs(v) v
        #define BuildSurfaceDescriptionInputs(v) v
        TEXTURE2D(_Map); SAMPLER(sampler_Map); SAMPLER(SamplerState_Linear_Repeat); float4 _Map_TexelSize;
        struct VertexDescription {{ float3 Position; }};
        struct SurfaceDescription {{ float3 BaseColor, Emission; float Alpha, Metallic, Smoothness, Occlusion; }};
        VertexDescription VertexDescriptionFunction(Attributes v) {{
            VertexDescription moved = {{ v.positionOS - float3(0.25, 0, 0) }};
            return moved;
        }}
        SurfaceDescription SurfaceDescriptionFunction(Varyings v) {{
            UnityTexture2D map = UnityBuildTexture2DStructNoScale(_Map);
            UnitySamplerState state = UnityBuildSamplerStateStruct(SamplerState_Linear_Repeat);
            SurfaceDescription s = (SurfaceDescription)0;
            s.BaseColor.r = map.GetTransformedUV(v.texCoord0.xy).x;
            s.BaseColor.g = SAMPLE_TEXTURE2D(map.tex, map.samplerstate, v.texCoord0.xy).g;
            s.BaseColor.b = SAMPLE_TEXTURE2D(map, state, v.texCoord0.xy).b;
            s.Emission.r = 1;
            s.Alpha = IS_FRONT_VFACE(v.cullFace, 0.8, 0);
            return s;
        }}
        #include "{library}/Editor/ShaderGraph/Includes/Varyings.hlsl"
        #include "{library}/Editor/ShaderGraph/Includes/{pass}.hlsl"
        ENDHLSL }} }} }}"#
    )
}

#[test]
fn code_that_shader_graph_generated_is_drawn() {
    assert_draws(&graph("UnlitPass"), "", [0.6, 0.4, 0.4, 0.8]);
    assert_draws(&graph("SpriteUnlitPass"), "scene.vertex_color = '#00ff00'", [0.0, 0.4, 0.0, 0.8]);
    let dark = "scene.light = { intensity = 0, ambient = 0 }";
    assert_draws(&graph("PBRForwardPass"), dark, [0.8, 0.0, 0.0, 0.8]);
}

#[test]
fn a_surface_gives_its_own_normal_and_its_emission_alone() {
    let body = "o.Normal = float3(0.6, 0, 0.8); o.Albedo = 1; o.Emission = float3(0.2, 0, 0); clip(IN.uv_Tex.x - 0.5);";
    let project = Project::new();
    project.write("a.shader", surface("Standard", "float2 uv_Tex;", "", body)).bake(
        "a",
        "effect = 'a.shader'\ntime.frames = 1\nframe = { size = 8, color_space = 'gamma' }
        output = [{ kind = 'atlas', normal_map = true, emission_map = true }]",
    );
    let [x, y, z, _] = project.png("out/a_normal.png")[(6, 4)].0;
    assert!(x == 204 && y.abs_diff(128) <= 1 && z.abs_diff(230) <= 1, "{x} {y} {z}");
    let emission = project.png("out/a_emission.png");
    assert_eq!([emission[(6, 4)].0, emission[(1, 4)].0], [[51, 0, 0, 255], [0, 0, 0, 255]]);
}

#[test]
fn back_faces_turn_their_normals_only_on_a_two_sided_pass() {
    for (cull, points_outward) in [("Cull Front", true), ("Cull Off ZTest Greater", false)] {
        let depth_first = if points_outward { "" } else { "Pass { ColorMask 0 }" };
        let shader = format!("Shader \"H\" {{ SubShader {{ {depth_first} Pass {{ {cull} }} }} }}");
        let project = Project::new();
        project.write("a.shader", shader).bake(
            "a",
            "effect = 'a.shader'\ntime.frames = 1\nframe.size = 16\nscene.mesh = 'sphere'
            output = [{ kind = 'atlas', normal_map = true }]",
        );
        let rightward = project.png("out/a_normal.png")[(13, 8)][0];
        assert!(
            if points_outward { rightward > 190 } else { rightward < 65 },
            "{cull}: {rightward}"
        );
    }
}

#[test]
fn an_endless_loop_that_no_pixel_enters_is_no_fault() {
    let body = "float x = uv.x - 1.5; while (x > 0) { x = 1; } return float4(-x, 0, 0, 1);";
    assert_draws(&shader_with("", "", body), "", [1.0, 0.0, 0.0, 1.0]);
}
