/* Removes the constructs that structured control flow does not need, and narrows selections.
 *
 *     switch (0) { default:                  if (c) {
 *         if (c) { a; break; }                   a
 *         b                          =>      } else {
 *     }                                          b
 *                                            }
 *
 * None of this changes which invocations run an instruction together: a merge block only goes, or
 * moves, where no two paths meet. */
#include "passes/control/structure.h"

/* Each break that becomes an arm needs phis of its own, and nests the rest one level deeper. */
enum { MOST_NESTED_EXITS = 6 };

/* A construct, and the block that its exits lead to: the merge block or the continue target. */
typedef struct {
    Structure *structure;
    Module *module;
    Block *header;
    Block *goal;
    Block *arrival;    /* one predecessor of the goal, if it has any */
    uint32_t arrivals; /* how many it has */
} Exits;

static Exits exits_to(Structure *structure, Block *header, Block *goal)
{
    const BlockVec *arrivals = structure_predecessors(structure, goal);

    return (Exits){.structure = structure,
                   .module = structure->module,
                   .header = header,
                   .goal = goal,
                   .arrival = arrivals->count ? arrivals->items[0] : NULL,
                   .arrivals = arrivals->count};
}

/* With one way to the merge block, the arm that has it need not be in the construct. */
static void narrow_selection(const Exits *exits)
{
    Structure *structure = exits->structure;
    Block *arms[] = {cfg_target_if(exits->module, exits->header, true),
                     cfg_target_if(exits->module, exits->header, false)};

    if (exits->arrivals > 1 || (exits->arrival && exits->arrival->last->opcode != OpBranch))
        return;
    Spine if_true = spine_of_arm(structure, arms[0], exits->goal);
    Spine if_false = spine_of_arm(structure, arms[1], exits->goal);
    const Block *onward = arms[if_true.exits ? 0 : 1];
    if (!if_true.forks && !if_false.forks && if_true.last != if_false.last &&
        if_true.exits + if_false.exits == exits->arrivals &&
        !structure_has_role(structure, onward) && !cfg_loop_merge(onward))
        structure_set_merge(structure, exits->header, onward);
}

/* `if (c) { arm } rest`, where the arm never comes to the rest. It may be the goal itself. */
typedef struct {
    Block *header, *arm, *rest;
} EarlyExit;

typedef VEC(EarlyExit) EarlyExitVec;

static bool find_early_exit(const Exits *exits, Block *block, EarlyExit *found)
{
    Module *module = exits->module;
    const Inst *merge = block == exits->header ? NULL : ir_merge_inst(block);

    if (block->last->opcode != OpBranchConditional || (merge && merge->opcode == OpLoopMerge))
        return false;
    if (!merge) {
        *found = (EarlyExit){block, exits->goal, cfg_other_target(module, block, exits->goal)};
        return cfg_branches_to(block, exits->goal) &&
               !structure_is_exit(exits->structure, found->rest);
    }
    Block *rest = ir_operand_block(module, merge, MERGE_BLOCK);
    *found = (EarlyExit){block, cfg_other_target(module, block, rest), rest};
    return cfg_only_predecessor(module, rest) == block && found->arm != rest;
}

/* Counts the branches to the goal along a spine, and notes its early exits. */
static bool follow_spine(const Exits *exits, Spine spine, EarlyExitVec *early, uint32_t *count)
{
    EarlyExit found;

    while (spine.block) {
        if (find_early_exit(exits, spine.block, &found))
            vec_push(&exits->module->scratch, early, found);
        spine_step(exits->structure, &spine);
    }
    *count += spine.exits;
    return !spine.forks;
}

/* False unless each branch to the goal ends the construct's spine or the arm of an early exit. An
 * early exit comes before those in its arm and in its rest. */
