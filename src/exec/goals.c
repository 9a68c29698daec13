/* What a run tells the search: the inputs that it read, the goals that it reached, and for each
 * that it missed, by how much and because of which inputs.
 *
 * A condition's distance from the other value is found by looking back at what computed it, whose
 * operands are still in their registers. So nothing is measured for a goal that is settled. */
#include "exec/machine.h"

enum {
    MOST_KNOBS = 4096,
    MOST_DATA_KNOBS = 8, /* in one space; a header is read first */
    MOST_LOOKS = 24,     /* at one goal in one run */
    MOST_TESTS = 24,     /* in one condition */
};

/* Knobs */

/* The first knob of a space of data is for all of it at once. */
static void add_knob(Machine *machine, Space *space, Knob knob)
{
    Knobs *knobs = &machine->trace.knobs;

    if (space->purpose == PURPOSE_PARAMETER) {
        knob.source = parameter_source(machine->parameter_count++);
        machine->knobs_by_bit[lowest_bit(knob.source)] = knobs->count + 1;
    } else if (space->knob_count++ == 0) {
        Knob all = knob;
        all.setting.address = (Address){knob.setting.address.place, 0, EVERY_OFFSET};
        vec_push(machine->run_arena, knobs, all);
    }
    vec_push(machine->run_arena, knobs, knob);
}

uint64_t goals_read_knob(Machine *machine, Space *space, const Address *address,
                         uint32_t invocation, Scalar scalar, Sources *sources)
{
    uint64_t bits = world_read(machine->launch.world, address, invocation, scalar, space->purpose);
    Sources source = data_source((uint32_t)(space - machine->spaces.items));

    if (!machine->launch.settled || scalar.kind > SCALAR_FLOAT)
        return bits;
    if (machine->trace.knobs.count < MOST_KNOBS && space->knob_count < MOST_DATA_KNOBS) {
        uint64_t *known =
            &map_at(machine->run_arena, &machine->knob_indexes, map_key(address_key(address)))
                 ->number;
        if (!*known) {
            add_knob(
                machine, space,
                (Knob){{*address, number_from_bits(bits, scalar)}, scalar, space->purpose, source});
            *known = machine->trace.knobs.count;
        }
        source = machine->trace.knobs.items[*known - 1].source;
    }
    *sources |= source;
    return bits;
}

void goals_note_divisor(Machine *machine, const Register *dividend, uint64_t divisor)
{
    Sources sources = dividend->origin.sources;
    bool is_one_parameter =
        sources && !(sources & (sources - 1)) && lowest_bit(sources) < PARAMETER_BITS;
    uint32_t knob = is_one_parameter ? machine->knobs_by_bit[lowest_bit(sources)] : 0;

    if (knob)
        machine->trace.knobs.items[knob - 1].divisor = (uint32_t)divisor;
}

/* Distances */

/* One lane of a boolean, and the value that it should have. */
typedef struct {
    const Register *reg;
    uint64_t lane;
    bool wanted;
} Wish;

typedef struct {
    const Machine *machine;
    uint32_t invocation;
    uint32_t tests_left;
} Inquiry;

static bool compares_integers(uint32_t operation)
{
    return operation >= OpIEqual && operation <= OpSLessThanEqual;
}

static bool compares_floats(uint32_t operation)
{
    return operation >= OpFOrdEqual && operation <= OpFUnordGreaterThanEqual;
}

static bool holds_for(const Step *test, double left, double right)
{
    return compares_floats(test->operation)
               ? float_test(test->operation, left, right)
               : integer_arithmetic(test->operation, bits_from_number(left, INT32),
                                    bits_from_number(right, INT32), 32);
}

static uint32_t tested_mask(const Inquiry *inquiry, const Register *tested)
{
    const Step *maker = tested->origin.maker;

    if (!maker || maker->operation != OpBitwiseAnd)
        return 0;
    return (uint32_t)value_in(operand_register(inquiry->machine, maker, ARGUMENT_2),
                              inquiry->invocation)
        .cells->bits;
}

