/* An entry point's list of variables: what may be on it, what must, and how many of each kind. */
#include "ir/analysis/used_globals.h"
#include "val/interface/interface.h"
#include "val/warnings/warnings.h"

static const struct {
    StorageClass storage;
    char vuid[48];
} single_variables[] = {
    {StorageClassPushConstant, STANDALONE("OpVariable-06673")},
    {StorageClassIncomingRayPayloadKHR, STANDALONE("IncomingRayPayloadKHR-04700")},
    {StorageClassHitAttributeKHR, STANDALONE("HitAttributeKHR-04702")},
    {StorageClassIncomingCallableDataKHR, STANDALONE("IncomingCallableDataKHR-04706")},
};

static bool lists_all_globals(const Validator *v)
{
    return v->module->version >= SPIRV_VERSION(1, 4);
}

static void check_listed(Validator *v, const Inst *variable)
{
    val_require(v, opcode_is(variable->opcode, FAMILY_VARIABLE) && !variable->block, NULL,
                "an entry point can list only global variables, which %s is not",
                val_spell_id(v, variable));
    val_require(
        v, lists_all_globals(v) || is_input_or_output(variable), NULL,
        "before SPIR-V 1.4 an entry point can list only Input and Output variables, but %s is %s",
        val_spell_id(v, variable), val_spell_storage(storage_of(variable)));
}

static Interface check_list(Validator *v, const EntryPoint *entry)
{
    if (!v->last_listed_by)
        v->last_listed_by = ARENA_ARRAY(v->arena, uint32_t, v->module->id_limit);

    ArenaMark mark = arena_mark(&v->module->scratch);
    Interface interface = {entry, .used = used_globals_of(v->used_globals, entry->function)};
    arena_rewind(&v->module->scratch, mark);
    for (uint32_t index = entry->first_interface; index < entry->inst->count; index++) {
        Inst *variable = val_operand(v, entry->inst, index);
        check_listed(v, variable);
        if (v->last_listed_by[variable->id] != entry->inst->order)
            vec_push(v->arena, &interface.listed, variable);
        else
            val_require(v,
                        !lists_all_globals(v) &&
                            !(v->is_vulkan && val_decoration(v, variable, DecorationBuiltIn)),
                        storage_of(variable) == StorageClassInput && !lists_all_globals(v)
                            ? STANDALONE("OpEntryPoint-09658")
                            : NULL,
                        "the entry point lists %s twice", val_spell_id(v, variable));
        v->last_listed_by[variable->id] = entry->inst->order;
    }
    vec_for_each (variable, &interface.used)
        if (lists_all_globals(v) || is_input_or_output(variable))
            val_require(v, v->last_listed_by[variable->id] == entry->inst->order, NULL,
                        "the entry point uses the %s variable %s, but does not list it",
                        val_spell_storage(storage_of(variable)), val_spell_id(v, variable));
    return interface;
}

static void expect_at_most_one(Validator *v, const InstVec *variables, StorageClass storage,
                               const char *vuid)
{
    const Inst *first = NULL;

    if (storage == StorageClassPushConstant && val_has(v, CapabilityPushConstantBanksNV))
        return;
    vec_for_each (variable, variables) {
        if (storage_of(variable) != storage)
            continue;
        val_require(v, !first, vuid,
                    "an entry point can have one %s variable, but this one has %s and %s",
                    val_spell_storage(storage), val_spell_id(v, first), val_spell_id(v, variable));
        first = variable;
    }
}

static void check_built_in_blocks(Validator *v, const Interface *interface)
{
    const Inst *blocks[2] = {0};

    vec_for_each (variable, &interface->listed) {
        if (!is_input_or_output(variable) ||
            !val_any_member_has(v, ir_variable_data_type(v->module, variable), DecorationBuiltIn))
            continue;
        val_require(v,
                    val_decoration(v, ir_variable_data_type(v->module, variable), DecorationBlock),
                    STANDALONE("Location-04919"),
                    "the struct in %s has built-in members, so it must be decorated Block",
                    val_spell_id(v, variable));
        const Inst **first = &blocks[storage_of(variable) == StorageClassOutput];
        val_require(v, !*first, NULL,
                    "an entry point can have one %s block of built-ins, but this one has %s and %s",
                    val_spell_storage(storage_of(variable)), val_spell_id(v, *first),
                    val_spell_id(v, variable));
        *first = variable;
    }
}

