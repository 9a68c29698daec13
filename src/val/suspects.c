/* After a pass, only what it touched needs a second look. There are four tiers:
 *
 * - Erasing is harmless for most instructions, because ir_erase has made sure that nothing needs
 *   them, and no rule asks for them to be there.
 * - A new or changed instruction can be wrong itself, or make its users wrong. Some rules follow
 *   pointers and handles far back, so suspicion passes on through those.
 * - An edit to control flow puts the whole function under suspicion: a deleted edge breaks phis
 *   that nobody touched.
 * - Anything else, such as a changed type, signature or call, may be wrong anywhere.
 *
 * Final bytes are always validated in full, so a mistake here could blame the wrong pass, but
 * could not let a bad module out. */
#include "val/suspects.h"

#include "ir/keep.h"

typedef struct {
    Module *module;
    Arena *arena;
    Suspects suspects;
    uint32_t sections; /* a bit for each that may hold a suspect */
    bool all_types;    /* since a new one must differ from them */
    Bitset users;      /* by order: suspects that have not changed themselves */
    InstVec sources;   /* code whose users are yet to be suspected */
} Inquiry;

static SuspectExtent suspect_part_of(Inquiry *inquiry, const Function *function)
{
    if (ir_is_erased(function->inst))
        return SUSPECT_NOTHING;
    bitset_add(&inquiry->suspects.functions, function->index);
    inquiry->sections |= 1U << function->inst->section;
    return SUSPECT_SOME;
}

static SuspectExtent suspect_all_of(Inquiry *inquiry, const Function *function)
{
    bitset_add(&inquiry->suspects.whole, function->index);
    return suspect_part_of(inquiry, function);
}

static bool disturbs_end_of_block(const Inst *inst)
{
    if (inst == inst->block->last)
        return !opcode_is(inst->opcode, FAMILY_TERMINATOR);
    return opcode_is(inst->prev->opcode, FAMILY_MERGE | FAMILY_TERMINATOR);
}

static SuspectExtent weigh_code(Inquiry *inquiry, Inst *inst)
{
    const Function *function = inst->block->function;

    if (ir_is_erased(function->inst))
        return ir_is_erased(function->end) ? SUSPECT_NOTHING : SUSPECT_EVERYTHING;
    if (!inst->block->label && inst->opcode != OpLine && inst->opcode != OpNoLine)
        return SUSPECT_EVERYTHING;
    if (inst->opcode == OpFunctionCall && !ir_is_erased(inst))
        return SUSPECT_EVERYTHING;
    if (ir_is_erased(inst))
        return function->has_new_flow ? suspect_all_of(inquiry, function) : SUSPECT_NOTHING;

    /* Even if all of its function is suspect, its decorations are elsewhere. */
    if (inst->id && !(inst->flags & INST_NEW))
        vec_push(inquiry->arena, &inquiry->sources, inst);
    return function->has_new_flow || disturbs_end_of_block(inst)
               ? suspect_all_of(inquiry, function)
               : suspect_part_of(inquiry, function);
}

static SuspectExtent weigh_decoration(Inquiry *inquiry, const Inst *inst)
{
    static const Keep keep_nothing = {0};
    const Inst *target = ir_operand(inquiry->module, inst, DECORATE_TARGET);

    if (!opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE))
        return SUSPECT_EVERYTHING;
    if (ir_is_erased(inst)) {
        bool sized_the_workgroup = ir_word(inst, DECORATE_DECORATION) == DecorationBuiltIn &&
                                   ir_word(inst, DECORATE_PARAMETERS) == BuiltInWorkgroupSize;
        if (ir_baggage(&keep_nothing, inst) || (ir_is_none(target) && !sized_the_workgroup))
            return SUSPECT_NOTHING;
    }
    if (!ir_is_in_block(target))
        return SUSPECT_EVERYTHING;
    return target->flags & INST_NEW ? SUSPECT_SOME
                                    : suspect_all_of(inquiry, target->block->function);
}

static SuspectExtent weigh_global(Inquiry *inquiry, const Inst *inst)
{
    bool stands_alone = inst->id || inst->opcode == OpLine || inst->opcode == OpNoLine;

    if (ir_is_erased(inst) && inst->opcode == OpTypeForwardPointer)
        stands_alone = ir_is_none(ir_operand(inquiry->module, inst, TYPE_FORWARD_POINTER_TYPE));
    if (!stands_alone)
        return SUSPECT_EVERYTHING;
    if (ir_is_erased(inst))
        return SUSPECT_NOTHING;
    if (opcode_is(inst->opcode, FAMILY_TYPE) && !val_type_may_repeat(inst->opcode))
        inquiry->all_types = true;
    return SUSPECT_SOME;
}

/* It must directly follow what it continues. */
static bool is_continuation(const Inst *inst)
{
    return inst->opcode == OpSourceContinued || inst->opcode == OpConstantCompositeContinuedINTEL ||
           inst->opcode == OpSpecConstantCompositeContinuedINTEL;
}

