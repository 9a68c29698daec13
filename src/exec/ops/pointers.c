/* Variables, pointers, and all that goes through one. */
#include "exec/machine.h"

static void store(Machine *machine, Register *pointer, Register *value)
{
    bool is_one_place = register_read(machine, pointer);
    bool is_uniform = register_read(machine, value);
    Register *contents =
        is_one_place ? memory_contents(machine, *pointer->cells, value->shape) : NULL;

    if (!contents) {
        for_each_in_batch (machine, batch_of(machine, false))
            memory_store(machine, *value_in(pointer, machine->invocation).cells,
                         value_in(value, machine->invocation), BY_ONE, value->origin.sources);
    } else if (contents->shape->cells == value->shape->cells) {
        register_copy(machine, contents, value);
    } else {
        register_update(machine, contents, is_uniform);
        register_move(machine, contents, pointer->cells->bits, value, 0, value->shape->cells);
        contents->origin = (Origin){contents->origin.sources | value->origin.sources};
    }
}

void run_variable(Machine *machine, const Step *step)
{
    Register *initializer = operand_register(
        machine, step,
        step->operation == OpVariable ? VARIABLE_INITIALIZER : UNTYPED_VARIABLE_KHR_INITIALIZER);

    memory_reset(machine, step->result->cells->space);
    if (initializer->shape->kind == SHAPE_UNKNOWN)
        run_unsupported(machine, step);
    else if (initializer->shape->kind != SHAPE_VOID)
        store(machine, step->result, initializer);
}

void run_store(Machine *machine, const Step *step)
{
    store(machine, operand_register(machine, step, STORE_POINTER),
          operand_register(machine, step, STORE_OBJECT));
}

void run_load(Machine *machine, const Step *step)
{
    Register *pointer = operand_register(machine, step, LOAD_POINTER), *result = step->result;
    bool is_one_place = register_read(machine, pointer);
    Register *contents =
        is_one_place ? memory_contents(machine, *pointer->cells, result->shape) : NULL;

    if (contents) {
        register_write(machine, result, register_read(machine, contents));
        register_move(machine, result, 0, contents, pointer->cells->bits, result->shape->cells);
        result->origin = contents->origin;
        result->origin.sources |= pointer->origin.sources;
        return;
    }
    bool is_uniform = is_one_place && memory_is_common(machine, *pointer->cells);
    register_write(machine, result, is_uniform);
    result->origin = (Origin){0};
    for_each_in_batch (machine, batch_of(machine, is_uniform))
        result->origin.sources |=
            memory_load(machine, *value_in(pointer, machine->invocation).cells,
                        result_of(machine, step), is_uniform ? BY_ALL : BY_ONE);
    if (is_one_place)
        register_unify(machine, result);
}

void run_copy_memory(Machine *machine, const Step *step)
{
    const Shape *to = operand_register(machine, step, COPY_MEMORY_TARGET)->shape;
    const Shape *from = operand_register(machine, step, COPY_MEMORY_SOURCE)->shape;
    Value loaded = memory_temporary(machine, from->type->opcode == OpTypePointer ? from : to);
    Value stored = loaded;

    if (to->type->opcode == OpTypePointer && pointee_of(machine, to)->cells == loaded.shape->cells)
        stored.shape = pointee_of(machine, to);
    for_each_invocation (machine, step) {
        Sources sources =
            memory_load(machine, *operand(machine, step, COPY_MEMORY_SOURCE).cells, loaded, BY_ONE);
        memory_store(machine, *operand(machine, step, COPY_MEMORY_TARGET).cells, stored, BY_ONE,
                     sources);
        machine->trace.cost += loaded.shape->cells;
    }
}

static bool is_in_bytes(const Machine *machine, Cell pointer)
{
    return machine->spaces.items[pointer.space].kind == SPACE_BYTES;
}

/* From one element to the next, of the array that a pointer points into. */
static uint64_t element_distance(const Machine *machine, Value pointer, const Shape *element)
{
    if (!is_in_bytes(machine, *pointer.cells))
        return element->cells;
    return pointer.shape->stride ? pointer.shape->stride : element->bytes;
}

/* A bad index spoils the pointer, which does no harm until it is used. Such a pointer holds by how
 * much the index was too large. */
static const Shape *follow_index(const Machine *machine, const Step *step, Batch batch,
                                 const Shape *shape, const Register *indexes)
{
    Lanes pointers = lanes_of(step->result), index_lanes = lanes_of(indexes);
    uint64_t member = shape->kind == SHAPE_STRUCT ? indexes->cells->bits : 0, cell = 0;

    for (const uint16_t *who = batch.next; who != batch.end; who++) {
        Cell *pointer = lane_in(pointers, *who, 0);
        Cell index = *lane_in(index_lanes, *who, 0);
        if (pointer->doubt)
            continue;
        if (index.doubt || index.bits >= shape->count)
            *pointer = (Cell){index.doubt ? 0 : index.bits - shape->count + 1, pointer->space,
                              .doubt = UNDEFINED};
        else if (is_in_bytes(machine, *pointer))
            shape_step_bytes(shape, index.bits, pointer);
        else
            shape_step_cells(shape, index.bits, &pointer->bits);
    }
    return member < shape->count ? shape_step_cells(shape, member, &cell) : shape;
}

