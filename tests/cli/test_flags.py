"""Flags, -Oconfig files and the conventions shared with the spirv-* programs."""

import os
import pty
import re
from pathlib import Path

import pytest
from harness.programs import ROOT, recent_reference, run
from harness.samples import (
    SHADER,
    STRIP,
    call,
    invalid_shader,
    output_of,
    put,
    refusal_of,
    shader,
    stripped,
    tree,
)

PROGRAMS = ["spvslim", "spvslim-val", "spvslim-dis", "spvslim-as", "spvslim-link"]


def flags_in(help_text):
    return set(re.findall(r"^  (?:-h, )?(--?[A-Za-z][\w-]*)", help_text, re.M))


@pytest.mark.parametrize("program", PROGRAMS)
def test_version_names_the_grammar(program):
    pattern = rf"{program} \d+\.\d+\.\d+\nSPIR-V grammar \S+\n"
    assert re.fullmatch(pattern, output_of(program, "--version").decode())


@pytest.mark.parametrize("program", PROGRAMS)
def test_help_fits_a_terminal(program):
    text = output_of(program, "--help")
    assert text == output_of(program, "-h")
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("tool", ["val", "dis", "as"])
def test_every_flag_of_the_namesake_is_taken(tool):
    theirs = flags_in(run(recent_reference(f"spirv-{tool}"), "--help").stdout)
    assert len(theirs) > 4
    assert theirs <= flags_in(output_of(f"spvslim-{tool}", "--help").decode())


def test_every_flag_of_spirv_opt_is_taken():
    theirs = flags_in(run(recent_reference("spirv-opt"), "--help").stdout)
    assert len(theirs) > 70
    assert theirs <= flags_in(output_of("spvslim", "--help").decode())


@pytest.mark.parametrize("program", PROGRAMS)
def test_every_flag_is_in_the_manual(program):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    general = re.sub(r"(?s)\nPasses.*?\n\n", "\n", output_of(program, "--help").decode())
    assert [flag for flag in flags_in(general) if flag not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--strip-debgu", "unknown flag '--strip-debgu'; did you mean --strip-debug?"),
        ("-strip-debug", "did you mean --strip-debug?"),
        ("--outdir=x", "did you mean --out-dir?"),
        ("-out-dir=x", "did you mean --out-dir?"),
        ("--zzzzzz", "unknown flag '--zzzzzz'; --help lists the flags"),
        ("--loop-fission=many", "'many' is not a value"),
        ("--strip-debug=1", "--strip-debug takes no value"),
        ("--target-env", "--target-env needs a value"),
        ("--target-env=vulcan1.2", "did you mean vulkan1.2?"),
        ("--target-env=metal", "--help lists them"),
        ("--target-env webgpu0", "use --require-stripped"),
        ("--keep=names", "'names' is not a value for --keep=interface-names,printf"),
        ("--max-id-bound=4294967296", "is not a value"),
        ("--max-struct-depth=-1", "is not a value"),
        ("--max-errors=0", "is not a value"),
        ("--image-descriptor-layout=8", "SIZE:ALIGN"),
        ("--embed=9lives", "is not a value"),
        ("-j0", "above 0"),
        ("-jx", "above 0"),
        ("-j", "-j needs a value"),
        ("-o c.spv", "-o is given twice"),
        ("--out-dir d", "cannot be used together"),
        ("a.spv", "need --out-dir"),
        ("--reflect a.json", "follows =, not a space"),
        ("--embed name", "follows =, not a space"),
        ("-Oconfig=none.cfg", "cannot read 'none.cfg'"),
        ("--\033[2J", r"--\x1B[2J"),
    ],
)
def test_wrong_arguments_get_one_line(arguments, message):
    text = refusal_of("spvslim", "a.spv", "-o", "b.spv", *arguments.split())
    assert text.startswith("spvslim: error: ")
    assert message in text
    assert text.count("\n") == 1
    assert list(tree()) == ["a.spv"]


def test_programs_take_only_their_own_flags():
    assert "unknown flag" in refusal_of("spvslim-val", "--strip-debug", "a.spv")
    assert "unknown flag" in refusal_of("spvslim-val", "a.spv", "-o", "b.spv")
    assert "must be one file" in refusal_of("spvslim-dis", "a.spv", "a.spv")


