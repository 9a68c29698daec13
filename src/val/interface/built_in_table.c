/* One row for each built-in: its stages as an input and as an output, its type, and its VUIDs. */
#include "val/interface/built_in_table.h"

#include "val/code/signature.h"

enum {
    I32_VEC2 = T_INT | T_32 | T_VEC2,
    I32_VEC3 = T_INT | T_32 | T_VEC3,
    I32_VEC4 = T_INT | T_32 | T_VEC4,
    U32_VEC2 = T_UNSIGNED | T_32 | T_VEC2,
    U32_VEC3 = T_UNSIGNED | T_32 | T_VEC3,
};

enum {
    AFTER_VERTEX = STAGES_TESSELLATION | STAGE_GEOMETRY,
    BEFORE_FRAGMENT = STAGE_VERTEX | AFTER_VERTEX | STAGES_MESH,
    LAST_BEFORE_FRAGMENT = BEFORE_FRAGMENT & ~STAGE_TESS_CONTROL,
    CANDIDATE = STAGES_HIT | STAGE_INTERSECTION,
};

/* Most have consecutive VUIDs: for the stage if it is limited, the storage class and the type. */
#define VUIDS(first)                                                                               \
    {                                                                                              \
        (first), (first) + 1, (first) + 2                                                          \
    }
#define ANY_STAGE(first)                                                                           \
    {                                                                                              \
        0, (first), (first) + 1                                                                    \
    }

