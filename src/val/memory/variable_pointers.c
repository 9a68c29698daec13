/* What a variable pointer may point to.
 *
 * That depends on where it came from, perhaps through phis, calls and memory. So pointers are the
 * nodes of a graph, with an edge wherever one flows into another, and what is known of each spreads
 * along the edges until nothing changes. All the pointers held in one variable share one node. */
#include "val/memory/memory.h"

enum {
    IS_VARIABLE = 1 << 0, /* chosen at run time */
    IN_MATRIX = 1 << 1,
    HAS_MANY_ORIGINS = 1 << 2,
    AT_BLOCK_ARRAY = 1 << 3, /* it is the whole of such a variable */
};

typedef struct {
    WordVec successors;
    Id origin; /* the variable that it points into */
    uint32_t flags;
    uint32_t lost_flags; /* those that it does not inherit */
} Node;

typedef struct {
    Validator *v;
    Node *nodes; /* by id, and then again by id for what a variable holds */
    InstVec pointers;
} Flow;

static bool is_logical_pointer(const Inst *value)
{
    return type_is_pointer(value->type) && type_contains(value->type, HAS_LOGICAL_POINTER);
}

static void connect(Flow *flow, uint32_t from, uint32_t to)
{
    vec_push(flow->v->arena, &flow->nodes[from].successors, to);
}

static uint32_t contents_of(const Flow *flow, const Inst *pointer)
{
    return flow->v->module->id_limit + ir_pointer_root(flow->v->module, pointer)->id;
}

static bool enters_matrix(const Validator *v, const Inst *inst, const Chain *chain)
{
    const Inst *type = chain->type;

    for (uint32_t index = chain->first_index; index < inst->count; index++) {
        uint64_t member = 0;
        if (type->opcode == OpTypeMatrix)
            return true;
        ir_int_value(val_operand(v, inst, index), &member);
        type = type_element(v->module, type, (uint32_t)member);
    }
    return false;
}

static void add_pointer(Flow *flow, Inst *inst)
{
    Validator *v = flow->v;
    Node *node = &flow->nodes[inst->id];

    vec_push(v->arena, &flow->pointers, inst);
    if (val_makes_variable_pointer(inst->opcode))
        node->flags |= IS_VARIABLE;
    if (opcode_is(inst->opcode, FAMILY_VARIABLE)) {
        node->origin = inst->id;
        node->flags |=
            val_is_block_array(v, ir_variable_data_type(v->module, inst)) ? AT_BLOCK_ARRAY : 0;
    } else if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN)) {
        Chain chain = val_chain(v, inst);
        connect(flow, inst->words[chain.base], inst->id);
        node->flags |= enters_matrix(v, inst, &chain) ? IN_MATRIX : 0;
        node->lost_flags = chain.first_index < inst->count ? AT_BLOCK_ARRAY : 0;
    } else if (inst->opcode == OpLoad) {
        connect(flow, contents_of(flow, val_operand(v, inst, LOAD_POINTER)), inst->id);
    } else if (inst->opcode == OpFunctionCall) {
        connect(flow, inst->words[FUNCTION_CALL_FUNCTION], inst->id);
    } else if (inst->opcode == OpCopyObject || inst->opcode == OpSelect || inst->opcode == OpPhi) {
        vec_for_each (id, &((Words){inst->words, inst->count}))
            if (is_logical_pointer(ir_def(v->module, id)))
                connect(flow, id, inst->id);
    }
}

static void add_arguments(Flow *flow, const Inst *call)
{
    const Function *callee = ir_operand_function(flow->v->module, call, FUNCTION_CALL_FUNCTION);
    uint32_t argument = FUNCTION_CALL_ARGUMENT_0;

    if (!callee)
        return;
    ir_for_each_parameter (parameter, callee) {
        if (is_logical_pointer(parameter))
            connect(flow, ir_word(call, argument), parameter->id);
        argument++;
    }
}

static void add_instruction(Flow *flow, Inst *inst)
{
    const Validator *v = flow->v;

    if (is_logical_pointer(inst))
        add_pointer(flow, inst);
    if (inst->opcode == OpFunctionCall)
        add_arguments(flow, inst);
    else if (inst->opcode == OpReturnValue &&
             is_logical_pointer(val_operand(v, inst, RETURN_VALUE_VALUE)))
        connect(flow, inst->words[RETURN_VALUE_VALUE], ir_function_of(inst)->inst->id);
    else if (inst->opcode == OpStore && is_logical_pointer(val_operand(v, inst, STORE_OBJECT)))
        connect(flow, inst->words[STORE_OBJECT],
                contents_of(flow, val_operand(v, inst, STORE_POINTER)));
    else if (inst->opcode == OpVariable &&
             is_logical_pointer(val_operand(v, inst, VARIABLE_INITIALIZER)))
        connect(flow, inst->words[VARIABLE_INITIALIZER], contents_of(flow, inst));
}

