#include "ir/decorations.h"

#include "ir/edit.h"
#include "ir/internal.h"
#include "ir/uses.h"

/* A group multiplies its decorations by its targets, so a small module could ask for billions. */
enum { MOST_GROUP_EXPANSIONS = 1 << 20 };

static void record(Module *module, Id id, uint32_t member, Inst *annotation)
{
    const Inst *target = ir_def(module, id);
    uint32_t member_count =
        member != NO_MEMBER && target->opcode == OpTypeStruct ? target->count : 0;

    /* What names no target or no member is for the validator to report, and takes no room here. */
    if (id == 0 || id >= module->id_limit || (member != NO_MEMBER && member >= member_count))
        return;
    if (!module->decorations[id])
        module->decorations[id] = ARENA_NEW(&module->arena, DecorationList);

    DecorationList *list = module->decorations[id];
    if (member != NO_MEMBER && member >= list->member_count) {
        list->members =
            arena_extend(&module->arena, list->members, list->member_count * sizeof(Decor *),
                         member_count * sizeof(Decor *));
        list->member_count = member_count;
    }
    Decor **head = member == NO_MEMBER ? &list->own : &list->members[member];
    Decor *decor = arena_allocate(&module->arena, sizeof *decor);
    uint32_t index = ir_decoration_index(annotation);
    *decor = (Decor){*head, annotation, (Decoration)ir_word(annotation, index), index + 1};
    *head = decor;
    list->filter |= decoration_filter_bit(decor->kind);
    module->decoration_filter |= list->filter;
}

static bool applies_group(const Inst *inst)
{
    return inst->opcode == OpGroupDecorate || inst->opcode == OpGroupMemberDecorate;
}

static void record_at_target(Module *module, Inst *annotation)
{
    if (opcode_is(annotation->opcode, FAMILY_DECORATE))
        record(module, ir_word(annotation, ANNOTATION_TARGET), NO_MEMBER, annotation);
    else if (opcode_is(annotation->opcode, FAMILY_MEMBER_DECORATE) &&
             ir_word(annotation, MEMBER_DECORATE_MEMBER) != NO_MEMBER)
        record(module, ir_word(annotation, ANNOTATION_TARGET),
               ir_word(annotation, MEMBER_DECORATE_MEMBER), annotation);
}

void ir_index_decoration(Module *module, Inst *annotation)
{
    if (applies_group(annotation) ||
        ir_operand(module, annotation, ANNOTATION_TARGET)->opcode == OpDecorationGroup)
        module->decorations = NULL;
    if (module->decorations)
        record_at_target(module, annotation);
}

static void expand_group(Module *module, const Inst *application, uint32_t *expansions)
{
    const Inst *group = ir_operand(module, application, GROUP_DECORATE_DECORATION_GROUP);
    bool to_members = application->opcode == OpGroupMemberDecorate;

    if (group->opcode != OpDecorationGroup)
        return;
    ir_for_each_decoration (decor, module, group, NO_MEMBER) {
        *expansions += application->count;
        if (*expansions > MOST_GROUP_EXPANSIONS)
            context_fail(module->context, FAILURE_LIMIT,
                         "decoration groups apply more than the limit of %d decorations",
                         MOST_GROUP_EXPANSIONS);
        for (uint32_t i = GROUP_DECORATE_TARGETS; i < application->count; i += to_members ? 2 : 1)
            if (ir_operand(module, application, i)->opcode != OpDecorationGroup)
                record(module, application->words[i],
                       to_members ? ir_word(application, i + 1) : NO_MEMBER, decor->inst);
    }
}

void ir_build_decorations(Module *module)
{
    bool has_groups = false;
    uint32_t expansions = 0;

    module->decorations = ARENA_ARRAY(&module->arena, DecorationList *, module->id_capacity);

    /* Backwards, so that each list ends up in the module's order. */
    for (Inst *inst = module->heads[SECTION_ANNOTATIONS + 1].prev;
         inst != &module->heads[SECTION_ANNOTATIONS]; inst = inst->prev) {
        if (applies_group(inst))
            has_groups = true;
        else
            record_at_target(module, inst);
    }
    if (has_groups)
        ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS)
            if (applies_group(inst))
                expand_group(module, inst, &expansions);
}

static const Decor *skip_erased(const Decor *decor)
{
    while (decor && ir_is_erased(decor->inst))
        decor = decor->next;
    return decor;
}

static const Decor *first_in_list(const DecorationList *list, uint32_t member)
{
    if (member == NO_MEMBER)
        return skip_erased(list->own);
    return member < list->member_count ? skip_erased(list->members[member]) : NULL;
}

const Decor *ir_first_decoration(Module *module, const Inst *target, uint32_t member)
{
    const DecorationList *list = ir_decoration_list(module, target);

    return list ? first_in_list(list, member) : NULL;
}

const Decor *ir_next_decoration(const Decor *decor)
{
    return skip_erased(decor->next);
}

static const Decor *find_kind(const Decor *decor, Decoration kind)
{
    while (decor && decor->kind != kind)
        decor = ir_next_decoration(decor);
    return decor;
}

const Decor *decoration_list_find(const DecorationList *list, uint32_t member, Decoration kind)
{
    return find_kind(first_in_list(list, member), kind);
}

bool ir_any_member_has(Module *module, const Inst *structure, Decoration kind)
{
    const DecorationList *list = ir_list_that_may_have(module, structure, kind);

    for (uint32_t member = 0; list && member < list->member_count; member++)
        if (find_kind(first_in_list(list, member), kind))
            return true;
    return false;
}

