/* Reads the arguments and -Oconfig files. The flags that belong to the programs are a table. */
#include "command.h"

#include <stdlib.h>

#include "base/spelling.h"
#include "base/text.h"
#include "files.h"

enum { MOST_JOBS = 1024 };

/* Arguments from the command line, or from an -Oconfig file. */
typedef struct {
    Command *command;
    char **next; /* ends with null */
    const char *config_path;
} Parser;

typedef struct {
    const char *name;
    unsigned tools;
    void (*apply)(Parser *parser, const char *value);
    const char *help;
    const char *value;
    bool value_is_optional;
} OwnFlag;

static void parse(Parser *parser);
static void apply_library_flag(Parser *parser, const char *argument);

static _Noreturn void refuse(const Parser *parser, const char *problem)
{
    if (parser->config_path)
        command_refuse(parser->command, "in '%s': %s", parser->config_path, problem);
    command_refuse(parser->command, "%s", problem);
}

static bool give_next_stage(const Command *command, SpvslimOptions *options)
{
    const File *file = &command->next_stage;

    return !file->path || spvslim_options_set_next_stage(options, file->path, file->data,
                                                         file->size) == SPVSLIM_OK;
}

static void set_output(Parser *parser, const char *value)
{
    if (parser->command->output)
        refuse(parser, "-o is given twice");
    parser->command->output = value;
}

static void set_out_dir(Parser *parser, const char *value)
{
    parser->command->out_dir = value;
}

static void set_reflect(Parser *parser, const char *value)
{
    parser->command->reflect = value ? value : "";
    apply_library_flag(parser, "--reflect");
}

static void set_debug_out(Parser *parser, const char *value)
{
    parser->command->debug_out = value;
    apply_library_flag(parser, "--debug-out");
}

static void set_embed(Parser *parser, const char *value)
{
    parser->command->embed = value ? value : "%";
    apply_library_flag(parser,
                       arena_printf(parser->command->arena, "--embed=%s", parser->command->embed));
}

static void set_next_stage(Parser *parser, const char *path)
{
    Command *command = parser->command;

    if (command->next_stage.path)
        refuse(parser, "--next-stage is given twice");
    if (is_standard_stream(path))
        refuse(parser, "--next-stage needs a file, not standard input");
    command->next_stage = read_file(command->arena, path);
    vec_push(command->arena, &command->lists_and_configs, path);
    if (!give_next_stage(command, command->options))
        refuse(parser, spvslim_options_error(command->options));
}

static void set_jobs(Parser *parser, const char *value)
{
    unsigned long jobs = strtoul(value, NULL, 10);

    if (jobs == 0 || value[strspn(value, "0123456789")])
        refuse(parser, arena_printf(parser->command->arena,
                                    "-j needs a number of threads above 0, not '%s'", value));
    parser->command->jobs = (unsigned)MIN(jobs, MOST_JOBS);
}

static void set_diagnostics(Parser *parser, const char *value)
{
    if (strcmp(value, "json") != 0 && strcmp(value, "text") != 0)
        refuse(parser, arena_printf(parser->command->arena,
                                    "--diagnostics is text or json, not '%s'", value));
    parser->command->wants_json = strcmp(value, "json") == 0;
}

static void write_only_changes(Parser *parser, const char *value)
{
    (void)value;
    parser->command->writes_only_changes = true;
}

static void ask_for_comparison(Parser *parser, const char *value)
{
    (void)value;
    parser->command->wants_comparison = true;
}

static void ask_for_help(Parser *parser, const char *value)
{
    (void)value;
    parser->command->wants_help = true;
}

static void ask_for_version(Parser *parser, const char *value)
{
    (void)value;
    parser->command->wants_version = true;
}

/* Cuts the next word off a line and removes its quotes. Null at the end or at a comment. */
static char *take_word(const Parser *parser, char **line)
{
    char *word = *line + strspn(*line, " \t");
    char *from = word, *to = word;
    bool is_quoted = false;

    if (!*word || *word == '#')
        return NULL;
    for (; *from && (is_quoted || !strchr(" \t", *from)); from++) {
        if (*from == '"')
            is_quoted = !is_quoted;
        else
            *to++ = *from;
    }
    if (is_quoted)
        refuse(parser, "a quotation mark is not closed");
    *line = from + (*from != '\0');
    *to = '\0';
    return word;
}

static void read_config(Parser *parser, const char *path)
{
    Arena *arena = parser->command->arena;
    Parser config = {parser->command, NULL, path};
    VEC(char *) words = {0};

    if (parser->config_path)
        refuse(parser, "one -Oconfig file cannot name another");
    char *text = read_text_file(arena, path);
    for (char *line; (line = take_line(&text));)
        for (char *word; (word = take_word(&config, &line));)
            vec_push(arena, &words, word);
    if (words.count == 0)
        refuse(&config, "there is no flag");
    vec_push(arena, &parser->command->lists_and_configs, path);
    vec_push(arena, &words, NULL);
    config.next = words.items;
    parse(&config);
}

