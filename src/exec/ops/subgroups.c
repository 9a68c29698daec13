/* Operations across the active invocations of a subgroup: its peers. */
#include "exec/machine.h"

enum { BALLOT_WORDS = 4 };

typedef void SubgroupHandler(Machine *machine, const Step *step, Batch peers);

/* Runs the handler for each part of the active group that lies in one block of `size`. */
static void run_in_clusters(Machine *machine, const Step *step, uint64_t size, SubgroupHandler *run)
{
    Batch all = batch_start(machine, step, false);

    for (Batch peers = {all.next, all.next}; peers.next != all.end; peers.next = peers.end) {
        while (peers.end != all.end && *peers.end / size == *peers.next / size)
            peers.end++;
        run(machine, step, peers);
    }
    if (machine->convergence == MAY_BE_APART) {
        for_each_in_batch (machine, all)
            fill_value(result_of(machine, step), UNDEFINED_CELL);
    }
    machine->trace.cost += 2 * (uint64_t)machine->active->count;
    register_unify(machine, step->result);
}

/* The instructions of the older extensions have no scope in front of their operands. */
static uint32_t value_index(const Step *step)
{
    bool has_scope = step->operation <= OpGroupNonUniformQuadSwap ||
                     step->operation == OpGroupNonUniformRotateKHR;

    return has_scope ? GROUP_NON_UNIFORM_ALL_PREDICATE : SUBGROUP_ALL_KHR_PREDICATE;
}

static uint32_t own_index(const Machine *machine)
{
    return machine->invocation % machine->shapes.subgroup_size;
}

static bool values_equal(Value a, Value b)
{
    for (uint64_t i = 0; i < a.shape->cells; i++)
        if (a.shape->scalar.kind == SCALAR_FLOAT ? float_lane(a, i) != float_lane(b, i)
                                                 : a.cells[i].bits != b.cells[i].bits)
            return false;
    return true;
}

static bool casts_vote(uint32_t operation, Value value, Value first)
{
    switch (operation) {
    case OpGroupNonUniformAllEqual:
    case OpSubgroupAllEqualKHR: return values_equal(value, first);
    default: return value.cells->bits;
    }
}

static void vote(Machine *machine, const Step *step, Batch peers)
{
    const Register *votes = operand_register(machine, step, value_index(step));
    uint32_t operation = step->operation;
    bool wants_any = operation == OpGroupNonUniformAny || operation == OpSubgroupAnyKHR ||
                     operation == OpGroupNonUniformQuadAnyKHR;
    bool outcome = !wants_any;
    Doubt doubt = DEFINED;

    for_each_in_batch (machine, peers) {
        Value value = value_in(votes, machine->invocation);
        if (casts_vote(operation, value, value_in(votes, *peers.next)) == wants_any)
            outcome = wants_any;
        doubt |= doubt_of(value);
    }
    for_each_in_batch (machine, peers)
        set_lane(result_of(machine, step), 0,
                 operation == OpGroupNonUniformElect ? machine->invocation == *peers.next : outcome,
                 doubt);
}

void run_vote(Machine *machine, const Step *step)
{
    bool is_in_quad = step->operation == OpGroupNonUniformQuadAllKHR ||
                      step->operation == OpGroupNonUniformQuadAnyKHR;

    run_in_clusters(machine, step, is_in_quad ? QUAD_SIZE : machine->shapes.subgroup_size, vote);
}

static void ballot(Machine *machine, const Step *step, Batch peers)
{
    Cell words[BALLOT_WORDS] = {0};

    for_each_in_batch (machine, peers) {
        Cell predicate = *operand(machine, step, value_index(step)).cells;
        words[own_index(machine) / 32].bits |= predicate.bits << own_index(machine) % 32;
        words[own_index(machine) / 32].doubt |= predicate.doubt;
    }
    for_each_in_batch (machine, peers)
        for (uint32_t i = 0; i < BALLOT_WORDS; i++)
            set_lane(result_of(machine, step), i, words[i].bits, words[i].doubt);
}

void run_ballot(Machine *machine, const Step *step)
{
    run_in_clusters(machine, step, machine->shapes.subgroup_size, ballot);
}

/* Of the bits from `first` up to `end`. */
typedef struct {
    uint32_t count, lowest, highest;
} Tally;

