    static const float2 Grid = float2($columns$, $rows$);
    static const float Frames = $frames$;
    static const float FramesPerSecond = $fps$;
    static const bool Loops = $loops$;
    static const bool BlendsFrames = $blends$;
    static const float2 MotionScale = float2($scale$);

    sampler2D _MainTex, _MotionTex;
    float4 _MainTex_TexelSize, _MotionTex_TexelSize;
    // directions> float _Speed, _Frame, _Direction;
    float _Speed, _Frame;

    struct Varyings
    {
        float4 position : SV_POSITION;
        float4 tint : COLOR;
        float3 uvAndBlend : TEXCOORD0;
        float4 cells : TEXCOORD1;
        float3 world : TEXCOORD2;
    };

    // The column and row of a frame, counted from the bottom left.
    float2 CellOf(float frame)
    {
        frame = Loops ? frame - Frames * floor((frame + 0.5) / Frames)
                      : clamp(frame, 0, Frames - 1);
        float row = floor((frame + 0.5) / Grid.x);
        // directions> return float2(frame - row * Grid.x, Grid.y - 1 - row - _Direction * $block$);
        return float2(frame - row * Grid.x, Grid.y - 1 - row);
    }

    // All of a vertex but its place.
    Varyings Play(float4 color, float3 uv, float seconds)
    {
        float frame = _Frame + seconds * _Speed * FramesPerSecond + uv.z * Frames;
        bool held = !BlendsFrames || !Loops && (frame < 0 || frame > Frames - 1);
        Varyings o = (Varyings)0;
        o.tint = float4(color.rgb * color.a, color.a);
        o.uvAndBlend = float3(uv.xy, held ? 0 : frac(frame));
        o.cells = float4(CellOf(floor(frame)), CellOf(floor(frame) + 1));
        return o;
    }

    // Stays half a texel inside the cell, so that filtering never reaches a neighbour.
    float2 AtlasUV(float2 cell, float2 uv, float2 texelSize)
    {
        float2 margin = 0.5 * texelSize * Grid;
        return (cell + clamp(uv, margin, 1 - margin)) / Grid;
    }

    // Where the atlas holds what will be at `uv`, `steps` frames after the one in `cell`.
    float2 Moved(float2 cell, float2 uv, float steps)
    {
        float2 stored = tex2D(_MotionTex, AtlasUV(cell, uv, _MotionTex_TexelSize.xy)).rg;
        return AtlasUV(cell, uv - (2 * stored - 1) * MotionScale * steps, _MainTex_TexelSize.xy);
    }

    // Where this frame and the next are read.
    float4 Sources(Varyings i)
    {
        float3 at = i.uvAndBlend;
        return float4(Moved(i.cells.xy, at.xy, at.z), Moved(i.cells.zw, at.xy, at.z - 1));
    }

    // The baked colour, premultiplied.
    float4 Baked(float2 source)
    {
        float4 texel = tex2D(_MainTex, source);
        return $premultiply$;
    }
