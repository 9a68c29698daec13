/* The inside of the interpreter.
 *
 * Each instruction is decoded once into a Step, which names the function that executes it. Shaders
 * cannot recurse, so every value has cells of its own, and there are no frames. Undefinedness is
 * tracked for each cell. Memory is lazy: only what a run writes is stored. */
#ifndef SPVSLIM_EXEC_MACHINE_H
#define SPVSLIM_EXEC_MACHINE_H

#include "exec/exec.h"
#include "exec/shape.h"
#include "ir/ir.h"

/* There is always a first cell, even where the shape has none. */
typedef struct {
    Cell *cells;
    const Shape *shape;
} Value;

/* An operation is an opcode, or the number of a GLSL.std.450 instruction made distinct by this. */
#define GLSL(name) (FIRST_GLSL_OPERATION + Glsl##name)
enum { FIRST_GLSL_OPERATION = 1 << 16 };

typedef struct Step Step;
typedef void Handler(Machine *machine, const Step *step);

struct Step {
    Handler *run;
    const Inst *inst;
    Value result;
    Words operands; /* after those that name the operation in OpExtInst and OpSpecConstantOp */
    uint32_t operation;
};

typedef VEC(Step) Steps;

typedef enum {
    SPACE_BYTES,     /* outside memory with an explicit layout */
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
    const Shape *shape;
    Cell *cells;         /* of a local that is small enough to be stored whole */
    uint64_t generation; /* changing it forgets all that was written */
} Space;

typedef VEC(struct Stored *) StoredVec;

/* The state of memory in one run. */
typedef struct {
    Map stored;                                         /* key -> Stored */
    StoredVec pending, pending_outputs, pending_shared; /* written, and not yet seen by others */
    Map digests;           /* shared space -> what the invocation wrote there before barriers */
    uint64_t written_mask; /* a bit for the key of each place that was written in bytes */
    uint32_t occasions, vertices, barriers;
} Memory;

struct Machine {
    Module *module;
    Arena *arena;
    Specialization specialization;
    uint64_t cells_left;

    /* By id */
    const Shape **shapes;
    Value *values;
    uint32_t *first_steps; /* of a block */
    uint32_t *last_visits; /* the run that last reached a block */

    Steps steps;
    Steps global_variables; /* those that each run must reset */
    VEC(Space) spaces;
    Map payloads; /* storage class and location -> variable, for SPV_NV_ray_tracing */
    uint32_t unnamed_outputs;

    /* The current run */
    uint32_t run_number;
    Arena *run_arena;
    const World *world;
    Stages stage;
    const Step *next; /* null once it has ended */
    VEC(const Step *) calls;
    Memory memory;
    Map image_writes; /* image -> how many */
    Trace trace;
};

static inline uint32_t literal(const Step *step, uint32_t index)
{
    return index < step->operands.count ? step->operands.items[index] : 0;
}

static inline Value operand(const Machine *machine, const Step *step, uint32_t index)
{
    return machine->values[literal(step, index)];
}

/* A scalar is the same in every lane. */
static inline Cell lane(Value value, uint64_t index)
{
    return value.cells[index < value.shape->cells ? index : 0];
}

static inline double float_lane(Value value, uint64_t index)
{
    return decode_float(lane(value, index).bits, value.shape->scalar.width);
}

static inline int64_t signed_lane(Value value, uint64_t index)
{
    return as_signed(lane(value, index).bits, value.shape->scalar.width);
}

static inline Cell cell_of(uint64_t bits, bool is_undefined)
{
    return is_undefined ? UNDEFINED_CELL : (Cell){.bits = bits};
}

static inline void set_lane(Value value, uint64_t index, uint64_t bits, bool is_undefined)
{
    if (index < value.shape->cells)
        value.cells[index] = cell_of(low_bits(bits, value.shape->scalar.width), is_undefined);
}

static inline void set_float_lane(Value value, uint64_t index, double number, bool is_undefined)
{
    set_lane(value, index, encode_float(number, value.shape->scalar.width), is_undefined);
}

static inline void copy_value(Value to, Value from)
{
    uint64_t count = MIN(to.shape->cells, from.shape->cells);

    if (count == 1)
        *to.cells = *from.cells;
    else
        memmove(to.cells, from.cells, count * sizeof(Cell));
}

static inline void fill_value(Value value, Cell cell)
{
    for (uint64_t i = 0; i < value.shape->cells; i++)
        value.cells[i] = cell;
}

static inline bool has_undefined(Value value)
{
    for (uint64_t i = 0; i < value.shape->cells; i++)
        if (value.cells[i].is_undefined)
            return true;
    return false;
}

/* One of the two halves of a result such as that of OpIAddCarry. */
static inline Value member_of(Value structure, uint32_t index)
{
    if (structure.shape->kind != SHAPE_STRUCT || index >= structure.shape->count)
        return structure;
    const Member *member = &structure.shape->members[index];
    return (Value){structure.cells + member->first_cell, member->shape};
}

static inline const Shape *pointee_of(const Machine *machine, Value pointer)
{
    return machine->shapes[type_pointee(machine->module, pointer.shape->type)->id];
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

/* control.c: the handler that stops the run goes on to its end, but nothing follows. */
void machine_stop(Machine *machine, Ending ending, const char *reason);

/* memory.c */
uint32_t memory_add_space(Machine *machine, const Inst *variable);
void memory_reset(Machine *machine, uint32_t index);
void memory_load(Machine *machine, Cell pointer, Value into);
void memory_store(Machine *machine, Cell pointer, Value from);

/* Room for what a pointer points to, until the run ends. If that is too large, the run stops. */
Value memory_temporary(Machine *machine, Value pointer);

/* Others may now see what was written: to outputs, or to any other outside memory. */
void memory_show_outputs(Machine *machine);
void memory_show_writes(Machine *machine);

/* Others may now have written to shared memory. */
void memory_pass_barrier(Machine *machine);

Address memory_byte_address(const Machine *machine, Cell pointer);

/* ops/integers.c: the result of a binary operation, which atomics need too. */
uint64_t integer_arithmetic(uint32_t operation, uint64_t a, uint64_t b, uint32_t width);

/* ops/floats.c: the same, before rounding. */
double float_minimum(double x, double y);
double float_maximum(double x, double y);

/* ops/stand_ins.c: puts the instruction and a range of its operands into the trace. */
void record_event(Machine *machine, const Step *step, uint32_t first, uint32_t end);

/* The handlers, by file */
Handler run_branch, run_conditional, run_switch, run_phi, run_call, run_return, run_unreachable,
    run_exit, run_unsupported;
Handler run_integer, run_division, run_shift, run_logic, run_bit_field, run_extended_integer,
    run_integer_dot;
Handler run_float, run_float_test, run_float_split, run_ldexp;
Handler run_convert, run_bitcast, run_pack, run_unpack;
Handler run_product, run_transpose, run_geometry, run_determinant, run_inverse;
Handler run_copy, run_undefined, run_construct, run_replicate, run_extract, run_insert, run_shuffle,
    run_dynamic_extract, run_dynamic_insert, run_select, run_any_or_all, run_sampled_image,
    run_image;
Handler run_variable, run_load, run_store, run_copy_memory, run_access_chain, run_array_length,
    run_compare_pointers, run_texel_pointer, run_buffer_pointer, run_atomic;
Handler run_query, run_size_query, run_ray_query, run_image_write, run_effect;

#endif
