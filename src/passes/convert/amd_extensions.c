/* Spells the instructions of SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and
 * SPV_AMD_shader_trinary_minmax in core and KHR terms.
 *
 *     min3(a, b, c)                     min(min(a, b), c)
 *     mbcntAMD(mask)              =>    subgroupBallotExclusiveBitCount(mask)
 *     swizzleInvocationsAMD(x, o)       isActive(lane) ? subgroupShuffle(x, lane) : 0
 *
 * An invocation finds its own lane by counting those below it, so no input is added. */
#include "passes/convert/lowering.h"
#include "passes/passes.h"

enum { FIRST = EXT_INST_OPERAND_1, SECOND, THIRD };

typedef struct {
    Module *module;
    const PassOptions *options;
    Cursor cursor;
} Builder;

static Id emit(Builder *builder, Opcode opcode, Inst *type, Words operands)
{
    return ir_emit(&builder->cursor, opcode, type, operands)->id;
}

static Id uint_constant(const Builder *builder, uint32_t value)
{
    return ir_const_uint(builder->module, value)->id;
}

static Id uint_operation(Builder *builder, Opcode opcode, Id a, Id b)
{
    return emit(builder, opcode, ir_type_uint(builder->module), WORDS(a, b));
}

static Id glsl_import(Module *module)
{
    Cursor cursor = ir_at_section_end(module, SECTION_IMPORTS);
    WordVec name = {0};

    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if (import->ext_set == ExtSetGlsl)
            return import->id;
    ir_push_string(&module->scratch, &name, "GLSL.std.450");
    return ir_emit(&cursor, OpExtInstImport, NULL, WORDS_OF(&name))->id;
}

/* `b` is 0 for a function of one argument. */
static Id call_glsl(Builder *builder, uint32_t function, Inst *type, Id a, Id b)
{
    const uint32_t words[] = {glsl_import(builder->module), function, a, b};

    return emit(builder, OpExtInst, type, (Words){words, COUNT_OF(words) - !b});
}

/* SPV_AMD_shader_trinary_minmax numbers its nine by operation, and then float, unsigned, signed. */
static Id lower_trinary(Builder *builder, const Inst *inst)
{
    uint32_t number = inst->words[EXT_INST_INSTRUCTION], sort = (number - AmdFMin3AMD) % 3;
    uint32_t min = GlslFMin + sort, max = GlslFMax + sort;
    Id a = inst->words[FIRST], b = inst->words[SECOND], c = inst->words[THIRD];
    Inst *type = inst->type;

    if (number < AmdFMid3AMD) {
        uint32_t function = number < AmdFMax3AMD ? min : max;
        return call_glsl(builder, function, type, call_glsl(builder, function, type, a, b), c);
    }

    Id low = call_glsl(builder, min, type, b, c);
    Id high = call_glsl(builder, max, type, b, c);
    return call_glsl(builder, min, type, call_glsl(builder, max, type, a, low), high);
}

/* Subgroups */

/* Returns the scope operand. */
static Id use_subgroups(const Builder *builder, Capability capability)
{
    require_spirv_1_3(builder->module, builder->options, "a subgroup operation");
    add_capability(builder->module, capability);
    return uint_constant(builder, ScopeSubgroup);
}

static Inst *ballot_type(Module *module)
{
    return ir_type_vector(module, ir_type_uint(module), 4);
}

static Id count_lower_bits(Builder *builder, Id ballot)
{
    return emit(builder, OpGroupNonUniformBallotBitCount, ir_type_uint(builder->module),
                WORDS(use_subgroups(builder, CapabilityGroupNonUniformBallot),
                      GroupOperationExclusiveScan, ballot));
}

static Id own_lane(Builder *builder)
{
    Module *module = builder->module;
    Id ones = uint_constant(builder, UINT32_MAX);

    return count_lower_bits(builder, ir_intern(module, OpConstantComposite, ballot_type(module),
                                               WORDS(ones, ones, ones, ones))
                                         ->id);
}

