// Shows each of a fluid's textures in the plane through its centre, or the gas along the whole ray.
Shader "Fluid"
{
    Properties
    {
        _Show ("Show", Float) = 0
        _Rise ("Rise", Float) = 1
    }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler3D _FluidGas, _FluidLight, _FluidVelocity, _FluidRestA, _FluidRestB, _FluidGap;
            float4 _FluidSize, _FluidMin, _FluidMax;
            float4x4 _FluidView;
            float _Show;

            float3 PointAt(float2 uv, float depth) { return mul(_FluidView, float4(uv * 2 - 1, depth, 1)).xyz; }
            float4 Read(sampler3D field, float3 p) { return tex3Dlod(field, float4(p / _FluidSize.xyz + 0.5, 0)); }

            float4 frag(v2f_img i) : SV_Target
            {
                float3 p = PointAt(i.uv, 0);
                float4 a = Read(_FluidRestA, p), b = Read(_FluidRestB, p), gas = Read(_FluidGas, p);
                if (_Show == 1) return float4(saturate(gas.x), saturate(4 * gas.w), all(p > _FluidMin.xyz && p < _FluidMax.xyz) * 0.1, 1);
                if (_Show == 2) return float4(4 * Read(_FluidLight, p).xyw, 1);
                if (_Show == 3) return saturate(float4(abs(Read(_FluidVelocity, p).xy), Read(_FluidGap, p).x, 1));
                if (_Show == 4) return saturate(float4(-30 * float2(a.y, b.y), 0.2 * a.w, 1));
                float3 sum = 0;
                for (float depth = -0.9; depth < 1; depth += 0.15) sum += Read(_FluidGas, PointAt(i.uv, depth)).zyx;
                return float4(1 - exp(-0.2 * sum), 1);
            }
            ENDCG
        }
    }
}
