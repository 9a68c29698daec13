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

static ALWAYS_INLINE uint64_t arithmetic(uint32_t operation, uint64_t a, uint64_t b, uint32_t width)
{
    int64_t sa = as_signed(a, width), sb = as_signed(b, width);

    switch (operation) {
    case OpSNegate: return -a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpLogicalOr:
    case OpBitwiseOr: return a | b;
    case OpBitwiseXor: return a ^ b;
    case OpLogicalAnd:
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
    case GLSL(UMax): return MAX(a, b);
    case GLSL(SMax): return sa > sb ? a : b;
    case GLSL(FindILsb): return find_msb(a & -a);
    case GLSL(FindSMsb): return find_msb((uint64_t)(sa < 0 ? ~sa : sa));
    case GLSL(FindUMsb): return find_msb(a);
    default: return 0;
    }
}

uint64_t integer_arithmetic(uint32_t operation, uint64_t a, uint64_t b, uint32_t width)
{
    return arithmetic(operation, a, b, width);
}

static ALWAYS_INLINE void compute(Machine *machine, const Step *step, uint32_t operation)
{
    Batch batch = batch_start(machine, step, true);
    Lanes first = lanes_of(operand_register(machine, step, ARGUMENT_1));
    Lanes second = lanes_of(operand_register(machine, step, ARGUMENT_2));
    Lanes result = lanes_of(step->result);
    uint32_t width = first.scalar.width;
    uint64_t mask = low_bits(UINT64_MAX, result.scalar.width);

    for (uint64_t i = 0; i < result.count; i++) {
        for (const uint16_t *who = batch.next; who != batch.end; who++) {
            const Cell *a = lane_in(first, *who, i), *b = lane_in(second, *who, i);
            *lane_in(result, *who, i) =
                cell_of(arithmetic(operation, a->bits, b->bits, width) & mask, a->doubt | b->doubt);
        }
    }
}

/* The commonest operations each get a loop of their own. */
void run_integer(Machine *machine, const Step *step)
{
    if (step->operation == OpIAdd) {
        compute(machine, step, OpIAdd);
    } else if (step->operation == OpIMul) {
        compute(machine, step, OpIMul);
        goals_note_nonzero(machine, step);
    } else {
        compute(machine, step, step->operation);
    }
}

void run_clamp(Machine *machine, const Step *step)
{
    bool is_signed = step->operation == GLSL(SClamp);
    uint32_t minimum = is_signed ? GLSL(SMin) : GLSL(UMin),
             maximum = is_signed ? GLSL(SMax) : GLSL(UMax);
    uint32_t width = step->result->shape->scalar.width;

    for_each_distinct (machine, step) {
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            Cell x = lane(operand(machine, step, ARGUMENT_1), i);
            Cell least = lane(operand(machine, step, ARGUMENT_2), i);
            Cell most = lane(operand(machine, step, ARGUMENT_3), i);
            uint64_t raised = integer_arithmetic(maximum, x.bits, least.bits, width);
            bool is_inverted =
                integer_arithmetic(minimum, least.bits, most.bits, width) != least.bits;
            set_lane(result_of(machine, step), i,
                     integer_arithmetic(minimum, raised, most.bits, width),
                     x.doubt | least.doubt | most.doubt | is_inverted);
        }
    }
}

/* One operand may decide, unless the other is poison. */
void run_logic(Machine *machine, const Step *step)
{
    bool decisive = step->operation == OpLogicalOr;

    for_each_distinct (machine, step) {
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            Cell a = lane(operand(machine, step, ARGUMENT_1), i);
            Cell b = lane(operand(machine, step, ARGUMENT_2), i);
            Doubt doubt = a.doubt | b.doubt;
            bool is_decided = (!a.doubt && a.bits == decisive) || (!b.doubt && b.bits == decisive);
            set_lane(result_of(machine, step), i, is_decided == decisive,
                     is_decided && doubt != POISON ? DEFINED : doubt);
        }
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
    const Register *dividend = operand_register(machine, step, ARGUMENT_1);
    const Register *divisor = operand_register(machine, step, ARGUMENT_2);
    uint32_t width = step->result->shape->scalar.width;
    bool is_signed = step->operation != OpUDiv && step->operation != OpUMod;

    for_each_distinct (machine, step) {
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            Cell a = lane(value_in(dividend, machine->invocation), i);
            Cell b = lane(value_in(divisor, machine->invocation), i);
            if (b.doubt)
                machine_blame(machine, "divides by an undefined value", divisor, 0, 1);
            else if (low_bits(b.bits, width) == 0)
                machine_blame(machine, "divides by zero", divisor, 0, 1);
            else if (is_signed && as_signed(b.bits, width) == -1 &&
                     (a.doubt || a.bits == UINT64_C(1) << (width - 1)))
                machine_blame(machine, "overflows", divisor, -1, 1);
            else
                set_lane(result_of(machine, step), i,
                         divide(step->operation, a.bits, b.bits, width), a.doubt);
        }
    }
    goals_note_nonzero(machine, step);
    goals_note_divisor(machine, dividend, divisor->cells->bits);
}

