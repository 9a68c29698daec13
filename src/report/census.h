/* What a module's bytes are spent on, and what it asks the application to enable. */
#ifndef SPVSLIM_REPORT_CENSUS_H
#define SPVSLIM_REPORT_CENSUS_H

#include "base/text.h"
#include "ir/analysis/features.h"

typedef enum {
    PART_CODE,
    PART_DECLARATIONS,
    PART_NAMES,
    PART_SOURCE,
    PART_DEBUG_INFO,
    PART_REFLECTION,
    PART_COUNT,
} Part;

typedef struct {
    size_t bytes[PART_COUNT];
    size_t total;
    WordVec capabilities; /* as declared */
    VEC(const char *) extensions;
} Census;

/* In the context's arena, so that it outlasts changes to the module. */
Census census_take(Module *module);

/* A bar for each part, solid for what is left and dotted for what went. */
void census_append_chart(Text *text, const Census *before, const Census *after);

/* The extensions and capabilities that the module has ceased to need. */
void census_append_released(Text *text, const Census *before, Module *module);

#endif
