#include "ir/analysis/novelty.h"

#include "base/text.h"
#include "ir/decorations.h"

static Novelty novelty_of(const Inst *inst)
{
    if (!(inst->flags & INST_UNKNOWN) || inst->opcode == OpCapability)
        return NOVELTY_NONE;
    if (!ir_is_in_block(inst) || inst->opcode == OpVariable)
        return NOVELTY_DECLARATIONS;
    return inst == inst->block->last && !opcode_is_known(inst->opcode) ? NOVELTY_TERMINATORS
                                                                       : NOVELTY_OPERATIONS;
}

Novelty ir_novelty(const Module *module)
{
    Novelty most = NOVELTY_NONE;

    if (module->has_unknown)
        ir_for_each_inst (inst, module)
            most = MAX(most, novelty_of(inst));
    return most;
}

bool ir_has_unknown_decoration(Module *module, const Inst *target)
{
    if (module->has_unknown)
        ir_for_each_decoration (decor, module, target, NO_MEMBER)
            if (decor->inst->flags & INST_UNKNOWN)
                return true;
    return false;
}

bool ir_declares_unknown_feature(const Inst *inst)
{
    uint32_t extension = 0;

    if (inst->opcode == OpExtension)
        return !extension_by_name(ir_string(inst, EXTENSION_NAME), &extension);
    return inst->opcode == OpCapability && (inst->flags & INST_UNKNOWN);
}

const Inst *ir_first_unknown_feature(const Module *module)
{
    ir_for_each_in_section (inst, module, SECTION_EXTENSIONS)
        if (ir_declares_unknown_feature(inst))
            return inst;
    ir_for_each_in_section (inst, module, SECTION_CAPABILITIES)
        if (ir_declares_unknown_feature(inst))
            return inst;
    return NULL;
}

const char *ir_spell_unknown_feature(const Inst *declaration, Arena *arena)
{
    const char *name = ir_string(declaration, EXTENSION_NAME);
    Text text = text_create(arena);

    if (declaration->opcode == OpCapability)
        return arena_printf(arena, "capability %u", ir_word(declaration, CAPABILITY_CAPABILITY));
    text_append(&text, "the extension ");
    text_append_printable(&text, name, strlen(name));
    return text.chars;
}
