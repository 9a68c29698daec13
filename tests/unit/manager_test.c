/* The guard around passes, shown with passes that are faulty on purpose. */
#include "fixture.h"
#include "passes/manager.h"
#include "passes/passes.h"
#include "unit.h"

enum { SUM = 1, HALF, ONE };

static const char shader[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint GLCompute %main \"main\"\n"
                             "OpExecutionMode %main LocalSize 1 1 1\n"
                             "%void = OpTypeVoid\n"
                             "%fn = OpTypeFunction %void\n"
                             "%uint = OpTypeInt 32 0\n"
                             "%float = OpTypeFloat 32\n"
                             "%2 = OpConstant %float 0.5\n"
                             "%3 = OpConstant %uint 1\n"
                             "%main = OpFunction %void None %fn\n"
                             "%entry = OpLabel\n"
                             "%1 = OpIAdd %uint %3 %3\n"
                             "%twice = OpIAdd %uint %1 %1\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

typedef struct {
    Context context;
    Pass pass;
    PipelineOptions options;
    Words output;
} Trial;

static void run_pipeline(void *argument)
{
    Trial *trial = argument;
    Words input = fixture_assemble(&trial->context, shader);
    Pipeline pipeline = pipeline_start(&trial->context, input.items, input.count, &trial->options);

    pipeline_step(&pipeline, (PassStep){&trial->pass, NULL});
    trial->output = pipeline_output(&pipeline);
}

/* `blamed` is null where only the final bytes can show the fault. */
static void expect_pass_caught(Pass pass, bool thorough, const char *blamed, const char *rule)
{
    Trial trial = {.pass = pass,
                   .options = {.validator = val_default_options(), .validate_after_all = thorough}};
    const Context *context = &trial.context;

    context_init(&trial.context, NULL);
    ck_assert_int_eq(context_protect(&trial.context, run_pipeline, &trial), FAILURE_INTERNAL);
    ck_assert_uint_eq(trial.output.count, 0);
    ck_assert_pstr_eq(context->pass, blamed);

    const char *message = context->diagnostics.count ? context->diagnostics.items[0]->message
                                                     : context->failure_message;
    ck_assert_msg(strstr(message, rule), "%s", message);
    context_release(&trial.context);
}

static void expect_caught(PassFunction *fault, bool thorough, const char *blamed, const char *rule)
{
    expect_pass_caught((Pass){"faulty", fault}, thorough, blamed, rule);
}

static void add_a_float_to_an_integer(Module *module, const PassOptions *options)
{
    (void)options;
    ir_set_operand(module, ir_def(module, SUM), 1, HALF);
}

static void move_a_value_after_its_use(Module *module, const PassOptions *options)
{
    Cursor cursor = ir_before_terminator(module, ir_def(module, SUM)->block);

    (void)options;
    ir_move(&cursor, ir_def(module, SUM));
}

static void use_an_undeclared_feature(Module *module, const PassOptions *options)
{
    (void)options;
    ir_set_operand(module, module->first_function->inst, 0, FunctionControlOptNoneEXTMask);
}

static void resize_the_workgroup(Module *module, const PassOptions *options)
{
    (void)options;
    ir_set_operand(module, ir_first_in_section(module, SECTION_EXECUTION_MODES),
                   EXECUTION_MODE_PARAMETERS, 2);
}

static void edit_without_telling(Module *module, const PassOptions *options)
{
    (void)options;
    ir_def(module, SUM)->words[1] = HALF;
}

static void leave_a_use_stale(Module *module, const PassOptions *options)
{
    (void)options;
    ir_build_uses(module);
    ir_def(module, SUM)->words[1] = ir_const_uint(module, 2)->id;
}

START_TEST(a_pass_that_breaks_a_rule_is_named_with_the_rule)
{
    expect_caught(add_a_float_to_an_integer, false, "faulty", "OpIAdd");
    expect_caught(move_a_value_after_its_use, false, "faulty", "before");
    expect_caught(use_an_undeclared_feature, false, "faulty", "needs the capability");
}
END_TEST

START_TEST(a_strip_is_held_to_the_interface_like_any_pass)
{
    expect_caught(resize_the_workgroup, false, "faulty", "LocalSize");
    expect_pass_caught((Pass){"faulty", resize_the_workgroup, PASS_STRIPS}, false, "faulty",
                       "LocalSize");
}
END_TEST

START_TEST(an_unrecorded_edit_is_caught_in_the_final_bytes)
{
    expect_caught(edit_without_telling, false, NULL, "OpIAdd");
}
END_TEST

START_TEST(the_thorough_mode_audits_the_uses)
{
    expect_caught(leave_a_use_stale, true, "faulty", "audit_use");
}
END_TEST

static void warn_and_compact(Module *module, const PassOptions *options)
{
    diagnose(module->context, SEVERITY_WARNING, "once");
    ir_erase(module, ir_def(module, HALF));
    pass_compact_ids(module, options);
}

static void warn_and_edit(Module *module, const PassOptions *options)
{
    (void)options;
    diagnose(module->context, SEVERITY_WARNING, "undone");
    ir_set_operand(module, ir_def(module, SUM), 1, ir_const_uint(module, 2)->id);
}

static void try_and_undo(Pipeline *pipeline)
{
    static const Pass kept = {"kept", warn_and_compact}, undone = {"undone", warn_and_edit};

    pipeline_step(pipeline, (PassStep){&kept, NULL});
    Words before = ir_write(pipeline->module, &pipeline->module->context->arena);
    const Checkpoint checkpoint = pipeline_save(pipeline);
    pipeline_step(pipeline, (PassStep){&undone, NULL});
    pipeline_restore(pipeline, &checkpoint);
    ck_assert(words_equal(before, pipeline_output(pipeline)));
    ck_assert_uint_eq(ir_def(pipeline->module, SUM)->opcode, OpIAdd);
}

START_TEST(a_checkpoint_keeps_ids_and_earlier_warnings)
{
    Trial trial = {.pass = {.recipe = try_and_undo}, .options.validator = val_default_options()};

    context_init(&trial.context, NULL);
    ck_assert_int_eq(context_protect(&trial.context, run_pipeline, &trial), FAILURE_NONE);
    ck_assert_uint_eq(trial.context.diagnostics.count, 1);
    ck_assert_str_eq(trial.context.diagnostics.items[0]->message, "once");
    context_release(&trial.context);
}
END_TEST

static void spoil_a_use_with_no_pass(Pipeline *pipeline)
{
    leave_a_use_stale(pipeline->module, NULL);
}

START_TEST(the_thorough_mode_needs_no_pass)
{
    expect_pass_caught((Pass){.recipe = spoil_a_use_with_no_pass}, true, NULL, "audit_use");
}
END_TEST

UNIT_SUITE(manager, a_checkpoint_keeps_ids_and_earlier_warnings, the_thorough_mode_needs_no_pass,
           a_pass_that_breaks_a_rule_is_named_with_the_rule,
           a_strip_is_held_to_the_interface_like_any_pass,
           an_unrecorded_edit_is_caught_in_the_final_bytes, the_thorough_mode_audits_the_uses)
