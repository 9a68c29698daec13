/* Matches an instruction against the table of identities, and applies the first that fits. */
#include "passes/values/simplify/identities.h"
#include "passes/values/simplify/simplifier.h"

typedef struct {
    Module *module;
    const Inst *root;
    Inst *values[VARIABLE_COUNT];
    uint64_t bits[VARIABLE_COUNT]; /* of those that are constants */
    Inst *number_type;             /* of the first number among the leaves */
    uint32_t width;
    const Inst *inner[MOST_TOKENS]; /* the operations below the root */
    uint32_t inner_count;
    unsigned swaps;     /* bit n: the nth operation that commutes is taken the other way round */
    uint32_t commuters; /* how many of those have been met */
} Match;

static void start_match(Match *match, Module *module, const Inst *root, unsigned swaps)
{
    match->module = module;
    match->root = root;
    memset(match->values, 0, sizeof match->values);
    match->number_type = NULL;
    match->width = 1;
    match->swaps = swaps;
    match->inner_count = match->commuters = 0;
}

static bool is_constant_leaf(Token token)
{
    return token >= LEAF_A;
}

static bool match_leaf(Match *match, Token leaf, Inst *value)
{
    uint64_t bits = 0;

    if (is_constant_leaf(leaf) &&
        (value->block || !constant_splat_bits(match->module, value, &bits)))
        return false;
    if (token_is_boolean(leaf) != type_is(value->type, T_BOOL))
        return false;
    if (!token_is_boolean(leaf) && value->type != match->number_type) {
        uint32_t width = type_width(match->module, value->type);
        if (!type_is(value->type, T_INT | T_IEEE_FLOAT | T_SCALAR | T_VECTOR) || width > 64 ||
            (match->number_type && width != match->width))
            return false;
        match->number_type = match->number_type ? match->number_type : value->type;
        match->width = width;
    }
    if (leaf >= FIRST_LITERAL)
        return bits == literal_bits(leaf, match->width);

    uint32_t variable = leaf - FIRST_LEAF;
    if (match->values[variable])
        return is_constant_leaf(leaf) ? match->bits[variable] == bits
                                      : match->values[variable] == value;
    match->values[variable] = value;
    match->bits[variable] = bits;
    return true;
}

static bool match_pattern(Match *match, const Token *pattern, Inst *root)
{
    Inst *stack[MOST_TOKENS];
    uint32_t depth = 0;

    for (stack[depth++] = root; depth > 0; pattern++) {
        Inst *value = stack[--depth];
        if (*pattern >= FIRST_LEAF) {
            if (!match_leaf(match, *pattern, value))
                return false;
            continue;
        }
        if (operation_of(value) != *pattern)
            return false;
        Words arguments = arguments_of(value);
        bool swaps = operation_commutes(*pattern) && (match->swaps >> match->commuters++ & 1);
        for (uint32_t i = arguments.count; i-- > 0;)
            stack[depth++] = ir_def(match->module, arguments.items[i ^ swaps]);
        if (value != root)
            match->inner[match->inner_count++] = value;
    }
    return true;
}

static bool is_constant_expression(const Token *expression)
{
    for (const Token *end = expression_end(expression); expression != end; expression++)
        if (*expression >= FIRST_LEAF && !is_constant_leaf(*expression))
            return false;
    return true;
}

/* The root takes over the work of an inner operation, and must do it no less strictly. */
static bool is_as_strict(Module *module, const Inst *root, const Inst *inner)
{
    if (ir_decoration(module, inner, DecorationFPFastMathMode) ||
        ir_decoration(module, inner, DecorationNoContraction))
        return ir_same_decorations(module, root, inner);
    return !ir_decoration(module, root, DecorationRelaxedPrecision) ||
           ir_decoration(module, inner, DecorationRelaxedPrecision);
}

static bool can_absorb_inner_operations(const Simplifier *simplifier, const Match *match)
{
    for (uint32_t i = 0; i < match->inner_count; i++)
        if (!has_one_user(simplifier, match->inner[i]) ||
            !is_as_strict(match->module, match->root, match->inner[i]))
            return false;
    return true;
}

/* The value of a leaf or a constant expression; null if it has none. */
static Inst *value_of(const Match *match, const Token *expression, Inst *constant_type)
{
    uint64_t bits;

    if (*expression >= FIRST_LEAF && *expression < FIRST_LITERAL)
        return match->values[*expression - FIRST_LEAF];
    if (!constant_type || !expression_evaluate(expression, match->bits, match->width, &bits))
        return NULL;
    return constant_splat(match->module, constant_type, bits);
}

