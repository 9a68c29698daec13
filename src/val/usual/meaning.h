/* Whether a usual instruction obeys all the rules of its section. Its own structure is sound, and
 * so is that of all before it. Nothing here may need more of a module than the Shader capability,
 * where that is tested: the grammar's requirements are skipped with the rules. */
#ifndef SPVSLIM_VAL_USUAL_MEANING_H
#define SPVSLIM_VAL_USUAL_MEANING_H

#include "ir/analysis/used_globals.h"
#include "val/memory/memory.h"

static ALWAYS_INLINE const Inst *operand(const Module *module, const Inst *inst, uint32_t index)
{
    return module->defs[inst->words[index]];
}

/* Numbers or booleans, alone or in a vector or matrix, that need no capability to compute with. */
static ALWAYS_INLINE bool is_plain(const Inst *type)
{
    return (type->traits & (T_NUMBER | T_BOOL)) &&
           !type_contains(type, HAS_SMALL_NUMBER | HAS_COOPERATIVE);
}

static ALWAYS_INLINE bool is_value_of(const Validator *v, const Inst *value, Id type)
{
    /* Only some stages may use the constant that is the WorkgroupSize. */
    return value->type->id == type &&
           (value->block || value->opcode == OpConstant || !v->module->decorations[value->id]);
}

static ALWAYS_INLINE bool is_logical_pointer(const Inst *type)
{
    return type->opcode == OpTypePointer && type_contains(type, HAS_LOGICAL_POINTER);
}

/* It also notes a global variable as used, as the rules would. A pointer that the function makes
 * was checked for its stages there. */
static ALWAYS_INLINE bool takes_pointer(Validator *v, const Inst *inst)
{
    Inst *pointer = v->module->defs[inst->words[0]];

    if ((pointer->opcode != OpVariable && pointer->opcode != OpAccessChain) ||
        !is_logical_pointer(pointer->type))
        return false;
    if (pointer->block)
        return true;
    used_globals_note(v->used_globals, inst->block->function, pointer);
    return !(v->stages & val_storage_info(pointer->type->words[0])->forbidden_stages);
}

static ALWAYS_INLINE bool is_at_most_aligned(const Inst *inst, uint32_t index)
{
    return inst->count == index || (inst->words[index] == MemoryAccessAlignedMask &&
                                    is_power_of_two(inst->words[index + 1]));
}

static ALWAYS_INLINE bool is_usual_load(Validator *v, const Inst *inst)
{
    return is_plain(inst->type) && is_at_most_aligned(inst, 1) && takes_pointer(v, inst) &&
           operand(v->module, inst, 0)->type->words[1] == inst->type->id &&
           !(v->stages & STAGE_MESH_EXT);
}

static ALWAYS_INLINE bool is_usual_store(Validator *v, const Inst *inst)
{
    const Inst *type = operand(v->module, inst, 0)->type, *object = operand(v->module, inst, 1);

    return is_plain(object->type) && is_at_most_aligned(inst, 2) && takes_pointer(v, inst) &&
           is_value_of(v, object, type->words[1]) &&
           (type->words[0] == StorageClassFunction || type->words[0] == StorageClassOutput ||
            type->words[0] == StorageClassPrivate);
}

/* The part that an index selects, or null. */
static ALWAYS_INLINE const Inst *usual_part(const Module *module, const Inst *type,
                                            const Inst *index)
{
    bool is_constant = index->opcode == OpConstant;

    if (!type_is(index->type, T_INT | T_SCALAR | T_32) ||
        (is_constant ? index->words[0] > INT32_MAX : !index->block))
        return NULL;
    if (type->opcode == OpTypeStruct)
        return is_constant && index->words[0] < type->count ? operand(module, type, index->words[0])
                                                            : NULL;
    return type->opcode == OpTypeVector || type->opcode == OpTypeMatrix || type_is_array(type)
               ? operand(module, type, 0)
               : NULL;
}

