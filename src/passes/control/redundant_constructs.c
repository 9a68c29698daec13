/* Removes the constructs that structured control flow does not need, and narrows selections.
 *
 * None of this changes which invocations run an instruction together: a merge block only goes, or
 * moves, where no two paths meet. */
#include "passes/control/structure.h"

typedef struct {
    Structure *structure;
    Module *module;
    Block *header;
    Block *merge;
    Block *arrival;    /* one predecessor of the merge block, if it has any */
    uint32_t arrivals; /* how many it has */
} Nest;

static Block *arm_target(const Nest *nest, const Block *header, uint32_t index)
{
    return ir_operand_block(nest->module, header->last, index);
}

/* With one way to the merge block, the arm that has it need not be in the construct. If the other
 * arm is no more than a break or a continue, there need be no construct. */
static void narrow_selection(const Nest *nest)
{
    Structure *structure = nest->structure;
    Block *arms[] = {arm_target(nest, nest->header, BRANCH_CONDITIONAL_TRUE_LABEL),
                     arm_target(nest, nest->header, BRANCH_CONDITIONAL_FALSE_LABEL)};

    if (nest->arrivals > 1 || (nest->arrivals == 1 && nest->arrival != nest->header &&
                               nest->arrival->last->opcode != OpBranch))
        return;
    for (int i = 0; i < 2; i++) {
        if (arms[i] != nest->merge && structure_is_exit(structure, arms[i])) {
            ir_erase(nest->module, ir_merge_inst(nest->header));
            return;
        }
    }
    if (nest->arrival == nest->header)
        return;
    Spine if_true = spine_of_arm(structure, arms[0], nest->merge);
    Spine if_false = spine_of_arm(structure, arms[1], nest->merge);
    const Block *onward = arms[if_true.exits ? 0 : 1];
    if (!if_true.forks && !if_false.forks && if_true.last != if_false.last &&
        if_true.exits + if_false.exits == nest->arrivals && !structure_has_role(structure, onward))
        structure_set_merge(structure, nest->header, onward, 0);
}

/* For `if (c) { ...; break; }`, how many breaks are directly in the braces; otherwise 0. */
static uint32_t breaks_in_arm(const Nest *nest, const Block *header)
{
    const Inst *merge = ir_merge_inst(header);

    if (!merge || merge->opcode != OpSelectionMerge || header->last->opcode != OpBranchConditional)
        return 0;
    const Block *rest = ir_operand_block(nest->module, merge, MERGE_BLOCK);
    if (cfg_only_predecessor(nest->module, rest) != header)
        return 0;
    bool is_else = arm_target(nest, header, BRANCH_CONDITIONAL_TRUE_LABEL) == rest;
    Block *target = arm_target(
        nest, header, is_else ? BRANCH_CONDITIONAL_FALSE_LABEL : BRANCH_CONDITIONAL_TRUE_LABEL);
    Spine arm = spine_of_arm(nest->structure, target, nest->merge);
    return arm.forks ? 0 : arm.exits;
}

/* A construct that runs once and has one way in is only there to be broken from. The first branch
 * that breaks can head a selection in its place, if all other breaks are directly in its arms. */
static void dissolve(const Nest *nest)
{
    Inst *merge = ir_merge_inst(nest->header);
    Spine spine = {.goal = nest->merge, .ignored = merge, .block = nest->header};
    Block *heir = NULL;
    uint32_t nested_breaks = 0;

    while (spine.block) {
        if (!heir && (nested_breaks = breaks_in_arm(nest, spine.block)) > 0)
            heir = spine.block;
        spine_step(nest->structure, &spine);
        heir = heir ? heir : spine.first_break;
    }
    if (spine.forks || spine.exits + nested_breaks != nest->arrivals)
        return;
    ir_erase(nest->module, merge);
    if (nest->header->last->opcode == OpSwitch)
        cfg_set_branch(nest->module, nest->header, arm_target(nest, nest->header, SWITCH_DEFAULT));
    if (heir)
        structure_set_merge(nest->structure, heir, nest->merge, 0);
}

/* The back-edge block, if it always leaves the loop. */
static Block *idle_latch(const Nest *nest)
{
    ir_for_each_use (use, nest->module, nest->header->label) {
        const Inst *user = use->user;
        if (user->opcode == OpBranchConditional &&
            cfg_known_target(nest->module, user->block) == nest->merge)
            return user->block;
    }
    return NULL;
}

/* Whether the only way to the continue target is along the loop's spine. */
static bool flows_into_continue(const Nest *nest, const Block *target)
{
    const Block *source = cfg_only_predecessor(nest->module, target);
    Spine body = {.goal = target, .ignored = ir_merge_inst(nest->header), .block = nest->header};

    if (target == nest->header || !source)
        return target == nest->header;
    while (body.block)
        spine_step(nest->structure, &body);
    return !body.forks && body.exits == 1 && (!body.first_break || body.first_break == body.last);
}

/* Makes `do { ... } while (false)` a loop that is never continued. */
static bool cut_back_edge(Nest *nest, Block *continue_target)
{
    Block *latch = idle_latch(nest);
    Inst *merge = ir_merge_inst(nest->header);

    if (!latch)
        return false;
    bool flows_on = flows_into_continue(nest, continue_target);
    if (!flows_on && nest->arrivals > 1)
        return false;
    cfg_set_branch(nest->module, latch, nest->merge);
    cfg_detach_continue(nest->module, nest->header);
    /* With no break, each continue can become one. */
    if (!flows_on)
        structure_set_merge(nest->structure, nest->header, continue_target, 0);
    structure_note_merge(nest->structure, merge);
    return flows_on;
}

static void unnest_loop(Nest *nest, const Inst *merge)
{
    Block *continue_target = ir_operand_block(nest->module, merge, LOOP_MERGE_CONTINUE_TARGET);

    if (!structure_predecessors(nest->structure, continue_target)->count ||
        cut_back_edge(nest, continue_target))
        dissolve(nest);
}

void remove_redundant_construct(Structure *structure, Block *merge_block)
{
    const Inst *merge = structure_as_merge(structure, merge_block);

    if (merge)
        fold_branch(structure, merge->block);
    if (!structure_as_merge(structure, merge_block) ||
        structure_as_continue(structure, merge_block))
        return;
    merge = structure_as_merge(structure, merge_block);

    const BlockVec *arrivals = structure_predecessors(structure, merge_block);
    Nest nest = {.structure = structure,
                 .module = structure->module,
                 .header = merge->block,
                 .merge = merge_block,
                 .arrival = arrivals->count ? arrivals->items[0] : NULL,
                 .arrivals = arrivals->count};
    if (merge->opcode == OpLoopMerge)
        unnest_loop(&nest, merge);
    else if (nest.header->last->opcode == OpBranchConditional)
        narrow_selection(&nest);
    else if (nest.header->last->count == SWITCH_TARGET)
        dissolve(&nest);
}
