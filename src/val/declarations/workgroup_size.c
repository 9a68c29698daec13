/* The size of a workgroup, which comes from the WorkgroupSize built-in or else from a mode. */
#include "val/declarations/declarations.h"

enum { DIMENSIONS = 3 };

typedef struct {
    const Inst *source; /* null if nothing gives a size */
    bool is_fixed;      /* if not, the extents mean nothing */
    uint64_t extents[DIMENSIONS];
} WorkgroupSize;

static WorkgroupSize read_size(Validator *v, const Inst *source, uint32_t first)
{
    WorkgroupSize size = {source, source && source->count == first + DIMENSIONS &&
                                      source->opcode != OpSpecConstantComposite};

    for (uint32_t i = 0; size.is_fixed && i < DIMENSIONS; i++) {
        size.extents[i] = source->words[first + i];
        if (kind_is_id(source->kinds[first + i]))
            size.is_fixed = ir_int_value(val_operand(v, source, first + i), &size.extents[i]);
    }
    for (uint32_t i = 0; size.is_fixed && i < DIMENSIONS; i++)
        if (size.extents[i] == 0)
            val_fail_at(v, source, NULL, "a workgroup cannot be empty, but its %c size is 0",
                        "xyz"[i]);
    return size;
}

static WorkgroupSize find_built_in(Validator *v)
{
    WorkgroupSize size = {0};

    ir_for_each_in_section (inst, v->module, SECTION_ANNOTATIONS) {
        if (ir_word(inst, DECORATE_PARAMETERS) != BuiltInWorkgroupSize ||
            inst->opcode != OpDecorate || inst->words[DECORATE_DECORATION] != DecorationBuiltIn)
            continue;
        const Inst *target = val_operand(v, inst, DECORATE_TARGET);
        size = target->opcode == OpConstantComposite
                   ? read_size(v, target, CONSTANT_COMPOSITE_CONSTITUENTS)
                   : (WorkgroupSize){target};
    }
    return size;
}

static void check_derivative_groups(Validator *v, const EntryPoint *entry,
                                    const WorkgroupSize *size)
{
    const uint64_t *extents = size->extents;

    if (entry_point_mode(entry, ExecutionModeDerivativeGroupQuadsKHR) &&
        (extents[0] % 2 || extents[1] % 2))
        val_fail_at(v, size->source, STANDALONE("DerivativeGroupQuadsKHR-10151"),
                    "with DerivativeGroupQuadsKHR, a workgroup's x and y sizes must be even");
    if (entry_point_mode(entry, ExecutionModeDerivativeGroupLinearKHR) &&
        extents[0] * extents[1] * extents[2] % 4)
        val_fail_at(v, size->source, STANDALONE("DerivativeGroupLinearKHR-10152"),
                    "with DerivativeGroupLinearKHR, a workgroup's size must be a multiple of 4");
}

static void check_entry_point(Validator *v, const EntryPoint *entry, const WorkgroupSize *built_in)
{
    const Inst *by_id = entry_point_mode(entry, ExecutionModeLocalSizeId);
    const Inst *literal = entry_point_mode(entry, ExecutionModeLocalSize);
    WorkgroupSize own = read_size(v, by_id, EXECUTION_MODE_PARAMETERS);
    const WorkgroupSize *size = built_in->source ? built_in : &own;

    if (literal)
        own = read_size(v, literal, EXECUTION_MODE_PARAMETERS);
    if (size->is_fixed)
        check_derivative_groups(v, entry, size);
    if (v->is_vulkan && (entry->stage & STAGES_WITH_WORKGROUPS) && !size->source &&
        !entry_point_mode(entry, ExecutionModeTileShadingRateQCOM))
        val_fail_at(v, entry->inst, STANDALONE("None-10685"),
                    "a %s entry point needs LocalSize, LocalSizeId or the WorkgroupSize built-in",
                    val_spell_model(entry));
}

/* The first type of cooperative matrix that a workgroup shares, or null. */
static const Inst *find_shared_matrix(const Validator *v)
{
    uint64_t scope;

    if (val_has(v, CapabilityCooperativeMatrixKHR) || val_has(v, CapabilityCooperativeMatrixNV))
        ir_for_each_in_section (type, v->module, SECTION_GLOBALS)
            if (type_is(type, T_COOP_MATRIX) &&
                ir_int_value(val_operand(v, type, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE), &scope) &&
                scope == ScopeWorkgroup)
                return type;
    return NULL;
}

/* Such a matrix is divided by the workgroup's size, which must be known by then. */
static void check_shared_matrix(Validator *v, const EntryPoint *entry, const Inst *matrix)
{
    const Inst *by_id = entry_point_mode(entry, ExecutionModeLocalSizeId);

    v->inst = matrix;
    val_require(v, by_id || entry_point_mode(entry, ExecutionModeLocalSize), NULL,
                "a cooperative matrix of Workgroup scope needs LocalSize or LocalSizeId on each "
                "entry point, but %s has neither",
                val_spell_id(v, entry->function->inst));
    for (uint32_t index = EXECUTION_MODE_PARAMETERS; by_id && index < by_id->count; index++)
        val_require(v, val_operand(v, by_id, index)->order < matrix->order, NULL,
                    "a cooperative matrix of Workgroup scope must be declared after the "
                    "workgroup's size, but %s comes later",
                    val_spell_id(v, val_operand(v, by_id, index)));
}

static void check_built_in_uses(Validator *v)
{
    ir_for_each_function (function, v->module) {
        val_turn_to(v, function->inst);
        if (!(v->stages & ~(Stages)STAGES_WITH_WORKGROUPS))
            continue;
        ir_for_each_in_function (inst, function) {
            v->inst = inst;
            ir_for_each_id_operand (index, inst)
                if (opcode_is(val_operand(v, inst, index)->opcode, FAMILY_CONSTANT))
                    val_built_in_constant_rules(v, val_operand(v, inst, index));
        }
    }
}

void val_check_workgroup_sizes(Validator *v)
{
    const Inst *matrix = find_shared_matrix(v);
    WorkgroupSize built_in = find_built_in(v);

    vec_for_each (entry, ir_entry_points(v->module)) {
        check_entry_point(v, entry, &built_in);
        if (matrix)
            check_shared_matrix(v, entry, matrix);
    }
    if (built_in.source && v->is_vulkan)
        check_built_in_uses(v);
}