/* Before SPIR-V 1.4, a vector needs a vector of conditions. */
static Id choose(Builder *builder, Inst *type, Id condition, Id if_true, Id if_false)
{
    Module *module = builder->module;
    uint32_t lanes = type_lanes(module, type);
    WordVec copies = {0};

    if (lanes > 1 && module->version < SPIRV_VERSION(1, 4)) {
        while (copies.count < lanes)
            vec_push(&module->scratch, &copies, condition);
        condition = emit(builder, OpCompositeConstruct,
                         ir_type_vector(module, ir_type_bool(module), lanes), WORDS_OF(&copies));
    }
    return emit(builder, OpSelect, type, WORDS(condition, if_true, if_false));
}

/* Zero if that invocation is not active. */
static Id read_lane(Builder *builder, const Inst *inst, Id lane)
{
    Module *module = builder->module;
    Id scope = use_subgroups(builder, CapabilityGroupNonUniformShuffle);
    Id active = emit(builder, OpGroupNonUniformBallot, ballot_type(module),
                     WORDS(scope, ir_const_bool(module, true)->id));
    Id is_active = emit(builder, OpGroupNonUniformBallotBitExtract, ir_type_bool(module),
                        WORDS(scope, active, lane));
    Id value =
        emit(builder, OpGroupNonUniformShuffle, inst->type, WORDS(scope, inst->words[FIRST], lane));

    return choose(builder, inst->type, is_active, value, ir_const_null(module, inst->type)->id);
}

static Id lower_swizzle(Builder *builder, const Inst *inst)
{
    Id lane = own_lane(builder);
    Id in_quad = uint_operation(builder, OpBitwiseAnd, lane, uint_constant(builder, 3));
    Id quad = uint_operation(builder, OpBitwiseXor, lane, in_quad);
    Id offset = uint_operation(builder, OpVectorExtractDynamic, inst->words[SECOND], in_quad);

    return read_lane(builder, inst, uint_operation(builder, OpIAdd, quad, offset));
}

static Id lower_masked_swizzle(Builder *builder, const Inst *inst)
{
    static const Opcode steps[] = {OpBitwiseAnd, OpBitwiseOr, OpBitwiseXor};
    Id lane = own_lane(builder);

    for (uint32_t i = 0; i < COUNT_OF(steps); i++) {
        Id mask = uint_operation(builder, OpCompositeExtract, inst->words[SECOND], i);
        if (steps[i] == OpBitwiseAnd) /* it stays in its group of 32 */
            mask = uint_operation(builder, OpBitwiseOr, mask, uint_constant(builder, ~31U));
        lane = uint_operation(builder, steps[i], lane, mask);
    }
    return read_lane(builder, inst, lane);
}

static Id lower_write_invocation(Builder *builder, const Inst *inst)
{
    Id lane = own_lane(builder);
    Id is_chosen =
        emit(builder, OpIEqual, ir_type_bool(builder->module), WORDS(lane, inst->words[THIRD]));

    return choose(builder, inst->type, is_chosen, inst->words[SECOND], inst->words[FIRST]);
}

static Id lower_mbcnt(Builder *builder, const Inst *inst)
{
    Module *module = builder->module;
    const Inst *mask = ir_operand(module, inst, FIRST);
    uint32_t words = type_is(mask->type, T_64) ? 2 : 1;
    Inst *low_type = ir_type_vector(module, ir_type_uint(module), words);
    Id low =
        mask->type == low_type ? mask->id : emit(builder, OpBitcast, low_type, WORDS(mask->id));
    Id zero = uint_constant(builder, 0);
    const uint32_t parts[] = {low, zero, zero, zero};

    return count_lower_bits(builder, emit(builder, OpCompositeConstruct, ballot_type(module),
                                          (Words){parts, COUNT_OF(parts) + 1 - words}));
}

/* OpNop if it is no arithmetic of the Groups capability. */
static Opcode non_uniform_form(Opcode opcode)
{
    static const Opcode forms[] = {
        OpGroupNonUniformIAdd, OpGroupNonUniformFAdd, OpGroupNonUniformFMin, OpGroupNonUniformUMin,
        OpGroupNonUniformSMin, OpGroupNonUniformFMax, OpGroupNonUniformUMax, OpGroupNonUniformSMax};

    if (opcode >= OpGroupIAdd && opcode <= OpGroupSMax)
        return forms[opcode - OpGroupIAdd];
    if (opcode >= OpGroupIAddNonUniformAMD && opcode <= OpGroupSMaxNonUniformAMD)
        return forms[opcode - OpGroupIAddNonUniformAMD];
    return OpNop;
}

