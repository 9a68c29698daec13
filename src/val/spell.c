/* How messages spell ids, types and operands. */
#include "base/text.h"
#include "val/validator.h"

const char *val_spell_id(Validator *v, const Inst *def)
{
    return arena_printf(v->arena, "%%%u", ir_written_id(v->module, def->id));
}

const char *val_spell_type(Validator *v, const Inst *type)
{
    return arena_printf(v->arena, "%s %s", opcode_name(type->opcode), val_spell_id(v, type));
}

const char *val_spell_class(Validator *v, TypeClass wanted)
{
    return arena_printf(v->arena, "of class %#x", wanted);
}

const char *val_spell_stages(Validator *v, Stages stages)
{
    Text text = text_create(v->arena);

    while (stages) {
        text_append(&text, enumerant_name(KindExecutionModel, model_of_stage(stages)));
        stages &= stages - 1;
        if (stages)
            text_append(&text, stages & (stages - 1) ? ", " : " or ");
    }
    return text.chars;
}

static const InstructionInfo *named_instruction(const Inst *inst)
{
    return opcode_is(inst->opcode, FAMILY_EXT_INST)
               ? ext_inst_info(inst->ext_set, ir_word(inst, EXT_NUMBER))
               : NULL;
}

const char *val_spell_opcode(const Inst *inst)
{
    const InstructionInfo *extended = named_instruction(inst);

    return extended ? grammar_string(extended->name) : opcode_name(inst->opcode);
}

const char *val_spell_operand(const Inst *inst, uint32_t index)
{
    const InstructionInfo *extended = index >= EXT_FIRST_ARGUMENT ? named_instruction(inst) : NULL;
    Span operands = extended ? extended->operands : opcode_info(inst->opcode)->operands;
    uint32_t position = 0;

    if (index == RESULT_TYPE_INDEX)
        return "result type";
    for (uint32_t at = extended ? EXT_FIRST_ARGUMENT : 0; at < MIN(index, inst->count);
         at = ir_next_operand(inst, at))
        position++;
    if (operands.count == 0)
        return "operand";
    return grammar_string(
        grammar_operands[operands.first + MIN(position, operands.count - 1U)].name);
}
