/* What loads and stores reach. Small locals are arrays of cells. All other memory is one hash table
 * of what the run has written, in front of what the world says was there.
 *
 * A write becomes part of the trace only when someone else could look: at a barrier, a traced ray,
 * an emitted vertex, or the end. So a store that is overwritten before then may be removed. */
#include "exec/machine.h"

enum {
    LARGEST_WHOLE_LOCAL = 1 << 12, /* unless it is accessed as a whole anyway */
    MOST_STORED = 1 << 16,         /* in one run: entries of the table, and writes shown so far */
    LEVELS_PER_STEP = 2,           /* of a type, on the way to a scalar */
};

typedef struct Stored {
    Write write;
    uint32_t space;
    bool is_pending;
} Stored;

static SpaceKind kind_of_storage(StorageClass storage)
{
    switch (storage) {
    case StorageClassFunction:
    case StorageClassPrivate:
    case StorageClassRayPayloadKHR:
    case StorageClassCallableDataKHR: return SPACE_LOCAL;
    case StorageClassWorkgroup: return SPACE_SHARED;
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassPushConstant:
    case StorageClassShaderRecordBufferKHR:
    case StorageClassCrossWorkgroup: return SPACE_BYTES;
    default: return SPACE_INTERFACE;
    }
}

static bool has_named_members(const Shape *shape)
{
    while (shape->kind == SHAPE_ARRAY)
        shape = shape->element;
    return shape->kind == SHAPE_STRUCT && shape->count && shape->members->place.naming;
}

static bool is_accessed_whole(Module *module, const Inst *variable)
{
    ir_for_each_use (use, module, variable)
        if (use->user->opcode == OpLoad || use->user->opcode == OpStore ||
            use->user->opcode == OpCopyMemory)
            return true;
    return variable->opcode == OpVariable && variable->count > 1;
}

static bool is_stored_whole(const Machine *machine, const Inst *variable, const Shape *shape)
{
    return shape->cells <= MIN(MOST_VALUE_CELLS, machine->cells_left) &&
           (shape->cells <= LARGEST_WHOLE_LOCAL || is_accessed_whole(machine->module, variable));
}

uint32_t memory_add_space(Machine *machine, const Inst *variable)
{
    StorageClass storage = type_storage_class(variable->type);
    Space space = {kind_of_storage(storage), declared_place(machine->module, variable, NO_MEMBER),
                   machine->shapes[ir_variable_data_type(machine->module, variable)->id]};

    /* These are two spellings of one kind of descriptor. */
    space.place.storage = storage == StorageClassUniform ? StorageClassStorageBuffer : storage;

    /* An output that nothing lists or uses may be removed, so it takes no number. */
    if (storage == StorageClassOutput && !space.place.naming && !has_named_members(space.shape) &&
        ir_has_strong_use(machine->module, variable))
        space.place = (Place){storage, NAMED_BY_ORDER, machine->unnamed_outputs++};
    if (space.kind == SPACE_LOCAL && is_stored_whole(machine, variable, space.shape)) {
        space.cells = ARENA_ARRAY(machine->arena, Cell, space.shape->cells);
        machine->cells_left -= space.shape->cells;
    }
    vec_push(machine->arena, &machine->spaces, space);
    return machine->spaces.count - 1;
}

void memory_reset(Machine *machine, uint32_t index)
{
    Space *space = &machine->spaces.items[index];

    space->generation++;
    if (space->cells) {
        fill_value((Value){space->cells, space->shape}, UNDEFINED_CELL);
        machine->trace.steps += space->shape->cells / 16;
    }
}

/* The table */

static uint64_t table_key(uint64_t hash)
{
    return hash >> 1;
}

static const Stored *find(const Machine *machine, uint64_t key)
{
    return map_get(&machine->memory.stored, table_key(key)).pointer;
}

/* `old` is what a load would have given. */
static void put(Machine *machine, uint32_t space_index, Write write, Cell old)
{
    Memory *memory = &machine->memory;
    const Space *space = &machine->spaces.items[space_index];

    if (memory->stored.count + machine->trace.writes.count >= MOST_STORED) {
        machine_stop(machine, ENDING_UNSUPPORTED, "writes more than the interpreter can hold");
        return;
    }
    MapValue *slot = map_at(machine->run_arena, &memory->stored, table_key(write.key));
    if (!slot->pointer)
        slot->pointer = ARENA_NEW(machine->run_arena, Stored);

    Stored *stored = slot->pointer;
    write.replaced = stored->is_pending
                         ? stored->write.replaced
                         : part_of(canonical_bits(old.bits, write.scalar), write.byte);
    write.replaced_undefined =
        stored->is_pending ? stored->write.replaced_undefined : old.is_undefined;
    if (!stored->is_pending && space->place.storage == StorageClassOutput)
        vec_push(machine->run_arena, &memory->pending_outputs, stored);
    else if (!stored->is_pending && space->kind == SPACE_SHARED)
        vec_push(machine->run_arena, &memory->pending_shared, stored);
    else if (!stored->is_pending && space->kind != SPACE_LOCAL)
        vec_push(machine->run_arena, &memory->pending, stored);
    *stored = (Stored){write, space_index, true};
    machine->trace.steps++;
}

