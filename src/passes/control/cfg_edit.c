/* The single edits of cfg_edit.h. Edges are found through the uses of labels, so none of these
 * needs a CFG that is current. */
#include "passes/control/cfg_edit.h"

static bool meets_unknown(Module *module, const Inst *inst)
{
    if (inst->id)
        ir_for_each_use (use, module, inst)
            if (use->user->flags & INST_UNKNOWN)
                return true;
    return inst->flags & INST_UNKNOWN;
}

static bool imports_non_semantic_set(const Module *module)
{
    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if (ext_set_is_non_semantic(import->ext_set))
            return true;
    return false;
}

/* Whether a non-semantic instruction holds a block in place: by naming it, or by following it. */
static bool has_pinned_block(Module *module, const Function *function)
{
    bool may_be_named = imports_non_semantic_set(module);

    ir_for_each_block (block, function) {
        if (opcode_is(ir_next(block->last)->opcode, FAMILY_EXT_INST))
            return true;
        if (may_be_named)
            ir_for_each_use (use, module, block->label)
                if (opcode_is(use->user->opcode, FAMILY_EXT_INST))
                    return true;
    }
    return false;
}

static bool imports_other_than_debug_info(const Module *module)
{
    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if (ext_set_is_non_semantic(import->ext_set) && !ext_set_is_debug_info(import->ext_set))
            return true;
    return false;
}

/* A non-semantic instruction that follows a function may name what is in it. */
static bool is_seen_from_outside(Module *module, const Function *function)
{
    if (imports_other_than_debug_info(module))
        ir_for_each_in_function (inst, function)
            if (inst->id && inst != function->inst)
                ir_for_each_use (use, module, inst)
                    if (!use->user->block && ir_is_non_semantic(use->user))
                        return true;
    return false;
}

bool cfg_is_editable(Module *module, const Function *function)
{
    /* OpLoopControlINTEL belongs to the branch that follows it. */
    if (module->has_unknown || ir_has_capability(module, CapabilityUnstructuredLoopControlsINTEL))
        ir_for_each_in_function (inst, function)
            if (inst->opcode == OpLoopControlINTEL || meets_unknown(module, inst))
                return false;
    return function->first_block && !has_pinned_block(module, function) &&
           !is_seen_from_outside(module, function);
}

bool cfg_branches_to(const Block *source, const Block *target)
{
    ir_for_each_id_operand (index, source->last)
        if (source->last->words[index] == target->label->id)
            return true;
    return false;
}

Block *cfg_target_if(const Module *module, const Block *block, bool condition)
{
    return ir_operand_block(module, block->last,
                            condition ? BRANCH_CONDITIONAL_TRUE_LABEL
                                      : BRANCH_CONDITIONAL_FALSE_LABEL);
}

Block *cfg_other_target(const Module *module, const Block *block, const Block *target)
{
    return cfg_target_if(module, block, cfg_target_if(module, block, true) != target);
}

Block *cfg_only_predecessor(Module *module, const Block *block)
{
    Block *found = NULL;

    ir_for_each_use (use, module, block->label) {
        if (!opcode_is(use->user->opcode, FAMILY_BRANCH))
            continue;
        if (found && found != use->user->block)
            return NULL;
        found = use->user->block;
    }
    return found;
}

uint32_t cfg_nesting_depth(Module *module, Function *function)
{
    uint32_t depth = 0;

    ir_for_each_block (block, function) {
        const Construct *construct =
            ir_merge_inst(block) ? constructs_innermost(ir_constructs(module, function), block)
                                 : NULL;
        if (construct)
            depth = MAX(depth, construct->depth);
    }
    return depth;
}

Inst *cfg_prologue_end(Module *module, const Function *function)
{
    Inst *end = function->first_block->label;
    InstVec definitions = {0};

    ir_for_each_in_block (inst, function->first_block) {
        if (opcode_is(inst->opcode, FAMILY_VARIABLE))
            end = inst;
        else if (ir_is_debug_inst(inst, DebugFunctionDefinition))
            vec_push(&module->scratch, &definitions, inst);
    }
    vec_for_each (definition, &definitions) {
        Cursor cursor = ir_after(module, end);
        if (ir_next(end) != definition)
            ir_move(&cursor, definition);
        end = definition;
    }
    return end;
}

