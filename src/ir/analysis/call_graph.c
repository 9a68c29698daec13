#include "ir/analysis/call_graph.h"

#include "base/bitset.h"
#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/uses.h"

static void add_call(Module *module, CallGraph *graph, Inst *call, Function **last_caller)
{
    Function *caller = ir_function_of(call);
    CallNode *node = &graph->nodes[caller->index];

    ir_for_each_id_operand (index, call) {
        Function *callee = ir_operand_function(module, call, index);
        if (!callee)
            continue;
        if (last_caller[callee->index] != caller)
            vec_push(&module->analyses, &node->callees, callee);
        last_caller[callee->index] = caller;
        if (call->opcode == OpFunctionCall && index == FUNCTION_CALL_FUNCTION) {
            vec_push(&module->analyses, &node->calls, call);
            graph->nodes[callee->index].call_sites++;
            return;
        }
    }
}

static void find_calls(Module *module, CallGraph *graph)
{
    Function **last_caller = ARENA_ARRAY(&module->scratch, Function *, module->function_limit);

    ir_for_each_function (caller, module) {
        if (!caller->may_call)
            continue;
        caller->may_call = false;
        ir_for_each_in_function (inst, caller) {
            if (opcode_is(inst->opcode, FAMILY_CALL)) {
                caller->may_call = true;
                add_call(module, graph, inst, last_caller);
            }
        }
    }
}

typedef struct {
    Function *function;
    uint32_t next_callee;
} Visit;

/* A callee that is not finished before its caller is on the stack, and so closes a cycle. */
static void finish(Module *module, CallGraph *graph, Function *function, Bitset *finished)
{
    CallNode *node = &graph->nodes[function->index];

    vec_for_each (callee, &node->callees)
        if (!bitset_has(finished, callee->index) || graph->nodes[callee->index].reaches_cycle)
            node->reaches_cycle = true;
    bitset_add(finished, function->index);
    vec_push(&module->analyses, &graph->bottom_up, function);
}

static void order_bottom_up(Module *module, CallGraph *graph)
{
    Bitset started = bitset_create(&module->scratch, module->function_limit);
    Bitset finished = bitset_create(&module->scratch, module->function_limit);
    VEC(Visit) stack = {0};

    ir_for_each_function (root, module) {
        if (bitset_add(&started, root->index))
            vec_push(&module->scratch, &stack, (Visit){root, 0});
        while (stack.count) {
            Visit *visit = &vec_last(&stack);
            const FunctionVec *callees = &graph->nodes[visit->function->index].callees;
            if (visit->next_callee == callees->count) {
                finish(module, graph, vec_pop(&stack).function, &finished);
                continue;
            }
            Function *callee = callees->items[visit->next_callee++];
            if (bitset_add(&started, callee->index))
                vec_push(&module->scratch, &stack, (Visit){callee, 0});
        }
    }
}

bool ir_is_only_called(Module *module, const Function *function)
{
    ir_for_each_use (use, module, function->inst)
        if (use->user->opcode != OpFunctionCall && ir_use_role(module, use) == ROLE_STRONG)
            return false;
    return !ir_is_linked(module, function->inst);
}

void call_graph_spread(Module *module, const CallGraph *graph, uint32_t *flags)
{
    FunctionVec pending = {0};

    /* A function is queued again only when it gains a flag, so 32 times at most. */
    vec_for_each (function, &graph->bottom_up)
        if (flags[function->index])
            vec_push(&module->scratch, &pending, function);
    while (pending.count) {
        uint32_t caller = vec_pop(&pending)->index;
        vec_for_each (callee, &graph->nodes[caller].callees) {
            if (flags[caller] & ~flags[callee->index]) {
                flags[callee->index] |= flags[caller];
                vec_push(&module->scratch, &pending, callee);
            }
        }
    }
}

FunctionVec call_graph_closure(Module *module, const CallGraph *graph, Function *root)
{
    Bitset seen = bitset_create(&module->scratch, module->function_limit);
    FunctionVec closure = {0};

    bitset_add(&seen, root->index);
    vec_push(&module->scratch, &closure, root);
    vec_for_each (caller, &closure)
        vec_for_each (callee, &graph->nodes[caller->index].callees)
            if (bitset_add(&seen, callee->index))
                vec_push(&module->scratch, &closure, callee);
    return closure;
}

const CallGraph *ir_call_graph(Module *module)
{
    if (module->call_graph)
        return module->call_graph;

    ArenaMark mark = arena_mark(&module->scratch);
    CallGraph *graph = ARENA_NEW(&module->analyses, CallGraph);
    const EntryPoints *entries = ir_entry_points(module);

    graph->nodes = ARENA_ARRAY(&module->analyses, CallNode, module->function_limit);
    graph->stages = ARENA_ARRAY(&module->analyses, Stages, module->function_limit);
    find_calls(module, graph);
    order_bottom_up(module, graph);
    vec_for_each (entry, entries) {
        if (entry->function) {
            graph->nodes[entry->function->index].is_entry_point = true;
            graph->stages[entry->function->index] |= entry->stage;
        }
    }
    call_graph_spread(module, graph, graph->stages);
    arena_rewind(&module->scratch, mark);
    return module->call_graph = graph;
}
