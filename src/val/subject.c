#include "val/subject.h"

static Reach reach_in(const Module *module, const Function *function)
{
    if (!function)
        return (Reach){.second_block = UINT32_MAX};

    const Block *second = function->first_block ? function->first_block->next : NULL;
    uint32_t code = module->first_function->inst->order;
    return (Reach){code, function->inst->order - code, second ? second->label->order : UINT32_MAX};
}

void val_set_subject(Validator *v, const Inst *inst)
{
    const Function *function = ir_function_of(inst);
    bool may_be_reached = function && ir_entry_points(v->module)->count;

    v->inst = inst;
    v->stages = may_be_reached ? ir_call_graph(v->module)->stages[function->index] : 0;
    v->reach = reach_in(v->module, function);
}
