/* The inside of the interpreter.
 *
 * Each instruction is decoded once into a Step, which names the function that executes it. The
 * invocations that have come the same way are the active group, and take each step together.
 *
 * Shaders cannot recurse, so every value has a Register of its own, and there are no frames. A
 * register holds one value for the whole group for as long as all agree. So the loop counters of a
 * workgroup cost no more than those of one invocation. */
#ifndef SPVSLIM_EXEC_MACHINE_H
#define SPVSLIM_EXEC_MACHINE_H

#include "exec/exec.h"
#include "exec/group.h"
#include "exec/shape.h"
#include "exec/storage.h"
#include "ir/analysis/varyings.h"
#include "ir/ir.h"

/* What one invocation sees in a register. There is a first cell even where the shape has none. */
typedef struct {
    Cell *cells;
    const Shape *shape;
} Value;

typedef struct Step Step;

/* Where a value came from, for the search. Copies, loads and stores pass it on. */
typedef struct {
    Sources sources;
    const Step *maker; /* may be null */
} Origin;

typedef struct {
    Cell *cells; /* `common` or `own` */
    const Shape *shape;
    uint64_t stride;         /* from one invocation's cells to the next's; 0 if it is uniform */
    const Group *uniform_in; /* those for whom `common` stands in for `own`; null if all or none */
    Cell *common, *own;
    Origin origin;
} Register;

/* An operation is an opcode, or the number of a GLSL.std.450 instruction made distinct by this. */
#define GLSL(name) (FIRST_GLSL_OPERATION + Glsl##name)
enum { FIRST_GLSL_OPERATION = 1 << 16 };

typedef void Handler(Machine *machine, const Step *step);

struct Step {
    Handler *run;
    Register *result;
    Words operands; /* after those that name the operation in OpExtInst and OpSpecConstantOp */
    uint32_t operation;
    uint32_t input_count;
    Register **inputs; /* the operands that are values, but for plain constants */
    const Inst *inst;
};

typedef VEC(Step) Steps;

typedef struct {
    uint32_t first_step, first_phi, phi_count;
    uint32_t stop;       /* one more than the index of the Stop that waits here, or 0 */
    bool phis_read_phis; /* of the same block */
} Label;

/* How sure the specification is that the active invocations are together. */
typedef enum { CONVERGED, SUBGROUPS_CONVERGED, MAY_BE_APART } Convergence;

typedef enum {
    STOP_PATH,     /* a way that some have chosen, and that has yet to run */
    STOP_MERGE,    /* a merge block */
    STOP_CONTINUE, /* a continue target */
    STOP_RETURN,   /* the end of a call */
} StopKind;

/* Somewhere that invocations wait, until all the stops above it on the stack are done. */
typedef struct {
    StopKind kind;
    Convergence convergence; /* with which they go on */
    const Group *waiting;
    Id label;
    uint32_t hidden_stop; /* the label's earlier one */
    const Step *next;     /* after a call; null to return to a handler */
    Register *result;     /* of a call */
} Stop;

typedef enum {
    SPACE_BYTES,     /* memory with an explicit layout */
    SPACE_INTERFACE, /* outside memory that is counted in cells */
    SPACE_SHARED,    /* by the workgroup */
    SPACE_LOCAL,     /* the invocation's own */
} SpaceKind;

/* What pointers point into: a variable, or one of these. An integer is a device address as
 * it is. */
enum { DEVICE_SPACE, TEXEL_SPACE };

typedef struct {
    SpaceKind kind;
    Place place;
    Purpose purpose;
    bool is_read_only, is_flat;
    const Inst *variable;
    const Shape *shape;
    Register *contents; /* of a local that is small enough to be stored whole */

    /* In the current run */
    uint32_t run;
    bool is_common, may_race; /* among the invocations */
    Place buffer;             /* that its binding names */
    uint64_t key;             /* of that */
    Sources sources;          /* of all that was stored */
    uint32_t knob_count;
} Space;

typedef struct {
    uint32_t local_index;
    uint32_t occasions, vertices; /* how often others could look at memory, and at outputs */
    bool is_helper, is_discarded;
} Invocation;

struct Machine {
    Module *module;
    Arena *arena;
    const EntryPoint *entry;  /* that it was created for */
    uint64_t settings_digest; /* of those that it was created with */
    uint64_t cells_left;
    Shapes shapes;
    Knobs knobs;
    Varyings varyings;
    Map interface_addresses;

    /* By id */
    Register *registers;
    Label *labels;

