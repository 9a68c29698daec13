/* Rechecking the suspects gives the full validator's verdict, after seeded random edits to the
 * module of every text test, and after a few chosen ones. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <glob.h>
#include <stdio.h>

#include "fixture.h"
#include "ir/audit.h"
#include "ir/binary.h"
#include "ir/ir.h"
#include "text/text.h"
#include "unit.h"
#include "val/val.h"

enum { TRIALS_PER_MODULE = 300, MOST_ROUNDS = 4, MOST_EDITS = 3, LARGEST_FILE = 1 << 16 };

typedef struct {
    Context context;
    char source[LARGEST_FILE];
    ValOptions options;
    Words words;
    Module *module;
    uint32_t random;
    bool is_valid;
    unsigned valid, invalid, disagreements;
} Trials;

static uint32_t pick(Trials *trials, uint32_t limit)
{
    return fixture_pick(&trials->random, limit);
}

static Inst *pick_inst(Trials *trials)
{
    uint32_t order = 1 + pick(trials, ir_number_instructions(trials->module));
    Inst *inst = ir_next(trials->module->heads);

    while (inst->order < order && ir_next(inst)->section != SECTION_END)
        inst = ir_next(inst);
    return inst;
}

/* The editing API does not let these stand just anywhere. */
static bool is_structure(const Inst *inst)
{
    return inst->opcode == OpLabel || inst->opcode == OpFunction || inst->opcode == OpFunctionEnd;
}

/* The literals of its constants were decoded by it, so it must stay as it is. */
static bool is_number_type(const Inst *inst)
{
    return inst->opcode == OpTypeInt || inst->opcode == OpTypeFloat;
}

/* One of the same opcode or type, if a few tries find one: most other edits are plainly wrong. */
static Inst *pick_like(Trials *trials, const Inst *model)
{
    Inst *inst = pick_inst(trials);

    for (unsigned tries = pick(trials, 2) ? 16 : 0; tries > 0; tries--) {
        if (inst != model &&
            (model->type->id ? inst->type == model->type : inst->opcode == model->opcode))
            break;
        inst = pick_inst(trials);
    }
    return inst;
}

/* An edit does nothing where the editing API would not allow it. */
typedef void Edit(Trials *trials, Inst *inst);

static void set_operand(Trials *trials, Inst *inst)
{
    uint32_t index = pick(trials, inst->count);

    if (!inst->count)
        return;
    if (kind_is_id(inst->kinds[index]) && !(inst->ext_set != ExtSetNone && index == EXT_INST_SET)) {
        const Inst *other = pick_like(trials, ir_operand(trials->module, inst, index));
        if (other->id)
            ir_set_operand(trials->module, inst, index, other->id);
    } else if (inst->kinds[index] == KindLiteralInteger && !is_number_type(inst)) {
        ir_set_operand(trials->module, inst, index, pick(trials, 5));
    }
}

static void set_type(Trials *trials, Inst *inst)
{
    const Inst *other = pick_inst(trials);
    bool sizes_a_literal = inst->opcode == OpConstant || inst->opcode == OpSpecConstant;

    if (inst->type->id && other->type->id && !sizes_a_literal)
        ir_set_type(trials->module, inst, other->type);
}

static void replace_uses(Trials *trials, Inst *inst)
{
    Inst *other = pick_like(trials, inst);

    if (inst->type->id && other->type->id)
        ir_replace_uses(trials->module, inst, other);
}

static void move(Trials *trials, Inst *inst)
{
    Cursor cursor = ir_after(trials->module, pick_inst(trials));

    if (!is_structure(inst))
        ir_move(&cursor, inst);
}

static void copy(Trials *trials, Inst *inst)
{
    Cursor cursor = ir_after(trials->module, pick(trials, 2) ? pick_inst(trials) : inst);

    if (is_structure(inst))
        return;
    if (pick(trials, 2))
        ir_clone(&cursor, inst, NULL);
    else
        ir_emit(&cursor, inst->opcode, inst->type, ir_words_from(inst, 0));
}

