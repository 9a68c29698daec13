/* After a pass, only what it touched needs a second look. There are six tiers:
 *
 * - Erasing is harmless for most instructions, because ir_erase has made sure that nothing needs
 *   them, and no rule asks for them to be there.
 * - A new or changed instruction can be wrong itself. Its users can be too, unless it has only
 *   taken one value for another. Some rules follow pointers and handles far back, so suspicion
 *   always passes on through those.
 * - A constant with a new value bears on its users. Suspicion passes on through the globals among
 *   them, and from a type to the users of its values and functions.
 * - After an edit to control flow, anything in the function may be out of place: a deleted edge
 *   breaks phis that nobody touched.
 * - A new call or signature, or code that changes its function, bears on all code.
 * - Anything else, such as a changed type, may be wrong anywhere.
 *
 * Final bytes are always validated in full, so a mistake here could blame the wrong pass, but
 * could not let a bad module out. */
#include "val/suspects.h"

#include "ir/keep.h"

/* As bits: the sections that hold code, or whose rules look into functions. */
enum {
    CODE_SECTIONS = 1U << SECTION_ENTRY_POINTS | 1U << SECTION_EXECUTION_MODES |
                    1U << SECTION_FUNCTIONS | 1U << SECTION_GRAPHS,
};

typedef struct {
    Module *module;
    Arena *arena;
    Suspects suspects;
    bool all_code; /* so that nothing in CODE_SECTIONS needs listing */
    bool some_type, unique_type;
    Bitset whole;    /* by index: the functions that are suspect throughout */
    Bitset rerouted; /* by index */
    InstVec insts;   /* in no order, and some more than once */
    InstVec sources; /* whose users are yet to be suspected */
} Inquiry;

static SuspectExtent suspect_all_of(Inquiry *inquiry, const Function *function)
{
    if (bitset_add(&inquiry->whole, function->index))
        vec_push(inquiry->arena, &inquiry->insts, function->inst);
    return SUSPECT_SOME;
}

static void suspect_flow_of(Inquiry *inquiry, const Function *function)
{
    /* Whether it has a body matters to its linkage. */
    if (!function->first_block || (function->first_block->label->flags & INST_NEW))
        suspect_all_of(inquiry, function);
    bitset_add(&inquiry->rerouted, function->index);
    inquiry->suspects.extent = SUSPECT_SOME;
}

static bool disturbs_end_of_block(const Inst *inst)
{
    if (inst == inst->block->last)
        return !opcode_is(inst->opcode, FAMILY_TERMINATOR);
    return opcode_is(inst->prev->opcode, FAMILY_MERGE | FAMILY_TERMINATOR);
}

static bool is_traced(const Inst *inst)
{
    return type_contains(inst->type, HAS_POINTER | HAS_OPAQUE);
}

static bool bears_on_users(Module *module, const Inst *inst)
{
    return inst->id && !(inst->flags & INST_NEW) &&
           ((inst->flags & INST_REMADE) || is_traced(inst) || ir_decoration_list(module, inst));
}

/* These two must start their block, so what comes before them matters. */
static void suspect_what_is_displaced(Inquiry *inquiry, const Inst *inst)
{
    Inst *next = inst->next;

    if (next->opcode == OpLine || next->opcode == OpNoLine || ir_is_debug_info(next))
        suspect_flow_of(inquiry, inst->block->function);
    else if (next->opcode == OpPhi || opcode_is(next->opcode, FAMILY_VARIABLE))
        vec_push(inquiry->arena, &inquiry->insts, next);
}

