/* Branches, phis and calls, for invocations that part and meet again.
 *
 *     if (a) {            stack of stops, while X runs:
 *         if (b) X            merge of the inner if      waiting: a && !b
 *     } else Y                path to Y                  waiting: !a
 *                             merge of the outer if
 *
 * Those who reach a stop wait there until all the stops above it are done. They wait at continue
 * targets too, as on most devices. But nothing promises that, so from there to the loop's merge
 * block they only may be together, and whatever relies on it gives an undefined result. */
#include <stdlib.h>

#include "exec/machine.h"

/* The invocations that take one of a branch's edges. */
typedef struct {
    Id label;
    const Group *group;
} Path;

void run_unreachable(Machine *machine, const Step *step)
{
    (void)step;
    machine_stop(machine, ENDING_UNDEFINED, "ends");
}

static void enter_block(Machine *machine, Id label)
{
    if (machine->trace.ending == ENDING_FINISHED)
        machine->next = &machine->steps.items[machine->labels[label].first_step];
    goal_reach(machine, goal_of(label, GOAL_BLOCK));
}

/* Stops */

static void push_stop(Machine *machine, Stop stop)
{
    stop.convergence = stop.kind == STOP_CONTINUE ? CONVERGED : machine->convergence;
    if (stop.kind == STOP_MERGE || stop.kind == STOP_CONTINUE) {
        stop.hidden_stop = machine->labels[stop.label].stop;
        machine->labels[stop.label].stop = machine->stops.count + 1;
    }
    vec_push(machine->run_arena, &machine->stops, stop);
}

static Stop pop_stop(Machine *machine)
{
    Stop stop = vec_pop(&machine->stops);

    if (stop.kind == STOP_MERGE || stop.kind == STOP_CONTINUE)
        machine->labels[stop.label].stop = stop.hidden_stop;
    return stop;
}

static void wait_at(Machine *machine, Stop *stop)
{
    if (stop->kind == STOP_CONTINUE) {
        Convergence convergence = machine->convergence;
        if (stop->waiting && !machine->reconverges_maximally)
            convergence = groups_share_subgroup(stop->waiting, machine->active,
                                                machine->storage.subgroup_size)
                              ? MAY_BE_APART
                              : MAX(convergence, SUBGROUPS_CONVERGED);
        stop->convergence = MAX(stop->convergence, convergence);
    }
    machine->trace.cost += stop->waiting ? STEP_COST + machine->width / 16 : 0;
    stop->waiting = group_union(&machine->groups, stop->waiting, machine->active);
}

/* False if nothing waits at that label. */
static bool wait_at_label(Machine *machine, Id label)
{
    uint32_t stop = machine->labels[label].stop;

    if (stop)
        wait_at(machine, &machine->stops.items[stop - 1]);
    return stop;
}

/* Goes on with the next invocations that wait. The outermost call's stop is always there. */
static void resume(Machine *machine)
{
    while (machine->trace.ending == ENDING_FINISHED) {
        Stop stop = pop_stop(machine);
        if (!stop.waiting && (stop.kind != STOP_RETURN || stop.next))
            continue;
        machine->active = stop.waiting ? stop.waiting : machine->active;
        machine->convergence = stop.convergence;
        if (stop.kind == STOP_RETURN) {
            machine->next = stop.next;
            return;
        }
        if (stop.kind == STOP_PATH || !wait_at_label(machine, stop.label)) {
            enter_block(machine, stop.label);
            return;
        }
    }
}

/* A loop's header runs again for each iteration, while its merge block still waits. */
void run_merge(Machine *machine, const Step *step)
{
    Id merge = literal(step, MERGE_BLOCK);
    uint32_t stop = machine->labels[merge].stop;

    if (machine->width == 1)
        return;
    if (!stop || machine->stops.items[stop - 1].kind != STOP_MERGE)
        push_stop(machine, (Stop){STOP_MERGE, .label = merge});
    if (step->operation == OpLoopMerge)
        push_stop(machine,
                  (Stop){STOP_CONTINUE, .label = literal(step, LOOP_MERGE_CONTINUE_TARGET)});
}

/* Edges */

/* The branch into its block gives a phi its value. */
void run_phi(Machine *machine, const Step *step)
{
    (void)machine, (void)step;
}

/* `pair` is where the last phi had that block. */
static Register *incoming_value(Machine *machine, const Step *phi, Id from, uint32_t *pair)
{
    if (literal(phi, *pair + 1) != from) {
        for (*pair = 0; *pair + 2 < phi->operands.count && literal(phi, *pair + 1) != from;)
            *pair += 2;
        machine->trace.cost += *pair / 16;
    }
    return operand_register(machine, phi, *pair);
}

