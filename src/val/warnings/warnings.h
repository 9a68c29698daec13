/* Vulkan's rules that spirv-val does not check. Modules in use break some of them, so a breach is a
 * warning. These see only modules in which no error has been found. */
#ifndef SPVSLIM_VAL_WARNINGS_WARNINGS_H
#define SPVSLIM_VAL_WARNINGS_WARNINGS_H

#include "val/interface/interface.h"

typedef void InterfaceRule(Validator *v, const Interface *interface);

InterfaceRule val_warn_of_interface, val_warn_of_transform_feedback;
ModuleRule val_warn_of_mesh_outputs;

static inline bool val_seeks_warnings(const Validator *v)
{
    return v->is_vulkan && v->options->warns && !v->error_count;
}

#endif
