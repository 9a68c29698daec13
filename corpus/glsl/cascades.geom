// Sends each triangle to the shadow cascades that it touches.
// ENV: vulkan1.0
#version 460

layout(triangles, invocations = 4) in;
layout(triangle_strip, max_vertices = 3) out;
layout(set = 0, binding = 0) uniform Cascades { mat4 toLight[4]; };
layout(location = 0) in vec2 uvIn[];
layout(location = 0) out vec2 uvOut;

bool outside(vec4 corners[3])
{
    for (int axis = 0; axis < 2; axis++) {
        vec3 along = vec3(corners[0][axis], corners[1][axis], corners[2][axis]);
        if (all(lessThan(along, vec3(-1))) || all(greaterThan(along, vec3(1))))
            return true;
    }
    return false;
}

void main()
{
    vec4 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = toLight[gl_InvocationID] * gl_in[i].gl_Position;
    if (outside(corners))
        return;
    for (int i = 0; i < 3; i++) {
        gl_Layer = gl_InvocationID;
        gl_Position = corners[i];
        uvOut = uvIn[i];
        EmitVertex();
    }
    EndPrimitive();
}
