/* Moves a Private variable into the one function that uses it, where promotion can reach it.
 * The function must run once for each invocation, so it has to be an entry point. */
#include "ir/debug_info.h"
#include "passes/passes.h"
#include "passes/variables/accesses.h"

static bool all_in_function(const InstVec *users, Function **function)
{
    vec_for_each (user, users) {
        if (user->block && *function && user->block->function != *function)
            return false;
        if (user->block)
            *function = user->block->function;
    }
    return true;
}

static bool takes_any_storage_class(const Inst *user)
{
    return user->opcode == OpEntryPoint || user->opcode == OpCopyMemory ||
           ir_is_ext_inst(user, ExtSetGlsl, GlslModf) ||
           ir_is_ext_inst(user, ExtSetGlsl, GlslFrexp);
}

/* Null if there is no one function that it can move to. */
static Function *find_home(const Accesses *accesses)
{
    Function *home = NULL;

    vec_for_each (user, &accesses->others)
        if (!takes_any_storage_class(user))
            return NULL;
    if (!all_in_function(&accesses->pointers, &home) || !all_in_function(&accesses->loads, &home) ||
        !all_in_function(&accesses->stores, &home) || !all_in_function(&accesses->others, &home))
        return NULL;
    return home;
}

static void move_into(Module *module, const Accesses *accesses, const Function *home)
{
    Inst *variable = accesses->pointers.items[0];
    Cursor cursor = ir_after(module, home->first_block->label);

    ir_release_observers(module, variable);
    ir_move(&cursor, variable);
    ir_set_operand(module, variable, VARIABLE_STORAGE_CLASS, StorageClassFunction);
    vec_for_each (pointer, &accesses->pointers)
        ir_set_type(
            module, pointer,
            ir_type_pointer(module, StorageClassFunction, type_pointee(module, pointer->type)));
}

static void unlist_local_variables(Module *module, const EntryPoint *entry)
{
    const Words listed = entry_point_interface(entry);
    WordVec kept = {0};

    vec_for_each (id, &listed)
        if (!ir_def(module, id)->block)
            vec_push(&module->scratch, &kept, id);
    ir_set_interface(module, entry, WORDS_OF(&kept));
}

void pass_private_to_local(Module *module, const PassOptions *options)
{
    const CallGraph *calls = ir_call_graph(module);
    const EntryPoints *entries = ir_entry_points(module);
    InstVec privates = {0};
    Accesses accesses = {0};

    (void)options;
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (global->opcode == OpVariable &&
            ir_word(global, VARIABLE_STORAGE_CLASS) == StorageClassPrivate &&
            !ir_is_linked(module, global))
            vec_push(&module->scratch, &privates, global);
    vec_for_each (variable, &privates) {
        find_accesses(module, variable, &accesses);
        const Function *home = find_home(&accesses);
        if (home && calls->nodes[home->index].is_entry_point &&
            !calls->nodes[home->index].call_sites)
            move_into(module, &accesses, home);
    }
    if (privates.count)
        vec_for_each (entry, entries)
            unlist_local_variables(module, entry);
}
