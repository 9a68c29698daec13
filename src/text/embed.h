/* A module as a C and C++ header. base/array_name.h explains the pattern. */
#ifndef SPVSLIM_TEXT_EMBED_H
#define SPVSLIM_TEXT_EMBED_H

#include "base/text.h"
#include "ir/module.h"

Text embed_module(Arena *arena, Words words, const char *pattern, const char *input_name);

#endif
