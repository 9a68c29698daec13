/* Builds a module from its words in one sweep. */
#include "ir/reader.h"

#include "ir/binary.h"
#include "ir/byte_order.h"
#include "ir/edit.h"

enum { HEADER_MAGIC, HEADER_VERSION, HEADER_GENERATOR, HEADER_BOUND, HEADER_SCHEMA };

/* Ids are renumbered once the bound passes the number of words by this much. */
enum { SPARSE_BOUND_MARGIN = 2048 };

/* 1 GiB, so that positions and ids stay well within 32 bits. */
enum { MOST_MODULE_WORDS = 1 << 28 };

static COLD _Noreturn PRINTF_LIKE(3, 4) void refuse(Context *context, size_t offset,
                                                    const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vdiagnose(context, SEVERITY_ERROR, format, arguments)->word_offset = offset;
    va_end(arguments);
    context_abandon(context, FAILURE_REFUSED);
}

static COLD _Noreturn void refuse_instruction(const Reader *reader, const char *problem)
{
    refuse(reader->module->context, reader->offset, "%s %s",
           opcode_name(reader->words[reader->offset] & 0xFFFF), problem);
}

static Id dense_id(void *state, uint32_t number)
{
    Reader *reader = state;
    Module *module = reader->module;

    if (number == 0)
        return 0;
    MapValue *id = map_at(&module->scratch, &reader->dense_ids, number);
    if (!id->number) {
        id->number = ir_new_id(module);
        module->written_ids[id->number] = number;
    }
    return (Id)id->number;
}

static Id read_id(Reader *reader, uint32_t number)
{
    return reader->translator ? dense_id(reader, number) : number;
}

/* A stand-in keeps the number, for the writer and for the validator's message. */
static COLD void await_type(Reader *reader, Inst *inst, Id id)
{
    Module *module = reader->module;

    inst->type = arena_copy(&module->arena, &module->none, sizeof(Inst));
    inst->type->id = id;
    vec_push(&module->scratch, &reader->with_late_type, inst);
}

static void read_result_type(Reader *reader, Inst *inst, uint32_t number)
{
    Id id = read_id(reader, number);

    inst->type = ir_def(reader->module, id);
    if (inst->type->id != id)
        await_type(reader, inst, id);
}

static void resolve_late_types(Reader *reader)
{
    vec_for_each (inst, &reader->with_late_type) {
        Inst *type = ir_def(reader->module, inst->type->id);
        if (type->id)
            inst->type = type;
    }
}

static void read_result_id(Reader *reader, Inst *inst, uint32_t number)
{
    Module *module = reader->module;

    if (number == 0 || number >= reader->bound)
        refuse(module->context, reader->offset,
               "%s defines %%%u, but ids must be above 0 and below the header's bound of %u",
               opcode_name(inst->opcode), number, reader->bound);
    inst->id = read_id(reader, number);
    if (module->defs[inst->id]->id)
        refuse(module->context, reader->offset, "%s defines %%%u, which %s has already defined",
               opcode_name(inst->opcode), number, opcode_name(module->defs[inst->id]->opcode));
}

/* Sections only advance, so that a misplaced instruction stays where it was found. */
static Section section_for(Section current, const Inst *inst)
{
    Section home = opcode_home(inst->opcode);

    if (home == SECTION_FUNCTIONS && inst->opcode != OpFunction)
        home = opcode_is_known(inst->opcode) ? SECTION_GLOBALS : current;
    return MAX(current, home);
}

static void append_outside_functions(Module *module, Inst *last, Inst *inst)
{
    Section section = section_for(last->section, inst);

    ir_list_insert(module, section == last->section ? last : &module->heads[section], inst);
}

static void append_to_function(Module *module, Inst *last, Inst *inst)
{
    Block *block = last->block;
    bool follows_terminator = opcode_is(last->opcode, FAMILY_TERMINATOR);

    if (opcode_is(inst->opcode, FAMILY_CALL))
        block->function->may_call = true;
    ir_list_insert(module, last, inst);

    /* What follows a terminator, such as OpNoLine, is in the function but in no block. */
    if (follows_terminator && inst->block == block && block->label) {
        block->last = last;
        inst->block = &block->function->frame;
    }
}

