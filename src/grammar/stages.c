#include "grammar/stages.h"

#include "base/macros.h"

/* In the order of the STAGE_ bits. */
static const struct {
    ExecutionModel model;
    char short_name[8];
    Stages next;
} stages[] = {
    {ExecutionModelVertex, "vert", STAGE_TESS_CONTROL | STAGE_GEOMETRY | STAGE_FRAGMENT},
    {ExecutionModelTessellationControl, "tesc", STAGE_TESS_EVAL},
    {ExecutionModelTessellationEvaluation, "tese", STAGE_GEOMETRY | STAGE_FRAGMENT},
    {ExecutionModelGeometry, "geom", STAGE_FRAGMENT},
    {ExecutionModelFragment, "frag"},
    {ExecutionModelGLCompute, "comp"},
    {ExecutionModelKernel, "kernel"},
    {ExecutionModelTaskNV, "task", STAGE_MESH_NV},
    {ExecutionModelMeshNV, "mesh", STAGE_FRAGMENT},
    {ExecutionModelRayGenerationKHR, "rgen"},
    {ExecutionModelIntersectionKHR, "rint"},
    {ExecutionModelAnyHitKHR, "rahit"},
    {ExecutionModelClosestHitKHR, "rchit"},
    {ExecutionModelMissKHR, "rmiss"},
    {ExecutionModelCallableKHR, "rcall"},
    {ExecutionModelTaskEXT, "task", STAGE_MESH_EXT},
    {ExecutionModelMeshEXT, "mesh", STAGE_FRAGMENT},
};

Stages stage_of_model(ExecutionModel model)
{
    for (size_t bit = 0; bit < COUNT_OF(stages); bit++)
        if (stages[bit].model == model)
            return 1U << bit;
    return 0;
}

ExecutionModel model_of_stage(Stages set)
{
    return stages[lowest_bit(set)].model;
}

const char *stage_short_name(ExecutionModel model)
{
    Stages stage = stage_of_model(model);

    return stage ? stages[lowest_bit(stage)].short_name : enumerant_name(KindExecutionModel, model);
}

Stages stages_after(Stages stage)
{
    return stage ? stages[lowest_bit(stage)].next : 0;
}
