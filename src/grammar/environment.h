/* The target environments: which client API will consume a module. */
#ifndef SPVSLIM_GRAMMAR_ENVIRONMENT_H
#define SPVSLIM_GRAMMAR_ENVIRONMENT_H

#include "grammar/grammar.h"

typedef enum { API_UNIVERSAL, API_VULKAN, API_OPENGL, API_OPENCL } ClientApi;

typedef struct {
    char name[20]; /* as --target-env spells it */
    ClientApi api;
    uint32_t api_version;   /* 13 for Vulkan 1.3 */
    uint32_t spirv_version; /* the newest that it accepts */
    bool is_embedded;       /* OpenCL's embedded profile */
} Environment;

extern const Environment environments[];
extern const size_t environment_count;

/* Null if there is none of that name. */
const Environment *environment_by_name(const char *name);

/* The universal one that takes the same versions of SPIR-V. */
const Environment *environment_universal(const Environment *environment);

/* The newest universal one. */
const Environment *environment_default(void);

#endif
