/* What loads and stores reach. Small locals are registers. All other memory is the Storage of what
 * the run has written, in front of what the world says was there.
 *
 * A store to outside memory is logged with its occasion, which counts the times that someone else
 * could look: at a barrier, a traced ray or an emitted vertex. Only the last store of an occasion
 * is compared, so one that is overwritten before then may be removed. */
#include "exec/machine.h"

enum {
    LARGEST_WHOLE_LOCAL = 1 << 12, /* unless it is accessed as a whole anyway */
    MOST_WRITES = 1 << 17,         /* in the log of one run */
    LEVELS_PER_COST = 2,           /* of a type, on the way to a scalar */
};

/* Spaces */

static SpaceKind kind_of_variable(Module *module, const Inst *variable)
{
    switch (type_storage_class(variable->type)) {
    case StorageClassFunction:
    case StorageClassPrivate:
    case StorageClassRayPayloadKHR:
    case StorageClassCallableDataKHR: return SPACE_LOCAL;
    case StorageClassWorkgroup: /* blocks all start at the same address */
        return ir_is_block_type(module, ir_variable_data_type(module, variable)) ? SPACE_BYTES
                                                                                 : SPACE_SHARED;
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassPushConstant:
    case StorageClassShaderRecordBufferKHR:
    case StorageClassCrossWorkgroup: return SPACE_BYTES;
    default: return SPACE_INTERFACE;
    }
}

static bool has_named_members(Module *module, const Inst *variable)
{
    const Inst *block = ir_variable_block(module, variable);

    return ir_any_member_has(module, block, DecorationBuiltIn) ||
           ir_any_member_has(module, block, DecorationLocation);
}

static bool is_accessed_whole(Module *module, const Inst *variable)
{
    ir_for_each_use (use, module, variable)
        if (use->user->opcode == OpLoad || use->user->opcode == OpStore ||
            use->user->opcode == OpCopyMemory)
            return true;
    return variable->opcode == OpVariable && variable->count > VARIABLE_INITIALIZER;
}

static bool is_stored_whole(const Machine *machine, const Inst *variable, const Shape *shape)
{
    return shape->cells <= MIN(MOST_VALUE_CELLS, machine->cells_left) &&
           (shape->cells <= LARGEST_WHOLE_LOCAL || is_accessed_whole(machine->module, variable));
}

/* GLSL's readonly is on each member. */
static bool is_non_writable(Module *module, const Inst *variable)
{
    const Inst *block = ir_variable_block(module, variable);
    uint32_t count = block->opcode == OpTypeStruct ? block->count : 0, members = 0;

    while (members < count && ir_member_decoration(module, block, members, DecorationNonWritable))
        members++;
    return (count && members == count) || ir_decoration(module, variable, DecorationNonWritable);
}

/* Typed or not. An Aliased uniform buffer may be a storage buffer's memory, and so is data. */
static bool holds_parameters(Module *module, const Inst *variable)
{
    StorageClass storage = type_storage_class(variable->type);
    const Inst *block = type_without_arrays(module, ir_variable_data_type(module, variable));

    return storage == StorageClassPushConstant ||
           (storage == StorageClassUniform && ir_decoration(module, block, DecorationBlock) &&
            !ir_decoration(module, variable, DecorationAliased));
}

static void describe_outside(Machine *machine, const Inst *variable, Space *space)
{
    Module *module = machine->module;
    StorageClass storage = type_storage_class(variable->type);
    bool is_parameter = holds_parameters(module, variable);

    space->place = declared_place(module, variable);
    space->purpose =
        is_parameter || (storage == StorageClassInput && space->place.naming == NAMED_BY_BUILT_IN)
            ? PURPOSE_PARAMETER
            : PURPOSE_DATA;
    space->is_read_only = is_parameter || is_non_writable(module, variable);
    space->is_flat = ir_decoration(module, variable, DecorationFlat);

    /* An output that nothing lists or uses may be removed, so it takes no number. */
    if (storage == StorageClassOutput && !space->place.naming &&
        !has_named_members(module, variable) && ir_has_strong_use(module, variable))
        space->place = (Place){storage, NAMED_BY_ORDER, machine->unnamed_outputs++};
}

