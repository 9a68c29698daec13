/* What the flags of one tool have asked for. */
#ifndef SPVSLIM_API_OPTIONS_H
#define SPVSLIM_API_OPTIONS_H

#include "link/link.h"
#include "passes/manager.h"
#include "report/report.h"
#include "spvslim.h"
#include "text/text.h"
#include "verify/verifier.h"

struct SpvslimOptions {
    Context context;
    SpvslimStatus status; /* of the last flag */
    SpvslimTool tool;
    PipelineOptions pipeline;
    VEC(PassStep) steps;
    VerifyOptions verify;
    ReportOptions report;
    bool wants_reflection, wants_live_inputs;
    struct {
        const char *name, *entry_name;
        const void *data; /* null unless it was given */
        size_t size;
    } next_stage;
    const char *embedded_name; /* null unless the output is a header */
    DisassemblyOptions disassembly;
    AssemblyOptions assembly;
    LinkOptions link;
};

/* Refuses the flag that is being applied. */
_Noreturn void options_refuse(SpvslimOptions *options, SpvslimStatus status, const char *format,
                              ...) PRINTF_LIKE(3, 4);

#endif