static void check_member_offsets(Validator *v, const Inst *variable)
{
    /* What an NV task shader passes to its mesh shaders has an explicit layout. */
    if (!is_input_or_output(variable) ||
        !val_any_member_has(v, ir_variable_data_type(v->module, variable), DecorationOffset) ||
        val_has(v, CapabilityMeshShadingNV))
        return;

    bool is_output = storage_of(variable) == StorageClassOutput;
    val_require(v, is_output && val_has(v, CapabilityTransformFeedback),
                is_output ? STANDALONE("Offset-04716") : STANDALONE("Offset-12509"),
                "a member of %s has an Offset, which between stages is only for outputs under the "
                "TransformFeedback capability",
                val_spell_id(v, variable));
}

static void check_mesh_variable(Validator *v, const EntryPoint *entry, const Inst *variable)
{
    StorageClass side = entry->stage == STAGE_FRAGMENT ? StorageClassInput : StorageClassOutput;

    if (entry->stage & (STAGE_FRAGMENT | STAGE_MESH_EXT) &&
        val_decoration(v, variable, DecorationPerPrimitiveEXT))
        val_require(v, storage_of(variable) == side, NULL,
                    "in a %s shader PerPrimitiveEXT is for %s variables, which %s is not",
                    val_spell_model(entry), val_spell_storage(side), val_spell_id(v, variable));
    if (entry->stage == STAGE_MESH_EXT && storage_of(variable) == StorageClassOutput &&
        !val_decoration(v, variable, DecorationBuiltIn))
        val_require(v, type_is_array(ir_variable_data_type(v->module, variable)), NULL,
                    "a MeshEXT shader's output must be an array, by vertex or by primitive, which "
                    "%s is not",
                    val_spell_id(v, variable));
}

static void check_vulkan_interface(Validator *v, const Interface *interface)
{
    for (size_t row = 0; row < COUNT_OF(single_variables); row++)
        expect_at_most_one(v, &interface->listed, single_variables[row].storage,
                           single_variables[row].vuid);
    expect_at_most_one(v, &interface->used, StorageClassPushConstant,
                       STANDALONE("OpEntryPoint-06674"));
    if (v->options->before_hlsl_legalization) /* which lets unused resources go without */
        vec_for_each (variable, &interface->used)
            val_check_binding(v, variable);
    val_check_built_in_uses(v, interface);
    val_check_locations(v, interface);
}

void val_interface_rules(Validator *v, const EntryPoint *entry)
{
    Interface interface = check_list(v, entry);

    check_built_in_blocks(v, &interface);
    val_check_workgroup_blocks(v, &interface);
    expect_at_most_one(v, &interface.listed, StorageClassTaskPayloadWorkgroupEXT, NULL);
    if (v->is_vulkan)
        check_vulkan_interface(v, &interface);
    vec_for_each (variable, &interface.listed) {
        check_member_offsets(v, variable);
        check_mesh_variable(v, entry, variable);
    }
    if (val_seeks_warnings(v))
        val_warn_of_interface(v, &interface);
}

void val_interface_declaration_rules(Validator *v, const Inst *inst)
{
    if (!v->is_vulkan || !inst->id)
        return;
    val_check_built_in_declaration(v, inst);
    if (opcode_is(inst->opcode, FAMILY_VARIABLE)) {
        val_check_resource(v, inst);
        val_check_stage_variable(v, inst);
    } else if (inst->opcode == OpTypeStruct) {
        val_check_member_components(v, inst);
    }
}
