/* Which rules see functions, declarations, entry points and the module. */
#include "val/rules.h"

void val_control_flow_rules(Validator *v, Function *function)
{
    /* Without a branch there is no graph to judge. */
    if (function->first_block == function->last_block &&
        (!function->first_block || !opcode_is(function->first_block->last->opcode, FAMILY_BRANCH)))
        return;
    val_check_block_order(v, function);
    val_check_structured_flow(v, function);
}

void val_function_rules(Validator *v, Function *function)
{
    val_check_local_variable_count(v, function);
    val_check_rounded_uses(v, function);
}

bool val_has_declaration_rules(const Validator *v)
{
    return v->is_vulkan || val_has(v, CapabilityDescriptorHeapEXT);
}

/* Every global with a result, now that all of them are known to be valid in themselves: for what
 * walks a type or weighs a target's decorations together. */
void val_declaration_rules(Validator *v, const Inst *inst)
{
    if (val_has(v, CapabilityDescriptorHeapEXT))
        val_heap_declaration_rules(v, inst);
    if (opcode_is(inst->opcode, FAMILY_VARIABLE) || v->decorations[inst->id])
        val_interface_declaration_rules(v, inst);
}

void val_entry_point_rules(Validator *v, const EntryPoint *entry)
{
    val_check_entry_point(v, entry);
    val_interface_rules(v, entry);
}

static void check_code_under_modes(Validator *v)
{
    val_check_under_mode(v, ExecutionModeMaximallyReconvergesKHR, val_check_maximal_reconvergence);
    val_check_under_mode(v, ExecutionModeFPFastMathDefault, val_check_under_fast_math_default);
}

ModuleRule *const val_module_rules[] = {
    val_check_required_sections,
    val_check_global_variable_count,
    val_check_entry_points_differ,
    val_check_mesh_flavours,
    val_check_workgroup_sizes,
    val_variable_pointer_rules,
    check_code_under_modes,
    val_check_graphs,
    val_code_warnings,
    NULL,
};
