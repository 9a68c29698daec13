#include "ir/locations.h"

#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/edit.h"
#include "ir/internal.h"
#include "ir/uses.h"

typedef enum { CORE_LINE, DEBUG_SCOPE, DEBUG_LINE, MARKER_KINDS } MarkerKind;

typedef struct {
    Inst *markers[MARKER_KINDS]; /* null where none is in force */
    uint32_t number;
} Location;

typedef struct Locations {
    VEC(Location *) by_number; /* number 0 has no markers */
    HashSet by_markers;
    InstVec markers;
    HashSet markers_by_contents;
    Map inlined;        /* the answers of ir_inlined_location */
    Map call_sites;     /* a DebugInlinedAt by the location of the call */
    Map grafted_chains; /* a DebugInlinedAt by the ids of the original and of the call site */
} Locations;

/* MARKER_KINDS if it is no marker. */
static MarkerKind marker_kind(const Inst *inst)
{
    if (inst->opcode == OpLine || inst->opcode == OpNoLine)
        return CORE_LINE;
    if (!ir_is_debug_info(inst))
        return MARKER_KINDS;
    switch (ir_word(inst, EXT_INST_INSTRUCTION)) {
    case DebugScope:
    case DebugNoScope: return DEBUG_SCOPE;
    case DebugLine:
    case DebugNoLine: return DEBUG_LINE;
    default: return MARKER_KINDS;
    }
}

static bool is_negation(const Inst *marker)
{
    return marker->opcode == OpNoLine || ir_is_debug_inst(marker, DebugNoScope) ||
           ir_is_debug_inst(marker, DebugNoLine);
}

static bool has_same_contents(const void *one, const void *other)
{
    const Inst *a = one;
    const Inst *b = other;

    return a->opcode == b->opcode && words_equal(ir_words(a), ir_words(b));
}

static bool has_same_markers(const void *one, const void *other)
{
    const Location *a = one;
    const Location *b = other;

    return memcmp(a->markers, b->markers, sizeof a->markers) == 0;
}

static uint32_t location_number(Module *module, const Location *wanted)
{
    Locations *locations = module->locations;
    uint32_t hash = hash_bytes(wanted->markers, sizeof wanted->markers);
    Location *location = hash_set_find(&locations->by_markers, hash, has_same_markers, wanted);

    if (!location) {
        location = arena_copy(&module->arena, wanted, sizeof *wanted);
        location->number = locations->by_number.count;
        vec_push(&module->arena, &locations->by_number, location);
        hash_set_add(&module->arena, &locations->by_markers, hash, location);
    }
    return location->number;
}

/* Takes a marker off the list, and returns the one that now stands for it. */
static Inst *take_marker(Module *module, Inst *marker)
{
    Locations *locations = module->locations;
    uint32_t hash = hash_words(marker->opcode, marker->words, marker->count);
    Inst *same = hash_set_find(&locations->markers_by_contents, hash, has_same_contents, marker);

    if (same || is_negation(marker)) {
        ir_erase(module, marker);
        return same;
    }
    ir_note_change(module, marker);
    ir_list_remove(module, marker);
    marker->block = NULL;
    marker->order = 0;
    vec_push(&module->arena, &locations->markers, marker);
    hash_set_add(&module->arena, &locations->markers_by_contents, hash, marker);
    return marker;
}

/* The OpLine of the first function stands at the end of the globals. */
static Inst *start_of_code(const Module *module)
{
    const Inst *before = module->heads[SECTION_FUNCTIONS].prev;

    while (marker_kind(before) == CORE_LINE)
        before = before->prev;
    return ir_next(before);
}

/* A marker that refers to something in its function, or that a name or a vendor's non-semantic
 * instruction refers to, must stay where it is. */
static bool is_free_marker(Module *module, const Inst *inst)
{
    if (marker_kind(inst) == MARKER_KINDS)
        return false;
    ir_for_each_id_operand (index, inst)
        if (ir_operand(module, inst, index)->section >= SECTION_FUNCTIONS)
            return false;
    return !inst->id || !ir_first_use(module, inst);
}

