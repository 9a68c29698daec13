#include "world.h"

const uint32_t spec_values[OVERRIDDEN_SPEC_IDS] = {1, 0, 0x9e3779b6, (uint32_t)-7};

static uint64_t next_random(uint64_t *state)
{
    return *state = *state * 6364136223846793005u + 1442695040888963407u;
}

/* Mostly random words, with some small and some boundary values. */
void fill_words_in(uint32_t *words)
{
    static const uint32_t edges[8] = {0, 1, 31, 32, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    uint64_t state = 1;

    for (uint32_t i = 0; i < BUFFER_WORDS; i++) {
        uint64_t random = next_random(&state);
        uint32_t kind = (uint32_t)(random >> 61), value = (uint32_t)(random >> 29);
        words[i] = kind == 0 ? edges[value % 8] : kind == 1 ? value % 16 : value;
    }
}

/* Random multiples of 1/256 in [low, 1). */
static void fill_with_floats(float *floats, uint32_t count, float low, uint64_t seed)
{
    for (uint32_t i = 0; i < count; i++)
        floats[i] = low + (1 - low) * (float)(next_random(&seed) >> 56) / 256;
}

void fill_floats_in(float *floats)
{
    fill_with_floats(floats, BUFFER_WORDS, -1, 2);
}

void fill_texels(float *floats, uint32_t count)
{
    fill_with_floats(floats, count, 0, 3);
}