static Block *known_case(const Module *module, const Inst *branch, const Inst *selector)
{
    uint32_t width = type_width(module, selector->type);
    uint32_t literal_words = width > 32 ? 2 : 1;
    uint64_t value = 0;

    if (branch->count > SWITCH_TARGET && !ir_int_value(selector, &value))
        return NULL;
    for (uint32_t at = SWITCH_TARGET; at < branch->count; at += literal_words + 1) {
        uint64_t high = literal_words == 2 ? branch->words[at + 1] : 0;
        if (truncate_to_width(high << 32 | branch->words[at], width) == value)
            return ir_operand_block(module, branch, at + literal_words);
    }
    return ir_operand_block(module, branch, SWITCH_DEFAULT);
}

Block *cfg_target_for(const Module *module, const Inst *branch, const Inst *condition)
{
    uint64_t is_true = 0;

    switch (branch->opcode) {
    case OpBranch: return ir_operand_block(module, branch, BRANCH_TARGET_LABEL);
    case OpSwitch: return known_case(module, branch, condition);
    case OpBranchConditional:
        if (branch->words[BRANCH_CONDITIONAL_TRUE_LABEL] !=
                branch->words[BRANCH_CONDITIONAL_FALSE_LABEL] &&
            !ir_scalar_bits(condition, &is_true))
            return NULL;
        return cfg_target_if(module, branch->block, is_true != 0);
    default: return NULL;
    }
}

Block *cfg_known_target(const Module *module, const Block *block)
{
    return cfg_target_for(module, block->last,
                          ir_operand(module, block->last, BRANCH_CONDITIONAL_CONDITION));
}

/* One case stays, in case a continue leaves the switch: see forms.h. */
static void fold_switch(Module *module, Inst *branch, const Block *target)
{
    const Inst *selector = ir_operand(module, branch, SWITCH_SELECTOR);
    uint32_t count =
        branch->count > SWITCH_TARGET ? ir_next_operand(branch, SWITCH_TARGET) + 1 : SWITCH_TARGET;

    if (branch->count != count)
        ir_rewrite(module, branch, OpSwitch, (Words){branch->words, count});
    if (!ir_is_fixed_constant(selector))
        ir_set_operand(module, branch, SWITCH_SELECTOR,
                       ir_const_scalar(module, selector->type, 0)->id);
    ir_for_each_target (index, branch)
        ir_set_operand(module, branch, index, target->label->id);
}

/* What becomes of the construct depends on the rest of the batch, so that is left to its end. */
void cfg_fold_branch(Module *module, Block *block, const Block *target)
{
    Inst *branch = block->last;

    if (branch->opcode == OpSwitch)
        fold_switch(module, branch, target);
    else if (branch->opcode == OpBranchConditional && cfg_known_target(module, block) != target)
        ir_set_operand(module, branch, BRANCH_CONDITIONAL_CONDITION,
                       ir_const_bool(module, cfg_target_if(module, block, true) == target)->id);
}

void cfg_set_branch(Module *module, Block *block, const Block *target)
{
    ir_rewrite(module, block->last, OpBranch, WORDS(target->label->id));
}

void cfg_redirect(Module *module, const Block *block, const Block *from, const Block *to)
{
    /* A switch may have many cases, and any other branch's target many uses. */
    if (block->last->opcode == OpSwitch) {
        ir_for_each_use (use, module, from->label)
            if (use->user == block->last)
                ir_set_operand(module, block->last, ir_use_index(use), to->label->id);
        return;
    }
    ir_for_each_target (index, block->last)
        if (block->last->words[index] == from->label->id)
            ir_set_operand(module, block->last, index, to->label->id);
}

void cfg_remove_construct(Module *module, Block *header)
{
    Inst *merge = ir_merge_inst(header);

    cfg_set_branch(module, header, ir_operand_block(module, merge, MERGE_BLOCK));
    ir_erase(module, merge);
}

void cfg_make_selection(Module *module, Block *block, const Inst *condition, const Block *if_true,
                        const Block *if_false, const Block *merge)
{
    Cursor cursor = ir_before(module, block->last);

    ir_emit(&cursor, OpSelectionMerge, NULL, WORDS(merge->label->id, 0));
    ir_rewrite(module, block->last, OpBranchConditional,
               WORDS(condition->id, if_true->label->id, if_false->label->id));
}

Block *cfg_insert_if(Module *module, Block *block, const Inst *condition, bool when)
{
    const Block *merge = ir_operand_block(module, block->last, BRANCH_TARGET_LABEL);
    Block *arm = cfg_new_block(module, block);
    Cursor cursor = ir_after(module, arm->label);

    ir_emit(&cursor, OpBranch, NULL, WORDS(merge->label->id));
    cfg_make_selection(module, block, condition, when ? arm : merge, when ? merge : arm, merge);
    return arm;
}

