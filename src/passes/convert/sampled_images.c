/* Makes the textures at the given bindings combined image samplers.
 *
 *     texture2D t;  sampler s      (both at 0:1)        sampler2D t
 *     texture(sampler2D(t, s), uv)                =>    texture(t, uv)
 *     texelFetch(t, at, 0)                              texelFetch(OpImage(t), at, 0)
 *
 * A sampler variable may be bound to a combined descriptor too, so it stays for whatever else uses
 * it. */
#include "ir/number.h"
#include "passes/describe.h"
#include "passes/legalize/retype.h"
#include "passes/passes.h"

#define SEPARATORS " \t\r\n,"

/* Takes SET:BINDING at *at, and what separates it from the next. False if there is none there. */
static bool scan_binding(const char **at, uint64_t *key)
{
    const char *pair = *at + strspn(*at, SEPARATORS);
    size_t length = strcspn(pair, SEPARATORS), colon = strcspn(pair, ":");
    uint64_t set = 0, binding = 0;

    if (colon >= length || number_parse(NULL, FORMAT_UINT32, pair, colon, &set) != PARSE_OK ||
        number_parse(NULL, FORMAT_UINT32, pair + colon + 1, length - colon - 1, &binding) !=
            PARSE_OK)
        return false;
    *key = map_pair_key((uint32_t)set, (uint32_t)binding);
    *at = pair + length + strspn(pair + length, SEPARATORS);
    return *key != UINT64_MAX;
}

bool accepts_bindings(const char *argument)
{
    uint64_t key = 0;

    while (scan_binding(&argument, &key))
        if (!*argument)
            return true;
    return false;
}

/* UINT64_MAX if it has none. */
static uint64_t binding_of(Module *module, const Inst *variable)
{
    const Decor *set = ir_decoration(module, variable, DecorationDescriptorSet);
    const Decor *binding = ir_decoration(module, variable, DecorationBinding);

    return set && binding ? map_pair_key(decor_word(set, 0), decor_word(binding, 0)) : UINT64_MAX;
}

static InstVec find_textures(Module *module, const char *list)
{
    InstVec textures = {0};
    Map wanted = {0};

    for (uint64_t key = 0; scan_binding(&list, &key);)
        map_at(&module->scratch, &wanted, key)->number = true;
    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        const Inst *image = ir_variable_block(module, global);
        uint64_t key = binding_of(module, global);
        if (global->opcode != OpVariable || image->opcode != OpTypeImage || key == UINT64_MAX ||
            !map_get(&wanted, key).number)
            continue;
        if (image->words[TYPE_IMAGE_SAMPLED] == SAMPLED_STORAGE ||
            image->words[TYPE_IMAGE_DIM] == DimBuffer)
            diagnose(module->context, SEVERITY_WARNING,
                     "the image %s gets no sampler, because it cannot be sampled",
                     describe_id(module, global));
        else
            vec_push(&module->scratch, &textures, global);
    }
    return textures;
}

/* Appends the loads of single images through the variable. Returns a user that takes it in any
 * other way, or null. */
static const Inst *find_loads(Module *module, Inst *variable, InstVec *pointers, InstVec *loads)
{
    vec_push(&module->scratch, pointers, variable);
    vec_for_each (pointer, pointers) {
        ir_for_each_use (use, module, pointer) {
            Inst *user = use->user;
            if (ir_is_plain_chain(user) || user->opcode == OpCopyObject)
                vec_push(&module->scratch, pointers, user);
            else if (user->opcode == OpLoad && user->type->opcode == OpTypeImage)
                vec_push(&module->scratch, loads, user);
            else if (user->block && ir_use_role(module, use) == ROLE_STRONG)
                return user;
        }
    }
    return NULL;
}

