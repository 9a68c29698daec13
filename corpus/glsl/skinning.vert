// Skins a vertex with four joints and morph targets, for two views at once.
// ENV: vulkan1.1
#version 460
#extension GL_EXT_multiview : require

layout(constant_id = 0) const int MORPH_TARGETS = 2;
layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection[2];
    vec4 clipPlane;
    float morphWeights[MORPH_TARGETS];
} camera;
layout(set = 1, binding = 0) readonly buffer Joints { mat4 joints[]; };
layout(set = 1, binding = 1) uniform samplerBuffer morphOffsets;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 jointIndices;
layout(location = 3) in vec4 jointWeights;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out mediump vec3 worldNormal;
invariant gl_Position;

mat4 skin()
{
    mat4 blended = mat4(0);
    for (int i = 0; i < 4; i++)
        blended += jointWeights[i] * joints[jointIndices[i] + gl_BaseInstance];
    return blended;
}

void main()
{
    vec3 morphed = position;
    for (int i = 0; i < MORPH_TARGETS; i++)
        morphed += camera.morphWeights[i] *
                   texelFetch(morphOffsets, gl_VertexIndex * MORPH_TARGETS + i).xyz;

    mat4 model = skin();
    precise vec4 world = model * vec4(morphed, 1);
    worldPosition = world.xyz;
    worldNormal = transpose(inverse(mat3(model))) * normal;
    gl_Position = camera.viewProjection[gl_ViewIndex] * world;
    gl_ClipDistance[0] = dot(world, camera.clipPlane);
}
