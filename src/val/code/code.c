/* Checks an instruction's signature, and sends it to its family. */
#include "val/code/code.h"

#include "val/rules.h"

enum { FIRST_EXTENSION_OPCODE = 4096 };

/* Classes that mix the instructions of several families. */
static NO_INLINE void check_unsorted(Validator *v, const Inst *inst)
{
    val_miscellaneous_rules(v, inst);
    val_stage_rules(v, inst);
    val_arithmetic_rules(v, inst);
    val_cooperative_rules(v, inst);
    val_tensor_rules(v, inst);
    val_graph_rules(v, inst);
}

static void check_operation(Validator *v, const Inst *inst)
{
    val_signature_rules(v, inst);
    switch (opcode_info(inst->opcode)->opcode_class) {
    case ClassArithmetic: val_arithmetic_rules(v, inst); break;
    case ClassConversion: val_conversion_rules(v, inst); break;
    case ClassComposite: val_composite_rules(v, inst); break;
    case ClassRelationalAndLogical: val_select_rules(v, inst); break;
    case ClassAtomic: val_atomic_rules(v, inst); break;
    case ClassGroup:
    case ClassNonUniform: val_group_rules(v, inst); break;
    case ClassBarrier:
    case ClassDerivative:
    case ClassPrimitive: val_stage_rules(v, inst); break;
    case ClassMiscellaneous:
    case ClassReserved:
    case ClassTensor:
    case ClassGraph: check_unsorted(v, inst); break;
    case ClassControlFlow:
    case ClassFunction:
    case ClassMemory:
    case ClassTypeDeclaration:
        if (inst->opcode >= FIRST_EXTENSION_OPCODE || inst->opcode == OpKill)
            check_unsorted(v, inst);
        break;
    default: break;
    }
}

/* The operation in an OpSpecConstantOp obeys the same rules as it would in a function. */
static NO_INLINE void check_embedded_operation(Validator *v, const Inst *host)
{
    Inst *operation = arena_copy(v->arena, host, sizeof(Inst));

    operation->opcode = (uint16_t)host->words[0];
    operation->words++;
    operation->kinds++;
    operation->count--;
    v->inst = operation;
    check_operation(v, operation);
    v->inst = host;
}

void val_check_operation(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpSpecConstantOp)
        check_embedded_operation(v, inst);
    else
        check_operation(v, inst);
}
