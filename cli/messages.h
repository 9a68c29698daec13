/* All that a program says on standard error: for people, or with --diagnostics=json one object on
 * each line. Both are safe for a terminal. */
#ifndef SPVSLIM_CLI_MESSAGES_H
#define SPVSLIM_CLI_MESSAGES_H

#include "base/text.h"
#include "command.h"

/* A message of the program's own. The file is the input that it concerns, or null. */
void append_message(Text *text, const Command *command, SpvslimSeverity severity, const char *file,
                    const char *message);

/* Lines that are already laid out and safe, such as a chart. In JSON they are one note. */
void append_report(Text *text, const Command *command, const char *file, const char *report);

/* A run's report and diagnostics. */
void append_result(Text *text, const Command *command, const char *file,
                   const SpvslimResult *result);

/* What a failure that left no memory says. */
const char *out_of_memory_message(const Command *command);

void show(const char *text);

#endif
