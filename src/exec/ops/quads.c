/* Derivatives and helper invocations. A quad's invocations go left to right, then top to bottom. */
#include "exec/machine.h"

enum { ACROSS = 1, DOWN = 2 };

bool quad_is_whole(const Machine *machine)
{
    uint32_t first = machine->invocation - machine->invocation % QUAD_SIZE;

    for (uint32_t i = 0; i < QUAD_SIZE; i++)
        if (!group_has(machine->active, first + i))
            return false;
    return machine->convergence != MAY_BE_APART;
}

/* A coarse derivative is that of the quad's first invocation. */
static Cell difference(const Machine *machine, const Step *step, uint32_t direction, uint64_t index)
{
    const Register *values = operand_register(machine, step, DPDX_P);
    bool is_fine = step->operation >= OpDPdxFine && step->operation <= OpFwidthFine;
    uint32_t start = machine->invocation & ~(is_fine ? direction : ACROSS | DOWN);
    Value from = value_in(values, start), to = value_in(values, start + direction);

    return cell_of(
        encode_float(float_lane(to, index) - float_lane(from, index), from.shape->scalar),
        lane(from, index).doubt | lane(to, index).doubt);
}

static Cell derivative(const Machine *machine, const Step *step, uint64_t index)
{
    Cell x = difference(machine, step, ACROSS, index), y = difference(machine, step, DOWN, index);
    Scalar format = step->result->shape->scalar;

    switch (step->operation) {
    case OpDPdx:
    case OpDPdxFine:
    case OpDPdxCoarse: return x;
    case OpDPdy:
    case OpDPdyFine:
    case OpDPdyCoarse: return y;
    default:
        return cell_of(
            encode_float(fabs(decode_float(x.bits, format)) + fabs(decode_float(y.bits, format)),
                         format),
            x.doubt | y.doubt);
    }
}

/* An invocation that runs alone stands for a quad that never parts, and whose other values are not
 * known. */
void run_derivative(Machine *machine, const Step *step)
{
    if (machine->width == 1) {
        run_query(machine, step);
        return;
    }
    for_each_invocation (machine, step) {
        Value result = result_of(machine, step);
        for (uint64_t i = 0; i < result.shape->cells; i++)
            result.cells[i] =
                quad_is_whole(machine) ? derivative(machine, step, i) : UNDEFINED_CELL;
    }
}

void run_demote(Machine *machine, const Step *step)
{
    run_effect(machine, step);
    vec_for_each (invocation, machine->active)
        machine->invocations[invocation].is_helper = true;
}

void run_is_helper(Machine *machine, const Step *step)
{
    for_each_invocation (machine, step)
        set_lane(result_of(machine, step), 0, machine->invocations[machine->invocation].is_helper,
                 DEFINED);
}
