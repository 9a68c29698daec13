// Poses points on a chain of joints, with matrices in structs, arrays and both layouts.
// ENV: vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

layout(local_size_x = 64) in;

struct Joint {
    mat3 rotation;
    vec3 offset;
};

mat3 rotationAbout(vec3 axis, float angle)
{
    mat3 crossing = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
    return mat3(cos(angle)) + sin(angle) * crossing + (1 - cos(angle)) * outerProduct(axis, axis);
}

void attach(inout Joint child, Joint parent)
{
    child.offset = parent.rotation * child.offset + parent.offset;
    child.rotation = parent.rotation * child.rotation;
}

void main()
{
    uint id = gl_LocalInvocationIndex, slot = 8 * id;
    Joint chain[3];
    for (int i = 0; i < chain.length(); i++) {
        vec4 pose = floatsIn[id + 64 * i];
        chain[i] = Joint(rotationAbout(normalize(pose.xyz), 3 * pose.w), pose.zxy);
        if (i > 0)
            attach(chain[i], chain[i - 1]);
    }
    Joint chosen = chain[id % 3];
    vec4 point = floatsIn[id];

    // A heavy diagonal keeps the inverse well conditioned.
    mat4 model = transforms[id % 8] + mat4(5);
    model[id % 4].y = point.x * 0.5 + model[id % 4].y;
    mat4x3 flipped = transpose(rowMajor);

    floatsOut[slot] = vec4(chosen.rotation * point.xyz + chosen.offset, determinant(chosen.rotation));
    floatsOut[slot + 1] = inverse(model) * point;
    floatsOut[slot + 2] = point * model - model * point;
    floatsOut[slot + 3] = rowMajor * (flipped * point);
    floatsOut[slot + 4] = matrixCompMult(model, transforms[7])[2];
    floatsOut[slot + 5] = (model * mat4(1))[1] + (mat4(2) * vec4(1, 2, 3, 4));
    floatsOut[slot + 6] = vec4(mat2(1, 2, 3, 4) * mat2(model)) + rowMajor[id % 3];
}
