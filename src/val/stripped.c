/* The release gate, --require-stripped: nothing is left that the strip passes would remove. */
#include "ir/keep.h"
#include "val/rules.h"

typedef struct Gate {
    Keep keep;
    Bitset used; /* strings that are not are left over; the others stand or fall with their users */
} Gate;

static const Gate *gate_of(Validator *v)
{
    if (v->gate)
        return v->gate;
    v->gate = ARENA_NEW(v->arena, Gate);
    v->gate->keep = ir_keep(v->module, v->options->keep);
    v->gate->used = bitset_create(v->arena, v->module->id_limit);
    ir_for_each_inst (inst, v->module)
        for (uint32_t index = 0; index < inst->count; index++)
            if (kind_is_id(inst->kinds[index]) || inst->kinds[index] == KindUnknown)
                bitset_add(&v->gate->used, val_operand(v, inst, index)->id);
    return v->gate;
}

static unsigned baggage_of(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpString)
        return bitset_has(&gate_of(v)->used, inst->id) ? 0 : BAGGAGE_DEBUG;
    if (inst->opcode == OpExtension)
        return ir_extension_baggage(v->module, inst);
    return ir_baggage(&gate_of(v)->keep, inst);
}

void val_check_stripped(Validator *v, const Inst *inst)
{
    unsigned baggage = baggage_of(v, inst);
    bool is_debug = baggage & BAGGAGE_DEBUG;

    if (baggage)
        val_fail_without(v, inst->ext_set == ExtSetDebugPrintf ? "--keep=printf" : NULL, NULL,
                         "the module is not stripped: this %s is %s, which %s removes",
                         val_spell_opcode(inst),
                         is_debug                       ? "debug information"
                         : baggage & BAGGAGE_REFLECTION ? "reflection data"
                                                        : "non-semantic",
                         is_debug ? "--strip-debug" : "--strip-nonsemantic");
}
