/* Memory that the host or other invocations see: bindings, blocks, and which types need
 * a layout. */
#include "val/image/image.h"
#include "val/interface/interface.h"

void val_check_binding(Validator *v, const Inst *variable)
{
    static const Decoration needed[] = {DecorationDescriptorSet, DecorationBinding};
    StorageClass storage = storage_of(variable);

    if (storage != StorageClassUniformConstant && storage != StorageClassUniform &&
        storage != StorageClassStorageBuffer)
        return;
    if (variable->opcode == OpUntypedVariableKHR && val_is_heap(v, variable))
        return;

    for (size_t i = 0; i < COUNT_OF(needed); i++)
        val_require(v, val_decoration(v, variable, needed[i]), STANDALONE("UniformConstant-06677"),
                    "%s is in the %s storage class, so it needs a %s", val_spell_id(v, variable),
                    val_spell_storage(storage), enumerant_name(KindDecoration, needed[i]));
}

static void check_buffer(Validator *v, const Inst *variable)
{
    const Inst *block = val_variable_element(v, variable);
    StorageClass storage = storage_of(variable);

    if (storage == StorageClassUniform)
        val_require(v, ir_is_block_type(v->module, block), STANDALONE("Uniform-06676"),
                    "%s is a Uniform buffer, so it must be decorated Block or BufferBlock",
                    val_spell_type(v, block));
    else
        val_require(v, val_decoration(v, block, DecorationBlock), STANDALONE("PushConstant-06675"),
                    "%s is in the %s storage class, so it must be decorated Block",
                    val_spell_type(v, block), val_spell_storage(storage));
}

static void check_vectors_are_fixed(Validator *v, const Inst *type, StorageClass storage)
{
    if (type_contains(type, HAS_COOPERATIVE))
        val_require(v, !(val_type_facts(v, type).holds & HOLDS_SPEC_VECTOR),
                    STANDALONE("Function-12294"),
                    "%s memory has an explicit layout, so no specialization constant can size a "
                    "vector in it",
                    val_spell_storage(storage));
}

static void check_laid_out(Validator *v, const Inst *type, StorageClass storage)
{
    check_vectors_are_fixed(v, type, storage);
    val_check_layout(v, type, storage);
}

static void check_not_laid_out(Validator *v, const Inst *type, StorageClass storage)
{
    val_require(v, !(val_type_facts(v, type).holds & HOLDS_LAYOUT), STANDALONE("None-10684"),
                "%s memory has no explicit layout, but %s or a part of it has an Offset, a stride, "
                "a majorness or Block",
                val_spell_storage(storage), val_spell_type(v, type));
}

void val_check_resource(Validator *v, const Inst *variable)
{
    const Inst *data = ir_variable_data_type(v->module, variable);
    StorageClass storage = storage_of(variable);

    if (storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
        storage == StorageClassPushConstant) {
        check_buffer(v, variable);

        check_laid_out(v, data, storage);
    } else if (storage == StorageClassUniformConstant) {
        if (!val_is_heap(v, variable))
            check_not_laid_out(v, data, storage);
    } else if (storage == StorageClassWorkgroup && val_decoration(v, data, DecorationBlock)) {
        check_laid_out(v, data, storage);
    } else if (storage == StorageClassWorkgroup) {
        val_require(v, variable->opcode == OpVariable, STANDALONE("None-10684"),
                    "an untyped Workgroup variable needs an explicit layout, but %s is no Block",
                    val_spell_type(v, data));
        check_not_laid_out(v, data, storage);
    } else if (storage == StorageClassShaderRecordBufferKHR) {
        check_vectors_are_fixed(v, data, storage);
    }
    if (!v->options->before_hlsl_legalization)
        val_check_binding(v, variable);
}

