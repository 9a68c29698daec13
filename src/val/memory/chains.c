/* Access chains of every kind, and the length of a runtime array. */
#include <inttypes.h>

#include "val/memory/memory.h"

static bool is_untyped_chain(Opcode opcode)
{
    return opcode == OpUntypedAccessChainKHR || opcode == OpUntypedInBoundsAccessChainKHR ||
           opcode == OpUntypedPtrAccessChainKHR || opcode == OpUntypedInBoundsPtrAccessChainKHR;
}

Chain val_chain(const Validator *v, const Inst *inst)
{
    Chain chain = {.base = is_untyped_chain(inst->opcode) ? UNTYPED_ACCESS_CHAIN_KHR_BASE
                                                          : ACCESS_CHAIN_BASE};

    chain.has_element = opcode_has_element(inst->opcode);
    chain.first_index = chain.base + 1 + chain.has_element;
    chain.type = chain.base ? val_operand(v, inst, UNTYPED_ACCESS_CHAIN_KHR_BASE_TYPE)
                            : type_pointee(v->module, val_operand_type(v, inst, chain.base));
    return chain;
}

static void check_negative_index(Validator *v, const Inst *index)
{
    if (val_is_logical(v) && !val_relaxes_pointers(v) &&
        type_storage_class(v->inst->type) != StorageClassPhysicalStorageBuffer)
        val_fail_without(v, "--relax-logical-pointer", NULL,
                         "the index %s is negative, which a logical pointer does not allow",
                         val_spell_id(v, index));
}

/* Returns the part of the composite that the index selects. */
static ALWAYS_INLINE const Inst *check_index(Validator *v, const Inst *composite, const Inst *index)
{
    uint64_t value = 0;

    val_require(v, index->type->opcode == OpTypeInt, NULL,
                "an index must be an integer scalar, but %s is %s", val_spell_id(v, index),
                val_spell_type(v, index->type));
    bool is_fixed = !index->block && ir_int_value(index, &value);
    if (is_fixed && type_is(index->type, T_SIGNED) &&
        sign_extend(value, ir_word(index->type, TYPE_INT_WIDTH)) < 0)
        check_negative_index(v, index);
    if (composite->opcode == OpTypeStruct) {
        val_require(v, is_fixed, NULL,
                    "an index into a struct must be an OpConstant, but %s comes from %s",
                    val_spell_id(v, index), val_spell_opcode(index));
        val_require(v, value < composite->count, NULL,
                    "the index is %" PRIu64 ", but %s has %u members", value,
                    val_spell_type(v, composite), composite->count);
    }

    const Inst *part = type_element(v->module, composite, (uint32_t)value);
    val_require(v, !ir_is_none(part), NULL,
                "there are too many indexes: %s has no parts for %s to select",
                val_spell_type(v, composite), val_spell_id(v, index));
    return part;
}

/* An array of blocks is many buffers, so it cannot be reinterpreted as anything else. */
static void check_base_type(Validator *v, const Chain *chain)
{
    const Inst *base = val_operand(v, v->inst, chain->base);
    const Inst *held = ir_variable_data_type(
        v->module, base->opcode == OpCopyObject ? val_operand(v, base, COPY_OBJECT_OPERAND) : base);

    val_require(v, opcode_is(chain->type->opcode, FAMILY_TYPE) && !type_is_pointer(chain->type),
                NULL, "the base type must be a type other than a pointer, but is %s",
                val_spell_id(v, chain->type));
    val_untyped_layout_rules(v, base, chain->type);
    if (val_is_block_array(v, chain->type) || val_is_block_array(v, held))
        val_require(
            v, chain->type == held || val_is_heap(v, base), NULL,
            "an array of blocks cannot be reinterpreted, but the base type is %s and the base %s",
            val_spell_type(v, chain->type),
            ir_is_none(held) ? "is no such array" : val_spell_type(v, held));
}

