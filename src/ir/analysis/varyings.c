#include "ir/analysis/varyings.h"

#include "ir/decorations.h"
#include "ir/pointers.h"
#include "ir/types.h"

bool ir_is_arrayed_io(Module *module, Stages stage, const Inst *variable)
{
    bool is_input = type_storage_class(variable->type) == StorageClassInput;

    if (!type_is_array(ir_variable_data_type(module, variable)))
        return false;
    if (stage == STAGE_FRAGMENT)
        return is_input && ir_decoration(module, variable, DecorationPerVertexKHR);
    if (stage & STAGES_TESSELLATION)
        return (is_input || stage == STAGE_TESS_CONTROL) &&
               !ir_variable_has_decoration(module, variable, DecorationPatch);
    return is_input ? stage == STAGE_GEOMETRY : (stage & STAGES_MESH) != 0;
}

/* Counting locations */

uint32_t type_component_count(const Module *module, const Inst *type)
{
    return type_lanes(module, type) * (type_is(type, T_64 | T_NUMBER) ? 2 : 1);
}

static uint32_t capped(uint64_t locations)
{
    return (uint32_t)MIN(locations, MOST_LOCATIONS);
}

/* Of a type whose structs have been counted. */
static uint32_t counted_locations(const Varyings *varyings, const Inst *type)
{
    const Module *module = varyings->module;
    uint64_t copies = 1;

    for (; type_is_array(type) || type->opcode == OpTypeMatrix;
         type = type_element(module, type, 0))
        copies = capped(copies * capped(MAX(type_element_count(module, type), 1)));
    if (type->opcode != OpTypeStruct)
        return capped(type_component_count(module, type) > LOCATION_COMPONENTS ? 2 * copies
                                                                               : copies);

    const uint32_t *starts = map_get(&varyings->member_starts, type->id).pointer;
    return starts ? capped(copies * starts[type->count]) : 0;
}

static void count_members(Varyings *varyings, const Inst *structure)
{
    uint32_t *starts = ARENA_ARRAY(varyings->arena, uint32_t, structure->count + 1U);

    for (uint32_t member = 0; member < structure->count; member++)
        starts[member + 1] =
            capped(starts[member] +
                   counted_locations(varyings, type_element(varyings->module, structure, member)));
    map_at(varyings->arena, &varyings->member_starts, structure->id)->pointer = starts;
}

/* A struct's parts are declared before it, so a sweep that stops there has counted them. */
static const uint32_t *member_starts(Varyings *varyings, const Inst *structure)
{
    if (!varyings->last_counted)
        varyings->last_counted = &varyings->module->heads[SECTION_GLOBALS];
    while (!map_get(&varyings->member_starts, structure->id).pointer) {
        const Inst *next = varyings->last_counted = ir_next(varyings->last_counted);
        ir_require(varyings->module, next->section == SECTION_GLOBALS);
        if (next->opcode == OpTypeStruct)
            count_members(varyings, next);
    }
    return map_get(&varyings->member_starts, structure->id).pointer;
}

uint32_t varyings_location_count(Varyings *varyings, const Inst *type)
{
    const Inst *element = type_without_arrays(varyings->module, type);

    if (element->opcode == OpTypeStruct)
        member_starts(varyings, element);
    return counted_locations(varyings, type);
}

/* Varyings and their parts */

static void apply_decorations(Module *module, Varying *varying, const Inst *target, uint32_t member)
{
    ir_for_each_decoration (decor, module, target, member) {
        if (decor->kind == DecorationBuiltIn) {
            varying->kind = VARYING_BUILT_IN;
            varying->built_in = (BuiltIn)decor_word(decor, 0);
        } else if (decor->kind == DecorationLocation && varying->kind != VARYING_BUILT_IN) {
            varying->kind = VARYING_LOCATED;
            varying->location = capped(decor_word(decor, 0));
        } else if (decor->kind == DecorationComponent) {
            varying->component = decor_word(decor, 0) % LOCATION_COMPONENTS;
        }
    }
}

