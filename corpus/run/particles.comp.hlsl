// Moves particles through a force field that is stored in a texture.
// ENV: vulkan1.0
[[vk::binding(0)]] StructuredBuffer<uint> seeds;
[[vk::binding(1)]] RWByteAddressBuffer ages;
[[vk::binding(2)]] RWStructuredBuffer<float4> positions;
[[vk::binding(3)]] cbuffer Emitter {
    float4x4 toWorld;
    float4 gravity;
};
[[vk::binding(6)]] Texture2D<float4> field;
[[vk::binding(7)]] SamplerState smooth;

struct Particle {
    float3 position;
    float3 velocity;
};

Particle spawn(uint seed)
{
    Particle particle = (Particle)0;
    particle.position = float3(seed & 15, seed >> 4 & 15, seed >> 8 & 15) / 16;
    return particle;
}

void advance(inout Particle particle, float seconds)
{
    float3 force = field.SampleLevel(smooth, particle.position.xy, 2).xyz + gravity.xyz;
    particle.velocity += force * seconds;
    particle.position += particle.velocity * seconds;
}

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID)
{
    Particle particle = spawn(seeds[thread.x]);
    uint age = 1 + seeds[thread.x] % 5;
    for (uint i = 0; i < age; i++)
        advance(particle, 0.25);
    ages.Store(4 * thread.x, age);
    positions[thread.x] = mul(toWorld, float4(particle.position, 1));
}
