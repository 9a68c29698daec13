#include "val/code/code.h"

bool val_matrices_match(const Validator *v, const Inst *a, const Inst *b)
{
    return v && a->opcode == b->opcode;
}
void val_cooperative_rules(Validator *v, const Inst *inst)
{
    (void)v, (void)inst;
}
void val_tensor_rules(Validator *v, const Inst *inst)
{
    (void)v, (void)inst;
}
void val_graph_rules(Validator *v, const Inst *inst)
{
    (void)v, (void)inst;
}
