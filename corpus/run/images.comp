// Blurs and sharpens a texture into a storage image, with every explicit way to read texels.
// ENV: vulkan1.0
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require
#include "world.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const bool SHARPEN = false;

const float weights[3] = float[](0.25, 0.5, 0.25);

vec4 blur(texture2D source, sampler filtering, vec2 uv, vec2 texel)
{
    vec4 sum = vec4(0);
    [[unroll]] for (int y = -1; y <= 1; y++)
        [[unroll]] for (int x = -1; x <= 1; x++)
            sum += weights[x + 1] * weights[y + 1] *
                   textureLod(sampler2D(source, filtering), uv + vec2(x, y) * texel, 0);
    return sum;
}

vec4 coarsestBright(sampler2D source, vec2 uv)
{
    for (int level = textureQueryLevels(source) - 1; level > 0; level--) {
        vec4 color = textureLod(source, uv, level);
        if (color.g > 0.6)
            return color;
    }
    return textureGrad(source, uv, vec2(0.1, 0), vec2(0, 0.2));
}

void main()
{
    ivec2 at = ivec2(gl_LocalInvocationID.xy);
    vec2 texel = 1.0 / vec2(textureSize(separateTexture, 0));
    vec2 uv = (vec2(at) + 0.5) * texel;
    vec4 color = blur(separateTexture, linearSampler, uv, texel);
    if (SHARPEN)
        color = 2.0 * texelFetch(separateTexture, at, 0) - color;

    // The two loads differ only by the store between them.
    vec4 before = imageLoad(canvas, at);
    imageStore(canvas, at, color * tint);
    vec4 after = imageLoad(canvas, at);

    uint slot = 2 * gl_LocalInvocationIndex;
    floatsOut[slot] = after - before + coarsestBright(combined, uv);
    floatsOut[slot + 1] = textureGather(combined, uv + 0.25 * texel, 2).wzyx +
                          textureLodOffset(combined, uv, 1, ivec2(1, -2)) / imageSize(canvas).x;
}
