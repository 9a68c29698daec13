/* Cooperative matrices. */
#include "exec/ops/cooperative.h"

bool matrix_start(Machine *machine, const Step *step, const Shape *matrix)
{
    const Group *active = machine->active;
    uint32_t holders = matrix->holders;

    batch_start(machine, step, false);
    for (uint32_t i = 0; i < active->count; i += holders) {
        if (active->items[i] % holders || i + holders > active->count ||
            active->items[i + holders - 1] != active->items[i] + holders - 1) {
            machine_stop(machine, ENDING_UNDEFINED, "leaves out some who hold the matrix");
            machine->trace.obstacle.sources |= machine->size_sources;
            return false;
        }
    }
    if (machine->convergence == MAY_BE_APART)
        machine_note_hazard(machine, HAZARD_DIVERGENT_BARRIER);
    return true;
}

/* Of the matrix that the current invocation has a share in. */
static Cell *element_at(const Machine *machine, const Register *matrix, uint32_t row,
                        uint32_t column)
{
    const Shape *shape = matrix->shape;
    uint32_t element = row % shape->rows * shape->columns + column % shape->columns;
    uint32_t first = machine->invocation - machine->invocation % shape->holders;

    return &value_in(matrix, first + element % shape->holders).cells[element / shape->holders];
}

void run_matrix_length(Machine *machine, const Step *step)
{
    const Shape *matrix = machine->shapes.by_id[literal(step, COOPERATIVE_MATRIX_LENGTH_KHR_TYPE)];

    for_each_distinct (machine, step)
        set_lane(result_of(machine, step), 0, matrix->count, DEFINED);
}

/* Memory */

/* Shared memory is in cells, whose width may differ from the element's. */
static void load_from_cells(Machine *machine, Cell pointer, const Shape *unit, uint64_t offset,
                            Value element)
{
    uint32_t width = element.shape->scalar.width, skipped = (uint32_t)(offset % unit->bytes) * 8;
    Cell whole = {0}, part = {0};

    pointer.bits += offset / unit->bytes;
    for (uint32_t done = 0; done < width; done += unit->scalar.width, pointer.bits++) {
        memory_load(machine, pointer, (Value){&part, unit}, BY_ONE);
        whole.bits |= part.bits >> skipped << done;
        whole.doubt |= part.doubt;
    }
    set_lane(element, 0, whole.bits, whole.doubt);
}

static void store_to_cells(Machine *machine, Cell pointer, const Shape *unit, uint64_t offset,
                           Value element)
{
    pointer.bits += offset / unit->bytes;
    if (element.shape->bytes < unit->bytes) {
        run_unsupported(machine, NULL);
        return;
    }
    for (uint32_t done = 0; done < element.shape->scalar.width;
         done += unit->scalar.width, pointer.bits++) {
        Cell part = cell_of(low_bits(element.cells->bits >> done, unit->scalar.width),
                            element.cells->doubt);
        memory_store(machine, pointer, (Value){&part, unit}, BY_ONE, 0);
    }
}

void matrix_access_element(Machine *machine, const Step *step, uint64_t offset, Value element)
{
    Value base = operand(machine, step, COOPERATIVE_MATRIX_LOAD_KHR_POINTER);
    const Shape *unit = pointee_of(machine, base.shape);
    bool loads = step->result->shape->cells;
    Cell pointer = *base.cells;

    while (unit->element)
        unit = unit->element;
    if (machine->spaces.items[pointer.space].kind == SPACE_BYTES) {
        pointer.bits += offset;
        if (loads)
            memory_load(machine, pointer, element, BY_ONE);
        else
            memory_store(machine, pointer, element, BY_ONE, 0);
    } else if (unit->kind != SHAPE_SCALAR || !unit->bytes) {
        run_unsupported(machine, step);
    } else {
        (loads ? load_from_cells : store_to_cells)(machine, pointer, unit, offset, element);
    }
}

typedef struct {
    const Register *matrix;
    uint32_t layout, stride; /* operand indexes */
} Transfer;

