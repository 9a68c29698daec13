/* Runs the rules in phases, and carries on after an error as far as it can without cascades. */
#include "ir/analysis/used_globals.h"
#include "val/newer.h"
#include "val/rules.h"

enum { DEFAULT_MAX_ERRORS = 10 };

/* A phase keeps its place here, so that it can be resumed after a rule has unwound. */
typedef struct {
    Validator v;
    Suspects *suspects;
    uint32_t next_range;
    Range range; /* what is left of the current one */
    Section end;
    InstructionRule *instruction_rule;
    Function *next_function;
    FunctionRule *function_rule;
    uint32_t next_entry;
    ModuleRule *const *next_module_rule;
    Bitset unjudged;
} Run;

ValOptions val_default_options(void)
{
    return (ValOptions){.environment = environment_default(),
                        .limits = {.struct_members = 16383,
                                   .struct_depth = 255,
                                   .local_variables = 524287,
                                   .global_variables = 65535,
                                   .switch_branches = 16383,
                                   .function_arguments = 255,
                                   .control_flow_depth = SPIRV_MAX_NESTING,
                                   .access_chain_indexes = 255,
                                   .id_bound = 0x3FFFFF},
                        .max_errors = DEFAULT_MAX_ERRORS};
}

void val_enter_function(Validator *v, Function *function)
{
    bool may_be_reached = function && ir_entry_points(v->module)->count;

    v->function = function;
    v->first_block = function ? function->first_block : NULL;
    v->stages = may_be_reached ? ir_call_graph(v->module)->stages[function->index] : 0;
}

static bool uses_broken(const Validator *v, const Inst *inst)
{
    ir_for_each_id_operand (index, inst)
        if (bitset_has(&v->broken, inst->words[index]))
            return true;
    return bitset_has(&v->broken, inst->type->id);
}

static void mark_if_undefined(Validator *v, Id id)
{
    if (id && !ir_def(v->module, id)->id)
        bitset_add(&v->broken, id);
}

/* With it go the ids that it lacks, so that each is reported once. */
static void mark_broken(Validator *v, const Inst *inst)
{
    if (inst->id)
        bitset_add(&v->broken, inst->id);
    mark_if_undefined(v, inst->type->id);
    ir_for_each_id_operand (index, inst)
        mark_if_undefined(v, inst->words[index]);
}

/* After an error it leaves out what depends on something broken. */
static void finish_range(Run *run)
{
    Validator *v = &run->v;

    for (const Inst *inst = run->range.first; inst != run->range.end; inst = run->range.first) {
        run->range.first = inst->next;
        val_turn_to(v, inst);
        if (v->options->tolerates_newer && !val_can_judge(v, &run->unjudged, inst))
            continue;
        if (!v->error_count || !uses_broken(v, inst))
            run->instruction_rule(v, inst);
        else if (inst->id)
            bitset_add(&v->broken, inst->id);
    }
}

static bool has_range_before(const Run *run, Section section)
{
    const Suspects *suspects = run->suspects;

    return run->next_range < suspects->ranges.count &&
           suspects->ranges.items[run->next_range].first->section < section;
}

static void resume_instructions(void *argument)
{
    Run *run = argument;

    for (;; run->range = run->suspects->ranges.items[run->next_range++]) {
        finish_range(run);
        if (!has_range_before(run, run->end))
            return;
    }
}

static void resume_functions(void *argument)
{
    Run *run = argument;

    while (run->next_function) {
        Function *function = run->next_function;
        run->next_function = function->next;
        if (suspects_touch(run->suspects, function)) {
            val_turn_to(&run->v, function->inst);
            run->function_rule(&run->v, function);
        }
    }
}

static void resume_entry_points(void *argument)
{
    Run *run = argument;
    const EntryPoints *entries = ir_entry_points(run->v.module);

    while (run->next_entry < entries->count) {
        const EntryPoint *entry = entries->items[run->next_entry++];
        val_turn_to(&run->v, entry->inst);
        val_entry_point_rules(&run->v, entry);
    }
}

