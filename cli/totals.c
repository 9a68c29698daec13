#include "totals.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_LISTED = 5 };

/* FNV-1a. With 32 bits, a batch of a million would count a hundred false copies. */
Measure measure_result(size_t input_size, const SpvslimResult *result)
{
    size_t count;
    const unsigned char *bytes = (const unsigned char *)spvslim_result_words(result, &count);
    Measure measure = {UINT64_C(0xCBF29CE484222325), (uint32_t)input_size,
                       (uint32_t)(count * sizeof(uint32_t))};

    for (size_t i = 0; i < measure.after; i++)
        measure.hash = (measure.hash ^ bytes[i]) * UINT64_C(0x100000001B3);
    return measure;
}

static void append_largest(Text *text, const Inputs *inputs, const Measure *measures)
{
    uint32_t largest[MOST_LISTED + 1], count = 0;

    for (uint32_t i = 0; i < inputs->count; i++) {
        uint32_t at = count;
        for (; at > 0 && measures[largest[at - 1]].after < measures[i].after; at--)
            largest[at] = largest[at - 1];
        largest[at] = i;
        count += count < MOST_LISTED && measures[i].after > 0;
    }
    text_printf(text, "  %9s %9s  largest outputs\n", "before", "after");
    for (uint32_t i = 0; i < count; i++) {
        const char *path = input_path(text->arena, inputs->items[largest[i]]);
        text_printf(text, "  %9u %9u  ", measures[largest[i]].before, measures[largest[i]].after);
        text_append_printable(text, path, strlen(path));
        text_append_char(text, '\n');
    }
}

static int compare_hashes(const void *left, const void *right)
{
    const Measure *a = left, *b = right;

    return (a->hash > b->hash) - (a->hash < b->hash);
}

static void append_copies(Text *text, Measure *measures, uint32_t count)
{
    uint32_t copies = 0;
    uint64_t bytes = 0;

    qsort(measures, count, sizeof *measures, compare_hashes);
    for (uint32_t i = 1; i < count; i++) {
        if (measures[i].after && measures[i].hash == measures[i - 1].hash) {
            copies++;
            bytes += measures[i].after;
        }
    }
    text_printf(text, "  outputs identical to an earlier one: %u, with %" PRIu64 " bytes\n", copies,
                bytes);
}

void append_totals(Text *text, const Command *command, const Inputs *inputs, Measure *measures)
{
    uint64_t before = 0, after = 0;
    uint32_t modules = 0;

    for (uint32_t i = 0; i < inputs->count; i++) {
        before += measures[i].before;
        after += measures[i].after;
        modules += measures[i].after > 0;
    }
    if (before == 0)
        return;
    text_printf(text, "%s: %u module%s: %" PRIu64 " -> %" PRIu64 " bytes (%u%% of the input)\n",
                command->program->name, modules, modules == 1 ? "" : "s", before, after,
                (unsigned)((100 * after + before / 2) / before));
    append_largest(text, inputs, measures);
    append_copies(text, measures, inputs->count);
}
