/* Mutators that know nothing of SPIR-V. */
#include "fuzz.h"

enum { LONGEST_COPY = 256 };

void sample_splice(Sample *sample, size_t offset, size_t removed, const void *added, size_t size)
{
    uint8_t *place = sample->data + offset;

    if (sample->size - removed + size > sample->capacity)
        return;
    memmove(place + size, place + removed, sample->size - offset - removed);
    if (size)
        memcpy(place, added, size);
    sample->size = sample->size - removed + size;
}

void mutate_bytes(Sample *sample, Random *random)
{
    size_t offset = random_below(random, sample->size);
    uint8_t byte = (uint8_t)random_word(random);

    if (random_one_in(random, 8))
        sample->size = random_one_in(random, 2) ? offset : offset / 4 * 4;
    else
        sample_splice(sample, offset, sample->size > 0, &byte, 1);
}

typedef struct {
    size_t offset, size;
} Run;

/* A word or a line. */
static Run pick_run(const Sample *sample, Random *random, const char *separators)
{
    size_t start = random_below(random, sample->size), end = start;

    while (start > 0 && !strchr(separators, sample->data[start - 1]))
        start--;
    while (end < sample->size && !strchr(separators, sample->data[end]))
        end++;
    return (Run){start, MIN(end - start, LONGEST_COPY)};
}

void mutate_text(Sample *sample, Random *random)
{
    static const char *const tokens[] = {"",
                                         "\"",
                                         "\\",
                                         "!",
                                         "%",
                                         "=",
                                         "|",
                                         ";",
                                         "#",
                                         ",",
                                         ":",
                                         "\r\n",
                                         "\t",
                                         "/*",
                                         "//",
                                         "-",
                                         "0",
                                         "-1",
                                         "0x",
                                         "!65535",
                                         "4294967295",
                                         "4294967296",
                                         "%4294967295",
                                         "18446744073709551616",
                                         "1e999",
                                         "1e-999",
                                         "0x1p+128",
                                         "0x1.8p-1074",
                                         "0x.p",
                                         "OpUnknown(1, 3)",
                                         "\xEF\xBB\xBF"};
    const char *separators = random_one_in(random, 4) ? "\n" : " \n=,";
    Run to = pick_run(sample, random, separators), from = pick_run(sample, random, separators);
    size_t removed = random_one_in(random, 4) ? 0 : to.size;
    const char *token = RANDOM_ITEM(random, tokens);
    char copy[LONGEST_COPY];

    memcpy(copy, sample->data + from.offset, from.size);
    switch (random_below(random, 4)) {
    case 0: mutate_bytes(sample, random); break;
    case 1: sample_splice(sample, to.offset, removed, token, strlen(token)); break;
    default: sample_splice(sample, to.offset, removed, copy, from.size);
    }
}
