/* An HLSL compiler puts a critical section around each access to a rasterizer-ordered view, but an
 * invocation must enter and leave exactly one. This makes it span the whole entry point.
 *
 *     begin; a[p] = 1; end                       begin
 *     if (c) { begin; b[p] = 2; end }     =>     a[p] = 1;  if (c) b[p] = 2
 *                                                end
 */
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

static bool is_interlock(const Inst *inst)
{
    return inst->opcode == OpBeginInvocationInterlockEXT ||
           inst->opcode == OpEndInvocationInterlockEXT;
}

static bool is_unconditional(Module *module, const Inst *inst)
{
    return !constructs_innermost(ir_constructs(module, inst->block->function), inst->block);
}

/* By function index. */
static InstVec *find_interlocks(Module *module)
{
    InstVec *interlocks = ARENA_ARRAY(&module->scratch, InstVec, module->function_limit);

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (is_interlock(inst))
            vec_push(&module->scratch, &interlocks[inst->block->function->index], inst);
    return interlocks;
}

/* Those that the entry point reaches, and that have any. */
static FunctionVec find_holders(Module *module, const InstVec *interlocks, Function *entry)
{
    const FunctionVec reached = call_graph_closure(module, ir_call_graph(module), entry);
    FunctionVec holders = {0};

    vec_for_each (function, &reached)
        if (interlocks[function->index].count)
            vec_push(&module->scratch, &holders, function);
    return holders;
}

static bool is_one_section(Module *module, const InstVec *own)
{
    return own->count == 2 && is_unconditional(module, own->items[0]) &&
           is_unconditional(module, own->items[1]);
}

static void enclose(Module *module, const Function *entry)
{
    Cursor cursor = ir_after(module, cfg_prologue_end(module, entry));

    ir_emit(&cursor, OpBeginInvocationInterlockEXT, NULL, NO_WORDS);
    ir_for_each_block (block, entry) {
        cursor = ir_before(module, block->last);
        if (block->last->opcode == OpReturn)
            ir_emit(&cursor, OpEndInvocationInterlockEXT, NULL, NO_WORDS);
    }
}

static void merge_interlocks(Module *module)
{
    const EntryPoints *entries = ir_entry_points(module);
    Bitset seen = bitset_create(&module->scratch, module->function_limit);
    Bitset emptied = bitset_create(&module->scratch, module->function_limit);
    const InstVec *interlocks = find_interlocks(module);
    FunctionVec to_enclose = {0};
    InstVec spent = {0};

    vec_for_each (entry, entries) {
        if (entry->stage != STAGE_FRAGMENT || !bitset_add(&seen, entry->function->index))
            continue;
        const FunctionVec holders = find_holders(module, interlocks, entry->function);
        if (!holders.count ||
            (holders.count == 1 && is_one_section(module, &interlocks[entry->function->index])))
            continue;
        vec_push(&module->scratch, &to_enclose, entry->function);
        vec_for_each (holder, &holders)
            if (bitset_add(&emptied, holder->index))
                vec_append(&module->scratch, &spent, &interlocks[holder->index]);
    }
    ir_erase_all(module, &spent);
    vec_for_each (function, &to_enclose)
        enclose(module, function);
}

void pass_merge_interlocks(Module *module, const PassOptions *options)
{
    (void)options;
    if (ir_has_extension(module, EXT_fragment_shader_interlock))
        merge_interlocks(module);
}
