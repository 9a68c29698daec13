/* What a pass is. It is a plain function: it edits the module through ir/edit.h, and reports
 * neither progress nor what it preserves. It may assume a valid module. To refuse one, it adds a
 * diagnostic and unwinds with FAILURE_REFUSED. */
#ifndef SPVSLIM_PASSES_PASS_H
#define SPVSLIM_PASSES_PASS_H

#include "grammar/environment.h"
#include "ir/ir.h"

typedef struct {
    const Environment *environment;
    const char *argument; /* what followed "=" in the flag, or null */
    unsigned keep;        /* KEEP_ flags */
    bool for_size;        /* fewer words matter more than fewer executed instructions */
    bool legalizes;       /* the pipeline will legalize HLSL, so types may be wrong meanwhile */
    bool preserve_bindings;
    bool preserve_interface;
    bool preserve_spec_constants;
    const struct NextStage *next_stage; /* null unless one was given */
    uint32_t nesting_limit;             /* how deep constructs may nest */
    uint32_t peeling_threshold;         /* in instructions; 0 for the default */

    /* For reflection: by the id of each global variable that was split from another, however
     * remotely, the id of that one in the input. It lives in the context's arena. */
    Map *origins;
    Map *identities; /* likewise, of resources that passes move: see descriptors/bindings.c */
} PassOptions;

typedef void PassFunction(Module *module, const PassOptions *options);

/* Whether a flag takes this argument. */
typedef bool ArgumentCheck(const char *argument);

/* A recipe runs other passes, through passes/manager.h. */
typedef struct Pipeline Pipeline;
typedef void Recipe(Pipeline *pipeline);

enum {
    /* It never looks into code, so it is safe on any module that can be read. */
    PASS_NEEDS_NO_STRUCTURE = 1 << 0,
    /* It sees line and scope markers where they stand. For all other passes they are taken off the
     * list and attached to instructions, as `location`. */
    PASS_SEES_MARKERS = 1 << 1,
    /* It exists to change what an application or another stage sees of the module. */
    PASS_CHANGES_INTERFACE = 1 << 2,
    /* With that: the next stage still reads the same from each location, so --verify covers it. */
    PASS_KEEPS_SLOTS = 1 << 12,
    /* It exists to change what the module computes. */
    PASS_CHANGES_RESULTS = 1 << 3,
    /* Its flag may come without the argument. */
    PASS_ARGUMENT_IS_OPTIONAL = 1 << 4,
    /* It removes what the debug twin keeps. */
    PASS_STRIPS_DEBUG = 1 << 5,
    PASS_STRIPS_NON_SEMANTIC = 1 << 10,
    PASS_STRIPS = PASS_STRIPS_DEBUG | PASS_STRIPS_NON_SEMANTIC,
    /* It changes nothing but the numbers of ids, so the twin can follow it. */
    PASS_RENUMBERS = 1 << 11,
    /* With it among the flags, the input may be HLSL that is not legal yet. The output may not. */
    PASS_LEGALIZES = 1 << 6,
    /* Rules apply after it that did not before, so an invalid result is the module's fault. */
    PASS_REVEALS_ERRORS = 1 << 7,
    /* It says which part of the module matters, so it runs before the others wherever its flag
     * stands, and once. Several such passes run in the order of the table. */
    PASS_COMES_FIRST = 1 << 8,
    /* A module may be illegal HLSL after it, even if it was legal before. */
    PASS_STORES_RESOURCES = 1 << 9,
};

typedef struct {
    const char *name; /* its flag without the dashes */
    PassFunction *run;
    unsigned traits;
    const char *help;
    Recipe *recipe;       /* in place of `run` */
    const char *argument; /* its form, for --help; null if it takes none */
    ArgumentCheck *accepts;
} Pass;

/* Every pass, in the order of --help. */
extern const Pass pass_table[];
extern const size_t pass_count;

/* Null if there is none. */
const Pass *pass_by_name(const char *name);

#endif
