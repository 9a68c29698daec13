/* Values for a shader's inputs, as users write them: push:8=64,spec:0=32,WorkgroupId:1=2 */
#ifndef SPVSLIM_VERIFY_SETTINGS_H
#define SPVSLIM_VERIFY_SETTINGS_H

#include "base/text.h"
#include "exec/world.h"

/* Appends to the settings. Returns false, and leaves them as they were, if the text is not such a
 * list. */
bool settings_parse(Arena *arena, const char *text, Settings *settings);

/* In the same form. What a user could not name is left out. */
const char *settings_spell(Arena *arena, const Settings *settings);

/* A copy, in which this takes the place of any setting for the same address. */
Settings settings_with(Arena *arena, const Settings *settings, Setting setting);

#endif
