/* Chooses one definition for each name, and makes all that have the name refer to it.
 *
 *     a.spv    %1 = function "fog" Import        %7 = function "fog" { ... }
 *              call %1                      =>   call %7
 *     b.spv    %7 = function "fog" Export { ... }
 */
#include "ir/debug_info.h"
#include "link/linker.h"
#include "text/text.h"

typedef struct {
    const char *name;
    LinkageType linkage;
    Inst *def; /* a function or a variable */
    const Unit *unit;
} Symbol;

typedef VEC(Symbol *) SymbolVec;

typedef struct {
    Linker *linker;
    Module *module;
    SymbolVec symbols;
    HashSet chosen;       /* by name */
    const IdNames *names; /* null until a message needs them */
} Resolver;

static bool is_linkage(const Inst *annotation)
{
    return annotation->opcode == OpDecorate &&
           ir_word(annotation, DECORATE_DECORATION) == DecorationLinkageAttributes;
}

/* Built-ins are imported from the device, not from another module. */
static SymbolVec find_symbols(const Linker *linker)
{
    Module *module = linker->module;
    SymbolVec symbols = {0};

    ir_for_each_in_section (annotation, module, SECTION_ANNOTATIONS) {
        Inst *def = ir_operand(module, annotation, DECORATE_TARGET);
        if (!is_linkage(annotation) || ir_decoration(module, def, DecorationBuiltIn))
            continue;
        const Decor *linkage = ir_decoration(module, def, DecorationLinkageAttributes);
        Symbol symbol = {ir_string(linkage->inst, linkage->first_argument),
                         decor_linkage_type(linkage), def, link_unit_of(linker, def)};
        if (linkage->inst == annotation)
            vec_push(&module->scratch, &symbols,
                     arena_copy(&module->scratch, &symbol, sizeof symbol));
    }
    return symbols;
}

static uint32_t hash_name(const Symbol *symbol)
{
    return hash_bytes(symbol->name, strlen(symbol->name));
}

static bool has_same_name(const void *a, const void *b)
{
    return strcmp(((const Symbol *)a)->name, ((const Symbol *)b)->name) == 0;
}

static const Symbol *chosen_for(const Resolver *resolver, const Symbol *symbol)
{
    return hash_set_find(&resolver->chosen, hash_name(symbol), has_same_name, symbol);
}

/* The first of the strongest. Imports that stay unresolved also become one. */
static void choose_definitions(Resolver *resolver)
{
    static const LinkageType by_strength[] = {LinkageTypeExport, LinkageTypeLinkOnceODR,
                                              LinkageTypeWeakAMD, LinkageTypeImport};

    for (size_t i = 0; i < COUNT_OF(by_strength); i++)
        vec_for_each (symbol, &resolver->symbols)
            if (symbol->linkage == by_strength[i] && !chosen_for(resolver, symbol))
                hash_set_add(&resolver->module->scratch, &resolver->chosen, hash_name(symbol),
                             symbol);
}

static const char *spell(Resolver *resolver, const Inst *inst)
{
    Arena *arena = &resolver->module->scratch;

    if (!resolver->names)
        resolver->names = text_id_names(resolver->module, arena);
    return text_instruction(resolver->names, inst, arena);
}

static const char *sort_of(const Symbol *symbol)
{
    return symbol->def->opcode == OpFunction ? "function" : "variable";
}

static bool can_be_cast(const Inst *from, const Inst *to)
{
    return type_is_pointer(from) && type_storage_class(from) == type_storage_class(to);
}

/* Unifies as much as is the same, and returns whether casts at the calls make up for the rest. */
static bool differ_only_in_pointers(Resolver *resolver, const Inst *a, const Inst *b)
{
    Module *module = resolver->module;

    if (a->opcode != OpTypeFunction || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        const Inst *of_a = ir_operand(module, a, i), *of_b = ir_operand(module, b, i);
        if (!unify(&resolver->linker->unifier, of_a, of_b) &&
            (i == TYPE_FUNCTION_RETURN_TYPE || !can_be_cast(of_a, of_b)))
            return false;
    }
    return true;
}

/* An untyped variable says what it holds in an operand. */
static const Inst *type_of(const Module *module, const Inst *def)
{
    if (def->opcode == OpUntypedVariableKHR)
        return ir_variable_data_type(module, def);
    return def->opcode == OpFunction ? ir_operand(module, def, FUNCTION_TYPE) : def->type;
}

static void match_types(Resolver *resolver, const Symbol *symbol, const Symbol *chosen)
{
    Linker *linker = resolver->linker;
    Unifier *unifier = &linker->unifier;
    const Inst *own = type_of(resolver->module, symbol->def);
    const Inst *wanted = type_of(resolver->module, chosen->def);

    if (unify(unifier, own, wanted) && unify(unifier, symbol->def->type, chosen->def->type))
        return;

    InstPair difference = unifier->difference;
    bool casts_would_do = differ_only_in_pointers(resolver, own, wanted);
    if (casts_would_do && linker->job->options.allows_pointer_mismatch)
        return;

    bool is_decorated_apart =
        difference.left->opcode == difference.right->opcode &&
        difference.left->count == difference.right->count &&
        !ir_same_decorations(resolver->module, difference.left, difference.right);
    link_conflict(linker, symbol->unit, casts_would_do ? "--allow-pointer-mismatch" : NULL,
                  "the %s \"%s\" has another type in %s: this has `%s` where that has `%s`%s",
                  sort_of(symbol), symbol->name, chosen->unit->name,
                  spell(resolver, difference.left), spell(resolver, difference.right),
                  is_decorated_apart ? ", with other decorations" : "");
}

