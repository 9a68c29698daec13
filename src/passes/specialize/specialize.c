/* Makes specialization constants ordinary ones. Each is rewritten where it stands, so that it keeps
 * its name, and a decoration such as the WorkgroupSize built-in.
 *
 *     %n = OpSpecConstant 4  (SpecId 0)          %n = OpConstant 4
 *     %m = OpSpecConstantOp IMul %n %n     =>    %m = OpConstant 16
 */
#include "ir/fold.h"
#include "passes/passes.h"
#include "passes/specialize/settings.h"

/* OpNop for those that are made of other constants. */
static Opcode frozen_opcode(Opcode opcode)
{
    switch (opcode) {
    case OpSpecConstant: return OpConstant;
    case OpSpecConstantTrue: return OpConstantTrue;
    case OpSpecConstantFalse: return OpConstantFalse;
    case OpSpecConstantDataKHR: return OpConstantDataKHR;
    default: return OpNop;
    }
}

/* Whether an array's length is fixed is among its traits. */
static void refresh_sized_types(Module *module)
{
    if (module->held_traits & HAS_SPEC_SIZED_ARRAY)
        ir_refresh_types(module);
}

static void freeze(Module *module, const InstVec *constants)
{
    vec_for_each (constant, constants) {
        ir_rewrite(module, constant, frozen_opcode(constant->opcode), ir_words(constant));
        ir_for_each_decoration (decor, module, constant, NO_MEMBER)
            if (decor->kind == DecorationSpecId)
                ir_erase(module, decor->inst);
    }
    refresh_sized_types(module);
}

static bool has_fixed_operands(const Module *module, const Inst *inst)
{
    ir_for_each_id_operand (index, inst) {
        const Inst *operand = ir_operand(module, inst, index);
        if (!ir_is_fixed_constant(operand) && operand->opcode != OpUndef)
            return false;
    }
    return true;
}

static void fold_constant(const Folder *folder, Inst *constant)
{
    Module *module = folder->module;
    Words operands = ir_words(constant);

    if (constant->opcode == OpSpecConstantOp) {
        const Inst *result =
            fold_operation(folder, ir_word(constant, SPEC_CONSTANT_OP_OPCODE), constant->type,
                           ir_words_from(constant, SPEC_CONSTANT_OP_OPCODE + 1));
        if (result && ir_is_fixed_constant(result))
            ir_rewrite(module, constant, result->opcode, ir_words(result));
    } else if (constant->opcode == OpSpecConstantComposite) {
        ir_rewrite(module, constant, OpConstantComposite, operands);
    } else if (constant->opcode == OpSpecConstantCompositeReplicateEXT) {
        ir_rewrite(module, constant, OpConstantCompositeReplicateEXT, operands);
    }
}

/* Folding declares each result, which is then only copied. They are last, users after the used. */
static void erase_unused_since(Module *module, Id first_new)
{
    for (Id id = module->id_limit; id-- > first_new;)
        if (!ir_first_use(module, ir_def(module, id)))
            ir_erase(module, ir_def(module, id));
}

void pass_fold_spec_constants(Module *module, const PassOptions *options)
{
    const Folder folder = folder_create(module);
    Id first_new = module->id_limit;
    uint64_t revision = module->revision;
    bool may_use_later = false;

    (void)options;
    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (opcode_is(global->opcode, FAMILY_SPEC_CONSTANT) && has_fixed_operands(module, global)) {
            bool is_operation = global->opcode == OpSpecConstantOp;
            fold_constant(&folder, global);
            may_use_later |= is_operation && !type_is(global->type, T_SCALAR);
        }
    }
    if (module->revision == revision)
        return;
    erase_unused_since(module, first_new);
    if (may_use_later)
        ir_sort_globals(module);
    refresh_sized_types(module);
}

void pass_freeze_spec_constants(Module *module, const PassOptions *options)
{
    InstVec constants = {0};

    (void)options;
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (frozen_opcode(global->opcode) != OpNop)
            vec_push(&module->scratch, &constants, global);
    freeze(module, &constants);
}

void pass_set_spec_defaults(Module *module, const PassOptions *options)
{
    apply_settings(module, options->argument, false);
}

void pass_specialize(Module *module, const PassOptions *options)
{
    const InstVec named = apply_settings(module, options->argument, true);

    freeze(module, &named);
    pass_fold_spec_constants(module, options);
}
