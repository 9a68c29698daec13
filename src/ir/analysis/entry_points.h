/* A module's entry points, each with its execution modes. */
#ifndef SPVSLIM_IR_ANALYSIS_ENTRY_POINTS_H
#define SPVSLIM_IR_ANALYSIS_ENTRY_POINTS_H

#include "grammar/stages.h"
#include "ir/module.h"

typedef struct {
    Inst *inst;
    Function *function; /* null only in an invalid module */
    const char *name;
    ExecutionModel model;
    Stages stage;
    uint32_t first_interface; /* the operand index where its list of variables starts */
    const InstVec *modes;     /* shared by the entry points of one function */
} EntryPoint;

typedef struct EntryPoints {
    EntryPoint **items;
    uint32_t count, capacity;
} EntryPoints;

const EntryPoints *ir_entry_points(Module *module);

/* The ids of the variables that it lists. */
static inline Words entry_point_interface(const EntryPoint *entry)
{
    return ir_words_from(entry->inst, entry->first_interface);
}

/* The first instruction that gives it this mode, or null. */
Inst *entry_point_mode(const EntryPoint *entry, ExecutionMode mode);

/* For a HashSet: an application knows an entry point by its name and its model. */
uint32_t entry_point_hash(const EntryPoint *entry);
HashSetMatch entry_points_match;

#endif
