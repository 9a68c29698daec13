/* The inputs that follow from an invocation's place among the others. */
#include "exec/machine.h"

enum { USUAL_SUBGROUP_SIZE = 32, LARGEST_SUBGROUP_SIZE = 128 };

uint32_t subgroup_size_in(const World *world)
{
    Address address = built_in_address(BuiltInSubgroupSize, 0);
    const Setting *setting = world_setting(world, &address);
    uint32_t size = QUAD_SIZE;

    if (!setting)
        return USUAL_SUBGROUP_SIZE;
    while (size < LARGEST_SUBGROUP_SIZE && size < setting->number)
        size *= 2;
    return size;
}

/* Where derivatives need it, each four invocations in a row make a square. */
static uint32_t local_coordinate(const Machine *machine, uint64_t axis)
{
    uint32_t index = machine->invocations[machine->invocation].local_index;
    const uint32_t *size = machine->size;
    uint32_t id[] = {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};

    if (machine->groups_quads && size[0] > 1) {
        uint32_t quad = index % (size[0] * size[1]) / QUAD_SIZE;
        id[0] = quad % (size[0] / 2) * 2 + index % 2;
        id[1] = quad / (size[0] / 2) * 2 + index / 2 % 2;
    }
    return id[axis % 3];
}

/* One word of the mask of the subgroup's invocations from `first` up to `end`. */
static uint32_t mask_word(uint64_t word, uint32_t first, uint32_t end)
{
    uint32_t mask = 0;

    for (uint32_t bit = 0; bit < 32; bit++)
        mask |= (uint32_t)(32 * word + bit >= first && 32 * word + bit < end) << bit;
    return mask;
}

/* False if the built-in is not one of these. */
static bool read_subgroup_built_in(const Machine *machine, const Address *address, uint64_t *value)
{
    uint32_t size = machine->shapes.subgroup_size, word = (uint32_t)address->offset;
    uint32_t index = machine->invocations[machine->invocation].local_index, own = index % size;
    const uint32_t *workgroup = machine->size;

    switch (address->place.first) {
    case BuiltInSubgroupSize: *value = size; break;
    case BuiltInNumSubgroups:
        *value = (workgroup[0] * workgroup[1] * workgroup[2] + size - 1) / size;
        break;
    case BuiltInSubgroupId: *value = index / size; break;
    case BuiltInSubgroupLocalInvocationId: *value = own; break;
    case BuiltInSubgroupEqMask: *value = mask_word(word, own, own + 1); break;
    case BuiltInSubgroupGeMask: *value = mask_word(word, own, size); break;
    case BuiltInSubgroupGtMask: *value = mask_word(word, own + 1, size); break;
    case BuiltInSubgroupLeMask: *value = mask_word(word, 0, own + 1); break;
    case BuiltInSubgroupLtMask: *value = mask_word(word, 0, own); break;
    default: return false;
    }
    return true;
}

static uint64_t read_dispatch(Machine *machine, Space *space, BuiltIn built_in, uint64_t axis,
                              Sources *sources)
{
    Address address = built_in_address(built_in, axis);

    return goals_read_knob(machine, space, &address, 0, INT32, sources);
}

static bool read_workgroup_built_in(Machine *machine, Space *space, const Address *address,
                                    uint64_t *value, Sources *sources)
{
    uint64_t axis = address->offset % 3;
    const uint32_t *size = machine->size;

    switch (address->place.first) {
    case BuiltInWorkgroupSize: *value = size[axis]; break;
    case BuiltInLocalInvocationId: *value = local_coordinate(machine, axis); break;
    case BuiltInInvocationId:
    case BuiltInLocalInvocationIndex:
        *value = local_coordinate(machine, 0) +
                 size[0] * (local_coordinate(machine, 1) + size[1] * local_coordinate(machine, 2));
        break;
    case BuiltInGlobalInvocationId:
        *value = read_dispatch(machine, space, BuiltInWorkgroupId, axis, sources) * size[axis] +
                 local_coordinate(machine, axis);
        break;
    case BuiltInWorkgroupId:
        *value = read_dispatch(machine, space, BuiltInWorkgroupId, axis, sources);
        return true;
    case BuiltInNumWorkgroups:
        *value = read_dispatch(machine, space, BuiltInWorkgroupId, axis, sources) + 1;
        *value = MAX(*value, read_dispatch(machine, space, BuiltInNumWorkgroups, axis, sources));
        return true;
    default: return false;
    }
    *sources |= machine->size_sources;
    return true;
}

/* A quad belongs to one primitive, and only what is interpolated differs across it. The vertices of
 * a patch and the rest of a workgroup's inputs are the same for all. */
static bool varies(const Machine *machine, const Space *space, Scalar scalar)
{
    if (machine->stage == STAGE_FRAGMENT)
        return scalar.kind == SCALAR_FLOAT && !space->is_flat;
    return !(machine->stage & (STAGES_WITH_WORKGROUPS | STAGE_TESS_CONTROL));
}

uint64_t read_input(Machine *machine, Space *space, const Address *address, Scalar scalar,
                    Sources *sources)
{
    bool has_workgroup = machine->stage & (STAGES_WITH_WORKGROUPS | STAGE_TESS_CONTROL);
    uint64_t value = 0;

    if (address->place.naming == NAMED_BY_BUILT_IN) {
        if (address->place.first == BuiltInHelperInvocation)
            return machine->invocations[machine->invocation].is_helper;
        if (read_subgroup_built_in(machine, address, &value)) {
            *sources |= machine->size_sources | machine->subgroup_source;
            return value;
        }
        if (has_workgroup && read_workgroup_built_in(machine, space, address, &value, sources))
            return low_bits(value, scalar.width);
    }
    return goals_read_knob(machine, space, address,
                           varies(machine, space, scalar) ? machine->invocation : 0, scalar,
                           sources);
}
