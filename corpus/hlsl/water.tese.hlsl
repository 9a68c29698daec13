// Raises tessellated water by a sum of waves.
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
    float seconds;
};

static const float3 waves[3] = {float3(1, 0, 0.4), float3(0.6, 1.7, 0.2), float3(-3, 2, 0.05)};

[domain("tri")]
float4 main(Factors factors, float3 weights : SV_DomainLocation,
            const OutputPatch<ControlPoint, 3> corners) : SV_Position
{
    float3 position = weights.x * corners[0].position + weights.y * corners[1].position +
                      weights.z * corners[2].position;
    [unroll] for (int i = 0; i < 3; i++)
        position.y += waves[i].z * sin(dot(waves[i].xy, position.xz) + seconds);
    return mul(viewProjection, float4(position, 1));
}
