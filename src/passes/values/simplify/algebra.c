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

    if (((identity->flags & IDENTITY_SKIPS_FLUSH) && !simplifier->folder.may_keep_denormals) ||
        ((identity->flags & IDENTITY_REDUCES_STRENGTH) && !simplifier->reduces_strength))
        return false;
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

/* What rules out most rows for an argument, found out once. */
typedef struct {
    const Inst *value;
    Operation operation;
    bool is_splat; /* a constant with `bits` in every lane */
    uint32_t width;
    uint64_t bits;
} Glance;

static Glance glance_at(const Module *module, const Inst *value)
{
    Glance glance = {value, operation_of(value)};

    glance.is_splat = !value->block && constant_splat_bits(module, value, &glance.bits);
    if (glance.is_splat)
        glance.width = MAX(type_width(module, value->type), 1);
    return glance;
}

static inline bool may_match(Token token, const Glance *argument)
{
    if (token < FIRST_LEAF)
        return argument->operation == token;
    if (!is_constant_leaf(token))
        return true;
    return argument->is_splat &&
           (token < FIRST_LITERAL || argument->bits == literal_bits(token, argument->width));
}

/* `tokens` are those of a pattern's arguments. */
static inline bool may_match_arguments(const Token *tokens, const Glance *first,
                                       const Glance *second)
{
    if (!may_match(*tokens, first))
        return false;

    const Token *next = *tokens < FIRST_LEAF ? expression_end(tokens) : tokens + 1;
    if (*next == *tokens && *next >= FIRST_LEAF)
        return first->value == second->value;
    return !*next || may_match(*next, second);
}

bool simplify_algebra(Simplifier *simplifier, Inst *inst)
{
    Module *module = simplifier->module;
    Operation operation = operation_of(inst);
    const Identity *row = &identities[first_identity(operation)];
    const Identity *end = &identities[identity_count];

    if (row == end || row->pattern[0] != operation || !type_is(inst->type, T_SCALAR | T_VECTOR) ||
        type_lanes(module, inst->type) > MOST_LANES ||
        (!simplifier->folder.knows_floats && type_is(inst->type, T_FLOAT)))
        return false;

    uint32_t start = inst->opcode == OpExtInst ? EXT_INST_OPERAND_1 : 0;
    const Glance first = glance_at(module, ir_operand(module, inst, start));
    const Glance second = glance_at(module, ir_operand(module, inst, start + 1));
    bool commutes = operation_commutes(operation);
    for (; row != end && row->pattern[0] == operation; row++)
        if ((may_match_arguments(row->pattern + 1, &first, &second) ||
             (commutes && may_match_arguments(row->pattern + 1, &second, &first))) &&
            try_identity(simplifier, row, inst))
            return true;
    return false;
}
