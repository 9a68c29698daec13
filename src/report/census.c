/* Sorts a module's bytes by purpose, and draws the chart of --stats. */
#include "report/census.h"

#include "ir/keep.h"

enum { BAR_WIDTH = 40 };

/* Debug info holds the shader's text in strings like any other. */
static Bitset find_source_texts(Module *module)
{
    Bitset texts = bitset_create(&module->scratch, module->id_limit);

    ir_for_each_in_section (inst, module, SECTION_GLOBALS) {
        if (ir_is_debug_inst(inst, DebugSource))
            bitset_add(&texts, ir_word(inst, DEBUG_SOURCE_TEXT));
        if (ir_is_debug_inst(inst, DebugSourceContinued))
            bitset_add(&texts, ir_word(inst, DEBUG_SOURCE_CONTINUED_TEXT));
    }
    return texts;
}

static Part part_of(const Inst *inst, const Bitset *source_texts)
{
    unsigned baggage = ir_baggage(&(Keep){0}, inst);

    if (inst->opcode == OpString)
        return bitset_has(source_texts, inst->id) ? PART_SOURCE : PART_DEBUG_INFO;
    if (inst->section == SECTION_SOURCES || inst->section == SECTION_PROCESSES)
        return PART_SOURCE;
    if (inst->section == SECTION_NAMES)
        return PART_NAMES;
    if (baggage)
        return baggage == BAGGAGE_REFLECTION ? PART_REFLECTION : PART_DEBUG_INFO;
    return inst->section >= SECTION_FUNCTIONS ? PART_CODE : PART_DECLARATIONS;
}

Census census_take(Module *module)
{
    Arena *arena = &module->context->arena;
    Bitset source_texts = find_source_texts(module);
    Census census = {.bytes[PART_DECLARATIONS] = SPIRV_HEADER_WORDS * sizeof(uint32_t)};

    ir_for_each_inst (inst, module) {
        census.bytes[part_of(inst, &source_texts)] += ir_word_count(inst) * sizeof(uint32_t);
        if (inst->opcode == OpCapability)
            vec_push(arena, &census.capabilities, ir_word(inst, CAPABILITY_CAPABILITY));
        if (inst->opcode == OpExtension)
            vec_push(arena, &census.extensions,
                     arena_printf(arena, "%s", ir_string(inst, EXTENSION_NAME)));
    }
    for (Part part = 0; part < PART_COUNT; part++)
        census.total += census.bytes[part];
    return census;
}

/* Rounded up, so that no part that is there looks absent. */
static size_t bar_length(size_t bytes, size_t largest)
{
    return (size_t)(((uint64_t)bytes * BAR_WIDTH + largest - 1) / largest);
}

void census_append_chart(Text *text, const Census *before, const Census *after)
{
    static const char names[PART_COUNT][16] = {"code",   "declarations", "names",
                                               "source", "debug info",   "reflection"};
    size_t largest = 1;

    for (Part part = 0; part < PART_COUNT; part++)
        largest = MAX(largest, MAX(before->bytes[part], after->bytes[part]));
    text_printf(text, "  %-12s %9s %9s\n", "bytes", "before", "after");
    for (Part part = 0; part < PART_COUNT; part++) {
        size_t solid = bar_length(after->bytes[part], largest);
        size_t length = MAX(solid, bar_length(before->bytes[part], largest));
        text_printf(text, "  %-12s %9zu %9zu%s", names[part], before->bytes[part],
                    after->bytes[part], length ? "  " : "");
        for (size_t i = 0; i < length; i++)
            text_append_char(text, i < solid ? '#' : '.');
        text_append_char(text, '\n');
    }
}

static bool is_same_string(const void *string, const void *wanted)
{
    return strcmp(string, wanted) == 0;
}

/* Returns whether the name is new to the set. */
static bool add_name(Arena *arena, HashSet *names, const char *name)
{
    uint32_t hash = hash_bytes(name, strlen(name));
    bool is_new = !hash_set_find(names, hash, is_same_string, name);

    if (is_new)
        hash_set_add(arena, names, hash, (char *)name);
    return is_new;
}

void census_append_released(Text *text, const Census *before, Module *module)
{
    Arena *arena = &module->scratch;
    HashSet left_out = {0}; /* what is still declared, and what is already listed */

    ir_for_each_in_section (inst, module, SECTION_EXTENSIONS)
        add_name(arena, &left_out, ir_string(inst, EXTENSION_NAME));
    vec_for_each (name, &before->extensions) {
        if (!add_name(arena, &left_out, name))
            continue;
        text_append(text, "  no longer needs the extension ");
        text_append_printable(text, name, strlen(name));
        text_append_char(text, '\n');
    }
    vec_for_each (capability, &before->capabilities) {
        const char *name = enumerant_name(KindCapability, capability);
        if (!ir_has_capability(module, capability) && add_name(arena, &left_out, name))
            text_printf(text, "  no longer needs the capability %s\n", name);
    }
}
