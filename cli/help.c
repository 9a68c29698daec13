/* Lays out --help from the descriptions of the flags. */
#include "help.h"

#include "base/spelling.h"
#include "command.h"

enum { HELP_COLUMN = 30, LINE_WIDTH = 80 };

typedef struct {
    Text *text;
    const char *group;
} Help;

static void append_spelling(Text *text, const SpvslimFlag *flag)
{
    text_printf(text, "  %s%s", flag_dashes(flag->name), flag->name);
    if (flag->value && flag->value_is_optional)
        text_printf(text, "[=%s]", flag->value);
    else if (flag->value)
        text_printf(text, "%c%s", flag->name[1] ? '=' : ' ', flag->value);
}

/* How much of the words fits beside the flags; at least one word does. */
static int line_length(const char *words)
{
    size_t length = strcspn(words, " ");

    while (words[length]) {
        size_t longer = length + 1 + strcspn(words + length + 1, " ");
        if (longer > LINE_WIDTH - HELP_COLUMN)
            break;
        length = longer;
    }
    return (int)length;
}

static void append_flag(void *user, const SpvslimFlag *flag)
{
    Help *help = user;
    Text *text = help->text;

    if (strcmp(flag->group, help->group) != 0)
        text_printf(text, "\n%s:\n", flag->group);
    help->group = flag->group;

    size_t start = text->length;
    append_spelling(text, flag);
    int column = (int)(text->length - start);
    if (column + 2 > HELP_COLUMN) {
        text_append_char(text, '\n');
        column = 0;
    }
    for (const char *words = flag->help; *words; column = 0) {
        int length = line_length(words);
        text_printf(text, "%*s%.*s\n", HELP_COLUMN - column, "", length, words);
        words += length + (words[length] == ' ');
    }
}

void append_help(Text *text, const Program *program)
{
    text_append(text, program->usage);
    command_list_flags(program->tool, append_flag, &(Help){text, ""});
}
