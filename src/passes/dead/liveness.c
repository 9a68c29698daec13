/* Marks what matters, starting from what the application can see and from instructions with
 * effects. Nothing else is presumed live, so cycles of dead phis or functions die too.
 *
 * Two things wait for a reason. A store to memory that only this module can read is live once its
 * variable is. A construct is live once something in it is, or a live phi asks which way it went;
 * and so is a loop that may never end.
 *
 * A function is swept backwards, which meets most values after all their users. Only what comes
 * alive out of the sweep's way goes on a worklist. */
#include "passes/dead/liveness.h"

#include "ir/analysis/novelty.h"
#include "ir/analysis/pipeline_needs.h"
#include "ir/locations.h"
#include "passes/control/cfg_edit.h"
#include "passes/loops/trip_count.h"

typedef struct Waiting {
    struct Waiting *next;
    Inst *inst;
} Waiting;

typedef struct {
    Module *module;
    const PassOptions *options;
    unsigned mortal;
    bool decorations_take_ids;
    bool *live; /* by order */
    InstVec pending;
    uint32_t first_ahead, count_ahead; /* the orders that the sweep has yet to come to */
    Waiting **waiting; /* by id: a variable's stores, and the exits of a header's construct */
    const Constructs **constructs; /* by function index; null where no construct may die */
} Marker;

static bool is_live(const Marker *marker, const Inst *inst)
{
    return marker->live[inst->order];
}

static inline void mark(Marker *marker, Inst *inst)
{
    uint32_t order = inst->order;

    if (marker->live[order])
        return;
    marker->live[order] = true;
    if (order - marker->first_ahead >= marker->count_ahead)
        vec_push(&marker->module->scratch, &marker->pending, inst);
}

static void wait_for(Marker *marker, Id id, Inst *inst)
{
    Waiting *waiting = ARENA_NEW(&marker->module->scratch, Waiting);

    *waiting = (Waiting){marker->waiting[id], inst};
    marker->waiting[id] = waiting;
}

static void wake(Marker *marker, Id id)
{
    for (const Waiting *waiting = marker->waiting[id]; waiting; waiting = waiting->next)
        mark(marker, waiting->inst);
}

/* The header of the innermost selection, switch or loop that a block heads or is in. */
static Block *header_around(const Construct *construct)
{
    while (construct &&
           (construct->kind == CONSTRUCT_CASE || construct->kind == CONSTRUCT_CONTINUE))
        construct = construct->parent;
    return construct ? construct->entry : NULL;
}

/* The header whose branch decides whether the block runs. */
static Block *controlling_header(const Constructs *constructs, const Block *block)
{
    const Construct *construct = constructs_innermost(constructs, block);

    return header_around(ir_merge_inst(block) && construct ? construct->parent : construct);
}

static void mark_branch_of(Marker *marker, const Block *header)
{
    if (header)
        mark(marker, header->last);
}

static NO_INLINE void mark_control(Marker *marker, const Constructs *constructs, const Inst *inst)
{
    if (inst->opcode == OpLabel) {
        if (cfg_loop_merge(inst->block))
            mark_branch_of(marker, inst->block);
        mark_branch_of(marker, controlling_header(constructs, inst->block));
        return;
    }
    if (inst == inst->block->last)
        wake(marker, inst->block->label->id);
    for (uint32_t i = 1; inst->opcode == OpPhi && i < inst->count; i += 2) {
        const Block *source = ir_operand_block(marker->module, inst, i);
        mark_branch_of(marker, header_around(constructs_innermost(constructs, source)));
    }
}

static bool is_internal_variable(Module *module, const Inst *root)
{
    return root->opcode == OpVariable && !ir_is_linked(module, root) &&
           ir_storage_is_internal(module, type_storage_class(root->type));
}

/* Returns whether it is a store that can wait for its variable to come alive. */
static bool defer_store(Marker *marker, Inst *inst)
{
    Module *module = marker->module;

    if (inst->opcode != OpStore && inst->opcode != OpCopyMemory)
        return false;
    const Inst *variable = ir_pointer_root(module, ir_operand(module, inst, STORE_POINTER));
    if (is_live(marker, variable) || !is_internal_variable(module, variable) ||
        (ir_effects(module, inst) & EFFECT_VOLATILE))
        return false;

    wait_for(marker, variable->id, inst);
    return true;
}

