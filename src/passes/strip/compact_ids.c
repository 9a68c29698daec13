/* Numbers ids from 1, in the order that the stripped binary first mentions them. Those that only
 * baggage has come after, so that stripping leaves no gaps. */
#include "passes/passes.h"
#include "passes/strip/plan.h"

typedef struct {
    uint32_t *numbers; /* by id */
    uint32_t bound;
} Numbering;

static inline void mention(const Module *module, Numbering *numbering, Id id)
{
    if (id && id < module->id_limit && !numbering->numbers[id])
        numbering->numbers[id] = numbering->bound++;
}

static ALWAYS_INLINE void mention_all(const Module *module, Numbering *numbering, const Inst *inst)
{
    mention(module, numbering, inst->type->id);
    mention(module, numbering, inst->id);
    ir_for_each_id_operand (index, inst)
        mention(module, numbering, inst->words[index]);
}

void pass_compact_ids(Module *module, const PassOptions *options)
{
    const StripPlan plan = plan_strip(module, options->keep, BAGGAGE_ALL);
    Numbering numbering = {ARENA_ARRAY(&module->scratch, uint32_t, module->id_limit), 1};

    ir_for_each_inst (inst, module)
        if (!strip_removes(&plan, inst))
            mention_all(module, &numbering, inst);
    vec_for_each (inst, &plan.doomed)
        mention_all(module, &numbering, inst);
    ir_set_written_ids(module, numbering.numbers, numbering.bound);
}