/* To stop at equality is enough for some comparisons. The others must go one further. Of two equal
 * gaps, that between smaller numbers is the easier to close. */
static Miss compare_miss(const Inquiry *inquiry, const Step *test, Wish wish)
{
    const Register *left = operand_register(inquiry->machine, test, ARGUMENT_1);
    const Register *right = operand_register(inquiry->machine, test, ARGUMENT_2);
    Scalar scalar = left->shape->scalar;
    Miss miss = {
        .sources = left->origin.sources | right->origin.sources,
        .left = number_from_bits(lane(value_in(left, inquiry->invocation), wish.lane).bits, scalar),
        .right =
            number_from_bits(lane(value_in(right, inquiry->invocation), wish.lane).bits, scalar),
        .mask = tested_mask(inquiry, left),
        .has_sign = holds_for(test, -1, 1) != holds_for(test, 2, 1)};

    miss.shift = miss.right - miss.left;
    if (holds_for(test, 1, 1) != wish.wanted) {
        double unit = scalar.kind == SCALAR_INT ? 1 : fabs(miss.shift) / 8 + fabs(miss.right) / 16;
        unit = unit > 0 ? unit : 0.25;
        miss.shift += holds_for(test, 2, 1) == wish.wanted ? unit : -unit;
    }
    miss.gap = isfinite(miss.shift) ? fabs(miss.shift) + (1 + fabs(miss.left)) * 0x1p-40 : 0x1p100;
    return miss;
}

