/* Vulkan has no arrays of arrays of resources. This makes each a single array, in row-major order.
 * The outermost length may be unknown; the others are the strides, and must be fixed.
 *
 *     Texture2D maps[4][3]             Texture2D maps[12]
 *     maps[i][j]               =>      maps[i * 3 + j]
 */
#include "passes/describe.h"
#include "passes/passes.h"
#include "passes/variables/accesses.h"

/* An access chain that has reached a resource, with all its indexes from the variable on. */
typedef struct {
    Inst *chain;
    WordVec path;
} Selection;

typedef struct {
    Module *module;
    Inst *variable;
    WordVec lengths; /* outermost first; 0 where it is unknown */
    VEC(Selection) selections;
    InstVec rows; /* the pointers to arrays */
} Flattener;

static bool is_nested_resource_array(Module *module, const Inst *global)
{
    const Inst *type = type_pointee(module, global->type);

    return global->opcode == OpVariable && type_is_array(type) &&
           type_is_array(type_element(module, type, 0)) &&
           ir_decoration(module, global, DecorationBinding);
}

/* Null if there is no such type: a length is unknown, or their product is too large. */
static Inst *flat_type(Flattener *flattener)
{
    Module *module = flattener->module;
    const Inst *outer = type_pointee(module, flattener->variable->type), *element = outer;
    uint64_t total = 1;

    for (; type_is_array(element); element = type_element(module, element, 0)) {
        uint64_t length = type_element_count(module, element);
        vec_push(&module->scratch, &flattener->lengths, (uint32_t)length);
        if (element == outer && outer->opcode == OpTypeRuntimeArray)
            continue;
        if (length == 0 || length > UINT32_MAX / total)
            return NULL;
        total *= length;
    }
    if (outer->opcode == OpTypeRuntimeArray)
        return ir_intern(module, OpTypeRuntimeArray, NULL, WORDS(element->id));
    return ir_intern(module, OpTypeArray, NULL,
                     WORDS(element->id, ir_const_uint(module, (uint32_t)total)->id));
}

static bool is_only_indexed(Module *module, const Inst *row)
{
    ir_for_each_use (use, module, row)
        if (ir_use_role(module, use) == ROLE_STRONG && use->user->opcode != OpEntryPoint &&
            !ir_is_plain_chain(use->user) && use->user->opcode != OpCopyObject)
            return false;
    return true;
}

/* False if an array is used as a whole. */
static bool find_selections(Flattener *flattener)
{
    Module *module = flattener->module;

    vec_push(&module->scratch, &flattener->rows, flattener->variable);
    vec_for_each (row, &flattener->rows) {
        if (!is_only_indexed(module, row))
            return false;
        ir_for_each_use (use, module, row) {
            Selection selection = {use->user};
            if (!use->user->block || ir_use_role(module, use) != ROLE_STRONG)
                continue;
            find_access_path(module, use->user, &selection.path);
            if (selection.path.count < flattener->lengths.count)
                vec_push(&module->scratch, &flattener->rows, use->user);
            else
                vec_push(&module->scratch, &flattener->selections, selection);
        }
    }
    return true;
}

/* Adds or multiplies two indexes. The result is non-uniform if either is. */
static Inst *combine(Cursor *cursor, Opcode opcode, const Inst *a, const Inst *b)
{
    Module *module = cursor->module;
    uint64_t x = 0, y = 0;

    if (ir_int_value(a, &x) && ir_int_value(b, &y))
        return ir_const_uint(module, (uint32_t)(opcode == OpIMul ? x * y : x + y));
    Inst *result = ir_emit(cursor, opcode, ir_type_uint(module), WORDS(a->id, b->id));
    ir_copy_non_uniform(module, a, result);
    ir_copy_non_uniform(module, b, result);
    return result;
}

static const Inst *as_32_bits(Cursor *cursor, Id id)
{
    Module *module = cursor->module;
    const Inst *index = ir_def(module, id);

    if (type_is(index->type, T_32))
        return index;
    const Inst *converted = ir_emit(cursor, OpUConvert, ir_type_uint(module), WORDS(id));
    ir_copy_non_uniform(module, index, converted);
    return converted;
}

static void select_from_flat(const Flattener *flattener, Selection selection)
{
    Module *module = flattener->module;
    Cursor cursor = ir_before(module, selection.chain);
    uint32_t *path = selection.path.items, depth = flattener->lengths.count;
    const Inst *flat = as_32_bits(&cursor, path[0]);

    for (uint32_t i = 1; i < depth; i++) {
        flat = combine(&cursor, OpIMul, flat, ir_const_uint(module, flattener->lengths.items[i]));
        flat = combine(&cursor, OpIAdd, flat, as_32_bits(&cursor, path[i]));
    }
    path[depth - 2] = flattener->variable->id;
    path[depth - 1] = flat->id;
    ir_rewrite(module, selection.chain, selection.chain->opcode,
               (Words){path + depth - 2, selection.path.count - depth + 2});
}

static bool flatten(Module *module, Inst *variable)
{
    Flattener flattener = {module, variable};
    const Inst *type = flat_type(&flattener);

    if (!type || !find_selections(&flattener))
        return false;
    vec_for_each (selection, &flattener.selections)
        select_from_flat(&flattener, selection);
    ir_erase_all(module, &(InstVec){flattener.rows.items + 1, flattener.rows.count - 1});
    ir_set_type(module, variable,
                ir_type_pointer(module, type_storage_class(variable->type), type));
    return true;
}

void pass_flatten_resource_arrays(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (is_nested_resource_array(module, global) && !flatten(module, global))
            diagnose(module->context, SEVERITY_WARNING,
                     "the resource %s stays an array of arrays: a length is not fixed, or an "
                     "array is used as a whole",
                     describe_id(module, global));
    ir_sort_globals(module);
}
