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

/* `numbers` has the written number of each id, or is null if they are the same. */
static ALWAYS_INLINE uint32_t written(const Module *module, const Id *numbers, Id id)
{
    return numbers && id < module->id_limit ? numbers[id] : id;
}

static ALWAYS_INLINE void write_instruction(const Module *module, const Id *numbers,
                                            const Inst *inst, uint32_t *out)
{
    uint32_t head = opcode_info(inst->opcode)->head_words, count = inst->count, i = 0;
    const uint32_t *words = inst->words;

    out[0] = (head + count) << 16 | inst->opcode;
    if (head > 2)
        out[1] = written(module, numbers, inst->type->id);
    if (head > 1)
        out[head - 1] = written(module, numbers, inst->id);
    out += head;
    for (uint32_t ids = numbers ? count - inst->literal_tail : 0; i < ids; i++) {
        bool is_id = kind_is_id(inst->kinds[i]) || inst->kinds[i] == KindUnknown;
        out[i] = is_id ? written(module, numbers, words[i]) : words[i];
    }
    for (; i < count; i++)
        out[i] = words[i];
    turn_strings_of(inst, out);
}

/* Most modules have not grown since they were read, so only the others are measured first. */
static ALWAYS_INLINE Words write_module(const Module *module, Arena *arena, const Id *numbers,
                                        uint32_t bound)
{
    const uint32_t header[SPIRV_HEADER_WORDS] = {SPIRV_MAGIC, module->version, module->generator,
                                                 bound, module->schema};
    size_t room = MAX(module->words_read, SPIRV_HEADER_WORDS), count = SPIRV_HEADER_WORDS;
    uint32_t *words = memcpy(arena_allocate(arena, room * sizeof *words), header, sizeof header);

    ir_for_each_inst (inst, module) {
        uint32_t length = ir_word_count(inst);
        if (count + length > room) {
            room = ir_module_word_count(module);
            words = arena_extend(arena, words, count * sizeof *words, room * sizeof *words);
        }
        write_instruction(module, numbers, inst, words + count);
        count += length;
    }
    for (size_t i = 0; module->is_byte_swapped && i < count; i++)
        words[i] = swap_bytes(words[i]);
    return (Words){words, (uint32_t)count};
}

static Words write_with_own_ids(const Module *module, Arena *arena, uint32_t bound)
{
    return write_module(module, arena, NULL, bound);
}

Words ir_write(const Module *module, Arena *arena)
{
    return module->written_ids
               ? write_module(module, arena, module->written_ids, module->written_bound)
               : write_with_own_ids(module, arena, module->written_bound);
}

Snapshot ir_snapshot(const Module *module, Arena *arena)
{
    const Id *written_ids = module->written_ids;

    return (Snapshot){write_with_own_ids(module, arena, module->id_limit),
                      written_ids ? arena_copy(arena, written_ids, module->id_limit * sizeof(Id))
                                  : NULL,
                      module->written_bound};
}
