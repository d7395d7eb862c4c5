// Written by flipbake. Plays the atlas on a quad, lit by the scene's lights through its six-way
// maps, in URP or the built-in pipeline. It follows motion vectors if they were baked.
// On particles, leave Texture Sheet Animation off, set Speed to 0, and add the custom vertex
// stream AgePercent after UV: the clip then plays once over each particle's life.
Shader "Flipbake/$name$ (six-way)"
{
    Properties
    {
        [NoScaleOffset] _MainTex ("Atlas", 2D) = "white" {}
        [NoScaleOffset] _PositiveTex ("Right, top, back and opacity", 2D) = "white" {}
        [NoScaleOffset] _NegativeTex ("Left, bottom, front and emission", 2D) = "black" {}
        [NoScaleOffset] _MotionTex ("Motion vectors", 2D) = "linearGray" {}
        _Emission ("Emission", Range(0, 16)) = 1
        // directions> [IntRange] _Direction ("Direction", Range(0, $last_direction$)) = 0
        // directions> _Speed ("Speed", Float) = $loops$
        _Speed ("Speed", Float) = $loops$
        _Frame ("Frame", Range(0, $frames$)) = 0
    }

    HLSLINCLUDE
$playback$

    static const bool Straight = $straight$;
    static const bool EmissionIsEncoded = $encoded$;
    static const float AmbientFactor = $ambient$;
    // The effect's one hue. With 0 in alpha it has several, which are taken from the baked colour.
    static const float4 Hue = float4($hue$);
    // Where the baked picture is darker than this, its hue gives way to white.
    static const float Dark = 1e-4;

    sampler2D _PositiveTex, _NegativeTex;
    float _Emission;

    // A pixel of the effect. All its light is premultiplied.
    struct SixWay
    {
        float3 positive, negative;
        float3 hue, emission;
        // How much of the light from all around it gives back.
        float ambient;
        float coverage;
        // From the world to the picture's right, up and back.
        float3x3 axes;
    };

    float Brightest(float3 color) { return max(max(color.r, color.g), color.b); }

    // The positive map, the negative map and the baked colour, in rows.
    float3x4 ReadMaps(float2 source)
    {
        float4 positive = tex2D(_PositiveTex, source), negative = tex2D(_NegativeTex, source);
        float decoded = negative.a <= 0.04045 ? negative.a / 12.92 : pow(abs(negative.a + 0.055) / 1.055, 2.4);
        negative.a = EmissionIsEncoded ? decoded : negative.a;
        float opacity = Straight ? positive.a : 1;
        return float3x4(float4(positive.rgb * opacity, positive.a), negative * opacity, Baked(source));
    }

    // From how the UVs run, so that a turned or flipped particle needs no tangents.
    float3x3 PictureAxes(Varyings i, float3 toViewer)
    {
        float2 uvX = ddx(i.uvAndBlend.xy), uvY = ddy(i.uvAndBlend.xy);
        float3 worldX = ddx(i.world), worldY = ddy(i.world);
        float winding = uvX.x * uvY.y < uvY.x * uvX.y ? -1 : 1;
        float3 right = winding * normalize(worldX * uvY.y - worldY * uvX.y);
        float3 up = winding * normalize(worldY * uvX.x - worldX * uvY.x);
        float3 normal = normalize(cross(right, up));
        return float3x3(right, up, dot(normal, toViewer) > 0 ? -normal : normal);
    }

    SixWay ReadSixWay(Varyings i, float3 toViewer)
    {
        float4 sources = Sources(i);
        float3x4 maps = ReadMaps(sources.xy) * (1 - i.uvAndBlend.z) + ReadMaps(sources.zw) * i.uvAndBlend.z;
        SixWay s;
        s.positive = maps[0].rgb;
        s.negative = maps[1].rgb;
        s.ambient = length(max(s.positive, s.negative)) * AmbientFactor;
        s.coverage = maps[2].a * i.tint.a;
        s.axes = PictureAxes(i, toViewer);

        // The baked colour is the glow, and light given back. Where the glow is strong, it hides that hue.
        float3 baked = maps[2].rgb + Dark;
        float brightest = Brightest(baked), emission = maps[1].a;
        float3 hue = Hue.a > 0 ? Hue.rgb : lerp(baked / brightest, 1, saturate(4 * emission / brightest));
        float3 glow = max(baked - hue * max(brightest - emission, 0), Dark);
        s.emission = glow / Brightest(glow) * emission * _Emission * i.tint.rgb;
        s.hue = hue * i.tint.rgb;
        return s;
    }

    // What both ends of an axis give is scattered light. The rest falls off as on a surface, or where
    // much is scattered, as in smoke, halfway to a plain mix of the sides.
    float3 Lit(SixWay s, float3 toLight, float3 light)
    {
        float3 side = mul(s.axes, toLight), scattered = min(s.positive, s.negative);
        float3 facing = (s.positive - s.negative) * side;
        float smoky = min(3 * dot(scattered, 1) / (dot(max(s.positive, s.negative), 1) + Dark), 0.5);
        float direct = lerp(max(dot(facing, 1), 0), dot(max(facing, 0), abs(side)), smoky);
        return s.hue * light * (dot(scattered, side * side) + direct);
    }
    ENDHLSL

    SubShader
    {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        Cull Off
        ZWrite Off

        Pass
        {
            Tags { "LightMode" = "UniversalForward" }
            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
            #pragma multi_compile _ _FORWARD_PLUS
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

            Varyings vert(float4 position : POSITION, float4 color : COLOR, float3 uv : TEXCOORD0)
            {
                Varyings o = Play(color, uv, _Time.y);
                o.world = TransformObjectToWorld(position.xyz);
                o.position = TransformWorldToHClip(o.world);
                return o;
            }

            float4 frag(Varyings i) : SV_Target
            {
                float3 toViewer = GetWorldSpaceNormalizeViewDir(i.world);
                SixWay s = ReadSixWay(i, toViewer);
                Light sun = GetMainLight();
                float3 color = s.emission + s.hue * s.ambient * SampleSH(toViewer) + Lit(s, sun.direction, sun.color);
                #if defined(_ADDITIONAL_LIGHTS) || defined(_ADDITIONAL_LIGHTS_VERTEX) || defined(_FORWARD_PLUS)
                // Forward+ finds a pixel's lights by a variable of this name.
                InputData inputData = (InputData)0;
                inputData.positionWS = i.world;
                inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(i.position);
                uint count = GetAdditionalLightsCount();
                LIGHT_LOOP_BEGIN(count)
                    Light light = GetAdditionalLight(lightIndex, i.world);
                    color += Lit(s, light.direction, light.color * light.distanceAttenuation);
                LIGHT_LOOP_END
                #endif
                return float4(color, s.coverage);
            }
            ENDHLSL
        }
    }

    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Cull Off
        ZWrite Off

        HLSLINCLUDE
        #include "UnityCG.cginc"
        #include "UnityLightingCommon.cginc"
        #include "AutoLight.cginc"

        Varyings vert(float4 position : POSITION, float4 color : COLOR, float3 uv : TEXCOORD0)
        {
            Varyings o = Play(color, uv, _Time.y);
            o.world = mul(unity_ObjectToWorld, position).xyz;
            o.position = UnityObjectToClipPos(position);
            return o;
        }
        ENDHLSL

        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            Blend One OneMinusSrcAlpha
            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0

            float4 frag(Varyings i) : SV_Target
            {
                float3 toViewer = normalize(UnityWorldSpaceViewDir(i.world));
                SixWay s = ReadSixWay(i, toViewer);
                float3 ambient = s.hue * s.ambient * ShadeSH9(float4(toViewer, 1));
                return float4(s.emission + ambient + Lit(s, _WorldSpaceLightPos0.xyz, _LightColor0.rgb), s.coverage);
            }
            ENDHLSL
        }

        Pass
        {
            Tags { "LightMode" = "ForwardAdd" }
            Blend One One
            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #pragma multi_compile_fwdadd

            float4 frag(Varyings i) : SV_Target
            {
                SixWay s = ReadSixWay(i, UnityWorldSpaceViewDir(i.world));
                UNITY_LIGHT_ATTENUATION(attenuation, i, i.world)
                return float4(Lit(s, normalize(UnityWorldSpaceLightDir(i.world)), _LightColor0.rgb * attenuation), 0);
            }
            ENDHLSL
        }
    }
}