/* Workgroup blocks all start at the same address. */
void val_check_workgroup_blocks(Validator *v, const Interface *interface)
{
    uint32_t blocks = 0;
    uint32_t aliased = 0;
    uint32_t others = 0;

    vec_for_each (variable, &interface->listed) {
        if (storage_of(variable) != StorageClassWorkgroup)
            continue;
        bool is_block =
            val_decoration(v, ir_variable_data_type(v->module, variable), DecorationBlock);
        val_require(v, is_block || variable->opcode == OpVariable || !val_has(v, CapabilityShader),
                    NULL,
                    "an untyped Workgroup variable must hold a struct that is decorated Block, "
                    "which %s does not",
                    val_spell_id(v, variable));
        blocks += is_block;
        aliased += is_block && val_decoration(v, variable, DecorationAliased);
        others += !is_block;
    }
    if (!blocks)
        return;
    val_require(v, val_has(v, CapabilityWorkgroupMemoryExplicitLayoutKHR), NULL,
                "a Workgroup variable can be a Block only with the "
                "WorkgroupMemoryExplicitLayoutKHR capability");
    if (val_has(v, CapabilityUntypedPointersKHR))
        return;
    val_require(v, !others, NULL,
                "either all of an entry point's Workgroup variables must be blocks, or none");
    val_require(v, blocks == 1 || aliased == blocks, NULL,
                "an entry point's Workgroup blocks overlap, so each must be decorated Aliased");
}

static bool is_buffer_or_storage_image(const Validator *v, const Inst *pointer)
{
    const Inst *element = val_variable_element(v, pointer);

    switch (storage_of(pointer)) {
    case StorageClassUniform: return ir_is_none(element) || ir_is_block_type(v->module, element);
    case StorageClassStorageBuffer: return ir_is_none(element) || element->opcode == OpTypeStruct;
    case StorageClassUniformConstant:
    case StorageClassTileAttachmentQCOM:
        return element->opcode == OpTypeTensorARM ||
               (element->opcode == OpTypeImage && val_image(v, element).sampled == SAMPLED_STORAGE);
    default: return false;
    }
}

static void check_pointer_decorations(Validator *v, const Inst *pointer)
{
    StorageClass storage = storage_of(pointer);
    bool is_local = opcode_is(pointer->opcode, FAMILY_VARIABLE) &&
                    (storage == StorageClassFunction || storage == StorageClassPrivate);

    val_require(v, !val_decoration(v, pointer, DecorationComponent) || is_input_or_output(pointer),
                NULL, "Component is for Input and Output variables, but %s is %s",
                val_spell_id(v, pointer), val_spell_storage(storage));
    if (val_decoration(v, pointer, DecorationNonWritable)) {
        val_require(v, pointer->opcode != OpBufferPointerEXT || storage != StorageClassUniform,
                    NULL, "a uniform buffer from a heap cannot be decorated NonWritable");
        val_require(v,
                    pointer->opcode == OpRawAccessChainNV ||
                        is_buffer_or_storage_image(v, pointer) ||
                        (is_local && v->module->version >= SPIRV_VERSION(1, 4)),
                    NULL,
                    "NonWritable is for storage images, tensors, buffers and, from SPIR-V 1.4, "
                    "Private and Function variables, "
                    "but %s is %s",
                    val_spell_id(v, pointer), val_spell_type(v, pointer->type));
    }
    if (val_decoration(v, pointer, DecorationNonReadable))
        val_require(v,
                    pointer->opcode == OpRawAccessChainNV || is_buffer_or_storage_image(v, pointer),
                    NULL, "NonReadable is for storage images, tensors and buffers, but %s is %s",
                    val_spell_id(v, pointer), val_spell_type(v, pointer->type));
}

void val_pointer_layout_rules(Validator *v, const Inst *pointer)
{
    StorageClass storage = storage_of(pointer);

    if (ir_decoration_list(v->module, pointer))
        check_pointer_decorations(v, pointer);
    if (!v->is_vulkan)
        return;
    if (storage == StorageClassFunction || storage == StorageClassPrivate) {
        if (v->module->version >= SPIRV_VERSION(1, 5))
            check_not_laid_out(v, ir_variable_data_type(v->module, pointer), storage);
    } else if (pointer->block && (storage == StorageClassPhysicalStorageBuffer ||
                                  pointer->opcode == OpBufferPointerEXT)) {
        check_laid_out(v, type_pointee(v->module, pointer->type), storage);
    }
}

void val_untyped_layout_rules(Validator *v, const Inst *pointer, const Inst *data)
{
    StorageClass storage = storage_of(pointer);

    if (!v->is_vulkan)
        return;
    if (val_storage_is(storage, STORAGE_LAID_OUT) || storage == StorageClassWorkgroup ||
        val_is_heap(v, ir_pointer_root(v->module, pointer)))
        check_laid_out(v, data, storage);
}
