/* A header has an edge to its merge block, its continue target and its cases, and must dominate
 * them, so it is their immediate dominator in the structural graph. One walk down that tree thus
 * sees every construct open and close. */
#include "ir/analysis/constructs.h"

static const Construct *open_construct(Module *module, const Construct *parent, Construct fields)
{
    Construct *construct = arena_copy(&module->analyses, &fields, sizeof fields);
    ConstructKind kind = fields.kind;

    construct->parent = parent;
    if (parent) {
        construct->loop = parent->loop;
        construct->breakable = parent->breakable;
        construct->depth = parent->depth;
        construct->is_in_continue = parent->is_in_continue;
    }
    if (kind == CONSTRUCT_LOOP)
        construct->loop = construct;
    if (kind == CONSTRUCT_LOOP || kind == CONSTRUCT_SWITCH)
        construct->breakable = construct;
    if (kind == CONSTRUCT_CONTINUE)
        construct->is_in_continue = true;
    else if (kind != CONSTRUCT_CASE)
        construct->depth++;
    return construct;
}

static bool has_edge(const Cfg *cfg, const Block *from, const Block *to)
{
    Blocks predecessors = cfg_predecessors(cfg, to);

    vec_for_each (predecessor, &predecessors)
        if (predecessor == from)
            return true;
    return false;
}

/* The construct that a block is in, leaving aside the one that it heads. */
static const Construct *enter(Module *module, const Constructs *constructs, Block *block)
{
    const Block *dominator = cfg_immediate_dominator(constructs->cfg, block);
    const Construct *outer = dominator ? constructs->innermost[dominator->index] : NULL;

    if (!outer || outer->entry != dominator || outer->kind == CONSTRUCT_CASE ||
        outer->kind == CONSTRUCT_CONTINUE)
        return outer;
    if (block == outer->merge)
        return outer->parent;
    if (block == outer->continue_target)
        return open_construct(module, outer,
                              (Construct){CONSTRUCT_CONTINUE, block, outer->merge, block});
    if (outer->kind == CONSTRUCT_SWITCH && has_edge(constructs->cfg, dominator, block))
        return open_construct(module, outer, (Construct){CONSTRUCT_CASE, block, outer->merge});
    return outer;
}

static const Construct *head(Module *module, const Construct *outer, Block *block)
{
    const Inst *merge = ir_merge_inst(block);
    Construct fields = {.entry = block,
                        .merge = merge ? ir_operand_block(module, merge, MERGE_BLOCK) : NULL};

    if (!fields.merge)
        return outer;
    if (merge->opcode == OpLoopMerge) {
        fields.kind = CONSTRUCT_LOOP;
        fields.continue_target = ir_operand_block(module, merge, LOOP_MERGE_CONTINUE_TARGET);
    } else {
        fields.kind = block->last->opcode == OpSwitch ? CONSTRUCT_SWITCH : CONSTRUCT_SELECTION;
    }
    return open_construct(module, outer, fields);
}

const Constructs *ir_constructs(Module *module, Function *function)
{
    const Cfg *cfg = ir_structural_cfg(module, function);

    if (function->cfg->constructs)
        return function->cfg->constructs;

    Constructs *constructs = ARENA_NEW(&module->analyses, Constructs);
    constructs->cfg = cfg;
    constructs->innermost =
        ARENA_ARRAY(&module->analyses, const Construct *, cfg->graph.node_count);
    vec_for_each (block, &cfg->forward)
        constructs->innermost[block->index] = head(module, enter(module, constructs, block), block);
    return function->cfg->constructs = constructs;
}

BlockVec construct_blocks(Module *module, const Constructs *constructs, const Construct *construct)
{
    Blocks dominated = cfg_dominated(constructs->cfg, construct->entry);
    BlockVec blocks = {0};

    for (uint32_t i = 0; i < dominated.count; i++) {
        if (dominated.items[i] == construct->merge)
            i += cfg_dominated(constructs->cfg, construct->merge).count - 1;
        else
            vec_push(&module->scratch, &blocks, dominated.items[i]);
    }
    return blocks;
}
