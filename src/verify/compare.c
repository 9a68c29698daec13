/* The verdict over all entry points. "Same" has to be earned: each needs runs that count, and
 * together those must reach most of the changed module. */
#include "verify/compare.h"

#include "base/text.h"
#include "ir/source_lines.h"
#include "verify/search.h"

/* After this cost no further entry point is started. A module's ids earn more. */
enum { MOST_COST = 200 * 1000 * 1000, COST_PER_ID = 8000 };

typedef struct {
    Arena *arena; /* the context's */
    Bench bench;
    Coverage coverage;
    Comparison result;
} Comparer;

static void conclude(Comparer *comparer, Verdict verdict, const EntryPoint *entry, const char *link,
                     const char *detail)
{
    if (verdict > comparer->result.verdict)
        comparer->result =
            (Comparison){verdict, arena_printf(comparer->arena, "%s entry point \"%s\"%s%s",
                                               enumerant_name(KindExecutionModel, entry->model),
                                               entry->name, link, detail)};
}

static void compare_entry_point(Comparer *comparer, const EntryPoint *original,
                                const EntryPoint *changed)
{
    Bench *bench = &comparer->bench;
    Module *module = bench->sides[ORIGINAL].module;

    if (bench->cost > MOST_COST + (uint64_t)COST_PER_ID * module->id_limit) {
        conclude(comparer, VERDICT_INCONCLUSIVE, original,
                 " was not run: ", "those before it took all the steps that are allowed");
        return;
    }
    bench->sides[ORIGINAL].entry = original;
    bench->sides[CHANGED].entry = changed;
    bench->obstacle = NULL;

    uint32_t runs = search_inputs(bench, &comparer->coverage, ir_entry_points(module)->count);
    if (bench->difference)
        conclude(comparer, VERDICT_DIFFERENT, original, ", ", bench->difference);
    else if (runs == 0)
        conclude(comparer, VERDICT_INCONCLUSIVE, original, ": no run counts; ",
                 bench->obstacle ? bench->obstacle : "the module is too large for one");
}

static void compare_entry_points(Comparer *comparer)
{
    Bench *bench = &comparer->bench;
    HashSet changed = {0};

    vec_for_each (entry, ir_entry_points(bench->sides[CHANGED].module))
        hash_set_add(&bench->arena, &changed, entry_point_hash(entry), entry);
    vec_for_each (entry, ir_entry_points(bench->sides[ORIGINAL].module)) {
        const EntryPoint *match =
            hash_set_find(&changed, entry_point_hash(entry), entry_points_match, entry);
        if (!match)
            conclude(comparer, VERDICT_DIFFERENT, entry, " ", "is missing");
        else if (comparer->result.verdict != VERDICT_DIFFERENT)
            compare_entry_point(comparer, entry, match);
    }
}

/* The changed module may have been stripped. Then the original can still give a line. */
static void append_blocked_branch(Comparer *comparer, Text *text)
{
    const Side *changed = &comparer->bench.sides[CHANGED],
               *original = &comparer->bench.sides[ORIGINAL];
    const Side *side = changed;
    Diagnostic *about = &comparer->result.about;
    Crossing edge = first_blocked_edge(changed->module, &changed->reached);

    if (!edge.branch)
        return;
    ir_locate(changed->module, edge.branch, about);

    Crossing before = first_blocked_edge(original->module, &original->reached);
    if (!about->source_file && before.branch) {
        ir_locate(original->module, before.branch, about);
        edge = about->source_file ? before : edge;
        side = about->source_file ? original : changed;
    }
    text_printf(text, "; no input takes the %s from %%%u to %%%u of the %s module",
                edge.branch->opcode == OpSwitch ? "switch" : "branch",
                ir_written_id(side->module, edge.branch->block->label->id),
                ir_written_id(side->module, edge.target->label->id),
                side == changed ? "changed" : "original");
}

static void weigh_coverage(Comparer *comparer)
{
    const Coverage *coverage = &comparer->coverage;
    uint32_t runs = comparer->bench.runs;
    bool suffices = coverage_suffices(coverage);
    Text text = text_create(comparer->arena);

    text_printf(&text, "%s %u run%s, which reached %s%u of %u block%s (%u%%)",
                suffices ? "in" : "no difference in", runs, runs == 1 ? "" : "s",
                suffices ? "" : "only ", coverage->reached, coverage->blocks,
                coverage->blocks == 1 ? "" : "s", coverage_percent(coverage));
    if (!suffices) {
        comparer->result.verdict = VERDICT_INCONCLUSIVE;
        append_blocked_branch(comparer, &text);
    }
    comparer->result.detail = text.chars;
}

Comparison compare_modules(Module *original, Module *changed, const CompareOptions *options)
{
    Comparer comparer = {&original->context->arena};

    if (ir_entry_points(original)->count == 0)
        return (Comparison){VERDICT_INCONCLUSIVE, "there is no entry point to run"};
    bench_create(&comparer.bench, original, changed, options);
    comparer.coverage = coverage_create(changed, &comparer.bench.arena);
    compare_entry_points(&comparer);
    if (comparer.result.verdict == VERDICT_SAME)
        weigh_coverage(&comparer);
    bench_destroy(&comparer.bench);
    return comparer.result;
}
