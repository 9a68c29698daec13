/* A module in memory, and how to look at it. ir/edit.h is the only way to change it.
 *
 * All instructions are on one list in the order of the binary, whether or not that order is
 * valid. Sections, functions and blocks are ranges of the list. Nothing else is stored: every
 * reference is an operand, and the writer invents nothing.
 *
 * The accessors are total. An operand that is not there reads as 0, and an id that nothing defines
 * gives `module->none`, an instruction with opcode OpNop and id 0 that is its own type. So a chain
 * of look-ups needs one test at its end, and is safe on any module. */
#ifndef SPVSLIM_IR_MODULE_H
#define SPVSLIM_IR_MODULE_H

#include "base/bitset.h"
#include "base/context.h"
#include "base/map.h"
#include "base/vec.h"
#include "grammar/opcodes.h"

/* Ids are dense, so that a table by id is as small as the module. Where the numbers in the binary
 * are others, ir_written_id gives them. */
typedef uint32_t Id;

typedef struct Inst Inst;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Use Use;

typedef VEC(Inst *) InstVec;
typedef VEC(Block *) BlockVec;
typedef VEC(Function *) FunctionVec;

enum {
    INST_ERASED = 1 << 0,
    INST_SECTION_HEAD = 1 << 1, /* a placeholder that loops skip */
    INST_UNKNOWN = 1 << 2,      /* some of it is newer than our grammar: it has KindUnknown words,
                                   or an opcode, enumerant or extended instruction that we lack */
    INST_CHANGED = 1 << 3,      /* it is in module->changes */
    INST_NEW = 1 << 4,          /* changed, and did not exist before those */
    INST_REMADE = 1 << 5,       /* changed, by more than taking one value for another */
};

struct Inst {
    Inst *prev, *next;
    Block *block;      /* null outside functions */
    Inst *type;        /* never null */
    uint32_t *words;   /* the operands, which start after the result type and id */
    uint8_t *kinds;    /* the OperandKind of each word */
    Use *uses;         /* see ir/uses.h */
    Id id;             /* 0 if it has no result */
    uint32_t order;    /* ascends along the list, as of the last ir_number_instructions */
    uint32_t traits;   /* of a type: see ir/types.h */
    uint32_t location; /* its line and scope while code moves; 0 at other times */
    uint16_t opcode;
    uint16_t count; /* of words */
    uint8_t section;
    uint8_t flags;
    uint8_t literal_tail;   /* so many words at its end are known not to be ids */
    BYTE_FIELD ext_set : 5; /* of OpExtInstImport and of the instructions that use it */
    BYTE_FIELD sort : 3;    /* the Sort of its result */
};

struct Block {
    Block *prev, *next;
    Function *function;
    Inst *label;
    Inst *last;     /* the terminator, in a finished block */
    uint32_t index; /* unique in its function, and below block_limit; it holds for a whole pass */
};

struct Function {
    Function *prev, *next;
    Inst *inst;                      /* OpFunction */
    Inst *end;                       /* OpFunctionEnd; null only in a malformed module */
    Block *first_block, *last_block; /* null in a declaration */
    Block frame;    /* with no label: it holds what is in the function but in none of its blocks */
    uint32_t index; /* unique in the module, and below function_limit */
    uint32_t block_limit, block_count;
    bool has_dense_blocks; /* their indexes count them in order */
    bool may_call;         /* false if it surely holds no call */
    bool has_new_flow;     /* a label, an edge or a merge was edited since ir_forget_changes */
    struct Cfg *cfg;       /* cached: ask ir_cfg */
};

/* What has been edited since ir_forget_changes. */
typedef struct {
    InstVec insts; /* added, changed or moved; or erased from elsewhere than a block */

    /* A global that was there before has moved, or has changed and is no remade constant. */
    bool are_sweeping;

    /* Code has left its function. */
    bool span_functions;

    /* A function may have come to use a global variable that it did not. */
    bool take_global_variable;
} Changes;