static void show(Machine *machine, StoredVec *pending, uint32_t occasion)
{
    vec_for_each (stored, pending) {
        Write write = stored->write;
        write.key = table_key(mix(write.key, occasion));
        if (write.byte == WHOLE_SCALAR)
            write.value.bits = canonical_bits(write.value.bits, write.scalar);
        vec_push(machine->run_arena, &machine->trace.writes, write);
        stored->is_pending = false;
    }
    pending->count = 0;
}

void memory_show_writes(Machine *machine)
{
    show(machine, &machine->memory.pending, machine->memory.occasions++);
}

void memory_show_outputs(Machine *machine)
{
    show(machine, &machine->memory.pending_outputs, machine->memory.barriers);
}

/* Memory in bytes */

Address memory_byte_address(const Machine *machine, Cell pointer)
{
    Place place = machine->spaces.items[pointer.space].place;

    if (place.naming != NAMED_BY_BINDING)
        return (Address){place, 0, pointer.bits};
    return (Address){place, pointer.bits / HUGE_SIZE, pointer.bits % HUGE_SIZE};
}

static uint64_t byte_key(Address address, uint32_t byte)
{
    address.offset += byte;
    return address_key(&address);
}

static uint64_t place_bit(Place place)
{
    return UINT64_C(1) << place_key(place) % 64;
}

static Cell load_bytes(const Machine *machine, Address address, Scalar scalar)
{
    Cell cell = {world_read(machine->world, &address, scalar)};
    uint64_t written_mask = machine->memory.written_mask;

    if (!written_mask || !(written_mask & place_bit(address.place)))
        return cell;
    for (uint32_t byte = 0; byte < scalar.width / 8U; byte++) {
        const Stored *stored = find(machine, byte_key(address, byte));
        if (stored && stored->write.value.is_undefined)
            return UNDEFINED_CELL;
        if (stored) {
            cell.bits &= ~(UINT64_C(0xFF) << 8 * byte);
            cell.bits |= part_of(stored->write.value.bits, stored->write.byte) << 8 * byte;
        }
    }
    return cell;
}

static void store_bytes(Machine *machine, uint32_t space, Address address, Scalar scalar, Cell cell)
{
    Cell old = load_bytes(machine, address, scalar);

    /* The world invents each view of the same bytes apart, so to record this would change what
     * another view reads. */
    if (cell.bits == old.bits && !cell.is_undefined && !old.is_undefined)
        return;
    cell.bits = canonical_bits(cell.bits, scalar);
    machine->memory.written_mask |= place_bit(address.place);
    for (uint32_t byte = 0; byte < scalar.width / 8U; byte++)
        put(machine, space,
            (Write){byte_key(address, byte), address, cell, .scalar = scalar,
                    .byte = (uint8_t)byte},
            old);
}

/* Memory in cells */

/* The outermost array is kept apart, since it may count vertices; and a member may have a name of
 * its own. So trimming an input's unused end changes no other address. */
static Address interface_address(const Space *space, uint64_t cell)
{
    Address address = {space->place, 0, cell};
    const Shape *shape = space->shape;

    if (shape->kind == SHAPE_ARRAY && shape->element->cells) {
        shape = shape->element;
        address.element = cell / shape->cells;
        address.offset = cell % shape->cells;
    }
    if (shape->kind == SHAPE_STRUCT && shape->count) {
        const Member *member = shape_member_at(shape, address.offset);
        if (member->place.naming) {
            address.place = member->place;
            address.place.storage = space->place.storage;
            address.offset -= member->first_cell;
        }
    }
    return address;
}

/* A shared variable has no name outside, and may lose members. Only its array index lasts. */
static Address shared_address(const Space *space, uint64_t cell)
{
    const Shape *shape = space->shape;

    while (shape->kind == SHAPE_ARRAY)
        shape = shape->element;
    return (Address){space->place, 0,
                     shape->kind == SHAPE_STRUCT && shape->cells ? cell / shape->cells : cell};
}

static Write locate_cell(const Machine *machine, uint32_t index, uint64_t cell, Scalar scalar)
{
    const Space *space = &machine->spaces.items[index];
    Write write = {.scalar = scalar, .byte = WHOLE_SCALAR};

    if (space->kind == SPACE_INTERFACE) {
        write.address = interface_address(space, cell);
        write.key = address_key(&write.address);
        if (space->place.storage == StorageClassOutput)
            write.key = mix(write.key, machine->memory.vertices);
        return write;
    }
    write.key = mix(mix(index, space->generation), cell);
    if (space->kind == SPACE_SHARED)
        write.address = shared_address(space, cell);
    return write;
}

