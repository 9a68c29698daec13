/* Erasing, and what it means for those who refer to the erased: see Role in ir/uses.h.
 *
 * All that is to go is taken out first, annotations included, so that it may refer to itself in
 * any order. Only then is a remaining strong use an error. */
#include "ir/debug_info.h"
#include "ir/edit.h"
#include "ir/internal.h"
#include "ir/uses.h"

static void take_out(Module *module, Inst *inst)
{
    if (ir_is_erased(inst))
        return;
    ir_require(module, inst->section != SECTION_END);
    if (inst->id) {
        if (!module->first_uses)
            ir_build_uses(module);
        vec_push(&module->arena, &module->erasing, inst);
    }
    if (inst->opcode == OpGroupDecorate || inst->opcode == OpGroupMemberDecorate)
        module->decorations = NULL;
    if (ir_is_in_block(inst))
        module->revision++;
    else
        ir_record_change(module, inst);
    if (ir_is_analyzed(inst))
        ir_outdate_analyses(module, inst);
    ir_unlink_uses(module, inst);
    ir_list_remove(module, inst);
    inst->flags |= INST_ERASED;
}

static void drop_erased_targets(Module *module, Inst *application)
{
    uint32_t stride = application->opcode == OpGroupMemberDecorate ? 2 : 1;
    WordVec kept = {0};

    vec_push(&module->scratch, &kept, application->words[GROUP_DECORATE_DECORATION_GROUP]);
    for (uint32_t target = GROUP_DECORATE_TARGETS; target < application->count; target += stride)
        if (!ir_is_erased(ir_operand(module, application, target)))
            for (uint32_t i = target; i < target + stride; i++)
                vec_push(&module->scratch, &kept, application->words[i]);
    if (kept.count == GROUP_DECORATE_TARGETS)
        take_out(module, application);
    else
        ir_rewrite(module, application, application->opcode, WORDS_OF(&kept));
}

static void release_weak_use(Module *module, const Use *use, const Inst *target)
{
    Inst *user = use->user;
    Role role = ir_use_role(module, use);

    if (role == ROLE_STRONG)
        return;
    if (user->opcode == OpGroupDecorate || user->opcode == OpGroupMemberDecorate) {
        drop_erased_targets(module, user);
        return;
    }
    const Inst *stand_in = role == ROLE_OBSERVER ? ir_debug_stand_in(module, user, target) : NULL;
    if (stand_in)
        ir_set_operand(module, user, ir_use_index(use), stand_in->id);
    else
        take_out(module, user);
}

static void settle(Module *module)
{
    vec_for_each (erased, &module->erasing)
        ir_for_each_use (use, module, erased)
            release_weak_use(module, use, erased);

    vec_for_each (erased, &module->erasing) {
        const Use *use = module->first_uses[erased->id];
        if (use)
            context_fail(module->context, FAILURE_INTERNAL,
                         "%s %%%u was erased while %s still uses it", opcode_name(erased->opcode),
                         ir_written_id(module, erased->id), opcode_name(use->user->opcode));
        module->defs[erased->id] = &module->none;
    }
    module->erasing.count = 0;
}

void ir_erase(Module *module, Inst *inst)
{
    take_out(module, inst);
    settle(module);
}

void ir_erase_all(Module *module, const InstVec *insts)
{
    /* Backwards, so that a block listed in order is empty by the time that its label goes. */
    for (uint32_t i = insts->count; i-- > 0;)
        take_out(module, insts->items[i]);
    settle(module);
}

void ir_erase_function(Module *module, Function *function)
{
    InstVec body = {0};

    ir_for_each_in_function (inst, function)
        vec_push(&module->scratch, &body, inst);
    ir_erase_all(module, &body);
}

void ir_drop_unknown_uses(Module *module, const Inst *def)
{
    ir_for_each_use (use, module, def)
        if (ir_use_is_unknown_word(use))
            ir_unlink_use(module, use->user, ir_use_index(use));
}