enum {
    OPTIMIZER = 1 << SPVSLIM_OPTIMIZER,
    VALIDATOR = 1 << SPVSLIM_VALIDATOR,
    CONVERTERS = OPTIMIZER | 1 << SPVSLIM_DISASSEMBLER | 1 << SPVSLIM_ASSEMBLER,
    WRITERS = CONVERTERS | 1 << SPVSLIM_LINKER,
    ALL_TOOLS = WRITERS | VALIDATOR,
};

/* clang-format off */
static const OwnFlag own_flags[] = {
    {"o", WRITERS, set_output,
     "Write the output to FILE, which may be the input; - is standard output.", "FILE"},
    {"out-dir", OPTIMIZER, set_out_dir,
     "Write each input's output under DIR, keeping the tree of an input folder.", "DIR"},
    {"reflect", OPTIMIZER, set_reflect,
     "Write JSON that describes the input's interface. In a batch, FILE is a folder. By default "
     "the file goes beside the output, and ends with .json.", "FILE", true},
    {"debug-out", OPTIMIZER, set_debug_out,
     "Write the debug twin, which is not for shipping: the same code with the same ids, and with its "
     "debug info. In a batch, FILE is a folder.", "FILE"},
    {"embed", OPTIMIZER, set_embed,
     "Write the output as a C and C++ header that holds static const uint32_t NAME[]. In NAME, % "
     "stands for the input's file name; a batch adds _% if there is none.", "NAME", true},
    {"next-stage", OPTIMIZER, set_next_stage,
     "Remove the outputs that the shader in FILE never reads, with the code that computes them. "
     "Fail if the two stages do not match.", "FILE"},
    {"write-if-changed", CONVERTERS, write_only_changes,
     "Leave a file untouched if it already has the right bytes, so that Ninja rebuilds nothing "
     "after it."},
    {"diagnostics", ALL_TOOLS, set_diagnostics,
     "Write messages as text, the default, or as one JSON object on each line.", "text|json"},
    {"compare", OPTIMIZER, ask_for_comparison,
     "Take two modules, and test as --verify does whether the second behaves like the first."},
    {"j", OPTIMIZER | VALIDATOR, set_jobs,
     "Work on N inputs at a time. The default is one for each core.", "N"},
    {"Oconfig", OPTIMIZER, read_config,
     "Read more flags from FILE, separated by white space; # starts a comment.", "FILE"},
    {"h", ALL_TOOLS, ask_for_help, "The same as --help."},
    {"help", ALL_TOOLS, ask_for_help, "Show this text."},
    {"version", ALL_TOOLS, ask_for_version, "Show the version of spvslim and of its grammar."},
};
/* clang-format on */

typedef struct {
    SpvslimFlagVisitor *visit;
    void *user;
} Listing;

static void list_unless_own(void *argument, const SpvslimFlag *flag)
{
    const Listing *listing = argument;

    for (const OwnFlag *own = own_flags; own < own_flags + COUNT_OF(own_flags); own++)
        if (strcmp(own->name, flag->name) == 0)
            return;
    listing->visit(listing->user, flag);
}

void command_list_flags(SpvslimTool tool, SpvslimFlagVisitor *visit, void *user)
{
    for (const OwnFlag *own = own_flags; own < own_flags + COUNT_OF(own_flags); own++)
        if (own->tools >> tool & 1)
            visit(user, &(SpvslimFlag){own->name, own->value, own->value_is_optional, "General",
                                       own->help});
    spvslim_list_flags(tool, list_unless_own, &(Listing){visit, user});
}

/* What follows the flag's name in the argument, or null if the argument is another flag. */
static const char *match(const OwnFlag *flag, const char *argument)
{
    const char *dashes = flag_dashes(flag->name);
    size_t length = strlen(flag->name);

    if (strncmp(argument, dashes, strlen(dashes)) != 0 ||
        strncmp(argument + strlen(dashes), flag->name, length) != 0)
        return NULL;
    const char *rest = argument + strlen(dashes) + length;

    /* Only -j4 runs together. If -o did, a mistyped -out-dir would name a file. */
    bool has_value = *rest == '=' || (flag->apply == set_jobs && *rest);
    return !*rest || (flag->value && has_value) ? rest : NULL;
}

static bool is_flag(const char *argument)
{
    return argument[0] == '-' && !is_standard_stream(argument);
}

static void apply_own_flag(Parser *parser, const OwnFlag *flag, const char *rest)
{
    const char *value = *rest ? rest + (*rest == '=') : NULL;
    bool needs_value = flag->value && !flag->value_is_optional;

    /* A twin holds the source, and must not land in a file that is named after the next flag. */
    if (!value && needs_value && *parser->next &&
        !(flag->apply == set_debug_out && is_flag(*parser->next)))
        value = *parser->next++;
    if (value ? !*value : needs_value)
        refuse(parser, arena_printf(parser->command->arena, "%s%s needs a value: %s",
                                    flag_dashes(flag->name), flag->name, flag->value));
    flag->apply(parser, value);
}

