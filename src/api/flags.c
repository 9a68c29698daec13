/* Each flag that is not a pass: its name, its help and the field that it sets. */
#include "api/flags.h"

#include <stdlib.h>

#include "base/array_name.h"
#include "base/spelling.h"
#include "ir/keep.h"
#include "verify/settings.h"

static bool turn_on(SpvslimOptions *options, void *field, const char *value)
{
    (void)options, (void)value;
    *(bool *)field = true;
    return true;
}

static bool turn_off(SpvslimOptions *options, void *field, const char *value)
{
    (void)options, (void)value;
    *(bool *)field = false;
    return true;
}

/* Returns where the digits end, or null if there are none or too many. */
static const char *scan_number(const char *text, uint32_t *number)
{
    size_t digits = strspn(text, "0123456789");
    unsigned long long value = strtoull(text, NULL, 10);

    *number = (uint32_t)value;
    return digits > 0 && value <= UINT32_MAX ? text + digits : NULL;
}

static bool set_number(SpvslimOptions *options, void *field, const char *value)
{
    uint32_t number;
    const char *end = scan_number(value, &number);

    (void)options;
    if (!end || *end)
        return false;
    *(uint32_t *)field = number;
    return true;
}

static bool set_positive_number(SpvslimOptions *options, void *field, const char *value)
{
    return value[strspn(value, "0")] && set_number(options, field, value);
}

static bool set_descriptor_layout(SpvslimOptions *options, void *field, const char *value)
{
    DescriptorLayout layout;
    const char *colon = scan_number(value, &layout.size);

    if (!colon || *colon != ':' || layout.size == 0 ||
        !set_positive_number(options, &layout.alignment, colon + 1))
        return false;
    *(DescriptorLayout *)field = layout;
    return true;
}

static bool set_environment(SpvslimOptions *options, void *field, const char *value)
{
    const Environment *environment = environment_by_name(value);

    if (environment) {
        *(const Environment **)field = environment;
        return true;
    }
    if (strcmp(value, "webgpu0") == 0)
        options_refuse(options, SPVSLIM_BAD_FLAG,
                       "the environment webgpu0 was withdrawn; to forbid debug instructions as it "
                       "did, use --require-stripped");

    Suggestion suggestion = suggestion_for(value, strlen(value));
    for (size_t i = 0; i < environment_count; i++)
        suggestion_consider(&suggestion, environments[i].name);
    if (suggestion.best)
        options_refuse(options, SPVSLIM_BAD_FLAG,
                       "unknown target environment '%s'; did you mean %s?", value, suggestion.best);
    options_refuse(options, SPVSLIM_BAD_FLAG,
                   "unknown target environment '%s'; spvslim --help lists them", value);
}

static unsigned keep_flag(const char *word, size_t length)
{
    static const struct {
        char name[16];
        unsigned flag;
    } kinds[] = {{"interface-names", KEEP_INTERFACE_NAMES}, {"printf", KEEP_PRINTF}};

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strlen(kinds[i].name) == length && memcmp(kinds[i].name, word, length) == 0)
            return kinds[i].flag;
    return 0;
}

static bool add_keep(SpvslimOptions *options, void *field, const char *value)
{
    unsigned flags = 0;

    do {
        size_t length = strcspn(value, ",");
        unsigned flag = keep_flag(value, length);
        if (!flag)
            return false;
        flags |= flag;
        value += length;
    } while (*value++ == ',');
    *(unsigned *)field |= flags;
    options->pipeline.passes.keep |= flags;
    return true;
}

static bool set_embedded_name(SpvslimOptions *options, void *field, const char *value)
{
    (void)options;
    if (value && !is_array_name_pattern(value))
        return false;
    *(const char **)field = value ? value : "%";
    return true;
}

static bool set_text(SpvslimOptions *options, void *field, const char *value)
{
    (void)options;
    *(const char **)field = value;
    return true;
}

static bool set_verify(SpvslimOptions *options, void *field, const char *value)
{
    (void)options;
    if (value && strcmp(value, "strict") != 0)
        return false;
    *(VerifyMode *)field = value ? VERIFY_STRICT : VERIFY_ON;
    return true;
}

