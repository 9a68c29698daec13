/* Calls the library as an engine might: on a 256 KB stack, with an allocator that can say no.
 *
 *     confined measure|starve opt|val|dis|as|compare FILE [FLAG...]
 *
 * It allows 256 MB, and prints the status, the most bytes held, the number of allocations and the
 * output's size. To starve is to go on and fail each of those allocations in turn. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../cli/files.h"
#include "base/context.h"
#include "spvslim.h"

enum { ARGUMENT_MODE = 1, ARGUMENT_TOOL, ARGUMENT_FILE, ARGUMENT_FIRST_FLAG };
enum { STACK_SIZE = 256 << 10, MEMORY_CAP = 256 << 20 };

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "expected %s\n", #condition), exit(EXIT_FAILURE)))

typedef struct {
    size_t calls;
    size_t first_refused, last_refused; /* counted from 1 */
    size_t held, most_held;
} Heap;

typedef union {
    size_t size;
    max_align_t alignment;
} Header;

static void *allocate(void *user, size_t size)
{
    Heap *heap = user;

    heap->calls++;
    if (size > MEMORY_CAP - heap->held ||
        (heap->calls >= heap->first_refused && heap->calls <= heap->last_refused))
        return NULL;
    Header *header = malloc(sizeof *header + size);
    REQUIRE(header);
    header->size = size;
    heap->held += size;
    heap->most_held = MAX(heap->most_held, heap->held);
    return header + 1;
}

static void release(void *user, void *memory)
{
    Header *header = (Header *)memory - 1;

    ((Heap *)user)->held -= header->size;
    free(header);
}

typedef struct {
    char **arguments;
    Context context;
    File input;
} Task;

static SpvslimTool tool_named(const char *name)
{
    static const char *const names[] = {[SPVSLIM_OPTIMIZER] = "opt",
                                        [SPVSLIM_VALIDATOR] = "val",
                                        [SPVSLIM_DISASSEMBLER] = "dis",
                                        [SPVSLIM_ASSEMBLER] = "as"};

    for (size_t tool = 0; tool < COUNT_OF(names); tool++)
        if (strcmp(names[tool], name) == 0)
            return (SpvslimTool)tool;
    return SPVSLIM_OPTIMIZER;
}

/* Null if memory ran out before the run. */
static SpvslimResult *perform(const Task *task, Heap *heap)
{
    const char *tool = task->arguments[ARGUMENT_TOOL];
    const File *input = &task->input;
    SpvslimOptions *options =
        spvslim_options_create(tool_named(tool), &(SpvslimAllocator){allocate, release, heap});
    SpvslimStatus status = SPVSLIM_OK;
    SpvslimResult *result = NULL;

    for (char **flag = task->arguments + ARGUMENT_FIRST_FLAG; *flag && !status; flag++)
        status = spvslim_options_set(options, *flag);
    if (status != SPVSLIM_OK)
        REQUIRE(status == SPVSLIM_OUT_OF_MEMORY &&
                strcmp(spvslim_options_error(options), "out of memory") == 0);
    else if (strcmp(tool, "compare") == 0)
        result =
            spvslim_compare(options, "a", input->data, input->size, "b", input->data, input->size);
    else
        result = spvslim_run(options, "input", input->data, input->size);
    spvslim_options_destroy(options);
    return result;
}

static const char *messages_of(const SpvslimResult *result)
{
    const char *messages = spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL);

    return messages ? messages : "";
}

static void require_clean_refusal(const SpvslimResult *result)
{
    REQUIRE(spvslim_result_status(result) == SPVSLIM_OUT_OF_MEMORY);
    REQUIRE(strcmp(spvslim_result_diagnostic(result, 0)->message, "out of memory") == 0);
    REQUIRE(strstr(messages_of(result), "error: out of memory"));
    REQUIRE(!spvslim_result_words(result, NULL));
    REQUIRE(!spvslim_result_output(result, SPVSLIM_OUTPUT_MAIN, NULL));
    REQUIRE(!spvslim_result_output(result, SPVSLIM_OUTPUT_REFLECTION, NULL));
    REQUIRE(!spvslim_result_output(result, SPVSLIM_OUTPUT_DEBUG_MODULE, NULL));
}

/* Memory is gone for one call, and then for good. */
static void starve(const Task *task, size_t calls)
{
    for (size_t call = 1; call <= calls; call++) {
        for (int lasts = 0; lasts <= 1; lasts++) {
            Heap heap = {.first_refused = call, .last_refused = lasts ? SIZE_MAX : call};
            SpvslimResult *result = perform(task, &heap);
            require_clean_refusal(result);
            spvslim_result_destroy(result);
            REQUIRE(heap.held == 0);
        }
    }
}

static void run_task(void *argument)
{
    Task *task = argument;
    Heap heap = {0};
    size_t size;

    task->input = read_file(&task->context.arena, task->arguments[ARGUMENT_FILE]);
    SpvslimResult *result = perform(task, &heap);
    spvslim_result_output(result, SPVSLIM_OUTPUT_MAIN, &size);
    printf("%d %zu %zu %zu\n", (int)spvslim_result_status(result), heap.most_held, heap.calls,
           size);
    fputs(messages_of(result), stderr);
    spvslim_result_destroy(result);
    REQUIRE(heap.held == 0);
    if (strcmp(task->arguments[ARGUMENT_MODE], "starve") == 0)
        starve(task, heap.calls);
}

static void *run_thread(void *arguments)
{
    Task task = {arguments};

    context_init(&task.context, NULL);
    REQUIRE(context_protect(&task.context, run_task, &task) == FAILURE_NONE);
    context_release(&task.context);
    return NULL;
}

int main(int count, char **arguments)
{
    pthread_attr_t attributes;
    pthread_t thread;

    REQUIRE(count >= ARGUMENT_FIRST_FLAG);
    REQUIRE(pthread_attr_init(&attributes) == 0);
    REQUIRE(pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0);
    REQUIRE(pthread_create(&thread, &attributes, run_thread, arguments) == 0);
    return pthread_join(thread, NULL);
}
