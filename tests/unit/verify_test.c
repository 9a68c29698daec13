/* --verify and the interface check, shown with passes that are faulty on purpose. */
#include "api/options.h"
#include "fixture.h"
#include "unit.h"

enum { SUM = 1, OUTPUT, BLOCK, BUFFER, OPTION, INPUT };

static const char shader[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %6 %2 %spare\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpExecutionMode %main EarlyFragmentTests\n"
                             "OpName %main \"main\"\n"
                             "OpDecorate %2 Location 0\n"
                             "OpDecorate %spare Location 1\n"
                             "OpDecorate %6 Location 0\n"
                             "OpDecorate %3 Block\n"
                             "OpMemberDecorate %3 0 Offset 0\n"
                             "OpMemberDecorate %3 1 Offset 4\n"
                             "OpDecorate %4 DescriptorSet 0\n"
                             "OpDecorate %4 Binding 1\n"
                             "OpDecorate %5 SpecId 7\n"
                             "%void = OpTypeVoid\n"
                             "%fn = OpTypeFunction %void\n"
                             "%uint = OpTypeInt 32 0\n"
                             "%float = OpTypeFloat 32\n"
                             "%one = OpConstant %uint 1\n"
                             "%5 = OpSpecConstant %float 0.5\n"
                             "%3 = OpTypeStruct %float %float\n"
                             "%p_block = OpTypePointer Uniform %3\n"
                             "%p_member = OpTypePointer Uniform %float\n"
                             "%p_in = OpTypePointer Input %float\n"
                             "%p_out = OpTypePointer Output %float\n"
                             "%4 = OpVariable %p_block Uniform\n"
                             "%6 = OpVariable %p_in Input\n"
                             "%2 = OpVariable %p_out Output\n"
                             "%spare = OpVariable %p_out Output\n"
                             "%main = OpFunction %void None %fn\n"
                             "%entry = OpLabel\n"
                             "%member = OpAccessChain %p_member %4 %one\n"
                             "%value = OpLoad %float %member\n"
                             "%dead = OpFNegate %float %value\n"
                             "%1 = OpFAdd %float %value %5\n"
                             "OpStore %2 %1\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

/* Runs the pass between two sound ones, which remove an input and a member. */
static SpvslimResult *run_with(const Pass *pass, const char *flag)
{
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
    Words input = fixture_assemble(&options->context, shader);

    ck_assert_int_eq(spvslim_options_set(options, flag), SPVSLIM_OK);
    ck_assert_int_eq(spvslim_options_set(options, "--eliminate-dead-code-aggressive"), SPVSLIM_OK);
    vec_push(&options->context.arena, &options->steps, (PassStep){pass});
    ck_assert_int_eq(spvslim_options_set(options, "--eliminate-dead-members"), SPVSLIM_OK);

    SpvslimResult *result = spvslim_run(options, NULL, input.items, input.count * sizeof(uint32_t));
    spvslim_options_destroy(options);
    return result;
}

static void expect(Pass pass, const char *flag, SpvslimStatus status, SpvslimVerdict verdict,
                   const char *message)
{
    SpvslimResult *result = run_with(&pass, flag);
    const char *said = spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL);

    ck_assert_msg(said && strstr(said, message), "%s", said);
    ck_assert_int_eq(spvslim_result_status(result), status);
    ck_assert_int_eq(spvslim_result_verdict(result), verdict);
    ck_assert((spvslim_result_words(result, NULL) != NULL) == (status == SPVSLIM_OK));
    spvslim_result_destroy(result);
}

static void subtract_instead(Module *module, const PassOptions *options)
{
    Inst *sum = ir_def(module, SUM);

    (void)options;
    ir_rewrite(module, sum, OpFSub, ir_words_from(sum, 0));
}

START_TEST(the_pass_that_changes_a_result_is_named)
{
    expect((Pass){"faulty", subtract_instead}, "--verify", SPVSLIM_REFUSED, SPVSLIM_DIFFERENT,
           "in pass faulty: different: Fragment entry point \"main\", seed 1: Output location 0");
}
END_TEST

START_TEST(a_pass_that_exists_to_change_results_is_stepped_over)
{
    expect((Pass){"meant", subtract_instead, PASS_CHANGES_RESULTS}, "--verify=strict", SPVSLIM_OK,
           SPVSLIM_SAME, "--meant changes the module on purpose");
}
END_TEST

START_TEST(a_pass_that_keeps_slots_is_not_stepped_over)
{
    expect((Pass){"faulty", subtract_instead, PASS_CHANGES_INTERFACE | PASS_KEEPS_SLOTS},
           "--verify", SPVSLIM_REFUSED, SPVSLIM_DIFFERENT, "in pass faulty: different");
}
END_TEST

static void raise_decoration(Module *module, Id id, uint32_t member, Decoration kind)
{
    const Decor *decor = ir_member_decoration(module, ir_def(module, id), member, kind);

    ir_set_operand(module, decor->inst, decor->first_argument, decor_word(decor, 0) + 4);
}

static void move_binding(Module *module, const PassOptions *options)
{
    (void)options;
    raise_decoration(module, BUFFER, NO_MEMBER, DecorationBinding);
}

static void move_location(Module *module, const PassOptions *options)
{
    (void)options;
    raise_decoration(module, OUTPUT, NO_MEMBER, DecorationLocation);
}

static void move_member(Module *module, const PassOptions *options)
{
    (void)options;
    raise_decoration(module, BLOCK, 1, DecorationOffset);
}

static void drop_spec_id(Module *module, const PassOptions *options)
{
    (void)options;
    ir_erase(module, ir_decoration(module, ir_def(module, OPTION), DecorationSpecId)->inst);
}

static void drop_mode(Module *module, const PassOptions *options)
{
    (void)options;
    ir_erase(module, vec_last(ir_entry_points(module)->items[0]->modes));
}

static void drop_unused_output(Module *module, const PassOptions *options)
{
    Inst *entry = ir_entry_points(module)->items[0]->inst;

    (void)options;
    ir_rewrite(module, entry, OpEntryPoint, (Words){entry->words, entry->count - 1U});
}

START_TEST(the_interface_is_checked_without_being_asked)
{
    static const struct {
        PassFunction *fault;
        const char *message;
    } trials[] = {
        {move_binding, "in pass faulty: internal error: the set, binding or location of %4"},
        {move_location, "location of %2 has changed"},
        {move_member, "a member of %3 has changed"},
        {drop_spec_id, "the SpecId or default of %5 has changed"},
        {drop_mode, "execution mode EarlyFragmentTests of \"main\" is gone"},
        {drop_unused_output, "of \"main\" is gone"},
    };

    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        expect((Pass){"faulty", trials[i].fault}, "--target-env=spv1.6", SPVSLIM_INTERNAL_ERROR,
               SPVSLIM_NOT_COMPARED, trials[i].message);
        expect((Pass){"meant", trials[i].fault, PASS_CHANGES_INTERFACE}, "--verify=strict",
               SPVSLIM_OK, SPVSLIM_SAME, "on purpose");
    }
}
END_TEST

UNIT_SUITE(verify, a_pass_that_keeps_slots_is_not_stepped_over,
           the_pass_that_changes_a_result_is_named,
           a_pass_that_exists_to_change_results_is_stepped_over,
           the_interface_is_checked_without_being_asked)
