/* The values that a flag gives to specialization constants, as pairs of ID:VALUE. */
#ifndef SPVSLIM_PASSES_SPECIALIZE_SETTINGS_H
#define SPVSLIM_PASSES_SPECIALIZE_SETTINGS_H

#include "ir/ir.h"

/* Sets the defaults from a list that its flag has accepted. Returns the constants that it names, in
 * scratch memory. */
InstVec apply_settings(Module *module, const char *list, bool warns_of_unknown_ids);

#endif
