/* Redundant loads and stores.
 *
 *     store p, a                store p, a
 *     store q, b          =>    store q, b        where p and q cannot overlap
 *     use(load p)               use(a)
 *
 * The writes on the way down the dominator tree form a list, which blocks share with their
 * dominators. Where paths join, one entry stands for all that the other paths may write. A load or
 * store leaves a fact on its place: this value, as of this entry. The fact holds further down if
 * no entry since may overlap the place. Every search is bounded, and gives up on the safe side. */
#include "passes/values/gvn/memory.h"

enum { MOST_WRITES_SEARCHED = 128, MOST_BLOCKS_SEARCHED = 256, MOST_EXTRACT_DEPTH = 4 };

struct Write {
    struct Write *previous;
    const Place *place; /* null for anywhere in the regions */
    Regions regions;
    const Block *join; /* if set, the regions are yet to be found out */
};

typedef struct Fact {
    struct Fact *older;
    const Block *block;
    const Write *as_of;
    Inst *access; /* the load or store; or, with is_partial, a load of one component */
    bool is_partial;
    bool reads_to_end; /* that component is the last */
    uint32_t lane;
    uint32_t time;
} Fact;

typedef struct BlockMemory {
    Write *at_end;
    const Block *flooded_from;
    bool has_summary;
    Regions written;
} BlockMemory;

Memory memory_create(Simplifier *simplifier)
{
    return (Memory){.simplifier = simplifier, .places = places_create(simplifier->module)};
}

/* Writes */

static Regions regions_of_operands(const Module *module, const Inst *inst)
{
    Regions regions = 0;

    ir_for_each_id_operand (i, inst)
        if (type_is_pointer(ir_operand_type(module, inst, i)))
            regions |= regions_of_pointer_type(ir_operand_type(module, inst, i));
    return regions;
}

/* What an instruction that reads or writes may touch, itself or by synchronizing with others. */
static Regions regions_touched(const Module *module, const Inst *inst, Effects effects)
{
    OpcodeClass class = opcode_info(inst->opcode)->opcode_class;

    if (opcode_is(inst->opcode, FAMILY_TERMINATOR | FAMILY_MERGE))
        return 0;
    if (effects & EFFECT_LISTED)
        return regions_of_operands(module, inst) | (class == ClassImage ? REGION_DEVICE : 0);
    if (class == ClassAtomic || class == ClassBarrier)
        return regions_of_operands(module, inst) |
               (REGIONS_ALL & ~(Regions)(REGION_FUNCTION | REGION_PRIVATE));
    return REGIONS_ALL;
}

static Regions written_in_block(Memory *memory, const Block *block)
{
    Module *module = memory->simplifier->module;
    BlockMemory *summary = &memory->blocks[block->index];

    if (!summary->has_summary)
        ir_for_each_in_block (inst, block) {
            Effects effects = ir_effects(module, inst);
            if (effects & EFFECT_WRITES)
                summary->written |= regions_touched(module, inst, effects);
        }
    summary->has_summary = true;
    return summary->written;
}

/* On any path from its immediate dominator. */
static Regions written_before_join(Memory *memory, const Block *join)
{
    const Cfg *cfg = memory->simplifier->cfg;
    const Block *dominator = cfg_immediate_dominator(cfg, join);
    Regions written = 0;
    uint32_t budget = MOST_BLOCKS_SEARCHED;

    memory->flood.count = 0;
    vec_push(&memory->simplifier->module->scratch, &memory->flood, join->label->block);
    vec_for_each (block, &memory->flood) {
        Blocks predecessors = cfg_predecessors(cfg, block);
        vec_for_each (from, &predecessors) {
            if (budget-- == 0)
                return REGIONS_ALL;
            if (from == dominator || memory->blocks[from->index].flooded_from == join)
                continue;
            memory->blocks[from->index].flooded_from = join;
            written |= written_in_block(memory, from);
            vec_push(&memory->simplifier->module->scratch, &memory->flood, from);
        }
    }
    return written;
}

static void add_write(Memory *memory, Write write)
{
    write.previous = memory->state;
    memory->state = arena_copy(&memory->simplifier->module->scratch, &write, sizeof write);
    memory->blocks[memory->block->index].at_end = memory->state;
}

