/* Copies the trips of a loop, one after another, in front of it. This is the editing half of
 * unrolling: unroll.c decides. */
#ifndef SPVSLIM_PASSES_LOOPS_TRIP_COPIER_H
#define SPVSLIM_PASSES_LOOPS_TRIP_COPIER_H

#include "ir/fold.h"
#include "passes/loops/trip_count.h"

typedef struct {
    Module *module;
    const Loop *loop;
    BlockVec blocks;
    ExitTest test;
    bool repeats;       /* the copies are to be a loop, in the place of this one */
    bool has_breaks;    /* the copies may leave */
    bool has_continues; /* so each copy needs a switch around its body, to break from instead */

    Folder folder;
    Block *preheader;     /* the header of the loop around the copies, if they need one */
    Block *own_merge;     /* what then takes the place of the merge block, for the original */
    Cursor cursor;        /* at the end of the copies, before the branch to the original */
    WordVec carried;      /* what each phi of the header holds in the next trip */
    WordVec *break_pairs; /* for each phi of the merge block, what the copies add */
    Map remap;            /* to the latest copy */
    WordVec operands;     /* working memory */
} TripCopier;

/* Changes nothing yet. False if the loop cannot be copied. */
bool trip_copier_create(const Loop *loop, ExitTest test, bool repeats, TripCopier *copier);

void trip_copier_start(TripCopier *copier);

/* Unless it `keeps_test`, the caller knows that this trip does not leave by the test. */
void trip_copier_copy(TripCopier *copier, bool keeps_test);

/* Leads the last copy on: to the first if they repeat, and otherwise into the original loop. */
LoopChange trip_copier_finish(TripCopier *copier);

#endif
