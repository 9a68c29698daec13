/* Turns a module into a Machine. Constants are computed on the way, because the length of an array
 * may depend on them. */
#include "exec/machine.h"

/* Memory for values is in proportion to the module. */
enum { BASE_CELLS = 1 << 19, CELLS_PER_ID = 16 };

enum { COST_PER_ID = 16 };

/* What OpConstantSizeOfEXT says of every descriptor. */
enum { DESCRIPTOR_BYTES = 64 };

static void make_unknown(const Machine *machine, Register *reg)
{
    Shape *shape = ARENA_NEW(machine->arena, Shape);

    *shape = (Shape){.type = &machine->module->none, .kind = SHAPE_UNKNOWN};
    *reg = (Register){machine->registers->cells, shape};
}

static void allocate_register(Machine *machine, const Inst *inst)
{
    const Shape *shape = machine->shapes.by_id[inst->type->id];
    Register *reg = &machine->registers[inst->id];

    /* A phi may need a second register. */
    uint64_t cells = MAX(shape->cells, 1), charge = cells * (inst->opcode == OpPhi ? 2 : 1);

    if (!inst->type->id || inst->opcode == OpFunction || shape->kind == SHAPE_VOID)
        return;
    if (!shape_fits_value(shape) || charge > machine->cells_left) {
        make_unknown(machine, reg);
        return;
    }
    machine->cells_left -= charge;
    reg->shape = shape;
    reg->cells = reg->common = ARENA_ARRAY(machine->arena, Cell, cells);
    if (opcode_is(inst->opcode, FAMILY_VARIABLE))
        reg->cells->space = memory_add_space(machine, inst);
}

/* Returns false if one of them is of a kind that is not modelled. */
static bool find_inputs(const Machine *machine, Step *step)
{
    const Inst *inst = step->inst;

    step->inputs = arena_allocate(machine->arena, inst->count * sizeof(Register *));
    ir_for_each_id_operand (index, inst) {
        Register *reg = &machine->registers[inst->words[index]];
        if (reg->shape->kind == SHAPE_UNKNOWN)
            return false;
        if (reg->shape->kind != SHAPE_VOID &&
            (reg->origin.sources || ir_operand(machine->module, inst, index)->block))
            step->inputs[step->input_count++] = reg;
    }
    return true;
}

static Step decode_step(const Machine *machine, const Inst *inst)
{
    Register *result = &machine->registers[inst->id];
    Step step = {NULL, result->shape->kind == SHAPE_VOID ? machine->registers : result,
                 ir_words(inst), inst->opcode, .inst = inst};

    if (inst->opcode == OpSpecConstantOp) {
        step.operation = ir_word(inst, SPEC_CONSTANT_OP_OPCODE);
        step.operands = ir_words_from(inst, SPEC_CONSTANT_OP_OPCODE + 1);
    } else if (inst->ext_set == ExtSetGlsl) {
        step.operation = FIRST_GLSL_OPERATION + ir_word(inst, EXT_INST_INSTRUCTION);
        step.operands = ir_words_from(inst, EXT_INST_OPERAND_1);
    }
    step.run = handler_of(machine->module, &step);
    if (step.run && (!find_inputs(machine, &step) || result->shape->kind == SHAPE_UNKNOWN ||
                     (inst->flags & INST_UNKNOWN)))
        step.run = run_unsupported;
    return step;
}

/* Constants */

static Sources add_knob(Machine *machine, Address address, double number, Scalar scalar)
{
    Sources source = parameter_source(machine->knobs.count);

    vec_push(machine->arena, &machine->knobs,
             (Knob){{address, number}, scalar, PURPOSE_PARAMETER, source});
    return source;
}

/* For a specialization constant that is itself a size. */
static void note_sizing(Machine *machine, const Inst *constant, Sizing sizing)
{
    Sources source =
        constant->opcode == OpSpecConstant ? machine->registers[constant->id].origin.sources : 0;

    if (source && machine->knobs.count <= PARAMETER_BITS)
        machine->knobs.items[lowest_bit(source)].sizing = sizing;
}

static void define_scalar(Machine *machine, const Inst *constant, uint64_t bits)
{
    Register *reg = &machine->registers[constant->id];
    Scalar scalar = reg->shape->scalar;
    const Decor *spec_id = opcode_is(constant->opcode, FAMILY_SPEC_CONSTANT)
                               ? ir_decoration(machine->module, constant, DecorationSpecId)
                               : NULL;

    if (spec_id && reg->shape->kind == SHAPE_SCALAR) {
        Address address = spec_address(decor_word(spec_id, 0));
        const Setting *setting = world_setting(machine->launch.world, &address);
        bits = setting ? bits_from_number(setting->number, scalar) : bits;
        reg->origin.sources = add_knob(machine, address, number_from_bits(bits, scalar), scalar);
    }
    set_lane(value_in(reg, 0), 0, bits, DEFINED);
}

