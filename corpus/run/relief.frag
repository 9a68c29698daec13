// Shades a relief from some of what its vertex shader prepares.
// ENV: vulkan1.1
#version 460

layout(location = 1) in vec4 taps[3];
layout(location = 4) in vec4 light;
layout(location = 5) in mat2 turn;
layout(location = 7) in float depth;
layout(location = 0) out vec4 color;

void main()
{
    vec2 slope = taps[1].xy - taps[0].zw;
    color = vec4(turn[int(gl_FragCoord.x) & 1] * slope, light.wx);
}