static bool has_markers(const Module *module)
{
    if (!module->may_hold_lines && !ir_has_debug_info(module))
        return false;
    for (const Inst *inst = start_of_code(module); inst->section <= SECTION_FUNCTIONS;
         inst = ir_next(inst))
        if (marker_kind(inst) != MARKER_KINDS)
            return true;
    return false;
}

/* By its place, since its opcode may be unknown. */
static bool ends_block(const Inst *inst)
{
    return ir_is_in_block(inst) && inst == inst->block->last;
}

void ir_attach_locations(Module *module)
{
    Location current = {0};
    uint32_t number = 0;

    if (module->locations)
        return;
    module->locations = ARENA_NEW(&module->arena, Locations);
    if (!has_markers(module))
        return;
    ir_build_uses(module);
    location_number(module, &current);
    for (Inst *inst = start_of_code(module), *next = NULL; inst->section <= SECTION_FUNCTIONS;
         inst = next) {
        next = ir_next(inst);
        if (is_free_marker(module, inst)) {
            MarkerKind kind = marker_kind(inst);
            current.markers[kind] = take_marker(module, inst);
            number = location_number(module, &current);
            continue;
        }
        inst->location = number;
        if (ends_block(inst)) {
            current = (Location){0};
            number = 0;
        }
    }
}

const InstVec *ir_attached_markers(const Module *module)
{
    static const InstVec none = {0};

    return module->locations ? &module->locations->markers : &none;
}

static bool may_precede(MarkerKind kind, const Inst *inst)
{
    if (inst->opcode == OpLabel || inst->opcode == OpFunctionEnd || !inst->block ||
        opcode_is(inst->prev->opcode, FAMILY_MERGE))
        return false;
    return kind == CORE_LINE || (ir_is_in_block(inst) && inst->opcode != OpPhi &&
                                 !opcode_is(inst->opcode, FAMILY_VARIABLE));
}

static void emit_negation(Cursor *cursor, MarkerKind kind, const Inst *marker)
{
    if (kind == CORE_LINE)
        ir_emit(cursor, OpNoLine, NULL, NO_WORDS);
    else
        ir_emit(
            cursor, OpExtInst, marker->type,
            WORDS(marker->words[EXT_INST_SET], kind == DEBUG_SCOPE ? DebugNoScope : DebugNoLine));
}

static void place_markers(Module *module, Inst *inst, const Location *wanted, Location *current)
{
    bool starts_code = inst->prev == &module->heads[SECTION_FUNCTIONS];
    Cursor cursor =
        starts_code ? ir_at_section_end(module, SECTION_GLOBALS) : ir_before(module, inst);

    cursor.location = 0;
    for (MarkerKind kind = 0; kind < MARKER_KINDS; kind++) {
        Inst *marker = wanted->markers[kind];
        if (marker == current->markers[kind] || !may_precede(kind, inst))
            continue;
        if (marker)
            ir_emit(&cursor, marker->opcode, marker->type, ir_words(marker));
        else
            emit_negation(&cursor, kind, current->markers[kind]);
        current->markers[kind] = marker;
    }
}

void ir_place_locations(Module *module)
{
    const Locations *locations = module->locations;
    Location current = {0};

    module->locations = NULL;
    if (!locations || !locations->markers.count)
        return;
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        const Location *wanted = locations->by_number.items[inst->location];
        inst->location = 0;
        place_markers(module, inst, wanted, &current);
        if (ends_block(inst))
            current = (Location){0};
    }
    vec_for_each (marker, &locations->markers) {
        ir_list_insert(module, &module->heads[SECTION_FUNCTIONS], marker);
        ir_erase(module, marker);
    }
}

/* Emits a debug instruction of the same set as another. A last operand of 0 is left out. */
static Inst *emit_like(Module *module, const Inst *like, uint32_t number, Words arguments)
{
    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    WordVec words = {0};

    vec_push(&module->scratch, &words, like->words[EXT_INST_SET]);
    vec_push(&module->scratch, &words, number);
    vec_append(&module->scratch, &words, &arguments);
    if (vec_last(&words) == 0)
        words.count--;
    return ir_emit(&cursor, OpExtInst, like->type, WORDS_OF(&words));
}

