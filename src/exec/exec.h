/* An interpreter that runs one workgroup, quad or invocation of an entry point. The module must be
 * valid. */
#ifndef SPVSLIM_EXEC_EXEC_H
#define SPVSLIM_EXEC_EXEC_H

#include "exec/trace.h"
#include "ir/analysis/entry_points.h"

typedef struct Machine Machine;

/* Decodes a module. Specialization constants and the subgroup size are settled here, since they may
 * size types. */
Machine *machine_create(Module *module, Arena *arena, const EntryPoint *entry, const World *world);

/* Whether it would come out the same if it were created with these. */
bool machine_suits(const Machine *machine, const EntryPoint *entry, const World *world);

/* What creating it took, in the units of a trace's cost. */
uint64_t machine_cost(const Machine *machine);

/* Its specialization constants. Several may have one SpecId. */
const Knobs *machine_knobs(const Machine *machine);

/* Whether it has barriers, shared memory, subgroup operations or derivatives. Otherwise a few
 * invocations can stand for all. */
bool machine_cooperates(const Machine *machine);

typedef struct {
    const EntryPoint *entry;
    const World *world;
    uint64_t cost_limit, iteration_limit;
    const Bitset *settled; /* the goals whose misses are of no interest; null for all */
} Launch;

/* The trace and the run's memory go into the arena. */
Trace machine_run(Machine *machine, Arena *arena, const Launch *launch);

#endif
