/* Gives a computed buffer address a phi, where SPIRV-Cross needs it to be a variable.
 *
 *     p = pointer(base + 4)             q = pointer(base + 4)
 *     atomic_add(&p->count, 1)    =>    next: p = phi(q)
 *                                       atomic_add(&p->count, 1)
 *
 * To write an atomic or an array copy for Metal, it asks for the variable that the pointer came
 * from, and gives up if there is none. The source had one, until it was promoted. SPIRV-Cross takes
 * a phi for a variable, and unlike a local one it then finds the right address space for an atomic.
 * Drivers fold the phi away. */
#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"

enum { MOST_LOADS = 8 };

static bool needs_variable(const Module *module, const Inst *inst)
{
    return opcode_info(inst->opcode)->opcode_class == ClassAtomic ||
           (inst->opcode == OpStore && type_is_array(ir_operand_type(module, inst, STORE_OBJECT)));
}

/* A pointer that was loaded counts as the variable that it was loaded from. */
static bool comes_from_variable(const Module *module, const Inst *root)
{
    for (unsigned loads = 0; root->opcode == OpLoad && loads < MOST_LOADS; loads++)
        root = ir_pointer_root(module, ir_operand(module, root, LOAD_POINTER));
    return opcode_is(root->opcode, FAMILY_VARIABLE) || root->opcode == OpPhi ||
           root->opcode == OpFunctionParameter;
}

/* A loop's header and its test must stay one block each. */
static bool can_split(const Block *block)
{
    return !cfg_loop_merge(block) &&
           (block->last->opcode != OpBranchConditional || ir_merge_inst(block));
}

static InstVec find_computed_addresses(Module *module, const Function *function, Bitset *seen)
{
    InstVec addresses = {0};

    ir_for_each_in_function (inst, function) {
        if (!needs_variable(module, inst))
            continue;
        Inst *root = ir_pointer_root(module, ir_operand(module, inst, STORE_POINTER));
        if (type_storage_class(root->type) == StorageClassPhysicalStorageBuffer &&
            !comes_from_variable(module, root) && ir_is_in_block(root) && can_split(root->block) &&
            bitset_add(seen, root->id))
            vec_push(&module->scratch, &addresses, root);
    }
    return addresses;
}

static void add_phi(Module *module, Inst *address)
{
    Cursor cursor = ir_after_phis(module, cfg_split_block(module, ir_next(address)));
    Inst *phi =
        ir_emit(&cursor, OpPhi, address->type, WORDS(address->id, address->block->label->id));

    ir_copy_non_uniform(module, address, phi);
    ir_for_each_use (use, module, address)
        if (use->user != phi && ir_use_role(module, use) == ROLE_STRONG)
            ir_set_operand(module, use->user, ir_use_index(use), phi->id);
}

void pass_name_buffer_addresses(Module *module, const PassOptions *options)
{
    (void)options;
    if (ir_addressing_model(module) != AddressingModelPhysicalStorageBuffer64)
        return;

    Bitset seen = bitset_create(&module->scratch, module->id_limit);
    ir_number_instructions(module);
    ir_for_each_function (function, module) {
        InstVec addresses = find_computed_addresses(module, function, &seen);
        if (!addresses.count || !cfg_is_editable(module, function))
            continue;

        /* From the last, so that splitting a block moves little. */
        ir_sort_by_order(&addresses);
        while (addresses.count)
            add_phi(module, vec_pop(&addresses));
        ssa_rematerialize_handles(module, function);
    }
}
