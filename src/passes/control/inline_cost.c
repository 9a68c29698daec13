/* Decides which functions to inline: all calls to one, or none.
 *
 * Callees come first, so that a function is weighed with what will be inlined into it. Weights are
 * the words that are expected to be left after the other passes. Debug info weighs nothing. */
#include "passes/control/cfg_edit.h"
#include "passes/control/growth.h"
#include "passes/control/inline.h"
#include "passes/control/merge_returns.h"

enum {
    FRAME_WORDS = 9, /* OpFunction, its first label, a return and OpFunctionEnd */
    PARAMETER_WORDS = 3,
    VARIABLE_WORDS = 4,
    STORE_WORDS = 3,
    LOAD_WORDS = 4,
    PHI_WORDS = 7,
    EARLY_RETURN_WORDS = 6, /* a branch, an operand of a phi, and a share of the rest */
    CHOICE_WORDS = 16,      /* what goes with a conditional branch, at the least */
    NEW_CONSTANT_WORDS = 1, /* a share of the constant that a folded expression may need */
    LEAST_BODY_WORDS = 1,   /* so that copying empty functions is not free */
};

typedef struct {
    int64_t body;  /* of one inlined copy */
    int64_t frame; /* what goes when the function does */
    int64_t calls; /* what goes when all calls to it do */
    int64_t copy;  /* all the words of one inlined copy, before any of them go */
} Weight;

typedef struct {
    Module *module;
    Weight *weights; /* by function index */
    Bitset chosen;
} Planner;

static bool is_local(const Inst *pointer)
{
    return (pointer->opcode == OpVariable || pointer->opcode == OpFunctionParameter) &&
           type_storage_class(pointer->type) == StorageClassFunction;
}

static bool feeds_one_call(Module *module, const Inst *variable)
{
    uint32_t calls = 0;

    ir_for_each_use (use, module, variable)
        if (use->user->opcode == OpFunctionCall && ++calls > 1)
            return false;
    return true;
}

/* A variable that is passed by pointer can be promoted once the call is gone. */
static int64_t weigh_call(Module *module, const Inst *call)
{
    int64_t words = ir_word_count(call);

    for (uint32_t index = FUNCTION_CALL_ARGUMENT_0; index < call->count; index++) {
        const Inst *argument = ir_operand(module, call, index);
        if (argument->opcode == OpVariable && is_local(argument) &&
            feeds_one_call(module, argument))
            words += VARIABLE_WORDS + STORE_WORDS;
    }
    return words;
}

/* Loads and stores of whole locals become values. A store outside the entry block may need
 * a phi. */
static int64_t weigh_instruction(Module *module, const Inst *inst)
{
    const Inst *pointer =
        ir_operand(module, inst, inst->opcode == OpStore ? STORE_POINTER : LOAD_POINTER);

    if (ir_is_debug_info(inst) || (inst->opcode == OpLoad && is_local(pointer)))
        return 0;
    if (inst->opcode == OpStore && is_local(pointer))
        return inst->block->prev ? PHI_WORDS : 0;
    if (inst->opcode == OpVariable && !type_is_array(type_pointee(module, inst->type)))
        return 0;

    int64_t words = ir_word_count(inst);
    if (inst->id)
        ir_for_each_decoration (decor, module, inst, NO_MEMBER)
            words += ir_word_count(decor->inst);
    return words;
}

