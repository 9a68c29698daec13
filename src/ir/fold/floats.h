/* IEEE 754 arithmetic on the bits of 16-, 32- and 64-bit floats, done in integers so that neither
 * the host's compiler nor its floating-point state has a say. It rounds to nearest even. */
#ifndef SPVSLIM_IR_FOLD_FLOATS_H
#define SPVSLIM_IR_FOLD_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

/* The width to compute in, and what has happened so far. The flags are only ever set. */
typedef struct {
    uint32_t width;
    bool has_rounded;
    bool has_failed; /* devices may disagree: NaN, infinity or a denormal went in or came out */
} FloatUnit;

typedef enum { FLOAT_ZERO, FLOAT_DENORMAL, FLOAT_NORMAL, FLOAT_INFINITE, FLOAT_NAN } FloatClass;
typedef enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_NONE = 8 } Order;
typedef enum { TOWARD_ZERO, TOWARD_NEGATIVE, TOWARD_POSITIVE, TOWARD_EVEN } Direction;

static inline uint64_t sign_bit(uint32_t width)
{
    return UINT64_C(1) << ((width - 1) & 63);
}

FloatClass float_classify(uint64_t bits, uint32_t width);
uint64_t float_one(uint32_t width);

/* This alone takes NaN and infinity. */
Order float_compare(FloatUnit *unit, uint64_t a, uint64_t b);

uint64_t float_add(FloatUnit *unit, uint64_t a, uint64_t b);
uint64_t float_subtract(FloatUnit *unit, uint64_t a, uint64_t b);
uint64_t float_multiply(FloatUnit *unit, uint64_t a, uint64_t b);
uint64_t float_divide(FloatUnit *unit, uint64_t a, uint64_t b);
uint64_t float_square_root(FloatUnit *unit, uint64_t a);
uint64_t float_scale(FloatUnit *unit, uint64_t a, int64_t power_of_two);
uint64_t float_to_integral(FloatUnit *unit, uint64_t a, Direction direction);

uint64_t float_from_float(FloatUnit *unit, uint64_t a, uint32_t from_width);
uint64_t float_from_integer(FloatUnit *unit, uint64_t magnitude, bool is_negative);

/* Of the part before the point. It fails from 2^64 on. */
uint64_t float_magnitude(FloatUnit *unit, uint64_t a);

#endif