static const BuiltInInfo built_ins[] = {
    /* Vertex processing */
    {BuiltInPosition,
     AFTER_VERTEX,
     BEFORE_FRAGMENT,
     F32_VEC4,
     {4318, 4320, 4321, 4319},
     .flags = BUILT_IN_PER_VERTEX},
    {BuiltInPointSize,
     AFTER_VERTEX,
     BEFORE_FRAGMENT,
     F32,
     {4314, 4316, 4317, 4315},
     .flags = BUILT_IN_PER_VERTEX},
    {BuiltInClipDistance,
     AFTER_VERTEX | STAGE_FRAGMENT,
     BEFORE_FRAGMENT,
     F32,
     {4187, 4190, 4191, 4188, 4189},
     ANY_LENGTH,
     BUILT_IN_PER_VERTEX},
    {BuiltInCullDistance,
     AFTER_VERTEX | STAGE_FRAGMENT,
     BEFORE_FRAGMENT,
     F32,
     {4196, 4199, 4200, 4197, 4198},
     ANY_LENGTH,
     BUILT_IN_PER_VERTEX},
    {BuiltInVertexIndex, STAGE_VERTEX, 0, I32, VUIDS(4398)},
    {BuiltInInstanceIndex, STAGE_VERTEX, 0, I32, VUIDS(4263)},
    {BuiltInBaseVertex, STAGE_VERTEX, 0, I32, VUIDS(4184)},
    {BuiltInBaseInstance, STAGE_VERTEX, 0, I32, VUIDS(4181)},
    {BuiltInDrawIndex, STAGE_VERTEX | STAGES_TASK | STAGES_MESH, 0, I32, VUIDS(4207)},
    {BuiltInInvocationId, STAGE_TESS_CONTROL | STAGE_GEOMETRY, 0, I32, VUIDS(4257)},
    {BuiltInPatchVertices, STAGES_TESSELLATION, 0, I32, VUIDS(4308)},
    {BuiltInTessCoord, STAGE_TESS_EVAL, 0, F32_VEC3, VUIDS(4387)},
    {BuiltInTessLevelOuter,
     STAGE_TESS_EVAL,
     STAGE_TESS_CONTROL,
     F32,
     {4390, 4391, 4393, 4391, 4392},
     4},
    {BuiltInTessLevelInner,
     STAGE_TESS_EVAL,
     STAGE_TESS_CONTROL,
     F32,
     {4394, 4395, 4397, 4395, 4396},
     2},

    /* Primitives */
    {BuiltInPrimitiveId,
     AFTER_VERTEX | STAGE_FRAGMENT | CANDIDATE,
     STAGE_GEOMETRY | STAGES_MESH,
     I32,
     {4330, 4334, 4337, 4336, 4334, 4333, 7040, 10595, 10596, 10597},
     .flags = BUILT_IN_PER_PRIMITIVE},
    {BuiltInLayer,
     STAGE_FRAGMENT,
     LAST_BEFORE_FRAGMENT,
     I32,
     {4272, 4274, 4276, 4274, 4275, 4273, 7039, 10592, 10593, 10594},
     .flags = BUILT_IN_PER_PRIMITIVE},
    {BuiltInViewportIndex,
     STAGE_FRAGMENT,
     LAST_BEFORE_FRAGMENT,
     I32,
     {4404, 4406, 4408, 4406, 4407, 4405, 7060, 10601, 10602, 10603},
     .flags = BUILT_IN_PER_PRIMITIVE},
    {BuiltInPrimitiveShadingRateKHR,
     0,
     STAGE_VERTEX | STAGE_GEOMETRY | STAGES_MESH,
     I32,
     {4484, 4485, 4486, .per_primitive = 7059, 10598, 10599, 10600},
     .flags = BUILT_IN_PER_PRIMITIVE},
    {BuiltInCullPrimitiveEXT,
     0,
     STAGE_MESH_EXT,
     BOOL,
     {7034, 7035, 7036, .per_primitive = 7038, 7036, 10589, 10590},
     .flags = BUILT_IN_PER_PRIMITIVE},
    {BuiltInPrimitivePointIndicesEXT,
     0,
     STAGE_MESH_EXT,
     I32,
     {7041, 7043, 7044, .mode = 7042, .mesh_length = 7046},
     ANY_LENGTH},
    {BuiltInPrimitiveLineIndicesEXT,
     0,
     STAGE_MESH_EXT,
     I32_VEC2,
     {7047, 7049, 7050, .mode = 7048, .mesh_length = 7052},
     ANY_LENGTH},
    {BuiltInPrimitiveTriangleIndicesEXT,
     0,
     STAGE_MESH_EXT,
     I32_VEC3,
     {7053, 7055, 7056, .mode = 7054, .mesh_length = 7058},
     ANY_LENGTH},

    /* Fragments */
    {BuiltInFragCoord, STAGE_FRAGMENT, 0, F32_VEC4, VUIDS(4210)},
    {BuiltInFrontFacing, STAGE_FRAGMENT, 0, BOOL, VUIDS(4229)},
    {BuiltInHelperInvocation, STAGE_FRAGMENT, 0, BOOL, VUIDS(4239)},
    {BuiltInPointCoord, STAGE_FRAGMENT, 0, F32_VEC2, VUIDS(4311)},
    {BuiltInSampleId, STAGE_FRAGMENT, 0, I32, VUIDS(4354)},
    {BuiltInSamplePosition, STAGE_FRAGMENT, 0, F32_VEC2, VUIDS(4360)},
    {BuiltInBaryCoordKHR, STAGE_FRAGMENT, 0, F32_VEC3, VUIDS(4154)},
    {BuiltInBaryCoordNoPerspKHR, STAGE_FRAGMENT, 0, F32_VEC3, VUIDS(4160)},
    {BuiltInFragInvocationCountEXT, STAGE_FRAGMENT, 0, I32, VUIDS(4217)},
    {BuiltInFragSizeEXT, STAGE_FRAGMENT, 0, I32_VEC2, VUIDS(4220)},
    {BuiltInFullyCoveredEXT, STAGE_FRAGMENT, 0, BOOL, VUIDS(4232)},
    {BuiltInShadingRateKHR, STAGE_FRAGMENT, 0, I32, VUIDS(4490)},
    {BuiltInSampleMask, STAGE_FRAGMENT, STAGE_FRAGMENT, I32, VUIDS(4357), ANY_LENGTH},
    {BuiltInFragDepth, 0, STAGE_FRAGMENT, F32, {4213, 4214, 4215, .mode = 4216}},
    {BuiltInFragStencilRefEXT, 0, STAGE_FRAGMENT, INT, VUIDS(4223)},
    {BuiltInTileOffsetQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, 0, U32_VEC2, VUIDS(10626)},
    {BuiltInTileDimensionQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, 0, U32_VEC3, VUIDS(10629)},
    {BuiltInTileApronSizeQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, 0, U32_VEC2, VUIDS(10632)},

    /* Workgroups */
    {BuiltInGlobalInvocationId, STAGES_WITH_WORKGROUPS, 0, I32_VEC3, VUIDS(4236)},
    {BuiltInLocalInvocationId, STAGES_WITH_WORKGROUPS, 0, I32_VEC3, VUIDS(4281)},
    {BuiltInLocalInvocationIndex, STAGES_WITH_WORKGROUPS, 0, I32, VUIDS(4284)},
    {BuiltInNumWorkgroups, STAGES_WITH_WORKGROUPS, 0, I32_VEC3, VUIDS(4296)},
    {BuiltInWorkgroupId, STAGES_WITH_WORKGROUPS, 0, I32_VEC3, VUIDS(4422)},
    {BuiltInWorkgroupSize, STAGES_WITH_WORKGROUPS, 0, I32_VEC3, VUIDS(4425)},
    {BuiltInNumSubgroups, STAGES_WITH_WORKGROUPS, 0, I32, VUIDS(4293), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupId, STAGES_WITH_WORKGROUPS, 0, I32, VUIDS(4367), .flags = BUILT_IN_NO_MEMBER},

    /* Ray tracing */
    {BuiltInLaunchIdKHR, STAGES_RAY_TRACING, 0, I32_VEC3, VUIDS(4266)},
    {BuiltInLaunchSizeKHR, STAGES_RAY_TRACING, 0, I32_VEC3, VUIDS(4269)},
    {BuiltInWorldRayOriginKHR, CANDIDATE | STAGE_MISS, 0, F32_VEC3, VUIDS(4431)},
    {BuiltInWorldRayDirectionKHR, CANDIDATE | STAGE_MISS, 0, F32_VEC3, VUIDS(4428)},
    {BuiltInRayTminKHR, CANDIDATE | STAGE_MISS, 0, F32, VUIDS(4351)},
    {BuiltInRayTmaxKHR, CANDIDATE | STAGE_MISS, 0, F32, VUIDS(4348)},
    {BuiltInIncomingRayFlagsKHR, CANDIDATE | STAGE_MISS, 0, I32, VUIDS(4248)},
    {BuiltInCullMaskKHR, CANDIDATE | STAGE_MISS, 0, I32, VUIDS(6735)},
    {BuiltInObjectRayOriginKHR, CANDIDATE, 0, F32_VEC3, VUIDS(4302)},
    {BuiltInObjectRayDirectionKHR, CANDIDATE, 0, F32_VEC3, VUIDS(4299)},
    {BuiltInObjectToWorldKHR, CANDIDATE, 0, F32_VEC3, VUIDS(4305), 4, BUILT_IN_COLUMNS},
    {BuiltInWorldToObjectKHR, CANDIDATE, 0, F32_VEC3, VUIDS(4434), 4, BUILT_IN_COLUMNS},
    {BuiltInInstanceId, CANDIDATE, 0, I32, VUIDS(4254)},
    {BuiltInInstanceCustomIndexKHR, CANDIDATE, 0, I32, VUIDS(4251)},
    {BuiltInRayGeometryIndexKHR, CANDIDATE, 0, I32, VUIDS(4345)},
    {BuiltInHitKindKHR, STAGES_HIT, 0, I32, VUIDS(4242)},
    {BuiltInHitTNV, STAGES_HIT, 0, F32, VUIDS(4245)},
    {BuiltInHitTriangleVertexPositionsKHR, STAGES_HIT, 0, F32_VEC3, VUIDS(8747), 3},

    /* Any stage */
    {BuiltInViewIndex, STAGES_ALL & ~STAGE_COMPUTE, 0, I32, VUIDS(4401)},
    {BuiltInDeviceIndex, STAGES_ALL, 0, I32, ANY_STAGE(4205)},
    {BuiltInSubgroupEqMask, STAGES_ALL, 0, I32_VEC4, ANY_STAGE(4370), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupGeMask, STAGES_ALL, 0, I32_VEC4, ANY_STAGE(4372), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupGtMask, STAGES_ALL, 0, I32_VEC4, ANY_STAGE(4374), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupLeMask, STAGES_ALL, 0, I32_VEC4, ANY_STAGE(4376), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupLtMask, STAGES_ALL, 0, I32_VEC4, ANY_STAGE(4378), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupLocalInvocationId, STAGES_ALL, 0, I32, ANY_STAGE(4380),
     .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSubgroupSize, STAGES_ALL, 0, I32, ANY_STAGE(4382), .flags = BUILT_IN_NO_MEMBER},
    {BuiltInSMCountNV, STAGES_ALL, 0, I32, ANY_STAGE(4363)},
    {BuiltInSMIDNV, STAGES_ALL, 0, I32, ANY_STAGE(4365)},
    {BuiltInWarpsPerSMNV, STAGES_ALL, 0, I32, ANY_STAGE(4418)},
    {BuiltInWarpIDNV, STAGES_ALL, 0, I32, ANY_STAGE(4420)},
    {BuiltInCoreCountARM, STAGES_ALL, 0, I32, ANY_STAGE(7595)},
    {BuiltInCoreMaxIDARM, STAGES_ALL, 0, I32, ANY_STAGE(7597)},
    {BuiltInCoreIDARM, STAGES_ALL, 0, I32, ANY_STAGE(7599)},
    {BuiltInWarpMaxIDARM, STAGES_ALL, 0, I32, ANY_STAGE(7601)},
    {BuiltInWarpIDARM, STAGES_ALL, 0, I32, ANY_STAGE(7603)},
    {BuiltInSamplerHeapEXT, 0, 0, 0, {.storage = 11239}, .flags = BUILT_IN_NO_MEMBER},
    {BuiltInResourceHeapEXT, 0, 0, 0, {.storage = 11241}, .flags = BUILT_IN_NO_MEMBER},
};

const BuiltInInfo *built_in_info(BuiltIn built_in)
{
    for (size_t row = 0; row < COUNT_OF(built_ins); row++)
        if (built_ins[row].built_in == built_in)
            return &built_ins[row];
    return NULL;
}