static void consider_flag(void *suggestion, const SpvslimFlag *flag)
{
    if (flag->name[1] || flag->name[0] == 'O')
        suggestion_consider(suggestion, flag->name);
}

/* The library has a suggestion too, but it does not know the flags that are read here. */
static _Noreturn void refuse_unknown(const Parser *parser, const char *argument)
{
    const char *name = argument + strspn(argument, "-");
    Suggestion suggestion = suggestion_for(name, strcspn(name, "="));
    Text problem = text_create(parser->command->arena);

    command_list_flags(parser->command->program->tool, consider_flag, &suggestion);
    text_printf(&problem, "unknown flag '%s'; ", argument);
    if (suggestion.best)
        text_printf(&problem, "did you mean %s%s?", flag_dashes(suggestion.best), suggestion.best);
    else
        text_append(&problem, "--help lists the flags");
    refuse(parser, problem.chars);
}

static void apply_library_flag(Parser *parser, const char *argument)
{
    Command *command = parser->command;
    SpvslimStatus status = spvslim_options_set(command->options, argument);

    if (status == SPVSLIM_MISSING_VALUE && *parser->next) {
        argument = arena_printf(command->arena, "%s=%s", argument, *parser->next++);
        status = spvslim_options_set(command->options, argument);
    }
    if (status == SPVSLIM_UNKNOWN_FLAG)
        refuse_unknown(parser, argument);
    if (status != SPVSLIM_OK)
        refuse(parser, spvslim_options_error(command->options));
    vec_push(command->arena, &command->library_flags, argument);
}

static void apply_flag(Parser *parser, const char *argument)
{
    for (const OwnFlag *own = own_flags; own < own_flags + COUNT_OF(own_flags); own++) {
        const char *rest = match(own, argument);
        if (rest && own->tools >> parser->command->program->tool & 1) {
            apply_own_flag(parser, own, rest);
            return;
        }
    }
    apply_library_flag(parser, argument);
}

static void parse(Parser *parser)
{
    Command *command = parser->command;
    bool takes_flags = true;

    while (*parser->next && !command->wants_help && !command->wants_version) {
        const char *argument = *parser->next++;
        if (!takes_flags || !is_flag(argument))
            vec_push(command->arena, &command->inputs, argument);
        else if (strcmp(argument, "--") == 0)
            takes_flags = false;
        else
            apply_flag(parser, argument);
    }
}

void command_parse(Command *command, char **arguments)
{
    arguments += *arguments != NULL;

    /* First, so that a mistake in an earlier flag is reported in the right form. */
    for (char **at = arguments; *at && strcmp(*at, "--") != 0; at++)
        command->wants_json |=
            strcmp(*at, "--diagnostics=json") == 0 ||
            (strcmp(*at, "--diagnostics") == 0 && at[1] && strcmp(at[1], "json") == 0);
    parse(&(Parser){command, arguments});
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool command_has_flag(const Command *command, const char *flag)
{
    vec_for_each (given, &command->library_flags)
        if (starts_with(given, flag))
            return true;
    return false;
}

SpvslimResult *command_run_with(const Command *command, const char *kept,
                                const char *const *further, const File *file)
{
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
    bool is_set = *kept || give_next_stage(command, options);

    vec_for_each (flag, &command->library_flags)
        is_set &= !starts_with(flag, kept) || spvslim_options_set(options, flag) == SPVSLIM_OK;
    for (; *further; further++)
        is_set &= spvslim_options_set(options, *further) == SPVSLIM_OK;

    /* These flags are right, so only memory can have run out, and null says that. */
    SpvslimResult *result =
        is_set ? spvslim_run(options, file->path, file->data, file->size) : NULL;
    spvslim_options_destroy(options);
    return result;
}

void command_complete(Command *command)
{
    Parser parser = {command, (char *[]){NULL}};

    if (command->embed && command->is_batch && !strchr(command->embed, '%'))
        set_embed(&parser, arena_printf(command->arena, "%s_%%", command->embed));

    command->wants_totals = command->is_batch && command_has_flag(command, "--stats");

    /* Threads share the processor clock, so each would count the others' time. */
    if (command_has_flag(command, "--time-report"))
        command->jobs = 1;
    if (command->program->tool == SPVSLIM_DISASSEMBLER &&
        goes_to_terminal(command->output ? command->output : "-")) {
        apply_library_flag(&parser, "--printable");
        if (!command_has_flag(command, "--no-color") && !getenv("NO_COLOR"))
            apply_library_flag(&parser, "--color");
    }
}