static Transfer transfer_of(const Machine *machine, const Step *step)
{
    const Register *stored = operand_register(machine, step, COOPERATIVE_MATRIX_STORE_KHR_OBJECT);

    switch (step->operation) {
    case OpCooperativeMatrixLoadKHR:
        return (Transfer){step->result, COOPERATIVE_MATRIX_LOAD_KHR_MEMORY_LAYOUT,
                          COOPERATIVE_MATRIX_LOAD_KHR_STRIDE};
    case OpCooperativeMatrixLoadNV:
        return (Transfer){step->result, COOPERATIVE_MATRIX_LOAD_NV_COLUMN_MAJOR,
                          COOPERATIVE_MATRIX_LOAD_NV_STRIDE};
    case OpCooperativeMatrixStoreKHR:
        return (Transfer){stored, COOPERATIVE_MATRIX_STORE_KHR_MEMORY_LAYOUT,
                          COOPERATIVE_MATRIX_STORE_KHR_STRIDE};
    default:
        return (Transfer){stored, COOPERATIVE_MATRIX_STORE_NV_COLUMN_MAJOR,
                          COOPERATIVE_MATRIX_STORE_NV_STRIDE};
    }
}

/* The stride counts what the pointer points to. */
void run_matrix_access(Machine *machine, const Step *step)
{
    Transfer transfer = transfer_of(machine, step);
    const Shape *shape = transfer.matrix->shape;
    const Shape *pointee = pointee_of(
        machine, operand_register(machine, step, COOPERATIVE_MATRIX_LOAD_KHR_POINTER)->shape);
    uint64_t layout = operand_register(machine, step, transfer.layout)->cells->bits;
    uint64_t size = shape->element->bytes, unit = pointee->bytes ? pointee->bytes : size;

    if (layout > CooperativeMatrixLayoutColumnMajorKHR || !size)
        run_unsupported(machine, step);
    if (!matrix_start(machine, step, shape))
        return;
    for_each_in_batch (machine, batch_of(machine, false)) {
        uint64_t stride = operand(machine, step, transfer.stride).cells->bits * unit;
        for (uint64_t i = 0; i < shape->cells; i++) {
            Position at = position_of(shape, machine->invocation, i);
            Value element = {value_in(transfer.matrix, machine->invocation).cells + i,
                             shape->element};
            if (at.row < shape->rows)
                matrix_access_element(machine, step,
                                      layout == CooperativeMatrixLayoutRowMajorKHR
                                          ? at.row * stride + at.column * size
                                          : at.column * stride + at.row * size,
                                      element);
        }
    }
}

/* Arithmetic */

/* An element, widened once for all the products that it is in. */
typedef struct {
    union {
        double real;
        uint64_t whole;
    };
    Doubt doubt;
} Factor;

/* The NV instruction has no flags, and goes by the types. */
static bool is_signed(const Step *step, const Register *matrix, uint32_t flag)
{
    if (step->operation == OpCooperativeMatrixMulAddNV)
        return type_is(matrix->shape->type, T_SIGNED);
    return literal(step, COOPERATIVE_MATRIX_MUL_ADD_KHR_COOPERATIVE_MATRIX_OPERANDS) & flag;
}

static Factor widen(Cell cell, Scalar scalar, bool has_sign)
{
    if (scalar.kind == SCALAR_FLOAT)
        return (Factor){.real = decode_float(cell.bits, scalar), cell.doubt};
    return (Factor){.whole = has_sign ? (uint64_t)as_signed(cell.bits, scalar.width) : cell.bits,
                    cell.doubt};
}

/* Row by row. */
static const Factor *gather(Machine *machine, const Step *step, uint32_t index, uint32_t flag)
{
    const Register *matrix = operand_register(machine, step, index);
    const Shape *shape = matrix->shape;
    Factor *factors =
        arena_allocate(machine->run_arena, sizeof(Factor) * shape->rows * shape->columns);

    for (uint32_t row = 0; row < shape->rows; row++)
        for (uint32_t column = 0; column < shape->columns; column++)
            factors[row * shape->columns + column] =
                widen(*element_at(machine, matrix, row, column), shape->scalar,
                      is_signed(step, matrix, flag));
    machine->trace.cost += 2 * (uint64_t)shape->rows * shape->columns;
    return factors;
}

static Cell add_product(const Step *step, Factor sum, Factor start)
{
    Scalar scalar = step->result->shape->scalar;
    uint64_t bits = sum.whole + start.whole;

    if (scalar.kind == SCALAR_FLOAT)
        bits = encode_float(sum.real + start.real, scalar);
    else if (literal(step, COOPERATIVE_MATRIX_MUL_ADD_KHR_COOPERATIVE_MATRIX_OPERANDS) &
             CooperativeMatrixOperandsSaturatingAccumulationKHRMask)
        bits =
            saturating_sum(sum.whole, start.whole, scalar.width,
                           is_signed(step, step->result,
                                     CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask));
    return cell_of(low_bits(bits, scalar.width), sum.doubt | start.doubt);
}

