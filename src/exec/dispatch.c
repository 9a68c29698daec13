/* Which handler executes each operation. */
#include "exec/machine.h"

/* clang-format off */
static Handler *const core_handlers[] = {
    /* control.c */
    [OpBranch] = run_branch, [OpBranchConditional] = run_conditional, [OpSwitch] = run_switch,
    [OpSelectionMerge] = run_merge, [OpLoopMerge] = run_merge,
    [OpPhi] = run_phi, [OpFunctionCall] = run_call, [OpReturn] = run_return,
    [OpReturnValue] = run_return, [OpUnreachable] = run_unreachable,

    /* ops/integers.c */
    [OpSNegate] = run_integer, [OpIAdd] = run_integer, [OpISub] = run_integer,
    [OpIMul] = run_integer, [OpBitwiseOr] = run_integer, [OpBitwiseXor] = run_integer,
    [OpBitwiseAnd] = run_integer, [OpNot] = run_integer, [OpBitReverse] = run_integer,
    [OpBitCount] = run_integer, [OpIEqual] = run_integer, [OpINotEqual] = run_integer,
    [OpUGreaterThan] = run_integer, [OpSGreaterThan] = run_integer,
    [OpUGreaterThanEqual] = run_integer, [OpSGreaterThanEqual] = run_integer,
    [OpULessThan] = run_integer, [OpSLessThan] = run_integer, [OpULessThanEqual] = run_integer,
    [OpSLessThanEqual] = run_integer, [OpLogicalEqual] = run_integer,
    [OpLogicalNotEqual] = run_integer, [OpLogicalNot] = run_integer,
    [OpLogicalOr] = run_logic, [OpLogicalAnd] = run_logic,
    [OpUDiv] = run_division, [OpSDiv] = run_division, [OpUMod] = run_division,
    [OpSRem] = run_division, [OpSMod] = run_division,
    [OpShiftRightLogical] = run_shift, [OpShiftRightArithmetic] = run_shift,
    [OpShiftLeftLogical] = run_shift,
    [OpBitFieldInsert] = run_bit_field, [OpBitFieldSExtract] = run_bit_field,
    [OpBitFieldUExtract] = run_bit_field,
    [OpIAddCarry] = run_extended_integer, [OpISubBorrow] = run_extended_integer,
    [OpUMulExtended] = run_extended_integer, [OpSMulExtended] = run_extended_integer,

    /* ops/floats.c */
    [OpFNegate] = run_float, [OpFAdd] = run_float, [OpFSub] = run_float, [OpFMul] = run_float,
    [OpFDiv] = run_float, [OpFRem] = run_float, [OpFMod] = run_float,
    [OpVectorTimesScalar] = run_float, [OpMatrixTimesScalar] = run_float,
    [OpQuantizeToF16] = run_float,
    [OpIsNan] = run_float_test, [OpIsInf] = run_float_test, [OpIsFinite] = run_float_test,
    [OpSignBitSet] = run_float_test, [OpLessOrGreater] = run_float_test,
    [OpOrdered] = run_float_test, [OpUnordered] = run_float_test,
    [OpFOrdEqual] = run_float_test, [OpFUnordEqual] = run_float_test,
    [OpFOrdNotEqual] = run_float_test, [OpFUnordNotEqual] = run_float_test,
    [OpFOrdLessThan] = run_float_test, [OpFUnordLessThan] = run_float_test,
    [OpFOrdGreaterThan] = run_float_test, [OpFUnordGreaterThan] = run_float_test,
    [OpFOrdLessThanEqual] = run_float_test, [OpFUnordLessThanEqual] = run_float_test,
    [OpFOrdGreaterThanEqual] = run_float_test, [OpFUnordGreaterThanEqual] = run_float_test,

    /* ops/conversions.c */
    [OpConvertFToU] = run_convert, [OpConvertFToS] = run_convert, [OpConvertSToF] = run_convert,
    [OpConvertUToF] = run_convert, [OpUConvert] = run_convert, [OpSConvert] = run_convert,
    [OpFConvert] = run_convert, [OpConvertPtrToU] = run_convert, [OpConvertUToPtr] = run_convert,
    [OpBitcast] = run_bitcast,

    /* ops/algebra.c */
    [OpVectorTimesMatrix] = run_product, [OpMatrixTimesVector] = run_product,
    [OpMatrixTimesMatrix] = run_product, [OpOuterProduct] = run_product, [OpDot] = run_product,
    [OpTranspose] = run_transpose,

    /* ops/composites.c */
    [OpUndef] = run_undefined, [OpCopyObject] = run_copy, [OpCopyLogical] = run_copy,
    [OpCompositeConstruct] = run_construct, [OpConstantComposite] = run_construct,
    [OpSpecConstantComposite] = run_construct, [OpCompositeExtract] = run_extract,
    [OpCompositeInsert] = run_insert, [OpVectorShuffle] = run_shuffle,
    [OpVectorExtractDynamic] = run_dynamic_extract, [OpVectorInsertDynamic] = run_dynamic_insert,
    [OpSelect] = run_select, [OpAny] = run_any_or_all, [OpAll] = run_any_or_all,
    [OpSampledImage] = run_sampled_image, [OpImage] = run_image,

    /* ops/pointers.c */
    [OpLoad] = run_load, [OpStore] = run_store, [OpCopyMemory] = run_copy_memory,
    [OpCopyMemorySized] = run_unsupported, [OpArrayLength] = run_array_length,
    [OpPtrEqual] = run_compare_pointers, [OpPtrNotEqual] = run_compare_pointers,
    [OpPtrDiff] = run_compare_pointers, [OpImageTexelPointer] = run_texel_pointer,

    /* ops/synchronization.c */
    [OpControlBarrier] = run_barrier,

    /* ops/subgroups.c */
    [OpGroupNonUniformElect] = run_vote, [OpGroupNonUniformAll] = run_vote,
    [OpGroupNonUniformAny] = run_vote, [OpGroupNonUniformAllEqual] = run_vote,
    [OpGroupNonUniformBallot] = run_ballot, [OpGroupNonUniformInverseBallot] = run_ballot_query,
    [OpGroupNonUniformBallotBitExtract] = run_ballot_query,
    [OpGroupNonUniformBallotBitCount] = run_ballot_query,
    [OpGroupNonUniformBallotFindLSB] = run_ballot_query,
    [OpGroupNonUniformBallotFindMSB] = run_ballot_query,
    [OpGroupNonUniformBroadcast] = run_exchange, [OpGroupNonUniformBroadcastFirst] = run_exchange,
    [OpGroupNonUniformShuffle] = run_exchange, [OpGroupNonUniformShuffleXor] = run_exchange,
    [OpGroupNonUniformShuffleUp] = run_exchange, [OpGroupNonUniformShuffleDown] = run_exchange,
    [OpGroupNonUniformQuadBroadcast] = run_exchange, [OpGroupNonUniformQuadSwap] = run_exchange,

    /* ops/stand_ins.c */
    [OpImageQuerySizeLod] = run_size_query, [OpImageQuerySize] = run_size_query,
    [OpImageQueryLevels] = run_size_query, [OpImageQuerySamples] = run_size_query,
    [OpImageWrite] = run_image_write,
};
/* clang-format on */

