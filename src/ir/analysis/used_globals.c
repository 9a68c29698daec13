#include "ir/analysis/used_globals.h"

#include "ir/analysis/call_graph.h"
#include "ir/uses.h"

/* Each entry point may reach the whole module, which is quadratic. */
enum { MOST_VISITS = 1 << 22 };

static void add(UsedGlobals *used, uint32_t search, InstVec *found, Inst *variable)
{
    if (variable->block || used->last_seen[variable->id] == search)
        return;
    used->last_seen[variable->id] = search;
    vec_push(used->arena, found, variable);
}

static inline void add_operands(UsedGlobals *used, uint32_t search, InstVec *found,
                                const Inst *user)
{
    ir_for_each_id_operand (index, user) {
        Inst *operand = ir_def(used->module, user->words[index]);
        if (!operand->block && opcode_is(operand->opcode, FAMILY_VARIABLE))
            add(used, search, found, operand);
    }
}

UsedGlobals *ir_used_globals(Module *module, Arena *arena)
{
    UsedGlobals *used = ARENA_NEW(arena, UsedGlobals);

    *used = (UsedGlobals){.module = module,
                          .arena = arena,
                          .by_function = ARENA_ARRAY(arena, InstVec, module->function_limit),
                          .is_read = bitset_create(arena, module->function_limit),
                          .last_seen = ARENA_ARRAY(arena, uint32_t, module->id_limit),
                          .search = module->function_limit};
    return used;
}

void used_globals_adopt(UsedGlobals *used, const Function *function)
{
    bitset_add(&used->is_read, function->index);
}

void used_globals_note(UsedGlobals *used, const Function *function, Inst *variable)
{
    add(used, function->index + 1, &used->by_function[function->index], variable);
}

static void note_unread_users(UsedGlobals *used, Inst *variable)
{
    ir_for_each_use (use, used->module, variable) {
        const Function *function = ir_function_of(use->user);
        if (!function || bitset_has(&used->is_read, function->index) || ir_use_is_unknown_word(use))
            continue;
        InstVec *found = &used->by_function[function->index];
        if (!found->count || vec_last(found) != variable)
            vec_push(used->arena, found, variable);
    }
}

void used_globals_take_from_uses(UsedGlobals *used)
{
    Module *module = used->module;

    if (!module->first_uses)
        return;
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (opcode_is(global->opcode, FAMILY_VARIABLE))
            note_unread_users(used, global);
    ir_for_each_function (function, module)
        used_globals_adopt(used, function);
}

static void read_function(UsedGlobals *used, const Function *function)
{
    if (bitset_add(&used->is_read, function->index))
        ir_for_each_in_function (inst, function)
            add_operands(used, function->index + 1, &used->by_function[function->index], inst);
}

static void limit_visits(UsedGlobals *used, const FunctionVec *functions)
{
    const CallGraph *calls = ir_call_graph(used->module);

    vec_for_each (function, functions)
        used->visits += 1 + calls->nodes[function->index].callees.count +
                        used->by_function[function->index].count;
    if (used->visits > MOST_VISITS)
        context_fail(used->module->context, FAILURE_LIMIT,
                     "the entry points together reach more than the limit of %d functions, calls "
                     "and variables",
                     MOST_VISITS);
}

InstVec used_globals_of(UsedGlobals *used, Function *root)
{
    Module *module = used->module;
    FunctionVec functions = call_graph_closure(module, ir_call_graph(module), root);
    InstVec found = {0};
    uint32_t search = ++used->search;

    vec_for_each (function, &functions)
        read_function(used, function);
    limit_visits(used, &functions);
    vec_for_each (function, &functions)
        vec_for_each (variable, &used->by_function[function->index])
            add(used, search, &found, variable);
    vec_for_each (variable, &found)
        add_operands(used, search, &found, variable);
    return found;
}

/* An unknown word may name a variable, or a function that its instruction calls. */
static void add_doubtful(UsedGlobals *used, Function *root, InstVec *found)
{
    Module *module = used->module;
    Bitset seen = bitset_create(&module->scratch, module->function_limit);
    FunctionVec functions = {0};

    bitset_add(&seen, root->index);
    vec_push(&module->scratch, &functions, root);
    vec_for_each (function, &functions) {
        ir_for_each_in_function (inst, function) {
            for (uint32_t index = 0; index < inst->count; index++) {
                if (!kind_is_id(inst->kinds[index]) && inst->kinds[index] != KindUnknown)
                    continue;
                Inst *operand = ir_operand(module, inst, index);
                Function *callee = ir_operand_function(module, inst, index);
                if (opcode_is(operand->opcode, FAMILY_VARIABLE))
                    add(used, used->search, found, operand);
                else if (callee && bitset_add(&seen, callee->index))
                    vec_push(&module->scratch, &functions, callee);
            }
        }
    }
}

InstVec used_globals_possibly(UsedGlobals *used, Function *root)
{
    InstVec found = used_globals_of(used, root);

    if (used->module->has_unknown)
        add_doubtful(used, root, &found);
    return found;
}

InstVec used_globals_statically(UsedGlobals *used, const EntryPoint *entry)
{
    InstVec found = {0};

    if (entry->function) {
        found = used_globals_possibly(used, entry->function);
        add_operands(used, used->search, &found, entry->inst);
    }
    return found;
}