/* That an unknown opcode is a terminator shows only once its block is over. */
static void end_at_unknown_terminator(Block *block)
{
    Inst *last = block->last;

    while (last->opcode == OpLine || last->opcode == OpNoLine || ir_is_debug_info(last))
        last = last->prev;
    if (opcode_is_known(last->opcode))
        return;
    for (; block->last != last; block->last = block->last->prev)
        block->last->block = &block->function->frame;
}

static void append(Reader *reader, Inst *inst)
{
    Inst *last = reader->last;

    inst->order = last->order + 1;
    reader->last = inst;
    if (last->block && last->opcode != OpFunctionEnd)
        append_to_function(reader->module, last, inst);
    else
        append_outside_functions(reader->module, last, inst);
    reader->module->has_strays |= opcode_home(inst->opcode) < MIN(inst->section, SECTION_GLOBALS);
}

static void read_instruction(Reader *reader, uint32_t length)
{
    Module *module = reader->module;
    uint32_t *words = &reader->words[reader->offset];
    uint16_t opcode = (uint16_t)words[0];
    uint32_t flags = opcode_info(opcode)->flags;
    uint32_t first = opcode_info(opcode)->head_words;

    if (length < first)
        refuse_instruction(reader, "lacks its result id");
    Inst *inst = arena_allocate(&module->arena, sizeof *inst);
    *inst = (Inst){.type = &module->none,
                   .words = words + first,
                   .kinds = &reader->kinds[reader->offset + first],
                   .opcode = opcode,
                   .count = (uint16_t)(length - first)};
    if (flags & INSTRUCTION_HAS_TYPE)
        read_result_type(reader, inst, words[1]);
    if (flags & INSTRUCTION_HAS_RESULT)
        read_result_id(reader, inst, words[first - 1]);

    const char *problem = ir_decode(module, inst, reader->translator);
    if (problem)
        refuse_instruction(reader, problem);
    turn_strings_of(inst, inst->words);
    if (host_is_big_endian() && opcode == OpExtInstImport)
        inst->ext_set = ext_set_by_name(ir_string(inst, EXT_INST_IMPORT_NAME));
    if (flags & INSTRUCTION_HAS_RESULT)
        module->defs[inst->id] = inst;
    append(reader, inst);
    if (inst->flags & INST_UNKNOWN) {
        module->has_unknown = true;
        if (!opcode_is_known(opcode))
            ir_infer_result(reader, inst);
    }
}

static bool is_magic(uint32_t word)
{
    return word == SPIRV_MAGIC || word == swap_bytes(SPIRV_MAGIC);
}

/* Names what stands in place of the next instruction. */
static COLD _Noreturn void refuse_rest(const Reader *reader)
{
    Context *context = reader->module->context;
    const uint32_t *rest = &reader->words[reader->offset];
    size_t left = reader->count - reader->offset, zeros = 0;

    while (zeros < left && rest[zeros] == 0)
        zeros++;
    if (zeros == left)
        refuse(context, reader->offset,
               "the module is padded with %zu zero bytes; keep only its first %zu bytes",
               left * sizeof *rest, reader->offset * sizeof *rest);
    if (is_magic(rest[zeros]))
        refuse(context, reader->offset + zeros,
               "a second module starts here; give each a file of its own");
    if (rest[0] >> 16 == 0)
        refuse(context, reader->offset,
               "the module is damaged: an instruction claims a length of 0 words");
    refuse(context, reader->offset,
           "the module is cut short: its last instruction has %zu of its %u words", left,
           rest[0] >> 16);
}

static void read_instructions(Reader *reader, bool takes_shortcuts)
{
    while (reader->offset < reader->count) {
        uint32_t length = reader->words[reader->offset] >> 16;
        size_t left = reader->count - reader->offset;
        if (length == 0 || length > left || is_magic(reader->words[reader->offset]))
            refuse_rest(reader);
        read_instruction(reader, length);
        reader->offset += length;
        if (takes_shortcuts && !host_is_big_endian())
            ir_read_usual(reader);
    }
}