/* Integer operations may differ from their operands in signedness. */
static bool replace_or_cast(Simplifier *simplifier, Inst *inst, Inst *value)
{
    if (!value || value->type == inst->type)
        return simplifier_replace(simplifier, inst, value);
    return type_is(inst->type, T_INT) &&
           !ir_decoration(simplifier->module, inst, DecorationRelaxedPrecision) &&
           simplifier_rewrite(simplifier, inst, OpBitcast, WORDS(value->id));
}

static bool apply(Simplifier *simplifier, const Match *match, const Token *result, Inst *inst)
{
    Module *module = simplifier->module;
    Id words[EXT_INST_OPERAND_1 + MOST_ARGUMENTS] = {inst->words[EXT_INST_SET], *result - GLSL(0)};
    uint32_t count = *result >= GLSL(0) ? EXT_INST_OPERAND_1 : 0;

    if (*result >= FIRST_LEAF || is_constant_expression(result))
        return replace_or_cast(simplifier, inst, value_of(match, result, inst->type));
    if (!can_absorb_inner_operations(simplifier, match))
        return false;
    for (const Token *at = result + 1, *end = expression_end(result); at != end;
         at = expression_end(at)) {
        const Inst *argument = value_of(match, at, match->number_type);
        if (!argument || type_lanes(module, argument->type) != type_lanes(module, inst->type))
            return false;
        words[count++] = argument->id;
    }
    return simplifier_rewrite(simplifier, inst, *result >= GLSL(0) ? OpExtInst : *result,
                              (Words){words, count});
}

static bool holds(const Match *match, const Token *condition)
{
    uint64_t is_true = !*condition;

    return is_true ||
           (expression_evaluate(condition, match->bits, match->width, &is_true) && is_true);
}

static bool try_identity(Simplifier *simplifier, const Identity *identity, Inst *inst)
{
    uint32_t commuters = 0;

    for (unsigned swaps = 0; swaps < 1U << commuters; swaps++) {
        Match match; /* mostly room that is not worth clearing */
        start_match(&match, simplifier->module, inst, swaps);
        if (match_pattern(&match, identity->pattern, inst) && holds(&match, identity->condition) &&
            apply(simplifier, &match, identity->result, inst))
            return true;
        commuters = MAX(commuters, match.commuters);
    }
    return false;
}

