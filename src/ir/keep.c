#include "ir/keep.h"

#include "ir/decorations.h"
#include "ir/types.h"

static bool is_interface(Module *module, const Inst *global)
{
    StorageClass storage = type_storage_class(global->type);

    if (opcode_is(global->opcode, FAMILY_VARIABLE))
        return storage != StorageClassPrivate && storage != StorageClassWorkgroup;
    return ir_decoration(module, global, DecorationSpecId) != NULL;
}

static Bitset find_interface(Module *module)
{
    Bitset found = bitset_create(&module->scratch, module->id_limit);
    InstVec pending = {0};

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (!is_interface(module, global))
            continue;
        bitset_add(&found, global->id);
        vec_push(&module->scratch, &pending, ir_variable_data_type(module, global));
    }
    while (pending.count) {
        const Inst *type = vec_pop(&pending);
        if (opcode_is(type->opcode, FAMILY_TYPE) && bitset_add(&found, type->id))
            ir_for_each_id_operand (index, type)
                vec_push(&module->scratch, &pending, ir_operand(module, type, index));
    }
    return found;
}

Keep ir_keep(Module *module, unsigned flags)
{
    return (Keep){flags, flags & KEEP_INTERFACE_NAMES ? find_interface(module) : (Bitset){0}};
}

static unsigned ext_set_baggage(const Keep *keep, ExtSet set)
{
    if (set == ExtSetDebugPrintf && (keep->flags & KEEP_PRINTF))
        return 0;
    if (ext_set_is_debug_info(set) || set == ExtSetGraphDebugInfo)
        return BAGGAGE_DEBUG | (ext_set_is_non_semantic(set) ? BAGGAGE_NON_SEMANTIC : 0);
    return ext_set_is_non_semantic(set) ? BAGGAGE_NON_SEMANTIC | BAGGAGE_INSTRUMENTATION : 0;
}

static bool is_reflection(Decoration kind)
{
    return kind == DecorationUserSemantic || kind == DecorationUserTypeGOOGLE ||
           kind == DecorationCounterBuffer;
}

unsigned ir_classify_baggage(const Keep *keep, const Inst *inst)
{
    switch (inst->opcode) {
    case OpName:
    case OpMemberName:
        return (keep->flags & KEEP_NAMES) || bitset_has(&keep->named, ir_word(inst, NAME_TARGET))
                   ? 0
                   : BAGGAGE_DEBUG;
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension:
    case OpModuleProcessed:
    case OpLine:
    case OpNoLine: return BAGGAGE_DEBUG;
    default: break;
    }
    if (inst->ext_set != ExtSetNone)
        return ext_set_baggage(keep, inst->ext_set);
    if (opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE))
        return is_reflection(ir_word(inst, ir_decoration_index(inst))) ? BAGGAGE_REFLECTION : 0;
    return 0;
}

Section ir_end_of_baggage(const Module *module)
{
    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if (ext_set_baggage(&(Keep){0}, import->ext_set))
            return SECTION_END;
    return module->may_hold_lines || module->has_strays ? SECTION_END : SECTION_GLOBALS;
}

static bool lists_extension(const Module *module, uint16_t requirement, Extension extension)
{
    const Requirement *needs = &grammar_requirements[requirement];

    if (needs->first_minor_version != NO_MINOR_VERSION &&
        module->version >= SPIRV_VERSION(1, needs->first_minor_version))
        return false;
    for (uint32_t i = 0; i < needs->extensions.count; i++)
        if (grammar_alternatives[needs->extensions.first + i] == extension)
            return true;
    return false;
}

static bool needs_extension(const Module *module, const Inst *inst, Extension extension)
{
    if (inst->opcode == OpExtInstImport)
        return extension == KHR_non_semantic_info && ext_set_is_non_semantic(inst->ext_set);
    return lists_extension(module, opcode_info(inst->opcode)->requirement, extension);
}

unsigned ir_extension_baggage(const Module *module, const Inst *declaration)
{
    static const struct {
        Extension extension;
        unsigned serves;
    } helpers[] = {
        {KHR_non_semantic_info, BAGGAGE_ALL & ~BAGGAGE_REFLECTION},
        {KHR_relaxed_extended_instruction, BAGGAGE_ALL & ~BAGGAGE_REFLECTION},
        {GOOGLE_decorate_string, BAGGAGE_REFLECTION},
        {GOOGLE_hlsl_functionality1, BAGGAGE_REFLECTION},
        {GOOGLE_user_type, BAGGAGE_REFLECTION},
    };
    uint32_t extension = 0;
    size_t row = 0;

    if (!extension_by_name(ir_string(declaration, EXTENSION_NAME), &extension))
        return 0;
    while (row < COUNT_OF(helpers) && helpers[row].extension != extension)
        row++;
    if (row == COUNT_OF(helpers))
        return 0;
    ir_for_each_inst (inst, module)
        if (needs_extension(module, inst, extension))
            return 0;
    return helpers[row].serves;
}
