/* Observes each pass of a pipeline, and lays out what it saw. */
#include "report/report.h"

#include "ir/binary.h"
#include "text/text.h"

static Text *start_section(const Report *report, const char *prefix)
{
    Text *text = report->text;

    if (!text->chars)
        *text = text_create(text->arena);
    text_append(text, prefix);
    text_append_printable(text, report->input_name, strlen(report->input_name));
    return text;
}

static void print_module(const Report *report, Module *module, const char *moment, const char *pass)
{
    static const DisassemblyOptions options = {
        .no_header = true, .unknown_opcodes = true, .printable = true};
    Context *context = module->context;
    Text *text = start_section(report, "; ");

    /* A copy, so that looking cannot change what the next pass finds. */
    Words words = ir_write(module, &module->scratch);
    Module *copy = ir_read(context, words.items, words.count);
    Text listing = text_disassemble(copy, &options, &copy->arena);

    text_printf(text, ": IR %s%s\n", moment, pass);
    text_append_bytes(text, listing.chars, listing.length);
    text_append_char(text, '\n');
    ir_module_destroy(copy);
}

/* The processor time since the last call. */
static clock_t lap(Report *report)
{
    clock_t previous = report->last_tick;

    report->last_tick = clock();
    return report->last_tick - previous;
}

static PassTotal *total_of(Report *report, const Pass *pass)
{
    for (uint32_t i = 0; i < report->totals.count; i++)
        if (report->totals.items[i].pass == pass)
            return &report->totals.items[i];
    vec_push(report->text->arena, &report->totals, (PassTotal){pass});
    return &vec_last(&report->totals);
}

static long long growth_since_last_event(Report *report, const Module *module)
{
    long long before = report->size;

    report->size = (long long)ir_module_word_count(module) * (long long)sizeof(uint32_t);
    return report->size - before;
}

static void observe(void *observer, PassEvent event, const Pass *pass, Module *module)
{
    Report *report = observer;

    switch (event) {
    case PASS_STARTS:
        if (report->options.prints_all)
            print_module(report, module, "before pass ", pass->name);
        total_of(report, pass)->runs++;
        lap(report);
        break;
    case PASS_PREPARED: growth_since_last_event(report, module); break;
    case PASS_ENDED: total_of(report, pass)->running += lap(report); break;
    case PASS_CHECKED:
        total_of(report, pass)->checking += lap(report);
        total_of(report, pass)->effect.counts = true;
        total_of(report, pass)->effect.growth += growth_since_last_event(report, module);
        break;
    case PIPELINE_SAVED:
        for (uint32_t i = 0; i < report->totals.count; i++)
            report->totals.items[i].saved_effect = report->totals.items[i].effect;
        break;
    case PIPELINE_RESTORED:
        for (uint32_t i = 0; i < report->totals.count; i++)
            report->totals.items[i].effect = report->totals.items[i].saved_effect;
        break;
    }
}

void report_attach(Report *report, PipelineOptions *options)
{
    if (report->options.prints_all || report->options.shows_time || report->options.shows_stats) {
        options->observe = observe;
        options->observer = report;
        lap(report);
    }
}

void report_input(Report *report, Module *module)
{
    if (report->options.shows_time)
        report->reading = lap(report);
    if (report->options.shows_stats)
        report->before = census_take(module);
}

/* Whole numbers, which every locale writes alike. */
static long long microseconds(clock_t ticks)
{
    return (long long)ticks * 1000000 / CLOCKS_PER_SEC;
}

static void append_times(const Report *report, clock_t writing)
{
    Text *text = start_section(report, "");

    text_printf(text, ": processor time in microseconds\n  %-40s %5s %9s %10s\n", "pass", "runs",
                "running", "validating");
    text_printf(text, "  %-46s %9lld\n", "(read and validate)", microseconds(report->reading));
    vec_for_each (total, &report->totals)
        text_printf(text, "  %-40s %5u %9lld %10lld\n", total.pass->name, total.runs,
                    microseconds(total.running), microseconds(total.checking));
    text_printf(text, "  %-46s %9lld\n", "(write and validate)", microseconds(writing));
}

static void append_stats(const Report *report, Module *module)
{
    const Census *before = &report->before;
    Census after = census_take(module);
    long long of_markers = (long long)after.total - (long long)before->total;
    Text *text = start_section(report, "");

    text_printf(text, ": %zu -> %zu bytes (%u%% of the input)\n", before->total, after.total,
                (unsigned)((UINT64_C(100) * after.total + before->total / 2) / before->total));
    census_append_chart(text, before, &after);
    if (report->totals.count > 0)
        text_printf(text, "  %-32s %9s\n", "pass", "bytes");
    vec_for_each (total, &report->totals) {
        if (total.effect.counts)
            text_printf(text, "  %-32s %+9lld\n", total.pass->name, total.effect.growth);
        of_markers -= total.effect.growth;
    }
    if (of_markers)
        text_printf(text, "  %-32s %+9lld\n", "(line and scope markers)", of_markers);
    census_append_released(text, before, module);
}

void report_output(Report *report, Pipeline *pipeline)
{
    const ReportOptions *options = &report->options;
    clock_t writing = options->shows_time ? lap(report) : 0;

    pipeline->options.observe = NULL;
    if (options->prints_all)
        print_module(report, pipeline->module, "after the last pass", "");
    if (options->shows_time)
        append_times(report, writing);
    if (options->shows_stats)
        append_stats(report, pipeline->module);
}
