"""Modules that declare an extension newer than the grammar still go through a build."""

import json
import struct
from pathlib import Path

import pytest
from harness.programs import product, run, succeed
from harness.samples import put, shader

# The unknown opcodes are 65000, an operation with a result; 65001, a type; 65002, a terminator;
# and 65003, which has no result. Ids are numbers, since unknown words can name them no other way.
MODULE = """
OpCapability Shader
OpCapability !60000
OpExtension "SPV_EXT_tomorrow"
OpExtension "SPV_KHR_non_semantic_info"
%1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %2 "main" %3 %4
OpExecutionMode %2 OriginUpperLeft
%5 = OpString "secret.frag"
%6 = OpString "// the secret source"
OpName %3 "secret_input"
OpDecorate %3 Location 0
OpDecorate %4 Location 0
; annotation
%10 = OpTypeVoid
%11 = OpTypeFunction %10
%12 = OpTypeFloat 32
%13 = OpTypePointer Input %12
%14 = OpTypePointer Output %12
%15 = OpTypePointer Function %12
%16 = OpConstant %12 2
%17 = OpExtInst %10 %1 DebugSource %5 %6
%3 = OpVariable %13 Input
%4 = OpVariable %14 Output
; global
%2 = OpFunction %10 None %11
%20 = OpLabel
%21 = OpVariable %15 Function
%22 = OpLoad %12 %3
OpStore %21 %22
%23 = OpLoad %12 %21
%24 = OpFMul %12 %16 %16
%25 = OpFAdd %12 %23 %24
%26 = OpFAdd %12 %25 %25
OpStore %4 %26
OpReturn
OpFunctionEnd
%30 = OpFunction %10 None %11
%31 = OpLabel
OpUnreachable
OpFunctionEnd
"""
SUM = "%26 = OpFAdd %12 %25 %25"
OPERATION = (SUM, "OpUnknown(65000, 5) 12 26 25 25")
KINDS = {
    "only declared": [],
    "operation": [OPERATION],
    "mask": [("OpStore %4 %26", "OpUnknown(62, 5) 4 26 1073741824 24")],
    "decoration": [("OpDecorate %4 Location 0", "OpUnknown(71, 4) 4 60000 22")],
    "annotation": [OPERATION, ("; annotation", "OpUnknown(65003, 2) 26")],
    "type": [
        ("; global", "OpUnknown(65001, 3) 18 12\n%19 = OpTypePointer Function %18"),
        (SUM, "OpUnknown(65000, 4) 18 27 25\n%26 = OpFNegate %12 %27"),
    ],
    "terminator": [("OpReturn", "OpUnknown(65002, 2) 26")],
    "capability that it brings": [(SUM, "%26 = OpDPdxFine %12 %25")],
}


def assemble(folder, *edits):
    text = MODULE
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (folder / "in.spvasm").write_text(text)
    flags = ["--preserve-numeric-ids", "--target-env=vulkan1.1"]
    succeed(product("spvslim-as"), *flags, "in.spvasm", "-o", "in.spv", cwd=folder)
    return folder / "in.spv"


def optimize(module, *flags):
    flags = ["--target-env=vulkan1.1", "--validate-after-all", *flags]
    return run(product("spvslim"), *flags, module, "-o", module.with_name("out.spv"))


def text_of(module):
    return succeed(product("spvslim-dis"), "--raw-id", "--handle-unknown-opcodes", module).stdout


def unknown_lines(module):
    return [line.strip() for line in text_of(module).splitlines() if "OpUnknown" in line]


@pytest.mark.parametrize("kind", KINDS)
def test_it_ships_with_one_warning(kind, tmp_path):
    module, output = assemble(tmp_path, *KINDS[kind]), tmp_path / "out.spv"
    side = [f"--reflect={tmp_path}/out.json", f"--debug-out={tmp_path}/twin.spv"]
    result = optimize(module, "--ship", "--require-stripped", *side)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count(": warning: ") == 1
    assert "SPV_EXT_tomorrow" in result.stderr and "capability 60000" in result.stderr
    assert b"secret" not in output.read_bytes()
    assert unknown_lines(output) == unknown_lines(module)
    assert json.loads((tmp_path / "out.json").read_text())["entryPoints"]


@pytest.mark.parametrize("kind", ["only declared", "operation"])
def test_code_is_optimized_around_what_is_unknown(kind, tmp_path):
    assert optimize(assemble(tmp_path, *KINDS[kind]), "-O").returncode == 0
    text = text_of(tmp_path / "out.spv")
    assert " Function" not in text and "OpFMul" not in text and "OpUnreachable" not in text
    assert kind != "operation" or "%25 = OpFAdd" in text


