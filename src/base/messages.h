/* Diagnostics as text that is safe for a terminal. */
#ifndef SPVSLIM_BASE_MESSAGES_H
#define SPVSLIM_BASE_MESSAGES_H

#include "base/diagnostic.h"
#include "base/text.h"

/* Writes a diagnostic as a compiler would. */
void append_diagnostic(Text *text, const char *input_name, const Diagnostic *diagnostic);

#endif
