// Evaluates the extended math instructions, on loaded values and on constants that can fold.
// ENV: vulkan1.0
#version 460
#extension GL_GOOGLE_include_directive : require
#include "world.glsl"

layout(local_size_x = 32) in;

uint floatSlot = 16 * gl_LocalInvocationIndex, wordSlot = 64 * gl_LocalInvocationIndex;

void put(vec4 value) { floatsOut[floatSlot++] = value; }
void put(uint value) { wordsOut[wordSlot++] = value; }

void evaluate(vec4 a, vec4 b)
{
    vec3 normal = normalize(b.xyz);
    vec4 positive = abs(a) + 0.5;
    put(vec4(sin(a.x), cos(a.y), tan(a.z), atan(a.w, positive.x)));
    put(vec4(asin(a.x), acos(a.y), sinh(a.z), tanh(a.w)) + radians(degrees(b)));
    put(vec4(pow(positive.x, b.x), exp(a.y), log2(positive.z), inversesqrt(positive.w)));
    put(floor(4 * a) + 8 * ceil(4 * b) + 64 * roundEven(8 * a) + fract(b) * sign(a) + mod(a, 0.25));
    put(mix(a, b, smoothstep(-0.5, 0.5, a.wzyx)) + clamp(fma(a, b, a), -0.25, 0.75));
    put(vec4(reflect(a.xyz, normal) + refract(normalize(a.xyz), normal, 0.75), distance(a, b)));
    put(vec4(faceforward(normal, a.xyz, cross(b.xyz, a.yzw)), length(a)));

    // These two write through pointers.
    vec4 whole;
    ivec4 exponent;
    vec4 fraction = modf(8 * a, whole) + frexp(positive, exponent);
    put(ldexp(fraction, exponent) + 16 * whole);

    put(packHalf2x16(a.xy));
    put(packUnorm4x8(floor(4 * abs(b)) / 5));
    put(packSnorm2x16(sign(a.zw)));
    put(floatBitsToUint(min(a.x, b.y)));
}

void evaluate(uint a, uint b)
{
    uint carry, borrow, high, low;
    put(uaddCarry(a, b, carry) ^ usubBorrow(a, b, borrow));
    umulExtended(a, b, high, low);
    put(carry + 2 * borrow + 4 * high ^ low);
    put(uint(findMSB(int(a)) + 64 * findMSB(a) + 4096 * findLSB(b)));
    put(bitfieldInsert(bitfieldReverse(a), b, 5, 9) + uint(bitfieldExtract(int(b), 3, 7)));
    put(uint(clamp(int(a), -100, 100) + max(int(a), int(b)) + sign(int(b))) + min(a, b));
}

void main()
{
    uint id = gl_LocalInvocationIndex;
    evaluate(floatsIn[id], floatsIn[id + 32]);
    evaluate(vec4(0.3125, -0.75, 0.5, -0.125), vec4(-0.5, 0.25, 0.875, 0.625));
    evaluate(wordsIn[id], wordsIn[id + 32]);
    evaluate(0x80000000u, 0xfffffff1u);
}
