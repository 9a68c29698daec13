/* Splits combined image samplers into an image and a sampler, which share the binding.
 *
 *     uniform sampler2D map              uniform texture2D map_image; uniform sampler map_sampler
 *     c = sample(map, uv)          =>    c = sample(sampler2D(map_image, map_sampler), uv)
 *
 * A variable or parameter belongs to a web, with all that is derived from it or passed to it. A web
 * is split whole or not at all. Each member gets two halves; where code needs the combination, an
 * OpSampledImage makes it again. */
#include "ir/debug_info.h"
#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/describe.h"
#include "passes/descriptors/bindings.h"
#include "passes/passes.h"
#include "passes/split_variables.h"

typedef enum {
    HALF_IMAGE = SAMPLED_IMAGE_IMAGE,
    HALF_SAMPLER = SAMPLED_IMAGE_SAMPLER,
    HALF_COUNT
} Half;

/* Twice as many are within SPIR-V's universal limit. */
enum { MOST_PARAMETERS = 127 };

typedef struct {
    bool is_seen, is_split;
    Inst *halves[HALF_COUNT];
} Member;

typedef struct {
    Module *module;
    Member *members; /* by id */
    Id id_limit;
    InstVec web;
    InstVec split; /* the members in code, in the order of the module */
    Map half_types;
    SplitVariables splits;
} Splitter;

/* A sampled image, any array of them, or a UniformConstant pointer to either. */
static bool is_combined(const Module *module, const Inst *type)
{
    if (type_storage_class(type) == StorageClassUniformConstant)
        type = type_pointee(module, type);
    return type_without_arrays(module, type)->opcode == OpTypeSampledImage;
}

enum { DERIVED_FROM = ACCESS_CHAIN_BASE };

/* Whether that operand is all that it takes of a combination. */
static bool is_derivation(const Inst *inst)
{
    return ir_is_plain_chain(inst) || inst->opcode == OpCopyObject || inst->opcode == OpLoad ||
           inst->opcode == OpCompositeExtract;
}

static bool is_split(const Splitter *splitter, Id id)
{
    return id < splitter->id_limit && splitter->members[id].is_split;
}

/* Finding webs. Each of these functions returns false if the web cannot be split. */

static bool join(Splitter *splitter, Inst *inst)
{
    if (!inst || !is_combined(splitter->module, inst->type))
        return false;
    if (!splitter->members[inst->id].is_seen)
        vec_push(&splitter->module->scratch, &splitter->web, inst);
    splitter->members[inst->id].is_seen = true;
    return true;
}

/* Null if the callee does not declare it. */
static Inst *parameter_for(const Module *module, const Inst *call, uint32_t argument)
{
    uint32_t index = FUNCTION_CALL_ARGUMENT_0;

    ir_for_each_parameter (parameter, ir_operand_function(module, call, FUNCTION_CALL_FUNCTION))
        if (index++ == argument)
            return parameter;
    return NULL;
}

static bool join_arguments(Splitter *splitter, const Inst *parameter)
{
    Module *module = splitter->module;
    const Function *function = ir_function_of(parameter);
    uint32_t argument = FUNCTION_CALL_ARGUMENT_0;
    bool can_split =
        function->first_block &&
        !ir_decoration(module, function->inst, DecorationLinkageAttributes) &&
        ir_operand(module, function->inst, FUNCTION_TYPE)->count <= MOST_PARAMETERS + 1;

    for (const Inst *other = ir_next_parameter(function->inst); other != parameter;
         other = ir_next_parameter(other))
        argument++;
    ir_for_each_use (use, module, function->inst) {
        if (use->user->opcode == OpFunctionCall)
            can_split &= join(splitter, ir_operand(module, use->user, argument));
        else if (ir_use_role(module, use) == ROLE_STRONG && !ir_is_debug_info(use->user))
            can_split = false;
    }
    return can_split;
}

static bool join_sources(Splitter *splitter, const Inst *member)
{
    Module *module = splitter->module;

    switch (member->opcode) {
    case OpVariable: return member->count <= VARIABLE_INITIALIZER;
    case OpFunctionParameter: return join_arguments(splitter, member);
    case OpSampledImage:
        return ir_operand_type(module, member, HALF_IMAGE) ==
               ir_operand(module, member->type, TYPE_SAMPLED_IMAGE_TYPE);
    default:
        return is_derivation(member) && join(splitter, ir_operand(module, member, DERIVED_FROM));
    }
}