static uint32_t first_identity(Operation operation)
{
    uint32_t low = 0, high = identity_count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (identities[middle].pattern[0] < operation)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* What an instruction's arguments are, roughly: a row that needs a sign which they lack is out. */
typedef uint32_t Signs;

enum {
    SIGN_CONSTANT = 1 << 0,
    SIGN_SAME = 1 << 1,
    SIGN_INNER_CONSTANT = 1 << 2, /* an argument has one */
    SIGN_INNER_SAME = 1 << 3,     /* an argument has the other */
    SIGNS_INNER = SIGN_INNER_CONSTANT | SIGN_INNER_SAME,
    FIRST_OPERATION_SIGN = 4,
    OPERATION_SIGNS = 27,
};

static Signs sign_of_operation(Operation operation)
{
    return 1U << (FIRST_OPERATION_SIGN + operation % OPERATION_SIGNS);
}

static Signs sign_of_token(Token token)
{
    if (token >= FIRST_LEAF)
        return is_constant_leaf(token) ? SIGN_CONSTANT : 0;
    return token ? sign_of_operation(token) : 0;
}

static inline Signs sign_of_value(const Inst *value)
{
    return value->block ? sign_of_operation(operation_of(value))
                        : SIGN_CONSTANT | sign_of_operation(value->opcode);
}

static Signs inner_signs_of_values(const Module *module, const Inst *first, const Inst *second)
{
    const Inst *pair[] = {first, second};
    Signs signs = 0;

    for (int side = 0; side < 2; side++) {
        const Inst *own = pair[side], *other = pair[!side];
        const Words inner = own->block && own->count <= MOST_TOKENS ? arguments_of(own) : NO_WORDS;
        vec_for_each (id, &inner) {
            signs |= ir_def(module, id)->block ? 0 : SIGN_INNER_CONSTANT;
            signs |= id == other->id ? SIGN_INNER_SAME : 0;
        }
    }
    return signs;
}

/* Of the expression for one argument, given the token that the other's starts with. */
static Signs inner_signs_of_pattern(const Token *own, Token other)
{
    const Token *inner = own + 1;
    Signs signs = 0;

    for (uint32_t i = 0; *own && i < token_arity(*own); i++, inner = expression_end(inner)) {
        if (is_constant_leaf(*inner))
            signs |= SIGN_INNER_CONSTANT;
        else if (*inner >= FIRST_LEAF && *inner == other)
            signs |= SIGN_INNER_SAME;
    }
    return signs;
}

typedef struct {
    const Identity *identity;
    Token literal; /* that one of the first two arguments must be; or 0 */
    Signs needs;
} Candidate;

/* The rows for one operation that this simplifier may use. */
typedef struct Candidates {
    struct Candidates *next; /* in its bucket */
    Operation operation;
    VEC(Candidate) rows;
} Candidates;

static bool is_allowed(const Simplifier *simplifier, const Identity *identity)
{
    return (!(identity->flags & IDENTITY_SKIPS_FLUSH) || simplifier->folder.may_keep_denormals) &&
           (!(identity->flags & IDENTITY_REDUCES_STRENGTH) || simplifier->reduces_strength);
}

static Candidate candidate_for(const Identity *identity)
{
    const Token *first = &identity->pattern[1], *second = expression_end(first);
    bool repeats = *first == *second && *first >= FIRST_LEAF && !is_constant_leaf(*first);

    return (Candidate){identity, MAX(*first, *second) >= FIRST_LITERAL ? MAX(*first, *second) : 0,
                       sign_of_token(*first) | sign_of_token(*second) | (repeats ? SIGN_SAME : 0) |
                           inner_signs_of_pattern(first, *second) |
                           inner_signs_of_pattern(second, *first)};
}

static const Candidates *candidates_for(Simplifier *simplifier, Operation operation)
{
    Arena *arena = &simplifier->module->scratch;
    Candidates **bucket = &simplifier->candidates[operation % COUNT_OF(simplifier->candidates)];

    for (const Candidates *known = *bucket; known; known = known->next)
        if (known->operation == operation)
            return known;

    Candidates *found = arena_copy(arena, &(Candidates){*bucket, operation}, sizeof *found);
    for (uint32_t row = first_identity(operation);
         row < identity_count && identities[row].pattern[0] == operation; row++)
        if (is_allowed(simplifier, &identities[row]))
            vec_push(arena, &found->rows, candidate_for(&identities[row]));
    return *bucket = found;
}

/* Many rows want one constant, such as 0, and most constants are others. */
static bool has_literal(const Module *module, Token literal, const Inst *value)
{
    uint64_t bits;

    return !value->block && constant_splat_bits(module, value, &bits) &&
           bits == literal_bits(literal, MAX(type_width(module, value->type), 1));
}

static bool may_be_rewritten(const Simplifier *simplifier, const Inst *inst)
{
    return type_is(inst->type, T_SCALAR | T_VECTOR) &&
           type_lanes(simplifier->module, inst->type) <= MOST_LANES &&
           (simplifier->folder.knows_floats || !type_is(inst->type, T_FLOAT));
}

bool simplify_algebra(Simplifier *simplifier, Inst *inst)
{
    const Module *module = simplifier->module;
    const Candidates *candidates = candidates_for(simplifier, operation_of(inst));
    uint32_t start = inst->opcode == OpExtInst ? EXT_INST_OPERAND_1 : 0;
    const Inst *first = ir_operand(module, inst, start);
    const Inst *second = ir_operand(module, inst, start + 1);
    Signs signs = sign_of_value(first) | (second->id ? sign_of_value(second) : 0) |
                  (first == second ? SIGN_SAME : 0) | SIGNS_INNER;
    bool knows_inner = false;

    vec_for_each (row, &candidates->rows) {
        if (!(row.needs & ~signs) && (row.needs & SIGNS_INNER) && !knows_inner) {
            signs &= ~(Signs)SIGNS_INNER | inner_signs_of_values(module, first, second);
            knows_inner = true;
        }
        if ((row.needs & ~signs) || (row.literal && !has_literal(module, row.literal, second) &&
                                     !has_literal(module, row.literal, first)))
            continue;
        if (may_be_rewritten(simplifier, inst) && try_identity(simplifier, row.identity, inst))
            return true;
    }
    return false;
}
