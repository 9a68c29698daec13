// Builds a histogram and its statistics with atomics, in ways that do not depend on their order.
// ENV: vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#include "world.glsl"

layout(local_size_x = 128) in;

const uint BINS = 16;
const uint SMALLEST = BINS, LARGEST = BINS + 1, PARITY = BINS + 2, SEEN = BINS + 3;
const uint WINNERS = BINS + 4, LOCK = BINS + 5, PER_INVOCATION = 128;

shared uint bins[BINS];
shared int mostNegative;

// Its result is unused, but the addition must stay.
uint count(uint value) { return atomicAdd(bins[value >> 28], 1); }

void main()
{
    uint id = gl_LocalInvocationIndex;
    if (id < BINS)
        bins[id] = 0;
    if (id == 0)
        mostNegative = 0;
    barrier();

    for (uint i = id; i < 2 * gl_WorkGroupSize.x; i += gl_WorkGroupSize.x) {
        uint value = wordsIn[i];
        count(value);
        count(value);
        atomicMin(mostNegative, int(value) / 3);
        atomicMax(wordsOut[LARGEST], value % 100003);
        atomicXor(wordsOut[PARITY], value);
        atomicOr(wordsOut[SEEN], 1u << (value % 29));
    }
    if (atomicCompSwap(wordsOut[LOCK], 0, 77) == 0)
        atomicAdd(wordsOut[WINNERS], 1);
    barrier();

    // Each invocation owns this word, so plain and atomic accesses to it are ordered.
    uint own = PER_INVOCATION + id;
    wordsOut[own] = id;
    uint old = atomicExchange(wordsOut[own], wordsIn[id]);
    wordsOut[own] += old + atomicLoad(bins[id % BINS], gl_ScopeWorkgroup, 0, 0);

    if (id < BINS)
        wordsOut[id] = bins[id];
    if (id == 0)
        wordsOut[SMALLEST] = uint(mostNegative);
}