/* The construct that a branch from inside `around` stays in, breaks from or continues; or null. */
static const Construct *construct_of_edge(const Constructs *constructs, const Construct *around,
                                          const Block *target)
{
    const Construct *candidates[] = {around, around->breakable, around->loop};

    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] && (target == candidates[i]->merge ||
                              construct_contains(constructs, candidates[i], target)))
            return candidates[i];
    return NULL;
}

/* Returns whether the block's branch matters only once the constructs that it leads through do. */
static bool defer_branch(Marker *marker, const Constructs *constructs, const Block *block)
{
    const Block *header = header_around(constructs_innermost(constructs, block));
    const Construct *own = header ? constructs_innermost(constructs, header) : NULL;
    Inst *branch = block->last;

    if (!own || !opcode_is(branch->opcode, FAMILY_BRANCH))
        return false;
    ir_for_each_target (index, branch) {
        const Construct *left =
            construct_of_edge(constructs, own, ir_operand_block(marker->module, branch, index));
        if (!left)
            return false;
        if (left == own && (block == header || branch->opcode == OpBranch))
            continue;
        if (is_live(marker, left->entry->last))
            return false;
        wait_for(marker, left->entry->label->id, branch);
    }
    return true;
}

static const Constructs *mortal_constructs(const Marker *marker, Function *function)
{
    if (!(marker->mortal & MORTAL_CODE) || function->first_block == function->last_block ||
        !cfg_is_structured(marker->module) || !cfg_is_editable(marker->module, function))
        return NULL;
    const Constructs *constructs = ir_constructs(marker->module, function);

    /* An unreachable block is in no construct, yet may branch into any. */
    ir_for_each_block (block, function)
        if (!cfg_is_reachable(constructs->cfg, block))
            return NULL;
    return constructs;
}

static inline bool matters_by_itself(Marker *marker, const Constructs *constructs, Inst *inst)
{
    if (!(marker->mortal & MORTAL_CODE) || !ir_is_in_block(inst))
        return true;
    if (inst == inst->block->last)
        return !constructs || !defer_branch(marker, constructs, inst->block);
    if (inst->opcode == OpLabel || opcode_is(inst->opcode, FAMILY_MERGE) || ir_is_debug_info(inst))
        return false;
    return !ir_is_removable(marker->module, inst) && !defer_store(marker, inst);
}

static NO_INLINE void mark_any_operands(Marker *marker, const Inst *inst)
{
    Module *module = marker->module;
    bool is_plain = (inst->block || inst->id) && !ir_is_debug_info(inst);

    for (uint32_t index = 0; (inst->flags & INST_UNKNOWN) && index < inst->count; index++)
        if (inst->kinds[index] == KindUnknown)
            mark(marker, ir_operand(module, inst, index));
    ir_for_each_id_operand (index, inst) {
        Inst *operand = ir_def(module, inst->words[index]);
        if (is_plain ? operand->opcode != OpLabel
                     : ir_operand_role(module, inst, index) == ROLE_STRONG)
            mark(marker, operand);
        if (is_plain && !inst->block && operand->block) /* named from outside its function */
            mark(marker, operand->block->function->inst);
    }
}

static inline void mark_operands(Marker *marker, const Inst *inst)
{
    mark(marker, inst->type);
    if (inst->count == inst->literal_tail)
        return;
    if (!inst->block || (inst->flags & INST_UNKNOWN) || ir_is_debug_info(inst)) {
        mark_any_operands(marker, inst);
        return;
    }
    ir_for_each_id_operand (index, inst) {
        Inst *operand = ir_def(marker->module, inst->words[index]);
        if (operand->opcode != OpLabel)
            mark(marker, operand);
    }
}

/* A counter buffer is reflection data, and keeps nothing alive. */
static void mark_decoration_arguments(Marker *marker, const Inst *target)
{
    uint32_t members = target->opcode == OpTypeStruct ? target->count : 0;

    if (!ir_decoration_list(marker->module, target))
        return;
    for (uint32_t member = NO_MEMBER; member != members; member++)
        ir_for_each_decoration (decor, marker->module, target, member)
            if (decor->inst->opcode != OpDecorate && decor->inst->opcode != OpMemberDecorate &&
                decor->kind != DecorationCounterBuffer)
                mark_operands(marker, decor->inst);
}

