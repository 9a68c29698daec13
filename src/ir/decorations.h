/* Decorations by target and member, whichever instruction or group applies them; and names.
 *
 * The index is built on first need. It follows new and erased annotations and changed arguments at
 * no cost, but is rebuilt after any other edit of one: to retarget many, add and erase. */
#ifndef SPVSLIM_IR_DECORATIONS_H
#define SPVSLIM_IR_DECORATIONS_H

#include "ir/module.h"

/* In place of a member number: the target itself. */
#define NO_MEMBER UINT32_MAX

typedef struct Decor {
    struct Decor *next;
    Inst *inst; /* which may decorate a group that the target is in */
    Decoration kind;
    uint32_t first_argument; /* an operand index of inst */
} Decor;

typedef struct DecorationList {
    uint64_t filter; /* has the decoration_filter_bit of all that it and its members ever had */
    Decor *own;
    Decor **members;
    uint32_t member_count;
} DecorationList;

static inline uint64_t decoration_filter_bit(Decoration kind)
{
    return UINT64_C(1) << (kind < 48 ? kind : 48 + kind % 16);
}

static inline uint32_t decor_word(const Decor *decor, uint32_t index)
{
    return ir_word(decor->inst, decor->first_argument + index);
}

void ir_build_decorations(Module *module);

/* Null for a target that never had any. */
static inline const DecorationList *ir_decoration_list(Module *module, const Inst *target)
{
    if (!module->decorations)
        ir_build_decorations(module);
    return target->id < module->id_limit ? module->decorations[target->id] : NULL;
}

/* False if nothing in the module has it, which saves looking at each target. */
static inline bool ir_module_may_have_decoration(Module *module, Decoration kind)
{
    if (!module->decorations)
        ir_build_decorations(module);
    return module->decoration_filter & decoration_filter_bit(kind);
}

const Decor *ir_first_decoration(Module *module, const Inst *target, uint32_t member);
const Decor *ir_next_decoration(const Decor *decor);

/* The body may erase them. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ir_for_each_decoration(decor, module, target, member)                                      \
    for (const Decor *decor = ir_first_decoration(module, target, member); decor;                  \
         decor = ir_next_decoration(decor))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const DecorationList *ir_list_that_may_have(Module *module, const Inst *target,
                                                          Decoration kind)
{
    const DecorationList *list = ir_decoration_list(module, target);

    return list && (list->filter & decoration_filter_bit(kind)) ? list : NULL;
}

const Decor *decoration_list_find(const DecorationList *list, uint32_t member, Decoration kind);

/* Null if there is none. */
static inline const Decor *ir_member_decoration(Module *module, const Inst *target, uint32_t member,
                                                Decoration kind)
{
    const DecorationList *list = ir_list_that_may_have(module, target, kind);

    return list ? decoration_list_find(list, member, kind) : NULL;
}

static inline const Decor *ir_decoration(Module *module, const Inst *target, Decoration kind)
{
    return ir_member_decoration(module, target, NO_MEMBER, kind);
}

/* NonUniform must be on the very operand that is consumed, so `to` cannot just replace `from`. */
static inline bool ir_loses_non_uniform(Module *module, const Inst *from, const Inst *to)
{
    return ir_decoration(module, from, DecorationNonUniform) &&
           !ir_decoration(module, to, DecorationNonUniform);
}

/* In a shader, a conversion that names its rounding may have no use but a store. */
static inline bool ir_is_only_for_storing(Module *module, const Inst *value)
{
    return value->opcode == OpFConvert && ir_decoration(module, value, DecorationFPRoundingMode);
}

/* Whether another module may refer to it, or define it. */
static inline bool ir_is_linked(Module *module, const Inst *inst)
{
    return ir_decoration(module, inst, DecorationLinkageAttributes) != NULL;
}

/* Whether it is linked, and defined here. */
bool ir_is_exported(Module *module, const Inst *inst);

/* Of a LinkageAttributes decoration, in which it follows the name. */
static inline LinkageType decor_linkage_type(const Decor *linkage)
{
    return (LinkageType)ir_word(linkage->inst, linkage->inst->count - 1U);
}

/* Whether it or any of its members has a decoration. */
bool ir_is_decorated(Module *module, const Inst *target);
bool ir_any_member_has(Module *module, const Inst *structure, Decoration kind);

/* Whether they and their members have the same ones, in any order. */
bool ir_same_decorations(Module *module, const Inst *a, const Inst *b);

/* Of all those, in any order. */
uint32_t ir_hash_decorations(Module *module, const Inst *target);

/* Whether the target has this decoration of another, with the same arguments. */
bool ir_has_same_decoration(Module *module, const Inst *target, const Decor *decor);

/* Whether the type is a struct with Block or BufferBlock. */
static inline bool ir_is_block_type(Module *module, const Inst *type)
{
    return type->opcode == OpTypeStruct && (ir_decoration(module, type, DecorationBlock) ||
                                            ir_decoration(module, type, DecorationBufferBlock));
}

/* Of a decorating instruction: the operand index of the Decoration, which its arguments follow. */
static inline uint32_t ir_decoration_index(const Inst *annotation)
{
    return opcode_is(annotation->opcode, FAMILY_MEMBER_DECORATE) ? MEMBER_DECORATE_DECORATION
                                                                 : DECORATE_DECORATION;
}

static inline bool ir_is_decoration_argument(const Inst *annotation, uint32_t index)
{
    return opcode_is(annotation->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE) &&
           index > ir_decoration_index(annotation);
}

/* Adds a decoration with literal arguments, unless one of that kind is there. */
void ir_decorate(Module *module, const Inst *target, uint32_t member, Decoration kind,
                 Words arguments);

/* Applies the same decoration to another target, which is to lack it. */
void ir_copy_decoration(Module *module, const Decor *decor, const Inst *target, uint32_t member);

/* Copies those of `from` and its members that `to` has none of the kind of. */
void ir_copy_decorations(Module *module, const Inst *from, const Inst *to);

/* Makes `to` NonUniform if `from` is. */
void ir_copy_non_uniform(Module *module, const Inst *from, const Inst *to);

/* The OpName, or the OpMemberName of a member; null if there is none. It builds the uses. */
const char *ir_name(Module *module, const Inst *target, uint32_t member);

#endif
