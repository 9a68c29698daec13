#include "verify/coverage.h"

#include "ir/ir.h"

static bool may_run(const Block *block)
{
    return block->last->opcode != OpUnreachable;
}

static Goal goal_of_block(const Block *block)
{
    return goal_of(block->label->id, GOAL_BLOCK);
}

/* Not only calls name functions: some operations on cooperative matrices do. */
Coverage coverage_create(Module *module, Arena *arena)
{
    Coverage coverage = {bitset_create(arena, goal_of(module->id_limit, GOAL_BLOCK))};
    Bitset seen = bitset_create(arena, module->function_limit);
    FunctionVec functions = {0};

    vec_for_each (entry, ir_entry_points(module))
        if (bitset_add(&seen, entry->function->index))
            vec_push(arena, &functions, entry->function);
    vec_for_each (function, &functions) {
        if (!function->first_block)
            continue;
        vec_for_each (block, &ir_cfg(module, function)->forward) {
            coverage.blocks +=
                may_run(block) && bitset_add(&coverage.counted, goal_of_block(block));
            ir_for_each_in_block (inst, block) {
                ir_for_each_id_operand (index, inst) {
                    Function *callee = ir_operand_function(module, inst, index);
                    if (callee && !ir_is_debug_info(inst) && bitset_add(&seen, callee->index))
                        vec_push(arena, &functions, callee);
                }
            }
        }
    }
    return coverage;
}

static uint32_t count_dominated(Module *module, const Block *block)
{
    return cfg_dominated(ir_cfg(module, block->function), block).count;
}

uint32_t blocks_behind(Module *module, Goal goal)
{
    const Inst *inst = ir_def(module, goal / GOAL_KINDS);

    if (inst->opcode != OpLabel)
        return 0;
    if (goal % GOAL_KINDS == GOAL_BLOCK)
        return count_dominated(module, inst->block);

    const Block *target =
        ir_operand_block(module, inst->block->last,
                         goal % GOAL_KINDS == GOAL_TRUE ? BRANCH_CONDITIONAL_TRUE_LABEL
                                                        : BRANCH_CONDITIONAL_FALSE_LABEL);
    return cfg_predecessors(ir_cfg(module, target->function), target).count == 1
               ? count_dominated(module, target)
               : 0;
}

typedef VEC(Crossing) Crossings;

static Crossings find_blocked_edges(Module *module, const Bitset *reached)
{
    Crossings edges = {0};

    ir_for_each_function (function, module) {
        ir_for_each_block (block, function) {
            ir_for_each_target (index, block->last) {
                const Block *target = ir_operand_block(module, block->last, index);
                if (bitset_has(reached, goal_of_block(block)) && may_run(target) &&
                    !bitset_has(reached, goal_of_block(target)))
                    vec_push(&module->scratch, &edges, (Crossing){block->last, target});
            }
        }
    }
    return edges;
}

Crossing first_blocked_edge(Module *module, const Bitset *reached)
{
    Crossings edges = find_blocked_edges(module, reached);
    uint32_t most = 0;

    vec_for_each (edge, &edges)
        most = MAX(most, count_dominated(module, edge.target));
    vec_for_each (edge, &edges)
        if (4 * count_dominated(module, edge.target) >= most)
            return edge;
    return (Crossing){0};
}