static Tally tally_bits(Value mask, uint64_t first, uint64_t end)
{
    Tally tally = {0};

    for (uint32_t word = 0; 32 * word < end; word++) {
        uint64_t bits = low_bits(lane(mask, word).bits, (uint32_t)(end - 32 * word));
        if (first > 32 * word)
            bits ^= low_bits(bits, (uint32_t)(first - 32 * word));
        if (!bits)
            continue;
        tally.lowest = tally.count ? tally.lowest : 32 * word + lowest_bit(bits);
        tally.highest = 32 * word + highest_bit(bits);
        tally.count += count_ones(bits);
    }
    return tally;
}

static Cell query_ballot(const Machine *machine, const Step *step, Value mask)
{
    uint32_t size = machine->shapes.subgroup_size, own = own_index(machine);
    uint32_t kind = literal(step, GROUP_NON_UNIFORM_BALLOT_BIT_COUNT_OPERATION);
    Tally all = tally_bits(mask, 0, size);

    switch (step->operation) {
    case OpGroupNonUniformInverseBallot: return (Cell){tally_bits(mask, own, own + 1).count};
    case OpGroupNonUniformBallotFindLSB: return cell_of(all.lowest, all.count == 0);
    case OpGroupNonUniformBallotFindMSB: return cell_of(all.highest, all.count == 0);
    case OpGroupNonUniformBallotBitCount:
        return (Cell){kind == GroupOperationReduce
                          ? all.count
                          : tally_bits(mask, 0, own + (kind == GroupOperationInclusiveScan)).count};
    default: {
        Cell index = *operand(machine, step, GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT_INDEX).cells;
        uint64_t bit = index.bits % size;
        return cell_of(tally_bits(mask, bit, bit + 1).count, index.doubt | (index.bits >= size));
    }
    }
}

/* These need no other invocation. */
void run_ballot_query(Machine *machine, const Step *step)
{
    uint32_t index = step->operation == OpGroupNonUniformBallotBitCount
                         ? GROUP_NON_UNIFORM_BALLOT_BIT_COUNT_VALUE
                         : GROUP_NON_UNIFORM_INVERSE_BALLOT_VALUE;

    for_each_invocation (machine, step) {
        Value mask = operand(machine, step, index);
        Cell answer = query_ballot(machine, step, mask);
        set_lane(result_of(machine, step), 0, answer.bits, answer.doubt | doubt_of(mask));
    }
    machine->trace.cost += 4 * (uint64_t)machine->active->count;
    register_unify(machine, step->result);
}

/* Whose value the current invocation gets, by index in the subgroup. It may be out of range. */
static uint64_t partner_of(const Machine *machine, const Step *step, uint64_t amount,
                           uint32_t first)
{
    uint64_t own = own_index(machine), size = machine->shapes.subgroup_size;

    switch (step->operation) {
    case OpGroupNonUniformBroadcastFirst:
    case OpSubgroupFirstInvocationKHR: return first % size;
    case OpGroupNonUniformShuffleXor: return own ^ amount;
    case OpGroupNonUniformShuffleUp: return amount <= own ? own - amount : size;
    case OpGroupNonUniformShuffleDown: return own + MIN(amount, size);
    case OpGroupNonUniformQuadBroadcast:
        return amount < QUAD_SIZE ? own - own % QUAD_SIZE + amount : size;
    case OpGroupNonUniformQuadSwap: return own ^ (amount + 1);
    case OpGroupNonUniformRotateKHR: {
        uint64_t cluster =
            operand(machine, step, GROUP_NON_UNIFORM_ROTATE_KHR_CLUSTER_SIZE).cells->bits;
        cluster = cluster ? cluster : size;
        return own - own % cluster + (own + amount) % cluster;
    }
    default: return amount;
    }
}

static void exchange(Machine *machine, const Step *step, Batch peers)
{
    const Register *values = operand_register(machine, step, value_index(step));

    for_each_in_batch (machine, peers) {
        Cell amount = *operand(machine, step, value_index(step) + 1).cells;
        uint64_t partner = partner_of(machine, step, amount.bits, *peers.next);
        uint64_t source = machine->invocation - own_index(machine) + partner;
        if (!amount.doubt && partner < machine->shapes.subgroup_size &&
            group_has(machine->active, source))
            copy_value(result_of(machine, step), value_in(values, (uint32_t)source));
        else
            fill_value(result_of(machine, step), UNDEFINED_CELL);
    }
}

