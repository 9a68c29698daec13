/* Descriptor heaps: SPV_EXT_descriptor_heap. */
#include "val/memory/memory.h"

static bool is_built_in(const Validator *v, const Inst *variable, BuiltIn which)
{
    const Decor *decor = val_decoration(v, variable, DecorationBuiltIn);

    return decor && decor_word(decor, 0) == which;
}

bool val_is_heap(const Validator *v, const Inst *variable)
{
    return is_built_in(v, variable, BuiltInSamplerHeapEXT) ||
           is_built_in(v, variable, BuiltInResourceHeapEXT);
}

void val_check_descriptor_load(Validator *v, const Inst *load)
{
    const char *vuid = NULL;
    BuiltIn heap = BuiltInResourceHeapEXT;

    if (!val_has(v, CapabilityDescriptorHeapEXT))
        return;
    switch (load->type->opcode) {
    case OpTypeSampler:
        vuid = STANDALONE("Result-11336");
        heap = BuiltInSamplerHeapEXT;
        break;
    case OpTypeImage: vuid = STANDALONE("Result-11337"); break;
    case OpTypeAccelerationStructureKHR: vuid = STANDALONE("Result-11339"); break;
    default: return;
    }

    const Inst *root = ir_pointer_root(v->module, val_operand(v, load, LOAD_POINTER));
    StorageClass storage = type_storage_class(root->type);
    if (!opcode_is(root->opcode, FAMILY_VARIABLE) || storage == StorageClassFunction ||
        storage == StorageClassPrivate)
        return;
    if (!is_built_in(v, root, heap) && !val_decoration(v, root, DecorationBinding))
        val_fail_latent(v, vuid,
                        "%s is loaded from %s, which has no binding and is not the %s built-in",
                        val_spell_type(v, load->type), val_spell_id(v, root),
                        enumerant_name(KindBuiltIn, heap));
}

void val_check_buffer_pointer(Validator *v, const Inst *inst)
{
    StorageClass storage = type_storage_class(inst->type);

    if (storage != StorageClassUniform && storage != StorageClassStorageBuffer)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a Uniform or StorageBuffer pointer");
    if (type_storage_class(val_expect_type_opcode(
            v, BUFFER_POINTER_EXT_BUFFER, OpTypeUntypedPointerKHR)) != StorageClassUniformConstant)
        val_fail_type(v, BUFFER_POINTER_EXT_BUFFER, NULL, "a pointer into the resource heap");

    const Inst *root = ir_pointer_root(v->module, val_operand(v, inst, BUFFER_POINTER_EXT_BUFFER));
    val_require_traced(v,
                       !opcode_is(root->opcode, FAMILY_VARIABLE) ||
                           is_built_in(v, root, BuiltInResourceHeapEXT),
                       NULL, "the buffer must be in the ResourceHeapEXT built-in, but is in %s",
                       val_spell_id(v, root));
}

static void check_amount(Validator *v, const Inst *type, const Decor *decor)
{
    const Inst *amount = ir_def(v->module, decor_word(decor, 0));
    const char *name = enumerant_name(KindDecoration, decor->kind);
    uint64_t bytes = 0;

    val_require(v, type_is(amount->type, T_INT | T_SCALAR | T_32), NULL,
                "the %s must be a 32-bit integer scalar, but %s is %s", name,
                val_spell_id(v, amount), val_spell_type(v, amount->type));
    val_require(v,
                decor->kind != DecorationArrayStrideIdEXT || !ir_int_value(amount, &bytes) || bytes,
                NULL, "the %s cannot be 0", name);
    val_require(v, val_type_facts(v, type).holds & HOLDS_DESCRIPTOR, NULL,
                "%s is for types that hold descriptors, which %s does not", name,
                val_spell_type(v, type));
}

static void check_amounts(Validator *v, const Inst *type)
{
    const Decor *stride = val_decoration(v, type, DecorationArrayStrideIdEXT);

    if (stride)
        check_amount(v, type, stride);
    for (uint32_t member = 0; type->opcode == OpTypeStruct && member < type->count; member++) {
        const Decor *offset = val_member_decoration(v, type, member, DecorationOffsetIdEXT);
        if (!offset)
            continue;
        check_amount(v, type, offset);
        val_require(v, !val_member_decoration(v, type, member, DecorationOffset), NULL,
                    "member %u has both an Offset and an OffsetIdEXT", member);
    }
}

void val_heap_declaration_rules(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpTypeBufferEXT) {
        StorageClass storage = (StorageClass)ir_word(inst, TYPE_BUFFER_EXT_STORAGE_CLASS);
        val_require(
            v, storage == StorageClassUniform || storage == StorageClassStorageBuffer, NULL,
            "a buffer descriptor must be for the Uniform or StorageBuffer storage class, not %s",
            val_spell_storage(storage));
    } else if (inst->opcode == OpConstantSizeOfEXT) {
        val_expect_class(v, RESULT_TYPE_INDEX, T_INT | T_SCALAR | T_32 | T_64, NULL);
        val_require(v, val_is_heap_descriptor(val_operand(v, inst, CONSTANT_SIZE_OF_EXT_TYPE)),
                    NULL, "OpConstantSizeOfEXT needs the type of a descriptor, not %s",
                    val_spell_type(v, val_operand(v, inst, CONSTANT_SIZE_OF_EXT_TYPE)));
    } else if (inst->opcode == OpTypeStruct || type_is_array(inst)) {
        check_amounts(v, inst);
    }
}
