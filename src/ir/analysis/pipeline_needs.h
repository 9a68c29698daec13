/* The global variables that matter to a pipeline whether or not any code uses them. */
#ifndef SPVSLIM_IR_ANALYSIS_PIPELINE_NEEDS_H
#define SPVSLIM_IR_ANALYSIS_PIPELINE_NEEDS_H

#include "ir/module.h"

/* Each asks more than the one before. */
typedef enum {
    NEEDED_IF_USED,
    NEEDED_IF_PRESERVING_BINDINGS, /* the application binds or sets it */
    NEEDED_IF_LISTED,              /* by an entry point */
    NEEDED_IF_DECLARED,
} PipelineNeed;

PipelineNeed ir_pipeline_need(Module *module, const Inst *variable);

/* The same for one member of its block. */
PipelineNeed ir_pipeline_need_of_member(Module *module, const Inst *variable, uint32_t member);

#endif
