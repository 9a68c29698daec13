/* Turns a broken rule into a diagnostic. */
#include "base/text.h"
#include "ir/binary.h"
#include "val/validator.h"

static PRINTF_LIKE(4, 0) Diagnostic *report(Validator *v, const Inst *inst, const char *vuid,
                                            const char *format, va_list arguments)
{
    Context *context = v->module->context;
    Diagnostic *diagnostic = vdiagnose(context, SEVERITY_ERROR, format, arguments);

    if (vuid && v->is_vulkan)
        diagnostic->vuid = arena_printf(&context->arena, "VUID-%s", vuid);
    if (inst && !ir_is_none(inst))
        diagnostic->word_offset = ir_word_offset(v->module, inst);
    return diagnostic;
}

void val_fail(Validator *v, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, v->inst, vuid, format, arguments);
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_at(Validator *v, const Inst *inst, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, inst, vuid, format, arguments);
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_without(Validator *v, const char *option, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, v->inst, vuid, format, arguments)->option =
        arena_printf(&v->module->context->arena, "%s", option);
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_limit(Validator *v, const char *option, const char *what, uint32_t found,
                    uint32_t limit)
{
    val_fail_without(v, arena_printf(v->arena, "%s %u", option, found), NULL,
                     "%s is %u, over the limit of %u", what, found, limit);
}
