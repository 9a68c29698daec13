/* Runs two modules on an input, and judges the pair of runs. */
#ifndef SPVSLIM_VERIFY_BENCH_H
#define SPVSLIM_VERIFY_BENCH_H

#include "exec/exec.h"
#include "verify/compare.h"

typedef enum { ORIGINAL, CHANGED, SIDES } SideName;

typedef struct {
    Module *module;
    const EntryPoint *entry;
    Arena machine_arena;
    Machine *machine; /* the last that was needed */

    /* Goals of runs that count; and of those among them in which a fault would have shown. */
    Bitset reached, settled;
} Side;

/* What makes a world. */
typedef struct {
    uint32_t seed, data_seed;
    bool shares_buffers, is_crowded;
    Settings settings;
} Input;

typedef struct {
    Arena arena, run_arena;
    const CompareOptions *options;
    Lore lore;
    Side sides[SIDES];
    uint64_t cost; /* of all that was done */
    uint32_t runs; /* those that count */

    /* The current input, and its traces */
    Input input;
    World world;
    Trace traces[SIDES];
    bool has_run[SIDES];

    /* For the current entry point: in words, or null */
    const char *difference;
    const char *obstacle; /* why the first run that did not count did not */
    bool was_cut_short;   /* that run, so that a longer one may give the real reason */
} Bench;

/* The bench must not move afterwards. */
void bench_create(Bench *bench, Module *original, Module *changed, const CompareOptions *options);
void bench_destroy(Bench *bench);

/* Forgets the traces. The input's settings must last until the next call. */
void bench_load(Bench *bench, const Input *input);

Machine *bench_machine(Bench *bench, SideName name);

/* `path` has goals whose misses are wanted even if they are settled. */
const Trace *bench_run(Bench *bench, SideName name, uint64_t cost_limit, Words path);

/* Runs whichever side has not run, and returns whether the pair counts. One that differs does. */
bool bench_judge(Bench *bench, uint64_t cost_limit);

#endif
