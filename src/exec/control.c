/* A run from start to end: branches, phis and calls. */
#include "exec/machine.h"

/* How many cells count as one more step. */
enum { CELLS_PER_STEP = 4 };

void machine_stop(Machine *machine, Ending ending, const char *reason)
{
    machine->next = NULL;
    if (machine->trace.ending == ENDING_FINISHED) {
        machine->trace.ending = ending;
        machine->trace.reason = reason;
    }
}

void run_unsupported(Machine *machine, const Step *step)
{
    (void)step;
    machine_stop(machine, ENDING_UNSUPPORTED, "needs what the interpreter lacks");
}

void run_unreachable(Machine *machine, const Step *step)
{
    (void)step;
    machine_stop(machine, ENDING_UNDEFINED, "ends");
}

static void enter_block(Machine *machine, Id label)
{
    machine->next = &machine->steps.items[machine->first_steps[label]];
    if (machine->last_visits[label] != machine->run_number) {
        machine->last_visits[label] = machine->run_number;
        vec_push(machine->run_arena, &machine->trace.blocks, label);
    }
}

static Value incoming_value(const Step *phi)
{
    return (Value){phi->result.cells + phi->result.shape->cells, phi->result.shape};
}

/* Phis may read each other, so all take their incoming values before any shows its own. */
static void jump(Machine *machine, const Step *branch, Id label)
{
    Id from = branch->inst->block->label->id;

    enter_block(machine, label);
    for (const Step *phi = machine->next; phi->run == run_phi; phi++) {
        uint32_t pair = 0;
        while (pair + 2 < phi->operands.count && literal(phi, pair + 1) != from)
            pair += 2;
        copy_value(incoming_value(phi), operand(machine, phi, pair));
        machine->trace.steps += pair / 32;
    }
}

void run_phi(Machine *machine, const Step *step)
{
    (void)machine;
    copy_value(step->result, incoming_value(step));
}

void run_branch(Machine *machine, const Step *step)
{
    jump(machine, step, literal(step, 0));
}

static void branch_on(Machine *machine, const Step *step, Cell condition, Id label)
{
    if (condition.is_undefined)
        machine_stop(machine, ENDING_UNDEFINED, "branches on an undefined value");
    else
        jump(machine, step, label);
}

void run_conditional(Machine *machine, const Step *step)
{
    Cell condition = *operand(machine, step, 0).cells;

    branch_on(machine, step, condition, literal(step, condition.bits ? 1 : 2));
}

void run_switch(Machine *machine, const Step *step)
{
    enum { SELECTOR, DEFAULT, FIRST_CASE };
    Value selector = operand(machine, step, SELECTOR);
    uint32_t width = selector.shape->scalar.width, words = width > 32 ? 2 : 1;
    Id label = literal(step, DEFAULT);

    for (uint32_t i = FIRST_CASE; i + words < step->operands.count; i += words + 1)
        if (low_bits((uint64_t)literal(step, i + 1) << 32 | literal(step, i), width) ==
            selector.cells->bits)
            label = literal(step, i + words);
    machine->trace.steps += step->operands.count / 32;
    branch_on(machine, step, *selector.cells, label);
}

static void enter_function(Machine *machine, const Function *function)
{
    const CallNode *node = &ir_call_graph(machine->module)->nodes[function->index];

    if (!function->first_block)
        machine_stop(machine, ENDING_UNSUPPORTED, "calls an imported function");
    else if (node->reaches_cycle)
        machine_stop(machine, ENDING_UNSUPPORTED, "may recurse");
    else
        enter_block(machine, function->first_block->label->id);
}

void run_call(Machine *machine, const Step *step)
{
    const Function *callee = ir_operand_function(machine->module, step->inst, 0);
    uint32_t argument = 1;

    ir_for_each_parameter (parameter, callee) {
        copy_value(machine->values[parameter->id], operand(machine, step, argument++));
        machine->trace.steps += machine->values[parameter->id].shape->cells / CELLS_PER_STEP;
    }
    vec_push(machine->run_arena, &machine->calls, step);
    enter_function(machine, callee);
}

void run_return(Machine *machine, const Step *step)
{
    if (machine->calls.count == 0) {
        memory_show_writes(machine);
        memory_show_outputs(machine);
        machine->next = NULL;
        return;
    }
    const Step *call = vec_pop(&machine->calls);
    copy_value(call->result, operand(machine, step, 0));
    machine->next = call + 1;
}

/* A discard, or the end of a ray or a task. Outputs are lost. Demotion ends the run too, because a
 * helper invocation does nothing that can be seen. */
void run_exit(Machine *machine, const Step *step)
{
    run_effect(machine, step);
    machine->next = NULL;
}

static void execute(Machine *machine, const Step *step)
{
    machine->trace.last = step->inst;
    machine->trace.steps += 1 + step->result.shape->cells / CELLS_PER_STEP;
    step->run(machine, step);
}

/* Only the entry point's own outputs get their initializers, since only those are seen. */
static void initialize_variables(Machine *machine, const EntryPoint *entry)
{
    for (uint32_t i = 0; i < machine->global_variables.count; i++)
        execute(machine, &machine->global_variables.items[i]);
    for (uint32_t i = entry->first_interface; i < entry->inst->count; i++) {
        const Inst *variable = ir_operand(machine->module, entry->inst, i);
        if (type_storage_class(variable->type) == StorageClassOutput)
            execute(machine, &(Step){run_variable, variable, machine->values[variable->id],
                                     ir_words_from(variable, 0), variable->opcode});
    }
}

/* Only a kernel has any. */
static void invent_arguments(const Machine *machine, const Function *function)
{
    uint32_t position = 0;

    ir_for_each_parameter (parameter, function) {
        Value value = machine->values[parameter->id];
        for (uint64_t i = 0; i < value.shape->cells; i++)
            value.cells[i] = (Cell){
                world_invent(machine->world, mix(position, i), shape_scalar_at(value.shape, i))};
        position++;
    }
}

Trace machine_run(Machine *machine, Arena *arena, const EntryPoint *entry, const World *world,
                  uint64_t step_limit)
{
    machine->run_number++;
    machine->run_arena = arena;
    machine->world = world;
    machine->stage = entry->stage;
    memset(&machine->calls, 0, sizeof machine->calls);
    machine->memory = (Memory){0};
    machine->image_writes = (Map){0};
    machine->trace = (Trace){.last = entry->inst};

    enter_function(machine, entry->function);
    invent_arguments(machine, entry->function);
    if (machine->next)
        initialize_variables(machine, entry);
    while (machine->next && machine->trace.steps < step_limit)
        execute(machine, machine->next++);
    if (machine->next)
        machine_stop(machine, ENDING_OUT_OF_STEPS, NULL);
    return machine->trace;
}