MARKERS = ["OpNoLine", "OpLine %5 1 1\nOpNoLine", "%50 = OpExtInst %10 %1 DebugNoLine"]


@pytest.mark.parametrize("flag", ["-O", "--ship", "--strip-reflect"])
@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("rest", ["", "%51 = OpLabel\nOpKill"])
def test_line_markers_may_follow_an_unknown_terminator(flag, markers, rest, tmp_path):
    module = assemble(tmp_path, ("OpReturn", f"OpUnknown(65002, 2) 26\n{markers}\n{rest}"))
    result = optimize(module, flag)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count(": warning: ") == 1 and "no code is checked" in result.stderr
    assert unknown_lines(tmp_path / "out.spv") == unknown_lines(module)


def test_a_value_that_an_unknown_word_names_keeps_its_id(tmp_path):
    module = assemble(tmp_path, (SUM, "OpUnknown(65000, 5) 12 26 23 24"))
    assert optimize(module, "-O").returncode == 0
    text = text_of(tmp_path / "out.spv")
    assert "%23 = " in text and "%24 = " in text and "OpFAdd" not in text


SAMPLER = [
    ("; annotation", "OpDecorate %42 DescriptorSet 0\nOpDecorate %42 Binding 0"),
    ("; global", "%40 = OpTypeSampler\n%41 = OpTypePointer UniformConstant %40\n; global"),
    ("; global", "%42 = OpVariable %41 UniformConstant"),
]
USES = {
    "direct": [("%22 = OpLoad %12 %3", "OpUnknown(65000, 5) 12 22 3 42")],
    "callback": [
        ("%22 = OpLoad %12 %3", "OpUnknown(65000, 4) 12 22 30"),
        ("OpUnreachable", "%43 = OpLoad %12 %3\n%44 = OpLoad %40 %42\nOpReturn"),
    ],
}


@pytest.mark.parametrize("use", USES)
def test_what_an_unknown_operation_reaches_counts_as_used(use, tmp_path):
    module, reflection = assemble(tmp_path, *SAMPLER, *USES[use]), tmp_path / "out.json"
    result = optimize(module, "--remove-unused-interface-variables", f"--reflect={reflection}")
    assert result.returncode == 0, result.stderr
    assert '"main" %3 %4' in text_of(tmp_path / "out.spv")
    assert json.loads(reflection.read_text())["separate_samplers"][0]["statically_used_by"]


def test_an_unknown_decoration_leaves_the_code_alone(tmp_path):
    assert optimize(assemble(tmp_path, *KINDS["decoration"]), "-O").returncode == 0
    text = text_of(tmp_path / "out.spv")
    assert "OpFMul" in text and "OpUnreachable" not in text


@pytest.mark.parametrize("kind", ["only declared", "operation", "decoration", "type"])
def test_what_is_known_is_validated(kind, tmp_path):
    module = assemble(tmp_path, *KINDS[kind], ("OpFMul %12", "OpIMul %12"))
    result = optimize(module, "--ship")
    assert result.returncode == 1 and "OpIMul" in result.stderr


def test_a_literal_keeps_no_text_by_having_its_number(tmp_path):
    module = assemble(tmp_path, (SUM, "OpUnknown(65000, 7) 12 26 25 1 6 17"))
    result = optimize(module, "--ship", "--require-stripped")
    assert result.returncode == 0 and "%6, so it stays but is emptied" in result.stderr
    shipped = (tmp_path / "out.spv").read_bytes()
    assert b"secret" not in shipped and b"NonSemantic" not in shipped
    assert struct.pack("<7I", 7 << 16 | 65000, 12, 26, 25, 1, 6, 17) in shipped


def test_a_string_that_only_an_unknown_word_names_is_reported(tmp_path):
    edit = ('OpName %3 "secret_input"', '%7 = OpString "message"')
    module = assemble(tmp_path, edit, (SUM, "OpUnknown(65000, 5) 12 26 25 7"))
    assert "%7, so it stays as it is" in optimize(module, "--ship").stderr
    assert b"message" in (tmp_path / "out.spv").read_bytes()


def test_the_source_of_an_unknown_language_takes_its_file_name_along(tmp_path):
    module = assemble(tmp_path, ("OpName %3", "OpUnknown(3, 4) 99 1 5\nOpName %3"))
    assert optimize(module, "--ship", "--require-stripped").returncode == 0
    assert b"secret" not in (tmp_path / "out.spv").read_bytes()