/* Returns false if it cannot be done, which matters only to a run that uses the constant. */
static bool compute_constant(Machine *machine, const Inst *inst)
{
    switch (inst->opcode) {
    case OpConstantNull: return true;
    case OpConstantFalse:
    case OpSpecConstantFalse: define_scalar(machine, inst, false); return true;
    case OpConstantTrue:
    case OpSpecConstantTrue: define_scalar(machine, inst, true); return true;
    case OpConstantSizeOfEXT: define_scalar(machine, inst, DESCRIPTOR_BYTES); return true;
    case OpConstant:
    case OpSpecConstant:
        define_scalar(machine, inst,
                      (uint64_t)ir_word(inst, CONSTANT_VALUE + 1) << 32 |
                          ir_word(inst, CONSTANT_VALUE));
        return true;
    default: break;
    }

    /* The step stays, since a goal may look back at it. */
    Step decoded = decode_step(machine, inst);
    const Step *step = machine->step = arena_copy(machine->arena, &decoded, sizeof decoded);
    if (!step->run)
        return false;
    machine->trace.ending = ENDING_FINISHED;
    step->run(machine, step);
    return machine->trace.ending == ENDING_FINISHED;
}

static uint64_t constant_value(const void *machine, Id constant)
{
    return ((const Machine *)machine)->registers[constant].cells->bits;
}

/* Globals */

static void decode_type(Machine *machine, const Inst *type)
{
    machine->shapes.by_id[type->id] = shape_create(&machine->shapes, type);
    if (!type_is(type, T_COOP_MATRIX))
        return;
    machine->has_cooperative_types = true;
    for (uint32_t i = TYPE_COOPERATIVE_MATRIX_KHR_ROWS; i <= TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS;
         i++)
        note_sizing(machine, ir_operand(machine->module, type, i), SIZES_MATRIX);
}

static void decode_global_variable(Machine *machine, const Inst *variable)
{
    Place place = declared_place(machine->module, variable);
    const Space *space = &machine->spaces.items[machine->registers[variable->id].cells->space];

    if (place.naming == NAMED_BY_LOCATION)
        map_at(machine->arena, &machine->payloads, map_pair_key(place.storage, place.first))
            ->number = variable->id;
    if (space->kind == SPACE_LOCAL || place.storage == StorageClassWorkgroup)
        vec_push(machine->arena, &machine->global_variables, decode_step(machine, variable));
    machine->cooperates |= place.storage == StorageClassWorkgroup;
}

static void decode_globals(Machine *machine)
{
    /* A struct may hold a pointer that is declared after it. */
    ir_for_each_in_section (inst, machine->module, SECTION_GLOBALS)
        if (type_is_pointer(inst))
            decode_type(machine, inst);

    ir_for_each_in_section (inst, machine->module, SECTION_GLOBALS) {
        if (opcode_is(inst->opcode, FAMILY_TYPE) && !type_is_pointer(inst))
            decode_type(machine, inst);
        if (!inst->type->id || opcode_is(inst->opcode, FAMILY_EXT_INST))
            continue;
        allocate_register(machine, inst);
        if (opcode_is(inst->opcode, FAMILY_VARIABLE))
            decode_global_variable(machine, inst);
        else if (!compute_constant(machine, inst))
            make_unknown(machine, &machine->registers[inst->id]);
        else if (type_is(inst->type, T_VEC3) &&
                 ir_decoration(machine->module, inst, DecorationBuiltIn))
            machine->workgroup_size = inst;
    }
}

static void find_size_sources(Machine *machine, const EntryPoint *entry)
{
    const Inst *holder = machine->workgroup_size
                             ? machine->workgroup_size
                             : entry_point_mode(entry, ExecutionModeLocalSizeId);
    uint32_t first =
        machine->workgroup_size ? SPEC_CONSTANT_COMPOSITE_CONSTITUENTS : EXECUTION_MODE_PARAMETERS;

    if (!holder || holder->opcode == OpSpecConstantOp)
        return;
    for (uint32_t i = first; i < holder->count; i++)
        machine->size_sources |= machine->registers[holder->words[i]].origin.sources;
    note_sizing(machine, ir_operand(machine->module, holder, first), SIZES_WORKGROUP);
}

/* Code */

static bool reads_other_phi(const Module *module, const Inst *phi)
{
    for (uint32_t i = 0; i < phi->count; i += 2) {
        const Inst *value = ir_operand(module, phi, i);
        if (value->opcode == OpPhi && value->block == phi->block && value != phi)
            return true;
    }
    return false;
}

