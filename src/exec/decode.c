/* Turns a module into a Machine. Constants are computed on the way, because the length of an array
 * may depend on them. */
#include "exec/machine.h"

/* Memory for values is in proportion to the module. */
enum { BASE_CELLS = 1 << 19, CELLS_PER_ID = 16 };

/* What OpConstantSizeOfEXT says of every descriptor. */
enum { DESCRIPTOR_BYTES = 64 };

static const Shape *unknown_shape(const Machine *machine)
{
    Shape *shape = ARENA_NEW(machine->arena, Shape);

    *shape = (Shape){.type = &machine->module->none, .kind = SHAPE_UNKNOWN};
    return shape;
}

static void allocate_value(Machine *machine, const Inst *inst)
{
    const Shape *shape = machine->shapes[inst->type->id];

    /* A phi's incoming value waits behind its current one. */
    uint64_t cells = shape->cells * (inst->opcode == OpPhi ? 2 : 1) + (shape->cells == 0);

    if (!inst->type->id || inst->opcode == OpFunction || shape->kind == SHAPE_VOID)
        return;
    if (!shape_fits_value(shape) || cells > machine->cells_left) {
        machine->values[inst->id].shape = unknown_shape(machine);
        return;
    }
    machine->cells_left -= cells;
    machine->values[inst->id] = (Value){ARENA_ARRAY(machine->arena, Cell, cells), shape};
    if (opcode_is(inst->opcode, FAMILY_VARIABLE))
        machine->values[inst->id].cells->space = memory_add_space(machine, inst);
}

static bool involves_unknown(const Machine *machine, const Inst *inst)
{
    ir_for_each_id_operand (index, inst)
        if (machine->values[inst->words[index]].shape->kind == SHAPE_UNKNOWN)
            return true;
    return machine->values[inst->id].shape->kind == SHAPE_UNKNOWN;
}

static Step decode_step(const Machine *machine, const Inst *inst)
{
    Step step = {NULL, inst, machine->values[inst->id], ir_words_from(inst, 0), inst->opcode};

    if (inst->opcode == OpSpecConstantOp) {
        step.operation = ir_word(inst, 0);
        step.operands = ir_words_from(inst, 1);
    } else if (inst->ext_set == ExtSetGlsl) {
        step.operation = FIRST_GLSL_OPERATION + ir_word(inst, EXT_INST_INSTRUCTION);
        step.operands = ir_words_from(inst, EXT_INST_OPERAND_1);
    }
    step.run = handler_of(machine->module, &step);
    if (step.run && (involves_unknown(machine, inst) || (inst->flags & INST_UNKNOWN)))
        step.run = run_unsupported;
    return step;
}

static void define_scalar(const Machine *machine, const Inst *constant, uint64_t bits)
{
    Value value = machine->values[constant->id];
    Specialization chosen = machine->specialization;
    const Decor *spec_id =
        chosen.value_of ? ir_decoration(machine->module, constant, DecorationSpecId) : NULL;

    if (spec_id)
        bits = chosen.value_of(chosen.choice, decor_word(spec_id, 0), value.shape->scalar, bits);
    set_lane(value, 0, bits, false);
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
        define_scalar(machine, inst, (uint64_t)ir_word(inst, 1) << 32 | ir_word(inst, 0));
        return true;
    default: break;
    }

    Step step = decode_step(machine, inst);
    if (!step.run || step.run == run_effect || step.run == run_query)
        return false;
    machine->trace.ending = ENDING_FINISHED;
    step.run(machine, &step);
    return machine->trace.ending == ENDING_FINISHED;
}

static void decode_type(Machine *machine, const Inst *type)
{
    uint64_t length = type->opcode == OpTypeArray ? machine->values[type->words[1]].cells->bits : 0;

    machine->shapes[type->id] =
        shape_create(machine->module, machine->arena, machine->shapes, type, length);
}

static void decode_global_variable(Machine *machine, const Inst *variable)
{
    StorageClass storage = type_storage_class(variable->type);
    Place place = declared_place(machine->module, variable, NO_MEMBER);
    const Space *space = &machine->spaces.items[machine->values[variable->id].cells->space];

    if (place.naming == NAMED_BY_LOCATION)
        map_at(machine->arena, &machine->payloads, map_pair_key(storage, place.first))->number =
            variable->id;
    if (space->kind == SPACE_LOCAL || space->kind == SPACE_SHARED)
        vec_push(machine->arena, &machine->global_variables, decode_step(machine, variable));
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
        allocate_value(machine, inst);
        if (opcode_is(inst->opcode, FAMILY_VARIABLE))
            decode_global_variable(machine, inst);
        else if (!compute_constant(machine, inst))
            machine->values[inst->id] = (Value){machine->values[0].cells, unknown_shape(machine)};
    }
}

static void decode_function(Machine *machine, const Function *function)
{
    ir_for_each_block (block, function) {
        machine->first_steps[block->label->id] = machine->steps.count;
        ir_for_each_in_block (inst, block) {
            Step step = decode_step(machine, inst);
            if (step.run)
                vec_push(machine->arena, &machine->steps, step);
        }
    }
}

static uint64_t cells_allowed(const Module *module)
{
    return BASE_CELLS + (uint64_t)CELLS_PER_ID * module->id_limit;
}

uint64_t machine_cell_count(const Machine *machine)
{
    return cells_allowed(machine->module) - machine->cells_left;
}

Machine *machine_create(Module *module, Arena *arena, Specialization specialization)
{
    Machine *machine = ARENA_NEW(arena, Machine);
    Shape *nothing = ARENA_NEW(arena, Shape);
    Value no_value = {ARENA_NEW(arena, Cell), nothing};

    *machine = (Machine){.module = module,
                         .arena = arena,
                         .specialization = specialization,
                         .cells_left = cells_allowed(module),
                         .shapes = ARENA_ARRAY(arena, const Shape *, module->id_limit),
                         .values = ARENA_ARRAY(arena, Value, module->id_limit),
                         .first_steps = ARENA_ARRAY(arena, uint32_t, module->id_limit),
                         .last_visits = ARENA_ARRAY(arena, uint32_t, module->id_limit)};
    nothing->type = &module->none;
    for (Id id = 0; id < module->id_limit; id++) {
        machine->shapes[id] = nothing;
        machine->values[id] = no_value;
    }
    vec_push(arena, &machine->spaces, (Space){SPACE_BYTES, {StorageClassPhysicalStorageBuffer}});
    vec_push(arena, &machine->spaces, (Space){SPACE_BYTES, {StorageClassImage}});

    decode_globals(machine);
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        allocate_value(machine, inst);
    ir_for_each_function (function, module)
        decode_function(machine, function);
    return machine;
}
