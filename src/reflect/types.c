/* The table of types: each struct with its layout, each buffer pointer, and what those point to. */
#include "reflect/reflector.h"

/* In an invalid module a type may hold itself. Following only earlier ones ends every descent. */
const Inst *reflect_element_type(const Reflector *r, const Inst *array)
{
    const Inst *element = type_element(r->module, array, 0);

    return element->order < array->order || type_is_pointer(element) ? element : &r->module->none;
}

const Inst *reflect_base_type(const Reflector *r, const Inst *type)
{
    return type_is_array(type) ? map_get(&r->base_types, type->id).pointer : type;
}

void reflect_find_base_types(Reflector *r)
{
    ir_for_each_inst (type, r->module) {
        if (!type_is_array(type))
            continue;
        const Inst *base = reflect_base_type(r, reflect_element_type(r, type));
        map_at(r->scratch, &r->base_types, type->id)->pointer = ir_def(r->module, base->id);
    }
}

static bool is_buffer_pointer(const Inst *type)
{
    return type_storage_class(type) == StorageClassPhysicalStorageBuffer;
}

static const char *type_name(const Reflector *r, const Inst *type)
{
    return type->opcode == OpTypeStruct || is_buffer_pointer(type) ? reflect_id_label(r, type)
                                                                   : reflect_glsl_type(r, type);
}

/* `none` for a runtime array. */
static const Inst *array_length(const Reflector *r, const Inst *array)
{
    return ir_operand(r->module, array, TYPE_ARRAY_LENGTH);
}

static bool is_specialized(const Inst *length)
{
    return opcode_is(length->opcode, FAMILY_SPEC_CONSTANT);
}

/* The innermost comes first. A length that can be specialized is given by its constant's id. */
static void write_dimensions(Reflector *r, const Inst *type)
{
    VEC(const Inst *) lengths = {0};

    for (; type_is_array(type); type = reflect_element_type(r, type))
        vec_push(r->scratch, &lengths, array_length(r, type));

    json_open_row(&r->json, "array");
    for (uint32_t i = lengths.count; i-- > 0;) {
        uint64_t number = 0;
        if (is_specialized(lengths.items[i]))
            number = ir_written_id(r->module, lengths.items[i]->id);
        else
            ir_int_value(lengths.items[i], &number);
        json_number(&r->json, NULL, number);
    }
    json_close_array(&r->json);

    json_open_row(&r->json, "array_size_is_literal");
    for (uint32_t i = lengths.count; i-- > 0;)
        json_bool(&r->json, NULL, !is_specialized(lengths.items[i]));
    json_close_array(&r->json);
}

void reflect_type_named(Reflector *r, const Inst *type, const char *name)
{
    json_string(&r->json, "type", name);
    if (type_is_array(type))
        write_dimensions(r, type);
}

void reflect_type_of(Reflector *r, const Inst *type)
{
    if (is_buffer_pointer(type)) {
        const Inst *pointee = type_pointee(r->module, type);
        json_string(&r->json, "type", pointee->id ? reflect_id_label(r, pointee) : "void");
        json_bool(&r->json, "physical_pointer", true);
    } else {
        reflect_type_named(r, type, type_name(r, reflect_base_type(r, type)));
    }
}

static void write_stride(Reflector *r, const Inst *type)
{
    const Decor *stride = ir_decoration(r->module, type, DecorationArrayStride);

    if (stride)
        json_number(&r->json, "array_stride", decor_word(stride, 0));
}

static void write_struct(Reflector *r, const Inst *type)
{
    const char *name = reflect_name(r, type, NO_MEMBER);

    json_string(&r->json, "name", *name ? name : reflect_id_label(r, type));
    json_open_array(&r->json, "members");
    for (uint32_t member = 0; member < type->count; member++) {
        name = reflect_name(r, type, member);
        json_open_object(&r->json, NULL);
        json_string(&r->json, "name", *name ? name : arena_printf(r->scratch, "_m%u", member));
        reflect_type_of(r, type_element(r->module, type, member));
        write_stride(r, type_element(r->module, type, member));
        reflect_decorations(r, type, member);
        json_close_object(&r->json);
    }
    json_close_array(&r->json);
}

/* A pointer or an array is named after what it leads to. */
static void write_other_type(Reflector *r, const Inst *type)
{
    bool is_pointer = is_buffer_pointer(type);
    const Inst *base = reflect_base_type(r, is_pointer ? type_pointee(r->module, type) : type);
    const char *name = base->opcode == OpTypeStruct ? reflect_name(r, base, NO_MEMBER) : "";

    if (!*name)
        name = type_name(r, base);
    if (is_pointer && base->opcode != OpTypeStruct)
        name = arena_printf(r->scratch, "%sPointer", name);
    json_string(&r->json, "name", name);
    if (type_is_array(type))
        reflect_type_named(r, type, reflect_id_label(r, base));
    else
        reflect_type_of(r, type);
    write_stride(r, type);
    if (!is_pointer && !type_is_array(type)) {
        json_open_array(&r->json, "members");
        json_close_array(&r->json);
    }
}

void reflect_types(Reflector *r)
{
    Module *module = r->module;
    Bitset pointees = bitset_create(r->scratch, module->id_limit);

    ir_for_each_in_section (type, module, SECTION_GLOBALS) {
        if (!is_buffer_pointer(type))
            continue;
        bitset_add(&pointees, type_pointee(module, type)->id);
        bitset_add(&pointees, reflect_base_type(r, type_pointee(module, type))->id);
    }
    bitset_remove(&pointees, 0);

    json_open_object(&r->json, "types");
    ir_for_each_in_section (type, module, SECTION_GLOBALS) {
        bool is_struct = type->opcode == OpTypeStruct;
        if (!is_struct && !is_buffer_pointer(type) && !bitset_has(&pointees, type->id))
            continue;
        json_open_object(&r->json, reflect_id_label(r, type));
        if (is_struct)
            write_struct(r, type);
        else
            write_other_type(r, type);
        json_close_object(&r->json);
    }
    json_close_object(&r->json);
}