static SuspectExtent weigh(Inquiry *inquiry, Inst *inst)
{
    if (inst->block)
        return weigh_code(inquiry, inst);
    if (is_continuation(inst->next))
        return SUSPECT_EVERYTHING;
    switch (inst->section) {
    case SECTION_IMPORTS:
    case SECTION_SOURCES:
    case SECTION_NAMES:
    case SECTION_PROCESSES: return ir_is_erased(inst) ? SUSPECT_NOTHING : SUSPECT_SOME;
    case SECTION_ENTRY_POINTS: /* any other change than to its interface is sweeping */
        return inst->flags & (INST_NEW | INST_ERASED) ? SUSPECT_EVERYTHING : SUSPECT_SOME;
    case SECTION_ANNOTATIONS: return weigh_decoration(inquiry, inst);
    case SECTION_GLOBALS:
    case SECTION_FUNCTIONS: return weigh_global(inquiry, inst);
    default: return SUSPECT_EVERYTHING;
    }
}

static void suspect_users(Inquiry *inquiry)
{
    inquiry->users = bitset_create(inquiry->arena, ir_number_instructions(inquiry->module) + 1);
    vec_for_each (source, &inquiry->sources) {
        ir_for_each_use (use, inquiry->module, source) {
            Inst *user = use->user;
            if (user->section == SECTION_NAMES || !bitset_add(&inquiry->users, user->order))
                continue;
            inquiry->sections |= 1U << user->section;
            if (user->block && type_contains(user->type, HAS_POINTER | HAS_OPAQUE))
                vec_push(inquiry->arena, &inquiry->sources, user);
        }
    }
}

static void add_range(Inquiry *inquiry, const Inst *first, const Inst *last)
{
    Suspects *suspects = &inquiry->suspects;

    if (suspects->ranges.count && vec_last(&suspects->ranges).end == first)
        vec_last(&suspects->ranges).end = last->next;
    else
        vec_push(inquiry->arena, &suspects->ranges, (Range){first, last->next});
}

static bool is_suspect(const Inquiry *inquiry, const Inst *inst)
{
    return (inst->flags & INST_CHANGED) || bitset_has(&inquiry->users, inst->order);
}

static void list_code(Inquiry *inquiry, const Function *function)
{
    const Block *changed_block = NULL;

    for (const Inst *inst = function->inst; inst != function->end; inst = inst->next) {
        /* These two must start their block, so what came before them matters. */
        if (is_suspect(inquiry, inst) ||
            (inst->block == changed_block &&
             (inst->opcode == OpPhi || opcode_is(inst->opcode, FAMILY_VARIABLE)))) {
            add_range(inquiry, inst, inst);
            changed_block = inst->block;
        }
    }
}

/* Types are judged by the others that the validator has met on its way to them. */
static bool is_witness(const Inquiry *inquiry, const Inst *inst)
{
    return inst->opcode == OpTypeForwardPointer ||
           (inquiry->all_types && opcode_is(inst->opcode, FAMILY_TYPE));
}

static void list_section(Inquiry *inquiry, const Inst *head)
{
    for (const Inst *inst = head->next; inst != head + 1; inst = inst->next) {
        const Function *function = ir_function_of(inst);
        if (function && suspects_cover(&inquiry->suspects, function))
            add_range(inquiry, inst, function->end);
        else if (function && suspects_touch(&inquiry->suspects, function))
            list_code(inquiry, function);
        else if (is_suspect(inquiry, inst) || is_witness(inquiry, inst))
            add_range(inquiry, inst, inst);
        if (function)
            inst = function->end;
    }
}

Suspects val_suspect_everything(Module *module, Arena *arena)
{
    Suspects suspects = {SUSPECT_EVERYTHING, .entry_points = true};

    for (const Inst *head = module->heads; head->section < SECTION_END; head++)
        if (head->next != head + 1)
            vec_push(arena, &suspects.ranges, (Range){head->next, head + 1});
    return suspects;
}

Suspects val_find_suspects(Module *module, Arena *arena)
{
    Inquiry inquiry = {module,
                       arena,
                       {.functions = bitset_create(arena, module->function_limit),
                        .whole = bitset_create(arena, module->function_limit)}};

    if (module->changes.are_sweeping)
        return val_suspect_everything(module, arena);
    vec_for_each (inst, &module->changes.insts) {
        SuspectExtent extent = weigh(&inquiry, inst);
        if (extent == SUSPECT_EVERYTHING)
            return val_suspect_everything(module, arena);
        if (extent == SUSPECT_SOME)
            inquiry.sections |= 1U << inst->section;
    }
    if (!inquiry.sections)
        return inquiry.suspects;
    inquiry.suspects.extent = SUSPECT_SOME;
    inquiry.suspects.entry_points =
        module->changes.take_global_variable || (inquiry.sections & 1U << SECTION_ENTRY_POINTS);
    suspect_users(&inquiry);
    for (Section section = 0; section < SECTION_END; section++)
        if (inquiry.sections >> section & 1)
            list_section(&inquiry, &module->heads[section]);
    return inquiry.suspects;
}
