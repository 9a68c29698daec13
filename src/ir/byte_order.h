/* SPIR-V puts a string's first character in the lowest byte of a word. The IR keeps strings in the
 * order of memory, so that they can be read where they are. Only on a big-endian processor do the
 * two differ, and elsewhere all of this compiles to nothing. */
#ifndef SPVSLIM_IR_BYTE_ORDER_H
#define SPVSLIM_IR_BYTE_ORDER_H

#include "ir/module.h"

static inline bool host_is_big_endian(void)
{
    const uint32_t one = 1;

    return *(const unsigned char *)&one == 0;
}

/* These turn words from either order to the other. */
static inline void turn_string_words(uint32_t *words, size_t count)
{
    for (size_t i = 0; host_is_big_endian() && i < count; i++)
        words[i] = swap_bytes(words[i]);
}

/* The operands are those of the instruction, or a copy of them. */
static inline void turn_strings_of(const Inst *inst, uint32_t *operands)
{
    for (uint32_t i = 0; host_is_big_endian() && i < inst->count; i = ir_next_operand(inst, i))
        if (inst->kinds[i] == KindLiteralString)
            turn_string_words(operands + i, ir_next_operand(inst, i) - i);
}

/* An operand word with the value that SPIR-V gives it, for what sorts or shows words as numbers. */
static inline uint32_t ir_binary_word(const Inst *inst, uint32_t index)
{
    uint32_t word = inst->words[index];

    while (host_is_big_endian() && inst->kinds[index] == KindContinued)
        index--;
    if (inst->kinds[index] == KindLiteralString)
        turn_string_words(&word, 1);
    return word;
}

#endif
