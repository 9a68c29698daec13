/* What must hold for any input. Memory errors and hangs are for the driver to notice. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>

#include "../../cli/command.h"
#include "fuzz.h"
#include "ir/audit.h"
#include "ir/binary.h"
#include "passes/pass.h"
#include "val/val.h"

/* Runs */

typedef struct {
    Trial *trial;
    SpvslimOptions *options;
} Run;

static Run run_of(Trial *trial, SpvslimTool tool)
{
    trial->flags = text_create(trial->flags.arena);
    return (Run){trial, spvslim_options_create(tool, NULL)};
}

static void set(Run run, const char *flag)
{
    if (spvslim_options_set(run.options, flag) == SPVSLIM_OK)
        text_printf(&run.trial->flags, " %s", flag);
}

static void expect(Trial *trial, bool holds, const char *problem, const char *detail)
{
    if (!holds)
        text_printf(&trial->finding, "%s, with%s\n%s\n", problem, trial->flags.chars,
                    detail ? detail : "");
}

static const char *messages_of(const SpvslimResult *result)
{
    return spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL);
}

static bool is_ok(const SpvslimResult *result)
{
    return spvslim_result_status(result) == SPVSLIM_OK;
}

static SpvslimResult *judge(Run run, SpvslimResult *result)
{
    spvslim_options_destroy(run.options);
    expect(run.trial, is_ok(result) || spvslim_result_diagnostic(result, 0), "a silent failure",
           "");
    expect(run.trial, spvslim_result_status(result) <= SPVSLIM_OVER_LIMIT, "a fault",
           messages_of(result));
    return result;
}

static SpvslimResult *finish(Run run, const void *data, size_t size)
{
    return judge(run, spvslim_run(run.options, "input", data, size));
}

/* Flags */

static void toss_flag(void *argument, const SpvslimFlag *flag)
{
    const Run *run = argument;

    if (!flag->value && random_one_in(&run->trial->random, 6))
        set(*run, arena_printf(run->trial->flags.arena, "--%s", flag->name));
}

static Run run_with_any_flags(Trial *trial, SpvslimTool tool)
{
    Run run = run_of(trial, tool);

    spvslim_list_flags(tool, toss_flag, &run);
    return run;
}

static void set_environment(Run run)
{
    static const char *const usual[] = {"spv1.6", "spv1.6", "vulkan1.3"};
    static const char *const waivers[] = {"--relax-logical-pointer", "--relax-struct-store",
                                          "--before-hlsl-legalization", "--skip-block-layout"};
    Random *random = &run.trial->random;
    const char *name = random_one_in(random, 4)
                           ? environments[random_below(random, environment_count)].name
                           : RANDOM_ITEM(random, usual);

    set(run, arena_printf(run.trial->flags.arena, "--target-env=%s", name));
    if (random_one_in(random, 8))
        set(run, RANDOM_ITEM(random, waivers));
}

static const Pass *add_any_pass(Run run)
{
    static const char *const arguments[] = {"0",      "2",        "1",          "add",
                                            "remove", "0:1",      "1:0",        "0:2.5",
                                            "main",   "variants", "UBO:scalar", "Params:std140"};
    Random *random = &run.trial->random;
    Arena *arena = run.trial->flags.arena;
    const Pass *pass = &pass_table[random_below(random, pass_count)];

    if (pass->argument)
        set(run, arena_printf(arena, "--%s=%s", pass->name, RANDOM_ITEM(random, arguments)));
    else
        set(run, arena_printf(arena, "%s%s", pass->name[0] == 'O' ? "-" : "--", pass->name));
    return pass;
}

