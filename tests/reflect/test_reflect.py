"""--reflect keeps the promises of its format, and tells what the passes left of the interface."""

import json

import jsonschema
import pytest
from harness.corpus import MODULES
from harness.programs import ROOT, product, succeed

FOLDER = ROOT / "tests" / "reflect"
SAMPLE = (FOLDER / "sample.spvasm").read_bytes()
SCHEMA = jsonschema.Draft202012Validator(
    json.loads((ROOT / "docs" / "reflection.schema.json").read_text())
)


def describe(module, output, *flags):
    succeed(product("spvslim"), *flags, f"--reflect={output}", module)
    description = json.loads(output.read_bytes().decode())
    SCHEMA.validate(description)
    return description


@pytest.fixture
def reflect(tmp_path):
    def reflect(*flags, edits=()):
        source, module = SAMPLE, tmp_path / "a.spv"
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "a.spvasm").write_bytes(source)
        succeed(
            product("spvslim-as"), "--preserve-numeric-ids", tmp_path / "a.spvasm", "-o", module
        )
        return describe(module, tmp_path / "a.json", *flags)

    return reflect


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects(item)


def narrowed(value, model):
    """The value without the keys that the model lacks."""
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: narrowed(value[key], model[key]) for key in value if key in model}
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return list(map(narrowed, value, model))
    return value


def survival(description):
    return {item["name"]: item["survives"] for item in objects(description) if "survives" in item}


def test_all_that_version_1_said_is_still_said(reflect):
    stored = json.loads((FOLDER / "sample.v1.json").read_text())
    SCHEMA.validate(stored)
    assert narrowed(reflect(), stored) == stored


def test_the_schema_rejects_a_resource_that_lacks_a_key(reflect):
    description = reflect()
    del description["ubos"][0]["survives"]
    assert not SCHEMA.is_valid(description)


def test_the_description_is_of_the_input(reflect):
    assert reflect("--strip-debug", "--strip-nonsemantic", "--compact-ids") == reflect()


def test_what_a_pass_removes_does_not_survive(reflect):
    survives = survival(reflect("--eliminate-dead-code-aggressive", "--compact-ids"))
    assert [survives[name] for name in ("Scene", "visible", "color", "lanes")] == [True] * 4
    assert [survives[name] for name in ("shadows", "atlas", "push", "bias")] == [False] * 4


def test_what_is_preserved_survives(reflect):
    flags = ["--preserve-bindings", "--preserve-spec-constants", "--eliminate-dead-code-aggressive"]
    survives = survival(reflect(*flags))
    assert [survives[name] for name in ("shadows", "atlas", "bias")] == [True] * 3


def test_sparse_ids_keep_their_numbers(reflect):
    description = reflect(edits=[(b"%Scene", b"%3000000"), (b"%more_lanes", b"%3000001")])
    assert description["ubos"][0]["type"] == "_3000000"
    assert description["types"]["_3000000"]["members"][1]["array"] == [2, 3000001]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (rb"a\"b\\c", 'a"b\\c'),
        (b"\x1b[2J\n\t\x7f\xc2\x9b", "\x1b[2J\n\t\x7f\x9b"),
        ("név🎨".encode(), "név🎨"),
        (b"a\xffb\xe2\x82", "a\ufffdb\ufffd\ufffd"),
    ],
    ids=["quotes", "controls", "unicode", "invalid"],
)
def test_any_name_gives_valid_and_harmless_json(reflect, tmp_path, written, read):
    description = reflect(edits=[(b'"atlas"', b'"' + written + b'"')])
    assert description["images"][0]["name"] == read
    assert (tmp_path / "a.json").read_bytes().decode().replace("\n", "").isprintable()


def test_glsl_buffers_go_by_their_blocks(reflect):
    description = reflect(edits=[(b"HLSL 600", b"GLSL 460")])
    assert [ssbo["name"] for ssbo in description["ssbos"]] == ["visible_count", "List"]


def test_the_built_in_overrides_the_workgroup_size(reflect):
    decoration = b"OpDecorate %size BuiltIn WorkgroupSize\n"
    size = b"%uvec3 = OpTypeVector %uint 3\n%size = OpSpecConstantComposite %uvec3 "
    edits = [
        (b"OpDecorate %lanes", decoration + b"OpDecorate %lanes"),
        (b"%pair = ", size + b"%uint_2 %lanes %more_lanes\n%pair = "),
    ]
    fragment, compute = reflect(edits=edits)["entryPoints"]
    assert "workgroup_size" not in fragment
    assert compute["workgroup_size"] == [2, 7, 0]
    assert compute["workgroup_size_is_fixed"] == [True, False, False]
    assert compute["workgroup_size_is_spec_constant_id"] == [False, True, False]
    assert compute["default_workgroup_size"] == [2, 8, 9]


def test_a_workgroup_size_that_is_computed_is_not_fixed(reflect):
    compute = reflect(edits=[(b"LocalSizeId %lanes", b"LocalSizeId %more_lanes")])["entryPoints"][1]
    assert compute["workgroup_size"] == [0, 2, 1]
    assert compute["workgroup_size_is_fixed"] == [False, True, True]
    assert compute["default_workgroup_size"] == [9, 2, 1]


def descriptors(description):
    return {
        (item["set"], item["binding"]): (
            item["descriptor_type"].removeprefix("VK_DESCRIPTOR_TYPE_"),
            item["descriptor_count"],
        )
        for item in objects(description)
        if "descriptor_type" in item
    }