/* `constructs` are those of its function. */
static ALWAYS_INLINE void propagate(Marker *marker, const Constructs *constructs, const Inst *inst)
{
    mark_operands(marker, inst);
    if (constructs && inst->block->label) {
        mark(marker, inst->block->label);
        if (inst->opcode == OpLabel || inst->opcode == OpPhi || inst == inst->block->last)
            mark_control(marker, constructs, inst);
    }
    if (inst->opcode == OpVariable)
        wake(marker, inst->id);
    if (marker->decorations_take_ids)
        mark_decoration_arguments(marker, inst);
}

static void sweep_function(Marker *marker, Function *function)
{
    const Constructs *constructs = mortal_constructs(marker, function);

    marker->constructs[function->index] = constructs;
    marker->first_ahead = function->inst->order;
    for (Inst *inst = function->end; inst != function->inst; inst = inst->prev) {
        marker->count_ahead = inst->order - marker->first_ahead;
        if (is_live(marker, inst) || matters_by_itself(marker, constructs, inst)) {
            marker->live[inst->order] = true;
            propagate(marker, constructs, inst);
        } else if (ir_is_debug_info(inst)) {
            mark_operands(marker, inst);
        }
        /* These stay without a mark. */
        if (marker->decorations_take_ids && (inst->opcode == OpLabel || ir_is_debug_info(inst)))
            mark_decoration_arguments(marker, inst);
    }
    marker->count_ahead = 0;
}

static bool variable_matters(const Marker *marker, const Inst *variable)
{
    PipelineNeed need = ir_pipeline_need(marker->module, variable);

    return !(marker->mortal & MORTAL_VARIABLES) || need == NEEDED_IF_DECLARED ||
           (need == NEEDED_IF_PRESERVING_BINDINGS && marker->options->preserve_bindings);
}

/* No source declares these, so a debugger finds them only through what refers to them. */
static bool is_implicit_debug_type(const Inst *inst)
{
    return ir_is_debug_inst(inst, DebugTypeBasic) || ir_is_debug_inst(inst, DebugTypePointer);
}

static bool global_matters(const Marker *marker, const Inst *inst)
{
    Module *module = marker->module;

    if (ir_decoration_list(module, inst) &&
        (ir_is_exported(module, inst) || ir_has_unknown_decoration(module, inst)))
        return true;
    if (inst->opcode == OpFunction)
        return !(marker->mortal & MORTAL_FUNCTIONS);
    if (opcode_is(inst->opcode, FAMILY_VARIABLE))
        return variable_matters(marker, inst);
    if (opcode_is(inst->opcode, FAMILY_TYPE) || inst->opcode == OpExtInstImport ||
        is_implicit_debug_type(inst))
        return !(marker->mortal & MORTAL_TYPES);
    if (opcode_is(inst->opcode, FAMILY_CONSTANT) || inst->opcode == OpUndef)
        return !(marker->mortal & MORTAL_CONSTANTS) ||
               ir_decoration(module, inst, DecorationBuiltIn) ||
               (marker->options->preserve_spec_constants &&
                ir_decoration(module, inst, DecorationSpecId));
    return true;
}

static bool interface_variable_matters(const Marker *marker, const Inst *variable)
{
    return !(marker->mortal & MORTAL_INTERFACE) || marker->options->preserve_interface ||
           ir_pipeline_need(marker->module, variable) == NEEDED_IF_LISTED;
}

static void mark_entry_point(Marker *marker, const EntryPoint *entry)
{
    marker->live[entry->inst->order] = true;
    ir_for_each_id_operand (index, entry->inst) {
        Inst *operand = ir_operand(marker->module, entry->inst, index);
        if (index < entry->first_interface || interface_variable_matters(marker, operand))
            mark(marker, operand);
    }
}

static bool continues_previous(const Inst *inst)
{
    return inst->opcode == OpTypeStructContinuedINTEL ||
           inst->opcode == OpConstantCompositeContinuedINTEL ||
           inst->opcode == OpSpecConstantCompositeContinuedINTEL;
}

