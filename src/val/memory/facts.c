/* What each type holds at any depth. Parts are declared first, so one sweep finds it for all. */
#include "val/memory/memory.h"

static uint16_t decorated_holdings(Validator *v, const Inst *type)
{
    static const Decoration of_layout[] = {
        DecorationBlock,        DecorationBufferBlock, DecorationOffset,
        DecorationOffsetIdEXT,  DecorationArrayStride, DecorationArrayStrideIdEXT,
        DecorationMatrixStride, DecorationRowMajor,    DecorationColMajor};
    uint16_t holds = val_any_member_has(v, type, DecorationLocation) ? HOLDS_LOCATION : 0;

    for (size_t i = 0; i < COUNT_OF(of_layout) && !(holds & HOLDS_LAYOUT); i++)
        if (val_decoration(v, type, of_layout[i]) || val_any_member_has(v, type, of_layout[i]))
            holds |= HOLDS_LAYOUT;
    return holds;
}

static uint16_t own_holdings(Validator *v, const Inst *type)
{
    switch (type->opcode) {
    case OpTypeBool: return HOLDS_PLAIN_BOOL;
    case OpTypeFloat:
        return (type_is(type, T_ENCODED_FLOAT | T_16) ? HOLDS_BFLOAT : 0) |
               (type_is(type, T_OTHER_WIDTH) ? HOLDS_SUB_BYTE_FLOAT : 0);
    case OpTypeStruct:
    case OpTypeArray:
    case OpTypeRuntimeArray:
        return ir_decoration_list(v->module, type) ? decorated_holdings(v, type) : 0;
    case OpTypeVector:
    case OpTypeVectorIdEXT:
        if (type_lanes(v->module, type) == 0)
            return HOLDS_SPEC_VECTOR;
        return type_lanes(v->module, type) > 4 ? HOLDS_LONG_VECTOR : 0;
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
        return type_contains(type, HAS_LOGICAL_POINTER) &&
                       !val_allows_variable_pointers(v, type_storage_class(type))
                   ? HOLDS_FIXED_POINTER
                   : 0;
    case OpTypeMatrix: return HOLDS_MATRIX;
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: return HOLDS_COOP_MATRIX;
    case OpTypeImage:
    case OpTypeSampler:
    case OpTypeSampledImage:
    case OpTypeAccelerationStructureKHR: return HOLDS_HANDLE;
    default: return 0;
    }
}

bool val_is_heap_descriptor(const Inst *type)
{
    return type->opcode == OpTypeImage || type->opcode == OpTypeSampler ||
           type->opcode == OpTypeBufferEXT || type->opcode == OpTypeAccelerationStructureKHR ||
           type->opcode == OpTypeTensorARM;
}

static uint16_t own_opaqueness(const Inst *type)
{
    uint16_t holds = val_is_heap_descriptor(type) || type_is_texture(type) ? HOLDS_DESCRIPTOR : 0;

    if (!opcode_is(type->opcode, FAMILY_OPAQUE))
        return holds;
    return holds | (type_is_texture(type) ? 0 : HOLDS_NON_TEXTURE) |
           (val_is_heap_descriptor(type) ? 0 : HOLDS_NON_DESCRIPTOR);
}

static bool has_null(const Inst *type)
{
    if (type_contains(type, HAS_BUFFER_POINTER))
        return false;
    switch (type->opcode) {
    case OpTypeArray:
    case OpTypeStruct:
    case OpTypeEvent:
    case OpTypeDeviceEvent:
    case OpTypeReserveId:
    case OpTypeQueue: return true;
    case OpTypeTensorARM: return type->count > TYPE_TENSOR_ARM_SHAPE;
    default: return type_is(type, T_ANY_COMPONENT);
    }
}

/* Half of all types are these. They hold nothing of what they point to, and so need no entry. */
static TypeFacts gather_pointer(Validator *v, const Inst *type)
{
    return (TypeFacts){.holds = own_holdings(v, type) | (has_null(type) ? 0 : HOLDS_NO_NULL),
                       .largest_scalar = POINTER_BYTES};
}

static TypeFacts look_up(Validator *v, const Inst *type)
{
    return type_is_pointer(type) ? gather_pointer(v, type) : v->type_facts[type->id];
}

static TypeFacts gather(Validator *v, const Inst *type)
{
    TypeFacts facts = {.holds = own_holdings(v, type) | own_opaqueness(type) |
                                (has_null(type) ? 0 : HOLDS_NO_NULL) |
                                (ir_is_block_type(v->module, type) ? HOLDS_BLOCK : 0)};
    uint32_t parts = type->opcode == OpTypeStruct ? type->count : 1;

    if (type_is(type, T_SCALAR | T_NUMBER))
        facts.largest_scalar = (uint8_t)(type_width(v->module, type) / 8);
    for (uint32_t i = 0; i < parts; i++) {
        const Inst *part_type = type_element(v->module, type, i);
        TypeFacts part = look_up(v, part_type);
        facts.holds |= part.holds;
        if (type->opcode == OpTypeStruct)
            facts.struct_depth = MAX(facts.struct_depth, part.struct_depth + 1);
        facts.largest_scalar = MAX(facts.largest_scalar, part.largest_scalar);
    }
    if ((facts.holds & HOLDS_PLAIN_BOOL) && val_any_member_has(v, type, DecorationBuiltIn))
        facts.holds &= (uint16_t)~HOLDS_PLAIN_BOOL;
    return facts;
}

/* Most types are never asked about, so the sweep goes only as far as it must. */
TypeFacts val_type_facts(Validator *v, const Inst *type)
{
    if (!v->type_facts) {
        v->type_facts = ARENA_ARRAY(v->arena, TypeFacts, v->module->id_limit + 1);
        v->next_without_facts = ir_next(&v->module->heads[SECTION_GLOBALS]);
    }

    const Inst *inst = v->next_without_facts;
    for (; inst->section == SECTION_GLOBALS && inst->order <= type->order; inst = ir_next(inst))
        if (opcode_is(inst->opcode, FAMILY_TYPE) && !type_is_pointer(inst))
            v->type_facts[inst->id] = gather(v, inst);
    v->next_without_facts = inst;
    return look_up(v, type);
}

bool val_is_block_array(const Validator *v, const Inst *type)
{
    return type_is_array(type) && ir_is_block_type(v->module, type_element(v->module, type, 0));
}
