/* mem2reg: promotes local variables to SSA values, after Cytron et al.
 *
 *     store v, a                          if (c) { }
 *     if (c) { store v, b }        =>     x = phi(b, a)
 *     x = load v
 *
 * The iterated dominance frontiers of a variable's stores say where its values may meet. One walk
 * down the dominator tree then replaces the loads of all variables at once. A meeting point becomes
 * a phi only when a load reaches it, which prunes as well as liveness would without its quadratic
 * cost. Access to a part of a variable becomes an extract or an insert. */
#include "ir/debug_info.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"
#include "passes/variables/accesses.h"

/* Inlining can make one variable stand for any number in the source. */
enum { MOST_DECLARES_FOLLOWED = 8 };

/* N variables that meet from N blocks would take N * N phi operands, so one that costs too many
 * stays in memory. Each earns some by its accesses, and may borrow more from a common fund. */
enum { OPERANDS_PER_ACCESS = 8, MOST_BORROWED = 128, FUND = 8 << 10, FUND_PER_ACCESS = 4 };

typedef struct Meeting Meeting;

/* What a variable holds: an instruction's result, what came together at a block, or neither. */
typedef struct {
    Inst *inst;
    Meeting *meeting;
} Value;

typedef struct {
    Inst *inst;
    Inst *type;
    Value current;
    InstVec declares;
    bool stays; /* a load of it could not be replaced */
} Variable;

struct Meeting {
    Meeting *next; /* in its block */
    Variable *variable;
    Block *block;
    Value *incoming; /* in the order of the block's predecessors */
    Inst *phi;
};

typedef struct {
    Variable *variable;
    Value previous;
    const Block *block; /* where it was overwritten */
} Overwrite;

/* An edge to a block with meetings, and its position among that block's predecessors. */
typedef struct {
    Meeting *meetings;
    uint32_t position;
} Exit;

typedef struct {
    BlockVec frontier;
    Meeting *meetings;
    const Variable *met, *queued; /* the last that was given a meeting, or was queued, here */
    VEC(Exit) exits;
} BlockState;

typedef struct {
    Module *module;
    bool legalizes;
    Variable **by_pointer; /* by id */
    Id id_limit;
    Accesses accesses;
    WordVec path, words;
    BlockVec queue, joins;
    uint64_t fund;

    const Cfg *cfg;
    BlockState *blocks; /* by index */
    VEC(Overwrite) overwrites;
    VEC(Meeting *) phis;
    InstVec leftovers; /* variables, and their chains and stores */
} Promoter;

static Variable *variable_behind(const Promoter *promoter, Id pointer)
{
    return pointer < promoter->id_limit ? promoter->by_pointer[pointer] : NULL;
}

/* Where values meet */

static void find_frontiers(Promoter *promoter)
{
    const Cfg *cfg = promoter->cfg;

    vec_for_each (join, &cfg->forward) {
        Blocks predecessors = cfg_predecessors(cfg, join);
        const Block *dominator = cfg_immediate_dominator(cfg, join);
        vec_for_each (source, &predecessors) {
            for (const Block *block = cfg_is_reachable(cfg, source) ? source : dominator;
                 block != dominator; block = cfg_immediate_dominator(cfg, block)) {
                BlockVec *frontier = &promoter->blocks[block->index].frontier;
                if (frontier->count && vec_last(frontier) == join)
                    break;
                vec_push(&promoter->module->scratch, frontier, join);
            }
        }
    }
}

/* The block of a store to the whole variable that runs before every other access, or null. Nothing
 * that it holds outside that block's dominion is ever read. */
static const Block *find_birthplace(const Promoter *promoter, const Variable *variable)
{
    const Accesses *accesses = &promoter->accesses;
    const Inst *first = accesses->stores.count ? accesses->stores.items[0] : NULL;

    vec_for_each (store, &accesses->stores)
        if (runs_before(promoter->cfg, store, first))
            first = store;
    if (!first || first->words[STORE_POINTER] != variable->inst->id)
        return NULL;
    vec_for_each (store, &accesses->stores)
        if (store != first && !runs_before(promoter->cfg, first, store))
            return NULL;
    vec_for_each (load, &accesses->loads)
        if (!runs_before(promoter->cfg, first, load))
            return NULL;
    return first->block;
}

