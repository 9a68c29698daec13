/* Rechecking the suspects gives the full validator's verdict, after seeded random edits to the
 * module of every text test. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <glob.h>
#include <stdio.h>

#include "ir/binary.h"
#include "ir/ir.h"
#include "text/text.h"
#include "unit.h"
#include "val/val.h"

enum { TRIALS_PER_MODULE = 300, MOST_EDITS = 3, LARGEST_FILE = 1 << 16 };

typedef struct {
    Context context;
    char source[LARGEST_FILE];
    ValOptions options;
    Words words;
    Module *module;
    uint32_t random;
    unsigned valid, invalid, disagreements;
} Trials;

static uint32_t pick(Trials *trials, uint32_t limit)
{
    trials->random = trials->random * 1664525U + 1013904223U;
    return (trials->random >> 8) % MAX(limit, 1);
}

static Inst *pick_inst(Trials *trials)
{
    uint32_t order = 1 + pick(trials, ir_number_instructions(trials->module));
    Inst *inst = ir_next(trials->module->heads);

    while (inst->order != order)
        inst = ir_next(inst);
    return inst;
}

/* The editing API does not let these stand just anywhere. */
static bool is_structure(const Inst *inst)
{
    return inst->opcode == OpLabel || inst->opcode == OpFunction || inst->opcode == OpFunctionEnd;
}

static void set_random_operand(Trials *trials, Inst *inst, const Inst *other)
{
    uint32_t index = pick(trials, inst->count);

    if (inst->count && kind_is_id(inst->kinds[index]) && other->id && inst->ext_set == ExtSetNone)
        ir_set_operand(trials->module, inst, index, other->id);
    else if (inst->count && inst->kinds[index] == KindLiteralInteger && inst->opcode != OpTypeInt &&
             inst->opcode != OpTypeFloat)
        ir_set_operand(trials->module, inst, index, pick(trials, 5));
}

static void edit(Trials *trials)
{
    static const Decoration plain[] = {DecorationRelaxedPrecision, DecorationNoContraction,
                                       DecorationBlock, DecorationFlat, DecorationNoSignedWrap};
    enum { SET_OPERAND, SET_TYPE, REPLACE, MOVE, CLONE, CLONE_NEARBY, DECORATE, MOVE_BLOCK, KINDS };
    Module *module = trials->module;
    Inst *inst = pick_inst(trials);
    Inst *other = pick_inst(trials);
    Cursor cursor = ir_after(module, other);
    uint32_t kind = pick(trials, KINDS + 2);

    if (kind == SET_OPERAND) {
        set_random_operand(trials, inst, other);
    } else if (kind == SET_TYPE && inst->type->id && other->type->id) {
        ir_set_type(module, inst, other->type);
    } else if (kind == REPLACE && inst->type->id && other->type->id) {
        ir_replace_uses(module, inst, other);
    } else if (kind == MOVE && !is_structure(inst)) {
        ir_move(&cursor, inst);
    } else if ((kind == CLONE || kind == CLONE_NEARBY) && !is_structure(inst)) {
        cursor = kind == CLONE ? cursor : ir_after(module, inst);
        ir_clone(&cursor, inst, NULL);
    } else if (kind == DECORATE && inst->id) {
        ir_decorate(module, inst, NO_MEMBER, plain[pick(trials, COUNT_OF(plain))], NO_WORDS);
    } else if (kind == MOVE_BLOCK && ir_is_in_block(inst) && ir_is_in_block(other)) {
        ir_move_block(module, inst->block, other->block);
    } else if (kind >= KINDS && !is_structure(inst) && !ir_has_strong_use(module, inst)) {
        ir_erase(module, inst);
    }
}

static void run_trial(void *argument)
{
    Trials *trials = argument;

    trials->module = ir_read(&trials->context, trials->words.items, trials->words.count);
    for (uint32_t edits = 1 + pick(trials, MOST_EDITS); edits > 0; edits--)
        edit(trials);

    bool quick = val_revalidate(trials->module, &trials->options);
    bool usual = val_validate(trials->module, &trials->options);
    ValOptions thorough = trials->options;
    thorough.takes_no_shortcuts = true;
    bool full = val_validate(trials->module, &thorough);
    if ((quick || usual) && !full)
        fprintf(stderr, "missed: %s\n", vec_last(&trials->context.diagnostics)->message);
    trials->disagreements += quick != full || usual != full;
    *(full ? &trials->valid : &trials->invalid) += 1;
    ir_module_destroy(trials->module);
}

/* A module that is valid only under flags of its own is left out. */
static void run_trials(void *argument)
{
    Trials *trials = argument;
    char name[sizeof environments[0].name] = "";

    sscanf(strstr(trials->source, "; ENV:"), "; ENV: %19s", name);
    const AssemblyOptions assembly = {environment_by_name(name), false};
    trials->options = val_default_options();
    trials->options.environment = assembly.environment;
    trials->options.max_errors = 1;
    trials->words =
        text_assemble(&trials->context, trials->source, strlen(trials->source), &assembly);
    if (!val_validate(ir_read(&trials->context, trials->words.items, trials->words.count),
                      &trials->options))
        return;
    for (unsigned trial = 0; trial < TRIALS_PER_MODULE; trial++)
        context_protect(&trials->context, run_trial, trials);
}

START_TEST(the_verdict_is_that_of_the_full_validator)
{
    static Trials trials;
    glob_t paths;

    ck_assert_int_eq(glob("tests/cases/*/*/*.spvasm", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *file = fopen(paths.gl_pathv[i], "r");
        ck_assert_ptr_nonnull(file);
        trials.source[fread(trials.source, 1, sizeof trials.source - 1, file)] = '\0';
        fclose(file);
        trials.random = 0;
        context_init(&trials.context, NULL);
        context_protect(&trials.context, run_trials, &trials);
        context_release(&trials.context);
        ck_assert_msg(trials.disagreements == 0, "%s", paths.gl_pathv[i]);
    }
    globfree(&paths);
    ck_assert_uint_gt(MIN(trials.valid, trials.invalid), 1000);
}
END_TEST

UNIT_SUITE(revalidate, the_verdict_is_that_of_the_full_validator)
