/* Makes two modules that need each other out of one, which few seeds are by themselves. */
#include "fuzz.h"
#include "ir/binary.h"
#include "ir/ir.h"

static void give_linkage(Module *module, const Inst *function, Id number, LinkageType type)
{
    WordVec arguments = {0};

    ir_push_string(&module->scratch, &arguments, arena_printf(&module->scratch, "f%u", number));
    vec_push(&module->scratch, &arguments, type);
    ir_decorate(module, function, NO_MEMBER, DecorationLinkageAttributes, WORDS_OF(&arguments));
}

static void import_function(Module *module, Function *function)
{
    Cursor cursor = ir_after(module, &module->heads[SECTION_FUNCTIONS]);
    Inst *declaration = ir_clone(&cursor, function->inst, NULL);

    ir_for_each_parameter (parameter, function)
        ir_clone(&cursor, parameter, NULL);
    ir_emit(&cursor, OpFunctionEnd, NULL, NO_WORDS);
    give_linkage(module, declaration, function->inst->id, LinkageTypeImport);
    ir_replace_uses(module, function->inst, declaration);
    ir_erase_function(module, function);
}

static void rename_entry_points(Module *module)
{
    ir_for_each_in_section (entry, module, SECTION_ENTRY_POINTS)
        if (entry->opcode == OpEntryPoint && *ir_string(entry, ENTRY_POINT_NAME) > 1)
            *(char *)&entry->words[ENTRY_POINT_NAME] ^= 1;
}

typedef struct {
    Context *context;
    const Trial *trial;
    Half half;
    Words words;
} Halving;

static void make_half(void *argument)
{
    Halving *halving = argument;
    size_t count = halving->trial->size / sizeof(uint32_t);
    const uint32_t *words =
        arena_copy(&halving->context->arena, halving->trial->data, count * sizeof *words);
    Module *module = ir_read(halving->context, words, count);
    const CallGraph *calls = ir_call_graph(module);
    Cursor cursor = ir_at_section_end(module, SECTION_CAPABILITIES);

    ir_emit(&cursor, OpCapability, NULL, WORDS(CapabilityLinkage));
    vec_for_each (function, &calls->bottom_up) {
        if (calls->nodes[function->index].is_entry_point || ir_is_linked(module, function->inst))
            continue;
        if (halving->half == HALF_THAT_IMPORTS)
            import_function(module, function);
        else
            give_linkage(module, function->inst, function->inst->id, LinkageTypeExport);
    }
    if (halving->half == HALF_THAT_EXPORTS)
        rename_entry_points(module);
    halving->words = ir_write(module, &halving->context->arena);
}

Sample half_of(const Trial *trial, Half half)
{
    Halving halving = {trial->flags.arena->context, trial, half};

    context_protect(halving.context, make_half, &halving);

    size_t size = halving.words.count * sizeof(uint32_t);
    return (Sample){arena_extend(trial->flags.arena, halving.words.items, size, 2 * size), size,
                    2 * size};
}
