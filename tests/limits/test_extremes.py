"""Modules at and past the limits of docs/limits.md, on a 256 KB stack and within 256 MB."""

import struct

import pytest
from harness.confined import MB, OK, OVER_LIMIT, REFUSED, confined
from harness.programs import BUILD
from harness.samples import output_of, shader

WORKS = [
    "val --target-env=vulkan1.1",
    "dis --comment --nested-indent --reorder-blocks",
    "opt -O --verify --reflect --stats",
    "opt --ship --debug-out --verify",
    "opt --legalize-hlsl",
    "opt --scalar-replacement=0 --reduce-load-size --merge-return --canonicalize-ids",
    "compare",
]


def lines(template, numbers):
    if isinstance(numbers, int):
        numbers = range(numbers)
    return "".join(template.format(n=n, next=n + 1) + "\n" for n in numbers)


def compute(body="", types="", decorations="", entries="", functions=""):
    """A shader whose body may use the input %x, and writes to %out."""
    start, _, rest = body.rpartition("VARIABLES END")
    return f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        {entries}
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Data BufferBlock
        OpMemberDecorate %Data 0 Offset 0
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        {decorations}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %four = OpConstant %uint 4
        %huge = OpConstant %uint 0x3fffffff
        %action = OpTypeFunction %void
        %mapping = OpTypeFunction %uint %uint
        %Data = OpTypeStruct %uint
        %data_pointer = OpTypePointer Uniform %Data
        %shared = OpTypePointer Uniform %uint
        %local = OpTypePointer Function %uint
        %data = OpVariable %data_pointer Uniform
        {types}
        %main = OpFunction %void None %action
        %entry = OpLabel
        {start}
        %out = OpAccessChain %shared %data %zero
        %x = OpLoad %uint %out
        {rest}
        OpReturn
        OpFunctionEnd
        {functions}"""


def copied_local(types, type_name, depth):
    """A local is set to null, changed in one place, copied whole and read."""
    path = " %zero" * depth
    return compute(
        f"""%a = OpVariable %whole Function %null
        %b = OpVariable %whole Function
        VARIABLES END
        %to = OpAccessChain %local %a {path}
        OpStore %to %x
        %value = OpLoad {type_name} %a
        OpStore %b %value
        %from = OpAccessChain %local %b {path}
        %y = OpLoad %uint %from
        OpStore %out %y""",
        f"{types}\n%whole = OpTypePointer Function {type_name}\n%null = OpConstantNull {type_name}",
    )


def copied_array(length):
    return copied_local(f"%n = OpConstant %uint {length}\n%t = OpTypeArray %uint %n", "%t", 1)


def resource(types, type_name, decorations):
    return compute(
        types=f"""{types}
        %Block = OpTypeStruct {type_name}
        %block_pointer = OpTypePointer Uniform %Block
        %block = OpVariable %block_pointer Uniform""",
        decorations=f"""{decorations}
        OpDecorate %Block BufferBlock
        OpMemberDecorate %Block 0 Offset 0
        OpDecorate %block DescriptorSet 0
        OpDecorate %block Binding 1""",
    )


def tower(first, step, height):
    return f"%t0 = {first}\n" + lines("%t{next} = " + step, height - 1)


def group(decorations, targets):
    return compute(
        decorations="OpDecorate %group RelaxedPrecision\n" * decorations
        + f"%group = OpDecorationGroup\nOpGroupDecorate %group {lines('%c{n}', targets)}",
        types=lines("%c{n} = OpSpecConstant %uint {n}", targets),
    )


def nested_selections(depth):
    enter = """%c{n} = OpUGreaterThan %bool %x %k{n}
        OpSelectionMerge %end{n} None
        OpBranchConditional %c{n} %in{n} %end{n}
        %in{n} = OpLabel"""
    leave = "OpStore %out %k{n}\nOpBranch %end{n}\n%end{n} = OpLabel"
    return compute(
        lines(enter, depth) + lines(leave, reversed(range(depth))),
        lines("%k{n} = OpConstant %uint {n}", depth),
    )


LOOP_START = """OpBranch %loop{n}
    %loop{n} = OpLabel
    %i{n} = OpPhi %uint %zero %before{n} %j{n} %again{n}
    %c{n} = OpULessThan %bool %i{n} %four
    OpLoopMerge %end{n} %again{n} Unroll
    OpBranchConditional %c{n} %body{n} %end{n}
    %body{n} = OpLabel
    %old{n} = OpLoad %uint %out
    %new{n} = OpIMul %uint %old{n} %x
    OpStore %out %new{n}"""
LOOP_START = "OpBranch %before{n}\n%before{n} = OpLabel\n" + LOOP_START
LOOP_END = """OpBranch %again{n}
    %again{n} = OpLabel
    %j{n} = OpIAdd %uint %i{n} %one
    OpBranch %loop{n}
    %end{n} = OpLabel"""


def call_chain(depth):
    head = "%f{n} = OpFunction %uint None %mapping\n%p{n} = OpFunctionParameter %uint\n"
    head += "%l{n} = OpLabel\n"
    call = "%r{n} = OpFunctionCall %uint %f{next} %p{n}\n%s{n} = OpIMul %uint %r{n} %p{n}\n"
    return compute(
        "%y = OpFunctionCall %uint %f0 %x\nOpStore %out %y",
        functions=lines(head + call + "OpReturnValue %s{n}\nOpFunctionEnd", depth)
        + lines(head + "OpReturnValue %p{n}\nOpFunctionEnd", [depth]),
    )


def call_tree(depth, leaf):
    """Each function calls the next one twice."""
    start = "%f{n} = OpFunction %void None %action\n%l{n} = OpLabel\n"
    calls = "%a{n} = OpFunctionCall %void %f{next}\n%b{n} = OpFunctionCall %void %f{next}\n"
    end = "OpReturn\nOpFunctionEnd"
    return compute(
        "%call = OpFunctionCall %void %f0",
        functions=lines(start + calls + end, depth) + lines(start + leaf + end, [depth]),
    )


def more_entry_points(text, count):
    main = 'OpEntryPoint GLCompute %main "main"'
    return text.replace(main, lines(main.replace('"main"', '"e{n}"'), count))


def many_modes(count):
    return compute(entries=lines("OpExecutionMode %main DenormPreserve {n}", count)).replace(
        "OpMemoryModel",
        'OpCapability DenormPreserve\nOpExtension "SPV_KHR_float_controls"\nOpMemoryModel',
    )


def with_bound(module, bound):
    return module[:12] + struct.pack("<I", bound) + module[16:]


# A few hundred bytes or kilobytes each, which stand for gigabytes.
CLAIMS = {
    "local array": lambda: copied_local("%t = OpTypeArray %uint %huge", "%t", 1),
    "local array that a value can hold": lambda: copied_array(50000),
    "array of arrays": lambda: copied_local(
        tower("OpTypeArray %uint %four", "OpTypeArray %t{n} %four", 40), "%t39", 40
    ),
    "struct of structs": lambda: copied_local(
        tower("OpTypeStruct %uint", "OpTypeStruct %t{n} %t{n}", 60), "%t59", 60
    ),
    "buffer array": lambda: resource(
        "%t = OpTypeArray %uint %huge", "%t", "OpDecorate %t ArrayStride 4"
    ),
    "buffer of structs": lambda: resource(
        tower("OpTypeStruct %uint %uint", "OpTypeStruct %t{n} %t{n}", 28),
        "%t27",
        "".join(
            f"OpMemberDecorate %t{n} 0 Offset 0\nOpMemberDecorate %t{n} 1 Offset {4 << n}\n"
            for n in range(28)
        ),
    ),
}

LARGE = {
    "selections": lambda: nested_selections(1023),
    "loops": lambda: compute(lines(LOOP_START, 1023) + lines(LOOP_END, reversed(range(1023)))),
    "structs": lambda: copied_local(
        tower("OpTypeStruct %uint", "OpTypeStruct %t{n}", 255), "%t254", 255
    ),
    "structs in a buffer": lambda: resource(
        tower("OpTypeStruct %uint", "OpTypeStruct %t{n}", 254),
        "%t253",
        lines("OpMemberDecorate %t{n} 0 Offset 0", 254),
    ),
    "arrays": lambda: copied_local(
        tower("OpTypeArray %uint %one", "OpTypeArray %t{n} %one", 255), "%t254", 255
    ),
    "arrays in a buffer": lambda: resource(
        tower("OpTypeArray %uint %one", "OpTypeArray %t{n} %one", 10000),
        "%t9999",
        lines("OpDecorate %t{n} ArrayStride 4", 10000),
    ),
    "constants": lambda: compute(
        """%a = OpVariable %whole Function %k10000
        VARIABLES END
        %value = OpLoad %t9999 %a
        OpStore %kept %value""",
        tower("OpTypeArray %uint %one", "OpTypeArray %t{n} %one", 10000)
        + "%k0 = OpConstant %uint 7\n"
        + lines("%k{next} = OpConstantComposite %t{n} %k{n}", 10000)
        + """%whole = OpTypePointer Function %t9999
        %group_pointer = OpTypePointer Workgroup %t9999
        %kept = OpVariable %group_pointer Workgroup""",
    ),
    "specialization": lambda: compute(
        "OpStore %out %k10000",
        "%k0 = OpSpecConstant %uint 7\n"
        + lines("%k{next} = OpSpecConstantOp %uint IAdd %k{n} %one", 10000),
    ),
    "calls": lambda: call_chain(10000),
    "loops in a row": lambda: compute(lines(LOOP_START + "\n" + LOOP_END, 2000)),
    "entry points": lambda: more_entry_points(compute(), 5000),
    "copies that weigh nothing": lambda: call_tree(
        14, "%v = OpVariable %local Function\n" + lines("%q{n} = OpLoad %uint %v", 1000)
    ),
    "variables of one deep array": lambda: compute(
        lines("%l{n} = OpLoad %t4999 %v{n}\nOpStore %v{next} %l{n}", 5000),
        tower("OpTypeArray %uint %one", "OpTypeArray %t{n} %one", 5000)
        + "%group_pointer = OpTypePointer Workgroup %t4999\n"
        + lines("%v{n} = OpVariable %group_pointer Workgroup", 5001),
    ),
    "decoration group": lambda: group(1, 60000),
}


@pytest.fixture
def measure(tmp_path):
    def run(work, module):
        (tmp_path / "a.spv").write_bytes(module)
        return confined("measure", work, tmp_path / "a.spv")

    return run


def assert_every_tool_takes(measure, module, most_memory):
    for work in WORKS:
        outcome = measure(work, module)
        assert outcome.status == OK, f"{work}: {outcome.messages}"
        assert outcome.most_held < most_memory, work


@pytest.mark.parametrize("name", CLAIMS)
def test_a_huge_type_costs_little(measure, name):
    assert_every_tool_takes(measure, shader(CLAIMS[name]()), 8 * MB)


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("--descriptor-scalar-replacement --preserve-bindings", "too many elements"),
        ("--replace-desc-array-access-using-var-index", "the switch would be too large"),
        ("--graphics-robust-access --resolve-binding-conflicts --legalize-multidim-array", ""),
    ],
)
def test_a_huge_array_of_descriptors_costs_little(measure, flags, warning):
    index = "%x" if "index" in flags or "robust" in flags else "%one"
    text = compute(
        f"%to = OpAccessChain %shared %many {index} %zero\nOpStore %to %x",
        """%t = OpTypeArray %Data %huge
        %whole = OpTypePointer Uniform %t
        %many = OpVariable %whole Uniform""",
        "OpDecorate %many DescriptorSet 1\nOpDecorate %many Binding 0",
    )
    outcome = measure(f"opt {flags}", shader(text))
    assert (outcome.status, warning in outcome.messages) == (OK, True), outcome.messages
    assert outcome.most_held < MB


def test_converting_a_huge_value_between_layouts_is_refused(measure):
    text = compute(
        "%to = OpAccessChain %plain_pointer %block %zero\n%value = OpLoad %plain %to",
        """%t = OpTypeArray %uint %huge
        %plain = OpTypeArray %uint %huge
        %plain_pointer = OpTypePointer Function %plain
        %Block = OpTypeStruct %t
        %block_pointer = OpTypePointer Uniform %Block
        %block = OpVariable %block_pointer Uniform""",
    )
    outcome = measure("opt --skip-validation --fix-storage-class", shader(text))
    assert (outcome.status, "between two layouts" in outcome.messages) == (OVER_LIMIT, True), (
        outcome.messages
    )
    assert outcome.most_held < 64 * MB


def test_a_huge_id_bound_costs_little(measure):
    assert_every_tool_takes(measure, with_bound(shader(compute()), 0x3FFFFF), MB)


@pytest.mark.parametrize("name", LARGE)
def test_the_deepest_and_widest_modules_work(measure, name):
    assert_every_tool_takes(measure, shader(LARGE[name]()), 256 * MB)


@pytest.mark.parametrize("work", ["val", "opt -O", "opt --reflect", "compare"])
@pytest.mark.parametrize(
    ("make", "status", "message"),
    [
        (lambda: with_bound(shader(compute()), 0xFFFFFFFF), REFUSED, "--max-id-bound"),
        (lambda: shader(nested_selections(1024)), REFUSED, "--max-control-flow-nesting-depth"),
        (lambda: shader(group(2000, 2000)), OVER_LIMIT, "decoration groups apply more than"),
        (lambda: shader(more_entry_points(many_modes(2000), 2000)), OVER_LIMIT, "execution modes"),
        (lambda: shader(more_entry_points(call_chain(2000), 2000)), OVER_LIMIT, "together reach"),
    ],
    ids=["id bound", "nesting", "decoration group", "modes", "reach"],
)
def test_past_a_limit_the_refusal_names_it(measure, work, make, status, message):
    outcome = measure(work, make())
    assert outcome.status == status
    assert message in outcome.messages
    assert outcome.most_held < 64 * MB


def test_nested_arrays_of_handles_are_split_within_a_budget(measure):
    types = """%many = OpConstant %uint 1000
        %t0 = OpTypeSampler"""
    types += lines("\n%t{next} = OpTypeArray %t{n} %many", 3)
    body = """%a = OpVariable %whole Function
        VARIABLES END
        %value = OpLoad %t3 %a
        OpStore %a %value"""
    module = shader(compute(body, types + "%whole = OpTypePointer Function %t3"))
    outcome = measure("opt -O", module)
    assert outcome.status == OK
    assert outcome.most_held < 32 * MB


def variables_set_in_a_switch(count):
    cases = lines("{n} %case{n}", count).replace("\n", " ")
    return compute(
        lines("%v{n} = OpVariable %local Function %zero", count)
        + f"VARIABLES END\nOpSelectionMerge %end None\nOpSwitch %x %end {cases}\n"
        + lines("%case{n} = OpLabel\nOpStore %v{n} %x\nOpBranch %end", count)
        + "%end = OpLabel\n%sum0 = OpCopyObject %uint %x\n"
        + lines("%l{n} = OpLoad %uint %v{n}\n%sum{next} = OpIAdd %uint %sum{n} %l{n}", count)
        + f"OpStore %out %sum{count}"
    )


@pytest.mark.parametrize("count", [100, 3000])
def test_variables_that_cost_too_many_phi_operands_stay_in_memory(measure, count):
    module = shader(variables_set_in_a_switch(count))
    outcome = measure("opt -O", module)
    assert outcome.status == OK
    assert outcome.output_size < len(module) + 96 * 1024
    assert outcome.most_held < 32 * MB


def test_optimizing_for_size_does_less_rather_than_pass_a_limit(measure):
    body = """%v = OpVariable %pair_pointer Function
        VARIABLES END
        %a = OpAccessChain %local %v %zero
        %b = OpAccessChain %local %v %one
        OpStore %a %x Volatile
        OpStore %b %x Volatile"""
    types = "%pair = OpTypeStruct %uint %uint\n%pair_pointer = OpTypePointer Function %pair"
    module = shader(compute(body, types))
    assert measure("opt -O --max-local-variables=1", module).status == OVER_LIMIT
    outcome = measure("opt -Os --max-local-variables=1", module)
    assert (outcome.status, outcome.messages) == (OK, "")


def test_unrolling_takes_memory_in_proportion(measure):
    module = shader(LARGE["loops in a row"]())
    outcome = measure("opt -O", module)
    assert outcome.output_size < len(module) / 2
    red_zones = 8 * MB if b"__asan_init" in (BUILD / "tests/confined").read_bytes() else 0
    assert outcome.most_held < 16 * MB + 50 * len(module) + red_zones


@pytest.mark.parametrize(("phis", "stays"), [(10, False), (1000, True)])
def test_unrolling_limits_copies_that_weigh_nothing(phis, stays):
    """Phis are not expected to outlast unrolling. These pass a value along."""
    chain = lines("%p{next} = OpPhi %uint %zero %before0 %p{n} %again0", phis)
    start = LOOP_START.replace("%c{n} =", "CHAIN %c{n} =").replace("%four", "%trips")
    loop = lines(start + "\n" + LOOP_END, 1).replace("CHAIN", chain.replace("%p0", "%x"))
    module = shader(compute(loop + f"OpStore %out %p{phis}", "%trips = OpConstant %uint 500"))
    unrolled = output_of("spvslim", "--loop-unroll", "-", "-o", "-", stdin=module)
    assert (b"OpLoopMerge" in output_of("spvslim-dis", "-", stdin=unrolled)) == stays


def counted_loop(trips, body, types=""):
    start = LOOP_START.replace("%four", "%trips").replace("OpStore %out %new{n}", body)
    return compute(lines(start + "\n" + LOOP_END, 1), f"%trips = OpConstant %uint {trips}\n{types}")


def test_verify_stops_starting_entry_points(measure):
    outcome = measure("compare", shader(more_entry_points(counted_loop(30000, ""), 10000)))
    assert outcome.status == OK
    assert "was not run: those before it took all the steps" in outcome.messages


def test_verify_gives_up_on_a_run_that_writes_too_much(measure):
    types = """%t = OpTypeArray %uint %huge
        %whole = OpTypePointer Private %t
        %part = OpTypePointer Private %uint
        %array = OpVariable %whole Private"""
    body = "%k = OpIMul %uint %i0 %stride\n" + lines(
        "%k{n} = OpIAdd %uint %k %n{n}\n"
        "%to{n} = OpAccessChain %part %array %k{n}\nOpStore %to{n} %x",
        100,
    )
    types += "\n%stride = OpConstant %uint 10000\n" + lines("%n{n} = OpConstant %uint {n}00", 100)
    outcome = measure("compare", shader(counted_loop(700, body, types)))
    assert outcome.status == OK
    assert "writes more than the interpreter can hold" in outcome.messages
    assert outcome.most_held < 32 * MB


def test_verify_specializes_large_values_less_often(measure):
    types = """%option = OpSpecConstant %uint 1
        %n = OpConstant %uint 60000
        %t = OpTypeArray %uint %n"""
    types += lines("\n%null{n} = OpConstantNull %t", 8)
    module = shader(compute("OpStore %out %option", types, "OpDecorate %option SpecId 0"))
    outcome = measure("compare", module)
    assert (outcome.status, "same" in outcome.messages) == (OK, True)
    assert outcome.most_held < 48 * MB


def test_a_lower_nesting_limit_holds_for_inlining(measure):
    text = (
        call_tree(1, "")
        .replace(
            "%a0 = OpFunctionCall %void %f1",
            """OpSelectionMerge %end0 None
        OpBranchConditional %maybe %in0 %end0
        %in0 = OpLabel
        %a0 = OpFunctionCall %void %f1
        OpBranch %end0
        %end0 = OpLabel""",
        )
        .replace(
            "%l1 = OpLabel",
            """%l1 = OpLabel
        OpSelectionMerge %end1 None
        OpBranchConditional %maybe %in1 %end1
        %in1 = OpLabel
        %sink = OpAccessChain %shared %data %zero
        OpStore %sink %one
        OpBranch %end1
        %end1 = OpLabel""",
        )
        .replace("%one =", "%maybe = OpSpecConstantTrue %bool\n%one =")
    )
    outcome = measure("opt -O --max-control-flow-nesting-depth=1", shader(text))
    assert outcome.status == OK, outcome.messages


def test_passes_that_outgrow_a_limit_name_it(measure):
    module = shader(call_tree(3, "%v = OpVariable %local Function\n"))
    outcome = measure("opt --inline-entry-points-exhaustive --max-local-variables=4", module)
    assert outcome.status == OVER_LIMIT
    assert "--max-local-variables 8 would permit this" in outcome.messages


def test_memory_is_limited_by_the_size_of_the_input(measure):
    """Reflection lists each resource for each entry point."""
    count = 1900
    text = compute(
        lines("%part{n} = OpAccessChain %shared %data{n} %zero", count),
        lines("%data{n} = OpVariable %data_pointer Uniform", count),
    )
    outcome = measure("opt --reflect", shader(more_entry_points(text, count)))
    assert outcome.status == OVER_LIMIT
    assert "MiB of memory for an input of this size" in outcome.messages
