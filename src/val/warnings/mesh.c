/* Warnings about MeshEXT shaders: outputs that are written before their number is set, and a
 * topology that depends on the view. */
#include "val/warnings/warnings.h"

typedef struct {
    Validator *v;
    Bitset may_set; /* by function index: it, or a callee, has an OpSetMeshOutputsEXT */
    Bitset is_entered;
    FunctionVec entered; /* those that are called before anything can have set the outputs */
} Prelude;

static bool may_set_outputs(const Prelude *prelude, const Inst *inst)
{
    return inst->opcode == OpSetMeshOutputsEXT ||
           (inst->opcode == OpFunctionCall &&
            bitset_has(
                &prelude->may_set,
                ir_operand_function(prelude->v->module, inst, FUNCTION_CALL_FUNCTION)->index));
}

/* The blocks that some path enters after it has set the outputs. */
static Bitset blocks_after_setting(const Prelude *prelude, Function *function)
{
    Validator *v = prelude->v;
    const Cfg *cfg = ir_cfg(v->module, function);
    Bitset after = bitset_create(v->arena, function->block_limit);
    BlockVec pending = {0};

    ir_for_each_in_function (inst, function)
        if (may_set_outputs(prelude, inst))
            vec_push(v->arena, &pending, inst->block);
    while (pending.count) {
        Blocks successors = cfg_successors(cfg, vec_pop(&pending));
        vec_for_each (successor, &successors)
            if (bitset_add(&after, successor->index))
                vec_push(v->arena, &pending, successor);
    }
    return after;
}

static void enter(Prelude *prelude, Function *function)
{
    if (function->first_block && bitset_add(&prelude->is_entered, function->index))
        vec_push(prelude->v->arena, &prelude->entered, function);
}

static void check_early_block(Prelude *prelude, const Block *block)
{
    Validator *v = prelude->v;

    ir_for_each_in_block (inst, block) {
        if ((inst->opcode == OpStore || inst->opcode == OpCopyMemory) &&
            storage_of(val_operand(v, inst, STORE_POINTER)) == StorageClassOutput)
            val_warn(v, inst, STANDALONE("MeshEXT-07106"),
                     "an output is written before OpSetMeshOutputsEXT");
        if (inst->opcode == OpFunctionCall)
            enter(prelude, ir_operand_function(v->module, inst, FUNCTION_CALL_FUNCTION));
        if (may_set_outputs(prelude, inst))
            return;
    }
}

/* Often one invocation sets the outputs for all, so a write counts as early only if no path to it
 * sets them. */
static void check_early_writes(Validator *v)
{
    uint32_t count = v->module->function_limit;
    Prelude prelude = {v, bitset_create(v->arena, count), bitset_create(v->arena, count)};

    vec_for_each (function, &ir_call_graph(v->module)->bottom_up)
        ir_for_each_in_function (inst, function)
            if (may_set_outputs(&prelude, inst))
                bitset_add(&prelude.may_set, function->index);
    vec_for_each (entry, ir_entry_points(v->module))
        if (entry->stage == STAGE_MESH_EXT)
            enter(&prelude, entry->function);
    while (prelude.entered.count) {
        Function *function = vec_pop(&prelude.entered);
        Bitset after = blocks_after_setting(&prelude, function);
        vec_for_each (block, &ir_cfg(v->module, function)->forward)
            if (!bitset_has(&after, block->index))
                check_early_block(&prelude, block);
    }
}

/* From each value to those that are computed from it. Memory is followed only through stores to a
 * whole variable, since one part of a composite says nothing of the others. */
