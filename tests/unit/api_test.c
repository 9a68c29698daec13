/* The promises of the public header. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "spvslim.h"
#include "unit.h"

static const char source[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint GLCompute %main \"main\"\n"
                             "OpExecutionMode %main LocalSize 1 1 1\n"
                             "OpName %main \"main\"\n"
                             "%void = OpTypeVoid\n"
                             "%signature = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %signature\n"
                             "%entry = OpLabel\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

enum { MODULE_WORDS = 39, NAME_WORDS = 4 };

typedef struct {
    uint32_t words[MODULE_WORDS];
} Shader;

static SpvslimResult *run_with(SpvslimTool tool, const char *flag, const void *input, size_t size)
{
    SpvslimOptions *options = spvslim_options_create(tool, NULL);

    ck_assert_int_eq(spvslim_options_set(options, flag), SPVSLIM_OK);
    SpvslimResult *result = spvslim_run(options, "a.spv", input, size);
    spvslim_options_destroy(options);
    return result;
}

static Shader assemble(void)
{
    SpvslimResult *result =
        run_with(SPVSLIM_ASSEMBLER, "--target-env=vulkan1.0", source, strlen(source));
    size_t count;
    const uint32_t *words = spvslim_result_words(result, &count);
    Shader shader;

    ck_assert_uint_eq(count, MODULE_WORDS);
    memcpy(&shader, words, sizeof shader);
    spvslim_result_destroy(result);
    return shader;
}

START_TEST(takes_bytes_at_any_alignment)
{
    Shader shader = assemble();
    _Alignas(uint32_t) char shifted[sizeof shader + 1];
    size_t count, size;

    memcpy(shifted + 1, &shader, sizeof shader);
    SpvslimResult *result =
        run_with(SPVSLIM_OPTIMIZER, "--strip-debug", shifted + 1, sizeof shader);
    ck_assert_ptr_eq(spvslim_result_words(result, &count),
                     spvslim_result_output(result, SPVSLIM_OUTPUT_MAIN, &size));
    ck_assert_uint_eq(count, MODULE_WORDS - NAME_WORDS);
    ck_assert_uint_eq(size, count * sizeof(uint32_t));
    ck_assert_ptr_null(spvslim_result_diagnostic(result, 0));
    ck_assert_ptr_null(spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL));
    ck_assert_ptr_null(spvslim_result_output(result, (SpvslimOutput)99, NULL));
    spvslim_result_destroy(result);
}

START_TEST(a_refusal_has_diagnostics_and_no_module)
{
    Shader shader = assemble();
    SpvslimResult *result =
        run_with(SPVSLIM_OPTIMIZER, "--require-stripped", &shader, sizeof shader);
    const SpvslimDiagnostic *diagnostic = spvslim_result_diagnostic(result, 0);

    ck_assert_int_eq(spvslim_result_status(result), SPVSLIM_REFUSED);
    ck_assert_ptr_null(spvslim_result_words(result, NULL));
    ck_assert_ptr_null(spvslim_result_output(result, SPVSLIM_OUTPUT_MAIN, NULL));
    ck_assert_int_eq(diagnostic->severity, SPVSLIM_ERROR);
    ck_assert_uint_eq(diagnostic->word_offset, 21);
    ck_assert_ptr_nonnull(
        strstr(spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL), diagnostic->message));
    ck_assert_ptr_null(spvslim_result_diagnostic(result, 1));
    spvslim_result_destroy(result);
}

START_TEST(flags_fail_with_a_status_and_a_reason)
{
    static const struct {
        const char *flag;
        SpvslimStatus status;
        const char *reason;
    } cases[] = {
        {"--strip-debgu", SPVSLIM_UNKNOWN_FLAG, "did you mean --strip-debug?"},
        {"", SPVSLIM_UNKNOWN_FLAG, "unknown flag"},
        {"--keep", SPVSLIM_MISSING_VALUE, "needs a value"},
        {"--keep=printf,", SPVSLIM_BAD_FLAG, "not a value"},
    };
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_eq(spvslim_options_set(options, cases[i].flag), cases[i].status);
        ck_assert_ptr_nonnull(strstr(spvslim_options_error(options), cases[i].reason));
    }
    ck_assert_int_eq(spvslim_options_set(options, "--keep=printf"), SPVSLIM_OK);
    ck_assert_str_eq(spvslim_options_error(options), "");
    spvslim_options_destroy(options);
}

typedef struct {
    int allowance, live;
} Budget;

static void *allocate_within_budget(void *user, size_t size)
{
    Budget *budget = user;

    if (budget->allowance-- <= 0)
        return NULL;
    budget->live++;
    return malloc(size);
}

static void release_to_budget(void *user, void *memory)
{
    ((Budget *)user)->live--;
    free(memory);
}

static SpvslimStatus strip_within(Budget *budget, const Shader *shader)
{
    SpvslimAllocator allocator = {allocate_within_budget, release_to_budget, budget};
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, &allocator);

    spvslim_options_set(options, "--strip-debug");
    spvslim_options_set(options, "--stats");
    SpvslimResult *result = spvslim_run(options, NULL, shader, sizeof *shader);
    SpvslimStatus status = spvslim_result_status(result);
    if (status != SPVSLIM_OK) {
        ck_assert_str_eq(spvslim_result_diagnostic(result, 0)->message, "out of memory");
        ck_assert_ptr_nonnull(spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL));
        ck_assert_ptr_null(spvslim_result_words(result, NULL));
    }
    spvslim_options_destroy(options);
    spvslim_result_destroy(result);
    return status;
}

START_TEST(every_allocation_may_fail)
{
    Shader shader = assemble();
    SpvslimStatus status = SPVSLIM_OUT_OF_MEMORY;
    int allowance = 0;

    while (status == SPVSLIM_OUT_OF_MEMORY) {
        Budget budget = {allowance++};
        status = strip_within(&budget, &shader);
        ck_assert_int_eq(budget.live, 0);
    }
    ck_assert_int_eq(status, SPVSLIM_OK);
    ck_assert_int_gt(allowance, 4);
}

typedef struct {
    pthread_t thread;
    const SpvslimOptions *options;
    const Shader *shader;
    size_t words;
} Worker;

enum { ROUNDS = 50 };

static void *strip_repeatedly(void *argument)
{
    Worker *worker = argument;

    for (int round = 0; round < ROUNDS; round++) {
        SpvslimResult *result = spvslim_run(worker->options, NULL, worker->shader, sizeof(Shader));
        size_t count;
        spvslim_result_words(result, &count);
        worker->words += count;
        spvslim_result_destroy(result);
    }
    return NULL;
}

START_TEST(threads_share_options)
{
    Shader shader = assemble();
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
    Worker workers[4];

    spvslim_options_set(options, "--strip-debug");
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (Worker){.options = options, .shader = &shader};
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, strip_repeatedly, &workers[i]),
                         0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        ck_assert_uint_eq(workers[i].words, (size_t)ROUNDS * (MODULE_WORDS - NAME_WORDS));
    }
    spvslim_options_destroy(options);
}

static const char vertex_source[] = "OpCapability Shader OpMemoryModel Logical GLSL450\n"
                                    "OpEntryPoint Vertex %main \"main\" %in %out\n"
                                    "OpDecorate %in Location 3 OpDecorate %out Location 3\n"
                                    "%void = OpTypeVoid %signature = OpTypeFunction %void\n"
                                    "%float = OpTypeFloat 32\n"
                                    "%to_in = OpTypePointer Input %float\n"
                                    "%to_out = OpTypePointer Output %float\n"
                                    "%in = OpVariable %to_in Input\n"
                                    "%out = OpVariable %to_out Output\n"
                                    "%main = OpFunction %void None %signature %entry = OpLabel\n"
                                    "%value = OpLoad %float %in OpStore %out %value\n"
                                    "OpReturn OpFunctionEnd\n";

static size_t words_left(const SpvslimLiveSet *live, const uint32_t *words, size_t count)
{
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);

    ck_assert_int_eq(spvslim_options_add_live_outputs(options, live), SPVSLIM_OK);
    SpvslimResult *result = spvslim_run(options, NULL, words, count * sizeof *words);
    ck_assert_ptr_nonnull(spvslim_result_words(result, &count));
    ck_assert_ptr_null(spvslim_result_live_inputs(result));
    spvslim_result_destroy(result);
    spvslim_options_destroy(options);
    return count;
}

START_TEST(live_sets_are_given_and_taken)
{
    enum { STORE_WORDS = 3 };
    SpvslimResult *module =
        run_with(SPVSLIM_ASSEMBLER, "--target-env=vulkan1.0", vertex_source, strlen(vertex_source));
    size_t count;
    const uint32_t *words = spvslim_result_words(module, &count);
    SpvslimResult *result =
        run_with(SPVSLIM_OPTIMIZER, "--live-inputs", words, count * sizeof *words);
    const SpvslimLiveSet *live = spvslim_result_live_inputs(result);

    ck_assert(live->location_count == 1 && live->locations[0] == 3 && live->built_in_count == 0);
    ck_assert_uint_eq(words_left(live, words, count), count);
    ck_assert_uint_eq(words_left(&(SpvslimLiveSet){0}, words, count), count - STORE_WORDS);
    spvslim_result_destroy(result);
    spvslim_result_destroy(module);
}
END_TEST

START_TEST(parsing_describes_each_operand)
{
    static const char numbers[] = "%7 = OpTypeFloat 16 BFloat16KHR\n"
                                  "%9000 = OpTypeInt 64 1\n"
                                  "%3 = OpConstant %7 1\n"
                                  "%4 = OpConstant %9000 -1\n";
    SpvslimResult *module =
        run_with(SPVSLIM_ASSEMBLER, "--preserve-numeric-ids", numbers, strlen(numbers));
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_DISASSEMBLER, NULL);
    size_t size;
    const void *bytes = spvslim_result_output(module, SPVSLIM_OUTPUT_MAIN, &size);
    SpvslimResult *parsed = spvslim_parse(options, NULL, bytes, size);
    const SpvslimInstruction *narrow = spvslim_result_instruction(parsed, 2);
    const SpvslimInstruction *wide = spvslim_result_instruction(parsed, 3);

    ck_assert_str_eq(narrow->operands[2].float_encoding, "BFloat16KHR");
    ck_assert_str_eq(spvslim_opcode_name(wide->opcode), "OpConstant");
    ck_assert(wide->type_id == 9000 && wide->words[1] == 9000 && wide->operand_count == 3);
    ck_assert_str_eq(wide->operands[1].kind, "IdResult");
    ck_assert(wide->operands[2].offset == 3 && wide->operands[2].word_count == 2);
    ck_assert(wide->operands[2].number_kind == SPVSLIM_SIGNED &&
              wide->operands[2].number_width == 64);
    ck_assert_ptr_null(spvslim_result_instruction(parsed, 4));
    ck_assert_ptr_null(spvslim_opcode_name(0xFFFF));
    spvslim_result_destroy(parsed);
    spvslim_result_destroy(module);
    spvslim_options_destroy(options);
}
END_TEST

START_TEST(a_conflict_names_its_input)
{
    Shader shader = assemble();
    const SpvslimInput inputs[] = {{"a.spv", &shader, sizeof shader},
                                   {NULL, &shader, sizeof shader}};
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_LINKER, NULL);
    SpvslimResult *both = spvslim_link(options, NULL, inputs, COUNT_OF(inputs));
    SpvslimResult *none = spvslim_link(options, NULL, NULL, 0);
    SpvslimResult *alone = spvslim_run(options, NULL, &shader, sizeof shader);

    ck_assert_str_eq(spvslim_result_diagnostic(both, 0)->input, "<input 2>");
    ck_assert_int_eq(spvslim_result_status(none), SPVSLIM_REFUSED);
    ck_assert_int_eq(spvslim_result_status(alone), SPVSLIM_OK);
    spvslim_result_destroy(alone);
    spvslim_result_destroy(none);
    spvslim_result_destroy(both);
    spvslim_options_destroy(options);
}
END_TEST

UNIT_SUITE(api, parsing_describes_each_operand, a_conflict_names_its_input,
           live_sets_are_given_and_taken, takes_bytes_at_any_alignment,
           a_refusal_has_diagnostics_and_no_module, flags_fail_with_a_status_and_a_reason,
           every_allocation_may_fail, threads_share_options)