/* Returns whether `to` changed, which it can do five times at most. */
static bool merge(Node *to, const Node *from)
{
    Node before = *to;

    to->flags |= from->flags & ~to->lost_flags;
    if (!to->origin)
        to->origin = from->origin;
    else if (from->origin && from->origin != to->origin)
        to->flags |= HAS_MANY_ORIGINS;
    return to->flags != before.flags || to->origin != before.origin;
}

static void spread(Flow *flow)
{
    WordVec pending = {0};

    vec_for_each (pointer, &flow->pointers)
        vec_push(flow->v->arena, &pending, pointer->id);
    while (pending.count) {
        const Node *node = &flow->nodes[vec_pop(&pending)];
        vec_for_each (successor, &node->successors)
            if (merge(&flow->nodes[successor], node))
                vec_push(flow->v->arena, &pending, successor);
    }
}

static void check_target(Validator *v, const Inst *type)
{
    val_require_traced(v, !val_is_block_array(v, type), NULL,
                       "a variable pointer cannot point to an array of blocks, which %s is",
                       val_spell_type(v, type));
    val_require_traced(v, !(val_type_facts(v, type).holds & HOLDS_MATRIX), NULL,
                       "a variable pointer cannot point to %s, which is or holds a matrix",
                       val_spell_type(v, type));
}

static void check_pointer(Validator *v, const Inst *pointer, uint32_t flags)
{
    bool is_choice = pointer->opcode == OpSelect || pointer->opcode == OpPhi;

    check_target(v, type_pointee(v->module, pointer->type));
    val_require_traced(v, !(flags & AT_BLOCK_ARRAY), NULL,
                       "a variable pointer cannot point to an array of blocks, but %s may",
                       val_spell_id(v, pointer));
    val_require_traced(v, !(flags & IN_MATRIX), NULL,
                       "a variable pointer cannot point into a matrix, but %s may",
                       val_spell_id(v, pointer));
    val_require_traced(
        v, !is_choice || !(flags & HAS_MANY_ORIGINS) || val_has(v, CapabilityVariablePointers),
        NULL,
        "choosing between pointers into different buffers needs the VariablePointers capability");
}

static bool is_variable(const Flow *flow, const Inst *inst, uint32_t index)
{
    return flow->nodes[val_operand(flow->v, inst, index)->id].flags & IS_VARIABLE;
}

/* An untyped pointer points to whatever it is used as. */
static void check_use(const Flow *flow, const Inst *inst)
{
    Validator *v = flow->v;

    if (inst->opcode == OpLoad && is_variable(flow, inst, LOAD_POINTER)) {
        check_target(v, inst->type);
    } else if (inst->opcode == OpStore && is_variable(flow, inst, STORE_POINTER)) {
        check_target(v, val_operand_type(v, inst, STORE_OBJECT));
    } else if (inst->opcode == OpArrayLength || inst->opcode == OpUntypedArrayLengthKHR) {
        uint32_t pointer = inst->opcode == OpArrayLength ? ARRAY_LENGTH_STRUCTURE
                                                         : UNTYPED_ARRAY_LENGTH_KHR_POINTER;
        val_require_traced(v, !is_variable(flow, inst, pointer), NULL,
                           "%s cannot take a variable pointer", val_spell_opcode(inst));
    } else if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN) &&
               flow->nodes[inst->id].flags & IS_VARIABLE) {
        const Inst *type = val_chain(v, inst).type;
        if (val_is_block_array(v, type))
            check_target(v, type);
    }
}

void val_variable_pointer_rules(Validator *v)
{
    if (!val_has(v, CapabilityVariablePointersStorageBuffer) || !val_is_logical(v) ||
        val_relaxes_pointers(v) || v->error_count)
        return;

    Flow flow = {v, ARENA_ARRAY(v->arena, Node, 2 * (size_t)v->module->id_limit)};
    ir_for_each_inst (inst, v->module)
        add_instruction(&flow, inst);
    spread(&flow);
    ir_for_each_inst (inst, v->module) {
        uint32_t flags = flow.nodes[inst->id].flags;
        v->inst = inst;
        if (inst->id && flags & IS_VARIABLE)
            check_pointer(v, inst, flags);
        check_use(&flow, inst);
    }
}
