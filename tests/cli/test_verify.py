"""--compare must pass what an optimizer may do and catch what it may not; and so must --verify."""

import struct

import pytest
from harness.programs import product, run
from harness.samples import output_of

# A test gives the code of main. Some of the declarations can be replaced.
TEMPLATE = """\
OpCapability Shader
OpCapability Int64
OpCapability Float16
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out %data %texture %huge
OpExecutionMode %main OriginUpperLeft
OpDecorate %in Location 1
OpDecorate %out Location 0
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 2
OpDecorate %texture DescriptorSet 0
OpDecorate %texture Binding 3
OpDecorate %option SpecId 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%u0 = OpConstant %uint 0
%u1 = OpConstant %uint 1
%rare = OpConstant %uint 777
%billion = OpConstant %uint 1000000000
%zero = OpConstant %float 0
%one = OpConstant %float 1
%true = OpConstantTrue %bool
%option = OpSpecConstant %uint 1
%unknown = OpUndef %float
%maybe = OpUndef %bool
%Data = OpTypeStruct %uint %uint
%Huge = OpTypeArray %float %billion
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%p_in = OpTypePointer Input %float
%p_out = OpTypePointer Output %float
%p_Data = OpTypePointer StorageBuffer %Data
%p_uint = OpTypePointer StorageBuffer %uint
%p_sampled = OpTypePointer UniformConstant %sampled
%p_Huge = OpTypePointer Private %Huge
%p_own = OpTypePointer Private %float
%in = OpVariable %p_in Input
%out = OpVariable %p_out Output
%data = OpVariable %p_Data StorageBuffer
%texture = OpVariable %p_sampled UniformConstant
%huge = OpVariable %p_Huge Private
%main = OpFunction %void None %fn
%entry = OpLabel
%x = OpLoad %float %in
%cell = OpAccessChain %p_uint %data %u1
%n = OpLoad %uint %cell
CODE
OpReturn
OpFunctionEnd
"""

COPY = "OpStore %out %x"
FOREVER = (
    "OpBranch %loop; %loop = OpLabel; OpLoopMerge %end %loop None;"
    "OpBranchConditional %true %loop %end; %end = OpLabel"
)
SAMPLE = (
    "%t = OpLoad %sampled %texture; %uv = OpCompositeConstruct %vec2 %x {};"
    "%c = OpImageSampleImplicitLod %vec4 %t %uv; %r = OpCompositeExtract %float %c 0;"
    "OpStore %out %r"
)
FAR = (
    "%i = OpIAdd %uint %n %rare; %p = OpAccessChain %p_own %huge %i; OpStore %p {};"
    "%r = OpLoad %float %p; OpStore %out %r"
)
BARRIER = "OpStore %cell {}; OpMemoryBarrier %u1 %u0; OpStore %cell %u0"


def out(operation):
    return f"%r = {operation}; OpStore %out %r"


def when(condition, code):
    end = "" if "OpKill" in code else "OpBranch %after"
    return (
        f"%if = {condition}; OpSelectionMerge %after None; OpBranchConditional %if %then %after;"
        f"%then = OpLabel; {code}; {end}; %after = OpLabel"
    )


def assemble(path, code, *edits):
    text = TEMPLATE.replace("CODE", code.replace(";", "\n"))
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    path.write_bytes(output_of("spvslim-as", "-", "-o", "-", stdin=text.encode()))
    return path


def spvslim(*arguments):
    result = run(product("spvslim"), *arguments)
    return result.returncode, result.stderr


@pytest.fixture
def compare(tmp_path):
    def compare(original, changed, *edits, flags=()):
        first = assemble(tmp_path / "a.spv", original)
        return spvslim("--compare", *flags, first, assemble(tmp_path / "b.spv", changed, *edits))

    return compare