static void push_flags(Module *module, WordVec *pairs, Blocks parents, bool value)
{
    vec_for_each (parent, &parents) {
        vec_push(&module->scratch, pairs, ir_const_bool(module, value)->id);
        vec_push(&module->scratch, pairs, parent->label->id);
    }
}

Block *cfg_relay_break(Module *module, Block *block, Blocks breakers, Blocks others)
{
    Cursor cursor = ir_after(module, block->label);
    WordVec flags = {0};

    push_flags(module, &flags, breakers, true);
    push_flags(module, &flags, others, false);
    return cfg_insert_if(module, block,
                         ir_emit(&cursor, OpPhi, ir_type_bool(module), WORDS_OF(&flags)), true);
}

void cfg_make_breakable(Module *module, Block *block, const Block *merge)
{
    Cursor cursor = ir_before(module, block->last);

    ir_emit(&cursor, OpSelectionMerge, NULL, WORDS(merge->label->id, 0));
    ir_rewrite(module, block->last, OpSwitch,
               WORDS(ir_const_uint(module, 0)->id, block->last->words[BRANCH_TARGET_LABEL]));
}

static void push_case(Module *module, WordVec *operands, const Inst *selector, uint32_t value,
                      Id label)
{
    vec_push(&module->scratch, operands, value);
    if (type_is(selector->type, T_64))
        vec_push(&module->scratch, operands, 0);
    vec_push(&module->scratch, operands, label);
}

void cfg_add_case(Module *module, const Block *block, const Inst *selector, uint32_t value,
                  const Block *target)
{
    const Words cases = ir_words_from(block->last, SWITCH_TARGET);
    WordVec operands = {0};

    vec_push(&module->scratch, &operands, selector->id);
    vec_push(&module->scratch, &operands, block->last->words[SWITCH_DEFAULT]);
    push_case(module, &operands, selector, value, target->label->id);
    vec_append(&module->scratch, &operands, &cases);
    ir_rewrite(module, block->last, OpSwitch, WORDS_OF(&operands));
}

void cfg_make_switch(Module *module, Block *block, const Inst *selector, uint32_t case_count)
{
    Id merge = block->last->words[BRANCH_TARGET_LABEL];
    Cursor cursor = ir_after(module, block->last);
    WordVec operands = {0};

    vec_push(&module->scratch, &operands, selector->id);
    vec_push(&module->scratch, &operands, merge);
    for (uint32_t value = 0; value < case_count; value++) {
        Id label = ir_emit(&cursor, OpLabel, NULL, NO_WORDS)->id;
        ir_emit(&cursor, OpBranch, NULL, WORDS(merge));
        push_case(module, &operands, selector, value, label);
    }
    cursor = ir_before(module, block->last);
    ir_emit(&cursor, OpSelectionMerge, NULL, WORDS(merge, 0));
    ir_rewrite(module, block->last, OpSwitch, WORDS_OF(&operands));
}

Block *cfg_make_loop(Module *module, Block *block, const Block *merge)
{
    Cursor cursor = ir_before(module, block->last);

    ir_emit(&cursor, OpLoopMerge, NULL, WORDS(merge->label->id, block->label->id, 0));
    return cfg_detach_continue(module, block);
}

void cfg_clear_loop_control(Module *module, const Block *header)
{
    Inst *merge = cfg_loop_merge(header);

    ir_rewrite(module, merge, OpLoopMerge,
               WORDS(merge->words[MERGE_BLOCK], merge->words[LOOP_MERGE_CONTINUE_TARGET], 0));
}

Block *cfg_new_block(Module *module, const Block *after)
{
    Cursor cursor = ir_after(module, after->last);

    return ir_emit(&cursor, OpLabel, NULL, NO_WORDS)->block;
}

Block *cfg_split_block(Module *module, Inst *first)
{
    Block *head = first->block;
    Cursor cursor = ir_before(module, first);
    Id label = ir_new_id(module);

    ir_emit(&cursor, OpBranch, NULL, WORDS(label));
    Block *tail = ir_emit_as(&cursor, label, OpLabel, NULL, NO_WORDS)->block;
    cfg_rename_parent(module, head, tail);
    return tail;
}

void cfg_join_blocks(Module *module, Block *first, Block *second)
{
    Inst *loop_merge = cfg_loop_merge(first);

    ir_move_block(module, second, first);
    ir_erase(module, first->last);
    ir_replace(module, second->label, first->label);
    if (loop_merge) {
        Cursor cursor = ir_before(module, first->last);
        ir_move(&cursor, loop_merge);
    }
}

