/* Sorts global variables into the format's lists, and describes each. */
#include "reflect/reflector.h"

typedef enum {
    LIST_INPUTS,
    LIST_OUTPUTS,
    LIST_BUILT_IN_INPUTS,
    LIST_BUILT_IN_OUTPUTS,
    LIST_SUBPASS_INPUTS, /* the first list of resources */
    LIST_TEXTURES,
    LIST_SEPARATE_IMAGES,
    LIST_SEPARATE_SAMPLERS,
    LIST_IMAGES,
    LIST_SSBOS,
    LIST_UBOS,
    LIST_PUSH_CONSTANTS,
    LIST_COUNTERS,
    LIST_ACCELERATION_STRUCTURES,
    LIST_SHADER_RECORD_BUFFERS,
    LIST_TENSORS,
    LIST_TILE_ATTACHMENTS,
    LIST_TILE_IMAGES,
    LIST_DESCRIPTOR_HEAPS,
    LIST_PLAIN_UNIFORMS,
    LIST_NONE,
} List;

static const char list_keys[LIST_NONE][24] = {
    [LIST_INPUTS] = "inputs",
    [LIST_OUTPUTS] = "outputs",
    [LIST_BUILT_IN_INPUTS] = "built_in_inputs",
    [LIST_BUILT_IN_OUTPUTS] = "built_in_outputs",
    [LIST_SUBPASS_INPUTS] = "subpass_inputs",
    [LIST_TEXTURES] = "textures",
    [LIST_SEPARATE_IMAGES] = "separate_images",
    [LIST_SEPARATE_SAMPLERS] = "separate_samplers",
    [LIST_IMAGES] = "images",
    [LIST_SSBOS] = "ssbos",
    [LIST_UBOS] = "ubos",
    [LIST_PUSH_CONSTANTS] = "push_constants",
    [LIST_COUNTERS] = "counters",
    [LIST_ACCELERATION_STRUCTURES] = "acceleration_structures",
    [LIST_SHADER_RECORD_BUFFERS] = "shader_record_buffers",
    [LIST_TENSORS] = "tensors",
    [LIST_TILE_ATTACHMENTS] = "tile_attachments",
    [LIST_TILE_IMAGES] = "tile_images",
    [LIST_DESCRIPTOR_HEAPS] = "descriptor_heaps",
    [LIST_PLAIN_UNIFORMS] = "plain_uniforms",
};

typedef struct {
    const Inst *inst;
    const Inst *type; /* of its data */
    const Inst *base; /* the same without arrays */
    List list;
} Variable;

typedef struct {
    VEC(Variable) of[LIST_NONE];
    const Users *users;        /* by id; null for inputs and outputs */
    bool names_ssbos_by_block; /* or else by variable */
} Lists;

/* Sorting */

static List list_of_handle(const Inst *type)
{
    switch (type->opcode) {
    case OpTypeSampledImage: return LIST_TEXTURES;
    case OpTypeSampler: return LIST_SEPARATE_SAMPLERS;
    case OpTypeAccelerationStructureKHR: return LIST_ACCELERATION_STRUCTURES;
    case OpTypeTensorARM: return LIST_TENSORS;
    case OpTypeImage:
        if (ir_word(type, TYPE_IMAGE_DIM) == DimSubpassData)
            return LIST_SUBPASS_INPUTS;
        return ir_word(type, TYPE_IMAGE_SAMPLED) == SAMPLED_STORAGE ? LIST_IMAGES
                                                                    : LIST_SEPARATE_IMAGES;
    default: return LIST_PLAIN_UNIFORMS;
    }
}

