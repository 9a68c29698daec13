/* interpret RESULT COMPUTE.spv
 *
 * Does what vkrun does, with the interpreter in place of a driver, and saves the two output
 * buffers. The invocations run one after another, so the shader may use no barriers, subgroups or
 * images. */
#include <stdio.h>
#include <stdlib.h>

#include "../runner/world.h"
#include "exec/exec.h"
#include "ir/binary.h"

enum { MOST_MODULE_WORDS = 1 << 20, STEP_LIMIT = 100 * 1000 * 1000, PUSHED = FLOATS_IN + 1 };

typedef union {
    uint32_t words[BUFFER_WORDS];
    float floats[BUFFER_WORDS];
    uint8_t bytes[4 * BUFFER_WORDS];
} Buffer;

static Buffer buffers[PUSHED + 1]; /* by binding */
static uint32_t invocation;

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

/* The workgroup is one row, and the only one. */
static uint64_t read_built_in(BuiltIn built_in, uint64_t component)
{
    require(built_in == BuiltInLocalInvocationIndex || built_in == BuiltInLocalInvocationId ||
                built_in == BuiltInGlobalInvocationId,
            "the shader uses an unexpected built-in");
    return component == 0 ? invocation : 0;
}

static uint64_t read_world(const World *world, const Address *address, Scalar scalar)
{
    uint64_t bits = 0;

    (void)world;
    if (address->place.naming == NAMED_BY_BUILT_IN)
        return read_built_in(address->place.first, address->offset);
    memcpy(&bits, bytes_at(address, scalar.width / 8), scalar.width / 8);
    return bits;
}

static uint64_t spec_value(uint32_t choice, uint32_t spec_id, Scalar scalar, uint64_t by_default)
{
    (void)choice, (void)scalar;
    return spec_id < OVERRIDDEN_SPEC_IDS ? spec_values[spec_id] : by_default;
}

static void apply_writes(const Trace *trace)
{
    vec_for_each (write, &trace->writes) {
        require(!write.value.is_undefined, "the shader writes an undefined value");
        bytes_at(&write.address, write.scalar.width / 8)[write.byte] =
            (uint8_t)part_of(write.value.bits, write.byte);
    }
}

static void dispatch(Module *module)
{
    const EntryPoint *entry = ir_entry_points(module)->items[0];
    const Inst *size = entry_point_mode(entry, ExecutionModeLocalSize);
    const Inst *size_by_id = entry_point_mode(entry, ExecutionModeLocalSizeId);
    uint32_t count = size ? ir_word(size, EXECUTION_MODE_PARAMETERS)
                          : ir_word(ir_operand(module, size_by_id, EXECUTION_MODE_PARAMETERS), 0);
    Machine *machine = machine_create(module, &module->arena, (Specialization){spec_value});
    Arena arena = arena_create(module->context);

    for (invocation = 0; invocation < count; invocation++) {
        Trace trace = machine_run(machine, &arena, entry, &(World){.read = read_world}, STEP_LIMIT);
        if (trace.ending != ENDING_FINISHED)
            require(false, trace_ending(&arena, &trace));
        apply_writes(&trace);
        arena_clear(&arena);
    }
}

typedef struct {
    Context context;
    const char *path;
} Run;

static void run_file(void *argument)
{
    Run *run = argument;
    uint32_t *words = arena_allocate(&run->context.arena, MOST_MODULE_WORDS * sizeof *words);
    FILE *file = fopen(run->path, "rb");

    require(file, "cannot open the shader");
    size_t count = fread(words, sizeof *words, MOST_MODULE_WORDS, file);
    fclose(file);
    dispatch(ir_read(&run->context, words, count));
}

int main(int argc, char **argv)
{
    require(argc == 3, "name a result file and a shader");
    fill_words_in(buffers[WORDS_IN].words);
    fill_floats_in(buffers[FLOATS_IN].floats);
    fill_texels(buffers[PUSHED].floats, PUSH_CONSTANT_BYTES / sizeof(float));

    Run run = {.path = argv[2]};
    context_init(&run.context, NULL);
    require(context_protect(&run.context, run_file, &run) == FAILURE_NONE,
            "cannot read the shader");
    context_release(&run.context);

    FILE *result = fopen(argv[1], "wb");
    require(result && fwrite(&buffers[WORDS_OUT], sizeof(Buffer), 1, result) == 1 &&
                fwrite(&buffers[FLOATS_OUT], sizeof(Buffer), 1, result) == 1 && fclose(result) == 0,
            "cannot write the result file");
    return EXIT_SUCCESS;
}
