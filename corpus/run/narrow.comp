// Computes with 8- and 16-bit numbers, whose wrapping and sign extension folding must respect.
// ENV: vulkan1.2
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "world.glsl"

layout(local_size_x = 64) in;

uvec4 mixBits(uint16_t a, int16_t b, int8_t c)
{
    uint16_t wrapped = a * 40503us + 65535us;
    int16_t halved = (b >> 3s) + b / 7s - (-b);
    uint8_t low = uint8_t(a) + uint8_t(200);
    int8_t signedByte = max(c, int8_t(-100)) * int8_t(3);
    return uvec4(wrapped, int(halved), pack32(u8vec4(low, c, a >> 8us, 1)),
                 int(signedByte) + int(b < int16_t(a)));
}

// Small multiples of 1/4 keep every half-precision result exact.
f16vec4 shade(f16vec4 color, float16_t gain)
{
    return max(color * gain + 0.5hf, -color.wzyx) - 1.0hf;
}

void put(uint slot, uvec4 value)
{
    for (int i = 0; i < 4; i++)
        wordsOut[slot + i] = value[i];
}

void main()
{
    uint id = gl_LocalInvocationIndex;
    u16vec2 halves = unpack16(wordsIn[id]);
    put(8 * id, mixBits(halves.x, int16_t(halves.y), int8_t(wordsIn[id + 64])));
    put(8 * id + 4, mixBits(0xfff3us, -32767s, int8_t(-128)));
    floatsOut[2 * id] = vec4(shade(f16vec4(floor(8 * floatsIn[id]) / 4), 1.5hf));
    floatsOut[2 * id + 1] = vec4(shade(f16vec4(0.25, -3, 7.5, 0), -2.0hf));
}