/* As opposed to passing the handle on, which nothing may do with an OpSampledImage. */
static bool reads_image(const Inst *user)
{
    return user->opcode == OpImage ||
           (user->id && user->ext_set == ExtSetNone && !type_contains(user->type, HAS_OPAQUE));
}

static bool join_user(Splitter *splitter, const Inst *member, const Use *use)
{
    Inst *user = use->user;

    if (is_derivation(user))
        return join(splitter, user);
    if (user->opcode == OpFunctionCall)
        return join(splitter, parameter_for(splitter->module, user, ir_use_index(use)));
    return user->opcode == OpEntryPoint ||
           (member->type->opcode == OpTypeSampledImage && reads_image(user));
}

static void find_web(Splitter *splitter, Inst *root)
{
    Module *module = splitter->module;
    bool can_split = true;

    splitter->web.count = 0;
    join(splitter, root);
    vec_for_each (member, &splitter->web) {
        can_split &= join_sources(splitter, member);
        ir_for_each_use (use, module, member)
            if (ir_use_role(module, use) == ROLE_STRONG)
                can_split &= join_user(splitter, member, use);
    }
    vec_for_each (member, &splitter->web) {
        splitter->members[member->id].is_split = can_split;
        if (!can_split && (member == root || member->opcode == OpVariable))
            diagnose(module->context, SEVERITY_WARNING,
                     "%s stays combined, because it is used in a way that needs it whole",
                     describe_id(module, member));
    }
}

/* Splitting them */

/* The same pointers and arrays, around an image or a sampler. */
static Inst *half_type(Splitter *splitter, Inst *type, Half half)
{
    Module *module = splitter->module;
    MapValue *known = map_at(&module->scratch, &splitter->half_types, map_pair_key(type->id, half));
    InstVec layers = {0};

    if (known->pointer)
        return known->pointer;
    while (type->opcode != OpTypeSampledImage) {
        vec_push(&module->scratch, &layers, type);
        type = type_is_array(type) ? type_element(module, type, 0) : type_pointee(module, type);
    }
    type = half == HALF_IMAGE ? ir_operand(module, type, TYPE_SAMPLED_IMAGE_TYPE)
                              : ir_intern(module, OpTypeSampler, NULL, NO_WORDS);
    while (layers.count) {
        const Inst *layer = vec_pop(&layers);
        if (layer->opcode == OpTypePointer)
            type = ir_type_pointer(module, StorageClassUniformConstant, type);
        else if (layer->opcode == OpTypeArray)
            type = ir_intern(module, OpTypeArray, NULL,
                             WORDS(type->id, layer->words[TYPE_ARRAY_LENGTH]));
        else
            type = ir_intern(module, OpTypeRuntimeArray, NULL, WORDS(type->id));
    }
    return known->pointer = type;
}

static Inst *make_half(Splitter *splitter, Inst *member, Half half)
{
    Module *module = splitter->module;
    Cursor cursor = ir_before(module, member);

    if (member->opcode == OpSampledImage)
        return ir_operand(module, member, half);

    Inst *copy = ir_clone(&cursor, member, NULL);
    ir_set_type(module, copy, half_type(splitter, member->type, half));
    if (is_derivation(member))
        ir_set_operand(module, copy, DERIVED_FROM,
                       splitter->members[member->words[DERIVED_FROM]].halves[half]->id);
    name_part(module, copy, ir_name(module, member, NO_MEMBER),
              half == HALF_IMAGE ? "_image" : "_sampler");
    return copy;
}

static void split_member(Splitter *splitter, Inst *member)
{
    Module *module = splitter->module;
    InstVec parts = {0};

    for (Half half = 0; half < HALF_COUNT; half++) {
        splitter->members[member->id].halves[half] = make_half(splitter, member, half);
        vec_push(&module->scratch, &parts, splitter->members[member->id].halves[half]);
    }
    if (member->opcode == OpVariable)
        split_variables_replace(&splitter->splits, member, parts);
    else
        vec_push(&module->scratch, &splitter->split, member);
}

