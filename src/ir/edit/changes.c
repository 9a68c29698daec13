/* The record of what has been edited, and the cached analyses that edits outdate. */
#include "ir/internal.h"
#include "ir/types.h"

/* Below this, outdated analyses cost less to keep than the current ones cost to rebuild. */
enum { ANALYSES_WORTH_FREEING = 256 << 10 };

void ir_drop_call_graph(Module *module)
{
    module->has_outdated_analyses |= module->call_graph != NULL;
    module->call_graph = NULL;
}

void ir_outdate_analyses(Module *module, const Inst *inst)
{
    if (inst->block && opcode_is(inst->opcode, FAMILIES_OF_FLOW)) {
        Function *function = inst->block->function;
        module->has_outdated_analyses |= function->cfg != NULL;
        function->cfg = NULL;
        function->has_new_flow = true;
    }
    if (opcode_is(inst->opcode, FAMILY_CALL) || inst->opcode == OpFunction)
        ir_drop_call_graph(module);
    if (inst->block) {
        inst->block->function->may_call |= opcode_is(inst->opcode, FAMILY_CALL);
        return;
    }
    if (type_is_array(inst))
        *module->innermost_elements = (Map){0};
    if (inst->section <= SECTION_EXTENSIONS)
        module->features = NULL;
    if (inst->section == SECTION_ENTRY_POINTS || inst->section == SECTION_EXECUTION_MODES) {
        module->entry_points = NULL;
        ir_drop_call_graph(module);
    }
}

void ir_forget_changes(Module *module)
{
    vec_for_each (inst, &module->changes.insts)
        inst->flags &= (uint8_t) ~(INST_CHANGED | INST_NEW | INST_REMADE);
    ir_for_each_function (function, module)
        function->has_new_flow = false;
    module->changes.insts.count = 0;
    module->changes = (Changes){module->changes.insts};
}

static void renumber_blocks(Function *function)
{
    function->block_limit = 0;
    function->has_dense_blocks = true;
    ir_for_each_block (block, function)
        block->index = function->block_limit++;
}

void ir_end_pass(Module *module)
{
    bool frees_analyses =
        module->has_outdated_analyses && module->analyses.size > ANALYSES_WORTH_FREEING;

    arena_clear(&module->scratch);
    if (frees_analyses) {
        arena_clear(&module->analyses);
        module->has_outdated_analyses = false;
        module->features = NULL;
        module->call_graph = NULL;
        module->entry_points = NULL;
    }
    ir_for_each_function (function, module) {
        if (frees_analyses)
            function->cfg = NULL;
        if (!function->cfg && !function->has_dense_blocks)
            renumber_blocks(function);
    }
}
