/* Vulkan's rules for what passes between stages: locations, components and interpolation. */
#include "val/interface/interface.h"

/* Each kind of variable has locations of its own, and so has each vertex stream. */
enum {
    SPACE_OUTPUT = 1 << 0,
    SPACE_PATCH = 1 << 1,
    SPACE_SECOND_SOURCE = 1 << 2,
    SPACE_TILE = 1 << 3,
    SPACE_STREAM = 1 << 4
};

typedef struct {
    Validator *v;
    const EntryPoint *entry;
    Map taken; /* by space and location: a bit for each component */
} Locations;

static uint32_t literal_or_zero(const Decor *decor)
{
    return decor ? decor_word(decor, 0) : 0;
}

static void check_component(Validator *v, const Decor *decor, const Inst *data)
{
    const Inst *type = type_without_arrays(v->module, data);
    uint32_t first = decor_word(decor, 0);
    bool is_wide = type_is(type, T_64);

    val_require(v, type_is(type, T_NUMBER | T_SCALAR | T_VECTOR | T_VECTOR_ID),
                STANDALONE("Component-10583"),
                "Component is for scalars, vectors and arrays of them, not for %s",
                val_spell_type(v, data));
    val_require(v, first < LOCATION_COMPONENTS, STANDALONE("Component-04920"),
                "Component must be at most 3, but is %u", first);
    val_require(v, !is_wide || type_lanes(v->module, type) <= 2, STANDALONE("Component-07703"),
                "%s takes two locations, so it cannot have a Component", val_spell_type(v, type));
    val_require(v, !is_wide || first % 2 == 0, STANDALONE("Component-04923"),
                "the Component of a 64-bit type must be 0 or 2, but is %u", first);
    val_require(v, first + type_component_count(v->module, type) <= LOCATION_COMPONENTS,
                is_wide ? STANDALONE("Component-04922") : STANDALONE("Component-04921"),
                "%s does not fit in one location when it starts at Component %u",
                val_spell_type(v, type), first);
}

void val_check_member_components(Validator *v, const Inst *structure)
{
    if (!val_any_member_has(v, structure, DecorationComponent))
        return;
    for (uint32_t member = 0; member < structure->count; member++) {
        const Decor *component = val_member_decoration(v, structure, member, DecorationComponent);
        if (component)
            check_component(v, component, val_operand(v, structure, member));
    }
}

void val_check_stage_variable(Validator *v, const Inst *variable)
{
    const Inst *data = ir_variable_data_type(v->module, variable);
    const Decor *component = val_decoration(v, variable, DecorationComponent);

    if (component || val_decoration(v, variable, DecorationLocation))
        val_require(v,
                    !val_decoration(v, variable, DecorationBuiltIn) &&
                        !val_any_member_has(v, data, DecorationBuiltIn),
                    STANDALONE("Location-04915"),
                    "%s is a built-in, so it cannot have a Location or a Component",
                    val_spell_id(v, variable));
    if (component)
        check_component(v, component, data);
    if (!is_input_or_output(variable))
        return;
    val_require(
        v, !type_contains(data, HAS_BUFFER_POINTER), STANDALONE("Input-09557"),
        "a PhysicalStorageBuffer pointer cannot pass between stages: convert it to an integer");
    if (type_contains(data, HAS_ENCODED_FLOAT))
        val_fail(v,
                 val_type_facts(v, data).holds & HOLDS_BFLOAT ? STANDALONE("OpTypeFloat-10370")
                                                              : STANDALONE("OpTypeFloat-10823"),
                 "only IEEE floats can pass between stages, but %s holds %s",
                 val_spell_id(v, variable), val_spell_type(v, data));
}

static uint32_t space_of(const Locations *locations, const Inst *variable)
{
    const Validator *v = locations->v;
    bool is_output = storage_of(variable) == StorageClassOutput;
    uint32_t stream = is_output && locations->entry->stage == STAGE_GEOMETRY
                          ? literal_or_zero(val_decoration(v, variable, DecorationStream))
                          : 0;

    return (is_output ? SPACE_OUTPUT : 0) |
           (val_decoration(v, variable, DecorationPatch) ? SPACE_PATCH : 0) |
           (literal_or_zero(val_decoration(v, variable, DecorationIndex)) == 1 ? SPACE_SECOND_SOURCE
                                                                               : 0) |
           stream * SPACE_STREAM;
}

/* Returns those of the components that were taken before. */
static uint64_t take(Locations *locations, uint32_t space, uint32_t location, uint64_t components)
{
    uint64_t *taken =
        &map_at(locations->v->arena, &locations->taken, map_pair_key(space, location))->number;
    uint64_t overlap = *taken & components;

    *taken |= components;
    return overlap;
}

static void assign(Locations *locations, const Varying *varying)
{
    Validator *v = locations->v;
    const Inst *variable = varying->variable, *type = varying->type;
    const Inst *element = type_without_arrays(v->module, type);
    uint32_t space = space_of(locations, variable);

    if (element->opcode == OpTypeVoid ||
        type_contains(type, HAS_OPAQUE | HAS_BOOL | HAS_LOGICAL_POINTER | HAS_RUNTIME_ARRAY))
        val_fail_at(v, variable, NULL, "%s cannot be given a location", val_spell_type(v, type));
    if (!type_is(type, T_NUMBER) && (val_type_facts(v, type).holds & HOLDS_LOCATION))
        val_fail_at(v, variable, STANDALONE("Location-04918"),
                    "%s has a Location as a whole, so its members cannot", val_spell_type(v, type));
    for_each_slot (slot, &v->varyings, varying) {
        /* Nothing may share a location with a matrix or a struct. */
        uint64_t overlap =
            take(locations, space, slot.location,
                 type_is(element, T_SCALAR | T_VECTOR) ? slot.components : ALL_COMPONENTS);
        if (overlap)
            val_fail_at(v, variable,
                        space & SPACE_OUTPUT ? STANDALONE("OpEntryPoint-08722")
                                             : STANDALONE("OpEntryPoint-08721"),
                        "%s overlaps another %s variable at location %u, component %u",
                        val_spell_id(v, variable), val_spell_storage(storage_of(variable)),
                        slot.location, lowest_bit(overlap));
    }
}

