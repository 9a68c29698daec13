/* The flags that are not passes. */
#ifndef SPVSLIM_API_FLAGS_H
#define SPVSLIM_API_FLAGS_H

#include "api/options.h"

/* Stores a value in a field of the options. Returns false, with nothing changed, if the value does
 * not have the right form. */
typedef bool FlagSetter(SpvslimOptions *options, void *field, const char *value);

typedef struct {
    const char *name;
    FlagSetter *set;
    size_t field; /* an offset into SpvslimOptions */
    const char *help;
    const char *value; /* its form; null if it takes none */
    bool value_is_optional;
} Flag;

typedef struct {
    const char *title;
    unsigned tools; /* a bit for each SpvslimTool that takes these flags */
    const Flag *flags;
    size_t count;
} FlagGroup;

extern const FlagGroup flag_groups[];
extern const size_t flag_group_count;

#endif