static bool is_unchanged(Memory *memory, const Place *place, Regions regions, const Write *since)
{
    uint32_t budget = MOST_WRITES_SEARCHED;

    for (Write *write = memory->state; regions && write != since; write = write->previous) {
        if (write->join)
            write->regions = written_before_join(memory, write->join);
        write->join = NULL;
        if (budget-- == 0 || ((write->regions & regions) &&
                              (!place || !write->place || places_may_overlap(place, write->place))))
            return false;
    }
    return true;
}

bool memory_device_is_unchanged(Memory *memory, const Write *since)
{
    return is_unchanged(memory, NULL, REGION_DEVICE, since);
}

void memory_enter_function(Memory *memory)
{
    memory->blocks = ARENA_ARRAY(&memory->simplifier->module->scratch, BlockMemory,
                                 memory->simplifier->cfg->function->block_limit);
}

void memory_enter_block(Memory *memory, const Block *block)
{
    const Cfg *cfg = memory->simplifier->cfg;
    const Block *dominator = cfg_immediate_dominator(cfg, block);

    memory->block = block;
    memory->last_exit = ++memory->clock;
    memory->state = dominator ? memory->blocks[dominator->index].at_end : NULL;
    memory->blocks[block->index].at_end = memory->state;
    if (cfg_predecessors(cfg, block).count > 1)
        add_write(memory, (Write){.join = block});
}

/* Facts */

static void note_read(Memory *memory, Regions regions)
{
    for (uint32_t region = 0; regions >> region; region++)
        if (regions >> region & 1)
            memory->last_reads[region] = ++memory->clock;
}

static bool may_have_been_read(const Memory *memory, Regions regions, uint32_t since)
{
    for (uint32_t region = 0; region < REGION_COUNT; region++)
        if ((regions >> region & 1) && memory->last_reads[region] > since)
            return true;
    return false;
}

static Fact *add_fact(Memory *memory, Place *place, Inst *access)
{
    Fact fact = {place->facts, memory->block, memory->state, access, .time = ++memory->clock};

    return place->facts = arena_copy(&memory->simplifier->module->scratch, &fact, sizeof fact);
}

/* The newest that dominates. In preorder, one that no longer does never will again. */
static Fact *latest_fact(const Memory *memory, Place *place)
{
    const Cfg *cfg = memory->simplifier->cfg;

    while (place->facts &&
           (place->facts->block->function != cfg->function || ir_is_erased(place->facts->access) ||
            !cfg_dominates(cfg, place->facts->block, memory->block)))
        place->facts = place->facts->older;
    return place->facts;
}

/* The value of `whole`, as far as its `part` goes; or null. */
static Inst *known_value(Memory *memory, Place *whole, const Place *part)
{
    const Fact *fact = latest_fact(memory, whole);

    if (!fact || fact->is_partial || !is_unchanged(memory, part, part->regions, fact->as_of))
        return NULL;
    return fact->access->opcode == OpStore
               ? ir_operand(memory->simplifier->module, fact->access, STORE_OBJECT)
               : fact->access;
}

/* Loads */

/* An earlier load may have been rounded where this one would not be. */
static bool is_as_precise(Module *module, const Inst *value, const Inst *load)
{
    return !ir_decoration(module, value, DecorationRelaxedPrecision) ||
           ir_decoration(module, load, DecorationRelaxedPrecision);
}

/* An image or a sampler must be loaded in the block that consumes it. */
static bool strands_handle(const Module *module, const Inst *value, const Inst *load)
{
    return value->block != load->block && ir_loads_handle(module, load);
}

static bool extract_from_known_whole(Memory *memory, Inst *load, Place *place)
{
    Module *module = memory->simplifier->module;
    uint32_t words[1 + MOST_EXTRACT_DEPTH], first = COUNT_OF(words);

    for (Place *at = place; at->parent && at->has_constant_index && first > 1; at = at->parent) {
        words[--first] = at->index;
        const Inst *whole = known_value(memory, at->parent, place);
        /* Whether the whole is loaded too depends on what else the shader does. */
        if (!whole || (memory->simplifier->keeps_invariance && !place->regions))
            continue;
        const Inst *type = whole->type;
        for (uint32_t i = first; i < COUNT_OF(words); i++)
            type = words[i] < type_element_count(module, type)
                       ? type_element(module, type, words[i])
                       : &module->none;
        if (type != load->type || type_is_storage_only(module, whole->type) ||
            type_contains(whole->type, HAS_OPAQUE | HAS_LOGICAL_POINTER) ||
            ir_is_only_for_storing(module, whole) || !is_as_precise(module, whole, load))
            return false;
        words[--first] = whole->id;
        return simplifier_rewrite(memory->simplifier, load, OpCompositeExtract,
                                  (Words){words + first, COUNT_OF(words) - first});
    }
    return false;
}