@pytest.mark.parametrize("start", ["OpUnknown(65003, 5) 3 1", "OpUnknown(5632, 5) 3 60000"])
def test_text_in_an_unknown_annotation_is_reported(start, tmp_path):
    module = assemble(tmp_path, ("; annotation", f"{start} {int.from_bytes(b'name', 'little')} 0"))
    result = optimize(module, "--ship")
    assert result.returncode == 0 and "seems to hold text" in result.stderr


@pytest.mark.parametrize("target", ["30", "18"])
def test_an_unknown_decoration_keeps_its_target(target, tmp_path):
    constant = "%18 = OpConstant %12 3\n%19 = OpExtInst %10 %1 !250 %18"
    edits = [("; annotation", f"OpUnknown(71, 3) {target} 60000"), ("; global", constant)]
    module = assemble(tmp_path, *edits)
    assert optimize(module, "--ship").returncode == 0
    assert f"%{target} = " in text_of(tmp_path / "out.spv")
    assert unknown_lines(tmp_path / "out.spv") == unknown_lines(module)


@pytest.mark.parametrize("kind", ["only declared", "operation"])
def test_the_validator_names_the_extension(kind, tmp_path):
    result = run(product("spvslim-val"), assemble(tmp_path, *KINDS[kind]))
    assert result.returncode == 1 and "SPV_EXT_tomorrow is newer" in result.stderr


def test_the_validator_asks_for_no_older_extension(tmp_path):
    module = assemble(tmp_path, ("!60000", "ShaderClockKHR"))
    result = run(product("spvslim-val"), module)
    assert result.returncode == 1 and "SPV_EXT_tomorrow" in result.stderr
    assert "SPV_KHR_shader_clock" not in result.stderr
    assert optimize(module, "--ship").returncode == 0


def test_an_unknown_opcode_that_nothing_announces_is_damage(tmp_path):
    edits = [("OpCapability !60000", ""), ('OpExtension "SPV_EXT_tomorrow"', ""), OPERATION]
    result = optimize(assemble(tmp_path, *edits), "--ship")
    assert result.returncode == 1 and "opcode 65000 is unknown" in result.stderr


PRODUCER = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %read %declared %unknown
OpDecorate %read Location 0
OpDecorate %declared Location 1
OpDecorate %unknown Location 2
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%output = OpTypePointer Output %float
%one = OpConstant %float 1
%read = OpVariable %output Output
%declared = OpVariable %output Output
%unknown = OpVariable %output Output
%main = OpFunction %void None %action
%top = OpLabel
OpStore %read %one
OpStore %declared %one
OpStore %unknown %one
OpReturn
OpFunctionEnd
"""
SECOND_INPUT = [
    ('"main" %3', '"main" %8 %3'),
    ("OpDecorate %3", "OpDecorate %8 Location 1\nOpDecorate %3"),
    ("%3 = ", "%8 = OpVariable %13 Input\n%3 = "),
]
STORES_LEFT = {"only declared": 1, "capability that it brings": 1, "operation": 2, "mask": 2}


@pytest.mark.parametrize("flag", ["--verify", "--skip-validation"])
@pytest.mark.parametrize("kind", KINDS)
def test_as_the_next_stage_it_removes_what_is_safe(kind, flag, tmp_path):
    following = assemble(tmp_path, *SECOND_INPUT, *KINDS[kind])
    producer = put(tmp_path / "vertex.spv", shader(PRODUCER, "vulkan1.1"))
    result = optimize(producer, f"--next-stage={following}", flag)
    assert result.returncode == 0, result.stderr
    assert text_of(tmp_path / "out.spv").count("OpStore") == STORES_LEFT.get(kind, 3)
    if flag == "--verify":
        assert result.stderr.count(": warning: ") == 1
        assert "in.spv: warning: the module is newer" in result.stderr


def test_what_is_known_of_the_next_stage_is_validated(tmp_path):
    following = assemble(tmp_path, OPERATION, ("OpFMul %12", "OpIMul %12"))
    producer = put(tmp_path / "vertex.spv", shader(PRODUCER, "vulkan1.1"))
    result = optimize(producer, f"--next-stage={following}")
    assert result.returncode == 1 and "OpIMul" in result.stderr


def test_a_type_that_two_unknown_instructions_may_define_is_written_as_it_was_read():
    header = [0x07230203, 0x10000, 0, 9, 0]
    unknown = [3 << 16 | 65001, 3, 3]
    null_of_that_type = [3 << 16 | 46, 3, 4]
    words = header + unknown + null_of_that_type + unknown
    put("a.spv", struct.pack(f"<{len(words)}I", *words))
    succeed(product("spvslim"), "--skip-validation", "a.spv", "-o", "b.spv")
    assert Path("b.spv").read_bytes() == Path("a.spv").read_bytes()
