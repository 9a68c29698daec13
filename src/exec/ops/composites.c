/* Operations that move cells without looking into them. */
#include "exec/machine.h"

void run_copy(Machine *machine, const Step *step)
{
    register_copy(machine, step->result, operand_register(machine, step, COPY_OBJECT_OPERAND));
}

void run_undefined(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step)
        fill_value(result_of(machine, step), UNDEFINED_CELL);
}

void run_replicate(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value part = operand(machine, step, COMPOSITE_CONSTRUCT_REPLICATE_EXT_VALUE);
        Value result = result_of(machine, step);
        for (uint64_t i = 0; i < result.shape->cells; i++)
            result.cells[i] = part.cells[i % MAX(part.shape->cells, 1)];
    }
}

void run_construct(Machine *machine, const Step *step)
{
    uint64_t filled = 0;

    if (step->result->shape->kind == SHAPE_COOPERATIVE) {
        run_replicate(machine, step);
        return;
    }
    batch_start(machine, step, true);
    for (uint32_t i = COMPOSITE_CONSTRUCT_CONSTITUENTS; i < step->operands.count; i++) {
        const Register *part = operand_register(machine, step, i);
        uint64_t count = MIN(part->shape->cells, step->result->shape->cells - filled);
        register_move(machine, step->result, filled, part, 0, count);
        filled += count;
    }
}

/* Adds to `cell` the position of the part that the literals from `first` on lead to. An array
 * that specialization has made too short has no such part. */
static bool find_part(Machine *machine, const Step *step, const Shape *shape, uint32_t first,
                      const Register *part, uint64_t *cell)
{
    for (uint32_t i = first; i < step->operands.count; i++) {
        if (literal(step, i) >= shape->count) {
            machine_stop(machine, ENDING_UNDEFINED, "has an index out of bounds");
            return false;
        }
        shape = shape_step_cells(shape, literal(step, i), cell);
    }
    return shape->cells == part->shape->cells;
}

void run_extract(Machine *machine, const Step *step)
{
    const Register *whole = operand_register(machine, step, COMPOSITE_EXTRACT_COMPOSITE);
    uint64_t cell = 0;

    batch_start(machine, step, true);
    if (find_part(machine, step, whole->shape, COMPOSITE_EXTRACT_INDEXES, step->result, &cell))
        register_move(machine, step->result, 0, whole, cell, step->result->shape->cells);
}

void run_insert(Machine *machine, const Step *step)
{
    const Register *whole = operand_register(machine, step, COMPOSITE_INSERT_COMPOSITE);
    const Register *part = operand_register(machine, step, COMPOSITE_INSERT_OBJECT);
    const Shape *shape = step->result->shape;
    uint64_t cell = 0;

    batch_start(machine, step, true);
    register_move(machine, step->result, 0, whole, 0, MIN(shape->cells, whole->shape->cells));
    if (find_part(machine, step, shape, COMPOSITE_INSERT_INDEXES, part, &cell))
        register_move(machine, step->result, cell, part, 0, part->shape->cells);
}

void run_shuffle(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value first = operand(machine, step, VECTOR_SHUFFLE_VECTOR_1);
        Value second = operand(machine, step, VECTOR_SHUFFLE_VECTOR_2);
        Value result = result_of(machine, step);
        for (uint32_t i = 0; i < result.shape->cells; i++) {
            uint32_t index = literal(step, VECTOR_SHUFFLE_COMPONENTS + i);
            result.cells[i] = index == NO_LANE ? UNDEFINED_CELL
                              : index < first.shape->cells
                                  ? first.cells[index]
                                  : lane(second, index - first.shape->cells);
        }
    }
}

/* Null if the operand is no index of the vector, which stops the run. */
static Cell *dynamic_lane(Machine *machine, const Step *step, Value vector, uint32_t index_operand)
{
    Cell index = *operand(machine, step, index_operand).cells;

    if (!index.doubt && index.bits < vector.shape->cells)
        return &vector.cells[index.bits];
    machine_blame(machine, "has an index that is out of bounds or undefined",
                  operand_register(machine, step, index_operand), (double)index.bits, 0);
    return NULL;
}

void run_dynamic_extract(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        const Cell *cell =
            dynamic_lane(machine, step, operand(machine, step, VECTOR_EXTRACT_DYNAMIC_VECTOR),
                         VECTOR_EXTRACT_DYNAMIC_INDEX);
        if (cell)
            *result_of(machine, step).cells = *cell;
    }
}

void run_dynamic_insert(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Cell *cell = dynamic_lane(machine, step, result, VECTOR_INSERT_DYNAMIC_INDEX);
        copy_value(result, operand(machine, step, VECTOR_INSERT_DYNAMIC_VECTOR));
        if (cell)
            *cell = *operand(machine, step, VECTOR_INSERT_DYNAMIC_COMPONENT).cells;
    }
}

void run_select(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        for (uint64_t i = 0; i < result.shape->cells; i++) {
            Cell condition = lane(operand(machine, step, SELECT_CONDITION), i);
            Value chosen =
                operand(machine, step, condition.bits ? SELECT_OBJECT_1 : SELECT_OBJECT_2);
            result.cells[i] = condition.doubt ? cell_of(0, condition.doubt) : lane(chosen, i);
        }
    }
    goals_note_condition(machine, step->inst->id,
                         operand_register(machine, step, SELECT_CONDITION));
}

void run_any_or_all(Machine *machine, const Step *step)
{
    bool decisive = step->operation == OpAny;

    for_each_distinct (machine, step) {
        Value vector = operand(machine, step, ANY_VECTOR), result = result_of(machine, step);
        Doubt doubt = doubt_of(vector);
        set_lane(result, 0, !decisive, doubt);
        for (uint64_t i = 0; i < vector.shape->cells && doubt != POISON; i++)
            if (!vector.cells[i].doubt && vector.cells[i].bits == decisive)
                set_lane(result, 0, decisive, DEFINED);
    }
}

/* The two handles stay apart, so that OpImage gives back the very image. */
void run_sampled_image(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Cell image = *operand(machine, step, SAMPLED_IMAGE_IMAGE).cells;
        Cell sampler = *operand(machine, step, SAMPLED_IMAGE_SAMPLER).cells;
        *result_of(machine, step).cells =
            (Cell){image.bits, (uint32_t)sampler.bits, .doubt = image.doubt | sampler.doubt};
    }
}

void run_image(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Cell both = *operand(machine, step, IMAGE_SAMPLED_IMAGE).cells;
        *result_of(machine, step).cells = cell_of(both.bits, both.doubt);
    }
}
