/* Tensor layouts and views, which say where in memory each element of a cooperative matrix is. */
#include "exec/ops/cooperative.h"

enum { MOST_DIMENSIONS = 5 };

/* The cells of either. A view keeps its clipping where a layout has its offsets. */
typedef struct {
    uint32_t sizes[MOST_DIMENSIONS], strides[MOST_DIMENSIONS], block_sizes[MOST_DIMENSIONS];
    uint32_t offsets[MOST_DIMENSIONS], spans[MOST_DIMENSIONS];
    uint32_t clamp_value;
} State;

typedef union {
    State state;
    uint32_t words[TENSOR_STATE_WORDS];
} StateWords;

_Static_assert(sizeof(State) == sizeof(uint32_t[TENSOR_STATE_WORDS]), "each word is a cell");

enum { CLIP_ROWS, CLIP_COLUMNS };

static State state_of(Value value)
{
    StateWords both;

    for (uint32_t i = 0; i < TENSOR_STATE_WORDS; i++)
        both.words[i] = (uint32_t)lane(value, i).bits;
    return both.state;
}

static uint32_t type_parameter(const Machine *machine, const Shape *shape, uint32_t index)
{
    return (uint32_t)machine->registers[ir_word(shape->type, index)].cells->bits;
}

static uint32_t dimensions_of(const Machine *machine, const Shape *shape)
{
    return MAX(MIN(type_parameter(machine, shape, TYPE_TENSOR_LAYOUT_NV_DIM), MOST_DIMENSIONS), 1);
}

static void pack_strides(State *state, uint32_t dimensions)
{
    state->strides[dimensions - 1] = 1;
    for (uint32_t i = dimensions - 1; i > 0; i--) {
        uint32_t block = MAX(state->block_sizes[i], 1);
        state->strides[i - 1] = state->strides[i] * ((state->sizes[i] + block - 1) / block);
    }
}

/* Number `index` of those that follow the old state. */
static void apply_number(State *state, uint32_t operation, uint32_t index, uint32_t number)
{
    uint32_t dimension = index % MOST_DIMENSIONS, pair = index / 2 % MOST_DIMENSIONS;

    switch (operation) {
    case OpTensorLayoutSetBlockSizeNV: state->block_sizes[dimension] = number; break;
    case OpTensorLayoutSetDimensionNV:
        state->sizes[dimension] = state->spans[dimension] = number;
        state->offsets[dimension] = 0;
        break;
    case OpTensorViewSetDimensionNV: state->sizes[dimension] = number; break;
    case OpTensorLayoutSetClampValueNV: state->clamp_value = number; break;
    case OpTensorLayoutSliceNV:
        number += index % 2 ? 0 : state->offsets[pair];
        (index % 2 ? state->spans : state->offsets)[pair] = number;
        break;
    case OpTensorViewSetClipNV: (index % 2 ? state->spans : state->offsets)[pair] = number; break;
    default: state->strides[dimension] = number;
    }
}

void run_tensor_state(Machine *machine, const Step *step)
{
    uint32_t operation = step->operation, span = operation == OpCreateTensorViewNV ? UINT32_MAX : 0;

    for_each_distinct (machine, step) {
        Value old = operand(machine, step, TENSOR_LAYOUT_SLICE_NV_TENSOR_LAYOUT);
        StateWords next = {{.block_sizes = {1, 1, 1, 1, 1}, .spans = {span, span}}};
        Doubt doubt = doubt_of(old);
        if (step->operands.count)
            next.state = state_of(old);
        for (uint32_t i = TENSOR_LAYOUT_SLICE_NV_OPERANDS; i < step->operands.count; i++) {
            Cell number = *operand(machine, step, i).cells;
            apply_number(&next.state, operation, i - TENSOR_LAYOUT_SLICE_NV_OPERANDS,
                         (uint32_t)number.bits);
            doubt |= number.doubt;
        }
        if (operation == OpTensorLayoutSetDimensionNV || operation == OpTensorViewSetDimensionNV)
            pack_strides(&next.state, dimensions_of(machine, step->result->shape));
        for (uint32_t i = 0; i < TENSOR_STATE_WORDS; i++)
            set_lane(result_of(machine, step), i, next.words[i], doubt);
    }
}

/* One load or store. Its operands are the same in all who hold the matrix. */
typedef struct {
    const Step *step;
    const Register *matrix;
    Register *layout_operand, *view_operand; /* the second may be null */
    State layout, view;
    uint32_t dimensions;
    Id decoder; /* or 0 */
} Tensor;

typedef enum { ELEMENT_IN_MEMORY, ELEMENT_CLIPPED, ELEMENT_CLAMPED, ELEMENT_UNDEFINED } ElementKind;

typedef struct {
    ElementKind kind;
    uint32_t index;
    uint32_t block[MOST_DIMENSIONS], in_block[MOST_DIMENSIONS];
} Element;

