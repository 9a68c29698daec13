/* Checks the folder's arithmetic against the host's, and the edges of each domain. */
#include "ir/fold/scalars.h"

#include <math.h>
#include <string.h>

#include "base/macros.h"
#include "unit.h"

enum { ROUNDS = 20000 };

static const Operation operations[] = {OpFAdd,         OpFSub,          OpFMul,
                                       OpFDiv,         GLSL(GlslSqrt),  GLSL(GlslFloor),
                                       GLSL(GlslCeil), GLSL(GlslTrunc), GLSL(GlslRoundEven)};

static double host(Operation operation, double a, double b)
{
    switch (operation) {
    case OpFAdd: return a + b;
    case OpFSub: return a - b;
    case OpFMul: return a * b;
    case OpFDiv: return a / b;
    case GLSL(GlslSqrt): return sqrt(a);
    case GLSL(GlslFloor): return floor(a);
    case GLSL(GlslCeil): return ceil(a);
    case GLSL(GlslTrunc): return trunc(a);
    default: return nearbyint(a);
    }
}

static uint64_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return *state ^ *state >> 31;
}

/* Short significands make ties and cancellation common. */
static double random_real(uint64_t *state)
{
    int64_t significand = (int64_t)next_random(state) / (INT64_C(1) << next_random(state) % 63);

    return ldexp((double)significand, (int)(next_random(state) % 80) - 70);
}

/* A double has over twice a float's digits, so rounding through it does no harm. */
static Scalar scalar_of(double real, uint32_t width)
{
    float single = (float)real;
    uint32_t narrow;
    uint64_t wide;

    memcpy(&narrow, &single, sizeof narrow);
    memcpy(&wide, &real, sizeof wide);
    return (Scalar){width == 32 ? narrow : wide, width};
}

static void compare_with_host(Operation operation, double a, double b, uint32_t width)
{
    const Scalar arguments[MOST_ARGUMENTS] = {scalar_of(a, width), scalar_of(b, width)};
    Scalar result = {.width = width};
    double expected = host(operation, a, b);
    double as_stored = width == 32 ? (float)expected : expected;
    bool is_ordinary =
        expected == 0 || (width == 32 ? isnormal((float)expected) : isnormal(as_stored));
    bool is_folded = scalar_evaluate(operation, arguments, &result) != OUTCOME_UNKNOWN;

    if (is_folded != is_ordinary || (is_folded && result.bits != scalar_of(expected, width).bits))
        ck_abort_msg("operation %u at width %u differs on %a and %a", operation, width, a, b);
}

START_TEST(floats_agree_with_the_host)
{
    uint64_t state = 1;

    for (uint32_t round = 0; round < ROUNDS; round++) {
        double a = random_real(&state), b = random_real(&state);
        for (size_t i = 0; i < COUNT_OF(operations); i++) {
            compare_with_host(operations[i], a, b, 64);
            compare_with_host(operations[i], (float)a, (float)b, 32);
        }
    }
}
END_TEST

START_TEST(edges_of_domains)
{
    static const struct {
        Operation operation;
        uint32_t width, result_width;
        uint64_t a, b;
        Outcome outcome;
        uint64_t result;
    } cases[] = {
        {OpSDiv, 32, 32, 0x80000000, 0xFFFFFFFF, OUTCOME_UNKNOWN},
        {OpSRem, 64, 64, UINT64_C(1) << 63, UINT64_MAX, OUTCOME_UNKNOWN},
        {OpUDiv, 32, 32, 1, 0, OUTCOME_UNKNOWN},
        {OpSDiv, 8, 8, 0xF9, 2, OUTCOME_EXACT, 0xFD},
        {OpSRem, 8, 8, 0xF9, 3, OUTCOME_EXACT, 0xFF},
        {OpSMod, 8, 8, 0xF9, 3, OUTCOME_EXACT, 2},
        {OpShiftLeftLogical, 16, 16, 1, 16, OUTCOME_UNKNOWN},
        {OpShiftRightArithmetic, 16, 16, 0x8000, 15, OUTCOME_EXACT, 0xFFFF},
        {OpSConvert, 8, 64, 0x80, 0, OUTCOME_EXACT, UINT64_MAX - 0x7F},
        {GLSL(GlslFindSMsb), 32, 32, 0xFFFFFFFF, 0, OUTCOME_EXACT, 0xFFFFFFFF},
        {GLSL(GlslFindILsb), 32, 32, 0x50, 0, OUTCOME_EXACT, 4},
        {OpConvertFToS, 32, 32, 0xCF000000, 0, OUTCOME_EXACT, 0x80000000},
        {OpConvertFToS, 32, 32, 0x4F000000, 0, OUTCOME_UNKNOWN},
        {OpConvertFToU, 32, 32, 0xBF800000, 0, OUTCOME_UNKNOWN},
        {OpConvertUToF, 32, 32, 0xFFFFFFFF, 0, OUTCOME_ROUNDED, 0x4F800000},
        {OpConvertSToF, 32, 16, 70000, 0, OUTCOME_UNKNOWN},
        {OpFConvert, 32, 16, 0x3FC00000, 0, OUTCOME_EXACT, 0x3E00},
        {OpFConvert, 32, 16, 0x3DCCCCCD, 0, OUTCOME_UNKNOWN},
        {OpFAdd, 16, 16, 0x6800, 0x3C00, OUTCOME_ROUNDED, 0x6800},
        {OpFAdd, 32, 32, 0x80000000, 0x80000000, OUTCOME_EXACT, 0x80000000},
        {OpFMul, 32, 32, 1, 0x3F800000, OUTCOME_UNKNOWN},
        {OpFUnordLessThan, 32, 1, 0x7FC00000, 0, OUTCOME_EXACT, 1},
        {OpFOrdEqual, 32, 1, 0x80000000, 0, OUTCOME_EXACT, 1},
        {GLSL(GlslRound), 32, 32, 0x40200000, 0, OUTCOME_UNKNOWN},
        {GLSL(GlslFMin), 32, 32, 0x80000000, 0, OUTCOME_UNKNOWN},
        {GLSL(GlslSin), 32, 32, 0x3F800000, 0, OUTCOME_UNKNOWN},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Scalar arguments[MOST_ARGUMENTS] = {{cases[i].a, cases[i].width},
                                                  {cases[i].b, cases[i].width}};
        Scalar result = {.width = cases[i].result_width};
        Outcome outcome = scalar_evaluate(cases[i].operation, arguments, &result);
        ck_assert_msg(outcome == cases[i].outcome &&
                          (outcome == OUTCOME_UNKNOWN || result.bits == cases[i].result),
                      "case %zu", i);
    }
}
END_TEST

UNIT_SUITE(scalars, floats_agree_with_the_host, edges_of_domains)
