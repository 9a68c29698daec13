// Tessellates a terrain patch by the length of its edges on screen.
// ENV: vulkan1.0
#version 460

layout(vertices = 4) out;
layout(set = 0, binding = 0) uniform View { mat4 viewProjection; vec2 viewport; float edgePixels; };
layout(location = 0) in vec2 uvIn[];
layout(location = 0) out vec2 uvOut[4];
layout(location = 1) patch out float detail;

vec2 onScreen(int corner)
{
    vec4 clip = viewProjection * gl_in[corner % 4].gl_Position;
    return clip.xy / clip.w * viewport;
}

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    uvOut[gl_InvocationID] = uvIn[gl_InvocationID];
    float pixels = distance(onScreen(gl_InvocationID), onScreen(gl_InvocationID + 1));
    gl_TessLevelOuter[gl_InvocationID] = clamp(pixels / edgePixels, 1, 64);

    barrier();
    if (gl_InvocationID == 0) {
        gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
        gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
        detail = log2(gl_TessLevelInner[0]);
    }
}
