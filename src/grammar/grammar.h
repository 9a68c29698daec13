/* What the SPIR-V grammar says of each opcode, operand kind, enumerant and extended set.
 * The tables refer to each other and to their strings by offset. */
#ifndef SPVSLIM_GRAMMAR_GRAMMAR_H
#define SPVSLIM_GRAMMAR_GRAMMAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "grammar/generated/operands.h"
#include "grammar/generated/spirv.h"

/* A version as the module header spells it. */
#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

enum { SPIRV_HEADER_WORDS = 5, SPIRV_MAX_INSTRUCTION_WORDS = 0xFFFF, SPIRV_MAX_NESTING = 1023 };

/* A run of rows in another table. */
typedef struct {
    uint16_t first, count;
} Span;

typedef enum { QUANTIFIER_ONE, QUANTIFIER_OPTIONAL, QUANTIFIER_ANY } Quantifier;

typedef struct {
    uint32_t name;
    uint8_t kind;       /* OperandKind */
    uint8_t quantifier; /* Quantifier */
} OperandInfo;

enum { NO_MINOR_VERSION = 0xFF, NO_REQUIREMENT = 0 };

/* What a module needs in order to use something. */
typedef struct {
    Span capabilities;           /* any one of these grammar_alternatives */
    Span extensions;             /* any one of these, where the version does not do */
    uint8_t first_minor_version; /* NO_MINOR_VERSION: in no core version */
    uint8_t last_minor_version;  /* NO_MINOR_VERSION: not removed */
} Requirement;

enum {
    INSTRUCTION_HAS_TYPE = 1 << 0,
    INSTRUCTION_HAS_RESULT = 1 << 1,
    INSTRUCTION_ALL_ID_REFS = 1 << 2,    /* so its shape is a matter of counting */
    INSTRUCTION_HAS_ENUMERANTS = 1 << 3, /* a mask counts, and so does an embedded opcode */
};

/* A core or extended instruction. Here and everywhere, the result type and the result id do not
 * count as operands. */
typedef struct {
    uint32_t name;
    Span operands; /* in grammar_operands */
    uint16_t number;
    uint16_t requirement; /* in grammar_requirements */
    uint16_t least_operands, most_operands;
    uint16_t leading_ids; /* up to so many words at its start are all KindIdRef */
    uint8_t opcode_class; /* OpcodeClass */
    uint8_t flags;
    uint8_t head_words; /* the opcode's own word, the result type and the result id */
} InstructionInfo;

typedef struct {
    uint32_t name;
    uint32_t value;
    Span parameters; /* in grammar_operands */
    uint16_t requirement;
} EnumerantInfo;

typedef enum { CATEGORY_PLAIN, CATEGORY_VALUE, CATEGORY_MASK } KindCategory;

/* Beside the grammar's own kinds, there are three of ours: KindContinued is a further word of a
 * string or a wide number, KindUnknown a word that this grammar cannot explain, and KindNone no
 * operand at all. */
typedef struct {
    uint32_t name;
    Span enumerants, spellings;
    uint8_t category; /* KindCategory */
} KindInfo;

extern const InstructionInfo grammar_instructions[];
extern const uint16_t grammar_opcode_rows[OPCODE_LIMIT];
extern const KindInfo grammar_kinds[];
extern const EnumerantInfo grammar_enumerants[];
extern const uint8_t grammar_low_rows[][LOW_VALUE_LIMIT]; /* by kind and value, counted from 1 */
extern const OperandInfo grammar_operands[];
extern const Requirement grammar_requirements[];
extern const uint32_t grammar_requirement_count;
extern const uint16_t grammar_alternatives[];
extern const char grammar_strings[];

static inline const char *grammar_string(uint32_t offset)
{
    return grammar_strings + offset;
}

static inline bool kind_is_id(OperandKind kind)
{
    return kind <= KindIdMemorySemantics;
}

static inline bool opcode_is_known(uint32_t opcode)
{
    return opcode < OPCODE_LIMIT && grammar_opcode_rows[opcode];
}

/* Never null: an unknown opcode has an empty name, no flags and no operands. */
static inline const InstructionInfo *opcode_info(uint32_t opcode)
{
    return &grammar_instructions[opcode < OPCODE_LIMIT ? grammar_opcode_rows[opcode] : 0];
}

const EnumerantInfo *enumerant_search(OperandKind kind, uint32_t value);

/* Null if the grammar has no such thing. Of a mask, ask for one bit at a time. */
static inline const EnumerantInfo *enumerant_info(OperandKind kind, uint32_t value)
{
    if (value >= LOW_VALUE_LIMIT)
        return enumerant_search(kind, value);
    uint32_t row = grammar_low_rows[kind][value];
    return row ? &grammar_enumerants[grammar_kinds[kind].enumerants.first + row - 1] : NULL;
}

const InstructionInfo *ext_inst_info(ExtSet set, uint32_t number);

/* Names for messages: "?" for what is unknown. */
const char *opcode_name(uint32_t opcode);
const char *kind_name(OperandKind kind);
const char *enumerant_name(OperandKind kind, uint32_t value);
const char *extension_name(Extension extension);

/* The tool that has registered this upper half of a header's generator word, or null. */
const char *generator_name(uint32_t tool);

/* Look-ups by any of a thing's spellings. They return whether it exists. */
bool opcode_by_name(const char *name, uint32_t *opcode);
bool enumerant_by_name(OperandKind kind, const char *name, uint32_t *value);
bool ext_inst_by_name(ExtSet set, const char *name, uint32_t *number);
bool extension_by_name(const char *name, uint32_t *extension);

/* The set that OpExtInstImport means by this name; one of the two unknown sets at worst. */
ExtSet ext_set_by_name(const char *name);

static inline bool ext_set_is_debug_info(ExtSet set)
{
    return set == ExtSetShaderDebugInfo || set == ExtSetOpenCLDebugInfo || set == ExtSetDebugInfo;
}

static inline bool ext_set_is_non_semantic(ExtSet set)
{
    return set == ExtSetShaderDebugInfo || set == ExtSetDebugPrintf || set == ExtSetDebugBreak ||
           set == ExtSetClspv || set == ExtSetVksp || set == ExtSetGraphDebugInfo ||
           set == ExtSetUnknownNonSemantic;
}

#endif
