// Lights a cut-out leaf. Derivatives come before the discard, and are used after it.
// ENV: vulkan1.0
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

layout(location = 0) in Surface {
    vec2 uv;
    vec3 world;
    flat int layer;
} surface;
layout(location = 0) out vec4 color;
layout(constant_id = 1) const bool OPAQUE = true;

void cutOut(float alpha)
{
    if (!OPAQUE && alpha < 0.4)
        discard;
}

float diffuse(vec3 normal)
{
    if (!gl_FrontFacing)
        return 0.25 + 0.5 * abs(dot(normal, sun.xyz));
    return max(dot(normal, sun.xyz), 0.125);
}

void main()
{
    vec3 normal = normalize(cross(dFdx(surface.world), dFdy(surface.world)));
    vec4 albedo = texture(combined, surface.uv);
    vec4 detail = texture(sampler2D(separateTexture, linearSampler), 3 * surface.uv, 0.5);
    float edge = fwidth(albedo.a);

    cutOut(albedo.a);
    if (surface.layer == 1 && albedo.r > 0.45)
        albedo.rgb *= detail.bgr + edge;
    color = vec4(albedo.rgb * tint.rgb * diffuse(normal), gl_FragCoord.z);
}
