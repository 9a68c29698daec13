/* Instructions that annotate: names, lines, decorations and groups, each with what it may target.
 * How the decorations of one target agree with each other is in decorated.c. */

#include "val/declarations/declarations.h"

typedef enum {
    ON_ANYTHING,
    ON_STRUCT,
    ON_STRIDED,
    ON_ARRAY,
    ON_TEXT,
    ON_SPEC_CONSTANT,
    ON_MEMORY_OBJECT,
    ON_VARIABLE,
    ON_MEMBERS_ONLY,
} Target;

static const char target_names[][56] = {
    [ON_STRUCT] = "a struct type",
    [ON_STRIDED] = "an array or pointer type",
    [ON_ARRAY] = "an array type",
    [ON_TEXT] = "an array type of 8-bit integers",
    [ON_SPEC_CONSTANT] = "a scalar specialization constant",
    [ON_MEMORY_OBJECT] = "a variable or a pointer parameter",
    [ON_VARIABLE] = "a variable",
    [ON_MEMBERS_ONLY] = "a member of a struct",
};

/* The storage classes that Vulkan allows the target. */
typedef enum {
    IN_ANY,
    IN_STAGE_INTERFACE,
    IN_LOCATED,
    IN_DESCRIPTOR,
    IN_ATTACHMENT,
    IN_INPUT,
    IN_OUTPUT
} Storage;

static const struct {
    char vuid[48], name[64];
} storage_rules[] = {
    [IN_STAGE_INTERFACE] = {STANDALONE("Flat-04670"), "Input or Output"},
    [IN_LOCATED] = {STANDALONE("Location-06672"), "Input, Output or a ray-tracing interface"},
    [IN_DESCRIPTOR] = {STANDALONE("DescriptorSet-06491"),
                       "Uniform, UniformConstant or StorageBuffer"},
    [IN_ATTACHMENT] = {STANDALONE("InputAttachmentIndex-06678"), "UniformConstant"},
    [IN_INPUT] = {STANDALONE("PerVertexKHR-06777"), "Input"},
    [IN_OUTPUT] = {"", "Output"},
};

enum { MEMBERS_TOO, NO_MEMBERS };

typedef struct {
    uint8_t target, members, storage;
} DecorationRule;

static ALWAYS_INLINE DecorationRule rule_for(Decoration kind)
{
    switch (kind) {
    case DecorationSpecId: return (DecorationRule){ON_SPEC_CONSTANT, NO_MEMBERS};
    case DecorationBlock:
    case DecorationBufferBlock:
    case DecorationGLSLShared:
    case DecorationGLSLPacked:
    case DecorationCPacked: return (DecorationRule){ON_STRUCT, NO_MEMBERS};
    case DecorationArrayStride: return (DecorationRule){ON_STRIDED, NO_MEMBERS};
    case DecorationArrayStrideIdEXT: return (DecorationRule){ON_ARRAY, NO_MEMBERS};
    case DecorationUTFEncodedKHR: return (DecorationRule){ON_TEXT};
    case DecorationOffsetIdEXT:
    case DecorationRowMajor:
    case DecorationColMajor:
    case DecorationMatrixStride: return (DecorationRule){ON_MEMBERS_ONLY};

    case DecorationNoPerspective:
    case DecorationFlat:
    case DecorationCentroid:
    case DecorationSample:
        return (DecorationRule){ON_MEMORY_OBJECT, MEMBERS_TOO, IN_STAGE_INTERFACE};
    case DecorationComponent: return (DecorationRule){ON_MEMORY_OBJECT, MEMBERS_TOO, IN_LOCATED};
    case DecorationPatch:
    case DecorationPerPrimitiveEXT:
    case DecorationRestrict:
    case DecorationVolatile:
    case DecorationCoherent:
    case DecorationNonWritable:
    case DecorationNonReadable:
    case DecorationXfbBuffer:
    case DecorationXfbStride:
    case DecorationStream: return (DecorationRule){ON_MEMORY_OBJECT};
    case DecorationAliased:
    case DecorationRestrictPointer:
    case DecorationAliasedPointer: return (DecorationRule){ON_MEMORY_OBJECT, NO_MEMBERS};

    case DecorationInvariant: return (DecorationRule){ON_VARIABLE};
    case DecorationConstant: return (DecorationRule){ON_VARIABLE, NO_MEMBERS};
    case DecorationLocation: return (DecorationRule){ON_VARIABLE, MEMBERS_TOO, IN_LOCATED};
    case DecorationIndex: return (DecorationRule){ON_VARIABLE, NO_MEMBERS, IN_OUTPUT};
    case DecorationBinding:
    case DecorationDescriptorSet: return (DecorationRule){ON_VARIABLE, NO_MEMBERS, IN_DESCRIPTOR};
    case DecorationInputAttachmentIndex:
        return (DecorationRule){ON_VARIABLE, NO_MEMBERS, IN_ATTACHMENT};
    case DecorationPerVertexKHR: return (DecorationRule){ON_ANYTHING, MEMBERS_TOO, IN_INPUT};

    case DecorationUniform:
    case DecorationUniformId:
    case DecorationSaturatedConversion:
    case DecorationFuncParamAttr:
    case DecorationFPRoundingMode:
    case DecorationFPFastMathMode:
    case DecorationLinkageAttributes:
    case DecorationNoContraction:
    case DecorationAlignment:
    case DecorationAlignmentId:
    case DecorationMaxByteOffset:
    case DecorationMaxByteOffsetId:
    case DecorationNoSignedWrap:
    case DecorationNoUnsignedWrap:
    case DecorationNonUniform:
    case DecorationCounterBuffer: return (DecorationRule){ON_ANYTHING, NO_MEMBERS};
    default: return (DecorationRule){ON_ANYTHING};
    }
}

