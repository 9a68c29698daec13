/* Loads and stores of cooperative matrices and vectors. */
#include "val/code/cooperative.h"
#include "val/memory/pointers.h"

static const Inst *expect_shared_pointer(Validator *v, uint32_t index, const char *vuid)
{
    const Inst *pointer = val_expect_accessible_pointer(v, index);
    StorageClass storage = type_storage_class(pointer);

    if (storage != StorageClassWorkgroup && storage != StorageClassStorageBuffer &&
        storage != StorageClassPhysicalStorageBuffer)
        val_fail_type(v, index, vuid,
                      "a pointer into Workgroup, StorageBuffer or PhysicalStorageBuffer storage");
    return pointer;
}

void val_expect_array_pointer(Validator *v, uint32_t index)
{
    const Inst *pointer = expect_shared_pointer(v, index, NULL);
    const Inst *array = type_pointee(v->module, pointer);

    if (pointer->opcode == OpTypePointer &&
        (!type_is_array(array) || !type_is(type_element(v->module, array, 0), T_NUMBER | LANES)))
        val_fail_type(v, index, NULL, "a pointer to an array of scalars or vectors");
}

static uint32_t check_memory_operands(Validator *v, const Inst *inst)
{
    uint32_t index = 0;

    while (index < inst->count && inst->kinds[index] != KindMemoryAccess)
        index++;
    return val_check_memory_operands(v, index, val_type_at(v, COOPERATIVE_MATRIX_LOAD_KHR_POINTER),
                                     inst->id ? ACCESS_READ : ACCESS_WRITE);
}

static void expect_multiple(Validator *v, const Inst *matrix, uint32_t side, uint64_t step)
{
    uint64_t size;

    if (step && ir_int_value(val_operand(v, matrix, side), &size))
        val_require(v, size % step == 0, NULL,
                    "this layout and stride need a multiple of %u %s, but the matrix has %u",
                    (uint32_t)step, side == TYPE_COOPERATIVE_MATRIX_KHR_ROWS ? "rows" : "columns",
                    (uint32_t)size);
}

/* Arm's layouts are made of blocks of four rows and 16 bytes, and the stride counts blocks. */
static void check_blocked_layout(Validator *v, const Inst *matrix, uint32_t stride_index,
                                 bool is_by_row)
{
    enum { BLOCK_ROWS = 4, BLOCK_BITS = 128 };
    uint32_t width = type_width(v->module, matrix);
    uint64_t stride;

    val_require(v, val_has(v, CapabilityCooperativeMatrixLayoutsARM), NULL,
                "a blocked layout needs the CooperativeMatrixLayoutsARM capability");
    if (!ir_int_value(val_expect_constant(v, stride_index, NULL), &stride))
        return;
    val_require(v, stride == 1 || stride == 2 || stride == 4, NULL,
                "the Stride of a blocked layout must be 1, 2 or 4, but is %u", (uint32_t)stride);
    expect_multiple(v, matrix, TYPE_COOPERATIVE_MATRIX_KHR_ROWS,
                    BLOCK_ROWS * (is_by_row ? 1 : stride));
    expect_multiple(v, matrix, TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS,
                    BLOCK_BITS / MAX(width, 1) * (is_by_row ? stride : 1));
}

static void check_layout(Validator *v, const Inst *inst, const Inst *matrix, uint32_t index)
{
    uint64_t layout;

    if (!ir_int_value(val_operand(v, inst, index), &layout) ||
        !enumerant_info(KindCooperativeMatrixLayout, (uint32_t)layout))
        return;
    val_require(v, index + 1 < inst->count, NULL, "%s needs a Stride for the %s layout",
                val_spell_opcode(inst),
                enumerant_name(KindCooperativeMatrixLayout, (uint32_t)layout));
    if (layout > CooperativeMatrixLayoutColumnMajorKHR)
        check_blocked_layout(v, matrix, index + 1,
                             layout == CooperativeMatrixLayoutRowBlockedInterleavedARM);
}

/* False if it is a variable, or comes straight from one without passing through an array. */
static bool may_point_into_array(const Validator *v, const Inst *pointer)
{
    if (!ir_is_plain_chain(pointer))
        return pointer->opcode != OpVariable;

    const Inst *base = val_operand(v, pointer, ACCESS_CHAIN_BASE);
    const Inst *type = type_pointee(v->module, base->type);
    for (uint32_t index = ACCESS_CHAIN_INDEXES; index < pointer->count; index++) {
        if (type_is_array(type))
            return true;
        type = type_selected_by(v->module, type, (Words){&pointer->words[index], 1});
    }
    return base->opcode != OpVariable;
}

