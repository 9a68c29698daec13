/* SPV_ARM_graph. A graph is OpGraphARM, its inputs, its body, its outputs and OpGraphEndARM. */
#include "val/code/code.h"

typedef enum { PART_OUTSIDE, PART_INPUTS, PART_BODY, PART_OUTPUTS } Part;

typedef struct {
    const Inst *graph; /* the one that is open */
    Part part;
    Map ports; /* how each input and output of that graph is taken */
    Map constants;
    HashSet names;
} Walk;

void val_check_graph_type(Validator *v, const Inst *type)
{
    uint32_t ports = type->count - TYPE_GRAPH_ARM_IN_OUT_TYPES;

    val_require(v, ports > type->words[TYPE_GRAPH_ARM_NUM_INPUTS], NULL,
                "a graph needs a type for each of its %u inputs and for at least one output, but "
                "has %u types",
                type->words[TYPE_GRAPH_ARM_NUM_INPUTS], ports);
    for (uint32_t index = TYPE_GRAPH_ARM_IN_OUT_TYPES; index < type->count; index++) {
        const Inst *port = val_operand(v, type, index);
        val_require(v,
                    (type_is_array(port) ? type_element(v->module, port, 0) : port)->opcode ==
                        OpTypeTensorARM,
                    NULL, "a graph takes and gives tensors or arrays of them, but this one has %s",
                    val_spell_type(v, port));
    }
}

void val_check_graph_entry_point(Validator *v, const Inst *inst)
{
    const Inst *graph = val_expect_opcode(v, GRAPH_ENTRY_POINT_ARM_GRAPH, OpGraphARM);
    uint32_t first = ir_next_operand(inst, GRAPH_ENTRY_POINT_ARM_NAME);

    val_require(v, inst->count - first + TYPE_GRAPH_ARM_IN_OUT_TYPES == graph->type->count, NULL,
                "the graph has %d inputs and outputs, but its entry point lists %u variables",
                graph->type->count - TYPE_GRAPH_ARM_IN_OUT_TYPES, inst->count - first);
    for (uint32_t index = first; index < inst->count; index++) {
        const Inst *variable = val_operand(v, inst, index);
        const Inst *port = val_operand(v, graph->type, TYPE_GRAPH_ARM_IN_OUT_TYPES + index - first);
        val_require(v,
                    variable->opcode == OpVariable &&
                        type_storage_class(variable->type) == StorageClassUniformConstant &&
                        type_pointee(v->module, variable->type) == port,
                    NULL, "%s must be a UniformConstant variable of %s to stand in the interface",
                    val_spell_id(v, variable), val_spell_type(v, port));
    }
}

static uint32_t first_index(const Inst *port)
{
    return port->opcode == OpGraphInputARM ? GRAPH_INPUT_ARM_INPUT_INDEX
                                           : GRAPH_SET_OUTPUT_ARM_OUTPUT_INDEX;
}

void val_check_graph_indexes(Validator *v, const Inst *inst)
{
    const char *vuid = inst->opcode == OpGraphInputARM ? STANDALONE("OpGraphInputARM-09931")
                                                       : STANDALONE("OpGraphSetOutputARM-09932");

    for (uint32_t index = first_index(inst); index < inst->count; index++) {
        val_expect_class(v, index, I32, NULL);
        if (v->is_vulkan)
            val_expect_constant(v, index, vuid);
    }
}

void val_check_graph_value(Validator *v, const Inst *inst)
{
    val_expect_type_opcode(v, RESULT_TYPE_INDEX,
                           inst->opcode == OpGraphARM ? OpTypeGraphARM : OpTypeTensorARM);
}

/* A port is taken either whole, once, or an element at a time. */
static void take_port(Validator *v, Walk *walk, uint32_t port, const uint64_t *element)
{
    enum { UNTAKEN, IN_PARTS, WHOLE };
    MapValue *state = map_at(v->arena, &walk->ports, map_pair_key(0, port));
    bool is_free = state->number == UNTAKEN || (state->number == IN_PARTS && element);

    state->number = element ? IN_PARTS : WHOLE;
    if (element && map_at(v->arena, &walk->ports, map_pair_key(port, (uint32_t)*element))->number++)
        is_free = false;
    val_require(v, is_free, NULL, "%s repeats the indexes of an earlier one in the same graph",
                val_spell_opcode(v->inst));
}

