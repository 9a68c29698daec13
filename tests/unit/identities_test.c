/* Checks every row of the table of identities on edge values, at every width. */
#include "passes/values/simplify/identities.h"

#include "base/macros.h"
#include "ir/constants.h"
#include "ir/fold/floats.h"
#include "unit.h"

enum { EDGE_COUNT = 20 };

/* As integers and as floats: zeros, ones, extremes, shift counts, infinities and a NaN. */
static uint64_t edge_value(uint32_t index, uint32_t width)
{
    uint64_t sign = sign_bit(width), one = width > 8 ? float_one(width) : 9;
    uint64_t infinity = one | sign >> 1;
    const uint64_t edges[EDGE_COUNT] = {0,
                                        1,
                                        2,
                                        3,
                                        4,
                                        width / 2,
                                        width - 1,
                                        width,
                                        sign,
                                        sign - 1,
                                        sign + 1,
                                        UINT64_MAX,
                                        UINT64_MAX - 1,
                                        UINT64_C(0x5A5A5A5A5A5A5A5A),
                                        one,
                                        one | sign,
                                        one + 1,
                                        sign >> 1,
                                        infinity,
                                        infinity | sign};

    return truncate_to_width(edges[index], width);
}

static uint32_t choices(const Token *pattern, Token variable)
{
    for (const Token *end = expression_end(pattern); pattern != end; pattern++)
        if (*pattern == variable)
            return token_is_boolean(variable) ? 2 : EDGE_COUNT;
    return 1;
}

/* Returns for how many values the pattern and its condition were defined. */
static uint32_t check_identity(uint32_t row, uint32_t width)
{
    const Identity *identity = &identities[row];
    uint32_t counts[VARIABLE_COUNT], total = 1, checked = 0;

    for (uint32_t i = 0; i < VARIABLE_COUNT; i++) {
        counts[i] = choices(identity->pattern, (Token)(FIRST_LEAF + i));
        total *= counts[i];
    }
    for (uint32_t combination = 0; combination < total; combination++) {
        uint64_t values[VARIABLE_COUNT], before, after, holds = 1;
        for (uint32_t i = 0, rest = combination; i < VARIABLE_COUNT; rest /= counts[i++])
            values[i] = edge_value(rest % counts[i], width);
        if (!expression_evaluate(identity->pattern, values, width, &before) ||
            (identity->condition[0] &&
             !expression_evaluate(identity->condition, values, width, &holds)) ||
            !holds)
            continue;
        if (!expression_evaluate(identity->result, values, width, &after) || before != after)
            ck_abort_msg("row %u (%s) fails at width %u for combination %u", row,
                         opcode_name(identity->pattern[0]), width, combination);
        checked++;
    }
    return checked;
}

static bool has_float_literal(const Token *expression)
{
    for (const Token *end = expression_end(expression); expression != end; expression++)
        if (*expression == LEAF_FLOAT_ONE || *expression == LEAF_FLOAT_MINUS_ONE)
            return true;
    return false;
}

START_TEST(each_identity_holds)
{
    for (uint32_t row = 0; row < identity_count; row++) {
        /* IEEE has no 8-bit floats. */
        if (!has_float_literal(identities[row].pattern) &&
            !has_float_literal(identities[row].result))
            check_identity(row, 8);
        for (uint32_t width = 16; width <= 64; width *= 2)
            ck_assert_msg(check_identity(row, width) > 0, "row %u was never evaluated", row);
    }
}
END_TEST

START_TEST(rows_are_in_order)
{
    for (uint32_t row = 1; row < identity_count; row++)
        ck_assert_uint_le(identities[row - 1].pattern[0], identities[row].pattern[0]);
}
END_TEST

START_TEST(what_is_said_to_commute_does)
{
    for (uint32_t operation = 0; operation <= GLSL(GlslNClamp); operation++) {
        const Token forward[] = {(Token)operation, LEAF_X, LEAF_Y};
        const Token backward[] = {(Token)operation, LEAF_Y, LEAF_X};
        for (uint32_t i = 0; operation_commutes(operation) && i < EDGE_COUNT * EDGE_COUNT; i++) {
            uint64_t values[] = {edge_value(i / EDGE_COUNT, 32), edge_value(i % EDGE_COUNT, 32)};
            uint64_t a = 0, b = 0;
            ck_assert(expression_evaluate(forward, values, 32, &a) ==
                      expression_evaluate(backward, values, 32, &b));
            ck_assert_uint_eq(a, b);
        }
    }
}
END_TEST

UNIT_SUITE(identities, each_identity_holds, rows_are_in_order, what_is_said_to_commute_does)