void val_check_matrix_access(Validator *v, const Inst *inst)
{
    bool is_khr =
        inst->opcode == OpCooperativeMatrixLoadKHR || inst->opcode == OpCooperativeMatrixStoreKHR;
    const Inst *matrix = val_expect_type_opcode(
        v, inst->id ? RESULT_TYPE_INDEX : COOPERATIVE_MATRIX_STORE_KHR_OBJECT,
        is_khr ? OpTypeCooperativeMatrixKHR : OpTypeCooperativeMatrixNV);
    const Inst *pointer =
        is_khr && !v->is_vulkan
            ? val_expect_accessible_pointer(v, COOPERATIVE_MATRIX_LOAD_KHR_POINTER)
            : expect_shared_pointer(v, COOPERATIVE_MATRIX_LOAD_KHR_POINTER,
                                    is_khr ? STANDALONE("Pointer-08973") : NULL);

    if (pointer->opcode == OpTypePointer &&
        !type_is(type_pointee(v->module, pointer), T_NUMBER | LANES))
        val_fail_type(v, COOPERATIVE_MATRIX_LOAD_KHR_POINTER, NULL,
                      "a pointer to a scalar or vector of numbers");
    val_require_traced(
        v,
        !val_has(v, CapabilityShader) ||
            may_point_into_array(v, val_operand(v, inst, COOPERATIVE_MATRIX_LOAD_KHR_POINTER)),
        NULL, "in a shader the Pointer of %s must point into an array", val_spell_opcode(inst));
    if (is_khr)
        check_layout(v, inst, matrix,
                     inst->id ? COOPERATIVE_MATRIX_LOAD_KHR_MEMORY_LAYOUT
                              : COOPERATIVE_MATRIX_STORE_KHR_MEMORY_LAYOUT);
    check_memory_operands(v, inst);
}

/* It takes a pointer to a block, the block's coordinates and those within it. */
static void check_decoder(Validator *v, uint32_t index, const Inst *result)
{
    const Inst *layout = val_type_at(v, COOPERATIVE_MATRIX_LOAD_TENSOR_NV_TENSOR_LAYOUT);
    const Inst *type = val_expect_callback(v, index, result, 3);

    val_require(
        v, type_storage_class(val_parameter_type(v, type, 0)) == StorageClassPhysicalStorageBuffer,
        NULL, "a DecodeFunc must first take a pointer into PhysicalStorageBuffer, but takes %s",
        val_spell_type(v, val_parameter_type(v, type, 0)));
    for (uint32_t parameter = 1; parameter < 3; parameter++) {
        const Inst *array = val_parameter_type(v, type, parameter);
        val_require(v,
                    array->opcode == OpTypeArray &&
                        type_is(val_operand(v, array, TYPE_ARRAY_ELEMENT_TYPE), I32) &&
                        !val_constants_differ(val_operand(v, array, TYPE_ARRAY_LENGTH),
                                              val_operand(v, layout, TYPE_TENSOR_LAYOUT_NV_DIM)),
                    NULL,
                    "a DecodeFunc must take arrays with a 32-bit integer for each dimension of the "
                    "tensor, but takes %s",
                    val_spell_type(v, array));
    }
}

static void check_vector_decoder(Validator *v, uint32_t index)
{
    const Inst *vector = val_type_at(v, index);
    uint32_t lanes = type_lanes(v->module, vector); /* 0 until it is specialized */

    val_require(v,
                type_is(vector, VECTOR) && (lanes == 0 || lanes == 2 || lanes == 4 || lanes == 8) &&
                    type_scalar(v->module, vector) == type_scalar(v->module, v->inst->type),
                NULL,
                "a DecodeVectorFunc must return 2, 4 or 8 components of the matrix, but returns %s",
                val_spell_type(v, vector));
    check_decoder(v, index, vector);
}

void val_check_matrix_tensor_access(Validator *v, const Inst *inst)
{
    val_expect_type_opcode(v, COOPERATIVE_MATRIX_LOAD_TENSOR_NV_OBJECT, OpTypeCooperativeMatrixKHR);
    expect_shared_pointer(v, COOPERATIVE_MATRIX_LOAD_TENSOR_NV_POINTER,
                          STANDALONE("Pointer-08973"));

    uint32_t index = check_memory_operands(v, inst);
    uint32_t addressing = ir_word(inst, index++);
    if (addressing & TensorAddressingOperandsTensorViewMask)
        val_expect_type_opcode(v, index++, OpTypeTensorViewNV);
    if (addressing & TensorAddressingOperandsDecodeFuncMask) {
        val_require(v, inst->id, NULL, "a DecodeFunc is for loads, not for %s",
                    val_spell_opcode(inst));
        check_decoder(v, index++, type_scalar(v->module, inst->type));
    }
    if (addressing & TensorAddressingOperandsDecodeVectorFuncMask) {
        val_require(v, addressing & TensorAddressingOperandsDecodeFuncMask, NULL,
                    "a DecodeVectorFunc needs a DecodeFunc as well");
        check_vector_decoder(v, index);
    }
}

void val_check_vector_access(Validator *v, const Inst *inst)
{
    val_expect_array_pointer(v, COOPERATIVE_VECTOR_LOAD_NV_POINTER);
    if (inst->opcode == OpCooperativeVectorLoadNV || inst->opcode == OpCooperativeVectorStoreNV)
        check_memory_operands(v, inst);
}