static bool add_verify_input(SpvslimOptions *options, void *field, const char *value)
{
    return settings_parse(&options->context.arena, value, field);
}

static bool ignore(SpvslimOptions *options, void *field, const char *value)
{
    (void)options, (void)field, (void)value;
    return true;
}

static bool refuse_function_variants(SpvslimOptions *options, void *field, const char *value)
{
    (void)field, (void)value;
    options_refuse(options, SPVSLIM_BAD_FLAG,
                   "--fnvar-targets, --fnvar-architectures and --fnvar-capabilities make modules "
                   "for SPV_INTEL_function_variants, which spvslim does not do");
}

#define FIELD(member) offsetof(SpvslimOptions, member)
#define PASSES(member) FIELD(pipeline.passes.member)
#define VALIDATOR(member) FIELD(pipeline.validator.member)
#define TEXT(member) FIELD(disassembly.member)
#define LIMIT(member) VALIDATOR(limits.member)

/* clang-format off */
static const Flag target_flags[] = {
    {"target-env", set_environment, VALIDATOR(environment),
     "Who will consume the module: vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6 "
     "(the default), opengl4.0 to opengl4.3, opengl4.5, or opencl1.2 and opencl2.0 to opencl2.2, "
     "which may end in \"embedded\".", "ENV"},
};

static const Flag optimizer_flags[] = {
    {"preserve-bindings", turn_on, PASSES(preserve_bindings),
     "Keep resources, push constants and loose uniforms, even if they are unused."},
    {"preserve-interface", turn_on, PASSES(preserve_interface),
     "Keep every variable that an entry point lists."},
    {"preserve-spec-constants", turn_on, PASSES(preserve_spec_constants),
     "Keep specialization constants, even if they are unused."},
    {"loop-peeling-threshold", set_positive_number, PASSES(peeling_threshold),
     "Let --loop-peeling copy loops of up to N instructions (1000).", "N"},
    {"next-entry-point", set_text, FIELD(next_stage.entry_name),
     "Choose among the entry points of --next-stage, as --entry-point does for the input.", "NAME"},
    {"skip-validation", turn_on, FIELD(pipeline.skip_validation),
     "Do not validate the input or the output."},
    {"validate-after-all", turn_on, FIELD(pipeline.validate_after_all),
     "After each pass, also read the module back and audit the optimizer's own records."},
    {"verify", set_verify, FIELD(verify.mode),
     "Run the module before and after on made-up inputs, and fail if it behaves differently. With "
     "strict, also fail if that cannot be told.", "strict", true},
    {"verify-input", add_verify_input, FIELD(verify.compare.settings),
     "Values from which --verify and --compare start their search, such as "
     "push:8=64, spec:0=32, binding:0:1:16=0.5, location:2:0=1 or WorkgroupId:1=2.", "INPUT=NUMBER,..."},
};

static const Flag output_flags[] = {
    {"reflect", turn_on, FIELD(wants_reflection), "Describe the input's interface as JSON."},
    {"debug-out", turn_on, FIELD(pipeline.wants_twin),
     "Also make the same code with the same ids, and with its debug info."},
    {"embed", set_embedded_name, FIELD(embedded_name),
     "Write the output as a C and C++ header that holds static const uint32_t NAME[]. In NAME, % "
     "stands for the input's file name.", "NAME", true},
    {"stats", turn_on, FIELD(report.shows_stats),
     "Show where the bytes were and went, and what the module no longer needs."},
    {"live-inputs", turn_on, FIELD(wants_live_inputs),
     "Show the locations and built-ins that the output reads from the stage before."},
    {"time-report", turn_on, FIELD(report.shows_time), "Show the processor time of each pass."},
    {"print-all", turn_on, FIELD(report.prints_all),
     "Show the module before each pass and after the last."},
};