static void weigh_body(Planner *planner, const Function *function)
{
    Module *module = planner->module;
    Weight *weight = &planner->weights[function->index];
    uint32_t returns = 0;

    const Inst *type = ir_operand(module, function->inst, FUNCTION_TYPE);
    weight->frame = FRAME_WORDS + (ir_only_strong_use(module, type) ? ir_word_count(type) : 0);
    weight->copy = FRAME_WORDS;
    ir_for_each_parameter (parameter, function)
        weight->frame += PARAMETER_WORDS + (is_local(parameter) ? LOAD_WORDS : 0);
    ir_for_each_block (block, function) {
        weight->body += block->prev ? ir_word_count(block->label) : 0;
        ir_for_each_in_block (inst, block) {
            const Function *callee = inst->opcode == OpFunctionCall
                                         ? ir_operand_function(module, inst, FUNCTION_CALL_FUNCTION)
                                         : NULL;
            bool is_inlined = callee && bitset_has(&planner->chosen, callee->index);
            weight->copy += is_inlined ? planner->weights[callee->index].copy : ir_word_count(inst);
            if (opcode_is(inst->opcode, FAMILY_RETURN))
                returns++;
            else if (is_inlined)
                weight->body += planner->weights[callee->index].body;
            else
                weight->body += callee ? weigh_call(module, inst) : weigh_instruction(module, inst);
        }
    }
    if (returns > 1)
        weight->body += (int64_t)returns * EARLY_RETURN_WORDS;
    weight->body = MAX(weight->body, LEAST_BODY_WORDS);
}

/* Bit n stands for parameter n. */
typedef uint32_t Parameters;

enum { TRACKED_PARAMETERS = 8, NEVER_CONSTANT = 1 << TRACKED_PARAMETERS };

/* Those that must be constant for the instruction to fold. `found` has the answers so far,
 * by id. */
static Parameters needed_to_fold(Module *module, const Map *found, const Inst *inst)
{
    bool is_choice = opcode_is(inst->opcode, FAMILY_BRANCH) && inst->opcode != OpBranch;
    Parameters needed = 0;

    if (!is_choice && (inst->opcode == OpExtInst || !effects_are_pure(ir_effects(module, inst))))
        return NEVER_CONSTANT;
    ir_for_each_id_operand (index, inst) {
        const Inst *def = ir_operand(module, inst, index);
        Parameters of_operand = (Parameters)map_get(found, def->id).number;
        if (def->opcode != OpLabel && !ir_is_fixed_constant(def))
            needed |= of_operand ? of_operand : NEVER_CONSTANT;
    }
    return needed;
}

/* Adds up the words that fold, by the set of parameters that they need. */
static void weigh_foldable(Module *module, const Function *function, int64_t words[NEVER_CONSTANT])
{
    Map found = {0};
    Parameters next = 1;

    ir_for_each_in_function (inst, function) {
        Parameters needed = 0;
        if (inst->opcode == OpFunctionParameter) {
            needed = next;
            next = MIN(next << 1, NEVER_CONSTANT);
        } else {
            needed = needed_to_fold(module, &found, inst);
        }
        if (!needed || needed >= NEVER_CONSTANT)
            continue;
        if (inst->id)
            map_at(&module->scratch, &found, inst->id)->number = needed;
        if (ir_is_in_block(inst))
            words[needed] += inst->id ? ir_word_count(inst) - NEW_CONSTANT_WORDS : CHOICE_WORDS;
    }
}

/* What constant arguments will save in all the copies. */
static int64_t weigh_constant_arguments(Module *module, const Function *function)
{
    int64_t foldable[NEVER_CONSTANT] = {0};
    int64_t words = 0;

    weigh_foldable(module, function, foldable);
    ir_for_each_use (use, module, function->inst) {
        const Inst *call = use->user;
        Parameters constant = 0;
        for (uint32_t i = 0; call->opcode == OpFunctionCall && i < TRACKED_PARAMETERS; i++)
            constant |= (Parameters)ir_is_fixed_constant(
                            ir_operand(module, call, FUNCTION_CALL_ARGUMENT_0 + i))
                        << i;
        for (Parameters subset = constant; subset; subset = (subset - 1) & constant)
            words += foldable[subset];
    }
    return words;
}

