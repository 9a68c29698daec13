/* Loop-invariant code motion: what a loop computes from values that do not change moves out.
 *
 *     loop { t = a * b; s += t }    =>    t = a * b; loop { s += t }
 *
 * Only speculatable instructions that read no memory move. So they need no preheader: the
 * block that dominates the header will do. Definitions come before their uses, so a whole
 * expression moves in one sweep, each part as far out as it can go. */
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

static const Construct *innermost_loop(const Construct *construct)
{
    return construct ? construct->loop : NULL;
}

static bool depends_on(const Module *module, const Constructs *constructs, const Inst *inst,
                       const Construct *loop)
{
    ir_for_each_id_operand (index, inst) {
        const Inst *def = ir_operand(module, inst, index);
        if (ir_is_in_block(def) && construct_contains(constructs, loop, def->block))
            return true;
    }
    return false;
}

/* Null if it stays. */
static const Block *destination(Module *module, const Inst *inst, const Construct *loop)
{
    const Constructs *constructs = ir_constructs(module, ir_function_of(inst));
    const Cfg *cfg = ir_cfg(module, ir_function_of(inst));
    const Block *found = NULL;

    for (; loop && !depends_on(module, constructs, inst, loop);
         loop = innermost_loop(loop->parent)) {
        const Block *above = cfg_immediate_dominator(cfg, loop->entry);
        /* The dominator of a loop that follows another directly is inside that one. */
        if (above &&
            innermost_loop(constructs_innermost(constructs, above)) == innermost_loop(loop->parent))
            found = above;
    }
    return found;
}

static void hoist_from(Module *module, const Block *block, const Construct *loop)
{
    for (Inst *inst = ir_next(block->label), *next = NULL; inst != block->last; inst = next) {
        next = ir_next(inst);
        if (!effects_are_pure(ir_effects(module, inst)) || !ir_is_speculatable(module, inst))
            continue;
        const Block *target = destination(module, inst, loop);
        if (target) {
            Cursor cursor = ir_before_terminator(module, target);
            ir_move(&cursor, inst);
        }
    }
}

void pass_licm(Module *module, const PassOptions *options)
{
    (void)options;
    if (!cfg_is_structured(module))
        return;
    ir_for_each_function (function, module) {
        if (!cfg_is_editable(module, function))
            continue;
        const Constructs *constructs = ir_constructs(module, function);
        vec_for_each (block, &ir_cfg(module, function)->forward) {
            const Construct *loop = innermost_loop(constructs_innermost(constructs, block));
            if (loop)
                hoist_from(module, block, loop);
        }
    }
}
