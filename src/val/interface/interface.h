/* What the rules about a shader's interfaces share: those to other stages, and to the host. */
#ifndef SPVSLIM_VAL_INTERFACE_INTERFACE_H
#define SPVSLIM_VAL_INTERFACE_INTERFACE_H

#include "val/memory/memory.h"

typedef struct {
    const EntryPoint *entry;
    InstVec listed; /* the variables that OpEntryPoint lists, each once */
    InstVec used;   /* the global variables that its code names */
} Interface;

static inline StorageClass storage_of(const Inst *variable)
{
    return type_storage_class(variable->type);
}

static inline bool is_input_or_output(const Inst *variable)
{
    return storage_of(variable) == StorageClassInput || storage_of(variable) == StorageClassOutput;
}

/* What a variable holds, under any number of arrays. */
static inline const Inst *val_variable_element(const Validator *v, const Inst *variable)
{
    const Inst *data = ir_variable_data_type(v->module, variable);

    return type_is_array(data) ? type_without_arrays(v->module, data) : data;
}

/* built_ins.c */
InstructionRule val_check_built_in_declaration;
void val_check_built_in_uses(Validator *v, const Interface *interface);

/* locations.c */
InstructionRule val_check_stage_variable, val_check_member_components;
void val_check_locations(Validator *v, const Interface *interface);

/* resources.c */
InstructionRule val_check_resource, val_check_binding;
void val_check_workgroup_blocks(Validator *v, const Interface *interface);

/* layout.c: requires that a type in this storage class be fully and validly laid out. */
void val_check_layout(Validator *v, const Inst *type, StorageClass storage);

#endif
