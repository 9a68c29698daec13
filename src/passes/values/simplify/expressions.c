/* Walks and evaluates the expressions that identities are written in. */
#include "ir/constants.h"
#include "ir/fold/floats.h"
#include "passes/values/simplify/identities.h"

uint32_t token_arity(Token token)
{
    if (token >= FIRST_LEAF)
        return 0;
    if (token >= GLSL(0))
        return ext_inst_info(ExtSetGlsl, token - GLSL(0))->least_operands;
    return opcode_info(token)->least_operands;
}

bool operation_commutes(Operation operation)
{
    const OpcodeFacts *facts = operation >= GLSL(0)
                                   ? ext_inst_facts(ExtSetGlsl, operation - GLSL(0))
                                   : opcode_facts(operation);

    return facts->families & FAMILY_COMMUTATIVE;
}

uint64_t literal_bits(Token literal, uint32_t width)
{
    switch (literal) {
    case LEAF_TRUE:
    case LEAF_ONE: return 1;
    case LEAF_ALL_ONES: return truncate_to_width(UINT64_MAX, width);
    case LEAF_WIDTH: return width;
    case LEAF_FLOAT_ONE: return float_one(width);
    case LEAF_FLOAT_MINUS_ONE: return float_one(width) | sign_bit(width);
    case LEAF_FLOAT_MINUS_ZERO: return sign_bit(width);
    default: return 0;
    }
}

const Token *expression_end(const Token *expression)
{
    for (uint32_t missing = 1; missing > 0; expression++)
        missing += token_arity(*expression) - 1;
    return expression;
}

bool expression_evaluate(const Token *expression, const uint64_t *variables, uint32_t width,
                         uint64_t *bits)
{
    uint64_t stack[MOST_TOKENS] = {0};
    uint32_t depth = 0;

    /* Backwards, prefix order is postfix order. */
    for (const Token *at = expression_end(expression); at != expression;) {
        Token token = *--at;
        Scalar arguments[MOST_ARGUMENTS] = {0}, result = {0, token == OpLogicalNot ? 1 : width};
        for (uint32_t i = 0; i < token_arity(token) && depth > 0; i++)
            arguments[i] = (Scalar){stack[--depth], width};
        if (token >= FIRST_LITERAL)
            result.bits = literal_bits(token, width);
        else if (token >= FIRST_LEAF)
            result.bits = variables[token - FIRST_LEAF];
        else if (scalar_evaluate(token, arguments, &result) == OUTCOME_UNKNOWN)
            return false;
        stack[depth++] = result.bits;
    }
    *bits = stack[0];
    return true;
}
