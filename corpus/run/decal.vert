// Projects a decal, with an output array that is filled in a loop.
// ENV: vulkan1.3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 attributes;
layout(location = 0) out vec2 layers[3];
layout(location = 3) noperspective out float fade;

void main()
{
    for (int i = 0; i < layers.length(); i++)
        layers[i] = (transforms[i] * attributes).xy;
    fade = attributes.w;
    gl_Position = position;
    gl_Position.y = -gl_Position.y;
}