static Factor inner_product(const Factor *row, const Factor *column, uint32_t length,
                            const Shape *result)
{
    double real = 0;
    uint64_t whole = 0;
    Doubt doubt = DEFINED;
    bool is_float = result->scalar.kind == SCALAR_FLOAT;

    for (const Factor *end = row + length; row != end;
         row++, column += row != end ? result->columns : 0) {
        real += is_float ? row->real * column->real : 0;
        whole += row->whole * column->whole;
        doubt |= row->doubt | column->doubt;
    }
    return is_float ? (Factor){.real = real, doubt} : (Factor){.whole = whole, doubt};
}

/* The order and precision of the sums are the device's choice. Here they are rounded once. */
static void multiply(Machine *machine, const Step *step, uint32_t inner)
{
    const Shape *shape = step->result->shape;
    const Factor *a = gather(machine, step, COOPERATIVE_MATRIX_MUL_ADD_KHR_A,
                             CooperativeMatrixOperandsMatrixASignedComponentsKHRMask);
    const Factor *b = gather(machine, step, COOPERATIVE_MATRIX_MUL_ADD_KHR_B,
                             CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask);
    const Factor *c = gather(machine, step, COOPERATIVE_MATRIX_MUL_ADD_KHR_C,
                             CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask);

    for (uint32_t i = 0; i < shape->rows * shape->columns; i++) {
        uint32_t row = i / shape->columns, column = i % shape->columns;
        Factor sum = inner_product(&a[(size_t)row * inner], &b[column], inner, shape);
        *element_at(machine, step->result, row, column) = add_product(step, sum, c[i]);
    }
    machine->trace.cost += (uint64_t)shape->rows * shape->columns * inner / 3;
}

/* Specialization can make the sizes disagree. */
void run_matrix_multiply(Machine *machine, const Step *step)
{
    const Shape *a = operand_register(machine, step, COOPERATIVE_MATRIX_MUL_ADD_KHR_A)->shape;
    const Shape *b = operand_register(machine, step, COOPERATIVE_MATRIX_MUL_ADD_KHR_B)->shape;
    const Shape *c = operand_register(machine, step, COOPERATIVE_MATRIX_MUL_ADD_KHR_C)->shape;
    const Shape *shape = step->result->shape;

    if (a->rows != shape->rows || a->columns != b->rows || b->columns != shape->columns ||
        c->rows != shape->rows || c->columns != shape->columns || a->holders != shape->holders ||
        b->holders != shape->holders || c->holders != shape->holders) {
        machine_stop(machine, ENDING_UNDEFINED, "has matrices whose sizes disagree");
        return;
    }
    if (!matrix_start(machine, step, shape))
        return;
    for (uint32_t i = 0; i < machine->active->count; i += shape->holders) {
        ArenaMark mark = arena_mark(machine->run_arena);
        machine->invocation = machine->active->items[i];
        multiply(machine, step, a->columns);
        arena_rewind(machine->run_arena, mark);
    }
}

static bool start_with_source(Machine *machine, const Step *step, const Register *source)
{
    if (source->shape->holders == step->result->shape->holders)
        return matrix_start(machine, step, source->shape);
    machine_stop(machine, ENDING_UNDEFINED, "has matrices whose scopes disagree");
    return false;
}

void run_matrix_transpose(Machine *machine, const Step *step)
{
    const Register *source =
        operand_register(machine, step, COOPERATIVE_MATRIX_TRANSPOSE_NV_MATRIX);
    const Shape *shape = step->result->shape;

    if (!start_with_source(machine, step, source))
        return;
    for_each_in_batch (machine, batch_of(machine, false)) {
        for (uint64_t i = 0; i < shape->cells; i++) {
            Position at = position_of(shape, machine->invocation, i);
            result_of(machine, step).cells[i] = *element_at(machine, source, at.column, at.row);
        }
    }
}

/* Callbacks */

Callback callback_create(Machine *machine, Id function)
{
    const Inst *inst = ir_def(machine->module, function);
    Callback callback = {ir_function_of(inst)};
    const Shape *returned = machine->shapes.by_id[inst->type->id];

    ir_require(machine->module, callback.function);
    callback.result = register_create(
        machine->run_arena, shape_fits_value(returned) ? returned : machine->registers->shape);
    ir_for_each_parameter (parameter, callback.function)
        vec_push(machine->run_arena, &callback.parameters, &machine->registers[parameter->id]);
    return callback;
}