void run_access_chain(Machine *machine, const Step *step)
{
    uint32_t next = ir_chain_base_index(step->inst);
    const Register *base = operand_register(machine, step, next);
    const Shape *shape =
        next++ ? machine->shapes.by_id[literal(step, UNTYPED_ACCESS_CHAIN_KHR_BASE_TYPE)]
               : pointee_of(machine, base->shape);

    if (shape->kind == SHAPE_UNKNOWN) {
        run_unsupported(machine, step);
        return;
    }
    Batch all = batch_start(machine, step, true);
    register_move(machine, step->result, 0, base, 0, 1);
    if (opcode_has_element(step->operation)) {
        for_each_in_batch (machine, all) {
            Value element = operand(machine, step, next);
            Cell *pointer = result_of(machine, step).cells;
            pointer->bits += (uint64_t)signed_lane(element, 0) *
                             element_distance(machine, value_in(base, machine->invocation), shape);
            pointer->doubt |= element.cells->doubt;
        }
        next++;
    }
    machine->trace.cost += (step->operands.count - next) * (uint64_t)(all.end - all.next);
    for (; next < step->operands.count; next++)
        shape = follow_index(machine, step, all, shape, operand_register(machine, step, next));
}

/* What a pointer points to, by a name that all modules share. */
static uint64_t target_key(const Machine *machine, Cell pointer)
{
    return mix(place_key(machine->spaces.items[pointer.space].place), pointer.bits);
}

/* Nothing is checked against the length: a buffer is as long as the shader needs. */
void run_array_length(Machine *machine, const Step *step)
{
    uint32_t index = step->operation == OpArrayLength ? ARRAY_LENGTH_STRUCTURE
                                                      : UNTYPED_ARRAY_LENGTH_KHR_POINTER;

    for_each_distinct (machine, step) {
        Cell buffer = *operand(machine, step, index).cells;
        set_lane(result_of(machine, step), 0,
                 world_invent_size(machine->launch.world, target_key(machine, buffer)),
                 buffer.doubt);
    }
}

void run_compare_pointers(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value first = operand(machine, step, PTR_EQUAL_OPERAND_1),
              result = result_of(machine, step);
        Cell a = *first.cells, b = *operand(machine, step, PTR_EQUAL_OPERAND_2).cells;
        if (step->operation == OpPtrDiff) {
            uint64_t distance = element_distance(machine, first, pointee_of(machine, first.shape));
            int64_t count = (int64_t)(a.bits - b.bits) / (int64_t)MAX(distance % HUGE_SIZE, 1);
            set_lane(result, 0, (uint64_t)count, a.doubt | b.doubt | (a.space != b.space));
        } else {
            set_lane(result, 0, cells_equal(a, b) == (step->operation == OpPtrEqual),
                     a.doubt | b.doubt);
        }
    }
}

/* An address far from all others, and aligned for any scalar. */
static Cell pointer_from_key(uint32_t space, uint64_t key, Doubt doubt)
{
    return (Cell){key >> 16 << 8, space, .doubt = doubt};
}

void run_texel_pointer(Machine *machine, const Step *step)
{
    Value image = memory_temporary(
        machine, operand_register(machine, step, IMAGE_TEXEL_POINTER_IMAGE)->shape);

    for_each_invocation (machine, step) {
        memory_load(machine, *operand(machine, step, IMAGE_TEXEL_POINTER_IMAGE).cells, image,
                    BY_ONE);
        Cell key = *image.cells;
        for (uint32_t i = IMAGE_TEXEL_POINTER_COORDINATE; i < step->operands.count; i++) {
            Value coordinate = operand(machine, step, i);
            for (uint64_t k = 0; k < coordinate.shape->cells; k++)
                key.bits = mix(key.bits, coordinate.cells[k].bits);
            key.doubt |= doubt_of(coordinate);
        }
        *result_of(machine, step).cells = pointer_from_key(TEXEL_SPACE, key.bits, key.doubt);
    }
}

void run_buffer_pointer(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Cell descriptor = *operand(machine, step, BUFFER_POINTER_EXT_BUFFER).cells;
        *result_of(machine, step).cells =
            pointer_from_key(DEVICE_SPACE, target_key(machine, descriptor), descriptor.doubt);
    }
}
