/* The capabilities, extensions and versions that the grammar asks for each opcode, enumerant and
 * extended instruction. */
#include "val/newer.h"
#include "val/rules.h"

static bool has_any(const Bitset *declared, Span alternatives)
{
    for (uint32_t i = 0; i < alternatives.count; i++)
        if (bitset_has(declared, grammar_alternatives[alternatives.first + i]))
            return true;
    return false;
}

static bool has_capability_for(Validator *v, const Requirement *requirement)
{
    return !requirement->capabilities.count ||
           has_any(&ir_features(v->module)->capabilities, requirement->capabilities);
}

bool val_has_extension_for(Validator *v, const Requirement *requirement)
{
    return has_any(&ir_features(v->module)->extensions, requirement->extensions);
}

static bool is_removed(const Validator *v, const Requirement *requirement)
{
    return v->module->version > SPIRV_VERSION(1, requirement->last_minor_version);
}

static bool has_version_for(Validator *v, const Requirement *requirement)
{
    if (v->module->version >= SPIRV_VERSION(1, requirement->first_minor_version))
        return !is_removed(v, requirement);
    if (requirement->extensions.count)
        return val_has_extension_for(v, requirement);
    return requirement->first_minor_version == NO_MINOR_VERSION;
}

static COLD _Noreturn void fail_capability(Validator *v, const char *what, Span alternatives)
{
    Text names = text_create(v->arena);

    val_blame_unknown_extension(v, what);
    for (uint32_t i = 0; i < alternatives.count; i++)
        text_printf(&names, "%s%s", i ? " or " : "",
                    enumerant_name(KindCapability, grammar_alternatives[alternatives.first + i]));
    val_fail(v, NULL, "%s needs the capability %s", what, names.chars);
}

static COLD _Noreturn void fail_version(Validator *v, const char *what,
                                        const Requirement *requirement)
{
    Text ways = text_create(v->arena);

    val_require(v, !is_removed(v, requirement), NULL, "%s was removed after SPIR-V 1.%u", what,
                requirement->last_minor_version);
    val_blame_unknown_extension(v, what);
    if (requirement->first_minor_version != NO_MINOR_VERSION)
        text_printf(&ways, "SPIR-V 1.%u", requirement->first_minor_version);
    for (uint32_t i = 0; i < requirement->extensions.count; i++)
        text_printf(&ways, "%s%s%s", ways.length ? " or " : "", i ? "" : "the extension ",
                    extension_name(grammar_alternatives[requirement->extensions.first + i]));
    val_fail(v, NULL, "%s needs %s", what, ways.chars);
}

/* A capability that is no older than the instruction was itself declared in a way that
 * brings it. */
static bool comes_with_capability(Validator *v, const Requirement *requirement)
{
    for (uint32_t i = 0; i < requirement->capabilities.count; i++) {
        Capability capability = grammar_alternatives[requirement->capabilities.first + i];
        const EnumerantInfo *info = enumerant_info(KindCapability, capability);
        if (val_has(v, capability) && grammar_requirements[info->requirement].first_minor_version >=
                                          requirement->first_minor_version)
            return true;
    }
    return false;
}

static bool has_amd_ballot(Validator *v)
{
    return ir_has_extension(v->module, AMD_shader_ballot);
}

static NO_INLINE void check_opcode(Validator *v, const Inst *inst, const Requirement *requirement)
{
    bool is_amd_group =
        inst->opcode >= OpGroupIAddNonUniformAMD && inst->opcode <= OpGroupSMaxNonUniformAMD;

    if (!has_capability_for(v, requirement) && !(is_amd_group && has_amd_ballot(v)))
        fail_capability(v, opcode_name(inst->opcode), requirement->capabilities);
    if (!has_version_for(v, requirement) &&
        (is_removed(v, requirement) || !comes_with_capability(v, requirement)))
        fail_version(v, opcode_name(inst->opcode), requirement);
}

/* Compilers declare all of gl_PerVertex, whatever the shader uses. Nothing else has the rows of
 * these two built-ins. */
static bool is_for_distances(uint32_t row)
{
    return row == enumerant_info(KindBuiltIn, BuiltInClipDistance)->requirement ||
           row == enumerant_info(KindBuiltIn, BuiltInCullDistance)->requirement;
}

static bool needs_no_capability(Validator *v, OperandKind kind, uint32_t value)
{
    switch (kind) {
    /* These imply the capabilities that the grammar lists. */
    case KindCapability: return true;
    case KindBuiltIn:
        return value == BuiltInPointSize ||
               is_for_distances(enumerant_info(kind, value)->requirement);
    case KindGroupOperation: return value <= GroupOperationExclusiveScan && has_amd_ballot(v);
    default: return false;
    }
}

static const char *spell_enumerant(Validator *v, OperandKind kind, uint32_t value)
{
    return arena_printf(v->arena, "%s %s", kind_name(kind), enumerant_name(kind, value));
}

static void check_enumerant(Validator *v, OperandKind kind, uint32_t value)
{
    const EnumerantInfo *info = enumerant_info(kind, value);

    if (!info || info->requirement == NO_REQUIREMENT)
        return;
    const Requirement *requirement = &grammar_requirements[info->requirement];
    if (!has_capability_for(v, requirement) && !needs_no_capability(v, kind, value))
        fail_capability(v, spell_enumerant(v, kind, value), requirement->capabilities);
    if (!has_version_for(v, requirement))
        fail_version(v, spell_enumerant(v, kind, value), requirement);
}

static void check_operand(Validator *v, const Inst *inst, OperandKind kind, uint32_t word)
{
    if (grammar_kinds[kind].category == CATEGORY_VALUE) {
        check_enumerant(v, kind, word);
    } else if (grammar_kinds[kind].category == CATEGORY_MASK) {
        for (; word; word &= word - 1)
            check_enumerant(v, kind, word & -word);
    } else if (kind == KindLiteralExtInstInteger) {
        const InstructionInfo *info = ext_inst_info(inst->ext_set, word);
        const Requirement *requirement = &grammar_requirements[info ? info->requirement : 0];
        if (!has_capability_for(v, requirement))
            fail_capability(v, val_spell_opcode(inst), requirement->capabilities);
    }
}

void val_check_requirements(Validator *v, const Inst *inst)
{
    const InstructionInfo *info = opcode_info(inst->opcode);

    if (info->requirement != NO_REQUIREMENT)
        check_opcode(v, inst, &grammar_requirements[info->requirement]);
    if (info->flags & INSTRUCTION_HAS_ENUMERANTS)
        for (uint32_t index = info->leading_ids; index < inst->count; index++)
            check_operand(v, inst, inst->kinds[index], inst->words[index]);
}

bool val_meets_all_requirements(Validator *v)
{
    const Bitset *rows = &v->module->requirements;

    for (uint32_t row = bitset_next(rows, 0); row < rows->size; row = bitset_next(rows, row + 1)) {
        const Requirement *requirement = &grammar_requirements[row];
        if ((!has_capability_for(v, requirement) && !is_for_distances(row)) ||
            !has_version_for(v, requirement))
            return false;
    }
    return true;
}
