/* A run from start to end: who takes part, and how it may end early. */
#include "exec/machine.h"

void machine_stop(Machine *machine, Ending ending, const char *reason)
{
    machine->next = NULL;
    if (machine->trace.ending != ENDING_FINISHED)
        return;
    machine->trace.ending = ending;
    machine->trace.reason = reason;
    machine->trace.last = machine->step->inst;
    machine->trace.obstacle = (Miss){.sources = reason ? 0 : machine->loop_sources};
}

void machine_blame(Machine *machine, const char *reason, const Register *culprit, double actual,
                   double wanted)
{
    if (machine->trace.ending != ENDING_FINISHED)
        return;
    machine_stop(machine, ENDING_UNDEFINED, reason);
    machine->trace.obstacle = (Miss){.sources = culprit->origin.sources,
                                     .gap = fabs(wanted - actual),
                                     .left = actual,
                                     .right = wanted,
                                     .shift = wanted - actual};
}

void machine_note_hazard(Machine *machine, Hazard hazard)
{
    if (!machine->trace.hazards[hazard])
        machine->trace.hazards[hazard] = machine->step->inst;
}

void run_unsupported(Machine *machine, const Step *step)
{
    (void)step;
    machine_stop(machine, ENDING_UNSUPPORTED, "needs what the interpreter lacks");
}

uint64_t workgroup_size_of(const Machine *machine, const EntryPoint *entry, uint32_t size[3])
{
    const Inst *literals = entry_point_mode(entry, ExecutionModeLocalSize);
    const Inst *ids = entry_point_mode(entry, ExecutionModeLocalSizeId);
    const Inst *patch = entry_point_mode(entry, ExecutionModeOutputVertices);
    uint64_t count = 1;

    for (uint32_t i = 0; i < 3; i++) {
        uint32_t index = EXECUTION_MODE_PARAMETERS + i;
        if (!(entry->stage & STAGES_WITH_WORKGROUPS))
            size[i] =
                patch && entry->stage == STAGE_TESS_CONTROL && i == 0 ? ir_word(patch, index) : 1;
        else if (machine->workgroup_size)
            size[i] =
                (uint32_t)lane(value_in(&machine->registers[machine->workgroup_size->id], 0), i)
                    .bits;
        else if (ids)
            size[i] = (uint32_t)machine->registers[ir_word(ids, index)].cells->bits;
        else
            size[i] = literals ? ir_word(literals, index) : 1;
        count = MIN(count * size[i], UINT32_MAX);
    }
    return count;
}

/* A stage without workgroups gets a quad, which is also part of a subgroup. Alone, an invocation
 * can share buffers without racing. */
static uint32_t choose_width(const Machine *machine, uint64_t workgroup)
{
    const World *world = machine->launch.world;

    if (machine->stage == STAGE_TESS_CONTROL || (machine->stage & STAGES_WITH_WORKGROUPS)) {
        if (world->is_crowded || machine->stage == STAGE_TESS_CONTROL)
            return workgroup <= MOST_INVOCATIONS ? (uint32_t)workgroup : 0;
        return (uint32_t)MIN(workgroup, world->shares_buffers ? 1 : QUAD_SIZE);
    }
    return world->is_crowded && machine->stage != STAGE_KERNEL ? QUAD_SIZE : 1;
}

/* A sample is evenly spaced, and mostly starts with the first invocation. */
static void gather_invocations(Machine *machine, uint64_t workgroup)
{
    uint32_t seed = machine->launch.world->seed, width = machine->width;
    uint64_t random = mix(seed, 0), first = 0, spacing = 1;
    Members all = {0};

    if (width < workgroup && seed % 2 == 0) {
        spacing += draw(&random, (uint32_t)workgroup / width);
        first = seed % 4 ? 0 : draw(&random, (uint32_t)(workgroup - (width - 1) * spacing));
    }
    machine->invocations = ARENA_ARRAY(machine->run_arena, Invocation, width);
    for (uint32_t i = 0; i < width; i++) {
        machine->invocations[i].local_index = (uint32_t)(first + i * spacing);
        members_add(&all, i);
    }
    if (machine->stage == STAGE_FRAGMENT && width > 1 && !machine->launch.world->read)
        machine->invocations[draw(&random, width)].is_helper = seed % 3 == 0;
    machine->groups = (Groups){machine->run_arena};
    machine->active = machine->everyone = group_of(&machine->groups, &all);
}