/* All of the parts have to change, or any one of them. */
static Miss combine(Miss so_far, Miss part, bool needs_all)
{
    if (so_far.gap == 0 || part.gap == 0)
        return so_far.gap == 0 ? part : so_far;
    if (needs_all) {
        so_far.gap += part.gap;
        return so_far;
    }
    if (!so_far.sources != !part.sources)
        return so_far.sources ? so_far : part;
    return part.gap < so_far.gap ? part : so_far;
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_TESTS bounds it. */
static Miss measure(Inquiry *inquiry, Wish wish)
{
    const Step *maker = wish.reg->origin.maker;
    Miss unknown = {.sources = wish.reg->origin.sources, .gap = 1, .right = 1, .shift = 1};
    Miss miss = {0};

    if (lane(value_in(wish.reg, inquiry->invocation), wish.lane).bits == wish.wanted)
        return miss;
    if (!maker || inquiry->tests_left == 0)
        return unknown;
    inquiry->tests_left--;
    if (compares_integers(maker->operation) || compares_floats(maker->operation))
        return compare_miss(inquiry, maker, wish);

    const Register *first = operand_register(inquiry->machine, maker, ARGUMENT_1);
    switch (maker->operation) {
    case OpLogicalNot: miss = measure(inquiry, (Wish){first, wish.lane, !wish.wanted}); break;
    case OpCompositeExtract:
        miss =
            measure(inquiry, (Wish){first, literal(maker, COMPOSITE_EXTRACT_INDEXES), wish.wanted});
        break;
    case OpLogicalAnd:
    case OpLogicalOr:
        for (uint32_t i = ARGUMENT_1; i <= ARGUMENT_2; i++) {
            Wish part = {operand_register(inquiry->machine, maker, i), wish.lane, wish.wanted};
            miss = combine(miss, measure(inquiry, part),
                           wish.wanted == (maker->operation == OpLogicalAnd));
        }
        break;
    case OpAll:
    case OpAny:
        for (uint64_t i = 0; i < first->shape->cells; i++)
            miss = combine(miss, measure(inquiry, (Wish){first, i, wish.wanted}),
                           wish.wanted == (maker->operation == OpAll));
        break;
    default: break;
    }
    return miss.gap > 0 ? miss : unknown;
}

/* The goal's record, or null if it has been looked at often enough. */
static Miss *look_at(Machine *machine, Goal goal)
{
    uint64_t *known = &map_at(machine->run_arena, &machine->miss_indexes, goal)->number;

    if (!*known) {
        vec_push(machine->run_arena, &machine->trace.misses, (Miss){goal, .gap = INFINITY});
        *known = machine->trace.misses.count;
    }
    Miss *record = &machine->trace.misses.items[*known - 1];
    machine->trace.cost += record->looks < MOST_LOOKS ? 4 * STEP_COST : 1;
    return record->looks++ < MOST_LOOKS ? record : NULL;
}

static void keep_nearer(Miss *record, Miss miss)
{
    miss.goal = record->goal;
    miss.looks = record->looks;
    if (miss_is_nearer(&miss, record))
        *record = miss;
}

/* Of a chain such as a && b, each part is tested by a later step than the one before. */
static void note_miss(Machine *machine, Goal goal, Wish wish)
{
    Miss *record = look_at(machine, goal);
    uint32_t ends[] = {machine->active->items[0], group_last(machine->active)};
    const Step *maker = wish.reg->origin.maker;

    for (uint32_t i = 0; record && i < (wish.reg->stride ? COUNT_OF(ends) : 1); i++) {
        Miss miss = measure(&(Inquiry){machine, ends[i], MOST_TESTS}, wish);
        miss.progress = maker && maker->inst->block ? (uint32_t)(maker - machine->steps.items) : 0;
        if (miss.gap > 0)
            keep_nearer(record, miss);
    }
}

void goals_note_condition(Machine *machine, Id id, const Register *condition)
{
    Goal goals[] = {goal_of(id, GOAL_FALSE), goal_of(id, GOAL_TRUE)};
    const Bitset *reached = &machine->trace.has_reached;

    if (!machine->launch.settled ||
        (bitset_has(reached, goals[false]) && bitset_has(reached, goals[true])))
        return;
    for_each_in_batch (machine, batch_of(machine, !condition->stride)) {
        Value value = value_in(condition, machine->invocation);
        for (uint64_t i = 0; i < value.shape->cells; i++)
            if (!value.cells[i].doubt)
                goal_reach(machine, goals[value.cells[i].bits != 0]);
    }
    for (uint32_t side = false; side <= true; side++)
        if (goal_is_open(machine, goals[side]))
            note_miss(machine, goals[side], (Wish){condition, 0, side});
}

static void note_number(Machine *machine, Goal goal, const Register *reg, double wanted,
                        Sources others)
{
    Miss *record = goal_is_open(machine, goal) ? look_at(machine, goal) : NULL;
    double actual =
        number_from_bits(value_in(reg, machine->invocation).cells->bits, reg->shape->scalar);

    if (record)
        keep_nearer(record, (Miss){.sources = reg->origin.sources | others,
                                   .gap = fabs(wanted - actual),
                                   .left = actual,
                                   .right = wanted,
                                   .shift = wanted - actual});
}

void goals_note_case(Machine *machine, Id label, const Register *selector, uint64_t value)
{
    note_number(machine, goal_of(label, GOAL_BLOCK), selector,
                number_from_bits(value, selector->shape->scalar), 0);
}

/* The last invocation is the least likely to have an index of 0. A product needs both factors, a
 * quotient or a right shift an operand that is large enough. */
void goals_note_nonzero(Machine *machine, const Step *step)
{
    Goal goal = goal_of(step->inst->id, GOAL_TRUE);

    if (!machine->launch.settled || bitset_has(&machine->trace.has_reached, goal))
        return;
    machine->invocation = group_last(machine->active);

    uint64_t second = operand(machine, step, ARGUMENT_2).cells->bits;
    uint64_t least = step->operation == OpUDiv                ? second
                     : step->operation == OpShiftRightLogical ? UINT64_C(1) << second % 32
                                                              : 1;
    if (result_of(machine, step).cells->bits)
        goal_reach(machine, goal);
    else
        note_number(machine, goal,
                    operand_register(machine, step,
                                     second || step->operation != OpIMul ? ARGUMENT_1 : ARGUMENT_2),
                    (double)least, least > 1 ? step->result->origin.sources : 0);
}
