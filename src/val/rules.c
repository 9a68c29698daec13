/* Which families of rules see which subjects. */
#include "val/rules.h"

/* Every instruction: its place, and its ids. */
void val_structure_rules(Validator *v, const Inst *inst)
{
    /* One misplaced instruction makes all that follow it look misplaced. */
    if (!v->error_count)
        val_check_place(v, inst);
    val_check_ids(v, inst);
}

void val_control_flow_rules(Validator *v, Function *function)
{
    /* Without a branch there is no graph to judge. */
    if (function->first_block == function->last_block &&
        (!function->first_block || !opcode_is(function->first_block->last->opcode, FAMILY_BRANCH)))
        return;
    val_check_block_order(v, function);
    val_check_structured_flow(v, function);
}

/* The meaning of each instruction, by section. A family ignores opcodes that are not its own. */

static inline void check_requirements(Validator *v, const Inst *inst)
{
    if (!v->meets_all_requirements)
        val_check_requirements(v, inst);
}

static inline void check_decorations(Validator *v, const Inst *inst)
{
    if (ir_decoration_list(v->module, inst))
        val_check_decorated(v, inst);
}

/* From the capabilities to the execution modes. */
static inline void check_preamble(Validator *v, const Inst *inst)
{
    check_requirements(v, inst);
    if (inst->section == SECTION_EXECUTION_MODES)
        val_check_mode(v, inst);
    else if (inst->section == SECTION_ENTRY_POINTS)
        val_check_entry_function(v, inst);
    else
        val_check_feature(v, inst);
    if (inst->section == SECTION_IMPORTS)
        val_check_import_version(v, inst);
    check_decorations(v, inst);
}

/* Sources, names and decorations. */
static inline void check_annotation(Validator *v, const Inst *inst)
{
    check_requirements(v, inst);
    val_check_annotation(v, inst);
    check_decorations(v, inst);
}

static inline void check_as_code(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpExtInstWithForwardRefsKHR)
        val_check_feature(v, inst);
    val_check_operation(v, inst);
    if (v->has_storage_only_types)
        val_check_storage_only(v, inst);
    switch ((OpcodeClass)opcode_info(inst->opcode)->opcode_class) {
    case ClassDebug: val_check_annotation(v, inst); break;
    case ClassExtension: val_check_extended(v, inst); break;
    case ClassFunction: val_check_function_inst(v, inst); break;
    case ClassControlFlow: val_check_branch(v, inst); break;
    case ClassMemory: val_memory_rules(v, inst); break;
    case ClassImage: val_image_rules(v, inst); break;
    default: break;
    }
    val_handle_use_rules(v, inst);
}

static inline void check_global(Validator *v, const Inst *inst)
{
    bool is_basic_type = inst->opcode >= OpTypeVoid && inst->opcode <= OpTypeFunction;

    check_requirements(v, inst);
    if (opcode_is(inst->opcode, FAMILY_CONSTANT)) {
        val_check_constant(v, inst);
    } else if (inst->opcode != OpVariable) {
        val_check_type(v, inst);
        val_image_type_rules(v, inst);
    }
    if (!is_basic_type || v->has_storage_only_types)
        check_as_code(v, inst);
    check_decorations(v, inst);
}

static inline void check_code(Validator *v, const Inst *inst)
{
    check_requirements(v, inst);
    check_as_code(v, inst);
    check_decorations(v, inst);
}

void val_meaning_rules(Validator *v, const Inst *inst)
{
    if (inst->section >= SECTION_FUNCTIONS)
        check_code(v, inst);
    else if (inst->section == SECTION_GLOBALS)
        check_global(v, inst);
    else if (inst->section >= SECTION_SOURCES)
        check_annotation(v, inst);
    else
        check_preamble(v, inst);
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
    NULL,
};
