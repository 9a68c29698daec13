/* Execution modes: each in itself, and those of one entry point together. */
#include "val/declarations/declarations.h"

/* An entry point may have one mode from each of these. */
typedef enum {
    FREE,
    ORIGIN,
    DEPTH,
    INTERLOCK,
    STENCIL_FRONT,
    STENCIL_BACK,
    SPACING,
    VERTEX_ORDER,
    INPUT_PRIMITIVE,
    OUTPUT_PRIMITIVE,
    CHOICE_COUNT,
} Choice;

static const struct {
    Stages required_in;
    char name[24];
} choices[CHOICE_COUNT] = {
    [ORIGIN] = {STAGE_FRAGMENT, "its origin"},
    [INPUT_PRIMITIVE] = {STAGE_GEOMETRY, "its input primitive"},
    [OUTPUT_PRIMITIVE] = {STAGE_GEOMETRY | STAGE_MESH_EXT, "its output primitive"},
};

typedef struct {
    Stages stages;
    Choice choice;
    const char *vuid; /* for another stage */
} ModeRule;

static ModeRule rule_for(ExecutionMode mode)
{
    switch (mode) {
    case ExecutionModeInvocations: return (ModeRule){STAGE_GEOMETRY};
    case ExecutionModeInputPoints:
    case ExecutionModeInputLines:
    case ExecutionModeInputLinesAdjacency:
    case ExecutionModeInputTrianglesAdjacency: return (ModeRule){STAGE_GEOMETRY, INPUT_PRIMITIVE};
    case ExecutionModeTriangles:
        return (ModeRule){STAGE_GEOMETRY | STAGES_TESSELLATION, INPUT_PRIMITIVE};
    case ExecutionModeQuads:
    case ExecutionModeIsolines: return (ModeRule){STAGES_TESSELLATION, INPUT_PRIMITIVE};
    case ExecutionModeOutputLineStrip:
    case ExecutionModeOutputTriangleStrip: return (ModeRule){STAGE_GEOMETRY, OUTPUT_PRIMITIVE};
    case ExecutionModeOutputPoints:
        return (ModeRule){STAGE_GEOMETRY | STAGES_MESH, OUTPUT_PRIMITIVE};
    case ExecutionModeOutputLinesEXT:
    case ExecutionModeOutputTrianglesEXT: return (ModeRule){STAGES_MESH, OUTPUT_PRIMITIVE};
    case ExecutionModeOutputPrimitivesEXT: return (ModeRule){STAGES_MESH};
    case ExecutionModeOutputVertices:
        return (ModeRule){STAGE_GEOMETRY | STAGES_TESSELLATION | STAGES_MESH};

    case ExecutionModeSpacingEqual:
    case ExecutionModeSpacingFractionalEven:
    case ExecutionModeSpacingFractionalOdd: return (ModeRule){STAGES_TESSELLATION, SPACING};
    case ExecutionModeVertexOrderCw:
    case ExecutionModeVertexOrderCcw: return (ModeRule){STAGES_TESSELLATION, VERTEX_ORDER};
    case ExecutionModePointMode: return (ModeRule){STAGES_TESSELLATION};

    case ExecutionModeOriginUpperLeft:
    case ExecutionModeOriginLowerLeft: return (ModeRule){STAGE_FRAGMENT, ORIGIN};
    case ExecutionModeDepthGreater:
    case ExecutionModeDepthLess:
    case ExecutionModeDepthUnchanged: return (ModeRule){STAGE_FRAGMENT, DEPTH};
    case ExecutionModePixelInterlockOrderedEXT:
    case ExecutionModePixelInterlockUnorderedEXT:
    case ExecutionModeSampleInterlockOrderedEXT:
    case ExecutionModeSampleInterlockUnorderedEXT:
    case ExecutionModeShadingRateInterlockOrderedEXT:
    case ExecutionModeShadingRateInterlockUnorderedEXT:
        return (ModeRule){STAGE_FRAGMENT, INTERLOCK};
    case ExecutionModeStencilRefUnchangedFrontAMD:
    case ExecutionModeStencilRefGreaterFrontAMD:
    case ExecutionModeStencilRefLessFrontAMD: return (ModeRule){STAGE_FRAGMENT, STENCIL_FRONT};
    case ExecutionModeStencilRefUnchangedBackAMD:
    case ExecutionModeStencilRefGreaterBackAMD:
    case ExecutionModeStencilRefLessBackAMD: return (ModeRule){STAGE_FRAGMENT, STENCIL_BACK};
    case ExecutionModePixelCenterInteger:
    case ExecutionModeEarlyFragmentTests:
    case ExecutionModeEarlyAndLateFragmentTestsAMD:
    case ExecutionModeDepthReplacing:
    case ExecutionModeStencilRefReplacingEXT:
    case ExecutionModePostDepthCoverage:
    case ExecutionModeNonCoherentColorAttachmentReadEXT:
    case ExecutionModeNonCoherentDepthAttachmentReadEXT:
    case ExecutionModeNonCoherentStencilAttachmentReadEXT:
    case ExecutionModeRequireFullQuadsKHR: return (ModeRule){STAGE_FRAGMENT};
    case ExecutionModeQuadDerivativesKHR: return (ModeRule){STAGE_FRAGMENT | STAGE_COMPUTE};
    case ExecutionModeNonCoherentTileAttachmentReadQCOM:
        return (ModeRule){STAGE_FRAGMENT, FREE, STANDALONE("Execution-10687")};
    case ExecutionModeTileShadingRateQCOM:
        return (ModeRule){STAGE_COMPUTE, FREE, STANDALONE("Execution-10688")};

    case ExecutionModeLocalSize:
    case ExecutionModeLocalSizeId: return (ModeRule){STAGES_WITH_WORKGROUPS | STAGE_KERNEL};
    case ExecutionModeLocalSizeHint:
    case ExecutionModeLocalSizeHintId:
    case ExecutionModeVecTypeHint:
    case ExecutionModeContractionOff: return (ModeRule){STAGE_KERNEL};
    default: return (ModeRule){STAGES_ALL};
    }
}

