"""--next-stage removes what the next shader never reads, and only that."""

import functools
import json
import re
from pathlib import Path

import pytest
from harness.programs import reference, succeed
from harness.samples import call, output_of, refusal_of

PREAMBLE = "#version 460\n#define AT(n) layout(location = n)\n"
EXTENSIONS = {
    "perprimitiveEXT": "GL_EXT_mesh_shader",
    "pervertexEXT": "GL_EXT_fragment_shader_barycentric",
    "passthrough": "GL_NV_geometry_shader_passthrough",
}
ENV = "--target-env=vulkan1.2"


@functools.cache
def compiled(name, source, *flags):
    needed = [f"#extension {e} : require\n" for word, e in EXTENSIONS.items() if word in source]
    Path(name).write_text("".join([PREAMBLE, *needed, source]))
    succeed(reference("glslangValidator"), "--target-env", "vulkan1.2", *flags, name, "-o", "c.spv")
    return Path("c.spv").read_bytes()


def compile_glsl(name, source, *flags):
    Path(f"{name}.spv").write_bytes(compiled(name, source, *flags))
    return f"{name}.spv"


def vertex(declarations, code, *flags):
    source = f"AT(0) in vec4 p; {declarations} void main() {{ gl_Position = p; {code} }}"
    return compile_glsl("a.vert", source, *flags)


def fragment(declarations, color):
    source = f"{declarations} AT(0) out vec4 color; void main() {{ color = vec4({color}); }}"
    return compile_glsl("b.frag", source)


class Trimmed:
    """The first stage after --next-stage, which has been verified and validated."""

    def __init__(self, first, second, *flags):
        checks = ("--verify", "--validate-after-all", ENV)
        result = call("spvslim", *checks, *flags, f"--next-stage={second}", first, "-o", "out.spv")
        self.messages = result.stderr.decode()
        assert result.returncode == 0, self.messages
        assert "same: " in self.messages
        assert "--next-stage changes" not in self.messages
        succeed(reference("spirv-val"), "--target-env", "vulkan1.2", "out.spv")
        self.text = output_of("spvslim-dis", "out.spv").decode()
        self.functions = set(re.findall(r"OpExtInst \S+ \S+ (Sin|Cos|Tan|Exp|Log)\b", self.text))
        output_of("spvslim", "--reflect=out.json", "out.spv")
        description = json.loads(Path("out.json").read_text())
        self.outputs = {item["variable_name"]: item for item in description.get("outputs", [])}
        self.members = {
            kind["name"]: [member["name"] for member in kind["members"]]
            for kind in description["types"].values()
        }


TWO_OUTPUTS = ("AT(0) out float a; AT(1) out float b;", "a = sin(p.x); b = cos(p.y);")


@pytest.mark.parametrize("debug", [(), ("-gVS",)], ids=["plain", "gVS"])
def test_an_output_goes_with_its_code(debug):
    trimmed = Trimmed(vertex(*TWO_OUTPUTS, *debug), fragment("AT(0) in float a;", "a"))
    assert (set(trimmed.outputs), trimmed.functions) == ({"a"}, {"Sin"})
    assert trimmed.members["gl_PerVertex"] == ["gl_Position"]


def test_an_output_that_the_next_stage_declares_stays_declared():
    trimmed = Trimmed(vertex(*TWO_OUTPUTS), fragment("AT(0) in float a; AT(1) in float b;", "a"))
    assert (set(trimmed.outputs), trimmed.functions) == ({"a", "b"}, {"Sin"})


def test_a_preserved_interface_stays_declared():
    trimmed = Trimmed(vertex(*TWO_OUTPUTS), fragment("", "1"), "--preserve-interface")
    assert (set(trimmed.outputs), trimmed.functions) == ({"a", "b"}, set())


def test_the_flag_may_stand_anywhere():
    first, second = vertex(*TWO_OUTPUTS), fragment("AT(0) in float a;", "a")
    flags = ["--ship", f"--next-stage={second}"]
    early, late = (output_of("spvslim", *f, first, "-o", "-") for f in (flags, flags[::-1]))
    assert early == late
    assert len(early) < len(output_of("spvslim", "--ship", first, "-o", "-"))


def test_an_output_that_is_read_back_becomes_private():
    first = vertex(TWO_OUTPUTS[0], "b = cos(p.y); a = sin(b);")
    trimmed = Trimmed(first, fragment("AT(0) in float a;", "a"))
    assert (set(trimmed.outputs), trimmed.functions) == ({"a"}, {"Sin", "Cos"})


def test_components_of_one_location_are_told_apart():
    places = "AT(0) {0} vec2 a; layout(location = 0, component = 2) {0} float b;"
    first = vertex(places.format("out"), "a = sin(p.xy); b = cos(p.y);")
    assert Trimmed(first, fragment(places.format("in"), "b")).functions == {"Cos"}


def test_unread_components_of_a_vector_are_not_computed():
    first = vertex("AT(0) out vec4 a;", "a = vec4(sin(p.x), cos(p.y), tan(p.z), exp(p.w));")
    assert Trimmed(first, fragment("AT(0) in vec4 a;", "a.zx, 0, 0")).functions == {"Sin", "Tan"}


