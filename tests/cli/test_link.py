"""spvslim-link on small modules: what it merges and resolves, and what it refuses."""

import json
import re
import struct
from pathlib import Path

import pytest
from harness.programs import recent_reference, succeed
from harness.samples import output_of, put, refusal_of, shader, tree

SHADER = "OpCapability Shader\n{}\nOpMemoryModel Logical GLSL450"
KERNEL = "OpCapability Kernel\nOpCapability Addresses\n{}\nOpMemoryModel Physical32 OpenCL"
TYPES = """
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%uvec3 = OpTypeVector %uint 3
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%action = OpTypeFunction %void
%getter = OpTypeFunction %uint
"""
ENTRY = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1\n'
WEAK = 'OpCapability WeakLinkageAMD\nOpExtension "SPV_AMD_weak_linkage"\n'
ODR = 'OpExtension "SPV_KHR_linkonce_odr"\n'


def module(name, head="", rest="", *, model=SHADER, features="", env="spv1.3"):
    """The head goes before the common types, and the rest after them."""
    source = "OpCapability Linkage\n" + model.format(features) + "\n" + head + TYPES + rest
    return put(name, shader(source, env))


def function(name, body="", result="%void None %action", end="OpReturn"):
    return f"\n{name} = OpFunction {result}\n{name}_top = OpLabel\n{body}\n{end}\nOpFunctionEnd\n"


def linkage(name, kind):
    return f'OpDecorate %{name} LinkageAttributes "{name}" {kind}\n'


def caller(name="main.spv", head="", rest="", body="", **settings):
    declaration = "\n%get = OpFunction %uint None %getter\nOpFunctionEnd"
    main = function("%main", body + "\n%got = OpFunctionCall %uint %get")
    head = ENTRY + head + linkage("get", "Import")
    return module(name, head, rest + declaration + main, **settings)


def library(name="lib.spv", head="", rest="", body="", value="%one", kind="Export", **settings):
    definition = function("%get", body, "%uint None %getter", f"OpReturnValue {value}")
    return module(name, head + linkage("get", kind), rest + definition, **settings)


def link(*arguments):
    """The disassembly of the result, which spirv-val must accept."""
    output_of("spvslim-link", *arguments)
    succeed(recent_reference("spirv-val"), "out.spv")
    return output_of("spvslim-dis", "--no-indent", "out.spv").decode()


def refusal(*arguments):
    before = tree()
    said = refusal_of("spvslim-link", *arguments)
    assert tree() == before
    return said


def test_an_import_gets_its_definition():
    text = link("--target-env", "vulkan1.1", "--verify-ids", caller(), library())
    assert "Linkage" not in text
    assert text.count("OpFunctionEnd") == 2
    assert [text.count(once) for once in ("OpTypeInt", "%uint 1\n", "OpCapability")] == [1, 1, 1]


def test_a_library_keeps_its_exports_and_can_be_linked_again():
    text = link("--create-library", "--target-env=vulkan1.1", library())
    assert '"get" Export' in text
    assert "Linkage" not in link(caller(), Path("out.spv").rename("again.spv"))
    assert "--create-library would permit" in refusal("lib.spv")


def test_partial_linkage_keeps_one_import_of_each_name():
    other = module(
        "other.spv",
        linkage("get", "Import") + linkage("spare", "Export"),
        "%get = OpFunction %uint None %getter\nOpFunctionEnd" + function("%spare"),
    )
    said = refusal(caller(), other)
    assert 'main.spv: error: the function "get" is imported, but no input exports it' in said
    assert "--allow-partial-linkage would permit" in said
    text = link("--allow-partial-linkage", "main.spv", other)
    assert re.findall("LinkageAttributes (.*)", text) == ['"get" Import']


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ("WeakAMD", "Export", 2),
        ("Export", "WeakAMD", 1),
        ("LinkOnceODR", "Export", 2),
        ("LinkOnceODR", "LinkOnceODR", 1),
        ("WeakAMD", "WeakAMD", 1),
        ("WeakAMD", "LinkOnceODR", 2),
    ],
)
def test_the_strongest_definition_stays(first, second, winner):
    one = library("one.spv", kind=first, features=WEAK + ODR)
    two = library("two.spv", kind=second, features=WEAK + ODR, value="%two")
    text = link(caller(), one, two)
    assert re.findall(r"OpReturnValue %uint_(\d)", text) == [str(winner)]
    assert "Linkage" not in text
    assert "OpExtension" not in text