static void check_element_storage(Validator *v, StorageClass storage)
{
    if (storage == StorageClassWorkgroup)
        val_require(v, val_allows_variable_pointers(v, storage), STANDALONE("Base-07651"),
                    "%s on a Workgroup pointer needs the VariablePointers capability",
                    val_spell_opcode(v->inst));
    else if (storage == StorageClassStorageBuffer)
        val_require(
            v, val_allows_variable_pointers(v, storage), STANDALONE("Base-07652"),
            "%s on a StorageBuffer pointer needs the VariablePointersStorageBuffer capability",
            val_spell_opcode(v->inst));
    else
        val_require(
            v, storage == StorageClassPhysicalStorageBuffer, STANDALONE("Base-07650"),
            "%s needs a Workgroup, StorageBuffer or PhysicalStorageBuffer pointer, not a %s one",
            val_spell_opcode(v->inst), val_spell_storage(storage));
}

static void check_element(Validator *v, const Chain *chain, const Inst *base_type)
{
    StorageClass storage = type_storage_class(base_type);
    uint32_t element = chain->base + 1;
    uint64_t value = 0;
    bool is_laid_out = storage == StorageClassWorkgroup
                           ? val_has(v, CapabilityWorkgroupMemoryExplicitLayoutKHR)
                           : val_storage_is(storage, STORAGE_LAID_OUT);

    val_expect_class(v, element, T_INT | T_SCALAR, NULL);
    if (ir_is_block_type(v->module, chain->type) && storage != StorageClassPhysicalStorageBuffer &&
        ir_int_value(val_operand(v, v->inst, element), &value))
        val_require(v, value == 0, NULL,
                    "the element must be 0, since %s is a block and has no neighbours",
                    val_spell_type(v, chain->type));
    if (is_laid_out && val_has(v, CapabilityShader) && v->inst->opcode != OpInBoundsPtrAccessChain)
        val_require(v,
                    val_decoration(v, base_type, DecorationArrayStride) ||
                        val_decoration(v, base_type, DecorationArrayStrideIdEXT),
                    NULL, "%s steps over elements, so the base's type %s needs an ArrayStride",
                    val_spell_opcode(v->inst), val_spell_id(v, base_type));
    if (v->is_vulkan && !is_untyped_chain(v->inst->opcode))
        check_element_storage(v, storage);
}

static ALWAYS_INLINE void check_same_storage(Validator *v, const Inst *inst, const Inst *base_type)
{
    val_require(v, type_storage_class(inst->type) == type_storage_class(base_type), NULL,
                "the result points into the %s storage class, but the base into %s",
                val_spell_storage(type_storage_class(inst->type)),
                val_spell_storage(type_storage_class(base_type)));
}

static ALWAYS_INLINE void check_indexes(Validator *v, const Inst *inst, const Inst *type,
                                        uint32_t first)
{
    val_expect_within(v, "--max-access-chain-indexes", "the number of indexes", inst->count - first,
                      v->options->limits.access_chain_indexes);
    for (uint32_t index = first; index < inst->count; index++)
        type = check_index(v, type, val_own_operand(v, inst, index));
    val_require(
        v, inst->type->opcode != OpTypePointer || type->id == inst->type->words[TYPE_POINTER_TYPE],
        NULL, "the indexes select %s, but the result type points to %s", val_spell_type(v, type),
        val_spell_type(v, type_pointee(v->module, inst->type)));
}

/* Returns the type that the base points to. */
static ALWAYS_INLINE const Inst *check_typed_base(Validator *v, const Inst *inst)
{
    const Inst *base_type = val_own_operand(v, inst, ACCESS_CHAIN_BASE)->type;

    if (base_type->opcode != OpTypePointer)
        val_fail_type(v, ACCESS_CHAIN_BASE, NULL, val_spell_one(v, OpTypePointer));
    val_expect_type_opcode(v, RESULT_TYPE_INDEX, OpTypePointer);
    check_same_storage(v, inst, base_type);
    return type_pointee(v->module, base_type);
}

void val_check_chain(Validator *v, const Inst *inst)
{
    check_indexes(v, inst, check_typed_base(v, inst), ACCESS_CHAIN_INDEXES);
}

/* One that is untyped, has an Element, or both. */
void val_check_pointer_chain(Validator *v, const Inst *inst)
{
    Chain chain = val_chain(v, inst);

    if (is_untyped_chain(inst->opcode)) {
        val_expect_pointer(v, chain.base);
        val_expect_type_opcode(v, RESULT_TYPE_INDEX, OpTypeUntypedPointerKHR);
        check_same_storage(v, inst, val_type_at(v, chain.base));
        check_base_type(v, &chain);
    } else {
        check_typed_base(v, inst);
    }
    if (chain.has_element)
        check_element(v, &chain, val_type_at(v, chain.base));
    check_indexes(v, inst, chain.type, chain.first_index);
}

