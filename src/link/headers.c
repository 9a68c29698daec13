/* Gives every input the same version and models, of which a module has only one each. */
#include "link/linker.h"

static uint32_t minor_of(uint32_t version)
{
    return version >> 8 & 0xFF;
}

static void reconcile_versions(Linker *linker)
{
    const Unit *newest = linker->units.items[0];

    vec_for_each (unit, &linker->units)
        if (unit->module->version > newest->module->version)
            newest = unit;

    uint32_t version = newest->module->version;
    vec_for_each (unit, &linker->units) {
        if (unit->module->version != version && !linker->job->options.uses_highest_version)
            link_conflict(linker, unit, "--use-highest-version",
                          "this is SPIR-V 1.%u, but %s is SPIR-V 1.%u",
                          minor_of(unit->module->version), newest->name, minor_of(version));
        unit->module->version = version;
    }
}

static Inst *models_of(const Unit *unit)
{
    return ir_first_in_section(unit->module, SECTION_MEMORY_MODEL);
}

/* Logical code means the same where there are buffer addresses as well. */
static void reconcile_addressing(Linker *linker)
{
    bool has_addresses = false;

    vec_for_each (unit, &linker->units)
        has_addresses |=
            ir_addressing_model(unit->module) == AddressingModelPhysicalStorageBuffer64;
    vec_for_each (unit, &linker->units)
        if (has_addresses && ir_addressing_model(unit->module) == AddressingModelLogical)
            ir_set_operand(unit->module, models_of(unit), MEMORY_MODEL_ADDRESSING_MODEL,
                           AddressingModelPhysicalStorageBuffer64);
}

static void require_same_model(Linker *linker, uint32_t operand, const char *what)
{
    const Unit *first = linker->units.items[0];
    OperandKind kind = models_of(first)->kinds[operand];
    uint32_t wanted = ir_word(models_of(first), operand);

    vec_for_each (unit, &linker->units) {
        uint32_t model = ir_word(models_of(unit), operand);
        if (model != wanted)
            link_conflict(linker, unit, NULL, "this has the %s model %s, but %s has %s", what,
                          enumerant_name(kind, model), first->name, enumerant_name(kind, wanted));
    }
}

static void require_same_handle_width(Linker *linker)
{
    const Unit *first = NULL;
    uint32_t wanted = 0;

    vec_for_each (unit, &linker->units) {
        ir_for_each_in_section (mode, unit->module, SECTION_SAMPLER_ADDRESSING) {
            uint32_t width = ir_word(mode, SAMPLER_IMAGE_ADDRESSING_MODE_NV_BIT_WIDTH);
            if (!first)
                first = unit, wanted = width;
            else if (width != wanted)
                link_conflict(linker, unit, NULL, "this has %u-bit image handles, but %s has %u",
                              width, first->name, wanted);
        }
    }
}

void link_reconcile_headers(Linker *linker)
{
    reconcile_versions(linker);
    reconcile_addressing(linker);
    require_same_model(linker, MEMORY_MODEL_ADDRESSING_MODEL, "addressing");
    require_same_model(linker, MEMORY_MODEL_MEMORY_MODEL, "memory");
    require_same_handle_width(linker);
}
