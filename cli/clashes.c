/* A batch may have millions of files, so clashes are found by sorting hashes. Only where two are
 * equal are the things themselves looked up again. */
#include "clashes.h"

#include <stdlib.h>

#include "base/array_name.h"
#include "files.h"
#include "outputs.h"
#include "places.h"

/* Roles below these are indexes among an input's destinations. */
enum { ROLE_INPUT = MOST_DESTINATIONS, ROLE_LIST_OR_CONFIG };

/* One use of a file or of a name. */
typedef struct {
    uint32_t hash;
    uint32_t index : 29, role : 3;
} Claim;

typedef struct {
    const Command *command;
    const Inputs *inputs;
    Arena *scratch;
    Claim *claims;
    size_t count;

    Atlas atlas;
    HashSet linked_files; /* of LinkedFile */
} Survey;

/* A file that is read, and has other names. */
typedef struct {
    OsFileId id;
    Claim claim;
} LinkedFile;

static int compare_claims(const void *left, const void *right)
{
    const Claim *a = left, *b = right;

    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return a->role != b->role ? (int)a->role - (int)b->role : (int)a->index - (int)b->index;
}

/* Shows the judge each pair with one hash, until it returns true for the pair's first. */
static void judge_pairs(Survey *survey, bool (*judge)(Survey *survey, Claim first, Claim second))
{
    const Claim *claims = survey->claims;

    qsort(survey->claims, survey->count, sizeof(Claim), compare_claims);
    for (size_t i = 0; i < survey->count; i++) {
        ArenaMark mark = arena_mark(survey->scratch);
        for (size_t j = i + 1; j < survey->count && claims[j].hash == claims[i].hash; j++)
            if (judge(survey, claims[i], claims[j]))
                break;
        arena_rewind(survey->scratch, mark);
    }
}

static Input *input_of(const Survey *survey, Claim claim)
{
    return survey->inputs->items[claim.index];
}

static const char *input_path_of(const Survey *survey, Claim claim)
{
    return input_path(survey->scratch, input_of(survey, claim));
}

/* Files */

static bool is_output(Claim claim)
{
    return claim.role < ROLE_INPUT;
}

static Destination destination_of(const Survey *survey, Claim claim)
{
    return destinations_of(survey->scratch, survey->command, input_of(survey, claim))
        .items[claim.role];
}

static const char *path_of(const Survey *survey, Claim claim)
{
    if (is_output(claim))
        return destination_of(survey, claim).path;
    return claim.role == ROLE_INPUT ? input_path_of(survey, claim)
                                    : survey->command->lists_and_configs.items[claim.index];
}

static Place place_of(Survey *survey, Claim claim)
{
    return find_place(&survey->atlas, survey->scratch, path_of(survey, claim),
                      is_output(claim) ? OS_STANDARD_OUTPUT : OS_STANDARD_INPUT);
}

static _Noreturn void refuse_clash(const Survey *survey, Claim output, Claim other)
{
    const Command *command = survey->command;
    const char *path = path_of(survey, output);

    if (other.role == ROLE_LIST_OR_CONFIG)
        command_refuse(command, "'%s' would replace '%s', which this command reads", path,
                       path_of(survey, other));
    if (other.index == output.index && is_output(other))
        command_refuse(command, "two outputs would be written to '%s'", path);
    if (other.index == output.index)
        command_refuse(command, "'%s' is the input, which only its own module may replace", path);
    if (is_output(other))
        command_refuse(command, "'%s' and '%s' would both be written to '%s'",
                       input_path_of(survey, output), input_path_of(survey, other), path);
    command_refuse(command, "the output of '%s' would replace the input '%s'",
                   input_path_of(survey, output), input_path_of(survey, other));
}

static bool is_own_module(const Survey *survey, Claim output, Claim other)
{
    return other.role == ROLE_INPUT && other.index == output.index &&
           destination_of(survey, output).kind == SPVSLIM_OUTPUT_MAIN;
}

static bool judge_files(Survey *survey, Claim first, Claim second)
{
    if (!is_output(first))
        return true;

    Place a = place_of(survey, first), b = place_of(survey, second);
    if (!is_same_place(&a, &b))
        return false;
    if (!is_own_module(survey, first, second))
        refuse_clash(survey, first, second);
    input_of(survey, first)->is_replaced = true;
    return false;
}

static bool has_id(const void *file, const void *id)
{
    return os_is_same_id(((const LinkedFile *)file)->id, *(const OsFileId *)id);
}

static const LinkedFile *find_linked_file(const Survey *survey, OsFileId id)
{
    return hash_set_find(&survey->linked_files, hash_file_id(id), has_id, &id);
}

