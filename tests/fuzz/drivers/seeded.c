/* Runs a target on seed files and on mutants of each, the same ones every time, with any compiler:
 *
 *     seeded TARGET MUTANTS FINDING SEED_FILE...
 *
 * The input that is being tried is always in the file FINDING, so that a crash leaves it there. */
#include <stdio.h>
#include <stdlib.h>

#include "../fuzz.h"

enum { ARGUMENT_TARGET = 1, ARGUMENT_MUTANTS, ARGUMENT_FINDING, ARGUMENT_FIRST_SEED };

/* Each mutant is made from the one before, for this many steps. */
enum { GENERATIONS = 4, CAPACITY = 1 << 16 };

static FILE *open_or_exit(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);

    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void load(Sample *sample, const char *path)
{
    FILE *file = open_or_exit(path, "rb");

    sample->size = fread(sample->data, 1, sample->capacity, file);
    fclose(file);
}

static void save(const Sample *sample, const char *path)
{
    remove(path); /* some file systems flush a file that is cut short and written again */
    FILE *file = open_or_exit(path, "wb");

    fwrite(sample->data, 1, sample->size, file);
    fclose(file);
}

int main(int count, char **arguments)
{
    static uint32_t buffer[CAPACITY / sizeof(uint32_t)];
    const Target *target =
        count > ARGUMENT_FIRST_SEED ? target_by_name(arguments[ARGUMENT_TARGET]) : NULL;
    Sample sample = {(uint8_t *)buffer, 0, sizeof buffer};
    unsigned long runs = 0;

    if (!target) {
        fputs("usage: seeded TARGET MUTANTS FINDING SEED_FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned long mutants = strtoul(arguments[ARGUMENT_MUTANTS], NULL, 10);
    for (char **seed = arguments + ARGUMENT_FIRST_SEED; *seed; seed++) {
        load(&sample, *seed);
        Random random = {sample.size};
        for (unsigned long i = 0; i <= mutants; i++, runs++) {
            save(&sample, arguments[ARGUMENT_FINDING]);
            if (!target_holds(target, sample.data, sample.size)) {
                fprintf(stderr, "in mutant %lu of %s\n", i, *seed);
                return EXIT_FAILURE;
            }
            if (i % GENERATIONS == 0)
                load(&sample, *seed);
            target->mutate(&sample, &random);
        }
    }
    printf("%lu runs\n", runs);
    return EXIT_SUCCESS;
}
