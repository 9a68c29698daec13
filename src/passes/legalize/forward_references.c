/* Gives each non-semantic instruction the opcode that says whether it refers to something later. */
#include "passes/passes.h"

static bool refers_forward(const Module *module, const Inst *inst)
{
    ir_for_each_id_operand (index, inst)
        if (ir_operand(module, inst, index)->order >= inst->order)
            return true;
    return false;
}

void pass_fix_forward_references(Module *module, const PassOptions *options)
{
    bool has_any = false;

    (void)options;
    ir_number_instructions(module);
    ir_for_each_inst (inst, module) {
        if (!ir_is_non_semantic(inst))
            continue;
        Opcode opcode = refers_forward(module, inst) ? OpExtInstWithForwardRefsKHR : OpExtInst;
        if (inst->opcode != opcode)
            ir_rewrite(module, inst, opcode, ir_words(inst));
        has_any |= opcode != OpExtInst;
    }
    if (has_any)
        ir_add_extension(module, KHR_relaxed_extended_instruction);
    else
        ir_remove_extension(module, KHR_relaxed_extended_instruction);
}
