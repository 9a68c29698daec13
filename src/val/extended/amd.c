/* AMD's four small sets. */
#include "val/extended/extended.h"

typedef Expectation Signature[4];

static const Signature gcn[] = {
    [AmdCubeFaceIndexAMD] = {F32, F32_VEC3},
    [AmdCubeFaceCoordAMD] = {F32_VEC2, F32_VEC3},
    [AmdTimeAMD] = {UINT | T_64},
};

static const Signature ballot[] = {
    [AmdSwizzleInvocationsAMD] = {LANES, SAME, T_UNSIGNED | T_VEC4 | CONSTANT},
    [AmdSwizzleInvocationsMaskedAMD] = {LANES, SAME, T_UNSIGNED | T_VEC3 | CONSTANT},
    [AmdWriteInvocationAMD] = {LANES, SAME, SAME, INT},
    [AmdMbcntAMD] = {I32, INT},
};

static const Signature vertex_parameter[] = {
    [AmdInterpolateAtVertexAMD] = {LANES, ANY, INT | CONSTANT},
};

#define OF_THREE_FLOATS FLOATS, SAME, SAME, SAME
#define OF_THREE_INTS INTS, LIKE_INTS, LIKE_INTS, LIKE_INTS

static const Signature min_max[] = {
    [AmdFMin3AMD] = {OF_THREE_FLOATS}, [AmdUMin3AMD] = {OF_THREE_INTS},
    [AmdSMin3AMD] = {OF_THREE_INTS},   [AmdFMax3AMD] = {OF_THREE_FLOATS},
    [AmdUMax3AMD] = {OF_THREE_INTS},   [AmdSMax3AMD] = {OF_THREE_INTS},
    [AmdFMid3AMD] = {OF_THREE_FLOATS}, [AmdUMid3AMD] = {OF_THREE_INTS},
    [AmdSMid3AMD] = {OF_THREE_INTS},
};

void val_amd_rules(Validator *v, const Inst *inst)
{
    const Signature *set = inst->ext_set == ExtSetAmdGcn      ? gcn
                           : inst->ext_set == ExtSetAmdBallot ? ballot
                           : inst->ext_set == ExtSetAmdMinMax ? min_max
                                                              : vertex_parameter;

    val_check_signature(v, set[inst->words[EXT_INST_INSTRUCTION]], COUNT_OF(*set),
                        EXT_INST_OPERAND_1);
}