/* Cube maps */

typedef struct {
    Inst *type; /* of a component */
    Id axes[3], magnitudes[3], is_negative[3];
    Id is_z_major, y_beats_x;
} Direction;

static Id float_constant(const Builder *builder, Inst *type, float value)
{
    uint32_t bits = 0;

    memcpy(&bits, &value, sizeof bits);
    return ir_const_scalar(builder->module, type, bits)->id;
}

static Direction analyze_direction(Builder *builder, const Inst *inst)
{
    Module *module = builder->module;
    Inst *boolean = ir_type_bool(module);
    Direction d = {type_scalar(module, inst->type)};

    for (uint32_t i = 0; i < 3; i++) {
        d.axes[i] = emit(builder, OpCompositeExtract, d.type, WORDS(inst->words[FIRST], i));
        d.magnitudes[i] = call_glsl(builder, GlslFAbs, d.type, d.axes[i], 0);
        d.is_negative[i] = emit(builder, OpFOrdLessThan, boolean,
                                WORDS(d.axes[i], float_constant(builder, d.type, 0)));
    }

    Id widest = call_glsl(builder, GlslFMax, d.type, d.magnitudes[0], d.magnitudes[1]);
    d.is_z_major = emit(builder, OpFOrdGreaterThanEqual, boolean, WORDS(d.magnitudes[2], widest));
    d.y_beats_x =
        emit(builder, OpFOrdGreaterThanEqual, boolean, WORDS(d.magnitudes[1], d.magnitudes[0]));
    return d;
}

/* The faces are in the order +X, -X, +Y, -Y, +Z, -Z. */
static Id by_face(Builder *builder, const Direction *d, const Id faces[6])
{
    Id by_axis[3];

    for (size_t i = 0; i < 3; i++)
        by_axis[i] = faces[2 * i] == faces[2 * i + 1] ? faces[2 * i]
                                                      : choose(builder, d->type, d->is_negative[i],
                                                               faces[2 * i + 1], faces[2 * i]);

    Id x_or_y = choose(builder, d->type, d->y_beats_x, by_axis[1], by_axis[0]);
    return choose(builder, d->type, d->is_z_major, by_axis[2], x_or_y);
}

static Id lower_face_index(Builder *builder, const Inst *inst)
{
    const Direction d = analyze_direction(builder, inst);
    Id indexes[6];

    for (uint32_t i = 0; i < COUNT_OF(indexes); i++)
        indexes[i] = float_constant(builder, d.type, (float)i);
    return by_face(builder, &d, indexes);
}

static Id lower_face_coordinates(Builder *builder, const Inst *inst)
{
    const Direction d = analyze_direction(builder, inst);
    const Id x = d.axes[0], z = d.axes[2], *size = d.magnitudes;
    Id minus_x = emit(builder, OpFNegate, d.type, WORDS(x));
    Id minus_y = emit(builder, OpFNegate, d.type, WORDS(d.axes[1]));
    Id minus_z = emit(builder, OpFNegate, d.type, WORDS(z));
    Id major = by_face(builder, &d, (Id[]){size[0], size[0], size[1], size[1], size[2], size[2]});
    Id side = emit(builder, OpFAdd, d.type, WORDS(major, major));
    const Id on_face[2][6] = {{minus_z, z, x, x, x, minus_x},
                              {minus_y, minus_y, z, minus_z, minus_y, minus_y}};
    Id st[2];

    for (uint32_t i = 0; i < 2; i++) {
        Id centred = emit(builder, OpFDiv, d.type, WORDS(by_face(builder, &d, on_face[i]), side));
        st[i] =
            emit(builder, OpFAdd, d.type, WORDS(centred, float_constant(builder, d.type, 0.5F)));
    }
    return emit(builder, OpCompositeConstruct, inst->type, WORDS(st[0], st[1]));
}