static bool is_target(const Validator *v, const Inst *inst, Target wanted)
{
    uint32_t opcode = inst->opcode;

    switch (wanted) {
    case ON_STRUCT: return opcode == OpTypeStruct;
    case ON_STRIDED:
        return type_is_array(inst) || type_is_pointer(inst) || opcode == OpTypeNodePayloadArrayAMDX;
    case ON_ARRAY: return type_is_array(inst);
    case ON_TEXT:
        return type_is_array(inst) &&
               type_is(type_element(v->module, inst, 0), T_INT | T_SCALAR | T_8);
    case ON_SPEC_CONSTANT:
        return opcode == OpSpecConstant || opcode == OpSpecConstantTrue ||
               opcode == OpSpecConstantFalse || opcode == OpSpecConstantDataKHR;
    case ON_MEMORY_OBJECT:
        return type_is_pointer(inst->type) &&
               (opcode_is(opcode, FAMILY_VARIABLE) || opcode == OpFunctionParameter ||
                opcode == OpRawAccessChainNV || opcode == OpBufferPointerEXT);
    case ON_VARIABLE: return opcode_is(opcode, FAMILY_VARIABLE);
    default: return false;
    }
}

static bool is_in_storage(StorageClass storage, Storage wanted)
{
    switch (storage) {
    case StorageClassInput:
        return wanted == IN_STAGE_INTERFACE || wanted == IN_LOCATED || wanted == IN_INPUT;
    case StorageClassOutput:
        return wanted == IN_STAGE_INTERFACE || wanted == IN_LOCATED || wanted == IN_OUTPUT;
    case StorageClassUniformConstant: return wanted == IN_DESCRIPTOR || wanted == IN_ATTACHMENT;
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassTileAttachmentQCOM: return wanted == IN_DESCRIPTOR;
    case StorageClassRayPayloadKHR:
    case StorageClassIncomingRayPayloadKHR:
    case StorageClassHitAttributeKHR:
    case StorageClassHitObjectAttributeNV:
    case StorageClassHitObjectAttributeEXT:
    case StorageClassCallableDataKHR:
    case StorageClassIncomingCallableDataKHR:
    case StorageClassShaderRecordBufferKHR:
    case StorageClassTileImageEXT: return wanted == IN_LOCATED;
    default: return false;
    }
}

static const char *spell_decoration(Decoration kind)
{
    return enumerant_name(KindDecoration, kind);
}

static inline void require_target(Validator *v, Decoration kind, const Inst *target, bool fits,
                                  const char *expected)
{
    val_require(v, fits, NULL, "%s is for %s, but %s comes from %s", spell_decoration(kind),
                expected, val_spell_id(v, target), val_spell_opcode(target));
}

static void check_target(Validator *v, const Inst *inst, Decoration kind, const Inst *target)
{
    DecorationRule rule = rule_for(kind);

    if (kind == DecorationBuiltIn && inst->words[DECORATE_PARAMETERS] == BuiltInWorkgroupSize &&
        val_has(v, CapabilityShader))
        require_target(v, kind, target, opcode_is(target->opcode, FAMILY_CONSTANT),
                       "a constant, where it is a shader's WorkgroupSize");
    else if (kind == DecorationBuiltIn)
        rule.target = ON_VARIABLE;
    if (rule.target != ON_ANYTHING)
        require_target(v, kind, target, is_target(v, target, rule.target),
                       target_names[rule.target]);

    if (!v->is_vulkan || rule.storage == IN_ANY)
        return;

    StorageClass storage = type_storage_class(target->type);
    const char *vuid = storage_rules[rule.storage].vuid;
    val_require(v, is_in_storage(storage, rule.storage), vuid[0] ? vuid : NULL,
                "in Vulkan %s is for variables in %s, but %s is in %s", spell_decoration(kind),
                storage_rules[rule.storage].name, val_spell_id(v, target),
                val_spell_storage(storage));
}

