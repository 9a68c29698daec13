/* The operands of control-flow instructions. The graph that they form is judged in structure/. */
#include "val/declarations/declarations.h"
#include "val/memory/memory.h"

void val_check_phi(Validator *v, const Inst *phi)
{
    const Inst *type = phi->type;

    val_require(v, type->opcode != OpTypeVoid, NULL, "OpPhi cannot be of type void");
    if (!v->options->before_hlsl_legalization && type_is_texture(type) &&
        (type->opcode == OpTypeSampledImage || val_has(v, CapabilityShader)) &&
        !val_has(v, CapabilityBindlessTextureNV))
        val_fail_without(v, "--before-hlsl-legalization", NULL, "OpPhi cannot be of type %s",
                         val_spell_type(v, type));
    for (uint32_t index = 0; index < phi->count; index += 2)
        val_require(v, val_operand_type(v, phi, index) == type, NULL,
                    "OpPhi is of type %s, but its incoming value %s is %s", val_spell_type(v, type),
                    val_spell_id(v, val_operand(v, phi, index)),
                    val_spell_type(v, val_operand_type(v, phi, index)));
}

static bool has_one_target(const Inst *branch)
{
    return branch->opcode == OpBranchConditional &&
           branch->words[BRANCH_CONDITIONAL_TRUE_LABEL] ==
               branch->words[BRANCH_CONDITIONAL_FALSE_LABEL];
}

void val_check_conditional(Validator *v, const Inst *inst)
{
    uint32_t weights = inst->count - BRANCH_CONDITIONAL_BRANCH_WEIGHTS;

    val_require(v, weights == 0 || weights == 2, NULL,
                "OpBranchConditional takes two weights or none, but has %u", weights);
    val_require(v, v->module->version < SPIRV_VERSION(1, 6) || !has_one_target(inst), NULL,
                "from SPIR-V 1.6 the two targets of OpBranchConditional must differ");
}

static bool is_same_literal(const void *object, const void *wanted)
{
    const Words *literal = wanted;

    return words_equal((Words){object, literal->count}, *literal);
}

static void check_case_is_new(Validator *v, HashSet *seen, uint32_t index)
{
    uint32_t *first_word = &v->inst->words[index];
    const Words literal = {first_word, ir_next_operand(v->inst, index) - index};
    uint32_t hash = hash_words(0, literal.items, literal.count);

    val_require(v, !hash_set_find(seen, hash, is_same_literal, &literal), NULL,
                "OpSwitch has two cases for one value, the second of which leads to %s",
                val_spell_id(v, val_operand(v, v->inst, index + literal.count)));
    hash_set_add(v->arena, seen, hash, first_word);
}

void val_check_switch(Validator *v, const Inst *inst)
{
    const Inst *type = val_type_at(v, SWITCH_SELECTOR);
    HashSet seen = {0};
    uint32_t cases = 0;

    for (uint32_t index = 0; index < inst->count; index++) {
        if (inst->kinds[index] == KindLiteralContextDependentNumber) {
            val_check_literal(v, type, index);
            check_case_is_new(v, &seen, index);
            cases++;
        }
    }
    val_expect_within(v, "--max-switch-branches", "the number of cases", cases,
                      v->options->limits.switch_branches);
}

void val_check_loop_control(Validator *v, const Inst *inst)
{
    const uint32_t unrolling =
        LoopControlUnrollMask | LoopControlPeelCountMask | LoopControlPartialCountMask;
    const uint32_t before_multiple = LoopControlDependencyLengthMask |
                                     LoopControlMinIterationsMask | LoopControlMaxIterationsMask;
    uint32_t control = inst->words[LOOP_MERGE_LOOP_CONTROL];

    val_require(v, !(control & LoopControlDontUnrollMask) || !(control & unrolling), NULL,
                "DontUnroll cannot go with Unroll, PeelCount or PartialCount");
    if (control & LoopControlIterationMultipleMask)
        val_require(v, inst->words[LOOP_MERGE_PARAMETERS + count_ones(control & before_multiple)],
                    NULL, "IterationMultiple must be at least 1");
}

void val_check_return(Validator *v, const Inst *inst)
{
    const Inst *wanted = ir_function_of(inst)->inst->type;

    if (wanted->opcode == OpTypeVoid) {
        val_require(v, inst->opcode == OpReturn, NULL,
                    "the function returns void, so it needs OpReturn, not OpReturnValue");
        return;
    }
    val_require(v, inst->opcode == OpReturnValue, NULL,
                "the function returns %s, so it needs OpReturnValue, not OpReturn",
                val_spell_type(v, wanted));
    val_expect_type(v, RETURN_VALUE_VALUE, wanted);
}

void val_check_lifetime(Validator *v, const Inst *inst)
{
    if (type_storage_class(val_type_at(v, LIFETIME_START_POINTER)) != StorageClassFunction)
        val_fail_type(v, LIFETIME_START_POINTER, NULL, "a pointer to Function");
    val_require(v, inst->words[LIFETIME_START_SIZE] == 0 || val_has(v, CapabilityAddresses), NULL,
                "without the capability Addresses, the size of %s must be 0",
                val_spell_opcode(inst));
}

static void add_labels(Validator *v, Bitset *blocks, const Inst *inst)
{
    ir_for_each_id_operand (index, inst) {
        const Block *block = ir_operand_block(v->module, inst, index);
        if (block)
            bitset_add(blocks, block->index);
    }
}

/* Invocations may meet only where the structure says that they do. */
void val_check_maximal_reconvergence(Validator *v, Function *function)
{
    const Cfg *cfg = ir_cfg(v->module, function);
    Bitset meeting_points = bitset_create(v->arena, function->block_limit);

    ir_for_each_block (block, function) {
        const Inst *merge = ir_merge_inst(block);

        if (merge && merge->opcode == OpLoopMerge)
            bitset_add(&meeting_points, block->index);
        if (merge)
            add_labels(v, &meeting_points, merge);
        if (block->last->opcode == OpSwitch)
            add_labels(v, &meeting_points, block->last);
    }
    ir_for_each_block (block, function) {
        if (has_one_target(block->last))
            val_fail_at(v, block->last, NULL,
                        "with MaximallyReconvergesKHR the two targets of a branch must differ");
        if (cfg_predecessors(cfg, block).count > 1 && !bitset_has(&meeting_points, block->index))
            val_fail_at(v, block->label, NULL,
                        "with MaximallyReconvergesKHR only loop headers, merge blocks, continue "
                        "targets and cases may have several predecessors, and %s is none of them",
                        val_spell_id(v, block->label));
    }
}
