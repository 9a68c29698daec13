// The smallest useful vertex shader: it passes a position and texture coordinates through.
// ENV: vulkan1.0
#version 460

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 uvIn;
layout(location = 0) out vec2 uvOut;

void main()
{
    uvOut = uvIn;
    gl_Position = position;
}
