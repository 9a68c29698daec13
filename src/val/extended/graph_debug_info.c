/* The operands of NonSemantic.Graph.DebugInfo. */
#include "val/extended/extended.h"

static void check_operation(Validator *v, const Inst *inst)
{
    const Inst *record = val_operand(v, inst, DEBUG_OPERATION_DEBUG_GRAPH);

    if (!ir_is_ext_inst(record, ExtSetGraphDebugInfo, GraphDebugGraph))
        val_fail_operand(v, DEBUG_OPERATION_DEBUG_GRAPH, NULL, "a DebugGraph");

    const Inst *start = val_operand(v, record, DEBUG_GRAPH_GRAPH), *end = start;
    while (end->section == SECTION_GRAPHS && end->opcode != OpGraphEndARM)
        end = ir_next(end);
    for (uint32_t index = DEBUG_OPERATION_INSTRUCTIONS; index < inst->count; index++) {
        uint32_t order = val_operand(v, inst, index)->order;
        if (order <= start->order || order >= end->order)
            val_fail_operand(v, index, NULL, "an instruction of that graph");
    }
}

static bool holds_only_tensors(const Validator *v, const Inst *type)
{
    uint32_t distinct_parts = type->opcode == OpTypeStruct ? type->count : 1;

    for (uint32_t i = 0; i < distinct_parts; i++)
        if (type_element(v->module, type, i)->opcode != OpTypeTensorARM)
            return false;
    return true;
}

static void check_tensor(Validator *v, const Inst *inst)
{
    if (inst->count <= DEBUG_TENSOR_INDEX) {
        val_expect_type_opcode(v, DEBUG_TENSOR_TENSOR, OpTypeTensorARM);
        return;
    }
    if (!holds_only_tensors(v, val_type_at(v, DEBUG_TENSOR_TENSOR)))
        val_fail_type(v, DEBUG_TENSOR_TENSOR, NULL, "a composite of tensors, as there is an Index");
    val_expect(v, DEBUG_TENSOR_INDEX, U32 | CONSTANT, NULL);
}

void val_graph_debug_info_rules(Validator *v, const Inst *inst)
{
    val_expect_opcode(v, DEBUG_GRAPH_NAME, OpString); /* all three have it there */
    switch (inst->words[EXT_INST_INSTRUCTION]) {
    case GraphDebugGraph: val_expect_opcode(v, DEBUG_GRAPH_GRAPH, OpGraphARM); break;
    case GraphDebugOperation: check_operation(v, inst); break;
    default: check_tensor(v, inst);
    }
}