static void check_port(Validator *v, Walk *walk, const Inst *inst)
{
    bool is_input = inst->opcode == OpGraphInputARM;
    const Inst *graph_type = walk->graph->type;
    uint32_t inputs = ir_word(graph_type, TYPE_GRAPH_ARM_NUM_INPUTS);
    uint32_t index = first_index(inst);
    uint32_t count = is_input ? inputs : graph_type->count - TYPE_GRAPH_ARM_IN_OUT_TYPES - inputs;
    uint64_t number, element;

    if (!ir_int_value(val_operand(v, inst, index), &number))
        return;
    val_require(v, number < count, NULL, "the graph has %u %s, so there is none of index %u", count,
                is_input ? "inputs" : "outputs", (uint32_t)number);

    uint32_t port = TYPE_GRAPH_ARM_IN_OUT_TYPES + (is_input ? 0 : inputs) + (uint32_t)number;
    const Inst *type = val_operand(v, graph_type, port);
    if (index + 1 == inst->count) {
        take_port(v, walk, port, NULL);
    } else {
        val_require(v, type_is_array(type), NULL, "an ElementIndex needs an array, but this is %s",
                    val_spell_type(v, type));
        if (ir_int_value(val_operand(v, inst, index + 1), &element)) {
            uint64_t length = type_element_count(v->module, type);
            val_require(v, !length || element < length, NULL, "element %u is out of bounds of %s",
                        (uint32_t)element, val_spell_type(v, type));
            take_port(v, walk, port, &element);
        }
        type = type_element(v->module, type, 0);
    }
    val_expect_type(v, is_input ? RESULT_TYPE_INDEX : GRAPH_SET_OUTPUT_ARM_VALUE, type);
}

static bool has_same_name(const void *entry, const void *other)
{
    return strcmp(ir_string(entry, GRAPH_ENTRY_POINT_ARM_NAME),
                  ir_string(other, GRAPH_ENTRY_POINT_ARM_NAME)) == 0;
}

static void check_name_is_new(Validator *v, Walk *walk, Inst *entry)
{
    uint32_t hash = hash_bytes(ir_string(entry, GRAPH_ENTRY_POINT_ARM_NAME),
                               strlen(ir_string(entry, GRAPH_ENTRY_POINT_ARM_NAME)));

    val_require(v, !hash_set_find(&walk->names, hash, has_same_name, entry), NULL,
                "two graph entry points have the name %s",
                val_spell_string(v, entry, GRAPH_ENTRY_POINT_ARM_NAME));
    hash_set_add(v->arena, &walk->names, hash, entry);
}

static void enter_part(Validator *v, Walk *walk, Part earliest, Part latest, Part next)
{
    static const char places[][32] = {"outside all graphs", "among a graph's inputs",
                                      "in a graph's body", "among a graph's outputs"};

    val_require(
        v, walk->part >= earliest && walk->part <= latest, NULL,
        "%s cannot stand %s: a graph has inputs, a body and at least one output, in that order",
        val_spell_opcode(v->inst), places[walk->part]);
    walk->part = next;
}

static void step(Validator *v, Walk *walk, Inst *inst)
{
    switch (inst->opcode) {
    case OpGraphEntryPointARM:
        enter_part(v, walk, PART_OUTSIDE, PART_OUTSIDE, PART_OUTSIDE);
        check_name_is_new(v, walk, inst);
        break;
    case OpGraphARM:
        enter_part(v, walk, PART_OUTSIDE, PART_OUTSIDE, PART_INPUTS);
        walk->graph = inst;
        walk->ports = (Map){0};
        break;
    case OpGraphInputARM:
        enter_part(v, walk, PART_INPUTS, PART_INPUTS, PART_INPUTS);
        check_port(v, walk, inst);
        break;
    case OpGraphSetOutputARM:
        enter_part(v, walk, PART_INPUTS, PART_OUTPUTS, PART_OUTPUTS);
        check_port(v, walk, inst);
        break;
    case OpGraphEndARM: enter_part(v, walk, PART_OUTPUTS, PART_OUTPUTS, PART_OUTSIDE); break;
    default:
        if (!ir_is_non_semantic(inst) && inst->opcode != OpLine && inst->opcode != OpNoLine)
            enter_part(v, walk, PART_INPUTS, PART_BODY, PART_BODY);
        break;
    }
}

void val_check_graphs(Validator *v)
{
    Walk walk = {0};

    /* After an error, the types that the walk relies on may be anything. */
    if (!val_has(v, CapabilityGraphARM) || v->error_count)
        return;
    ir_for_each_in_section (inst, v->module, SECTION_GLOBALS) {
        v->inst = inst;
        if (inst->opcode == OpGraphConstantARM)
            val_require(v,
                        !map_at(v->arena, &walk.constants,
                                inst->words[GRAPH_CONSTANT_ARM_GRAPH_CONSTANT_ID])
                             ->number++,
                        NULL, "two graph constants have the GraphConstantID %u",
                        inst->words[GRAPH_CONSTANT_ARM_GRAPH_CONSTANT_ID]);
    }
    ir_for_each_in_section (inst, v->module, SECTION_GRAPHS) {
        v->inst = inst;
        step(v, &walk, inst);
    }
    val_require(v, walk.part == PART_OUTSIDE, NULL, "the last graph has no OpGraphEndARM");
    v->inst = &v->module->none;
    val_require(v, walk.names.by_hash.count, NULL,
                "the GraphARM capability needs an OpGraphEntryPointARM, but there is none");
}