/* The vector that a plain load takes one component of, in memory that nobody writes; or null. */
static Inst *read_only_vector(const Module *module, const Inst *load, const Place *place)
{
    const Inst *chain = ir_operand(module, load, LOAD_POINTER);

    if (place->regions || !place->has_constant_index || !ir_is_plain_chain(chain) ||
        chain->count == ACCESS_CHAIN_INDEXES || load->count > LOAD_MEMORY_ACCESS ||
        !type_is(load->type, T_SCALAR))
        return NULL;
    const Words all_but_last = words_but_last(ir_words_from(chain, ACCESS_CHAIN_INDEXES));
    Inst *type = type_selected_by(
        module, type_pointee(module, ir_operand_type(module, chain, ACCESS_CHAIN_BASE)),
        all_but_last);
    return type_is(type, T_VECTOR | T_32) && place->index < type_lanes(module, type) ? type : NULL;
}

/* The earliest load of a component that may load the whole vector instead, or null. A buffer's
 * range can end inside the vector, so there the last component must be sure to be read. */
static Fact *first_widenable(Memory *memory, Place *vector, bool reads_to_end)
{
    StorageClass storage = type_storage_class(vector->root->type);
    bool is_all_there = storage == StorageClassInput || storage == StorageClassPushConstant;
    Fact *first = NULL;

    for (Fact *fact = latest_fact(memory, vector); fact && fact->is_partial; fact = fact->older) {
        if (fact->access->opcode != OpLoad || ir_is_erased(fact->access))
            break;
        if (!is_all_there && !(reads_to_end && fact->time > memory->last_exit) &&
            !fact->reads_to_end)
            break;
        first = fact;
    }
    return first;
}

static Inst *emit_whole_load(Memory *memory, Inst *part)
{
    Module *module = memory->simplifier->module;
    const Inst *chain = ir_operand(module, part, LOAD_POINTER);
    Inst *type = read_only_vector(module, part, place_of(&memory->places, chain));
    const Inst *pointer = ir_operand(module, chain, ACCESS_CHAIN_BASE);
    Cursor cursor = ir_before(module, part);

    if (!type)
        return NULL;
    if (chain->count > ACCESS_CHAIN_INDEXES + 1) {
        pointer = ir_emit(&cursor, chain->opcode,
                          ir_type_pointer(module, type_storage_class(chain->type), type),
                          words_but_last(ir_words(chain)));
        ir_copy_all_but_promises(module, chain, pointer);
    }
    Inst *whole = ir_emit(&cursor, OpLoad, type, WORDS(pointer->id));
    ir_copy_all_but_promises(module, part, whole);
    return whole;
}

/* Once a second part of a vector is wanted, loading all of it at the first is no longer. */
static void widen_loads(Memory *memory, Place *vector, bool reads_to_end)
{
    Fact *first = first_widenable(memory, vector, reads_to_end);
    Inst *whole = first ? emit_whole_load(memory, first->access) : NULL;

    if (!whole)
        return;
    for (const Fact *fact = vector->facts; fact != first->older; fact = fact->older)
        if (is_as_precise(memory->simplifier->module, whole, fact->access))
            simplifier_rewrite(memory->simplifier, fact->access, OpCompositeExtract,
                               WORDS(whole->id, fact->lane));
    first->access = whole;
    first->is_partial = false;
    vector->facts = first;
}