static bool find_early_exits(const Exits *exits, EarlyExitVec *early)
{
    const Structure *structure = exits->structure;
    const Inst *merge = ir_merge_inst(exits->header);
    uint32_t count = 0;

    if (exits->arrivals > MOST_NESTED_EXITS ||
        !follow_spine(exits, (Spine){exits->goal, merge, exits->header}, early, &count))
        return false;
    vec_for_each (exit, early)
        if (exit.header != exits->header && ir_merge_inst(exit.header) &&
            !follow_spine(exits, spine_start(structure, exit.arm, exits->goal), early, &count))
            return false;

    /* The first takes the place of a construct that goes. */
    uint32_t free_levels = merge->words[MERGE_BLOCK] == exits->goal->label->id;
    return count == exits->arrivals &&
           (early->count <= free_levels || exits->arrivals <= structure->spare_nesting);
}

/* Makes the rest of each early exit its else-arm, so that one branch to the goal is left. */
static void nest_early_exits(const Exits *exits, const EarlyExitVec *early)
{
    Structure *structure = exits->structure;

    for (uint32_t i = early->count; i-- > 0;) {
        EarlyExit exit = early->items[i];
        Spine arm = spine_of_arm(structure, exit.arm, exits->goal);
        Spine rest = {.goal = exits->goal, .block = exit.rest};
        if (!arm.exits)
            continue;
        spine_finish(structure, &rest);
        Block *sources[] = {arm.last ? arm.last : exit.header, rest.last};
        const Block *merge =
            cfg_split_edges(exits->module, (Blocks){sources, rest.exits ? 2 : 1}, exits->goal);
        structure_admit_new_blocks(structure);
        structure_set_merge(structure, exit.header, merge);
        structure_repair_phis(structure, merge);
    }
    structure_repair_phis(structure, exits->goal);
}

/* A construct that runs once and has one way in is only there to be broken from. */
static void remove_breakable(const Exits *exits)
{
    Block *header = exits->header;
    EarlyExitVec early = {0};

    if (!find_early_exits(exits, &early))
        return;
    ir_erase(exits->module, ir_merge_inst(header));
    if (header->last->opcode == OpSwitch)
        cfg_set_branch(exits->module, header, cfg_known_target(exits->module, header));
    nest_early_exits(exits, &early);
}

/* The back-edge block, if it always leaves the loop. */
static Block *find_idle_latch(const Exits *breaks)
{
    ir_for_each_use (use, breaks->module, breaks->header->label) {
        const Inst *user = use->user;
        if (user->opcode == OpBranchConditional &&
            cfg_known_target(breaks->module, user->block) == breaks->goal)
            return user->block;
    }
    return NULL;
}

/* Makes `do { ... } while (false)` a loop that is never continued. */
static bool cut_back_edge(const Exits *breaks, const Exits *continues)
{
    Block *latch = find_idle_latch(breaks);
    EarlyExitVec early = {0};

    if (!latch)
        return false;
    if (continues->goal != breaks->header) {
        if (!find_early_exits(continues, &early) ||
            (early.count && early.items[0].header == breaks->header))
            return false;
        nest_early_exits(continues, &early);
    }
    cfg_set_branch(breaks->module, latch, breaks->goal);
    cfg_detach_continue(breaks->module, breaks->header);
    structure_admit_new_blocks(breaks->structure);
    structure_note_merge(breaks->structure, ir_merge_inst(breaks->header));
    return true;
}

static bool has_one_target(const Inst *branch)
{
    ir_for_each_target (index, branch)
        if (branch->words[index] != branch->words[SWITCH_DEFAULT])
            return false;
    return true;
}

void remove_redundant_construct(Structure *structure, Block *merge_block)
{
    const Inst *merge = structure_as_merge(structure, merge_block);

    if (merge)
        fold_branch(structure, merge->block);
    merge = structure_as_merge(structure, merge_block);
    if (!merge || structure_as_continue(structure, merge_block))
        return;

    Block *header = merge->block;
    const Exits breaks = exits_to(structure, header, merge_block);
    if (merge->opcode == OpLoopMerge) {
        const Exits continues =
            exits_to(structure, header,
                     ir_operand_block(structure->module, merge, LOOP_MERGE_CONTINUE_TARGET));
        if (!continues.arrivals || cut_back_edge(&breaks, &continues))
            remove_breakable(&breaks);
    } else if (header->last->opcode == OpBranchConditional) {
        narrow_selection(&breaks);
    } else if (has_one_target(header->last) && cfg_known_target(structure->module, header)) {
        remove_breakable(&breaks);
    }
}
