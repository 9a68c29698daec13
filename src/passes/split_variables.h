/* For the passes that put several global variables, or none, in the place of one. */
#ifndef SPVSLIM_PASSES_SPLIT_VARIABLES_H
#define SPVSLIM_PASSES_SPLIT_VARIABLES_H

#include "passes/pass.h"

/* Fill in the first two fields. The options may be null if there will be no parts. */
typedef struct {
    Module *module;
    const PassOptions *options;
    InstVec wholes;
    Map parts; /* an InstVec for each of those, by its id */
} SplitVariables;

/* Names a part after the whole, if that has a name. */
void name_part(Module *module, const Inst *part, const char *whole_name, const char *suffix);

/* Notes the parts that take a variable's place, once they are decorated. They may be split in turn.
 */
void split_variables_replace(SplitVariables *splits, Inst *whole, InstVec parts);

/* Makes the entry points list the parts, and erases the wholes. */
void split_variables_finish(SplitVariables *splits);

#endif