bool val_is_interlock_mode(ExecutionMode mode)
{
    return rule_for(mode).choice == INTERLOCK;
}

static const char *spell_mode(const Inst *inst)
{
    return enumerant_name(KindExecutionMode, inst->words[EXECUTION_MODE_MODE]);
}

static void check_mode_in_environment(Validator *v, const Inst *inst)
{
    ExecutionMode mode = inst->words[EXECUTION_MODE_MODE];

    if (!v->is_vulkan)
        return;
    val_require(v, mode != ExecutionModeOriginLowerLeft, STANDALONE("OriginLowerLeft-04653"),
                "Vulkan does not allow OriginLowerLeft");
    val_require(v, mode != ExecutionModePixelCenterInteger, STANDALONE("PixelCenterInteger-04654"),
                "Vulkan does not allow PixelCenterInteger");
    if (mode == ExecutionModeLocalSizeId && v->environment->api_version < 13 &&
        !v->options->allow_local_size_id)
        val_fail_without(v, "--allow-localsizeid", NULL,
                         "before Vulkan 1.3, LocalSizeId needs the maintenance4 feature");
    if (mode == ExecutionModeTileShadingRateQCOM)
        val_require(v,
                    is_power_of_two(inst->words[EXECUTION_MODE_PARAMETERS]) &&
                        is_power_of_two(inst->words[EXECUTION_MODE_PARAMETERS + 1]),
                    NULL, "the x and y of TileShadingRateQCOM must be powers of 2");
}

/* The words that tell two modes apart: some may be set once for each width or type. */
static uint32_t identity_length(const Inst *inst)
{
    switch (inst->words[EXECUTION_MODE_MODE]) {
    case ExecutionModeDenormPreserve:
    case ExecutionModeDenormFlushToZero:
    case ExecutionModeSignedZeroInfNanPreserve:
    case ExecutionModeRoundingModeRTE:
    case ExecutionModeRoundingModeRTZ:
    case ExecutionModeRoundingModeRTPINTEL:
    case ExecutionModeRoundingModeRTNINTEL:
    case ExecutionModeFloatingPointModeALTINTEL:
    case ExecutionModeFloatingPointModeIEEEINTEL:
    case ExecutionModeFPFastMathDefault: return EXECUTION_MODE_PARAMETERS + 1;
    default: return EXECUTION_MODE_PARAMETERS;
    }
}

static bool is_same_mode(const void *object, const void *wanted)
{
    const Inst *a = object;
    const Inst *b = wanted;

    return a->words[EXECUTION_MODE_MODE] == b->words[EXECUTION_MODE_MODE] &&
           memcmp(a->words, b->words, identity_length(a) * sizeof *a->words) == 0;
}

static void check_mode_is_new(Validator *v, const Inst *inst)
{
    uint32_t hash = hash_words(0, inst->words, identity_length(inst));
    const Inst *earlier = hash_set_find(&v->unique_modes, hash, is_same_mode, inst);

    val_require(v, !earlier || earlier == inst, NULL,
                "the entry point already has the execution mode %s", spell_mode(inst));
    if (!earlier)
        hash_set_add(v->arena, &v->unique_modes, hash, (Inst *)inst);
}

