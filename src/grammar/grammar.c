#include "grammar/grammar.h"

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

/* One way to write something in assembly. Runs of these are sorted by name. */
typedef struct {
    uint32_t name, value;
} Spelling;

typedef struct {
    uint32_t import_name; /* a final dot stands for any version number */
    Span instructions, spellings;
} ExtSetInfo;

#include "grammar/generated/tables.inc"

_Static_assert(COUNT_OF(ext_sets) <= 32, "an instruction keeps its set in five bits");

const uint32_t grammar_requirement_count = COUNT_OF(grammar_requirements);

const EnumerantInfo *enumerant_search(OperandKind kind, uint32_t value)
{
    const EnumerantInfo *rows = &grammar_enumerants[grammar_kinds[kind].enumerants.first];
    uint32_t count = grammar_kinds[kind].enumerants.count;

    while (count > 1) {
        uint32_t half = count / 2;
        rows += rows[half].value <= value ? half : 0;
        count -= half;
    }
    return count && rows->value == value ? rows : NULL;
}

static int compare_number(const void *number, const void *row)
{
    uint32_t wanted = *(const uint32_t *)number;
    uint32_t found = ((const InstructionInfo *)row)->number;

    return (wanted > found) - (wanted < found);
}

const InstructionInfo *ext_inst_info(ExtSet set, uint32_t number)
{
    const InstructionInfo *rows = &ext_instructions[ext_sets[set].instructions.first];
    uint32_t count = ext_sets[set].instructions.count;
    uint32_t guess = number - rows->number; /* right up to the first gap in the numbers */

    if (guess < count && rows[guess].number == number)
        return &rows[guess];
    return bsearch(&number, rows, count, sizeof *rows, compare_number);
}

const char *opcode_name(uint32_t opcode)
{
    return opcode_is_known(opcode) ? grammar_string(opcode_info(opcode)->name) : "?";
}

const char *kind_name(OperandKind kind)
{
    return grammar_string(grammar_kinds[kind].name);
}

const char *enumerant_name(OperandKind kind, uint32_t value)
{
    const EnumerantInfo *info = enumerant_info(kind, value);

    return info ? grammar_string(info->name) : "?";
}

const char *extension_name(Extension extension)
{
    return grammar_string(extensions[extension].name);
}

const char *generator_name(uint32_t tool)
{
    return tool < COUNT_OF(generators) && generators[tool] ? grammar_string(generators[tool])
                                                           : NULL;
}

static int compare_name(const void *name, const void *row)
{
    return strcmp(name, grammar_string(((const Spelling *)row)->name));
}

static bool find_spelling(const Spelling *table, Span rows, const char *name, uint32_t *value)
{
    const Spelling *found =
        bsearch(name, &table[rows.first], rows.count, sizeof(Spelling), compare_name);

    if (found)
        *value = found->value;
    return found != NULL;
}

bool opcode_by_name(const char *name, uint32_t *opcode)
{
    return find_spelling(spellings, opcode_spellings, name, opcode);
}

bool enumerant_by_name(OperandKind kind, const char *name, uint32_t *value)
{
    return find_spelling(spellings, grammar_kinds[kind].spellings, name, value);
}

bool ext_inst_by_name(ExtSet set, const char *name, uint32_t *number)
{
    return find_spelling(spellings, ext_sets[set].spellings, name, number);
}

bool extension_by_name(const char *name, uint32_t *extension)
{
    return find_spelling(extensions, (Span){0, EXTENSION_COUNT}, name, extension);
}

static bool import_name_matches(const char *name, const char *pattern)
{
    size_t length = strlen(pattern);

    return strncmp(name, pattern, pattern[length - 1] == '.' ? length : length + 1) == 0;
}

ExtSet ext_set_by_name(const char *name)
{
    for (size_t set = ExtSetGlsl; set < COUNT_OF(ext_sets); set++)
        if (import_name_matches(name, grammar_string(ext_sets[set].import_name)))
            return (ExtSet)set;
    return import_name_matches(name, "NonSemantic.") ? ExtSetUnknownNonSemantic : ExtSetUnknown;
}