static void enqueue(Promoter *promoter, const Variable *variable, Block *block)
{
    if (promoter->blocks[block->index].queued == variable)
        return;
    promoter->blocks[block->index].queued = variable;
    vec_push(&promoter->module->scratch, &promoter->queue, block);
}

static void add_meeting(Promoter *promoter, Variable *variable, Block *block)
{
    Arena *scratch = &promoter->module->scratch;
    BlockState *state = &promoter->blocks[block->index];
    Meeting *meeting = arena_allocate(scratch, sizeof *meeting);
    uint32_t count = cfg_predecessors(promoter->cfg, block).count;

    *meeting = (Meeting){state->meetings, variable, block, ARENA_ARRAY(scratch, Value, count)};
    state->meetings = meeting;
}

/* Lists in `joins` where its values meet. Returns how many phi operands that takes at most, and
 * stops once they are more than `limit`. */
static uint64_t find_joins(Promoter *promoter, const Variable *variable, uint64_t limit)
{
    const Block *birthplace = find_birthplace(promoter, variable);
    uint64_t operands = 0;

    promoter->queue.count = promoter->joins.count = 0;
    vec_for_each (store, &promoter->accesses.stores)
        enqueue(promoter, variable, store->block);
    while (promoter->queue.count && operands <= limit) {
        const BlockState *state = &promoter->blocks[vec_pop(&promoter->queue)->index];
        vec_for_each (join, &state->frontier) {
            if (promoter->blocks[join->index].met == variable || join == birthplace ||
                (birthplace && !cfg_dominates(promoter->cfg, birthplace, join)))
                continue;
            promoter->blocks[join->index].met = variable;
            operands += cfg_predecessors(promoter->cfg, join).count;
            vec_push(&promoter->module->scratch, &promoter->joins, join);
            enqueue(promoter, variable, join);
        }
    }
    return operands;
}

/* False if they cost too much. */
static bool place_meetings(Promoter *promoter, Variable *variable)
{
    uint64_t accesses = promoter->accesses.loads.count + promoter->accesses.stores.count;
    uint64_t earned = OPERANDS_PER_ACCESS * accesses;

    promoter->fund += FUND_PER_ACCESS * accesses;

    /* HLSL is not legal until its handles have left memory. */
    uint64_t limit = promoter->legalizes ? UINT64_MAX : earned + MIN(promoter->fund, MOST_BORROWED);
    uint64_t operands = find_joins(promoter, variable, limit);
    if (operands > limit)
        return false;
    promoter->fund -= MIN(promoter->fund, operands - MIN(operands, earned));
    vec_for_each (join, &promoter->joins)
        add_meeting(promoter, variable, join);
    return true;
}

/* Which variables */

/* Every index must be a constant in range, but for one that picks a vector's component. */
static bool is_static_chain(const Module *module, const Inst *chain)
{
    const Inst *type = type_pointee(module, ir_operand_type(module, chain, ACCESS_CHAIN_BASE));

    for (uint32_t i = ACCESS_CHAIN_INDEXES; i < chain->count; i++) {
        uint64_t index = 0;
        if (ir_int_value(ir_operand(module, chain, i), &index)
                ? index >= MIN(type_element_count(module, type), UINT32_MAX)
                : type->opcode != OpTypeVector)
            return false;
        type = type_element(module, type, (uint32_t)index);
    }
    return true;
}

static bool is_promotable(const Promoter *promoter, const Inst *inst)
{
    if (promoter->accesses.others.count)
        return false;
    vec_for_each (pointer, &promoter->accesses.pointers)
        if (pointer != inst && !is_static_chain(promoter->module, pointer))
            return false;
    return promoter->accesses.pointers.count == 1 ||
           !type_contains(type_pointee(promoter->module, inst->type),
                          HAS_OPAQUE | HAS_LOGICAL_POINTER);
}

