/* Makes one module that has all the instructions of the inputs, each input with ids of its own.
 * They are written out, cut into sections, and read back interleaved. */
#include "ir/binary.h"
#include "link/linker.h"

/* The sections, but all functions without a body must come before any that has one. */
enum {
    PART_DECLARATIONS = SECTION_FUNCTIONS,
    PART_DEFINITIONS,
    PART_GRAPHS,
    PART_COUNT,
};

typedef struct {
    const uint32_t *words;
    size_t starts[PART_COUNT + 1];
    bool has_global_lines;
} Cuts;

static bool is_line_marker(const Inst *inst)
{
    return inst->opcode == OpLine || inst->opcode == OpNoLine;
}

/* Or an earlier one, for what goes with the instructions before it. */
static unsigned part_of(const Inst *inst)
{
    if (inst->opcode == OpFunction)
        return ir_function_of(inst)->first_block ? PART_DEFINITIONS : PART_DECLARATIONS;
    return inst->section == SECTION_GRAPHS ? PART_GRAPHS : inst->section;
}

static Cuts cut(Module *module, Arena *arena)
{
    Words words = ir_write(module, arena);
    Cuts cuts = {words.items};
    size_t offset = SPIRV_HEADER_WORDS;
    size_t start = offset; /* of the markers that describe the instruction at the offset */
    unsigned started = 0;

    ir_for_each_inst (inst, module) {
        offset += ir_word_count(inst);
        if (is_line_marker(inst) && started > SECTION_GLOBALS)
            cuts.has_global_lines |= inst->section == SECTION_GLOBALS;
        else
            while (started <= part_of(inst))
                cuts.starts[started++] = start;
        if (!is_line_marker(inst))
            start = offset;
    }
    while (started <= PART_COUNT)
        cuts.starts[started++] = words.count;
    return cuts;
}

Id link_renumber(Module *module, Id next)
{
    uint32_t *numbers = ARENA_ARRAY(&module->scratch, uint32_t, module->id_limit);

    ir_for_each_inst (inst, module)
        if (inst->id)
            numbers[inst->id] = next++;
    ir_set_written_ids(module, numbers, next);
    return next;
}

static void append_part(Arena *arena, WordVec *words, const Cuts *cuts, unsigned part)
{
    Words run = {cuts->words + cuts->starts[part],
                 (uint32_t)(cuts->starts[part + 1] - cuts->starts[part])};

    vec_append(arena, words, &run);

    /* A line would otherwise hold on into the next input. */
    if (part == SECTION_GLOBALS && cuts->has_global_lines)
        vec_push(arena, words, 1U << 16 | OpNoLine);
}

void link_join(Linker *linker)
{
    Arena arena = arena_create(linker->context);
    Cuts *cuts = ARENA_ARRAY(&arena, Cuts, linker->units.count);
    const Module *first = linker->units.items[0]->module;
    uint32_t version = first->version, generator = first->generator;
    Id bound = 1;

    vec_for_each (unit, &linker->units) {
        unit->first_id = bound;
        bound = link_renumber(unit->module, bound);
        unit->module->is_byte_swapped = false;
        cuts[unit_index] = cut(unit->module, &arena);
        ir_module_destroy(unit->module);
        unit->module = NULL;
    }

    const Words header = WORDS(SPIRV_MAGIC, version, generator, bound, 0);
    WordVec words = {0};
    vec_append(&arena, &words, &header);
    for (unsigned part = 0; part < PART_COUNT; part++)
        for (uint32_t i = 0; i < linker->units.count; i++)
            append_part(&arena, &words, &cuts[i], part);
    linker->module = ir_read(linker->context, words.items, words.count);
    linker->unifier = unifier_create(linker->module);
    arena_clear(&arena);
}
