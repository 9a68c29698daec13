/* Writes the whole description before the passes run, leaving a gap for each `survives`. What is
 * left to do afterwards is to copy the text and fill the gaps. */
#include "reflect/reflect.h"

#include "reflect/reflector.h"

/* It changes only if a key is removed or changes its meaning. New keys leave it as it is. */
enum { FORMAT_VERSION = 1 };

struct Reflection {
    Text text;
    Survivals survivals;
};

/* ir_name searches a target's uses, which would be quadratic over the members of a large struct. */
static void collect_names(Reflector *r)
{
    ir_for_each_in_section (inst, r->module, SECTION_NAMES) {
        if (inst->opcode != OpName && inst->opcode != OpMemberName)
            continue;
        const Inst *target = ir_operand(r->module, inst, NAME_TARGET);
        uint32_t member = inst->opcode == OpName ? NO_MEMBER : ir_word(inst, MEMBER_NAME_MEMBER);
        map_at(r->scratch, &r->names, map_pair_key(target->id, member))->pointer = inst;
    }
}

const char *reflect_name(const Reflector *r, const Inst *target, uint32_t member)
{
    const Inst *name = map_get(&r->names, map_pair_key(target->id, member)).pointer;

    return name ? ir_string(name, name->opcode == OpName ? NAME_NAME : MEMBER_NAME_NAME) : "";
}

const char *reflect_id_label(const Reflector *r, const Inst *inst)
{
    return arena_printf(r->scratch, "_%u", ir_written_id(r->module, inst->id));
}

void reflect_decorations(Reflector *r, const Inst *target, uint32_t member)
{
    static const struct {
        Decoration kind;
        char key[24];
    } keys[] = {
        {DecorationBuiltIn, "built_in"},
        {DecorationLocation, "location"},
        {DecorationComponent, "component"},
        {DecorationIndex, "index"},
        {DecorationDescriptorSet, "set"},
        {DecorationBinding, "binding"},
        {DecorationInputAttachmentIndex, "input_attachment_index"},
        {DecorationOffset, "offset"},
        {DecorationMatrixStride, "matrix_stride"},
        {DecorationRowMajor, "row_major"},
        {DecorationPatch, "patch"},
        {DecorationXfbBuffer, "xfb_buffer"},
        {DecorationXfbStride, "xfb_stride"},
        {DecorationUserSemantic, "semantic"},
        {DecorationUserTypeGOOGLE, "user_type"},
        {DecorationCounterBuffer, "counter_buffer"},
    };

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Decor *decor = ir_member_decoration(r->module, target, member, keys[i].kind);
        if (!decor)
            continue;
        const char *key = keys[i].key;
        uint32_t argument = decor_word(decor, 0);
        bool has_argument = decor->first_argument < decor->inst->count;
        switch (has_argument ? decor->inst->kinds[decor->first_argument] : KindNone) {
        case KindNone: json_bool(&r->json, key, true); break;
        case KindIdRef: json_number(&r->json, key, ir_written_id(r->module, argument)); break;
        case KindBuiltIn: json_string(&r->json, key, enumerant_name(KindBuiltIn, argument)); break;
        case KindLiteralString:
            json_string(&r->json, key, ir_string(decor->inst, decor->first_argument));
            break;
        default: json_number(&r->json, key, argument);
        }
    }
}

void reflect_survival(Reflector *r, const Inst *inst)
{
    Text *text = json_item(&r->json, "survives");

    vec_push(text->arena, &r->survivals, (Survival){text->length, inst->id});
}

const Reflection *reflect_input(Module *module, Arena *arena)
{
    Arena scratch = arena_create(module->context);
    Reflector r = {module, &scratch, {text_create(arena)}};
    const EntryPoints *entries = ir_entry_points(module);

    ir_number_instructions(module);
    collect_names(&r);
    reflect_find_base_types(&r);
    r.defaults = ir_constant_defaults(module, &scratch);
    r.layout = ir_layout(module, &scratch, (LayoutRules){.defaults = r.defaults});
    reflect_sort_entry_points(&r);

    json_open_object(&r.json, NULL);
    json_number(&r.json, "format_version", FORMAT_VERSION);
    reflect_entry_points(&r);
    reflect_types(&r);
    if (entries->count > 0)
        reflect_stage_variables(&r, entries->items[0], false);
    reflect_resources(&r);
    reflect_specialization_constants(&r);
    json_close_object(&r.json);
    text_append_char(&r.json.text, '\n');

    arena_clear(&scratch);
    return arena_copy(arena, &(Reflection){r.json.text, r.survivals}, sizeof(Reflection));
}

/* A constant that was frozen keeps its id, but can no longer be specialized. */
static bool is_still_in_interface(Module *module, const Inst *inst)
{
    if (opcode_is(inst->opcode, FAMILY_VARIABLE))
        return type_storage_class(inst->type) != StorageClassPrivate && !inst->block;
    return opcode_is(inst->opcode, FAMILY_SPEC_CONSTANT) &&
           ir_decoration(module, inst, DecorationSpecId);
}

/* By id in the input. A resource that was split survives as long as any of its parts does. */
static Bitset find_survivors(Module *module, const Map *origins, Arena *arena)
{
    Bitset survivors = bitset_create(arena, module->id_limit);

    ir_for_each_in_section (inst, module, SECTION_GLOBALS)
        if (is_still_in_interface(module, inst)) {
            Id origin = (Id)map_get(origins, inst->id).number;
            bitset_add(&survivors, origin ? origin : inst->id);
        }
    return survivors;
}

Text reflect_finish(const Reflection *reflection, Module *module, const Map *origins)
{
    Bitset survivors = find_survivors(module, origins, reflection->text.arena);
    Text text = text_create(reflection->text.arena);
    size_t copied = 0;

    vec_for_each (survival, &reflection->survivals) {
        bool survives = bitset_has(&survivors, survival.id);
        text_append_bytes(&text, reflection->text.chars + copied, survival.position - copied);
        text_append(&text, survives ? "true" : "false");
        copied = survival.position;
    }
    text_append(&text, reflection->text.chars + copied);
    return text;
}
