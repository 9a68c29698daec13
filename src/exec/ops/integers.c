/* Integer, bit and boolean operations, one lane at a time. */
#include "exec/machine.h"

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;

    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

/* All ones if no bit is set. */
static uint64_t find_msb(uint64_t bits)
{
    return bits ? highest_bit(bits) : UINT64_MAX;
}

uint64_t integer_arithmetic(uint32_t operation, uint64_t a, uint64_t b, uint32_t width)
{
    int64_t sa = as_signed(a, width), sb = as_signed(b, width);

    switch (operation) {
    case OpSNegate: return -a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpBitwiseOr: return a | b;
    case OpBitwiseXor: return a ^ b;
    case OpBitwiseAnd: return a & b;
    case OpNot: return ~a;
    case OpBitReverse: return reverse_bits(a, width);
    case OpBitCount: return count_ones(a);
    case OpLogicalNot: return !a;
    case OpLogicalEqual:
    case OpIEqual: return a == b;
    case OpLogicalNotEqual:
    case OpINotEqual: return a != b;
    case OpUGreaterThan: return a > b;
    case OpSGreaterThan: return sa > sb;
    case OpUGreaterThanEqual: return a >= b;
    case OpSGreaterThanEqual: return sa >= sb;
    case OpULessThan: return a < b;
    case OpSLessThan: return sa < sb;
    case OpULessThanEqual: return a <= b;
    case OpSLessThanEqual: return sa <= sb;
    case GLSL(SAbs): return sa < 0 ? -a : a;
    case GLSL(SSign): return sa < 0 ? UINT64_MAX : sa > 0;
    case GLSL(UMin): return MIN(a, b);
    case GLSL(SMin): return sa < sb ? a : b;
    case GLSL(UClamp):
    case GLSL(UMax): return MAX(a, b);
    case GLSL(SClamp):
    case GLSL(SMax): return sa > sb ? a : b;
    case GLSL(FindILsb): return find_msb(a & -a);
    case GLSL(FindSMsb): return find_msb((uint64_t)(sa < 0 ? ~sa : sa));
    case GLSL(FindUMsb): return find_msb(a);
    default: return 0;
    }
}

void run_integer(Machine *machine, const Step *step)
{
    Value first = operand(machine, step, 0), second = operand(machine, step, 1);
    uint32_t width = first.shape->scalar.width;

    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell a = lane(first, i), b = lane(second, i);
        uint64_t bits = integer_arithmetic(step->operation, a.bits, b.bits, width);
        bool is_undefined = a.is_undefined || b.is_undefined;

        if (step->operation == GLSL(UClamp) || step->operation == GLSL(SClamp)) {
            uint32_t minimum = step->operation == GLSL(UClamp) ? GLSL(UMin) : GLSL(SMin);
            Cell most = lane(operand(machine, step, 2), i);
            bits = integer_arithmetic(minimum, bits, most.bits, width);
            is_undefined |= most.is_undefined ||
                            integer_arithmetic(minimum, b.bits, most.bits, width) != b.bits;
        }
        set_lane(step->result, i, bits, is_undefined);
    }
}

/* One operand may decide, whatever the other is. A flattened `a && b` relies on that. */
void run_logic(Machine *machine, const Step *step)
{
    bool decisive = step->operation == OpLogicalOr;

    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell a = lane(operand(machine, step, 0), i), b = lane(operand(machine, step, 1), i);
        if ((!a.is_undefined && a.bits == decisive) || (!b.is_undefined && b.bits == decisive))
            set_lane(step->result, i, decisive, false);
        else
            set_lane(step->result, i, !decisive, a.is_undefined || b.is_undefined);
    }
}

static uint64_t divide(uint32_t operation, uint64_t a, uint64_t b, uint32_t width)
{
    int64_t sa = as_signed(a, width), sb = as_signed(b, width);

    switch (operation) {
    case OpUDiv: return a / b;
    case OpUMod: return a % b;
    case OpSDiv: return (uint64_t)(sa / sb);
    case OpSRem: return (uint64_t)(sa % sb);
    default: return (uint64_t)(sa % sb + (sa % sb != 0 && (sa < 0) != (sb < 0) ? sb : 0));
    }
}

