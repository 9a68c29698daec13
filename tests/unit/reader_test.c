/* The reader gives the same with and without its shortcuts, when a small module gets one more
 * instruction, of any opcode with seeded random operands, or has any one word changed. */
#include "fixture.h"
#include "ir/audit.h"
#include "ir/binary.h"
#include "unit.h"

enum { HEADER_BOUND = 3, FREE_ID = 14, LONGEST = 9 };

/* Those with a shortcut of their own get the most trials. */
enum { MANY_TRIALS = 1500, FEW_TRIALS = 40 };

static const char host[] = "OpCapability Shader\n"
                           "%1 = OpExtInstImport \"GLSL.std.450\"\n"
                           "%2 = OpExtInstImport \"OpenCL.std\"\n"
                           "OpName %1 \"name\"\n"
                           "OpDecorate %1 Block\n"
                           "%3 = OpTypeFloat 32\n"
                           "%4 = OpTypeInt 64 0\n"
                           "%5 = OpTypeVector %3 2\n"
                           "%6 = OpTypeFunction %3\n"
                           "%9 = OpConstant %3 1\n"
                           "%7 = OpFunction %3 None %6\n"
                           "%8 = OpLabel\n"
                           "%10 = OpExtInst %3 %1 Sqrt %9\n"
                           "%11 = OpLoad %3 %9 Aligned 4\n"
                           "OpBranch %12\n"
                           "%12 = OpLabel\n"
                           "OpBranchConditional %11 %8 %13\n"
                           "%13 = OpLabel\n"
                           "OpReturn\n"
                           "OpFunctionEnd\n";

typedef struct {
    Context context;
    uint32_t random;
    Words host, words;
    Module *modules[2]; /* with shortcuts and without; null if it was refused */
    uint32_t opcode;
    unsigned accepted;
} Trials;

/* Enumerants and extended instructions with parameters or requirements, unknown ones, and text. */
static const uint32_t rare[] = {30, 33, 41, 76, 1000, 5300, 0x61616161, UINT32_MAX};

static uint32_t pick_word(Trials *trials)
{
    if (fixture_pick(&trials->random, 4) == 0)
        return rare[fixture_pick(&trials->random, COUNT_OF(rare))];
    return fixture_pick(&trials->random, FREE_ID + 2);
}

/* The host, with one more instruction. */
static Words pick_module(Trials *trials, Arena *arena)
{
    Words base = trials->host;
    uint32_t length = 1 + fixture_pick(&trials->random, LONGEST);
    uint32_t wanted = fixture_pick(&trials->random, base.count), at = SPIRV_HEADER_WORDS;
    uint32_t head = opcode_info(trials->opcode)->head_words;
    WordVec words = {0};

    while (at < wanted)
        at += base.items[at] >> 16;
    vec_append(arena, &words, &((Words){base.items, at}));
    vec_push(arena, &words, length << 16 | trials->opcode);
    for (uint32_t i = 1; i < length; i++) {
        bool is_good_result = i == head - 1 && fixture_pick(&trials->random, 8);
        vec_push(arena, &words, is_good_result ? FREE_ID : pick_word(trials));
    }
    vec_append(arena, &words, &((Words){base.items + at, base.count - at}));
    words.items[HEADER_BOUND] = FREE_ID + 1;
    return WORDS_OF(&words);
}

static void read_with_shortcuts(void *argument)
{
    Trials *trials = argument;

    trials->modules[0] = ir_read(&trials->context, trials->words.items, trials->words.count);
}

static void read_without_shortcuts(void *argument)
{
    Trials *trials = argument;

    trials->modules[1] =
        ir_read_without_shortcuts(&trials->context, trials->words.items, trials->words.count);
}

static void compare_readings(void *argument)
{
    Trials *trials = argument;
    Module **modules = trials->modules;

    modules[0] = modules[1] = NULL;
    context_protect(&trials->context, read_with_shortcuts, trials);
    context_protect(&trials->context, read_without_shortcuts, trials);
    if (!modules[0] && !modules[1])
        return;
    if (!modules[0] || !modules[1])
        context_fail(&trials->context, FAILURE_INTERNAL, "only one reading refuses it");
    ir_require(modules[0], modules[0]->has_unknown == modules[1]->has_unknown);
    ir_require(modules[0], words_equal(ir_write(modules[0], &modules[0]->scratch), trials->words));
    ir_audit(modules[0], modules[1]);
    trials->accepted++;
}

static void run_trial(Trials *trials, Words words)
{
    trials->words = words;
    context_init(&trials->context, NULL);
    if (context_protect(&trials->context, compare_readings, trials) != FAILURE_NONE)
        ck_abort_msg("opcode %u: %s", trials->opcode, trials->context.failure_message);
    context_release(&trials->context);
}

static unsigned trial_count(uint32_t opcode)
{
    bool has_shortcut = opcode <= OpCompositeInsert ||
                        (opcode >= OpSelectionMerge && opcode <= OpBranchConditional);

    if (!opcode_is_known(opcode))
        return 1;
    return has_shortcut ? MANY_TRIALS : FEW_TRIALS;
}

static void try_every_opcode(Module *module)
{
    Trials trials = {.host = ir_write(module, &module->scratch)};

    for (; trials.opcode < OPCODE_LIMIT; trials.opcode++)
        for (unsigned left = trial_count(trials.opcode); left > 0; left--)
            run_trial(&trials, pick_module(&trials, &module->scratch));
    ck_assert_uint_gt(trials.accepted, 10000);
}

static void try_every_word(Module *module)
{
    Words original = ir_write(module, &module->scratch);
    uint32_t *words = arena_copy(&module->scratch, original.items, original.count * sizeof *words);
    Trials trials = {0};

    for (uint32_t at = SPIRV_HEADER_WORDS; at < original.count; at++) {
        for (uint32_t value = 0; value <= FREE_ID + COUNT_OF(rare); value++) {
            words[at] = value <= FREE_ID ? value : rare[value - FREE_ID - 1];
            run_trial(&trials, (Words){words, original.count});
        }
        words[at] = original.items[at];
    }
    ck_assert_uint_gt(trials.accepted, 100);
}

START_TEST(a_changed_word_reads_the_same)
{
    ck_assert_int_eq(fixture_run(host, try_every_word, NULL), FAILURE_NONE);
}
END_TEST

START_TEST(an_added_instruction_reads_the_same)
{
    ck_assert_int_eq(fixture_run(host, try_every_opcode, NULL), FAILURE_NONE);
}
END_TEST

UNIT_SUITE(reader, a_changed_word_reads_the_same, an_added_instruction_reads_the_same)