/* From a position in the view to one in the layout's span, both counted through. */
static uint32_t through_view(const Machine *machine, const Tensor *tensor, uint32_t index)
{
    const Shape *shape = tensor->view_operand->shape;
    uint32_t dimensions = dimensions_of(machine, shape), result = 0;
    State view = tensor->view;

    if (!type_parameter(machine, shape, TYPE_TENSOR_VIEW_NV_HAS_DIMENSIONS)) {
        memcpy(view.sizes, tensor->layout.spans, sizeof view.sizes);
        pack_strides(&view, dimensions);
    }
    for (uint32_t i = dimensions; i-- > 0;) {
        uint32_t dimension = type_parameter(machine, shape, TYPE_TENSOR_VIEW_NV_P + i) % dimensions;
        uint32_t size = MAX(view.sizes[dimension], 1);
        result += index % size * view.strides[dimension];
        index /= size;
    }
    return result;
}

/* Brings a coordinate that is outside of [0, size) into it. */
static ElementKind clamp(uint32_t mode, int64_t *coordinate, int64_t size)
{
    int64_t period = mode == TensorClampModeRepeat ? size : MAX(2 * size - 2, 1);

    if (mode == TensorClampModeConstant)
        return ELEMENT_CLAMPED;
    if (mode == TensorClampModeUndefined || size == 0)
        return ELEMENT_UNDEFINED;
    int64_t wrapped = (*coordinate % period + period) % period;
    if (mode == TensorClampModeClampToEdge)
        *coordinate = *coordinate < 0 ? 0 : size - 1;
    else
        *coordinate = wrapped < size ? wrapped : period - wrapped;
    return ELEMENT_IN_MEMORY;
}

static Element through_layout(const Machine *machine, const Tensor *tensor, uint32_t index)
{
    const State *layout = &tensor->layout;
    uint32_t mode =
        type_parameter(machine, tensor->layout_operand->shape, TYPE_TENSOR_LAYOUT_NV_CLAMP_MODE);
    Element element = {ELEMENT_IN_MEMORY};

    if (mode != TensorClampModeUndefined &&
        tensor->step->operation == OpCooperativeMatrixStoreTensorNV)
        mode = TensorClampModeConstant;
    for (uint32_t i = tensor->dimensions; i-- > 0 && element.kind == ELEMENT_IN_MEMORY;) {
        if (!layout->spans[i] || !layout->block_sizes[i])
            return (Element){ELEMENT_UNDEFINED};
        int64_t coordinate = as_signed(index % layout->spans[i] + layout->offsets[i], 32);
        index /= layout->spans[i];
        if (coordinate < 0 || coordinate >= layout->sizes[i])
            element.kind = clamp(mode, &coordinate, layout->sizes[i]);
        element.block[i] = (uint32_t)coordinate / layout->block_sizes[i];
        element.in_block[i] = (uint32_t)coordinate % layout->block_sizes[i];
        element.index += element.block[i] * layout->strides[i];
    }
    return element;
}

static Element find_element(const Machine *machine, const Tensor *tensor, Position at)
{
    const Shape *shape = tensor->matrix->shape;
    const State *view = &tensor->view;
    uint32_t row = at.row - view->offsets[CLIP_ROWS],
             column = at.column - view->offsets[CLIP_COLUMNS];

    if (at.row >= shape->rows)
        return (Element){ELEMENT_CLIPPED};
    if (!tensor->view_operand)
        return through_layout(machine, tensor, at.row * shape->columns + at.column);
    if (row >= view->spans[CLIP_ROWS] || column >= view->spans[CLIP_COLUMNS] ||
        at.row < view->offsets[CLIP_ROWS] || at.column < view->offsets[CLIP_COLUMNS])
        return (Element){ELEMENT_CLIPPED};
    uint32_t width = MIN(shape->columns, view->spans[CLIP_COLUMNS]);
    return through_layout(machine, tensor, through_view(machine, tensor, row * width + column));
}

/* A device may use either of two decoders, so the seed chooses. */
static Id choose_decoder(const Machine *machine, const Tensor *tensor, Id scalar, Id vector)
{
    uint64_t lanes = machine->shapes.by_id[ir_def(machine->module, vector)->type->id]->cells;

    return vector && machine->launch.world->data_seed % 2 &&
                   tensor->layout.block_sizes[tensor->dimensions - 1] % MAX(lanes, 1) == 0
               ? vector
               : scalar;
}

