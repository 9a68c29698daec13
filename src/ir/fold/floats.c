/* Each operation unpacks its operands, computes with ten or more spare bits, and packs. Whatever is
 * shifted out on the way leaves a trace in the lowest bit, which is all that rounding needs. */
#include "ir/fold/floats.h"

/* Its value is significand * 2^exponent. */
typedef struct {
    bool is_negative;
    int exponent;
    uint64_t significand;
} Real;

enum { TOP_BIT = 62 }; /* of a normalized significand; the bit above takes a carry */

static int fraction_bits(uint32_t width)
{
    if (width == 16)
        return 10;
    return width == 32 ? 23 : 52;
}

static int exponent_bias(uint32_t width)
{
    return (1 << ((int)width - fraction_bits(width) - 2)) - 1;
}

static uint64_t low_bits(uint64_t bits, int count)
{
    return bits & ((UINT64_C(1) << count) - 1);
}

static uint64_t magnitude_bits(uint64_t bits, uint32_t width)
{
    return bits & (sign_bit(width) - 1);
}

static uint64_t fail(FloatUnit *unit)
{
    unit->has_failed = true;
    return 0;
}

FloatClass float_classify(uint64_t bits, uint32_t width)
{
    uint64_t exponent = magnitude_bits(bits, width) >> fraction_bits(width);
    bool has_fraction = low_bits(bits, fraction_bits(width));

    if (exponent == 0)
        return has_fraction ? FLOAT_DENORMAL : FLOAT_ZERO;
    if (exponent > 2 * (uint64_t)exponent_bias(width))
        return has_fraction ? FLOAT_NAN : FLOAT_INFINITE;
    return FLOAT_NORMAL;
}

uint64_t float_one(uint32_t width)
{
    return (uint64_t)exponent_bias(width) << fraction_bits(width);
}

static uint64_t shift_right_sticky(uint64_t bits, int count)
{
    return count < 64 ? bits >> count | (low_bits(bits, count) != 0) : bits != 0;
}

static Real normalized(Real real)
{
    if (real.significand >> (TOP_BIT + 1)) {
        real.significand = shift_right_sticky(real.significand, 1);
        real.exponent++;
    }
    for (; real.significand && !(real.significand >> TOP_BIT); real.exponent--)
        real.significand <<= 1;
    return real;
}

static Real unpack_as(FloatUnit *unit, uint64_t bits, uint32_t width)
{
    FloatClass class = float_classify(bits, width);
    int fraction = fraction_bits(width);
    Real real = {.is_negative = bits & sign_bit(width)};

    if (class != FLOAT_NORMAL) {
        unit->has_failed |= class != FLOAT_ZERO;
        return real;
    }
    real.exponent = (int)(magnitude_bits(bits, width) >> fraction) - exponent_bias(width) - TOP_BIT;
    real.significand = (low_bits(bits, fraction) | UINT64_C(1) << fraction) << (TOP_BIT - fraction);
    return real;
}

static Real unpack(FloatUnit *unit, uint64_t bits)
{
    return unpack_as(unit, bits, unit->width);
}

/* Drops 1 to 63 bits. */
static uint64_t round_off(Real real, int count, Direction direction)
{
    uint64_t kept = real.significand >> count;
    uint64_t dropped = low_bits(real.significand, count), half = UINT64_C(1) << (count - 1);

    switch (direction) {
    case TOWARD_NEGATIVE: return kept + (dropped && real.is_negative);
    case TOWARD_POSITIVE: return kept + (dropped && !real.is_negative);
    case TOWARD_EVEN: return kept + (dropped > half || (dropped == half && kept % 2));
    default: return kept;
    }
}

static uint64_t pack(FloatUnit *unit, Real real)
{
    uint64_t sign = real.is_negative ? sign_bit(unit->width) : 0;
    int fraction = fraction_bits(unit->width), bias = exponent_bias(unit->width);

    if (!real.significand)
        return sign;
    real = normalized(real);
    int exponent = real.exponent + TOP_BIT + bias;
    if (exponent < 1 || exponent > 2 * bias)
        return fail(unit);
    unit->has_rounded |= low_bits(real.significand, TOP_BIT - fraction) != 0;

    /* The leading one adds to the exponent, and so does a carry out of rounding. */
    uint64_t bits =
        ((uint64_t)(exponent - 1) << fraction) + round_off(real, TOP_BIT - fraction, TOWARD_EVEN);
    return float_classify(bits, unit->width) == FLOAT_NORMAL ? sign | bits : fail(unit);
}

static int64_t rank(uint64_t bits, uint32_t width)
{
    int64_t magnitude = (int64_t)magnitude_bits(bits, width);

    return bits & sign_bit(width) ? -magnitude : magnitude;
}

