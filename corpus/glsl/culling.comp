// Walks a linked list of objects by buffer address, and writes draws for the visible ones.
// ENV: vulkan1.2
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require

layout(local_size_x_id = 0) in;

layout(buffer_reference) buffer Object;
layout(buffer_reference, std430) buffer Object {
    vec4 sphere;
    Object next;
    uint firstIndex;
    uint16_t indexCount;
    uint8_t isLast;
};
struct Draw {
    uint indexCount, instanceCount, firstIndex;
    int vertexOffset;
    uint firstInstance;
};

layout(set = 0, binding = 0) readonly buffer Cells { Object cells[]; };
layout(set = 0, binding = 1) buffer Draws { uint drawCount; Draw draws[]; };
layout(set = 0, binding = 2, r32ui) uniform uimage2D occupancy;
layout(push_constant) uniform Frustum { vec4 planes[6]; };

bool visible(vec4 sphere)
{
    for (int i = 0; i < planes.length(); i++)
        if (dot(planes[i], vec4(sphere.xyz, 1)) < -sphere.w)
            return false;
    return true;
}

void main()
{
    uint cell = gl_GlobalInvocationID.x;
    if (cell >= cells.length())
        return;
    for (Object object = cells[cell];; object = object.next) {
        if (visible(object.sphere)) {
            draws[atomicAdd(drawCount, 1)] = Draw(uint(object.indexCount), 1, object.firstIndex, 0, cell);
            imageAtomicAdd(occupancy, ivec2(object.sphere.xz), 1);
        }
        if (uint(object.isLast) != 0)
            break;
    }
}
