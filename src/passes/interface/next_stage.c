/* Removes the outputs that the next stage never reads, with the code that computes them.
 *
 *     out vec2 uv, offset; out vec4 fog          out vec2 offset; out vec4 fog; vec2 uv
 *     uv = f()                                   uv = f()
 *     offset = uv + 1                      =>    offset = uv + 1
 *     fog = g()
 *
 * Here the next stage reads `offset`. It declares `fog` too, so that must stay for the two to
 * match, though nothing need write it. The shader itself reads `uv`, which becomes Private. */
#include "passes/dead/liveness.h"
#include "passes/interface/outputs.h"
#include "passes/interface/stage_pair.h"
#include "passes/passes.h"
#include "passes/split_variables.h"

/* An output may be read back only to compute another. Each round undoes one such step. */
enum { MOST_ROUNDS = 8 };

static bool is_read_back(const IoVariable *io)
{
    vec_for_each (access, &io->accesses)
        if (!io_access_is_store(&access))
            return true;
    return false;
}

/* An arrayed output or a patch is shared between invocations, and a struct has decorations that
 * only an interface may have. */
static bool can_be_private(Module *module, const IoVariable *io, Stages stage)
{
    vec_for_each (access, &io->accesses)
        if (access.user->opcode == OpFunctionCall || type_contains(access.user->type, HAS_POINTER))
            return false;
    return !(stage & (STAGE_TESS_CONTROL | STAGES_MESH)) &&
           type_is(type_without_arrays(module, io->whole.type), T_NUMBER) &&
           !type_is_storage_only(module, io->whole.type);
}

/* Gives the code a Private variable in its place, and leaves the output unused. */
static Inst *make_private(Module *module, const IoVariable *io)
{
    Inst *output = io->variable;
    Inst *type = ir_type_pointer(module, StorageClassPrivate, io->whole.type);
    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    const Id operands[] = {StorageClassPrivate, ir_word(output, VARIABLE_INITIALIZER)};
    Inst *own = ir_emit(&cursor, OpVariable, type, (Words){operands, output->count});

    name_part(module, own, ir_name(module, output, NO_MEMBER), "");
    if (ir_decoration(module, output, DecorationRelaxedPrecision))
        ir_decorate(module, own, NO_MEMBER, DecorationRelaxedPrecision, NO_WORDS);
    ir_for_each_use (use, module, output)
        if (use->user->block)
            ir_set_operand(module, use->user, ir_use_index(use), own->id);
    vec_for_each (pointer, &io->pointers)
        if (pointer.inst != output)
            ir_set_type(module, pointer.inst,
                        ir_type_pointer(module, StorageClassPrivate,
                                        type_pointee(module, pointer.inst->type)));
    return own;
}

static void privatize_hidden_outputs(Varyings *varyings, const StagePair *pair)
{
    Module *module = varyings->module;
    const EntryPoint *entry = pair->producer;
    const InstVec outputs = editable_variables(module, entry, StorageClassOutput);
    const Words before = entry_point_interface(entry);
    WordVec listed = {0};

    vec_append(&module->scratch, &listed, &before);
    vec_for_each (output, &outputs) {
        const IoVariable io = io_variable(module, entry->stage, output);
        if (!is_read_back(&io) || slots_meet(&pair->visible, varyings, &io.whole) ||
            !can_be_private(module, &io, entry->stage))
            continue;
        const Inst *own = make_private(module, &io);
        if (module->version >= SPIRV_VERSION(1, 4))
            vec_push(&module->scratch, &listed, own->id);
    }
    ir_set_interface(module, entry, WORDS_OF(&listed));
}

static void remove_undeclared_outputs(Varyings *varyings, const StagePair *pair)
{
    Module *module = varyings->module;
    const InstVec outputs = editable_variables(module, pair->producer, StorageClassOutput);
    SplitVariables splits = {module};

    ir_number_instructions(module);
    vec_for_each (output, &outputs) {
        const IoVariable io = io_variable(module, pair->producer->stage, output);
        bool is_unused = !io.accesses.count && io.pointers.count == 1;
        bool has_visible_initializer =
            output->count > VARIABLE_INITIALIZER && slots_meet(&pair->visible, varyings, &io.whole);
        if (is_unused && !has_visible_initializer &&
            !slots_meet(&pair->declared, varyings, &io.whole))
            split_variables_replace(&splits, output, (InstVec){0});
        else
            drop_trailing_parts(varyings, &io, &pair->declared);
    }
    split_variables_finish(&splits);
    ir_sort_globals(module);
}

/* Dead-code elimination erases types and edits the entry point, so each step starts afresh. */
static bool run_step(Module *module, const PassOptions *options,
                     void (*step)(Varyings *varyings, const StagePair *pair))
{
    Varyings varyings = {module, &module->scratch};
    uint64_t revision = module->revision;

    step(&varyings, find_stage_pair(module, options->next_stage, &module->scratch));
    if (module->revision == revision)
        return false;
    erase_dead_code(module, options, MORTAL_ALL);
    return true;
}

static void remove_hidden_stores(Varyings *varyings, const StagePair *pair)
{
    remove_dead_output_stores(varyings, pair->producer, &pair->visible);
}

void pass_next_stage(Module *module, const PassOptions *options)
{
    const NextStage *next = options->next_stage;

    if (!next)
        context_fail(module->context, FAILURE_REFUSED,
                     "the next stage has a name but no bytes: call spvslim_options_set_next_stage");
    if (!next_stage_is_understood(next))
        return;
    if (next->novelty == NOVELTY_NONE)
        require_matching_stages(module, next, find_stage_pair(module, next, &module->scratch));
    erase_dead_code(module, options, MORTAL_ALL);
    run_step(module, options, privatize_hidden_outputs);
    for (unsigned round = 0; round < MOST_ROUNDS; round++)
        if (!run_step(module, options, remove_hidden_stores))
            break;
    if (!options->preserve_interface)
        run_step(module, options, remove_undeclared_outputs);
}