Value callback_argument(Machine *machine, Callback *callback, uint32_t index)
{
    if (index >= callback->parameters.count || !callback->parameters.items[index]->common)
        return value_in(register_create(machine->run_arena, machine->registers->shape), 0);
    Register *parameter = callback->parameters.items[index];

    members_add(&callback->callers, machine->invocation);
    register_write(machine, parameter, false);
    parameter->origin = (Origin){0};
    machine->trace.cost++;
    return value_in(parameter, machine->invocation);
}

Batch callback_run(Machine *machine, Callback *callback)
{
    const Group *all = machine->active, *callers = group_of(&machine->groups, &callback->callers);

    callback->callers = (Members){0};
    if (!callers || machine->trace.ending != ENDING_FINISHED)
        return (Batch){0};
    machine->active = callers;
    control_call(machine, callback->function, callback->result);
    machine->active = callers;
    register_read(machine, callback->result);

    Batch batch = batch_of(machine, false);
    machine->active = all;
    return batch;
}

/* The function takes a row and a column, and then the instruction's other operands. Of a matrix it
 * gets the one element. */
static void pass_element(Machine *machine, const Step *step, Callback *callback, uint64_t cell,
                         Position at)
{
    uint32_t index = 0;

    set_lane(callback_argument(machine, callback, index++), 0, at.row, DEFINED);
    set_lane(callback_argument(machine, callback, index++), 0, at.column, DEFINED);
    for (uint32_t i = 0; i < step->operands.count; i++) {
        Value value = operand(machine, step, i);
        if (value.shape->kind == SHAPE_COOPERATIVE)
            *callback_argument(machine, callback, index++).cells = lane(value, cell);
        else if (i != COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT_FUNC)
            copy_value(callback_argument(machine, callback, index++), value);
    }
}

static void collect_results(Machine *machine, const Step *step, Callback *callback, uint64_t cell)
{
    for_each_in_batch (machine, callback_run(machine, callback))
        result_of(machine, step).cells[cell] =
            *value_in(callback->result, machine->invocation).cells;
}

void run_matrix_per_element(Machine *machine, const Step *step)
{
    Callback callback =
        callback_create(machine, literal(step, COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT_FUNC));
    const Shape *shape = step->result->shape;

    if (!matrix_start(machine, step, shape))
        return;
    for (uint64_t i = 0; i < shape->cells && machine->next; i++) {
        for_each_in_batch (machine, batch_of(machine, false)) {
            Position at = position_of(shape, machine->invocation, i);
            if (at.row < shape->rows)
                pass_element(machine, step, &callback, i, at);
        }
        collect_results(machine, step, &callback, i);
    }
}

/* The elements that are combined into one: a row, a column, all, or a square of four. */
typedef struct {
    uint32_t rows, columns;
} Window;

static Cell term_of(const Machine *machine, const Step *step, Window window, uint64_t cell,
                    uint32_t term)
{
    Position at = position_of(step->result->shape, machine->invocation, cell);

    return *element_at(machine,
                       operand_register(machine, step, COOPERATIVE_MATRIX_REDUCE_EXT_MATRIX),
                       at.row * window.rows + term / window.columns,
                       at.column * window.columns + term % window.columns);
}

void run_matrix_reduce(Machine *machine, const Step *step)
{
    const Register *source = operand_register(machine, step, COOPERATIVE_MATRIX_REDUCE_EXT_MATRIX);
    Callback callback =
        callback_create(machine, literal(step, COOPERATIVE_MATRIX_REDUCE_EXT_COMBINE_FUNC));
    uint32_t mode = literal(step, COOPERATIVE_MATRIX_REDUCE_EXT_REDUCE);
    uint32_t least = mode & CooperativeMatrixReduce2x2Mask ? 2 : 1;
    Window window = {mode & CooperativeMatrixReduceColumnMask ? source->shape->rows : least,
                     mode & CooperativeMatrixReduceRowMask ? source->shape->columns : least};

    if (!start_with_source(machine, step, source))
        return;
    for (uint64_t i = 0; i < step->result->shape->cells; i++) {
        for_each_in_batch (machine, batch_of(machine, false))
            result_of(machine, step).cells[i] = term_of(machine, step, window, i, 0);
        for (uint32_t term = 1; term < window.rows * window.columns && machine->next; term++) {
            for_each_in_batch (machine, batch_of(machine, false)) {
                *callback_argument(machine, &callback, ARGUMENT_1).cells =
                    result_of(machine, step).cells[i];
                *callback_argument(machine, &callback, ARGUMENT_2).cells =
                    term_of(machine, step, window, i, term);
            }
            collect_results(machine, step, &callback, i);
        }
    }
}
