"""Inputs as users really have them, right and wrong."""

import re
import struct
from pathlib import Path

import pytest
from harness.samples import (
    SHADER,
    STRIP,
    invalid_shader,
    output_of,
    put,
    refusal_of,
    shader,
    stripped,
    tree,
)


def words(module):
    return struct.unpack(f"<{len(module) // 4}I", module)


def array(module, suffix=""):
    return "{" + ", ".join(f"0x{word:08x}{suffix}" for word in words(module)) + "}"


@pytest.mark.parametrize("command", ["spvslim -o a.spv", "spvslim-val", "spvslim-dis"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: shader()[:3], "cut short"),
        (lambda: shader()[:12], "cut short"),
        (lambda: shader()[:24], "cut short"),
        (lambda: shader()[:-1], "cut short"),
        (lambda: shader() + bytes(64), r"padded with 64 zero bytes; keep only its first \d+ bytes"),
        (lambda: shader() + bytes(1), "padded"),
        (lambda: shader() + bytes(4) + b"junk", "damaged"),
        (lambda: shader() * 2, "a second module starts here"),
        (lambda: shader() * 40, "a second module starts here"),
        (lambda: shader() + bytes(8) + shader(), "a second module starts here"),
        (lambda: f"int a[] = {array(shader())};\n".encode() * 2, "a second module starts here"),
        (lambda: b"#version 450\nvoid main() {}\n", "GLSL source"),
        (lambda: b"float4 main() : SV_Target { return 1; }", "must be compiled"),
        (SHADER.encode, "assemble it with spvslim-as"),
        (lambda: SHADER.encode("utf-16"), "UTF-16"),
        (lambda: b"DXBC" + bytes(60), "DXIL"),
        (lambda: b"BC\xc0\xde" + bytes(60), "DXIL"),
        (lambda: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (lambda: bytes(range(64)), "magic number"),
        (lambda: b"0x07230203, 0x0001zz00", "hex"),
    ],
)
def test_bad_input_gets_one_message_with_its_name_and_cause(command, content, cause):
    message = refusal_of(*command.split(), put("bad.spv", content()))
    assert re.match(rf"bad.spv[:\d]*: error: .*{cause}", message)
    assert message.count("error:") == 1
    assert tree() == {"a.spv": shader(), "bad.spv": content()}


def test_a_missing_input():
    assert "cannot read 'none.spv': No such file" in refusal_of("spvslim-val", "none.spv")


def test_a_huge_input_is_refused_unread():
    with Path("huge.spv").open("wb") as file:
        file.truncate(2**31)
    assert "smaller than 1 GiB" in refusal_of("spvslim-val", "huge.spv")


def test_a_long_input_through_a_pipe():
    module = shader(SHADER.replace("return 1;", "x" * 200_000))
    assert output_of("spvslim", "-o", "-", stdin=module) == module


def test_the_assembler_keeps_the_version_of_a_disassembly():
    listing = output_of("spvslim-dis", "a.spv")
    assert words(output_of("spvslim-as", "-o", "-", stdin=listing))[1] == 0x00010000


def test_the_assembler_recognizes_a_wrong_file():
    assert "is empty" in refusal_of("spvslim-as")
    assert "is a SPIR-V binary" in refusal_of("spvslim-as", "a.spv")


def test_an_invalid_module_is_shown_with_its_instruction():
    message = refusal_of("spvslim-val", put("bad.spv", invalid_shader()))
    assert re.match(r"bad.spv: error: .+\n  at word \d+: OpStore %color %\d+\n", message)


def test_a_file_name_cannot_command_the_terminal():
    assert refusal_of("spvslim-val", put("\033[2J.spv", b"")).startswith(r"\x1B[2J.spv: error")


AS_SAVED = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r"),
    lambda text: "\ufeff" + text,
    lambda text: "\n" + text.replace("\n", " \t\n\n\t"),
    lambda text: text.rstrip(),
]


@pytest.mark.parametrize("save", AS_SAVED)
def test_text_inputs_as_editors_save_them(save):
    assembly = save("; A comment\n" + SHADER).encode()
    assert output_of("spvslim-as", "--target-env=vulkan1.0", "-o", "-", stdin=assembly) == shader()

    hex_words = save("".join(f"0x{word:08x},\n" for word in words(shader()))).encode()
    assert output_of("spvslim", *STRIP, "-o", "-", stdin=hex_words) == stripped()

    put("my shaders/é.spv")
    put("list", save("a.spv\nmy shaders/é.spv\n").encode())
    put("config", save("--strip-debug\n--strip-nonsemantic\n").encode())
    output_of("spvslim", "-Oconfig=config", "@list", "--out-dir", "out")
    assert tree("out") == {"a.spv": stripped(), "é.spv": stripped()}


@pytest.mark.parametrize("suffix", ["", "u", "UL"])
@pytest.mark.parametrize(
    "header",
    [
        "// int a[] = OLD;\nint a[] = NEW;\n// int b[] = OLD;\n",
        "/* int a[] = OLD;\n*/ int a[] = NEW;\n",
        "#if 0\n#ifdef X\n#else\n#endif\nint a[] = OLD;\n#else\nint a[] = NEW;\n#endif\n",
        "#  if 0\nint a[] = OLD;\n#  endif\nint a[] = NEW;\n",
        "namespace {\nnamespace game {\nconstexpr std::array<int, 9> a{NEW} ;\n}\n}\n",
        '#ifdef __cplusplus\nextern "C" {\n#endif\nint a[] = NEW;\n#ifdef __cplusplus\n}\n#endif\n',
        'char *from = "shaders/*.frag \\" OLD";\nint sizes[] = {1, 2};\nint a[] = NEW;\n',
    ],
)
def test_the_live_array_of_a_header_is_read(header, suffix):
    text = header.replace("OLD", array(stripped())).replace("NEW", array(shader(), suffix))
    for save in AS_SAVED:
        assert output_of("spvslim", "-o", "-", stdin=save(text).encode()) == shader()


@pytest.mark.parametrize("control", "\u061c\u200f\u202e\u2066\u2069")
def test_bidirectional_controls_are_escaped(control):
    escaped = "".join(f"\\x{byte:02X}" for byte in control.encode())
    assert refusal_of("spvslim-val", put(f"é{control}.spv", b"")).startswith(f"é{escaped}.spv")
    module = shader(SHADER.replace('"color"', f'"{control}"'))
    assert f'"{escaped}"' in output_of("spvslim-dis", "--printable", stdin=module).decode()
    assert f'"\\u{ord(control):04x}"' in output_of("spvslim", "--reflect", stdin=module).decode()


@pytest.mark.parametrize("size", [65532, 65536, 65540, 131072, 200000])
def test_a_module_is_read_whole_whatever_its_size(size):
    def padded(length):
        return shader(SHADER.replace("return 1;", "x" * length))

    module = padded(size - len(padded(0)))
    assert len(module) == size
    assert output_of("spvslim", "-o", "-", stdin=module) == module
    assert output_of("spvslim", "-o", "-", put("large.spv", module)) == module
