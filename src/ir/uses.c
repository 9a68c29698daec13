#include "ir/uses.h"

#include "ir/debug_info.h"
#include "ir/internal.h"

/* The result type has the first slot, and the literals at the end have none. */
static uint32_t slot_count(const Inst *user)
{
    return 1U + user->count - user->literal_tail;
}

/* The id that an operand refers to, or 0. */
static inline Id used_operand(const Module *module, const Inst *user, uint32_t index)
{
    bool is_id = kind_is_id(user->kinds[index]) || user->kinds[index] == KindUnknown;

    return is_id && user->words[index] < module->id_limit ? user->words[index] : 0;
}

static inline Id used_id(const Module *module, const Inst *user, uint32_t index)
{
    if (index != RESULT_TYPE_INDEX)
        return used_operand(module, user, index);
    return user->type->id < module->id_limit ? user->type->id : 0;
}

/* One value can have any number of these. */
static inline bool is_record(const Use *use)
{
    const Inst *user = use->user;

    return user->ext_set != ExtSetNone && ir_use_index(use) == DEBUG_RECORD_VALUE &&
           (ir_is_debug_inst(user, DebugValue) || ir_is_debug_inst(user, DebugDeclare));
}

static inline void link_use(Module *module, Inst *user, Use *use, Id id)
{
    if (!id) {
        use->user = NULL;
        return;
    }

    Use *first = module->first_uses[id];
    *use = (Use){.user = user, .prev = first ? first->prev : use, .next = first};
    if (first)
        first->prev = use;
    if (first && is_record(use)) {
        use->prev->next = use;
        use->next = NULL;
    } else {
        module->first_uses[id] = use;
    }
}

static inline void unlink_use(Module *module, Inst *user, uint32_t index)
{
    Use *use = &user->uses[index + 1];

    if (!use->user)
        return;

    bool is_first = use->prev->next != use;
    if (is_first)
        module->first_uses[used_id(module, user, index)] = use->next;
    else
        use->prev->next = use->next;
    if (use->next)
        use->next->prev = use->prev;
    else if (!is_first)
        module->first_uses[used_id(module, user, index)]->prev = use->prev;
    use->user = NULL;
}

static ALWAYS_INLINE void link_all(Module *module, Inst *user)
{
    uint32_t count = slot_count(user);
    Use *uses = user->uses = arena_allocate(&module->arena, count * sizeof(Use));

    link_use(module, user, uses, used_id(module, user, RESULT_TYPE_INDEX));
    for (uint32_t slot = 1; slot < count; slot++)
        link_use(module, user, &uses[slot], used_operand(module, user, slot - 1));
}

void ir_link_use(Module *module, Inst *user, uint32_t index)
{
    if (module->first_uses && index + 1 < slot_count(user))
        link_use(module, user, &user->uses[index + 1], used_id(module, user, index));
}

void ir_unlink_use(Module *module, Inst *user, uint32_t index)
{
    if (user->uses && index + 1 < slot_count(user))
        unlink_use(module, user, index);
}

void ir_link_uses(Module *module, Inst *user)
{
    if (module->first_uses)
        link_all(module, user);
}

void ir_unlink_uses(Module *module, Inst *user)
{
    for (uint32_t slot = 0, count = user->uses ? slot_count(user) : 0; slot < count; slot++)
        unlink_use(module, user, slot - 1);
}

void ir_build_uses(Module *module)
{
    if (module->first_uses)
        return;
    module->first_uses = ARENA_ARRAY(&module->arena, Use *, module->id_capacity);
    ir_for_each_inst (inst, module)
        link_all(module, inst);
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
    case OpGroupMemberDecorate:
        return index >= GROUP_DECORATE_TARGETS ? ROLE_ANNOTATION : ROLE_STRONG;
    default: {
        bool decorates = opcode_is(user->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE);
        return decorates && index == ANNOTATION_TARGET ? ROLE_ANNOTATION : ROLE_STRONG;
    }
    }
}

Use *ir_skip_weak_uses(const Module *module, Use *use)
{
    for (; use && ir_use_role(module, use) != ROLE_STRONG; use = use->next)
        if (is_record(use))
            return NULL;
    return use;
}