    Steps steps, phis;
    Register **staged_phis; /* by phi: where its next value waits, in a block that needs that */
    Steps global_variables; /* those that each run must reset */
    VEC(Space) spaces;
    Map payloads;               /* storage class and location -> variable, for SPV_NV_ray_tracing */
    const Inst *workgroup_size; /* the constant that is this built-in, or null */
    Sources size_sources, subgroup_source; /* of the sizes of workgroups and subgroups */
    uint32_t unnamed_outputs;
    bool cooperates, has_cooperative_types;

    /* The current run */
    uint32_t run_number;
    Arena *run_arena;
    Launch launch;
    Stages stage;
    uint32_t size[3]; /* of the workgroup */
    bool reconverges_maximally, groups_quads;
    uint32_t width; /* how many invocations there are */
    Invocation *invocations;
    Groups groups;
    const Group *everyone, *active;
    uint32_t invocation; /* the one that a handler is working for */
    Convergence convergence;
    const Step *step, *next; /* `next` is null once there is nothing left to run */
    VEC(Stop) stops;
    uint32_t callback_depth; /* of control_call */
    Sources loop_sources;
    VEC(Register *) changed_registers; /* those that are not as they were decoded */
    uint64_t own_cells;                /* of all those */
    Storage storage;
    Map knob_indexes, miss_indexes; /* one more than each */
    uint32_t parameter_count;
    uint32_t knobs_by_bit[PARAMETER_BITS]; /* one more than the index of the last to get each */
    Map tallies;                           /* of image writes, and of resets of large locals */
    Trace trace;
};

/* Costs are in units of about one scalar operation in one invocation. */
enum { STEP_COST = 3, CELLS_PER_COST = 4, MEMORY_COST = 3 };

/* registers.c */

/* Gives each invocation its own copy. False if that takes too much memory, which stops the run. */
bool register_spread(Machine *machine, Register *reg);

/* Makes it readable by the active invocations. Returns whether they all see the same cells. */
static inline bool register_read(Machine *machine, Register *reg)
{
    if (reg->uniform_in && reg->uniform_in != machine->everyone &&
        !group_contains(reg->uniform_in, machine->active))
        register_spread(machine, reg);
    return !reg->stride;
}

void register_change_form(Machine *machine, Register *reg, bool is_uniform);

/* Prepares for the active invocations to overwrite all of it. The others keep their values. */
static inline void register_write(Machine *machine, Register *reg, bool is_uniform)
{
    if (machine->width > 1 && (is_uniform ? reg->uniform_in != machine->active : !reg->stride))
        register_change_form(machine, reg, is_uniform);
}

/* The same for a part of it. Returns whether it can stay uniform. */
bool register_update(Machine *machine, Register *reg, bool is_uniform);

/* Copies cells from and to these positions. Both registers have been prepared. */
void register_move(Machine *machine, const Register *to, uint64_t to_cell, const Register *from,
                   uint64_t from_cell, uint64_t count);
void register_copy(Machine *machine, Register *to, Register *from);

/* Makes a register that was just written uniform, if it turns out to be. */
void register_unify(Machine *machine, Register *reg);

/* A register that is not part of the module. */
Register *register_create(Arena *arena, const Shape *shape);

void registers_restore(Machine *machine);

/* The invocations that a handler has yet to work for. */
typedef struct {
    const uint16_t *next, *end;
} Batch;

/* Prepares a step's operands and result. A step that is pure runs once if its operands are
 * uniform. */
Batch batch_start(Machine *machine, const Step *step, bool is_pure);

static inline Batch batch_of(const Machine *machine, bool is_uniform)
{
    const Group *active = machine->active;

    return (Batch){active->items, active->items + (is_uniform ? 1 : active->count)};
}

#define for_each_in_batch(machine, start)                                                          \
    for (Batch batch = (start);                                                                    \
         batch.next != batch.end && ((machine)->invocation = *batch.next, 1); batch.next++)

/* The body of a handler: for one that only computes, and for one that does more. */
#define for_each_distinct(machine, step)                                                           \
    for_each_in_batch (machine, batch_start(machine, step, true))
#define for_each_invocation(machine, step)                                                         \
    for_each_in_batch (machine, batch_start(machine, step, false))

/* Operands */

static inline uint32_t literal(const Step *step, uint32_t index)
{
    return index < step->operands.count ? step->operands.items[index] : 0;
}

/* One that is not there has no cells, and reads as a defined zero. */
static inline Register *operand_register(const Machine *machine, const Step *step, uint32_t index)
{
    return &machine->registers[literal(step, index)];
}

static inline Value value_in(const Register *reg, uint32_t invocation)
{
    return (Value){reg->cells + invocation * reg->stride, reg->shape};
}

