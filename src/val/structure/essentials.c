/* What passes take for granted beside the structure, even with --skip-validation. Above all,
 * numeric types have a shape, and operations have operands that fit, as folding needs. These are a
 * part of the full rules, without those on environments. */
#include "ir/number.h"
#include "val/extended/extended.h"
#include "val/rules.h"

static bool has_shape(const Validator *v, const Inst *type)
{
    const Inst *part = type_element(v->module, type, 0);
    bool has_parts = type_element_count(v->module, type) > 0;

    switch (type->opcode) {
    case OpTypeInt: return type->words[TYPE_INT_WIDTH] > 0;
    case OpTypeFloat: return number_format(OpTypeFloat, ir_words(type)).kind == NUMBER_FLOAT;
    case OpTypeVector: return has_parts && type_is(part, T_SCALAR);
    case OpTypeMatrix: return has_parts && type_is(part, T_VECTOR); /* HLSL has int4x4 */
    case OpTypeVectorIdEXT:
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: return type_is(part, T_SCALAR);
    default: return true;
    }
}

static bool computes_value(const Inst *inst)
{
    switch (opcode_info(inst->opcode)->opcode_class) {
    case ClassArithmetic:
    case ClassBit:
    case ClassRelationalAndLogical:
    case ClassConversion:
    case ClassComposite: return true;
    default: return opcode_is(inst->opcode, FAMILY_CONSTANT);
    }
}

/* HLSL that is not legal yet moves pointers and handles around under the wrong types. */
static bool moves_handle(const Inst *inst)
{
    OpcodeClass class = opcode_info(inst->opcode)->opcode_class;

    return type_contains(inst->type, HAS_POINTER | HAS_OPAQUE) &&
           (class == ClassComposite || class == ClassConversion || inst->opcode == OpSelect ||
            opcode_is(inst->opcode, FAMILY_CONSTANT));
}

void val_check_essentials(Validator *v, const Inst *inst)
{
    val_require(v, inst->section != SECTION_ENTRY_POINTS || !(inst->flags & INST_UNKNOWN), NULL,
                "this kind of entry point is newer than the grammar");
    if (inst->opcode == OpFunction)
        val_require(v, val_operand(v, inst, FUNCTION_TYPE)->opcode == OpTypeFunction, NULL,
                    "the function has no function type");
    if (inst->opcode == OpFunctionCall)
        val_require(
            v,
            inst->count ==
                val_operand(v, val_operand(v, inst, FUNCTION_CALL_FUNCTION), FUNCTION_TYPE)->count,
            NULL, "the call has the wrong number of arguments");
    val_require(v, has_shape(v, inst), NULL, "this is no type that numbers can have");
    if ((inst->flags & INST_UNKNOWN) || moves_handle(inst))
        return;
    if (computes_value(inst))
        val_check_row(v, inst);
    else if (inst->opcode == OpExtInst && inst->ext_set == ExtSetGlsl)
        val_glsl_rules(v, inst);
}
