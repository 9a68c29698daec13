/* Moving the validator from one subject to the next. */
#ifndef SPVSLIM_VAL_SUBJECT_H
#define SPVSLIM_VAL_SUBJECT_H

#include "val/validator.h"

void val_set_subject(Validator *v, const Inst *inst);

/* The same, at little cost within one function. */
static inline void val_turn_to(Validator *v, const Inst *inst)
{
    if (inst->block != v->inst->block && ir_function_of(inst) != ir_function_of(v->inst))
        val_set_subject(v, inst);
    v->inst = inst;
}

#endif