/* The callee of a parameter passed by value gets a copy, which only a call makes. */
static bool needs_call(Module *module, const Inst *parameter)
{
    ir_for_each_decoration (decor, module, parameter, NO_MEMBER)
        if (decor->kind == DecorationFuncParamAttr &&
            decor_word(decor, 0) == FunctionParameterAttributeByVal)
            return true;
    return false;
}

/* Any other decoration may say how the function's own code is to run. */
static bool allows_inlining(const Decor *decor)
{
    switch (decor->kind) {
    case DecorationLinkageAttributes:
        return decor_linkage_type(decor) == LinkageTypeExport ||
               decor_linkage_type(decor) == LinkageTypeLinkOnceODR;
    case DecorationRelaxedPrecision:
    case DecorationNoContraction:
    case DecorationNonUniform:
    case DecorationFuncParamAttr:
    case DecorationUserSemantic:
    case DecorationUserTypeGOOGLE: return true;
    default: return false;
    }
}

/* An extended instruction may name only a function that comes before it, so it cannot move up. */
static bool names_a_function(const Module *module, const Inst *inst)
{
    if (inst->ext_set != ExtSetNone)
        ir_for_each_id_operand (index, inst)
            if (ir_operand_function(module, inst, index) &&
                ir_operand_role(module, inst, index) == ROLE_STRONG)
                return true;
    return false;
}

static bool may_inline(Module *module, const Function *function)
{
    const uint32_t refusals = FunctionControlDontInlineMask | FunctionControlOptNoneEXTMask;

    if ((function->inst->words[FUNCTION_CONTROL] & refusals) || !cfg_is_editable(module, function))
        return false;
    ir_for_each_decoration (decor, module, function->inst, NO_MEMBER)
        if (!allows_inlining(decor))
            return false;
    ir_for_each_parameter (parameter, function)
        if (needs_call(module, parameter))
            return false;
    ir_for_each_in_function (inst, function)
        if (names_a_function(module, inst))
            return false;
    return true;
}

static bool is_opaque(const Module *module, const Inst *type)
{
    return type_contains(type, HAS_OPAQUE) || type_contains(type_pointee(module, type), HAS_OPAQUE);
}

static bool passes_opaque(const Module *module, const Function *function)
{
    ir_for_each_parameter (parameter, function)
        if (is_opaque(module, parameter->type))
            return true;
    return is_opaque(module, function->inst->type);
}

static int64_t growth(const Planner *planner, const Function *function, const CallNode *node)
{
    const Weight *weight = &planner->weights[function->index];
    bool stays = !ir_is_only_called(planner->module, function);

    return weight->body * node->call_sites - weight->calls -
           (stays ? 0 : weight->body + weight->frame);
}

Bitset inline_choose_callees(Module *module, const CallGraph *calls, InlinePolicy policy)
{
    Planner planner = {module, ARENA_ARRAY(&module->scratch, Weight, module->function_limit),
                       bitset_create(&module->scratch, module->function_limit)};
    Budget budget = {true, pass_allowance(module, policy == INLINE_FOR_SIZE)};

    vec_for_each (caller, &calls->bottom_up)
        vec_for_each (call, &calls->nodes[caller->index].calls)
            planner.weights[ir_operand_function(module, call, FUNCTION_CALL_FUNCTION)->index]
                .calls += weigh_call(module, call);
    vec_for_each (function, &calls->bottom_up) {
        const CallNode *node = &calls->nodes[function->index];
        if (!node->call_sites || node->reaches_cycle || !may_inline(module, function) ||
            (policy == INLINE_OPAQUE && !passes_opaque(module, function)))
            continue;
        weigh_body(&planner, function);
        int64_t words = growth(&planner, function, node);
        if (words > budget.left.growth)
            words -= weigh_constant_arguments(module, function);
        int64_t copied = planner.weights[function->index].copy * (node->call_sites - 1);
        if (budget_spend(&budget, module, policy == INLINE_FOR_SIZE, (Cost){words, copied}))
            bitset_add(&planner.chosen, function->index);
    }
    return planner.chosen;
}
