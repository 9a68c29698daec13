// Ends a path in the sky.
// ENV: vulkan1.2
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "path.glsl"

struct Bounce {
    vec3 emitted, albedo, origin, direction;
    uint random;
    bool escaped;
};

layout(location = 0) rayPayloadInEXT Bounce bounce;

void main()
{
    bounce.emitted = mix(vec3(1), vec3(0.4, 0.6, 1), 0.5 * gl_WorldRayDirectionEXT.y + 0.5);
    bounce.escaped = true;
}
