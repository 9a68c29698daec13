/* A logical pointer that is passed to a function must be a whole variable. Where it is a part of a
 * local one, this passes a temporary that is copied in and out, as HLSL defines `inout`.
 *
 *     f(&s.x)     =>     t = s.x;  f(&t);  s.x = t
 */
#include "passes/passes.h"

static bool is_part_of_local(const Inst *argument)
{
    return ir_is_plain_chain(argument) &&
           type_storage_class(argument->type) == StorageClassFunction;
}

static void pass_by_temporary(Module *module, Inst *call, uint32_t index)
{
    const Inst *part = ir_operand(module, call, index);
    Inst *type = type_pointee(module, part->type);
    const Inst *temporary = ir_add_local_variable(module, ir_function_of(call), part->type);
    Cursor cursor = ir_before(module, call);

    Id before = ir_emit(&cursor, OpLoad, type, WORDS(part->id))->id;
    ir_emit(&cursor, OpStore, NULL, WORDS(temporary->id, before));
    ir_set_operand(module, call, index, temporary->id);

    cursor = ir_after(module, call);
    Id after = ir_emit(&cursor, OpLoad, type, WORDS(temporary->id))->id;
    ir_emit(&cursor, OpStore, NULL, WORDS(part->id, after));
}

void pass_fix_call_arguments(Module *module, const PassOptions *options)
{
    (void)options;

    /* With real addresses any pointer may be passed, and the callee may reach beyond the part. */
    if (ir_has_capability(module, CapabilityAddresses))
        return;
    ir_for_each_in_section (call, module, SECTION_FUNCTIONS)
        for (uint32_t index = FUNCTION_CALL_ARGUMENT_0;
             call->opcode == OpFunctionCall && index < call->count; index++)
            if (is_part_of_local(ir_operand(module, call, index)))
                pass_by_temporary(module, call, index);
}
