/* The effects of each core and extended instruction. What is not listed is opaque. */
#include "grammar/effects.h"

enum {
    PARTIAL = EFFECT_LISTED, /* pure, but some operands make its behaviour undefined */
    TOTAL = EFFECT_LISTED | EFFECT_SPECULATABLE,
    BOUND = EFFECT_LISTED | EFFECT_BOUND,
    READS = EFFECT_LISTED | EFFECT_READS,
    WRITES = EFFECT_LISTED | EFFECT_WRITES,
    UPDATES = READS | WRITES,
    ACROSS = EFFECT_LISTED | EFFECT_CONVERGENT,
    SAMPLES = ACROSS | READS,
};

/* clang-format off */
const uint8_t opcode_effect_table[OPCODE_LIMIT] = {
    /* Arithmetic */
    [OpSNegate] = TOTAL, [OpFNegate] = TOTAL, [OpIAdd] = TOTAL, [OpFAdd] = TOTAL, [OpISub] = TOTAL,
    [OpFSub] = TOTAL, [OpIMul] = TOTAL, [OpFMul] = TOTAL, [OpFDiv] = TOTAL, [OpFRem] = TOTAL,
    [OpFMod] = TOTAL, [OpVectorTimesScalar] = TOTAL, [OpMatrixTimesScalar] = TOTAL,
    [OpVectorTimesMatrix] = TOTAL, [OpMatrixTimesVector] = TOTAL, [OpMatrixTimesMatrix] = TOTAL,
    [OpOuterProduct] = TOTAL, [OpDot] = TOTAL, [OpIAddCarry] = TOTAL, [OpISubBorrow] = TOTAL,
    [OpUMulExtended] = TOTAL, [OpSMulExtended] = TOTAL, [OpFmaKHR] = TOTAL, [OpSDot] = TOTAL,
    [OpUDot] = TOTAL, [OpSUDot] = TOTAL, [OpSDotAccSat] = TOTAL, [OpUDotAccSat] = TOTAL,
    [OpSUDotAccSat] = TOTAL,
    [OpUDiv] = PARTIAL, [OpSDiv] = PARTIAL, [OpUMod] = PARTIAL, [OpSRem] = PARTIAL,
    [OpSMod] = PARTIAL,

    /* Bits */
    [OpShiftRightLogical] = TOTAL, [OpShiftRightArithmetic] = TOTAL, [OpShiftLeftLogical] = TOTAL,
    [OpBitwiseOr] = TOTAL, [OpBitwiseXor] = TOTAL, [OpBitwiseAnd] = TOTAL, [OpNot] = TOTAL,
    [OpBitFieldInsert] = TOTAL, [OpBitFieldSExtract] = TOTAL, [OpBitFieldUExtract] = TOTAL,
    [OpBitReverse] = TOTAL, [OpBitCount] = TOTAL,

    /* Comparison and logic */
    [OpAny] = TOTAL, [OpAll] = TOTAL, [OpIsNan] = TOTAL, [OpIsInf] = TOTAL, [OpIsFinite] = TOTAL,
    [OpIsNormal] = TOTAL, [OpSignBitSet] = TOTAL, [OpLessOrGreater] = TOTAL, [OpOrdered] = TOTAL,
    [OpUnordered] = TOTAL, [OpLogicalEqual] = TOTAL, [OpLogicalNotEqual] = TOTAL,
    [OpLogicalOr] = TOTAL, [OpLogicalAnd] = TOTAL, [OpLogicalNot] = TOTAL, [OpSelect] = TOTAL,
    [OpIEqual] = TOTAL, [OpINotEqual] = TOTAL, [OpUGreaterThan] = TOTAL, [OpSGreaterThan] = TOTAL,
    [OpUGreaterThanEqual] = TOTAL, [OpSGreaterThanEqual] = TOTAL, [OpULessThan] = TOTAL,
    [OpSLessThan] = TOTAL, [OpULessThanEqual] = TOTAL, [OpSLessThanEqual] = TOTAL,
    [OpFOrdEqual] = TOTAL, [OpFUnordEqual] = TOTAL, [OpFOrdNotEqual] = TOTAL,
    [OpFUnordNotEqual] = TOTAL, [OpFOrdLessThan] = TOTAL, [OpFUnordLessThan] = TOTAL,
    [OpFOrdGreaterThan] = TOTAL, [OpFUnordGreaterThan] = TOTAL, [OpFOrdLessThanEqual] = TOTAL,
    [OpFUnordLessThanEqual] = TOTAL, [OpFOrdGreaterThanEqual] = TOTAL,
    [OpFUnordGreaterThanEqual] = TOTAL,

    /* Conversion */
    [OpConvertSToF] = TOTAL, [OpConvertUToF] = TOTAL, [OpUConvert] = TOTAL, [OpSConvert] = TOTAL,
    [OpFConvert] = TOTAL, [OpQuantizeToF16] = TOTAL, [OpConvertPtrToU] = TOTAL,
    [OpSatConvertSToU] = TOTAL, [OpSatConvertUToS] = TOTAL, [OpConvertUToPtr] = TOTAL,
    [OpPtrCastToGeneric] = TOTAL, [OpBitcast] = TOTAL,
    [OpConvertFToU] = PARTIAL, [OpConvertFToS] = PARTIAL, [OpGenericCastToPtr] = PARTIAL,
    [OpGenericCastToPtrExplicit] = PARTIAL, [OpConvertUToAccelerationStructureKHR] = PARTIAL,

    /* Composites */
    [OpUndef] = TOTAL, [OpVectorShuffle] = TOTAL, [OpCompositeConstruct] = TOTAL,
    [OpCompositeExtract] = TOTAL, [OpCompositeInsert] = TOTAL, [OpCopyObject] = TOTAL,
    [OpTranspose] = TOTAL, [OpCopyLogical] = TOTAL, [OpCompositeConstructReplicateEXT] = TOTAL,
    [OpVectorExtractDynamic] = PARTIAL, [OpVectorInsertDynamic] = PARTIAL,

    /* Pointers and sizes */
    [OpAccessChain] = PARTIAL, [OpInBoundsAccessChain] = PARTIAL, [OpPtrAccessChain] = PARTIAL,
    [OpInBoundsPtrAccessChain] = PARTIAL, [OpUntypedAccessChainKHR] = PARTIAL,
    [OpUntypedInBoundsAccessChainKHR] = PARTIAL, [OpUntypedPtrAccessChainKHR] = PARTIAL,
    [OpUntypedInBoundsPtrAccessChainKHR] = PARTIAL, [OpImageTexelPointer] = PARTIAL,
    [OpArrayLength] = PARTIAL, [OpUntypedArrayLengthKHR] = PARTIAL, [OpPtrEqual] = PARTIAL,
    [OpPtrNotEqual] = PARTIAL, [OpPtrDiff] = PARTIAL, [OpGenericPtrMemSemantics] = PARTIAL,
    [OpSizeOf] = PARTIAL, [OpCooperativeMatrixLengthKHR] = PARTIAL,
    [OpCooperativeMatrixLengthNV] = PARTIAL,
    [OpPhi] = BOUND, [OpVariable] = BOUND, [OpUntypedVariableKHR] = BOUND,

    /* Memory */
    [OpLoad] = READS,
    [OpStore] = WRITES,
    [OpCopyMemory] = UPDATES, [OpCopyMemorySized] = UPDATES,

    /* Images */
    [OpSampledImage] = BOUND,
    [OpImage] = PARTIAL, [OpImageQueryFormat] = PARTIAL, [OpImageQueryOrder] = PARTIAL,
    [OpImageQuerySizeLod] = PARTIAL, [OpImageQuerySize] = PARTIAL, [OpImageQueryLevels] = PARTIAL,
    [OpImageQuerySamples] = PARTIAL, [OpImageSparseTexelsResident] = PARTIAL,
    [OpImageSampleExplicitLod] = READS, [OpImageSampleDrefExplicitLod] = READS,
    [OpImageSampleProjExplicitLod] = READS, [OpImageSampleProjDrefExplicitLod] = READS,
    [OpImageFetch] = READS, [OpImageRead] = READS, [OpImageSparseSampleExplicitLod] = READS,
    [OpImageSparseSampleDrefExplicitLod] = READS, [OpImageSparseFetch] = READS,
    [OpImageSparseRead] = READS, [OpFragmentMaskFetchAMD] = READS, [OpFragmentFetchAMD] = READS,
    [OpImageWrite] = WRITES,

    /* These take derivatives. So does a gather, with SPV_AMD_texture_gather_bias_lod. */
    [OpImageSampleImplicitLod] = SAMPLES, [OpImageSampleDrefImplicitLod] = SAMPLES,
    [OpImageSampleProjImplicitLod] = SAMPLES, [OpImageSampleProjDrefImplicitLod] = SAMPLES,
    [OpImageSparseSampleImplicitLod] = SAMPLES, [OpImageSparseSampleDrefImplicitLod] = SAMPLES,
    [OpImageGather] = SAMPLES, [OpImageDrefGather] = SAMPLES, [OpImageSparseGather] = SAMPLES,
    [OpImageSparseDrefGather] = SAMPLES,
    [OpImageQueryLod] = ACROSS, [OpDPdx] = ACROSS, [OpDPdy] = ACROSS, [OpFwidth] = ACROSS,
    [OpDPdxFine] = ACROSS, [OpDPdyFine] = ACROSS, [OpFwidthFine] = ACROSS, [OpDPdxCoarse] = ACROSS,
    [OpDPdyCoarse] = ACROSS, [OpFwidthCoarse] = ACROSS,

    /* Subgroups */
    [OpGroupNonUniformElect] = ACROSS, [OpGroupNonUniformAll] = ACROSS,
    [OpGroupNonUniformAny] = ACROSS, [OpGroupNonUniformAllEqual] = ACROSS,
    [OpGroupNonUniformBroadcast] = ACROSS, [OpGroupNonUniformBroadcastFirst] = ACROSS,
    [OpGroupNonUniformBallot] = ACROSS, [OpGroupNonUniformInverseBallot] = ACROSS,
    [OpGroupNonUniformBallotBitExtract] = ACROSS, [OpGroupNonUniformBallotBitCount] = ACROSS,
    [OpGroupNonUniformBallotFindLSB] = ACROSS, [OpGroupNonUniformBallotFindMSB] = ACROSS,
    [OpGroupNonUniformShuffle] = ACROSS, [OpGroupNonUniformShuffleXor] = ACROSS,
    [OpGroupNonUniformShuffleUp] = ACROSS, [OpGroupNonUniformShuffleDown] = ACROSS,
    [OpGroupNonUniformIAdd] = ACROSS, [OpGroupNonUniformFAdd] = ACROSS,
    [OpGroupNonUniformIMul] = ACROSS, [OpGroupNonUniformFMul] = ACROSS,
    [OpGroupNonUniformSMin] = ACROSS, [OpGroupNonUniformUMin] = ACROSS,
    [OpGroupNonUniformFMin] = ACROSS, [OpGroupNonUniformSMax] = ACROSS,
    [OpGroupNonUniformUMax] = ACROSS, [OpGroupNonUniformFMax] = ACROSS,
    [OpGroupNonUniformBitwiseAnd] = ACROSS, [OpGroupNonUniformBitwiseOr] = ACROSS,
    [OpGroupNonUniformBitwiseXor] = ACROSS, [OpGroupNonUniformLogicalAnd] = ACROSS,
    [OpGroupNonUniformLogicalOr] = ACROSS, [OpGroupNonUniformLogicalXor] = ACROSS,
    [OpGroupNonUniformQuadBroadcast] = ACROSS, [OpGroupNonUniformQuadSwap] = ACROSS,
    [OpSubgroupBallotKHR] = ACROSS, [OpSubgroupFirstInvocationKHR] = ACROSS,
    [OpSubgroupAllKHR] = ACROSS, [OpSubgroupAnyKHR] = ACROSS, [OpSubgroupAllEqualKHR] = ACROSS,
    [OpGroupNonUniformRotateKHR] = ACROSS, [OpSubgroupReadInvocationKHR] = ACROSS,
    [OpGroupIAddNonUniformAMD] = ACROSS, [OpGroupFAddNonUniformAMD] = ACROSS,
    [OpGroupFMinNonUniformAMD] = ACROSS, [OpGroupUMinNonUniformAMD] = ACROSS,
    [OpGroupSMinNonUniformAMD] = ACROSS, [OpGroupFMaxNonUniformAMD] = ACROSS,
    [OpGroupUMaxNonUniformAMD] = ACROSS, [OpGroupSMaxNonUniformAMD] = ACROSS,
    [OpGroupNonUniformQuadAllKHR] = ACROSS, [OpGroupNonUniformQuadAnyKHR] = ACROSS,
    [OpGroupNonUniformPartitionEXT] = ACROSS,

    /* Ray queries */
    [OpRayQueryGetIntersectionTypeKHR] = READS,
    [OpRayQueryGetIntersectionTriangleVertexPositionsKHR] = READS,
    [OpRayQueryGetIntersectionClusterIdNV] = READS,
    [OpRayQueryGetIntersectionSpherePositionNV] = READS,
    [OpRayQueryGetIntersectionSphereRadiusNV] = READS,
    [OpRayQueryGetIntersectionLSSPositionsNV] = READS,
    [OpRayQueryGetIntersectionLSSRadiiNV] = READS, [OpRayQueryGetIntersectionLSSHitValueNV] = READS,
    [OpRayQueryIsSphereHitNV] = READS, [OpRayQueryIsLSSHitNV] = READS,
    [OpRayQueryGetRayTMinKHR] = READS, [OpRayQueryGetRayFlagsKHR] = READS,
    [OpRayQueryGetIntersectionTKHR] = READS,
    [OpRayQueryGetIntersectionInstanceCustomIndexKHR] = READS,
    [OpRayQueryGetIntersectionInstanceIdKHR] = READS,
    [OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR] = READS,
    [OpRayQueryGetIntersectionGeometryIndexKHR] = READS,
    [OpRayQueryGetIntersectionPrimitiveIndexKHR] = READS,
    [OpRayQueryGetIntersectionBarycentricsKHR] = READS,
    [OpRayQueryGetIntersectionFrontFaceKHR] = READS,
    [OpRayQueryGetIntersectionCandidateAABBOpaqueKHR] = READS,
    [OpRayQueryGetIntersectionObjectRayDirectionKHR] = READS,
    [OpRayQueryGetIntersectionObjectRayOriginKHR] = READS,
    [OpRayQueryGetWorldRayDirectionKHR] = READS, [OpRayQueryGetWorldRayOriginKHR] = READS,
    [OpRayQueryGetIntersectionObjectToWorldKHR] = READS,
    [OpRayQueryGetIntersectionWorldToObjectKHR] = READS,
};
/* clang-format on */

