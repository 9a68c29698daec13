/* Half floats, which C lacks. */
#include "exec/number.h"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7C00,
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_EXPONENT = -24, /* of the last bit of a denormal */
};

double decode_half(uint32_t bits)
{
    uint32_t one = 1 << HALF_FRACTION_BITS, fraction = bits % one;
    int biased = (int)((bits & HALF_INFINITY) / one);
    double size = biased ? ldexp(one + fraction, biased - 1 + HALF_LEAST_EXPONENT)
                         : ldexp(fraction, HALF_LEAST_EXPONENT);

    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        size = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -size : size;
}

uint32_t encode_half(double number)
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

uint64_t canonical_bits(uint64_t bits, Scalar scalar)
{
    bool is_nan = scalar.kind == SCALAR_FLOAT && isnan(decode_float(bits, scalar.width));

    return is_nan ? encode_float(NAN, scalar.width) : bits;
}