static void add_passes(Run run)
{
    static const char *const recipes[] = {"-O", "-O1", "-Os", "--ship"};
    static const char *const extras[] = {"--reflect",           "--stats",
                                         "--preserve-bindings", "--preserve-interface",
                                         "--keep=printf",       "--keep=interface-names",
                                         "--validate-after-all"};
    Random *random = &run.trial->random;
    uint32_t passes = random_one_in(random, 2) ? 0 : 1 + random_below(random, 4);

    for (uint32_t i = 0; i < passes; i++)
        add_any_pass(run);
    if (passes == 0 || random_one_in(random, 4))
        set(run, RANDOM_ITEM(random, recipes));
    if (random_one_in(random, 3))
        set(run, RANDOM_ITEM(random, extras));
}

/* Targets */

static Words instructions_of(const void *module, size_t size)
{
    return (Words){(const uint32_t *)module + SPIRV_HEADER_WORDS,
                   (uint32_t)(size / sizeof(uint32_t) - SPIRV_HEADER_WORDS)};
}

/* Through text and back, the instructions stay word for word. */
static void check_text_round_trip(Trial *trial, const uint32_t *module, size_t size)
{
    Run run = run_of(trial, SPVSLIM_DISASSEMBLER);
    size_t length, count;

    set(run, "--raw-id");
    SpvslimResult *text = finish(run, module, size);
    const char *chars = spvslim_result_output(text, SPVSLIM_OUTPUT_MAIN, &length);
    if (chars && module[0] == SPIRV_MAGIC) {
        run = run_of(trial, SPVSLIM_ASSEMBLER);
        set(run, "--preserve-numeric-ids");
        SpvslimResult *back = finish(run, chars, length);
        const uint32_t *words = spvslim_result_words(back, &count);
        expect(trial,
               !words || words_equal(instructions_of(words, count * sizeof *words),
                                     instructions_of(module, size)),
               "the text stands for other instructions", "");
        spvslim_result_destroy(back);
    }
    spvslim_result_destroy(text);
}

/* Reading and writing changes no byte, and whatever is read can be shown. */
static void check_binary(Trial *trial)
{
    Run run = run_of(trial, SPVSLIM_OPTIMIZER);
    size_t size;

    set(run, "--skip-validation");
    set(run, "--max-id-bound=4294967295");
    SpvslimResult *result = finish(run, trial->data, trial->size);
    const uint32_t *copy = spvslim_result_output(result, SPVSLIM_OUTPUT_MAIN, &size);
    if (copy && (trial->data[0] == 0x03 || trial->data[0] == 0x07)) {
        expect(trial, size == trial->size && memcmp(copy, trial->data, size) == 0,
               "the copy differs", "");
        check_text_round_trip(trial, copy, size);
        spvslim_result_destroy(finish(run_with_any_flags(trial, SPVSLIM_DISASSEMBLER), copy, size));
    }
    spvslim_result_destroy(result);
}

static void check_hex(Trial *trial)
{
    Run run = run_of(trial, SPVSLIM_OPTIMIZER);

    set(run, "--skip-validation");
    spvslim_result_destroy(finish(run, trial->data, trial->size));
}

static void check_assembly(Trial *trial)
{
    SpvslimResult *result =
        finish(run_with_any_flags(trial, SPVSLIM_ASSEMBLER), trial->data, trial->size);
    size_t count;
    const uint32_t *words = spvslim_result_words(result, &count);

    if (words)
        check_text_round_trip(trial, words, count * sizeof *words);
    spvslim_result_destroy(result);
}

typedef struct {
    Command command;
    char *arguments[3];
} CommandLine;

static void parse_command_line(void *argument)
{
    CommandLine *line = argument;

    command_parse(&line->command, line->arguments);
}

