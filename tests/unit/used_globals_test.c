#include "ir/analysis/used_globals.h"

#include "fixture.h"
#include "unit.h"

static const char two_functions[] = "OpCapability Shader\n"
                                    "OpMemoryModel Logical GLSL450\n"
                                    "%1 = OpTypeVoid\n"
                                    "%2 = OpTypeFunction %1\n"
                                    "%3 = OpTypeFloat 32\n"
                                    "%4 = OpTypePointer Private %3\n"
                                    "%5 = OpTypePointer Private %4\n"
                                    "%6 = OpVariable %4 Private\n"
                                    "%7 = OpVariable %5 Private %6\n"
                                    "%8 = OpVariable %4 Private\n"
                                    "%9 = OpVariable %4 Private\n"
                                    "%10 = OpFunction %1 None %2\n"
                                    "%11 = OpLabel\n"
                                    "%12 = OpLoad %3 %8\n"
                                    "OpReturn\n"
                                    "OpFunctionEnd\n"
                                    "%13 = OpFunction %1 None %2\n"
                                    "%14 = OpLabel\n"
                                    "%15 = OpLoad %4 %7\n"
                                    "%16 = OpFunctionCall %1 %10\n"
                                    "%17 = OpFunctionCall %1 %10\n"
                                    "OpReturn\n"
                                    "OpFunctionEnd\n";

static void find_globals(Module *module)
{
    UsedGlobals *used = ir_used_globals(module, &module->scratch);
    InstVec of_caller = used_globals_of(used, module->last_function);
    InstVec of_callee = used_globals_of(used, module->first_function);

    ck_assert_uint_eq(of_caller.count, 3);
    ck_assert_uint_eq(of_caller.items[0]->id, 7);
    ck_assert_uint_eq(of_caller.items[1]->id, 8);
    ck_assert_uint_eq(of_caller.items[2]->id, 6);
    ck_assert_uint_eq(of_callee.count, 1);
    ck_assert_uint_eq(of_callee.items[0]->id, 8);
}

START_TEST(callees_and_initializers_count_once_each)
{
    ck_assert_int_eq(fixture_run(two_functions, find_globals, NULL), FAILURE_NONE);
}
END_TEST

UNIT_SUITE(used_globals, callees_and_initializers_count_once_each)
