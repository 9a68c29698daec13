/* Instructions that involve what is not modelled: textures, rays, primitives and the unfamiliar.
 *
 * A query gives a made-up result that depends on all of its operands, and on nothing else. An
 * effect also goes into the trace. Neither needs to know the instruction, so new ones work
 * unchanged. */
#include "exec/machine.h"

/* A digest of operands. */
typedef struct {
    uint64_t hash;
    Doubt doubt;
} Question;

static bool is_id_operand(const Step *step, uint32_t index)
{
    return kind_is_id(step->inst->kinds[step->inst->count - step->operands.count + index]);
}

/* Optimizers turn an Offset that they find constant into a ConstOffset. */
static uint32_t canonical_literal(const Step *step, uint32_t index)
{
    uint32_t word = literal(step, index);

    if (step->inst->kinds[index] == KindImageOperands && (word & ImageOperandsOffsetMask))
        return (word & ~(uint32_t)ImageOperandsOffsetMask) | ImageOperandsConstOffsetMask;
    return word;
}

static bool is_pointer(Value value)
{
    return type_is_pointer(value.shape->type);
}

/* SPV_NV_ray_tracing gives the location of a payload in place of a pointer to it. */
static Value effective_operand(const Machine *machine, const Step *step, uint32_t index)
{
    Value value = operand(machine, step, index);
    StorageClass storage = step->operation == OpExecuteCallableNV ? StorageClassCallableDataKHR
                                                                  : StorageClassRayPayloadKHR;

    if ((step->operation != OpTraceNV && step->operation != OpExecuteCallableNV) ||
        index + 1 < step->operands.count)
        return value;
    uint64_t key = map_pair_key(storage, (uint32_t)value.cells->bits);
    return value_in(&machine->registers[map_get(&machine->payloads, key).number], 0);
}

/* A pointer stands for what it points to. */
static Value contents_of(Machine *machine, Value value)
{
    if (!is_pointer(value))
        return value;
    Value contents = memory_temporary(machine, value.shape);
    memory_load(machine, *value.cells, contents, BY_ONE);
    return contents;
}

static Cell canonical_cell(Value value, uint64_t index)
{
    Cell cell = value.cells[index];

    cell.bits = canonical_bits(cell.bits, shape_scalar_at(value.shape, index));
    return cell;
}

static void add_value(Machine *machine, Question *question, Value value)
{
    for (uint64_t i = 0; i < value.shape->cells; i++) {
        Cell cell = canonical_cell(value, i);
        question->hash = mix(question->hash + cell.space, cell.bits);
        question->doubt |= cell.doubt;
    }
    machine->trace.cost += value.shape->cells;
}

/* What an effect's pointers point to is left out: it may be room for the answer, and undefined. */
static Question question_of(Machine *machine, const Step *step, bool follows_pointers)
{
    Question question = {step->operation};

    for (uint32_t i = 0; i < step->operands.count; i++) {
        if (!is_id_operand(step, i)) {
            question.hash = mix(question.hash, canonical_literal(step, i));
            continue;
        }
        Value value = operand(machine, step, i);
        if (is_pointer(value) && !follows_pointers)
            continue;
        add_value(machine, &question, contents_of(machine, value));
    }
    return question;
}

static void answer(Machine *machine, Question question, Value value)
{
    for (uint64_t i = 0; i < value.shape->cells; i++)
        value.cells[i] = cell_of(world_invent_texel(machine->launch.world, question.hash, i,
                                                    shape_scalar_at(value.shape, i)),
                                 question.doubt);
    machine->trace.cost += MEMORY_COST * value.shape->cells;
}

static void answer_result(Machine *machine, const Step *step, Question question)
{
    answer(machine, question, result_of(machine, step));
    step->result->origin.sources = MADE_UP_SOURCE;
}

static void answer_through(Machine *machine, Question question, Value pointer)
{
    Value contents = memory_temporary(machine, pointer.shape);

    answer(machine, question, contents);
    memory_store(machine, *pointer.cells, contents, BY_ONE, MADE_UP_SOURCE);
}

/* The current invocation's. */
static uint64_t *image_write_count(Machine *machine, const Step *step)
{
    uint64_t image = operand(machine, step, IMAGE_WRITE_IMAGE).cells->bits;

    return &map_at(machine->run_arena, &machine->tallies, map_key(mix(image, machine->invocation)))
                ->number;
}

void run_query(Machine *machine, const Step *step)
{
    for_each_invocation (machine, step) {
        Question question = question_of(machine, step, true);
        if (step->operation == OpImageRead || step->operation == OpImageSparseRead)
            question.hash = mix(question.hash, *image_write_count(machine, step));
        answer_result(machine, step, question);
    }
    register_unify(machine, step->result);
}

