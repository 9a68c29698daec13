// Prepares the taps of a relief filter, more of them than its fragment shader reads.
// ENV: vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 attributes;
layout(location = 0) out vec2 centre;
layout(location = 1) out vec4 taps[3];
layout(location = 4) out vec4 light;
layout(location = 5) out mat2 turn;
layout(location = 7) out float depth;

void main()
{
    centre = attributes.xy * 0.5 + 0.25;
    taps[0] = centre.xyxy - attributes.zwwz;
    taps[1] = centre.xyxy + attributes.zwwz;
    taps[2] = transforms[1] * taps[0];
    light = vec4(attributes.z, sqrt(abs(attributes.w)), length(position), attributes.x);
    turn = mat2(attributes);
    depth = exp(position.z);
    gl_Position = position;
}