void cfg_splice_blocks(Module *module, Inst *before, Function *source, Block *last)
{
    Block *head = before->block;
    Block *tail = cfg_split_block(module, before);
    Block *entry = source->first_block;
    Cursor cursor = ir_after(module, head->last);

    /* A kernel's merge instructions follow no rules, and may name the block that stays behind. */
    InstVec merges = {0};
    ir_for_each_use (use, module, entry->label)
        if (opcode_is(use->user->opcode, FAMILY_MERGE))
            vec_push(&module->scratch, &merges, use->user);
    ir_erase_all(module, &merges);
    if (last)
        cfg_set_branch(module, last, tail);
    ir_erase(module, head->last);
    ir_move(&cursor, entry->last);
    cfg_rename_parent(module, entry, head);
    while (entry->next)
        ir_move_block(module, entry->next, tail->prev);
}

void cfg_open_loop_header(Module *module, Block *header)
{
    Inst *merge = cfg_loop_merge(header);
    Block *body = cfg_split_block(module, ir_next(ir_after_phis(module, header).after));
    Cursor cursor = ir_before(module, header->last);

    ir_move(&cursor, merge);
    if (merge->words[LOOP_MERGE_CONTINUE_TARGET] != header->label->id)
        return;
    /* With more blocks than one, all but the header are already the continue construct. */
    const Block *target =
        cfg_branches_to(body, header) ? cfg_split_block(module, body->last) : body;
    ir_set_operand(module, merge, LOOP_MERGE_CONTINUE_TARGET, target->label->id);
}

/* Gives a new block in front of another all of that one's phis, and a branch to it. */
static Block *lead_into(Module *module, Block *front, const Block *block)
{
    Cursor cursor = ir_after(module, front->label);

    ir_for_each_phi (phi, block) {
        const Inst *arrived = ir_clone(&cursor, phi, NULL);
        cfg_extend_phi(module, phi, WORDS(arrived->id, front->label->id));
    }
    ir_emit(&cursor, OpBranch, NULL, WORDS(block->label->id));
    return front;
}

Block *cfg_split_predecessors(Module *module, const Cfg *structural, Block *block)
{
    Block *front = cfg_new_block(module, block->prev);

    ir_for_each_use (use, module, block->label) {
        Inst *user = use->user;
        if (opcode_is(user->opcode, FAMILY_BRANCH | FAMILY_MERGE) &&
            !cfg_dominates(structural, block, user->block))
            ir_set_operand(module, user, ir_use_index(use), front->label->id);
    }
    return lead_into(module, front, block);
}

Block *cfg_split_edges(Module *module, Blocks sources, Block *block)
{
    Block *front = cfg_new_block(module, block->prev);

    vec_for_each (source, &sources)
        cfg_redirect(module, source, block, front);
    return lead_into(module, front, block);
}

Block *cfg_detach_continue(Module *module, Block *header)
{
    Inst *merge = cfg_loop_merge(header);
    Block *target = cfg_new_block(module, ir_operand_block(module, merge, MERGE_BLOCK)->prev);
    Cursor cursor = ir_after(module, target->label);

    ir_emit(&cursor, OpBranch, NULL, WORDS(header->label->id));
    ir_set_operand(module, merge, LOOP_MERGE_CONTINUE_TARGET, target->label->id);
    ir_for_each_phi (phi, header)
        cfg_extend_phi(module, phi, WORDS(phi->id, target->label->id));
    return target;
}

Inst *cfg_phi_value(const Module *module, const Inst *phi, const Block *parent)
{
    uint32_t at = 0;

    while (at < phi->count && phi->words[at + 1] != parent->label->id)
        at += 2;
    return ir_operand(module, phi, at);
}

void cfg_extend_phi(Module *module, Inst *phi, Words pairs)
{
    size_t old_size = phi->count * sizeof(Id);
    size_t added_size = pairs.count * sizeof(Id);
    Id *words = arena_extend(&module->scratch, phi->words, old_size, old_size + added_size);

    if (pairs.count)
        memcpy(words + phi->count, pairs.items, added_size);
    ir_rewrite(module, phi, OpPhi, (Words){words, phi->count + pairs.count});
}

void cfg_rename_parent(Module *module, const Block *from, const Block *to)
{
    ir_for_each_use (use, module, from->label)
        if (use->user->opcode == OpPhi)
            ir_set_operand(module, use->user, ir_use_index(use), to->label->id);
}
