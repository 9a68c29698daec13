/* A shortcut for the instructions that make up most of any module.
 *
 * Each test here can only say yes, and what fails it goes to the rules themselves. A new rule about
 * one of these opcodes may need the test narrowed; its text test will show that, and a property
 * test compares the verdicts with and without. */
#ifndef SPVSLIM_VAL_USUAL_EXAMINE_H
#define SPVSLIM_VAL_USUAL_EXAMINE_H

#include "val/usual/meaning.h"
#include "val/usual/structure.h"

typedef enum { UNUSUAL, SOUND_IN_STRUCTURE, VALID } Finding;

/* The second test may rely on the first. */
#define FIND(is_sound, is_valid) (!(is_sound) ? UNUSUAL : (is_valid) ? VALID : SOUND_IN_STRUCTURE)

#define SOUND_IF(is_sound) FIND(is_sound, false)
#define VALID_IF(is_sound) FIND(is_sound, true)

/* How a result's decorations go together is a matter for the rules. */
#define FIND_RESULT(is_sound, is_valid)                                                            \
    FIND(is_sound, !v->module->decorations[inst->id] && (is_valid))

enum {
    FLOAT_LANES = T_IEEE_FLOAT | T_SCALAR | T_VECTOR,
    INT_LANES = T_INT | T_SCALAR | T_VECTOR,
};

static ALWAYS_INLINE Finding examine(Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;

    switch (inst->opcode) {
    case OpCapability: return SOUND_IF(inst->section == SECTION_CAPABILITIES);
    case OpName: return VALID_IF(is_annotation_in(v, inst, SECTION_NAMES));
    case OpMemberName:
        return FIND(is_annotation_in(v, inst, SECTION_NAMES), is_of_a_member(v->module, inst));
    case OpDecorate:
        return FIND(is_annotation_in(v, inst, SECTION_ANNOTATIONS), is_usual_decoration(v, inst));
    case OpMemberDecorate:
        return FIND(is_annotation_in(v, inst, SECTION_ANNOTATIONS),
                    is_usual_member_decoration(v, inst));

    case OpTypeVoid:
    case OpTypeInt:
    case OpTypeFloat: return SOUND_IF(is_global(inst));
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeStruct:
    case OpTypeFunction:
        return SOUND_IF(is_global(inst) && takes_only_earlier(v, inst, 0, SORT_TYPE));
    case OpTypePointer:
        return FIND_RESULT(is_global(inst) && takes_earlier(v, inst, 1, SORT_TYPE),
                           is_usual_pointer_type(v, inst));
    case OpConstant:
        return FIND_RESULT(is_global(inst) && has_earlier_type(inst), type->traits & T_32);
    case OpConstantComposite:
        return SOUND_IF(is_global(inst) && has_earlier_type(inst) &&
                        takes_only_earlier(v, inst, 0, SORT_VALUE));
    case OpVariable:
        return inst->block
                   ? FIND_RESULT(is_placed_variable(inst), is_usual_variable(v->module, inst))
                   : FIND(is_placed_variable(inst), is_usual_stage_variable(v, inst));

    case OpLabel: return FIND_RESULT(starts_whole_block(inst), true);
    case OpBranch: return VALID_IF(ends_block(inst) && takes_label(v, inst, 0));
    case OpSelectionMerge: return FIND(is_placed_selection(v, inst), !inst->words[1]);
    case OpBranchConditional:
        return FIND(is_placed_conditional(v, inst), is_usual_conditional(v, inst));
    case OpReturn:
        return FIND(ends_block(inst), inst->block->function->inst->type->opcode == OpTypeVoid);
    case OpFunctionEnd: return SOUND_IF(inst->block);

    case OpLoad: return FIND_RESULT(is_operation_on(v, inst, 1), is_usual_load(v, inst));
    case OpStore: return FIND(is_statement_on(v, inst, 2), is_usual_store(v, inst));
    case OpAccessChain: return FIND_RESULT(is_operation_from(v, inst, 0), is_usual_chain(v, inst));
    case OpCompositeExtract:
        return FIND_RESULT(is_operation_on(v, inst, 1), is_usual_extract(v, inst));
    case OpCompositeConstruct:
        return FIND_RESULT(is_operation_from(v, inst, 0), is_usual_construct(v, inst));
    case OpVectorShuffle:
        return FIND_RESULT(is_operation_on(v, inst, 2), is_usual_shuffle(v, inst));
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv:
        return FIND_RESULT(is_operation_on(v, inst, 2),
                           is_usual_arithmetic(v, inst, FLOAT_LANES, type->id));
    case OpIAdd:
    case OpISub:
    case OpIMul:
        return FIND_RESULT(is_operation_on(v, inst, 2),
                           is_usual_arithmetic(v, inst, INT_LANES, type->id));
    case OpVectorTimesScalar:
        return FIND_RESULT(is_operation_on(v, inst, 2),
                           is_usual_arithmetic(v, inst, T_IEEE_FLOAT | T_VECTOR, ir_word(type, 0)));
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector:
        return FIND_RESULT(is_operation_on(v, inst, 2),
                           is_usual_transform(v, inst, inst->opcode == OpMatrixTimesVector));
    case OpDot: return FIND_RESULT(is_operation_on(v, inst, 2), is_usual_dot(v, inst));
    case OpExtInst: return FIND_RESULT(is_glsl_operation(v, inst), is_usual_glsl(v, inst));
    default:
        /* From the composites to the bit counts, all that have a result type are operations on
         * values. */
        return SOUND_IF(inst->opcode >= OpVectorExtractDynamic && inst->opcode <= OpBitCount &&
                        is_operation_from(v, inst, 0));
    }
}

#undef FIND
#undef SOUND_IF
#undef VALID_IF
#undef FIND_RESULT

#endif
