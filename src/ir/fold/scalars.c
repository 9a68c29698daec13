/* The arithmetic of one lane. Nothing is evaluated outside its operation's domain. */
#include "ir/fold/scalars.h"

#include "ir/constants.h"
#include "ir/fold/floats.h"

static int64_t as_signed(Scalar scalar)
{
    return sign_extend(scalar.bits, scalar.width);
}

static uint64_t absolute(Scalar scalar)
{
    return as_signed(scalar) < 0 ? -(uint64_t)as_signed(scalar) : scalar.bits;
}

/* Integers */

static bool divide(Operation operation, Scalar a, Scalar b, uint64_t *result)
{
    if (b.bits == 0)
        return false;
    if (operation == OpUDiv || operation == OpUMod) {
        *result = operation == OpUDiv ? a.bits / b.bits : a.bits % b.bits;
        return true;
    }
    int64_t x = as_signed(a), y = as_signed(b);
    if (a.bits == sign_bit(a.width) && y == -1)
        return false;
    int64_t remainder = x % y;
    if (operation == OpSMod && remainder != 0 && (remainder < 0) != (y < 0))
        remainder += y;
    *result = (uint64_t)(operation == OpSDiv ? x / y : remainder);
    return true;
}

static bool shift(Operation operation, Scalar a, uint64_t count, uint64_t *result)
{
    if (count >= a.width)
        return false;
    *result = operation == OpShiftLeftLogical ? a.bits << count : a.bits >> count;
    if (operation == OpShiftRightArithmetic)
        *result = (uint64_t)sign_extend(*result, a.width - (uint32_t)count);
    return true;
}

static bool bit_field(Operation operation, const Scalar *arguments, uint64_t *result)
{
    const Scalar base = arguments[0], *range = &arguments[operation == OpBitFieldInsert ? 2 : 1];
    uint64_t offset = range[0].bits, count = range[1].bits;

    if (offset > base.width || count > base.width - offset)
        return false;
    uint64_t mask = truncate_to_width(UINT64_MAX, (uint32_t)count);
    if (count == 0)
        *result = operation == OpBitFieldInsert ? base.bits : 0;
    else if (operation == OpBitFieldInsert)
        *result = (base.bits & ~(mask << offset)) | (arguments[1].bits & mask) << offset;
    else if (operation == OpBitFieldSExtract)
        *result = (uint64_t)sign_extend(base.bits >> offset, (uint32_t)count);
    else
        *result = base.bits >> offset & mask;
    return true;
}

/* -1 if there is none. */
static uint64_t highest_one(uint64_t bits)
{
    uint64_t position = UINT64_MAX;

    for (; bits; bits >>= 1)
        position++;
    return position;
}

static uint64_t reversed(Scalar a)
{
    uint64_t result = 0;

    for (uint32_t bit = 0; bit < a.width; bit++)
        result = result << 1 | (a.bits >> bit & 1);
    return result;
}

static bool evaluate_integer(Operation operation, const Scalar *arguments, uint64_t *result)
{
    uint64_t a = arguments[0].bits, b = arguments[1].bits, c = arguments[2].bits;
    int64_t x = as_signed(arguments[0]), y = as_signed(arguments[1]), z = as_signed(arguments[2]);

    switch (operation) {
    case OpIAdd: *result = a + b; break;
    case OpISub: *result = a - b; break;
    case OpIMul: *result = a * b; break;
    case OpSNegate: *result = -a; break;
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return divide(operation, arguments[0], arguments[1], result);
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic: return shift(operation, arguments[0], b, result);
    case OpBitFieldInsert:
    case OpBitFieldSExtract:
    case OpBitFieldUExtract: return bit_field(operation, arguments, result);
    case OpLogicalOr:
    case OpBitwiseOr: *result = a | b; break;
    case OpLogicalAnd:
    case OpBitwiseAnd: *result = a & b; break;
    case OpBitwiseXor: *result = a ^ b; break;
    case OpLogicalNot:
    case OpNot: *result = ~a; break;
    case OpBitReverse: *result = reversed(arguments[0]); break;
    case OpBitCount: *result = count_ones(a); break;
    case OpUConvert: *result = a; break;
    case OpSConvert: *result = (uint64_t)x; break;
    case OpSelect: *result = a ? b : c; break;
    case OpLogicalEqual:
    case OpIEqual: *result = a == b; break;
    case OpLogicalNotEqual:
    case OpINotEqual: *result = a != b; break;
    case OpULessThan: *result = a < b; break;
    case OpULessThanEqual: *result = a <= b; break;
    case OpUGreaterThan: *result = a > b; break;
    case OpUGreaterThanEqual: *result = a >= b; break;
    case OpSLessThan: *result = x < y; break;
    case OpSLessThanEqual: *result = x <= y; break;
    case OpSGreaterThan: *result = x > y; break;
    case OpSGreaterThanEqual: *result = x >= y; break;
    case GLSL(GlslSAbs): *result = absolute(arguments[0]); break;
    case GLSL(GlslSSign): *result = (uint64_t)((x > 0) - (x < 0)); break;
    case GLSL(GlslUMin): *result = MIN(a, b); break;
    case GLSL(GlslUMax): *result = MAX(a, b); break;
    case GLSL(GlslSMin): *result = (uint64_t)MIN(x, y); break;
    case GLSL(GlslSMax): *result = (uint64_t)MAX(x, y); break;
    case GLSL(GlslUClamp): *result = MIN(MAX(a, b), c); return b <= c;
    case GLSL(GlslSClamp): *result = (uint64_t)MIN(MAX(x, y), z); return y <= z;
    case GLSL(GlslFindILsb): *result = highest_one(a & -a); break;
    case GLSL(GlslFindUMsb): *result = highest_one(a); break;
    case GLSL(GlslFindSMsb): *result = highest_one((uint64_t)(x < 0 ? ~x : x)); break;
    default: return false;
    }
    return true;
}

