/* The identities of scalar algebra, as data. They hold lane by lane for vectors too. */
#ifndef SPVSLIM_PASSES_VALUES_SIMPLIFY_IDENTITIES_H
#define SPVSLIM_PASSES_VALUES_SIMPLIFY_IDENTITIES_H

#include "ir/fold/scalars.h"

/* An expression is a list of tokens in prefix order. A token is an Operation or a leaf. */
typedef uint16_t Token;

enum {
    FIRST_LEAF = 0xFF00,

    /* Variables. All numbers in one identity have the same width. */
    LEAF_X = FIRST_LEAF, /* any number */
    LEAF_Y,
    LEAF_P, /* any boolean */
    LEAF_Q,
    LEAF_A, /* any constant number that is the same in all lanes */
    LEAF_B,

    FIRST_LITERAL,
    LEAF_FALSE = FIRST_LITERAL,
    LEAF_TRUE,
    LEAF_ZERO, /* as an integer or a float */
    LEAF_ONE,
    LEAF_ALL_ONES,
    LEAF_WIDTH,
    LEAF_FLOAT_ONE,
    LEAF_FLOAT_MINUS_ONE,
    LEAF_FLOAT_MINUS_ZERO,

    VARIABLE_COUNT = FIRST_LITERAL - FIRST_LEAF,
};

enum {
    IDENTITY_SKIPS_FLUSH = 1 << 0,      /* it drops an operation that may flush a denormal */
    IDENTITY_REDUCES_STRENGTH = 1 << 1, /* it saves no words */
};

enum { MOST_TOKENS = 9 };

/* The result is a leaf, a constant expression, or one operation on those. */
typedef struct {
    Token pattern[MOST_TOKENS], result[MOST_TOKENS];
    Token condition[MOST_TOKENS]; /* a constant expression; empty if there is none */
    uint16_t flags;
} Identity;

/* In ascending order of each pattern's first token. */
extern const Identity identities[];
extern const uint32_t identity_count;

/* How many expressions follow a token. */
uint32_t token_arity(Token token);

bool operation_commutes(Operation operation);

static inline bool token_is_boolean(Token token)
{
    return token == LEAF_P || token == LEAF_Q || token == LEAF_FALSE || token == LEAF_TRUE;
}

uint64_t literal_bits(Token literal, uint32_t width);

/* Just past the expression that starts here. */
const Token *expression_end(const Token *expression);

/* False where it is not defined. `variables` has the bits of each, from LEAF_X on. */
bool expression_evaluate(const Token *expression, const uint64_t *variables, uint32_t width,
                         uint64_t *bits);

#endif
