/* The library under the floating-point environments that its callers set. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept */

#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "spvslim.h"
#include "unit.h"

/* Rounding, a subnormal, an overflow and an invalid operation. */
static const char source[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %color\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "OpDecorate %color Location 0\n"
                             "OpDecorate %given SpecId 0\n"
                             "%void = OpTypeVoid\n"
                             "%signature = OpTypeFunction %void\n"
                             "%float = OpTypeFloat 32\n"
                             "%vec4 = OpTypeVector %float 4\n"
                             "%pointer = OpTypePointer Output %vec4\n"
                             "%color = OpVariable %pointer Output\n"
                             "%given = OpSpecConstant %float 1\n"
                             "%tenth = OpConstant %float 0.1\n"
                             "%tiny = OpConstant %float 1e-40\n"
                             "%huge = OpConstant %float 3e38\n"
                             "%main = OpFunction %void None %signature\n"
                             "%entry = OpLabel\n"
                             "%r = OpFMul %float %given %tenth\n"
                             "%b = OpFMul %float %huge %huge\n"
                             "%a = OpFSub %float %b %b\n"
                             "%all = OpCompositeConstruct %vec4 %r %tiny %b %a\n"
                             "OpStore %color %all\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static SpvslimResult *run(SpvslimTool tool, const char *const *flags, const void *input,
                          size_t size)
{
    SpvslimOptions *options = spvslim_options_create(tool, NULL);

    for (; *flags; flags++)
        ck_assert_int_eq(spvslim_options_set(options, *flags), SPVSLIM_OK);
    SpvslimResult *result = spvslim_run(options, NULL, input, size);
    spvslim_options_destroy(options);
    ck_assert_int_eq(spvslim_result_status(result), SPVSLIM_OK);
    return result;
}

static SpvslimResult *pass_on(SpvslimResult *last, SpvslimTool tool, const char *const *flags)
{
    size_t size;
    const void *output = spvslim_result_output(last, SPVSLIM_OUTPUT_MAIN, &size);
    SpvslimResult *next = run(tool, flags, output, size);

    spvslim_result_destroy(last);
    return next;
}

static SpvslimResult *assemble_optimize_and_list(void)
{
    static const char *const none[] = {NULL};
    static const char *const optimize[] = {"--specialize=0:0.7", "-O", "--verify", NULL};
    SpvslimResult *module = run(SPVSLIM_ASSEMBLER, none, source, sizeof source - 1);

    return pass_on(pass_on(module, SPVSLIM_OPTIMIZER, optimize), SPVSLIM_DISASSEMBLER, none);
}

static void assert_same_listing(SpvslimResult *expected)
{
    SpvslimResult *found = assemble_optimize_and_list();

    ck_assert_str_eq(spvslim_result_output(found, SPVSLIM_OUTPUT_MAIN, NULL),
                     spvslim_result_output(expected, SPVSLIM_OUTPUT_MAIN, NULL));
    spvslim_result_destroy(found);
}

START_TEST(the_rounding_mode_changes_nothing_and_is_kept)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    SpvslimResult *expected = assemble_optimize_and_list();

    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        fesetround(modes[i]);
        feclearexcept(FE_ALL_EXCEPT);
        assert_same_listing(expected);
        ck_assert_int_eq(fetestexcept(FE_ALL_EXCEPT), 0);
        ck_assert_int_eq(fegetround(), modes[i]);
    }
    spvslim_result_destroy(expected);
}
END_TEST

START_TEST(traps_and_flushing_change_nothing_and_are_kept)
{
    SpvslimResult *expected = assemble_optimize_and_list();

    feenableexcept(FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW | FE_DIVBYZERO);
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    int traps = fegetexcept();
    assert_same_listing(expected);
    ck_assert_int_eq(fegetexcept(), traps);
    fesetenv(FE_DFL_ENV);
    spvslim_result_destroy(expected);
}
END_TEST

UNIT_SUITE(floating_point, the_rounding_mode_changes_nothing_and_is_kept,
           traps_and_flushing_change_nothing_and_are_kept)