uint32_t memory_add_space(Machine *machine, const Inst *variable)
{
    Space space = {kind_of_variable(machine->module, variable), .variable = variable,
                   .shape =
                       machine->shapes.by_id[ir_variable_data_type(machine->module, variable)->id]};

    if (space.kind != SPACE_LOCAL) {
        describe_outside(machine, variable, &space);
    } else if (is_stored_whole(machine, variable, space.shape)) {
        space.contents = register_create(machine->arena, space.shape);
        machine->cells_left -= space.shape->cells;
    }
    vec_push(machine->arena, &machine->spaces, space);
    return machine->spaces.count - 1;
}

static bool is_common(const Machine *machine, const Space *space)
{
    switch (space->place.storage) {
    case StorageClassOutput: return machine->stage & (STAGE_TESS_CONTROL | STAGES_MESH);
    case StorageClassTaskPayloadWorkgroupEXT:
    case StorageClassAtomicCounter:
    case StorageClassUniformConstant: return space->kind != SPACE_LOCAL;
    default: return space->kind == SPACE_BYTES || space->kind == SPACE_SHARED;
    }
}

bool memory_is_common(const Machine *machine, Cell pointer)
{
    return is_common(machine, &machine->spaces.items[pointer.space]);
}

static NO_INLINE void start_space(Machine *machine, Space *space, uint32_t index)
{
    const World *world = machine->launch.world;

    space->run = machine->run_number;
    space->buffer = world_buffer(world, space->place);
    space->key = space->kind == SPACE_BYTES ? place_key(space->buffer) : mix(index, 0);
    space->is_common = is_common(machine, space);
    space->may_race = machine->width > 1 && space->is_common &&
                      space->place.storage != StorageClassUniformConstant &&
                      (!space->is_read_only || world->shares_buffers);
    space->sources = 0;
    space->knob_count = 0;
}

static inline Space *space_of(Machine *machine, Cell pointer)
{
    Space *space = &machine->spaces.items[pointer.space];

    if (space->run != machine->run_number)
        start_space(machine, space, pointer.space);
    return space;
}

/* Counting up forgets all that the current invocation wrote to a large local. */
static uint64_t *generation_of(Machine *machine, const Space *space)
{
    return &map_at(machine->run_arena, &machine->tallies,
                   map_key(mix(space->key, machine->invocation)))
                ->number;
}

void memory_reset(Machine *machine, uint32_t index)
{
    Register *contents = machine->spaces.items[index].contents;

    if (contents) {
        register_write(machine, contents, true);
        fill_value(value_in(contents, 0), UNDEFINED_CELL);
        contents->origin = (Origin){0};
        machine->trace.cost += contents->shape->cells / CELLS_PER_COST;
    } else if (machine->spaces.items[index].kind == SPACE_LOCAL) {
        for_each_in_batch (machine, batch_of(machine, false))
            ++*generation_of(machine, space_of(machine, (Cell){.space = index}));
    }
}

/* One scalar */

/* Where it is, and who wants it. */
typedef struct {
    Space *space;
    Scalar scalar;
    uint64_t area, index; /* of its first slot */
    uint32_t slots;       /* one for each byte, or one for all of it */
    Address address;      /* in outside memory */
    Access access;
    Sources sources; /* of what has been loaded */
} Site;