/* The Line operand for a DebugInlinedAt: an id in the shader set, and a literal in the others. */
static uint32_t line_operand(Module *module, const Location *call)
{
    const Inst *core_line = call->markers[CORE_LINE];
    uint32_t line = core_line ? ir_word(core_line, LINE_LINE) : 0;

    if (call->markers[DEBUG_SCOPE]->ext_set != ExtSetShaderDebugInfo)
        return line;
    if (call->markers[DEBUG_LINE])
        return ir_word(call->markers[DEBUG_LINE], DEBUG_LINE_START);
    return ir_const_uint(module, line)->id;
}

static const Inst *call_site(Module *module, const Location *call)
{
    const Inst *scope = call->markers[DEBUG_SCOPE];
    MapValue *site = map_at(&module->arena, &module->locations->call_sites, call->number);

    if (!site->pointer || ir_is_erased(site->pointer))
        site->pointer =
            emit_like(module, scope, DebugInlinedAt,
                      WORDS(line_operand(module, call), ir_word(scope, DEBUG_SCOPE_SCOPE),
                            ir_word(scope, DEBUG_SCOPE_INLINED_AT)));
    return site->pointer;
}

/* Code that was inlined before has a chain of call sites. A copy of it goes on to the new one. */
static const Inst *graft_chain(Module *module, Inst *chain, const Inst *site)
{
    Map *grafted = &module->locations->grafted_chains;
    const Inst *outer = site;
    InstVec to_copy = {0};

    /* Forward references could make a cycle, which is as long as the ids at most. */
    for (Inst *link = chain;
         ir_is_debug_inst(link, DebugInlinedAt) && to_copy.count < module->id_limit;
         link = ir_operand(module, link, DEBUG_INLINED_AT_INLINED)) {
        const Inst *copy = map_get(grafted, map_pair_key(link->id, site->id)).pointer;
        if (copy && !ir_is_erased(copy)) {
            outer = copy;
            break;
        }
        vec_push(&module->scratch, &to_copy, link);
    }
    while (to_copy.count) {
        const Inst *link = vec_pop(&to_copy);
        Inst *copy = emit_like(module, link, DebugInlinedAt,
                               WORDS(ir_word(link, DEBUG_INLINED_AT_LINE),
                                     ir_word(link, DEBUG_INLINED_AT_SCOPE), outer->id));
        map_at(&module->arena, grafted, map_pair_key(link->id, site->id))->pointer = copy;
        outer = copy;
    }
    return outer;
}

/* Null where the call has no scope of the same set to be inlined at. */
static Inst *inlined_scope(Module *module, const Inst *scope, const Location *call)
{
    const Inst *call_scope = call->markers[DEBUG_SCOPE];

    if (!scope || !call_scope || call_scope->words[EXT_INST_SET] != scope->words[EXT_INST_SET])
        return NULL;
    const Inst *chain = graft_chain(module, ir_operand(module, scope, DEBUG_SCOPE_INLINED_AT),
                                    call_site(module, call));
    return take_marker(module, emit_like(module, scope, DebugScope,
                                         WORDS(ir_word(scope, DEBUG_SCOPE_SCOPE), chain->id)));
}

uint32_t ir_inlined_location(Module *module, uint32_t in_callee, uint32_t of_call)
{
    Locations *locations = module->locations;
    uint64_t key = map_pair_key(in_callee, of_call);

    if (in_callee == 0)
        return of_call;
    uint32_t number = (uint32_t)map_get(&locations->inlined, key).number;
    if (!number) {
        Location location = *locations->by_number.items[in_callee];
        location.markers[DEBUG_SCOPE] = inlined_scope(module, location.markers[DEBUG_SCOPE],
                                                      locations->by_number.items[of_call]);
        number = location_number(module, &location);
        map_at(&module->arena, &locations->inlined, key)->number = number;
    }
    return number;
}
