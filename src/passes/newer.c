#include "passes/newer.h"

#include "base/text.h"
#include "passes/passes.h"

enum { MOST_FEATURES_NAMED = 8 };

static void warn(Module *module, const char *consequence)
{
    Text text = text_create(&module->scratch);
    uint32_t features = 0, unknown = 0;

    ir_for_each_inst (inst, module) {
        if (!ir_declares_unknown_feature(inst))
            unknown += !!(inst->flags & INST_UNKNOWN);
        else if (features++ < MOST_FEATURES_NAMED)
            text_printf(&text, "%s, ", ir_spell_unknown_feature(inst, &module->scratch));
    }
    if (unknown)
        text_printf(&text, "%u of its instructions, ", unknown);
    diagnose(module->context, SEVERITY_WARNING,
             "the module is newer than our grammar (SPIRV-Headers %s) in %sso %s", GRAMMAR_RELEASE,
             text.chars, consequence);
}

void warn_of_novelty(Module *module)
{
    static const char consequences[][80] = {
        [NOVELTY_NONE] = "its rules are not checked",
        [NOVELTY_OPERATIONS] = "they are neither checked nor changed",
        [NOVELTY_DECLARATIONS] =
            "neither they nor their users are checked, and no code is optimized",
        [NOVELTY_TERMINATORS] = "no code is checked or optimized",
    };

    warn(module, consequences[ir_novelty(module)]);
}

void warn_of_newer_next_stage(Module *module)
{
    static const char consequences[][80] = {
        [NOVELTY_NONE] = "its rules are not checked",
        [NOVELTY_OPERATIONS] = "all its inputs count as read, and are not matched with outputs",
        [NOVELTY_DECLARATIONS] = "the stage before it keeps all its outputs",
    };

    warn(module, consequences[MIN(ir_novelty(module), NOVELTY_DECLARATIONS)]);
}

bool pass_promises_result(const Pass *pass)
{
    return pass->traits &
           (PASS_CHANGES_INTERFACE | PASS_CHANGES_RESULTS | PASS_LEGALIZES | PASS_REVEALS_ERRORS);
}

/* These change a value only through its uses, so an unknown word that names it stops them. Others
 * also reason about what is not there, such as that no instruction reads some member of a type. */
static bool works_around_operations(const Pass *pass)
{
    static PassFunction *const careful[] = {
        pass_inline,
        pass_inline_opaque,
        pass_dead_branches,
        pass_merge_blocks,
        pass_simplify_cfg,
        pass_if_conversion,
        pass_unroll_loops,
        pass_private_to_local,
        pass_sroa,
        pass_mem2reg,
        pass_sccp,
        pass_gvn,
        pass_adce,
        pass_simplify_instructions,
        pass_dead_variables,
        pass_dead_declarations,
        pass_dead_constants,
        pass_unify_constants,
        pass_remove_duplicates,
    };

    for (size_t i = 0; i < COUNT_OF(careful); i++)
        if (pass->run == careful[i])
            return true;
    return false;
}

const Pass *pass_to_try(const Pass *pass, Novelty novelty)
{
    if (pass_promises_result(pass) || pass->run == pass_strip_printf ||
        (novelty == NOVELTY_OPERATIONS && works_around_operations(pass)))
        return pass;
    return pass->run == pass_adce || pass->run == pass_dead_functions
               ? pass_by_name("eliminate-dead-functions")
               : NULL;
}

void run_around_unknown(const Pass *pass, Module *module, const PassOptions *options)
{
    InstVec pinned = {0};

    ir_for_each_inst (inst, module) {
        for (uint32_t index = 0; (inst->flags & INST_UNKNOWN) && index < inst->count; index++) {
            Inst *def = ir_operand(module, inst, index);
            if (inst->kinds[index] == KindUnknown && def->sort == SORT_VALUE &&
                !(def->flags & INST_UNKNOWN))
                vec_push(&module->scratch, &pinned, def);
        }
    }
    vec_for_each (def, &pinned)
        def->flags |= INST_UNKNOWN;
    pass->run(module, options);
    vec_for_each (def, &pinned)
        def->flags &= (uint8_t)~INST_UNKNOWN;
}
