/* Turns a broken rule into a diagnostic. */
#include "base/text.h"
#include "ir/binary.h"
#include "ir/source_lines.h"
#include "val/validator.h"

/* A diagnostic outlives the validation. */
static const char *lasting(Validator *v, const char *string)
{
    return arena_printf(&v->module->context->arena, "%s", string);
}

static PRINTF_LIKE(5, 0) Diagnostic *report(Validator *v, Severity severity, const Inst *inst,
                                            const char *vuid, const char *format, va_list arguments)
{
    Context *context = v->module->context;
    Diagnostic *diagnostic = vdiagnose(context, severity, format, arguments);

    if (vuid && v->is_vulkan)
        diagnostic->vuid = arena_printf(&context->arena, "VUID-%s", vuid);
    if (!inst || inst->section == SECTION_END)
        return diagnostic;

    /* The subject may be a stand-in for the operation in an OpSpecConstantOp. */
    if (inst->id)
        inst = ir_def(v->module, inst->id);
    diagnostic->word_offset = ir_word_offset(v->module, inst);
    diagnostic->instruction = lasting(v, val_spell_inst(v, inst));
    ir_locate(v->module, inst, diagnostic);
    return diagnostic;
}

static PRINTF_LIKE(2, 3) Diagnostic *report_here(Validator *v, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Diagnostic *diagnostic = report(v, SEVERITY_ERROR, v->inst, NULL, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void val_fail(Validator *v, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, SEVERITY_ERROR, v->inst, vuid, format, arguments);
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_at(Validator *v, const Inst *inst, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, SEVERITY_ERROR, inst, vuid, format, arguments);
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_without(Validator *v, const char *option, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, SEVERITY_ERROR, v->inst, vuid, format, arguments)->option =
        option ? lasting(v, option) : NULL;
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_latent(Validator *v, const char *vuid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(v, SEVERITY_ERROR, v->inst, vuid, format, arguments)->cause = CAUSE_LATENT;
    va_end(arguments);
    context_abandon(v->module->context, FAILURE_REFUSED);
}

void val_fail_limit(Validator *v, const char *option, const char *what, uint32_t found,
                    uint32_t limit)
{
    Context *context = v->module->context;
    Diagnostic *diagnostic = report_here(v, "%s is %u, over the limit of %u", what, found, limit);

    diagnostic->cause = CAUSE_LIMIT;
    diagnostic->option = arena_printf(&context->arena, "%s %u", option, found);
    context_abandon(context, FAILURE_REFUSED);
}

void val_warn(Validator *v, const Inst *inst, const char *vuid, const char *format, ...)
{
    const char *rule = vuid ? vuid : format;
    va_list arguments;

    if (!v->options->warns ||
        map_at(v->arena, &v->warned, hash_bytes(rule, strlen(rule)))->number++)
        return;
    va_start(arguments, format);
    report(v, SEVERITY_WARNING, inst, vuid, format, arguments);
    va_end(arguments);
}
