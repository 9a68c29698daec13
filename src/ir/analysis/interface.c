/* An interface is a set of facts, each reduced to a hash. A module is checked by listing its facts
 * again: each must be in the set, and none of the lasting ones may be missing. */
#include "ir/analysis/interface.h"

#include "base/text.h"
#include "ir/analysis/pipeline_needs.h"
#include "ir/ir.h"

typedef struct {
    uint32_t hash;
    const char *entry_name; /* null unless the fact must last */
    uint32_t detail;        /* a mode or an id, for the message */
    uint16_t opcode;        /* of what it is about */
    uint32_t last_check;
} Fact;

struct Interface {
    Arena *arena;
    InterfaceScope scope;
    Id id_limit;
    Map known;           /* id and hash -> the Fact if it must last, or else true */
    VEC(Fact *) lasting; /* in the module's order */
    uint32_t checks;     /* zero while the facts are being gathered */
    const char *change;
};

static const char *describe(const Interface *interface, const Fact *fact, const char *fate)
{
    Arena *arena = interface->arena;

    switch (fact->opcode) {
    case OpEntryPoint: return arena_printf(arena, "entry point \"%s\" %s", fact->entry_name, fate);
    case OpExecutionMode:
        return arena_printf(arena, "execution mode %s of \"%s\" %s",
                            enumerant_name(KindExecutionMode, fact->detail), fact->entry_name,
                            fate);
    case OpTypeStruct:
        return arena_printf(arena, "the offset, layout or location of a member of %%%u %s",
                            fact->detail, fate);
    case OpTypeArray: return arena_printf(arena, "the stride of %%%u %s", fact->detail, fate);
    case OpSpecConstant:
        return arena_printf(arena, "the SpecId or default of %%%u %s", fact->detail, fate);
    default:
        if (fact->entry_name)
            return arena_printf(arena, "variable %%%u of \"%s\" %s", fact->detail, fact->entry_name,
                                fate);
        return arena_printf(arena, "the set, binding or location of %%%u %s", fact->detail, fate);
    }
}

static void remember(Interface *interface, uint64_t key, Fact fact)
{
    MapValue *slot = map_at(interface->arena, &interface->known, key);

    if (slot->pointer)
        return;
    fact.entry_name = arena_copy(interface->arena, fact.entry_name, strlen(fact.entry_name) + 1);
    slot->pointer = arena_copy(interface->arena, &fact, sizeof fact);
    vec_push(interface->arena, &interface->lasting, slot->pointer);
}

/* A fact of an entry point. */
static void state_lasting(Interface *interface, Fact fact)
{
    uint64_t key = map_pair_key(UINT32_MAX - 1, fact.hash);

    if (interface->checks == 0) {
        remember(interface, key, fact);
        return;
    }
    Fact *known = map_get(&interface->known, key).pointer;
    if (known)
        known->last_check = interface->checks;
    else if (!interface->change)
        interface->change = describe(interface, &fact, "has changed or is new");
}

/* A fact of something that may be removed. What has been declared since must be like something that
 * was there, unless it has no decoration that matters. */
static void state(Interface *interface, Id id, Fact fact, bool is_decorated)
{
    bool is_new = id >= interface->id_limit;

    if (interface->checks == 0) {
        map_at(interface->arena, &interface->known, map_pair_key(id, fact.hash))->number = true;
        if (is_decorated)
            map_at(interface->arena, &interface->known, fact.hash)->number = true;
    } else if (!interface->change && (is_decorated || !is_new) &&
               !map_get(&interface->known, map_pair_key(is_new ? 0 : id, fact.hash)).number) {
        interface->change = describe(interface, &fact, "has changed");
    }
}

static bool is_interface_decoration(Decoration kind)
{
    switch (kind) {
    case DecorationDescriptorSet:
    case DecorationBinding:
    case DecorationInputAttachmentIndex:
    case DecorationLocation:
    case DecorationComponent:
    case DecorationIndex:
    case DecorationBuiltIn:
    case DecorationOffset:
    case DecorationArrayStride:
    case DecorationMatrixStride:
    case DecorationRowMajor:
    case DecorationSpecId:
    case DecorationXfbBuffer:
    case DecorationXfbStride:
    case DecorationStream:
    case DecorationFlat:
    case DecorationNoPerspective:
    case DecorationCentroid:
    case DecorationSample:
    case DecorationPatch:
    case DecorationInvariant: return true;
    default: return false;
    }
}

/* Zero if there are none. Neither their order nor a repeated one matters. */
static uint32_t hash_decorations(Module *module, const Inst *target, uint32_t member)
{
    uint32_t sum = 0;
    uint64_t seen = 0;

    ir_for_each_decoration (decor, module, target, member) {
        if (is_interface_decoration(decor->kind) && !(seen >> decor->kind & 1)) {
            seen |= UINT64_C(1) << decor->kind;
            sum += hash_word(hash_word(hash_word(0, decor->kind), decor_word(decor, 0)), 1);
        }
    }
    return sum;
}

