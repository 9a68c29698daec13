/* A module as a C and C++ header. In the array's name, % stands for the input's file name. */
#ifndef SPVSLIM_TEXT_EMBED_H
#define SPVSLIM_TEXT_EMBED_H

#include "base/text.h"
#include "ir/module.h"

bool embed_accepts_name(const char *pattern);

Text embed_module(Arena *arena, Words words, const char *pattern, const char *input_name);

#endif