static List list_of(Module *module, const Inst *variable, const Inst *base)
{
    bool is_built_in = ir_decoration(module, variable, DecorationBuiltIn) ||
                       ir_any_member_has(module, base, DecorationBuiltIn);

    switch (type_storage_class(variable->type)) {
    case StorageClassInput: return is_built_in ? LIST_BUILT_IN_INPUTS : LIST_INPUTS;
    case StorageClassOutput: return is_built_in ? LIST_BUILT_IN_OUTPUTS : LIST_OUTPUTS;
    case StorageClassUniformConstant:
        return is_built_in ? LIST_DESCRIPTOR_HEAPS : list_of_handle(base);
    case StorageClassUniform:
        return ir_decoration(module, base, DecorationBufferBlock) ? LIST_SSBOS : LIST_UBOS;
    case StorageClassStorageBuffer: return LIST_SSBOS;
    case StorageClassPushConstant: return LIST_PUSH_CONSTANTS;
    case StorageClassAtomicCounter: return LIST_COUNTERS;
    case StorageClassShaderRecordBufferKHR: return LIST_SHADER_RECORD_BUFFERS;
    case StorageClassTileAttachmentQCOM: return LIST_TILE_ATTACHMENTS;
    case StorageClassTileImageEXT: return LIST_TILE_IMAGES;
    default: return LIST_NONE;
    }
}

static void add_variable(Reflector *r, Lists *lists, const Inst *inst)
{
    if (!opcode_is(inst->opcode, FAMILY_VARIABLE))
        return;
    const Inst *type = ir_variable_data_type(r->module, inst);
    const Inst *base = reflect_base_type(r, type);
    List list = list_of(r->module, inst, base);

    if (list != LIST_NONE)
        vec_push(r->scratch, &lists->of[list], (Variable){inst, type, base, list});
}

/* GLSL gives each buffer a block of its own, whose name the API knows it by. In HLSL, buffers of
 * one element type share their block. Where the language is not stated, sharing gives it away. */
static bool has_distinct_ssbo_blocks(Reflector *r, const Lists *lists)
{
    Bitset blocks = bitset_create(r->scratch, r->module->id_limit);

    ir_for_each_in_section (inst, r->module, SECTION_SOURCES) {
        SourceLanguage language =
            inst->opcode == OpSource ? ir_word(inst, SOURCE_LANGUAGE) : SourceLanguageUnknown;
        if (language == SourceLanguageGLSL || language == SourceLanguageESSL ||
            language == SourceLanguageHLSL)
            return language != SourceLanguageHLSL;
    }
    vec_for_each (ssbo, &lists->of[LIST_SSBOS])
        if (!bitset_add(&blocks, ssbo.base->id))
            return false;
    return true;
}

/* Describing */

static const char *public_name(const Reflector *r, const Lists *lists, const Variable *variable)
{
    const char *own = reflect_name(r, variable->inst, NO_MEMBER);
    const char *block = reflect_name(r, variable->base, NO_MEMBER);
    bool goes_by_block = ir_is_block_type(r->module, variable->base) &&
                         variable->list != LIST_PUSH_CONSTANTS &&
                         (variable->list != LIST_SSBOS || lists->names_ssbos_by_block);

    if (goes_by_block && *block)
        return block;
    if (*own)
        return own;
    return arena_printf(r->scratch, "%s%s",
                        goes_by_block ? reflect_id_label(r, variable->base) : "",
                        reflect_id_label(r, variable->inst));
}

static bool all_members_have(Module *module, const Inst *type, Decoration kind)
{
    if (type->opcode != OpTypeStruct || type->count == 0)
        return false;
    for (uint32_t member = 0; member < type->count; member++)
        if (!ir_member_decoration(module, type, member, kind))
            return false;
    return true;
}

static const struct {
    Decoration kind;
    char key[12];
} qualifiers[] = {
    {DecorationNonReadable, "writeonly"}, {DecorationNonWritable, "readonly"},
    {DecorationRestrict, "restrict"},     {DecorationCoherent, "coherent"},
    {DecorationVolatile, "volatile"},
};

/* Which qualifiers all members of a block have, a bit for each: worked out once for each type. */
static uint64_t member_qualifiers(Reflector *r, const Inst *block)
{
    enum { IS_KNOWN = 1 << COUNT_OF(qualifiers) };
    uint64_t *bits = &map_at(r->scratch, &r->block_qualifiers, block->id)->number;

    for (size_t i = 0; i < COUNT_OF(qualifiers) && !(*bits & IS_KNOWN); i++)
        *bits |= (uint64_t)all_members_have(r->module, block, qualifiers[i].kind) << i;
    return *bits |= IS_KNOWN;
}

