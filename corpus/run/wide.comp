// Hashes with 64-bit integers and iterates in double precision, where both words of a constant count.
// ENV: vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "world.glsl"

layout(local_size_x = 64) in;

uint slot = 16 * gl_LocalInvocationIndex;

void put(uint64_t value)
{
    uvec2 halves = unpackUint2x32(value);
    wordsOut[slot++] = halves.x;
    wordsOut[slot++] = halves.y;
}

uint64_t scramble(uint64_t state)
{
    state = (state ^ state >> 33) * 0xd1342543de82ef95ul + 0x100000000ul;
    return state << 17 | state >> 47;
}

int64_t rescale(int64_t ticks) { return ticks / -1000l + (ticks >> 40) - int64_t(int(ticks)); }

// Every step is exact in a double, and would not be in a float.
double accumulate(double start)
{
    for (int i = 0; i < 3; i++)
        start = start * 3.0lf + 16777217.0lf;
    return floor(start * 0.5lf);
}

void main()
{
    uint id = gl_LocalInvocationIndex;
    uint64_t seed = packUint2x32(uvec2(wordsIn[id], wordsIn[id + 64]));
    put(scramble(seed));
    put(scramble(0xfffffffffffffffdul));
    put(uint64_t(rescale(int64_t(seed))));
    put(uint64_t(rescale(-0x123456789abcl)));
    put(seed > 0x7ffffffffffffffful ? seed % 4294967311ul : seed & 0xffffffff00000000ul);
    put(doubleBitsToUint64(accumulate(double(wordsIn[id]))));
    put(doubleBitsToUint64(accumulate(-5.0lf)));
}
