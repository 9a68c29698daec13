#include "base/diagnostic.h"

#include "base/context.h"
#include "base/text.h"

Diagnostic *vdiagnose(Context *context, Severity severity, const char *format, va_list arguments)
{
    Text raw = text_create(&context->arena);
    Text message = text_create(&context->arena);
    Diagnostic *diagnostic = ARENA_NEW(&context->arena, Diagnostic);

    /* Messages quote names from the module. */
    text_vprintf(&raw, format, arguments);
    text_append_printable(&message, raw.chars, raw.length);
    *diagnostic = (Diagnostic){severity, message.chars, .pass = context->pass};
    vec_push(&context->arena, &context->diagnostics, diagnostic);
    return diagnostic;
}

Diagnostic *diagnose(Context *context, Severity severity, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Diagnostic *diagnostic = vdiagnose(context, severity, format, arguments);
    va_end(arguments);
    return diagnostic;
}