static void write_memory_qualifiers(Reflector *r, const Variable *variable)
{
    uint64_t of_members = member_qualifiers(r, variable->base);

    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if ((of_members >> i & 1) || ir_decoration(r->module, variable->inst, qualifiers[i].kind))
            json_bool(&r->json, qualifiers[i].key, true);
}

static void write_users(Json *json, const char *key, const WordVec *users)
{
    json_open_row(json, key);
    vec_for_each (entry_index, users)
        json_number(json, NULL, entry_index);
    json_close_array(json);
}

static void write_resource_details(Reflector *r, const Variable *variable, const Users *users)
{
    Json *json = &r->json;
    bool is_image =
        variable->list == LIST_IMAGES ||
        (variable->list == LIST_TILE_ATTACHMENTS && list_of_handle(variable->base) == LIST_IMAGES);
    const char *format =
        is_image ? reflect_glsl_format(r, ir_word(variable->base, TYPE_IMAGE_FORMAT)) : NULL;
    uint64_t size = 0;

    reflect_descriptor(r, variable->inst);
    if (variable->list == LIST_SSBOS || is_image)
        write_memory_qualifiers(r, variable);
    if (layout_block_size(r->layout, variable->base, &size))
        json_number(json, "block_size", size);
    if (variable->list == LIST_PUSH_CONSTANTS)
        json_bool(json, "push_constant", true);
    if (format)
        json_string(json, "format", format);
    write_users(json, "used_by", &users->by_code);
    write_users(json, "statically_used_by", &users->statically);
}

static void write_variable(Reflector *r, const Lists *lists, const Variable *variable)
{
    Json *json = &r->json;
    const Inst *inst = variable->inst;

    json_open_object(json, NULL);
    json_string(json, "name", public_name(r, lists, variable));
    if (variable->list == LIST_COUNTERS)
        reflect_type_named(r, variable->type, "atomic_uint");
    else
        reflect_type_of(r, variable->type);
    reflect_decorations(r, inst, NO_MEMBER);
    if (lists->users)
        write_resource_details(r, variable, &lists->users[inst->id]);
    json_string(json, "variable_name", reflect_name(r, inst, NO_MEMBER));
    json_number(json, "variable_id", ir_written_id(r->module, inst->id));
    reflect_survival(r, inst);
    json_close_object(json);
}

/* Those that are empty are left out. */
static void write_lists(Reflector *r, const Lists *lists, List first, List end)
{
    for (List list = first; list < end; list++) {
        if (lists->of[list].count == 0)
            continue;
        json_open_array(&r->json, list_keys[list]);
        vec_for_each (variable, &lists->of[list])
            write_variable(r, lists, &variable);
        json_close_array(&r->json);
    }
}

/* In the order of their declarations. Before SPIR-V 1.4 one may be listed twice. */
void reflect_stage_variables(Reflector *r, const EntryPoint *entry, bool with_built_ins)
{
    InstVec listed = {0};
    Lists lists = {0};

    for (uint32_t index = entry->first_interface; index < entry->inst->count; index++)
        vec_push(r->scratch, &listed, ir_operand(r->module, entry->inst, index));
    ir_sort_by_order(&listed);
    for (uint32_t i = 0; i < listed.count; i++)
        if (i == 0 || listed.items[i] != listed.items[i - 1])
            add_variable(r, &lists, listed.items[i]);
    write_lists(r, &lists, LIST_INPUTS,
                with_built_ins ? LIST_SUBPASS_INPUTS : LIST_BUILT_IN_INPUTS);
}

void reflect_resources(Reflector *r)
{
    Lists lists = {.users = reflect_find_users(r)};

    ir_for_each_in_section (inst, r->module, SECTION_GLOBALS)
        add_variable(r, &lists, inst);
    lists.names_ssbos_by_block = has_distinct_ssbo_blocks(r, &lists);
    write_lists(r, &lists, LIST_SUBPASS_INPUTS, LIST_NONE);
}
