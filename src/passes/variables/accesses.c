#include "passes/variables/accesses.h"

static bool derives_pointer(const Inst *inst)
{
    return inst->block && (ir_is_plain_chain(inst) || inst->opcode == OpCopyObject);
}

static InstVec *list_for(Module *module, Accesses *accesses, const Use *use)
{
    const Inst *user = use->user;

    if (ir_use_index(use) != ACCESSED_POINTER)
        return &accesses->others;

    /* Chains of chains without end would make finding each path slow. */
    if (derives_pointer(user))
        return ir_pointer_root(module, user) == accesses->pointers.items[0] ? &accesses->pointers
                                                                            : &accesses->others;
    if ((user->opcode != OpLoad && user->opcode != OpStore) ||
        (ir_effects(module, user) & EFFECT_VOLATILE))
        return &accesses->others;
    if (user->opcode == OpLoad)
        return &accesses->loads;

    /* In HLSL that is not legal yet, a variable's image type is only a guess. */
    bool is_image = type_is_texture(ir_operand_type(module, user, STORE_OBJECT));
    return is_image || ir_store_types_agree(module, user) ? &accesses->stores : &accesses->others;
}

void find_accesses(Module *module, Inst *variable, Accesses *accesses)
{
    accesses->pointers.count = accesses->loads.count = accesses->stores.count = 0;
    accesses->declares.count = accesses->others.count = 0;
    vec_push(&module->scratch, &accesses->pointers, variable);
    vec_for_each (pointer, &accesses->pointers) {
        ir_for_each_use (use, module, pointer) {
            InstVec *list = NULL;
            if (ir_use_role(module, use) == ROLE_STRONG)
                list = list_for(module, accesses, use);
            else if (pointer == variable && ir_is_debug_inst(use->user, DebugDeclare))
                list = &accesses->declares;
            if (list)
                vec_push(&module->scratch, list, use->user);
        }
    }
}

void find_access_path(Module *module, const Inst *pointer, WordVec *path)
{
    path->count = 0;
    for (; derives_pointer(pointer); pointer = ir_operand(module, pointer, ACCESSED_POINTER))
        for (uint32_t i = pointer->count; i-- > ACCESS_CHAIN_INDEXES;)
            vec_push(&module->scratch, path, pointer->words[i]);
    for (uint32_t i = 0; i < path->count / 2; i++) {
        uint32_t outer = path->items[path->count - 1 - i];
        path->items[path->count - 1 - i] = path->items[i];
        path->items[i] = outer;
    }
}

void find_local_variables(Module *module, const Function *function, InstVec *variables)
{
    if (!function->first_block)
        return;
    ir_for_each_in_block (inst, function->first_block) {
        if (inst->opcode == OpVariable)
            vec_push(&module->scratch, variables, inst);
        else if (inst->opcode != OpUntypedVariableKHR && inst->ext_set == ExtSetNone)
            break;
    }
}

static bool is_local(const Module *module, const Inst *pointer)
{
    const Inst *root = ir_pointer_root(module, pointer);

    return root->opcode == OpVariable && root->block;
}

void lower_local_copies(Module *module, const Function *function)
{
    if (!module->may_copy_memory)
        return;
    ir_for_each_in_function (copy, function) {
        if (copy->opcode != OpCopyMemory || copy->count > COPY_MEMORY_ACCESS)
            continue;
        const Inst *target = ir_operand(module, copy, COPY_MEMORY_TARGET);
        const Inst *source = ir_operand(module, copy, COPY_MEMORY_SOURCE);
        Inst *type = type_pointee(module, source->type);
        if (ir_is_none(type) || type != type_pointee(module, target->type) ||
            type_contains(type, HAS_RUNTIME_ARRAY) ||
            !(is_local(module, target) || is_local(module, source)))
            continue;
        Cursor cursor = ir_before(module, copy);
        const Inst *value = ir_emit(&cursor, OpLoad, type, WORDS(source->id));
        ir_rewrite(module, copy, OpStore, WORDS(target->id, value->id));
    }
}
