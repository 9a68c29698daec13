/* spvslim: optimizes, strips, validates, links, disassembles and assembles SPIR-V.
 *
 *     SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
 *     spvslim_options_set(options, "--target-env=vulkan1.0");
 *     spvslim_options_set(options, "--strip-nonsemantic");
 *
 *     SpvslimResult *result = spvslim_run(options, "fog.spv", input, input_size);
 *     if (spvslim_result_status(result) == SPVSLIM_OK)
 *         words = spvslim_result_words(result, &count);
 *
 * The library never prints, exits or touches a file, and has no global state. Any number of threads
 * may run with the same options, as long as none of them is changing those options.
 *
 * Later releases only add: flags, functions, enumerators, and fields at the end of the structs that
 * the library hands out. */
#ifndef SPVSLIM_H
#define SPVSLIM_H

#include <stddef.h>
#include <stdint.h>

#define SPVSLIM_VERSION "0.1.0"

#ifndef SPVSLIM_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SPVSLIM_API __attribute__((visibility("default")))
#else
#define SPVSLIM_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* SPVSLIM_VERSION of the library that is loaded. */
SPVSLIM_API const char *spvslim_version(void);

/* The release or commit of SPIRV-Headers whose grammar it knows. */
SPVSLIM_API const char *spvslim_grammar_version(void);

/* Anything but SPVSLIM_OK is a failure. */
typedef enum {
    SPVSLIM_OK = 0,
    SPVSLIM_REFUSED = 1,    /* the input is malformed or invalid, or a pass cannot handle it */
    SPVSLIM_OVER_LIMIT = 2, /* the input is past a documented limit */
    SPVSLIM_OUT_OF_MEMORY = 3,
    SPVSLIM_INTERNAL_ERROR = 4, /* a fault in spvslim, caught before it could do harm */
    SPVSLIM_UNKNOWN_FLAG = 5,
    SPVSLIM_MISSING_VALUE = 6, /* the flag needs "=VALUE" */
    SPVSLIM_BAD_FLAG = 7       /* the flag is known, but it or its value cannot be used */
} SpvslimStatus;

/* Options */

typedef enum {
    SPVSLIM_OPTIMIZER = 0,
    SPVSLIM_VALIDATOR = 1,
    SPVSLIM_DISASSEMBLER = 2,
    SPVSLIM_ASSEMBLER = 3,
    SPVSLIM_LINKER = 4
} SpvslimTool;

/* `allocate` returns memory aligned as malloc's is, or null. Both functions are called on the
 * thread that called the library. */
typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} SpvslimAllocator;

typedef struct SpvslimOptions SpvslimOptions;

/* The allocator is copied, and serves the options and their results; null means malloc and free.
 * Returns null if memory ran out. Every function takes that null, and reports it. */
SPVSLIM_API SpvslimOptions *spvslim_options_create(SpvslimTool tool,
                                                   const SpvslimAllocator *allocator);
SPVSLIM_API void spvslim_options_destroy(SpvslimOptions *options);

/* Applies one flag as the tool's program spells it, such as "-O" or "--keep=printf". Passes run in
 * the order of their flags. A failure leaves the options as they were. */
SPVSLIM_API SpvslimStatus spvslim_options_set(SpvslimOptions *options, const char *flag);

/* Why the last spvslim_options_set failed, or "". */
SPVSLIM_API const char *spvslim_options_error(const SpvslimOptions *options);

typedef struct {
    const char *name;  /* without dashes */
    const char *value; /* the form of what follows "=", or null if it takes nothing */
    int value_is_optional;
    const char *group; /* a heading, shared with its neighbours */
    const char *help;
} SpvslimFlag;

typedef void SpvslimFlagVisitor(void *user, const SpvslimFlag *flag);

/* Describes each flag of a tool. The strings last as long as the library is loaded. */
SPVSLIM_API void spvslim_list_flags(SpvslimTool tool, SpvslimFlagVisitor *visit, void *user);

/* Results. Everything that a result hands out lasts until the result is destroyed. */

typedef struct SpvslimResult SpvslimResult;

/* Runs the tool on `size` bytes: assembly text for the assembler; for the others a module, in
 * either byte order or as hex text. The name stands for the input in messages, and may be null.
 * The result depends on neither the options nor the input afterwards.
 * Returns null if memory ran out at once. Every function takes that null, and reports it. */
SPVSLIM_API SpvslimResult *spvslim_run(const SpvslimOptions *options, const char *name,
                                       const void *input, size_t size);

/* Tests whether a changed module behaves like its original, as --verify does. The options are the
 * optimizer's, with no passes. The result has a verdict and messages, and no module. */
SPVSLIM_API SpvslimResult *spvslim_compare(const SpvslimOptions *options, const char *original_name,
                                           const void *original, size_t original_size,
                                           const char *changed_name, const void *changed,
                                           size_t changed_size);

typedef struct {
    const char *name; /* for messages; may be null */
    const void *data;
    size_t size;
} SpvslimInput;

/* Makes one module of several, with the linker's options. The name stands for the result in
 * messages, and may be null. */
SPVSLIM_API SpvslimResult *spvslim_link(const SpvslimOptions *options, const char *name,
                                        const SpvslimInput *inputs, size_t count);

/* Takes a module apart for spvslim_result_instruction, and refuses it only if it is malformed. The
 * options are the disassembler's, of which only --handle-unknown-opcodes matters. The result's
 * words are the module in this machine's byte order. */
