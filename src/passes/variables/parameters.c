/* Simplifies the parameters of functions whose callers are all known.
 *
 *     t = x; f(&t, 4)                   f(x)
 *     f(*p, n) { use(*p, n) }     =>    f(v) { p = v; use(p, 4) }
 *
 * Compilers pass an `in` parameter as a pointer to a temporary, which keeps both sides in memory.
 * Here the value is passed instead, and the callee gets a variable that promotion can remove.
 * A parameter that is unused, or the same constant in every call, is dropped. */
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

/* False if it has no calls, or may have others. */
static bool find_calls(Module *module, const Function *function, InstVec *calls)
{
    calls->count = 0;
    ir_for_each_use (use, module, function->inst)
        if (use->user->opcode == OpFunctionCall)
            vec_push(&module->scratch, calls, use->user);
    return calls->count && ir_is_only_called(module, function);
}

/* The store that fills an argument which serves this call alone; or null. */
static Inst *store_to_temporary(Module *module, const Inst *call, uint32_t index)
{
    const Inst *variable = ir_operand(module, call, index);
    Inst *store = NULL;
    uint32_t uses = 0;

    if (variable->opcode != OpVariable)
        return NULL;
    ir_for_each_strong_use (use, module, variable) {
        if (++uses > 2)
            return NULL;
        if (use->user->opcode == OpStore && ir_use_index(use) == STORE_POINTER)
            store = use->user;
    }
    if (!store || store->block != call->block || store->order > call->order ||
        !ir_store_types_agree(module, store) || (ir_effects(module, store) & EFFECT_VOLATILE))
        return NULL;
    return store;
}

static bool can_pass_by_value(Module *module, const Inst *parameter, const InstVec *calls,
                              uint32_t index)
{
    const Inst *type = type_pointee(module, parameter->type);

    if (type_storage_class(parameter->type) != StorageClassFunction || ir_is_none(type) ||
        type_contains(type, HAS_OPAQUE | HAS_POINTER) || type_is_storage_only(module, type))
        return false;
    ir_for_each_decoration (decor, module, parameter, NO_MEMBER)
        if (decor->kind != DecorationRelaxedPrecision)
            return false;
    vec_for_each (call, calls)
        if (!store_to_temporary(module, call, index))
            return false;
    return true;
}

static void pass_by_value(Module *module, Inst *parameter, const InstVec *calls, uint32_t index)
{
    Function *function = ir_function_of(parameter);
    Inst *variable = ir_add_local_variable(module, function, parameter->type);

    ir_copy_decorations(module, parameter, variable);
    ir_replace_uses(module, parameter, variable);
    ir_set_type(module, parameter, type_pointee(module, parameter->type));

    Cursor cursor = ir_after(module, cfg_prologue_end(module, function));
    ir_emit(&cursor, OpStore, NULL, WORDS(variable->id, parameter->id));

    /* OpenCL debug info may declare a parameter before the first block. */
    ir_for_each_use (use, module, variable)
        if (use->user->block && !ir_is_in_block(use->user))
            ir_move(&cursor, use->user);
    vec_for_each (call, calls)
        ir_set_operand(module, call, index,
                       store_to_temporary(module, call, index)->words[STORE_OBJECT]);
}

/* Returns whether the parameter has no use left. */
static bool replace_if_constant(Module *module, Inst *parameter, const InstVec *calls,
                                uint32_t index)
{
    Inst *constant = ir_operand(module, calls->items[0], index);

    if (!ir_has_strong_use(module, parameter))
        return true;
    if (!opcode_is(constant->opcode, FAMILY_CONSTANT))
        return false;
    vec_for_each (call, calls)
        if (call->words[index] != constant->id)
            return false;
    ir_replace_uses(module, parameter, constant);
    return true;
}

static void keep_arguments(Module *module, Inst *call, const WordVec *kept, WordVec *words)
{
    words->count = 0;
    vec_push(&module->scratch, words, call->words[FUNCTION_CALL_FUNCTION]);
    vec_for_each (index, kept)
        vec_push(&module->scratch, words, call->words[index]);
    ir_rewrite(module, call, OpFunctionCall, WORDS_OF(words));
}

static void simplify_parameters(Module *module, Function *function, const InstVec *calls)
{
    const Inst *old_type = ir_operand(module, function->inst, FUNCTION_TYPE);
    WordVec signature = {0}, kept = {0}, words = {0};
    uint32_t index = FUNCTION_CALL_ARGUMENT_0;

    vec_push(&module->scratch, &signature, function->inst->type->id);
    ir_for_each_parameter (parameter, function) {
        if (replace_if_constant(module, parameter, calls, index)) {
            ir_erase(module, parameter);
        } else {
            if (can_pass_by_value(module, parameter, calls, index))
                pass_by_value(module, parameter, calls, index);
            vec_push(&module->scratch, &signature, parameter->type->id);
            vec_push(&module->scratch, &kept, index);
        }
        index++;
    }
    if (words_equal(WORDS_OF(&signature), ir_words(old_type)))
        return;
    ir_set_operand(module, function->inst, FUNCTION_TYPE,
                   ir_intern(module, OpTypeFunction, NULL, WORDS_OF(&signature))->id);
    if (signature.count != old_type->count)
        vec_for_each (call, calls)
            keep_arguments(module, call, &kept, &words);
}

static bool has_all_its_parameters(const Module *module, const Function *function)
{
    uint32_t count = 0;

    ir_for_each_parameter (parameter, function)
        count++;
    return count + 1 == ir_operand(module, function->inst, FUNCTION_TYPE)->count;
}

void pass_simplify_parameters(Module *module, const PassOptions *options)
{
    InstVec calls = {0};

    (void)options;
    if (module->first_function == module->last_function ||
        ir_addressing_model(module) == AddressingModelPhysical32 ||
        ir_addressing_model(module) == AddressingModelPhysical64)
        return;
    ir_number_instructions(module);
    ir_for_each_function (function, module)
        if (function->first_block && find_calls(module, function, &calls) &&
            has_all_its_parameters(module, function))
            simplify_parameters(module, function, &calls);
}
