/* Turns early returns into breaks from a switch that has only a default.
 *
 *     for (...) {                        switch (0) { default:
 *         if (c) return a;                   for (...) { if (c) break; }
 *     }                          =>          if (phi(came by that break)) break;
 *     return b;                          }
 *                                        return phi(a, b);
 *
 * A break leaves one loop or switch, so a return from deeper goes level by level. In a kernel a
 * return just branches to the end. */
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
    bool has_relays;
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

bool can_merge_returns(Module *module, Function *function, uint32_t nesting_limit)
{
    const Inst *type = function->inst->type;

    return (type->opcode == OpTypeVoid || phi_may_carry(module, type)) &&
           function->block_limit <= MOST_PARENTS &&
           ssa_can_restore_dominance(module, ir_structural_cfg(module, function)->forward) &&
           cfg_nesting_depth(module, function) < nesting_limit;
}

/* Makes a block within `construct` break, and notes that it is a return. */
static void depart(Merger *merger, Block *source, const Construct *construct, Id result)
{
    Arena *arena = &merger->module->scratch;
    const Construct *left = construct ? construct->breakable : NULL;
    Arrivals *arrivals = left ? &merger->at_merge[left->entry->index] : &merger->at_end;

    vec_push(arena, &arrivals->sources, source);
    vec_push(arena, &arrivals->results, result);
    vec_push(arena, &arrivals->results, source->label->id);
    cfg_set_branch(merger->module, source, left ? left->merge : merger->end);
}

static Id emit_result(Merger *merger, Cursor *cursor, const Arrivals *arrivals)
{
    return merger->type ? ir_emit(cursor, OpPhi, merger->type, WORDS_OF(&arrivals->results))->id
                        : 0;
}

/* Sends on the returns that have broken out of a construct. */
static void pass_on(Merger *merger, const Construct *construct, const Arrivals *arrivals)
{
    Module *module = merger->module;
    Block *merge = ir_operand_block(module, ir_merge_inst(construct->entry), MERGE_BLOCK);
    Block *source = cfg_split_predecessors(module, merger->constructs->cfg, merge);
    Cursor cursor = ir_after(module, source->label);
    Id result = emit_result(merger, &cursor, arrivals);

    merger->has_relays = true;
    if (cfg_is_reachable(merger->cfg, construct->merge))
        source = cfg_relay_break(module, source, BLOCKS_OF(&arrivals->sources),
                                 cfg_predecessors(merger->cfg, construct->merge));
    depart(merger, source, construct->parent, result);
}

/* Backwards, so that all that breaks out of a construct is known when its header is met. */
static void redirect_returns(Merger *merger, Blocks blocks)
{
    for (uint32_t i = blocks.count; i-- > 0;) {
        Block *block = blocks.items[i];
        const Construct *construct =
            merger->constructs ? constructs_innermost(merger->constructs, block) : NULL;
        if (is_return(block))
            depart(merger, block, construct, ir_word(block->last, RETURN_VALUE_VALUE));
        else if (construct && merger->at_merge[block->index].sources.count)
            pass_on(merger, construct, &merger->at_merge[block->index]);
    }
}

void merge_returns(Module *module, Function *function, uint32_t nesting_limit)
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
    if (merger.has_relays) {
        cfg_remove_dead_branches(module, function);
        ssa_restore_dominance(module, function);
    }
    cfg_simplify(module, function, nesting_limit);
}

void pass_merge_returns(Module *module, const PassOptions *options)
{
    ir_for_each_function (function, module) {
        if (!cfg_is_editable(module, function))
            continue;
        cfg_remove_dead_branches(module, function);
        if (has_early_return(module, function) &&
            can_merge_returns(module, function, options->nesting_limit))
            merge_returns(module, function, options->nesting_limit);
    }
}
