/* Writes the instruction list out as it stands. */
#include "ir/binary.h"
#include "ir/byte_order.h"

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

static inline uint32_t *write_instruction(const Inst *inst, uint32_t *out)
{
    uint32_t head = opcode_info(inst->opcode)->head_words, count = inst->count;

    out[0] = (head + count) << 16 | inst->opcode;
    if (head > 2)
        out[1] = inst->type->id;
    if (head > 1)
        out[head - 1] = inst->id;
    for (uint32_t i = 0; i < count; i++)
        out[head + i] = inst->words[i];
    return out + head + count;
}

/* Gives the ids of an instruction, just written from `start` to `end`, their written numbers. */
static inline void renumber(const Module *module, const Inst *inst, uint32_t *start, uint32_t *end)
{
    uint32_t *operands = end - inst->count;

    while (++start < operands)
        *start = ir_written_id(module, *start);
    for (uint32_t i = 0, count = inst->count - inst->literal_tail; i < count; i++)
        if (kind_is_id(inst->kinds[i]) || inst->kinds[i] == KindUnknown)
            operands[i] = ir_written_id(module, operands[i]);
}

static Words write_module(const Module *module, Arena *arena, bool renumbers, uint32_t bound)
{
    const uint32_t header[SPIRV_HEADER_WORDS] = {SPIRV_MAGIC, module->version, module->generator,
                                                 bound, module->schema};
    size_t count = ir_module_word_count(module);
    uint32_t *words = arena_allocate(arena, count * sizeof *words);
    uint32_t *out = words + SPIRV_HEADER_WORDS;

    memcpy(words, header, sizeof header);
    ir_for_each_inst (inst, module) {
        uint32_t *start = out;
        out = write_instruction(inst, out);
        turn_strings_of(inst, out - inst->count);
        if (renumbers)
            renumber(module, inst, start, out);
    }
    for (size_t i = 0; module->is_byte_swapped && i < count; i++)
        words[i] = swap_bytes(words[i]);
    return (Words){words, (uint32_t)count};
}

Words ir_write(const Module *module, Arena *arena)
{
    return write_module(module, arena, module->written_ids != NULL, module->written_bound);
}

Snapshot ir_snapshot(const Module *module, Arena *arena)
{
    const Id *written_ids = module->written_ids;

    return (Snapshot){write_module(module, arena, false, module->id_limit),
                      written_ids ? arena_copy(arena, written_ids, module->id_limit * sizeof(Id))
                                  : NULL,
                      module->written_bound};
}