/* Only the entry point's own outputs get their initializers, since only those are seen. */
static void initialize_variables(Machine *machine, const EntryPoint *entry)
{
    for (uint32_t i = 0; i < machine->global_variables.count; i++) {
        machine->trace.cost += STEP_COST;
        machine->global_variables.items[i].run(machine, &machine->global_variables.items[i]);
    }
    for (uint32_t i = entry->first_interface; i < entry->inst->count; i++) {
        const Inst *variable = ir_operand(machine->module, entry->inst, i);
        if (type_storage_class(variable->type) == StorageClassOutput)
            run_variable(machine, &(Step){run_variable, &machine->registers[variable->id],
                                          ir_words(variable), variable->opcode});
    }
}

/* Only a kernel has any. */
static void invent_arguments(const Machine *machine, const Function *function)
{
    uint32_t position = 0;

    ir_for_each_parameter (parameter, function) {
        Value value = value_in(&machine->registers[parameter->id], 0);
        for (uint64_t i = 0; i < value.shape->cells; i++)
            value.cells[i] = (Cell){world_invent(machine->launch.world, mix(position, i),
                                                 shape_scalar_at(value.shape, i))};
        position++;
    }
}

static void drop_discarded_outputs(Machine *machine)
{
    Writes *writes = &machine->trace.writes;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < writes->count; i++) {
        const Invocation *writer = &machine->invocations[writes->items[i].invocation];
        if (writes->items[i].address.place.storage != StorageClassOutput ||
            !(writer->is_discarded || writer->is_helper))
            writes->items[kept++] = writes->items[i];
    }
    writes->count = kept;
}

static void prepare(Machine *machine, Arena *arena, const Launch *launch)
{
    const EntryPoint *entry = launch->entry;

    machine->run_number++;
    machine->run_arena = arena;
    machine->launch = *launch;
    machine->stage = entry->stage;
    machine->reconverges_maximally = entry_point_mode(entry, ExecutionModeMaximallyReconvergesKHR);
    machine->groups_quads = entry_point_mode(entry, ExecutionModeDerivativeGroupQuadsKHR);
    machine->convergence = CONVERGED;
    machine->loop_sources = 0;
    machine->parameter_count = machine->knobs.count;
    memset(machine->knobs_by_bit, 0, sizeof machine->knobs_by_bit);
    memset(&machine->stops, 0, sizeof machine->stops);
    machine->knob_indexes = machine->miss_indexes = machine->tallies = (Map){0};
    machine->trace =
        (Trace){.has_reached = bitset_create(arena, goal_of(machine->module->id_limit, GOAL_BLOCK)),
                .cost = machine->module->id_limit / 64 + machine->knobs.count};
    vec_append(arena, &machine->trace.knobs, &machine->knobs);
}

Trace machine_run(Machine *machine, Arena *arena, const Launch *launch)
{
    const Step start = {.inst = launch->entry->inst};
    uint64_t workgroup = workgroup_size_of(machine, launch->entry, machine->size);

    prepare(machine, arena, launch);
    machine->step = &start;
    machine->trace.width = machine->width = choose_width(machine, workgroup);
    if (machine->width == 0) {
        machine_stop(machine, ENDING_UNSUPPORTED, "has a workgroup of no usable size");
        return machine->trace;
    }
    gather_invocations(machine, workgroup);
    machine->storage = storage_create(arena, machine->width, machine->shapes.subgroup_size);
    invent_arguments(machine, launch->entry->function);
    initialize_variables(machine, launch->entry);
    control_call(machine, launch->entry->function, machine->registers);
    drop_discarded_outputs(machine);
    registers_restore(machine);
    machine->step = NULL;
    return machine->trace;
}
