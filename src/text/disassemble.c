/* Lays a module out as a listing: the header, indentation, comments and the order of blocks. */
#include "ir/analysis/constructs.h"
#include "ir/binary.h"
#include "text/printer.h"

enum {
    OPCODE_COLUMN = 15,
    LEAST_COMMENT_COLUMN = 50,
    COMMENT_TAB = 4,
    LAST_SHARED_COMMENT_COLUMN = 256, /* one long line does not push all later comments out */
    NESTING_STEP = 2,
    DEEPEST_NESTING = 256, /* in columns, so that the listing stays linear in the module */
};

typedef struct {
    Module *module;
    const DisassemblyOptions *options;
    Printer printer;
    size_t margin;
    size_t offset;         /* in words, of the next instruction */
    size_t comment_column; /* of the line above, or 0 */
    Text comment;          /* of the current line */
    Text **decorations;    /* by id, for comments */
    Section titled;        /* the last section to have got its title */
} Listing;

static COLD _Noreturn void refuse_unknown(const Module *module, const Inst *inst, Arena *arena)
{
    const IdNames numbers = {module, arena};
    Diagnostic *diagnostic;

    if (opcode_is_known(inst->opcode))
        diagnostic = diagnose(module->context, SEVERITY_ERROR,
                              "%s has an operand that is not in the grammar of SPIRV-Headers %s",
                              opcode_name(inst->opcode), GRAMMAR_RELEASE);
    else
        diagnostic = diagnose(module->context, SEVERITY_ERROR,
                              "opcode %u is not in the grammar of SPIRV-Headers %s", inst->opcode,
                              GRAMMAR_RELEASE);
    diagnostic->instruction = text_instruction(&numbers, inst, &module->context->arena);
    diagnostic->word_offset = ir_word_offset(module, inst);
    diagnostic->option = "--handle-unknown-opcodes";
    context_abandon(module->context, FAILURE_REFUSED);
}

static const Inst *first_unknown(const Module *module)
{
    ir_for_each_inst (inst, module)
        if (inst->flags & INST_UNKNOWN)
            return inst;
    return NULL;
}

void text_refuse_unknown(const Module *module, Arena *arena)
{
    const Inst *unknown = first_unknown(module);

    if (unknown)
        refuse_unknown(module, unknown, arena);
}

static void print_header(Text *text, const Module *module)
{
    uint32_t tool = module->generator >> 16;
    const char *tool_name = generator_name(tool);

    text_printf(text, "; SPIR-V\n; Version: %u.%u\n; Generator: ", module->version >> 16 & 0xFF,
                module->version >> 8 & 0xFF);
    if (tool_name)
        text_append(text, tool_name);
    else
        text_printf(text, "Unknown(%u)", tool);
    text_printf(text, "; %u\n; Bound: %u\n; Schema: %u\n", module->generator & 0xFFFF,
                module->written_bound, module->schema);
}

/* Comments */

static Text *next_remark(Text *comment)
{
    if (comment->length)
        text_append(comment, ", ");
    return comment;
}

static void collect_decorations(Listing *listing)
{
    Module *module = listing->module;
    Arena *arena = &module->scratch;

    listing->decorations = ARENA_ARRAY(arena, Text *, module->id_limit);
    ir_for_each_inst (inst, module) {
        if (inst->opcode != OpDecorate || ir_word(inst, DECORATE_TARGET) >= module->id_limit)
            continue;
        Text **remarks = &listing->decorations[ir_word(inst, DECORATE_TARGET)];
        if (!*remarks) {
            *remarks = ARENA_NEW(arena, Text);
            **remarks = text_create(arena);
        }
        Printer printer = {next_remark(*remarks), listing->printer.names, STRINGS_ONE_LINE};
        print_operands(&printer, inst, DECORATE_DECORATION);
    }
}

