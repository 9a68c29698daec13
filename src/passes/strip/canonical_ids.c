/* Numbers ids by hashes of what they stand for, so that like things have like numbers in all
 * modules, and an archive of many compresses better.
 *
 *     %7 = OpLoad %2 %5               %0x2300 = OpLoad %0x9A %0x0700
 *     %8 = OpLoad %2 %6         =>    %0x2301 = OpLoad %0x9A %0x0701
 *     %9 = OpFAdd %2 %7 %8            %0x1400 = OpFAdd %0x9A %0x2300 %0x2301
 *
 * A type's number is one byte, from its contents. Any other id has a high byte from its opcode and
 * type, and a low byte that counts those like it. So a new instruction renumbers few others, and a
 * number holds little that a compressor cannot predict.
 *
 * For variants of one source, each global is hashed by its contents, and hashes get more room.
 * That costs each module more, and gains more where they share most of their declarations. */
#include "passes/passes.h"
#include "passes/strip/plan.h"

/* The numbers that hashes choose from. Those beyond take the overflow. */
enum { RUN = 256, GLOBAL_RUNS = 15, CODE_RUNS = 64, VARIANT_NUMBERS = 1 << 14 };
enum { HASHED_NUMBERS = RUN * (1 + GLOBAL_RUNS + CODE_RUNS) };

typedef struct {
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

static uint32_t hash_kind(const Module *module, const uint32_t *hashes, const Inst *inst)
{
    Id type = ir_def(module, inst->type->id)->id; /* 0 if nothing defines it */

    return hash_word(hash_word(1, inst->opcode), hashes[type]);
}

static uint32_t hash_contents(const Module *module, const uint32_t *hashes, const Inst *inst)
{
    uint32_t hash = hash_kind(module, hashes, inst);

    for (uint32_t i = 0; !inst->block && i < inst->count; i++)
        hash = hash_word(hash, kind_is_id(inst->kinds[i]) ? hashes[ir_operand(module, inst, i)->id]
                                                          : inst->words[i]);
    return hash;
}

static uint32_t one_of(uint32_t count, uint32_t hash)
{
    return (uint32_t)((uint64_t)hash * count >> 32);
}

static uint32_t wanted_number(const Module *module, const uint32_t *hashes, const Inst *inst)
{
    uint32_t kind = hash_kind(module, hashes, inst);

    if (opcode_is(inst->opcode, FAMILY_TYPE))
        return 1 + one_of(RUN - 1, hashes[inst->id]);
    return RUN *
           (1 + (inst->block ? GLOBAL_RUNS + one_of(CODE_RUNS, kind) : one_of(GLOBAL_RUNS, kind)));
}

bool accepts_variants(const char *argument)
{
    return strcmp(argument, "variants") == 0;
}

void pass_canonicalize_ids(Module *module, const PassOptions *options)
{
    Arena *scratch = &module->scratch;
    const StripPlan plan = plan_strip(module, options->keep, BAGGAGE_ALL);
    uint32_t *hashes = ARENA_ARRAY(scratch, uint32_t, module->id_limit);
    Numbering numbering = {ARENA_ARRAY(scratch, uint32_t, module->id_limit),
                           ARENA_ARRAY(scratch, uint32_t, HASHED_NUMBERS + module->id_limit + 1),
                           1};

    ir_for_each_inst (inst, module) {
        if (!inst->id || strip_removes(&plan, inst))
            continue;
        hashes[inst->id] = hash_contents(module, hashes, inst);
        assign(&numbering, inst->id,
               options->argument ? 1 + one_of(VARIANT_NUMBERS, hashes[inst->id])
                                 : wanted_number(module, hashes, inst));
    }

    /* Baggage comes last, so that it displaces nothing that ships. */
    vec_for_each (inst, &plan.doomed)
        if (inst->id)
            assign(&numbering, inst->id, numbering.bound);
    ir_set_written_ids(module, numbering.numbers, numbering.bound);
}