/* Floats */

/* The orders of its operands for which a comparison is true; 0 for any other operation. */
static unsigned true_orders(Operation operation)
{
    switch (operation) {
    case OpFOrdEqual: return ORDER_EQUAL;
    case OpFOrdNotEqual: return ORDER_LESS | ORDER_GREATER;
    case OpFOrdLessThan: return ORDER_LESS;
    case OpFOrdLessThanEqual: return ORDER_LESS | ORDER_EQUAL;
    case OpFOrdGreaterThan: return ORDER_GREATER;
    case OpFOrdGreaterThanEqual: return ORDER_GREATER | ORDER_EQUAL;
    case OpFUnordEqual: return ORDER_NONE | ORDER_EQUAL;
    case OpFUnordNotEqual: return ORDER_NONE | ORDER_LESS | ORDER_GREATER;
    case OpFUnordLessThan: return ORDER_NONE | ORDER_LESS;
    case OpFUnordLessThanEqual: return ORDER_NONE | ORDER_LESS | ORDER_EQUAL;
    case OpFUnordGreaterThan: return ORDER_NONE | ORDER_GREATER;
    case OpFUnordGreaterThanEqual: return ORDER_NONE | ORDER_GREATER | ORDER_EQUAL;
    default: return 0;
    }
}

static bool is_less(FloatUnit *unit, uint64_t a, uint64_t b)
{
    Order order = float_compare(unit, a, b);

    unit->has_failed |= order == ORDER_NONE;
    return order == ORDER_LESS;
}

/* Between the two zeros, a device may choose either. */
static uint64_t extreme(FloatUnit *unit, uint64_t a, uint64_t b, bool wants_larger)
{
    unit->has_failed |= a != b && float_compare(unit, a, b) == ORDER_EQUAL;
    return is_less(unit, a, b) == wants_larger ? b : a;
}

static uint64_t clamp(FloatUnit *unit, uint64_t a, uint64_t low, uint64_t high)
{
    bool is_empty = is_less(unit, high, low);

    unit->has_failed |= is_empty;
    return extreme(unit, extreme(unit, a, low, true), high, false);
}

static uint64_t with_sign(FloatUnit *unit, uint64_t a, uint64_t sign)
{
    FloatClass class = float_classify(a, unit->width);

    unit->has_failed |= class == FLOAT_NAN || class == FLOAT_DENORMAL;
    return (a & ~sign_bit(unit->width)) | sign;
}

static uint64_t sign_of(FloatUnit *unit, uint64_t a)
{
    uint64_t sign = a & sign_bit(unit->width);
    bool is_negative = is_less(unit, a, 0);

    unit->has_failed |= sign && !is_negative;
    return a ? sign | float_one(unit->width) : 0;
}

static uint64_t fraction_of(FloatUnit *unit, uint64_t a)
{
    return float_subtract(unit, a, float_to_integral(unit, a, TOWARD_NEGATIVE));
}

/* A half may go either way. */
static uint64_t round_nearest(FloatUnit *unit, uint64_t a)
{
    uint64_t half = float_scale(unit, float_one(unit->width), -1);
    bool is_half = fraction_of(unit, a & ~sign_bit(unit->width)) == half;

    unit->has_failed |= is_half;
    return float_to_integral(unit, a, TOWARD_EVEN);
}

static uint64_t modulo(FloatUnit *unit, uint64_t a, uint64_t b)
{
    uint64_t times = float_to_integral(unit, float_divide(unit, a, b), TOWARD_ZERO);

    unit->has_failed |= ((a | b) & sign_bit(unit->width)) != 0;
    return float_subtract(unit, a, float_multiply(unit, b, times));
}

static uint64_t mix(FloatUnit *unit, uint64_t a, uint64_t b, uint64_t weight)
{
    uint64_t from_a = float_multiply(unit, a, float_subtract(unit, float_one(unit->width), weight));

    return float_add(unit, from_a, float_multiply(unit, b, weight));
}

