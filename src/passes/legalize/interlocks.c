/* An HLSL compiler puts a critical section around each access to a rasterizer-ordered view, but an
 * invocation must enter and leave exactly one. This makes it span the whole entry point. */
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

static bool is_interlock(const Inst *inst)
{
    return inst->opcode == OpBeginInvocationInterlockEXT ||
           inst->opcode == OpEndInvocationInterlockEXT;
}

static bool is_unconditional(Module *module, const Inst *inst, const Function *entry)
{
    Function *function = inst->block->function;

    return function == entry && !constructs_innermost(ir_constructs(module, function), inst->block);
}

static InstVec interlocks_reached(Module *module, Function *entry)
{
    const FunctionVec functions = call_graph_closure(module, ir_call_graph(module), entry);
    InstVec found = {0};

    vec_for_each (function, &functions)
        ir_for_each_in_function (inst, function)
            if (is_interlock(inst))
                vec_push(&module->scratch, &found, inst);
    return found;
}

static bool is_one_section(Module *module, const InstVec *found, const Function *entry)
{
    return found->count == 2 && is_unconditional(module, found->items[0], entry) &&
           is_unconditional(module, found->items[1], entry);
}

static void enclose(Module *module, const Function *entry)
{
    Cursor cursor = ir_after(module, cfg_prologue_end(module, entry));

    ir_emit(&cursor, OpBeginInvocationInterlockEXT, NULL, NO_WORDS);
    ir_for_each_block (block, entry) {
        cursor = ir_before(module, block->last);
        if (block->last->opcode == OpReturn)
            ir_emit(&cursor, OpEndInvocationInterlockEXT, NULL, NO_WORDS);
    }
}

void pass_merge_interlocks(Module *module, const PassOptions *options)
{
    const EntryPoints *entries = ir_entry_points(module);
    Bitset seen = bitset_create(&module->scratch, module->function_limit);
    FunctionVec to_enclose = {0};
    InstVec spent = {0};

    (void)options;
    vec_for_each (entry, entries) {
        if (entry->stage != STAGE_FRAGMENT || !bitset_add(&seen, entry->function->index))
            continue;
        const InstVec found = interlocks_reached(module, entry->function);
        if (!found.count || is_one_section(module, &found, entry->function))
            continue;
        vec_push(&module->scratch, &to_enclose, entry->function);
        vec_append(&module->scratch, &spent, &found);
    }
    ir_erase_all(module, &spent);
    vec_for_each (function, &to_enclose)
        enclose(module, function);
}
