"""--verify on shaders whose invocations work together, or whose inputs are hard to find."""

import re

import pytest
from harness.corpus import recent_glslang
from harness.programs import product, run, succeed
from harness.samples import output_of

EXTENSIONS = [
    "KHR_shader_subgroup_arithmetic",
    "KHR_cooperative_matrix",
    "KHR_memory_scope_semantics",
    "EXT_shader_explicit_arithmetic_types",
    "EXT_bfloat16",
    "EXT_float_e4m3",
    "EXT_float_e5m2",
    "EXT_integer_dot_product",
    "NV_cooperative_matrix2",
    "EXT_buffer_reference",
    "EXT_terminate_invocation",
    "EXT_demote_to_helper_invocation",
]
PREAMBLE = "#version 460\n" + "".join(f"#extension GL_{name} : enable\n" for name in EXTENSIONS)
KERNEL = """
layout(local_size_x = SIZE) in;
layout(binding = 0) buffer Data { uint d[]; };
layout(binding = 1) buffer More { uint e[]; };
layout(binding = 2) restrict buffer Alone { uint alone[]; };
layout(binding = 3) restrict readonly buffer In { float x[]; };
layout(binding = 4) restrict buffer Out { float y[]; };
layout(push_constant) uniform Sizes { uint rows, columns, stride, batches; } p;
layout(constant_id = 3) const uint TILE = 1;
shared uint s[SIZE];
shared float tile[256];
#define t gl_LocalInvocationIndex
#define M(use) coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
#define ROWS gl_CooperativeMatrixLayoutRowMajor
#define COLUMNS gl_CooperativeMatrixLayoutColumnMajor
layout(buffer_reference) buffer Pair { vec2 both; };
float decode(const in Pair block, const in uint at[2], const in uint inside[2])
{
    return 3 * block.both[inside[1]];
}
float scale(const in uint row, const in uint column, const in float v) { return v * row + column; }
float larger(const in float a, const in float b) { return max(a, b); }
"""
FRAGMENT = """
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D albedo;
"""


def build(path, body, size):
    """A fragment shader if the size is 0."""
    source = path.with_suffix(".comp" if size else ".frag")
    head = KERNEL.replace("SIZE", str(size)) if size else FRAGMENT
    source.write_text(f"{PREAMBLE}{head}void main() {{\n{body}\n}}\n")
    succeed(recent_glslang(), "-g", "--target-env", "vulkan1.3", source, "-o", path)
    return path


def spvslim(*arguments):
    result = run(product("spvslim"), *arguments)
    return result.returncode, result.stderr


def both_ways(folder, text, size):
    """<<a|b>> in the text is a in the original, and b in the changed module."""
    return [
        build(folder / f"{side}.spv", re.sub(r"<<(.*?)\|(.*?)>>", rf"\{side}", text), size)
        for side in (1, 2)
    ]