def test_a_wide_vector_takes_two_locations():
    places = "AT(0) {0} dvec4 a; AT(2) {0} float b;"
    first = vertex(places.format("out"), "a.x = sin(p.x); a.w = cos(p.y); b = tan(p.z);")
    assert Trimmed(first, fragment(places.format("flat in"), "a.w")).functions == {"Cos"}


@pytest.mark.parametrize(
    ("written", "code", "read", "color", "kept"),
    [
        ("float a[4]", "a[1] = sin(p.x); a[3] = cos(p.y);", "float a[2]", "a[1]", {"array": [2]}),
        ("float a[2]", "a = float[](sin(p.x), cos(p.y));", "float a", "a", {"array": [1]}),
        ("vec4 a", "a = vec4(sin(p.x), 0, 0, cos(p.y));", "vec2 a", "a, a", {"type": "vec2"}),
    ],
)
def test_trailing_parts_go(written, code, read, color, kept):
    trimmed = Trimmed(vertex(f"AT(0) out {written};", code), fragment(f"AT(0) in {read};", color))
    assert trimmed.functions == {"Sin"}
    assert trimmed.outputs["a"].items() >= kept.items()


def test_a_dynamic_index_may_be_any():
    first = vertex("AT(0) out float a[2];", "a[0] = sin(p.x); a[1] = cos(p.y);")
    second = fragment("AT(0) in float a[2];", "a[int(gl_FragCoord.x) & 1]")
    assert Trimmed(first, second).functions == {"Sin", "Cos"}


def test_an_array_of_a_specialized_length_may_reach_any_location():
    size = "layout(constant_id = 0) const int N = 1;"
    second = fragment(f"{size} AT(0) in float a[N];", "a[N - 1]")
    assert Trimmed(vertex(*TWO_OUTPUTS), second).functions == {"Sin", "Cos"}


def test_the_members_of_a_block_are_told_apart():
    first = vertex("AT(0) out B { float x, y, z; };", "x = sin(p.x); y = cos(p.y); z = tan(p.z);")
    trimmed = Trimmed(first, fragment("AT(0) in B { float x, y; };", "y"))
    assert (trimmed.members["B"], trimmed.functions) == (["x", "y"], {"Cos"})


def test_interpolating_is_reading():
    second = fragment("AT(1) in float b;", "interpolateAtCentroid(b)")
    assert Trimmed(vertex(*TWO_OUTPUTS), second).functions == {"Cos"}


def test_a_fragment_shader_may_read_by_vertex():
    second = fragment("AT(0) pervertexEXT in float a[];", "a[1]")
    assert Trimmed(vertex(*TWO_OUTPUTS), second).functions == {"Sin"}


def test_transform_feedback_reads_too():
    declarations = "AT(0) out float a; layout(location = 1, xfb_offset = 0) out float b;"
    trimmed = Trimmed(vertex(declarations, TWO_OUTPUTS[1]), fragment("", "1"))
    assert (set(trimmed.outputs), trimmed.functions) == ({"b"}, {"Cos"})


BUILT_INS = ("", "gl_PointSize = sin(p.x); gl_ClipDistance[0] = cos(p.y);")
GEOMETRY = "layout(points) in; layout(points, max_vertices = 1) out;"


def test_the_rasterizer_reads_built_ins():
    assert Trimmed(vertex(*BUILT_INS), fragment("", "1")).functions == {"Sin", "Cos"}


def test_a_geometry_shader_reads_only_the_built_ins_that_it_names():
    code = "void main() { gl_Position = vec4(gl_in[0].gl_PointSize); EmitVertex(); }"
    trimmed = Trimmed(vertex(*BUILT_INS), compile_glsl("b.geom", GEOMETRY + code))
    assert trimmed.functions == {"Sin"}
    assert len(trimmed.members["gl_PerVertex"]) == 4


def test_a_passthrough_shader_reads_without_code():
    source = "layout(triangles) in; layout(location = 1, passthrough) in float b[]; void main() {}"
    passthrough = compile_glsl("b.geom", source)
    assert Trimmed(vertex(*TWO_OUTPUTS), passthrough).functions == {"Cos"}
    Trimmed(passthrough, fragment("AT(1) in float b;", "b"))


def test_an_output_of_another_stream_stays_for_transform_feedback():
    outputs = """AT(0) out float a;
        layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out int b;"""
    code = """void main() {
        a = sin(gl_in[0].gl_PointSize); EmitStreamVertex(0);
        b = int(cos(gl_in[0].gl_PointSize)); EmitStreamVertex(1);
    }"""
    trimmed = Trimmed(compile_glsl("a.geom", GEOMETRY + outputs + code), fragment("", "1"))
    assert (set(trimmed.outputs), trimmed.functions) == ({"b"}, {"Cos"})


