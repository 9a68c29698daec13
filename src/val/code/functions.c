/* Functions, their parameters, calls and returns. */

#include "ir/analysis/used_globals.h"
#include "val/declarations/declarations.h"
#include "val/memory/memory.h"

bool val_is_import(const Decor *linkage)
{
    return linkage && decor_linkage_type(linkage) == LinkageTypeImport;
}

/* Too few are let through: modules in use leave out those that they do not need. */
static void check_parameters(Validator *v, const Function *function, const Inst *signature)
{
    uint32_t count = 0;

    ir_for_each_parameter (parameter, function) {
        const Inst *wanted = val_operand(v, signature, ++count);
        if (count < signature->count && parameter->type != wanted)
            val_fail_at(v, parameter, NULL, "the function's type says %s here, but this is %s",
                        val_spell_type(v, wanted), val_spell_type(v, parameter->type));
    }
    val_require(v, count < signature->count, NULL,
                "the function's type has %u parameters, but the function has %u",
                signature->count - 1U, count);
}

void val_check_function(Validator *v, const Inst *inst)
{
    const Function *function = ir_function_of(inst);
    const Inst *signature = val_operand(v, inst, FUNCTION_TYPE);
    bool is_import = val_is_import(val_decoration(v, inst, DecorationLinkageAttributes));

    /* The rules for pointers note the variables that it uses. */
    used_globals_adopt(v->used_globals, function);
    val_expect_type(v, RESULT_TYPE_INDEX, val_operand(v, signature, TYPE_FUNCTION_RETURN_TYPE));
    check_parameters(v, function, signature);
    val_require(v, is_import == !function->first_block, NULL,
                is_import ? "the function %s is imported, so it cannot have a body"
                          : "the function %s has no body, so it needs Import linkage",
                val_spell_id(v, inst));
}

/* Whether pointers of the class can be passed at all, and whether then to a part of an object. */
static void check_logical_argument(Validator *v, const Inst *argument)
{
    StorageClass storage = type_storage_class(argument->type);
    bool may_be_partial = false;

    switch (storage) {
    case StorageClassFunction:
    case StorageClassPrivate:
    case StorageClassAtomicCounter:
    case StorageClassTileImageEXT:
    case StorageClassTileAttachmentQCOM: break;
    case StorageClassUniformConstant:
    case StorageClassPhysicalStorageBuffer: return;
    case StorageClassWorkgroup: may_be_partial = val_has(v, CapabilityVariablePointers); break;
    case StorageClassStorageBuffer:
        if (val_has(v, CapabilityVariablePointersStorageBuffer))
            return;
        /* fall through */
    default:
        val_fail_without(v, "--relax-logical-pointer", NULL,
                         "%s points to %s, which cannot be passed to a function%s",
                         val_spell_id(v, argument), val_spell_storage(storage),
                         storage == StorageClassStorageBuffer ? " without variable pointers" : "");
    }
    if (!may_be_partial && !opcode_is(argument->opcode, FAMILY_VARIABLE) &&
        argument->opcode != OpFunctionParameter)
        val_fail_without(
            v, "--relax-logical-pointer", NULL,
            "a pointer argument must be a variable or a parameter, but %s comes from %s",
            val_spell_id(v, argument), val_spell_opcode(argument));
}

static bool has_decorations_at(Module *module, const Inst *found, const Inst *wanted,
                               uint32_t member)
{
    ir_for_each_decoration (decor, module, wanted, member) {
        const Decor *same = ir_member_decoration(module, found, member, decor->kind);
        if (!same || decor_word(same, 0) != decor_word(decor, 0))
            return false;
    }
    return true;
}

static bool has_decorations_of(Module *module, const Inst *found, const Inst *wanted)
{
    for (uint32_t member = 0; member < wanted->count; member++)
        if (!has_decorations_at(module, found, wanted, member))
            return false;
    return has_decorations_at(module, found, wanted, NO_MEMBER);
}

/* Before legalization, HLSL passes a buffer's struct where the same without its layout is due. */
static bool is_legalizable(Validator *v, const Inst *found, const Inst *wanted)
{
    const Inst *found_data = type_pointee(v->module, found);
    const Inst *wanted_data = type_pointee(v->module, wanted);

    return v->options->before_hlsl_legalization && found_data->id && wanted_data->id &&
           val_types_match_logically(v, found_data, wanted_data) &&
           has_decorations_of(v->module, found, wanted) &&
           has_decorations_of(v->module, found_data, wanted_data);
}

void val_check_call(Validator *v, const Inst *inst)
{
    const Inst *callee = val_operand(v, inst, FUNCTION_CALL_FUNCTION);
    const Inst *signature = val_operand(v, callee, FUNCTION_TYPE);
    bool is_strict = val_is_logical(v) && !val_relaxes_pointers(v);

    val_expect_type(v, RESULT_TYPE_INDEX, callee->type);
    val_require(v, inst->count == signature->count, NULL, "%s takes %u arguments, but is given %u",
                val_spell_id(v, callee), signature->count - 1U, inst->count - 1U);
    for (uint32_t index = FUNCTION_CALL_ARGUMENT_0; index < inst->count; index++) {
        const Inst *argument = val_operand(v, inst, index);
        const Inst *wanted = val_operand(v, signature, index);
        val_require(v, argument->type == wanted || is_legalizable(v, argument->type, wanted), NULL,
                    "argument %u of %s must be %s, but is %s", index - 1, val_spell_id(v, callee),
                    val_spell_type(v, wanted), val_spell_type(v, argument->type));
        if (is_strict && type_is_pointer(wanted))
            check_logical_argument(v, argument);
    }
}
