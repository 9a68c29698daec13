/* Moves OpKill and OpTerminateInvocation into functions of their own, where they keep a function
 * from being inlined into a continue construct. The call is followed by a return, never reached. */
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

/* By function index: whether a continue construct calls it, however remotely. */
static const uint32_t *find_continued(Module *module)
{
    const CallGraph *graph = ir_call_graph(module);
    uint32_t *is_continued = ARENA_ARRAY(&module->scratch, uint32_t, module->function_limit);

    ir_for_each_function (caller, module) {
        vec_for_each (call, &graph->nodes[caller->index].calls) {
            const Construct *around =
                constructs_innermost(ir_constructs(module, caller), call->block);
            if (around && around->is_in_continue)
                is_continued[ir_operand_function(module, call, FUNCTION_CALL_FUNCTION)->index] =
                    true;
        }
    }
    call_graph_spread(module, graph, is_continued);
    return is_continued;
}

static const Inst *create_wrapper(Module *module, Opcode kill)
{
    Inst *void_type = ir_intern(module, OpTypeVoid, NULL, NO_WORDS);
    const Inst *type = ir_intern(module, OpTypeFunction, NULL, WORDS(void_type->id));
    Cursor cursor = ir_after(module, module->last_function->end);

    cursor.location = 0;
    const Inst *wrapper = ir_emit(&cursor, OpFunction, void_type, WORDS(0, type->id));
    ir_emit(&cursor, OpLabel, NULL, NO_WORDS);
    ir_emit(&cursor, kill, NULL, NO_WORDS);
    ir_emit(&cursor, OpFunctionEnd, NULL, NO_WORDS);
    return wrapper;
}

static void call_wrapper(Module *module, Inst *kill, const Inst *wrapper)
{
    Inst *type = ir_function_of(kill)->inst->type;
    Cursor cursor = ir_before(module, kill);

    ir_emit(&cursor, OpFunctionCall, wrapper->type, WORDS(wrapper->id));
    if (type->opcode == OpTypeVoid)
        ir_rewrite(module, kill, OpReturn, NO_WORDS);
    else
        ir_rewrite(module, kill, OpReturnValue, WORDS(ir_undef(module, type)->id));
}

static bool only_kills(const Function *function)
{
    const Block *entry = function->first_block;

    ir_for_each_in_block (inst, entry)
        if (inst != entry->last && !ir_is_debug_info(inst))
            return false;
    return entry == function->last_block;
}

static void wrap_all(Module *module, const uint32_t *is_continued, uint32_t count, Opcode kill)
{
    const Inst *wrapper = NULL;

    ir_for_each_function (function, module) {
        if (function->index >= count || !is_continued[function->index] ||
            !cfg_is_editable(module, function) || only_kills(function))
            continue;
        ir_for_each_block (block, function) {
            if (block->last->opcode != kill)
                continue;
            wrapper = wrapper ? wrapper : create_wrapper(module, kill);
            call_wrapper(module, block->last, wrapper);
        }
    }
}

void pass_wrap_kills(Module *module, const PassOptions *options)
{
    uint32_t count = module->function_limit;
    const uint32_t *is_continued = find_continued(module);

    (void)options;
    wrap_all(module, is_continued, count, OpKill);
    wrap_all(module, is_continued, count, OpTerminateInvocation);
}