/* Of a scalar constant, whatever its id. */
static uint32_t hash_constant(Module *module, const Inst *constant)
{
    uint32_t hash = hash_word(hash_decorations(module, constant, NO_MEMBER), constant->opcode);
    bool has_literal = constant->opcode == OpConstant || constant->opcode == OpSpecConstant;

    return has_literal ? hash_words(hash, constant->words, constant->count) : hash;
}

static uint32_t hash_mode(Module *module, uint32_t hash, const Inst *mode)
{
    for (uint32_t i = EXECUTION_MODE_MODE; i < mode->count; i++) {
        const Inst *argument = ir_operand(module, mode, i);
        if (!kind_is_id(mode->kinds[i]))
            hash = hash_word(hash, mode->words[i]);
        else if (argument->opcode == OpConstant || argument->opcode == OpSpecConstant)
            hash = hash_word(hash, hash_constant(module, argument));
    }
    return hash;
}

/* What kind of number, vector or matrix it is. Other types have no traits that last. */
static uint32_t hash_type(uint32_t hash, const Inst *type)
{
    return hash_word(hash_word(hash, type->opcode), type->traits & ~(uint32_t)HAS_ANY);
}

static void state_entry_point(Interface *interface, Module *module, const EntryPoint *entry)
{
    uint32_t hash = entry_point_hash(entry);

    state_lasting(interface, (Fact){hash, entry->name, .opcode = OpEntryPoint});
    vec_for_each (mode, entry->modes)
        state_lasting(interface, (Fact){hash_mode(module, hash, mode), entry->name,
                                        ir_word(mode, EXECUTION_MODE_MODE), OpExecutionMode});
    if (interface->scope != INTERFACE_IN_FULL)
        return;
    for (uint32_t i = entry->first_interface; i < entry->inst->count; i++) {
        const Inst *variable = ir_operand(module, entry->inst, i);
        if (ir_pipeline_need(module, variable) >= NEEDED_IF_LISTED)
            state_lasting(interface,
                          (Fact){hash_type(hash_word(~hash, variable->id),
                                           type_pointee(module, variable->type)),
                                 entry->name, ir_written_id(module, variable->id), OpVariable});
    }
}

static void state_global(Interface *interface, Module *module, const Inst *inst)
{
    Fact fact = {.detail = ir_written_id(module, inst->id), .opcode = inst->opcode};

    for (uint32_t i = 0; inst->opcode == OpTypeStruct && i < inst->count; i++) {
        uint32_t decorations = hash_decorations(module, inst, i);
        fact.hash = decorations ? hash_type(decorations, ir_operand(module, inst, i)) : 0;
        state(interface, inst->id, fact, decorations != 0);
    }
    if (type_is_array(inst))
        fact.opcode = OpTypeArray;
    else if (opcode_is(inst->opcode, FAMILY_SPEC_CONSTANT))
        fact.opcode = OpSpecConstant;
    else if (!opcode_is(inst->opcode, FAMILY_VARIABLE))
        return;

    fact.hash = hash_decorations(module, inst, NO_MEMBER);
    bool is_decorated = fact.hash != 0;
    if (is_decorated && fact.opcode == OpSpecConstant)
        fact.hash = hash_constant(module, inst);
    state(interface, inst->id, fact, is_decorated);
}

static void state_all(Interface *interface, Module *module)
{
    vec_for_each (entry, ir_entry_points(module))
        state_entry_point(interface, module, entry);
    if (interface->scope == INTERFACE_IN_FULL)
        ir_for_each_in_section (inst, module, SECTION_GLOBALS)
            state_global(interface, module, inst);
}

Interface *ir_remember_interface(Module *module, Arena *arena, InterfaceScope scope)
{
    Interface *interface = ARENA_NEW(arena, Interface);

    *interface = (Interface){arena, scope, module->id_limit};
    state_all(interface, module);
    return interface;
}

const char *ir_interface_change(Interface *before, Module *module)
{
    before->checks++;
    before->change = NULL;
    state_all(before, module);
    vec_for_each (fact, &before->lasting)
        if (!before->change && fact->last_check != before->checks)
            before->change = describe(before, fact, "is gone");
    return before->change;
}

static bool is_part_of_interface(const Inst *inst)
{
    if (inst->section == SECTION_ANNOTATIONS)
        return !opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE) ||
               is_interface_decoration(ir_word(inst, ir_decoration_index(inst)));
    if (inst->section == SECTION_GLOBALS)
        return inst->opcode == OpTypeStruct ||
               opcode_is(inst->opcode, FAMILY_VARIABLE | FAMILY_SPEC_CONSTANT);
    return inst->section == SECTION_ENTRY_POINTS || inst->section == SECTION_EXECUTION_MODES;
}

bool ir_changes_touch_interface(const Module *module)
{
    vec_for_each (inst, &module->changes.insts)
        if (is_part_of_interface(inst))
            return true;
    return false;
}