static uint64_t to_integer(FloatUnit *unit, uint64_t a, uint32_t width, bool is_signed)
{
    uint64_t magnitude = float_magnitude(unit, a);
    bool is_negative = a & sign_bit(unit->width);
    uint64_t largest = is_negative ? 0 : truncate_to_width(UINT64_MAX, width);

    if (is_signed)
        largest = sign_bit(width) - !is_negative;
    unit->has_failed |= magnitude > largest;
    return is_negative ? -magnitude : magnitude;
}

/* These have no one rounding: a device may fuse or reorder their steps, or choose a direction. */
static uint64_t evaluate_if_exact(FloatUnit *unit, Operation operation, const Scalar *arguments)
{
    uint64_t a = arguments[0].bits, b = arguments[1].bits, c = arguments[2].bits;
    FloatUnit half = {.width = 16};

    switch (operation) {
    case OpFConvert: return float_from_float(unit, a, arguments[0].width);
    case OpQuantizeToF16:
        float_from_float(&half, a, unit->width);
        unit->has_failed |= half.has_failed || half.has_rounded;
        return a;
    case OpFRem:
    case OpFMod: return modulo(unit, a, b);
    case OpFmaKHR:
    case GLSL(GlslFma): return float_add(unit, float_multiply(unit, a, b), c);
    case GLSL(GlslFMix): return mix(unit, a, b, c);
    case GLSL(GlslFract): return fraction_of(unit, a);
    case GLSL(GlslInverseSqrt):
        return float_divide(unit, float_one(unit->width), float_square_root(unit, a));
    default: unit->has_failed = true; return 0;
    }
}

static uint64_t evaluate_float(FloatUnit *unit, Operation operation, const Scalar *arguments,
                               uint32_t result_width)
{
    uint64_t a = arguments[0].bits, b = arguments[1].bits, c = arguments[2].bits;
    uint64_t sign = sign_bit(unit->width);

    if (true_orders(operation))
        return (float_compare(unit, a, b) & true_orders(operation)) != 0;
    switch (operation) {
    case OpFAdd: return float_add(unit, a, b);
    case OpFSub: return float_subtract(unit, a, b);
    case OpFMul: return float_multiply(unit, a, b);
    case OpFDiv: return float_divide(unit, a, b);
    case OpFNegate: return with_sign(unit, a, ~a & sign);
    case OpIsNan: return float_classify(a, unit->width) == FLOAT_NAN;
    case OpIsInf: return float_classify(a, unit->width) == FLOAT_INFINITE;
    case OpConvertFToU: return to_integer(unit, a, result_width, false);
    case OpConvertFToS: return to_integer(unit, a, result_width, true);
    case OpConvertUToF: return float_from_integer(unit, a, false);
    case OpConvertSToF:
        return float_from_integer(unit, absolute(arguments[0]), as_signed(arguments[0]) < 0);
    case GLSL(GlslFAbs): return with_sign(unit, a, 0);
    case GLSL(GlslFSign): return sign_of(unit, a);
    case GLSL(GlslTrunc): return float_to_integral(unit, a, TOWARD_ZERO);
    case GLSL(GlslFloor): return float_to_integral(unit, a, TOWARD_NEGATIVE);
    case GLSL(GlslCeil): return float_to_integral(unit, a, TOWARD_POSITIVE);
    case GLSL(GlslRoundEven): return float_to_integral(unit, a, TOWARD_EVEN);
    case GLSL(GlslRound): return round_nearest(unit, a);
    case GLSL(GlslSqrt): return float_square_root(unit, a);
    case GLSL(GlslLdexp): return float_scale(unit, a, as_signed(arguments[1]));
    case GLSL(GlslStep): return is_less(unit, b, a) ? 0 : float_one(unit->width);
    case GLSL(GlslFMin):
    case GLSL(GlslNMin): return extreme(unit, a, b, false);
    case GLSL(GlslFMax):
    case GLSL(GlslNMax): return extreme(unit, a, b, true);
    case GLSL(GlslFClamp):
    case GLSL(GlslNClamp): return clamp(unit, a, b, c);
    default: {
        uint64_t result = evaluate_if_exact(unit, operation, arguments);
        unit->has_failed |= unit->has_rounded;
        return result;
    }
    }
}

Outcome scalar_evaluate(Operation operation, const Scalar arguments[MOST_ARGUMENTS], Scalar *result)
{
    bool converts_to_float =
        operation == OpConvertUToF || operation == OpConvertSToF || operation == OpFConvert;
    FloatUnit unit = {.width = converts_to_float ? result->width : arguments[0].width};
    uint64_t bits = 0;

    if (!evaluate_integer(operation, arguments, &bits)) {
        if (unit.width != 16 && unit.width != 32 && unit.width != 64)
            return OUTCOME_UNKNOWN;
        bits = evaluate_float(&unit, operation, arguments, result->width);
    }
    result->bits = truncate_to_width(bits, result->width);
    if (unit.has_failed)
        return OUTCOME_UNKNOWN;
    return unit.has_rounded ? OUTCOME_ROUNDED : OUTCOME_EXACT;
}