static ALWAYS_INLINE bool is_usual_chain(Validator *v, const Inst *inst)
{
    const Module *module = v->module;
    const Inst *base_type = operand(module, inst, 0)->type;

    if (inst->type->opcode != OpTypePointer || !takes_pointer(v, inst) ||
        inst->type->words[0] != base_type->words[0] ||
        inst->count > v->options->limits.access_chain_indexes)
        return false;

    const Inst *type = operand(module, base_type, 1);
    for (uint32_t index = 1; type && index < inst->count; index++)
        type = usual_part(module, type, operand(module, inst, index));
    return type && type->id == inst->type->words[1] && is_plain(type);
}

static ALWAYS_INLINE bool is_usual_variable(const Module *module, const Inst *inst)
{
    const Inst *type = inst->type;

    return inst->block && inst->count == 1 && inst->words[0] == StorageClassFunction &&
           type->opcode == OpTypePointer && type->words[0] == StorageClassFunction &&
           is_plain(operand(module, type, 1));
}

/* An input or an output of up to four numbers, with a Location and nothing else. */
static ALWAYS_INLINE bool is_usual_stage_variable(const Validator *v, const Inst *inst)
{
    const DecorationList *decorations = v->module->decorations[inst->id];
    const Decor *first = decorations ? decorations->own : NULL;
    const Inst *type = inst->type;
    StorageClass storage = inst->words[0];

    return !inst->block && inst->count == 1 &&
           (storage == StorageClassInput || storage == StorageClassOutput) &&
           type->opcode == OpTypePointer && type->words[0] == storage &&
           type_is(operand(v->module, type, 1),
                   T_NUMBER | T_32 | T_SCALAR | T_VEC2 | T_VEC3 | T_VEC4) &&
           first && first->kind == DecorationLocation && !first->next;
}

static ALWAYS_INLINE bool is_usual_extract(const Validator *v, const Inst *inst)
{
    const Inst *composite = operand(v->module, inst, 0), *type = composite->type;

    if (!composite->block || !is_plain(type) || inst->count < 2)
        return false;
    for (uint32_t index = 1; index < inst->count; index++) {
        if ((type->traits & T_SCALAR) || inst->words[index] >= type->words[1])
            return false;
        type = operand(v->module, type, 0);
    }
    return inst->type == type;
}

static ALWAYS_INLINE bool is_plain_vector(const Inst *type)
{
    return type->opcode == OpTypeVector && is_plain(type);
}

static ALWAYS_INLINE bool is_usual_construct(const Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;

    if (!is_plain(type) || (type->traits & T_SCALAR) || inst->count != type->words[1] ||
        inst->count < 2)
        return false;
    for (uint32_t index = 0; index < inst->count; index++)
        if (!is_value_of(v, operand(v->module, inst, index), type->words[0]))
            return false;
    return true;
}

static ALWAYS_INLINE bool is_usual_shuffle(const Validator *v, const Inst *inst)
{
    const Inst *first = operand(v->module, inst, 0), *second = operand(v->module, inst, 1);

    if (!is_plain_vector(inst->type) || !is_plain_vector(first->type) || !first->block ||
        !is_value_of(v, second, first->type->id) || first->type->words[0] != inst->type->words[0] ||
        inst->count - 2U != inst->type->words[1])
        return false;
    for (uint32_t index = 2; index < inst->count; index++)
        if (inst->words[index] / 2 >= first->type->words[1])
            return false;
    return true;
}

static ALWAYS_INLINE bool is_usual_arithmetic(const Validator *v, const Inst *inst, TypeClass kind,
                                              Id second_type)
{
    return is_plain(inst->type) && type_is(inst->type, kind) &&
           is_value_of(v, operand(v->module, inst, 0), inst->type->id) &&
           is_value_of(v, operand(v->module, inst, 1), second_type);
}