/* Where phis read each other, all take their incoming values before any shows its own. */
static void set_phis(Machine *machine, Id from, const Label *label)
{
    uint32_t end = label->first_phi + label->phi_count, pair = 0;

    machine->trace.cost += 2 * (uint64_t)label->phi_count;
    for (uint32_t i = label->first_phi; i < end; i++) {
        const Step *phi = &machine->phis.items[i];
        register_copy(machine, label->phis_read_phis ? machine->staged_phis[i] : phi->result,
                      incoming_value(machine, phi, from, &pair));
    }
    for (uint32_t i = label->first_phi; label->phis_read_phis && i < end; i++)
        register_copy(machine, machine->phis.items[i].result, machine->staged_phis[i]);
}

static bool is_back_edge(const Machine *machine, const Step *branch, Id label)
{
    if (&machine->steps.items[machine->labels[label].first_step] > branch)
        return false;
    const Inst *merge = ir_merge_inst(ir_def(machine->module, label)->block);
    return machine->stage == STAGE_KERNEL || (merge && merge->opcode == OpLoopMerge);
}

static void take_edge(Machine *machine, const Step *branch, Id label)
{
    if (machine->labels[label].phi_count)
        set_phis(machine, branch->inst->block->label->id, &machine->labels[label]);
    if (!is_back_edge(machine, branch, label))
        return;
    machine->trace.iterations += machine->active->count;
    if (machine->trace.iterations > machine->launch.iteration_limit)
        machine_stop(machine, ENDING_TOO_MANY_ITERATIONS, NULL);
}

static void jump(Machine *machine, const Step *branch, Id label)
{
    take_edge(machine, branch, label);
    if (wait_at_label(machine, label))
        resume(machine);
    else
        enter_block(machine, label);
}

static int compare_paths(const void *a, const void *b)
{
    return ((const Path *)b)->group->items[0] - ((const Path *)a)->group->items[0];
}

/* The path of the lowest invocation runs first, however the branch is spelt. */
static void diverge(Machine *machine, const Step *branch, Path *paths, uint32_t count)
{
    qsort(paths, count, sizeof *paths, compare_paths);
    machine->trace.cost += machine->active->count + (uint64_t)count * 2 * STEP_COST;
    for (uint32_t i = 0; i < count; i++) {
        machine->active = paths[i].group;
        take_edge(machine, branch, paths[i].label);
        if (!wait_at_label(machine, paths[i].label))
            push_stop(machine,
                      (Stop){STOP_PATH, .waiting = paths[i].group, .label = paths[i].label});
    }
    resume(machine);
}

void run_branch(Machine *machine, const Step *step)
{
    jump(machine, step, literal(step, BRANCH_TARGET_LABEL));
}

static bool is_decided(Machine *machine, Register *choice)
{
    for_each_in_batch (machine, batch_of(machine, register_read(machine, choice))) {
        if (value_in(choice, machine->invocation).cells->doubt) {
            machine_blame(machine, "branches on an undefined value", choice, 0, 1);
            return false;
        }
    }
    return true;
}

/* If the run does not end, what has lately kept it in a loop is to blame. Only a selection's header
 * has a merge instruction of that kind; any other condition may leave a loop. */
static void suspect_loop(Machine *machine, const Step *step, const Register *condition)
{
    if (machine->trace.cost < machine->launch.cost_limit / 2)
        return;
    const Inst *merge = ir_merge_inst(step->inst->block);
    if (!merge || merge->opcode == OpLoopMerge)
        machine->loop_sources |= condition->origin.sources;
}

void run_conditional(Machine *machine, const Step *step)
{
    Register *condition = operand_register(machine, step, BRANCH_CONDITIONAL_CONDITION);
    Id labels[] = {literal(step, BRANCH_CONDITIONAL_FALSE_LABEL),
                   literal(step, BRANCH_CONDITIONAL_TRUE_LABEL)};
    uint32_t takers = 0;

    if (!is_decided(machine, condition))
        return;
    goals_note_condition(machine, step->inst->block->label->id, condition);
    suspect_loop(machine, step, condition);
    if (!condition->stride || labels[false] == labels[true]) {
        jump(machine, step, labels[condition->cells->bits != 0]);
        return;
    }
    Members sides[2] = {0};
    vec_for_each (invocation, machine->active) {
        bool side = value_in(condition, invocation).cells->bits;
        members_add(&sides[side], invocation);
        takers += side;
    }
    machine->trace.cost += machine->active->count / 2;
    if (takers == 0 || takers == machine->active->count)
        jump(machine, step, labels[takers != 0]);
    else
        diverge(machine, step,
                (Path[]){{labels[false], group_of(&machine->groups, &sides[false])},
                         {labels[true], group_of(&machine->groups, &sides[true])}},
                2);
}