static void add_dependences(Validator *v, const Inst *inst, EdgeVec *edges)
{
    if (inst->opcode == OpStore) {
        if (val_operand(v, inst, STORE_POINTER)->opcode == OpVariable)
            vec_push(v->arena, edges,
                     (Edge){inst->words[STORE_OBJECT], inst->words[STORE_POINTER]});
    } else if (inst->opcode == OpReturnValue) {
        vec_push(v->arena, edges,
                 (Edge){inst->words[RETURN_VALUE_VALUE], inst->block->function->inst->id});
    } else if (inst->id) {
        ir_for_each_id_operand (index, inst)
            vec_push(v->arena, edges, (Edge){inst->words[index], inst->id});
    }
    if (inst->opcode == OpFunctionCall) {
        uint32_t argument = FUNCTION_CALL_ARGUMENT_0;
        ir_for_each_parameter (parameter,
                               ir_operand_function(v->module, inst, FUNCTION_CALL_FUNCTION))
            vec_push(v->arena, edges, (Edge){ir_word(inst, argument++), parameter->id});
    }
}

static bool is_built_in_among(const Validator *v, const Inst *variable, BuiltIn first, BuiltIn last)
{
    const Decor *decor = val_decoration(v, variable, DecorationBuiltIn);

    return decor && decor_word(decor, 0) >= first && decor_word(decor, 0) <= last;
}

/* What depends on the ViewIndex is what the tree reaches. No id is 0, so that is its root. */
static DominatorTree follow_view_index(Validator *v)
{
    EdgeVec edges = {0};

    ir_for_each_inst (inst, v->module) {
        if (inst->block)
            add_dependences(v, inst, &edges);
        else if (is_built_in_among(v, inst, BuiltInViewIndex, BuiltInViewIndex))
            vec_push(v->arena, &edges, (Edge){0, inst->id});
    }

    Graph graph = graph_create(v->arena, v->id_limit, &edges);
    return graph_dominators(&graph, 0, v->arena, &v->module->scratch);
}

static bool is_primitive_indices(const Validator *v, const Inst *variable)
{
    return is_built_in_among(v, variable, BuiltInPrimitivePointIndicesEXT,
                             BuiltInPrimitiveTriangleIndicesEXT);
}

static bool any_is_reached(const DominatorTree *tree, const Inst *inst, uint32_t first)
{
    for (uint32_t index = first; index < inst->count; index++)
        if (dominators_reach(tree, inst->words[index]))
            return true;
    return false;
}

static void check_view_independent(Validator *v, const DominatorTree *by_view, const Inst *inst)
{
    if (inst->opcode == OpSetMeshOutputsEXT &&
        any_is_reached(by_view, inst, SET_MESH_OUTPUTS_EXT_VERTEX_COUNT)) {
        val_warn(v, inst, STANDALONE("MeshEXT-07108"),
                 "the numbers of vertices and primitives cannot depend on ViewIndex");
    } else if (inst->opcode == OpStore && dominators_reach(by_view, inst->words[STORE_OBJECT])) {
        if (is_primitive_indices(v,
                                 ir_pointer_root(v->module, val_operand(v, inst, STORE_POINTER))))
            val_warn(v, inst, STANDALONE("MeshEXT-07110"),
                     "a primitive's indices cannot depend on ViewIndex");
    } else if (ir_is_plain_chain(inst) && any_is_reached(by_view, inst, ACCESS_CHAIN_INDEXES)) {
        const Inst *root = ir_pointer_root(v->module, inst);
        bool is_indices = is_primitive_indices(v, root);
        if (is_indices || storage_of(root) == StorageClassWorkgroup ||
            storage_of(root) == StorageClassPrivate)
            val_warn(v, inst,
                     is_indices ? STANDALONE("MeshEXT-07109") : STANDALONE("MeshEXT-07111"),
                     "in a MeshEXT shader an index into %s cannot depend on ViewIndex",
                     val_spell_id(v, root));
    }
}

void val_warn_of_mesh_outputs(Validator *v)
{
    if (!val_has(v, CapabilityMeshShadingEXT))
        return;
    check_early_writes(v);
    if (!val_has(v, CapabilityMultiView))
        return;

    const DominatorTree by_view = follow_view_index(v);
    ir_for_each_function (function, v->module)
        if (ir_call_graph(v->module)->stages[function->index] & STAGE_MESH_EXT)
            ir_for_each_in_function (inst, function)
                check_view_independent(v, &by_view, inst);
}
