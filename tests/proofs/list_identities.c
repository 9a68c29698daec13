/* Prints the table of identities as JSON, a row to a line, for test_identities.py to prove. An
 * expression is a leaf's name, or a list of an operation's name and its operands. */
#include <stdio.h>

#include "passes/values/simplify/identities.h"

#define LEAF(name) [LEAF_##name - FIRST_LEAF] = #name

static const char *const leaf_names[] = {
    LEAF(X),
    LEAF(Y),
    LEAF(P),
    LEAF(Q),
    LEAF(A),
    LEAF(B),
    LEAF(FALSE),
    LEAF(TRUE),
    LEAF(ZERO),
    LEAF(ONE),
    LEAF(ALL_ONES),
    LEAF(WIDTH),
    LEAF(FLOAT_ONE),
    LEAF(FLOAT_MINUS_ONE),
    LEAF(FLOAT_MINUS_ZERO),
};

/* Returns its end. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_TOKENS bounds it. */
static const Token *print_expression(const Token *at)
{
    Token token = *at++;

    if (token >= FIRST_LEAF) {
        printf("\"%s\"", leaf_names[token - FIRST_LEAF]);
        return at;
    }
    printf("[\"%s\"", token >= GLSL(0)
                          ? grammar_string(ext_inst_info(ExtSetGlsl, token - GLSL(0))->name)
                          : opcode_name(token));
    for (uint32_t i = 0; i < token_arity(token); i++) {
        printf(", ");
        at = print_expression(at);
    }
    printf("]");
    return at;
}

int main(void)
{
    static const Token always[] = {LEAF_TRUE};

    for (const Identity *row = identities; row < identities + identity_count; row++) {
        printf("{\"pattern\": ");
        print_expression(row->pattern);
        printf(", \"result\": ");
        print_expression(row->result);
        printf(", \"condition\": ");
        print_expression(row->condition[0] ? row->condition : always);
        printf(", \"skips_flush\": %s}\n", row->flags & IDENTITY_SKIPS_FLUSH ? "true" : "false");
    }
    return 0;
}
