/* Turns early returns into breaks.
 *
 * The body goes into a switch that has only a default, and the one return after it. A break leaves
 * one loop or switch, so a return from deeper goes level by level: it breaks to a landing in front
 * of that construct's merge block, where a phi tells it from the ordinary arrivals, and breaks
 * again. In a kernel a return just branches to the end. */
#include "passes/control/merge_returns.h"

#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"

/* That one phi can list. */
enum { MOST_PARENTS = (SPIRV_MAX_INSTRUCTION_WORDS - 3) / 2 };

/* The returns that break to one place. */
typedef struct {
    BlockVec sources;
    WordVec results; /* pairs of value and source, for a phi */
} Arrivals;

typedef struct {
    Module *module;
    Inst *type; /* of the result; null if there is none */
    const Cfg *cfg;
    const Constructs *constructs; /* null in a kernel */
    Block *end;
    Arrivals at_end;
    Arrivals *at_merge; /* by the index of the header */
    bool has_landings;
} Merger;

static bool is_return(const Block *block)
{
    return opcode_is(block->last->opcode, FAMILY_RETURN);
}

bool has_early_return(Module *module, Function *function)
{
    const Block *found = NULL;

    ir_for_each_block (block, function) {
        if (is_return(block) && found)
            return true;
        if (is_return(block))
            found = block;
    }
    return found && found != function->first_block && cfg_is_structured(module) &&
           constructs_innermost(ir_constructs(module, function), found);
}

bool can_merge_returns(Module *module, Function *function)
{
    const Inst *type = function->inst->type;

    return (type->opcode == OpTypeVoid || phi_may_carry(module, type)) &&
           function->block_limit <= MOST_PARENTS && ssa_can_restore_dominance(module, function) &&
           cfg_nesting_depth(module, function) < module->nesting_limit;
}

/* Notes a return that breaks from a block within `construct`, and gives the label to break to for
 * now. A break to a loop's merge block may cross switches. */
static Block *depart(Merger *merger, Block *source, const Construct *construct, Id result)
{
    Arena *arena = &merger->module->scratch;
    const Construct *left = NULL;

    if (construct)
        left = construct->loop ? construct->loop : construct->breakable;
    Arrivals *arrivals = left ? &merger->at_merge[left->entry->index] : &merger->at_end;
    vec_push(arena, &arrivals->sources, source);
    vec_push(arena, &arrivals->results, result);
    vec_push(arena, &arrivals->results, source->label->id);
    return left ? left->merge : merger->end;
}

static Id emit_result(Merger *merger, Cursor *cursor, const Arrivals *arrivals)
{
    return merger->type ? ir_emit(cursor, OpPhi, merger->type, WORDS_OF(&arrivals->results))->id
                        : 0;
}

static void push_flags(Module *module, WordVec *pairs, Blocks parents, bool value)
{
    vec_for_each (parent, &parents) {
        vec_push(&module->scratch, pairs, ir_const_bool(module, value)->id);
        vec_push(&module->scratch, pairs, parent->label->id);
    }
}

/* Sends on the returns that have broken out of a construct. */
static void pass_on(Merger *merger, const Construct *construct, const Arrivals *arrivals)
{
    Module *module = merger->module;
    Block *merge = ir_operand_block(module, ir_merge_inst(construct->entry), MERGE_BLOCK);
    Block *landing = cfg_split_predecessors(module, merger->constructs->cfg, merge);
    Cursor cursor = ir_after(module, landing->label);
    const Block *onward =
        depart(merger, landing, construct->parent, emit_result(merger, &cursor, arrivals));

    merger->has_landings = true;
    if (!cfg_is_reachable(merger->cfg, construct->merge)) {
        cfg_set_branch(module, landing, onward);
        return;
    }
    WordVec flags = {0};
    push_flags(module, &flags, (Blocks){arrivals->sources.items, arrivals->sources.count}, true);
    push_flags(module, &flags, cfg_predecessors(merger->cfg, construct->merge), false);
    const Inst *has_returned = ir_emit(&cursor, OpPhi, ir_type_bool(module), WORDS_OF(&flags));
    cfg_add_break(module, landing, has_returned, onward);
}

/* Backwards, so that all that breaks out of a construct is known when its header is met. */
static void redirect_returns(Merger *merger, Blocks blocks)
{
    for (uint32_t i = blocks.count; i-- > 0;) {
        Block *block = blocks.items[i];
        const Construct *construct =
            merger->constructs ? constructs_innermost(merger->constructs, block) : NULL;
        if (is_return(block))
            cfg_set_branch(
                merger->module, block,
                depart(merger, block, construct, ir_word(block->last, RETURN_VALUE_VALUE)));
        else if (construct && merger->at_merge[block->index].sources.count)
            pass_on(merger, construct, &merger->at_merge[block->index]);
    }
}

void merge_returns(Module *module, Function *function)
{
    Inst *type = function->inst->type;
    Merger merger = {.module = module,
                     .type = type->opcode == OpTypeVoid ? NULL : type,
                     .cfg = ir_cfg(module, function),
                     .constructs =
                         cfg_is_structured(module) ? ir_constructs(module, function) : NULL,
                     .at_merge = ARENA_ARRAY(&module->scratch, Arrivals, function->block_limit)};
    Blocks blocks = ir_structural_cfg(module, function)->forward;

    merger.end = cfg_new_block(module, function->last_block);
    Cursor cursor = ir_after(module, merger.end->label);
    redirect_returns(&merger, blocks);
    if (merger.type)
        ir_emit(&cursor, OpReturnValue, NULL, WORDS(emit_result(&merger, &cursor, &merger.at_end)));
    else
        ir_emit(&cursor, OpReturn, NULL, NO_WORDS);
    if (merger.constructs) {
        cfg_split_block(module, ir_next(cfg_prologue_end(module, function)));
        cfg_make_breakable(module, function->first_block, merger.end);
    }
    if (merger.has_landings) {
        cfg_remove_dead_branches(module, function);
        ssa_restore_dominance(module, function);
    }
    cfg_tidy(module, function, TIDY_ALL);
}

void pass_merge_returns(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module) {
        if (!cfg_is_editable(module, function))
            continue;
        cfg_remove_dead_branches(module, function);
        if (has_early_return(module, function) && can_merge_returns(module, function))
            merge_returns(module, function);
    }
}
