// The entry points of a GLSL fragment shader. flipbake_Shade is written to fit each shader.

float4x4 flipbake_ObjectToClip;
float2 flipbake_Size;
// The mesh is a quad that fills the picture, so pixel centres are known exactly.
bool flipbake_FillsFrame;
bool flipbake_IsParticle;
// The particle is drawn as light, with no alpha, so it fades by dimming.
bool flipbake_IsGlowingParticle;
// The shader's colours are in sRGB, and the target holds linear light.
bool flipbake_IsLinear;

struct flipbake_Point
{
    float4 pixel : SV_POSITION;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
    float3 normal : TEXCOORD1;
    float4 position : TEXCOORD2;
};

flipbake_Point flipbake_Vertex(
    float4 position : POSITION, float2 uv : TEXCOORD0, float4 color : COLOR, float3 normal : NORMAL)
{
    flipbake_Point vertex = { mul(flipbake_ObjectToClip, position), uv, color, normal, position };
    return vertex;
}

float4 flipbake_Fragment(flipbake_Point at, bool front : SV_IsFrontFace) : SV_Target
{
    float2 pixel = flipbake_FillsFrame ? at.pixel.xy : at.uv * flipbake_Size;
    float2 uv = flipbake_FillsFrame ? pixel / flipbake_Size : at.uv;
    gl_FragCoord = float4(pixel, 0.5, 1);
    gl_FrontFacing = front;
    float4 color = flipbake_Shade(float4(uv, 0, 1), at.color, float4(at.normal, 0), at.position);
    if (flipbake_IsLinear)
        color.rgb = color.rgb <= 0.04045 ? color.rgb / 12.92 : pow((color.rgb + 0.055) / 1.055, 2.4);
    if (flipbake_IsGlowingParticle)
        color.rgb *= at.color.a;
    return flipbake_IsParticle ? color * at.color : color;
}
