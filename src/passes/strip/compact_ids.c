/* Numbers ids from 1, in the order that the binary first mentions them. */
#include "ir/locations.h"
#include "passes/passes.h"

typedef struct {
    uint32_t *numbers; /* by id */
    uint32_t bound;
} Numbering;

static void mention(const Module *module, Numbering *numbering, Id id)
{
    if (id && id < module->id_limit && !numbering->numbers[id])
        numbering->numbers[id] = numbering->bound++;
}

void pass_compact_ids(Module *module, const PassOptions *options)
{
    Numbering numbering = {ARENA_ARRAY(&module->scratch, uint32_t, module->id_limit), 1};

    (void)options;
    ir_for_each_inst (inst, module) {
        mention(module, &numbering, inst->type->id);
        mention(module, &numbering, inst->id);
        ir_for_each_id_operand (index, inst)
            mention(module, &numbering, inst->words[index]);
    }
    vec_for_each (marker, ir_attached_markers(module))
        mention(module, &numbering, marker->id);
    ir_set_written_ids(module, numbering.numbers, numbering.bound);
}
