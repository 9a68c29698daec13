/* What the printers see of friendly names. */
#ifndef SPVSLIM_TEXT_NAMES_H
#define SPVSLIM_TEXT_NAMES_H

#include "text/text.h"

/* With no names at all, every id is spelt by its number. */
struct IdNames {
    const Module *module;
    Arena *arena;
    const char **by_id;
    Id limit;
};

/* Without a percent sign. */
void names_append(Text *text, const IdNames *names, Id id);

#endif
