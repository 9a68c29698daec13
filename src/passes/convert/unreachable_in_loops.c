/* Some drivers miscompile a loop that holds an OpUnreachable. This makes each a break from the
 * innermost loop or switch.
 *
 *     loop {                                loop {
 *         if (c) return; else continue;         if (c) return; else continue;
 *         OpUnreachable               =>        break;
 *     }                                     }
 */
#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"

static bool may_gain_edge(Module *module, const Block *merge)
{
    ir_for_each_phi (phi, merge)
        if (type_contains(phi->type, HAS_OPAQUE | HAS_LOGICAL_POINTER) ||
            type_is_storage_only(module, phi->type))
            return false;
    return true;
}

/* Only the back edge may leave from there. */
static bool is_in_continue_of(const Constructs *constructs, const Construct *loop,
                              const Block *block)
{
    return cfg_dominates(constructs->cfg, loop->continue_target, block);
}

static void break_out_in(Module *module, Function *function)
{
    const Constructs *constructs = ir_constructs(module, function);
    uint64_t revision = module->revision;

    ir_for_each_block (block, function) {
        const Construct *construct = constructs_innermost(constructs, block);
        if (block->last->opcode != OpUnreachable || !construct || !construct->loop ||
            is_in_continue_of(constructs, construct->loop, block) ||
            !may_gain_edge(module, construct->breakable->merge))
            continue;
        cfg_set_branch(module, block, construct->breakable->merge);
        ir_for_each_phi (phi, construct->breakable->merge)
            cfg_extend_phi(module, phi, WORDS(ir_undef(module, phi->type)->id, block->label->id));
    }
    if (module->revision != revision)
        ssa_restore_dominance(module, function);
}

void pass_workaround_1209(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module)
        if (cfg_is_structured(module) && cfg_is_editable(module, function))
            break_out_in(module, function);
}