static ALWAYS_INLINE bool is_usual_dot(const Validator *v, const Inst *inst)
{
    const Inst *first = operand(v->module, inst, 0), *type = first->type;

    return is_plain_vector(type) && type_is(type, T_IEEE_FLOAT) && first->block &&
           type->words[0] == inst->type->id &&
           is_value_of(v, operand(v->module, inst, 1), type->id);
}

/* Of a vector and a square matrix. */
static ALWAYS_INLINE bool is_usual_transform(const Validator *v, const Inst *inst,
                                             uint32_t vector_index)
{
    const Inst *type = inst->type, *matrix = operand(v->module, inst, 1 - vector_index);

    return is_plain_vector(type) && type_is(type, T_IEEE_FLOAT) && matrix->block &&
           matrix->type->opcode == OpTypeMatrix && matrix->type->words[0] == type->id &&
           matrix->type->words[1] == type->words[1] &&
           is_value_of(v, operand(v->module, inst, vector_index), type->id);
}

static ALWAYS_INLINE bool takes_and_gives_one_type(uint32_t glsl_number)
{
    switch (glsl_number) {
    case GlslFAbs:
    case GlslFMin:
    case GlslFMax:
    case GlslFClamp:
    case GlslFMix:
    case GlslNormalize:
    case GlslReflect: return true;
    default: return glsl_number >= GlslFloor && glsl_number <= GlslInverseSqrt;
    }
}

static ALWAYS_INLINE bool is_usual_glsl(const Validator *v, const Inst *inst)
{
    if (!takes_and_gives_one_type(inst->words[EXT_INST_INSTRUCTION]) ||
        !type_is(inst->type, T_IEEE_FLOAT | T_32 | T_SCALAR | T_VECTOR))
        return false;
    for (uint32_t index = EXT_INST_OPERAND_1; index < inst->count; index++)
        if (!is_value_of(v, operand(v->module, inst, index), inst->type->id))
            return false;
    return true;
}

static ALWAYS_INLINE bool is_usual_conditional(const Validator *v, const Inst *inst)
{
    return type_is(operand(v->module, inst, 0)->type, T_BOOL | T_SCALAR) && inst->count == 3 &&
           inst->words[1] != inst->words[2];
}

static ALWAYS_INLINE bool is_usual_pointer_type(const Validator *v, const Inst *type)
{
    StorageClass storage = type->words[0];

    return storage == StorageClassFunction ||
           (v->is_shader && (storage <= StorageClassWorkgroup || storage == StorageClassPrivate));
}

static ALWAYS_INLINE bool is_of_a_member(const Module *module, const Inst *inst)
{
    const Inst *type = operand(module, inst, 0);

    return type->opcode == OpTypeStruct && inst->words[1] < type->count;
}

/* How a target's decorations go together is checked at the target. */
static ALWAYS_INLINE bool is_usual_decoration(const Validator *v, const Inst *inst)
{
    if (!v->is_shader)
        return false;

    const Inst *target = operand(v->module, inst, 0);
    StorageClass storage =
        target->opcode == OpVariable ? type_storage_class(target->type) : NO_STORAGE_CLASS;
    switch (inst->words[1]) {
    case DecorationRelaxedPrecision: return true;
    case DecorationBlock: return target->opcode == OpTypeStruct;
    case DecorationLocation: return storage == StorageClassInput || storage == StorageClassOutput;
    case DecorationBinding:
    case DecorationDescriptorSet:
        return storage == StorageClassUniform || storage == StorageClassUniformConstant;
    default: return false;
    }
}

static ALWAYS_INLINE bool is_usual_member_decoration(const Validator *v, const Inst *inst)
{
    Decoration kind = inst->words[2];

    return v->is_shader && is_of_a_member(v->module, inst) &&
           (kind == DecorationOffset || kind == DecorationMatrixStride ||
            kind == DecorationRowMajor || kind == DecorationColMajor);
}

#endif
