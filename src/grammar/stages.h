/* Sets of execution models. */
#ifndef SPVSLIM_GRAMMAR_STAGES_H
#define SPVSLIM_GRAMMAR_STAGES_H

#include "grammar/grammar.h"

typedef uint32_t Stages;

enum {
    STAGE_VERTEX = 1 << 0,
    STAGE_TESS_CONTROL = 1 << 1,
    STAGE_TESS_EVAL = 1 << 2,
    STAGE_GEOMETRY = 1 << 3,
    STAGE_FRAGMENT = 1 << 4,
    STAGE_COMPUTE = 1 << 5,
    STAGE_KERNEL = 1 << 6,
    STAGE_TASK_NV = 1 << 7,
    STAGE_MESH_NV = 1 << 8,
    STAGE_RAY_GENERATION = 1 << 9,
    STAGE_INTERSECTION = 1 << 10,
    STAGE_ANY_HIT = 1 << 11,
    STAGE_CLOSEST_HIT = 1 << 12,
    STAGE_MISS = 1 << 13,
    STAGE_CALLABLE = 1 << 14,
    STAGE_TASK_EXT = 1 << 15,
    STAGE_MESH_EXT = 1 << 16,

    STAGES_ALL = (1 << 17) - 1,
    STAGES_TESSELLATION = STAGE_TESS_CONTROL | STAGE_TESS_EVAL,
    STAGES_TASK = STAGE_TASK_NV | STAGE_TASK_EXT,
    STAGES_MESH = STAGE_MESH_NV | STAGE_MESH_EXT,
    STAGES_WITH_WORKGROUPS = STAGE_COMPUTE | STAGES_TASK | STAGES_MESH,
    STAGES_HIT = STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
    STAGES_THAT_TRACE = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS,
    STAGES_RAY_TRACING = STAGE_RAY_GENERATION | STAGE_INTERSECTION | STAGE_ANY_HIT |
                         STAGE_CLOSEST_HIT | STAGE_MISS | STAGE_CALLABLE,
};

/* Empty for an unknown model. */
Stages stage_of_model(ExecutionModel model);

/* The first model in a set that is not empty. */
ExecutionModel model_of_stage(Stages set);

/* As glslang's file endings have it: vert, frag, rgen. */
const char *stage_short_name(ExecutionModel model);

/* Those that can take its outputs in a graphics pipeline. */
Stages stages_after(Stages stage);

#endif
