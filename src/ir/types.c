#include "ir/types.h"

#include "ir/analysis/features.h"
#include "ir/constants.h"
#include "ir/internal.h"

static uint32_t width_traits(uint32_t width)
{
    switch (width) {
    case 8: return T_8;
    case 16: return T_16;
    case 32: return T_32;
    case 64: return T_64 | HAS_64_BIT;
    default: return T_OTHER_WIDTH;
    }
}

static uint32_t int_traits(uint32_t width, bool is_signed)
{
    return T_SCALAR | (is_signed ? T_SIGNED : T_UNSIGNED) | width_traits(width) |
           (width == 8 ? HAS_INT8 : 0) | (width == 16 ? HAS_INT16 : 0);
}

static uint32_t float_traits(uint32_t width, bool is_encoded)
{
    if (is_encoded)
        return T_SCALAR | T_ENCODED_FLOAT | width_traits(width) | HAS_ENCODED_FLOAT;
    return T_SCALAR | T_IEEE_FLOAT | width_traits(width) | (width == 16 ? HAS_FLOAT16 : 0);
}

static uint32_t vector_shape(uint32_t lanes)
{
    return lanes >= 2 && lanes <= 4 ? (uint32_t)T_VEC2 << (lanes - 2) : T_VEC_OTHER;
}

static uint32_t contents(const Module *module, const Inst *type, uint32_t index)
{
    const Inst *part = ir_operand(module, type, index);

    /* Only a pointer may be used before it is declared, and in a shader only a buffer's. */
    return ir_is_none(part) ? HAS_BUFFER_POINTER : part->traits & HAS_ANY;
}

static uint32_t reshaped(const Module *module, const Inst *type, uint32_t shape)
{
    return (ir_operand(module, type, TYPE_COMPOSITE_ELEMENT)->traits & ~(uint32_t)T_ANY_SHAPE) |
           shape;
}

static uint32_t traits_of(const Module *module, const Inst *type)
{
    uint32_t traits = 0;

    switch (type->opcode) {
    case OpTypeBool: return T_SCALAR | T_BOOL | HAS_BOOL;
    case OpTypeInt:
        return int_traits(ir_word(type, TYPE_INT_WIDTH), ir_word(type, TYPE_INT_SIGNEDNESS));
    case OpTypeFloat:
        return float_traits(ir_word(type, TYPE_FLOAT_WIDTH),
                            type->count > TYPE_FLOAT_FLOATING_POINT_ENCODING);
    case OpTypeVector:
        return reshaped(module, type, vector_shape(ir_word(type, TYPE_VECTOR_COMPONENT_COUNT)));
    case OpTypeMatrix: return reshaped(module, type, T_MATRIX);
    case OpTypeVectorIdEXT: return reshaped(module, type, T_VECTOR_ID | HAS_COOPERATIVE);
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: return reshaped(module, type, T_COOP_MATRIX | HAS_COOPERATIVE);
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
        return T_SCALAR | T_POINTER |
               (ir_word(type, TYPE_POINTER_STORAGE_CLASS) == StorageClassPhysicalStorageBuffer
                    ? HAS_BUFFER_POINTER
                    : HAS_LOGICAL_POINTER);
    case OpTypeArray:
        if (opcode_is(ir_operand(module, type, TYPE_COMPOSITE_LENGTH)->opcode,
                      FAMILY_SPEC_CONSTANT))
            traits = HAS_SPEC_SIZED_ARRAY;
        return traits | contents(module, type, TYPE_COMPOSITE_ELEMENT);
    case OpTypeRuntimeArray:
        return HAS_RUNTIME_ARRAY | contents(module, type, TYPE_COMPOSITE_ELEMENT);
    case OpTypeStruct:
        for (uint32_t member = 0; member < type->count; member++)
            traits |= contents(module, type, member);
        return traits;
    default: return opcode_is(type->opcode, FAMILY_OPAQUE) ? HAS_OPAQUE : 0;
    }
}

