/* Constants and specialization constants. */
#include "val/declarations/declarations.h"
#include "val/memory/memory.h"

void val_check_literal(Validator *v, const Inst *type, uint32_t index)
{
    uint32_t used_bits = type->words[TYPE_INT_WIDTH] % 32;
    uint32_t top = v->inst->words[ir_next_operand(v->inst, index) - 1];
    bool is_signed = type_is(type, T_SIGNED);

    if (used_bits)
        val_require(v,
                    top == (is_signed ? (uint32_t)sign_extend(top, used_bits)
                                      : truncate_to_width(top, used_bits)),
                    NULL, "the unused high bits of a literal of type %s must %s, but it is 0x%08x",
                    val_spell_type(v, type), is_signed ? "repeat its sign" : "be 0", top);
}

static void check_constituent(Validator *v, const Inst *inst, uint32_t index)
{
    const Inst *constituent = val_own_operand(v, inst, index);

    if (!opcode_is(constituent->opcode, FAMILY_CONSTANT) && constituent->opcode != OpUndef &&
        constituent->opcode != OpPoisonKHR)
        val_fail_operand(v, index, NULL, "constants or undefined");
    val_require(v,
                opcode_is(inst->opcode, FAMILY_SPEC_CONSTANT) ||
                    !opcode_is(constituent->opcode, FAMILY_SPEC_CONSTANT),
                NULL, "%s is fixed, so it cannot hold the specialization constant %s",
                val_spell_opcode(inst), val_spell_id(v, constituent));
}

/* 0 if it is not known. */
static uint64_t tensor_extent(Validator *v, const Inst *tensor, uint32_t dimension)
{
    uint64_t extent = 0;

    ir_int_value(val_operand(v, val_operand(v, tensor, TYPE_TENSOR_ARM_SHAPE), dimension), &extent);
    return extent;
}

/* A slice is what remains of a tensor without its outermost dimension. */
static void check_tensor_slice(Validator *v, const Inst *tensor, uint32_t index)
{
    const Inst *slice = val_type_at(v, index);
    uint32_t rank = val_operand(v, tensor, TYPE_TENSOR_ARM_SHAPE)->count;

    if (rank == 1) {
        val_expect_type(v, index, val_operand(v, tensor, TYPE_TENSOR_ARM_ELEMENT_TYPE));
        return;
    }
    bool fits =
        slice->opcode == OpTypeTensorARM &&
        slice->words[TYPE_TENSOR_ARM_ELEMENT_TYPE] == tensor->words[TYPE_TENSOR_ARM_ELEMENT_TYPE] &&
        val_operand(v, slice, TYPE_TENSOR_ARM_SHAPE)->count + 1U == rank;
    for (uint32_t dimension = 1; fits && dimension < rank; dimension++)
        fits = tensor_extent(v, slice, dimension - 1) == tensor_extent(v, tensor, dimension);
    if (!fits)
        val_fail_type(v, index, NULL, "a tensor like the result without its outermost dimension");
}

static void check_constituent_count(Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;
    uint64_t count = type_is(type, T_COOP_MATRIX)      ? 1
                     : type->opcode == OpTypeTensorARM ? tensor_extent(v, type, 0)
                                                       : type_element_count(v->module, type);
    uint32_t next = ir_next(inst)->opcode;

    if (next == OpConstantCompositeContinuedINTEL || next == OpSpecConstantCompositeContinuedINTEL)
        return;
    val_require(v, inst->count == count || (!count && type->opcode != OpTypeStruct), NULL,
                "%s has %llu constituents, but %s gives %u", val_spell_type(v, type),
                (unsigned long long)count, val_spell_opcode(inst), inst->count);
}

void val_check_constant_composite(Validator *v, const Inst *inst)
{
    bool is_replicated = inst->opcode == OpConstantCompositeReplicateEXT ||
                         inst->opcode == OpSpecConstantCompositeReplicateEXT;
    const Inst *type = inst->type;
    bool is_tensor = type->opcode == OpTypeTensorARM && type->count > TYPE_TENSOR_ARM_SHAPE;

    if (!is_tensor && type->opcode != OpTypeStruct && type->opcode != OpTypeArray &&
        !type_is(type, T_ANY_SHAPE & ~T_SCALAR))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a composite of known shape");
    if (!is_replicated)
        check_constituent_count(v, inst);
    for (uint32_t index = 0; index < inst->count; index++) {
        check_constituent(v, inst, index);
        if (is_tensor)
            check_tensor_slice(v, type, index);
        else
            val_expect_type(v, index, type_element(v->module, type, index));
    }
    if (is_replicated && type->opcode == OpTypeStruct)
        for (uint32_t member = 1; member < type->count; member++)
            val_expect_type(v, CONSTANT_COMPOSITE_REPLICATE_EXT_VALUE,
                            val_operand(v, type, member));
}