typedef struct {
    Context *context;
    Arena arena;    /* lives as long as the module */
    Arena scratch;  /* cleared after each pass */
    Arena analyses; /* what is derived from the module; lives at least to the end of the pass */

    uint32_t version, generator, schema;
    bool is_byte_swapped; /* the binary's byte order is not this machine's */
    bool has_unknown;     /* some instruction was read as INST_UNKNOWN */
    bool has_strays;      /* what belongs before the globals was read after its section */
    bool may_copy_memory; /* false if it has never held an OpCopyMemory */
    bool may_hold_lines;  /* likewise for OpLine and OpNoLine */
    uint32_t held_traits; /* of all the types that it has, or once had */
    uint32_t words_read;  /* a guess at its size */
    uint64_t revision;    /* grows with every edit */
    uint32_t last_order;  /* 0 while the instructions' `order` is out of date */
    Changes changes;

    /* The rows of grammar_requirements that its opcodes and enumerants have, or once had. */
    Bitset requirements;

    Inst none;
    Inst heads[SECTION_END + 1];
    Function *first_function, *last_function;
    uint32_t function_limit;

    Block *spare_blocks; /* they are made in batches, so that walking them stays in the cache */
    uint32_t spare_block_count, block_count;

    Inst **defs; /* by id; `none` where nothing defines it */
    Id id_limit, id_capacity;
    Id *written_ids; /* by id; null if the binary uses the same numbers */
    uint32_t written_bound;

    /* Built on first need, and then kept current by the editing functions. */
    Use **first_uses;
    struct DecorationList **decorations;
    uint64_t decoration_filter; /* of all those lists together */
    HashSet *interned;

    /* Built on first need, and dropped by an edit that outdates them. */
    struct Features *features;
    struct CallGraph *call_graph;
    struct EntryPoints *entry_points;
    Map *innermost_elements;    /* by the id of a deep array */
    bool has_outdated_analyses; /* a dropped CFG or call graph still takes room in `analyses` */

    struct Locations *locations; /* while they are attached */
    InstVec erasing;             /* the worklist of ir_erase, kept for its memory */
} Module;

/* An empty module whose ids are all below id_limit. */
Module *ir_module_create(Context *context, Id id_limit);

/* Gives its memory back to the context, for the next module. */
void ir_module_destroy(Module *module);

/* Frees what only the finished pass could refer to: scratch memory and outdated analyses. */
void ir_end_pass(Module *module);

void ir_forget_changes(Module *module);

/* Brings every `order` up to date. They run from 1 to what it returns, with gaps where
 * instructions were erased. */
uint32_t ir_number_instructions(Module *module);

/* Sorts by `order`. */
void ir_sort_by_order(InstVec *insts);