static void rewrite(Trials *trials, Inst *inst)
{
    Inst *other = pick_like(trials, inst);

    if (is_structure(inst) || is_structure(other) || is_number_type(inst) ||
        inst->opcode == OpExtInstImport)
        return;
    if (inst->type->id && pick(trials, 2))
        ir_rewrite(trials->module, inst, OpUndef, NO_WORDS);
    else if (inst->sort == other->sort &&
             ir_word_count(inst) - inst->count == ir_word_count(other) - other->count)
        ir_rewrite(trials->module, inst, other->opcode, ir_words_from(other, 0));
}

static void decorate(Trials *trials, Inst *inst)
{
    static const Decoration plain[] = {
        DecorationRelaxedPrecision, DecorationNoContraction, DecorationBlock, DecorationFlat,
        DecorationNoSignedWrap,     DecorationRestrict};

    if (inst->id)
        ir_decorate(trials->module, inst, NO_MEMBER, plain[pick(trials, COUNT_OF(plain))],
                    NO_WORDS);
}

static void specialize(Trials *trials, Inst *inst)
{
    Module *module = trials->module;

    for (unsigned tries = 16; tries > 0 && !opcode_is(inst->opcode, FAMILY_CONSTANT); tries--)
        inst = pick_inst(trials);
    if (!opcode_is(inst->opcode, FAMILY_CONSTANT) || inst->type->opcode != OpTypeInt ||
        !type_is(inst->type, T_32))
        return;
    ir_rewrite(module, inst, pick(trials, 8) ? OpConstant : OpSpecConstant,
               WORDS(pick(trials, 2) ? pick(trials, 6) : 1U << pick(trials, 32)));
    ir_for_each_decoration (decor, module, inst, NO_MEMBER)
        if (decor->kind == DecorationSpecId && pick(trials, 8))
            ir_erase(module, decor->inst);
}

static void move_block(Trials *trials, Inst *inst)
{
    const Inst *other = pick_inst(trials);

    if (ir_is_in_block(inst) && ir_is_in_block(other))
        ir_move_block(trials->module, inst->block, other->block);
}

static void split_block(Trials *trials, Inst *inst)
{
    if (!ir_is_in_block(inst) || inst->opcode == OpLabel)
        return;

    Cursor cursor = ir_before(trials->module, inst);
    Id label = ir_new_id(trials->module);
    ir_emit(&cursor, OpBranch, NULL, WORDS(label));
    ir_emit_as(&cursor, label, OpLabel, NULL, NO_WORDS);
}

static void join_blocks(Trials *trials, Inst *inst)
{
    Block *block = inst->block;

    if (!ir_is_in_block(inst) || !block->prev || block->prev->last->opcode != OpBranch)
        return;
    ir_erase(trials->module, block->prev->last);
    if (!ir_has_strong_use(trials->module, block->label))
        ir_erase(trials->module, block->label);
}

static void set_interface(Trials *trials, Inst *inst)
{
    Module *module = trials->module;
    const EntryPoints *entries = ir_entry_points(module);
    WordVec variables = {0};

    (void)inst;
    if (!entries->count)
        return;
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (opcode_is(global->opcode, FAMILY_VARIABLE) && pick(trials, 8))
            vec_push(&module->scratch, &variables, global->id);
    ir_set_interface(module, entries->items[pick(trials, entries->count)], WORDS_OF(&variables));
}

static void erase(Trials *trials, Inst *inst)
{
    if (inst->id && ir_has_strong_use(trials->module, inst))
        return;
    if (inst->opcode == OpFunction)
        ir_erase_function(trials->module, ir_function_of(inst));
    else if (inst->opcode != OpFunctionEnd)
        ir_erase(trials->module, inst);
}

static void edit(Trials *trials)
{
    static Edit *const edits[] = {set_operand, set_operand, set_type,      replace_uses, move,
                                  copy,        copy,        rewrite,       decorate,     move_block,
                                  split_block, join_blocks, set_interface, erase,        erase,
                                  specialize,  specialize};
    Inst *inst = pick_inst(trials);

    edits[pick(trials, COUNT_OF(edits))](trials, inst);
}