static SuspectExtent weigh_code(Inquiry *inquiry, Inst *inst)
{
    const Function *function = inst->block->function;
    bool is_placed_anew = inst->flags & (INST_NEW | INST_REMADE);
    bool is_of_signature =
        !inst->block->label && inst->opcode != OpLine && inst->opcode != OpNoLine;

    if (ir_is_erased(function->inst))
        return ir_is_erased(function->end) ? SUSPECT_NOTHING : SUSPECT_EVERYTHING;
    if (is_of_signature) {
        inquiry->all_code = true;
        vec_push(inquiry->arena, &inquiry->sources, function->inst);
    }
    if (ir_is_erased(inst))
        return is_of_signature ? SUSPECT_SOME : SUSPECT_NOTHING;
    if (bears_on_users(inquiry->module, inst))
        vec_push(inquiry->arena, &inquiry->sources, inst);
    inquiry->all_code |= is_placed_anew && opcode_is(inst->opcode, FAMILY_CALL);
    if (!is_placed_anew || inquiry->all_code || function->has_new_flow)
        return SUSPECT_SOME;
    if (disturbs_end_of_block(inst))
        suspect_flow_of(inquiry, function);
    else
        suspect_what_is_displaced(inquiry, inst);
    return SUSPECT_SOME;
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
        if ((ir_is_none(target) && !sized_the_workgroup) || ir_baggage(&keep_nothing, inst) ||
            ir_word(inst, ir_decoration_index(inst)) == DecorationSpecId)
            return SUSPECT_NOTHING;
    }
    if (!ir_is_in_block(target))
        return SUSPECT_EVERYTHING;
    return target->flags & INST_NEW ? SUSPECT_SOME
                                    : suspect_all_of(inquiry, target->block->function);
}

static void note_if_type(Inquiry *inquiry, const Inst *inst)
{
    inquiry->some_type |= opcode_is(inst->opcode, FAMILY_TYPE);
    inquiry->unique_type |=
        opcode_is(inst->opcode, FAMILY_TYPE) && !val_type_may_repeat(inst->opcode);
}

