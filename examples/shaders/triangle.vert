#version 450

layout(push_constant) uniform View { mat4 transform; } view;
layout(location = 0) in vec3 position;

void main()
{
    gl_Position = view.transform * vec4(position, 1.0);
}