/* The same arrays, of combined image samplers. */
static Inst *combined_pointer(Module *module, const Inst *pointer)
{
    Inst *type = type_pointee(module, pointer);
    InstVec arrays = {0};

    for (; type_is_array(type); type = type_element(module, type, 0))
        vec_push(&module->scratch, &arrays, type);
    type = ir_intern(module, OpTypeSampledImage, NULL, WORDS(type->id));
    while (arrays.count) {
        const Inst *array = vec_pop(&arrays);
        const uint32_t operands[] = {type->id, ir_word(array, TYPE_ARRAY_LENGTH)};
        type = ir_intern(module, array->opcode, NULL, (Words){operands, array->count});
    }
    return ir_type_pointer(module, type_storage_class(pointer), type);
}

static void convert_texture(Module *module, Inst *variable)
{
    InstVec pointers = {0}, loads = {0};
    const Inst *obstacle = find_loads(module, variable, &pointers, &loads);

    if (obstacle) {
        diagnose(module->context, SEVERITY_WARNING,
                 "the image %s gets no sampler, because %s takes it whole",
                 describe_id(module, variable), opcode_name(obstacle->opcode));
        return;
    }
    vec_for_each (pointer, &pointers)
        ir_set_type(module, pointer, combined_pointer(module, pointer->type));
    vec_for_each (load, &loads) {
        Cursor cursor = ir_before(module, load);
        Inst *combined = ir_clone(&cursor, load, NULL);
        ir_set_type(module, combined,
                    type_pointee(module, ir_operand_type(module, load, LOAD_POINTER)));
        ir_rewrite(module, load, OpImage, WORDS(combined->id));
    }
}

/* False where that is not sure. */
static bool is_same_index(const Module *module, Inst *a, Inst *b)
{
    uint64_t x = 0, y = 0;

    return without_copies(module, a) == without_copies(module, b) ||
           (ir_int_value(a, &x) && ir_int_value(b, &y) && x == y);
}

static bool loads_same_descriptor(Module *module, const Inst *one, const Inst *other)
{
    if (one->opcode != OpLoad || other->opcode != OpLoad)
        return false;

    const Inst *a = without_copies(module, ir_operand(module, one, LOAD_POINTER));
    const Inst *b = without_copies(module, ir_operand(module, other, LOAD_POINTER));
    if (ir_is_plain_chain(a) && ir_is_plain_chain(b) && a->count == b->count) {
        for (uint32_t index = ACCESS_CHAIN_INDEXES; index < a->count; index++)
            if (!is_same_index(module, ir_operand(module, a, index), ir_operand(module, b, index)))
                return false;
        a = ir_operand(module, a, ACCESS_CHAIN_BASE);
        b = ir_operand(module, b, ACCESS_CHAIN_BASE);
    }
    return binding_of(module, a) != UINT64_MAX && binding_of(module, a) == binding_of(module, b);
}

/* An image with its own sampler is what was loaded in the first place. */
static void use_combined(Module *module, Inst *pairing)
{
    Inst *image = without_copies(module, ir_operand(module, pairing, SAMPLED_IMAGE_IMAGE));
    Inst *sampler = without_copies(module, ir_operand(module, pairing, SAMPLED_IMAGE_SAMPLER));
    const Inst *load = ir_operand(module, image, IMAGE_SAMPLED_IMAGE);

    if (image->opcode != OpImage || !loads_same_descriptor(module, load, sampler))
        return;
    ir_rewrite(module, pairing, OpLoad, ir_words(load));
    ir_set_type(module, pairing, load->type);
}

void pass_convert_to_sampled_image(Module *module, const PassOptions *options)
{
    const InstVec textures = find_textures(module, options->argument);
    bool is_passed = false;

    if (!textures.count)
        return;
    vec_for_each (texture, &textures)
        is_passed |= find_loads(module, texture, &(InstVec){0}, &(InstVec){0}) != NULL;
    if (is_passed)
        pass_inline_opaque(module, options);
    vec_for_each (texture, &textures)
        convert_texture(module, texture);
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (inst->opcode == OpSampledImage)
            use_combined(module, inst);
    retype_code(module);
    ir_sort_globals(module);
}
