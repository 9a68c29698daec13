/* The argument that several passes take: a count. */
#include "ir/number.h"
#include "passes/passes.h"

static bool parse_count(const char *argument, uint64_t *count)
{
    return number_parse(NULL, FORMAT_UINT32, argument, strlen(argument), count) == PARSE_OK;
}

bool accepts_count(const char *argument)
{
    return parse_count(argument, &(uint64_t){0});
}

uint32_t count_argument(const PassOptions *options)
{
    uint64_t count = 0;

    if (options->argument)
        parse_count(options->argument, &count);
    return (uint32_t)count;
}
