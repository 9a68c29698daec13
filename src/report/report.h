/* Watches a pipeline for --print-all, --time-report and --stats. */
#ifndef SPVSLIM_REPORT_REPORT_H
#define SPVSLIM_REPORT_REPORT_H

#include <time.h>

#include "passes/manager.h"
#include "report/census.h"

typedef struct {
    bool prints_all, shows_time, shows_stats;
} ReportOptions;

typedef struct {
    bool counts;      /* a run of the pass was not undone */
    long long growth; /* in bytes */
} PassEffect;

/* All the runs of one pass. */
typedef struct {
    const Pass *pass;
    uint32_t runs;
    clock_t running, checking;
    PassEffect effect, saved_effect;
} PassTotal;

/* It starts with its first three fields. */
typedef struct {
    ReportOptions options;
    const char *input_name;
    Text *text; /* only its arena is set until there is something to say */

    Census before;
    VEC(PassTotal) totals; /* in the order of their first runs */
    clock_t last_tick, reading;
    long long size; /* of the module, in bytes */
} Report;

/* Makes the options call the report, which must not move afterwards. */
void report_attach(Report *report, PipelineOptions *options);

/* These frame the passes. Nothing that runs after the second is reported. */
void report_input(Report *report, Module *module);
void report_output(Report *report, Pipeline *pipeline);

#endif