/* The current invocation's. */
static Id switch_target(Machine *machine, const Step *step)
{
    const Register *selector = operand_register(machine, step, SWITCH_SELECTOR);
    uint32_t width = selector->shape->scalar.width, words = width > 32 ? 2 : 1;
    Id label = literal(step, SWITCH_DEFAULT);
    uint64_t unlisted = 0;

    for (uint32_t i = SWITCH_TARGET; i + words < step->operands.count; i += words + 1) {
        uint64_t value = low_bits((uint64_t)literal(step, i + 1) << 32 | literal(step, i), width);
        if (value == value_in(selector, machine->invocation).cells->bits)
            label = literal(step, i + words);
        else
            goals_note_case(machine, literal(step, i + words), selector, value);
        unlisted = MAX(unlisted, value + 1);
    }
    goals_note_case(machine, literal(step, SWITCH_DEFAULT), selector, unlisted);
    machine->trace.cost += step->operands.count / 4;
    return label;
}

void run_switch(Machine *machine, const Step *step)
{
    Register *selector = operand_register(machine, step, SWITCH_SELECTOR);
    Id targets[MOST_INVOCATIONS];
    Path paths[MOST_INVOCATIONS];
    uint32_t count = 0;

    if (!is_decided(machine, selector))
        return;
    if (!selector->stride) {
        jump(machine, step, switch_target(machine, step));
        return;
    }
    for_each_in_batch (machine, batch_of(machine, false))
        targets[machine->invocation] = switch_target(machine, step);
    vec_for_each (first, machine->active) {
        Id label = targets[first];
        Members takers = {0};
        if (!label)
            continue;
        vec_for_each (invocation, machine->active) {
            if (targets[invocation] == label) {
                members_add(&takers, invocation);
                targets[invocation] = 0;
            }
        }
        paths[count++] = (Path){label, group_of(&machine->groups, &takers)};
    }
    machine->trace.cost += (uint64_t)count * machine->active->count / 8;
    diverge(machine, step, paths, count);
}

/* Calls */

static void call(Machine *machine, const Function *function, Register *result, const Step *next)
{
    push_stop(machine, (Stop){STOP_RETURN, .next = next, .result = result});
    if (!function->first_block)
        machine_stop(machine, ENDING_UNSUPPORTED, "calls an imported function");
    else if (ir_call_graph(machine->module)->nodes[function->index].reaches_cycle)
        machine_stop(machine, ENDING_UNSUPPORTED, "may recurse");
    else
        enter_block(machine, function->first_block->label->id);
}

void run_call(Machine *machine, const Step *step)
{
    const Function *callee =
        ir_operand_function(machine->module, step->inst, FUNCTION_CALL_FUNCTION);
    uint32_t argument = FUNCTION_CALL_ARGUMENT_0;

    ir_for_each_parameter (parameter, callee)
        register_copy(machine, &machine->registers[parameter->id],
                      operand_register(machine, step, argument++));
    machine->trace.cost += 2 * (uint64_t)argument;
    call(machine, callee, step->result, step + 1);
}

void run_return(Machine *machine, const Step *step)
{
    Stop *stop = &vec_last(&machine->stops);

    for (; stop->kind != STOP_RETURN; stop--)
        machine->trace.cost++;
    if (step->operation == OpReturnValue)
        register_copy(machine, stop->result, operand_register(machine, step, RETURN_VALUE_VALUE));
    wait_at(machine, stop);
    resume(machine);
}

/* A discard, or the end of a ray or a task. Outputs are lost. */
void run_exit(Machine *machine, const Step *step)
{
    run_effect(machine, step);
    vec_for_each (invocation, machine->active)
        machine->invocations[invocation].is_discarded = true;
    resume(machine);
}

void control_call(Machine *machine, const Function *function, Register *result)
{
    enum { DEEPEST_CALLBACK = 4 };
    const Step *step = machine->step, *next = machine->next;
    uint32_t stops = machine->stops.count;

    if (++machine->callback_depth > DEEPEST_CALLBACK)
        machine_stop(machine, ENDING_UNSUPPORTED, "may recurse");
    call(machine, function, result, NULL);
    while (machine->next && machine->trace.cost < machine->launch.cost_limit) {
        machine->step = machine->next++;
        machine->trace.cost += STEP_COST;
        machine->step->run(machine, machine->step);
    }
    if (machine->next)
        machine_stop(machine, ENDING_TOO_COSTLY, NULL);
    while (machine->stops.count > stops)
        pop_stop(machine);
    machine->callback_depth--;
    machine->step = step;
    machine->next = machine->trace.ending == ENDING_FINISHED ? next : NULL;
}
