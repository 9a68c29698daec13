/* A constant that is the WorkgroupSize built-in overrides the size of every entry point in its
 * module, and glslang writes one in each compute shader. It must not reach the other inputs.
 *
 *     OpDecorate %size BuiltIn WorkgroupSize
 *     %size = OpConstantComposite %8 %8 %1      =>    OpExecutionMode %main LocalSize 8 8 1
 */
#include "link/linker.h"

typedef struct {
    Linker *linker;
    Module *module;
    InstVec decorations;
    Map by_unit;         /* the constant, by the input's first id */
    FunctionVec shaders; /* those that run in workgroups, each once */
} Sizes;

static const Inst *constant_of(const Sizes *sizes, const Inst *decoration)
{
    return ir_operand(sizes->module, decoration, DECORATE_TARGET);
}

static const Inst *size_of(const Sizes *sizes, const Inst *shader)
{
    return map_get(&sizes->by_unit, link_unit_of(sizes->linker, shader)->first_id).pointer;
}

static Sizes find_sizes(Linker *linker)
{
    Module *module = linker->module;
    Sizes sizes = {linker, module};
    Bitset seen = bitset_create(&module->scratch, module->function_limit);

    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS) {
        Inst *target = ir_operand(module, inst, DECORATE_TARGET);
        if (inst->opcode != OpDecorate || ir_word(inst, DECORATE_DECORATION) != DecorationBuiltIn ||
            ir_word(inst, DECORATE_PARAMETERS) != BuiltInWorkgroupSize ||
            !opcode_is(target->opcode, FAMILY_CONSTANT))
            continue;
        vec_push(&module->scratch, &sizes.decorations, inst);
        map_at(&module->scratch, &sizes.by_unit, link_unit_of(linker, target)->first_id)->pointer =
            target;
    }
    vec_for_each (entry, ir_entry_points(module))
        if ((entry->stage & STAGES_WITH_WORKGROUPS) && bitset_add(&seen, entry->function->index))
            vec_push(&module->scratch, &sizes.shaders, entry->function);
    return sizes;
}

static bool are_same(const Sizes *sizes, const Inst *a, const Inst *b)
{
    return a && b ? unify(&sizes->linker->unifier, a, b) : a == b;
}

/* One whose size is not that of the given shader, or null. */
static const Inst *find_dissenter(const Sizes *sizes, const Inst *shader)
{
    vec_for_each (other, &sizes->shaders)
        if (!are_same(sizes, size_of(sizes, shader), size_of(sizes, other->inst)))
            return other->inst;
    return NULL;
}

static uint32_t dimension(const Module *module, const Inst *size, uint32_t index)
{
    uint64_t value = 0;

    ir_int_value(ir_operand(module, size, index), &value);
    return (uint32_t)value;
}

static void say_sizes_in_modes(const Sizes *sizes)
{
    Module *module = sizes->module;

    ir_for_each_in_section (inst, module, SECTION_EXECUTION_MODES) {
        ExecutionMode mode = ir_word(inst, EXECUTION_MODE_MODE);
        if ((mode == ExecutionModeLocalSize || mode == ExecutionModeLocalSizeId) &&
            size_of(sizes, ir_operand(module, inst, EXECUTION_MODE_ENTRY_POINT)))
            ir_erase(module, inst);
    }

    Cursor cursor = ir_at_section_end(module, SECTION_EXECUTION_MODES);
    vec_for_each (shader, &sizes->shaders) {
        const Inst *size = size_of(sizes, shader->inst);
        if (size && size->opcode != OpConstantComposite)
            link_conflict(sizes->linker, link_unit_of(sizes->linker, size), NULL,
                          "this input's WorkgroupSize can be specialized, and would also become "
                          "that of %s; use LocalSizeId instead",
                          link_unit_of(sizes->linker, find_dissenter(sizes, shader->inst))->name);
        else if (size)
            ir_emit(&cursor, OpExecutionMode, NULL,
                    WORDS(shader->inst->id, ExecutionModeLocalSize, dimension(module, size, 0),
                          dimension(module, size, 1), dimension(module, size, 2)));
    }
}

void link_confine_workgroup_sizes(Linker *linker)
{
    const Sizes sizes = find_sizes(linker);

    if (!sizes.shaders.count)
        return;

    const Inst *first = sizes.shaders.items[0]->inst;
    const Inst *shared = size_of(&sizes, first);
    if (find_dissenter(&sizes, first)) {
        say_sizes_in_modes(&sizes);
        shared = NULL;
    }
    vec_for_each (decoration, &sizes.decorations)
        if (!are_same(&sizes, shared, constant_of(&sizes, decoration)))
            ir_erase(linker->module, decoration);
}
