/* Operations that move cells without looking into them. */
#include "exec/machine.h"

void run_copy(Machine *machine, const Step *step)
{
    copy_value(step->result, operand(machine, step, 0));
}

void run_undefined(Machine *machine, const Step *step)
{
    (void)machine;
    fill_value(step->result, UNDEFINED_CELL);
}

void run_construct(Machine *machine, const Step *step)
{
    uint64_t filled = 0;

    for (uint32_t i = 0; i < step->operands.count; i++) {
        Value part = operand(machine, step, i);
        for (uint64_t k = 0; k < part.shape->cells && filled < step->result.shape->cells; k++)
            step->result.cells[filled++] = part.cells[k];
    }
}

void run_replicate(Machine *machine, const Step *step)
{
    Value part = operand(machine, step, 0);

    for (uint64_t i = 0; i < step->result.shape->cells; i++)
        step->result.cells[i] = part.cells[i % MAX(part.shape->cells, 1)];
}

/* The part that the literals from `first` on lead to. An array that specialization has made too
 * short has no such part. */
static Value part_at(Machine *machine, const Step *step, Value whole, uint32_t first)
{
    const Shape *shape = whole.shape;
    uint64_t cell = 0;

    for (uint32_t i = first; i < step->operands.count; i++) {
        if (literal(step, i) >= shape->count) {
            machine_stop(machine, ENDING_UNDEFINED, "has an index out of bounds");
            return machine->values[0];
        }
        shape = shape_step_cells(shape, literal(step, i), &cell);
    }
    return (Value){whole.cells + cell, shape};
}

void run_extract(Machine *machine, const Step *step)
{
    copy_value(step->result, part_at(machine, step, operand(machine, step, 0), 1));
}

void run_insert(Machine *machine, const Step *step)
{
    enum { OBJECT, COMPOSITE, FIRST_INDEX };

    copy_value(step->result, operand(machine, step, COMPOSITE));
    copy_value(part_at(machine, step, step->result, FIRST_INDEX), operand(machine, step, OBJECT));
}

void run_shuffle(Machine *machine, const Step *step)
{
    Value first = operand(machine, step, 0), second = operand(machine, step, 1);

    for (uint32_t i = 0; i < step->result.shape->cells; i++) {
        uint32_t index = literal(step, 2 + i);
        step->result.cells[i] = index == UINT32_MAX ? UNDEFINED_CELL
                                : index < first.shape->cells
                                    ? first.cells[index]
                                    : lane(second, index - first.shape->cells);
    }
}

static bool is_lane_of(Machine *machine, Value vector, Cell index)
{
    if (!index.is_undefined && index.bits < vector.shape->cells)
        return true;
    machine_stop(machine, ENDING_UNDEFINED, "has an index that is out of bounds or undefined");
    return false;
}

void run_dynamic_extract(Machine *machine, const Step *step)
{
    Value vector = operand(machine, step, 0);
    Cell index = *operand(machine, step, 1).cells;

    if (is_lane_of(machine, vector, index))
        *step->result.cells = vector.cells[index.bits];
}

void run_dynamic_insert(Machine *machine, const Step *step)
{
    Cell index = *operand(machine, step, 2).cells;

    run_copy(machine, step);
    if (is_lane_of(machine, step->result, index))
        step->result.cells[index.bits] = *operand(machine, step, 1).cells;
}

void run_select(Machine *machine, const Step *step)
{
    for (uint64_t i = 0; i < step->result.shape->cells; i++) {
        Cell condition = lane(operand(machine, step, 0), i);
        step->result.cells[i] = condition.is_undefined
                                    ? UNDEFINED_CELL
                                    : lane(operand(machine, step, condition.bits ? 1 : 2), i);
    }
}

void run_any_or_all(Machine *machine, const Step *step)
{
    Value vector = operand(machine, step, 0);
    bool decisive = step->operation == OpAny;

    set_lane(step->result, 0, !decisive, has_undefined(vector));
    for (uint64_t i = 0; i < vector.shape->cells; i++)
        if (!vector.cells[i].is_undefined && vector.cells[i].bits == decisive)
            set_lane(step->result, 0, decisive, false);
}

/* The two handles stay apart, so that OpImage gives back the very image. */
void run_sampled_image(Machine *machine, const Step *step)
{
    Cell sampler = *operand(machine, step, 1).cells;

    run_copy(machine, step);
    step->result.cells->space = (uint32_t)sampler.bits;
    step->result.cells->is_undefined |= sampler.is_undefined;
}

void run_image(Machine *machine, const Step *step)
{
    run_copy(machine, step);
    step->result.cells->space = 0;
}