/* Those with numbers too far apart for the table. */
static Handler *extension_handler(uint32_t opcode)
{
    switch (opcode) {
    case OpFmaKHR: return run_float;
    case OpExpectKHR: return run_copy;
    case OpSDot:
    case OpUDot:
    case OpSUDot:
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat: return run_integer_dot;
    case OpCompositeConstructReplicateEXT:
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantCompositeReplicateEXT: return run_replicate;
    case OpUntypedArrayLengthKHR: return run_array_length;
    case OpBufferPointerEXT: return run_buffer_pointer;
    case OpFDot2MixAcc32VALVE:
    case OpFDot2MixAcc16VALVE:
    case OpFDot4MixAcc32VALVE: return run_mixed_dot;
    case OpBitcastExtractEXT: return run_bitcast_extract;
    case OpControlBarrierWaitEXT: return run_barrier;
    case OpSubgroupAllKHR:
    case OpSubgroupAnyKHR:
    case OpSubgroupAllEqualKHR:
    case OpGroupNonUniformQuadAllKHR:
    case OpGroupNonUniformQuadAnyKHR: return run_vote;
    case OpSubgroupBallotKHR: return run_ballot;
    case OpSubgroupFirstInvocationKHR:
    case OpSubgroupReadInvocationKHR:
    case OpGroupNonUniformRotateKHR: return run_exchange;
    case OpDemoteToHelperInvocation: return run_demote;
    case OpIsHelperInvocationEXT: return run_is_helper;
    case OpRayQueryInitializeKHR:
    case OpRayQueryProceedKHR:
    case OpRayQueryTerminateKHR:
    case OpRayQueryGenerateIntersectionKHR:
    case OpRayQueryConfirmIntersectionKHR: return run_ray_query;
    default: return NULL;
    }
}

static Handler *cooperative_handler(uint32_t opcode)
{
    switch (opcode) {
    case OpCooperativeMatrixLengthKHR:
    case OpCooperativeMatrixLengthNV: return run_matrix_length;
    case OpCooperativeMatrixLoadKHR:
    case OpCooperativeMatrixLoadNV:
    case OpCooperativeMatrixStoreKHR:
    case OpCooperativeMatrixStoreNV: return run_matrix_access;
    case OpCooperativeMatrixMulAddKHR:
    case OpCooperativeMatrixMulAddNV: return run_matrix_multiply;
    case OpCooperativeMatrixConvertUseEXT: return run_copy;
    case OpCooperativeMatrixTransposeNV: return run_matrix_transpose;
    case OpCooperativeMatrixPerElementOpEXT: return run_matrix_per_element;
    case OpCooperativeMatrixReduceEXT: return run_matrix_reduce;
    case OpCreateTensorLayoutNV:
    case OpTensorLayoutSetBlockSizeNV:
    case OpTensorLayoutSetDimensionNV:
    case OpTensorLayoutSetStrideNV:
    case OpTensorLayoutSliceNV:
    case OpTensorLayoutSetClampValueNV:
    case OpCreateTensorViewNV:
    case OpTensorViewSetDimensionNV:
    case OpTensorViewSetStrideNV:
    case OpTensorViewSetClipNV: return run_tensor_state;
    case OpCooperativeMatrixLoadTensorNV:
    case OpCooperativeMatrixStoreTensorNV: return run_tensor_access;
    default: return NULL;
    }
}

