/* What the operations on cooperative matrices share. Each invocation holds some of the elements, so
 * those that go element by element need nothing special. */
#ifndef SPVSLIM_EXEC_OPS_COOPERATIVE_H
#define SPVSLIM_EXEC_OPS_COOPERATIVE_H

#include "exec/machine.h"

typedef struct {
    uint32_t row, column; /* the row is past the last for a cell that only pads */
} Position;

static inline Position position_of(const Shape *matrix, uint32_t invocation, uint64_t cell)
{
    uint64_t element = cell * matrix->holders + invocation % matrix->holders;

    return (Position){(uint32_t)(element / matrix->columns), (uint32_t)(element % matrix->columns)};
}

/* Prepares the step. False unless all the holders of the matrix are active, which stops the run. */
bool matrix_start(Machine *machine, const Step *step, const Shape *matrix);

/* Loads or stores one element, so many bytes from where the pointer operand points. */
void matrix_access_element(Machine *machine, const Step *step, uint64_t offset, Value element);

/* A function that an instruction calls back, in some of the active invocations at once. */
typedef struct {
    const Function *function;
    VEC(Register *) parameters;
    Register *result;
    Members callers;
} Callback;

Callback callback_create(Machine *machine, Id function);

/* Room for an argument of the current invocation, which thereby joins the next call. */
Value callback_argument(Machine *machine, Callback *callback, uint32_t index);

/* Returns those who joined the call. */
Batch callback_run(Machine *machine, Callback *callback);

#endif
