#include "passes/loops/loop.h"

#include "ir/debug_info.h"
#include "passes/control/ssa_repair.h"

enum { MOST_ROUNDS = 8 };

Loop loop_at(Module *module, const Cfg *cfg, const Constructs *constructs, Block *header)
{
    const Construct *construct = constructs_innermost(constructs, header);
    Loop loop = {module, cfg, constructs, construct, header, construct->merge};
    Blocks sources = cfg_predecessors(cfg, header);

    vec_for_each (source, &sources)
        if (cfg_dominates(constructs->cfg, header, source))
            loop.latch = source;
    return loop;
}

bool loop_is_top_level(const Loop *loop, const Block *block)
{
    const Construct *around = constructs_innermost(loop->constructs, block);

    return around == loop->construct ||
           (around->kind == CONSTRUCT_CONTINUE && around->loop == loop->construct);
}

Inst *loop_initial_value(const Loop *loop, const Inst *phi)
{
    Inst *found = NULL;

    for (uint32_t at = 0; at < phi->count; at += 2) {
        if (phi->words[at + 1] == loop->latch->label->id)
            continue;
        if (found && found->id != phi->words[at])
            return NULL;
        found = ir_operand(loop->module, phi, at);
    }
    return found;
}

bool loop_may_nest(const Loop *loop, const BlockVec *blocks, uint32_t levels)
{
    vec_for_each (block, blocks)
        if (constructs_innermost(loop->constructs, block)->depth + levels >
            loop->options->nesting_limit)
            return false;
    return true;
}

static bool needs_closing(const Loop *loop, const Use *use)
{
    const Inst *user = use->user;

    return user->block && !ir_is_debug_info(user) && !loop_contains(loop, user) &&
           !(user->opcode == OpPhi && user->block == loop->merge);
}

bool loop_can_close(const Loop *loop, const BlockVec *blocks)
{
    vec_for_each (block, blocks)
        ir_for_each_in_block (def, block)
            if (def->id && !phi_may_carry(loop->module, def->type))
                ir_for_each_use (use, loop->module, def)
                    if (needs_closing(loop, use))
                        return false;
    return true;
}

static const Inst *emit_exit_phi(const Loop *loop, const Inst *def)
{
    Module *module = loop->module;
    Cursor cursor = ir_after(module, loop->merge->label);
    Blocks exits = cfg_predecessors(loop->cfg, loop->merge);
    WordVec pairs = {0};

    vec_for_each (exit, &exits) {
        vec_push(&module->scratch, &pairs, def->id);
        vec_push(&module->scratch, &pairs, exit->label->id);
    }
    const Inst *phi = ir_emit(&cursor, OpPhi, def->type, WORDS_OF(&pairs));
    ir_copy_non_uniform(module, def, phi);
    return phi;
}

/* Debug info makes no phi. It takes one that there is, or else forgets the value. */
static void close_value(const Loop *loop, const Inst *def)
{
    Module *module = loop->module;
    const Inst *phi = NULL;

    ir_for_each_use (use, module, def) {
        if (!needs_closing(loop, use))
            continue;
        phi = phi ? phi : emit_exit_phi(loop, def);
        ir_set_operand(module, use->user, ir_use_index(use), phi->id);
    }
    ir_for_each_use (use, module, def) {
        if (!use->user->block || !ir_is_debug_info(use->user) || loop_contains(loop, use->user))
            continue;
        if (phi)
            ir_set_operand(module, use->user, ir_use_index(use), phi->id);
        else
            ir_release_observer(module, use->user, ir_use_index(use));
    }
}

void loop_close(const Loop *loop, const BlockVec *blocks)
{
    vec_for_each (block, blocks)
        ir_for_each_in_block (def, block)
            if (def->id)
                close_value(loop, def);
}

static bool has_loop(const Function *function)
{
    ir_for_each_block (block, function)
        if (cfg_loop_merge(block))
            return true;
    return false;
}

/* Leaves no block outside the structure, and no loop whose merge block heads the next. */
static void prepare(Module *module, Function *function)
{
    const Cfg *structural = ir_structural_cfg(module, function);
    bool is_ready = true;

    ir_for_each_block (block, function)
        is_ready &= cfg_is_reachable(structural, block);
    vec_for_each (block, &structural->forward) {
        const Inst *loop = cfg_loop_merge(block);
        Block *merge = loop ? ir_operand_block(module, loop, MERGE_BLOCK) : NULL;
        if (merge && cfg_loop_merge(merge)) {
            cfg_split_predecessors(module, structural, merge);
            is_ready = false;
        }
    }
    if (!is_ready)
        cfg_remove_dead_branches(module, function);
}

/* Backwards, a loop comes right after those inside it. */
static LoopChange run_round(Module *module, Function *function, const PassOptions *options,
                            LoopTransform *transform, void *state)
{
    const Cfg *cfg = ir_cfg(module, function);
    const Constructs *constructs = ir_constructs(module, function);
    const Block *changed = NULL;
    LoopChange greatest = LOOP_UNCHANGED;

    for (uint32_t i = constructs->cfg->forward.count; i-- > 0;) {
        Block *block = constructs->cfg->forward.items[i];
        const Construct *construct = constructs_innermost(constructs, block);
        if (!construct || construct->kind != CONSTRUCT_LOOP || construct->entry != block ||
            (changed && construct_contains(constructs, construct, changed)))
            continue;
        Loop loop = loop_at(module, cfg, constructs, block);
        loop.options = options;
        LoopChange change =
            loop.latch && cfg_is_reachable(cfg, block) ? transform(&loop, state) : LOOP_UNCHANGED;
        changed = change == LOOP_UNCHANGED ? changed : block;
        greatest = MAX(greatest, change);
    }
    return greatest;
}

void transform_loops(Module *module, const PassOptions *options, LoopTransform *transform,
                     void *state)
{
    if (!cfg_is_structured(module))
        return;
    ir_for_each_function (function, module) {
        if (!has_loop(function) || !cfg_is_editable(module, function))
            continue;
        prepare(module, function);
        for (int i = 0; i < MOST_ROUNDS; i++) {
            LoopChange change = run_round(module, function, options, transform, state);
            if (change == LOOP_UNCHANGED)
                break;
            if (change == LOOP_CHANGED_DOMINANCE) {
                cfg_remove_dead_branches(module, function);
                ssa_restore_dominance(module, function);
            }
            cfg_simplify(module, function, options->nesting_limit);
        }
    }
}