void val_check_mode(Validator *v, const Inst *inst)
{
    const Function *function = ir_operand_function(v->module, inst, EXECUTION_MODE_ENTRY_POINT);
    bool takes_ids = inst->count > EXECUTION_MODE_PARAMETERS &&
                     kind_is_id(inst->kinds[EXECUTION_MODE_PARAMETERS]);

    val_require(v, ir_call_graph(v->module)->nodes[function->index].is_entry_point, NULL,
                "%s is no entry point, so it cannot have an execution mode",
                val_spell_id(v, function->inst));
    val_require(v, takes_ids == (inst->opcode == OpExecutionModeId), NULL,
                "%s takes %s, so %s cannot set it", spell_mode(inst), takes_ids ? "ids" : "no ids",
                val_spell_opcode(inst));
    if (inst->words[EXECUTION_MODE_MODE] == ExecutionModeFPFastMathDefault)
        val_check_fast_math_default(v, inst);
    else if (takes_ids)
        for (uint32_t index = EXECUTION_MODE_PARAMETERS; index < inst->count; index++)
            val_expect_constant(v, index, NULL);
    if (inst->words[EXECUTION_MODE_MODE] == ExecutionModeOpacityMicromapIdKHR)
        val_expect_class(v, EXECUTION_MODE_PARAMETERS, T_BOOL | T_SCALAR, NULL);
    check_mode_is_new(v, inst);
    check_mode_in_environment(v, inst);
}

static void check_choices(Validator *v, const EntryPoint *entry)
{
    const Inst *chosen[CHOICE_COUNT] = {0};

    vec_for_each (inst, entry->modes) {
        ModeRule rule = rule_for(inst->words[EXECUTION_MODE_MODE]);
        if (!(entry->stage & rule.stages))
            val_fail_at(v, inst, rule.vuid, "%s is for %s entry points, not %s", spell_mode(inst),
                        val_spell_stages(v, rule.stages), val_spell_model(entry));
        if (rule.choice != FREE && chosen[rule.choice])
            val_fail_at(v, inst, NULL, "an entry point cannot have both %s and %s",
                        spell_mode(chosen[rule.choice]), spell_mode(inst));
        chosen[rule.choice] = inst;
    }
    for (Choice choice = FREE; choice < CHOICE_COUNT; choice++)
        val_require(v, chosen[choice] || !(entry->stage & choices[choice].required_in), NULL,
                    "a %s entry point needs an execution mode that sets %s", val_spell_model(entry),
                    choices[choice].name);
}

static void check_mesh_output(Validator *v, const EntryPoint *entry, ExecutionMode mode,
                              const char *vuid)
{
    const Inst *inst = entry_point_mode(entry, mode);

    val_require(v, inst, NULL, "a MeshEXT entry point needs the execution mode %s",
                enumerant_name(KindExecutionMode, mode));
    if (v->is_vulkan && inst->words[EXECUTION_MODE_PARAMETERS] == 0)
        val_fail_at(v, inst, vuid, "%s must be at least 1", spell_mode(inst));
}

static void check_exclusion(Validator *v, const EntryPoint *entry, ExecutionMode one,
                            ExecutionMode other, const char *vuid)
{
    val_require(v, !entry_point_mode(entry, one) || !entry_point_mode(entry, other), vuid,
                "an entry point cannot have both %s and %s", enumerant_name(KindExecutionMode, one),
                enumerant_name(KindExecutionMode, other));
}

void val_check_entry_point(Validator *v, const EntryPoint *entry)
{
    check_choices(v, entry);
    check_exclusion(v, entry, ExecutionModeFPFastMathDefault, ExecutionModeContractionOff, NULL);
    check_exclusion(v, entry, ExecutionModeFPFastMathDefault, ExecutionModeSignedZeroInfNanPreserve,
                    NULL);
    if (v->is_vulkan) {
        check_exclusion(v, entry, ExecutionModeTileShadingRateQCOM, ExecutionModeLocalSize,
                        STANDALONE("TileShadingRateQCOM-10692"));
        check_exclusion(v, entry, ExecutionModeTileShadingRateQCOM, ExecutionModeLocalSizeId,
                        STANDALONE("TileShadingRateQCOM-10692"));
    }
    if (entry->stage == STAGE_MESH_EXT) {
        check_mesh_output(v, entry, ExecutionModeOutputVertices, STANDALONE("MeshEXT-07330"));
        check_mesh_output(v, entry, ExecutionModeOutputPrimitivesEXT, STANDALONE("MeshEXT-07331"));
    }
    if (v->is_vulkan && val_has(v, CapabilityTileShadingQCOM))
        val_require(v, entry->stage & (STAGE_FRAGMENT | STAGE_COMPUTE),
                    STANDALONE("TileShadingQCOM-10686"),
                    "the capability TileShadingQCOM is for Fragment and GLCompute shaders, not %s",
                    val_spell_model(entry));
}

void val_check_under_mode(Validator *v, ExecutionMode mode, FunctionRule *rule)
{
    uint32_t *is_reached = NULL;

    vec_for_each (entry, ir_entry_points(v->module)) {
        if (!entry_point_mode(entry, mode))
            continue;
        if (!is_reached)
            is_reached = ARENA_ARRAY(v->arena, uint32_t, v->module->function_limit);
        is_reached[entry->function->index] = true;
    }
    if (!is_reached)
        return;
    call_graph_spread(v->module, ir_call_graph(v->module), is_reached);
    ir_for_each_function (function, v->module)
        if (is_reached[function->index])
            rule(v, function);
}
