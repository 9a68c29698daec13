/* What the files of src/ir share, and no pass may call: each leaves part of the module stale. */
#ifndef SPVSLIM_IR_INTERNAL_H
#define SPVSLIM_IR_INTERNAL_H

#include "ir/module.h"

/* Turns a number from the binary into an id. */
typedef struct {
    Id (*translate)(void *state, uint32_t number);
    void *state;
} IdTranslator;

const char *ir_decode_in_full(Module *module, Inst *inst, const IdTranslator *translator,
                              const InstructionInfo *info);

static inline bool ir_has_only_ids(const Inst *inst, const InstructionInfo *info)
{
    return inst->count <= info->leading_ids && inst->count >= info->least_operands && info->name;
}

/* Fills in all that follows from the opcode, type and words, translating ids on the way if there
 * is a translator. The kinds must start as zero, which is KindIdRef. Returns what is wrong with the
 * instruction's shape, or null. */
static inline const char *ir_decode(Module *module, Inst *inst, const IdTranslator *translator)
{
    const InstructionInfo *info = opcode_info(inst->opcode);
    Sort sort = opcode_facts(inst->opcode)->sort;

    module->may_copy_memory |= inst->opcode == OpCopyMemory;
    module->may_hold_lines |= inst->opcode == OpLine || inst->opcode == OpNoLine;
    inst->literal_tail = 0;
    inst->ext_set = ExtSetNone;
    inst->sort = sort == SORT_VALUE && !(info->flags & INSTRUCTION_HAS_TYPE) ? SORT_OTHER : sort;
    if (ir_has_only_ids(inst, info) && info->requirement == NO_REQUIREMENT && sort != SORT_TYPE &&
        !translator)
        return NULL;
    return ir_decode_in_full(module, inst, translator, info);
}

static inline void ir_use_requirement(Module *module, uint32_t requirement)
{
    if (requirement != NO_REQUIREMENT)
        bitset_add(&module->requirements, requirement);
}

/* Null if the grammar lacks it. */
static ALWAYS_INLINE const EnumerantInfo *ir_use_enumerant(Module *module, OperandKind kind,
                                                           uint32_t value)
{
    const EnumerantInfo *info = enumerant_info(kind, value);

    if (info)
        ir_use_requirement(module, info->requirement);
    return info;
}

/* Returns the word after the string, which ends with the first zero byte; 0 if it has no end. */
static inline uint32_t ir_mark_string(const uint32_t *words, uint8_t *kinds, uint32_t at,
                                      uint32_t count)
{
    for (OperandKind kind = KindLiteralString; at < count; kind = KindContinued) {
        uint32_t word = words[at];
        kinds[at++] = (uint8_t)kind;
        if ((word - 0x01010101U) & ~word & 0x80808080U)
            return at;
    }
    return 0;
}

/* Keeps module->requirements complete when one word has changed. */
void ir_note_requirements(Module *module, const Inst *inst, uint32_t index);

void ir_set_type_traits(Module *module, Inst *type);

/* The list, and the blocks and functions on it. */
void ir_list_add_boundary(Module *module, Inst *inst);
void ir_list_remove(Module *module, Inst *inst);
void ir_list_move_block(Module *module, Block *block, Block *after);

static inline void ir_list_insert(Module *module, Inst *anchor, Inst *inst)
{
    Block *block = anchor->opcode == OpFunctionEnd ? NULL : anchor->block;

    module->last_order = 0;
    inst->prev = anchor;
    inst->next = anchor->next;
    anchor->next = inst->next->prev = inst;
    inst->section = anchor->section;
    inst->block = block;
    if (opcode_is(inst->opcode, FAMILY_BOUNDARY))
        ir_list_add_boundary(module, inst);
    else if (block && block->last == anchor)
        block->last = inst;
}

/* For an edit that outdates no analysis. */
static inline void ir_record_change(Module *module, Inst *inst)
{
    module->revision++;
    if (!(inst->flags & INST_CHANGED))
        vec_push(&module->arena, &module->changes.insts, inst);
    inst->flags |= INST_CHANGED;
}

enum { FAMILIES_OF_FLOW = FAMILY_BOUNDARY | FAMILY_TERMINATOR | FAMILY_MERGE };

/* No analysis depends on most of what is in a block. */
static inline bool ir_is_analyzed(const Inst *inst)
{
    return !inst->block || opcode_is(inst->opcode, FAMILIES_OF_FLOW | FAMILY_CALL);
}

void ir_outdate_analyses(Module *module, const Inst *inst);

/* Records an edit, and drops the analyses that it outdates. */
static inline void ir_note_change(Module *module, Inst *inst)
{
    ir_record_change(module, inst);
    if (ir_is_analyzed(inst))
        ir_outdate_analyses(module, inst);
}

void ir_drop_call_graph(Module *module);

/* For an edit that must know which words are ids. */
_Noreturn void ir_refuse_unknown(Module *module, const char *consequence);

/* Each of these does nothing until its index has been built. */
void ir_link_uses(Module *module, Inst *user);
void ir_unlink_uses(Module *module, Inst *user);
void ir_link_use(Module *module, Inst *user, uint32_t index);
void ir_unlink_use(Module *module, Inst *user, uint32_t index);
void ir_index_decoration(Module *module, Inst *annotation);
void ir_index_global(Module *module, Inst *global);

#endif
