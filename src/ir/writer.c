/* Writes the instruction list out as it stands. */
#include "ir/binary.h"

size_t ir_word_offset(const Module *module, const Inst *inst)
{
    size_t offset = SPIRV_HEADER_WORDS;

    ir_for_each_inst (earlier, module) {
        if (earlier == inst)
            break;
        offset += ir_word_count(earlier);
    }
    return offset;
}

size_t ir_module_word_count(const Module *module)
{
    return ir_word_offset(module, NULL);
}

static uint32_t *write_instruction(const Module *module, const Inst *inst, uint32_t *out)
{
    uint32_t flags = opcode_info(inst->opcode)->flags;

    *out++ = ir_word_count(inst) << 16 | inst->opcode;
    if (flags & INSTRUCTION_HAS_TYPE)
        *out++ = ir_written_id(module, inst->type->id);
    if (flags & INSTRUCTION_HAS_RESULT)
        *out++ = ir_written_id(module, inst->id);
    memcpy(out, inst->words, inst->count * sizeof *out);
    for (uint32_t i = 0; module->written_ids && i + inst->literal_tail < inst->count; i++)
        if (kind_is_id(inst->kinds[i]) || inst->kinds[i] == KindUnknown)
            out[i] = ir_written_id(module, out[i]);
    return out + inst->count;
}

Words ir_write(const Module *module, Arena *arena)
{
    const uint32_t header[SPIRV_HEADER_WORDS] = {SPIRV_MAGIC, module->version, module->generator,
                                                 module->written_bound, module->schema};
    size_t count = ir_module_word_count(module);
    uint32_t *words = arena_allocate(arena, count * sizeof *words);
    uint32_t *out = words + SPIRV_HEADER_WORDS;

    memcpy(words, header, sizeof header);
    ir_for_each_inst (inst, module)
        out = write_instruction(module, inst, out);
    for (size_t i = 0; module->is_byte_swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    return (Words){words, (uint32_t)count};
}
