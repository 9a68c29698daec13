// Shades the closest hit, and asks its material where the path goes next.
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
struct Scatter {
    vec3 normal, direction;
    uint random;
};

layout(shaderRecordEXT) buffer Material { vec3 albedo; uint scatterShader; vec3 emission; };
layout(location = 0) rayPayloadInEXT Bounce bounce;
layout(location = 1) callableDataEXT Scatter scatter;
hitAttributeEXT vec3 objectNormal;

void main()
{
    scatter = Scatter(normalize(objectNormal * mat3(gl_WorldToObjectEXT)), gl_WorldRayDirectionEXT, bounce.random);
    executeCallableEXT(scatterShader, 1);
    vec3 hit = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
    bounce = Bounce(emission, albedo, hit, scatter.direction, scatter.random, false);
}
