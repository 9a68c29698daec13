#include "passes/control/forms.h"

#include "passes/control/cfg_edit.h"

typedef struct {
    Module *module;
    const Cfg *cfg;
    const Constructs *constructs;
} Flow;

static bool is_loop_test(const Flow *flow, const Block *block, const Construct *around)
{
    if (!around || !around->loop || (around != around->loop && around->parent != around->loop) ||
        around->kind == CONSTRUCT_SELECTION || !cfg_branches_to(block, around->loop->merge))
        return false;
    Blocks exits = cfg_predecessors(flow->cfg, around->loop->merge);
    vec_for_each (exit, &exits)
        if (exit != block && exit->last->opcode == OpBranchConditional)
            return false;
    return true;
}

/* Whether the target belongs to the selection: as its merge block, or as a block inside it. */
static bool is_own_target(const Flow *flow, const Construct *selection, const Block *target)
{
    return target == selection->merge ||
           (construct_contains(flow->constructs, selection, target) && !cfg_loop_merge(target));
}

static bool has_conditional_jump(const Flow *flow, const Block *block, const Construct *around)
{
    if (block->last->opcode != OpBranchConditional)
        return false;
    if (!ir_merge_inst(block) || cfg_loop_merge(block))
        return !is_loop_test(flow, block, around);
    Blocks targets = cfg_successors(flow->cfg, block);
    vec_for_each (target, &targets)
        if (!is_own_target(flow, around, target))
            return true;
    return false;
}

static bool has_multi_level_break(const Flow *flow, const Block *block, const Construct *around)
{
    (void)flow;
    return around && around->loop && around->breakable != around->loop &&
           cfg_branches_to(block, around->loop->merge);
}

static bool shares_loop_header(const Flow *flow, const Block *block, const Construct *around)
{
    if (!ir_merge_inst(block))
        return false;
    if (cfg_loop_merge(around->merge) ||
        (around->continue_target && cfg_loop_merge(around->continue_target)))
        return true;
    Blocks targets = cfg_successors(flow->cfg, block);
    vec_for_each (target, &targets)
        if (around->kind == CONSTRUCT_SWITCH && cfg_loop_merge(target))
            return true;
    return false;
}

static bool continues_from_caseless_switch(const Flow *flow, const Block *block,
                                           const Construct *around)
{
    (void)flow;
    if (around && around->loop && cfg_branches_to(block, around->loop->continue_target))
        for (const Construct *left = around->breakable; left->kind == CONSTRUCT_SWITCH;
             left = left->parent->breakable)
            if (left->entry->last->count == SWITCH_TARGET)
                return true;
    return false;
}

bool pointer_escapes(Module *module, const Inst *def, const Block *block)
{
    if (!opcode_is(def->opcode, FAMILY_ACCESS_CHAIN) || def->block == block ||
        !type_contains(def->type, HAS_LOGICAL_POINTER) || !cfg_is_structured(module) ||
        ir_has_capability(module, CapabilityVariablePointersStorageBuffer))
        return false;
    const Constructs *constructs = ir_constructs(module, block->function);
    const Construct *scope = cfg_scope_of(constructs, def->block);
    return scope && !construct_contains(constructs, scope, block);
}

static bool uses_escaped_pointer(const Flow *flow, const Block *block, const Construct *around)
{
    (void)around;
    ir_for_each_in_block (inst, block)
        if (!ir_is_non_semantic(inst) && !ir_is_debug_info(inst) && inst->opcode != OpPhi)
            ir_for_each_id_operand (index, inst)
                if (pointer_escapes(flow->module, ir_operand(flow->module, inst, index), block))
                    return true;
    return false;
}

static const struct {
    /* `around` is the innermost construct that the block is in, or null. */
    bool (*is_at)(const Flow *flow, const Block *block, const Construct *around);
    const char *description;
} forms[FORM_COUNT] = {
    [FORM_CONDITIONAL_JUMP] = {has_conditional_jump,
                               "a two-way branch without a merge block and arms of its own"},
    [FORM_MULTI_LEVEL_BREAK] = {has_multi_level_break, "a break from a loop across a switch"},
    [FORM_SHARED_LOOP_HEADER] = {shares_loop_header,
                                 "a loop header that is a merge block, continue target or case"},
    [FORM_CONTINUE_FROM_CASELESS_SWITCH] = {continues_from_caseless_switch,
                                            "a continue from a switch that has no case"},
    [FORM_ESCAPING_POINTER] = {uses_escaped_pointer, "a use of a pointer outside its construct"},
};

ForbiddenForms forbidden_forms_of(Module *module)
{
    ForbiddenForms found = 0;

    if (!cfg_is_structured(module))
        return found;
    ir_for_each_function (function, module) {
        if (!function->first_block)
            continue;
        const Flow flow = {module, ir_cfg(module, function), ir_constructs(module, function)};
        vec_for_each (block, &flow.constructs->cfg->forward)
            for (unsigned form = 0; form < FORM_COUNT; form++)
                if (forms[form].is_at(&flow, block, constructs_innermost(flow.constructs, block)))
                    found |= 1U << form;
    }
    return found;
}

void audit_forbidden_forms(Module *module, ForbiddenForms before)
{
    ForbiddenForms created = forbidden_forms_of(module) & ~before;

    if (created)
        context_fail(module->context, FAILURE_INTERNAL,
                     "the pass made %s, which glslang never writes, so nothing is written",
                     forms[lowest_bit(created)].description);
}
