/* What the files of src/reflect share while they describe one module. */
#ifndef SPVSLIM_REFLECT_REFLECTOR_H
#define SPVSLIM_REFLECT_REFLECTOR_H

#include "base/json.h"
#include "ir/analysis/layout.h"
#include "ir/ir.h"

/* A place in the text where `true` or `false` belongs, once the passes have run. */
typedef struct {
    size_t position;
    Id id;
} Survival;

typedef VEC(Survival) Survivals;

typedef struct {
    Module *module;
    Arena *scratch;
    Json json;
    Survivals survivals;
    EntryPoints entries; /* in the order of the description */
    Map names;           /* by id and member */
    const ConstantDefaults *defaults;
    Layout *layout;
    Map base_types;       /* by array id: what is under all its dimensions */
    Map block_qualifiers; /* by type id: see variables.c */
} Reflector;

/* reflect.c */

/* "" if it has none. */
const char *reflect_name(const Reflector *r, const Inst *target, uint32_t member);

/* Such as _12: the key of a type, and the name of what has none. */
const char *reflect_id_label(const Reflector *r, const Inst *inst);

/* The keys for the decorations that have a number, a string or a built-in for their argument. */
void reflect_decorations(Reflector *r, const Inst *target, uint32_t member);
void reflect_survival(Reflector *r, const Inst *inst);

/* constants.c */

void reflect_specialization_constants(Reflector *r);

/* descriptors.c */

/* The keys `descriptor_type` and `descriptor_count`, if the variable takes descriptors. */
void reflect_descriptor(Reflector *r, const Inst *variable);

/* entry_points.c */

/* By stage, then by name. */
void reflect_sort_entry_points(Reflector *r);
void reflect_entry_points(Reflector *r);

/* Indexes of entry points. */
typedef struct {
    WordVec by_code; /* whose code names a variable */
    WordVec
        statically; /* as Vulkan has it: any instruction names it, or the entry point lists it */
} Users;

/* For each global variable, by id. */
const Users *reflect_find_users(Reflector *r);

/* glsl_names.c */

/* Of anything but an array, a struct or a pointer. */
const char *reflect_glsl_type(const Reflector *r, const Inst *type);

/* Null for Unknown. */
const char *reflect_glsl_format(const Reflector *r, ImageFormat format);

/* types.c */

void reflect_types(Reflector *r);

/* The keys `type`, `array`, `array_size_is_literal` and `physical_pointer`. */
void reflect_type_of(Reflector *r, const Inst *type);
void reflect_type_named(Reflector *r, const Inst *type, const char *name);

/* What is under one array, and under any number. */
const Inst *reflect_element_type(const Reflector *r, const Inst *array);
const Inst *reflect_base_type(const Reflector *r, const Inst *type);
void reflect_find_base_types(Reflector *r);

/* variables.c */

/* The inputs and outputs of an entry point. */
void reflect_stage_variables(Reflector *r, const EntryPoint *entry, bool with_built_ins);
void reflect_resources(Reflector *r);

#endif