static void report(Trials *trials, const char *message)
{
    fprintf(stderr, "%s, after edits to", message);
    vec_for_each (inst, &trials->module->changes.insts)
        fprintf(stderr, " %s", opcode_name(inst->opcode));
    fprintf(stderr, "\n");
    trials->disagreements++;
}

static void compare_verdicts(Trials *trials)
{
    ValOptions thorough = trials->options;

    thorough.takes_no_shortcuts = true;
    bool quick = val_revalidate(trials->module, &trials->options);
    bool usual = val_validate(trials->module, &trials->options);
    trials->is_valid = val_validate(trials->module, &thorough);
    if (quick != trials->is_valid || usual != trials->is_valid)
        report(trials, vec_last(&trials->context.diagnostics)->message);
    *(trials->is_valid ? &trials->valid : &trials->invalid) += 1;
}

/* All three verdicts rest on the same cached analyses, so those are compared with fresh ones. */
static void audit(void *argument)
{
    Module *module = argument;
    Words words = ir_write(module, &module->scratch);
    Module *reread = ir_read_without_shortcuts(module->context, words.items, words.count);

    ir_audit(module, reread);
    ir_module_destroy(reread);
}

/* Each round stands for a pass, and starts with what the one before has left in the caches. */
static void run_trial(void *argument)
{
    Trials *trials = argument;

    trials->module = ir_read(&trials->context, trials->words.items, trials->words.count);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        for (uint32_t edits = 1 + pick(trials, MOST_EDITS); edits > 0; edits--)
            edit(trials);
        ir_refresh_types(trials->module);
        compare_verdicts(trials);
        if (!trials->is_valid)
            break;
        if (context_protect(&trials->context, audit, trials->module) == FAILURE_INTERNAL)
            report(trials, trials->context.failure_message);
        ir_forget_changes(trials->module);
        ir_end_pass(trials->module);
    }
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
    ck_assert_int_eq(glob("tests/cases/*/*.spvasm", GLOB_APPEND, NULL, &paths), 0);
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

/* Edits that chance seldom hits upon */

enum { NODE = 1, LOCAL, FILE_NAME, GROUP, GROUPED };

static const char kernel[] = "OpCapability Addresses OpCapability Kernel OpCapability Linkage\n"
                             "OpMemoryModel Physical32 OpenCL\n"
                             "%3 = OpString \"a.cl\"\n"
                             "OpSource OpenCL_C 100 %3 \"one\"\n"
                             "OpSourceContinued \"two\"\n"
                             "OpDecorate %2 Restrict\n"
                             "%4 = OpDecorationGroup\n"
                             "OpGroupDecorate %4 %5\n"
                             "OpTypeForwardPointer %link CrossWorkgroup\n"
                             "%1 = OpTypeStruct %link\n"
                             "%link = OpTypePointer CrossWorkgroup %1\n"
                             "%local = OpTypePointer Function %1\n"
                             "%5 = OpTypeVoid\n"
                             "%action = OpTypeFunction %5\n"
                             "%function = OpFunction %5 None %action\n"
                             "%entry = OpLabel\n"
                             "%2 = OpVariable %local Function\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

enum { SIZE = 1, UNIFORMS, OUTER_CHAIN, INDEX };