/* Inputs and outputs go by their real locations and components, however they are declared. */
static Address find_varying(Machine *machine, const Space *space, uint64_t cell)
{
    Varying varying = varying_of(machine->module, machine->stage, space->variable);
    const Shape *shape = space->shape;
    Address address = {space->place};

    if (varying.type != shape->type && shape->element->cells) {
        shape = shape->element;
        address.element = cell / shape->cells;
        cell %= shape->cells;
    }
    address.offset = cell;
    while (shape->kind != SHAPE_SCALAR && varying.kind != VARYING_BUILT_IN) {
        uint64_t index = shape_index_at(shape, cell), skipped = 0;
        varying = varying_part(&machine->varyings, &varying, (uint32_t)index);
        shape = shape_step_cells(shape, index, &skipped);
        cell -= skipped;
    }
    if (varying.kind == VARYING_BUILT_IN)
        return (Address){
            {space->place.storage, NAMED_BY_BUILT_IN, varying.built_in}, address.element, cell};
    if (varying.kind == VARYING_UNPLACED || varying.location >= MOST_LOCATIONS)
        return address;
    return (Address){{space->place.storage, NAMED_BY_LOCATION, varying.location,
                      space->place.second | (varying.is_patch ? LOCATION_OF_PATCH : 0)},
                     address.element,
                     varying.component};
}

static Address interface_address(Machine *machine, const Space *space, uint64_t cell)
{
    enum { MOST_REMEMBERED = 1 << 12 };
    StorageClass storage = space->place.storage;
    uint64_t key = map_key(mix(space->key + machine->stage, cell));
    const Address *known = map_get(&machine->interface_addresses, key).pointer;

    if (known)
        return *known;
    if ((storage != StorageClassInput && storage != StorageClassOutput) ||
        cell >= space->shape->cells || space->shape->kind == SHAPE_UNKNOWN)
        return (Address){space->place, 0, cell};

    Address address = find_varying(machine, space, cell);
    if (machine->interface_addresses.count < MOST_REMEMBERED)
        map_at(machine->arena, &machine->interface_addresses, key)->pointer =
            arena_copy(machine->arena, &address, sizeof address);
    return address;
}

static void locate_bytes(Site *site, Leaf leaf)
{
    Place buffer = site->space->buffer;

    site->scalar = leaf.scalar;
    site->slots = leaf.scalar.width / 8;
    site->area = site->space->key;
    site->index = leaf.byte_offset;
    site->address = buffer.naming == NAMED_BY_BINDING
                        ? (Address){buffer, site->index / HUGE_SIZE, site->index % HUGE_SIZE}
                        : (Address){buffer, 0, site->index};
}

/* A vertex that is emitted takes the outputs with it. */
static NO_INLINE void locate_cell(Machine *machine, Site *site)
{
    const Space *space = site->space;
    uint32_t owner = space->is_common ? 0 : machine->invocation;

    if (space->kind == SPACE_LOCAL) {
        site->area = mix(space->key + owner, *generation_of(machine, space));
        return;
    }
    site->address = interface_address(machine, space, site->index);
    site->area = mix(place_key(site->address.place) + site->address.element,
                     map_pair_key(owner, machine->invocations[owner].vertices));
    site->index = site->address.offset;
}

/* Its pointer is to blame for a race: other strides might keep the invocations apart. */
static void note_race(Machine *machine, Race race)
{
    const Step *step = machine->step;

    if (race == RACE_NONE)
        return;
    machine_note_hazard(machine, HAZARD_RACE);
    if (race == RACE_WITH_READ && !machine->trace.depends_on_schedule) {
        machine->trace.depends_on_schedule = true;
        if (step->input_count && machine->trace.ending == ENDING_FINISHED)
            machine->trace.obstacle = (Miss){.sources = step->inputs[0]->origin.sources};
    }
}

static Cell initial_value(Machine *machine, Site *site)
{
    Space *space = site->space;

    if (space->kind == SPACE_LOCAL || space->place.storage == StorageClassWorkgroup ||
        space->place.storage == StorageClassOutput)
        return UNDEFINED_CELL;
    machine->trace.cost += MEMORY_COST;
    if (space->place.storage == StorageClassInput)
        return (Cell){read_input(machine, space, &site->address, site->scalar, &site->sources)};
    return (Cell){goals_read_knob(machine, space, &site->address, 0, site->scalar, &site->sources)};
}

