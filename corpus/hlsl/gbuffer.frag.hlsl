// Fills a G-buffer from a parallax-mapped material.
// ENV: vulkan1.1
struct Varyings {
    float2 uv : TEXCOORD0;
    float3 toEye : TEXCOORD1;
    float3 normal : NORMAL;
    bool front : SV_IsFrontFace;
};
struct Targets {
    float4 albedo : SV_Target0;
    float2 normal : SV_Target1;
};

Texture2D albedoMap : register(t0);
Texture2D<float> depthMap : register(t1);
SamplerState anisotropic : register(s2);
cbuffer Material : register(b3) {
    float4 tint;
    float depthScale;
    float alphaCutoff;
};

float2 parallax(Texture2D<float> depths, float2 uv, float3 toEye)
{
    float2 dx = ddx(uv), dy = ddy(uv), stride = toEye.xy / toEye.z * depthScale / 16;
    [loop] for (int layer = 0; layer < 16; layer++) {
        if (depths.SampleGrad(anisotropic, uv, dx, dy) <= layer / 16.0)
            break;
        uv -= stride;
    }
    return uv;
}

float2 octahedral(float3 normal)
{
    normal /= dot(abs(normal), 1.0.xxx);
    [flatten] if (normal.z < 0)
        normal.xy = (1 - abs(normal.yx)) * sign(normal.xy);
    return normal.xy;
}

Targets main(Varyings input)
{
    Targets targets;
    targets.albedo = tint * albedoMap.Sample(anisotropic, parallax(depthMap, input.uv, input.toEye));
    clip(targets.albedo.a - alphaCutoff);
    targets.normal = octahedral(input.front ? input.normal : -input.normal);
    return targets;
}