static void resume_module(void *argument)
{
    Run *run = argument;

    while (*run->next_module_rule) {
        ModuleRule *rule = *run->next_module_rule++;
        val_turn_to(&run->v, &run->v.module->none);
        rule(&run->v);
    }
}

/* Returns whether the phase found nothing. */
static bool run_phase(Run *run, void (*resume)(void *run))
{
    Validator *v = &run->v;
    Context *context = v->module->context;
    uint32_t errors_before = v->error_count;

    while (v->error_count < MAX(v->options->max_errors, 1)) {
        Failure failure = context_protect(context, resume, run);
        if (failure == FAILURE_NONE)
            return v->error_count == errors_before;
        if (failure != FAILURE_REFUSED)
            context_propagate(context);
        if (v->error_count++ == 0)
            v->broken = bitset_create(v->arena, v->module->id_limit);
        mark_broken(v, v->inst);
    }
    return false;
}

static bool check_sections(Run *run, Section first, Section end, InstructionRule *rule)
{
    for (run->next_range = 0; has_range_before(run, first);)
        run->next_range++;
    run->range = (Range){0};
    run->end = end;
    run->instruction_rule = rule;
    return !has_range_before(run, end) || run_phase(run, resume_instructions);
}

static bool check_functions(Run *run, FunctionRule *rule)
{
    run->next_function = run->v.module->first_function;
    run->function_rule = rule;
    return run_phase(run, resume_functions);
}

static bool check_module(Run *run, ModuleRule *const *rules)
{
    run->next_module_rule = rules;
    return run_phase(run, resume_module);
}

static Validator start_validator(Module *module, const ValOptions *options, Arena *arena)
{
    Validator v = {.module = module,
                   .options = options,
                   .environment = options->environment,
                   .arena = arena,
                   .is_vulkan = options->environment->api == API_VULKAN,
                   .is_opencl = options->environment->api == API_OPENCL,
                   .inst = &module->none,
                   .used_globals = ir_used_globals(module, arena)};

    ir_number_instructions(module);
    if (!module->decorations)
        ir_build_decorations(module);
    v.defs = module->defs;
    v.decorations = module->decorations;
    v.capabilities = ir_features(module)->capabilities;
    v.id_limit = module->id_limit;
    v.meets_all_requirements = val_meets_all_requirements(&v);
    v.may_have_storage_only_types = ir_may_have_storage_only_types(module);
    v.restricted_traits =
        T_POINTER | HAS_OPAQUE | (v.may_have_storage_only_types ? HAS_SMALL_NUMBER : 0);
    return v;
}

static bool check_structure(Run *run)
{
    if (!check_sections(run, SECTION_CAPABILITIES, SECTION_END, val_structure_rules) ||
        !check_functions(run, val_control_flow_rules))
        return false;
    run->v.checks_dominance = true;
    return check_sections(run, SECTION_FUNCTIONS, SECTION_END, val_structure_rules);
}

static void sweep(void *argument)
{
    Run *run = argument;

    val_sweep(&run->v, run->suspects);
}

/* Nearly every module is valid, and one sweep shows that sooner than the phases. Its order would
 * give worse messages, so it reports nothing. */
static bool passes_sweep(Run *run)
{
    Validator *v = &run->v;
    Context *context = v->module->context;
    uint32_t reported = context->diagnostics.count;

    if (v->options->takes_no_shortcuts)
        return false;

    Failure failure = context_protect(context, sweep, run);
    if (failure == FAILURE_NONE)
        return true;
    if (failure != FAILURE_REFUSED)
        context_propagate(context);
    context->diagnostics.count = reported;

    /* Its caches may hold what it gathered from instructions that are not sound. */
    *v = start_validator(v->module, v->options, v->arena);
    *run->suspects = val_suspect_everything(v->module, v->arena);
    return false;
}

/* Returns whether the structure and the globals hold, which all later phases rely on. */
static bool check_instructions(Run *run)
{
    if (passes_sweep(run))
        return true;
    if (!check_structure(run))
        return false;

    bool globals_hold =
        check_sections(run, SECTION_CAPABILITIES, SECTION_FUNCTIONS, val_meaning_rules);
    check_sections(run, SECTION_FUNCTIONS, SECTION_END, val_meaning_rules);
    return globals_hold;
}

