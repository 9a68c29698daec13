"""Assembly text in both directions: numbers, names, layout, saved files, mistakes and hex dumps."""

import random
import struct
import subprocess

import pytest
from harness.programs import TIMEOUT_SECONDS, product

MAGIC = 0x07230203
HALF, FLOAT, DOUBLE = "Float 16", "Float 32", "Float 64"
BFLOAT, E4M3, E5M2 = "Float 16 BFloat16KHR", "Float 8 Float8E4M3EXT", "Float 8 Float8E5M2EXT"
E2M1, E2M3, E3M2 = "Float 4 Float4E2M1EXT", "Float 6 Float6E2M3EXT", "Float 6 Float6E3M2EXT"
E8M0, MXINT8 = "Float 8 Float8UnsignedE8M0EXT", "Float 8 MXInt8EXT"


def pipe(program, data, *flags, status=0):
    data = data.encode() if isinstance(data, str) else data
    command = [product(program), *flags, "-", "-o", "-"]
    result = subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT_SECONDS)
    assert result.returncode == status, result.stderr
    return result.stderr.decode() if status else result.stdout


def assemble(text, *flags):
    return pipe("spvslim-as", text, *flags)


def disassemble(binary, *flags):
    return pipe("spvslim-dis", binary, *flags).decode(errors="surrogateescape")


def plain_lines(text, *flags):
    return disassemble(assemble(text), "--no-header", "--no-indent", *flags).splitlines()


def words(binary):
    return list(struct.unpack(f"<{len(binary) // 4}I", binary))


def constant(kind, literal):
    return f"%t = OpType{kind}\n%c = OpConstant %t {literal}\n"


def assert_round_trip(binary, *flags):
    text = pipe("spvslim-dis", binary, "--raw-id", *flags)
    assert assemble(text, "--preserve-numeric-ids") == binary


@pytest.mark.parametrize(
    ("kind", "literal", "expected", "printed"),
    [
        ("Int 8 1", "-128", [0xFFFFFF80], "-128"),
        ("Int 16 1", "0xffff", [0xFFFFFFFF], "-1"),
        ("Int 16 0", "0xffff", [0xFFFF], "65535"),
        ("Int 32 0", "010", [8], "8"),
        ("Int 48 1", "-2", [0xFFFFFFFE, 0xFFFFFFFF], "-2"),
        ("Int 64 1", "-9223372036854775808", [0, 1 << 31], "-9223372036854775808"),
        ("Int 64 0", "18446744073709551615", [0xFFFFFFFF] * 2, "18446744073709551615"),
        ("Int 8 1", "!255", [255], "!255"),
        ("Int 96 0", "!1 2 3", [1, 2, 3], "!1 !2 !3"),
        (FLOAT, ".1", [0x3DCCCCCD], "0.100000001"),
        (FLOAT, "-0", [0x80000000], "-0"),
        (FLOAT, "1E20", [0x60AD78EC], "1.00000002e+20"),
        (FLOAT, "1e-45", [1], "0x1p-149"),
        (FLOAT, "1e-99999999999999999999", [0], "0"),
        (FLOAT, "-0x1p+128", [0xFF800000], "-0x1p+128"),
        (FLOAT, "0x1.000002p+128", [0x7F800001], "0x1.000002p+128"),
        (FLOAT, "0x30000000000000000000.0p-76", [0x40400000], "3"),
        (DOUBLE, "0.1", [0x9999999A, 0x3FB99999], "0.10000000000000001"),
        (HALF, "1.0009", [0x3C00], "0x1p+0"),
        (HALF, "65504", [0x7BFF], "0x1.ffcp+15"),
        (BFLOAT, "-1.5", [0xBFC0], "-0x1.8p+0"),
        (E4M3, "448", [0x7E], "0x1.cp+8"),
        (E5M2, "0x1p+16", [0x7C], "0x1p+16"),
        (E2M1, "-6", [0xF], "-0x1.8p+2"),
        (E2M3, "6", [0x1C], "0x1.8p+2"),
        (E3M2, "28", [0x1F], "0x1.cp+4"),
        (E8M0, "0x1p-127", [0], "0x1p-127"),
        (E8M0, "2", [0x80], "0x1p+1"),
        (MXINT8, "-1.5", [0xA0], "-0x1.8p+0"),
    ],
)
def test_numbers(kind, literal, expected, printed):
    assert words(assemble(constant(kind, literal)))[-len(expected) :] == expected
    assert plain_lines(constant(kind, literal), "--raw-id")[1] == f"%2 = OpConstant %1 {printed}"