static void adopt(Promoter *promoter, Inst *inst)
{
    Module *module = promoter->module;
    const Accesses *accesses = &promoter->accesses;
    Variable *variable = ARENA_NEW(&module->scratch, Variable);

    variable->inst = inst;
    if (promoter->cfg->forward.count > 1 && !place_meetings(promoter, variable))
        return;
    variable->type = type_pointee(module, inst->type);
    variable->current.inst =
        inst->count > VARIABLE_INITIALIZER ? ir_operand(module, inst, VARIABLE_INITIALIZER) : NULL;
    vec_for_each (pointer, &accesses->pointers) {
        promoter->by_pointer[pointer->id] = variable;
        vec_push(&module->scratch, &promoter->leftovers, pointer);
    }
    vec_append(&module->scratch, &promoter->leftovers, &accesses->stores);
    if (accesses->declares.count <= MOST_DECLARES_FOLLOWED)
        vec_append(&module->scratch, &variable->declares, &accesses->declares);
}

/* Renaming */

/* A DebugValue takes the place of the declaration, and its scope too. */
static void describe(Module *module, Cursor *cursor, const Inst *declare, const Inst *value)
{
    uint32_t *words = arena_copy(&module->scratch, declare->words, declare->count * sizeof *words);

    words[EXT_INST_INSTRUCTION] = DebugValue;
    words[DEBUG_RECORD_VALUE] = value->id;
    cursor->location = declare->location;
    ir_emit(cursor, declare->opcode, declare->type, (Words){words, declare->count});
}

static void describe_all(Cursor cursor, const Variable *variable, const Inst *value)
{
    if (value->opcode != OpSampledImage)
        vec_for_each (declare, &variable->declares)
            describe(cursor.module, &cursor, declare, value);
}

/* The phi's operands are filled in after the walk. */
static Inst *materialize(Promoter *promoter, const Variable *variable, Value value)
{
    Module *module = promoter->module;
    Meeting *meeting = value.meeting;

    if (!meeting)
        return value.inst ? value.inst : ir_undef(module, variable->type);
    if (!meeting->phi) {
        Cursor cursor = ir_after(module, meeting->block->label);
        meeting->phi = ir_emit(&cursor, OpPhi, variable->type, NO_WORDS);
        if (ir_decoration(module, variable->inst, DecorationRelaxedPrecision))
            ir_decorate(module, meeting->phi, NO_MEMBER, DecorationRelaxedPrecision, NO_WORDS);
        vec_push(&module->scratch, &promoter->phis, meeting);
    }
    return meeting->phi;
}

static void overwrite(Promoter *promoter, Variable *variable, const Block *block, Value value)
{
    vec_push(&promoter->module->scratch, &promoter->overwrites,
             (Overwrite){variable, variable->current, block});
    variable->current = value;
}

/* A part of a variable: literal indexes, and then perhaps a component chosen at run time. */
typedef struct {
    Words indexes;
    Inst *type; /* after the literal indexes */
    Id dynamic_lane;
} Part;

static Part find_part(Promoter *promoter, const Variable *variable, const Inst *access)
{
    Module *module = promoter->module;
    WordVec *path = &promoter->path;
    Part part = {.type = variable->type};

    find_access_path(module, ir_operand(module, access, ACCESSED_POINTER), path);
    for (uint32_t i = 0; i < path->count; i++) {
        uint64_t index = 0;

        /* A lane that was dynamic may since have become a constant, and one out of range. */
        if (!ir_int_value(ir_def(module, path->items[i]), &index) ||
            index >= type_element_count(module, part.type)) {
            part.dynamic_lane = vec_pop(path);
            break;
        }
        path->items[i] = (uint32_t)index;
        part.type = type_element(module, part.type, (uint32_t)index);
    }
    part.indexes = WORDS_OF(path);
    return part;
}

static Inst *emit_indexed(Promoter *promoter, Cursor *cursor, Opcode opcode, Inst *type,
                          Words operands, Words indexes)
{
    promoter->words.count = 0;
    vec_append(&promoter->module->scratch, &promoter->words, &operands);
    vec_append(&promoter->module->scratch, &promoter->words, &indexes);
    return ir_emit(cursor, opcode, type, WORDS_OF(&promoter->words));
}