void run_division(Machine *machine, const Step *step)
{
    Value dividend = operand(machine, step, 0), divisor = operand(machine, step, 1);
    uint32_t width = step->result.shape->scalar.width;
    bool is_signed = step->operation != OpUDiv && step->operation != OpUMod;

    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell a = lane(dividend, i), b = lane(divisor, i);
        if (b.is_undefined)
            machine_stop(machine, ENDING_UNDEFINED, "divides by an undefined value");
        else if (low_bits(b.bits, width) == 0)
            machine_stop(machine, ENDING_UNDEFINED, "divides by zero");
        else if (is_signed && as_signed(b.bits, width) == -1 &&
                 (a.is_undefined || a.bits == UINT64_C(1) << (width - 1)))
            machine_stop(machine, ENDING_UNDEFINED, "overflows");
        else if (a.is_undefined)
            set_lane(step->result, i, 0, true);
        else
            set_lane(step->result, i, divide(step->operation, a.bits, b.bits, width), false);
    }
}

void run_shift(Machine *machine, const Step *step)
{
    Value base = operand(machine, step, 0);

    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell a = lane(base, i), amount = lane(operand(machine, step, 1), i);
        uint32_t by = amount.bits % 64;
        uint64_t bits = step->operation == OpShiftLeftLogical ? a.bits << by
                        : step->operation == OpShiftRightLogical
                            ? a.bits >> by
                            : (uint64_t)(signed_lane(base, i) >> by);
        set_lane(step->result, i, bits,
                 a.is_undefined || amount.is_undefined || amount.bits >= base.shape->scalar.width);
    }
}

void run_bit_field(Machine *machine, const Step *step)
{
    bool inserts = step->operation == OpBitFieldInsert;
    Cell offset = *operand(machine, step, 1 + inserts).cells;
    Cell count = *operand(machine, step, 2 + inserts).cells;
    uint32_t width = step->result.shape->scalar.width;

    if (offset.is_undefined || count.is_undefined || offset.bits > width ||
        count.bits > width - offset.bits) {
        fill_value(step->result, UNDEFINED_CELL);
        return;
    }
    uint32_t shift = offset.bits % 64;
    uint64_t mask = low_bits(UINT64_MAX, (uint32_t)count.bits) << shift;
    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell base = lane(operand(machine, step, 0), i);
        Cell inserted = lane(operand(machine, step, inserts), i);
        uint64_t bits = (base.bits & mask) >> shift;
        if (inserts)
            bits = (base.bits & ~mask) | (inserted.bits << shift & mask);
        else if (step->operation == OpBitFieldSExtract)
            bits = (uint64_t)as_signed(bits, (uint32_t)count.bits);
        set_lane(step->result, i, bits, base.is_undefined || inserted.is_undefined);
    }
}

static uint64_t high_product(uint64_t a, uint64_t b, uint32_t width)
{
    if (width <= 32)
        return a * b >> width;

    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((uint32_t)middle + a_low * (b >> 32)) >> 32);
}

/* The results are a low half, and a carry or a high half. */
void run_extended_integer(Machine *machine, const Step *step)
{
    Value first = operand(machine, step, 0), second = operand(machine, step, 1);
    uint32_t width = first.shape->scalar.width;

    for (uint64_t i = 0; i < first.shape->cells; i++) {
        bool is_undefined = lane(first, i).is_undefined || lane(second, i).is_undefined;
        uint64_t a = lane(first, i).bits, b = lane(second, i).bits;
        uint64_t low = a * b, high = high_product(a, b, width);

        if (step->operation == OpIAddCarry) {
            low = low_bits(a + b, width);
            high = low < a;
        } else if (step->operation == OpISubBorrow) {
            low = a - b;
            high = a < b;
        } else if (step->operation == OpSMulExtended) {
            high -= (signed_lane(first, i) < 0 ? b : 0) + (signed_lane(second, i) < 0 ? a : 0);
        }
        set_lane(member_of(step->result, 0), i, low, is_undefined);
        set_lane(member_of(step->result, 1), i, high, is_undefined);
    }
}

/* A scalar operand holds four bytes. */
static uint64_t dot_component(Value value, uint32_t index, bool is_signed)
{
    bool is_packed = value.shape->kind == SHAPE_SCALAR;
    uint64_t bits =
        is_packed ? part_of(value.cells->bits, (uint8_t)index) : lane(value, index).bits;

    return is_signed ? (uint64_t)as_signed(bits, is_packed ? 8 : value.shape->scalar.width) : bits;
}

void run_integer_dot(Machine *machine, const Step *step)
{
    Value first = operand(machine, step, 0), second = operand(machine, step, 1);
    uint64_t count = first.shape->kind == SHAPE_SCALAR ? 4 : first.shape->cells, sum = 0;

    for (uint32_t i = 0; i < count; i++)
        sum += dot_component(first, i, step->operation != OpUDot) *
               dot_component(second, i, step->operation == OpSDot);
    set_lane(step->result, 0, sum, has_undefined(first) || has_undefined(second));
}
