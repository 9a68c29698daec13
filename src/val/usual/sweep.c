/* Code is judged in full as it is met, while it is in the cache. So its rules may meet a later
 * value or function that is not sound, and must look at those through the total accessors only.
 * Declarations refer ahead freely: their meaning waits for the structure that it rests on.
 *
 * Two earlier refusals keep this safe. The header's rule refuses all that the grammar lacks, so
 * each instruction has its operands. And a forward pointer must lead to a struct, so no walk
 * through arrays reaches a type that is yet to be checked. */
#include "val/usual/sweep.h"

#include "val/rules.h"
#include "val/subject.h"
#include "val/usual/examine.h"

typedef VEC(const Inst *) Waiting;

typedef struct {
    Validator *v;
    const Suspects *suspects;
    Waiting globals; /* for the structure of all globals */
    Waiting others;  /* the preamble, annotations and graphs: for that of everything */
} Sweep;

static NO_INLINE void apply_rules(Sweep *sweep, const Inst *inst, Finding finding)
{
    Validator *v = sweep->v;

    val_turn_to(v, inst);
    if (finding == UNUSUAL) {
        val_structure_rules(v, inst);
        val_check_availability(v, inst);
    }
    if (inst->opcode == OpFunctionEnd)
        val_control_flow_rules(v, inst->block->function);
    else if (inst->section == SECTION_FUNCTIONS)
        val_meaning_rules(v, inst);
    else if (inst->section == SECTION_GLOBALS)
        vec_push(v->arena, &sweep->globals, inst);
    else
        vec_push(v->arena, &sweep->others, inst);
}

static HOT NO_INLINE void sweep_range(Sweep *sweep, Range range)
{
    Validator *v = sweep->v;

    val_turn_to(v, range.first);
    for (const Inst *inst = range.first; inst != range.end; inst = inst->next) {
        Finding finding = examine(v, inst);
        if (finding != VALID)
            apply_rules(sweep, inst, finding);
        ir_prefetch_after(inst);
    }
}

static void check_meanings(Validator *v, const Waiting *waiting)
{
    vec_for_each (inst, waiting) {
        val_turn_to(v, inst);
        val_meaning_rules(v, inst);
    }
}

static void sweep_suspects(void *argument)
{
    Sweep *sweep = argument;

    vec_for_each (range, &sweep->suspects->ranges)
        if (range.first->section < SECTION_FUNCTIONS)
            sweep_range(sweep, range);
    check_meanings(sweep->v, &sweep->globals);
    vec_for_each (range, &sweep->suspects->ranges)
        if (range.first->section >= SECTION_FUNCTIONS)
            sweep_range(sweep, range);
    check_meanings(sweep->v, &sweep->others);
}

bool val_sweep(Validator *v, const Suspects *suspects)
{
    Context *context = v->module->context;
    uint32_t reported = context->diagnostics.count;
    Sweep sweep = {v, suspects};

    if (!v->module->decorations)
        ir_build_decorations(v->module);

    Failure failure = context_protect(context, sweep_suspects, &sweep);
    if (failure == FAILURE_NONE)
        return true;
    if (failure != FAILURE_REFUSED)
        context_propagate(context);
    context->diagnostics.count = reported;
    return false;
}