def test_a_weak_function_is_replaced_in_its_own_module_too():
    weak = module(
        "weak.spv",
        ENTRY + linkage("get", "WeakAMD"),
        function("%get", "", "%uint None %getter", "OpReturnValue %one")
        + function("%main", "%got = OpFunctionCall %uint %get"),
        features=WEAK,
    )
    assert re.findall(r"OpReturnValue %uint_(\d)", link(weak, library(value="%two"))) == ["2"]


PRIVATE = "%pointer = OpTypePointer Private {}\n%{} = OpVariable %pointer Private\n"
CONFLICTS = {
    "exported twice": (
        lambda: [caller(), library("x.spv"), library("y.spv")],
        'y.spv: error: "get" is exported both here and by x.spv',
    ),
    "entry points": (
        lambda: [caller("x.spv"), caller("y.spv"), library()],
        'y.spv: error: the GLCompute entry point "main" is both here and in x.spv',
    ),
    "versions": (
        lambda: [caller("x.spv", env="spv1.0"), library("y.spv")],
        "x.spv: error: this is SPIR-V 1.0, but y.spv is SPIR-V 1.3\n  --use-highest-version",
    ),
    "models": (
        lambda: [caller("x.spv"), library("y.spv", model=KERNEL)],
        "y.spv: error: this has the memory model OpenCL, but x.spv has GLSL450",
    ),
    "a variable for a function": (
        lambda: [
            caller("x.spv"),
            module("y.spv", linkage("get", "Export"), PRIVATE.format("%uint", "get")),
        ],
        'x.spv: error: "get" is a function here, but a variable in y.spv',
    ),
    "types": (
        lambda: [
            module("x.spv", linkage("v", "Import"), PRIVATE.format("%uint", "v")),
            module("y.spv", linkage("v", "Export"), PRIVATE.format("%float", "v")),
        ],
        'x.spv: error: the variable "v" has another type in y.spv: this has '
        "`%uint = OpTypeInt 32 0` where that has `%float = OpTypeFloat 32`",
    ),
    "decorations": (
        lambda: [caller("x.spv", "OpDecorate %get RelaxedPrecision\n"), library("y.spv")],
        "RelaxedPrecision` here, but not in y.spv",
    ),
}


@pytest.mark.parametrize("name", CONFLICTS)
def test_a_conflict_names_both_files(name):
    make_inputs, message = CONFLICTS[name]
    assert message in refusal(*make_inputs())


def test_every_bad_input_is_reported_under_its_own_name():
    invalid = library("invalid.spv", value="%float")
    said = refusal("--diagnostics=json", caller(), put("text.spv", b"hello"), invalid)
    assert [json.loads(line)["file"] for line in said.splitlines()] == ["text.spv", "invalid.spv"]


def test_an_input_needs_a_memory_model_even_without_validation():
    bare = module("bare.spv", model="{}")
    assert "bare.spv: error: the module has no OpMemoryModel" in refusal(
        "--skip-validation", bare, caller()
    )


def test_an_unchecked_input_that_cannot_be_linked_gets_the_validators_message():
    definition = function("%get", "", "%uvec3 None %getter", "OpReturnValue %one")
    wrong = module("lib.spv", linkage("get", "Export"), definition)
    said = refusal("--skip-validation", "--allow-pointer-mismatch", caller(), wrong)
    assert "lib.spv: error: " in said and "even with --skip-validation" in said
    assert "internal error" not in said


