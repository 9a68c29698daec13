/* What the library has to say, as data. The caller decides how to show it. */
#ifndef SPVSLIM_BASE_DIAGNOSTIC_H
#define SPVSLIM_BASE_DIAGNOSTIC_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/macros.h"
#include "base/vec.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

/* What kind of trouble an error is. After a pass, that decides who is to blame. */
typedef enum {
    CAUSE_RULE,   /* a rule is broken */
    CAUSE_LATENT, /* one that a call or a variable can hide from the validator until it is gone */
    CAUSE_LIMIT,  /* a count is past a limit that an option sets */
    CAUSE_COUNT,
} Cause;

/* All but the first two fields may be null or zero. Strings live in the context's arena. */
typedef struct {
    Severity severity;
    const char *message;
    const char *vuid;        /* in full: VUID-StandaloneSpirv-None-04667 */
    const char *option;      /* the flag that would permit it */
    const char *pass;        /* the pass that was running, or whose output this is about */
    const char *instruction; /* disassembled */
    size_t word_offset;      /* of the instruction in the module */
    const char *source_file; /* the shader's own, from debug info */
    const char *source_text; /* of that line */
    uint32_t line, column;   /* in the source file, or else in the text that was given */
    const char *input;       /* which one it is about, where there are several */
    Cause cause;
} Diagnostic;

typedef VEC(Diagnostic *) Diagnostics;

/* Adds a diagnostic to the context, and returns it for more detail to be filled in. */
Diagnostic *diagnose(Context *context, Severity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);
Diagnostic *vdiagnose(Context *context, Severity severity, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

#endif