@pytest.mark.parametrize(
    "kind", [E2M1, E2M3, E3M2, E8M0, MXINT8, E4M3, E5M2, HALF, BFLOAT, FLOAT, DOUBLE]
)
def test_float_bits_come_back(kind):
    """Every value of the narrow formats, and a sample of the wide ones."""
    width = int(kind.split()[1])
    draw = random.Random(width).getrandbits
    values = range(1 << width) if width <= 16 else [draw(width) >> i % 14 for i in range(40000)]
    literals = (f"!{bits % 2**32}" + f" {bits >> 32}" * (width == 64) for bits in values)
    lines = (f"%c{index} = OpConstant %t {literal}\n" for index, literal in enumerate(literals))
    binary = assemble(f"%t = OpType{kind}\n" + "".join(lines))
    assert "!" not in disassemble(binary)
    assert_round_trip(binary)


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        (constant("Int 8 1", "128"), "2:20", "outside the range of 8-bit signed"),
        (constant("Int 32 0", "-1"), "2:20", "outside the range of 32-bit unsigned"),
        (constant("Int 64 0", "18446744073709551616"), "2:20", "outside the range"),
        (constant("Int 32 0", "1.5"), "2:20", "not in the syntax"),
        (constant(HALF, "70000"), "2:20", "outside the range of 16-bit floats"),
        (constant(E4M3, "480"), "2:20", "outside the range"),
        (constant(E2M1, "8"), "2:20", "outside the range"),
        (constant(E8M0, "0"), "2:20", "outside the range"),
        (constant(FLOAT, "1e39"), "2:20", "outside the range"),
        (constant(FLOAT, "0x1p+129"), "2:20", "outside the range"),
        (constant(FLOAT, "nan"), "2:20", "not in the syntax"),
        (constant("Bool", "1"), "2:20", "an integer or float type"),
        ("OpNop\n  OpFrobnicate", "2:3", "'OpFrobnicate' names no opcode"),
        ("OpCapability Shadr", "1:14", "'Shadr' names no Capability"),
        ("OpLoopMerge %a %b Unroll|", "1:26", "names no LoopControl"),
        ("OpCapability\nOpNop", "1:1", "OpCapability lacks its"),
        ("OpDecorate %a Location", "1:1", "OpDecorate lacks its"),
        ('OpName %a "é" 1', "1:15", "takes no more operands"),
        ('OpName %a "b\nOpNop', "1:11", "no closing quote"),
        ('OpName a "b"', "1:8", "expected an id"),
        ("%a = OpNop", "1:6", "has no result"),
        ("OpTypeVoid", "1:1", "needs '%name ='"),
        ("%a OpTypeVoid", "1:4", "expected '='"),
        ("%a = OpTypeVoid\n%a = OpTypeBool", "2:1", "defined twice"),
        ("%a = OpExtInst %t %set Sin %x", "1:24", "no earlier OpExtInstImport"),
        ("OpUnknown(9999, 3) 1", "1:1", "claims 3 words, but has 2"),
        ("\x1b[2J", "1:1", r"'\x1B[2J'"),
        ("OpNop".encode("utf-16"), "1:1", "UTF-16"),
        pytest.param(f'OpName %a "{"x" * 300000}"', "1:1", "most possible is 65535", id="long"),
    ],
)
def test_mistakes_are_placed_and_named(text, place, message):
    error = pipe("spvslim-as", text, status=1)
    assert f":{place}:" in error
    assert message in error


def test_ids_are_numbered_as_they_appear_around_those_preserved():
    text = "%sum = OpIAdd %type %2 %other"
    assert words(assemble(text))[6:] == [1, 2, 3, 4]
    assert words(assemble(text, "--preserve-numeric-ids"))[6:] == [1, 3, 2, 4]


def test_the_version_comes_from_the_flag_or_else_the_header():
    assert words(assemble("OpNop"))[1] == 0x10600
    assert words(assemble("; Version: 1.3\r\nOpNop"))[1] == 0x10300
    assert words(assemble("; Version: 1.3\nOpNop", "--target-env=vulkan1.2"))[1] == 0x10500


def test_immediates_stand_for_any_word():
    text = '!0x00020011 !1 OpMemoryModel !0 1 "a" %x 1.5'
    assert words(assemble(text))[5:] == [0x20011, 1, 0x6000E, 0, 1, 0x61, 1, 0x3FC00000]


def test_a_file_from_windows_gives_the_same_module():
    text = 'OpCapability Shader ; why\n%s = OpString "two\nlines"\n'
    saved = "\ufeff" + text.rstrip().replace("\n", "\r\n").replace(" ", "\t")
    assert assemble(saved) == assemble(text)


@pytest.mark.parametrize(
    "text",
    [
        b'%s = OpString "a\\"b\\\\ ;c\r\n\x1b\xff"',
        "OpSourceExtension !0x78780061",
        "OpSourceExtension !0x61616161 0x100",
        "%t = OpTypeInt 64 1 %v = OpUndef %t OpSwitch %v %a -1 %b 0x100000000 %c",
        "OpStore %p %v Aligned|MakePointerAvailable|Volatile 4 %scope",
        "%sum = OpSpecConstantOp %t CompositeExtract %c 1 2",
        '%set = OpExtInstImport "OpenCL.std" %x = OpExtInst %t %set vloadn %a %b 4',
        '%set = OpExtInstImport "NonSemantic.Ours" %x = OpExtInst %t %set 77 %a',
    ],
)
def test_unusual_instructions_come_back(text):
    assert_round_trip(assemble(text))


