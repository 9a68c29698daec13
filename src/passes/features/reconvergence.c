/* Asks for maximal reconvergence in every entry point, or in none. */
#include "passes/control/cfg_edit.h"
#include "passes/describe.h"
#include "passes/passes.h"

bool accepts_add_or_remove(const char *argument)
{
    return strcmp(argument, "add") == 0 || strcmp(argument, "remove") == 0;
}

/* By function index: whether an instruction of its own may repack invocations. */
static Bitset find_repackers(Module *module)
{
    Bitset repackers = bitset_create(&module->scratch, module->function_limit);

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (opcode_is(inst->opcode, FAMILY_REPACK))
            bitset_add(&repackers, inst->block->function->index);
    return repackers;
}

static bool may_repack(Module *module, const Bitset *repackers, const EntryPoint *entry)
{
    if (!(entry->stage & STAGES_RAY_TRACING))
        return false;
    const FunctionVec reached = call_graph_closure(module, ir_call_graph(module), entry->function);
    vec_for_each (function, &reached)
        if (bitset_has(repackers, function->index))
            return true;
    return false;
}

/* The mode forbids a conditional branch whose two targets are the same, and a second way into a
 * plain block even from one that never runs. */
static void remove_idle_edges(Module *module, Function *function)
{
    const Cfg *cfg = ir_structural_cfg(module, function);
    bool has_any = false;

    ir_for_each_block (block, function) {
        const Inst *branch = block->last;
        bool is_idle = branch->opcode == OpBranchConditional &&
                       branch->words[BRANCH_CONDITIONAL_TRUE_LABEL] ==
                           branch->words[BRANCH_CONDITIONAL_FALSE_LABEL];
        if (is_idle)
            cfg_fold_branch(module, block,
                            ir_operand_block(module, branch, BRANCH_CONDITIONAL_TRUE_LABEL));
        has_any |= is_idle || !cfg_is_reachable(cfg, block);
    }
    if (has_any)
        cfg_remove_dead_branches(module, function);
}

static void add_modes(Module *module)
{
    const EntryPoints *entries = ir_entry_points(module);
    Bitset done = bitset_create(&module->scratch, module->function_limit);
    const Bitset repackers = find_repackers(module);
    FunctionVec chosen = {0};
    Cursor cursor = ir_at_section_end(module, SECTION_EXECUTION_MODES);

    if (!ir_has_capability(module, CapabilityShader)) {
        diagnose(module->context, SEVERITY_WARNING,
                 "only shaders can ask for maximal reconvergence, so this module stays as it is");
        return;
    }
    vec_for_each (entry, entries) {
        if (entry_point_mode(entry, ExecutionModeMaximallyReconvergesKHR) ||
            !bitset_add(&done, entry->function->index))
            continue;
        if (may_repack(module, &repackers, entry))
            diagnose(module->context, SEVERITY_WARNING,
                     "the entry point %s cannot have maximal reconvergence, because it traces "
                     "rays, reports hits or calls shaders",
                     describe_id(module, entry->function->inst));
        else
            vec_push(&module->scratch, &chosen, entry->function);
    }
    if (!chosen.count)
        return;
    ir_add_extension(module, KHR_maximal_reconvergence);
    vec_for_each (function, &chosen)
        ir_emit(&cursor, OpExecutionMode, NULL,
                WORDS(function->inst->id, ExecutionModeMaximallyReconvergesKHR));
    ir_for_each_function (function, module)
        if (cfg_is_editable(module, function))
            remove_idle_edges(module, function);
}

static void remove_modes(Module *module)
{
    ir_for_each_in_section (mode, module, SECTION_EXECUTION_MODES)
        if (ir_word(mode, EXECUTION_MODE_MODE) == ExecutionModeMaximallyReconvergesKHR)
            ir_erase(module, mode);
    ir_remove_extension(module, KHR_maximal_reconvergence);
}

void pass_modify_reconvergence(Module *module, const PassOptions *options)
{
    if (strcmp(options->argument, "add") == 0)
        add_modes(module);
    else
        remove_modes(module);
}