/* Bytes that were never written show what was there at first. */
static Cell current_value(Machine *machine, Site *site)
{
    uint64_t bits = 0, written = 0;
    Doubt doubt = DEFINED;

    for (uint32_t i = 0; i < site->slots && machine->storage.pages.count; i++) {
        const StorageSlot *slot = storage_find(&machine->storage, site->area, site->index + i);
        if (!slot && (site->index + i) % PAGE_SLOTS + site->slots - i <= PAGE_SLOTS)
            break;
        if (!slot || !slot->has_value)
            continue;
        if (site->space->kind != SPACE_BYTES)
            return slot->value;
        bits |= slot->value.bits << 8 * i;
        written |= UINT64_C(0xFF) << 8 * i;
        doubt |= slot->value.doubt;
    }
    if (written && written == low_bits(UINT64_MAX, site->scalar.width))
        return cell_of(bits, doubt);

    Cell initial = initial_value(machine, site);
    return cell_of((initial.bits & ~written) | bits, doubt | initial.doubt);
}

static ALWAYS_INLINE Cell load_scalar(Machine *machine, Site *site)
{
    StorageSlot *slot = NULL;

    for (uint32_t i = 0; i < site->slots && site->space->may_race; i++) {
        slot = storage_make(&machine->storage, site->area, site->index + i);
        if (slot)
            note_race(machine, storage_note_read(&machine->storage, slot, site->access));
    }
    return slot && site->slots == 1 && slot->has_value ? slot->value : current_value(machine, site);
}

/* Returns what the slots are to say in `logged`. `earlier` is what they all said, or 0. */
static uint32_t log_write(Machine *machine, const Site *site, Cell value, Cell old,
                          uint32_t earlier)
{
    const Invocation *writer = &machine->invocations[machine->invocation];
    bool is_own_output =
        site->address.place.storage == StorageClassOutput && !site->space->is_common;
    Writes *writes = &machine->trace.writes;
    Write write = {site->address,
                   value,
                   cell_of(canonical_bits(old.bits, site->scalar), old.doubt),
                   is_own_output ? writer->vertices : writer->occasions,
                   (uint16_t)machine->invocation,
                   site->scalar,
                   site->space->kind == SPACE_BYTES};
    Write *last = earlier ? &writes->items[earlier - 1] : NULL;

    if (earlier && last->invocation == write.invocation && last->occasion == write.occasion &&
        last->scalar.width == write.scalar.width && last->address.offset == write.address.offset) {
        write.replaced = last->replaced;
        *last = write;
        return earlier;
    }
    vec_push(machine->run_arena, writes, write);
    return writes->count;
}

static void store_scalar(Machine *machine, Site *site, Cell value)
{
    const Space *space = site->space;
    bool is_in_bytes = space->kind == SPACE_BYTES;
    StorageSlot *slots[sizeof(uint64_t)];
    Cell old = current_value(machine, site);
    bool changes = !cells_equal(value, old), was_written = false;
    uint32_t logged = 0;

    for (uint32_t i = 0; i < site->slots; i++) {
        slots[i] = storage_make(&machine->storage, site->area, site->index + i);
        if (!slots[i] || machine->trace.writes.count >= MOST_WRITES) {
            machine_stop(machine, ENDING_UNSUPPORTED, "writes more than the interpreter can hold");
            return;
        }
        was_written |= slots[i]->has_value;
        logged = i == 0 || slots[i]->logged == logged ? slots[i]->logged : 0;
    }
    if (space->kind != SPACE_LOCAL && space->place.storage != StorageClassWorkgroup) {
        value.bits = canonical_bits(value.bits, site->scalar);
        logged = log_write(machine, site, value, old, logged);
        machine->trace.cost += 2 * MEMORY_COST;
    }

    /* The world invents each view of the same bytes apart, so to keep a store of what is there, or
     * of what was there at first, would change what another view reads. */
    bool restores =
        is_in_bytes && changes && was_written && cells_equal(value, initial_value(machine, site));
    for (uint32_t i = 0; i < site->slots; i++) {
        Race race = storage_note_write(&machine->storage, slots[i], site->access, changes);
        if (site->space->may_race)
            note_race(machine, race);
        if (changes) {
            slots[i]->value = is_in_bytes ? cell_of(byte_of(value.bits, i), value.doubt) : value;
            slots[i]->has_value = !restores;
        }
        slots[i]->logged = logged;
    }
}