static void decode_block(Machine *machine, const Block *block)
{
    Label *label = &machine->labels[block->label->id];

    *label = (Label){machine->steps.count, machine->phis.count};
    ir_for_each_in_block (inst, block) {
        Step step = decode_step(machine, inst);
        if (step.run == run_phi) {
            vec_push(machine->arena, &machine->phis, step);
            label->phi_count++;
            label->phis_read_phis |= reads_other_phi(machine->module, inst);
        } else if (step.run) {
            vec_push(machine->arena, &machine->steps, step);
        }
        machine->cooperates |= step.run == run_derivative || step.run == run_sample ||
                               inst->opcode == OpControlBarrier ||
                               type_is(inst->type, T_COOP_MATRIX) ||
                               opcode_is_across_subgroup(inst->opcode);
    }
}

static void stage_phis(Machine *machine)
{
    machine->staged_phis = ARENA_ARRAY(machine->arena, Register *, machine->phis.count);
    for (uint32_t i = 0; i < machine->phis.count; i++) {
        const Step *phi = &machine->phis.items[i];
        if (machine->labels[phi->inst->block->label->id].phis_read_phis)
            machine->staged_phis[i] = register_create(machine->arena, phi->result->shape);
    }
}

static uint64_t cells_allowed(const Module *module)
{
    return BASE_CELLS + (uint64_t)CELLS_PER_ID * module->id_limit;
}

/* Constants are computed as by one invocation. */
static Machine *create_globals(Module *module, Arena *arena, const World *world,
                               uint32_t workgroup_size)
{
    static const uint16_t first = 0;
    static const Group alone = {&first, 1, {{1}}};
    Machine *machine = ARENA_NEW(arena, Machine);
    Shape *nothing = ARENA_NEW(arena, Shape);
    Register none = *register_create(arena, nothing);

    *machine = (Machine){
        .module = module,
        .arena = arena,
        .cells_left = cells_allowed(module),
        .shapes = {module, arena, ir_layout(module, arena, (LayoutRules){.defaults = NULL}),
                   arena_allocate(arena, module->id_limit * sizeof(const Shape *)),
                   subgroup_size_in(world), workgroup_size, constant_value, machine},
        .varyings = {module, arena},
        .registers = arena_allocate(arena, module->id_limit * sizeof(Register)),
        .labels = ARENA_ARRAY(arena, Label, module->id_limit),
        .launch = {.world = world},
        .width = 1,
        .active = &alone,
        .everyone = &alone};
    nothing->type = &module->none;
    for (Id id = 0; id < module->id_limit; id++) {
        machine->shapes.by_id[id] = nothing;
        machine->registers[id] = none;
    }
    vec_push(arena, &machine->spaces,
             (Space){SPACE_BYTES, {StorageClassPhysicalStorageBuffer}, PURPOSE_DATA});
    vec_push(arena, &machine->spaces, (Space){SPACE_BYTES, {StorageClassImage}, PURPOSE_DATA});
    decode_globals(machine);
    return machine;
}

/* The settings that are decoded into a machine, in any order. */
static uint64_t digest_settings(const Machine *machine, const World *world)
{
    uint64_t digest = 0;

    vec_for_each (knob, &machine->knobs) {
        const Setting *setting = world_setting(world, &knob.setting.address);
        digest = mix(mix(digest, setting != NULL),
                     setting ? bits_from_number(setting->number, knob.scalar) : 0);
    }
    return mix(digest, subgroup_size_in(world));
}

Machine *machine_create(Module *module, Arena *arena, const EntryPoint *entry, const World *world)
{
    Machine *machine = create_globals(module, arena, world, 1);
    uint32_t size[3];

    /* Each holder's share of a matrix depends on the size, which may be declared after it. */
    if (machine->has_cooperative_types)
        machine = create_globals(module, arena, world,
                                 (uint32_t)MAX(workgroup_size_of(machine, entry, size), 1));
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        allocate_register(machine, inst);
    ir_for_each_function (function, module)
        ir_for_each_block (block, function)
            decode_block(machine, block);
    stage_phis(machine);
    if (ir_has_capability(module, CapabilityGroupNonUniform))
        machine->subgroup_source = add_knob(machine, built_in_address(BuiltInSubgroupSize, 0),
                                            machine->shapes.subgroup_size, INT32);
    machine->entry = entry;
    find_size_sources(machine, entry);
    machine->settings_digest = digest_settings(machine, world);
    return machine;
}

bool machine_suits(const Machine *machine, const EntryPoint *entry, const World *world)
{
    return (entry == machine->entry || !machine->has_cooperative_types) &&
           machine->settings_digest == digest_settings(machine, world);
}

bool machine_cooperates(const Machine *machine)
{
    return machine->cooperates;
}

uint64_t machine_cost(const Machine *machine)
{
    return (uint64_t)COST_PER_ID * machine->module->id_limit +
           (cells_allowed(machine->module) - machine->cells_left) / CELLS_PER_COST;
}

const Knobs *machine_knobs(const Machine *machine)
{
    return &machine->knobs;
}
