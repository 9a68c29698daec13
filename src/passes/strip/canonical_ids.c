/* Numbers each id by a hash of what it stands for, so that like things have like numbers in all
 * modules, and an archive of many compresses better.
 *
 * A global is hashed by its contents, and a value in a function by its opcode and type alone. Equal
 * hashes take consecutive numbers. That compresses better than hashing operands or neighbours too,
 * because it leaves fewer distinct words. */
#include "passes/passes.h"

/* The numbers that hashes choose from. Those beyond take the overflow. */
enum { HASHED_NUMBERS = 1 << 14 };

typedef struct {
    uint32_t *hashes;  /* by id */
    uint32_t *numbers; /* by id */
    uint32_t *skips;   /* by number: 0 if it is free, or else a later one to try */
    uint32_t bound;
} Numbering;

/* Halves the path on the way, so that long runs of taken numbers cost nothing. */
static uint32_t first_free_from(uint32_t *skips, uint32_t number)
{
    for (; skips[number]; number = skips[number])
        if (skips[skips[number]])
            skips[number] = skips[skips[number]];
    return number;
}

static void assign(Numbering *numbering, Id id, uint32_t wanted)
{
    uint32_t number = first_free_from(numbering->skips, wanted);

    numbering->skips[number] = number + 1;
    numbering->numbers[id] = number;
    numbering->bound = MAX(numbering->bound, number + 1);
}

static uint32_t hash_of(const Module *module, const uint32_t *hashes, const Inst *inst)
{
    Id type = ir_def(module, inst->type->id)->id; /* 0 if nothing defines it */
    uint32_t hash = hash_word(hash_word(1, inst->opcode), hashes[type]);

    for (uint32_t i = 0; !inst->block && i < inst->count; i++)
        hash = hash_word(hash, kind_is_id(inst->kinds[i]) ? hashes[ir_operand(module, inst, i)->id]
                                                          : inst->words[i]);
    return hash;
}

static bool is_strippable(const Inst *inst)
{
    return inst->opcode == OpString || ext_set_is_debug_info(inst->ext_set) ||
           ext_set_is_non_semantic(inst->ext_set);
}

void pass_canonicalize_ids(Module *module, const PassOptions *options)
{
    Arena *scratch = &module->scratch;
    Numbering numbering = {ARENA_ARRAY(scratch, uint32_t, module->id_limit),
                           ARENA_ARRAY(scratch, uint32_t, module->id_limit),
                           ARENA_ARRAY(scratch, uint32_t, HASHED_NUMBERS + module->id_limit + 1),
                           1};

    (void)options;
    ir_for_each_inst (inst, module) {
        if (!inst->id || is_strippable(inst))
            continue;
        uint32_t hash = numbering.hashes[inst->id] = hash_of(module, numbering.hashes, inst);
        assign(&numbering, inst->id, 1 + (uint32_t)((uint64_t)hash * HASHED_NUMBERS >> 32));
    }

    /* These come last, so that they displace nothing that ships. */
    ir_for_each_inst (inst, module)
        if (inst->id && is_strippable(inst))
            assign(&numbering, inst->id, HASHED_NUMBERS + 1);
    ir_set_written_ids(module, numbering.numbers, numbering.bound);
}
