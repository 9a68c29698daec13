/* -O1: what is worth doing at run time, once specialization constants have their values.
 *
 *     n = 4 * 2
 *     if (n > 16 && c) { a = sample(t) }    =>    out = 0
 *     out = phi(a, 0)
 *
 * The module was optimized when it was built, so only what takes a constant is looked at. All of it
 * is one pass, so that the module is checked once. */
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"
#include "passes/values/simplify/simplifier.h"

/* A round folds the branches that the last one's phis decide. */
enum { MOST_ROUNDS = 8 };

/* Its arguments are all constants, or one is a constant condition. */
static inline bool may_fold(const Module *module, const Inst *inst)
{
    bool takes_conditions =
        type_is(inst->type, T_BOOL) || inst->opcode == OpSelect || inst->opcode == OpPhi;
    bool all_are_fixed = true;

    for (uint32_t i = inst->opcode == OpExtInst ? EXT_INST_OPERAND_1 : 0;
         i + inst->literal_tail < inst->count && (all_are_fixed || takes_conditions); i++) {
        const Inst *operand = ir_def(module, inst->words[i]);
        bool is_fixed = !operand->block && ir_is_fixed_constant(operand);
        if (is_fixed && type_is(operand->type, T_BOOL))
            return true;
        all_are_fixed &= is_fixed;
    }
    return all_are_fixed;
}

static bool has_decided_branch(const Module *module, const Function *function)
{
    ir_for_each_block (block, function)
        if ((block->last->opcode == OpBranchConditional || block->last->opcode == OpSwitch) &&
            ir_is_fixed_constant(ir_operand(module, block->last, BRANCH_CONDITIONAL_CONDITION)))
            return true;
    return false;
}

/* Returns whether a branch went. After the first round, only what has changed can fold. */
static bool run_round(Simplifier *simplifier, Function *function, bool is_first)
{
    Module *module = simplifier->module;
    const Cfg *cfg = simplifier_enter(simplifier, function);

    vec_for_each (block, &cfg->forward)
        ir_for_each_in_block (inst, block)
            if ((is_first || (inst->flags & INST_CHANGED)) && inst->type->id &&
                may_fold(module, inst))
                simplify_inst(simplifier, inst);
    simplifier_settle(simplifier);

    uint64_t revision = module->revision;
    if (has_decided_branch(module, function) && cfg_is_editable(module, function))
        cfg_merge_blocks(module, function);
    return module->revision != revision;
}

void pass_fold_and_prune(Module *module, const PassOptions *options)
{
    Simplifier simplifier = simplifier_create(module);

    pass_fold_spec_constants(module, options);
    ir_for_each_function (function, module)
        for (int round = 0; function->first_block && round < MOST_ROUNDS; round++)
            if (!run_round(&simplifier, function, round == 0))
                break;
    pass_adce(module, options);
}
