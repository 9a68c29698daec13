#include "passes/convert/lowering.h"

void require_spirv_1_3(Module *module, const PassOptions *options, const char *feature)
{
    if (module->version >= SPIRV_VERSION(1, 3))
        return;
    if (options->environment->spirv_version < SPIRV_VERSION(1, 3))
        context_fail(module->context, FAILURE_REFUSED, "%s needs SPIR-V 1.3, which %s cannot load",
                     feature, options->environment->name);
    ir_set_version(module, SPIRV_VERSION(1, 3));
}

void add_capability(Module *module, Capability capability)
{
    Cursor cursor = ir_at_section_end(module, SECTION_CAPABILITIES);

    if (!ir_has_capability(module, capability))
        ir_emit(&cursor, OpCapability, NULL, WORDS(capability));
}

void erase_decorations(Module *module, Decoration kind)
{
    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS)
        if (opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE) &&
            inst->words[ir_decoration_index(inst)] == (uint32_t)kind)
            ir_erase(module, inst);
}

/* One mask speaks for both sides, but each side may have only its own half of it. Its parameters
 * are an alignment and then a scope for each half. */
static Words access_with(Module *module, Words head, Words access, uint32_t foreign_half)
{
    WordVec words = {0};

    vec_append(&module->scratch, &words, &head);
    if (!access.count)
        return WORDS_OF(&words);

    uint32_t mask = access.items[0], next = 1;
    vec_push(&module->scratch, &words, mask & ~foreign_half);
    for (; mask; mask &= mask - 1) {
        if (!enumerant_info(KindMemoryAccess, mask & -mask)->parameters.count)
            continue;
        if (!(mask & -mask & foreign_half))
            vec_push(&module->scratch, &words, access.items[next]);
        next++;
    }
    return WORDS_OF(&words);
}

Inst *lower_copy_memory(Module *module, Inst *copy)
{
    const Inst *target = ir_operand(module, copy, COPY_MEMORY_TARGET);
    const Inst *source = ir_operand(module, copy, COPY_MEMORY_SOURCE);
    const Inst *typed = source->type->opcode == OpTypePointer ? source : target;
    Cursor cursor = ir_before(module, copy);
    uint32_t source_access = COPY_MEMORY_ACCESS;

    for (uint32_t index = COPY_MEMORY_ACCESS; index < copy->count; index++)
        if (copy->kinds[index] == KindMemoryAccess)
            source_access = index;

    Inst *load = ir_emit(&cursor, OpLoad, type_pointee(module, typed->type),
                         access_with(module, WORDS(source->id), ir_words_from(copy, source_access),
                                     MemoryAccessMakePointerAvailableMask));
    ir_rewrite(module, copy, OpStore,
               access_with(module, WORDS(target->id, load->id),
                           ir_words_from(copy, COPY_MEMORY_ACCESS),
                           MemoryAccessMakePointerVisibleMask));
    return load;
}

Inst *second_result_pointer(const Module *module, const Inst *inst)
{
    bool has_one =
        ir_is_ext_inst(inst, ExtSetGlsl, GlslModf) || ir_is_ext_inst(inst, ExtSetGlsl, GlslFrexp);

    return ir_def(module, has_one ? ir_word(inst, GLSL_MODF_I) : 0);
}

Inst *lower_second_result(Module *module, Inst *inst)
{
    const Inst *pointer = second_result_pointer(module, inst);
    bool is_modf = ir_is_ext_inst(inst, ExtSetGlsl, GlslModf);
    Inst *second = type_pointee(module, pointer->type);
    Cursor cursor = ir_before(module, inst);

    if (ir_is_none(second))
        second = is_modf ? inst->type
                         : ir_type_vector(module, ir_type_int(module, 32, true),
                                          type_lanes(module, inst->type));

    Inst *both = ir_intern(module, OpTypeStruct, NULL, WORDS(inst->type->id, second->id));
    Id pair = ir_emit(&cursor, OpExtInst, both,
                      WORDS(inst->words[EXT_INST_SET], is_modf ? GlslModfStruct : GlslFrexpStruct,
                            inst->words[GLSL_MODF_X]))
                  ->id;
    Id part = ir_emit(&cursor, OpCompositeExtract, second, WORDS(pair, 1))->id;
    ir_rewrite(module, inst, OpCompositeExtract, WORDS(pair, 0));
    return ir_emit(&cursor, OpStore, NULL, WORDS(pointer->id, part));
}
