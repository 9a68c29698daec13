/* Making ids, and choosing the numbers that they have in the binary. */
#include "ir/analysis/novelty.h"
#include "ir/edit.h"
#include "ir/internal.h"
#include "ir/uses.h"

static void *extend_table(Module *module, void *table, size_t entry_size, Id capacity)
{
    if (!table)
        return NULL;
    return arena_extend(&module->arena, table, module->id_limit * entry_size,
                        capacity * entry_size);
}

static void extend_tables(Module *module)
{
    if (module->id_capacity > UINT32_MAX / 2)
        context_fail(module->context, FAILURE_LIMIT, "the module has run out of ids");
    Id capacity = 2 * module->id_capacity;

    module->defs = extend_table(module, module->defs, sizeof(void *), capacity);
    module->first_uses = extend_table(module, module->first_uses, sizeof(void *), capacity);
    module->decorations = extend_table(module, module->decorations, sizeof(void *), capacity);
    module->written_ids = extend_table(module, module->written_ids, sizeof(Id), capacity);
    module->id_capacity = capacity;
}

Id ir_new_id(Module *module)
{
    if (module->id_limit == module->id_capacity)
        extend_tables(module);
    if (!module->written_ids) {
        module->written_bound = module->id_limit + 1;
    } else if (module->written_bound < UINT32_MAX) {
        module->written_ids[module->id_limit] = module->written_bound++;
    }
    module->defs[module->id_limit] = &module->none;
    return module->id_limit++;
}

void ir_refuse_unknown(Module *module, const char *consequence)
{
    context_fail(
        module->context, FAILURE_REFUSED,
        "%s: the module has instructions newer than the grammar of SPIRV-Headers " GRAMMAR_RELEASE
        ", and any word of those may be an id",
        consequence);
}

void ir_set_written_ids(Module *module, const uint32_t *numbers, uint32_t bound)
{
    bool differs = bound != module->written_bound;

    if (ir_novelty(module) != NOVELTY_NONE)
        ir_refuse_unknown(module, "ids cannot be renumbered");
    for (Id id = 1; id < module->id_limit && !differs; id++)
        differs = module->defs[id]->id && numbers[id] != ir_written_id(module, id);
    if (!differs)
        return;
    module->written_ids = arena_extend(&module->arena, numbers, module->id_limit * sizeof(Id),
                                       module->id_capacity * sizeof(Id));
    module->written_bound = bound;
    module->revision++;
}

void ir_set_version(Module *module, uint32_t version)
{
    module->version = version;
    module->changes.are_sweeping = true;
    module->revision++;
}

void ir_lower_id_bound(Module *module)
{
    uint32_t bound = 1;

    ir_build_uses(module);
    for (Id id = 1; id < module->id_limit; id++)
        if (module->defs[id]->id || module->first_uses[id])
            bound = MAX(bound, ir_written_id(module, id) + 1);
    if (bound < module->written_bound) {
        module->written_bound = bound;
        module->revision++;
    }
}