/* The structure is checked in full, as far as it is known. The rules of entry points and of the
 * module weigh all declarations together, so they need to know them all. */
static void check_what_is_known(Run *run)
{
    Validator *v = &run->v;
    Novelty novelty = ir_novelty(v->module);
    Section end = novelty == NOVELTY_TERMINATORS ? SECTION_FUNCTIONS : SECTION_END;

    v->meets_all_requirements = true;
    if (end == SECTION_END ? !check_structure(run)
                           : !check_sections(run, SECTION_CAPABILITIES, end, val_structure_rules))
        return;
    run->unjudged = val_find_unjudged(v);
    if (!check_sections(run, SECTION_CAPABILITIES, SECTION_FUNCTIONS, val_meaning_rules))
        return;
    check_sections(run, SECTION_FUNCTIONS, end, val_meaning_rules);
    v->used_globals = ir_used_globals(v->module, v->arena);
    if (val_has_declaration_rules(v))
        check_sections(run, SECTION_GLOBALS, SECTION_FUNCTIONS, val_declaration_rules);
    if (novelty <= NOVELTY_OPERATIONS && !v->error_count) {
        run_phase(run, resume_entry_points);
        check_module(run, val_module_rules);
    }
    run->unjudged = (Bitset){0};
    if (v->options->require_stripped)
        check_sections(run, SECTION_CAPABILITIES, SECTION_END, val_check_stripped);
}

static void check_all(Run *run)
{
    static ModuleRule *const header_rules[] = {val_check_header, NULL};
    Validator *v = &run->v;

    if (!check_module(run, header_rules))
        return;
    if (v->options->tolerates_newer) {
        check_what_is_known(run);
        return;
    }
    if (!check_instructions(run))
        return;
    if (!v->error_count)
        check_functions(run, val_function_rules);
    else /* what was refused or skipped has not noted its operands */
        v->used_globals = ir_used_globals(v->module, v->arena);
    if (val_has_declaration_rules(v))
        check_sections(run, SECTION_GLOBALS, SECTION_FUNCTIONS, val_declaration_rules);
    if (run->suspects->entry_points && run->suspects->extent == SUSPECT_SOME)
        used_globals_take_from_uses(v->used_globals);
    if (run->suspects->entry_points)
        run_phase(run, resume_entry_points);
    check_module(run, val_module_rules);
    if (v->options->require_stripped)
        check_sections(run, SECTION_CAPABILITIES, SECTION_END, val_check_stripped);
}

static void check_essentials(Run *run)
{
    /* The sweep asks more, but takes less time. */
    if (!run->v.module->has_unknown && passes_sweep(run))
        return;
    if (check_structure(run))
        check_sections(run, SECTION_ENTRY_POINTS, SECTION_END, val_check_essentials);
}

static bool validate(Module *module, const ValOptions *options,
                     Suspects (*find_suspects)(Module *, Arena *), void (*check)(Run *))
{
    Arena arena = arena_create(module->context);
    Suspects suspects = find_suspects(module, &arena);
    bool is_valid = suspects.extent == SUSPECT_NOTHING;

    /* Only the sweep can check a function in part. */
    if (suspects.rerouted.count && (options->takes_no_shortcuts || options->tolerates_newer))
        suspects = val_suspect_everything(module, &arena);
    if (!is_valid) {
        Run run = {start_validator(module, options, &arena), &suspects};
        check(&run);
        is_valid = run.v.error_count == 0;
    }
    arena_clear(&arena);
    return is_valid;
}

bool val_validate(Module *module, const ValOptions *options)
{
    return validate(module, options, val_suspect_everything, check_all);
}

bool val_validate_structure(Module *module, const ValOptions *options)
{
    ValOptions lenient = *options;

    lenient.environment = environment_default();
    lenient.before_hlsl_legalization = lenient.awaits_legalization = true;
    return validate(module, &lenient, val_suspect_everything, check_essentials);
}

bool val_revalidate(Module *module, const ValOptions *options)
{
    return validate(module, options, val_find_suspects, check_all);
}
