/* The floats that C lacks: half, bfloat16, and those of 8 bits or fewer. */
#include "exec/number.h"

#include "base/macros.h"

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

/* All but the sign, in the order of the numbers. */
typedef struct {
    uint32_t sign;
    int fraction_bits;
    int least_exponent; /* of the last bit of a denormal */
    uint32_t largest;   /* above it come infinity if there is one, and then the NaNs */
    uint32_t overflow, nan;
} Codes;

/* E4M3 gives up infinity and all but one NaN for more range, and the narrower ones have neither. */
static ALWAYS_INLINE Codes codes_of(Scalar format)
{
    uint32_t sign = 1U << ((format.width - 1) & 15);
    int fraction_bits = (format.width - 1 - format.exponent_bits) & 15;
    int least_exponent = 2 - (1 << format.exponent_bits) / 2 - fraction_bits;
    uint32_t one = 1U << fraction_bits, infinity = sign - one;

    if (format.width < 8)
        return (Codes){sign, fraction_bits, least_exponent, sign - 1, sign - 1, 0};
    if (format.exponent_bits == 4)
        return (Codes){sign, fraction_bits, least_exponent, sign - 2, sign - 1, sign - 1};
    return (Codes){sign, fraction_bits, least_exponent, infinity - 1, infinity, infinity + one / 2};
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS;
    double power;

    memcpy(&power, &bits, sizeof power);
    return power;
}

static int exponent_of(double size)
{
    uint64_t bits;

    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS;
}

static ALWAYS_INLINE double decode(uint32_t bits, Scalar format)
{
    Codes codes = codes_of(format);
    uint32_t code = bits & (codes.sign - 1), doublings = MAX(code >> codes.fraction_bits, 1) - 1;
    double size = (code - (doublings << codes.fraction_bits)) *
                  power_of_two(codes.least_exponent + (int)doublings);

    if (code > codes.largest)
        size = code == codes.overflow && code != codes.nan ? INFINITY : NAN;
    return bits & codes.sign ? -size : size;
}

static ALWAYS_INLINE uint32_t encode(double number, Scalar format)
{
    static const double rounder = 0x1p52; /* a sum with it has no fraction */
    Codes codes = codes_of(format);
    double size = fabs(number);

    if (isnan(number))
        return codes.nan;
    size = MIN(size, 0x1p200);

    /* A fraction that rounds up carries into the exponent. */
    int last_bit = MAX(exponent_of(size) - codes.fraction_bits, codes.least_exponent);
    uint32_t units = (uint32_t)(size * power_of_two(-last_bit) + rounder - rounder);
    uint32_t code = ((uint32_t)(last_bit - codes.least_exponent) << codes.fraction_bits) + units;

    if (code > codes.largest && codes.overflow == codes.nan)
        return codes.nan;
    return (signbit(number) ? codes.sign : 0) | MIN(code, codes.overflow);
}

/* Halves are so common that they get a copy with their format folded in. */
static bool is_half(Scalar format)
{
    return format.width == FLOAT16.width && format.exponent_bits == FLOAT16.exponent_bits;
}

double decode_narrow_float(uint32_t bits, Scalar format)
{
    return is_half(format) ? decode(bits, FLOAT16) : decode(bits, format);
}

uint32_t encode_narrow_float(double number, Scalar format)
{
    return is_half(format) ? encode(number, FLOAT16) : encode(number, format);
}

double largest_narrow_float(Scalar format)
{
    return decode_narrow_float(codes_of(format).largest, format);
}

double number_from_bits(uint64_t bits, Scalar scalar)
{
    return scalar.kind == SCALAR_FLOAT ? decode_float(bits, scalar)
                                       : (double)as_signed(bits, scalar.width);
}

uint64_t bits_from_number(double number, Scalar scalar)
{
    if (scalar.kind == SCALAR_FLOAT)
        return encode_float(number, scalar);
    if (scalar.kind == SCALAR_BOOL)
        return number != 0;
    uint64_t size = fabs(number) < 0x1p64 ? (uint64_t)fabs(number) : 0;
    return low_bits(number < 0 ? -size : size, scalar.width);
}