static Id lower_time(Builder *builder, const Inst *inst)
{
    add_capability(builder->module, CapabilityShaderClockKHR);
    ir_add_extension(builder->module, KHR_shader_clock);
    return emit(builder, OpReadClockKHR, inst->type, WORDS(uint_constant(builder, ScopeSubgroup)));
}

/* The module */

typedef Id Lowering(Builder *builder, const Inst *inst);

static Lowering *lowering_of(const Inst *inst)
{
    static const struct {
        ExtSet set;
        uint32_t number;
        Lowering *lower;
    } lowerings[] = {
        {ExtSetAmdBallot, AmdSwizzleInvocationsAMD, lower_swizzle},
        {ExtSetAmdBallot, AmdSwizzleInvocationsMaskedAMD, lower_masked_swizzle},
        {ExtSetAmdBallot, AmdWriteInvocationAMD, lower_write_invocation},
        {ExtSetAmdBallot, AmdMbcntAMD, lower_mbcnt},
        {ExtSetAmdGcn, AmdCubeFaceIndexAMD, lower_face_index},
        {ExtSetAmdGcn, AmdCubeFaceCoordAMD, lower_face_coordinates},
        {ExtSetAmdGcn, AmdTimeAMD, lower_time},
    };

    for (size_t i = 0; i < COUNT_OF(lowerings); i++)
        if (ir_is_ext_inst(inst, lowerings[i].set, lowerings[i].number))
            return lowerings[i].lower;
    return inst->ext_set == ExtSetAmdMinMax && !(inst->flags & INST_UNKNOWN) ? lower_trinary : NULL;
}

/* Returns false if it still needs the Groups capability. */
static bool lower_group_operation(const Builder *builder, Inst *inst)
{
    Module *module = builder->module;
    const Span needs = grammar_requirements[opcode_info(inst->opcode)->requirement].capabilities;
    uint64_t scope = 0;

    if (!needs.count || grammar_alternatives[needs.first] != CapabilityGroups)
        return true;
    if (non_uniform_form(inst->opcode) == OpNop ||
        !ir_int_value(ir_operand(module, inst, GROUP_IADD_EXECUTION), &scope) ||
        scope != ScopeSubgroup)
        return false;
    use_subgroups(builder, CapabilityGroupNonUniformArithmetic);
    ir_rewrite(module, inst, non_uniform_form(inst->opcode), ir_words(inst));
    return true;
}

static void remove_declarations(Module *module, const Inst *needs_groups)
{
    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if ((import->ext_set == ExtSetAmdBallot || import->ext_set == ExtSetAmdGcn ||
             import->ext_set == ExtSetAmdMinMax) &&
            !ir_has_strong_use(module, import))
            ir_erase(module, import);
    ir_remove_extension(module, AMD_gcn_shader);
    ir_remove_extension(module, AMD_shader_trinary_minmax);
    if (needs_groups) {
        diagnose(module->context, SEVERITY_WARNING,
                 "SPV_AMD_shader_ballot stays, because this %s has no equivalent",
                 opcode_name(needs_groups->opcode));
        return;
    }
    ir_for_each_in_section (inst, module, SECTION_CAPABILITIES)
        if (inst->words[CAPABILITY_CAPABILITY] == CapabilityGroups &&
            ir_has_extension(module, AMD_shader_ballot))
            ir_erase(module, inst);
    ir_remove_extension(module, AMD_shader_ballot);
}

void pass_amd_ext_to_khr(Module *module, const PassOptions *options)
{
    bool has_ballot = ir_has_extension(module, AMD_shader_ballot);
    const Inst *needs_groups = NULL;

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        Builder builder = {module, options, ir_before(module, inst)};
        Lowering *lower = lowering_of(inst);
        if (lower) {
            Inst *result = ir_def(module, lower(&builder, inst));
            ir_copy_decorations(module, inst, result);
            ir_replace(module, inst, result);
        } else if (has_ballot && !lower_group_operation(&builder, inst)) {
            needs_groups = inst;
        }
    }
    remove_declarations(module, needs_groups);
}