static inline Value operand(const Machine *machine, const Step *step, uint32_t index)
{
    return value_in(operand_register(machine, step, index), machine->invocation);
}

static inline Value result_of(const Machine *machine, const Step *step)
{
    return value_in(step->result, machine->invocation);
}

/* The operands of arithmetic, whose handlers each serve many instructions. */
enum { ARGUMENT_1, ARGUMENT_2, ARGUMENT_3 };

/* A scalar is the same in every lane. */
static inline Cell lane(Value value, uint64_t index)
{
    return value.cells[index < value.shape->cells ? index : 0];
}

/* A register as the inner loop of arithmetic wants it. */
typedef struct {
    Cell *cells;
    uint64_t count, stride;
    Scalar scalar;
} Lanes;

static inline Lanes lanes_of(const Register *reg)
{
    return (Lanes){reg->cells, reg->shape->cells, reg->stride, reg->shape->scalar};
}

static inline Cell *lane_in(Lanes lanes, uint32_t invocation, uint64_t index)
{
    return lanes.cells + invocation * lanes.stride + (index < lanes.count ? index : 0);
}

static inline double float_lane(Value value, uint64_t index)
{
    return decode_float(lane(value, index).bits, value.shape->scalar);
}

static inline int64_t signed_lane(Value value, uint64_t index)
{
    return as_signed(lane(value, index).bits, value.shape->scalar.width);
}

static inline void set_lane(Value value, uint64_t index, uint64_t bits, Doubt doubt)
{
    if (index < value.shape->cells)
        value.cells[index] = cell_of(low_bits(bits, value.shape->scalar.width), doubt);
}

static inline void set_float_lane(Value value, uint64_t index, double number, Doubt doubt)
{
    set_lane(value, index, encode_float(number, value.shape->scalar), doubt);
}

static inline void copy_cells(Cell *to, const Cell *from, uint64_t count)
{
    if (count == 1)
        *to = *from;
    else
        memmove(to, from, count * sizeof(Cell));
}

static inline void copy_value(Value to, Value from)
{
    copy_cells(to.cells, from.cells, MIN(to.shape->cells, from.shape->cells));
}

static inline void fill_value(Value value, Cell cell)
{
    for (uint64_t i = 0; i < value.shape->cells; i++)
        value.cells[i] = cell;
}

static inline Doubt doubt_of(Value value)
{
    Doubt doubt = DEFINED;

    for (uint64_t i = 0; i < value.shape->cells; i++)
        doubt |= value.cells[i].doubt;
    return doubt;
}

/* One of the two halves of a result such as that of OpIAddCarry. */
static inline Value member_of(Value structure, uint32_t index)
{
    if (structure.shape->kind != SHAPE_STRUCT || index >= structure.shape->count)
        return structure;
    const Member *member = &structure.shape->members[index];
    return (Value){structure.cells + member->first_cell, member->shape};
}

static inline const Shape *pointee_of(const Machine *machine, const Shape *pointer)
{
    return machine->shapes.by_id[type_pointee(machine->module, pointer->type)->id];
}

/* decode.c */

/* No value is larger. A variable may be. */
enum { MOST_VALUE_CELLS = 1 << 16 };

static inline bool shape_fits_value(const Shape *shape)
{
    return shape->kind != SHAPE_UNKNOWN && shape->cells <= MOST_VALUE_CELLS;
}

/* dispatch.c: null for an instruction that does nothing. */
Handler *handler_of(Module *module, const Step *step);

/* Whether its result depends on the other invocations of the subgroup. */
bool opcode_is_across_subgroup(uint32_t opcode);

/* launch.c */

/* The handler that stops the run goes on to its end, but nothing follows. */
void machine_stop(Machine *machine, Ending ending, const char *reason);

/* The same for undefined behaviour that a register's value is to blame for. It should have been
 * `wanted` in place of `actual`. */
void machine_blame(Machine *machine, const char *reason, const Register *culprit, double actual,
                   double wanted);

void machine_note_hazard(Machine *machine, Hazard hazard);

/* Returns how many invocations a workgroup of this entry point has, or 1 if it has none. */
uint64_t workgroup_size_of(const Machine *machine, const EntryPoint *entry, uint32_t size[3]);

/* built_ins.c */
uint32_t subgroup_size_in(const World *world);

/* What the current invocation finds in an input. Adds to `sources`. */
uint64_t read_input(Machine *machine, Space *space, const Address *address, Scalar scalar,
                    Sources *sources);

/* control.c */

