/* The decorations of one target, however they were applied: repeats, conflicts, and those that
 * depend on what the target does. */
#include "val/declarations/declarations.h"

static const char *spell_target(Validator *v, const Inst *target, uint32_t member)
{
    return member == NO_MEMBER
               ? val_spell_id(v, target)
               : arena_printf(v->arena, "member %u of %s", member, val_spell_id(v, target));
}

/* A group may say again what its target has: it cannot know them all. */
static bool may_repeat(const Inst *target, const Decor *decor)
{
    Decoration kind = decor->kind;

    return decor->inst->words[DECORATE_TARGET] != target->id ||
           decor->inst->opcode == OpDecorateId || kind == DecorationUserSemantic ||
           kind == DecorationFuncParamAttr || kind == DecorationCacheControlLoadINTEL ||
           kind == DecorationCacheControlStoreINTEL;
}

static bool is_repeat(Validator *v, const Inst *target, uint32_t member, const Decor *decor)
{
    if (may_repeat(target, decor))
        return false;
    for (const Decor *earlier = ir_first_decoration(v->module, target, member); earlier != decor;
         earlier = ir_next_decoration(earlier))
        if (earlier->kind == decor->kind && !may_repeat(target, earlier))
            return true;
    return false;
}

/* The decoration that this one excludes, or else itself. */
static Decoration opposite_of(Decoration kind)
{
    switch (kind) {
    case DecorationBufferBlock: return DecorationBlock;
    case DecorationRowMajor: return DecorationColMajor;
    case DecorationAliased: return DecorationRestrict;
    case DecorationAliasedPointer: return DecorationRestrictPointer;
    case DecorationFPFastMathMode: return DecorationNoContraction;
    default: return kind;
    }
}

static bool can_wrap(const Inst *inst)
{
    switch (inst->opcode) {
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpSNegate:
    case OpShiftLeftLogical:
    case OpExtInst: return true;
    default: return false;
    }
}

static void check_linkage(Validator *v, const Inst *target, const Decor *decor)
{
    uint32_t initializer =
        target->opcode == OpVariable ? VARIABLE_INITIALIZER : UNTYPED_VARIABLE_KHR_INITIALIZER;

    if (opcode_is(target->opcode, FAMILY_VARIABLE) && val_is_import(decor))
        val_require(v, target->count <= initializer, NULL,
                    "%s is imported, so it cannot have an initializer", val_spell_id(v, target));
}

static void check_meaning(Validator *v, const Inst *target, uint32_t member, const Decor *decor)
{
    const char *objection = NULL;

    switch (decor->kind) {
    case DecorationCoherent:
    case DecorationVolatile:
        if (ir_memory_model(v->module) == MemoryModelVulkan)
            objection = "with the Vulkan memory model, where each access says so itself";
        break;
    case DecorationBlock:
    case DecorationBufferBlock:
        if (decor->inst->words[DECORATE_TARGET] != target->id && target->opcode != OpTypeStruct)
            objection = "through a group, as it is no struct type";
        break;
    case DecorationRelaxedPrecision:
        if (member == NO_MEMBER && opcode_is(target->opcode, FAMILY_TYPE))
            objection = "as it is a type";
        break;
    case DecorationUniform:
    case DecorationUniformId:
        if (ir_is_none(target->type) || target->type->opcode == OpTypeVoid)
            objection = "as it is for values only";
        break;
    case DecorationNoSignedWrap:
    case DecorationNoUnsignedWrap:
        if (!can_wrap(target))
            objection = "as it is no integer operation that can overflow";
        break;
    case DecorationLinkageAttributes: check_linkage(v, target, decor); break;
    case DecorationCooperativeMatrixTransposeEXT: val_check_cooperative_transpose(v, target); break;
    case DecorationFPRoundingMode: val_check_rounded(v, target, decor); break;
    default: break;
    }
    val_require(v, !objection, NULL, "%s cannot be decorated %s %s",
                spell_target(v, target, member), enumerant_name(KindDecoration, decor->kind),
                objection);
}

static ALWAYS_INLINE void check_list(Validator *v, const Inst *target, uint32_t member)
{
    uint64_t seen = 0;

    ir_for_each_decoration (decor, v->module, target, member) {
        Decoration kind = decor->kind;
        Decoration opposite = opposite_of(kind);
        if ((seen & decoration_filter_bit(kind)) && is_repeat(v, target, member, decor))
            val_fail_at(v, decor->inst, NULL, "%s is decorated %s more than once",
                        spell_target(v, target, member), enumerant_name(KindDecoration, kind));
        if (opposite != kind && val_member_decoration(v, target, member, opposite))
            val_fail_at(v, decor->inst, NULL, "%s cannot be decorated both %s and %s",
                        spell_target(v, target, member), enumerant_name(KindDecoration, kind),
                        enumerant_name(KindDecoration, opposite));
        seen |= decoration_filter_bit(kind);
        if (target->opcode != OpDecorationGroup)
            check_meaning(v, target, member, decor);
    }
}

void val_check_decorated(Validator *v, const Inst *inst)
{
    const DecorationList *list = ir_decoration_list(v->module, inst);

    check_list(v, inst, NO_MEMBER);
    for (uint32_t member = 0; member < list->member_count; member++)
        if (list->members[member])
            check_list(v, inst, member);
}