static void compose_comment(Listing *listing, const Inst *inst)
{
    Text *comment = &listing->comment;

    comment->length = 0;
    if (listing->options->offsets)
        text_printf(comment, "0x%08zx", listing->offset * sizeof(uint32_t));
    if (inst->flags & INST_UNKNOWN)
        text_append(next_remark(comment), "may hold ids: assemble with --preserve-numeric-ids");
    if (!listing->options->comments)
        return;
    if (inst->opcode == OpName)
        text_printf(next_remark(comment), "id %%%u",
                    ir_written_id(listing->module, ir_word(inst, NAME_TARGET)));
    if (inst->id && listing->decorations[inst->id])
        text_append(next_remark(comment), listing->decorations[inst->id]->chars);
}

/* The comments of consecutive lines share a column, which only ever moves right. */
static void print_comment(Listing *listing, size_t line_width)
{
    Printer *printer = &listing->printer;

    if (listing->comment.length == 0) {
        listing->comment_column = 0;
        return;
    }
    size_t column = MAX(MAX(line_width + 2, listing->comment_column), (size_t)LEAST_COMMENT_COLUMN);
    column = (column + COMMENT_TAB - 1) / COMMENT_TAB * COMMENT_TAB;
    listing->comment_column = MIN(column, (size_t)LAST_SHARED_COMMENT_COLUMN);
    print_spaces(printer, column - line_width);
    print_color(printer, COLOR_COMMENT);
    text_append(printer->text, "; ");
    text_append(printer->text, listing->comment.chars);
    print_color(printer, COLOR_RESET);
}

static void print_title(Listing *listing, const char *title)
{
    text_append_char(listing->printer.text, '\n');
    print_spaces(&listing->printer, listing->margin);
    text_printf(listing->printer.text, "; %s\n", title);
}

static void print_any_title(Listing *listing, const Inst *inst)
{
    static const char *const titles[SECTION_END] = {
        [SECTION_SOURCES] = "Debug Information",
        [SECTION_ANNOTATIONS] = "Annotations",
        [SECTION_GLOBALS] = "Types, variables and constants",
    };
    bool is_debug = inst->section == SECTION_NAMES || inst->section == SECTION_PROCESSES;
    Section section = is_debug ? SECTION_SOURCES : inst->section;

    if (inst->opcode == OpFunction) {
        const char *name = text_id_name(listing->printer.names, inst->id) + strlen("%");
        if (listing->options->nested_indent)
            text_append_char(listing->printer.text, '\n');
        print_title(listing, arena_printf(&listing->module->scratch, "Function %s", name));
    } else if (section != listing->titled && titles[section]) {
        print_title(listing, titles[section]);
    }
    listing->titled = section;
}

/* Lines */

static void print_line(Listing *listing, const Inst *inst, size_t nesting)
{
    Printer *printer = &listing->printer;
    Text *text = printer->text;

    if (listing->options->comments)
        print_any_title(listing, inst);
    if (listing->options->nested_indent && inst->opcode == OpLabel)
        text_append_char(text, '\n');

    size_t start = text->length - printer->invisible;
    if (inst->flags & INST_UNKNOWN) {
        print_spaces(printer, listing->margin + nesting);
        print_as_unknown(printer, inst);
    } else {
        print_result(printer, inst, listing->margin);
        print_spaces(printer, nesting);
        print_operation(printer, inst);
    }
    compose_comment(listing, inst);
    print_comment(listing, text->length - printer->invisible - start);
    text_append_char(text, '\n');
    listing->offset += ir_word_count(inst);
}

/* Blocks */

typedef struct {
    size_t offset;
    size_t nesting; /* in columns */
} BlockLayout;

/* A block is printed with whatever stands between its terminator and the next label. */
static bool ends_block(const Inst *inst, const Block *block)
{
    return ir_function_of(inst) != block->function || inst->opcode == OpLabel ||
           inst->opcode == OpFunctionEnd;
}