void ir_set_type_traits(Module *module, Inst *type)
{
    type->traits = traits_of(module, type);
    module->held_traits |= type->traits;
}

Inst *type_selected_by(const Module *module, const Inst *type, Words indexes)
{
    Inst *selected = ir_def(module, type->id);

    vec_for_each (index, &indexes) {
        uint64_t member = 0;
        ir_int_value(ir_def(module, index), &member);
        selected = type_element(module, selected, (uint32_t)member);
    }
    return selected;
}

uint64_t type_element_count(const Module *module, const Inst *type)
{
    uint64_t length = 0;

    switch (type->opcode) {
    case OpTypeStruct: return type->count;
    case OpTypeVector:
    case OpTypeMatrix: return ir_word(type, TYPE_COMPOSITE_LENGTH);
    case OpTypeVectorIdEXT:
    case OpTypeArray:
        return ir_int_value(ir_operand(module, type, TYPE_COMPOSITE_LENGTH), &length) ? length : 0;
    default: return 0;
    }
}

uint32_t type_lanes(const Module *module, const Inst *type)
{
    if (type->opcode == OpTypeVector)
        return ir_word(type, TYPE_VECTOR_COMPONENT_COUNT);
    if (type->traits & (T_VECTOR | T_VECTOR_ID))
        return (uint32_t)type_element_count(module, type);
    return type->traits & T_SCALAR ? 1 : 0;
}

/* Arrays nest without limit, so the end of a long way is noted at each step of it. */
static Inst *innermost_of_deep_array(const Module *module, const Inst *array)
{
    Map *known = module->innermost_elements;
    Inst *innermost = NULL;
    Inst *end = ir_def(module, array->id);

    while (type_is_array(end) && !(innermost = map_get(known, end->id).pointer))
        end = ir_operand(module, end, TYPE_ARRAY_ELEMENT_TYPE);
    innermost = innermost ? innermost : end;
    for (; array != end; array = ir_operand(module, array, TYPE_ARRAY_ELEMENT_TYPE))
        map_at(&module->context->arena, known, array->id)->pointer = innermost;
    return innermost;
}

Inst *type_without_arrays(const Module *module, const Inst *type)
{
    enum { USUAL_DEPTH = 8 };
    Inst *element = ir_def(module, type->id);

    for (uint32_t depth = 0; type_is_array(element); depth++) {
        if (depth == USUAL_DEPTH)
            return innermost_of_deep_array(module, element);
        element = ir_operand(module, element, TYPE_ARRAY_ELEMENT_TYPE);
    }
    return element;
}

static bool are_storage_only(Module *module, uint32_t traits)
{
    return (traits & HAS_SMALL_NUMBER) && ir_has_capability(module, CapabilityShader) &&
           (((traits & HAS_INT8) && !ir_has_capability(module, CapabilityInt8)) ||
            ((traits & HAS_INT16) && !ir_has_capability(module, CapabilityInt16)) ||
            ((traits & HAS_FLOAT16) && !ir_has_capability(module, CapabilityFloat16)));
}

bool type_is_storage_only(Module *module, const Inst *type)
{
    return are_storage_only(module, type->traits);
}

bool ir_may_have_storage_only_types(Module *module)
{
    return are_storage_only(module, module->held_traits);
}

Inst *ir_type_bool(Module *module)
{
    return ir_intern(module, OpTypeBool, NULL, NO_WORDS);
}

Inst *ir_type_int(Module *module, uint32_t width, bool is_signed)
{
    return ir_intern(module, OpTypeInt, NULL, WORDS(width, is_signed));
}

Inst *ir_type_uint(Module *module)
{
    return ir_type_int(module, 32, false);
}

Inst *ir_type_pointer(Module *module, StorageClass storage, const Inst *pointee)
{
    return ir_intern(module, OpTypePointer, NULL, WORDS(storage, pointee->id));
}

Inst *ir_type_vector(Module *module, Inst *scalar, uint32_t lanes)
{
    return lanes == 1 ? scalar : ir_intern(module, OpTypeVector, NULL, WORDS(scalar->id, lanes));
}
