/* What only baggage needs depends on nothing but which uses go, so the two strips give the same
 * bytes in either order, and a second run finds nothing to do. */
#include "passes/strip/plan.h"

#include "ir/analysis/novelty.h"
#include "ir/ir.h"
#include "ir/locations.h"

static void doom(StripPlan *plan, Inst *inst)
{
    if (!inst->id || bitset_add(&plan->doomed_ids, inst->id))
        vec_push(&plan->module->scratch, &plan->doomed, inst);
}

bool strip_removes_resultless(const StripPlan *plan, const Inst *inst)
{
    bool annotates = inst->opcode == OpName || inst->opcode == OpMemberName ||
                     opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE);

    return (ir_baggage(&plan->keep, inst) & plan->kinds) ||
           (annotates && bitset_has(&plan->doomed_ids, ir_word(inst, DECORATE_TARGET)));
}

/* A non-semantic instruction cannot outlive its operands, and nothing misses it. */
static void doom_dependents(StripPlan *plan)
{
    vec_for_each (inst, &plan->doomed)
        if (inst->id)
            ir_for_each_use (use, plan->module, inst)
                if (ir_is_non_semantic(use->user))
                    doom(plan, use->user);
}

/* Nothing with a meaning may use a non-semantic result, so an unknown word is no use of one. */
static bool has_surviving_use(const StripPlan *plan, const Inst *inst)
{
    ir_for_each_use (use, plan->module, inst)
        if (!strip_removes(plan, use->user) && ir_use_role(plan->module, use) == ROLE_STRONG &&
            !ir_use_is_unknown_word(use))
            return true;
    return false;
}

/* In a module that is not valid, code may refer to baggage, which then has to stay. */
static void spare_what_is_used(StripPlan *plan)
{
    Module *module = plan->module;
    InstVec spared = {0};
    uint32_t kept = 0;

    vec_for_each (inst, &plan->doomed)
        if (inst->id && has_surviving_use(plan, inst))
            vec_push(&module->scratch, &spared, inst);
    vec_for_each (inst, &spared) {
        if (!bitset_has(&plan->doomed_ids, inst->id))
            continue;
        bitset_remove(&plan->doomed_ids, inst->id);
        ir_for_each_id_operand (index, inst)
            vec_push(&module->scratch, &spared, ir_operand(module, inst, index));
    }
    vec_for_each (inst, &plan->doomed)
        if (!inst->id || bitset_has(&plan->doomed_ids, inst->id))
            plan->doomed.items[kept++] = inst;
    plan->doomed.count = kept;
}

static bool means_nothing_alone(Module *module, const Inst *def)
{
    if (def->opcode == OpString || def->opcode == OpUndef)
        return true;
    return opcode_is(def->opcode, FAMILY_TYPE | FAMILY_CONSTANT) &&
           !ir_decoration(module, def, DecorationSpecId) &&
           !ir_decoration(module, def, DecorationBuiltIn) &&
           !ir_has_unknown_decoration(module, def);
}

/* Debug info counts here, even where it only observes. */
static uint32_t count_uses(Module *module, const Inst *def)
{
    uint32_t count = 0;

    ir_for_each_use (use, module, def)
        count += ir_use_role(module, use) != ROLE_ANNOTATION;
    return count;
}

/* `uses_left` is by id, and 0 until its uses have been counted. */
static void lose_use(StripPlan *plan, uint32_t *uses_left, Inst *def)
{
    if (!uses_left[def->id]) {
        if (!means_nothing_alone(plan->module, def))
            return;
        uses_left[def->id] = count_uses(plan->module, def);
    }
    if (--uses_left[def->id] == 0)
        doom(plan, def);
}

static void doom_orphans(StripPlan *plan)
{
    Module *module = plan->module;
    uint32_t *uses_left = ARENA_ARRAY(&module->scratch, uint32_t, module->id_limit);

    vec_for_each (inst, &plan->doomed) {
        lose_use(plan, uses_left, ir_def(module, inst->type->id));
        for (uint32_t index = 0; index < inst->count; index++)
            if ((kind_is_id(inst->kinds[index]) || inst->kinds[index] == KindUnknown) &&
                ir_operand_role(module, inst, index) != ROLE_ANNOTATION)
                lose_use(plan, uses_left, ir_operand(module, inst, index));
    }
}

StripPlan plan_strip(Module *module, unsigned keep_flags, unsigned kinds)
{
    StripPlan plan = {.module = module,
                      .keep = ir_keep(module, keep_flags),
                      .kinds = kinds,
                      .doomed_ids = bitset_create(&module->scratch, module->id_limit)};
    Section end = ir_end_of_baggage(module);

    for (Inst *inst = ir_next(module->heads); inst->section < end; inst = ir_next(inst))
        if ((ir_baggage(&plan.keep, inst) & kinds) ||
            (inst->opcode == OpString && (kinds & BAGGAGE_DEBUG) && !count_uses(module, inst)))
            doom(&plan, inst);
    vec_for_each (marker, ir_attached_markers(module))
        if (ir_baggage(&plan.keep, marker) & kinds)
            doom(&plan, marker);
    doom_dependents(&plan);
    spare_what_is_used(&plan);
    doom_orphans(&plan);
    return plan;
}

size_t words_that_ship(Module *module)
{
    const StripPlan plan = plan_strip(module, 0, BAGGAGE_ALL);
    size_t count = 0;

    ir_for_each_inst (inst, module)
        if (!strip_removes(&plan, inst))
            count += ir_word_count(inst);
    return count;
}
