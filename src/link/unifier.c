/* Hopcroft and Karp's test of equivalence: two types are taken to be the same while their parts are
 * compared, so those that point to themselves need no special care. */
#include "link/unifier.h"

#include "ir/ir.h"

Unifier unifier_create(Module *module)
{
    return (Unifier){module, ARENA_ARRAY(&module->arena, Id, module->id_limit)};
}

static void set_parent(Unifier *unifier, Id id, Id parent)
{
    vec_push(&unifier->module->arena, &unifier->trail, (OldParent){id, unifier->parents[id]});
    unifier->parents[id] = parent;
}

Id unifier_find(Unifier *unifier, Id id)
{
    const Id *parents = unifier->parents;

    for (; parents[id]; id = parents[id])
        if (parents[parents[id]])
            set_parent(unifier, id, parents[parents[id]]);
    return id;
}

static void postpone(Unifier *unifier, const Inst *left, const Inst *right)
{
    vec_push(&unifier->module->arena, &unifier->pending, (InstPair){left, right});
}

/* As a part of something else, such as an address in a constant, each is a thing of its own. */
static bool has_identity(const Inst *inst)
{
    return opcode_is(inst->opcode, FAMILY_VARIABLE) || inst->opcode == OpConstantPipeStorage ||
           inst->opcode == OpFunction;
}

/* Compares what they say themselves, and leaves what they refer to for later. */
static bool look_alike(Unifier *unifier, const Inst *left, const Inst *right)
{
    Module *module = unifier->module;

    if (left->opcode != right->opcode || left->count != right->count ||
        !ir_same_decorations(module, left, right))
        return false;
    postpone(unifier, left->type, right->type);
    for (uint32_t i = 0; i < left->count; i++) {
        if (kind_is_id(left->kinds[i]) && kind_is_id(right->kinds[i]))
            postpone(unifier, ir_operand(module, left, i), ir_operand(module, right, i));
        else if (left->words[i] != right->words[i])
            return false;
    }
    return true;
}

static bool assume_same(Unifier *unifier, InstPair pair, bool is_part)
{
    const Inst *left = ir_def(unifier->module, unifier_find(unifier, pair.left->id));
    const Inst *right = ir_def(unifier->module, unifier_find(unifier, pair.right->id));

    if (left == right)
        return true;
    if ((is_part && has_identity(left)) || !look_alike(unifier, left, right)) {
        unifier->difference = (InstPair){left, right};
        return false;
    }
    set_parent(unifier, MAX(left->id, right->id), MIN(left->id, right->id));
    return true;
}

bool unify(Unifier *unifier, const Inst *left, const Inst *right)
{
    unifier->pending.count = unifier->trail.count = 0;

    bool are_same = assume_same(unifier, (InstPair){left, right}, false);
    while (are_same && unifier->pending.count)
        are_same = assume_same(unifier, vec_pop(&unifier->pending), true);
    while (!are_same && unifier->trail.count) {
        OldParent old = vec_pop(&unifier->trail);
        unifier->parents[old.id] = old.parent;
    }
    return are_same;
}

static void drop_late_forward_pointers(Module *module)
{
    Bitset declared = bitset_create(&module->scratch, module->id_limit);

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (global->opcode != OpTypeForwardPointer)
            bitset_add(&declared, global->id);
        else if (!bitset_add(&declared, ir_word(global, TYPE_FORWARD_POINTER_TYPE)))
            ir_erase(module, global);
    }
}

/* A logical copy must be between different types. */
static void demote_logical_copies(Module *module, const Inst *type)
{
    ir_for_each_use (use, module, type) {
        Inst *copy = use->user;
        if (copy->opcode == OpCopyLogical &&
            ir_operand_type(module, copy, COPY_LOGICAL_OPERAND) == type)
            ir_rewrite(module, copy, OpCopyObject, ir_words_from(copy, COPY_LOGICAL_OPERAND));
    }
}

void unifier_apply(Unifier *unifier)
{
    Module *module = unifier->module;

    for (Id id = 1; id < module->id_limit; id++)
        if (unifier->parents[id] && ir_def(module, id)->id)
            ir_replace(module, ir_def(module, id), ir_def(module, unifier_find(unifier, id)));
    drop_late_forward_pointers(module);
    ir_for_each_in_section (type, module, SECTION_GLOBALS)
        if (type->opcode == OpTypeStruct || type->opcode == OpTypeArray)
            demote_logical_copies(module, type);
}