/* Runs a function to its end in the active invocations. Its parameters have been set. */
void control_call(Machine *machine, const Function *function, Register *result);

/* goals.c */

static inline void goal_reach(Machine *machine, Goal goal)
{
    if (bitset_add(&machine->trace.has_reached, goal))
        vec_push(machine->run_arena, &machine->trace.reached, goal);
}

static inline bool goal_is_open(const Machine *machine, Goal goal)
{
    return machine->launch.settled && !bitset_has(machine->launch.settled, goal) &&
           !bitset_has(&machine->trace.has_reached, goal);
}

/* Notes that the active invocations found a condition true, false or both, and how near they came
 * to what they did not. */
void goals_note_condition(Machine *machine, Id id, const Register *condition);

/* The same for a case that a selector does not choose, and for a result that is zero. */
void goals_note_case(Machine *machine, Id label, const Register *selector, uint64_t value);
void goals_note_nonzero(Machine *machine, const Step *step);
void goals_note_divisor(Machine *machine, const Register *dividend, uint64_t divisor);

/* Reads the world, makes a knob of the address, and adds that to `sources`. */
uint64_t goals_read_knob(Machine *machine, Space *space, const Address *address,
                         uint32_t invocation, Scalar scalar, Sources *sources);

/* memory.c */
uint32_t memory_add_space(Machine *machine, const Inst *variable);

/* Makes a local variable undefined in the active invocations. */
void memory_reset(Machine *machine, uint32_t index);

/* Who makes an access: the current invocation, or all active ones at once where they would all load
 * the same. */
typedef enum { BY_ONE, BY_ONE_ATOMICALLY, BY_ALL } Accessor;

/* Whether every invocation finds the same through this pointer. */
bool memory_is_common(const Machine *machine, Cell pointer);

/* A load returns the sources of what it found. */
Sources memory_load(Machine *machine, Cell pointer, Value into, Accessor accessor);
void memory_store(Machine *machine, Cell pointer, Value from, Accessor accessor, Sources sources);

/* The register that holds all of the variable. Null if there is none, or if the pointer is bad. */
Register *memory_contents(const Machine *machine, Cell pointer, const Shape *accessed);

/* Room for what a pointer points to, until the run ends. If that is too large, the run stops. */
Value memory_temporary(Machine *machine, const Shape *pointer);

/* ops/integers.c: the result of a binary operation, which atomics and reductions need too. */
uint64_t integer_arithmetic(uint32_t operation, uint64_t a, uint64_t b, uint32_t width);

/* The sum, clamped to the range of the width. */
uint64_t saturating_sum(uint64_t a, uint64_t b, uint32_t width, bool is_signed);

/* ops/floats.c: the same, before rounding. */
double float_arithmetic(uint32_t operation, double x, double y, double z, Scalar format);
bool float_test(uint32_t operation, double x, double y);

/* ops/quads.c: whether the current invocation's quad is sure to be here as a whole. */
bool quad_is_whole(const Machine *machine);

/* ops/stand_ins.c: puts the instruction and a range of its operands into the trace. */
void record_event(Machine *machine, const Step *step, uint32_t first, uint32_t end);

/* The handlers, by file */
Handler run_branch, run_conditional, run_switch, run_merge, run_phi, run_call, run_return,
    run_unreachable, run_exit, run_unsupported;
Handler run_integer, run_clamp, run_division, run_shift, run_logic, run_bit_field,
    run_extended_integer, run_integer_dot;
Handler run_float, run_float_test, run_float_split, run_ldexp;
Handler run_convert, run_bitcast, run_bitcast_extract, run_pack, run_unpack;
Handler run_product, run_mixed_dot, run_transpose, run_geometry, run_determinant, run_inverse;
Handler run_copy, run_undefined, run_construct, run_replicate, run_extract, run_insert, run_shuffle,
    run_dynamic_extract, run_dynamic_insert, run_select, run_any_or_all, run_sampled_image,
    run_image;
Handler run_variable, run_load, run_store, run_copy_memory, run_access_chain, run_array_length,
    run_compare_pointers, run_texel_pointer, run_buffer_pointer;
Handler run_atomic, run_barrier;
Handler run_vote, run_ballot, run_ballot_query, run_exchange, run_reduction;
Handler run_derivative, run_demote, run_is_helper;
Handler run_matrix_length, run_matrix_access, run_matrix_multiply, run_matrix_transpose,
    run_matrix_per_element, run_matrix_reduce;
Handler run_tensor_state, run_tensor_access;
Handler run_query, run_sample, run_subgroup_query, run_size_query, run_ray_query, run_image_write,
    run_effect;

#endif
