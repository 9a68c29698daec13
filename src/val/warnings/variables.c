/* Warnings about the variables of one entry point. */
#include "val/warnings/warnings.h"

/* Under the array by vertex or by primitive, if it is one. */
static const Inst *type_for_one_vertex(const Validator *v, Stages stage, const Inst *variable)
{
    const Inst *type = ir_variable_data_type(v->module, variable);

    return is_input_or_output(variable) && ir_is_arrayed_io(v->module, stage, variable)
               ? type_element(v->module, type, 0)
               : type;
}

static void check_component(Validator *v, Stages stage, const Inst *variable)
{
    const Inst *type = type_for_one_vertex(v, stage, variable);

    if (type_is_array(type) && type_is_array(type_element(v->module, type, 0)))
        val_warn(v, variable,
                 storage_of(variable) == StorageClassInput ? STANDALONE("Execution-10584")
                                                           : STANDALONE("Execution-10585"),
                 "%s is an array of arrays, so it cannot have a Component",
                 val_spell_id(v, variable));
}

static void check_specialized_size(Validator *v, Stages stage, const Inst *variable)
{
    const Inst *type = type_for_one_vertex(v, stage, variable);
    StorageClass storage = storage_of(variable);

    if (!type_contains(type, HAS_SPEC_SIZED_ARRAY) || storage == StorageClassPrivate ||
        (storage == StorageClassWorkgroup && !ir_is_block_type(v->module, type)))
        return;
    if (!type_is_array(type) ||
        type_contains(type_element(v->module, type, 0), HAS_SPEC_SIZED_ARRAY))
        val_warn(v, variable, STANDALONE("Function-04681"),
                 "in the %s storage class a specialization constant can size only a variable's "
                 "outermost array, but it sizes one inside %s",
                 val_spell_storage(storage), val_spell_id(v, variable));
}

static bool has_decoration(const Validator *v, const Varying *varying, Decoration kind)
{
    return val_decoration(v, varying->variable, kind) ||
           (varying->member != NO_MEMBER &&
            val_member_decoration(v, val_variable_element(v, varying->variable), varying->member,
                                  kind));
}

/* A bit for each decoration that says how it is interpolated, and one that is always set. */
static uint64_t interpolation_of(const Validator *v, const Varying *input)
{
    static const Decoration kinds[] = {DecorationPerVertexKHR, DecorationFlat,
                                       DecorationNoPerspective, DecorationSample,
                                       DecorationCentroid};
    uint64_t bits = 1;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        bits = bits << 1 | has_decoration(v, input, kinds[i]);
    return bits;
}

static VaryingVec varyings_among(Validator *v, Stages stage, const InstVec *variables,
                                 StorageClass storage)
{
    VaryingVec found = {0};

    vec_for_each (variable, variables)
        if (storage_of(variable) == storage)
            varyings_append(&v->varyings, stage, variable, &found);
    return found;
}

static void check_shared_locations(Validator *v, const Interface *interface)
{
    VaryingVec inputs = varyings_among(v, STAGE_FRAGMENT, &interface->listed, StorageClassInput);
    Map interpolations = {0}; /* by location */

    vec_for_each (input, &inputs) {
        if (input.kind != VARYING_LOCATED)
            continue;
        uint64_t own = interpolation_of(v, &input);
        for_each_slot (slot, &v->varyings, &input) {
            uint64_t *shared = &map_at(v->arena, &interpolations, slot.location)->number;
            if (*shared && *shared != own)
                val_warn(v, input.variable, STANDALONE("Input-10604"),
                         "%s shares location %u with an input that is interpolated in another way",
                         val_spell_id(v, input.variable), slot.location);
            *shared = own;
        }
    }
}

static bool is_built_in(const Varying *varying, BuiltIn which)
{
    return varying->kind == VARYING_BUILT_IN && varying->built_in == which;
}

static void check_viewports(Validator *v, const Interface *interface)
{
    Stages stage = interface->entry->stage;
    VaryingVec outputs = varyings_among(v, stage, &interface->used, StorageClassOutput);
    const Inst *relative = NULL, *index = NULL, *mask = NULL;

    vec_for_each (output, &outputs) {
        index = is_built_in(&output, BuiltInViewportIndex) ? output.variable : index;
        mask = is_built_in(&output, BuiltInViewportMaskNV) ? output.variable : mask;
        if (!has_decoration(v, &output, DecorationViewportRelativeNV))
            continue;
        relative = output.variable;
        if (!is_built_in(&output, BuiltInLayer) ||
            !(stage & (STAGE_VERTEX | STAGE_TESS_EVAL | STAGE_GEOMETRY)))
            val_warn(v, relative, STANDALONE("ViewportRelativeNV-04672"),
                     "ViewportRelativeNV is for the Layer of a Vertex, TessellationEvaluation or "
                     "Geometry shader, which %s is not",
                     val_spell_id(v, relative));
    }
    if (relative && !index && !mask)
        val_warn(
            v, relative, STANDALONE("ViewportRelativeNV-04673"),
            "%s is ViewportRelativeNV, so the entry point must use ViewportIndex or ViewportMaskNV",
            val_spell_id(v, relative));
    /* Compilers put both into one block, whichever the shader uses. */
    if (index && mask && index != mask)
        val_warn(v, mask, STANDALONE("ViewportMaskNV-04674"),
                 "an entry point cannot use both ViewportIndex and ViewportMaskNV");
}

void val_warn_of_interface(Validator *v, const Interface *interface)
{
    Stages stage = interface->entry->stage;

    vec_for_each (variable, &interface->used)
        if (type_contains(ir_variable_data_type(v->module, variable), HAS_SPEC_SIZED_ARRAY))
            check_specialized_size(v, stage, variable);
    if (ir_module_may_have_decoration(v->module, DecorationComponent)) {
        vec_for_each (variable, &interface->listed)
            if (is_input_or_output(variable) && val_decoration(v, variable, DecorationComponent))
                check_component(v, stage, variable);
        if (stage == STAGE_FRAGMENT)
            check_shared_locations(v, interface);
    }
    if (val_has(v, CapabilityShaderViewportMaskNV))
        check_viewports(v, interface);
    if (val_has(v, CapabilityTransformFeedback))
        val_warn_of_transform_feedback(v, interface);
}