/* The extended sets are closed, and nearly all of each is mathematics: these list the rest. */

static Effects glsl_effects(uint32_t number)
{
    switch (number) {
    case GlslModf:
    case GlslFrexp: return WRITES;
    case GlslInterpolateAtCentroid:
    case GlslInterpolateAtSample:
    case GlslInterpolateAtOffset: return SAMPLES;
    default: return TOTAL;
    }
}

static Effects opencl_effects(uint32_t number)
{
    switch (number) {
    case ClVloadn:
    case ClVloadHalf:
    case ClVloadHalfn:
    case ClVloadaHalfn: return READS;
    case ClFract:
    case ClFrexp:
    case ClLgammaR:
    case ClModf:
    case ClRemquo:
    case ClSincos:
    case ClVstoren:
    case ClVstoreHalf:
    case ClVstoreHalfR:
    case ClVstoreHalfn:
    case ClVstoreHalfnR:
    case ClVstoreaHalfn:
    case ClVstoreaHalfnR: return WRITES;
    case ClPrintf:
    case ClPrefetch: return EFFECTS_OPAQUE;
    default: return TOTAL;
    }
}

Effects ext_inst_effects(ExtSet set, uint32_t number)
{
    if (!ext_inst_info(set, number))
        return EFFECTS_OPAQUE;
    switch (set) {
    case ExtSetGlsl: return glsl_effects(number);
    case ExtSetOpenCL: return opencl_effects(number);
    case ExtSetAmdMinMax: return TOTAL;
    case ExtSetAmdGcn: return number == AmdTimeAMD ? EFFECTS_OPAQUE : TOTAL;
    case ExtSetAmdBallot: return ACROSS;
    case ExtSetAmdVertexParameter: return SAMPLES;
    default: return EFFECTS_OPAQUE;
    }
}
