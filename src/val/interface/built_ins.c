/* Vulkan's built-ins. A declaration must have the right type and storage class. The stage matters
 * only for an entry point whose code uses the variable, since one module may serve several. */
#include <inttypes.h>

#include "base/text.h"
#include "val/interface/built_in_table.h"
#include "val/interface/interface.h"

/* One built-in of a variable: the whole of it, or a member of its block. */
typedef struct {
    const BuiltInInfo *info;
    const Inst *variable;
    const Inst *block;
    uint32_t member;
} BuiltInUse;

typedef VEC(BuiltInUse) BuiltInUses;

static const char *name_of(const BuiltInInfo *info)
{
    return enumerant_name(KindBuiltIn, info->built_in);
}

static COLD const char *vuid_of(Validator *v, const BuiltInInfo *info, uint32_t number)
{
    return number ? arena_printf(v->arena, "%s-%s-%05u", name_of(info), name_of(info), number)
                  : NULL;
}

static inline const BuiltInInfo *info_of(Validator *v, const Inst *target, uint32_t member)
{
    const Decor *decor = val_member_decoration(v, target, member, DecorationBuiltIn);

    if (decor)
        val_require(v, decor_word(decor, 0) != BuiltInVertexId, STANDALONE("BuiltIn-04668"),
                    "Vulkan has no VertexId built-in: use VertexIndex");

    return decor ? built_in_info((BuiltIn)decor_word(decor, 0)) : NULL;
}

static void add_built_ins(Validator *v, BuiltInUses *uses, const Inst *variable)
{
    const Inst *block = val_variable_element(v, variable);
    const BuiltInInfo *info = info_of(v, variable, NO_MEMBER);

    if (info)
        vec_push(v->arena, uses, (BuiltInUse){info, variable, variable, NO_MEMBER});
    if (!val_any_member_has(v, block, DecorationBuiltIn))
        return;
    for (uint32_t member = 0; member < block->count; member++) {
        info = info_of(v, block, member);
        if (info)
            vec_push(v->arena, uses, (BuiltInUse){info, variable, block, member});
    }
}

static bool use_has(const Validator *v, const BuiltInUse *use, Decoration kind)
{
    return val_decoration(v, use->variable, kind) || val_any_member_has(v, use->block, kind);
}

/* Declarations */

static bool has_type(const Validator *v, const BuiltInInfo *info, const Inst *type)
{
    if (info->length == NOT_AN_ARRAY)
        return type_is(type, info->type);
    return type->opcode == (info->flags & BUILT_IN_COLUMNS ? OpTypeMatrix : OpTypeArray) &&
           (info->length == ANY_LENGTH || type_element_count(v->module, type) == info->length) &&
           type_is(type_element(v->module, type, 0), info->type);
}

static const char *spell_expected(Validator *v, const BuiltInInfo *info)
{
    const char *element = val_spell_class(v, info->type);

    if (info->length == NOT_AN_ARRAY)
        return element;
    if (info->length == ANY_LENGTH)
        return arena_printf(v->arena, "an array, each element %s", element);
    return arena_printf(v->arena,
                        info->flags & BUILT_IN_COLUMNS ? "a matrix of %u columns, each %s"
                                                       : "an array of %u, each %s",
                        info->length, element);
}

static bool has_stage(const Validator *v, Stages stages)
{
    vec_for_each (entry, ir_entry_points(v->module))
        if (entry->stage & stages)
            return true;
    return false;
}

static void check_type(Validator *v, const BuiltInInfo *info, const Inst *type, bool may_add_array)
{
    bool in_mesh = info->flags & BUILT_IN_PER_PRIMITIVE &&
                   (val_has(v, CapabilityMeshShadingEXT) || val_has(v, CapabilityMeshShadingNV));
    bool may_be_arrayed = may_add_array && (in_mesh || info->flags & BUILT_IN_PER_VERTEX);

    if (has_type(v, info, type) || (may_be_arrayed && type->opcode == OpTypeArray &&
                                    has_type(v, info, type_element(v->module, type, 0))))
        return;
    val_fail(
        v,
        vuid_of(v, info,
                in_mesh && has_stage(v, STAGE_MESH_EXT) ? info->vuids.mesh_type : info->vuids.type),
        "the %s built-in must be %s, but is %s", name_of(info), spell_expected(v, info),
        val_spell_type(v, type));
}

static void check_storage(Validator *v, const BuiltInInfo *info, StorageClass storage)
{
    const char *expected = info->inputs && info->outputs ? "Input or Output"
                           : info->inputs                ? "Input"
                           : info->outputs               ? "Output"
                                                         : "UniformConstant";
    bool is_allowed = (storage == StorageClassInput && info->inputs) ||
                      (storage == StorageClassOutput && info->outputs) ||
                      (storage == StorageClassUniformConstant && !info->inputs && !info->outputs);

    val_require(v, is_allowed, vuid_of(v, info, info->vuids.storage),
                "the %s built-in must be in the %s storage class, not in %s", name_of(info),
                expected, val_spell_storage(storage));
}

