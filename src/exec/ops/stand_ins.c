/* Instructions that involve more than one invocation and its memory: textures, derivatives,
 * subgroups, rays, barriers, primitives.
 *
 * A query gives a made-up result that depends on all of its operands, and on nothing else. An
 * effect also goes into the trace. Neither needs to know the instruction, so new ones work
 * unchanged. */
#include "exec/machine.h"

/* A digest of operands. */
typedef struct {
    uint64_t hash;
    bool is_undefined;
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
    return machine->values
        [map_get(&machine->payloads, map_pair_key(storage, (uint32_t)value.cells->bits)).number];
}

/* A pointer stands for what it points to. */
static Value contents_of(Machine *machine, Value value)
{
    if (!is_pointer(value))
        return value;
    Value contents = memory_temporary(machine, value);
    memory_load(machine, *value.cells, contents);
    return contents;
}

static Cell canonical_cell(Value value, uint64_t index)
{
    Cell cell = value.cells[index];

    cell.bits = canonical_bits(cell.bits, shape_scalar_at(value.shape, index));
    return cell;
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
        value = contents_of(machine, value);
        for (uint64_t k = 0; k < value.shape->cells; k++) {
            Cell cell = canonical_cell(value, k);
            question.hash = mix(question.hash + cell.space, cell.bits);
            question.is_undefined |= cell.is_undefined;
        }
        machine->trace.steps += value.shape->cells / 4;
    }
    return question;
}

static void answer(const Machine *machine, Question question, Value value)
{
    for (uint64_t i = 0; i < value.shape->cells; i++) {
        Scalar scalar = shape_scalar_at(value.shape, i);
        value.cells[i] = cell_of(world_invent(machine->world, mix(question.hash, i), scalar),
                                 question.is_undefined);
    }
}

static void answer_through(Machine *machine, Question question, Value pointer)
{
    Value contents = memory_temporary(machine, pointer);

    answer(machine, question, contents);
    memory_store(machine, *pointer.cells, contents);
}

static uint64_t *image_write_count(Machine *machine, const Step *step)
{
    uint64_t image = operand(machine, step, 0).cells->bits;

    return &map_at(machine->run_arena, &machine->image_writes, image >> 1)->number;
}

void run_query(Machine *machine, const Step *step)
{
    Question question = question_of(machine, step, true);

    if (step->operation == OpImageRead || step->operation == OpImageSparseRead)
        question.hash = mix(question.hash, *image_write_count(machine, step));
    answer(machine, question, step->result);
}

void run_size_query(Machine *machine, const Step *step)
{
    Question question = question_of(machine, step, true);

    for (uint64_t i = 0; i < step->result.shape->cells; i++)
        set_lane(step->result, i, world_invent_size(machine->world, mix(question.hash, i)),
                 question.is_undefined);
}

/* A ray query's variable holds a digest of all that was done to it. */
void run_ray_query(Machine *machine, const Step *step)
{
    Question question = question_of(machine, step, step->operation != OpRayQueryInitializeKHR);

    answer_through(machine, question, operand(machine, step, 0));
    answer(machine, question, step->result);
}

void record_event(Machine *machine, const Step *step, uint32_t first, uint32_t end)
{
    Trace *trace = &machine->trace;
    uint32_t opcode = step->inst->opcode;

    vec_push(machine->run_arena, &trace->events, (Event){opcode});
    for (uint32_t i = first; i < end; i++) {
        if (!is_id_operand(step, i)) {
            vec_push(machine->run_arena, &trace->events,
                     (Event){opcode, i + 1, 0, {SCALAR_INT, 32}, {canonical_literal(step, i)}});
            continue;
        }
        Value value = contents_of(machine, effective_operand(machine, step, i));
        for (uint32_t k = 0; k < value.shape->cells; k++)
            vec_push(machine->run_arena, &trace->events,
                     (Event){opcode, i + 1, k, shape_scalar_at(value.shape, k),
                             canonical_cell(value, k)});
        trace->steps += value.shape->cells;
    }
}

void run_image_write(Machine *machine, const Step *step)
{
    record_event(machine, step, 0, step->operands.count);
    ++*image_write_count(machine, step);
}

void run_effect(Machine *machine, const Step *step)
{
    Question question = question_of(machine, step, false);

    record_event(machine, step, 0, step->operands.count);
    memory_show_writes(machine);
    if (step->operation == OpControlBarrier)
        memory_pass_barrier(machine);
    if (step->operation == OpEmitVertex || step->operation == OpEmitStreamVertex) {
        memory_show_outputs(machine);
        machine->memory.vertices++;
    }
    if (opcode_is(step->operation, FAMILY_TERMINATOR))
        return;

    question.hash = mix(question.hash, machine->memory.occasions);
    answer(machine, question, step->result);
    for (uint32_t i = 0; i < step->operands.count; i++)
        if (is_id_operand(step, i) && is_pointer(effective_operand(machine, step, i)))
            answer_through(machine, question, effective_operand(machine, step, i));
}