def test_a_control_shader_keeps_what_it_reads_back():
    control = """layout(vertices = 3) out; AT(0) in float v[];
        AT(0) out float a[]; AT(1) out float b[]; AT(2) out float c[];
        AT(3) patch out float d; AT(4) patch out float e;
        void main() {
            b[gl_InvocationID] = cos(v[0]); c[gl_InvocationID] = tan(v[1]);
            barrier();
            a[gl_InvocationID] = b[0]; d = sin(v[2]); e = exp(v[2]);
            gl_TessLevelOuter[0] = log(v[0]);
        }"""
    evaluation = """layout(triangles) in; AT(0) in float a[]; AT(3) patch in float d;
        void main() { gl_Position = vec4(a[2] + d); }"""
    trimmed = Trimmed(compile_glsl("a.tesc", control), compile_glsl("b.tese", evaluation))
    assert (set(trimmed.outputs), trimmed.functions) == ({"a", "b", "d"}, {"Cos", "Sin", "Log"})


MESH = """layout(local_size_x = 1) in; layout(points, max_vertices = 2, max_primitives = 2) out;
    layout(push_constant) uniform P { float x; };
    AT(0) out B { float a, b; } v[]; AT(2) perprimitiveEXT out float c[];
    void main() {
        SetMeshOutputsEXT(1, 1);
        v[0].a = sin(x); v[0].b = cos(x); c[0] = tan(x);
        gl_MeshVerticesEXT[0].gl_Position = vec4(exp(x)); gl_PrimitivePointIndicesEXT[0] = 0;
    }"""


def test_the_outputs_of_a_mesh_shader_are_by_vertex():
    trimmed = Trimmed(compile_glsl("a.mesh", MESH), fragment("AT(0) in B { float a; };", "a"))
    assert (trimmed.members["B"], trimmed.functions) == (["a"], {"Sin", "Exp"})
    assert set(trimmed.outputs) == {"v"}
    assert "PrimitivePointIndicesEXT" in trimmed.text


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("AT(2) in float c;", "'c' at location 2, component 0, but no output is there"),
        ("AT(1) in vec2 c;", "'c' at location 1, component 1, but no output is there"),
        ("AT(1) flat in int c;", "32-bit signed integers, and the output 'b' holds 32-bit floats"),
        ("AT(1) perprimitiveEXT in float c;", "the output 'b' is PerPrimitiveEXT"),
    ],
)
def test_stages_that_do_not_match_are_refused(declaration, message):
    first, second = vertex(*TWO_OUTPUTS), fragment(declaration, "length(vec2(c))")
    assert message in refusal_of("spvslim", f"--next-stage={second}", first, "-o", "out.spv")
    assert not Path("out.spv").exists()


def test_an_unread_input_that_nothing_provides_gets_a_warning():
    trimmed = Trimmed(vertex(*TWO_OUTPUTS), fragment("AT(2) in float c;", "1"))
    assert "declares, and never reads, 'c' at location 2" in trimmed.messages


def test_what_is_no_next_stage_is_refused():
    first, second = vertex(*TWO_OUTPUTS), fragment("", "1")
    Path("broken.spv").write_bytes(Path(second).read_bytes()[:-4])

    def refusal(*arguments):
        return refusal_of("spvslim", *arguments)

    assert "cannot be the next stage" in refusal(f"--next-stage={first}", second, "-o", "out.spv")
    assert refusal("--next-stage=broken.spv", first, "-o", "out.spv").startswith("broken.spv")
    assert "absent.spv" in refusal("--next-stage=absent.spv", first, "-o", "out.spv")
    assert "would replace" in refusal(f"--next-stage={second}", first, "-o", second)


def test_one_module_may_hold_all_the_stages():
    geometry = compile_glsl(
        "b.geom", GEOMETRY + "AT(1) in float b[]; void main() { gl_Layer = int(b[0]); }"
    )
    stages = (vertex(*TWO_OUTPUTS), geometry, fragment("AT(0) in float a;", "a"))
    succeed(reference("spirv-link"), "--target-env", "vulkan1.2", *stages, "-o", "all.spv")
    command = ("spvslim", "--next-stage=all.spv", "all.spv", "-o", "out.spv")
    assert "--entry-point chooses among main:vert, main:geom, main:frag" in refusal_of(*command)
    assert "--next-entry-point chooses" in refusal_of(*command, "--entry-point=main:vert")
    for stage, function in (("frag", "Sin"), ("geom", "Cos")):
        flags = ("--entry-point=main:vert", f"--next-entry-point=main:{stage}")
        assert Trimmed("all.spv", "all.spv", *flags).functions == {function}


def test_live_inputs_are_what_dead_output_stores_takes():
    second = fragment("AT(0) in float a; AT(1) in float b;", "b")
    report = call("spvslim", "--live-inputs", second).stderr.decode()
    assert report == f"{second}: live inputs: 1,Position,PointSize,ClipDistance,CullDistance\n"
    flag = f"--eliminate-dead-output-stores={report.split()[-1]}"
    output_of("spvslim", flag, "-O", vertex(*TWO_OUTPUTS), "-o", "out.spv")
    assert re.findall(b"Sin|Cos", output_of("spvslim-dis", "out.spv")) == [b"Cos"]
