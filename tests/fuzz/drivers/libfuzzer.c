/* The entry points of libFuzzer. $FUZZ_TARGET names the target. */
#include <stdio.h>
#include <stdlib.h>

#include "../fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const Target *chosen_target(void)
{
    const Target *target = target_by_name(getenv("FUZZ_TARGET"));

    if (!target) {
        fputs("set FUZZ_TARGET to one of the targets in docs/testing.md\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return target;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!target_holds(chosen_target(), data, size))
        abort();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    const Target *target = chosen_target();
    Sample sample = {data, size, capacity};
    Random random = {seed};

    if (size > capacity || (target->takes_text && random_one_in(&random, 2)))
        return LLVMFuzzerMutate(data, MIN(size, capacity), capacity);
    target->mutate(&sample, &random);
    return sample.size;
}