Order float_compare(FloatUnit *unit, uint64_t a, uint64_t b)
{
    FloatClass class_a = float_classify(a, unit->width), class_b = float_classify(b, unit->width);

    if (class_a == FLOAT_NAN || class_b == FLOAT_NAN)
        return ORDER_NONE;
    unit->has_failed |= class_a == FLOAT_DENORMAL || class_b == FLOAT_DENORMAL;
    if (rank(a, unit->width) == rank(b, unit->width))
        return ORDER_EQUAL;
    return rank(a, unit->width) < rank(b, unit->width) ? ORDER_LESS : ORDER_GREATER;
}

uint64_t float_add(FloatUnit *unit, uint64_t a, uint64_t b)
{
    bool a_is_larger = magnitude_bits(a, unit->width) >= magnitude_bits(b, unit->width);
    Real sum = unpack(unit, a_is_larger ? a : b), small = unpack(unit, a_is_larger ? b : a);

    if (sum.significand && small.significand) {
        uint64_t aligned = shift_right_sticky(small.significand, sum.exponent - small.exponent);
        sum.significand += sum.is_negative == small.is_negative ? aligned : -aligned;
    }
    if (!sum.significand)
        sum.is_negative &= small.is_negative;
    return pack(unit, sum);
}

uint64_t float_subtract(FloatUnit *unit, uint64_t a, uint64_t b)
{
    return float_add(unit, a, b ^ sign_bit(unit->width));
}

uint64_t float_multiply(FloatUnit *unit, uint64_t a, uint64_t b)
{
    Real x = unpack(unit, a), y = unpack(unit, b);
    Real product = {x.is_negative != y.is_negative, x.exponent + y.exponent + TOP_BIT, 0};

    for (int bit = 0; bit <= TOP_BIT; bit++)
        product.significand = shift_right_sticky(product.significand, 1) +
                              (y.significand >> bit & 1 ? x.significand : 0);
    return pack(unit, product);
}

uint64_t float_divide(FloatUnit *unit, uint64_t a, uint64_t b)
{
    Real x = unpack(unit, a), y = unpack(unit, b);
    Real quotient = {x.is_negative != y.is_negative, x.exponent - y.exponent - TOP_BIT, 0};
    uint64_t remainder = x.significand;

    if (!y.significand)
        return fail(unit);
    for (int bit = 0; bit <= TOP_BIT; bit++) {
        bool fits = remainder >= y.significand;
        quotient.significand = quotient.significand << 1 | fits;
        remainder = (remainder - (fits ? y.significand : 0)) << 1;
    }
    quotient.significand |= remainder != 0;
    return pack(unit, quotient);
}

uint64_t float_square_root(FloatUnit *unit, uint64_t a)
{
    enum { ROOT_BITS = 58, BITS_BEFORE_POINT = 32 };
    Real x = unpack(unit, a);
    int odd = x.exponent % 2 != 0;
    uint64_t digits = x.significand << odd, remainder = 0;
    Real root = {x.is_negative, (x.exponent - odd) / 2 - (ROOT_BITS - BITS_BEFORE_POINT), 0};

    if (x.is_negative && x.significand)
        return fail(unit);
    for (int bit = 0; bit < ROOT_BITS; bit++, digits <<= 2) {
        uint64_t trial = root.significand << 2 | 1;
        remainder = remainder << 2 | digits >> 62;
        root.significand = root.significand << 1 | (remainder >= trial);
        remainder -= remainder >= trial ? trial : 0;
    }
    root.significand |= remainder != 0;
    return pack(unit, root);
}

uint64_t float_scale(FloatUnit *unit, uint64_t a, int64_t power_of_two)
{
    Real x = unpack(unit, a);

    if (power_of_two <= -exponent_bias(unit->width) || power_of_two > exponent_bias(unit->width))
        return fail(unit);
    x.exponent += (int)power_of_two;
    return pack(unit, x);
}

uint64_t float_to_integral(FloatUnit *unit, uint64_t a, Direction direction)
{
    enum { MOST_DROPPED = 63 };
    Real x = unpack(unit, a);

    if (x.exponent >= 0)
        return a;
    if (-x.exponent > MOST_DROPPED)
        x = (Real){x.is_negative, -MOST_DROPPED, 1}; /* all below a half round alike */
    return pack(unit, (Real){x.is_negative, 0, round_off(x, -x.exponent, direction)});
}

uint64_t float_from_float(FloatUnit *unit, uint64_t a, uint32_t from_width)
{
    return pack(unit, unpack_as(unit, a, from_width));
}

uint64_t float_from_integer(FloatUnit *unit, uint64_t magnitude, bool is_negative)
{
    return pack(unit, (Real){is_negative, 0, magnitude});
}

uint64_t float_magnitude(FloatUnit *unit, uint64_t a)
{
    Real x = unpack(unit, a);

    if (x.exponent + TOP_BIT >= 64)
        return fail(unit);
    if (x.exponent >= 0)
        return x.significand << x.exponent;
    return x.exponent > -64 ? x.significand >> -x.exponent : 0;
}