static Inst *extract(Promoter *promoter, Cursor *cursor, Inst *whole, const Part *part)
{
    if (!part->indexes.count)
        return whole;
    return emit_indexed(promoter, cursor, OpCompositeExtract, part->type, WORDS(whole->id),
                        part->indexes);
}

static void replace_load(Promoter *promoter, Variable *variable, Inst *load)
{
    Module *module = promoter->module;

    /* Handles and logical pointers can be neither merged nor left undefined. */
    if (!variable->current.inst &&
        type_contains(variable->type, HAS_OPAQUE | HAS_LOGICAL_POINTER)) {
        variable->stays = true;
        return;
    }
    Inst *whole = materialize(promoter, variable, variable->current);
    Cursor cursor = ir_before(module, load);
    Part part = find_part(promoter, variable, load);
    Inst *value = extract(promoter, &cursor, whole, &part);

    if (part.dynamic_lane)
        ir_rewrite(module, load, OpVectorExtractDynamic, WORDS(value->id, part.dynamic_lane));
    else if (ir_loses_non_uniform(module, load, value))
        ir_rewrite(module, load, OpCopyObject, WORDS(value->id));
    else
        ir_replace(module, load, value);
}

static void follow_store(Promoter *promoter, Variable *variable, Inst *store)
{
    Module *module = promoter->module;
    Cursor cursor = ir_before(module, store);
    Part part = find_part(promoter, variable, store);
    Inst *value = ir_operand(module, store, STORE_OBJECT);

    if (part.indexes.count || part.dynamic_lane) {
        Inst *whole = materialize(promoter, variable, variable->current);
        cursor = ir_before(module, store); /* a new phi may stand there now */
        if (part.dynamic_lane)
            value = ir_emit(
                &cursor, OpVectorInsertDynamic, part.type,
                WORDS(extract(promoter, &cursor, whole, &part)->id, value->id, part.dynamic_lane));
        if (part.indexes.count)
            value = emit_indexed(promoter, &cursor, OpCompositeInsert, variable->type,
                                 WORDS(value->id, whole->id), part.indexes);
    }
    overwrite(promoter, variable, store->block, (Value){.inst = value});
    describe_all(cursor, variable, value);
}

/* What a callee declares as its parameter was stored before the declaration. */
static void follow_declare(Module *module, const Variable *variable, Inst *declare)
{
    Cursor cursor = ir_before(module, declare);
    const Meeting *meeting = variable->current.meeting;
    const Inst *value = meeting ? meeting->phi : variable->current.inst;

    if (value && value->opcode != OpSampledImage && variable->declares.count)
        describe(module, &cursor, declare, value);
}

static void rename_block(Promoter *promoter, const Block *block)
{
    for (Meeting *meeting = promoter->blocks[block->index].meetings; meeting;
         meeting = meeting->next)
        overwrite(promoter, meeting->variable, block, (Value){.meeting = meeting});
    ir_for_each_in_block (inst, block) {
        bool is_declare = ir_is_debug_inst(inst, DebugDeclare);
        if (inst->opcode != OpLoad && inst->opcode != OpStore && !is_declare)
            continue;
        Id pointer = ir_word(inst, is_declare ? DEBUG_RECORD_VALUE : ACCESSED_POINTER);
        Variable *variable = variable_behind(promoter, pointer);
        if (variable && inst->opcode == OpLoad)
            replace_load(promoter, variable, inst);
        else if (variable && inst->opcode == OpStore)
            follow_store(promoter, variable, inst);
        else if (variable && pointer == variable->inst->id)
            follow_declare(promoter->module, variable, inst);
    }
}

static void find_exits(Promoter *promoter)
{
    vec_for_each (join, &promoter->cfg->forward) {
        Blocks predecessors = cfg_predecessors(promoter->cfg, join);
        for (uint32_t i = 0; promoter->blocks[join->index].meetings && i < predecessors.count; i++)
            vec_push(&promoter->module->scratch,
                     &promoter->blocks[predecessors.items[i]->index].exits,
                     (Exit){promoter->blocks[join->index].meetings, i});
    }
}