void run_shift(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value base = operand(machine, step, ARGUMENT_1);
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            Cell a = lane(base, i), amount = lane(operand(machine, step, ARGUMENT_2), i);
            uint32_t by = amount.bits % 64;
            uint64_t bits = step->operation == OpShiftLeftLogical ? a.bits << by
                            : step->operation == OpShiftRightLogical
                                ? a.bits >> by
                                : (uint64_t)(signed_lane(base, i) >> by);
            set_lane(result, i, bits,
                     amount.bits >= base.shape->scalar.width ? POISON : a.doubt | amount.doubt);
        }
    }
    goals_note_nonzero(machine, step);
}

void run_bit_field(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        bool inserts = step->operation == OpBitFieldInsert;
        Cell offset =
            *operand(machine, step, inserts ? BIT_FIELD_INSERT_OFFSET : BIT_FIELD_UEXTRACT_OFFSET)
                 .cells;
        Cell count =
            *operand(machine, step, inserts ? BIT_FIELD_INSERT_COUNT : BIT_FIELD_UEXTRACT_COUNT)
                 .cells;
        uint32_t width = step->result->shape->scalar.width;
        if (offset.doubt || count.doubt || offset.bits > width ||
            count.bits > width - offset.bits) {
            fill_value(result, UNDEFINED_CELL);
            continue;
        }
        uint32_t shift = offset.bits % 64;
        uint64_t mask = low_bits(UINT64_MAX, (uint32_t)count.bits) << shift;
        for (uint64_t i = 0; i < step->result->shape->cells; i++) {
            Cell base = lane(operand(machine, step, ARGUMENT_1), i);
            Cell inserted =
                inserts ? lane(operand(machine, step, BIT_FIELD_INSERT_INSERT), i) : base;
            uint64_t bits = (base.bits & mask) >> shift;
            if (inserts)
                bits = (base.bits & ~mask) | (inserted.bits << shift & mask);
            else if (step->operation == OpBitFieldSExtract)
                bits = (uint64_t)as_signed(bits, (uint32_t)count.bits);
            set_lane(result, i, bits, base.doubt | inserted.doubt);
        }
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
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Value first = operand(machine, step, ARGUMENT_1),
              second = operand(machine, step, ARGUMENT_2);
        uint32_t width = first.shape->scalar.width;
        for (uint64_t i = 0; i < first.shape->cells; i++) {
            Doubt doubt = lane(first, i).doubt | lane(second, i).doubt;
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
            set_lane(member_of(result, 0), i, low, doubt);
            set_lane(member_of(result, 1), i, high, doubt);
        }
    }
}

/* A scalar operand holds four bytes. */
static uint64_t dot_component(Value value, uint32_t index, bool is_signed)
{
    bool is_packed = value.shape->kind == SHAPE_SCALAR;
    uint64_t bits = is_packed ? byte_of(value.cells->bits, index) : lane(value, index).bits;

    return is_signed ? (uint64_t)as_signed(bits, is_packed ? 8 : value.shape->scalar.width) : bits;
}

uint64_t saturating_sum(uint64_t a, uint64_t b, uint32_t width, bool is_signed)
{
    uint64_t sum = low_bits(a + b, width), sign = UINT64_C(1) << (width - 1);

    if (!is_signed)
        return sum < low_bits(a, width) ? UINT64_MAX : sum;
    if (~(a ^ b) & (a ^ sum) & sign)
        return a & sign ? sign : sign - 1;
    return sum;
}

void run_integer_dot(Machine *machine, const Step *step)
{
    uint32_t operation = step->operation;
    bool is_unsigned = operation == OpUDot || operation == OpUDotAccSat;
    bool is_signed = operation == OpSDot || operation == OpSDotAccSat;
    bool accumulates =
        operation == OpSDotAccSat || operation == OpUDotAccSat || operation == OpSUDotAccSat;

    for_each_distinct (machine, step) {
        Value first = operand(machine, step, SDOT_VECTOR_1),
              second = operand(machine, step, SDOT_VECTOR_2);
        Cell start =
            accumulates ? *operand(machine, step, SDOT_ACC_SAT_ACCUMULATOR).cells : (Cell){0};
        uint64_t count = first.shape->kind == SHAPE_SCALAR ? 4 : first.shape->cells, sum = 0;
        for (uint32_t i = 0; i < count; i++)
            sum += dot_component(first, i, !is_unsigned) * dot_component(second, i, is_signed);
        set_lane(result_of(machine, step), 0,
                 saturating_sum(sum, start.bits, step->result->shape->scalar.width, !is_unsigned),
                 doubt_of(first) | doubt_of(second) | start.doubt);
    }
}
