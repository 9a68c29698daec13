/* Replaces a load of a struct or an array, of which only some elements are taken, by loads of just
 * those. They stand where the load stood, so that they read the same. */
#include "ir/number.h"
#include "passes/passes.h"

/* Of the elements: a load stays if this share of them is taken. */
static const double DEFAULT_THRESHOLD = 0.9;

bool accepts_fraction(const char *argument)
{
    size_t whole = strspn(argument, "0123456789");
    size_t point = argument[whole] == '.';
    size_t fraction = strspn(argument + whole + point, "0123456789");

    return whole + fraction > 0 && !argument[whole + point + fraction];
}

static double threshold_of(Module *module, const char *argument)
{
    NumberFormat format = number_format(OpTypeFloat, WORDS(64));
    double threshold = DEFAULT_THRESHOLD;
    uint64_t bits = 0;

    if (argument &&
        number_parse(&module->scratch, format, argument, strlen(argument), &bits) == PARSE_OK)
        memcpy(&threshold, &bits, sizeof threshold);
    return threshold;
}

/* Local memory is better left to promotion. */
static bool is_plain_outside_load(Module *module, const Inst *load)
{
    StorageClass storage = type_storage_class(ir_operand_type(module, load, LOAD_POINTER));

    return load->opcode == OpLoad && load->count == LOAD_MEMORY_ACCESS &&
           (load->type->opcode == OpTypeStruct || load->type->opcode == OpTypeArray) &&
           ir_operand_type(module, load, LOAD_POINTER)->opcode == OpTypePointer &&
           (storage == StorageClassUniform || storage == StorageClassUniformConstant ||
            storage == StorageClassInput || storage == StorageClassStorageBuffer ||
            storage == StorageClassPushConstant) &&
           !(ir_effects(module, load) & EFFECT_VOLATILE);
}

/* False if it has any other use. */
static bool find_extracts(Module *module, const Inst *load, InstVec *extracts)
{
    ir_for_each_strong_use (use, module, load) {
        if (use->user->opcode != OpCompositeExtract)
            return false;
        vec_push(&module->scratch, extracts, use->user);
    }
    return extracts->count > 0;
}

static bool takes_few(Module *module, const Inst *load, const InstVec *extracts, double threshold)
{
    Map taken = {0};

    vec_for_each (extract, extracts)
        map_at(&module->scratch, &taken, ir_word(extract, COMPOSITE_EXTRACT_INDEXES));
    return threshold >= 1 ||
           taken.count < threshold * (double)type_element_count(module, load->type);
}

static void narrow(Module *module, Inst *load, const InstVec *extracts)
{
    const Inst *pointer = ir_operand(module, load, LOAD_POINTER);
    Cursor cursor = ir_before(module, load);

    vec_for_each (extract, extracts) {
        const Inst *part = ir_emit_chain(&cursor, pointer, extract->type,
                                         ir_words_from(extract, COMPOSITE_EXTRACT_INDEXES));
        ir_move(&cursor, extract);
        ir_rewrite(module, extract, OpLoad, WORDS(part->id));
        ir_copy_decorations(module, load, extract);
    }
    ir_erase(module, load);
}

void pass_narrow_loads(Module *module, const PassOptions *options)
{
    double threshold = threshold_of(module, options->argument);

    ir_for_each_in_section (load, module, SECTION_FUNCTIONS) {
        InstVec extracts = {0};
        if (is_plain_outside_load(module, load) && find_extracts(module, load, &extracts) &&
            takes_few(module, load, &extracts, threshold))
            narrow(module, load, &extracts);
    }
}