/* The operand is a struct, and the next one the number of a member. */
static inline void check_member_reference(Validator *v, const Inst *inst, uint32_t index)
{
    const Inst *type = val_expect_opcode(v, index, OpTypeStruct);
    uint32_t member = inst->words[index + 1];

    val_require(v, member < type->count, NULL, "%s names member %u of %s, which has only %u",
                val_spell_opcode(inst), member, val_spell_type(v, type), type->count);
}

static void check_id_arguments(Validator *v, const Inst *inst, Decoration kind, uint32_t first)
{
    const Inst *target = val_own_operand(v, inst, DECORATE_TARGET);
    bool takes_ids = first < inst->count && kind_is_id(inst->kinds[first]);
    bool gives_ids = inst->opcode == OpDecorateId || inst->opcode == OpMemberDecorateIdEXT;

    val_require(v, takes_ids == gives_ids, NULL, "%s takes %s, so %s cannot apply it",
                spell_decoration(kind), takes_ids ? "an id" : "no id", val_spell_opcode(inst));
    if (!gives_ids)
        return;
    val_require(v, target->opcode != OpDecorationGroup, NULL, "%s cannot decorate a group",
                val_spell_opcode(inst));
    for (uint32_t index = first; index < inst->count; index++) {
        const Inst *argument = val_operand(v, inst, index);
        val_require(v, argument->order < target->order, NULL,
                    "the argument %s of %s must be defined before its target, %s",
                    val_spell_id(v, argument), spell_decoration(kind), val_spell_id(v, target));
        val_require(v, !argument->block, NULL,
                    "the argument %s of %s must be defined outside functions",
                    val_spell_id(v, argument), spell_decoration(kind));
    }
}

void val_check_decoration(Validator *v, const Inst *inst)
{
    uint32_t index = ir_decoration_index(inst);
    Decoration kind = inst->words[index];
    const Inst *target = val_own_operand(v, inst, DECORATE_TARGET);

    val_require(v, !v->is_vulkan || (kind != DecorationGLSLShared && kind != DecorationGLSLPacked),
                STANDALONE("GLSLShared-04669"), "Vulkan does not allow %s", spell_decoration(kind));
    check_id_arguments(v, inst, kind, index + 1);
    if (opcode_is(inst->opcode, FAMILY_MEMBER_DECORATE)) {
        check_member_reference(v, inst, MEMBER_DECORATE_STRUCTURE_TYPE);
        val_require(v, rule_for(kind).members == MEMBERS_TOO, NULL,
                    "%s cannot decorate a member of a struct", spell_decoration(kind));
    } else if (target->opcode != OpDecorationGroup) {
        check_target(v, inst, kind, target);
    }
    if (kind == DecorationFPFastMathMode)
        val_check_fast_math(v, inst->words[index + 1]);
    if (kind == DecorationUniformId)
        val_expect_execution_scope(v, index + 1);
}

void val_check_group_targets(Validator *v, const Inst *inst)
{
    Map seen = {0};

    for (uint32_t index = GROUP_DECORATE_TARGETS; index < inst->count; index++) {
        const Inst *target = val_operand(v, inst, index);
        val_require(v, target->opcode != OpDecorationGroup, NULL,
                    "OpGroupDecorate cannot decorate a group");
        val_require(v, !map_at(v->arena, &seen, target->id)->number++, NULL,
                    "OpGroupDecorate lists %s twice", val_spell_id(v, target));
    }
}

void val_check_group_members(Validator *v, const Inst *inst)
{
    for (uint32_t index = GROUP_MEMBER_DECORATE_TARGETS; index < inst->count; index += 2)
        check_member_reference(v, inst, index);
}

void val_check_member_name(Validator *v, const Inst *inst)
{
    check_member_reference(v, inst, MEMBER_NAME_TYPE);
}

void val_check_file(Validator *v, const Inst *inst)
{
    uint32_t file = inst->opcode == OpLine ? LINE_FILE : SOURCE_FILE;

    if (file < inst->count)
        val_expect_opcode(v, file, OpString);
}

void val_check_continued_source(Validator *v, const Inst *inst)
{
    val_require(v, ir_prev(inst)->opcode == OpSource || ir_prev(inst)->opcode == OpSourceContinued,
                NULL, "OpSourceContinued must follow OpSource or another OpSourceContinued");
}
