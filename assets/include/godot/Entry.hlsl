// The entry points: a Godot shader's own functions, between the steps of its type.
// They follow the user's text, and are HLSL so that none of its macros reach them.

float4 flipbake_Vertex(float3 position : POSITION, float3 normal : NORMAL, float4 tangent : TANGENT, float4 color : COLOR,
                       float4 uv0 : TEXCOORD0, float4 uv1 : TEXCOORD1, float4x4 custom : TEXCOORD2, uint id : SV_VertexID) : SV_POSITION
{
    float4 instance = flipbake_instance(color, uv0, uv1, transpose(custom), (int)id);
    flipbake_begin_vertex(flipbake_mirrored(position), normal, tangent, uv1.xy, instance);
#ifdef FLIPBAKE_HAS_VERTEX
    vertex();
#endif
    return flipbake_end_vertex();
}

float4 flipbake_Fragment(float4 position : SV_POSITION, bool isFront : SV_IsFrontFace
#ifdef FLIPBAKE_USES_DEPTH
                         , out float depth : SV_Depth
#endif
                         ) : SV_Target
{
    flipbake_locate_fragment(position);
    flipbake_begin_fragment(isFront);
#ifdef FLIPBAKE_HAS_FRAGMENT
    fragment();
#endif
    flipbake_end_fragment();
#ifdef FLIPBAKE_USES_DEPTH
    depth = 1 - DEPTH;
#endif
#if defined(FLIPBAKE_LIT) && defined(FLIPBAKE_HAS_LIGHT)
    light();
#elif defined(FLIPBAKE_LIT)
    flipbake_default_light();
#endif
#ifdef FLIPBAKE_DRAW_NORMALS
    return flipbake_normal_texel(flipbake_view_normal(isFront), flipbake_color());
#else
    return flipbake_color();
#endif
}