def test_each_resource_has_its_descriptor_type(reflect):
    assert descriptors(reflect()) == {
        (0, 0): ("UNIFORM_BUFFER", 1),
        (0, 1): ("STORAGE_BUFFER", 1),
        (0, 2): ("STORAGE_BUFFER", 1),
        (1, 0): ("COMBINED_IMAGE_SAMPLER", 0),
        (1, 1): ("STORAGE_IMAGE", 1),
        (1, 2): ("UNIFORM_TEXEL_BUFFER", 1),
        (1, 3): ("SAMPLER", 1),
        (1, 4): ("INPUT_ATTACHMENT", 1),
        (1, 5): ("ACCELERATION_STRUCTURE_KHR", 1),
    }


def test_a_sampler_buffer_is_a_texel_buffer(reflect):
    edits = [
        (b"%float 2D 1 1 0 1", b"%float Buffer 1 0 0 1"),
        (b"OpTypeRuntimeArray %Shadow", b"OpTypeArray %Shadow %more_lanes"),
    ]
    description = reflect("--skip-validation", edits=edits)  # SPIR-V 1.6 has no samplerBuffer
    assert descriptors(description)[1, 0] == ("UNIFORM_TEXEL_BUFFER", 9)


def test_tile_attachments_are_listed(reflect):
    edits = [
        (b"OpCapability Int64", b"OpCapability Int64 OpCapability TileShadingQCOM"),
        (b"OpMemoryModel", b'OpExtension "SPV_QCOM_tile_shading" OpMemoryModel'),
        (b"%uint 3D", b"%uint 2D"),
        (b"UniformConstant %Atlas", b"TileAttachmentQCOM %Atlas"),
        (b"%to_Atlas UniformConstant", b"%to_Atlas TileAttachmentQCOM"),
    ]
    [atlas] = reflect(edits=edits)["tile_attachments"]
    assert (atlas["binding"], atlas["descriptor_type"]) == (1, "VK_DESCRIPTOR_TYPE_STORAGE_IMAGE")


def test_to_list_a_resource_is_to_use_it_statically(reflect):
    [scene] = reflect(edits=[(b'"cull" %visible', b'"cull" %scene %visible')])["ubos"]
    assert (scene["used_by"], scene["statically_used_by"]) == ([0], [0, 1])


@pytest.mark.parametrize(
    ("operation", "length"),
    [
        ("ISub", 6),
        ("IMul", 16),
        ("BitwiseOr", 10),
        ("BitwiseXor", 10),
        ("UDiv", 4),
        ("SDiv", 4),
        ("ShiftLeftLogical", 32),
        ("ShiftRightArithmetic", 2),
    ],
)
def test_a_size_follows_the_defaults(reflect, operation, length):
    """%lanes is 8 by default, and sizes an array at offset 64 with a stride of 32."""
    description = reflect(edits=[(b"IAdd %lanes %uint_1", f"{operation} %lanes %uint_2".encode())])
    assert description["ubos"][0]["block_size"] == 64 + 32 * length


CHOICE = b"""%large = OpSpecConstantOp %bool UGreaterThan %lanes %uint_2
%more_lanes = OpSpecConstantOp %uint Select %large %lanes %uint_2"""
LANES = b"""%uvec2 = OpTypeVector %uint 2
%both = OpSpecConstantComposite %uvec2 %uint_1 %lanes
%set = OpSpecConstantOp %uvec2 CompositeInsert %uint_2 %both 0
%swapped = OpSpecConstantOp %uvec2 VectorShuffle %both %set 3 2
%product = OpSpecConstantOp %uvec2 IMul %set %swapped
%more_lanes = OpSpecConstantOp %uint CompositeExtract %product 1"""
NEGATIVE = b"""%less = OpSpecConstantOp %uint SNegate %lanes
%halved = OpSpecConstantOp %uint SDiv %less %uint_2
%more_lanes = OpSpecConstantOp %uint ISub %uint_1 %halved"""
MORE_LANES = b"%more_lanes = OpSpecConstantOp %uint IAdd %lanes %uint_1"


@pytest.mark.parametrize(
    ("code", "length"), [(CHOICE, 8), (LANES, 16), (NEGATIVE, 5)], ids=["choice", "lanes", "sign"]
)
def test_a_size_may_take_several_steps(reflect, code, length):
    assert reflect(edits=[(MORE_LANES, code)])["ubos"][0]["block_size"] == 64 + 32 * length


def test_a_size_that_is_undefined_is_left_out(reflect):
    code = b"%wide = OpConstant %uint 32\n" + MORE_LANES
    edits = [(MORE_LANES, code), (b"IAdd %lanes %uint_1", b"ShiftLeftLogical %lanes %wide")]
    assert "block_size" not in reflect(edits=edits)["ubos"][0]


def test_a_type_that_holds_itself_is_described_without_validation(reflect):
    edits = [(b"OpTypeArray %float", b"OpTypeArray %pairs"), (b"Array %Shadow", b"Array %Shadows")]
    assert reflect("--skip-validation", edits=edits)["plain_uniforms"][0]["type"] == "void"


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_the_corpus_fits_the_schema_and_names_only_listed_types(module, tmp_path):
    description = describe(module.path, tmp_path / "a.json", f"--target-env={module.env}")
    named = {item["type"] for item in objects(description) if "type" in item}
    assert {name for name in named if name.startswith("_")} <= set(description["types"])
