/* interpret RESULT SUBGROUP_SIZE SHADER.spv
 *
 * Does what vkrun does, with the interpreter in place of a driver. A compute shader runs as one
 * workgroup. A fragment shader runs quad by quad over the whole frame, and may read no input but
 * its position. Neither may use images. */
#include <stdio.h>
#include <stdlib.h>

#include "../runner/world.h"
#include "exec/exec.h"
#include "ir/binary.h"

enum { MOST_MODULE_WORDS = 1 << 20, COST_LIMIT = 1000 * 1000 * 1000, PUSHED = FLOATS_IN + 1 };

typedef union {
    uint32_t words[BUFFER_WORDS];
    float floats[BUFFER_WORDS];
    uint8_t bytes[4 * BUFFER_WORDS];
} Buffer;

static Buffer buffers[PUSHED + 1]; /* by binding */
static float canvas[IMAGE_SIDE][IMAGE_SIDE][4], frame[FRAME_SIDE][FRAME_SIDE][4];
static uint32_t corner[2]; /* of the current quad */

static void require(bool condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "interpret: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static uint8_t *bytes_at(const Address *address, uint32_t size)
{
    bool is_pushed = address->place.storage == StorageClassPushConstant;

    require(is_pushed ||
                (address->place.naming == NAMED_BY_BINDING && address->place.second <= FLOATS_IN),
            "the shader uses more than the buffers");
    require(address->offset + size <= sizeof(Buffer), "the shader overruns a buffer");
    return buffers[is_pushed ? PUSHED : address->place.second].bytes + address->offset;
}

static uint32_t pixel_of(uint32_t invocation, uint64_t axis)
{
    return corner[axis] + (invocation >> axis & 1);
}

static uint64_t read_built_in(BuiltIn built_in, uint64_t component, uint32_t invocation)
{
    if (built_in == BuiltInFragCoord)
        return encode_float(component < 2 ? pixel_of(invocation, component) + 0.5 : 1, FLOAT32);
    require(built_in == BuiltInWorkgroupId, "the shader uses an unexpected built-in");
    return 0;
}

static uint64_t read_world(const Address *address, uint32_t invocation, Scalar scalar)
{
    uint64_t bits = 0;

    if (address->place.naming == NAMED_BY_BUILT_IN)
        return read_built_in(address->place.first, address->offset, invocation);
    memcpy(&bits, bytes_at(address, scalar.width / 8), scalar.width / 8);
    return bits;
}

/* In the order of the log, which is that in which the invocations ran. */
static void apply_writes(const Trace *trace)
{
    vec_for_each (write, &trace->writes) {
        require(!write.value.doubt, "the shader writes an undefined value");
        if (write.is_in_bytes)
            memcpy(bytes_at(&write.address, write.scalar.width / 8), &write.value.bits,
                   write.scalar.width / 8);
        else
            frame[pixel_of(write.invocation, 1)][pixel_of(write.invocation, 0)]
                 [write.address.offset] = (float)decode_float(write.value.bits, FLOAT32);
    }
}

static void run_once(Machine *machine, Arena *arena, const EntryPoint *entry, const World *world)
{
    Trace trace = machine_run(machine, arena, &(Launch){entry, world, COST_LIMIT, UINT64_MAX});

    if (trace.ending != ENDING_FINISHED)
        require(false, trace_ending(arena, &trace));
    for (Hazard hazard = 0; hazard < HAZARD_KINDS; hazard++)
        if (trace.hazards[hazard])
            require(false, trace_hazard(arena, &trace, hazard));
    apply_writes(&trace);
}

static void dispatch(Module *module, uint32_t subgroup_size)
{
    const EntryPoint *entry = ir_entry_points(module)->items[0];
    uint32_t side = entry->stage == STAGE_FRAGMENT ? FRAME_SIDE : 1;
    Arena *arena = &module->arena;
    World world = {.is_crowded = true, .read = read_world};
    Settings settings = {0};

    vec_push(arena, &settings, (Setting){built_in_address(BuiltInSubgroupSize, 0), subgroup_size});
    for (uint32_t id = 0; id < OVERRIDDEN_SPEC_IDS; id++)
        vec_push(arena, &settings, (Setting){spec_address(id), spec_values[id]});
    world_apply(&world, arena, &settings);

    Machine *machine = machine_create(module, arena, entry, &world);
    for (corner[1] = 0; corner[1] < side; corner[1] += 2)
        for (corner[0] = 0; corner[0] < side; corner[0] += 2)
            run_once(machine, arena, entry, &world);
}

typedef struct {
    Context context;
    const char *path;
    uint32_t subgroup_size;
} Run;

static void run_file(void *argument)
{
    Run *run = argument;
    uint32_t *words = arena_allocate(&run->context.arena, MOST_MODULE_WORDS * sizeof *words);
    FILE *file = fopen(run->path, "rb");

    require(file, "cannot open the shader");
    size_t count = fread(words, sizeof *words, MOST_MODULE_WORDS, file);
    fclose(file);
    dispatch(ir_read(&run->context, words, count), run->subgroup_size);
}

int main(int argc, char **argv)
{
    require(argc == 4, "name a result file, a subgroup size and a shader");
    fill_words_in(buffers[WORDS_IN].words);
    fill_floats_in(buffers[FLOATS_IN].floats);
    fill_texels(buffers[PUSHED].floats, PUSH_CONSTANT_BYTES / sizeof(float));

    Run run = {.path = argv[3], .subgroup_size = (uint32_t)strtoul(argv[2], NULL, 10)};
    context_init(&run.context, NULL);
    require(context_protect(&run.context, run_file, &run) == FAILURE_NONE,
            "cannot read the shader");
    context_release(&run.context);

    FILE *result = fopen(argv[1], "wb");
    require(result && fwrite(&buffers[WORDS_OUT], sizeof(Buffer), 1, result) == 1 &&
                fwrite(&buffers[FLOATS_OUT], sizeof(Buffer), 1, result) == 1 &&
                fwrite(canvas, sizeof canvas, 1, result) == 1 &&
                fwrite(frame, sizeof frame, 1, result) == 1 && fclose(result) == 0,
            "cannot write the result file");
    return EXIT_SUCCESS;
}
