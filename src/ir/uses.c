#include "ir/uses.h"

#include "ir/debug_info.h"
#include "ir/internal.h"

/* The result type has the first slot, and the literals at the end have none. */
static uint32_t slot_count(const Inst *user)
{
    return 1U + user->count - user->literal_tail;
}

/* The id that a slot refers to, or 0. */
static Id used_id(const Module *module, const Inst *user, uint32_t index)
{
    Id id = 0;

    if (index == RESULT_TYPE_INDEX)
        id = user->type->id;
    else if (kind_is_id(user->kinds[index]) || user->kinds[index] == KindUnknown)
        id = user->words[index];
    return id < module->id_limit ? id : 0;
}

static inline void link_use(Module *module, Inst *user, uint32_t index)
{
    Id id = used_id(module, user, index);
    Use *use = &user->uses[index + 1];

    if (!id) {
        use->user = NULL;
        return;
    }
    *use = (Use){.user = user, .next = module->first_uses[id]};
    if (use->next)
        use->next->prev = use;
    module->first_uses[id] = use;
}

void ir_link_use(Module *module, Inst *user, uint32_t index)
{
    if (module->first_uses && index + 1 < slot_count(user))
        link_use(module, user, index);
}

void ir_unlink_use(Module *module, Inst *user, uint32_t index)
{
    Use *use = user->uses && index + 1 < slot_count(user) ? &user->uses[index + 1] : NULL;

    if (!use || !use->user)
        return;
    if (use->next)
        use->next->prev = use->prev;
    if (use->prev)
        use->prev->next = use->next;
    else
        module->first_uses[used_id(module, user, index)] = use->next;
    use->user = NULL;
}

void ir_link_uses(Module *module, Inst *user)
{
    if (!module->first_uses)
        return;
    user->uses = arena_allocate(&module->arena, slot_count(user) * sizeof(Use));
    link_use(module, user, RESULT_TYPE_INDEX);
    for (uint32_t i = 0; i + 1 < slot_count(user); i++)
        link_use(module, user, i);
}

void ir_unlink_uses(Module *module, Inst *user)
{
    if (!user->uses)
        return;
    ir_unlink_use(module, user, RESULT_TYPE_INDEX);
    for (uint32_t i = 0; i + 1 < slot_count(user); i++)
        ir_unlink_use(module, user, i);
}

void ir_build_uses(Module *module)
{
    if (module->first_uses)
        return;
    module->first_uses = ARENA_ARRAY(&module->arena, Use *, module->id_capacity);
    ir_for_each_inst (inst, module)
        ir_link_uses(module, inst);
}

Role ir_operand_role(const Module *module, const Inst *user, uint32_t index)
{
    if (index >= user->count || user->kinds[index] == KindUnknown)
        return ROLE_STRONG;
    if (ir_is_debug_info(user))
        return ir_debug_operand_observes(module, user, index) ? ROLE_OBSERVER : ROLE_STRONG;
    switch (user->opcode) {
    case OpName:
    case OpMemberName:
    case OpTypeForwardPointer: return ROLE_ANNOTATION;
    case OpGroupDecorate:
    case OpGroupMemberDecorate: return index > 0 ? ROLE_ANNOTATION : ROLE_STRONG;
    default: {
        bool decorates = opcode_is(user->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE);
        return decorates && index == 0 ? ROLE_ANNOTATION : ROLE_STRONG;
    }
    }
}

static Use *first_strong_use(const Module *module, Use *use)
{
    while (use && ir_use_role(module, use) != ROLE_STRONG)
        use = use->next;
    return use;
}

bool ir_has_strong_use(Module *module, const Inst *def)
{
    return first_strong_use(module, ir_first_use(module, def)) != NULL;
}

Use *ir_only_strong_use(Module *module, const Inst *def)
{
    Use *use = first_strong_use(module, ir_first_use(module, def));

    return use && !first_strong_use(module, use->next) ? use : NULL;
}
