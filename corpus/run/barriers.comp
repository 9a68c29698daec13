// Sorts words in workgroup memory and sums their prefixes, so loads must not cross barriers.
// ENV: vulkan1.0
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

const uint SIZE = 64;
layout(local_size_x = SIZE) in;

shared uint keys[SIZE];

uint exchange(uint mine, uint partner)
{
    keys[gl_LocalInvocationIndex] = mine;
    barrier();
    uint theirs = keys[partner];
    barrier();
    return theirs;
}

uint bitonicSort(uint key)
{
    uint id = gl_LocalInvocationIndex;
    for (uint run = 2; run <= SIZE; run *= 2)
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            uint other = exchange(key, id ^ gap);
            bool keepsSmaller = ((id & run) == 0) == ((id & gap) == 0);
            key = keepsSmaller ? min(key, other) : max(key, other);
        }
    return key;
}

void main()
{
    uint id = gl_LocalInvocationIndex;
    uint sum = bitonicSort(wordsIn[id]);
    wordsOut[id] = sum;
    for (uint gap = 1; gap < SIZE; gap *= 2) {
        uint earlier = exchange(sum, (id - gap) % SIZE);
        if (id >= gap)
            sum += earlier;
    }
    wordsOut[SIZE + id] = sum;

    // The second load reads what a neighbour stored, not what this invocation did.
    keys[id] = id;
    uint first = keys[id];
    barrier();
    keys[SIZE - 1 - id] = sum;
    barrier();
    wordsOut[2 * SIZE + id] = keys[id] - first;
}
