/* Warnings about how code reaches memory. */
#include "ir/analysis/used_globals.h"
#include "val/image/image.h"
#include "val/warnings/warnings.h"

typedef struct {
    Capability capability;
    const char *vuid;
} Indexing;

#define INDEXING(kind, number)                                                                     \
    (Indexing)                                                                                     \
    {                                                                                              \
        Capability##kind##ArrayDynamicIndexing, STANDALONE(#kind "ArrayDynamicIndexing-" #number)  \
    }

static Indexing indexing_of_image(const Image *image)
{
    bool is_storage = image->sampled == SAMPLED_STORAGE;

    if (image->dim == DimSubpassData)
        return INDEXING(InputAttachment, 10131);
    if (image->dim == DimBuffer)
        return is_storage ? INDEXING(StorageTexelBuffer, 10133)
                          : INDEXING(UniformTexelBuffer, 10132);
    return is_storage ? INDEXING(StorageImage, 10130) : INDEXING(SampledImage, 10128);
}

/* What it takes to choose among the variable's descriptors at run time; no VUID if nothing. */
static Indexing indexing_of(const Validator *v, const Inst *variable)
{
    const Inst *element = val_variable_element(v, variable);

    switch (storage_of(variable)) {
    case StorageClassUniform:
        if (!val_decoration(v, element, DecorationBufferBlock))
            return INDEXING(UniformBuffer, 10127);
        /* fall through */
    case StorageClassStorageBuffer: return INDEXING(StorageBuffer, 10129);
    case StorageClassUniformConstant:
        if (element->opcode == OpTypeSampler)
            return INDEXING(SampledImage, 10128);
        if (type_is_texture(element)) {
            const Image image = val_image(v, element);
            return indexing_of_image(&image);
        }
        /* fall through */
    default: return (Indexing){0};
    }
}

static bool lacks_indexing(const Validator *v, const Inst *variable)
{
    if (!type_is_array(type_pointee(v->module, variable->type)))
        return false;

    Indexing needed = indexing_of(v, variable);
    return needed.vuid && !val_has(v, needed.capability);
}

static bool uses_any_that_lacks_indexing(const Validator *v)
{
    vec_for_each (variable, &v->used_globals->by_function[v->function->index])
        if (lacks_indexing(v, variable))
            return true;
    return false;
}

static void check_descriptor_index(Validator *v, const Inst *chain)
{
    const Inst *variable = val_operand(v, chain, ACCESS_CHAIN_BASE);
    const Inst *index = val_operand(v, chain, ACCESS_CHAIN_INDEXES);

    if (variable->opcode != OpVariable || !index->block || !lacks_indexing(v, variable))
        return;

    Indexing needed = indexing_of(v, variable);
    val_warn(v, chain, needed.vuid, "an index into %s that is no constant needs the %s capability",
             val_spell_id(v, variable), enumerant_name(KindCapability, needed.capability));
}

/* Of a pointer. A column of a row-major matrix is scattered, so it has no address. */
typedef enum { ELSEWHERE, AT_ROW_MAJOR, IN_ROW_MAJOR } Majorness;

static Majorness follow_chain(const Validator *v, const Inst *inst, const uint8_t *majorness)
{
    Chain chain = val_chain(v, inst);
    Majorness reached = majorness[inst->words[chain.base]];
    const Inst *type = chain.type;

    for (uint32_t index = chain.first_index; index < inst->count; index++) {
        uint64_t member = 0;
        ir_int_value(val_operand(v, inst, index), &member);
        if (type->opcode == OpTypeStruct)
            reached = val_member_decoration(v, type, (uint32_t)member, DecorationRowMajor)
                          ? AT_ROW_MAJOR
                          : ELSEWHERE;
        else if (type->opcode == OpTypeMatrix && reached == AT_ROW_MAJOR)
            reached = IN_ROW_MAJOR;
        type = type_element(v->module, type, (uint32_t)member);
    }
    return reached;
}

static void check_row_major(Validator *v, const Inst *inst, uint8_t *majorness)
{
    if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN)) {
        majorness[inst->id] = (uint8_t)follow_chain(v, inst, majorness);
        return;
    }
    ir_for_each_id_operand (index, inst) {
        bool is_accessed =
            (inst->opcode == OpLoad || inst->opcode == OpStore) && index == LOAD_POINTER;
        if (majorness[inst->words[index]] == IN_ROW_MAJOR && !is_accessed &&
            !ir_is_non_semantic(inst))
            val_warn(v, inst, STANDALONE("PhysicalStorageBuffer64-04709"),
                     "%s points into a RowMajor matrix, so it is only for loading and storing, not "
                     "for %s",
                     val_spell_id(v, val_operand(v, inst, index)), val_spell_opcode(inst));
    }
}

static void check_volatile_load(Validator *v, const Inst *load)
{
    const Inst *root = ir_pointer_root(v->module, val_operand(v, load, LOAD_POINTER));
    bool has_vulkan_model = val_has(v, CapabilityVulkanMemoryModel);

    if (!(ir_built_in_changes_in(v->module, root) & v->stages & STAGES_RAY_TRACING))
        return;
    if (has_vulkan_model && !(ir_word(load, LOAD_MEMORY_ACCESS) & MemoryAccessVolatileMask))
        val_warn(v, load, STANDALONE("VulkanMemoryModel-04679"),
                 "the built-in %s can change while a ray is traced, so its loads must be Volatile",
                 val_spell_id(v, root));
    if (!has_vulkan_model && !val_decoration(v, root, DecorationVolatile))
        val_warn(
            v, root, STANDALONE("VulkanMemoryModel-04678"),
            "the built-in %s can change while a ray is traced, so it must be decorated Volatile",
            val_spell_id(v, root));
}

void val_code_warnings(Validator *v)
{
    uint8_t *majorness = NULL; /* by id */

    if (!val_seeks_warnings(v))
        return;
    if (ir_addressing_model(v->module) == AddressingModelPhysicalStorageBuffer64 &&
        ir_module_may_have_decoration(v->module, DecorationRowMajor))
        majorness = ARENA_ARRAY(v->arena, uint8_t, v->id_limit);
    ir_for_each_function (function, v->module) {
        val_turn_to(v, function->inst);
        if (!majorness && !(v->stages & STAGES_RAY_TRACING) && !uses_any_that_lacks_indexing(v))
            continue;
        for (const Inst *inst = function->inst; inst != function->end; inst = inst->next) {
            if (ir_is_plain_chain(inst))
                check_descriptor_index(v, inst);
            else if (inst->opcode == OpLoad && (v->stages & STAGES_RAY_TRACING))
                check_volatile_load(v, inst);
            if (majorness)
                check_row_major(v, inst, majorness);
        }
    }
    val_warn_of_mesh_outputs(v);
}