static const Flag release_flags[] = {
    {"require-stripped", turn_on, VALIDATOR(require_stripped),
     "Fail if any debug, non-semantic or reflection instruction is left."},
    {"keep", add_keep, VALIDATOR(keep),
     "Exempt from stripping: the names of interface variables, resources and their members; or "
     "DebugPrintf; or both.", "interface-names,printf"},
};

static const Flag rule_flags[] = {
    {"before-hlsl-legalization", turn_on, VALIDATOR(before_hlsl_legalization),
     "Accept what HLSL compilers write before legalization."},
    {"relax-logical-pointer", turn_on, VALIDATOR(relax_logical_pointer),
     "Accept pointers in variables and as return values under logical addressing."},
    {"relax-struct-store", turn_on, VALIDATOR(relax_struct_store),
     "Accept a store of one struct type to another with the same members and layout."},
    {"relax-block-layout", turn_on, VALIDATOR(relax_block_layout),
     "Use the layout rules of VK_KHR_relaxed_block_layout, as Vulkan 1.1 and later do."},
    {"uniform-buffer-standard-layout", turn_on, VALIDATOR(uniform_buffer_standard_layout),
     "Use the layout rules of VK_KHR_uniform_buffer_standard_layout."},
    {"scalar-block-layout", turn_on, VALIDATOR(scalar_block_layout),
     "Use the layout rules of VK_EXT_scalar_block_layout."},
    {"workgroup-scalar-block-layout", turn_on, VALIDATOR(workgroup_scalar_block_layout),
     "Use scalar layout rules for Workgroup blocks."},
    {"skip-block-layout", turn_on, VALIDATOR(skip_block_layout),
     "Do not check the layout of blocks."},
    {"allow-localsizeid", turn_on, VALIDATOR(allow_local_size_id),
     "Accept LocalSizeId in any environment."},
    {"allow-offset-texture-operand", turn_on, VALIDATOR(allow_offset_texture_operand),
     "Accept the Offset image operand outside gathers in Vulkan."},
    {"allow-vulkan-32-bit-bitwise", turn_on, VALIDATOR(allow_vulkan_32_bit_bitwise),
     "Accept bit-field and bit-count operations of any width in Vulkan."},
    {"buffer-descriptor-layout", set_descriptor_layout, VALIDATOR(descriptors.buffer),
     "The bytes that a buffer or acceleration structure takes in a descriptor heap.", "SIZE:ALIGN"},
    {"image-descriptor-layout", set_descriptor_layout, VALIDATOR(descriptors.image),
     "The same for an image.", "SIZE:ALIGN"},
    {"sampler-descriptor-layout", set_descriptor_layout, VALIDATOR(descriptors.sampler),
     "The same for a sampler.", "SIZE:ALIGN"},
    {"tensor-descriptor-layout", set_descriptor_layout, VALIDATOR(descriptors.tensor),
     "The same for a tensor.", "SIZE:ALIGN"},
};

static const Flag limit_flags[] = {
    {"max-errors", set_positive_number, VALIDATOR(max_errors), "Errors to report for one module.", "N"},
    {"max-id-bound", set_number, LIMIT(id_bound), "The id bound in the header.", "N"},
    {"max-struct-members", set_number, LIMIT(struct_members), "Members of a struct.", "N"},
    {"max-struct-depth", set_number, LIMIT(struct_depth), "Nesting of structs.", "N"},
    {"max-local-variables", set_number, LIMIT(local_variables), "Local variables.", "N"},
    {"max-global-variables", set_number, LIMIT(global_variables), "Global variables.", "N"},
    {"max-switch-branches", set_number, LIMIT(switch_branches), "Cases of a switch.", "N"},
    {"max-function-args", set_number, LIMIT(function_arguments), "Parameters of a function.", "N"},
    {"max-control-flow-nesting-depth", set_number, LIMIT(control_flow_depth),
     "Nesting of control flow.", "N"},
    {"max-access-chain-indexes", set_number, LIMIT(access_chain_indexes),
     "Indexes of an access chain.", "N"},
};

