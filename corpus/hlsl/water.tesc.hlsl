// Tessellates water more finely near the eye.
// ENV: vulkan1.0
struct ControlPoint {
    float3 position : POSITION;
};
struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

cbuffer View : register(b0) {
    float4x4 viewProjection;
    float3 eye;
};

Factors factors(InputPatch<ControlPoint, 3> corners)
{
    Factors result;
    [unroll] for (int i = 0; i < 3; i++) {
        float3 middle = (corners[(i + 1) % 3].position + corners[(i + 2) % 3].position) / 2;
        result.edges[i] = clamp(100 / distance(middle, eye), 1, 32);
    }
    result.inside = max(result.edges[0], max(result.edges[1], result.edges[2]));
    return result;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
ControlPoint main(InputPatch<ControlPoint, 3> corners, uint index : SV_OutputControlPointID)
{
    return corners[index];
}
