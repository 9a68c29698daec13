#include "grammar/stages.h"

#include "base/macros.h"

/* In the order of the STAGE_ bits. */
static const ExecutionModel models[] = {
    ExecutionModelVertex,
    ExecutionModelTessellationControl,
    ExecutionModelTessellationEvaluation,
    ExecutionModelGeometry,
    ExecutionModelFragment,
    ExecutionModelGLCompute,
    ExecutionModelKernel,
    ExecutionModelTaskNV,
    ExecutionModelMeshNV,
    ExecutionModelRayGenerationKHR,
    ExecutionModelIntersectionKHR,
    ExecutionModelAnyHitKHR,
    ExecutionModelClosestHitKHR,
    ExecutionModelMissKHR,
    ExecutionModelCallableKHR,
    ExecutionModelTaskEXT,
    ExecutionModelMeshEXT,
};

Stages stage_of_model(ExecutionModel model)
{
    for (size_t bit = 0; bit < COUNT_OF(models); bit++)
        if (models[bit] == model)
            return 1U << bit;
    return 0;
}

ExecutionModel model_of_stage(Stages stages)
{
    return models[lowest_bit(stages)];
}
