/* Finds types and constants by their contents, so that passes never declare one twice.
 *
 * Entries are only ever added. One whose instruction has since been changed, decorated or erased
 * simply no longer matches. */
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/internal.h"
#include "ir/types.h"

typedef struct {
    Module *module;
    Opcode opcode;
    const Inst *type;
    Words operands;
} Contents;

static uint32_t hash_contents(const Contents *contents)
{
    return hash_words(hash_word(contents->opcode, contents->type->id), contents->operands.items,
                      contents->operands.count);
}

/* The other types may be declared only once, so a decoration cannot make a new one of them. */
static bool decorations_distinguish(Opcode opcode)
{
    return !opcode_is(opcode, FAMILY_TYPE) || opcode == OpTypeStruct || opcode == OpTypeArray ||
           opcode == OpTypeRuntimeArray || opcode == OpTypePointer ||
           opcode == OpTypeUntypedPointerKHR;
}

static bool is_shareable(Module *module, const Inst *global)
{
    return !decorations_distinguish(global->opcode) || !ir_is_decorated(module, global);
}

static bool matches(const void *object, const void *wanted)
{
    const Inst *inst = object;
    const Contents *contents = wanted;
    Words operands = contents->operands;

    return inst->opcode == contents->opcode && inst->type == contents->type &&
           inst->count == operands.count && !ir_is_erased(inst) &&
           (!operands.count ||
            memcmp(inst->words, operands.items, operands.count * sizeof(uint32_t)) == 0) &&
           is_shareable(contents->module, inst);
}

void ir_index_global(Module *module, Inst *global)
{
    bool is_internable =
        global->opcode == OpUndef || (opcode_is(global->opcode, FAMILY_TYPE | FAMILY_CONSTANT) &&
                                      !opcode_is(global->opcode, FAMILY_SPEC_CONSTANT));

    if (!module->interned || !is_internable || !is_shareable(module, global))
        return;
    const Contents contents = {module, global->opcode, global->type, ir_words(global)};
    void **first =
        hash_set_at(&module->arena, module->interned, hash_contents(&contents), matches, &contents);
    if (!*first)
        *first = global;
}

Inst *ir_intern(Module *module, Opcode opcode, Inst *type, Words operands)
{
    const Contents contents = {module, opcode, type ? type : &module->none, operands};

    if (!module->interned) {
        module->interned = ARENA_NEW(&module->arena, HashSet);
        ir_for_each_in_section (global, module, SECTION_GLOBALS)
            ir_index_global(module, global);
    }
    Inst *found = hash_set_find(module->interned, hash_contents(&contents), matches, &contents);
    if (found)
        return found;
    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    return ir_emit(&cursor, opcode, type, operands);
}
