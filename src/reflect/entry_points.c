/* Entry points: their stages, their workgroup sizes and the resources that each one uses. */
#include <stdlib.h>

#include "ir/analysis/used_globals.h"
#include "reflect/reflector.h"

enum { WORKGROUP_DIMENSIONS = 3 };

/* The constant that overrides the execution modes of every entry point, or null. */
static const Inst *built_in_workgroup_size(Module *module)
{
    ir_for_each_in_section (inst, module, SECTION_GLOBALS) {
        const Decor *built_in = ir_decoration(module, inst, DecorationBuiltIn);
        if (built_in && decor_word(built_in, 0) == BuiltInWorkgroupSize &&
            opcode_is(inst->opcode, FAMILY_CONSTANT))
            return inst;
    }
    return NULL;
}

typedef struct {
    uint32_t size; /* by default */
    bool is_fixed;
    const Decor *spec_id; /* null if it cannot be set directly */
} Dimension;

static Dimension dimension_of_value(const ConstantValue *value)
{
    return (Dimension){value->is_known ? (uint32_t)value->bits : 0, !value->is_specializable,
                       value->spec_id};
}

/* The source is an execution mode or a constant. */
static Dimension find_dimension(const Reflector *r, const Inst *source, uint32_t axis)
{
    uint32_t index = EXECUTION_MODE_PARAMETERS + axis;

    if (source->id)
        return dimension_of_value(constant_value_part(constant_default(r->defaults, source), axis));
    if (ir_word(source, EXECUTION_MODE_MODE) == ExecutionModeLocalSize)
        return (Dimension){ir_word(source, index), true};
    return dimension_of_value(constant_default(r->defaults, ir_operand(r->module, source, index)));
}

static void write_workgroup_size(Reflector *r, const Inst *source)
{
    Json *json = &r->json;
    VEC(Dimension) dimensions = {0};

    for (uint32_t axis = 0; axis < WORKGROUP_DIMENSIONS; axis++)
        vec_push(r->scratch, &dimensions, find_dimension(r, source, axis));

    /* A size that is computed from specialization constants has neither a number nor a SpecId. */
    json_open_row(json, "workgroup_size");
    vec_for_each (dimension, &dimensions)
        json_number(json, NULL,
                    dimension.is_fixed  ? dimension.size
                    : dimension.spec_id ? decor_word(dimension.spec_id, 0)
                                        : 0);
    json_close_array(json);

    json_open_row(json, "workgroup_size_is_spec_constant_id");
    vec_for_each (dimension, &dimensions)
        json_bool(json, NULL, dimension.spec_id != NULL);
    json_close_array(json);

    json_open_row(json, "workgroup_size_is_fixed");
    vec_for_each (dimension, &dimensions)
        json_bool(json, NULL, dimension.is_fixed);
    json_close_array(json);

    json_open_row(json, "default_workgroup_size");
    vec_for_each (dimension, &dimensions)
        json_number(json, NULL, dimension.size);
    json_close_array(json);
}

static void write_entry_point(Reflector *r, const EntryPoint *entry, const Inst *built_in_size)
{
    const Inst *mode = entry_point_mode(entry, ExecutionModeLocalSize);

    if (!mode)
        mode = entry_point_mode(entry, ExecutionModeLocalSizeId);
    json_open_object(&r->json, NULL);
    json_string(&r->json, "name", entry->name);
    json_string(&r->json, "mode", stage_short_name(entry->model));
    if (built_in_size && (mode || (entry->stage & STAGES_WITH_WORKGROUPS)))
        write_workgroup_size(r, built_in_size);
    else if (mode)
        write_workgroup_size(r, mode);
    reflect_stage_variables(r, entry, true);
    json_close_object(&r->json);
}

static int compare_entry_points(const void *left, const void *right)
{
    const EntryPoint *a = *(EntryPoint *const *)left, *b = *(EntryPoint *const *)right;
    int by_name = strcmp(a->name, b->name);

    if (a->model != b->model)
        return a->model < b->model ? -1 : 1;
    return by_name ? by_name
                   : (a->inst->order > b->inst->order) - (a->inst->order < b->inst->order);
}

void reflect_sort_entry_points(Reflector *r)
{
    vec_for_each (entry, ir_entry_points(r->module))
        vec_push(r->scratch, &r->entries, entry);
    if (r->entries.count > 1)
        qsort(r->entries.items, r->entries.count, sizeof(EntryPoint *), compare_entry_points);
}

void reflect_entry_points(Reflector *r)
{
    const Inst *built_in_size = built_in_workgroup_size(r->module);

    json_open_array(&r->json, "entryPoints");
    vec_for_each (entry, &r->entries)
        write_entry_point(r, entry, built_in_size);
    json_close_array(&r->json);
}

/* What only debug info names does not count as used. */
static UsedGlobals *find_used_globals(Reflector *r)
{
    Module *module = r->module;
    UsedGlobals *used = ir_used_globals(module, r->scratch);

    ir_for_each_function (function, module) {
        used_globals_adopt(used, function);
        ir_for_each_in_function (inst, function) {
            if (ir_is_debug_info(inst))
                continue;
            ir_for_each_id_operand (index, inst)
                if (opcode_is(ir_operand(module, inst, index)->opcode, FAMILY_VARIABLE))
                    used_globals_note(used, function, ir_operand(module, inst, index));
        }
    }
    return used;
}

const Users *reflect_find_users(Reflector *r)
{
    Module *module = r->module;
    UsedGlobals *by_code = find_used_globals(r), *by_anything = ir_used_globals(module, r->scratch);
    Users *users = ARENA_ARRAY(r->scratch, Users, module->id_limit);

    vec_for_each (entry, &r->entries) {
        ArenaMark mark = arena_mark(&module->scratch);
        const InstVec named =
            entry->function ? used_globals_possibly(by_code, entry->function) : (InstVec){0};
        const InstVec used = used_globals_statically(by_anything, entry);

        vec_for_each (variable, &named)
            vec_push(r->scratch, &users[variable->id].by_code, entry_index);
        vec_for_each (variable, &used)
            vec_push(r->scratch, &users[variable->id].statically, entry_index);
        arena_rewind(&module->scratch, mark);
    }
    return users;
}
