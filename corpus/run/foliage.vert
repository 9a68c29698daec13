// Sways a leaf in the wind, and hands its surface to the fragment stage in a block.
// ENV: vulkan1.0
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 attributes;
layout(location = 0) out Surface {
    vec2 uv;
    vec3 world;
    flat int layer;
} surface;

vec2 sway(vec2 point, float stiffness)
{
    return point + floatsIn[gl_VertexIndex].xy * stiffness / 16;
}

void main()
{
    surface.uv = attributes.xy;
    surface.world = mat3(transforms[0]) * position.xyz;
    surface.layer = gl_VertexIndex / 3;
    gl_Position = vec4(sway(position.xy, attributes.w), position.zw) * (1 + attributes.z);
}