/* Undoes what was stored in blocks that do not dominate this one. */
static void rewind_to(Promoter *promoter, const Block *block)
{
    while (promoter->overwrites.count &&
           !cfg_dominates(promoter->cfg, vec_last(&promoter->overwrites).block, block)) {
        Overwrite undone = vec_pop(&promoter->overwrites);
        undone.variable->current = undone.previous;
    }
}

static void rename_all(Promoter *promoter)
{
    find_exits(promoter);
    vec_for_each (block, &promoter->cfg->preorder) {
        rewind_to(promoter, block);
        rename_block(promoter, block);
        vec_for_each (edge, &promoter->blocks[block->index].exits)
            for (Meeting *meeting = edge.meetings; meeting; meeting = meeting->next)
                meeting->incoming[edge.position] = meeting->variable->current;
    }
    ir_for_each_block (block, promoter->cfg->function) {
        if (!cfg_is_reachable(promoter->cfg, block)) {
            rewind_to(promoter, block);
            rename_block(promoter, block);
        }
    }
    promoter->overwrites.count = 0;
}

static void finish_phis(Promoter *promoter)
{
    Module *module = promoter->module;

    vec_for_each (meeting, &promoter->phis) {
        Blocks predecessors = cfg_predecessors(promoter->cfg, meeting->block);
        promoter->words.count = 0;
        for (uint32_t i = 0; i < predecessors.count; i++) {
            Id value = materialize(promoter, meeting->variable, meeting->incoming[i])->id;
            vec_push(&module->scratch, &promoter->words, value);
            vec_push(&module->scratch, &promoter->words, predecessors.items[i]->label->id);
        }
        ir_rewrite(module, meeting->phi, OpPhi, WORDS_OF(&promoter->words));
    }
    vec_for_each (meeting, &promoter->phis)
        if (meeting->variable->declares.count)
            describe_all(ir_after_phis(module, meeting->block), meeting->variable, meeting->phi);
    promoter->phis.count = 0;
}

static void erase_leftovers(Promoter *promoter)
{
    InstVec *leftovers = &promoter->leftovers;
    uint32_t count = 0;

    vec_for_each (inst, leftovers)
        if (!variable_behind(promoter, inst->id ? inst->id : inst->words[STORE_POINTER])->stays)
            leftovers->items[count++] = inst;
    leftovers->count = count;
    ir_erase_all(promoter->module, leftovers);
    leftovers->count = 0;
}

static void enter_function(Promoter *promoter, Function *function)
{
    promoter->cfg = ir_cfg(promoter->module, function);
    promoter->blocks = ARENA_ARRAY(&promoter->module->scratch, BlockState, function->block_limit);
    find_frontiers(promoter);
}

static void promote_in(Promoter *promoter, Function *function)
{
    Module *module = promoter->module;
    InstVec variables = {0};
    bool has_handles = false;

    find_local_variables(module, function, &variables);
    if (!variables.count)
        return;
    promoter->cfg = NULL;
    vec_for_each (inst, &variables) {
        find_accesses(module, inst, &promoter->accesses);
        if (is_promotable(promoter, inst)) {
            if (!promoter->cfg)
                enter_function(promoter, function);
            adopt(promoter, inst);
        }
        has_handles |= type_contains(type_pointee(module, inst->type), HAS_OPAQUE);
    }
    if (!promoter->leftovers.count)
        return;
    rename_all(promoter);
    finish_phis(promoter);
    erase_leftovers(promoter);
    if (has_handles)
        ssa_rematerialize_handles(module, function);
}

void pass_mem2reg(Module *module, const PassOptions *options)
{
    Promoter promoter = {.module = module, .legalizes = options->legalizes, .fund = FUND};

    ir_for_each_function (function, module)
        lower_local_copies(module, function);
    ir_number_instructions(module);
    promoter.id_limit = module->id_limit;
    promoter.by_pointer = ARENA_ARRAY(&module->scratch, Variable *, module->id_limit);
    ir_for_each_function (function, module)
        promote_in(&promoter, function);
}
