/* Code sinking: what only one arm of a selection needs is computed in that arm.
 *
 *     x = uniforms.scale * 2;                if (c) {
 *     if (c) {                      =>           x = uniforms.scale * 2;
 *         use(x);                                use(x);
 *     }                                      }
 *
 * Users come first, so a whole expression follows its last step. Nothing sinks into a loop. */
#include "ir/debug_info.h"
#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"

static bool can_sink(Module *module, const Inst *inst)
{
    Effects effects = ir_effects(module, inst);

    ir_for_each_id_operand (index, inst)
        if (ssa_belongs_with_user(module, ir_operand(module, inst, index)))
            return false;
    if (inst->opcode != OpLoad)
        return inst->id && effects_are_pure(effects);
    return !(effects & EFFECT_VOLATILE) &&
           ir_is_read_only(module, ir_pointer_root(module, ir_operand(module, inst, LOAD_POINTER)));
}

static const Block *block_of_use(const Module *module, const Use *use)
{
    return use->user->opcode == OpPhi ? ir_operand_block(module, use->user, ir_use_index(use) + 1)
                                      : use->user->block;
}

/* The last block that all users come after. A derivative or a subgroup operation reads its operand
 * in other invocations too, which may not take the branch; so such an operand stays. */
static const Block *common_dominator(Module *module, const Cfg *cfg, const Inst *inst)
{
    const Block *found = NULL;

    ir_for_each_use (use, module, inst) {
        if (ir_use_role(module, use) != ROLE_STRONG || ir_is_debug_info(use->user))
            continue;
        const Block *block = use->user->block ? block_of_use(module, use) : NULL;
        if (!block || !cfg_is_reachable(cfg, block) ||
            (ir_effects(module, use->user) & (EFFECT_CONVERGENT | EFFECT_LISTED)) ==
                (EFFECT_CONVERGENT | EFFECT_LISTED))
            return NULL;
        found = found ? found : block;
        while (!cfg_dominates(cfg, found, block))
            found = cfg_immediate_dominator(cfg, found);
    }
    return found;
}

static const Construct *loop_of(const Construct *construct)
{
    return construct ? construct->loop : NULL;
}

static void sink(Module *module, const Cfg *cfg, const Constructs *constructs, Inst *inst)
{
    const Construct *home = cfg_scope_of(constructs, inst->block);
    const Block *target = common_dominator(module, cfg, inst);

    while (target && loop_of(cfg_scope_of(constructs, target)) != loop_of(home))
        target = cfg_immediate_dominator(cfg, target);
    const Construct *arm = target ? cfg_scope_of(constructs, target) : NULL;
    if (!arm ||
        (home && (arm->depth <= home->depth || !construct_contains(constructs, home, target))))
        return;

    Cursor cursor = ir_after_phis(module, target);
    ir_move(&cursor, inst);
    ir_for_each_use (use, module, inst)
        if (use->user->block && ir_is_debug_info(use->user) &&
            !cfg_dominates(cfg, target, use->user->block))
            ir_release_observer(module, use->user, ir_use_index(use));
}

void pass_sink(Module *module, const PassOptions *options)
{
    (void)options;
    if (!cfg_is_structured(module) || ir_has_invariant_output(module))
        return;
    ir_for_each_function (function, module) {
        if (!cfg_is_editable(module, function))
            continue;
        const Cfg *cfg = ir_cfg(module, function);
        const Constructs *constructs = ir_constructs(module, function);
        InstVec candidates = {0};
        vec_for_each (block, &cfg->forward)
            ir_for_each_in_block (inst, block)
                if (can_sink(module, inst))
                    vec_push(&module->scratch, &candidates, inst);
        while (candidates.count)
            sink(module, cfg, constructs, vec_pop(&candidates));
    }
}