static SuspectExtent weigh_global(Inquiry *inquiry, Inst *inst)
{
    bool stands_alone = inst->id || inst->opcode == OpLine || inst->opcode == OpNoLine;

    if (ir_is_erased(inst) && inst->opcode == OpTypeForwardPointer)
        stands_alone = ir_is_none(ir_operand(inquiry->module, inst, TYPE_FORWARD_POINTER_TYPE));
    if (!stands_alone)
        return SUSPECT_EVERYTHING;
    if (ir_is_erased(inst))
        return SUSPECT_NOTHING;
    if (ir_is_remade_constant(inst) && !(inst->flags & INST_NEW))
        vec_push(inquiry->arena, &inquiry->sources, inst);
    note_if_type(inquiry, inst);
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

static bool passes_suspicion_on(const Inst *source, const Use *use)
{
    const Inst *user = use->user;

    if (source->block)
        return user->block && is_traced(user);
    return user->id && (!ir_is_in_block(user) || is_traced(user) || user->type == source);
}

static SuspectExtent suspect_users(Inquiry *inquiry)
{
    Module *module = inquiry->module;
    Bitset followed = bitset_create(inquiry->arena, inquiry->suspects.listed.size);

    vec_for_each (source, &inquiry->sources) {
        if (!bitset_add(&followed, source->order))
            continue;
        if (!source->block) {
            note_if_type(inquiry, source);
            inquiry->suspects.entry_points = true;
        }
        ir_for_each_use (use, module, source) {
            Inst *user = use->user;
            if (user->section == SECTION_NAMES || (user->block && inquiry->all_code))
                continue;
            /* The argument of a decoration is judged with the target. */
            if (user->section == SECTION_ANNOTATIONS && ir_use_role(module, use) == ROLE_STRONG)
                return SUSPECT_EVERYTHING;
            if (user->block && !user->block->label)
                suspect_all_of(inquiry, user->block->function);
            vec_push(inquiry->arena, &inquiry->insts, user);
            if (passes_suspicion_on(source, use))
                vec_push(inquiry->arena, &inquiry->sources, user);
        }
    }
    return SUSPECT_SOME;
}

/* A type is judged by those that the validator has met on its way to it. */
static void summon_witnesses(Inquiry *inquiry)
{
    ir_for_each_in_section (inst, inquiry->module, SECTION_GLOBALS)
        if (inst->opcode == OpTypeForwardPointer ||
            (inquiry->unique_type && opcode_is(inst->opcode, FAMILY_TYPE)))
            vec_push(inquiry->arena, &inquiry->insts, inst);
}

static void add_range(Arena *arena, Suspects *suspects, const Inst *first, const Inst *end)
{
    if (suspects->ranges.count && vec_last(&suspects->ranges).end == first)
        vec_last(&suspects->ranges).end = end;
    else if (first != end)
        vec_push(arena, &suspects->ranges, (Range){first, end});
}

/* Returns the last instruction that it has listed. */
static const Inst *list(Inquiry *inquiry, const Inst *inst)
{
    const Function *function = ir_function_of(inst);
    const Inst *last =
        function && bitset_has(&inquiry->whole, function->index) ? function->end : inst;

    if (function)
        bitset_add(&inquiry->suspects.functions, function->index);
    inquiry->suspects.entry_points |= inst->section == SECTION_ENTRY_POINTS;
    add_range(inquiry->arena, &inquiry->suspects, inst, last->next);
    return last;
}

/* The bit set sorts them. A marker that is off the list has no order. */
static void list_in_order(Inquiry *inquiry)
{
    Bitset *listed = &inquiry->suspects.listed;
    const Inst **by_order = arena_allocate(inquiry->arena, listed->size * sizeof(Inst *));

    vec_for_each (inst, &inquiry->insts) {
        bitset_add(listed, inst->order);
        by_order[inst->order] = inst;
    }

    uint32_t order = bitset_next(listed, 1);
    for (const Inst *head = inquiry->module->heads; head->section < SECTION_END; head++) {
        bool is_whole = inquiry->all_code && (CODE_SECTIONS >> head->section & 1);
        if (is_whole)
            add_range(inquiry->arena, &inquiry->suspects, head->next, head + 1);
        while (order < listed->size && by_order[order]->section == head->section)
            order =
                bitset_next(listed, 1 + (is_whole ? order : list(inquiry, by_order[order])->order));
    }
}

static void list_functions(Inquiry *inquiry)
{
    ir_for_each_function (function, inquiry->module) {
        bool is_rerouted = bitset_has(&inquiry->rerouted, function->index);
        if (is_rerouted || inquiry->all_code)
            bitset_add(&inquiry->suspects.functions, function->index);
        if (is_rerouted && !inquiry->all_code && !bitset_has(&inquiry->whole, function->index))
            vec_push(inquiry->arena, &inquiry->suspects.rerouted, function);
    }
}

Suspects val_suspect_everything(Module *module, Arena *arena)
{
    Suspects suspects = {SUSPECT_EVERYTHING, .entry_points = true};

    vec_reserve(arena, &suspects.ranges, SECTION_END);
    for (const Inst *head = module->heads; head->section < SECTION_END; head++)
        add_range(arena, &suspects, head->next, head + 1);
    return suspects;
}

Suspects val_find_suspects(Module *module, Arena *arena)
{
    Inquiry inquiry = {module,
                       arena,
                       {.functions = bitset_create(arena, module->function_limit)},
                       .all_code = module->changes.span_functions,
                       .whole = bitset_create(arena, module->function_limit),
                       .rerouted = bitset_create(arena, module->function_limit)};
    Suspects *suspects = &inquiry.suspects;

    if (module->changes.are_sweeping)
        return val_suspect_everything(module, arena);
    vec_reserve(arena, &inquiry.insts, module->changes.insts.count);
    ir_for_each_function (function, module)
        if (function->has_new_flow)
            suspect_flow_of(&inquiry, function);
    vec_for_each (inst, &module->changes.insts) {
        SuspectExtent extent = weigh(&inquiry, inst);
        if (extent == SUSPECT_EVERYTHING)
            return val_suspect_everything(module, arena);
        if (extent == SUSPECT_SOME && !ir_is_erased(inst) && !(inst->block && inquiry.all_code))
            vec_push(arena, &inquiry.insts, inst);
        suspects->extent = MAX(suspects->extent, extent);
    }
    if (suspects->extent == SUSPECT_NOTHING && !inquiry.all_code)
        return *suspects;
    suspects->extent = SUSPECT_SOME;
    suspects->entry_points = module->changes.take_global_variable || inquiry.all_code;
    suspects->listed = bitset_create(arena, ir_number_instructions(module) + 1);
    if (suspect_users(&inquiry) == SUSPECT_EVERYTHING)
        return val_suspect_everything(module, arena);
    if (inquiry.some_type)
        summon_witnesses(&inquiry);
    list_in_order(&inquiry);
    list_functions(&inquiry);
    return *suspects;
}