bool ir_is_decorated(Module *module, const Inst *target)
{
    const DecorationList *list = ir_decoration_list(module, target);

    for (uint32_t member = 0; list && member < list->member_count; member++)
        if (first_in_list(list, member))
            return true;
    return list && first_in_list(list, NO_MEMBER);
}

bool ir_is_exported(Module *module, const Inst *inst)
{
    const Decor *linkage = ir_decoration(module, inst, DecorationLinkageAttributes);

    return linkage && decor_linkage_type(linkage) != LinkageTypeImport;
}

static bool says_the_same(const Decor *a, const Decor *b)
{
    return a->kind == b->kind && words_equal(ir_words_from(a->inst, a->first_argument),
                                             ir_words_from(b->inst, b->first_argument));
}

/* The search is quadratic, so a list that is longer than any real one counts as different. */
static bool is_subset(const Decor *some, const Decor *all)
{
    enum { MOST_COMPARISONS = 1024 };
    uint32_t comparisons = 0;

    for (; some; some = ir_next_decoration(some))
        for (const Decor *match = all; !match || !says_the_same(some, match);
             match = ir_next_decoration(match))
            if (!match || ++comparisons > MOST_COMPARISONS)
                return false;
    return true;
}

bool ir_same_decorations(Module *module, const Inst *a, const Inst *b)
{
    uint32_t members = a->opcode == OpTypeStruct ? a->count : 0;

    /* NO_MEMBER comes just before member 0. */
    for (uint32_t member = NO_MEMBER; member != members; member++) {
        const Decor *of_a = ir_first_decoration(module, a, member);
        const Decor *of_b = ir_first_decoration(module, b, member);
        if (!is_subset(of_a, of_b) || !is_subset(of_b, of_a))
            return false;
    }
    return true;
}

uint32_t ir_hash_decorations(Module *module, const Inst *target)
{
    const DecorationList *list = target->id ? ir_decoration_list(module, target) : NULL;
    uint32_t sum = 0;

    /* NO_MEMBER comes just before member 0. */
    for (uint32_t member = NO_MEMBER; list && member != list->member_count; member++)
        ir_for_each_decoration (decor, module, target, member) {
            Words arguments = ir_words_from(decor->inst, decor->first_argument);
            sum += hash_words(hash_word(member, decor->kind), arguments.items, arguments.count);
        }
    return sum;
}

bool ir_has_same_decoration(Module *module, const Inst *target, const Decor *decor)
{
    ir_for_each_decoration (own, module, target, NO_MEMBER)
        if (says_the_same(own, decor))
            return true;
    return false;
}

static void emit_decoration(Module *module, Opcode opcode, const Inst *target, uint32_t member,
                            Decoration kind, Words arguments)
{
    Cursor cursor = ir_at_section_end(module, SECTION_ANNOTATIONS);
    WordVec operands = {0};

    vec_push(&module->scratch, &operands, target->id);
    if (member != NO_MEMBER)
        vec_push(&module->scratch, &operands, member);
    vec_push(&module->scratch, &operands, kind);
    vec_append(&module->scratch, &operands, &arguments);
    ir_emit(&cursor, opcode, NULL, WORDS_OF(&operands));
}

void ir_decorate(Module *module, const Inst *target, uint32_t member, Decoration kind,
                 Words arguments)
{
    if (!ir_member_decoration(module, target, member, kind))
        emit_decoration(module, member == NO_MEMBER ? OpDecorate : OpMemberDecorate, target, member,
                        kind, arguments);
}

static Opcode decorating_opcode(Opcode like, bool of_member)
{
    switch (like) {
    case OpDecorateId:
    case OpMemberDecorateIdEXT: return of_member ? OpMemberDecorateIdEXT : OpDecorateId;
    case OpDecorateString:
    case OpMemberDecorateString: return of_member ? OpMemberDecorateString : OpDecorateString;
    default: return of_member ? OpMemberDecorate : OpDecorate;
    }
}

void ir_copy_decoration(Module *module, const Decor *decor, const Inst *target, uint32_t member)
{
    emit_decoration(module, decorating_opcode(decor->inst->opcode, member != NO_MEMBER), target,
                    member, decor->kind, ir_words_from(decor->inst, decor->first_argument));
}

static void copy_missing(Module *module, const Inst *from, const Inst *to, uint32_t member)
{
    /* New ones go to the front, so a kind that `from` has several times is copied in full. */
    const Decor *already = ir_first_decoration(module, to, member);

    ir_for_each_decoration (decor, module, from, member)
        if (!find_kind(already, decor->kind))
            ir_copy_decoration(module, decor, to, member);
}

void ir_copy_decorations(Module *module, const Inst *from, const Inst *to)
{
    const DecorationList *list = ir_decoration_list(module, from);

    if (!list)
        return;
    copy_missing(module, from, to, NO_MEMBER);
    for (uint32_t member = 0; member < MIN(list->member_count, to->count); member++)
        copy_missing(module, from, to, member);
}

void ir_copy_non_uniform(Module *module, const Inst *from, const Inst *to)
{
    if (ir_loses_non_uniform(module, from, to))
        ir_decorate(module, to, NO_MEMBER, DecorationNonUniform, NO_WORDS);
}

const char *ir_name(Module *module, const Inst *target, uint32_t member)
{
    ir_for_each_use (use, module, target) {
        const Inst *user = use->user;
        if (user->opcode == OpName && member == NO_MEMBER)
            return ir_string(user, NAME_NAME);
        if (user->opcode == OpMemberName && member == ir_word(user, MEMBER_NAME_MEMBER))
            return ir_string(user, MEMBER_NAME_NAME);
    }
    return NULL;
}
