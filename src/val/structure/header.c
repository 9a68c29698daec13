/* What decides whether the rest can be judged at all: the header, and the age of our grammar. */
#include "val/newer.h"
#include "val/rules.h"

static uint32_t major_of(uint32_t version)
{
    return version >> 16 & 0xFF;
}

static uint32_t minor_of(uint32_t version)
{
    return version >> 8 & 0xFF;
}

/* The oldest environment of the same kind that takes the version, or else a universal one. */
static const Environment *environment_for(const Environment *current, uint32_t version)
{
    for (size_t i = 0; i < environment_count; i++)
        if (environments[i].api == current->api && environments[i].spirv_version >= version &&
            environments[i].is_embedded == current->is_embedded)
            return &environments[i];
    return &environments[minor_of(version)];
}

static void check_version(Validator *v)
{
    uint32_t version = v->module->version;
    uint32_t newest = v->environment->spirv_version;

    val_require(v, version == SPIRV_VERSION(major_of(version), minor_of(version)), NULL,
                "the header's version word, 0x%08x, is not a version of SPIR-V", version);
    val_require(v, major_of(version) == 1 && minor_of(version) <= SPIRV_LATEST_MINOR_VERSION, NULL,
                "the module is SPIR-V %u.%u, but grammar %s knows only 1.0 to 1.%d",
                major_of(version), minor_of(version), GRAMMAR_RELEASE, SPIRV_LATEST_MINOR_VERSION);
    if (version > newest)
        val_fail_without(
            v,
            arena_printf(v->arena, "--target-env=%s",
                         environment_for(v->environment, version)->name),
            NULL, "the module is SPIR-V 1.%u, which is too new for %s: that takes up to 1.%u",
            minor_of(version), v->environment->name, minor_of(newest));
}

/* Decoding stopped at the last word that has a kind. */
static const char *spell_unknown(Validator *v, const Inst *inst)
{
    uint32_t index = 0;

    if (!opcode_is_known(inst->opcode))
        return arena_printf(v->arena, "opcode %u", inst->opcode);
    while (index + 1 < inst->count && inst->kinds[index + 1] != KindUnknown)
        index++;

    OperandKind kind = inst->kinds[index];
    uint32_t word = inst->words[index];
    if (kind == KindLiteralExtInstInteger)
        return arena_printf(
            v->arena, "instruction %u of the set %s", word,
            val_spell_string(v, val_operand(v, inst, EXT_INST_SET), EXT_INST_IMPORT_NAME));
    if (kind == KindLiteralSpecConstantOpInteger)
        return arena_printf(v->arena, "opcode %u in OpSpecConstantOp", word);
    return arena_printf(v->arena,
                        grammar_kinds[kind].category == CATEGORY_MASK ? "%s mask 0x%x in %s"
                                                                      : "%s %u in %s",
                        kind_name(kind), word, opcode_name(inst->opcode));
}

static void check_all_is_known(Validator *v)
{
    ir_for_each_inst (inst, v->module) {
        if (!(inst->flags & INST_UNKNOWN))
            continue;
        v->inst = inst;
        val_blame_unknown_extension(v, inst->opcode == OpCapability ? "the module"
                                                                    : spell_unknown(v, inst));
        val_fail(v, NULL,
                 "%s is unknown: it is invalid, or newer than our grammar (SPIRV-Headers %s)",
                 spell_unknown(v, inst), GRAMMAR_RELEASE);
    }
}

void val_check_header(Validator *v)
{
    const Module *module = v->module;

    check_version(v);
    val_expect_within(v, "--max-id-bound", "the id bound", module->written_bound,
                      v->options->limits.id_bound);
    if (module->has_unknown && !v->options->tolerates_newer)
        check_all_is_known(v);
}