/* The importer's code may rely on what it has declared. */
static void match_decorations(Resolver *resolver, const Symbol *import, const Symbol *chosen)
{
    Module *module = resolver->module;

    ir_for_each_decoration (decor, module, import->def, NO_MEMBER)
        if (decor->kind != DecorationLinkageAttributes &&
            !ir_has_same_decoration(module, chosen->def, decor))
            link_conflict(resolver->linker, import->unit, NULL,
                          "the %s \"%s\" has `%s` here, but not in %s", sort_of(import),
                          import->name, spell(resolver, decor->inst), chosen->unit->name);
}

static void match(Resolver *resolver, const Symbol *symbol)
{
    Linker *linker = resolver->linker;
    const Symbol *chosen = chosen_for(resolver, symbol);

    if (chosen->linkage == LinkageTypeImport && !linker->job->options.allows_partial_linkage)
        link_conflict(linker, symbol->unit, "--allow-partial-linkage",
                      "the %s \"%s\" is imported, but no input exports it", sort_of(symbol),
                      symbol->name);
    else if (symbol == chosen)
        return;
    else if (symbol->linkage == LinkageTypeExport)
        link_conflict(linker, symbol->unit, NULL, "\"%s\" is exported both here and by %s",
                      symbol->name, chosen->unit->name);
    else if ((symbol->def->opcode == OpFunction) != (chosen->def->opcode == OpFunction))
        link_conflict(linker, symbol->unit, NULL, "\"%s\" is a %s here, but a %s in %s",
                      symbol->name, sort_of(symbol), sort_of(chosen), chosen->unit->name);
    else {
        match_types(resolver, symbol, chosen);
        if (symbol->linkage == LinkageTypeImport)
            match_decorations(resolver, symbol, chosen);
    }
}

static void replace(Module *module, const Symbol *symbol, const Symbol *chosen)
{
    /* Debug info for a discarded definition does not describe the one that stays. */
    if (symbol->linkage != LinkageTypeImport)
        ir_release_observers(module, symbol->def);
    ir_replace_uses(module, symbol->def, chosen->def);
    if (symbol->def->opcode == OpFunction)
        ir_erase_function(module, ir_function_of(symbol->def));
    else
        ir_erase(module, symbol->def);
}

void link_resolve_symbols(Linker *linker)
{
    Resolver resolver = {linker, linker->module, find_symbols(linker)};

    choose_definitions(&resolver);
    vec_for_each (symbol, &resolver.symbols)
        match(&resolver, symbol);
    if (linker->conflict_count)
        return;
    vec_for_each (symbol, &resolver.symbols)
        if (symbol != chosen_for(&resolver, symbol))
            replace(linker->module, symbol, chosen_for(&resolver, symbol));
}

static void cast_arguments(Module *module, Inst *call)
{
    const Inst *callee = ir_operand(module, call, FUNCTION_CALL_FUNCTION);
    const Inst *signature = ir_operand(module, callee, FUNCTION_TYPE);
    Cursor cursor = ir_before(module, call);

    for (uint32_t i = 0; FUNCTION_CALL_ARGUMENT_0 + i < call->count; i++) {
        const Inst *argument = ir_operand(module, call, FUNCTION_CALL_ARGUMENT_0 + i);
        Inst *wanted = ir_operand(module, signature, TYPE_FUNCTION_PARAMETER_0_TYPE + i);
        if (argument->type != wanted && can_be_cast(argument->type, wanted))
            ir_set_operand(module, call, FUNCTION_CALL_ARGUMENT_0 + i,
                           ir_emit(&cursor, OpBitcast, wanted, WORDS(argument->id))->id);
    }
}

void link_cast_pointer_arguments(Linker *linker)
{
    if (linker->job->options.allows_pointer_mismatch)
        ir_for_each_in_section (inst, linker->module, SECTION_FUNCTIONS)
            if (inst->opcode == OpFunctionCall)
                cast_arguments(linker->module, inst);
}

static void drop_capability(Module *module, Capability capability)
{
    ir_for_each_in_section (inst, module, SECTION_CAPABILITIES)
        if (ir_word(inst, CAPABILITY_CAPABILITY) == capability)
            ir_erase(module, inst);
}

void link_drop_linkage(Linker *linker)
{
    Module *module = linker->module;
    const SymbolVec symbols = find_symbols(linker);
    bool has_imports = false;

    if (linker->job->options.creates_library)
        return;
    vec_for_each (symbol, &symbols)
        has_imports |= symbol->linkage == LinkageTypeImport;
    ir_for_each_in_section (annotation, module, SECTION_ANNOTATIONS)
        if (is_linkage(annotation) &&
            (!has_imports ||
             ir_is_exported(module, ir_operand(module, annotation, DECORATE_TARGET))))
            ir_erase(module, annotation);
    if (has_imports)
        return;
    if (!ir_entry_points(module)->count && ir_is_none(ir_first_in_section(module, SECTION_GRAPHS)))
        link_conflict(linker, linker->units.items[0], "--create-library",
                      "neither this input nor another has an entry point");
    drop_capability(module, CapabilityLinkage);
    drop_capability(module, CapabilityWeakLinkageAMD);
    ir_remove_extension(module, KHR_linkonce_odr);
    ir_remove_extension(module, AMD_weak_linkage);
}
