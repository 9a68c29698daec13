/* Replaces calls by the bodies of their callees.
 *
 *     f(x) { if (x) return a; return b; }          if (y) { } else { }
 *     r = f(y)                               =>    r = phi(a, b)
 *
 * Callers come first, and the calls that a body brings along are inlined in turn. So no function
 * grows before it is inlined itself, and each instruction is put in place once. The last call to a
 * function takes its body; the others take that of a copy. A block's calls are taken last to first,
 * so that splitting it moves nothing twice. */
#include "passes/control/inline.h"

#include "ir/locations.h"
#include "passes/control/cfg_edit.h"
#include "passes/control/merge_returns.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"

typedef struct {
    Inst *call;
    uint32_t depth; /* of the constructs around it */
    bool is_in_continue;
} Site;

typedef VEC(Site) SiteVec;

/* What is known of a function that has been made ready for inlining. */
typedef struct {
    bool is_prepared;
    bool has_early_returns; /* even so */
    bool stops;             /* some block neither branches nor returns */
    uint32_t depth;
    SiteVec sites;
    Map remap; /* from its ids to those of its latest copy */
} Callee;

typedef struct {
    Module *module;
    const PassOptions *options;
    Bitset chosen;
    Callee *callees; /* by function index */
    SiteVec pending;

    Cursor variables; /* where the caller's end */
} Inliner;

static SiteVec find_sites(const Inliner *inliner, Function *function)
{
    Module *module = inliner->module;
    SiteVec sites = {0};

    ir_for_each_in_function (inst, function) {
        if (inst->opcode != OpFunctionCall ||
            !bitset_has(&inliner->chosen,
                        ir_operand_function(module, inst, FUNCTION_CALL_FUNCTION)->index))
            continue;
        const Construct *around =
            function->first_block == function->last_block
                ? NULL
                : constructs_innermost(ir_constructs(module, function), inst->block);
        vec_push(&module->scratch, &sites,
                 (Site){inst, around ? around->depth : 0, around && around->is_in_continue});
    }
    return sites;
}

static Callee *prepare(Inliner *inliner, Function *function)
{
    Module *module = inliner->module;
    Callee *callee = &inliner->callees[function->index];

    if (callee->is_prepared)
        return callee;
    callee->is_prepared = true;
    cfg_remove_dead_branches(module, function);
    if (has_early_return(module, function)) {
        callee->has_early_returns =
            !can_merge_returns(module, function, inliner->options->nesting_limit);
        if (!callee->has_early_returns)
            merge_returns(module, function, inliner->options->nesting_limit);
    }
    ir_for_each_block (block, function)
        callee->stops |= !opcode_is(block->last->opcode, FAMILY_BRANCH | FAMILY_RETURN);
    callee->depth = cfg_nesting_depth(module, function);
    callee->sites = find_sites(inliner, function);
    return callee;
}

/* Whether a parameter asks for stricter accesses than its argument would get by itself. */
static bool tightens_access(Module *module, const Function *function, const Inst *call)
{
    static const Decoration strict[] = {DecorationVolatile, DecorationCoherent};
    uint32_t index = FUNCTION_CALL_ARGUMENT_0;

    ir_for_each_parameter (parameter, function) {
        const Inst *root = ir_pointer_root(module, ir_operand(module, call, index++));
        for (size_t i = 0; i < COUNT_OF(strict); i++)
            if (ir_decoration(module, parameter, strict[i]) &&
                !ir_decoration(module, root, strict[i]))
                return true;
    }
    return false;
}

/* All of a continue construct must lead to the back edge, so nothing in it may kill. */
static bool fits(const Inliner *inliner, const Callee *callee, Site site)
{
    return !callee->has_early_returns && !(callee->stops && site.is_in_continue) &&
           site.depth + callee->depth <= inliner->options->nesting_limit;
}

static bool is_last_call(Module *module, const Function *function)
{
    return ir_only_strong_use(module, function->inst) && !ir_is_linked(module, function->inst);
}

static Function *copy_function(Module *module, const Function *function, Map *remap)
{
    Cursor cursor = ir_after(module, function->end);

    ir_for_each_in_function (inst, function)
        if (inst->id)
            map_at(&module->scratch, remap, inst->id)->number = ir_new_id(module);
    ir_for_each_in_function (inst, function)
        if (!ir_is_debug_inst(inst, DebugFunctionDefinition))
            ir_clone(&cursor, inst, remap);
    return ir_function_of(cursor.after);
}

/* Replaces a parameter or a call by its value. */
static void forward(Cursor *cursor, Inst *from, Inst *to)
{
    ir_replace_uses(cursor->module, from, ssa_keep_non_uniform(cursor, from, to));
}

/* A variable is initialized each time that the function is entered. */
static void adopt_variable(Inliner *inliner, Inst *call, Inst *variable)
{
    Module *module = inliner->module;
    uint32_t initializer =
        variable->opcode == OpVariable ? VARIABLE_INITIALIZER : UNTYPED_VARIABLE_KHR_INITIALIZER;

    ir_move(&inliner->variables, variable);
    if (initializer >= variable->count)
        return;
    Cursor cursor = ir_before(module, call);
    cursor.location = variable->location;
    ir_emit(&cursor, OpStore, NULL, WORDS(variable->id, variable->words[initializer]));
    ir_rewrite(module, variable, variable->opcode, (Words){variable->words, initializer});
}

