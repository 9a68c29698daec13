/* If-conversion: a selection that only chooses values becomes OpSelect.
 *
 *     if (c) { a = x + 1 } else { b = y }         a = x + 1
 *     r = phi(a, b)                         =>    r = select(c, a, y)
 *
 * Both arms then always run, so each of their instructions must be speculatable. The phi gets the
 * same select from both arms, which leaves the branch nothing to decide, and cfg_simplify removes
 * it. That runs at least once, since it can bring more such selections to light. */
#include "ir/fold.h"
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

enum {
    /* How many instructions may run that would not have. */
    MOST_SPECULATED = 8,
    MOST_SPECULATED_FOR_SIZE = 24,
    MOST_SPECULATED_IF_ASKED = 128,

    /* Each takes the innermost level of a nest. */
    MOST_ROUNDS = 6,
};

typedef struct {
    Module *module;
    const PassOptions *options;
    Map places[2]; /* by phi: the operand index of its value from each side */
} Converter;

/* A branch whose two sides meet. A side that has no block of its own is the head. */
typedef struct {
    Block *head;
    Block *sides[2]; /* true, then false */
    Block *join;
} Fork;

/* Where a block that only the head leads to goes on, or null. */
static Block *beyond(Module *module, const Block *block)
{
    if (block->last->opcode != OpBranch || ir_merge_inst(block) || ir_next_phi(block->label) ||
        !cfg_only_predecessor(module, block))
        return NULL;
    return ir_operand_block(module, block->last, BRANCH_TARGET_LABEL);
}

static bool find_fork(Module *module, Block *head, Fork *fork)
{
    if (head->last->opcode != OpBranchConditional || cfg_known_target(module, head))
        return false;
    Block *if_true = ir_operand_block(module, head->last, BRANCH_CONDITIONAL_TRUE_LABEL);
    Block *if_false = ir_operand_block(module, head->last, BRANCH_CONDITIONAL_FALSE_LABEL);
    Block *after_true = beyond(module, if_true);
    Block *after_false = beyond(module, if_false);

    if (after_true == if_false)
        *fork = (Fork){head, {if_true, head}, if_false};
    else if (after_false == if_true)
        *fork = (Fork){head, {head, if_false}, if_true};
    else if (after_true && after_true == after_false)
        *fork = (Fork){head, {if_true, if_false}, after_true};
    else
        return false;
    return if_true != if_false && ir_next_phi(fork->join->label);
}

static bool can_speculate(const Converter *converter, const Fork *fork)
{
    const Inst *merge = ir_merge_inst(fork->head);
    uint32_t control = merge && merge->opcode == OpSelectionMerge
                           ? merge->words[SELECTION_MERGE_SELECTION_CONTROL]
                           : 0;
    uint32_t room = converter->options->for_size ? MOST_SPECULATED_FOR_SIZE : MOST_SPECULATED;

    if (control & SelectionControlDontFlattenMask)
        return false;
    if (control & SelectionControlFlattenMask)
        room = MOST_SPECULATED_IF_ASKED;
    for (int side = 0; side < 2; side++) {
        if (fork->sides[side] == fork->head)
            continue;
        ir_for_each_in_block (inst, fork->sides[side])
            if (inst != inst->block->last && !ir_is_debug_info(inst) &&
                (room-- == 0 || !ir_is_speculatable(converter->module, inst)))
                return false;
    }
    return true;
}

static bool selects_composites(const Module *module)
{
    return module->version >= SPIRV_VERSION(1, 4);
}

static bool can_select(const Module *module, const Inst *type)
{
    if (type_is(type, T_BOOL | T_NUMBER | T_SCALAR | T_VECTOR))
        return type_lanes(module, type) <= MOST_LANES;
    return selects_composites(module) &&
           !type_contains(type, HAS_OPAQUE | HAS_POINTER | HAS_COOPERATIVE);
}

static uint32_t place(const Converter *converter, const Inst *phi, int side)
{
    return (uint32_t)map_get(&converter->places[side], phi->id).number;
}