ALLOWED = {
    "overwritten output": ("OpStore %out %one;" + COPY, COPY),
    "overwritten buffer": ("OpStore %cell %u1; OpStore %cell %u0", "OpStore %cell %u0"),
    "store of what was there": ("OpStore %cell %n", ""),
    "order of stores": (COPY + "; OpStore %cell %u0", "OpStore %cell %u0;" + COPY),
    "undefined made defined": ("OpStore %out %unknown", COPY),
    "undefined store dropped": ("OpStore %out %unknown", ""),
    "x times 1": (out("OpFMul %float %x %one"), COPY),
    "another NaN": (
        out("OpFDiv %float %zero %zero"),
        "%q = OpFDiv %float %zero %zero;" + out("OpFNegate %float %q"),
    ),
    "outside the domain": (out("OpExtInst %float %glsl Log %zero"), COPY),
    "output before a discard": (
        when("OpIEqual %bool %n %u1", COPY + "; OpKill"),
        when("OpIEqual %bool %n %u1", "OpKill"),
    ),
    "decided by one operand": (
        COPY,
        "%c = OpLogicalOr %bool %maybe %true;" + out("OpSelect %float %c %x %unknown"),
    ),
    "forwarded from a huge array": (FAR.format("%x"), COPY),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_a_legal_change_is_the_same(name, compare):
    status, said = compare(*ALLOWED[name], flags=["--verify=strict"])
    assert (status, "note: same: in" in said) == (0, True), said


MORE_FEATURES = (
    (
        "OpCapability Int64",
        "OpCapability DotProduct\nOpCapability DotProductInputAll\n"
        "OpCapability DotProductInput4x8BitPacked\nOpCapability VariablePointers\n"
        "OpCapability ReplicatedCompositesEXT\nOpCapability AtomicFloat32AddEXT\n"
        "OpCapability AtomicFloat32MinMaxEXT",
    ),
    (
        "%glsl =",
        'OpExtension "SPV_EXT_replicated_composites"\n'
        'OpExtension "SPV_EXT_shader_atomic_float_add"\n'
        'OpExtension "SPV_EXT_shader_atomic_float_min_max"\n%glsl =',
    ),
    ("%texture %huge", "%texture %huge %shared"),
    (
        "%in =",
        "%p_shared = OpTypePointer Workgroup %float\n"
        "%shared = OpVariable %p_shared Workgroup\n%in =",
    ),
    ("OpDecorate %Data Block", "OpDecorate %Data Block\nOpDecorate %p_uint ArrayStride 4"),
    ("%u0 =", "%uvec2 = OpTypeVector %uint 2\n%bytes = OpConstant %uint 0x80FF7F02\n%u0 ="),
)
NEIGHBOURS = (
    "%first = OpAccessChain %p_uint %data %u0; %second = OpPtrAccessChain %p_uint %first %u1;"
)
PAIR = "%pair = OpCompositeConstruct %uvec2 %rare %u1;"


def unpacked(function, type_name, lane):
    return (
        f"%v = OpExtInst {type_name} %glsl {function} %bytes;"
        f"%f = OpCompositeExtract %float %v {lane}; %r = OpBitcast %uint %f"
    )


def atomic(operation):
    return f"OpStore %cell %rare; %old = {operation}; %r = OpLoad %uint %cell"


def float_atomic(opcode, value):
    return (
        f"OpStore %shared %one; %old = {opcode} %float %shared %u1 %u0 {value};"
        "%f = OpLoad %float %shared; %r = OpBitcast %uint %f"
    )


def truth(test):
    return f"%nan = OpFDiv %float %zero %zero; %t = {test}; %r = OpSelect %uint %t %u1 %u0"


def float_bits(number):
    return struct.unpack("<I", struct.pack("<f", number))[0]


# The bytes are 2, 127, 255 or -1, and 128 or -128.
RESULTS = [
    ("%r = OpUDot %uint %bytes %bytes PackedVectorFormat4x8Bit", 4 + 127**2 + 255**2 + 128**2),
    ("%r = OpSDot %uint %bytes %bytes PackedVectorFormat4x8Bit", 4 + 127**2 + 1 + 128**2),
    ("%r = OpSUDot %uint %bytes %bytes PackedVectorFormat4x8Bit", 4 + 127**2 - 255 - 128**2),
    (PAIR + "%r = OpUDot %uint %pair %pair", 777**2 + 1),
    (unpacked("UnpackUnorm4x8", "%vec4", 0), float_bits(2 / 255)),
    (unpacked("UnpackSnorm4x8", "%vec4", 2), float_bits(-1 / 127)),
    (unpacked("UnpackSnorm4x8", "%vec4", 3), float_bits(-1)),
    (unpacked("UnpackUnorm2x16", "%vec2", 1), float_bits(0x80FF / 65535)),
    (unpacked("UnpackSnorm2x16", "%vec2", 1), float_bits((0x80FF - 65536) / 32767)),
    (unpacked("UnpackHalf2x16", "%vec2", 1), float_bits(-255 * 2**-24)),
    (atomic("OpAtomicIIncrement %uint %cell %u1 %u0"), 778),
    (atomic("OpAtomicIDecrement %uint %cell %u1 %u0"), 776),
    (atomic("OpAtomicISub %uint %cell %u1 %u0 %u1"), 776),
    (atomic("OpAtomicAnd %uint %cell %u1 %u0 %bytes"), 777 & 0x7F02),
    (atomic("OpAtomicSMax %uint %cell %u1 %u0 %bytes"), 777),
    (atomic("OpAtomicUMin %uint %cell %u1 %u0 %bytes"), 777),
    (float_atomic("OpAtomicFAddEXT", "%one"), float_bits(2)),
    (float_atomic("OpAtomicFMinEXT", "%zero"), float_bits(0)),
    (float_atomic("OpAtomicFMaxEXT", "%zero"), float_bits(1)),
    ("%v = OpCompositeConstructReplicateEXT %uvec2 %rare; %r = OpUDot %uint %v %v", 2 * 777**2),
    (truth("OpFUnordEqual %bool %nan %one"), 1),
    (truth("OpFUnordNotEqual %bool %one %one"), 0),
    (truth("OpFUnordGreaterThan %bool %zero %one"), 0),
    (truth("OpFUnordLessThanEqual %bool %nan %one"), 1),
    (truth("OpFUnordGreaterThanEqual %bool %zero %one"), 0),
    (truth("OpIsInf %bool %nan"), 0),
    (NEIGHBOURS + truth("OpPtrEqual %bool %second %cell"), 1),
    (NEIGHBOURS + "%r = OpPtrDiff %uint %second %first", 1),
    (
        PAIR + "%v = OpVectorInsertDynamic %uvec2 %pair %rare %u1; %r = OpUDot %uint %v %v",
        2 * 777**2,
    ),
]


@pytest.mark.parametrize(("code", "expected"), RESULTS)
def test_what_compilers_seldom_write_gives_the_specified_result(code, expected, tmp_path):
    constant = ("%true =", f"%expected = OpConstant %uint {expected % 2**32}\n%true =")
    computed = assemble(tmp_path / "a.spv", code + "; OpStore %cell %r", *MORE_FEATURES)
    stated = assemble(
        tmp_path / "b.spv", code + "; OpStore %cell %expected", *MORE_FEATURES, constant
    )
    status, said = spvslim("--compare", "--verify=strict", stated, computed)
    assert status == 0, said


@pytest.mark.parametrize("detour", ["", "OpStore %cell %billion;"])
def test_a_store_of_what_was_there_is_not_seen_through_another_type(detour, tmp_path):
    aliased = (
        ("%texture %huge", "%texture %huge %floats"),
        (
            "OpDecorate %Data Block",
            "OpDecorate %Data Block\nOpDecorate %Floats Block\n"
            "OpMemberDecorate %Floats 0 Offset 4\n"
            "OpDecorate %floats DescriptorSet 0\nOpDecorate %floats Binding 2",
        ),
        (
            "%in =",
            "%Floats = OpTypeStruct %float\n%p_Floats = OpTypePointer StorageBuffer %Floats\n"
            "%floats = OpVariable %p_Floats StorageBuffer\n%in =",
        ),
    )
    read = "%all = OpLoad %Floats %floats;" + out("OpCompositeExtract %float %all 0")
    original = assemble(tmp_path / "a.spv", detour + "OpStore %cell %n;" + read, *aliased)
    changed = assemble(tmp_path / "b.spv", read, *aliased)
    status, said = spvslim("--compare", "--verify=strict", original, changed)
    assert status == 0, said


def test_a_uniform_buffer_holds_the_same_through_untyped_pointers(tmp_path):
    uniform = (("StorageBuffer", "Uniform"),)
    typed = assemble(tmp_path / "a.spv", out("OpConvertUToF %float %n"), *uniform)
    untyped = tmp_path / "b.spv"
    output_of("spvslim", "--convert-to-untyped", typed, "-o", untyped)
    assert b"SPV_KHR_untyped_pointers" in untyped.read_bytes()
    status, said = spvslim("--compare", "--verify=strict", typed, untyped)
    assert status == 0, said


HEAP = """\
OpCapability Shader
OpCapability UntypedPointersKHR
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %heap
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %heap BuiltIn ResourceHeapEXT
OpDecorateId %Buffers ArrayStrideIdEXT %stride
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%u0 = OpConstant %uint 0
%u1 = OpConstant %uint 1
%also_1 = OpConstant %uint 1
%Buffer = OpTypeBufferEXT StorageBuffer
%stride = OpConstantSizeOfEXT %uint %Buffer
%Buffers = OpTypeRuntimeArray %Buffer
%Data = OpTypeStruct %uint
%p_heap = OpTypeUntypedPointerKHR UniformConstant
%p_Data = OpTypePointer StorageBuffer %Data
%p_uint = OpTypePointer StorageBuffer %uint
%heap = OpUntypedVariableKHR %p_heap UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%descriptor = OpUntypedAccessChainKHR %p_heap %Buffers %heap SLOT
%data = OpBufferPointerEXT %p_Data %descriptor
%cell = OpAccessChain %p_uint %data %u0
OpStore %cell %u1
OpReturn
OpFunctionEnd
"""


@pytest.mark.parametrize(("slot", "verdict"), [("%also_1", "same"), ("%u0", "different")])
def test_a_buffer_from_a_heap_is_known_by_its_slot(slot, verdict, tmp_path):
    for name, index in [("a.spv", "%u1"), ("b.spv", slot)]:
        text = HEAP.replace("SLOT", index).encode()
        output_of("spvslim-as", "-", "-o", tmp_path / name, stdin=text)
    assert f" {verdict}: " in spvslim("--compare", tmp_path / "a.spv", tmp_path / "b.spv")[1]


def test_a_pass_that_changes_results_on_purpose_is_not_verified(tmp_path):
    section = "OpBeginInvocationInterlockEXT; OpStore %cell {}; OpEndInvocationInterlockEXT;"
    module = assemble(
        tmp_path / "a.spv",
        section.format("%u0") + section.format("%u1"),
        (
            "OpCapability Float16",
            "OpCapability Float16\nOpCapability FragmentShaderPixelInterlockEXT",
        ),
        ("%glsl =", 'OpExtension "SPV_EXT_fragment_shader_interlock"\n%glsl ='),
        ("OriginUpperLeft", "OriginUpperLeft\nOpExecutionMode %main PixelInterlockOrderedEXT"),
    )
    merged = tmp_path / "merged.spv"
    status, said = spvslim("--legalize-hlsl", "--verify=strict", module, "-o", merged)
    assert (status, "--dedupe-interlock-invocation changes the module on purpose" in said) == (
        0,
        True,
    ), said
    assert "different" in spvslim("--compare", module, merged)[1]


FAULTS = {
    "dropped output": (COPY, "", "Output location 0 component 0 is unwritten instead of"),
    "added output": ("", COPY, "instead of unwritten"),
    "lost value": (COPY, "OpStore %out %unknown", "is undefined instead of"),
    "x plus 0 at -0": (
        "%m = OpFMul %float %x %zero;" + out("OpFAdd %float %m %zero"),
        out("OpFMul %float %x %zero"),
        "is -0 instead of 0",
    ),
    "narrowed": (COPY, "%h = OpFConvert %half %x;" + out("OpFConvert %float %h"), "location 0"),
    "buffer value": (
        "OpStore %cell %rare",
        "OpStore %cell %billion",
        "set 0 binding 2 offset 4 is 1000000000 instead of 777",
    ),
    "rare branch": (when("OpIEqual %bool %n %rare", COPY), "", "is unwritten"),
    "frozen constant": ("OpStore %cell %option", "OpStore %cell %u1", "is 1 instead of"),
    "lost discard": (when("OpIEqual %bool %n %u1", "OpKill"), "", "none instead of OpKill"),
    "texture coordinate": (SAMPLE.format("%zero"), SAMPLE.format("%one"), "location 0"),
    "huge array": (FAR.format("%x"), FAR.format("%one"), "is 1 instead of"),
    "store before a barrier": (BARRIER.format("%rare"), BARRIER.format("%u1"), "instead of 777"),
    "speculated division": ("", "%q = OpUDiv %uint %u1 %n", "changed module divides by zero"),
    "endless loop": ("", FOREVER, "changed module is still running"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_different(name, compare):
    original, changed, detail = FAULTS[name]
    status, said = compare(original, changed)
    assert status == 1
    assert 'b.spv: error: different: Fragment entry point "main", seed ' in said
    assert detail in said


def test_a_removed_member_leaves_the_world_as_it_was(compare):
    code = "%m = OpIAdd %uint %n %u1; OpStore %cell %m"
    edits = [
        ("OpTypeStruct %uint %uint", "OpTypeStruct %uint"),
        ("%data %u1", "%data %u0"),
        ("OpMemberDecorate %Data 1 Offset 4", ""),
    ]
    assert compare(code, code, *edits, ("0 Offset 0", "0 Offset 4"))[0] == 0
    assert "different" in compare(code, code, *edits)[1]


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ("Location 1", "Location 2", "seed 1"),
        ('"main"', '"other"', 'entry point "other"'),
        ("OriginUpperLeft", "OriginLowerLeft", "execution mode OriginLowerLeft"),
    ],
)
def test_another_interface_is_different(old, new, detail, compare):
    status, said = compare(COPY, COPY, (old, new))
    assert (status, "different" in said, detail in said) == (1, True, True)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (FOREVER, "the original is still running"),
        (when("OpCopyObject %bool %maybe", COPY), "branches on an undefined value"),
        ("%p = OpAccessChain %p_own %huge %billion; OpStore %p %x", "out of bounds"),
    ],
)
def test_only_strict_fails_an_inconclusive_module(code, reason, tmp_path):
    module, output = assemble(tmp_path / "a.spv", code), tmp_path / "out.spv"
    status, said = spvslim("-O", "--verify=strict", module, "-o", output)
    assert (status, "error: inconclusive" in said, output.exists()) == (1, True, False)
    assert reason in said
    status, said = spvslim("-O", "--verify", module, "-o", output)
    assert (status, "warning: inconclusive" in said, output.exists()) == (0, True, True)


