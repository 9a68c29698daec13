/* Stage interfaces: which locations, components and built-ins each input and output takes. */
#ifndef SPVSLIM_IR_ANALYSIS_VARYINGS_H
#define SPVSLIM_IR_ANALYSIS_VARYINGS_H

#include "grammar/stages.h"
#include "ir/module.h"

/* No device has as many locations. Those past the limit are not told apart. */
enum { LOCATION_COMPONENTS = 4, ALL_COMPONENTS = 0xF, MOST_LOCATIONS = 4096 };

/* Whether the variable is an array by vertex or by primitive. That level takes no locations, and
 * plays no part in matching two stages. */
bool ir_is_arrayed_io(Module *module, Stages stage, const Inst *variable);

typedef enum {
    VARYING_UNPLACED, /* a block whose members say where they are, or else nothing says */
    VARYING_LOCATED,
    VARYING_BUILT_IN,
} VaryingKind;

/* An input or an output, or a part of one at any depth. */
typedef struct {
    const Inst *variable;
    Inst *type; /* for one vertex */
    VaryingKind kind;
    BuiltIn built_in;
    uint32_t location, component; /* where it starts */
    uint32_t member;              /* of the variable's struct that it is or is in, or NO_MEMBER */
    bool is_part;
    bool is_patch;
    bool has_unknown_size; /* its variable's depends on specialization, or on the number of views */
} Varying;

/* Whether it is known which locations it takes. */
static inline bool varying_is_measured(const Varying *varying)
{
    return varying->kind == VARYING_LOCATED && !varying->has_unknown_size;
}

typedef VEC(Varying) VaryingVec;

/* Remembers how many locations each struct takes. Fill in the first two fields. */
typedef struct {
    Module *module;
    Arena *arena;
    Map member_starts; /* by struct: the relative location of each member, and of its end */
    const Inst *last_counted;
} Varyings;

Varying varying_of(Module *module, Stages stage, const Inst *variable);

/* A member, element, column or component, which it must have. */
Varying varying_part(Varyings *varyings, const Varying *whole, uint32_t index);

/* Appends the members of a variable's struct, or else the variable itself. */
void varyings_append(Varyings *varyings, Stages stage, const Inst *variable, VaryingVec *list);

/* At most MOST_LOCATIONS. An array that a specialization constant sizes counts as one element. */
uint32_t varyings_location_count(Varyings *varyings, const Inst *type);

/* Of a scalar or a vector. */
uint32_t type_component_count(const Module *module, const Inst *type);

/* What a located varying has in one of its locations. */
typedef struct {
    uint32_t location;
    uint8_t components; /* a bit for each; 0 past the last location */
    const Inst *scalar; /* their type */
} Slot;

Slot varying_slot(Varyings *varyings, const Varying *varying, uint32_t location);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define for_each_slot(slot, varyings, varying)                                                     \
    for (Slot slot = varying_slot(varyings, varying, (varying)->location); slot.components;        \
         slot = varying_slot(varyings, varying, slot.location + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A set of components and built-ins. A zeroed one is empty. */
typedef struct SlotSet {
    uint8_t components[2][MOST_LOCATIONS]; /* by whether they are of a patch, then by location */
    WordVec built_ins;
} SlotSet;

static inline bool slot_set_has_component(const SlotSet *set, bool is_patch, uint32_t location,
                                          uint32_t component)
{
    return location >= MOST_LOCATIONS || (set->components[is_patch][location] >> component & 1);
}

bool slot_set_has_built_in(const SlotSet *set, BuiltIn built_in);
void slot_set_add_built_in(SlotSet *set, Arena *arena, BuiltIn built_in);

#endif
