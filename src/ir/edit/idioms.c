/* Small edits that many passes make, in terms of the basic ones. */
#include "ir/analysis/features.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/pointers.h"
#include "ir/types.h"

Cursor ir_after_phis(Module *module, const Block *block)
{
    Inst *last = block->label;

    ir_for_each_phi (phi, block)
        last = phi;
    return ir_after(module, last);
}

Cursor ir_before_terminator(Module *module, const Block *block)
{
    Inst *merge = ir_merge_inst(block);

    return ir_before(module, merge ? merge : block->last);
}

Inst *ir_emit_chain(Cursor *cursor, const Inst *base, const Inst *part_type, Words indexes)
{
    Module *module = cursor->module;
    Inst *type = ir_type_pointer(module, type_storage_class(base->type), part_type);
    WordVec operands = {0};

    vec_push(&module->scratch, &operands, base->id);
    for (uint32_t i = 0; i < indexes.count; i++)
        vec_push(&module->scratch, &operands, ir_const_uint(module, indexes.items[i])->id);

    Inst *chain = ir_emit(cursor, OpAccessChain, type, WORDS_OF(&operands));
    ir_copy_non_uniform(module, base, chain);
    return chain;
}

Inst *ir_add_local_variable(Module *module, const Function *function, Inst *pointer_type)
{
    Cursor cursor = {module, function->first_block->label, 0};
    Inst *variable = ir_emit(&cursor, OpVariable, pointer_type, WORDS(StorageClassFunction));

    if (ir_holds_buffer_addresses(module, variable))
        ir_decorate(module, variable, NO_MEMBER, DecorationAliasedPointer, NO_WORDS);
    return variable;
}

void ir_set_interface(Module *module, const EntryPoint *entry, Words variables)
{
    WordVec operands = {0};

    if (words_equal(variables, entry_point_interface(entry)))
        return;
    for (uint32_t i = 0; i < entry->first_interface; i++)
        vec_push(&module->scratch, &operands, entry->inst->words[i]);
    vec_append(&module->scratch, &operands, &variables);

    /* The list means nothing to any other instruction. */
    bool were_sweeping = module->changes.are_sweeping;
    ir_rewrite(module, entry->inst, entry->inst->opcode, WORDS_OF(&operands));
    module->changes.are_sweeping = were_sweeping;
}

void ir_push_string(Arena *arena, WordVec *words, const char *string)
{
    size_t length = strlen(string);

    for (size_t at = 0; at <= length; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, string + at, MIN(length - at, sizeof word));
        vec_push(arena, words, word);
    }
}

void ir_add_extension(Module *module, Extension extension)
{
    Cursor cursor = ir_at_section_end(module, SECTION_EXTENSIONS);
    WordVec name = {0};

    if (ir_has_extension(module, extension))
        return;
    ir_push_string(&module->scratch, &name, extension_name(extension));
    ir_emit(&cursor, OpExtension, NULL, WORDS_OF(&name));
}

void ir_remove_extension(Module *module, Extension extension)
{
    ir_for_each_in_section (inst, module, SECTION_EXTENSIONS)
        if (strcmp(ir_string(inst, EXTENSION_NAME), extension_name(extension)) == 0)
            ir_erase(module, inst);
}
