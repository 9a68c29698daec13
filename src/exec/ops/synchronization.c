/* Atomics and barriers. A barrier orders all memory here; the scopes and semantics that say which
 * are only recorded. */
#include "exec/machine.h"

enum { MOST_ATOMIC_LANES = 4 };

static uint64_t atomic_update(uint32_t operation, uint64_t old, uint64_t given, Scalar scalar)
{
    uint32_t float_operation = OpFAdd;

    switch (operation) {
    case OpAtomicIIncrement: return old + 1;
    case OpAtomicIDecrement: return old - 1;
    case OpAtomicIAdd: return old + given;
    case OpAtomicISub: return old - given;
    case OpAtomicAnd: return old & given;
    case OpAtomicOr: return old | given;
    case OpAtomicXor: return old ^ given;
    case OpAtomicSMin: return integer_arithmetic(GLSL(SMin), old, given, scalar.width);
    case OpAtomicSMax: return integer_arithmetic(GLSL(SMax), old, given, scalar.width);
    case OpAtomicUMin: return MIN(old, given);
    case OpAtomicUMax: return MAX(old, given);
    case OpAtomicFAddEXT: break;
    case OpAtomicFMinEXT: float_operation = GLSL(NMin); break;
    case OpAtomicFMaxEXT: float_operation = GLSL(NMax); break;
    default: return given;
    }
    return encode_float(float_arithmetic(float_operation, decode_float(old, scalar),
                                         decode_float(given, scalar), 0, scalar),
                        scalar);
}

static void read_modify_write(Machine *machine, const Step *step, Cell pointer)
{
    bool compares = step->operands.count > ATOMIC_COMPARE_EXCHANGE_COMPARATOR;
    Value given =
        operand(machine, step, compares ? ATOMIC_COMPARE_EXCHANGE_VALUE : ATOMIC_IADD_VALUE);
    Value comparator = operand(machine, step, ATOMIC_COMPARE_EXCHANGE_COMPARATOR);
    Cell cells[MOST_ATOMIC_LANES];
    Value old = result_of(machine, step), updated = {cells, old.shape};
    Origin *origin = &step->result->origin;

    origin->sources |= memory_load(machine, pointer, old, BY_ONE_ATOMICALLY);
    for (uint64_t i = 0; i < old.shape->cells; i++) {
        Cell before = lane(old, i), wanted = lane(comparator, i);
        uint64_t bits = compares && before.bits != wanted.bits
                            ? before.bits
                            : atomic_update(step->operation, before.bits, lane(given, i).bits,
                                            old.shape->scalar);
        set_lane(updated, i, bits, before.doubt | lane(given, i).doubt | wanted.doubt);
    }
    if (step->operation != OpAtomicLoad)
        memory_store(machine, pointer, updated, BY_ONE_ATOMICALLY, origin->sources);
}

void run_atomic(Machine *machine, const Step *step)
{
    const Shape *shape = step->result->shape;

    if (shape->cells > MOST_ATOMIC_LANES || (shape->cells && shape->scalar.kind == SCALAR_BOOL)) {
        run_unsupported(machine, step);
        return;
    }
    for_each_invocation (machine, step) {
        Cell pointer = *operand(machine, step, ATOMIC_LOAD_POINTER).cells;
        if (machine->invocations[machine->invocation].is_helper) {
            fill_value(result_of(machine, step), UNDEFINED_CELL);
            continue;
        }
        if (step->operation != OpAtomicLoad) {
            record_event(machine, step, ATOMIC_LOAD_MEMORY, ATOMIC_LOAD_SEMANTICS + 1);
            machine->trace.atomic_tally += mix(machine->invocation, 0);
        }
        machine->trace.atomic_order = mix(machine->trace.atomic_order, machine->invocation);
        if (step->operation == OpAtomicStore)
            memory_store(machine, pointer, operand(machine, step, ATOMIC_STORE_VALUE),
                         BY_ONE_ATOMICALLY,
                         operand_register(machine, step, ATOMIC_STORE_VALUE)->origin.sources);
        else
            read_modify_write(machine, step, pointer);
    }
}

/* Those who have returned from the entry point do nothing more, so their absence changes nothing.
 */
static void check_attendance(Machine *machine)
{
    const Group *finished = machine->stops.items[0].waiting;

    if (machine->active != machine->everyone || machine->convergence != CONVERGED)
        machine_note_hazard(machine, HAZARD_DIVERGENT_BARRIER);
    if (machine->active->count + (finished ? finished->count : 0) < machine->width)
        machine->trace.depends_on_schedule = true;
}

void run_barrier(Machine *machine, const Step *step)
{
    if (operand_register(machine, step, CONTROL_BARRIER_EXECUTION)->cells->bits == ScopeSubgroup) {
        run_effect(machine, step);
        vec_for_each (invocation, machine->active)
            storage_pass_subgroup_barrier(&machine->storage, invocation);
        return;
    }
    check_attendance(machine);
    for_each_distinct (machine, step)
        record_event(machine, step, 0, step->operands.count);
    vec_for_each (invocation, machine->active)
        machine->invocations[invocation].occasions++;
    machine->trace.cost += machine->active->count / CELLS_PER_COST;
    storage_pass_workgroup_barrier(&machine->storage);
}
