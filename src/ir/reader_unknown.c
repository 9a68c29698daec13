/* Finds the results of opcodes that the grammar lacks, so that known instructions can use them.
 *
 * An id that no known instruction defines must come from an unknown one: from its second word if
 * the first is a type, and else from its first. Those words stay among its operands, so it is
 * written as it was read. */
#include "ir/reader.h"
#include "ir/types.h"

/* By the number in the binary. */
static const Map *known_results(Reader *reader)
{
    Map *results = &reader->known_results;
    size_t length = 1;

    for (size_t at = SPIRV_HEADER_WORDS; !reader->has_known_results && length && at < reader->count;
         at += length) {
        const InstructionInfo *info = opcode_info(reader->words[at] & 0xFFFF);
        length = reader->words[at] >> 16;
        if ((info->flags & INSTRUCTION_HAS_RESULT) && at + info->head_words <= reader->count)
            map_at(&reader->module->scratch, results, reader->words[at + info->head_words - 1])
                ->number = true;
    }
    reader->has_known_results = true;
    return results;
}

static Id inferred_id(const Inst *inst, bool is_value)
{
    return ir_word(inst, is_value ? 1 : 0);
}

void ir_infer_result(Reader *reader, Inst *inst)
{
    Module *module = reader->module;
    Inst *type = ir_operand(module, inst, 0);
    bool is_value = type->sort == SORT_TYPE;
    Id id = inferred_id(inst, is_value);
    uint32_t number = ir_written_id(module, id);
    Inst *rival = ir_def(module, id);

    if (!id || number >= reader->bound || (!is_value && inst->block) ||
        map_get(known_results(reader), number).number)
        return;

    /* What came before the globals may have been an annotation of this one. */
    if (rival->id && rival->section >= SECTION_GLOBALS)
        return;
    if (rival->id)
        rival->id = rival->traits = 0;
    inst->id = id;
    inst->sort = is_value ? SORT_VALUE : SORT_TYPE;
    inst->type = is_value ? type : inst->type;
    inst->traits = is_value ? 0 : HAS_OPAQUE;
    module->defs[id] = inst;
}

void ir_settle_inferred_types(Module *module)
{
    ir_for_each_inst (inst, module)
        if (!inst->type->id && (inst->type->flags & INST_UNKNOWN))
            inst->type = ir_def(module, inferred_id(inst->type, inst->type->sort == SORT_VALUE));
}
