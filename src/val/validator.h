/* What the validator's rules share.
 *
 * A rule that finds an error calls val_fail, which does not return: the driver goes on with the
 * next subject, and skips those that depend on a broken one. So a rule is a plain list of
 * requirements, each of which may rely on those above it.
 *
 * Rules keep nothing for each other, apart from caches that any of them can fill. Any subject can
 * therefore be checked again alone. For the same reason, and so that validating needs no use lists,
 * a rule about how a value may be used is checked at the user. */
#ifndef SPVSLIM_VAL_VALIDATOR_H
#define SPVSLIM_VAL_VALIDATOR_H

#include "base/text.h"
#include "ir/analysis/varyings.h"
#include "ir/ir.h"
#include "val/val.h"

typedef struct {
    Module *module;
    const ValOptions *options;
    const Environment *environment;
    Arena *arena; /* lives as long as this validation */
    bool is_vulkan, is_opencl;

    /* The module's, built and a few loads nearer. Validating changes none of them. */
    Inst *const *defs;
    DecorationList *const *decorations;
    Bitset capabilities;
    Id id_limit;

    const Inst *inst;         /* the subject: what an error is reported at */
    Function *function;       /* that holds it; null for a global */
    const Block *first_block; /* of that function, which dominates all its other blocks */
    Stages stages;            /* of the entry points that reach that function */
    uint32_t error_count;
    Bitset broken;               /* ids whose definitions failed, or use one that did */
    Bitset forward_pointers;     /* those that OpTypeForwardPointer has announced so far */
    bool meets_all_requirements; /* so that none needs checking where it arises */
    bool may_have_storage_only_types;
    bool checks_dominance;      /* not before the phases have found the control flow sound */
    uint32_t restricted_traits; /* values of types with one of these may have only some users */
    struct UsedGlobals *used_globals;

    /* Caches, each null until the file that defines its type needs it. */
    struct MeshLimits *mesh_limits; /* by function index */
    uint32_t *modes_lacking;        /* by function index */
    Map *logical_matches;           /* pairs of type ids */
    Map *source_lines;              /* by the id of a DebugSource */
    HashSet *kernels;               /* the entry points, by function and name */
    const struct IdNames *names;
    struct Gate *gate;
    HashSet unique_types, unique_modes;
    struct TypeFacts *type_facts;
    const Inst *next_without_facts;
    Layout *layout;
    Varyings varyings;
    Map checked_layouts;
    Map warned;               /* by the hash of a rule */
    uint32_t *captured_sizes; /* by type id */
    Id *awaiting_phis;        /* by label: the phi that has yet to name that block */
    uint32_t *last_listed_by; /* by id: the order of an OpEntryPoint */
} Validator;

/* The subject is also in v->inst: for a function, its OpFunction. */
typedef void InstructionRule(Validator *v, const Inst *inst);
typedef void FunctionRule(Validator *v, Function *function);
typedef void EntryPointRule(Validator *v, const EntryPoint *entry);
typedef void ModuleRule(Validator *v);

void val_enter_function(Validator *v, Function *function);

/* Makes an instruction the subject. */
static inline void val_turn_to(Validator *v, const Inst *inst)
{
    v->inst = inst;
    if (ir_function_of(inst) != v->function)
        val_enter_function(v, ir_function_of(inst));
}

static inline bool val_has(const Validator *v, Capability capability)
{
    return bitset_has(&v->capabilities, capability);
}

static inline Inst *val_def(const Validator *v, Id id)
{
    return v->defs[id < v->id_limit ? id : 0];
}

static inline Inst *val_operand(const Validator *v, const Inst *inst, uint32_t index)
{
    return val_def(v, ir_word(inst, index));
}

/* The same at less cost, for an id that the subject is sure to have. */
static inline Inst *val_own_operand(const Validator *v, const Inst *subject, uint32_t index)
{
    return v->defs[subject->words[index]];
}

static inline Inst *val_operand_type(const Validator *v, const Inst *inst, uint32_t index)
{
    return val_operand(v, inst, index)->type;
}

static inline bool val_may_be_decorated(const Validator *v, const Inst *target, Decoration kind)
{
    const DecorationList *list = v->decorations[target->id < v->id_limit ? target->id : 0];

    return list && (list->filter & decoration_filter_bit(kind));
}

static inline const Decor *val_member_decoration(const Validator *v, const Inst *target,
                                                 uint32_t member, Decoration kind)
{
    return val_may_be_decorated(v, target, kind)
               ? decoration_list_find(v->decorations[target->id], member, kind)
               : NULL;
}

static inline const Decor *val_decoration(const Validator *v, const Inst *target, Decoration kind)
{
    return val_member_decoration(v, target, NO_MEMBER, kind);
}

static inline bool val_any_member_has(const Validator *v, const Inst *structure, Decoration kind)
{
    return val_may_be_decorated(v, structure, kind) &&
           ir_any_member_has(v->module, structure, kind);
}

/* Reporting: report.c */

/* A VUID is given without its "VUID-", or is null. It is cited only when the target is Vulkan. */
#define STANDALONE(rest) "StandaloneSpirv-" rest
#define RUNTIME(rest) "RuntimeSpirv-" rest

