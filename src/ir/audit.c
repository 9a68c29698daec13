#include "ir/audit.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/entry_points.h"
#include "ir/analysis/features.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "ir/uses.h"

static uint32_t count_decorations(Module *module, const Inst *target)
{
    uint32_t members = target->opcode == OpTypeStruct ? target->count : 0;
    uint32_t count = 0;

    ir_for_each_decoration (decor, module, target, NO_MEMBER)
        count++;
    for (uint32_t member = 0; member < members; member++)
        ir_for_each_decoration (decor, module, target, member)
            count++;
    return count;
}

static void audit_instruction(Module *module, const Inst *inst, Module *reread, const Inst *fresh)
{
    ir_require(module, inst->prev->next == inst && inst->next->prev == inst);
    ir_require(module, inst->opcode == fresh->opcode && inst->count == fresh->count);
    /* What stood between two functions counts as global once the first is gone. */
    ir_require(module, inst->section == fresh->section || module->has_unknown ||
                           (inst->section == SECTION_FUNCTIONS && !inst->block));
    ir_require(module, inst->ext_set == fresh->ext_set && inst->sort == fresh->sort);
    ir_require(module, inst->literal_tail == fresh->literal_tail);
    ir_require(module, inst->traits == fresh->traits || !opcode_is(inst->opcode, FAMILY_TYPE));
    ir_require(module, memcmp(inst->kinds, fresh->kinds, inst->count) == 0);
    ir_require(module, !inst->id || module->defs[inst->id] == inst);
    ir_require(module, !ir_is_erased(inst->type));
    ir_require(module, !inst->block == !fresh->block);
    ir_require(module, ir_is_in_block(inst) == ir_is_in_block(fresh));
    if (ir_is_in_block(inst)) {
        ir_require(module, inst->block == inst->prev->block || inst == inst->block->label);
        ir_require(module, inst->block == inst->next->block || inst == inst->block->last);
    }
    if (module->decorations)
        ir_require(module, count_decorations(module, inst) == count_decorations(reread, fresh));
}

static void audit_use(Module *module, const Inst *user, uint32_t index, Id id)
{
    const Use *use = &user->uses[index + 1];

    ir_require(module, use->user == user);
    ir_require(module, (use->next ? use->next : module->first_uses[id])->prev == use);
}

static void audit_uses(Module *module)
{
    ir_for_each_inst (user, module) {
        if (user->type->id)
            audit_use(module, user, RESULT_TYPE_INDEX, user->type->id);
        ir_for_each_id_operand (index, user)
            if (user->words[index] && user->words[index] < module->id_limit)
                audit_use(module, user, index, user->words[index]);
    }
    for (Id id = 1; id < module->id_limit; id++) {
        for (const Use *use = module->first_uses[id]; use; use = use->next) {
            ir_require(module, use->user && !ir_is_erased(use->user));
            uint32_t index = ir_use_index(use);
            ir_require(module, id == (index == RESULT_TYPE_INDEX ? use->user->type->id
                                                                 : ir_word(use->user, index)));
        }
    }
}

static uint32_t label_number(const Module *module, const Block *block)
{
    return block ? ir_written_id(module, block->label->id) : 0;
}

static void audit_function(Module *module, const Function *function, Module *reread,
                           Function *fresh)
{
    const Cfg *cfg = function->cfg;
    const Cfg *fresh_cfg = ir_cfg(reread, fresh);
    const Block *twin = fresh->first_block;

    ir_for_each_block (block, function) {
        ir_require(module, twin && label_number(module, block) == label_number(reread, twin));
        ir_require(module, block->function == function && block->index < function->block_limit);
        if (cfg) {
            ir_require(module, cfg_predecessors(cfg, block).count ==
                                   cfg_predecessors(fresh_cfg, twin).count);
            ir_require(module, label_number(module, cfg_immediate_dominator(cfg, block)) ==
                                   label_number(reread, cfg_immediate_dominator(fresh_cfg, twin)));
        }
        twin = twin->next;
    }
    ir_require(module, !twin && function->block_count == fresh->block_count);
    ir_require(module, function->may_call || !fresh->may_call);
    if (module->call_graph) {
        const CallGraph *calls = module->call_graph;
        const CallGraph *fresh_calls = ir_call_graph(reread);
        ir_require(module, calls->nodes[function->index].calls.count ==
                               fresh_calls->nodes[fresh->index].calls.count);
        ir_require(module, calls->stages[function->index] == fresh_calls->stages[fresh->index]);
    }
}

static void audit_declarations(Module *module, Module *reread)
{
    const Bitset *rows = &reread->requirements;

    for (uint32_t row = bitset_next(rows, 0); row < rows->size; row = bitset_next(rows, row + 1))
        ir_require(module, bitset_has(&module->requirements, row));
    ir_require(module, module->may_copy_memory || !reread->may_copy_memory);
    ir_require(module,
               !(reread->held_traits & ~module->held_traits & (HAS_SMALL_NUMBER | HAS_OPAQUE)));
    ir_require(module, module->may_hold_lines || !reread->may_hold_lines);
    if (module->entry_points)
        ir_require(module, module->entry_points->count == ir_entry_points(reread)->count);
    if (module->features)
        ir_require(module,
                   memcmp(module->features->capabilities.words,
                          ir_features(reread)->capabilities.words, CAPABILITY_LIMIT / 8 + 1) == 0);
}

void ir_audit(Module *module, Module *reread)
{
    const Inst *fresh = reread->heads;
    Function *fresh_function = reread->first_function;

    ir_for_each_inst (inst, module) {
        fresh = ir_next(fresh);
        audit_instruction(module, inst, reread, fresh);
    }
    ir_for_each_function (function, module) {
        ir_require(module, fresh_function != NULL);
        audit_function(module, function, reread, fresh_function);
        fresh_function = fresh_function->next;
    }
    ir_require(module, !fresh_function);
    if (module->first_uses)
        audit_uses(module);
    audit_declarations(module, reread);
}
