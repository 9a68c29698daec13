// Shades by the slopes of a height field, before, inside and after branches that part a quad.
// ENV: vulkan1.3
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
#include "world.glsl"

layout(location = 0) out vec4 color;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 noise = floatsIn[(7 * pixel.x + 13 * pixel.y) % 256];
    float height = noise.x;
    if ((pixel.x + pixel.y) % 3 == 0)
        height += 0.5 * floatsIn[pixel.x].y;
    else
        height -= floatsIn[pixel.y].z;
    if (noise.y > 0.75)
        demote;

    color = vec4(dFdxFine(height), dFdyFine(height), fwidthFine(noise.z), 2);
    color.x += dFdyFine(float(helperInvocationEXT() && noise.y > 0.75));
    if (pixel.x / 2 % 2 == 0)
        color.y += dFdxFine(noise.w);

    // Which row or column gives a coarse derivative is the device's choice. Here all agree.
    float plane = floatsIn[pixel.x].x + floatsIn[pixel.y].y;
    color.z += dFdxCoarse(plane) + 2 * dFdy(plane) + 3 * fwidth(plane);
}