static void split_arguments(const Splitter *splitter, Inst *call)
{
    Module *module = splitter->module;
    WordVec operands = {0};

    for (uint32_t i = 0; i < call->count; i++) {
        Id id = call->words[i];
        if (!is_split(splitter, id))
            vec_push(&module->scratch, &operands, id);
        for (Half half = 0; half < HALF_COUNT && is_split(splitter, id); half++)
            vec_push(&module->scratch, &operands, splitter->members[id].halves[half]->id);
    }
    if (operands.count != call->count)
        ir_rewrite(module, call, OpFunctionCall, WORDS_OF(&operands));
}

static void split_signature(Splitter *splitter, const Function *function)
{
    Module *module = splitter->module;
    Inst *old_type = ir_operand(module, function->inst, FUNCTION_TYPE);
    const Inst *parameter = ir_next_parameter(function->inst);
    WordVec types = {0};

    vec_push(&module->scratch, &types, old_type->words[TYPE_FUNCTION_RETURN_TYPE]);
    for (uint32_t i = TYPE_FUNCTION_PARAMETER_0_TYPE; i < old_type->count; i++) {
        bool has_halves = parameter && is_split(splitter, parameter->id);
        if (!has_halves)
            vec_push(&module->scratch, &types, old_type->words[i]);
        for (Half half = 0; half < HALF_COUNT && has_halves; half++)
            vec_push(&module->scratch, &types, half_type(splitter, parameter->type, half)->id);
        parameter = parameter ? ir_next_parameter(parameter) : NULL;
    }
    if (types.count == old_type->count)
        return;
    ir_set_operand(module, function->inst, FUNCTION_TYPE,
                   ir_intern(module, OpTypeFunction, NULL, WORDS_OF(&types))->id);
    if (!ir_has_strong_use(module, old_type))
        ir_erase(module, old_type);
}

/* What is derived from the member must be gone, so that any user left needs the combination. */
static void recombine_member(const Splitter *splitter, Inst *member, Cursor cursor)
{
    Module *module = splitter->module;
    Inst *const *halves = splitter->members[member->id].halves;

    if (!ir_has_strong_use(module, member)) {
        ir_erase(module, member);
    } else if (member->opcode != OpSampledImage) {
        Inst *combined = ir_emit(&cursor, OpSampledImage, member->type,
                                 WORDS(halves[HALF_IMAGE]->id, halves[HALF_SAMPLER]->id));
        ir_copy_decorations(module, member, combined);
        ir_release_observers(module, member);
        ir_replace(module, member, combined);
    }
}

static void split_function(Splitter *splitter, const Function *function)
{
    Module *module = splitter->module;

    split_signature(splitter, function);
    ir_for_each_in_function (inst, function) {
        if (is_split(splitter, inst->id))
            split_member(splitter, inst);
        else if (inst->opcode == OpFunctionCall)
            split_arguments(splitter, inst);
    }
    if (!splitter->split.count)
        return;

    Cursor body = ir_after(module, cfg_prologue_end(module, function));
    while (splitter->split.count) {
        Inst *member = vec_pop(&splitter->split);
        recombine_member(splitter, member,
                         ir_is_in_block(member) ? ir_before(module, member) : body);
    }
    ssa_rematerialize_handles(module, function);
}

/* Some consumers of SPIR-V reject the very types. */
static void erase_unused_combined_types(Module *module)
{
    for (Inst *inst = ir_prev(&module->heads[SECTION_GLOBALS + 1]);
         !(inst->flags & INST_SECTION_HEAD); inst = ir_prev(inst))
        if (inst->opcode != OpTypeSampledImage && is_combined(module, inst) &&
            !ir_has_strong_use(module, inst))
            ir_erase(module, inst);
}

void pass_split_combined_samplers(Module *module, const PassOptions *options)
{
    Splitter splitter = {.module = module,
                         .members = ARENA_ARRAY(&module->scratch, Member, module->id_limit),
                         .id_limit = module->id_limit,
                         .splits = {module, options}};
    uint64_t revision = module->revision;

    ir_for_each_inst (inst, module)
        if ((inst->opcode == OpVariable || inst->opcode == OpFunctionParameter) &&
            is_combined(module, inst->type) && !splitter.members[inst->id].is_seen)
            find_web(&splitter, inst);
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (is_split(&splitter, global->id))
            split_member(&splitter, global);
    ir_for_each_function (function, module)
        split_function(&splitter, function);
    if (module->revision == revision)
        return;
    split_variables_finish(&splitter.splits);
    erase_unused_combined_types(module);
    ir_sort_globals(module);
}
