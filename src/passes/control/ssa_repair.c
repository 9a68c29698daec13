#include "passes/control/ssa_repair.h"

#include "ir/debug_info.h"
#include "passes/control/cfg_edit.h"
#include "passes/control/forms.h"

bool phi_may_carry(Module *module, const Inst *type)
{
    if (!ir_has_capability(module, CapabilityShader))
        return !type_contains(type, HAS_OPAQUE);
    return !type_contains(type, HAS_OPAQUE | HAS_LOGICAL_POINTER) &&
           !type_is_storage_only(module, type);
}

bool ssa_can_restore_dominance(Module *module, Blocks definers)
{
    vec_for_each (block, &definers)
        ir_for_each_in_block (def, block)
            if (type_is_storage_only(module, def->type))
                ir_for_each_use (use, module, def)
                    if (use->user->block != block && ir_use_role(module, use) == ROLE_STRONG)
                        return false;
    return true;
}

Inst *ssa_keep_non_uniform(Cursor *cursor, const Inst *from, Inst *to)
{
    if (!ir_loses_non_uniform(cursor->module, from, to))
        return to;
    Inst *copy = ir_emit(cursor, OpCopyObject, to->type, WORDS(to->id));
    ir_copy_non_uniform(cursor->module, from, copy);
    return copy;
}

/* The instruction before which an operand is needed: a phi needs it at the end of the parent. */
static Cursor place_of_use(Module *module, Inst *user, uint32_t index)
{
    if (user->opcode == OpPhi)
        return ir_before_terminator(module, ir_operand_block(module, user, index + 1));
    return user == user->block->last ? ir_before_terminator(module, user->block)
                                     : ir_before(module, user);
}

typedef struct {
    Module *module;
    Function *function;
    const Cfg *cfg;
    Map variables; /* by the id of the value */
    InstVec users; /* yet to be checked */
} Repair;

static bool can_recompute(const Inst *def)
{
    return opcode_is(def->opcode, FAMILY_ACCESS_CHAIN) || def->opcode == OpCopyObject ||
           def->opcode == OpImageTexelPointer ||
           (type_contains(def->type, HAS_OPAQUE) && def->opcode != OpPhi &&
            def->opcode != OpFunctionCall);
}

static const Inst *variable_for(Repair *repair, Inst *def)
{
    Module *module = repair->module;
    Inst *variable = map_get(&repair->variables, def->id).pointer;

    if (variable)
        return variable;
    variable = ir_add_local_variable(module, repair->function,
                                     ir_type_pointer(module, StorageClassFunction, def->type));

    Cursor cursor =
        def->opcode == OpPhi ? ir_after_phis(module, def->block) : ir_after(module, def);
    ir_emit(&cursor, OpStore, NULL, WORDS(variable->id, def->id));
    map_at(&module->scratch, &repair->variables, def->id)->pointer = variable;
    return variable;
}

static const Inst *fetch(Repair *repair, Cursor *cursor, Inst *def)
{
    Module *module = repair->module;

    if (!phi_may_carry(module, def->type) && can_recompute(def)) {
        Inst *copy = ir_clone(cursor, def, NULL);
        vec_push(&module->scratch, &repair->users, copy);
        return copy;
    }
    const Inst *load = ir_emit(cursor, OpLoad, def->type, WORDS(variable_for(repair, def)->id));
    ir_copy_non_uniform(module, def, load);
    return load;
}

static void repair_operand(Repair *repair, Inst *user, uint32_t index)
{
    Module *module = repair->module;
    Inst *def = ir_operand(module, user, index);

    if (!ir_is_in_block(def) || def->opcode == OpLabel)
        return;
    const Block *block =
        user->opcode == OpPhi ? ir_operand_block(module, user, index + 1) : user->block;
    if (!cfg_is_reachable(repair->cfg, block) ||
        (cfg_dominates(repair->cfg, def->block, block) &&
         (ir_is_debug_info(user) || !pointer_escapes(module, def, block))))
        return;
    if (ir_is_debug_info(user)) {
        ir_release_observer(module, user, index);
        return;
    }
    Cursor cursor = place_of_use(module, user, index);
    ir_set_operand(module, user, index, fetch(repair, &cursor, def)->id);
}

void ssa_restore_dominance(Module *module, Function *function)
{
    Repair repair = {.module = module, .function = function, .cfg = ir_cfg(module, function)};

    ir_for_each_in_function (inst, function)
        if (ir_is_in_block(inst))
            vec_push(&module->scratch, &repair.users, inst);
    vec_for_each (user, &repair.users)
        ir_for_each_id_operand (index, user)
            if (!ir_is_erased(user))
                repair_operand(&repair, user, index);
}

/* A copy is how compilers put NonUniform on a handle. */
bool ssa_belongs_with_user(const Module *module, const Inst *def)
{
    if (def->opcode == OpCopyObject)
        def = ir_operand(module, def, COPY_OBJECT_OPERAND);
    return def->opcode == OpSampledImage || ir_loads_handle(module, def);
}

typedef struct {
    Module *module;
    Map copies;    /* by block and original */
    InstVec users; /* yet to be checked */
    InstVec originals;
} Handles;

static void bring_handle(Handles *handles, Inst *user, uint32_t index)
{
    Module *module = handles->module;
    Inst *def = ir_operand(module, user, index);

    if (def->block == user->block || !ssa_belongs_with_user(module, def))
        return;

    MapValue *copy =
        map_at(&module->scratch, &handles->copies, map_pair_key(user->block->index, def->id));
    if (!copy->pointer) {
        Cursor cursor = place_of_use(module, user, index);
        copy->pointer = ir_clone(&cursor, def, NULL);
        vec_push(&module->scratch, &handles->users, copy->pointer);
    }
    ir_set_operand(module, user, index, ((const Inst *)copy->pointer)->id);
    vec_push(&module->scratch, &handles->originals, def);
}

static bool has_stray_handle(Module *module, const Function *function)
{
    if (!(module->held_traits & HAS_OPAQUE))
        return false;
    ir_for_each_in_function (inst, function)
        if (type_contains(inst->type, HAS_OPAQUE) && ssa_belongs_with_user(module, inst))
            ir_for_each_use (use, module, inst)
                if (use->user->block && use->user->block != inst->block)
                    return true;
    return false;
}

void ssa_rematerialize_handles(Module *module, const Function *function)
{
    Handles handles = {.module = module};

    if (function->first_block == function->last_block || !has_stray_handle(module, function))
        return;
    ir_for_each_in_function (inst, function) {
        if (inst->opcode != OpPhi && !ir_is_debug_info(inst))
            vec_push(&module->scratch, &handles.users, inst);
        while (handles.users.count) {
            Inst *user = vec_pop(&handles.users);
            ir_for_each_id_operand (index, user)
                bring_handle(&handles, user, index);
        }
    }
    vec_for_each (original, &handles.originals)
        if (!ir_is_erased(original) && !ir_has_strong_use(module, original))
            ir_erase(module, original);
}
