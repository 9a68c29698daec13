"""The descriptor passes say what they leave undone, and reflection follows what they split."""

import json

import pytest
from harness.programs import ROOT, recent_reference, reference, succeed
from harness.samples import call, output_of, shader

CASES = ROOT / "tests" / "cases" / "passes" / "descriptors"
SPLIT = "--descriptor-scalar-replacement"


def module(name, old="", new="", env="spv1.3"):
    source = (CASES / f"{name}.spvasm").read_text()
    assert old in source
    return shader(source.replace(old, new), env)


@pytest.mark.parametrize(
    ("flag", "name", "old", "new", "warning"),
    [
        (SPLIT, "dynamic_index", "", "", "'maps' is not split, because an index is not a constant"),
        (SPLIT, "scalars_array", "%maps %uint_2", "%maps %uint_3", "out of range"),
        (
            "--replace-desc-array-access-using-var-index",
            "dynamic_index",
            "%uint_3 = OpConstant",
            "%uint_3 = OpSpecConstant",
            "'maps' keeps a dynamic index, because its length is a specialization constant",
        ),
        (
            "--split-combined-image-sampler",
            "combined_samplers",
            "OpTypeArray %combined %uint_3",
            "OpTypeStruct %float %float %combined",
            "'by_pointer' stays combined",
        ),
    ],
)
def test_what_is_left_undone_gets_a_warning(flag, name, old, new, warning):
    env = "spv1.5" if name == "combined_samplers" else "spv1.3"
    result = call("spvslim", flag, "-o", "-", stdin=module(name, old, new, env))
    assert result.returncode == 0
    assert warning in result.stderr.decode()


@pytest.mark.parametrize(
    "argument", ["", "1", "1:", ":1", "-1:2", "0x1:2", "1:2:3", "0:4294967296"]
)
def test_sets_are_two_decimal_numbers(argument):
    result = call("spvslim", f"--switch-descriptorset={argument}", "-o", "-", stdin=shader())
    assert result.returncode != 0
    assert "FROM:TO" in result.stderr.decode()


def survives(tmp_path, binary, *flags):
    path = tmp_path / "reflection.json"
    output_of("spvslim", *flags, f"--reflect={path}", "-o", "-", stdin=binary)
    description = json.loads(path.read_text())
    return [item["survives"] for item in description.get("separate_images", [])]


def test_an_array_survives_in_any_of_its_elements(tmp_path):
    binary = module("scalars_array")
    assert survives(tmp_path, binary, SPLIT) == [True]
    assert survives(tmp_path, binary, SPLIT, "--switch-descriptorset=1:2") == [True]
    assert survives(tmp_path, binary, SPLIT, "--eliminate-dead-code-aggressive") == [False]


def test_an_array_does_not_survive_in_another_that_takes_its_binding(tmp_path):
    source = (CASES / "scalars_array.spvasm").read_text()
    source = source.replace(
        "%void = ", "OpDecorate %unused DescriptorSet 1\nOpDecorate %unused Binding 7\n%void = "
    ).replace("%main = ", "%unused = OpVariable %to_maps UniformConstant\n%main = ")
    assert survives(tmp_path, shader(source, "spv1.3"), SPLIT) == [True, False]


NESTED_ARRAYS = """#version 450
layout(set = 1, binding = 2) uniform sampler2D maps[2][3];
layout(set = 0, binding = 1) buffer Cell { vec4 value; } cells[2][2][4];
layout(set = 0, binding = 5) uniform texture2D unused[5][2];
layout(push_constant) uniform Choice { int i, j; };
layout(location = 0) out vec4 color;
void main() { color = texture(maps[i][j], vec2(0)) + cells[1][j][3].value; }
"""


def test_flattened_arrays_are_those_of_spirv_opt(tmp_path):
    def reflect(path):
        output_of("spvslim", path, "--reflect=reflection.json", "-o", "-")
        return json.loads((tmp_path / "reflection.json").read_text())

    (tmp_path / "nested.frag").write_text(NESTED_ARRAYS)
    succeed(reference("glslangValidator"), "-V", "nested.frag", "-o", "nested.spv")
    flatten = ("--legalize-multidim-array", "nested.spv", "-o")
    succeed(recent_reference("spirv-opt"), *flatten, "theirs.spv")
    output_of("spvslim", *flatten, "ours.spv")
    assert reflect("ours.spv")["textures"][0]["array"] == [6]
    assert reflect("ours.spv") == reflect("theirs.spv")
    assert call("spvslim", "--compare", "--verify=strict", "theirs.spv", "ours.spv").returncode == 0