/* The input is an -Oconfig file. Parsing it opens no other, and writes nothing. */
static void check_flags(Trial *trial)
{
    static const Program program = {.name = "spvslim", .tool = SPVSLIM_OPTIMIZER};
    static const uint32_t module[] = {SPIRV_MAGIC,
                                      SPIRV_VERSION(1, 0),
                                      0,
                                      3,
                                      0,
                                      2 << 16 | OpCapability,
                                      CapabilityShader,
                                      2 << 16 | OpCapability,
                                      CapabilityLinkage,
                                      3 << 16 | OpMemoryModel,
                                      AddressingModelLogical,
                                      MemoryModelGLSL450,
                                      4 << 16 | OpDecorate,
                                      2,
                                      DecorationSpecId,
                                      0,
                                      3 << 16 | OpTypeFloat,
                                      1,
                                      32,
                                      4 << 16 | OpSpecConstant,
                                      1,
                                      2,
                                      0};
    Arena *arena = trial->flags.arena;
    FILE *file = tmpfile();

    if (!file || fwrite(trial->data, 1, trial->size, file) != trial->size || fflush(file))
        abort();
    Run run = run_of(trial, SPVSLIM_OPTIMIZER);
    CommandLine line = {{&program, arena, run.options},
                        {"spvslim", arena_printf(arena, "-Oconfig=/dev/fd/%d", fileno(file))}};
    if (context_protect(arena->context, parse_command_line, &line) != FAILURE_NONE)
        expect(trial, arena->context->failure_message[0], "a silent failure", "");
    fclose(file);
    spvslim_result_destroy(finish(run, module, sizeof module));
}

typedef struct {
    Context context;
    Words words;
    ValOptions options;
    Module *modules[2]; /* with shortcuts and without */
    bool is_valid[2];
} Twins;

static void read_twin(void *argument)
{
    Twins *twins = argument;
    bool without = twins->options.takes_no_shortcuts;

    twins->modules[without] = (without ? ir_read_without_shortcuts : ir_read)(
        &twins->context, twins->words.items, twins->words.count);
    if (without && twins->modules[0])
        ir_audit(twins->modules[0], twins->modules[1]);
    twins->is_valid[without] = val_validate(twins->modules[without], &twins->options);
}

/* The reader and the validator come to the same without their shortcuts. */
static void check_shortcuts(Trial *trial)
{
    static const char *const names[] = {"spv1.6", "vulkan1.3"};
    Twins twins = {.options = val_default_options()};
    Failure failures[2];

    context_init(&twins.context, NULL);
    twins.words = (Words){arena_copy(trial->flags.arena, trial->data, trial->size),
                          (uint32_t)(trial->size / sizeof(uint32_t))};
    twins.options.environment = environment_by_name(RANDOM_ITEM(&trial->random, names));
    twins.options.max_errors = 1;
    for (int without = 0; without < 2; without++) {
        twins.options.takes_no_shortcuts = without;
        failures[without] = context_protect(&twins.context, read_twin, &twins);
    }
    expect(trial, failures[0] == failures[1] && twins.is_valid[0] == twins.is_valid[1],
           "a shortcut changes the verdict", twins.context.failure_message);
    context_release(&twins.context);
}

static void check_validator(Trial *trial)
{
    Run run = random_one_in(&trial->random, 4) ? run_with_any_flags(trial, SPVSLIM_VALIDATOR)
                                               : run_of(trial, SPVSLIM_VALIDATOR);

    set_environment(run);
    spvslim_result_destroy(finish(run, trial->data, trial->size));
    check_shortcuts(trial);
}

/* Two outputs in one place have no meaning, but only Vulkan's rules say so. */
static bool has_overlapping_outputs(Trial *trial)
{
    Run run = {trial, spvslim_options_create(SPVSLIM_VALIDATOR, NULL)};

    spvslim_options_set(run.options, "--target-env=vulkan1.3");
    SpvslimResult *result = finish(run, trial->data, trial->size);
    bool has = !is_ok(result) && (strstr(messages_of(result), "OpEntryPoint-08722") ||
                                  strstr(messages_of(result), "OpEntryPoint-09659"));
    spvslim_result_destroy(result);
    return has;
}

