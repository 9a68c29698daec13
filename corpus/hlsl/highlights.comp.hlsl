// Finds the brightest texel of each tile, and appends the bright tiles to a list.
// ENV: vulkan1.1
struct Highlight {
    uint2 tile;
    float luminance;
};

Texture2D<float4> scene : register(t0);
RWStructuredBuffer<Highlight> highlights : register(u1);
RWTexture2D<float> tileLuminance : register(u2);
RWByteAddressBuffer highlightCount : register(u3);
[[vk::constant_id(0)]] const float threshold = 4;

groupshared uint brightest;

[numthreads(8, 8, 1)]
void main(uint3 texel : SV_DispatchThreadID, uint3 tile : SV_GroupID, uint lane : SV_GroupIndex)
{
    if (lane == 0)
        brightest = 0;
    GroupMemoryBarrierWithGroupSync();

    float luminance = WaveActiveMax(dot(scene[texel.xy].rgb, float3(0.2126, 0.7152, 0.0722)));
    if (WaveIsFirstLane())
        InterlockedMax(brightest, asuint(luminance));
    GroupMemoryBarrierWithGroupSync();

    Highlight found = {tile.xy, asfloat(brightest)};
    [branch] if (lane == 0) {
        tileLuminance[tile.xy] = found.luminance;
        if (found.luminance > threshold) {
            uint slot;
            highlightCount.InterlockedAdd(0, 1u, slot);
            highlights[slot] = found;
        }
    }
}
