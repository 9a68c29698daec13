/* Arm's tensors, and the layouts and views that NVIDIA's matrices are loaded through. */
#include "val/code/cooperative.h"

enum { MOST_LAYOUT_DIMENSIONS = 5 };

/* Returns whether the value is known. */
static bool expect_in_range(Validator *v, uint32_t index, uint64_t least, uint64_t most,
                            uint64_t *value)
{
    if (!ir_int_value(val_operand(v, v->inst, index), value))
        return false;
    val_require(v, *value >= least && *value <= most, NULL,
                "the %s of %s must be from %llu to %llu, but is %llu",
                val_spell_operand(v->inst, index), val_spell_opcode(v->inst),
                (unsigned long long)least, (unsigned long long)most, (unsigned long long)*value);
    return true;
}

static void expect_one_per_dimension(Validator *v, uint32_t index, const Inst *tensor)
{
    const Inst *array = val_type_at(v, index);

    if (array->opcode != OpTypeArray ||
        !type_is(val_operand(v, array, TYPE_ARRAY_ELEMENT_TYPE), INT) ||
        val_constants_differ(val_operand(v, array, TYPE_ARRAY_LENGTH),
                             val_operand(v, tensor, TYPE_TENSOR_ARM_RANK)))
        val_fail_type(v, index, NULL, "an array with an integer for each dimension of the tensor");
}

void val_check_tensor_type(Validator *v, const Inst *type)
{
    uint64_t value;

    val_expect_component(v, T_NUMBER | BOOL);
    if (type->count <= TYPE_TENSOR_ARM_RANK)
        return;
    val_expect(v, TYPE_TENSOR_ARM_RANK, INT | CONSTANT, NULL);
    expect_in_range(v, TYPE_TENSOR_ARM_RANK, 1, UINT32_MAX, &value);
    if (type->count <= TYPE_TENSOR_ARM_SHAPE)
        return;

    const Inst *shape = val_expect_constant(v, TYPE_TENSOR_ARM_SHAPE, NULL);
    expect_one_per_dimension(v, TYPE_TENSOR_ARM_SHAPE, type);
    ir_for_each_id_operand (dimension, shape)
        val_require(v, !ir_int_value(val_operand(v, shape, dimension), &value) || value, NULL,
                    "dimension %u of a tensor's Shape must be at least 1, but is 0", dimension);
}

static const Inst *expect_ranked(Validator *v, const Inst *inst)
{
    const Inst *tensor = val_operand_type(v, inst, TENSOR_READ_ARM_TENSOR);

    if (tensor->opcode != OpTypeTensorARM || tensor->count <= TYPE_TENSOR_ARM_RANK)
        val_fail_type(v, TENSOR_READ_ARM_TENSOR, NULL, "a tensor with a rank");
    return tensor;
}

void val_check_tensor_access(Validator *v, const Inst *inst)
{
    enum {
        AVAILABLE = TensorOperandsMakeElementAvailableARMMask,
        VISIBLE = TensorOperandsMakeElementVisibleARMMask,
        OUT_OF_BOUNDS = TensorOperandsOutOfBoundsValueARMMask,
    };
    bool is_read = inst->opcode == OpTensorReadARM;
    const Inst *tensor = expect_ranked(v, inst);
    const Inst *element = val_operand(v, tensor, TYPE_TENSOR_ARM_ELEMENT_TYPE);
    uint32_t data_index = is_read ? RESULT_TYPE_INDEX : TENSOR_WRITE_ARM_OBJECT;
    const Inst *data = val_type_at(v, data_index);
    uint32_t mask_index =
        is_read ? TENSOR_READ_ARM_TENSOR_OPERANDS : TENSOR_WRITE_ARM_TENSOR_OPERANDS;
    uint32_t mask = ir_word(inst, mask_index);
    uint32_t forbidden = mask & (is_read ? AVAILABLE : VISIBLE | OUT_OF_BOUNDS);

    if ((data->opcode == OpTypeArray ? val_operand(v, data, TYPE_ARRAY_ELEMENT_TYPE) : data) !=
        element)
        val_fail_type(v, data_index, NULL, "the tensor's element type, or an array of it");
    expect_one_per_dimension(v, TENSOR_READ_ARM_COORDINATES, tensor);
    val_require(v, !forbidden, NULL, "%s cannot have the %s operand", val_spell_opcode(inst),
                enumerant_name(KindTensorOperands, forbidden & -forbidden));
    val_require(v,
                !(mask & (AVAILABLE | VISIBLE)) || (mask & TensorOperandsNonPrivateElementARMMask),
                NULL, "to make an element available or visible, %s needs NonPrivateElementARM",
                val_spell_opcode(inst));
    if (mask & OUT_OF_BOUNDS)
        val_expect_type(v, mask_index + 1, element);
}

