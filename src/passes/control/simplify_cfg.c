/* Simplifies the CFG, without threading jumps or copying code.
 *
 *     a; if (true) { b } else { c }              a; b
 *     if (x) { } else { }                  =>    d
 *     do { d } while (false)
 *
 * A sweep takes the blocks in order and looks back from each: at the empty blocks that lead to it,
 * its phis, the construct that ends at it, and the predecessor that it might join. Inner constructs
 * end before outer ones, so a nest collapses in one sweep, and no instruction moves twice. */
#include "passes/control/ssa_repair.h"
#include "passes/control/structure.h"
#include "passes/passes.h"

/* One sweep can uncover work for the next, but seldom more than twice. */
enum { MOST_SWEEPS = 8 };

/* The one value that a phi has, not counting itself; or null. */
static Inst *sole_value(const Module *module, const Inst *phi)
{
    Id value = 0;

    for (uint32_t at = 0; at < phi->count; at += 2) {
        if (phi->words[at] == phi->id || phi->words[at] == value)
            continue;
        if (value)
            return NULL;
        value = phi->words[at];
    }
    return value ? ir_def(module, value) : NULL;
}

/* Returns whether there were any. */
static bool drop_trivial_phis(Structure *structure, const Block *block)
{
    Module *module = structure->module;
    InstVec copies = {0};
    uint64_t revision = module->revision;

    ir_for_each_phi (phi, block) {
        Inst *value = sole_value(module, phi);
        structure->strands_handles |= value && value->opcode == OpSampledImage;
        if (value && ir_loses_non_uniform(module, phi, value))
            vec_push(&module->scratch, &copies, phi);
        else if (value)
            ir_replace(module, phi, value);
    }
    if (!copies.count)
        return module->revision != revision;
    Cursor cursor = ir_after_phis(module, block);
    vec_for_each (copy, &copies) {
        ir_move(&cursor, copy);
        ir_rewrite(module, copy, OpCopyObject, WORDS(sole_value(module, copy)->id));
    }
    return true;
}

static bool can_join(const Block *first, const Block *second)
{
    if (first == second || first->last->opcode != OpBranch || ir_next_phi(second->label))
        return false;
    /* A loop header must end in a plain branch. */
    return !ir_merge_inst(first) ||
           (!ir_merge_inst(second) && opcode_is(second->last->opcode, FAMILY_BRANCH) &&
            second->last->opcode != OpSwitch);
}

/* A loop's body stays out of its continue construct: SPIRV-Cross may not get past a store there. */
static void join_predecessor(const Structure *structure, Block *block)
{
    if (structure_has_role(structure, block))
        return;

    Block *first = cfg_only_predecessor(structure->module, block);
    if (first && can_join(first, block))
        cfg_join_blocks(structure->module, first, block);
}

/* Returns whether it may have uncovered more work. Joining two blocks uncovers no other join. */
static bool sweep(Structure *structure, bool only_joins)
{
    Module *module = structure->module;
    uint64_t revision = module->revision;
    bool has_dropped_phis = false;
    BlockVec blocks = {0};

    vec_reserve(&module->scratch, &blocks, structure->function->block_limit);
    ir_for_each_block (block, structure->function)
        vec_push(&module->scratch, &blocks, block);
    vec_for_each (block, &blocks) {
        if (ir_is_erased(block->label))
            continue;
        if (!only_joins && !structure->has_loose_merges) {
            remove_empty_blocks(structure, block);
            remove_redundant_construct(structure, block);
        }
        has_dropped_phis |= drop_trivial_phis(structure, block);
        join_predecessor(structure, block);
    }
    return only_joins ? has_dropped_phis : module->revision != revision;
}

static void sweep_until_settled(Module *module, Function *function, bool only_joins,
                                uint32_t nesting_limit)
{
    if (function->first_block == function->last_block)
        return;
    Structure structure = structure_create(module, function, nesting_limit);

    remove_dead_branches(&structure);
    for (int i = 0; i < MOST_SWEEPS && sweep(&structure, only_joins); i++)
        remove_dead_branches(&structure);
    order_blocks(module, function);
    if (structure.strands_handles)
        ssa_rematerialize_handles(module, function);
}

void cfg_merge_blocks(Module *module, Function *function)
{
    sweep_until_settled(module, function, true, 0);
}

void cfg_simplify(Module *module, Function *function, uint32_t nesting_limit)
{
    sweep_until_settled(module, function, false, nesting_limit);
}

void pass_dead_branches(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module)
        if (cfg_is_editable(module, function))
            cfg_remove_dead_branches(module, function);
}

void pass_merge_blocks(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module)
        if (cfg_is_editable(module, function))
            cfg_merge_blocks(module, function);
}

void pass_simplify_cfg(Module *module, const PassOptions *options)
{
    ir_for_each_function (function, module)
        if (cfg_is_editable(module, function))
            cfg_simplify(module, function, options->nesting_limit);
}
