/* The pipelines behind -O, -Os, --ship and --legalize-hlsl. */
#include "ir/debug_info.h"
#include "passes/manager.h"
#include "passes/passes.h"
#include "passes/strip/plan.h"

/* Nearly every module has settled by the third round. */
enum { MOST_ROUNDS = 6 };

static bool leave_memory(Pipeline *pipeline)
{
    pipeline_run(pipeline, pass_sroa);
    return pipeline_run(pipeline, pass_mem2reg);
}

static bool has_control_flow(const Module *module)
{
    ir_for_each_function (function, module)
        if (function->first_block != function->last_block)
            return true;
    return false;
}

/* Returns whether it changed anything that another round could build on. */
static bool run_round(Pipeline *pipeline)
{
    bool again = false;

    pipeline_run(pipeline, pass_gvn);
    again |= pipeline_run(pipeline, pass_propagate_array_copies);
    again |= pipeline_run(pipeline, pass_vector_dce);
    pipeline_run(pipeline, pass_adce);
    if (has_control_flow(pipeline->module)) {
        again |= pipeline_run(pipeline, pass_if_conversion);
        again |= pipeline_run(pipeline, pass_unroll_loops_selectively);
    }
    /* Functions that were too large to copy may have shrunk, or lost calls. */
    if (pipeline->options.passes.for_size && pipeline_run(pipeline, pass_inline)) {
        pipeline_run(pipeline, pass_private_to_local);
        again = true;
    }
    again |= leave_memory(pipeline);
    return again;
}

static uint64_t count_code(const Function *function)
{
    uint64_t count = 0;

    ir_for_each_in_function (inst, function)
        count += inst->opcode != OpLine && inst->opcode != OpNoLine && !ir_is_debug_info(inst);
    return count;
}

/* Whether inlining every call would more than double the code. */
static bool would_copy_much(Module *module)
{
    enum { MOST_COPIES = 1 << 16 };
    const CallGraph *graph = ir_call_graph(module);
    uint32_t *copies = ARENA_ARRAY(&module->scratch, uint32_t, module->function_limit);
    uint64_t before = 0, after = 0;
    for (uint32_t i = graph->bottom_up.count; i-- > 0;) {
        const Function *function = graph->bottom_up.items[i];
        const CallNode *node = &graph->nodes[function->index];
        uint32_t own = MIN(copies[function->index] + node->is_entry_point, MOST_COPIES);
        uint64_t size = own ? count_code(function) : 0;
        vec_for_each (call, &node->calls) {
            const Function *callee = ir_operand_function(module, call, FUNCTION_CALL_FUNCTION);
            if (callee)
                copies[callee->index] = MIN(copies[callee->index] + own, MOST_COPIES);
        }
        before += size;
        after += own * size;
    }
    return after > 2 * before;
}

/* Half of what compilers write is loads and stores, which are not worth moving or copying. And a
 * callee is cleaned once, rather than each of its copies. */
static void prepare_for_inlining(Pipeline *pipeline)
{
    bool copies_much = would_copy_much(pipeline->module);

    if (copies_much)
        pipeline_run(pipeline, pass_simplify_parameters);
    leave_memory(pipeline);
    if (copies_much) {
        pipeline_run(pipeline, pass_gvn);
        pipeline_run(pipeline, pass_adce);
    }
}

static void optimize(Pipeline *pipeline)
{
    Module *module = pipeline->module;

    if (module->first_function != module->last_function && !pipeline->options.passes.for_size &&
        !ir_has_invariant_output(module))
        prepare_for_inlining(pipeline);
    pipeline_run(pipeline, pass_inline);
    pipeline_run(pipeline, pass_simplify_parameters);
    pipeline_run(pipeline, pass_private_to_local);
    leave_memory(pipeline);

    /* In straight code, value numbering folds all that SCCP would. Settling the flow now often
     * spares a second round. */
    if (has_control_flow(pipeline->module)) {
        pipeline_run(pipeline, pass_sccp);
        pipeline_run(pipeline, pass_if_conversion);
    }
    for (unsigned round = 0; round < MOST_ROUNDS && run_round(pipeline); round++)
        continue;
}