void val_check_tensor_size(Validator *v, const Inst *inst)
{
    uint64_t rank, dimension;

    if (ir_int_value(val_operand(v, expect_ranked(v, inst), TYPE_TENSOR_ARM_RANK), &rank))
        expect_in_range(v, TENSOR_QUERY_SIZE_ARM_DIMENSION, 0, rank - 1, &dimension);
}

/* Returns 0 if it is not yet known. */
static uint32_t expect_dimensions(Validator *v)
{
    uint64_t count;

    val_expect(v, TYPE_TENSOR_LAYOUT_NV_DIM, I32 | CONSTANT, NULL);
    return expect_in_range(v, TYPE_TENSOR_LAYOUT_NV_DIM, 1, MOST_LAYOUT_DIMENSIONS, &count)
               ? (uint32_t)count
               : 0;
}

void val_check_tensor_layout_type(Validator *v, const Inst *type)
{
    uint64_t mode;

    (void)type;
    expect_dimensions(v);
    val_expect(v, TYPE_TENSOR_LAYOUT_NV_CLAMP_MODE, I32 | CONSTANT, NULL);
    expect_in_range(v, TYPE_TENSOR_LAYOUT_NV_CLAMP_MODE, TensorClampModeUndefined,
                    TensorClampModeRepeatMirrored, &mode);
}

void val_check_tensor_view_type(Validator *v, const Inst *type)
{
    uint32_t dimensions = expect_dimensions(v), count = type->count - TYPE_TENSOR_VIEW_NV_P,
             seen = 0;
    uint64_t value;

    val_expect(v, TYPE_TENSOR_VIEW_NV_HAS_DIMENSIONS, BOOL | CONSTANT, NULL);
    val_require(v, !dimensions || count == dimensions, NULL,
                "a tensor view of %u dimensions must permute as many, but lists %u", dimensions,
                count);
    for (uint32_t index = TYPE_TENSOR_VIEW_NV_P; index < type->count; index++) {
        val_expect(v, index, I32 | CONSTANT, NULL);
        if (!expect_in_range(v, index, 0, MIN(count, MOST_LAYOUT_DIMENSIONS) - 1, &value))
            continue;
        val_require(v, !(seen >> value & 1), NULL,
                    "a tensor view must list each dimension once, but repeats %u", (uint32_t)value);
        seen |= 1U << value;
    }
}

void val_check_tensor_setter(Validator *v, const Inst *inst)
{
    uint32_t per_dimension = inst->opcode == OpTensorLayoutSliceNV ? 2 : 1;
    uint32_t count = inst->count - TENSOR_LAYOUT_SLICE_NV_OPERANDS;
    uint64_t dimensions;

    if (ir_int_value(val_operand(v, inst->type, TYPE_TENSOR_LAYOUT_NV_DIM), &dimensions))
        val_require(v, count == dimensions * per_dimension, NULL,
                    "%s needs %u values for %u dimensions, but has %u", val_spell_opcode(inst),
                    (uint32_t)dimensions * per_dimension, (uint32_t)dimensions, count);
    for (uint32_t index = TENSOR_LAYOUT_SLICE_NV_OPERANDS; index < inst->count; index++)
        val_expect_class(v, index, I32, NULL);
}
