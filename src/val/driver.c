/* Runs the rules in phases. Nearly every module is valid, so a first run takes shortcuts and only
 * wants to know that. If it meets an error, a second run takes none, and carries on after each
 * error as far as it can without cascades. */
#include "ir/analysis/used_globals.h"
#include "val/rules.h"
#include "val/suspects.h"
#include "val/usual/usual.h"

enum { DEFAULT_MAX_ERRORS = 10 };

typedef bool FunctionFilter(const Suspects *suspects, const Function *function);

/* A phase keeps its place here, so that it can be resumed after a rule has unwound. */
typedef struct {
    Validator v;
    const Suspects *suspects;
    bool is_hasty;
    Ranges unsettled; /* what the shortcut has left of the suspects */

    const Ranges *ranges;
    uint32_t next_range;
    Range range; /* what is left of the current one */
    Section end;
    InstructionRule *instruction_rule;
    Function *next_function;
    FunctionFilter *selects;
    FunctionRule *function_rule;
    uint32_t next_entry;
    ModuleRule *const *next_module_rule;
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

static Reach reach_in(const Module *module, const Function *function)
{
    if (!function)
        return (Reach){.second_block = UINT32_MAX};

    const Block *second = function->first_block ? function->first_block->next : NULL;
    uint32_t code = module->first_function->inst->order;
    return (Reach){code, function->inst->order - code, second ? second->label->order : UINT32_MAX};
}

static NO_INLINE void set_subject(Validator *v, const Inst *inst)
{
    const Function *function = ir_function_of(inst);

    v->inst = inst;
    v->stages = function ? ir_call_graph(v->module)->stages[function->index] : 0;
    v->reach = reach_in(v->module, function);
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

static inline void turn_to(Validator *v, const Inst *inst)
{
    if (inst->block != v->inst->block && ir_function_of(inst) != ir_function_of(v->inst))
        set_subject(v, inst);
    v->inst = inst;
}

/* After an error it leaves out what depends on something broken. */
static inline void finish_range(Run *run)
{
    Validator *v = &run->v;

    for (const Inst *inst = run->range.first; inst != run->range.end; inst = run->range.first) {
        run->range.first = inst->next;
        turn_to(v, inst);
        if (!v->error_count || !uses_broken(v, inst))
            run->instruction_rule(v, inst);
        else if (inst->id)
            bitset_add(&v->broken, inst->id);
    }
}

static bool has_range_before(const Run *run, Section section)
{
    return run->next_range < run->ranges->count &&
           run->ranges->items[run->next_range].first->section < section;
}

static void resume_instructions(void *argument)
{
    Run *run = argument;

    for (;; run->range = run->ranges->items[run->next_range++]) {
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
        if (run->selects(run->suspects, function)) {
            turn_to(&run->v, function->inst);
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
        set_subject(&run->v, entry->inst);
        val_entry_point_rules(&run->v, entry);
    }
}

static void resume_module(void *argument)
{
    Run *run = argument;

    while (*run->next_module_rule) {
        ModuleRule *rule = *run->next_module_rule++;
        set_subject(&run->v, &run->v.module->none);
        rule(&run->v);
    }
}

/* Returns whether the phase found nothing. */
static bool run_phase(Run *run, void (*resume)(void *run))
{
    Validator *v = &run->v;
    Context *context = v->module->context;
    uint32_t errors_before = v->error_count;

    if (run->is_hasty) {
        resume(run);
        return true;
    }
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

static bool check_sections(Run *run, const Ranges *ranges, Section first, Section end,
                           InstructionRule *rule)
{
    run->ranges = ranges;
    for (run->next_range = 0; has_range_before(run, first);)
        run->next_range++;
    run->range = (Range){0};
    run->end = end;
    run->instruction_rule = rule;
    return !has_range_before(run, end) || run_phase(run, resume_instructions);
}

static bool check_functions(Run *run, FunctionFilter *selects, FunctionRule *rule)
{
    run->next_function = run->v.module->first_function;
    run->selects = selects;
    run->function_rule = rule;
    return run_phase(run, resume_functions);
}

static bool check_module(Run *run, ModuleRule *const *rules)
{
    run->next_module_rule = rules;
    return run_phase(run, resume_module);
}

/* The shortcut settles the meaning of most instructions on the way. */
static bool check_places_and_ids(Run *run)
{
    Validator *v = &run->v;

    if (!run->is_hasty)
        return check_sections(run, &run->suspects->ranges, SECTION_CAPABILITIES, SECTION_END,
                              val_structure_rules);
    if (!v->module->decorations)
        ir_build_decorations(v->module);
    vec_for_each (range, &run->suspects->ranges) {
        while (range.first != range.end) {
            turn_to(v, range.first);
            const Inst *unusual = val_skip_usual(v, range, &run->unsettled);
            if (unusual == range.end)
                break;
            turn_to(v, unusual);
            val_structure_rules(v, unusual);
            range.first = unusual->next;
        }
    }
    return true;
}

static const Ranges *unsettled(const Run *run)
{
    return run->is_hasty ? &run->unsettled : &run->suspects->ranges;
}

static bool check_structure(Run *run)
{
    Validator *v = &run->v;

    ir_number_instructions(v->module);
    v->is_shader = val_has(v, CapabilityShader);
    v->used_globals = ir_used_globals(v->module, v->arena);
    return check_places_and_ids(run) &&
           check_functions(run, suspects_cover, val_control_flow_rules) &&
           check_sections(run, unsettled(run), SECTION_FUNCTIONS, SECTION_END,
                          val_check_availability);
}

static void check_meaning(Run *run)
{
    Validator *v = &run->v;
    const Ranges *all = &run->suspects->ranges, *rest = unsettled(run);

    v->meets_all_requirements = val_meets_all_requirements(v);
    v->has_storage_only_types = val_has_storage_only_types(v);

    bool globals_hold =
        check_sections(run, rest, SECTION_CAPABILITIES, SECTION_SOURCES, val_preamble_rules);
    globals_hold &=
        check_sections(run, rest, SECTION_SOURCES, SECTION_GLOBALS, val_annotation_rules);
    globals_hold &= check_sections(run, rest, SECTION_GLOBALS, SECTION_FUNCTIONS, val_global_rules);
    if (check_sections(run, rest, SECTION_FUNCTIONS, SECTION_END, val_code_rules) && globals_hold)
        check_functions(run, suspects_touch, val_function_rules);
    else /* what was refused or skipped has not noted its operands */
        v->used_globals = ir_used_globals(v->module, v->arena);
    if (!globals_hold)
        return;
    if (val_has_declaration_rules(v))
        check_sections(run, all, SECTION_GLOBALS, SECTION_FUNCTIONS, val_declaration_rules);
    if (run->suspects->entry_points)
        run_phase(run, resume_entry_points);
    check_module(run, val_module_rules);
    if (run->v.options->require_stripped)
        check_sections(run, all, SECTION_CAPABILITIES, SECTION_END, val_check_stripped);
}

static void check_all(void *argument)
{
    static ModuleRule *const header_rules[] = {val_check_header, NULL};
    Run *run = argument;

    if (check_module(run, header_rules) && check_structure(run))
        check_meaning(run);
}

static void check_essentials(void *argument)
{
    Run *run = argument;

    if (check_structure(run))
        check_sections(run, &run->suspects->ranges, SECTION_ENTRY_POINTS, SECTION_END,
                       val_check_essentials);
}

static Run start_run(Module *module, const ValOptions *options, const Suspects *suspects,
                     Arena *arena, bool is_hasty)
{
    return (Run){.v = {.module = module,
                       .options = options,
                       .environment = options->environment,
                       .arena = arena,
                       .is_vulkan = options->environment->api == API_VULKAN,
                       .is_opencl = options->environment->api == API_OPENCL,
                       .inst = &module->none,
                       .reach = reach_in(module, NULL)},
                 .suspects = suspects,
                 .is_hasty = is_hasty};
}

static bool passes_in_haste(Run run, void (*check)(void *run))
{
    Context *context = run.v.module->context;
    uint32_t reported = context->diagnostics.count;
    Failure failure = context_protect(context, check, &run);

    if (failure == FAILURE_NONE)
        return true;
    if (failure != FAILURE_REFUSED)
        context_propagate(context);
    context->diagnostics.count = reported;
    return false;
}

static bool passes_thoroughly(Run run, void (*check)(void *run))
{
    check(&run);
    return run.v.error_count == 0;
}

static bool validate(Module *module, const ValOptions *options,
                     Suspects (*find_suspects)(Module *, Arena *), void (*check)(void *run))
{
    Arena arena = arena_create(module->context);
    const Suspects suspects = find_suspects(module, &arena);
    bool is_valid = suspects.extent == SUSPECT_NOTHING ||
                    (!options->takes_no_shortcuts &&
                     passes_in_haste(start_run(module, options, &suspects, &arena, true), check)) ||
                    passes_thoroughly(start_run(module, options, &suspects, &arena, false), check);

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
