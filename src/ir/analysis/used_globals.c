#include "ir/analysis/used_globals.h"

#include "ir/analysis/call_graph.h"

static bool is_new(UsedGlobals *used, Id id)
{
    bool was_seen = used->last_seen[id] == used->search;

    used->last_seen[id] = used->search;
    return !was_seen;
}

static void add_operands(UsedGlobals *used, InstVec *found, const Inst *user)
{
    ir_for_each_id_operand (index, user) {
        Inst *operand = ir_operand(used->module, user, index);
        if (!operand->block && opcode_is(operand->opcode, FAMILY_VARIABLE) &&
            is_new(used, operand->id))
            vec_push(used->arena, found, operand);
    }
}

UsedGlobals *ir_used_globals(Module *module, Arena *arena)
{
    UsedGlobals *used = ARENA_NEW(arena, UsedGlobals);

    *used = (UsedGlobals){module, arena, ARENA_ARRAY(arena, InstVec, module->function_limit),
                          ARENA_ARRAY(arena, uint32_t, module->id_limit)};
    ir_for_each_function (function, module) {
        used->search++;
        ir_for_each_in_function (inst, function)
            add_operands(used, &used->by_function[function->index], inst);
    }
    return used;
}

InstVec used_globals_of(UsedGlobals *used, Function *root)
{
    Module *module = used->module;
    FunctionVec functions = call_graph_closure(module, ir_call_graph(module), root);
    InstVec found = {0};

    used->search++;
    vec_for_each (function, &functions)
        vec_for_each (variable, &used->by_function[function->index])
            if (is_new(used, variable->id))
                vec_push(used->arena, &found, variable);
    vec_for_each (variable, &found)
        add_operands(used, &found, variable);
    return found;
}