static Tensor open_tensor(const Machine *machine, const Step *step, const Register *matrix)
{
    Tensor tensor = {
        step, matrix,
        operand_register(machine, step, COOPERATIVE_MATRIX_LOAD_TENSOR_NV_TENSOR_LAYOUT)};
    uint32_t next = COOPERATIVE_MATRIX_LOAD_TENSOR_NV_PARAMETERS;

    while (next < step->operands.count && step->inst->kinds[next] != KindTensorAddressingOperands)
        next++;
    uint32_t mask = literal(step, next++);
    tensor.dimensions = dimensions_of(machine, tensor.layout_operand->shape);
    tensor.layout = state_of(value_in(tensor.layout_operand, machine->invocation));
    if (mask & TensorAddressingOperandsTensorViewMask) {
        tensor.view_operand = operand_register(machine, step, next++);
        tensor.view = state_of(value_in(tensor.view_operand, machine->invocation));
    }
    tensor.decoder = choose_decoder(machine, &tensor, literal(step, next), literal(step, next + 1));
    return tensor;
}

/* A decoder takes a pointer to the block, its coordinates, and those within it. One that gives a
 * vector starts at a multiple of that. Returns the lane that is wanted. */
static uint32_t pass_block(Machine *machine, const Tensor *tensor, Callback *decoder,
                           Element element)
{
    Value pointer = callback_argument(machine, decoder, ARGUMENT_1);
    Extent block = layout_extent(machine->shapes.layout, pointee_of(machine, pointer.shape)->type,
                                 (MatrixLayout){0}, ALIGN_SCALAR);
    uint32_t alignment = MAX(block.alignment, 1), *last = &element.in_block[tensor->dimensions - 1];
    uint32_t wanted = *last % (uint32_t)MAX(decoder->result->shape->cells, 1);

    *last -= wanted;
    *pointer.cells =
        *operand(machine, tensor->step, COOPERATIVE_MATRIX_LOAD_TENSOR_NV_POINTER).cells;
    pointer.cells->bits += element.index * ((block.size + alignment - 1) / alignment * alignment);
    for (uint32_t i = 0; i < tensor->dimensions; i++) {
        set_lane(callback_argument(machine, decoder, ARGUMENT_2), i, element.block[i], DEFINED);
        set_lane(callback_argument(machine, decoder, ARGUMENT_3), i, element.in_block[i], DEFINED);
    }
    return wanted;
}

static void access_element(Machine *machine, const Tensor *tensor, uint64_t cell, Element element)
{
    const Step *step = tensor->step;
    Value own = {value_in(tensor->matrix, machine->invocation).cells + cell,
                 tensor->matrix->shape->element};

    if (element.kind == ELEMENT_UNDEFINED || tensor->layout_operand->cells->doubt)
        machine_blame(machine, "goes outside its tensor", tensor->layout_operand, 0, 1);
    else if (element.kind == ELEMENT_IN_MEMORY)
        matrix_access_element(machine, step, element.index * own.shape->bytes, own);
    else if (step->operation == OpCooperativeMatrixStoreTensorNV)
        return;
    else if (element.kind == ELEMENT_CLAMPED)
        set_lane(own, 0, tensor->layout.clamp_value, DEFINED);
    else
        *own.cells = lane(operand(machine, step, COOPERATIVE_MATRIX_LOAD_TENSOR_NV_OBJECT), cell);
}

static void access_share(Machine *machine, const Tensor *tensor)
{
    const Shape *shape = tensor->matrix->shape;
    Callback decoder = tensor->decoder ? callback_create(machine, tensor->decoder) : (Callback){0};
    uint8_t wanted[MOST_INVOCATIONS] = {0};

    for (uint64_t i = 0; i < shape->cells && machine->next; i++) {
        for_each_in_batch (machine, batch_of(machine, false)) {
            Element element =
                find_element(machine, tensor, position_of(shape, machine->invocation, i));
            if (tensor->decoder && element.kind == ELEMENT_IN_MEMORY)
                wanted[machine->invocation] =
                    (uint8_t)pass_block(machine, tensor, &decoder, element);
            else
                access_element(machine, tensor, i, element);
            machine->trace.cost += 2 * MEMORY_COST;
        }
        for_each_in_batch (machine, callback_run(machine, &decoder))
            value_in(tensor->matrix, machine->invocation).cells[i] =
                lane(value_in(decoder.result, machine->invocation), wanted[machine->invocation]);
    }
}

void run_tensor_access(Machine *machine, const Step *step)
{
    const Register *matrix =
        step->operation == OpCooperativeMatrixLoadTensorNV
            ? step->result
            : operand_register(machine, step, COOPERATIVE_MATRIX_STORE_TENSOR_NV_OBJECT);
    const Group *all = machine->active;

    if (!matrix_start(machine, step, matrix->shape))
        return;
    for (uint32_t first = 0; first < all->count; first += matrix->shape->holders) {
        Members holders = {0};
        for (uint32_t i = 0; i < matrix->shape->holders; i++)
            members_add(&holders, all->items[first + i]);
        machine->active = group_of(&machine->groups, &holders);
        machine->invocation = all->items[first];
        Tensor tensor = open_tensor(machine, step, matrix);
        access_share(machine, &tensor);
    }
    machine->active = all;
}
