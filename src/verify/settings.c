#include "verify/settings.h"

#include <float.h>
#include <inttypes.h>

#include "ir/number.h"

/* After the name come the numbers of the place, and then an offset or a component. */
typedef struct {
    const char *name;
    Place place;
    uint32_t numbers;
} Spelling;

static const Spelling spellings[] = {
    {"spec", {.naming = NAMED_BY_SPEC_ID}, 1},
    {"push", {StorageClassPushConstant, NAMED_BY_STORAGE}, 0},
    {"binding", {StorageClassStorageBuffer, NAMED_BY_BINDING}, 2},
    {"location", {StorageClassInput, NAMED_BY_LOCATION}, 1},
};

static const Spelling built_in_spelling = {NULL, {StorageClassInput, NAMED_BY_BUILT_IN}, 0};

/* Each of these moves the cursor over what it has read. */

static const Spelling *parse_name(Arena *arena, const char **cursor, Place *place)
{
    int length = (int)strcspn(*cursor, ":=,");
    const char *name = arena_printf(arena, "%.*s", length, *cursor);

    *cursor += length;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(name, spellings[i].name) == 0) {
            *place = spellings[i].place;
            return &spellings[i];
        }
    }
    *place = built_in_spelling.place;
    return enumerant_by_name(KindBuiltIn, name, &place->first) ? &built_in_spelling : NULL;
}

static bool parse_index(Arena *arena, const char **cursor, uint32_t *index)
{
    if (**cursor != ':')
        return false;
    size_t length = strcspn(++*cursor, ":=,");
    uint64_t bits = 0;
    bool is_number = number_parse(arena, FORMAT_UINT32, *cursor, length, &bits) == PARSE_OK;

    *index = (uint32_t)bits;
    *cursor += length;
    return is_number;
}

static bool parse_value(Arena *arena, const char **cursor, double *number)
{
    if (**cursor != '=')
        return false;
    const char *start = ++*cursor;
    size_t length = strcspn(start, ",");
    uint64_t bits = 0;

    *cursor += length;
    if (number_parse(arena, (NumberFormat){NUMBER_SIGNED, 64}, start, length, &bits) == PARSE_OK)
        *number = (double)(int64_t)bits;
    else if (number_parse(arena, FORMAT_FLOAT64, start, length, &bits) == PARSE_OK)
        memcpy(number, &bits, sizeof *number);
    else
        return false;
    return true;
}

static bool parse_setting(Arena *arena, const char **cursor, Setting *setting)
{
    Place *place = &setting->address.place;
    const Spelling *spelling = parse_name(arena, cursor, place);
    uint32_t offset = 0;

    if (!spelling || (spelling->numbers > 0 && !parse_index(arena, cursor, &place->first)) ||
        (spelling->numbers > 1 && !parse_index(arena, cursor, &place->second)))
        return false;
    if (place->naming == NAMED_BY_SPEC_ID)
        return parse_value(arena, cursor, &setting->number);
    bool has_offset = **cursor == ':';
    if (has_offset && !parse_index(arena, cursor, &offset))
        return false;
    setting->address.offset = has_offset ? offset : EVERY_OFFSET;
    return parse_value(arena, cursor, &setting->number);
}

bool settings_parse(Arena *arena, const char *text, Settings *settings)
{
    uint32_t count = settings->count;

    do {
        Setting setting = {0};
        if (!parse_setting(arena, &text, &setting)) {
            settings->count = count;
            return false;
        }
        vec_push(arena, settings, setting);
    } while (*text++);
    return true;
}

static const Spelling *spelling_of(const Address *address)
{
    Place place = address->place;

    for (size_t i = 0; i < COUNT_OF(spellings) && !address->element; i++)
        if (place.storage == spellings[i].place.storage &&
            place.naming == spellings[i].place.naming)
            return &spellings[i];
    return place.naming == NAMED_BY_BUILT_IN && !address->element ? &built_in_spelling : NULL;
}

const char *settings_spell(Arena *arena, const Settings *settings)
{
    Text text = text_create(arena);

    vec_for_each (setting, settings) {
        const Spelling *spelling = spelling_of(&setting.address);
        Place place = setting.address.place;
        if (!spelling)
            continue;
        text_printf(&text, "%s%s", text.length ? "," : "",
                    spelling->name ? spelling->name : enumerant_name(KindBuiltIn, place.first));
        for (uint32_t i = 0; i < spelling->numbers; i++)
            text_printf(&text, ":%u", i ? place.second : place.first);
        if (setting.address.offset != EVERY_OFFSET && place.naming != NAMED_BY_SPEC_ID)
            text_printf(&text, ":%" PRIu64, setting.address.offset);
        text_append_char(&text, '=');
        text_append_real(&text, setting.number, DBL_DECIMAL_DIG);
    }
    return text.chars;
}

Settings settings_with(Arena *arena, const Settings *settings, Setting setting)
{
    Settings copy = {arena_allocate(arena, (settings->count + 1) * sizeof setting)};

    vec_for_each (old, settings)
        if (memcmp(&old.address, &setting.address, sizeof old.address) != 0)
            copy.items[copy.count++] = old;
    copy.items[copy.count++] = setting;
    copy.capacity = copy.count;
    return copy;
}