static const Flag disassembly_flags[] = {
    {"color", turn_on, TEXT(color), "Use colours. This is the default on a terminal."},
    {"no-color", turn_off, TEXT(color), "Do not use colours."},
    {"no-header", turn_on, TEXT(no_header), "Leave out the comments that describe the header."},
    {"no-indent", turn_on, TEXT(no_indent), "Start every instruction in the first column."},
    {"nested-indent", turn_on, TEXT(nested_indent), "Indent blocks as their constructs nest."},
    {"reorder-blocks", turn_on, TEXT(reorder_blocks), "Show blocks in the order of their constructs."},
    {"raw-id", turn_on, TEXT(raw_ids), "Show ids as numbers, not as names."},
    {"offsets", turn_on, TEXT(offsets), "Show each instruction's offset in bytes."},
    {"comment", turn_on, TEXT(comments), "Add comments on sections and decorations."},
    {"handle-unknown-opcodes", turn_on, TEXT(unknown_opcodes),
     "Show what is newer than the grammar as OpUnknown."},
    {"printable", turn_on, TEXT(printable),
     "Show control characters in strings as \\xNN. This is the default on a terminal."},
};

static const Flag assembly_flags[] = {
    {"target-env", set_environment, FIELD(assembly.environment),
     "Write the newest SPIR-V version that ENV takes, such as 1.3 for vulkan1.1. By default a "
     "\"; Version:\" comment at the top decides, or else it is the newest of all.", "ENV"},
    {"preserve-numeric-ids", turn_on, FIELD(assembly.preserve_numeric_ids),
     "Give %12 the id 12, and fit named ids into the gaps."},
};

static const Flag link_flags[] = {
    {"create-library", turn_on, FIELD(link.creates_library),
     "Keep the exports, so that the result can be linked again."},
    {"allow-partial-linkage", turn_on, FIELD(link.allows_partial_linkage),
     "Keep the imports that no input exports."},
    {"allow-pointer-mismatch", turn_on, FIELD(link.allows_pointer_mismatch),
     "Cast an argument where an imported function's parameter points to another type than its "
     "definition's, as happens with LLVM's opaque pointers."},
    {"use-highest-version", turn_on, FIELD(link.uses_highest_version),
     "Take inputs of different SPIR-V versions, and give the result the newest."},
    {"skip-validation", turn_on, FIELD(pipeline.skip_validation),
     "Check only the structure of the inputs, and nothing of the result."},
    {"verify-ids", ignore, 0, "Does nothing: the result's ids are always unique."},
    {"fnvar-targets", refuse_function_variants, 0, "Refused.", "CSV", true},
    {"fnvar-architectures", refuse_function_variants, 0, "Refused.", "CSV", true},
    {"fnvar-capabilities", refuse_function_variants, 0, "Refused."},
};
/* clang-format on */

enum {
    OPTIMIZER = 1 << SPVSLIM_OPTIMIZER,
    VALIDATING = OPTIMIZER | 1 << SPVSLIM_VALIDATOR,
    DISASSEMBLER = 1 << SPVSLIM_DISASSEMBLER,
    ASSEMBLER = 1 << SPVSLIM_ASSEMBLER,
    LINKER = 1 << SPVSLIM_LINKER,
};

#define FLAGS(array) array, COUNT_OF(array)

const FlagGroup flag_groups[] = {
    {"Target", VALIDATING | LINKER, FLAGS(target_flags)},
    {"Linking", LINKER, FLAGS(link_flags)},
    {"Running passes", OPTIMIZER, FLAGS(optimizer_flags)},
    {"Outputs and reports", OPTIMIZER, FLAGS(output_flags)},
    {"What may ship", VALIDATING, FLAGS(release_flags)},
    {"Validation rules", VALIDATING | LINKER, FLAGS(rule_flags)},
    {"Validation limits", VALIDATING | LINKER, FLAGS(limit_flags)},
    {"Text", DISASSEMBLER, FLAGS(disassembly_flags)},
    {"Binary", ASSEMBLER, FLAGS(assembly_flags)},
};

const size_t flag_group_count = COUNT_OF(flag_groups);