@pytest.mark.parametrize("text", ["OpUnknown(9999, 3) 1 500", "OpCapability !99999"])
def test_what_is_newer_than_the_grammar_needs_a_flag(text):
    binary = assemble(f"; Bound: 501\n%t = OpTypeVoid OpUnknown(0, 1) {text}")
    assert words(binary)[3] == 501
    assert "--handle-unknown-opcodes" in pipe("spvslim-dis", binary, status=1)
    assert_round_trip(binary, "--handle-unknown-opcodes")


def test_friendly_names():
    lines = plain_lines("""
        OpName %a "a.b" OpName %b "a_b" OpName %c "" OpName %d "12" OpDecorate %e BuiltIn SampleId
        %f = OpTypeFloat 32 %v = OpTypeVector %f 4 %m = OpTypeMatrix %v 3 %i = OpTypeInt 16 1
        %n = OpConstant %i -3 %h = OpConstant %f 0.5 %r = OpTypeArray %v %n %s = OpTypeStruct %r
        %p = OpTypePointer Input %f %fn = OpTypeFunction %f""")
    names = [next(word for word in line.split() if word[0] == "%") for line in lines]
    assert " ".join(names) == (
        "%a_b %a_b_0 %_ %12_0 %gl_SampleID %float %v4float %mat3v4float %short %short_n3 "
        "%float_0_5 %_arr_v4float_short_n3 %_struct_13 %_ptr_Input_float %15"
    )


def test_names_of_nested_types_stay_bounded():
    text = "".join(f"%t{i + 1} = OpTypeArray %t{i} %t{i}\n" for i in range(60))
    assert max(map(len, plain_lines(text))) < 4096


def test_printable_strings_cannot_drive_a_terminal():
    lines = plain_lines(b'%s = OpString "a\x1b[2J\rb\xff\nc"', "--printable")
    assert lines == [r'%1 = OpString "a\x1B[2J\x0Db\xFF', 'c"']


def test_colour_is_only_added():
    binary = assemble('OpName %a "b" %a = OpTypeInt 32 0')
    coloured = disassemble(binary, "--color", "--offsets")
    assert "\x1b[34m%b\x1b[0m" in coloured
    for code in (0, 31, 32, 33, 34, 90):
        coloured = coloured.replace(f"\x1b[{code}m", "")
    assert coloured == disassemble(binary, "--offsets")


def test_comments_gather_decorations():
    lines = plain_lines("OpDecorate %a Location 1 OpDecorate %a Flat %a = OpUndef %t", "--comment")
    assert lines[-2] == "; Types, variables and constants"
    assert lines[-1] == "%1 = OpUndef %2".ljust(52) + "; Location 1, Flat"


def test_blocks_nest_and_reorder_but_keep_their_offsets():
    text = """
        %1 = OpFunction %2 None %3
        %4 = OpLabel OpSelectionMerge %5 None OpBranchConditional %6 %7 %5
        %8 = OpLabel OpUnreachable  %5 = OpLabel OpReturn  %7 = OpLabel OpBranch %5
        OpFunctionEnd"""
    binary = assemble(text, "--preserve-numeric-ids")
    listing = disassemble(binary, "--nested-indent", "--reorder-blocks", "--offsets")
    labels = [line.split(";") for line in listing.splitlines() if "OpLabel" in line]
    assert [(label.strip(), int(offset, 16)) for label, offset in labels] == [
        ("%4 = OpLabel", 40),
        ("%7 =     OpLabel", 100),
        ("%5 = OpLabel", 88),
        ("%8 = OpLabel", 76),
    ]


@pytest.mark.parametrize(
    "dump",
    [
        lambda binary: "// a.frag\n{" + ",\r\n".join(map(hex, words(binary))) + "};",
        lambda binary: " ".join(f"{word:08X}" for word in words(binary)),
        lambda binary: "\ufeff" + ", ".join(map(hex, binary)),
        lambda binary: "".join(f"\\x{byte:02x}" for byte in binary),
        lambda binary: " ".join(struct.pack(">I", word).hex(" ") for word in words(binary)),
        bytes.hex,
        lambda binary: binary.hex("\n", -30),
        lambda binary: "char a[] = {" + ", ".join(map(hex, binary)) + "\n};\nint a_len = 40;",
    ],
    ids=["c_words", "bare_words", "c_bytes", "escapes", "big_endian", "unbroken", "xxd_p", "xxd_i"],
)
def test_hex_dumps_read_like_binaries(dump):
    binary = assemble("OpCapability Shader OpMemoryModel Logical GLSL450")
    assert disassemble(dump(binary)) == disassemble(binary)


@pytest.mark.parametrize("dump", [f"{MAGIC:#x}\n0x1g", "03 02 23 07\n00 00 01"])
def test_a_damaged_hex_dump_is_refused(dump):
    error = pipe("spvslim-dis", dump, status=1)
    assert ":2:" in error
    assert "hex dump" in error
