// Compacts and reduces values across subgroups, also inside branches that only some lanes take.
// ENV: vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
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

uint exchanged(uint value)
{
    uint own = gl_SubgroupInvocationID, last = gl_SubgroupSize - 1;
    uint up = subgroupShuffleUp(value, 1), down = subgroupShuffleDown(value, 2);
    return (own >= 1 ? up : 1) + 3 * (own + 2 <= last ? down : 2) + 5 * subgroupBroadcast(value, 2) +
           7 * subgroupShuffle(value, last - own) + 11 * subgroupQuadBroadcast(value, 3) +
           13 * subgroupQuadSwapDiagonal(value) + 17 * subgroupQuadSwapVertical(value);
}

uint reduced(uint value)
{
    int difference = int(value) - 8000000;
    return subgroupClusteredAdd(value, 2) + 3 * subgroupInclusiveMul(value | 1) +
           5 * uint(subgroupExclusiveMin(difference)) + 7 * uint(subgroupExclusiveMax(difference)) +
           11 * subgroupExclusiveAnd(value) + 13 * subgroupOr(value) + 17 * subgroupXor(value) +
           19 * subgroupExclusiveMin(value) + uint(subgroupAll(difference > -7000000));
}

uint counted(uint value)
{
    uvec4 votes = subgroupBallot((value & 4) != 0 || gl_SubgroupInvocationID == 1);
    return subgroupBallotBitCount(votes) + 32 * subgroupBallotInclusiveBitCount(votes) +
           1024 * subgroupBallotFindLSB(votes) + 32768 * subgroupBallotFindMSB(votes) +
           (uint(subgroupInverseBallot(votes)) << 20) + (uint(subgroupBallotBitExtract(votes, 2)) << 21) +
           ((gl_SubgroupLtMask.x ^ 3 * gl_SubgroupGeMask.x ^ 5 * gl_SubgroupEqMask.x) << 22);
}

// Invocations leave the loop at different times, and meet again after it.
uint lingering(uint value)
{
    uint seen = 0;
    for (uint i = 0; i < value % 5; i++)
        seen += subgroupAdd(i + 1);
    return seen + 1000 * subgroupAdd(1u);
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
    wordsOut[slot + 7] = gl_SubgroupID + 100 * gl_NumSubgroups;
    wordsOut[512 + 4 * id] = exchanged(value);
    wordsOut[513 + 4 * id] = reduced(value);
    wordsOut[514 + 4 * id] = counted(value);
    wordsOut[515 + 4 * id] = lingering(value);
    wordsOut[wordsOut.length() - 1] = gl_SubgroupSize;
    floatsOut[id] = subgroupMin(floatsIn[id]) + subgroupInclusiveAdd(floatsIn[id]);
}
