/* Code is judged in full as it is met, while it is in the cache. So its rules may meet a later
 * value or function that is not sound, and must look at those through the total accessors only.
 * Declarations refer ahead freely: their meaning waits for the structure that it rests on. */
#include "val/usual/sweep.h"

#include "val/rules.h"
#include "val/subject.h"
#include "val/usual/examine.h"

typedef struct {
    Validator *v;
    const Suspects *suspects;
    VEC(const Inst *) globals, others; /* whose meaning waits */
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
        val_code_rules(v, inst);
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

static InstructionRule *rules_of(Section section)
{
    if (section > SECTION_FUNCTIONS)
        return val_code_rules;
    return section < SECTION_SOURCES ? val_preamble_rules : val_annotation_rules;
}

static void sweep_suspects(void *argument)
{
    Sweep *sweep = argument;
    Validator *v = sweep->v;

    vec_for_each (range, &sweep->suspects->ranges)
        if (range.first->section < SECTION_FUNCTIONS)
            sweep_range(sweep, range);
    vec_for_each (global, &sweep->globals) {
        val_turn_to(v, global);
        val_global_rules(v, global);
    }
    vec_for_each (range, &sweep->suspects->ranges)
        if (range.first->section >= SECTION_FUNCTIONS)
            sweep_range(sweep, range);
    vec_for_each (inst, &sweep->others) {
        val_turn_to(v, inst);
        rules_of(inst->section)(v, inst);
    }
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