/* Names and decorations live and die with their targets. */
static inline Inst *next_but_annotations(const Module *module, const Inst *inst)
{
    Inst *next = ir_next(inst);

    while (next->section == SECTION_NAMES || next->section == SECTION_ANNOTATIONS)
        next = ir_next(&module->heads[next->section + 1]);
    return next;
}

static void mark_roots(Marker *marker)
{
    Module *module = marker->module;

    vec_for_each (entry, ir_entry_points(module))
        mark_entry_point(marker, entry);
    vec_for_each (line, ir_attached_markers(module))
        mark_operands(marker, line);
    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS) {
        marker->decorations_take_ids |= inst->count - inst->literal_tail > 1;
        if (inst->opcode == OpDecorationGroup)
            mark(marker, inst);
    }
    for (Inst *inst = next_but_annotations(module, module->heads); inst->section != SECTION_END;
         inst = next_but_annotations(module, inst)) {
        if (global_matters(marker, inst))
            mark(marker, inst);
        if (continues_previous(inst))
            mark(marker, inst->prev);
        if (inst->opcode == OpFunction)
            inst = inst->block->function->end;
    }
}

static void propagate_all(Marker *marker)
{
    while (marker->pending.count) {
        const Inst *inst = vec_pop(&marker->pending);
        Function *function = ir_function_of(inst);
        propagate(marker, function ? marker->constructs[function->index] : NULL, inst);
        if (function && inst == function->inst)
            sweep_function(marker, function);
    }
}

/* This comes last, as few loops are dead and the proof takes time. */
static void mark_endless_loops(Marker *marker, const Constructs *constructs)
{
    Module *module = marker->module;

    vec_for_each (block, &constructs->cfg->forward) {
        if (!cfg_loop_merge(block) || is_live(marker, block->last))
            continue;
        const Loop loop = loop_at(module, ir_cfg(module, block->function), constructs, block);
        if (!loop_ends(&loop))
            mark(marker, block->last);
    }
}

/* A block goes only with its construct. Otherwise its frame and its debug records stay. */
static void collect_block(const Marker *marker, Block *block, DeadCode *dead)
{
    const Constructs *constructs = marker->constructs[block->function->index];
    const Block *header = constructs ? controlling_header(constructs, block) : NULL;
    bool is_dead = header && !is_live(marker, header->last);
    Arena *scratch = &marker->module->scratch;
    const Inst *merge = ir_merge_inst(block);

    if (is_dead)
        vec_push(scratch, &dead->insts, block->label);
    else if (merge && !is_live(marker, block->last))
        vec_push(scratch, &dead->headers, block);
    ir_for_each_in_block (inst, block)
        if (is_dead || !(is_live(marker, inst) || inst == block->last || inst == merge ||
                         ir_is_debug_info(inst)))
            vec_push(scratch, &dead->insts, inst);
}

static DeadCode collect(const Marker *marker)
{
    Module *module = marker->module;
    DeadCode dead = {.live = marker->live};

    for (Inst *inst = next_but_annotations(module, module->heads); inst->section != SECTION_END;
         inst = next_but_annotations(module, inst)) {
        if (inst->opcode == OpLabel && is_live(marker, inst->block->function->inst)) {
            collect_block(marker, inst->block, &dead);
            inst = inst->block->last;
        } else if (!is_live(marker, inst)) {
            vec_push(&module->scratch, &dead.insts, inst);
        }
    }
    return dead;
}

DeadCode find_dead_code(Module *module, const PassOptions *options, unsigned mortal)
{
    Arena *scratch = &module->scratch;
    Marker marker = {.module = module,
                     .options = options,
                     .mortal = mortal,
                     .live = ARENA_ARRAY(scratch, bool, ir_number_instructions(module) + 1),
                     .waiting = ARENA_ARRAY(scratch, Waiting *, module->id_limit),
                     .constructs =
                         ARENA_ARRAY(scratch, const Constructs *, module->function_limit)};

    marker.live[module->none.order] = true;
    mark_roots(&marker);
    propagate_all(&marker);
    ir_for_each_function (function, module)
        if (marker.constructs[function->index])
            mark_endless_loops(&marker, marker.constructs[function->index]);
    propagate_all(&marker);
    return collect(&marker);
}