static Cell load_cell(const Machine *machine, uint32_t index, const Write *at)
{
    const Space *space = &machine->spaces.items[index];
    const Stored *stored = find(machine, at->key);

    if (stored)
        return stored->write.value;
    if (space->kind == SPACE_SHARED) {
        uint64_t digest = map_get(&machine->memory.digests, index).number;
        return cell_of(world_invent(machine->world, mix(digest, at->address.offset), at->scalar),
                       digest % 2);
    }
    if (space->kind == SPACE_LOCAL ||
        (space->place.storage == StorageClassOutput && machine->stage != STAGE_TESS_CONTROL))
        return UNDEFINED_CELL;
    return (Cell){world_read(machine->world, &at->address, at->scalar)};
}

/* No other invocation runs. What they would have put into a shared variable is made to depend on
 * what this one put there, so that a wrong store shows in the loads after the barrier. A digest's
 * last bit says that something undefined went into it. */
void memory_pass_barrier(Machine *machine)
{
    Memory *memory = &machine->memory;

    if (machine->stage == STAGE_TESS_CONTROL)
        memory_show_outputs(machine);
    memory->barriers++;
    vec_for_each (stored, &memory->pending_shared) {
        const Write *write = &stored->write;
        uint64_t *digest = &map_at(machine->run_arena, &memory->digests, stored->space)->number;
        *digest += 2 * mix(write->address.offset, canonical_bits(write->value.bits, write->scalar));
        *digest |= write->value.is_undefined;
        machine->spaces.items[stored->space].generation++;
    }
    memory->pending_shared.count = 0;
}

/* Whole values */

static const Space *checked_space(Machine *machine, Cell pointer, const Shape *shape)
{
    const Space *space = &machine->spaces.items[pointer.space];

    if (pointer.is_undefined ||
        (space->cells && (pointer.bits > space->shape->cells ||
                          shape->cells > space->shape->cells - pointer.bits))) {
        machine_stop(machine, ENDING_UNDEFINED,
                     "uses a pointer that is out of bounds or undefined");
        return NULL;
    }
    machine->trace.steps +=
        space->cells ? shape->cells / 16 : shape->cells * MAX(shape->depth / LEVELS_PER_STEP, 1);
    return space;
}

static Address leaf_address(const Machine *machine, Cell pointer, Leaf leaf)
{
    pointer.bits = leaf.byte_offset;
    return memory_byte_address(machine, pointer);
}

void memory_load(Machine *machine, Cell pointer, Value into)
{
    const Space *space = checked_space(machine, pointer, into.shape);

    if (space && space->cells) {
        copy_value(into, (Value){space->cells + pointer.bits, into.shape});
        return;
    }
    for (uint64_t i = 0; space && i < into.shape->cells; i++) {
        if (space->kind == SPACE_BYTES) {
            Leaf leaf = shape_find_leaf(into.shape, i, pointer);
            into.cells[i] = load_bytes(machine, leaf_address(machine, pointer, leaf), leaf.scalar);
        } else {
            Write at = locate_cell(machine, pointer.space, pointer.bits + i,
                                   shape_scalar_at(into.shape, i));
            into.cells[i] = load_cell(machine, pointer.space, &at);
        }
    }
}

void memory_store(Machine *machine, Cell pointer, Value from)
{
    const Space *space = checked_space(machine, pointer, from.shape);

    if (space && space->cells) {
        copy_value((Value){space->cells + pointer.bits, from.shape}, from);
        return;
    }
    for (uint64_t i = 0; space && i < from.shape->cells; i++) {
        if (space->kind == SPACE_BYTES) {
            Leaf leaf = shape_find_leaf(from.shape, i, pointer);
            store_bytes(machine, pointer.space, leaf_address(machine, pointer, leaf), leaf.scalar,
                        from.cells[i]);
        } else {
            Write write = locate_cell(machine, pointer.space, pointer.bits + i,
                                      shape_scalar_at(from.shape, i));
            write.value = from.cells[i];
            put(machine, pointer.space, write, load_cell(machine, pointer.space, &write));
        }
    }
}

Value memory_temporary(Machine *machine, Value pointer)
{
    const Shape *shape = pointee_of(machine, pointer);

    if (shape->kind == SHAPE_VOID || !shape_fits_value(shape)) {
        run_unsupported(machine, NULL);
        return machine->values[0];
    }
    machine->trace.steps += shape->cells;
    return (Value){ARENA_ARRAY(machine->run_arena, Cell, shape->cells + 1), shape};
}
