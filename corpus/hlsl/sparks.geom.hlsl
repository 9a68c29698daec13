// Turns each living spark into a quad that faces the camera.
// ENV: vulkan1.0
struct Spark {
    float3 center : POSITION;
    float life : TEXCOORD0;
};
struct Corner {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

cbuffer View : register(b0) {
    float4x4 view;
    float4x4 projection;
};

[maxvertexcount(4)]
void main(point Spark sparks[1], inout TriangleStream<Corner> strip)
{
    if (sparks[0].life <= 0)
        return;
    float4 center = mul(view, float4(sparks[0].center, 1));
    for (uint i = 0; i < 4; i++) {
        Corner corner;
        corner.uv = float2(i & 1, i >> 1);
        corner.position = mul(projection, center + float4((corner.uv - 0.5) * saturate(sparks[0].life), 0, 0));
        strip.Append(corner);
    }
    strip.RestartStrip();
}