static void check_header(Context *context, const uint32_t *words, size_t count)
{
    if (count == 0)
        refuse(context, 0, "the module is empty");
    if (!is_magic(words[HEADER_MAGIC]))
        refuse(context, 0, "not SPIR-V: it starts with 0x%08x, not the magic number 0x%08x",
               words[HEADER_MAGIC], SPIRV_MAGIC);
    if (count < SPIRV_HEADER_WORDS)
        refuse(context, 0, "the module is cut short: its header has %zu of its %d words", count,
               SPIRV_HEADER_WORDS);
    if (count > MOST_MODULE_WORDS)
        context_fail(context, FAILURE_LIMIT, "the module is larger than the limit of 1 GiB");
}

typedef enum { READ_TO_EDIT, READ_TO_VIEW, READ_WITHOUT_SHORTCUTS, READ_SNAPSHOT } Purpose;

static Module *read_module(Context *context, const uint32_t *words, size_t count, Purpose purpose)
{
    check_header(context, words, count);

    bool is_swapped = words[HEADER_MAGIC] != SPIRV_MAGIC;
    uint32_t bound = is_swapped ? swap_bytes(words[HEADER_BOUND]) : words[HEADER_BOUND];
    bool is_sparse = purpose != READ_SNAPSHOT && bound > count + SPARSE_BOUND_MARGIN;
    bool needs_copy = purpose != READ_TO_VIEW || is_swapped || is_sparse || host_is_big_endian();
    Module *module = ir_module_create(context, is_sparse ? 1 : bound);
    Reader reader = {.module = module,
                     .words = needs_copy ? arena_copy(&module->arena, words, count * sizeof *words)
                                         : (uint32_t *)words,
                     .kinds = arena_allocate_zeroed(&module->arena, count),
                     .count = count,
                     .offset = SPIRV_HEADER_WORDS,
                     .bound = bound,
                     .last = module->heads};
    const IdTranslator to_dense_ids = {dense_id, &reader};

    for (size_t i = 0; is_swapped && i < count; i++)
        reader.words[i] = swap_bytes(words[i]);
    if (is_sparse) {
        module->written_ids = ARENA_ARRAY(&module->arena, Id, module->id_capacity);
        reader.translator = &to_dense_ids;
    }
    module->is_byte_swapped = is_swapped;
    module->version = reader.words[HEADER_VERSION];
    module->generator = reader.words[HEADER_GENERATOR];
    module->schema = reader.words[HEADER_SCHEMA];
    read_instructions(&reader, purpose != READ_WITHOUT_SHORTCUTS);
    resolve_late_types(&reader);
    if (module->has_unknown) {
        ir_settle_inferred_types(module);
        ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
            if (inst->opcode == OpLabel && ir_is_in_block(inst))
                end_at_unknown_terminator(inst->block);
    }
    module->last_order = reader.last->order;
    module->words_read = (uint32_t)count;
    module->written_bound = bound;
    arena_clear(&module->scratch);
    return module;
}

Module *ir_read(Context *context, const uint32_t *words, size_t count)
{
    return read_module(context, words, count, READ_TO_EDIT);
}

Module *ir_view(Context *context, const uint32_t *words, size_t count)
{
    return read_module(context, words, count, READ_TO_VIEW);
}

Module *ir_read_without_shortcuts(Context *context, const uint32_t *words, size_t count)
{
    return read_module(context, words, count, READ_WITHOUT_SHORTCUTS);
}

Module *ir_restore(Context *context, const Snapshot *snapshot)
{
    Module *module =
        read_module(context, snapshot->words.items, snapshot->words.count, READ_SNAPSHOT);

    if (snapshot->written_ids)
        module->written_ids =
            arena_extend(&module->arena, snapshot->written_ids, module->id_limit * sizeof(Id),
                         module->id_capacity * sizeof(Id));
    module->written_bound = snapshot->written_bound;
    return module;
}
