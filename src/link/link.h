/* The linker: makes one module of several, and gives each import the definition of its name. */
#ifndef SPVSLIM_LINK_LINK_H
#define SPVSLIM_LINK_LINK_H

#include "text/input.h"
#include "val/val.h"

typedef struct {
    bool creates_library;
    bool allows_partial_linkage;
    bool allows_pointer_mismatch;
    bool uses_highest_version;
} LinkOptions;

typedef struct {
    const char *name; /* diagnostics point to it */
    Bytes bytes;
} LinkInput;

typedef struct {
    const LinkInput *inputs;
    uint32_t input_count;
    LinkOptions options;
    ValOptions rules;
    bool skip_validation; /* the inputs' structure is checked even so */
} LinkJob;

/* The words are in the context's arena. Refuses with diagnostics and FAILURE_REFUSED. */
Words link_modules(Context *context, const LinkJob *job);

#endif