def test_verify_reports_blocks_and_leaves_the_output_alone(tmp_path):
    module = assemble(tmp_path / "a.spv", when("OpIEqual %bool %n %rare", COPY))
    status, said = spvslim("-O", "--verify=strict", module, "-o", tmp_path / "out.spv")
    assert (status, "reached 3 of 3 blocks (100%)" in said) == (0, True)
    assert (tmp_path / "out.spv").read_bytes() == output_of("spvslim", "-O", module, "-o", "-")


def test_an_invalid_module_is_named_and_not_run(tmp_path):
    good = assemble(tmp_path / "good.spv", COPY)
    bad = assemble(tmp_path / "bad.spv", "OpStore %out %n")
    for pair in ((good, bad), (bad, good)):
        status, said = spvslim("--compare", *pair)
        assert (status, "bad.spv: error" in said, "good.spv" in said) == (1, True, False)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--compare A", "needs two files"),
        ("--compare A A -o -", "writes no files"),
        ("--compare -O A A", "runs no passes"),
        ("--verify --skip-validation A -o -", "--skip-validation"),
        ("--verify=yes A -o -", "strict"),
    ],
)
def test_a_wrong_command_is_refused(arguments, problem, tmp_path):
    module = assemble(tmp_path / "a.spv", COPY)
    status, said = spvslim(*(module if word == "A" else word for word in arguments.split()))
    assert (status, problem in said) == (1, True), said