static void assign_members(Locations *locations, const Varying *block)
{
    Validator *v = locations->v;

    for (uint32_t index = 0; index < block->type->count; index++) {
        const Varying member = varying_part(&v->varyings, block, index);
        if (member.kind != VARYING_LOCATED)
            val_fail_at(v, block->variable, STANDALONE("Location-04919"),
                        "%s has no Location, so member %u of its block needs one",
                        val_spell_id(v, block->variable), index);
        assign(locations, &member);
    }
}

static void assign_variable(Locations *locations, const Inst *variable)
{
    Validator *v = locations->v;
    const Varying whole = varying_of(v->module, locations->entry->stage, variable);

    if (whole.kind == VARYING_BUILT_IN || val_any_member_has(v, whole.type, DecorationBuiltIn))
        return;
    if (whole.kind == VARYING_LOCATED)
        assign(locations, &whole);
    else if (whole.type->opcode == OpTypeStruct && val_decoration(v, whole.type, DecorationBlock))
        assign_members(locations, &whole);
    else
        val_fail_at(v, variable,
                    whole.type->opcode == OpTypeStruct ? STANDALONE("Location-04917")
                                                       : STANDALONE("Location-04916"),
                    "the %s variable %s needs a Location", val_spell_storage(storage_of(variable)),
                    val_spell_id(v, variable));
}

static void assign_tile_image(Locations *locations, const Inst *variable)
{
    Validator *v = locations->v;
    const Decor *location = val_decoration(v, variable, DecorationLocation);

    uint64_t count =
        MAX(type_element_count(v->module, ir_variable_data_type(v->module, variable)), 1);

    val_require(v, location, STANDALONE("TileImageEXT-08723"), "the tile image %s needs a Location",
                val_spell_id(v, variable));

    for (uint32_t slot = decor_word(location, 0); slot < MOST_LOCATIONS && count--; slot++)
        val_require(v, !take(locations, SPACE_TILE, slot, 1), STANDALONE("TileImageEXT-08723"),
                    "%s overlaps another tile image at location %u", val_spell_id(v, variable),
                    slot);
}

static void check_not_interpolated(Validator *v, const Inst *variable, const char *vuid,
                                   const char *what)
{
    ir_for_each_decoration (decor, v->module, variable, NO_MEMBER)
        if (decor->kind == DecorationFlat || decor->kind == DecorationNoPerspective ||
            decor->kind == DecorationSample || decor->kind == DecorationCentroid)
            val_fail_at(v, variable, vuid, "%s is not interpolated, so %s cannot be decorated %s",
                        what, val_spell_id(v, variable),
                        enumerant_name(KindDecoration, decor->kind));
}

static void check_interpolation(Validator *v, Stages stage, const Inst *variable)
{
    const Inst *type = ir_variable_data_type(v->module, variable);
    bool is_input = storage_of(variable) == StorageClassInput;

    if (val_decoration(v, variable, DecorationPerVertexKHR)) {
        val_require(v, stage == STAGE_FRAGMENT, STANDALONE("PerVertexKHR-06777"),
                    "PerVertexKHR is for the inputs of Fragment shaders, which %s is not",
                    val_spell_id(v, variable));
        val_require(v, type_is_array(type), STANDALONE("Input-06778"),
                    "%s is PerVertexKHR, so it must be an array", val_spell_id(v, variable));
    }
    val_require(v, !val_decoration(v, variable, DecorationIndex) || stage == STAGE_FRAGMENT, NULL,
                "Index is for the outputs of Fragment shaders, which %s is not",
                val_spell_id(v, variable));
    if (stage == STAGE_VERTEX && is_input)
        check_not_interpolated(v, variable, STANDALONE("Flat-06202"), "a Vertex input");
    else if (stage == STAGE_FRAGMENT && !is_input)
        check_not_interpolated(v, variable, STANDALONE("Flat-06201"), "a Fragment output");
    else if (stage == STAGE_FRAGMENT &&
             (type_is(type, T_INT | T_SCALAR | T_VECTOR | T_VECTOR_ID) ||
              type_is(type, T_FLOAT | T_64 | T_SCALAR)) &&
             !val_decoration(v, variable, DecorationFlat))
        val_fail_at(v, variable, STANDALONE("Flat-04744"),
                    "%s cannot be interpolated, so the Fragment input %s must be decorated Flat",
                    val_spell_type(v, type), val_spell_id(v, variable));
}

void val_check_locations(Validator *v, const Interface *interface)
{
    Locations locations = {v, interface->entry};
    Stages stage = interface->entry->stage;

    v->varyings.module = v->module;
    v->varyings.arena = v->arena;
    vec_for_each (variable, &interface->listed) {
        if (storage_of(variable) == StorageClassTileImageEXT)
            assign_tile_image(&locations, variable);
        if (!is_input_or_output(variable) || bitset_has(&v->broken, variable->id))
            continue;
        check_interpolation(v, stage, variable);
        if (stage & (STAGE_VERTEX | STAGES_TESSELLATION | STAGE_GEOMETRY | STAGE_FRAGMENT))
            assign_variable(&locations, variable);
    }
}
