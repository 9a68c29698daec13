/* The C identifier of an embedded module. In its pattern, % stands for the input's file name. */
#ifndef SPVSLIM_BASE_ARRAY_NAME_H
#define SPVSLIM_BASE_ARRAY_NAME_H

#include <stdbool.h>

#include "base/arena.h"

bool is_array_name_pattern(const char *pattern);

const char *array_name(Arena *arena, const char *pattern, const char *input_name);

#endif