void run_exchange(Machine *machine, const Step *step)
{
    run_in_clusters(machine, step, machine->shapes.subgroup_size, exchange);
}

typedef struct {
    uint32_t operation;
    double identity; /* infinite for the ends of a signed integer's range */
} Reduction;

static Reduction reduction_of(uint32_t opcode)
{
    switch (opcode) {
    case OpGroupNonUniformIAdd: return (Reduction){OpIAdd, 0};
    case OpGroupNonUniformFAdd: return (Reduction){OpFAdd, 0};
    case OpGroupNonUniformIMul: return (Reduction){OpIMul, 1};
    case OpGroupNonUniformFMul: return (Reduction){OpFMul, 1};
    case OpGroupNonUniformSMin: return (Reduction){GLSL(SMin), INFINITY};
    case OpGroupNonUniformUMin: return (Reduction){GLSL(UMin), -1};
    case OpGroupNonUniformFMin: return (Reduction){GLSL(NMin), INFINITY};
    case OpGroupNonUniformSMax: return (Reduction){GLSL(SMax), -INFINITY};
    case OpGroupNonUniformUMax: return (Reduction){GLSL(UMax), 0};
    case OpGroupNonUniformFMax: return (Reduction){GLSL(NMax), -INFINITY};
    case OpGroupNonUniformBitwiseAnd:
    case OpGroupNonUniformLogicalAnd: return (Reduction){OpBitwiseAnd, -1};
    case OpGroupNonUniformBitwiseOr:
    case OpGroupNonUniformLogicalOr: return (Reduction){OpBitwiseOr, 0};
    default: return (Reduction){OpBitwiseXor, 0};
    }
}

static Cell identity_of(Reduction reduction, Scalar scalar)
{
    if (scalar.kind == SCALAR_INT && isinf(reduction.identity))
        return (Cell){(UINT64_C(1) << (scalar.width - 1)) - (reduction.identity > 0)};
    return (Cell){bits_from_number(reduction.identity, scalar)};
}

static Cell accumulate(uint32_t operation, Cell total, Cell term, Scalar scalar)
{
    uint64_t bits = scalar.kind == SCALAR_FLOAT
                        ? encode_float(float_arithmetic(operation, decode_float(total.bits, scalar),
                                                        decode_float(term.bits, scalar), 0, scalar),
                                       scalar)
                        : integer_arithmetic(operation, total.bits, term.bits, scalar.width);

    return cell_of(low_bits(bits, scalar.width), total.doubt | term.doubt);
}

/* From the lowest invocation up. */
static void reduce(Machine *machine, const Step *step, Batch peers)
{
    Reduction reduction = reduction_of(step->operation);
    uint32_t kind = literal(step, GROUP_NON_UNIFORM_IADD_OPERATION);
    const Shape *shape = step->result->shape;

    for (uint64_t i = 0; i < shape->cells; i++) {
        Cell total = identity_of(reduction, shape->scalar);
        for_each_in_batch (machine, peers) {
            Cell before = total,
                 term = lane(operand(machine, step, GROUP_NON_UNIFORM_IADD_VALUE), i);
            total = batch.next == peers.next
                        ? term
                        : accumulate(reduction.operation, total, term, shape->scalar);
            result_of(machine, step).cells[i] =
                kind == GroupOperationExclusiveScan ? before : total;
        }
        if (kind == GroupOperationReduce || kind == GroupOperationClusteredReduce) {
            for_each_in_batch (machine, peers)
                result_of(machine, step).cells[i] = total;
        }
    }
}

void run_reduction(Machine *machine, const Step *step)
{
    uint32_t kind = literal(step, GROUP_NON_UNIFORM_IADD_OPERATION);
    uint64_t size = machine->shapes.subgroup_size;

    if (kind > GroupOperationClusteredReduce) {
        run_subgroup_query(machine, step);
        return;
    }
    if (kind == GroupOperationClusteredReduce) {
        const Register *cluster =
            operand_register(machine, step, GROUP_NON_UNIFORM_IADD_CLUSTER_SIZE);
        if (cluster->cells->bits == 0 || cluster->cells->bits > size)
            machine_blame(machine, "has clusters that do not fit a subgroup", cluster,
                          (double)cluster->cells->bits, (double)size);
        size = MAX(MIN(cluster->cells->bits, size), 1);
    }
    run_in_clusters(machine, step, size, reduce);
}
