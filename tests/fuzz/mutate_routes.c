/* Sends an operand on a detour through memory, a struct, a phi or a call, which passes will try to
 * take out again. Any operand will do, pointers and handles included. */
#include "mutation.h"

typedef struct {
    Mutation *m;
    Inst *user;
    Inst *value;
    uint32_t index;  /* of the operand */
    uint32_t type;   /* as numbered in the sample, like all ids here */
    WordVec globals; /* new declarations */
} Detour;

static bool is_value(const Inst *inst)
{
    return inst->type->id && inst->opcode != OpFunction;
}

static bool is_plain_code(const Inst *inst)
{
    return ir_is_in_block(inst) && inst->opcode != OpPhi && inst->opcode != OpVariable &&
           !ir_is_debug_info(inst);
}

static Detour start_detour(Mutation *m)
{
    for (int i = 0; i < MOST_TRIES; i++) {
        Inst *user = pick_subject(m);
        uint32_t index = random_below(m->random, user->count);
        Inst *value = ir_operand(m->module, user, index);
        if (is_plain_code(user) && is_value(value) && kind_is_id(user->kinds[index]))
            return (Detour){m, user, value, index, number_of(m, value->type)};
    }
    context_abandon(&m->context, FAILURE_REFUSED);
}

/* Declarations */

static void declare(Detour *detour, Opcode opcode, Words rest)
{
    Arena *arena = &detour->m->context.arena;

    vec_push(arena, &detour->globals, (rest.count + 1) << 16 | opcode);
    vec_for_each (word, &rest)
        vec_push(arena, &detour->globals, word);
}

static uint32_t type_of(Detour *detour, Opcode opcode, Words operands)
{
    Mutation *m = detour->m;
    WordVec rest = {0};

    ir_for_each_in_section (type, m->module, SECTION_GLOBALS)
        if (type->opcode == opcode &&
            words_equal((Words){operands_of(m, type), type->count}, operands))
            return number_of(m, type);
    vec_push(&m->context.arena, &rest, new_number(m));
    vec_for_each (word, &operands)
        vec_push(&m->context.arena, &rest, word);
    declare(detour, opcode, WORDS_OF(&rest));
    return rest.items[0];
}

static uint32_t constant_of(Detour *detour, uint32_t type, uint32_t value)
{
    uint32_t constant = new_number(detour->m);

    declare(detour, random_one_in(detour->m->random, 8) ? OpSpecConstant : OpConstant,
            WORDS(type, constant, value));
    return constant;
}

static void place_globals(Detour *detour)
{
    detour->m->built = detour->globals;
    place(detour->m, detour->m->module->first_function->inst, false);
}

/* Code */

static uint32_t build_value(Mutation *m, Opcode opcode, uint32_t type, Words operands)
{
    WordVec rest = {0};

    vec_push(&m->context.arena, &rest, type);
    vec_push(&m->context.arena, &rest, new_number(m));
    vec_for_each (word, &operands)
        vec_push(&m->context.arena, &rest, word);
    build(m, opcode, WORDS_OF(&rest));
    return rest.items[1];
}

static uint32_t pick_alternative(const Detour *detour)
{
    return pick_id(detour->m, detour->user, detour->value, is_like);
}

static void end_detour(const Detour *detour, uint32_t result)
{
    const Inst *user = detour->user, *merge = ir_merge_inst(user->block);

    operands_of(detour->m, user)[detour->index] = result;
    place(detour->m, merge && user == user->block->last ? merge : user, false);
}

/* The variable may be an array, and then the load may miss what was stored. */
void route_through_variable(Mutation *m)
{
    Detour detour = start_detour(m);
    StorageClass storage = random_one_in(m->random, 4) ? StorageClassPrivate : StorageClassFunction;
    uint32_t pointer = type_of(&detour, OpTypePointer, WORDS(storage, detour.type));
    uint32_t variable = new_number(m), whole = pointer, written = variable, read = variable;

    if (random_one_in(m->random, 2)) {
        uint32_t uint = type_of(&detour, OpTypeInt, WORDS(32, 0));
        uint32_t array =
            type_of(&detour, OpTypeArray, WORDS(detour.type, constant_of(&detour, uint, 2)));
        whole = type_of(&detour, OpTypePointer, WORDS(storage, array));
        written =
            build_value(m, OpAccessChain, pointer, WORDS(variable, constant_of(&detour, uint, 1)));
        uint32_t index = constant_of(&detour, uint, !random_one_in(m->random, 8));
        read = build_value(m, OpAccessChain, pointer, WORDS(variable, index));
    }
    build(m, OpStore, WORDS(written, number_of(m, detour.value)));
    end_detour(&detour, build_value(m, OpLoad, detour.type, WORDS(read)));
    if (storage == StorageClassFunction) {
        build(m, OpVariable, WORDS(whole, variable, storage));
        place(m, ir_next(ir_function_of(detour.user)->first_block->label), false);
    } else {
        declare(&detour, OpVariable, WORDS(whole, variable, storage));
    }
    place_globals(&detour);
}

void route_through_struct(Mutation *m)
{
    Detour detour = start_detour(m);
    uint32_t pair = type_of(&detour, OpTypeStruct, WORDS(detour.type, detour.type));
    uint32_t both = build_value(m, OpCompositeConstruct, pair,
                                WORDS(number_of(m, detour.value), pick_alternative(&detour)));

    end_detour(&detour, build_value(m, OpCompositeExtract, detour.type,
                                    WORDS(both, random_below(m->random, 2))));
    place_globals(&detour);
}

