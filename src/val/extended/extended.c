/* Imports with a version in their name, and what all extended instructions share. */
#include "val/extended/extended.h"

#include <stdlib.h>

/* The versions that may end the name of a set. */
static const struct {
    ExtSet set;
    uint32_t first, last;
} set_versions[] = {
    {ExtSetShaderDebugInfo, 100, UINT32_MAX},
    {ExtSetGraphDebugInfo, 1, 1},
    {ExtSetClspv, 1, 7},
    {ExtSetArmExperimentalMl, 1, 1},
};

/* The number after the last dot; 0 if that is no number. */
static unsigned long set_version(const Inst *import)
{
    const char *dot = strrchr(ir_string(import, EXT_INST_IMPORT_NAME), '.');

    return dot && !dot[1 + strspn(dot + 1, "0123456789")] ? strtoul(dot + 1, NULL, 10) : 0;
}

static void check_import_version(Validator *v, const Inst *import)
{
    for (size_t i = 0; i < COUNT_OF(set_versions); i++) {
        uint32_t first = set_versions[i].first, last = set_versions[i].last;
        if (set_versions[i].set == import->ext_set)
            val_require(v, set_version(import) >= first && set_version(import) <= last, NULL,
                        "the name of this set must end in a version from %u %s, but is %s", first,
                        last == UINT32_MAX ? "on" : arena_printf(v->arena, "to %u", last),
                        val_spell_string(v, import, EXT_INST_IMPORT_NAME));
    }
}

void val_check_import(Validator *v, const Inst *inst)
{
    val_require(
        v, inst->ext_set != ExtSetUnknown, NULL,
        "the set %s is unknown: it is invalid, or newer than our grammar (SPIRV-Headers %s)",
        val_spell_string(v, inst, EXT_INST_IMPORT_NAME), GRAMMAR_RELEASE);
    if (ext_set_is_non_semantic(inst->ext_set))
        val_require(v,
                    v->module->version >= SPIRV_VERSION(1, 6) ||
                        ir_has_extension(v->module, KHR_non_semantic_info),
                    NULL, "the set %s needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info",
                    val_spell_string(v, inst, EXT_INST_IMPORT_NAME));
    check_import_version(v, inst);
}

void val_expect_set_version(Validator *v, uint32_t version)
{
    const Inst *import = val_operand(v, v->inst, EXT_INST_SET);

    val_require(v, set_version(import) >= version, NULL,
                "this form of %s needs version %u of its set, but the import is %s",
                val_spell_opcode(v->inst), version,
                val_spell_string(v, import, EXT_INST_IMPORT_NAME));
}

/* The reader takes any number of ids for a non-semantic instruction, and a later version of its set
 * may add some. */
static bool check_record(Validator *v, const Inst *inst)
{
    const InstructionInfo *info = ext_inst_info(inst->ext_set, inst->words[EXT_INST_INSTRUCTION]);

    val_expect_type_opcode(v, RESULT_TYPE_INDEX, OpTypeVoid);
    if (!info)
        return false;
    val_require(v, inst->count - EXT_INST_OPERAND_1 >= info->least_operands, NULL,
                "%s needs at least %u operands, but has %d", val_spell_opcode(inst),
                info->least_operands, inst->count - EXT_INST_OPERAND_1);
    return true;
}

void val_check_extended(Validator *v, const Inst *inst)
{
    switch (inst->ext_set) {
    case ExtSetGlsl: val_glsl_rules(v, inst); break;
    case ExtSetOpenCL: val_opencl_rules(v, inst); break;
    case ExtSetAmdGcn:
    case ExtSetAmdBallot:
    case ExtSetAmdMinMax:
    case ExtSetAmdVertexParameter: val_amd_rules(v, inst); break;
    case ExtSetShaderDebugInfo:
    case ExtSetOpenCLDebugInfo:
        if (check_record(v, inst))
            val_debug_info_rules(v, inst);
        break;
    case ExtSetGraphDebugInfo:
        if (check_record(v, inst))
            val_graph_debug_info_rules(v, inst);
        break;
    case ExtSetClspv:
        if (check_record(v, inst))
            val_clspv_rules(v, inst);
        break;
    default: break;
    }
}

void val_check_forward_references(Validator *v, const Inst *inst)
{
    bool refers_ahead = false;

    val_require(v, ir_is_non_semantic(inst), NULL,
                "OpExtInstWithForwardRefsKHR is for non-semantic sets only");
    ir_for_each_id_operand (index, inst)
        refers_ahead |= val_operand(v, inst, index)->order >= inst->order;
    val_require(v, refers_ahead, NULL,
                "OpExtInstWithForwardRefsKHR refers to nothing later, so must be OpExtInst");
    val_check_extended(v, inst);
}