/* Whole values */

Register *memory_contents(const Machine *machine, Cell pointer, const Shape *accessed)
{
    Register *contents = machine->spaces.items[pointer.space].contents;

    if (!contents || pointer.doubt || pointer.bits > contents->shape->cells ||
        accessed->cells > contents->shape->cells - pointer.bits)
        return NULL;
    return contents;
}

/* False if the pointer is bad, which stops the run. An access chain that went out of bounds has
 * left in it by how much. */
static ALWAYS_INLINE bool open_site(Machine *machine, Site *site, Cell pointer, const Shape *shape,
                                    Accessor accessor)
{
    const Step *step = machine->step;
    Space *space = space_of(machine, pointer);

    if (pointer.doubt || space->contents ||
        (space->kind == SPACE_SHARED && pointer.bits >= space->shape->cells)) {
        machine_blame(machine, "uses a pointer that is out of bounds or undefined",
                      step->input_count ? step->inputs[0] : machine->registers,
                      (double)pointer.bits, 0);
        return false;
    }
    site->space = space;
    site->sources = space->sources;
    site->access =
        (Access){machine->storage.clock, (Party)machine->invocation, accessor == BY_ONE_ATOMICALLY};
    if (accessor == BY_ALL)
        site->access.party =
            storage_party(&machine->storage, machine->invocation, group_last(machine->active));
    machine->trace.cost += shape->cells * (MEMORY_COST + shape->depth / LEVELS_PER_COST);
    return true;
}

static ALWAYS_INLINE void locate(Machine *machine, Site *site, Cell pointer, const Shape *shape,
                                 uint64_t cell)
{
    if (site->space->kind == SPACE_BYTES) {
        locate_bytes(site, shape_find_leaf(shape, cell, pointer));
        return;
    }
    site->scalar = shape_scalar_at(shape, cell);
    site->slots = 1;
    site->area = site->space->key;
    site->index = pointer.bits + cell;
    if (site->space->kind != SPACE_SHARED)
        locate_cell(machine, site);
}

Sources memory_load(Machine *machine, Cell pointer, Value into, Accessor accessor)
{
    Register *contents = memory_contents(machine, pointer, into.shape);
    Site site;

    if (contents) {
        register_read(machine, contents);
        copy_cells(into.cells, value_in(contents, machine->invocation).cells + pointer.bits,
                   into.shape->cells);
        return contents->origin.sources;
    }
    if (!open_site(machine, &site, pointer, into.shape, accessor))
        return 0;
    for (uint64_t i = 0; i < into.shape->cells; i++) {
        locate(machine, &site, pointer, into.shape, i);
        into.cells[i] = load_scalar(machine, &site);
    }
    return site.sources;
}

void memory_store(Machine *machine, Cell pointer, Value from, Accessor accessor, Sources sources)
{
    Register *contents = memory_contents(machine, pointer, from.shape);
    Site site = {0};

    if (contents) {
        register_update(machine, contents, false);
        copy_cells(value_in(contents, machine->invocation).cells + pointer.bits, from.cells,
                   from.shape->cells);
        contents->origin = (Origin){contents->origin.sources | sources};
        return;
    }
    if (!open_site(machine, &site, pointer, from.shape, accessor) ||
        (machine->invocations[machine->invocation].is_helper && site.space->is_common))
        return;
    site.space->sources |= sources;
    for (uint64_t i = 0; i < from.shape->cells; i++) {
        locate(machine, &site, pointer, from.shape, i);
        store_scalar(machine, &site, from.cells[i]);
    }
}

Value memory_temporary(Machine *machine, const Shape *pointer)
{
    const Shape *shape = pointee_of(machine, pointer);

    if (shape->kind == SHAPE_VOID || !shape_fits_value(shape)) {
        run_unsupported(machine, NULL);
        return value_in(machine->registers, 0);
    }
    machine->trace.cost += 2 * shape->cells;
    return (Value){ARENA_ARRAY(machine->run_arena, Cell, shape->cells + 1), shape};
}
