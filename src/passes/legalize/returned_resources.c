/* A function that returns from several places can be inlined only if a phi may hold its result, and
 * none may hold a resource. This makes such a function store its result through a new parameter.
 *
 *     Texture2D pick(bool c)                void pick(bool c, out Texture2D r)
 *     { if (c) return a; return b; }   =>   { if (c) { r = a; return; } r = b; }
 *
 * Once it is inlined, the caller's variable goes as any other that holds a resource does. */
#include "passes/control/cfg_edit.h"
#include "passes/control/merge_returns.h"
#include "passes/passes.h"

static bool returns_resource_early(Module *module, Function *function)
{
    return type_contains(function->inst->type, HAS_OPAQUE | HAS_LOGICAL_POINTER) &&
           !(function->inst->words[FUNCTION_CONTROL] & FunctionControlDontInlineMask) &&
           ir_is_only_called(module, function) && cfg_is_editable(module, function) &&
           has_early_return(module, function);
}

static Words with_one_more(Module *module, const Inst *inst, Id operand)
{
    const Words operands = ir_words(inst);
    WordVec words = {0};

    vec_append(&module->scratch, &words, &operands);
    vec_push(&module->scratch, &words, operand);
    return WORDS_OF(&words);
}

static void store_results(Module *module, const Function *function, Inst *pointer, Inst *nothing)
{
    const Words old =
        with_one_more(module, ir_operand(module, function->inst, FUNCTION_TYPE), pointer->id);
    uint32_t *signature = arena_copy(&module->scratch, old.items, old.count * sizeof *old.items);
    Cursor cursor = ir_before(module, function->first_block->label);
    Id result = ir_emit(&cursor, OpFunctionParameter, pointer, NO_WORDS)->id;

    signature[TYPE_FUNCTION_RETURN_TYPE] = nothing->id;
    ir_set_operand(module, function->inst, FUNCTION_TYPE,
                   ir_intern(module, OpTypeFunction, NULL, (Words){signature, old.count})->id);
    ir_set_operand(module, function->inst, FUNCTION_CONTROL,
                   function->inst->words[FUNCTION_CONTROL] & FunctionControlInlineMask);
    ir_set_type(module, function->inst, nothing);
    ir_for_each_block (block, function) {
        if (block->last->opcode != OpReturnValue)
            continue;
        cursor = ir_before(module, block->last);
        ir_emit(&cursor, OpStore, NULL, WORDS(result, block->last->words[RETURN_VALUE_VALUE]));
        ir_rewrite(module, block->last, OpReturn, NO_WORDS);
    }
}

static void load_result(Module *module, Inst *call, Inst *pointer, Inst *nothing)
{
    Id result = ir_add_local_variable(module, ir_function_of(call), pointer)->id;
    Cursor cursor = ir_before(module, call);

    ir_emit(&cursor, OpFunctionCall, nothing, with_one_more(module, call, result));
    ir_rewrite(module, call, OpLoad, WORDS(result));
}

void pass_fix_returned_resources(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module) {
        if (!cfg_is_structured(module) || !returns_resource_early(module, function))
            continue;
        Inst *pointer = ir_type_pointer(module, StorageClassFunction, function->inst->type);
        Inst *nothing = ir_intern(module, OpTypeVoid, NULL, NO_WORDS);
        InstVec calls = {0};
        ir_for_each_use (use, module, function->inst)
            if (use->user->opcode == OpFunctionCall)
                vec_push(&module->scratch, &calls, use->user);
        vec_for_each (call, &calls)
            load_result(module, call, pointer, nothing);
        store_results(module, function, pointer, nothing);
    }
}