void val_check_raw_chain(Validator *v, const Inst *inst)
{
    StorageClass storage =
        type_storage_class(val_expect_type_opcode(v, RESULT_TYPE_INDEX, OpTypePointer));
    Opcode pointee = type_pointee(v->module, inst->type)->opcode;
    bool per_component = ir_word(inst, RAW_ACCESS_CHAIN_NV_RAW_ACCESS_CHAIN_OPERANDS) &
                         RawAccessChainOperandsRobustnessPerComponentNVMask;
    bool per_element = ir_word(inst, RAW_ACCESS_CHAIN_NV_RAW_ACCESS_CHAIN_OPERANDS) &
                       RawAccessChainOperandsRobustnessPerElementNVMask;
    const Inst *stride = val_operand(v, inst, RAW_ACCESS_CHAIN_NV_BYTE_STRIDE);
    uint64_t bytes = 0;

    val_require(v,
                storage == StorageClassStorageBuffer || storage == StorageClassUniform ||
                    storage == StorageClassPhysicalStorageBuffer,
                NULL, "a raw access chain must point into a buffer, not into the %s storage class",
                val_spell_storage(storage));
    if (pointee == OpTypeArray || pointee == OpTypeMatrix || pointee == OpTypeStruct)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a pointer to a scalar or a vector");
    val_require(v, stride->opcode == OpConstant && ir_int_value(stride, &bytes), NULL,
                "the stride must be an integer OpConstant, which %s is not",
                val_spell_id(v, stride));
    val_expect_class(v, RAW_ACCESS_CHAIN_NV_ELEMENT_INDEX, T_INT | T_SCALAR | T_32, NULL);
    val_expect_class(v, RAW_ACCESS_CHAIN_NV_BYTE_OFFSET, T_INT | T_SCALAR | T_32, NULL);
    val_require(v, !per_element || bytes, NULL,
                "robustness per element needs a stride other than 0");
    val_require(v, !per_element || !per_component, NULL,
                "robustness can be per component or per element, not both");
    val_require(v, !(per_element || per_component) || storage != StorageClassPhysicalStorageBuffer,
                NULL, "a PhysicalStorageBuffer pointer has no bounds to be robust against");
}

void val_check_array_length(Validator *v, const Inst *inst)
{
    bool is_untyped = inst->opcode == OpUntypedArrayLengthKHR;
    uint32_t pointer = is_untyped ? UNTYPED_ARRAY_LENGTH_KHR_POINTER : ARRAY_LENGTH_STRUCTURE;
    uint32_t member =
        inst->words[is_untyped ? UNTYPED_ARRAY_LENGTH_KHR_ARRAY_MEMBER : ARRAY_LENGTH_ARRAY_MEMBER];
    const Inst *pointer_type =
        val_expect_type_opcode(v, pointer, is_untyped ? OpTypeUntypedPointerKHR : OpTypePointer);
    const Inst *structure = is_untyped ? val_operand(v, inst, UNTYPED_ARRAY_LENGTH_KHR_STRUCTURE)
                                       : type_pointee(v->module, pointer_type);

    val_expect_class(v, RESULT_TYPE_INDEX, T_UNSIGNED | T_SCALAR | T_32 | T_64, NULL);
    val_require(v,
                structure->opcode == OpTypeStruct &&
                    type_element(v->module, structure, structure->count - 1U)->opcode ==
                        OpTypeRuntimeArray,
                NULL, "%s needs a struct that ends in a runtime array, not %s",
                val_spell_opcode(inst), val_spell_type(v, structure));
    val_require(v, member == structure->count - 1U, NULL,
                "the runtime array is member %u, not member %u", structure->count - 1U, member);
    if (is_untyped)
        val_untyped_layout_rules(v, val_operand(v, inst, pointer), structure);
    if (v->is_vulkan && type_storage_class(pointer_type) == StorageClassUniform)
        val_require(v, !val_decoration(v, structure, DecorationBlock),
                    STANDALONE("OpArrayLength-11805"),
                    "the length of a runtime array in a uniform buffer cannot be asked for");
}
