// Passes the triangles through, for a fragment shader that needs only its position.
// ENV: vulkan1.3
#version 460

layout(location = 0) in vec4 position;

void main() { gl_Position = position; }