/* The level of detail comes from the coordinates of the whole quad. */
void run_sample(Machine *machine, const Step *step)
{
    const Register *coordinates =
        operand_register(machine, step, IMAGE_SAMPLE_IMPLICIT_LOD_COORDINATE);

    for_each_invocation (machine, step) {
        Question question = question_of(machine, step, true);
        if (machine->width > 1 && !quad_is_whole(machine))
            question.doubt |= UNDEFINED;
        else if (machine->width > 1)
            for (uint32_t i = 1; i < QUAD_SIZE; i++)
                add_value(machine, &question, value_in(coordinates, machine->invocation ^ i));
        answer_result(machine, step, question);
    }
}

/* It depends on who is there, and on the operands of all of them. */
void run_subgroup_query(Machine *machine, const Step *step)
{
    uint32_t size = machine->shapes.subgroup_size;
    Question questions[MOST_INVOCATIONS / QUAD_SIZE] = {0};

    for_each_invocation (machine, step) {
        Question own = question_of(machine, step, true),
                 *all = &questions[machine->invocation / size];
        all->hash = mix(all->hash + machine->invocation, own.hash);
        all->doubt |= own.doubt | (machine->convergence == MAY_BE_APART);
    }
    for_each_in_batch (machine, batch_of(machine, false))
        answer_result(machine, step, questions[machine->invocation / size]);
}

void run_size_query(Machine *machine, const Step *step)
{
    for_each_distinct (machine, step) {
        Value result = result_of(machine, step);
        Question question = question_of(machine, step, true);
        for (uint64_t i = 0; i < step->result->shape->cells; i++)
            set_lane(result, i, world_invent_size(machine->launch.world, mix(question.hash, i)),
                     question.doubt);
    }
}

/* A ray query's variable holds a digest of all that was done to it. */
void run_ray_query(Machine *machine, const Step *step)
{
    for_each_invocation (machine, step) {
        Question question = question_of(machine, step, step->operation != OpRayQueryInitializeKHR);
        answer_through(machine, question, operand(machine, step, RAY_QUERY_PROCEED_KHR_RAY_QUERY));
        answer_result(machine, step, question);
    }
}

void record_event(Machine *machine, const Step *step, uint32_t first, uint32_t end)
{
    Events *events = &machine->trace.events;
    Event event = {.opcode = step->inst->opcode, .invocation = (uint16_t)machine->invocation};

    if (machine->invocations[machine->invocation].is_helper)
        return;
    vec_push(machine->run_arena, events, event);
    for (uint32_t i = first; i < end; i++) {
        Cell number = {canonical_literal(step, i)};
        Value value = is_id_operand(step, i)
                          ? contents_of(machine, effective_operand(machine, step, i))
                          : (Value){&number, &word_shape};
        event.operand = (uint16_t)(i + 1);
        for (event.component = 0; event.component < value.shape->cells; event.component++) {
            event.scalar = shape_scalar_at(value.shape, event.component);
            event.value = canonical_cell(value, event.component);
            vec_push(machine->run_arena, events, event);
        }
        machine->trace.cost += MEMORY_COST * (value.shape->cells + 1);
    }
}

void run_image_write(Machine *machine, const Step *step)
{
    for_each_invocation (machine, step) {
        record_event(machine, step, 0, step->operands.count);
        *image_write_count(machine, step) += !machine->invocations[machine->invocation].is_helper;
    }
}

static void take_effect(Machine *machine, const Step *step)
{
    Invocation *invocation = &machine->invocations[machine->invocation];
    Question question = question_of(machine, step, false);

    record_event(machine, step, 0, step->operands.count);
    invocation->occasions++;
    invocation->vertices +=
        step->operation == OpEmitVertex || step->operation == OpEmitStreamVertex;
    if (opcode_is(step->operation, FAMILY_TERMINATOR))
        return;

    question.hash = mix(question.hash, invocation->occasions);
    answer_result(machine, step, question);
    for (uint32_t i = 0; i < step->operands.count; i++)
        if (is_id_operand(step, i) && is_pointer(effective_operand(machine, step, i)))
            answer_through(machine, question, effective_operand(machine, step, i));
}

void run_effect(Machine *machine, const Step *step)
{
    if (step->operation == OpEmitMeshTasksEXT)
        storage_pass_workgroup_barrier(&machine->storage);
    for_each_invocation (machine, step)
        take_effect(machine, step);
}