def test_the_result_is_validated():
    recursing = module(
        "lib.spv",
        linkage("get", "Export"),
        function(
            "%get", "%r = OpFunctionCall %uint %get", "%uint None %getter", "OpReturnValue %r"
        ),
    )
    said = refusal("--target-env=vulkan1.1", caller(), recursing)
    assert "out.spv: error: the inputs are valid, but not as one module" in said
    output_of("spvslim-link", "--target-env=vulkan1.1", "--skip-validation", "main.spv", recursing)


def test_entry_points_list_what_they_now_reach():
    lib = library(rest=PRIVATE.format("%uint", "v"), body="%x = OpLoad %uint %v", env="spv1.0")
    assert re.search(r'"main"\n', link("--use-highest-version", caller(), lib))
    text = link("--use-highest-version", caller(env="spv1.4"), lib)
    assert "Version: 1.4" in text
    assert re.search(r'"main" %\d+\n', text)


def test_a_built_in_and_the_push_constants_are_shared():
    parts = {
        "head": """OpDecorate %id BuiltIn GlobalInvocationId
            OpDecorate %block Block
            OpMemberDecorate %block 0 Offset 0
            """,
        "rest": """%input = OpTypePointer Input %uvec3
            %id = OpVariable %input Input
            %block = OpTypeStruct %uint
            %pushed = OpTypePointer PushConstant %block
            %push = OpVariable %pushed PushConstant""",
        "body": "%a = OpLoad %uvec3 %id\n%b = OpLoad %block %push",
    }
    user = module(
        "main.spv",
        ENTRY.replace('"main"', '"main" %id') + parts["head"] + linkage("get", "Import"),
        parts["rest"]
        + "\n%get = OpFunction %uint None %getter\nOpFunctionEnd"
        + function("%main", parts["body"] + "\n%got = OpFunctionCall %uint %get"),
    )
    text = link("--target-env=vulkan1.1", library(**parts), user)
    assert text.count("OpVariable") == 2
    assert '"main" %gl_GlobalInvocationID\n' in text


def test_unlike_push_constants_are_a_conflict_in_vulkan():
    def pushing(member):
        return {
            "head": "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n",
            "rest": f"""%block = OpTypeStruct {member}
                %pushed = OpTypePointer PushConstant %block
                %push = OpVariable %pushed PushConstant""",
            "body": "%b = OpLoad %block %push",
        }

    inputs = caller(**pushing("%uint")), library(**pushing("%float"))
    said = refusal("--target-env=vulkan1.1", *inputs)
    assert said.count("takes the same place") == 1
    assert "main.spv" in said and "lib.spv" in said
    assert link(*inputs).count("OpVariable") == 2


def test_output_blocks_are_shared_beside_others():
    def block(name, decoration):
        head = f"OpDecorate %{name}_t Block\nOpMemberDecorate %{name}_t 0 {decoration}\n"
        rest = f"""%{name}_t = OpTypeStruct %float
            %{name}_p = OpTypePointer Output %{name}_t
            %{name} = OpVariable %{name}_p Output
            """
        return head, rest

    own, shared = block("own", "Location 0"), block("shared", "BuiltIn PointSize")
    user = module(
        "main.spv",
        'OpEntryPoint Vertex %main "main" %own %shared\n'
        + (own[0] + shared[0] + linkage("get", "Import")),
        (own[1] + shared[1] + "%get = OpFunction %uint None %getter\nOpFunctionEnd")
        + function("%main", "%got = OpFunctionCall %uint %get"),
    )
    lib = library(head=shared[0], rest=shared[1], body="%x = OpLoad %shared_t %shared")
    assert link("--target-env=vulkan1.1", user, lib).count("OpVariable") == 2