COLD _Noreturn void val_fail(Validator *v, const char *vuid, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The same, about another instruction than the subject. */
COLD _Noreturn void val_fail_at(Validator *v, const Inst *inst, const char *vuid,
                                const char *format, ...) PRINTF_LIKE(4, 5);

/* The same, naming the option that would permit it. */
COLD _Noreturn void val_fail_without(Validator *v, const char *option, const char *vuid,
                                     const char *format, ...) PRINTF_LIKE(4, 5);

/* The same, for a rule that sees only as far as it can trace a value. A pass that lets it see
 * further is not to blame. */
COLD _Noreturn void val_fail_latent(Validator *v, const char *vuid, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* For a rule that spirv-val lacks and that modules in use may break. It returns, and reports only
 * the first breach of each rule. */
COLD void val_warn(Validator *v, const Inst *inst, const char *vuid, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* The message's arguments are evaluated only on failure. */
#define val_require(v, condition, vuid, ...)                                                       \
    ((condition) ? (void)0 : val_fail(v, vuid, __VA_ARGS__))
#define val_require_traced(v, condition, vuid, ...)                                                \
    ((condition) ? (void)0 : val_fail_latent(v, vuid, __VA_ARGS__))

/* Spelling things in messages: spell.c */

const char *val_spell_string(Validator *v, const Inst *inst, uint32_t index); /* quoted */
const char *val_spell_inst(Validator *v, const Inst *inst);                   /* disassembled */
const char *val_spell_id(Validator *v, const Inst *def);                      /* %color */
const char *val_spell_type(Validator *v, const Inst *type);                   /* vec4<f32> */
const char *val_spell_class(Validator *v, TypeClass wanted); /* a 32-bit integer scalar or vector */
const char *val_spell_stages(Validator *v, Stages stages);   /* Vertex or Fragment */
const char *val_spell_opcode(const Inst *inst);              /* OpLoad, or an extended name: Pow */
const char *val_spell_operand(const Inst *inst,
                              uint32_t index); /* the grammar's name: Coordinate */

static inline const char *val_spell_storage(StorageClass storage)
{
    return enumerant_name(KindStorageClass, storage);
}

static inline const char *val_spell_model(const EntryPoint *entry)
{
    return enumerant_name(KindExecutionModel, entry->model);
}

/* Common requirements of the subject: expect.c. An index may be RESULT_TYPE_INDEX. */

static inline Inst *val_type_at(const Validator *v, uint32_t index)
{
    return index == RESULT_TYPE_INDEX ? v->inst->type : val_operand_type(v, v->inst, index);
}

/* "The Coordinate of OpImageFetch must be <expected>, but is vec2<f32>". */
COLD _Noreturn void val_fail_type(Validator *v, uint32_t index, const char *vuid,
                                  const char *expected);

/* "The Name of DebugFunction must be <expected>, but %1 comes from OpConstant". */
COLD _Noreturn void val_fail_operand(Validator *v, uint32_t index, const char *vuid,
                                     const char *expected);

COLD _Noreturn void val_fail_limit(Validator *v, const char *option, const char *what,
                                   uint32_t found, uint32_t limit);

COLD const char *val_spell_one(Validator *v, Opcode opcode); /* an OpTypeImage */

/* These return the type that they checked. */
static inline Inst *val_expect_class(Validator *v, uint32_t index, TypeClass wanted,
                                     const char *vuid)
{
    Inst *type = val_type_at(v, index);

    if (!type_is(type, wanted))
        val_fail_type(v, index, vuid, val_spell_class(v, wanted));
    return type;
}

static inline Inst *val_expect_type(Validator *v, uint32_t index, const Inst *wanted)
{
    Inst *type = val_type_at(v, index);

    if (type != wanted)
        val_fail_type(v, index, NULL, val_spell_type(v, wanted));
    return type;
}

static inline Inst *val_expect_type_opcode(Validator *v, uint32_t index, Opcode wanted)
{
    Inst *type = val_type_at(v, index);

    if (type->opcode != wanted)
        val_fail_type(v, index, NULL, val_spell_one(v, wanted));
    return type;
}

/* A universal limit, with the option that raises it. */
static inline void val_expect_within(Validator *v, const char *option, const char *what,
                                     uint32_t found, uint32_t limit)
{
    if (found > limit)
        val_fail_limit(v, option, what, found, limit);
}

/* Returns the operand, which must come from this opcode. */
static inline Inst *val_expect_opcode(Validator *v, uint32_t index, Opcode wanted)
{
    Inst *operand = val_operand(v, v->inst, index);

    if (operand->opcode != wanted)
        val_fail_operand(v, index, NULL, val_spell_one(v, wanted));
    return operand;
}

/* Returns the operand, which must be a constant; specialization constants count. */
Inst *val_expect_constant(Validator *v, uint32_t index, const char *vuid);

/* `what` may be reached only from entry points of these stages; null means the subject's opcode. */
void val_expect_stages(Validator *v, Stages allowed, const char *vuid, const char *what);

#endif
