/* Entry points: their stages, their workgroup sizes and the resources that each one uses. */
#include <stdlib.h>

#include "ir/analysis/used_globals.h"
#include "reflect/reflector.h"

enum { WORKGROUP_DIMENSIONS = 3 };

static const char *mode_name(ExecutionModel model)
{
    switch (model) {
    case ExecutionModelVertex: return "vert";
    case ExecutionModelTessellationControl: return "tesc";
    case ExecutionModelTessellationEvaluation: return "tese";
    case ExecutionModelGeometry: return "geom";
    case ExecutionModelFragment: return "frag";
    case ExecutionModelGLCompute: return "comp";
    case ExecutionModelKernel: return "kernel";
    case ExecutionModelTaskNV:
    case ExecutionModelTaskEXT: return "task";
    case ExecutionModelMeshNV:
    case ExecutionModelMeshEXT: return "mesh";
    case ExecutionModelRayGenerationKHR: return "rgen";
    case ExecutionModelIntersectionKHR: return "rint";
    case ExecutionModelAnyHitKHR: return "rahit";
    case ExecutionModelClosestHitKHR: return "rchit";
    case ExecutionModelMissKHR: return "rmiss";
    case ExecutionModelCallableKHR: return "rcall";
    default: return enumerant_name(KindExecutionModel, model);
    }
}

/* The constant that overrides the execution modes of every entry point, or null. */
static const Inst *built_in_workgroup_size(Module *module)
{
    ir_for_each_in_section (inst, module, SECTION_GLOBALS) {
        const Decor *built_in = ir_decoration(module, inst, DecorationBuiltIn);
        if (built_in && decor_word(built_in, 0) == BuiltInWorkgroupSize &&
            (inst->opcode == OpConstantComposite || inst->opcode == OpSpecConstantComposite))
            return inst;
    }
    return NULL;
}

typedef struct {
    uint32_t size;        /* by default */
    const Decor *spec_id; /* null if it cannot be set directly */
} Dimension;

/* The source is an execution mode or a composite constant. */
static void write_workgroup_size(Reflector *r, const Inst *source, uint32_t first)
{
    Json *json = &r->json;
    Dimension extents[WORKGROUP_DIMENSIONS] = {{0}};

    for (uint32_t i = 0; i < WORKGROUP_DIMENSIONS; i++) {
        extents[i].size = ir_word(source, first + i);
        if (first + i < source->count && kind_is_id(source->kinds[first + i])) {
            const Inst *constant = ir_operand(r->module, source, first + i);
            extents[i].size = (uint32_t)constant_default(r->defaults, constant)->bits;
            extents[i].spec_id = ir_decoration(r->module, constant, DecorationSpecId);
        }
    }
    json_open_row(json, "workgroup_size");
    for (const Dimension *extent = extents; extent < extents + WORKGROUP_DIMENSIONS; extent++)
        json_number(json, NULL, extent->spec_id ? decor_word(extent->spec_id, 0) : extent->size);
    json_close_array(json);

    json_open_row(json, "workgroup_size_is_spec_constant_id");
    for (const Dimension *extent = extents; extent < extents + WORKGROUP_DIMENSIONS; extent++)
        json_bool(json, NULL, extent->spec_id != NULL);
    json_close_array(json);

    json_open_row(json, "default_workgroup_size");
    for (const Dimension *extent = extents; extent < extents + WORKGROUP_DIMENSIONS; extent++)
        json_number(json, NULL, extent->size);
    json_close_array(json);
}

static void write_entry_point(Reflector *r, const EntryPoint *entry, const Inst *built_in_size)
{
    const Inst *mode = entry_point_mode(entry, ExecutionModeLocalSize);

    if (!mode)
        mode = entry_point_mode(entry, ExecutionModeLocalSizeId);
    json_open_object(&r->json, NULL);
    json_string(&r->json, "name", entry->name);
    json_string(&r->json, "mode", mode_name(entry->model));
    if (built_in_size && (mode || (entry->stage & STAGES_WITH_WORKGROUPS)))
        write_workgroup_size(r, built_in_size, 0);
    else if (mode)
        write_workgroup_size(r, mode, EXECUTION_MODE_PARAMETERS);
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

const WordVec *reflect_find_users(Reflector *r)
{
    Module *module = r->module;
    UsedGlobals *used = find_used_globals(r);
    WordVec *users = ARENA_ARRAY(r->scratch, WordVec, module->id_limit);

    for (uint32_t index = 0; index < r->entries.count; index++) {
        Function *function = r->entries.items[index]->function;
        ArenaMark mark = arena_mark(&module->scratch);
        InstVec variables = function ? used_globals_of(used, function) : (InstVec){0};

        vec_for_each (variable, &variables)
            vec_push(r->scratch, &users[variable->id], index);
        arena_rewind(&module->scratch, mark);
    }
    return users;
}
