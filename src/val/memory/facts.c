/* What each type holds at any depth. Parts are declared first, so one sweep finds it for all. */
#include "val/memory/memory.h"

enum { POINTER_BYTES = 8 };

static uint8_t own_holdings(Validator *v, const Inst *type)
{
    switch (type->opcode) {
    case OpTypeBool: return HOLDS_PLAIN_BOOL;
    case OpTypeInt: return HOLDS_FLAT_NUMBER;
    case OpTypeFloat: return type_is(type, T_64) ? HOLDS_FLAT_NUMBER : 0;
    case OpTypeVector:
    case OpTypeVectorIdEXT: return type_lanes(v->module, type) > 4 ? HOLDS_LONG_VECTOR : 0;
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

bool val_is_texture(const Inst *type)
{
    return type->opcode == OpTypeImage || type->opcode == OpTypeSampler ||
           type->opcode == OpTypeSampledImage;
}

static uint16_t own_opaqueness(const Inst *type)
{
    if (!opcode_is(type->opcode, FAMILY_OPAQUE) || val_is_texture(type))
        return 0;
    if (type->opcode == OpTypeBufferEXT || type->opcode == OpTypeAccelerationStructureKHR)
        return HOLDS_NON_TEXTURE;
    return HOLDS_NON_TEXTURE | HOLDS_NON_DESCRIPTOR;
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
    case OpTypeTensorARM: return type->count > 2; /* with a shape */
    default: return type_is(type, T_ANY_COMPONENT);
    }
}

static TypeFacts gather(Validator *v, const Inst *type)
{
    TypeFacts facts = {.holds = own_holdings(v, type) | own_opaqueness(type) |
                                (has_null(type) ? 0 : HOLDS_NO_NULL) |
                                (val_is_block(v, type) ? HOLDS_BLOCK : 0)};
    uint32_t parts = type->opcode == OpTypeStruct ? type->count : 1;

    if (type_is_pointer(type))
        facts.largest_scalar = POINTER_BYTES;
    else if (type_is(type, T_SCALAR | T_NUMBER))
        facts.largest_scalar = (uint8_t)(type_width(v->module, type) / 8);
    for (uint32_t i = 0; i < parts; i++) {
        const Inst *part_type = type_element(v->module, type, i);
        TypeFacts part = v->type_facts[part_type->id];
        if (type_is_pointer(part_type)) /* which may be declared later */
            part.largest_scalar = POINTER_BYTES;
        facts.holds |= part.holds;
        if (type->opcode == OpTypeStruct)
            facts.struct_depth = MAX(facts.struct_depth, part.struct_depth + 1);
        facts.largest_scalar = MAX(facts.largest_scalar, part.largest_scalar);
    }
    if ((facts.holds & HOLDS_PLAIN_BOOL) && ir_any_member_has(v->module, type, DecorationBuiltIn))
        facts.holds &= (uint16_t)~HOLDS_PLAIN_BOOL;
    return facts;
}

TypeFacts val_type_facts(Validator *v, const Inst *type)
{
    if (!v->type_facts) {
        v->type_facts = ARENA_ARRAY(v->arena, TypeFacts, v->module->id_limit + 1);
        ir_for_each_in_section (inst, v->module, SECTION_GLOBALS)
            if (opcode_is(inst->opcode, FAMILY_TYPE))
                v->type_facts[inst->id] = gather(v, inst);
    }
    return v->type_facts[type->id];
}

bool val_is_block(const Validator *v, const Inst *type)
{
    return type->opcode == OpTypeStruct && (ir_decoration(v->module, type, DecorationBlock) ||
                                            ir_decoration(v->module, type, DecorationBufferBlock));
}

bool val_is_block_array(const Validator *v, const Inst *type)
{
    return type_is_array(type) && val_is_block(v, type_element(v->module, type, 0));
}