/* Returns what follows the last block. */
static Inst *measure_blocks(Listing *listing, const Function *function, BlockLayout *layouts)
{
    Inst *inst = function->first_block->label;

    ir_for_each_block (block, function) {
        layouts[block->index].offset = listing->offset;
        inst = block->label;
        do {
            listing->offset += ir_word_count(inst);
            inst = ir_next(inst);
        } while (!ends_block(inst, block));
    }
    return inst;
}

static bool has_own_header(const Construct *construct)
{
    return construct->kind != CONSTRUCT_CASE && construct->kind != CONSTRUCT_CONTINUE;
}

/* A construct's blocks are two steps in from its header, and those of a continue construct one. */
static void nest_blocks(const Constructs *constructs, BlockLayout *layouts)
{
    vec_for_each (block, &constructs->cfg->forward) {
        const Construct *around = constructs_innermost(constructs, block);
        if (around && around->entry == block && has_own_header(around))
            around = around->parent;
        if (!around)
            continue;
        const Block *header = has_own_header(around) ? around->entry : around->parent->entry;
        size_t steps = around->kind == CONSTRUCT_CONTINUE ? 1 : 2;
        layouts[block->index].nesting =
            MIN(layouts[header->index].nesting + steps * NESTING_STEP, (size_t)DEEPEST_NESTING);
    }
}

static void print_block(Listing *listing, const Block *block, const BlockLayout *layouts)
{
    const BlockLayout *layout = &layouts[block->index];
    size_t body = listing->options->nested_indent ? layout->nesting + NESTING_STEP : 0;

    listing->offset = layout->offset;
    print_line(listing, block->label, layout->nesting);
    for (Inst *inst = ir_next(block->label); !ends_block(inst, block); inst = ir_next(inst))
        print_line(listing, inst, body);
}

/* Returns what follows them. When they are reordered, the unreachable ones come last. */
static Inst *print_blocks(Listing *listing, Function *function)
{
    Module *module = listing->module;
    const DisassemblyOptions *options = listing->options;
    BlockLayout *layouts = ARENA_ARRAY(&module->scratch, BlockLayout, function->block_limit);
    Inst *after = measure_blocks(listing, function, layouts);
    size_t end_offset = listing->offset;
    const Cfg *order = options->reorder_blocks ? ir_structural_cfg(module, function) : NULL;

    if (options->nested_indent)
        nest_blocks(ir_constructs(module, function), layouts);
    if (order)
        vec_for_each (block, &order->forward)
            print_block(listing, block, layouts);
    ir_for_each_block (block, function)
        if (!order || !cfg_is_reachable(order, block))
            print_block(listing, block, layouts);
    listing->offset = end_offset;
    return after;
}

static void print_instructions(Listing *listing)
{
    for (Inst *inst = ir_next(listing->module->heads); inst->section != SECTION_END;) {
        Function *function = ir_function_of(inst);
        if (function && function->first_block && inst == function->first_block->label) {
            inst = print_blocks(listing, function);
        } else {
            print_line(listing, inst, 0);
            inst = ir_next(inst);
        }
    }
}

Text text_disassemble(Module *module, const DisassemblyOptions *options, Arena *arena)
{
    if (!options->unknown_opcodes)
        text_refuse_unknown(module, arena);

    /* Ids hidden among plain words stay right only if all the others keep their numbers. */
    ArenaMark mark = arena_mark(&module->scratch);
    const IdNames numbers = {module, &module->scratch};
    const IdNames *names = options->raw_ids || module->has_unknown
                               ? &numbers
                               : text_id_names(module, &module->scratch);
    Text text = text_create(arena);
    Listing listing = {
        .module = module,
        .options = options,
        .printer = {&text, names, options->printable ? STRINGS_PRINTABLE : STRINGS_EXACT,
                    options->color},
        .margin = options->no_indent ? 0 : OPCODE_COLUMN,
        .offset = SPIRV_HEADER_WORDS,
        .comment = text_create(&module->scratch),
    };

    if (!options->no_header)
        print_header(&text, module);
    if (options->comments)
        collect_decorations(&listing);
    print_instructions(&listing);
    arena_rewind(&module->scratch, mark);
    return text;
}