static void visit_load(Memory *memory, Inst *load, Place *place)
{
    Module *module = memory->simplifier->module;

    widen_loads(memory, place, true);
    Inst *value = known_value(memory, place, place);
    if (value && is_as_precise(module, value, load) && !strands_handle(module, value, load) &&
        simplifier_replace(memory->simplifier, load, value))
        return;

    const Inst *vector =
        memory->simplifier->keeps_invariance ? NULL : read_only_vector(module, load, place);
    bool reads_to_end = vector && place->index + 1 == type_lanes(module, vector);
    if (vector && !value)
        widen_loads(memory, place->parent, reads_to_end);
    if (extract_from_known_whole(memory, load, place)) {
        add_fact(memory, place, load);
        simplify_inst(memory->simplifier, load);
        return;
    }
    note_read(memory, place->regions);
    add_fact(memory, place, load);
    if (vector) {
        Fact *fact = add_fact(memory, place->parent, load);
        fact->is_partial = true;
        fact->reads_to_end = reads_to_end;
        fact->lane = place->index;
    }
}

/* Stores */

/* The last store to the place, if it is in this block and nothing can have read it; or null. */
static Inst *unread_store(Memory *memory, Place *place)
{
    const Fact *last = latest_fact(memory, place);

    if (!last || last->access->opcode != OpStore || last->block != memory->block ||
        may_have_been_read(memory, place->regions, last->time))
        return NULL;
    return last->access;
}

/* Makes a store to a component of a vector that has just been stored into a store of all of it. */
static bool widen_store(Memory *memory, Inst *store, const Place *place)
{
    Module *module = memory->simplifier->module;
    const Inst *earlier = place->has_constant_index ? unread_store(memory, place->parent) : NULL;
    const Inst *vector = earlier ? known_value(memory, place->parent, place->parent) : NULL;

    if (!vector || !type_is(vector->type, T_VECTOR | T_32) || store->count > STORE_MEMORY_ACCESS ||
        earlier->count > STORE_MEMORY_ACCESS || place->index >= type_lanes(module, vector->type) ||
        ir_operand_type(module, store, STORE_OBJECT) != type_scalar(module, vector->type) ||
        ir_loses_non_uniform(module, ir_operand(module, store, STORE_POINTER),
                             ir_operand(module, earlier, STORE_POINTER)))
        return false;
    Cursor cursor = ir_before(module, store);
    Inst *insert = simplifier_emit(memory->simplifier, &cursor, OpCompositeInsert, vector->type,
                                   WORDS(store->words[STORE_OBJECT], vector->id, place->index));
    return simplifier_rewrite(memory->simplifier, store, OpStore,
                              WORDS(earlier->words[STORE_POINTER], insert->id));
}

static void visit_store(Memory *memory, Inst *store, Place *place)
{
    Module *module = memory->simplifier->module;

    if (known_value(memory, place, place) == ir_operand(module, store, STORE_OBJECT)) {
        simplifier_erase(memory->simplifier, store);
        return;
    }
    if (widen_store(memory, store, place))
        place = place->parent;
    Inst *overwritten = unread_store(memory, place);
    if (overwritten && ir_operand_type(module, overwritten, STORE_OBJECT) ==
                           ir_operand_type(module, store, STORE_OBJECT))
        simplifier_erase(memory->simplifier, overwritten);
    add_write(memory, (Write){.place = place, .regions = place->regions});
    add_fact(memory, place, store);
}

/* Any other memory operand gives the access a part in synchronization. */
static bool is_plain_access(const Inst *access)
{
    uint32_t mask =
        ir_word(access, access->opcode == OpLoad ? LOAD_MEMORY_ACCESS : STORE_MEMORY_ACCESS);

    return !(mask & ~(uint32_t)(MemoryAccessAlignedMask | MemoryAccessNontemporalMask));
}

void memory_visit(Memory *memory, Inst *inst, Effects effects)
{
    Module *module = memory->simplifier->module;

    /* The load of a cooperative matrix is convergent too, but only takes the invocation's share. */
    if ((inst->opcode == OpLoad || inst->opcode == OpStore) && is_plain_access(inst) &&
        !(effects & EFFECT_VOLATILE)) {
        Place *place = place_of(&memory->places, ir_operand(module, inst, LOAD_POINTER));
        if (!place->is_untracked) {
            (inst->opcode == OpLoad ? visit_load : visit_store)(memory, inst, place);
            return;
        }
    }
    Regions regions = regions_touched(module, inst, effects);
    note_read(memory, regions);
    if (!(effects & EFFECT_LISTED))
        memory->last_exit = ++memory->clock;
    if (regions && (effects & EFFECT_WRITES))
        add_write(memory, (Write){.regions = regions});
}
