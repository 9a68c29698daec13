#include "val/newer.h"

static bool names_unjudged(const Validator *v, const Bitset *unjudged, const Inst *inst)
{
    ir_for_each_id_operand (index, inst)
        if (bitset_has(unjudged, inst->words[index]) ||
            bitset_has(unjudged, val_operand_type(v, inst, index)->id))
            return true;
    return bitset_has(unjudged, inst->type->id);
}

bool val_can_judge(const Validator *v, const Bitset *unjudged, const Inst *inst)
{
    if (!unjudged->size)
        return opcode_is_known(inst->opcode);

    /* An unknown extension may bring a known capability to any environment. */
    return !(inst->flags & INST_UNKNOWN) && inst->opcode != OpCapability &&
           inst->ext_set != ExtSetUnknown && !bitset_has(unjudged, inst->id) &&
           !names_unjudged(v, unjudged, inst);
}

static void doubt(Bitset *unjudged, Id id)
{
    if (id && id < unjudged->size)
        bitset_add(unjudged, id);
}

/* An unknown opcode is in the section of the instruction before it. */
static bool may_be_unknown_annotation(const Inst *inst)
{
    return opcode_is_known(inst->opcode)
               ? (inst->flags & INST_UNKNOWN) && inst->section == SECTION_ANNOTATIONS
               : inst->section < SECTION_GLOBALS;
}

/* Doubt spreads to what an unknown annotation names, and through the globals. In code it stops at a
 * value of a plain type, which is as good as any other. */
Bitset val_find_unjudged(const Validator *v)
{
    Bitset unjudged = bitset_create(v->arena, v->id_limit);

    ir_for_each_inst (inst, v->module) {
        if (val_can_judge(v, &unjudged, inst) || inst->opcode == OpFunction)
            continue;
        if (!inst->block || type_contains(inst->type, HAS_POINTER | HAS_OPAQUE))
            doubt(&unjudged, inst->id);
        if (may_be_unknown_annotation(inst))
            doubt(&unjudged, ir_word(inst, DECORATE_TARGET));
    }
    return unjudged;
}

void val_blame_unknown_extension(Validator *v, const char *what)
{
    const Inst *feature = ir_first_unknown_feature(v->module);

    if (feature && feature->opcode == OpExtension)
        val_fail(v, NULL, "%s is newer than our grammar (SPIRV-Headers %s), so %s cannot be judged",
                 ir_spell_unknown_feature(feature, v->arena), GRAMMAR_RELEASE, what);
}
