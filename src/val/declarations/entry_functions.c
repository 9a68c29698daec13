/* The function that an entry point names, and the entry points of a module taken together. */
#include "val/declarations/declarations.h"

void val_check_entry_function(Validator *v, const Inst *inst)
{
    uint32_t model_index = inst->opcode == OpConditionalEntryPointINTEL
                               ? CONDITIONAL_ENTRY_POINT_INTEL_EXECUTION_MODEL
                               : ENTRY_POINT_EXECUTION_MODEL;
    const Inst *function = val_operand(v, inst, model_index + 1);
    const CallNode *node = &ir_call_graph(v->module)->nodes[ir_function_of(function)->index];

    val_require(v, function->type->opcode == OpTypeVoid, STANDALONE("None-04633"),
                "an entry point must return void, but %s returns %s", val_spell_id(v, function),
                val_spell_type(v, function->type));
    val_require(v,
                inst->words[model_index] == ExecutionModelKernel ||
                    val_operand(v, function, FUNCTION_TYPE)->count ==
                        TYPE_FUNCTION_PARAMETER_0_TYPE,
                STANDALONE("None-04633"), "a shader's entry point takes no parameters, but %s does",
                val_spell_id(v, function));
    val_require(v, !val_decoration(v, function, DecorationLinkageAttributes), NULL,
                "%s is an entry point, so it cannot have LinkageAttributes",
                val_spell_id(v, function));
    val_require(v, node->call_sites == 0, NULL, "%s is an entry point, so nothing may call it",
                val_spell_id(v, function));
    val_require(v, !v->is_vulkan || !node->reaches_cycle, STANDALONE("None-04634"),
                "Vulkan does not allow recursion, but %s reaches a function that calls itself",
                val_spell_id(v, function));
}

void val_check_entry_points_differ(Validator *v)
{
    HashSet entries = {0};

    vec_for_each (entry, ir_entry_points(v->module)) {
        uint32_t hash = entry_point_hash(entry);
        if (entry->inst->opcode != OpEntryPoint)
            continue;
        if (hash_set_find(&entries, hash, entry_points_match, entry))
            val_fail_at(v, entry->inst, NULL, "another %s entry point is already named %s",
                        val_spell_model(entry), val_spell_string(v, entry->inst, ENTRY_POINT_NAME));
        hash_set_add(v->arena, &entries, hash, entry);
    }
}

void val_check_mesh_flavours(Validator *v)
{
    Stages stages = 0;

    vec_for_each (entry, ir_entry_points(v->module))
        stages |= entry->stage;
    val_require(v,
                !(stages & (STAGE_TASK_NV | STAGE_MESH_NV)) ||
                    !(stages & (STAGE_TASK_EXT | STAGE_MESH_EXT)),
                STANDALONE("MeshEXT-07102"),
                "a module cannot mix the NV and the EXT kinds of task and mesh shaders");
}