def compute_shader(name, constant):
    head = ENTRY.replace('"main"', f'"{name}"') + "OpDecorate %size BuiltIn WorkgroupSize\n"
    rest = f"%width = OpSpecConstant %uint 8\n%size = {constant}"
    return module(f"{name}.spv", head + "OpDecorate %width SpecId 0", rest + function("%main"))


def test_each_shader_keeps_its_workgroup_size():
    wide = compute_shader("wide", "OpConstantComposite %uvec3 %two %one %one")
    tall = compute_shader("tall", "OpConstantComposite %uvec3 %one %two %one")
    text = link(wide, tall)
    assert re.findall("LocalSize (.*)", text) == ["2 1 1", "1 2 1"]
    assert "BuiltIn" not in text

    open_size = "OpSpecConstantComposite %uvec3 %width %one %one"
    said = refusal(wide, compute_shader("x", open_size))
    assert re.search(r"x.spv: error: .* can be specialized, .* wide.spv", said)
    assert link("x.spv", compute_shader("y", open_size)).count("BuiltIn WorkgroupSize") == 1


def test_structs_merge_only_if_their_names_and_decorations_agree():
    def declaring(file, name, offset):
        head = f'OpName %s "{name}"\nOpMemberDecorate %s 0 Offset {offset}\n'
        return module(file, head, "%s = OpTypeStruct %uint\n%p = OpTypePointer Private %s")

    files = [("1", "Fog", 0), ("2", "Fog", 0), ("3", "Sky", 0), ("4", "Fog", 4)]
    text = link("--create-library", *(declaring(*file) for file in files))
    assert (text.count("OpTypeStruct"), text.count("OpTypePointer")) == (3, 3)


def list_type(name):
    return f"""OpTypeForwardPointer %{name}_pointer CrossWorkgroup
        %{name} = OpTypeStruct %uint %{name}_pointer
        %{name}_pointer = OpTypePointer CrossWorkgroup %{name}
        """


def test_types_that_point_to_themselves_and_initializers_that_look_ahead():
    importer = module(
        "importer.spv",
        'OpName %node "node"\n' + linkage("head", "Import"),
        list_type("node")
        + """%head = OpVariable %node_pointer CrossWorkgroup
        %address = OpTypePointer CrossWorkgroup %node_pointer
        %mine = OpVariable %address CrossWorkgroup %head""",
        model=KERNEL,
    )
    exporter = module(
        "exporter.spv",
        linkage("head", "Export"),
        list_type("link")
        + list_type("other").replace("%uint", "%float")
        + """%far = OpVariable %other_pointer CrossWorkgroup
        %cast = OpSpecConstantOp %link_pointer Bitcast %far
        %value = OpSpecConstantComposite %link %two %cast
        %head = OpVariable %link_pointer CrossWorkgroup %value""",
        model=KERNEL,
    )
    text = link("--create-library", importer, exporter)
    assert [text.count(op) for op in ("TypeStruct", "ForwardPointer", "OpVariable")] == [2, 2, 3]


def test_a_logical_copy_between_types_that_become_one():
    def declaring(first, second):
        return f"""%a = OpTypeStruct %uint\n%b = OpTypeStruct %uint
            %both = OpTypeStruct {first} {second}
            %nothing = OpConstantNull %a\n""" + PRIVATE.format("%both", "v")

    importer = module(
        "importer.spv",
        'OpName %a "a"\n' + linkage("v", "Import"),
        declaring("%a", "%b") + function("%f", "%copy = OpCopyLogical %b %nothing"),
        env="spv1.4",
    )
    exporter = module("exporter.spv", linkage("v", "Export"), declaring("%a", "%a"), env="spv1.4")
    assert "OpCopyObject" in link("--create-library", importer, exporter)


