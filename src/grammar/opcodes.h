/* What the grammar does not say of an opcode: its effects, families, section and sort of result. */
#ifndef SPVSLIM_GRAMMAR_OPCODES_H
#define SPVSLIM_GRAMMAR_OPCODES_H

#include "grammar/effects.h"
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
    FAMILY_REPACK = 1 << 13,        /* after it, an invocation may go on in another subgroup */
    FAMILY_BOUNDARY = 1 << 14,      /* starts a block or a function, or ends a function */
    FAMILY_COMPONENTWISE = 1 << 15, /* a lane of its result needs only that lane of each operand */
    FAMILY_COMMUTATIVE = 1 << 16,   /* its two operands may change places */
    FAMILY_CALL = 1 << 17,          /* runs the functions that are among its operands */
};

typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_SAMPLER_ADDRESSING,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES, /* OpString and OpSource* */
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,   /* types, constants and variables */
    SECTION_FUNCTIONS, /* from the first OpFunction on */
    SECTION_GRAPHS,
    SECTION_END,
} Section;

/* What a result id stands for. */
typedef enum {
    SORT_VALUE,
    SORT_TYPE,
    SORT_FUNCTION_TYPE,
    SORT_FUNCTION,
    SORT_LABEL,
    SORT_GROUP,
    SORT_NON_SEMANTIC,
    SORT_OTHER, /* a string, an imported set and the like */
} Sort;

typedef struct {
    uint32_t effects : 8; /* 0 stands for EFFECTS_OPAQUE */
    uint32_t families : 24;
    uint8_t home; /* one more than its Section, unless it is code */
    uint8_t sort; /* Sort; SORT_VALUE also stands for SORT_OTHER, which has no result type */
} OpcodeFacts;

extern const OpcodeFacts opcode_fact_table[OPCODE_LIMIT];

static inline const OpcodeFacts *opcode_facts(uint32_t opcode)
{
    return &opcode_fact_table[opcode < OPCODE_LIMIT ? opcode : OpNop];
}

const OpcodeFacts *ext_inst_facts(ExtSet set, uint32_t number);

static inline Effects effects_of(const OpcodeFacts *facts)
{
    return facts->effects ? facts->effects : EFFECTS_OPAQUE;
}

static inline Effects opcode_effects(uint32_t opcode)
{
    return effects_of(opcode_facts(opcode));
}

/* Whether the opcode is in any of the families. */
static inline bool opcode_is(uint32_t opcode, unsigned families)
{
    return opcode_facts(opcode)->families & families;
}

/* Where an opcode belongs. What may be either global or in a function counts as global. */
static inline Section opcode_home(uint32_t opcode)
{
    uint32_t home = opcode_facts(opcode)->home;

    return home ? (Section)(home - 1) : SECTION_FUNCTIONS;
}

#endif