static const char shader[] =
    "OpCapability Shader\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\"\n"
    "OpDecorate %1 BuiltIn WorkgroupSize\n"
    "OpDecorate %4 BuiltIn LocalInvocationIndex\n"
    "OpDecorate %Writable BufferBlock OpMemberDecorate %Writable 0 Offset 0\n"
    "OpDecorate %Fixed Block OpMemberDecorate %Fixed 0 Offset 0\n"
    "OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0\n"
    "OpDecorate %2 DescriptorSet 0 OpDecorate %2 Binding 1\n"
    "%void = OpTypeVoid\n"
    "%action = OpTypeFunction %void\n"
    "%uint = OpTypeInt 32 0\n"
    "%uint3 = OpTypeVector %uint 3\n"
    "%Writable = OpTypeStruct %uint3\n"
    "%Fixed = OpTypeStruct %uint3\n"
    "%to_writable = OpTypePointer Uniform %Writable\n"
    "%to_fixed = OpTypePointer Uniform %Fixed\n"
    "%to_vector = OpTypePointer Uniform %uint3\n"
    "%to_lane = OpTypePointer Uniform %uint\n"
    "%to_input = OpTypePointer Input %uint\n"
    "%zero = OpConstant %uint 0\n"
    "%one = OpConstant %uint 1\n"
    "%1 = OpConstantComposite %uint3 %one %one %one\n"
    "%buffer = OpVariable %to_writable Uniform\n"
    "%2 = OpVariable %to_fixed Uniform\n"
    "%4 = OpVariable %to_input Input\n"
    "%main = OpFunction %void None %action\n"
    "%entry = OpLabel\n"
    "%3 = OpAccessChain %to_vector %buffer %zero\n"
    "%lane = OpAccessChain %to_lane %3 %zero\n"
    "OpStore %lane %one\n"
    "OpReturn\n"
    "OpFunctionEnd\n";

static void expect_verdict(Module *module, bool is_valid)
{
    ValOptions options = val_default_options();

    if (ir_has_capability(module, CapabilityShader))
        options.environment = environment_by_name("vulkan1.1");
    ck_assert_int_eq(val_revalidate(module, &options), is_valid);
    ck_assert_int_eq(val_validate(module, &options), is_valid);
}

static void change_decorated_code_and_flow(Module *module)
{
    Inst *local = ir_def(module, LOCAL);

    expect_verdict(module, true);
    ir_rewrite(module, local, OpUndef, NO_WORDS);
    ir_rewrite(module, local->block->last, OpUnreachable, NO_WORDS);
    expect_verdict(module, false);
}

static void add_user_of_forward_pointer(Module *module)
{
    Cursor cursor = ir_after(module, ir_def(module, NODE));

    ir_clone(&cursor, cursor.after, NULL);
    expect_verdict(module, true);
}

static void erase_start_of_continued_source(Module *module)
{
    ir_erase(module, ir_next(ir_def(module, FILE_NAME)));
    expect_verdict(module, false);
}

static void decorate_applied_group(Module *module)
{
    ir_decorate(module, ir_def(module, GROUP), NO_MEMBER, DecorationCPacked, NO_WORDS);
    ck_assert_ptr_nonnull(ir_decoration(module, ir_def(module, GROUPED), DecorationCPacked));
}

static void redirect_chain_far_from_its_store(Module *module)
{
    expect_verdict(module, true);
    ir_set_operand(module, ir_def(module, OUTER_CHAIN), 0, UNIFORMS);
    expect_verdict(module, false);
}

static void load_unlisted_input(Module *module)
{
    Cursor cursor = ir_after(module, ir_def(module, OUTER_CHAIN));

    ir_emit(&cursor, OpLoad, ir_type_uint(module), WORDS(INDEX));
    expect_verdict(module, false);
}

static void erase_workgroup_size(Module *module)
{
    ir_erase(module, ir_def(module, SIZE));
    expect_verdict(module, false);
}

START_TEST(rare_edits_get_the_right_verdict)
{
    ck_assert_int_eq(fixture_run(kernel, change_decorated_code_and_flow, NULL), FAILURE_NONE);
    ck_assert_int_eq(fixture_run(kernel, add_user_of_forward_pointer, NULL), FAILURE_NONE);
    ck_assert_int_eq(fixture_run(kernel, erase_start_of_continued_source, NULL), FAILURE_NONE);
    ck_assert_int_eq(fixture_run(kernel, decorate_applied_group, NULL), FAILURE_NONE);
    ck_assert_int_eq(fixture_run(shader, redirect_chain_far_from_its_store, NULL), FAILURE_NONE);
    ck_assert_int_eq(fixture_run(shader, load_unlisted_input, NULL), FAILURE_NONE);
    ck_assert_int_eq(fixture_run(shader, erase_workgroup_size, NULL), FAILURE_NONE);
}
END_TEST

UNIT_SUITE(revalidate, the_verdict_is_that_of_the_full_validator, rare_edits_get_the_right_verdict)