/* Unwinds with an internal error. */
#define ir_require(module, condition)                                                              \
    ((condition) ? (void)0                                                                         \
                 : context_fail((module)->context, FAILURE_INTERNAL, "%s: expected %s", __func__,  \
                                #condition))

/* Operands. grammar/generated/operands.h names their indexes. */

/* Those that several opcodes have in the same place. */
enum {
    MERGE_BLOCK = LOOP_MERGE_BLOCK,
    ANNOTATION_TARGET = DECORATE_TARGET,              /* of a name or decoration, a member's too */
    TYPE_NUMBER_WIDTH = TYPE_INT_WIDTH,               /* or a float's */
    TYPE_COMPOSITE_ELEMENT = TYPE_ARRAY_ELEMENT_TYPE, /* of any composite but a struct */
    TYPE_COMPOSITE_LENGTH = TYPE_ARRAY_LENGTH,        /* a literal for a plain vector or matrix */
};

/* In OpVectorShuffle: a lane that is left undefined. */
#define NO_LANE UINT32_MAX

/* A run of operand words. */
typedef struct {
    const uint32_t *items;
    uint32_t count;
} Words;

#define WORDS(...)                                                                                 \
    ((Words){(const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))})
#define WORDS_OF(vec) ((Words){(vec)->items, (vec)->count})
#define NO_WORDS ((Words){NULL, 0})

static inline bool words_equal(Words a, Words b)
{
    return a.count == b.count &&
           (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static inline Inst *ir_def(const Module *module, Id id)
{
    return module->defs[id < module->id_limit ? id : 0];
}

static inline bool ir_is_none(const Inst *inst)
{
    return inst->opcode == OpNop;
}

static inline uint32_t ir_word(const Inst *inst, uint32_t index)
{
    return index < inst->count ? inst->words[index] : 0;
}

static inline Words ir_words_from(const Inst *inst, uint32_t first)
{
    return first < inst->count ? (Words){inst->words + first, inst->count - first} : NO_WORDS;
}

static inline Words ir_words(const Inst *inst)
{
    return ir_words_from(inst, 0);
}

/* The definition of an id operand. */
static inline Inst *ir_operand(const Module *module, const Inst *inst, uint32_t index)
{
    return ir_def(module, ir_word(inst, index));
}

static inline Inst *ir_operand_type(const Module *module, const Inst *inst, uint32_t index)
{
    return ir_operand(module, inst, index)->type;
}

/* "" if no string starts at that word. */
static inline const char *ir_string(const Inst *inst, uint32_t index)
{
    bool is_string = index < inst->count && inst->kinds[index] == KindLiteralString;

    return is_string ? (const char *)&inst->words[index] : "";
}

/* Where the operand after this one starts: strings and wide numbers take several words. */
static inline uint32_t ir_next_operand(const Inst *inst, uint32_t index)
{
    do
        index++;
    while (index < inst->count && inst->kinds[index] == KindContinued);
    return index;
}

static inline uint32_t ir_written_id(const Module *module, Id id)
{
    return module->written_ids && id < module->id_limit ? module->written_ids[id] : id;
}

/* Its size in the binary. */
static inline uint32_t ir_word_count(const Inst *inst)
{
    return (uint32_t)opcode_info(inst->opcode)->head_words + inst->count;
}

static inline bool ir_is_ext_inst(const Inst *inst, ExtSet set, uint32_t number)
{
    return inst->ext_set == set && inst->opcode != OpExtInstImport &&
           ir_word(inst, EXT_INST_INSTRUCTION) == number;
}

/* An instruction of any of the three debug-info sets. */
static inline bool ir_is_debug_info(const Inst *inst)
{
    return ext_set_is_debug_info(inst->ext_set) && inst->opcode != OpExtInstImport;
}

static inline bool ir_is_debug_inst(const Inst *inst, uint32_t number)
{
    return ir_is_debug_info(inst) && ir_word(inst, EXT_INST_INSTRUCTION) == number;
}

static inline bool ir_is_non_semantic(const Inst *inst)
{
    return ext_set_is_non_semantic(inst->ext_set) && inst->opcode != OpExtInstImport;
}

/* Structure */

static inline bool ir_is_erased(const Inst *inst)
{
    return inst->flags & INST_ERASED;
}

/* As by specializing. Its uses lead to all that it bears on. */
static inline bool ir_is_remade_constant(const Inst *inst)
{
    return (inst->flags & INST_REMADE) && inst->section == SECTION_GLOBALS &&
           opcode_is(inst->opcode, FAMILY_CONSTANT);
}

static inline bool ir_is_in_block(const Inst *inst)
{
    return inst->block && inst->block->label;
}

/* The function that holds the instruction, or that it starts; null for a global. */
static inline Function *ir_function_of(const Inst *inst)
{
    return inst->block ? inst->block->function : NULL;
}

/* The block whose label the operand is, or null. */
static inline Block *ir_operand_block(const Module *module, const Inst *inst, uint32_t index)
{
    const Inst *label = ir_operand(module, inst, index);

    return label->opcode == OpLabel ? label->block : NULL;
}

/* The function that the operand names, or null. */
static inline Function *ir_operand_function(const Module *module, const Inst *inst, uint32_t index)
{
    const Inst *def = ir_operand(module, inst, index);

    return def->opcode == OpFunction ? def->block->function : NULL;
}

/* The block's OpSelectionMerge or OpLoopMerge, or null. */
static inline Inst *ir_merge_inst(const Block *block)
{
    Inst *before_last = block->last->prev;

    return before_last->block == block && opcode_is(before_last->opcode, FAMILY_MERGE) ? before_last
                                                                                       : NULL;
}

/* Loops
 *
 * A loop's body may erase anything, because what is erased remembers its neighbours. It must not
 * move the current instruction. What it inserts after the current one is visited, unless it erases
 * the current one first. */

/* The list mostly runs in the order of memory, but a processor cannot tell that from the links. */
static inline void ir_prefetch_after(const Inst *inst)
{
    enum { DISTANCE = 24 * sizeof(Inst), CACHE_LINE = 64 };

    /* NOLINTBEGIN(performance-no-int-to-ptr): the address may be past any object. */
    PREFETCH((const void *)((uintptr_t)inst + DISTANCE));
    PREFETCH((const void *)((uintptr_t)inst + DISTANCE + CACHE_LINE));
    /* NOLINTEND(performance-no-int-to-ptr) */
}

/* After the last instruction comes one in SECTION_END. */
static inline Inst *ir_next(const Inst *inst)
{
    Inst *next = inst->next;

    ir_prefetch_after(next);
    while (next->flags & (INST_ERASED | INST_SECTION_HEAD))
        next = next->next;
    return next;
}

/* Within a block or a section: before its first instruction comes something outside it. */
static inline Inst *ir_prev(const Inst *inst)
{
    Inst *prev = inst->prev;

    while (ir_is_erased(prev))
        prev = prev->prev;
    return prev;
}

static inline Block *ir_next_block(const Block *block)
{
    Block *next = block->next;

    while (next && ir_is_erased(next->label))
        next = next->next;
    return next;
}

static inline Function *ir_next_function(const Function *function)
{
    Function *next = function->next;

    while (next && ir_is_erased(next->inst))
        next = next->next;
    return next;
}

/* The first instruction of a section, or `none` if it is empty. */
static inline Inst *ir_first_in_section(const Module *module, Section section)
{
    Inst *first = ir_next(&module->heads[section]);

    return first->section == section ? first : module->none.type;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared. */
#define ir_for_each_inst(inst, module)                                                             \
    for (Inst *inst = ir_next((module)->heads); inst->section != SECTION_END; inst = ir_next(inst))

#define ir_for_each_in_section(inst, module, which)                                                \
    for (Inst *inst = ir_next(&(module)->heads[which]); inst->section == (which);                  \
         inst = ir_next(inst))

/* From OpFunction to OpFunctionEnd, both included. */
#define ir_for_each_in_function(each, owner)                                                       \
    for (Inst *each = (owner)->inst; ir_function_of(each) == (owner); each = ir_next(each))

/* The label is left out. */
#define ir_for_each_in_block(inst, owner)                                                          \
    for (Inst *inst = ir_next((owner)->label); inst->block == (owner); inst = ir_next(inst))

#define ir_for_each_in_block_reverse(inst, owner)                                                  \
    for (Inst *inst = (owner)->last; inst->opcode != OpLabel; inst = ir_prev(inst))

#define ir_for_each_phi(phi, owner)                                                                \
    for (Inst *phi = ir_next_phi((owner)->label); phi; phi = ir_next_phi(phi))

#define ir_for_each_parameter(parameter, owner)                                                    \
    for (Inst *parameter = ir_next_parameter((owner)->inst); parameter;                            \
         parameter = ir_next_parameter(parameter))

#define ir_for_each_function(function, module)                                                     \
    for (Function *function = (module)->first_function; function;                                  \
         function = ir_next_function(function))

#define ir_for_each_block(block, function)                                                         \
    for (Block *block = (function)->first_block; block; block = ir_next_block(block))

/* The index of each operand that is an id. The result type is not an operand. */
#define ir_for_each_id_operand(index, inst)                                                        \
    for (uint32_t index = 0; index + (inst)->literal_tail < (inst)->count; index++)                \
        if (kind_is_id((inst)->kinds[index]))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The next instruction if it has this opcode, or null. It steps over line markers and debug
 * records. */
static inline Inst *ir_next_if(const Inst *inst, Opcode opcode)
{
    Inst *next = inst->next;

    while ((next->flags & (INST_ERASED | INST_SECTION_HEAD)) || next->opcode == OpLine ||
           next->opcode == OpNoLine || ir_is_debug_info(next))
        next = next->next;
    return next->opcode == opcode ? next : NULL;
}

static inline Inst *ir_next_phi(const Inst *inst)
{
    return ir_next_if(inst, OpPhi);
}

static inline Inst *ir_next_parameter(const Inst *inst)
{
    return ir_next_if(inst, OpFunctionParameter);
}

#endif