static void claim_for_reading(Survey *survey, Claim claim)
{
    Place place = place_of(survey, claim);
    OsFileId id = place.status.id;
    Arena *arena = &survey->atlas.arena;

    claim.hash = hash_place(&place);
    if (place.status.kind == OS_FILE)
        survey->claims[survey->count++] = claim;
    if (place.status.has_hard_links && !find_linked_file(survey, id))
        hash_set_add(arena, &survey->linked_files, hash_file_id(id),
                     arena_copy(arena, &(LinkedFile){id, claim}, sizeof(LinkedFile)));
}

/* Trees that were deduplicated with hard links can be worked on in place, name by name. */
static void check_hard_link(Survey *survey, Claim output)
{
    OsStatus status = place_of(survey, output).status;
    const LinkedFile *file = status.has_hard_links ? find_linked_file(survey, status.id) : NULL;
    Claim own = {.index = output.index, .role = ROLE_INPUT};

    if (file && !(is_own_module(survey, output, own) &&
                  os_is_same_id(place_of(survey, own).status.id, status.id)))
        refuse_clash(survey, output, file->claim);
}

/* Returns whether any of them would replace a file. A device, such as /dev/null, takes any number.
 */
static bool claim_outputs(Survey *survey, uint32_t index)
{
    Destinations destinations =
        destinations_of(survey->scratch, survey->command, survey->inputs->items[index]);
    bool replaces = false;

    for (uint32_t role = 0; role < destinations.count; role++) {
        const char *path = destinations.items[role].path;
        Place place = find_place(&survey->atlas, survey->scratch, path, OS_STANDARD_OUTPUT);
        if (place.status.kind != OS_DEVICE || is_standard_stream(path))
            survey->claims[survey->count++] = (Claim){hash_place(&place), index, role};
        replaces |= place.status.kind == OS_FILE;
    }
    return replaces;
}

void check_files_clash(const Command *command, const Inputs *inputs)
{
    Arena scratch = arena_create(command->arena->context);
    Survey survey = {command, inputs, &scratch, .atlas = {arena_create(scratch.context)}};
    size_t most =
        (MOST_DESTINATIONS + 1) * (size_t)inputs->count + command->lists_and_configs.count;
    bool replaces = false;

    survey.claims = arena_allocate(&survey.atlas.arena, most * sizeof(Claim));
    for (uint32_t i = 0; i < inputs->count; arena_clear(&scratch), i++)
        replaces |= claim_outputs(&survey, i);

    /* What is read exists, so new files cannot clash with it. */
    size_t output_count = survey.count;
    for (uint32_t i = 0; replaces && i < inputs->count; arena_clear(&scratch), i++)
        claim_for_reading(&survey, (Claim){.index = i, .role = ROLE_INPUT});
    for (uint32_t i = 0; replaces && i < command->lists_and_configs.count; i++)
        claim_for_reading(&survey, (Claim){.index = i, .role = ROLE_LIST_OR_CONFIG});
    for (size_t i = 0; survey.linked_files.by_hash.count && i < output_count;
         arena_clear(&scratch), i++)
        check_hard_link(&survey, survey.claims[i]);
    judge_pairs(&survey, judge_files);
    arena_clear(&survey.atlas.arena);
}

/* Names of arrays */

static const char *array_name_for(const Survey *survey, Claim claim)
{
    return array_name_of(survey->scratch, survey->command, input_of(survey, claim));
}

static bool mark_namesakes(Survey *survey, Claim first, Claim second)
{
    Input *a = input_of(survey, first), *b = input_of(survey, second);
    const char *pattern = survey->command->embed;

    if (strcmp(array_name(survey->scratch, pattern, a->name),
               array_name(survey->scratch, pattern, b->name)) != 0)
        return false;
    a->has_namesake = b->has_namesake = true;
    return true;
}

static bool refuse_namesakes(Survey *survey, Claim first, Claim second)
{
    const char *name = array_name_for(survey, first);

    if (strcmp(name, array_name_for(survey, second)) == 0)
        command_refuse(survey->command, "'%s' and '%s' would both be embedded as %s; rename one",
                       input_path_of(survey, first), input_path_of(survey, second), name);
    return false;
}

static void judge_names(Survey *survey, bool (*judge)(Survey *survey, Claim first, Claim second))
{
    for (uint32_t i = 0; i < survey->count; arena_clear(survey->scratch), i++) {
        const char *name = array_name_for(survey, (Claim){.index = i});
        survey->claims[i] = (Claim){hash_bytes(name, strlen(name)), i};
    }
    judge_pairs(survey, judge);
}

void separate_array_names(const Command *command, const Inputs *inputs)
{
    Arena scratch = arena_create(command->arena->context);
    Survey survey = {command, inputs, &scratch, ARENA_ARRAY(command->arena, Claim, inputs->count),
                     inputs->count};

    judge_names(&survey, mark_namesakes);
    judge_names(&survey, refuse_namesakes);
}