static Handler *glsl_handler(uint32_t number)
{
    /* clang-format off */
    switch (number) {
    case GlslSAbs: case GlslSSign: case GlslUMin: case GlslSMin: case GlslUMax: case GlslSMax:
    case GlslFindILsb: case GlslFindSMsb: case GlslFindUMsb:
        return run_integer;
    case GlslUClamp: case GlslSClamp: return run_clamp;
    case GlslModf: case GlslModfStruct: case GlslFrexp: case GlslFrexpStruct:
        return run_float_split;
    case GlslLdexp: return run_ldexp;
    case GlslPackSnorm4x8: case GlslPackUnorm4x8: case GlslPackSnorm2x16: case GlslPackUnorm2x16:
    case GlslPackHalf2x16:
        return run_pack;
    case GlslUnpackSnorm4x8: case GlslUnpackUnorm4x8: case GlslUnpackSnorm2x16:
    case GlslUnpackUnorm2x16: case GlslUnpackHalf2x16:
        return run_unpack;
    case GlslPackDouble2x32: case GlslUnpackDouble2x32:
        return run_bitcast;
    case GlslLength: case GlslDistance: case GlslCross: case GlslNormalize: case GlslFaceForward:
    case GlslReflect: case GlslRefract:
        return run_geometry;
    case GlslDeterminant: return run_determinant;
    case GlslMatrixInverse: return run_inverse;
    case GlslInterpolateAtCentroid: case GlslInterpolateAtSample: case GlslInterpolateAtOffset:
        return run_query;
    case GlslIMix: return run_unsupported;
    default: return run_float;
    }
    /* clang-format on */
}

static bool does_nothing(const Inst *inst)
{
    switch (inst->opcode) {
    case OpNop:
    case OpLine:
    case OpNoLine:
    case OpLifetimeStart:
    case OpLifetimeStop:
    case OpAssumeTrueKHR: return true;
    default: /* a name can stray into a block */
        return ir_is_non_semantic(inst) || ir_is_debug_info(inst) ||
               opcode_home(inst->opcode) < SECTION_GLOBALS;
    }
}

bool opcode_is_across_subgroup(uint32_t opcode)
{
    return opcode_info(opcode)->opcode_class == ClassNonUniform ||
           opcode_info(opcode)->opcode_class == ClassGroup;
}

/* An optimizer may fold arithmetic, so a made-up result would show a difference where there is
 * none. For all else, what the instruction may do decides how it is stood in for. */
static Handler *stand_in(Module *module, const Step *step)
{
    Effects effects = step->inst->block ? ir_effects(module, step->inst) : EFFECT_SPECULATABLE;

    if (effects & EFFECT_SPECULATABLE)
        return run_unsupported;
    if (step->result->shape->scalar.kind == SCALAR_POINTER)
        return run_unsupported;
    if (effects & EFFECT_WRITES)
        return run_effect;
    if (opcode_is_across_subgroup(step->operation))
        return run_subgroup_query;
    return opcode_info(step->operation)->opcode_class == ClassImage && (effects & EFFECT_CONVERGENT)
               ? run_sample
               : run_query;
}

Handler *handler_of(Module *module, const Step *step)
{
    uint32_t operation = step->operation;

    if (step->inst->ext_set == ExtSetGlsl)
        return glsl_handler(operation - FIRST_GLSL_OPERATION);
    if (operation < COUNT_OF(core_handlers) && core_handlers[operation])
        return core_handlers[operation];
    if (extension_handler(operation))
        return extension_handler(operation);
    if (cooperative_handler(operation))
        return cooperative_handler(operation);
    if (does_nothing(step->inst))
        return NULL;
    if (opcode_is(operation, FAMILY_VARIABLE))
        return run_variable;
    if (opcode_is(operation, FAMILY_ACCESS_CHAIN))
        return run_access_chain;
    if (opcode_is(operation, FAMILY_TERMINATOR))
        return run_exit;
    if (opcode_info(operation)->opcode_class == ClassAtomic)
        return run_atomic;
    if (opcode_info(operation)->opcode_class == ClassDerivative)
        return run_derivative;
    if (operation >= OpGroupNonUniformIAdd && operation <= OpGroupNonUniformLogicalXor)
        return run_reduction;
    return stand_in(module, step);
}
