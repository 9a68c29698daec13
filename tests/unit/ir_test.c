#include "fixture.h"
#include "ir/binary.h"
#include "unit.h"

enum { MAIN = 1, UINT, ONE, TWO, ENTRY, HEADER, COUNTER, NEXT, MERGE, SPARE, PAIR };

static const char loop[] = "OpCapability Shader\n"
                           "OpMemoryModel Logical GLSL450\n"
                           "OpEntryPoint GLCompute %1 \"main\"\n"
                           "OpExecutionMode %1 LocalSize 1 1 1\n"
                           "OpName %10 \"spare\"\n"
                           "OpDecorate %10 RelaxedPrecision\n"
                           "OpMemberDecorate %11 1 Offset 4\n"
                           "%void = OpTypeVoid\n"
                           "%fn = OpTypeFunction %void\n"
                           "%bool = OpTypeBool\n"
                           "%2 = OpTypeInt 32 0\n"
                           "%11 = OpTypeStruct %2 %2\n"
                           "%3 = OpConstant %2 1\n"
                           "%4 = OpConstant %2 2\n"
                           "%1 = OpFunction %void None %fn\n"
                           "%5 = OpLabel\n"
                           "%10 = OpIMul %2 %4 %4\n"
                           "OpBranch %6\n"
                           "%6 = OpLabel\n"
                           "%7 = OpPhi %2 %3 %5 %8 %6\n"
                           "%8 = OpIAdd %2 %7 %3\n"
                           "%more = OpULessThan %bool %7 %10\n"
                           "OpLoopMerge %9 %6 None\n"
                           "OpBranchConditional %more %6 %9\n"
                           "%9 = OpLabel\n"
                           "OpReturn\n"
                           "OpFunctionEnd\n";

