/* Floats of every width are computed as doubles and rounded after each operation. A double has over
 * twice the precision of the narrower ones, so +, -, *, / and square roots come out exact. */
#include "exec/number.h"

#include <math.h>
#include <string.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7C00,
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_EXPONENT = -24, /* of the last bit of a denormal */
};

static double decode_half(uint32_t bits)
{
    uint32_t one = 1 << HALF_FRACTION_BITS, fraction = bits % one;
    int biased = (int)((bits & HALF_INFINITY) / one);
    double size = biased ? ldexp(one + fraction, biased - 1 + HALF_LEAST_EXPONENT)
                         : ldexp(fraction, HALF_LEAST_EXPONENT);

    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        size = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -size : size;
}

static uint32_t encode_half(double number)
{
    uint32_t sign = signbit(number) ? HALF_SIGN : 0;
    double size = fabs(number);

    if (size >= 0x1p16)
        return sign | HALF_INFINITY;

    /* A fraction that rounds up carries into the exponent, and from there into infinity. */
    int last_bit = size < 0x1p-14 ? HALF_LEAST_EXPONENT : ilogb(size) - HALF_FRACTION_BITS;
    uint32_t units = (uint32_t)nearbyint(ldexp(size, -last_bit));
    return sign | (((uint32_t)(last_bit - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS) + units);
}

double decode_float(uint64_t bits, uint32_t width)
{
    uint32_t word = (uint32_t)bits;
    float single;
    double number;

    if (width == 16)
        return decode_half(word);
    memcpy(&single, &word, sizeof single);
    memcpy(&number, &bits, sizeof number);
    return width == 32 ? single : number;
}

uint64_t encode_float(double number, uint32_t width)
{
    float single = (float)number;
    uint32_t word;
    uint64_t bits;

    if (isnan(number))
        return width == 16 ? 0x7E00 : width == 32 ? 0x7FC00000 : UINT64_C(0x7FF8) << 48;
    if (width == 16)
        return encode_half(number);
    memcpy(&word, &single, sizeof word);
    memcpy(&bits, &number, sizeof bits);
    return width == 32 ? word : bits;
}

double round_float(double number, uint32_t width)
{
    return width == 32 ? (float)number : decode_float(encode_float(number, width), width);
}

uint64_t canonical_bits(uint64_t bits, Scalar scalar)
{
    bool is_nan = scalar.kind == SCALAR_FLOAT && isnan(decode_float(bits, scalar.width));

    return is_nan ? encode_float(NAN, scalar.width) : bits;
}