static void check_members(Validator *v, const Inst *block)
{
    for (uint32_t member = 0; member < block->count; member++) {
        const BuiltInInfo *info = info_of(v, block, member);
        if (!info)
            continue;
        val_require(v, !(info->flags & BUILT_IN_NO_MEMBER), NULL,
                    "the %s built-in must be a variable, not a member", name_of(info));
        check_type(v, info, val_operand(v, block, member), false);
    }
}

static void check_variable(Validator *v, const Inst *variable)
{
    BuiltInUses uses = {0};

    add_built_ins(v, &uses, variable);
    vec_for_each (use, &uses) {
        if (use.member == NO_MEMBER)
            check_type(v, use.info, ir_variable_data_type(v->module, variable), true);
        check_storage(v, use.info, storage_of(variable));
        if (use.info->built_in == BuiltInTessLevelOuter ||
            use.info->built_in == BuiltInTessLevelInner)
            val_require(v, use_has(v, &use, DecorationPatch), STANDALONE("TessLevelInner-10880"),
                        "the %s built-in must be decorated Patch", name_of(use.info));
    }
}

void val_check_built_in_declaration(Validator *v, const Inst *inst)
{
    const BuiltInInfo *info = info_of(v, inst, NO_MEMBER);

    if (info && info->built_in == BuiltInWorkgroupSize) {
        val_require(
            v, opcode_is(inst->opcode, FAMILY_CONSTANT) || val_has(v, CapabilityTileShadingQCOM),
            "WorkgroupSize-WorkgroupSize-04426", "the WorkgroupSize built-in must be a constant");
        check_type(v, info,
                   opcode_is(inst->opcode, FAMILY_CONSTANT)
                       ? inst->type
                       : ir_variable_data_type(v->module, inst),
                   false);
    } else if (opcode_is(inst->opcode, FAMILY_VARIABLE)) {
        check_variable(v, inst);
    } else if (inst->opcode == OpTypeStruct && val_any_member_has(v, inst, DecorationBuiltIn)) {
        check_members(v, inst);
    }
}

/* Uses */

void val_built_in_constant_rules(Validator *v, const Inst *constant)
{
    if (v->is_vulkan && v->stages & ~(Stages)STAGES_WITH_WORKGROUPS &&
        val_decoration(v, constant, DecorationBuiltIn))
        val_expect_stages(v, STAGES_WITH_WORKGROUPS, "WorkgroupSize-WorkgroupSize-04425",
                          "the WorkgroupSize built-in");
}

static void check_stage(Validator *v, const EntryPoint *entry, const BuiltInUse *use)
{
    const BuiltInInfo *info = use->info;
    const char *model = val_spell_model(entry);
    bool is_input = storage_of(use->variable) == StorageClassInput;

    val_require(v, entry->stage & (info->inputs | info->outputs),
                vuid_of(v, info, info->vuids.stage),
                "the %s built-in is for %s shaders only, but is used in the %s stage",
                name_of(info), val_spell_stages(v, info->inputs | info->outputs), model);
    val_require(v, entry->stage & (is_input ? info->inputs : info->outputs),
                vuid_of(v, info, is_input ? info->vuids.not_input : info->vuids.not_output),
                "in the %s stage the %s built-in must be an %s", model, name_of(info),
                is_input ? "Output" : "Input");
    if (use->member == NO_MEMBER && entry->stage & (STAGE_VERTEX | STAGE_FRAGMENT))
        check_type(v, info, ir_variable_data_type(v->module, use->variable), false);
}

static void expect_mode(Validator *v, const EntryPoint *entry, const BuiltInInfo *info,
                        ExecutionMode mode)
{
    val_require(v, entry_point_mode(entry, mode), vuid_of(v, info, info->vuids.mode),
                "the %s built-in needs the %s execution mode", name_of(info),
                enumerant_name(KindExecutionMode, mode));
}