/* Unless it follows `optimize`, this only takes away. */
static void clean_up(Pipeline *pipeline, bool is_optimized)
{
    pipeline_run(pipeline, pass_adce);

    bool has_reshaped = is_optimized && has_control_flow(pipeline->module) &&
                        pipeline_run(pipeline, pass_work_around_switch_bugs);
    if (has_reshaped)
        pipeline_run(pipeline, pass_mem2reg);

    /* Promoted variables leave their types behind, and markers and debug records that went with the
     * dead code their constants. */
    if (has_reshaped || ir_has_debug_info(pipeline->module))
        pipeline_run(pipeline, pass_dead_declarations);
    pipeline_run(pipeline, pass_compact_ids);
}

void recipe_for_speed(Pipeline *pipeline)
{
    pipeline_run(pipeline, pass_unify_constants);
    optimize(pipeline);
    pipeline_run(pipeline, pass_name_buffer_addresses);
    clean_up(pipeline, true);
}

static void shrink(void *argument)
{
    Pipeline *pipeline = argument;

    optimize(pipeline);
    pipeline_run(pipeline, pass_dead_internal_members);
    pipeline_run(pipeline, pass_name_buffer_addresses);
    pipeline_run(pipeline, pass_remove_duplicates);
    clean_up(pipeline, true);
}

/* The passes go by estimates, so now and then the module grows, or even passes a limit. Then it is
 * only cleaned up. Size depends on the whole shader, so it may not decide how an invariant output
 * is computed. */
void recipe_for_size(Pipeline *pipeline)
{
    Context *context = pipeline->module->context;
    const Checkpoint start = pipeline_save(pipeline);
    size_t size_before = words_that_ship(pipeline->module);
    bool weighs_size = !ir_has_invariant_output(pipeline->module);

    pipeline->options.passes.for_size = weighs_size;
    Failure failure = context_protect(context, shrink, pipeline);
    if (failure != FAILURE_NONE && failure != FAILURE_LIMIT)
        context_propagate(context);
    if (failure == FAILURE_LIMIT ||
        (weighs_size && words_that_ship(pipeline->module) > size_before)) {
        pipeline_restore(pipeline, &start);
        pipeline_run(pipeline, pass_remove_duplicates);
        clean_up(pipeline, false);
    }
    pipeline->options.passes.for_size = false;
}

/* The strips come last, so that what stands before them is the debug twin. DebugPrintf goes first,
 * or the code that only it needs would ship. */
void recipe_for_shipping(Pipeline *pipeline)
{
    pipeline_run(pipeline, pass_strip_printf);
    recipe_for_size(pipeline);
    pipeline_run(pipeline, pass_trim_capabilities);
    pipeline_run(pipeline, pass_sort_declarations);
    pipeline_run(pipeline, pass_compact_ids);
    pipeline_run(pipeline, pass_strip_debug);
    pipeline_run(pipeline, pass_strip_non_semantic);
}

static bool run_legalizing_round(Pipeline *pipeline)
{
    bool again = run_round(pipeline);

    again |= pipeline_run(pipeline, pass_fix_local_resources);
    again |= pipeline_run(pipeline, pass_fix_storage_class);
    return again;
}

/* Handles and pointers may not be stored, passed or chosen between. They become plain uses of their
 * resources once calls are inlined, variables are values, and branches on constants are gone. */
void recipe_for_legalizing(Pipeline *pipeline)
{
    pipeline_run(pipeline, pass_fix_returned_resources);
    pipeline_run(pipeline, pass_inline_opaque);
    pipeline_run(pipeline, pass_inline);
    pipeline_run(pipeline, pass_dead_functions);
    pipeline_run(pipeline, pass_fix_storage_class);
    pipeline_run(pipeline, pass_private_to_local);
    leave_memory(pipeline);
    pipeline_run(pipeline, pass_fix_storage_class);
    pipeline_run(pipeline, pass_sccp);
    for (unsigned round = 0; round < MOST_ROUNDS && run_legalizing_round(pipeline); round++)
        continue;
    pipeline_run(pipeline, pass_narrow_loads);
    pipeline_run(pipeline, pass_flatten_resource_arrays);
    pipeline_run(pipeline, pass_fix_interpolants);
    pipeline_run(pipeline, pass_fix_call_arguments);
    pipeline_run(pipeline, pass_merge_interlocks);
    if (!pipeline->options.passes.preserve_interface)
        pipeline_run(pipeline, pass_unlist_unused_variables);
    pipeline_run(pipeline, pass_adce);
    pipeline_run(pipeline, pass_fix_forward_references);
    check_as_legal(&pipeline->checker, pipeline->module);
}
