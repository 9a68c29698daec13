/* What one run did that can be seen from outside, and what it tells the search for inputs. */
#ifndef SPVSLIM_EXEC_TRACE_H
#define SPVSLIM_EXEC_TRACE_H

#include "exec/world.h"

/* An instruction that acts on the world, or one scalar of its operands. */
typedef struct {
    Cell value;
    uint32_t component;
    uint16_t operand; /* counts from 1, and 0 is the instruction itself */
    uint16_t opcode, invocation;
    Scalar scalar;
} Event;

/* A scalar that was stored where others can look. */
typedef struct {
    Address address;
    Cell value, replaced;
    uint32_t occasion; /* how often others could have looked before */
    uint16_t invocation;
    Scalar scalar;
    bool is_in_bytes;
} Write;

typedef VEC(Event) Events;
typedef VEC(Write) Writes;

/* The knobs that a value was computed from. Parameters have a bit each until those run out, data
 * has one for each variable, and the top one stands for all made-up results. */
typedef uint64_t Sources;

enum { PARAMETER_BITS = 52, DATA_BITS = 11 };
#define MADE_UP_SOURCE (UINT64_C(1) << (PARAMETER_BITS + DATA_BITS))

static inline Sources parameter_source(uint32_t number)
{
    return UINT64_C(1) << number % PARAMETER_BITS;
}

static inline Sources data_source(uint32_t number)
{
    return UINT64_C(1) << (PARAMETER_BITS + number % DATA_BITS);
}

/* What a specialization constant is known to give. */
typedef enum { SIZES_NOTHING, SIZES_WORKGROUP, SIZES_MATRIX } Sizing;

/* An input that the run read, and that the search may therefore set. */
typedef struct {
    Setting setting; /* with the value that it had */
    Scalar scalar;
    Purpose purpose;
    Sources source;
    uint32_t divisor; /* the last number that it was divided by, or 0 */
    Sizing sizing;
} Knob;

typedef VEC(Knob) Knobs;

/* Something that a run may reach. The id of a branch is the label of its block. An integer result
 * is true when it is not zero, for a zero hides what was done to it. */
typedef enum { GOAL_BLOCK, GOAL_FALSE, GOAL_TRUE, GOAL_KINDS } GoalKind;
typedef uint32_t Goal;

static inline Goal goal_of(Id id, GoalKind kind)
{
    return id * GOAL_KINDS + kind;
}

/* How near a run came to a goal. */
typedef struct {
    Goal goal;
    Sources sources;
    uint32_t progress; /* grows with each test of a condition that was passed */
    double gap;        /* over all the comparisons that came out wrong */

    /* Of the first of those: its operands, and what would have to be added to the left one. */
    double left, right, shift;
    uint32_t mask; /* the bits that it tests, or 0 */
    bool has_sign; /* it tells negative numbers from large ones */
    uint8_t looks;
} Miss;

static inline bool miss_is_nearer(const Miss *a, const Miss *b)
{
    return a->progress != b->progress ? a->progress > b->progress : a->gap < b->gap;
}

typedef enum {
    ENDING_FINISHED,
    ENDING_UNDEFINED, /* behaviour */
    ENDING_TOO_COSTLY,
    ENDING_TOO_MANY_ITERATIONS,
    ENDING_UNSUPPORTED,
} Ending;

/* The specification leaves these undefined, but real shaders live with them. So the run goes on. */
typedef enum { HAZARD_RACE, HAZARD_DIVERGENT_BARRIER, HAZARD_KINDS } Hazard;

typedef struct {
    Events events;  /* in order, for each invocation */
    Writes writes;  /* the same */
    uint32_t width; /* how many invocations ran */

    Ending ending;
    const char *reason; /* for the endings that are an instruction's doing */
    const Inst *last;
    const Inst *hazards[HAZARD_KINDS]; /* where each first arose, or null */

    /* It read what another order of the invocations could have made different. */
    bool depends_on_schedule;

    /* Digests of who ran atomics: in that order, and in any. */
    uint64_t atomic_order, atomic_tally;

    uint64_t cost;       /* in proportion to the time that it took */
    uint64_t iterations; /* of all loops, in all invocations */

    Bitset has_reached;
    WordVec reached; /* the same goals, in order */
    VEC(Miss) misses;
    Knobs knobs;
    Miss obstacle; /* what made it end early, or else depend on the schedule */
} Trace;

/* The first thing that `second` does and `first` does not allow, in words; null if there is none.
 * What is undefined in `first` allows anything, but not the other way round. */
const char *trace_difference(Arena *arena, const Trace *first, const Trace *second);

/* Why a run did not finish, as a predicate: "divides by zero in OpSDiv". */
const char *trace_ending(Arena *arena, const Trace *trace);

/* The same for a hazard that it has. */
const char *trace_hazard(Arena *arena, const Trace *trace, Hazard hazard);

/* How many of its writes and effects have a value in which a fault could show. */
uint32_t trace_count_results(const Trace *trace);

#endif
