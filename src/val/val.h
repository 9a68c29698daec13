/* The validator, as the rest of the library sees it. */
#ifndef SPVSLIM_VAL_VAL_H
#define SPVSLIM_VAL_VAL_H

#include "grammar/environment.h"
#include "ir/analysis/layout.h"

/* The specification's universal limits, which options may change. */
typedef struct {
    uint32_t struct_members, struct_depth;
    uint32_t local_variables, global_variables;
    uint32_t switch_branches, function_arguments;
    uint32_t control_flow_depth, access_chain_indexes;
    uint32_t id_bound;
} ValLimits;

typedef struct {
    const Environment *environment;
    ValLimits limits;
    uint32_t max_errors;
    bool relax_logical_pointer;
    bool relax_block_layout;
    bool uniform_buffer_standard_layout;
    bool scalar_block_layout;
    bool workgroup_scalar_block_layout;
    bool skip_block_layout;
    bool relax_struct_store;
    bool allow_local_size_id;
    bool allow_offset_texture_operand;
    bool allow_vulkan_32_bit_bitwise;
    bool before_hlsl_legalization; /* implies relax_logical_pointer */
    bool awaits_legalization; /* also accept arrays of arrays of resources, and any interpolant */
    bool takes_no_shortcuts;  /* go through the phases, without the sweep before them */
    bool warns;               /* of rules that do not decide the verdict */
    bool tolerates_newer;     /* judge only what the grammar knows, and waive what it requires */
    bool require_stripped;
    unsigned keep; /* KEEP_ flags: the exceptions to require_stripped */
    DescriptorLayouts descriptors;
} ValOptions;

ValOptions val_default_options(void);

/* Returns whether the module is valid, and adds a diagnostic for each error. */
bool val_validate(Module *module, const ValOptions *options);

/* The same verdict for a module that was valid before its recorded changes, at less cost. */
bool val_revalidate(Module *module, const ValOptions *options);

/* Only what makes a module safe to work on, whatever else is wrong with it: sections, functions and
 * blocks are well formed, ids are defined before they are used, types have no cycles, and control
 * flow is sound. */
bool val_validate_structure(Module *module, const ValOptions *options);

#endif
