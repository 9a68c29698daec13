#version 450
// The sum counts all invocations only if they meet again after the if.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 1) buffer WordsOut { uint wordsOut[2048]; };

void main()
{
    uint i = gl_LocalInvocationIndex, count = 0u;
    do {
        if ((i & 1u) == 1u)
            wordsOut[8u + i] += 1u;
    } while ((count += subgroupAdd(1u)) < 8u);
    wordsOut[i] = count;
}
