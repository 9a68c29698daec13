/* Variables, pointers, and all that goes through one. */
#include "exec/machine.h"

void run_variable(Machine *machine, const Step *step)
{
    Value initializer = operand(machine, step, step->operation == OpVariable ? 1 : 2);

    memory_reset(machine, step->result.cells->space);
    if (initializer.shape->kind == SHAPE_UNKNOWN)
        run_unsupported(machine, step);
    else
        memory_store(machine, *step->result.cells, initializer);
}

void run_load(Machine *machine, const Step *step)
{
    memory_load(machine, *operand(machine, step, 0).cells, step->result);
}

void run_store(Machine *machine, const Step *step)
{
    memory_store(machine, *operand(machine, step, 0).cells, operand(machine, step, 1));
}

void run_copy_memory(Machine *machine, const Step *step)
{
    Value target = operand(machine, step, 0), source = operand(machine, step, 1);
    Value copied =
        memory_temporary(machine, source.shape->type->opcode == OpTypePointer ? source : target);

    memory_load(machine, *source.cells, copied);
    if (target.shape->type->opcode == OpTypePointer &&
        pointee_of(machine, target)->cells == copied.shape->cells)
        copied.shape = pointee_of(machine, target);
    memory_store(machine, *target.cells, copied);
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

/* A bad index spoils the pointer, which does no harm until it is used. */
void run_access_chain(Machine *machine, const Step *step)
{
    uint32_t next = ir_chain_base_index(step->inst);
    Value base = operand(machine, step, next);
    const Shape *shape = next++ ? machine->shapes[literal(step, 0)] : pointee_of(machine, base);
    Cell pointer = *base.cells;
    bool in_bytes = is_in_bytes(machine, pointer);

    if (shape->kind == SHAPE_UNKNOWN) {
        run_unsupported(machine, step);
        return;
    }
    if (opcode_has_element(step->operation)) {
        Value element = operand(machine, step, next++);
        pointer.bits += (uint64_t)signed_lane(element, 0) * element_distance(machine, base, shape);
        pointer.is_undefined |= element.cells->is_undefined;
    }
    for (; next < step->operands.count && !pointer.is_undefined; next++) {
        Cell index = *operand(machine, step, next).cells;
        if (index.is_undefined || index.bits >= shape->count)
            pointer.is_undefined = true;
        else if (in_bytes)
            shape = shape_step_bytes(shape, index.bits, &pointer);
        else
            shape = shape_step_cells(shape, index.bits, &pointer.bits);
    }
    *step->result.cells = pointer;
}

/* What a pointer points to, by a name that all modules share. */
static uint64_t target_key(const Machine *machine, Cell pointer)
{
    return mix(place_key(machine->spaces.items[pointer.space].place), pointer.bits);
}

/* Nothing is checked against the length: a buffer is as long as the shader needs. */
void run_array_length(Machine *machine, const Step *step)
{
    Cell buffer = *operand(machine, step, step->operation == OpUntypedArrayLengthKHR).cells;

    set_lane(step->result, 0, world_invent_size(machine->world, target_key(machine, buffer)),
             buffer.is_undefined);
}

void run_compare_pointers(Machine *machine, const Step *step)
{
    Value first = operand(machine, step, 0);
    Cell a = *first.cells, b = *operand(machine, step, 1).cells;
    bool is_undefined = a.is_undefined || b.is_undefined;

    if (step->operation == OpPtrDiff) {
        uint64_t distance = element_distance(machine, first, pointee_of(machine, first));
        int64_t count = (int64_t)(a.bits - b.bits) / (int64_t)MAX(distance % HUGE_SIZE, 1);
        set_lane(step->result, 0, (uint64_t)count, is_undefined || a.space != b.space);
    } else {
        bool is_equal = a.space == b.space && a.bits == b.bits;
        set_lane(step->result, 0, is_equal == (step->operation == OpPtrEqual), is_undefined);
    }
}

/* An address far from all others, and aligned for any scalar. */
static Cell pointer_from_key(uint32_t space, uint64_t key, bool is_undefined)
{
    return (Cell){key >> 16 << 8, space, .is_undefined = is_undefined};
}

void run_texel_pointer(Machine *machine, const Step *step)
{
    Value pointer = operand(machine, step, 0), image = memory_temporary(machine, pointer);

    memory_load(machine, *pointer.cells, image);

    uint64_t key = image.cells->bits;
    bool is_undefined = image.cells->is_undefined;
    for (uint32_t i = 1; i < step->operands.count; i++) {
        Value coordinate = operand(machine, step, i);
        for (uint64_t k = 0; k < coordinate.shape->cells; k++)
            key = mix(key, coordinate.cells[k].bits);
        is_undefined |= has_undefined(coordinate);
    }
    *step->result.cells = pointer_from_key(TEXEL_SPACE, key, is_undefined);
}

void run_buffer_pointer(Machine *machine, const Step *step)
{
    Cell descriptor = *operand(machine, step, 0).cells;

    *step->result.cells =
        pointer_from_key(DEVICE_SPACE, target_key(machine, descriptor), descriptor.is_undefined);
}

static uint64_t atomic_update(uint32_t operation, uint64_t old, uint64_t given, uint32_t width)
{
    double x = decode_float(old, width), y = decode_float(given, width);

    switch (operation) {
    case OpAtomicIIncrement: return old + 1;
    case OpAtomicIDecrement: return old - 1;
    case OpAtomicIAdd: return old + given;
    case OpAtomicISub: return old - given;
    case OpAtomicAnd: return old & given;
    case OpAtomicOr: return old | given;
    case OpAtomicXor: return old ^ given;
    case OpAtomicSMin: return integer_arithmetic(GLSL(SMin), old, given, width);
    case OpAtomicSMax: return integer_arithmetic(GLSL(SMax), old, given, width);
    case OpAtomicUMin: return MIN(old, given);
    case OpAtomicUMax: return MAX(old, given);
    case OpAtomicFAddEXT: return encode_float(x + y, width);
    case OpAtomicFMinEXT: return encode_float(float_minimum(x, y), width);
    case OpAtomicFMaxEXT: return encode_float(float_maximum(x, y), width);
    default: return given;
    }
}

/* No other invocation runs, so an atomic is a load and a store. How it orders memory is only
 * recorded. */
void run_atomic(Machine *machine, const Step *step)
{
    enum { POINTER, SCOPE, SEMANTICS, VALUE, VALUE_IF_EQUAL, COMPARATOR, MOST_LANES = 4 };
    bool compares = step->operands.count > COMPARATOR;
    Cell pointer = *operand(machine, step, POINTER).cells, cells[MOST_LANES];
    Value given = operand(machine, step, compares ? VALUE_IF_EQUAL : VALUE);
    Value old = step->result, updated = {cells, old.shape};

    if (step->operation != OpAtomicLoad)
        record_event(machine, step, SCOPE, SEMANTICS + 1);
    if (step->operation == OpAtomicStore) {
        memory_store(machine, pointer, given);
        return;
    }
    if (old.shape->cells > MOST_LANES || old.shape->scalar.kind == SCALAR_BOOL) {
        run_unsupported(machine, step);
        return;
    }
    memory_load(machine, pointer, old);
    for (uint64_t i = 0; i < old.shape->cells; i++) {
        Cell before = lane(old, i), comparator = lane(operand(machine, step, COMPARATOR), i);
        uint64_t bits = compares && before.bits != comparator.bits
                            ? before.bits
                            : atomic_update(step->operation, before.bits, lane(given, i).bits,
                                            old.shape->scalar.width);
        set_lane(updated, i, bits,
                 before.is_undefined || lane(given, i).is_undefined || comparator.is_undefined);
    }
    if (step->operation != OpAtomicLoad)
        memory_store(machine, pointer, updated);
}