/* A test whose body gets the loop, and must end normally with the IR consistent. */
#define LOOP_TEST(name)                                                                            \
    static void name##_body(Module *module);                                                       \
    START_TEST(name)                                                                               \
    {                                                                                              \
        ck_assert_int_eq(fixture_run(loop, name##_body, NULL), FAILURE_NONE);                      \
    }                                                                                              \
    END_TEST                                                                                       \
    static void name##_body(Module *module)

LOOP_TEST(uses_through_forward_references_count_as_uses)
{
    const Use *use = ir_only_strong_use(module, ir_def(module, NEXT));

    ck_assert_ptr_nonnull(use);
    ck_assert_ptr_eq(use->user, ir_def(module, COUNTER));
    ck_assert_uint_eq(ir_use_index(use), 2);
}

LOOP_TEST(annotations_stay_on_a_replacement_and_go_with_their_target)
{
    Inst *spare = ir_def(module, SPARE);

    ir_replace_uses(module, spare, ir_def(module, TWO));
    ck_assert(!ir_has_strong_use(module, spare));
    ck_assert_str_eq(ir_name(module, spare, NO_MEMBER), "spare");
    ck_assert(!ir_is_decorated(module, ir_def(module, TWO)));
    ir_erase(module, spare);
    ck_assert(ir_is_none(ir_def(module, SPARE)));
    ck_assert_uint_eq(fixture_count(module, OpName) + fixture_count(module, OpDecorate), 0);
}

LOOP_TEST(a_clone_has_a_new_id_remapped_operands_and_the_decorations)
{
    Inst *spare = ir_def(module, SPARE);
    Cursor cursor = ir_after(module, spare);
    Map remap = {0};

    map_at(&module->scratch, &remap, TWO)->number = ONE;
    const Inst *clone = ir_clone(&cursor, spare, &remap);
    ck_assert_uint_ne(clone->id, SPARE);
    ck_assert_uint_eq(ir_word(clone, 1), ONE);
    ck_assert_ptr_nonnull(ir_decoration(module, clone, DecorationRelaxedPrecision));
}

LOOP_TEST(interning_finds_what_exists_unless_it_is_decorated)
{
    ck_assert_uint_eq(ir_const_uint(module, 2)->id, TWO);

    const Inst *pair = ir_intern(module, OpTypeStruct, NULL, WORDS(UINT, UINT));
    ck_assert_uint_ne(pair->id, PAIR);
    ck_assert_ptr_eq(ir_intern(module, OpTypeStruct, NULL, WORDS(UINT, UINT)), pair);
    ck_assert_uint_eq(ir_const_scalar(module, ir_type_int(module, 16, true), 0x8000)->words[0],
                      0xFFFF8000);
}

LOOP_TEST(a_label_splits_its_block_and_outdates_the_cfg)
{
    Function *function = module->first_function;
    const Cfg *before = ir_cfg(module, function);
    Cursor cursor = ir_before(module, ir_def(module, SPARE));
    Id label = ir_new_id(module);

    ir_emit(&cursor, OpBranch, NULL, WORDS(label));
    const Block *rest = ir_emit_as(&cursor, label, OpLabel, NULL, NO_WORDS)->block;
    ck_assert_ptr_eq(ir_def(module, SPARE)->block, rest);
    ck_assert(!cfg_is_reachable(before, rest));
    ck_assert(cfg_dominates(ir_cfg(module, function), rest, ir_def(module, MERGE)->block));
}

LOOP_TEST(a_loop_contains_its_header_but_not_its_merge_block)
{
    const Constructs *constructs = ir_constructs(module, module->first_function);
    const Construct *construct = constructs_innermost(constructs, ir_def(module, HEADER)->block);

    ck_assert_int_eq(construct->kind, CONSTRUCT_LOOP);
    ck_assert(!construct_contains(constructs, construct, ir_def(module, MERGE)->block));
    ck_assert_ptr_null(constructs_innermost(constructs, ir_def(module, ENTRY)->block));
}

LOOP_TEST(the_other_byte_order_is_read_and_written_back)
{
    Words words = ir_write(module, &module->scratch);
    uint32_t *swapped = ARENA_ARRAY(&module->scratch, uint32_t, words.count);

    for (uint32_t i = 0; i < words.count; i++)
        swapped[i] = swap_bytes(words.items[i]);
    Module *other = ir_read(module->context, swapped, words.count);
    ck_assert_str_eq(ir_entry_points(other)->items[0]->name, "main");
    ck_assert_mem_eq(ir_write(other, &module->scratch).items, swapped,
                     words.count * sizeof *swapped);
}

LOOP_TEST(sparse_ids_cost_no_memory_and_keep_their_numbers)
{
    enum { STRIDE = 200000 };
    uint32_t *numbers = ARENA_ARRAY(&module->scratch, uint32_t, module->id_limit);

    for (Id id = 1; id < module->id_limit; id++)
        numbers[id] = id * STRIDE;
    ir_set_written_ids(module, numbers, module->id_limit * STRIDE);
    Words words = ir_write(module, &module->scratch);
    Module *sparse = ir_read(module->context, words.items, words.count);
    ck_assert_uint_eq(sparse->id_limit, module->id_limit);
    ck_assert_mem_eq(ir_write(sparse, &module->scratch).items, words.items,
                     words.count * sizeof(uint32_t));
    ck_assert_uint_eq(ir_written_id(sparse, ir_new_id(sparse)), (size_t)module->id_limit * STRIDE);
}

LOOP_TEST(a_decoration_is_checked_before_it_is_recorded)
{
    const Inst *pair = ir_def(module, PAIR);
    Cursor cursor = ir_at_section_end(module, SECTION_ANNOTATIONS);

    ck_assert_uint_eq(ir_decoration_list(module, pair)->member_count, 2);
    ir_emit(&cursor, OpMemberDecorate, NULL, WORDS(PAIR, 0xFFFFFFF0, DecorationOffset, 0));
    ir_emit(&cursor, OpMemberDecorate, NULL, WORDS(UINT, 0, DecorationOffset, 0));
    ck_assert_uint_eq(ir_decoration_list(module, pair)->member_count, 2);
    ck_assert_ptr_null(ir_decoration_list(module, ir_def(module, UINT)));
}

static void erase_a_used_value(Module *module)
{
    ir_erase(module, ir_def(module, NEXT));
}

START_TEST(erasing_what_is_still_used_is_an_internal_error)
{
    ck_assert_int_eq(fixture_run(loop, erase_a_used_value, "OpPhi still uses it"),
                     FAILURE_INTERNAL);
}
END_TEST

static void edit_behind_the_uses(Module *module)
{
    ir_build_uses(module);
    ir_def(module, NEXT)->words[1] = TWO;
}

START_TEST(the_audit_notices_a_stale_use)
{
    ck_assert_int_eq(fixture_run(loop, edit_behind_the_uses, "audit_use"), FAILURE_INTERNAL);
}
END_TEST

UNIT_SUITE(ir, uses_through_forward_references_count_as_uses,
           annotations_stay_on_a_replacement_and_go_with_their_target,
           a_clone_has_a_new_id_remapped_operands_and_the_decorations,
           interning_finds_what_exists_unless_it_is_decorated,
           a_label_splits_its_block_and_outdates_the_cfg,
           a_loop_contains_its_header_but_not_its_merge_block,
           the_other_byte_order_is_read_and_written_back,
           sparse_ids_cost_no_memory_and_keep_their_numbers,
           a_decoration_is_checked_before_it_is_recorded,
           erasing_what_is_still_used_is_an_internal_error, the_audit_notices_a_stale_use)