def test_pointer_arguments_are_cast_on_request():
    def signature(pointee):
        return f"""%pointer = OpTypePointer CrossWorkgroup {pointee}
            %taker = OpTypeFunction %void %pointer
            %null = OpConstantNull %pointer
            %take = OpFunction %void None %taker
            %p = OpFunctionParameter %pointer\n"""

    call = function("%f", "%r = OpFunctionCall %void %take %null")
    inputs = [
        module(
            "x.spv",
            linkage("take", "Import"),
            signature("%uint") + "OpFunctionEnd" + call,
            model=KERNEL,
        ),
        module(
            "y.spv",
            linkage("take", "Export"),
            signature("%float") + "%l = OpLabel\nOpReturn\nOpFunctionEnd",
            model=KERNEL,
        ),
    ]
    assert "--allow-pointer-mismatch would permit" in refusal("--create-library", *inputs)
    text = link("--create-library", "--allow-pointer-mismatch", *inputs)
    assert "OpBitcast %_ptr_CrossWorkgroup_float" in text


def test_a_built_in_is_no_unresolved_import_and_a_group_may_name_a_symbol():
    kernel = module(
        "kernel.spv",
        """OpEntryPoint Kernel %main "main" %id
        OpDecorate %id BuiltIn GlobalInvocationId
        OpDecorate %group LinkageAttributes "get" Import
        %group = OpDecorationGroup
        OpGroupDecorate %group %get\n"""
        + linkage("id", "Import"),
        """%input = OpTypePointer Input %uvec3
        %id = OpVariable %input Input
        %get = OpFunction %uint None %getter\nOpFunctionEnd"""
        + function("%main", "%got = OpFunctionCall %uint %get"),
        model=KERNEL,
    )
    assert "Linkage" not in link(kernel, library(model=KERNEL))


def test_lines_stay_with_their_own_input():
    def with_lines(file, name):
        head = f'%common = OpString "common.h"\n%own = OpString "{name}.c"\nOpSource GLSL 450\n'
        rest = "OpLine %common 1 1\n" + PRIVATE.format("%uint", "v") + "OpLine %own 2 1"
        return module(file, head, rest + function("%f"))

    text = link("--create-library", with_lines("x.spv", "x"), with_lines("y.spv", "y"))
    assert (text.count("OpString"), text.count("OpSource")) == (3, 1)
    assert len(re.findall(r"OpVariable .*\nOpNoLine\n", text)) == 2
    assert len(set(re.findall(r"OpLine (%\d+) 2 1\n%\d+ = OpFunction ", text))) == 2


def test_byte_order_and_buffer_addresses_need_not_agree():
    addressed = "OpCapability Shader\nOpCapability PhysicalStorageBufferAddresses\n"
    model = addressed + "OpMemoryModel PhysicalStorageBuffer64 GLSL450"
    inputs = [caller(env="spv1.5"), library(model=model, env="spv1.5")]
    expected = link(*inputs)
    assert "PhysicalStorageBuffer64" in expected
    data = inputs[0].read_bytes()
    put(inputs[0], b"".join(struct.pack(">I", *word) for word in struct.iter_unpack("<I", data)))
    assert link(*inputs) == expected


def test_inputs_and_the_output():
    expected = output_of("spvslim-link", caller("in/1.spv"), library("in/2.spv"), "-o", "-")
    listed = put("list", b"in/1.spv\r\nin/2.spv\r\n")
    assert output_of("spvslim-link", "in", "-o", "-") == expected
    assert output_of("spvslim-link", "@list", "-o", "-") == expected
    assert "would replace 'list'" in refusal("@list", "-o", listed)
    assert "would replace 'out.spv'" in refusal("in/1.spv", library("out.spv"))
    assert "no input is named" in refusal()
    assert "cannot read 'missing.spv'" in refusal("in", "missing.spv")
    assert "SPV_INTEL_function_variants" in refusal("--fnvar-targets", "targets.csv", "in")
    output_of("spvslim-link", "in/1.spv", "in/2.spv", "-o", "in/1.spv")
    assert Path("in/1.spv").read_bytes() == expected