/* Moves all but the terminator. */
static void move_entry_block(Inliner *inliner, Inst *call, const Block *entry)
{
    for (Inst *inst = NULL; (inst = ir_next(entry->label)) != entry->last;) {
        Cursor cursor = ir_before(inliner->module, call);
        if (opcode_is(inst->opcode, FAMILY_VARIABLE))
            adopt_variable(inliner, call, inst);
        else if (ir_is_debug_inst(inst, DebugFunctionDefinition))
            ir_erase(inliner->module, inst);
        else
            ir_move(&cursor, inst);
    }
}

static Inst *find_return(const Function *function)
{
    ir_for_each_block (block, function)
        if (opcode_is(block->last->opcode, FAMILY_RETURN))
            return block->last;
    return NULL;
}

/* Takes the body out of a function with at most one return, and erases the rest. */
static void splice(Inliner *inliner, Inst *call, Function *function)
{
    Module *module = inliner->module;
    Inst *leave = find_return(function);
    bool has_branches = function->first_block != function->last_block || !leave;
    uint32_t index = FUNCTION_CALL_ARGUMENT_0;

    if (ir_attached_markers(module)->count)
        ir_for_each_in_function (inst, function)
            inst->location = ir_inlined_location(module, inst->location, call->location);
    if (has_branches && cfg_loop_merge(call->block))
        cfg_open_loop_header(module, call->block);

    Cursor cursor = ir_before(module, call);
    ir_for_each_parameter (parameter, function)
        forward(&cursor, parameter, ir_operand(module, call, index++));
    move_entry_block(inliner, call, function->first_block);

    Inst *result = leave && leave->count ? ir_operand(module, leave, RETURN_VALUE_VALUE) : NULL;
    if (has_branches)
        cfg_splice_blocks(module, call, function, leave ? leave->block : NULL);
    cursor = ir_before(module, call);
    if (result)
        forward(&cursor, call, result);
    else if (ir_has_strong_use(module, call))
        ir_replace_uses(module, call, ir_undef(module, call->type));
    ir_erase(module, call);
    ir_erase_function(module, function);
}

static void inline_site(Inliner *inliner, Site site)
{
    Module *module = inliner->module;
    Function *function = ir_operand_function(module, site.call, FUNCTION_CALL_FUNCTION);
    Callee *callee = prepare(inliner, function);

    if (!fits(inliner, callee, site) || tightens_access(module, function, site.call) ||
        (!inliner->options->legalizes && !ir_argument_types_agree(module, site.call)))
        return;
    bool is_copied = !is_last_call(module, function);
    if (is_copied)
        function = copy_function(module, function, &callee->remap);
    vec_for_each (inner, &callee->sites) {
        Id call = is_copied ? (Id)map_get(&callee->remap, inner.call->id).number : inner.call->id;
        vec_push(&module->scratch, &inliner->pending,
                 (Site){ir_def(module, call), site.depth + inner.depth,
                        site.is_in_continue || inner.is_in_continue});
    }
    splice(inliner, site.call, function);
}

static void inline_into(Inliner *inliner, Function *caller)
{
    Module *module = inliner->module;

    cfg_remove_dead_branches(module, caller);
    inliner->pending = find_sites(inliner, caller);
    if (!inliner->pending.count)
        return;
    Inst *end = cfg_prologue_end(module, caller);
    while (ir_is_debug_info(end))
        end = ir_prev(end);
    inliner->variables = ir_after(module, end);
    while (inliner->pending.count)
        inline_site(inliner, vec_pop(&inliner->pending));
    cfg_merge_blocks(module, caller);
    ssa_rematerialize_handles(module, caller);
}

static bool calls_chosen(const Inliner *inliner, const CallNode *node)
{
    vec_for_each (callee, &node->callees)
        if (bitset_has(&inliner->chosen, callee->index))
            return true;
    return false;
}

static void inline_calls(Module *module, const PassOptions *options, InlinePolicy policy)
{
    if (module->first_function == module->last_function)
        return;
    const CallGraph *calls = ir_call_graph(module);
    Inliner inliner = {.module = module,
                       .options = options,
                       .chosen = inline_choose_callees(module, calls, policy),
                       .callees = ARENA_ARRAY(&module->scratch, Callee, module->function_limit)};

    for (uint32_t i = calls->bottom_up.count; i-- > 0;) {
        Function *caller = calls->bottom_up.items[i];
        if (!ir_is_erased(caller->inst) && calls_chosen(&inliner, &calls->nodes[caller->index]) &&
            cfg_is_editable(module, caller))
            inline_into(&inliner, caller);
    }
}

void pass_inline(Module *module, const PassOptions *options)
{
    inline_calls(module, options, options->for_size ? INLINE_FOR_SIZE : INLINE_FOR_SPEED);
}

void pass_inline_opaque(Module *module, const PassOptions *options)
{
    inline_calls(module, options, INLINE_OPAQUE);
}

void pass_remove_dont_inline(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module)
        ir_set_operand(module, function->inst, FUNCTION_CONTROL,
                       function->inst->words[FUNCTION_CONTROL] &
                           ~(uint32_t)FunctionControlDontInlineMask);
}
