// Compacts and reduces values across subgroups, also inside branches that only some lanes take.
// ENV: vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#include "world.glsl"

layout(local_size_x = 64) in;

uint rankAmongActive() { return subgroupBallotExclusiveBitCount(subgroupBallot(true)); }

// Visits each distinct material once per subgroup, as a renderer does to keep indices uniform.
uint lanesSharing(uint material)
{
    uint lanes = 0;
    for (uint candidate = 0; candidate < 4; candidate++)
        if (material == candidate)
            lanes = subgroupAdd(1u);
    return lanes;
}

void main()
{
    uint id = gl_LocalInvocationIndex, slot = 8 * id;
    uint value = wordsIn[id] >> 8;

    // The same operation on the same operand gives another result under each branch.
    uint total = subgroupAdd(value), part;
    if ((value & 1) != 0)
        part = subgroupAdd(value) + rankAmongActive();
    else
        part = subgroupAdd(value) - rankAmongActive();

    // Used only under a branch, but computed by all lanes.
    uint largest = subgroupMax(value);
    if ((value & 2) != 0)
        wordsOut[slot] = largest;

    wordsOut[slot + 1] = total;
    wordsOut[slot + 2] = part;
    wordsOut[slot + 3] = lanesSharing(value % 4);
    wordsOut[slot + 4] = subgroupExclusiveAdd(value) ^ subgroupShuffleXor(value, 1);
    wordsOut[slot + 5] = subgroupElect() ? 1 : subgroupAny(value == 0) ? 2 : 3;
    wordsOut[slot + 6] = subgroupBroadcastFirst(value) + uint(subgroupAllEqual(value >> 23));
    floatsOut[id] = subgroupMin(floatsIn[id]) + subgroupInclusiveAdd(floatsIn[id]);
}
