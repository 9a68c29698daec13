/* The fuzz targets and their mutators. libFuzzer drives them, and so do the seeded tests. */
#ifndef SPVSLIM_TESTS_FUZZ_H
#define SPVSLIM_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

typedef struct {
    uint64_t state;
} Random;

/* SplitMix64. */
static inline uint32_t random_word(Random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)(bits >> 32);
}

static inline uint32_t random_below(Random *random, size_t limit)
{
    return limit ? (uint32_t)(random_word(random) % limit) : 0;
}

static inline bool random_one_in(Random *random, uint32_t chances)
{
    return random_below(random, chances) == 0;
}

#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])

typedef struct {
    uint8_t *data; /* aligned for words */
    size_t size, capacity;
} Sample;

typedef void Mutator(Sample *sample, Random *random);

/* One input's way through a target. */
typedef struct {
    const uint8_t *data;
    size_t size;
    Random random; /* chooses the flags; seeded by the input, so that a finding is one file */
    Text flags;    /* of the latest run */
    Text finding;  /* empty while all is well */
} Trial;

typedef struct {
    const char *name;
    void (*check)(Trial *trial);
    Mutator *mutate;
    bool takes_text;
} Target;

/* Null if there is none. */
const Target *target_by_name(const char *name);

/* Whether the target's property holds. If not, it says why on standard error. */
bool target_holds(const Target *target, const uint8_t *data, size_t size);

/* Whether the pipeline target would take the module as valid. */
bool sample_is_valid(const Sample *sample);

/* Whether passes would work on it with --skip-validation. */
bool sample_is_sound(const Sample *sample);

typedef enum { HALF_THAT_IMPORTS, HALF_THAT_EXPORTS } Half;

/* The trial's valid module, with all functions but the entry points imported or exported. It has
 * room to be mutated, and is empty if it cannot be made. */
Sample half_of(const Trial *trial, Half half);

/* Replaces a run of bytes, unless the result would not fit. */
void sample_splice(Sample *sample, size_t offset, size_t removed, const void *added, size_t size);

void mutate_bytes(Sample *sample, Random *random);
void mutate_text(Sample *sample, Random *random);

/* These change whole instructions and operands. The last two keep a module sound, or valid. */
void mutate_module(Sample *sample, Random *random);
void mutate_sound_module(Sample *sample, Random *random);
void mutate_valid_module(Sample *sample, Random *random);

/* A module's generator word means nothing to spvslim, so it serves as the seed of the flags. */
enum { WORD_VERSION = 1, WORD_GENERATOR, WORD_BOUND };

#endif