void val_check_constant_data(Validator *v, const Inst *inst)
{
    const Inst *element = type_element(v->module, inst->type, 0);
    uint64_t length = type_element_count(v->module, inst->type);

    if (inst->type->opcode != OpTypeArray || !type_is(element, T_INT | T_SCALAR))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "an array of integers");
    val_require(v, !val_decoration(v, inst->type, DecorationArrayStride), NULL,
                "the data of %s is packed, so its type cannot have a stride",
                val_spell_opcode(inst));
    val_require(v, inst->count, NULL, "%s needs at least one word of data", val_spell_opcode(inst));

    uint64_t words = (length * element->words[TYPE_INT_WIDTH] + 31) / 32;
    val_require(v, !length || inst->count == words, NULL, "%s takes %llu words, but %s gives %u",
                val_spell_type(v, inst->type), (unsigned long long)words, val_spell_opcode(inst),
                inst->count);
}

void val_check_function_pointer(Validator *v, const Inst *inst)
{
    const Inst *function_type = val_operand(
        v, val_operand(v, inst, CONSTANT_FUNCTION_POINTER_INTEL_FUNCTION), FUNCTION_TYPE);

    if (type_pointee(v->module, inst->type) != function_type)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a pointer to the function's type");
}

/* Runs of the opcodes that OpSpecConstantOp may name, with the capability that they need there. */
typedef struct {
    uint16_t first, last, capability;
} SpecOperations;

enum { ANY_MODULE = UINT16_MAX };

static const SpecOperations spec_operations[] = {
    {OpAccessChain, OpPtrAccessChain, CapabilityKernel},
    {OpInBoundsPtrAccessChain, OpInBoundsPtrAccessChain, CapabilityKernel},
    {OpVectorShuffle, OpVectorShuffle, ANY_MODULE},
    {OpCompositeExtract, OpCompositeInsert, ANY_MODULE},
    {OpConvertFToU, OpConvertUToF, CapabilityKernel},
    {OpUConvert, OpFConvert, ANY_MODULE},
    {OpQuantizeToF16, OpQuantizeToF16, CapabilityShader},
    {OpConvertPtrToU, OpConvertPtrToU, CapabilityKernel},
    {OpConvertUToPtr, OpGenericCastToPtr, CapabilityKernel},
    {OpBitcast, OpBitcast, CapabilityKernel},
    {OpSNegate, OpSNegate, ANY_MODULE},
    {OpIAdd, OpIAdd, ANY_MODULE},
    {OpISub, OpISub, ANY_MODULE},
    {OpIMul, OpIMul, ANY_MODULE},
    {OpUDiv, OpSDiv, ANY_MODULE},
    {OpUMod, OpSMod, ANY_MODULE},
    {OpFNegate, OpFMod, CapabilityKernel}, /* those that the rows above have left */
    {OpLogicalEqual, OpSLessThanEqual, ANY_MODULE},
    {OpShiftRightLogical, OpNot, ANY_MODULE},
    {OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR, CapabilityKernel},
    {OpUntypedPtrAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR, CapabilityKernel},
    {OpCooperativeMatrixLengthKHR, OpCooperativeMatrixLengthKHR, ANY_MODULE},
    {OpCooperativeMatrixLengthNV, OpCooperativeMatrixLengthNV, ANY_MODULE},
};

static uint32_t capability_for_operation(Validator *v, uint32_t opcode)
{
    if (opcode == OpUConvert && v->module->version < SPIRV_VERSION(1, 4) &&
        !ir_has_extension(v->module, AMD_gpu_shader_int16))
        return CapabilityKernel;
    for (size_t i = 0; i < COUNT_OF(spec_operations); i++)
        if (opcode >= spec_operations[i].first && opcode <= spec_operations[i].last)
            return spec_operations[i].capability;
    val_fail(v, NULL, "OpSpecConstantOp cannot compute %s", opcode_name(opcode));
}

/* The operation obeys the same rules as it would in a function. An access chain is let through, as
 * spirv-val does. */
void val_check_spec_operation(Validator *v, const Inst *inst)
{
    Inst *operation = arena_copy(v->arena, inst, sizeof *inst);
    Opcode opcode = inst->words[SPEC_CONSTANT_OP_OPCODE];
    uint32_t capability = capability_for_operation(v, opcode);

    val_require(v, capability == ANY_MODULE || val_has(v, capability), NULL,
                "in OpSpecConstantOp, %s needs the capability %s", opcode_name(opcode),
                enumerant_name(KindCapability, capability));
    if (opcode_is(opcode, FAMILY_ACCESS_CHAIN))
        return;
    operation->opcode = (uint16_t)opcode;
    operation->words++;
    operation->kinds++;
    operation->count--;
    v->inst = operation;
    val_check_row(v, operation);
    v->inst = inst;
}

void val_check_number(Validator *v, const Inst *inst)
{
    if (!(inst->type->traits & (T_32 | T_64)))
        val_check_literal(v, inst->type, CONSTANT_VALUE);
}

void val_check_null(Validator *v, const Inst *inst)
{
    val_require(v, !(val_type_facts(v, inst->type).holds & HOLDS_NO_NULL), NULL,
                "%s has no null value", val_spell_type(v, inst->type));
}
