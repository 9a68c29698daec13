/* The two forms of a register. It is uniform when one value, `common`, stands for all invocations
 * of the group that wrote it. Those outside that group have theirs in `own`, if they have any. */
#include "exec/machine.h"

enum { MOST_OWN_CELLS = 1 << 22 };

Register *register_create(Arena *arena, const Shape *shape)
{
    Cell *cells = ARENA_ARRAY(arena, Cell, MAX(shape->cells, 1));

    return arena_copy(arena, &(Register){cells, shape, .common = cells}, sizeof(Register));
}

static void note_change(Machine *machine, Register *reg)
{
    if (!reg->own && !reg->uniform_in)
        vec_push(machine->run_arena, &machine->changed_registers, reg);
}

static void use_common(Register *reg, const Group *group)
{
    reg->cells = reg->common;
    reg->stride = 0;
    reg->uniform_in = group;
}

static bool use_own(Machine *machine, Register *reg)
{
    uint64_t stride = MAX(reg->shape->cells, 1);

    if (!reg->own) {
        if (machine->own_cells + stride * machine->width > MOST_OWN_CELLS) {
            machine_stop(machine, ENDING_UNSUPPORTED, "needs more room than the interpreter has");
            return false;
        }
        note_change(machine, reg);
        machine->own_cells += stride * machine->width;
        machine->trace.cost += stride * machine->width / CELLS_PER_COST;
        reg->own = ARENA_ARRAY(machine->run_arena, Cell, stride * machine->width);
    }
    reg->cells = reg->own;
    reg->stride = stride;
    reg->uniform_in = NULL;
    return true;
}

bool register_spread(Machine *machine, Register *reg)
{
    const Group *holders = reg->uniform_in;

    if (!use_own(machine, reg))
        return false;
    if (holders) {
        vec_for_each (invocation, holders)
            copy_cells(value_in(reg, invocation).cells, reg->common, reg->shape->cells);
        machine->trace.cost += holders->count * reg->shape->cells / CELLS_PER_COST;
    }
    return true;
}

void register_change_form(Machine *machine, Register *reg, bool is_uniform)
{
    /* All that has no result shares one register. */
    if (reg == machine->registers)
        return;
    if (reg->uniform_in && !group_contains(machine->active, reg->uniform_in))
        register_spread(machine, reg);
    if (is_uniform) {
        note_change(machine, reg);
        use_common(reg, machine->active);
    } else {
        use_own(machine, reg);
    }
}

bool register_update(Machine *machine, Register *reg, bool is_uniform)
{
    if (machine->width == 1 || (is_uniform && reg->uniform_in == machine->active))
        return true;
    if (!reg->stride)
        register_spread(machine, reg);
    return false;
}

void register_move(Machine *machine, const Register *to, uint64_t to_cell, const Register *from,
                   uint64_t from_cell, uint64_t count)
{
    const Group *active = machine->active;
    Cell *target = to->cells + to_cell;
    const Cell *source = from->cells + from_cell;
    uint64_t target_stride = to->stride, source_stride = from->stride;
    uint32_t copies = target_stride ? active->count : 1;

    machine->trace.cost += copies * count / CELLS_PER_COST;
    if (active == machine->everyone && count == target_stride && count == source_stride)
        copy_cells(target, source, copies * count);
    else if (count == 1)
        for (const uint16_t *who = active->items; who != active->items + copies; who++)
            target[*who * target_stride] = source[*who * source_stride];
    else
        for (uint32_t i = 0; i < copies; i++)
            copy_cells(target + active->items[i] * target_stride,
                       source + active->items[i] * source_stride, count);
}

void register_copy(Machine *machine, Register *to, Register *from)
{
    if (to == from)
        return;
    register_write(machine, to, register_read(machine, from));
    register_move(machine, to, 0, from, 0, MIN(to->shape->cells, from->shape->cells));
    to->origin = from->origin;
}

void register_unify(Machine *machine, Register *reg)
{
    const Cell *first = value_in(reg, machine->active->items[0]).cells;

    if (!reg->stride)
        return;
    vec_for_each (invocation, machine->active)
        if (memcmp(value_in(reg, invocation).cells, first, reg->stride * sizeof(Cell)) != 0)
            return;
    copy_cells(reg->common, first, reg->stride);
    use_common(reg, machine->active);
}

void registers_restore(Machine *machine)
{
    vec_for_each (reg, &machine->changed_registers) {
        use_common(reg, NULL);
        reg->own = NULL;
    }
    memset(&machine->changed_registers, 0, sizeof machine->changed_registers);
    machine->own_cells = 0;
}

Batch batch_start(Machine *machine, const Step *step, bool is_pure)
{
    Register *result = step->result;
    bool is_uniform = is_pure;
    Sources sources = 0;

    for (uint32_t i = 0; i < step->input_count; i++) {
        is_uniform &= register_read(machine, step->inputs[i]);
        sources |= step->inputs[i]->origin.sources;
    }
    register_write(machine, result, is_uniform);
    result->origin = (Origin){sources, step};

    Batch batch = batch_of(machine, is_uniform);
    machine->trace.cost += (uint64_t)(batch.end - batch.next) * MAX(result->shape->cells, 1);
    return batch;
}