static void check_needs(Validator *v, const EntryPoint *entry, const BuiltInUse *use)
{
    const BuiltInInfo *info = use->info;

    switch (info->built_in) {
    case BuiltInFragDepth: expect_mode(v, entry, info, ExecutionModeDepthReplacing); break;

    case BuiltInLayer:
    case BuiltInViewportIndex:
        val_require(v,
                    !(entry->stage & (STAGE_VERTEX | STAGE_TESS_EVAL)) ||
                        val_has(v, CapabilityShaderViewportIndexLayerEXT) ||
                        val_has(v, info->built_in == BuiltInLayer ? CapabilityShaderLayer
                                                                  : CapabilityShaderViewportIndex),
                    vuid_of(v, info, info->vuids.mode),
                    "before the geometry stage, the %s built-in needs the Shader%s or "
                    "ShaderViewportIndexLayerEXT capability",
                    name_of(info), name_of(info));
        break;
    case BuiltInPrimitiveId:
        val_require(v,
                    entry->stage != STAGE_FRAGMENT || val_has(v, CapabilityGeometry) ||
                        val_has(v, CapabilityTessellation) ||
                        val_has(v, CapabilityMeshShadingEXT) || val_has(v, CapabilityMeshShadingNV),
                    "PrimitiveId-Fragment-04333",
                    "in a Fragment shader the PrimitiveId built-in needs the Geometry, "
                    "Tessellation or a mesh shading capability");
        break;
    default: break;
    }
}

static void check_mesh_output(Validator *v, const EntryPoint *entry, const BuiltInUse *use)
{
    const BuiltInInfo *info = use->info;
    const Inst *type = ir_variable_data_type(v->module, use->variable);
    const Inst *primitives = entry_point_mode(entry, ExecutionModeOutputPrimitivesEXT);
    uint64_t length = type_element_count(v->module, type);

    if (info->built_in == BuiltInPrimitivePointIndicesEXT)
        expect_mode(v, entry, info, ExecutionModeOutputPoints);
    else if (info->built_in == BuiltInPrimitiveLineIndicesEXT)
        expect_mode(v, entry, info, ExecutionModeOutputLinesEXT);
    else if (info->built_in == BuiltInPrimitiveTriangleIndicesEXT)
        expect_mode(v, entry, info, ExecutionModeOutputTrianglesEXT);
    else
        val_require(v, use_has(v, use, DecorationPerPrimitiveEXT),
                    vuid_of(v, info, info->vuids.per_primitive),
                    "in a MeshEXT shader the %s built-in must be decorated PerPrimitiveEXT",
                    name_of(info));
    val_require(v,
                type->opcode == OpTypeArray &&
                    (use->member == NO_MEMBER || ir_is_block_type(v->module, use->block)),
                vuid_of(v, info, info->vuids.mesh_type),
                "in a MeshEXT shader the %s built-in must be an array, or in an array of blocks",
                name_of(info));
    val_require(
        v, !primitives || !length || length == ir_word(primitives, EXECUTION_MODE_PARAMETERS),
        vuid_of(v, info,
                use->member == NO_MEMBER ? info->vuids.mesh_length : info->vuids.mesh_block_length),
        "%s has room for %" PRIu64 " primitives, but OutputPrimitivesEXT is %u",
        val_spell_id(v, use->variable), length, ir_word(primitives, EXECUTION_MODE_PARAMETERS));
}

static void check_unique(Validator *v, const BuiltInUses *listed, uint32_t index)
{
    const BuiltInUse *use = &listed->items[index];
    bool is_input = storage_of(use->variable) == StorageClassInput;
    const char *vuid =
        is_input ? STANDALONE("OpEntryPoint-09658") : STANDALONE("OpEntryPoint-09659");

    if (use->info->built_in == BuiltInCullPrimitiveEXT)
        vuid = "CullPrimitiveEXT-CullPrimitiveEXT-10591";

    /* This ends at the first repeat, so the table's size bounds it. */
    for (const BuiltInUse *other = listed->items; other < use; other++)
        val_require(
            v, other->info != use->info || storage_of(other->variable) != storage_of(use->variable),
            vuid, "the entry point has the %s built-in twice among its %s", name_of(use->info),
            is_input ? "inputs" : "outputs");
}

static BuiltInUses built_ins_among(Validator *v, const InstVec *variables)
{
    BuiltInUses uses = {0};

    vec_for_each (variable, variables)
        if (is_input_or_output(variable) && !bitset_has(&v->broken, variable->id))
            add_built_ins(v, &uses, variable);
    return uses;
}

void val_check_built_in_uses(Validator *v, const Interface *interface)
{
    const EntryPoint *entry = interface->entry;
    BuiltInUses used = built_ins_among(v, &interface->used);
    BuiltInUses listed = built_ins_among(v, &interface->listed);

    vec_for_each (use, &used) {
        v->inst = use.variable;
        check_stage(v, entry, &use);
        check_needs(v, entry, &use);
        if (entry->stage == STAGE_MESH_EXT && use.info->vuids.mesh_length)
            check_mesh_output(v, entry, &use);
    }
    vec_for_each (use, &listed) {
        v->inst = use.variable;
        check_unique(v, &listed, use_index);
    }
    v->inst = entry->inst;
}