SUM = "d[t] = subgroupAdd(t);"
SAMPLE = "vec4 texel = texture(albedo, uv);"
SLOPE = "<<float s = dFdx(uv.y);|>> if (uv.x > 0.5) {}; color = vec4(<<s|dFdx(uv.y)>>);"
FAULTS = {
    "a sum in each arm": (
        f"if (t % 2 == 1) {{ e[t] = 1; <<}} {SUM}|{SUM} }} else {SUM}>>",
        8,
        "binding 0 offset 0 is 12 instead of 28 in invocation 0",
    ),
    "meeting only at the continue target": (
        f"for (uint i = 0; i < 2; i++) {{ {SUM} if (t % 2 == 1) {{ e[t] = i; <<|continue;>> }} }}",
        8,
        "is undefined instead of 28",
    ),
    "a lost barrier": (
        "s[t] = t; <<barrier();|>> d[t] = s[63 - t]; <<|barrier();>>",
        64,
        "only the changed module has a data race in OpLoad",
    ),
    "a write after another's read": (
        "s[t] = t; barrier(); d[t] = s[7 - t]; <<barrier(); s[t] = 9;|s[t] = 9; barrier();>>",
        8,
        "only the changed module has a data race in OpStore",
    ),
    "a subgroup's barrier for a workgroup": (
        "s[t] = t; <<barrier();|>> subgroupBarrier(); d[t] = s[63 - t];",
        64,
        "has a data race",
    ),
    "a barrier in a branch": (
        "s[t] = t; <<barrier();|if (t < 4) barrier();>> d[t] = s[t];",
        8,
        "may leave out part of the workgroup in OpControlBarrier",
    ),
    "a barrier after a continue": (
        "for (uint i = 0; i < 2; i++) { barrier(); if (t == 1) { d[0] = i; <<|continue;>> } }",
        8,
        "may leave out part of the workgroup",
    ),
    "work behind a count of the whole workgroup": (
        "if (t == 0) s[0] = 0; barrier(); atomicAdd(s[0], t % 2); barrier();"
        "if (s[0] == 16) d[t] = <<1|2>>;",
        32,
        "is 2 instead of 1",
    ),
    "bindings that alias": (
        "uint first = d[0]; e[0] = first + 1; e[1] = <<d[0]|first>>;",
        1,
        "with one buffer at all bindings that may alias",
    ),
    "sizes that must agree": (
        "if (p.rows < 64 || p.columns % 96 != 0 || p.columns == 0) return;"
        "if (p.stride != p.columns + 32 || p.batches * 7 != p.rows) return; d[0] = <<1|2>>;",
        1,
        "push:8=",
    ),
    "a remainder that the default tile never leaves": (
        "uint first = TILE * gl_WorkGroupID.x;"
        "if (first + TILE <= p.rows) d[0] = 1; else if (first < p.rows) d[0] = <<2|3>>;",
        1,
        "spec:3=",
    ),
    "a rare case": ("switch (d[0]) { case 90210: e[0] = <<1|2>>; }", 1, "binding:0:0"),
    "a factor from the wrong place": (
        "M(A) a; M(B) b; coopMatLoad(a, x, 0, 8, ROWS); coopMatLoad(b, x, <<64|72>>, 8, ROWS);"
        "coopMatStore(coopMatMulAdd(a, b, M(Accumulator)(0)), y, 0, 8, ROWS);",
        32,
        "binding 4",
    ),
    "poison in a logical operation": (
        "bool fits = p.rows < 32, odd = (p.columns >> p.rows) % 2 == 1;"
        "d[0] = uint(<<fits ? odd : false|fits && odd>>);",
        1,
        "is undefined instead of 0",
    ),
    "a sample in a branch": (
        f"color = vec4(0); <<{SAMPLE} if (uv.x > 0.5) {{|if (uv.x > 0.5) {{ {SAMPLE}>>"
        "color = texel; }",
        0,
        "is undefined instead of",
    ),
    "a derivative after a kill": (
        SLOPE.format("terminateInvocation"),
        0,
        "is undefined instead of",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_and_the_original_is_verified(name, tmp_path):
    text, size, detail = FAULTS[name]
    original, changed = both_ways(tmp_path, text, size)
    status, said = spvslim("--compare", original, changed)
    assert (status, ": different: " in said, detail in said) == (1, True, True), said
    assert spvslim("--compare", original, changed) == (status, said)
    status, said = spvslim("--ship", "--verify=strict", original, "-o", tmp_path / "out.spv")
    assert status == 0, said


ALLOWED = {
    "a restricted binding": (
        "uint first = d[0]; alone[0] = first + 1; alone[1] = <<d[0]|first>>;",
        1,
    ),
    "more convergence": (
        f"for (uint i = 0; i < 2; i++) {{ {SUM} if (t % 2 == 1) {{ e[t] = i; <<continue;|>> }} }}",
        8,
    ),
    "an inverted branch around atomics": (
        "<<if (t % 2 == 0) e[t] = atomicAdd(d[0], 1); else|if (t % 2 != 0)>>"
        " e[t] = atomicAdd(d[0], 2); <<|else e[t] = atomicAdd(d[0], 1);>>",
        8,
    ),
    "a store of what was there": (
        "s[t] = t; barrier(); <<s[t] = s[t];|>> barrier(); d[t] = s[7 - t];",
        8,
    ),
    "a derivative after a demotion": (SLOPE.format("demote"), 0),
    "writes that raced already": ("d[0] = t; e[t] = <<2 * t|t + t>>;", 8),
    "the last subgroup operation removed": ("<<uint unused = subgroupAdd(t);|>> d[t] = t;", 64),
    "a slower way to the same end": (
        "uint v = 0; for (uint i = 0; i < 900; i++) v += <<i|" + "+".join(["i - i"] * 60) + "+ i>>;"
        "d[0] = v;",
        1,
    ),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_a_legal_change_is_the_same(name, tmp_path):
    status, said = spvslim("--compare", "--verify=strict", *both_ways(tmp_path, *ALLOWED[name]))
    assert status == 0, said


def each_element(matrix, expression):
    """The matrix is stored, and then read by rows and columns; or it is computed without one."""
    return (
        "M(Accumulator) m; uint r, c;"
        "tensorLayoutNV<2, gl_CooperativeMatrixClampModeConstantNV> l ="
        "createTensorLayoutNV(2, gl_CooperativeMatrixClampModeConstantNV);"
        f"{matrix} coopMatStore(m, tile, 0, 8, ROWS); barrier();"
        "for (uint i = t; i < 64; i += 32) { r = i / 8; c = i % 8;"
        f"y[i] = <<{expression}|tile[i]>>; }}"
    )


LOADED = "M(Accumulator) n; coopMatLoad(n, x, 0, 8, ROWS);"
WHOLE_NUMBERS = "for (uint i = t; i < 128; i += 32) tile[128 + i] = i % 11; barrier();"
# The original spells out what the changed module gets from the instruction.
RESULTS = {
    "columns": each_element("coopMatLoad(m, x, 4, 12, COLUMNS);", "x[4 + 12 * c + r]"),
    "product": each_element(
        WHOLE_NUMBERS + "M(A) a; M(B) b; coopMatLoad(a, tile, 128, 8, ROWS);"
        "coopMatLoad(b, tile, 192, 8, ROWS); m = coopMatMulAdd(a, b, M(Accumulator)(5));",
        "5 + " + "+".join(f"tile[128 + 8 * r + {k}] * tile[192 + 8 * {k} + c]" for k in range(8)),
    ),
    "each element": each_element(LOADED + "coopMatPerElementNV(m, n, scale);", "scale(r, c, x[i])"),
    "reduction": each_element(
        LOADED + "coopMatReduceNV(m, n, gl_CooperativeMatrixReduceRowNV, larger);",
        "max(" * 7 + "x[8 * r], " + "), ".join(f"x[8 * r + {k}]" for k in range(1, 8)) + ")",
    ),
    "slice past the edge": each_element(
        "l = setTensorLayoutDimensionNV(l, 7, 20);"
        "coopMatLoadTensorNV(m, x, 0, sliceTensorLayoutNV(l, 2, 8, 3, 8));",
        "r + 2 < 7 ? x[20 * (r + 2) + c + 3] : 0",
    ),
    "transposing view": each_element(
        "l = setTensorLayoutDimensionNV(l, 8, 8);"
        "coopMatLoadTensorNV(m, x, 0, l, createTensorViewNV(2, false, 1, 0));",
        "x[8 * c + r]",
    ),
    "decoder": each_element(
        "l = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(l, 1, 2), 8, 8);"
        "coopMatLoadTensorNV(m, x, 0, l, decode);",
        "3 * x[i]",
    ),
    "tensor store": "M(Accumulator) m; coopMatLoad(m, x, 0, 8, ROWS);"
    "tensorLayoutNV<2> l = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 16);"
    "<<coopMatStore(m, y, 2, 16, ROWS)|"
    "coopMatStoreTensorNV(m, y, 0, sliceTensorLayoutNV(l, 0, 8, 2, 8))>>;",
    "bfloat16": "float v = 257; v += 2 * (t % 2);"
    "y[t] = <<t % 2 == 0 ? 256 : 260|float(bfloat16_t(v))>>;",
    "E4M3": "float v = 17; v += 2 * (t % 2);y[t] = <<t % 2 == 0 ? 16 : 20|float(floate4m3_t(v))>>;",
    "E5M2": "float v = 9; v += 2 * (t % 2);y[t] = <<t % 2 == 0 ? 8 : 12|float(floate5m2_t(v))>>;",
    "saturated float": "float v = 1000; floate4m3_t f; saturatedConvertEXT(f, v);"
    "y[t] = <<448|float(f)>>;",
    "saturated dot": "int a = 0x7F7F7F7F, most = 0x7FFFFF00; uint b = 0xFF;"
    "if (t == 1) a = 0x80808080;"
    "d[t] = <<t == 1 ? most - 512 * 127 : 0x7FFFFFFF|dotPacked4x8AccSatEXT(a, 0x7F7F7F7F, most)>>;"
    "e[t] = <<0xFFFFFFFFu|dotPacked4x8AccSatEXT(b, b, 0xFFFFFF00u)>>;",
}


@pytest.mark.parametrize("name", RESULTS)
def test_an_extension_gives_the_specified_result(name, tmp_path):
    modules = both_ways(tmp_path, RESULTS[name], 32)
    for pair in (modules, reversed(modules)):
        status, said = spvslim("--compare", "--verify=strict", *pair)
        assert status == 0, said


SCRAMBLED = "if (bitfieldReverse(p.columns * 2654435761u) == 0x3C2B7AA4u + e[2] * 0) {"
KEY = pow(2654435761, -1, 2**32) * int(f"{0x3C2B7AA4:032b}"[::-1], 2) % 2**32
LOCKED = f"d[9] = 1;\n{SCRAMBLED}\nfor (uint i = 0; i < p.rows % 4; i++) d[i] = <<1|2>>; }}"


def test_an_unreached_module_is_inconclusive_at_its_source_line(tmp_path):
    original, _ = both_ways(tmp_path, LOCKED, 1)
    line = original.with_suffix(".comp").read_text().splitlines().index(SCRAMBLED) + 1
    status, said = spvslim("--ship", "--verify=strict", original, "-o", tmp_path / "out.spv")
    assert (status, (tmp_path / "out.spv").exists()) == (1, False)
    assert re.search(r"inconclusive: .* reached only \d+ of \d+ blocks .* no input takes", said)
    assert f"1.comp:{line}" in said
    assert SCRAMBLED in said


def test_a_value_from_the_user_opens_the_way(tmp_path):
    modules = both_ways(tmp_path, LOCKED, 1)
    assert "warning: inconclusive" in spvslim("--compare", *modules)[1]
    given = f"spec:3=4,WorkgroupId:1=2,binding:0:1=0x10,location:0:1=0.5,push:4={KEY}"
    status, said = spvslim("--compare", f"--verify-input={given}", *modules)
    assert (status, "is 2 instead of 1" in said) == (1, True), said
    reported = re.search(r" with (\S+): ", said)[1]
    assert set(reported.split(",")) == set(given.replace("0x10", "16").split(","))


@pytest.mark.parametrize(
    "text", ["", "push:4", "push:4=", "push:x=1", "spec=1", "binding:0=1", "Nothing=1", "push=1,"]
)
def test_a_malformed_value_is_refused(text, tmp_path):
    module = tmp_path / "empty.spv"
    module.write_bytes(output_of("spvslim-as", "-", "-o", "-", stdin=b"OpCapability Shader"))
    status, said = spvslim("--compare", f"--verify-input={text}", module, module)
    assert (status, "--verify-input" in said, "INPUT=NUMBER" in said) == (1, True, True), said
