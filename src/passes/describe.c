#include "passes/describe.h"

#include "base/text.h"

const char *describe_id(Module *module, const Inst *inst)
{
    const char *name = ir_name(module, inst, NO_MEMBER);
    Text text = text_create(&module->scratch);

    if (!name || !*name)
        return arena_printf(&module->scratch, "%%%u", ir_written_id(module, inst->id));
    text_append_printable(&text, name, strlen(name));
    return arena_printf(&module->scratch, "'%s'", text.chars);
}
