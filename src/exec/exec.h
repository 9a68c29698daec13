/* An interpreter that runs one invocation of an entry point. The module must be valid. */
#ifndef SPVSLIM_EXEC_EXEC_H
#define SPVSLIM_EXEC_EXEC_H

#include "exec/trace.h"
#include "ir/analysis/entry_points.h"

typedef struct Machine Machine;

/* Decodes a module. Constants are settled here, since they may size arrays. */
Machine *machine_create(Module *module, Arena *arena, Specialization specialization);

/* How many scalars it has set aside for values and locals. */
uint64_t machine_cell_count(const Machine *machine);

/* The trace and the run's memory go into the arena. */
Trace machine_run(Machine *machine, Arena *arena, const EntryPoint *entry, const World *world,
                  uint64_t step_limit);

#endif
