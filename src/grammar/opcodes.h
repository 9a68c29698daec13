/* Families of opcodes that the grammar does not mark. */
#ifndef SPVSLIM_GRAMMAR_OPCODES_H
#define SPVSLIM_GRAMMAR_OPCODES_H

#include "grammar/grammar.h"

enum {
    FAMILY_TYPE = 1 << 0,          /* declares a type; OpTypeForwardPointer does not */
    FAMILY_OPAQUE = 1 << 1,        /* a type whose values are handles */
    FAMILY_CONSTANT = 1 << 2,      /* specialization constants included */
    FAMILY_SPEC_CONSTANT = 1 << 3, /* its value is set when the pipeline is made */
    FAMILY_TERMINATOR = 1 << 4,
    FAMILY_BRANCH = 1 << 5,
    FAMILY_RETURN = 1 << 6,
    FAMILY_MERGE = 1 << 7,
    FAMILY_VARIABLE = 1 << 8,
    FAMILY_ACCESS_CHAIN = 1 << 9, /* typed or untyped, with or without an Element operand */
    FAMILY_DECORATE = 1 << 10,    /* puts a decoration on an id */
    FAMILY_MEMBER_DECORATE = 1 << 11,
    FAMILY_EXT_INST = 1 << 12,
    FAMILY_REPACK = 1 << 13, /* after it, an invocation may go on in another subgroup */
};

extern const uint16_t opcode_families[OPCODE_LIMIT];

/* Whether the opcode is in any of the families. */
static inline bool opcode_is(uint32_t opcode, unsigned families)
{
    return opcode < OPCODE_LIMIT && (opcode_families[opcode] & families);
}

#endif