SPVSLIM_API SpvslimResult *spvslim_parse(const SpvslimOptions *options, const char *name,
                                         const void *input, size_t size);

SPVSLIM_API void spvslim_result_destroy(SpvslimResult *result);

SPVSLIM_API SpvslimStatus spvslim_result_status(const SpvslimResult *result);

typedef enum {
    SPVSLIM_NOT_COMPARED = 0,
    SPVSLIM_SAME = 1,
    SPVSLIM_DIFFERENT = 2,   /* the status is SPVSLIM_REFUSED */
    SPVSLIM_INCONCLUSIVE = 3 /* the status is SPVSLIM_OK, except with --verify=strict */
} SpvslimVerdict;

/* What --verify or spvslim_compare found. */
SPVSLIM_API SpvslimVerdict spvslim_result_verdict(const SpvslimResult *result);

/* The module that the optimizer, the assembler or the linker made, or null. */
SPVSLIM_API const uint32_t *spvslim_result_words(const SpvslimResult *result, size_t *count);

typedef enum {
    SPVSLIM_OUTPUT_MAIN = 0,        /* the module, its disassembly, or the header of --embed */
    SPVSLIM_OUTPUT_MESSAGES = 1,    /* the diagnostics, as text that is safe for a terminal */
    SPVSLIM_OUTPUT_REPORT = 2,      /* the text of --print-all, --time-report and --stats */
    SPVSLIM_OUTPUT_REFLECTION = 3,  /* the JSON of --reflect */
    SPVSLIM_OUTPUT_DEBUG_MODULE = 4 /* the module of --debug-out */
} SpvslimOutput;

/* An output and its size in bytes, or null if there is none. Text ends with a zero byte that is not
 * counted, and `size` may be null. A failed run has only messages and a report. */
SPVSLIM_API const void *spvslim_result_output(const SpvslimResult *result, SpvslimOutput output,
                                              size_t *size);

typedef enum { SPVSLIM_ERROR = 0, SPVSLIM_WARNING = 1, SPVSLIM_NOTE = 2 } SpvslimSeverity;

/* All but the first two fields may be null or zero. Strings may quote any bytes of the input. */
typedef struct {
    SpvslimSeverity severity;
    const char *message;
    const char *vuid;        /* in full: VUID-StandaloneSpirv-None-04667 */
    const char *option;      /* the flag that would permit it */
    const char *pass;        /* the pass that was running, or whose output this is about */
    const char *instruction; /* disassembled */
    size_t word_offset;      /* of the instruction in the module */
    const char *source_file; /* the shader's own, from debug info */
    const char *source_text; /* of that line */
    uint32_t line, column;   /* in the source file, or else in the input text */
    const char *input;       /* the name of the linker's input that it is about */
} SpvslimDiagnostic;

/* Null past the last one. A failed run has at least one error. */
SPVSLIM_API const SpvslimDiagnostic *spvslim_result_diagnostic(const SpvslimResult *result,
                                                               size_t index);

/* Optimizing across stages */

/* Does what --next-stage does, with a copy of these bytes for the next stage's module. The name
 * stands for it in messages, and may be null. A second call replaces the first. */
SPVSLIM_API SpvslimStatus spvslim_options_set_next_stage(SpvslimOptions *options, const char *name,
                                                         const void *module, size_t size);

/* What a shader reads from the stage before it. */
typedef struct {
    const uint32_t *locations;
    size_t location_count;
    const uint32_t *built_ins; /* as SPIR-V numbers them */
    size_t built_in_count;
} SpvslimLiveSet;

/* With --live-inputs, those of the module that the optimizer made, ascending. Otherwise null. */
SPVSLIM_API const SpvslimLiveSet *spvslim_result_live_inputs(const SpvslimResult *result);

/* Adds the pass --eliminate-dead-output-stores, with this set. */
SPVSLIM_API SpvslimStatus spvslim_options_add_live_outputs(SpvslimOptions *options,
                                                           const SpvslimLiveSet *live);

/* Parsed modules. These two structs will not grow. */

typedef enum {
    SPVSLIM_NO_NUMBER = 0,
    SPVSLIM_UNSIGNED = 1,
    SPVSLIM_SIGNED = 2,
    SPVSLIM_FLOAT = 3
} SpvslimNumberKind;

typedef struct {
    const char *kind;            /* as SPIR-V's grammar calls it, such as "IdRef"; or "Unknown" */
    uint16_t offset, word_count; /* within the instruction's words */

    /* Of a literal number */
    SpvslimNumberKind number_kind;
    uint32_t number_width;      /* in bits */
    const char *float_encoding; /* such as "BFloat16KHR"; null for IEEE 754 */
} SpvslimOperand;

typedef struct {
    const uint32_t *words;
    uint16_t word_count, opcode;
    uint32_t type_id, result_id; /* 0 where it has none */
    const char *extended_set;    /* such as "GLSL.std.450"; null for a core instruction */

    /* The result type and the result id are among them. */
    const SpvslimOperand *operands;
    uint16_t operand_count;
} SpvslimInstruction;

/* What spvslim_parse found. Null past the last one. */
SPVSLIM_API const SpvslimInstruction *spvslim_result_instruction(const SpvslimResult *result,
                                                                 size_t index);

/* Such as "OpLoad"; null if the grammar has no such opcode. */
SPVSLIM_API const char *spvslim_opcode_name(uint32_t opcode);

#ifdef __cplusplus
}
#endif

#endif