static uint32_t pick_condition(Detour *detour)
{
    static const Opcode truths[] = {OpConstantTrue, OpConstantFalse, OpSpecConstantTrue, OpUndef};
    Mutation *m = detour->m;
    uint32_t condition = pick_id(m, detour->user, detour->user, is_boolean);

    if (condition == number_of(m, detour->user)) {
        condition = new_number(m);
        declare(detour, RANDOM_ITEM(m->random, truths),
                WORDS(type_of(detour, OpTypeBool, NO_WORDS), condition));
    }
    return condition;
}

/* The block will end under another label, which its successors' phis must name. */
static void rename_predecessor(const Detour *detour, uint32_t label)
{
    vec_for_each (phi, &detour->m->insts)
        for (uint32_t i = 1; phi->opcode == OpPhi && i < phi->count; i += 2)
            if (phi->words[i] == detour->user->block->label->id)
                operands_of(detour->m, phi)[i] = label;
}

/* A select, a selection or a switch. */
void route_through_choice(Mutation *m)
{
    Detour detour = start_detour(m);
    uint32_t value = number_of(m, detour.value), other = pick_alternative(&detour);
    uint32_t condition = pick_condition(&detour);

    if (random_one_in(m->random, 4)) {
        end_detour(&detour, build_value(m, OpSelect, detour.type, WORDS(condition, value, other)));
        place_globals(&detour);
        return;
    }

    uint32_t side = new_number(m), merge = new_number(m);
    build(m, OpSelectionMerge, WORDS(merge, 0));
    if (random_one_in(m->random, 3)) {
        uint32_t uint = type_of(&detour, OpTypeInt, WORDS(32, 0));
        uint32_t selector = constant_of(&detour, uint, random_below(m->random, 2));
        build(m, OpSwitch, WORDS(selector, side, 1, merge));
    } else {
        build(m, OpBranchConditional, WORDS(condition, side, merge));
    }
    build(m, OpLabel, WORDS(side));
    build(m, OpBranch, WORDS(merge));
    build(m, OpLabel, WORDS(merge));
    rename_predecessor(&detour, merge);
    end_detour(&detour,
               build_value(m, OpPhi, detour.type,
                           WORDS(value, number_of(m, detour.user->block->label), other, side)));
    place_globals(&detour);
}

/* A loop of a few trips, which can be unrolled. */
void route_through_loop(Mutation *m)
{
    Detour detour = start_detour(m);
    uint32_t uint = type_of(&detour, OpTypeInt, WORDS(32, 0));
    uint32_t boolean = type_of(&detour, OpTypeBool, NO_WORDS);
    uint32_t before = number_of(m, detour.user->block->label);
    uint32_t header = new_number(m), body = new_number(m), merge = new_number(m);
    uint32_t next = new_number(m);

    build(m, OpBranch, WORDS(header));
    build(m, OpLabel, WORDS(header));
    uint32_t carried =
        build_value(m, OpPhi, detour.type,
                    WORDS(number_of(m, detour.value), before, pick_alternative(&detour), body));
    uint32_t trip =
        build_value(m, OpPhi, uint, WORDS(constant_of(&detour, uint, 0), before, next, body));
    uint32_t trips = constant_of(&detour, uint, random_below(m->random, 4));
    uint32_t goes_on = build_value(m, OpULessThan, boolean, WORDS(trip, trips));
    build(m, OpLoopMerge, WORDS(merge, body, random_below(m->random, 2)));
    build(m, OpBranchConditional, WORDS(goes_on, body, merge));
    build(m, OpLabel, WORDS(body));
    build(m, OpIAdd, WORDS(uint, next, trip, constant_of(&detour, uint, 1)));
    build(m, OpBranch, WORDS(header));
    build(m, OpLabel, WORDS(merge));
    rename_predecessor(&detour, merge);
    end_detour(&detour, carried);
    place_globals(&detour);
}

/* The user moves to a new function, which takes its local operands and the chosen one. */
void move_to_function(Mutation *m)
{
    Detour detour = start_detour(m);
    Arena *arena = &m->context.arena;
    const Inst *user = detour.user;
    uint32_t returned =
        user->type->id ? number_of(m, user->type) : type_of(&detour, OpTypeVoid, NO_WORDS);
    uint32_t function = new_number(m), inner = new_number(m);
    WordVec signature = {0}, call = {0};

    vec_push(arena, &signature, returned);
    vec_push(arena, &call, returned);
    vec_push(arena, &call, user->id ? number_of(m, user) : inner);
    vec_push(arena, &call, function);
    build(m, OpFunction,
          WORDS(returned, function, random_one_in(m->random, 6) ? FunctionControlDontInlineMask : 0,
                0));
    uint32_t type_slot = m->built.count - 1;
    ir_for_each_id_operand (index, user) {
        const Inst *operand = ir_operand(m->module, user, index);
        if (!is_value(operand) || (!operand->block && index != detour.index))
            continue;
        vec_push(arena, &signature, number_of(m, operand->type));
        vec_push(arena, &call, number_of(m, operand));
        operands_of(m, user)[index] =
            build_value(m, OpFunctionParameter, vec_last(&signature), NO_WORDS);
    }
    m->built.items[type_slot] = type_of(&detour, OpTypeFunction, WORDS_OF(&signature));
    if (user->id)
        operands_of(m, user)[-1] = inner;
    build(m, OpLabel, WORDS(new_number(m)));
    build_copy(m, user);
    if (user->type->id && user->type->opcode != OpTypeVoid)
        build(m, OpReturnValue, WORDS(inner));
    else
        build(m, OpReturn, NO_WORDS);
    build(m, OpFunctionEnd, NO_WORDS);

    WordVec callee = m->built;
    m->built = (WordVec){0};
    build(m, OpFunctionCall, WORDS_OF(&call));
    place(m, user, true);
    m->built = callee;
    place(m, ir_function_of(user)->inst, false);
    place_globals(&detour);
}
