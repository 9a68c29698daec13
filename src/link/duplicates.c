/* Keeps one of each declaration that several inputs make.
 *
 * A global comes after what it refers to, so one walk in order finds duplicates of any depth.
 * Structs of different names stay apart, for reflection's sake, unless a symbol needs them to be
 * one type. */
#include "link/linker.h"

/* Structs that differ only behind a forward pointer share a hash, and there may be many. */
enum { MOST_ATTEMPTS = 8 };

typedef struct {
    Unifier *unifier;
    const Inst *inst;
    uint32_t *attempts;
} Wanted;

/* A text that goes on in the next instruction is more than this one shows. */
static bool is_continued(const Inst *inst)
{
    const Inst *next = ir_next(inst);

    return next->opcode == OpSourceContinued || ir_is_debug_inst(next, DebugSourceContinued) ||
           next->opcode == OpTypeStructContinuedINTEL ||
           next->opcode == OpConstantCompositeContinuedINTEL ||
           next->opcode == OpSpecConstantCompositeContinuedINTEL;
}

/* The debug info that belongs to no compilation unit. */
static bool is_shared_debug_info(const Inst *inst)
{
    switch (ir_word(inst, EXT_INST_INSTRUCTION)) {
    case DebugInfoNone:
    case DebugSource:
    case DebugTypeBasic:
    case DebugTypePointer:
    case DebugTypeQualifier:
    case DebugTypeArray:
    case DebugTypeVector:
    case DebugTypeMatrix:
    case DebugTypeFunction:
    case DebugOperation:
    case DebugExpression: return true;
    default: return false;
    }
}

static bool is_mergeable(const Inst *inst)
{
    if (is_continued(inst))
        return false;
    if (ir_is_debug_info(inst))
        return is_shared_debug_info(inst);
    switch (inst->opcode) {
    case OpCapability:
    case OpExtension:
    case OpExtInstImport:
    case OpMemoryModel:
    case OpSamplerImageAddressingModeNV:
    case OpString:
    case OpSource:
    case OpSourceExtension:
    case OpModuleProcessed:
    case OpUndef: return true;
    case OpConstantPipeStorage: return false;
    default: return inst->id && opcode_is(inst->opcode, FAMILY_TYPE | FAMILY_CONSTANT);
    }
}

/* Its own and its members', in any order. */
static uint32_t hash_names(Module *module, const Inst *structure)
{
    uint32_t sum = 0;

    ir_for_each_use (use, module, structure)
        if (use->user->section == SECTION_NAMES)
            sum += hash_words(0, use->user->words + NAME_NAME, use->user->count - NAME_NAME);
    return sum;
}

/* What is declared later has not found its equals yet, so it does not count. */
static uint32_t hash_declaration(Unifier *unifier, const Inst *inst)
{
    Module *module = unifier->module;
    uint32_t hash = hash_word(inst->opcode, unifier_find(unifier, inst->type->id));

    for (uint32_t i = 0; i < inst->count; i++) {
        if (!kind_is_id(inst->kinds[i]))
            hash = hash_word(hash, inst->words[i]);
        else if (!inst->id || inst->words[i] < inst->id)
            hash = hash_word(hash, unifier_find(unifier, inst->words[i]));
    }
    if (inst->opcode == OpTypeStruct)
        hash = hash_word(hash, hash_names(module, inst));
    return inst->id ? hash_word(hash, ir_hash_decorations(module, inst)) : hash;
}

static bool says_the_same(Unifier *unifier, const Inst *a, const Inst *b)
{
    if (a->opcode != b->opcode || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (kind_is_id(a->kinds[i])
                ? unifier_find(unifier, a->words[i]) != unifier_find(unifier, b->words[i])
                : a->words[i] != b->words[i])
            return false;
    }
    return true;
}

static bool is_same_or_hopeless(const void *object, const void *argument)
{
    const Wanted *wanted = argument;

    if (!wanted->inst->id)
        return says_the_same(wanted->unifier, object, wanted->inst);
    return unify(wanted->unifier, object, wanted->inst) || ++*wanted->attempts == MOST_ATTEMPTS;
}

void link_merge_duplicates(Linker *linker)
{
    Module *module = linker->module;
    HashSet seen = {0};

    ir_for_each_inst (inst, module) {
        if (inst->section == SECTION_FUNCTIONS)
            break;
        if (!is_mergeable(inst))
            continue;

        uint32_t hash = hash_declaration(&linker->unifier, inst), attempts = 0;
        if (!hash_set_find(&seen, hash, is_same_or_hopeless,
                           &(Wanted){&linker->unifier, inst, &attempts}))
            hash_set_add(&module->scratch, &seen, hash, inst);
        else if (!inst->id)
            ir_erase(module, inst);
    }
    unifier_apply(&linker->unifier);
}
