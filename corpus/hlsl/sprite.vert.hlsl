// Places instanced sprites, and picks each one's frame from an atlas.
// ENV: vulkan1.0
struct Sprite {
    float2 center;
    float angle;
    uint frame;
    float4 color;
};
struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    nointerpolation float4 color : COLOR0;
};

cbuffer View : register(b0) {
    row_major float4x4 projection;
    uint2 atlasCells;
};
StructuredBuffer<Sprite> sprites : register(t1);

float2x2 rotation(float angle)
{
    float s, c;
    sincos(angle, s, c);
    return float2x2(c, -s, s, c);
}

Varyings main(float2 corner : POSITION, uint instance : SV_InstanceID)
{
    Sprite sprite = sprites[instance];
    Varyings result;
    result.position = mul(float4(sprite.center + mul(rotation(sprite.angle), corner), 0, 1), projection);
    result.uv = (uint2(sprite.frame % atlasCells.x, sprite.frame / atlasCells.x) + corner + 0.5) / atlasCells;
    result.color = sprite.color;
    return result;
}
