#include "fixture.h"

#include "ir/audit.h"
#include "ir/binary.h"
#include "text/text.h"
#include "unit.h"

typedef struct {
    Context context;
    const char *assembly;
    void (*body)(Module *module);
} Run;

Words fixture_assemble(Context *context, const char *assembly)
{
    const AssemblyOptions options = {environment_by_name("spv1.3"), true};

    return text_assemble(context, assembly, strlen(assembly), &options);
}

static void run_and_audit(void *argument)
{
    Run *run = argument;
    Words words = fixture_assemble(&run->context, run->assembly);
    Module *module = ir_read(&run->context, words.items, words.count);

    run->body(module);
    words = ir_write(module, &run->context.arena);
    ir_audit(module, ir_read(&run->context, words.items, words.count));
}

Failure fixture_run(const char *assembly, void (*body)(Module *module), const char *message)
{
    Run run = {.assembly = assembly, .body = body};

    context_init(&run.context, NULL);
    Failure failure = context_protect(&run.context, run_and_audit, &run);
    if (message)
        ck_assert_msg(strstr(run.context.failure_message, message), "%s",
                      run.context.failure_message);
    context_release(&run.context);
    return failure;
}

unsigned fixture_count(const Module *module, Opcode opcode)
{
    unsigned count = 0;

    ir_for_each_inst (inst, module)
        count += inst->opcode == opcode;
    return count;
}

uint32_t fixture_pick(uint32_t *seed, uint32_t limit)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % MAX(limit, 1);
}