/* No pass has a fault, and none changes what a valid module does. */
static void check_pipeline(Trial *trial)
{
    Run run = run_of(trial, SPVSLIM_OPTIMIZER);

    set_environment(run);
    add_passes(run);
    set(run, "--verify");
    SpvslimResult *result = finish(run, trial->data, trial->size);
    expect(trial,
           spvslim_result_verdict(result) != SPVSLIM_DIFFERENT || has_overlapping_outputs(trial),
           "a wrong result", messages_of(result));
    spvslim_result_destroy(result);
}

/* An invalid module may be refused, but is never taken for a fault of ours. */
static void check_unvalidated(Trial *trial)
{
    Run run = run_of(trial, SPVSLIM_OPTIMIZER);

    set(run, "--skip-validation");
    add_passes(run);
    spvslim_result_destroy(finish(run, trial->data, trial->size));
}

/* Now and then a module is linked with itself, so that everything clashes. */
static void check_linker(Trial *trial)
{
    const Sample whole = {(uint8_t *)trial->data, trial->size};
    Sample first = whole, second = whole;

    if (sample_is_valid(&whole) && !random_one_in(&trial->random, 8)) {
        first = half_of(trial, HALF_THAT_IMPORTS);
        second = half_of(trial, HALF_THAT_EXPORTS);
        if (second.size && random_one_in(&trial->random, 2))
            mutate_valid_module(&second, &trial->random);
    }

    const SpvslimInput inputs[] = {{"first", first.data, first.size},
                                   {"second", second.data, second.size}};
    Run run = run_with_any_flags(trial, SPVSLIM_LINKER);
    set_environment(run);
    spvslim_result_destroy(judge(run, spvslim_link(run.options, NULL, inputs, COUNT_OF(inputs))));
}

const Target *target_by_name(const char *name)
{
    static const Target targets[] = {
        {"binary", check_binary, mutate_module},
        {"hex", check_hex, mutate_text, true},
        {"assembly", check_assembly, mutate_text, true},
        {"flags", check_flags, mutate_text, true},
        {"validator", check_validator, mutate_module},
        {"pipeline", check_pipeline, mutate_valid_module},
        {"unvalidated", check_unvalidated, mutate_sound_module},
        {"linker", check_linker, mutate_valid_module},
    };

    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}

static Trial start_trial(Context *context, const uint8_t *data, size_t size)
{
    uint32_t seed = 0;

    if (size >= SPIRV_HEADER_WORDS * sizeof seed)
        memcpy(&seed, data + WORD_GENERATOR * sizeof seed, sizeof seed);
    context_init(context, NULL);
    return (Trial){data, size, {seed}, text_create(&context->arena), text_create(&context->arena)};
}

bool target_holds(const Target *target, const uint8_t *data, size_t size)
{
    Context context;
    Trial trial = start_trial(&context, data, size);

    target->check(&trial);
    fputs(trial.finding.chars, stderr);
    context_release(&context);
    return trial.finding.length == 0;
}

typedef struct {
    Context context;
    const Sample *sample;
} Reading;

static void require_sound(void *argument)
{
    Reading *reading = argument;
    const Sample *sample = reading->sample;
    ValOptions options = val_default_options();
    Module *module =
        ir_read(&reading->context, (const void *)sample->data, sample->size / sizeof(uint32_t));

    options.max_errors = 1;
    if (!val_validate_structure(module, &options))
        context_abandon(&reading->context, FAILURE_REFUSED);
}

bool sample_is_sound(const Sample *sample)
{
    Reading reading = {.sample = sample};

    context_init(&reading.context, NULL);
    Failure failure = context_protect(&reading.context, require_sound, &reading);
    context_release(&reading.context);
    return failure == FAILURE_NONE;
}

bool sample_is_valid(const Sample *sample)
{
    Context context;
    Trial trial = start_trial(&context, sample->data, sample->size);
    Run run = run_of(&trial, SPVSLIM_VALIDATOR);

    set_environment(run);
    set(run, "--max-errors=1");
    SpvslimResult *result = finish(run, sample->data, sample->size);
    bool is_valid = is_ok(result);
    spvslim_result_destroy(result);
    context_release(&context);
    return is_valid;
}