Varying varying_of(Module *module, Stages stage, const Inst *variable)
{
    Varying varying = {variable, ir_variable_data_type(module, variable), .member = NO_MEMBER};

    if (ir_is_arrayed_io(module, stage, variable))
        varying.type = type_element(module, varying.type, 0);
    apply_decorations(module, &varying, variable, NO_MEMBER);
    varying.has_unknown_size =
        type_contains(varying.type, HAS_SPEC_SIZED_ARRAY | HAS_RUNTIME_ARRAY | HAS_COOPERATIVE) ||
        ir_variable_has_decoration(module, variable, DecorationPerViewNV);
    varying.is_patch = ir_variable_has_decoration(module, variable, DecorationPatch);
    return varying;
}

Varying varying_part(Varyings *varyings, const Varying *whole, uint32_t index)
{
    Module *module = varyings->module;
    Varying part = *whole;
    uint64_t skipped = 0;

    part.type = type_element(module, whole->type, index);
    part.is_part = true;
    if (whole->type->opcode == OpTypeStruct) {
        skipped = member_starts(varyings, whole->type)[index];
    } else if (type_is(whole->type, T_VECTOR)) {
        uint32_t component = whole->component + index * type_component_count(module, part.type);
        skipped = component / LOCATION_COMPONENTS;
        part.component = component % LOCATION_COMPONENTS;
    } else {
        skipped = (uint64_t)index * varyings_location_count(varyings, part.type);
    }
    part.location = capped(whole->location + skipped);

    /* Only the members of the outermost struct can have places of their own. */
    if (whole->type->opcode == OpTypeStruct && !whole->is_part) {
        part.member = index;
        if (ir_any_member_has(module, whole->type, DecorationLocation))
            part.kind = VARYING_UNPLACED;
        apply_decorations(module, &part, whole->type, index);
    }
    return part;
}

void varyings_append(Varyings *varyings, Stages stage, const Inst *variable, VaryingVec *list)
{
    const Varying whole = varying_of(varyings->module, stage, variable);

    if (whole.type->opcode != OpTypeStruct)
        vec_push(varyings->arena, list, whole);
    else
        for (uint32_t member = 0; member < whole.type->count; member++)
            vec_push(varyings->arena, list, varying_part(varyings, &whole, member));
}

/* Slots */

/* Which part of a composite has this one of its locations. */
static uint32_t index_at(Varyings *varyings, const Inst *type, uint32_t offset)
{
    if (type->opcode != OpTypeStruct)
        return offset /
               MAX(varyings_location_count(varyings, type_element(varyings->module, type, 0)), 1);

    const uint32_t *starts = member_starts(varyings, type);
    uint32_t low = 0, high = type->count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(starts[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

Slot varying_slot(Varyings *varyings, const Varying *varying, uint32_t location)
{
    const Module *module = varyings->module;
    Varying leaf = *varying;

    if (location >= MOST_LOCATIONS ||
        location - varying->location >= varyings_location_count(varyings, varying->type))
        return (Slot){location};
    leaf.is_part = true;
    while (leaf.type->opcode == OpTypeStruct || leaf.type->opcode == OpTypeMatrix ||
           type_is_array(leaf.type))
        leaf =
            varying_part(varyings, &leaf, index_at(varyings, leaf.type, location - leaf.location));

    uint32_t count = MIN(MAX(type_component_count(module, leaf.type), 1), 2 * LOCATION_COMPONENTS);
    uint32_t components = ((1U << count) - 1) << leaf.component;
    return (Slot){location,
                  components >> (location - leaf.location) * LOCATION_COMPONENTS & ALL_COMPONENTS,
                  type_scalar(module, leaf.type)};
}

bool slot_set_has_built_in(const SlotSet *set, BuiltIn built_in)
{
    vec_for_each (member, &set->built_ins)
        if (member == built_in)
            return true;
    return false;
}

void slot_set_add_built_in(SlotSet *set, Arena *arena, BuiltIn built_in)
{
    if (!slot_set_has_built_in(set, built_in))
        vec_push(arena, &set->built_ins, built_in);
}
