/* Puts the decorations of each group on the group's targets, and erases the groups. */
#include "passes/passes.h"

static void apply_directly(Module *module, const Inst *application)
{
    bool to_members = application->opcode == OpGroupMemberDecorate;

    for (uint32_t i = GROUP_DECORATE_TARGETS; i < application->count; i += to_members ? 2 : 1)
        ir_for_each_decoration (decor, module,
                                ir_operand(module, application, GROUP_DECORATE_DECORATION_GROUP),
                                NO_MEMBER)
            ir_copy_decoration(module, decor, ir_operand(module, application, i),
                               to_members ? ir_word(application, i + 1) : NO_MEMBER);
}

void pass_flatten_decorations(Module *module, const PassOptions *options)
{
    InstVec spent = {0};

    (void)options;
    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS) {
        if (inst->opcode == OpGroupDecorate || inst->opcode == OpGroupMemberDecorate)
            apply_directly(module, inst);
        else if (inst->opcode != OpDecorationGroup)
            continue;
        vec_push(&module->scratch, &spent, inst);
    }
    ir_erase_all(module, &spent);
}