static bool differs(const Converter *converter, const Inst *phi)
{
    return phi->words[place(converter, phi, 0)] != phi->words[place(converter, phi, 1)];
}

/* Whether some phi depends on the branch, and each that does can be a select. */
static bool has_selectable_phis(Converter *converter, const Fork *fork)
{
    Module *module = converter->module;
    bool found = false;

    for (int side = 0; side < 2; side++)
        ir_for_each_use (use, module, fork->sides[side]->label)
            if (use->user->opcode == OpPhi && use->user->block == fork->join)
                map_at(&module->scratch, &converter->places[side], use->user->id)->number =
                    ir_use_index(use) - 1;
    ir_for_each_phi (phi, fork->join) {
        if (differs(converter, phi) && !can_select(module, phi->type))
            return false;
        found |= differs(converter, phi);
    }
    return found;
}

/* Before SPIR-V 1.4, a vector is selected by a vector. `splats` has those made so far. */
static Id condition_for(Cursor *cursor, Id splats[], const Inst *type)
{
    Module *module = cursor->module;
    uint32_t lanes = selects_composites(module) ? 1 : type_lanes(module, type);
    Id parts[MOST_LANES];

    if (!splats[lanes]) {
        for (uint32_t i = 0; i < lanes; i++)
            parts[i] = splats[1];
        Inst *vector = ir_type_vector(module, ir_type_bool(module), lanes);
        splats[lanes] = ir_emit(cursor, OpCompositeConstruct, vector, (Words){parts, lanes})->id;
    }
    return splats[lanes];
}

/* Debug values stay behind: they hold on one side only. */
static void hoist(Cursor *cursor, const Block *side)
{
    for (Inst *inst = ir_next(side->label), *next = NULL; inst != side->last; inst = next) {
        next = ir_next(inst);
        if (!ir_is_debug_info(inst))
            ir_move(cursor, inst);
    }
}

static void convert(const Converter *converter, const Fork *fork)
{
    Module *module = converter->module;
    Cursor cursor = ir_before_terminator(module, fork->head);
    Id splats[MOST_LANES + 1] = {[1] = fork->head->last->words[BRANCH_CONDITIONAL_CONDITION]};

    for (int side = 0; side < 2; side++)
        if (fork->sides[side] != fork->head)
            hoist(&cursor, fork->sides[side]);
    ir_for_each_phi (phi, fork->join) {
        if (!differs(converter, phi))
            continue;
        uint32_t if_true = place(converter, phi, 0);
        uint32_t if_false = place(converter, phi, 1);
        Id condition = condition_for(&cursor, splats, phi->type);
        const Inst *select = ir_emit(&cursor, OpSelect, phi->type,
                                     WORDS(condition, phi->words[if_true], phi->words[if_false]));
        ir_copy_all_but_promises(module, phi, select);
        ir_set_operand(module, phi, if_true, select->id);
        ir_set_operand(module, phi, if_false, select->id);
    }
}

static bool convert_innermost(Converter *converter, const Function *function)
{
    bool converted = false;
    Fork fork;

    ir_for_each_block (block, function) {
        if (find_fork(converter->module, block, &fork) && can_speculate(converter, &fork) &&
            has_selectable_phis(converter, &fork)) {
            convert(converter, &fork);
            converted = true;
        }
    }
    return converted;
}

void pass_if_conversion(Module *module, const PassOptions *options)
{
    Converter converter = {module, options};
    int rounds = ir_has_invariant_output(module) ? 0 : MOST_ROUNDS;

    ir_for_each_function (function, module) {
        if (!cfg_is_editable(module, function))
            continue;
        if (rounds)
            convert_innermost(&converter, function);
        cfg_simplify(module, function, options->nesting_limit);
        for (int i = 0; i < rounds && convert_innermost(&converter, function); i++)
            cfg_simplify(module, function, options->nesting_limit);
    }
}