def test_the_optimizer_needs_an_output():
    assert "use -o FILE" in refusal_of("spvslim", "a.spv")


@pytest.mark.parametrize("flag", [["--target-env=vulkan1.0"], ["--target-env", "vulkan1.0"]])
def test_a_value_follows_an_equals_sign_or_a_space(flag):
    assert output_of("spvslim-val", *flag, "a.spv") == b""
    message = refusal_of("spvslim-val", *flag, put("new.spv", shader(env="spv1.5")))
    assert re.match(r"new.spv: error: .*1\.5", message)


@pytest.mark.parametrize("source", [[], ["-"]])
def test_standard_streams(source):
    assert output_of("spvslim", *source, "-o", "-", stdin=shader()) == shader()
    assert output_of("spvslim-val", *source, stdin=shader()) == b""
    assert b"OpStore %color" in output_of("spvslim-dis", *source, stdin=shader())
    assert refusal_of("spvslim-val", *source, stdin=invalid_shader()).startswith("<stdin>: error")


def test_the_assembler_writes_out_spv_by_default():
    output_of("spvslim-as", "--target-env=vulkan1.0", put("a.spvasm", SHADER.encode()))
    assert Path("out.spv").read_bytes() == shader()


def test_two_dashes_end_the_flags():
    assert output_of("spvslim", "-o", "-", "--", put("-O.spv")) == shader()


def test_skip_validation():
    assert output_of("spvslim", "--skip-validation", "-o", "-", stdin=invalid_shader())
    assert "error" in refusal_of("spvslim", "-o", "-", stdin=invalid_shader())


@pytest.mark.parametrize(
    "text",
    [
        b"--strip-debug\n--target-env vulkan1.0\n--strip-nonsemantic\n",
        b"\xef\xbb\xbf--strip-debug\r\n\r\n\t--strip-nonsemantic",
        b'# --nonsense "\r--strip-debug --strip-nonsemantic # why\r--target-env="vulkan1.0"',
    ],
)
def test_config_files(text):
    assert output_of("spvslim", f"-Oconfig={put('f.cfg', text)}", "a.spv", "-o", "-") == stripped()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"--strip-debgu", "in 'f.cfg': unknown flag"),
        (b"", "in 'f.cfg': there is no flag"),
        (b"\xef\xbb\xbf# --ship\r\n", "there is no flag"),
        (b"-Oconfig=f.cfg", "cannot name another"),
        (b'--keep "printf', "not closed"),
        (b"--target-env", "needs a value"),
        ("--strip-debug".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_wrong_config_files(text, message):
    assert message in refusal_of("spvslim", f"-Oconfig={put('f.cfg', text)}", "a.spv", "-o", "-")


def shown_on_terminal(stream, *command):
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    assert call(*command, env=environment, **{stream: terminal}).returncode == 0
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    return shown


def test_colour_is_the_default_only_on_a_terminal():
    put("a.spv", shader(SHADER.replace("red.hlsl", "\033[2J")))
    assert b"\033[0m" not in output_of("spvslim-dis", "a.spv")
    assert b"\033[0m" in shown_on_terminal("stdout", "spvslim-dis", "a.spv")
    assert b"\033" not in shown_on_terminal("stdout", "spvslim-dis", "--no-color", "a.spv")


def test_a_terminal_counts_under_any_name():
    put("a.spv", shader(SHADER.replace("red.hlsl", "\033[2J")))
    shown = shown_on_terminal("stderr", "spvslim-dis", "--no-color", "a.spv", "-o", "/dev/stderr")
    assert b"\033" not in shown
    assert rb"\x1B[2J" in shown


@pytest.mark.parametrize("flags", ["-o -", "-o /dev/stdout", "--debug-out=- -o b.spv"])
def test_a_binary_is_not_written_to_a_terminal(flags):
    screen, terminal = pty.openpty()
    message = refusal_of("spvslim", *STRIP, "a.spv", *flags.split(), stdout=terminal)
    assert "is a terminal" in message
    os.close(screen)
    os.close(terminal)


def test_progress_shows_on_a_terminal():
    command = ["spvslim", *STRIP, "a.spv", put("b.spv"), "--out-dir", "out"]
    assert b"\rspvslim: 2 of 2\r\033[K" in shown_on_terminal("stderr", *command)
