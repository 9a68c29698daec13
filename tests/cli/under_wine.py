"""The Windows programs against the native ones. `make test-windows` runs this file."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness.installing import public_names
from harness.programs import BUILD, ROOT, TIMEOUT_SECONDS, succeed
from harness.samples import SHADER, STRIP, invalid_shader, output_of, put, shader, stripped, tree

WINDOWS = BUILD / "windows"
WINE = {"WINEPREFIX": str(WINDOWS / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}


def wine(name, *arguments, stdin=b"", status=0):
    result = subprocess.run(
        ["wine", WINDOWS / f"{name}.exe", *arguments],
        input=stdin,
        capture_output=True,
        env=os.environ | WINE,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    assert result.returncode == status, result.stderr
    return result


def compile_for_windows(name, *arguments):
    """Returns what `wine` takes as the program's name."""
    succeed("x86_64-w64-mingw32-gcc", f"-I{ROOT}/include", *arguments, "-o", f"{name}.exe")
    return Path(name).resolve()


def test_standard_streams_are_binary():
    source = SHADER.replace("return 1;", "\r\n\x1a\n")
    module = shader(source)
    assert wine("spvslim", "-o", "-", stdin=module).stdout == module
    assert wine("spvslim-dis", stdin=module).stdout == output_of("spvslim-dis", stdin=module)
    flags = ["--target-env=vulkan1.0", "-o", "-"]
    assert wine("spvslim-as", *flags, stdin=source.encode()).stdout == module


def test_a_file_with_any_name_is_replaced():
    name = str(put("çava 影.spv"))
    wine("spvslim", *STRIP, name, "-o", name)
    assert tree() == {"a.spv": shader(), name: stripped()}


def test_a_batch_with_a_bad_file():
    names = [f"影/{number}/é.spv" for number in range(20)]
    for name in names:
        put(f"in/{name}")
    put("in/ошибка.spv", invalid_shader())
    result = wine("spvslim", *STRIP, "-j4", "--out-dir", "new\\вывод", "in\\", status=1)
    assert "ошибка.spv: error" in result.stderr.decode()
    assert tree("new/вывод") == dict.fromkeys(names, stripped())


def test_names_that_differ_only_in_case_clash():
    result = wine("spvslim", "--out-dir=out", "a.spv", put("x/A.spv"), status=1)
    assert b"would both be written" in result.stderr


def test_the_null_device():
    wine("spvslim", "a.spv", "-o", "NUL")
    assert list(tree()) == ["a.spv"]


def test_optimized_bytes_are_the_same():
    wine("spvslim", "-O", "a.spv", "-o", "b.spv")
    assert Path("b.spv").read_bytes() == output_of("spvslim", "-O", "a.spv", "-o", "-")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out-dir . IN", "would replace the input"),
        ("--out-dir new\\.. in", "would replace the input"),
        ("--debug-out=ÉTÉ. --out-dir .\\été a.spv x/a.dbg.spv", "would both be written"),
        ("--reflect=A.SPV a.spv", "is the input"),
        ("--reflect=hard a.spv", "is the input"),
        ("-Oconfig=config a.spv -o CONFIG", "which this command reads"),
        ("--reflect a.spv -o b.spv", "was not written by spvslim"),
    ],
)
def test_no_file_is_lost(arguments, message):
    for name in ("in/a.spv", "in/in/a.spv", "x/a.dbg.spv"):
        put(name)
    put("config", b"-O")
    put("b.json", b"{}")
    os.link("a.spv", "hard")
    before = tree()
    assert message in wine("spvslim", *arguments.split(), status=1).stderr.decode()
    assert tree() == before


def test_a_second_run_in_place_keeps_the_twin():
    for _ in range(2):
        wine("spvslim", "--ship", "--reflect", "--debug-out", ".", "--out-dir", ".", ".")
        assert b"return 1;" in Path("a.dbg.spv").read_bytes()
        assert b"color" in Path("a.json").read_bytes()


def test_the_gate_finds_a_module_behind_a_loop_of_links():
    put("dist/clean.spv", stripped())
    wine("spvslim-val", "--require-stripped", "dist")
    put("elsewhere/shader.bin")
    Path("dist/more").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("../dist")
    result = wine("spvslim-val", "--require-stripped", "dist", status=1)
    assert b"dist/more/shader.bin: error" in result.stderr
    assert b"1 of 2 files failed" in result.stderr


def test_long_paths():
    name = "/".join(["x" * 100] * 6) + "/a.spv"
    put(f"in/{name}")
    for _ in range(2):
        wine("spvslim", *STRIP, "--out-dir", "out", "in")
        assert tree("out") == {name: stripped()}


# Holds a.spv as a virus scanner would, for the milliseconds given, while spvslim replaces it.
SCANNER = b"""
#include <process.h>
#include <stdlib.h>
#include <windows.h>
int main(int count, char **arguments) {
    HANDLE file = CreateFileA("a.spv", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    HANDLE child = (HANDLE)_spawnv(_P_NOWAIT, arguments[2], (const char **)arguments + 2);
    int status;
    WaitForSingleObject(child, atoi(arguments[1]));
    CloseHandle(file);
    _cwait(&status, (intptr_t)child, 0);
    return status;
}"""


def test_a_file_that_is_held_for_a_moment_is_replaced():
    scanner = compile_for_windows("scanner", put("scanner.c", SCANNER))
    put("spvslim.exe", (WINDOWS / "spvslim.exe").read_bytes())
    command = ["spvslim.exe", *STRIP, "a.spv", "-o", "a.spv"]
    wine(scanner, "100000", *command, status=1)
    assert Path("a.spv").read_bytes() == shader()
    wine(scanner, "500", *command)
    assert Path("a.spv").read_bytes() == stripped()


@pytest.mark.parametrize("library", ["libspvslim.a", "libspvslim.dll.a"])
def test_the_libraries_work_and_leave_common_names_to_the_user(library):
    own = put("own.c", b"int ir_read = 1;\nint grammar_strings = 2;\n")
    ship = compile_for_windows("ship", ROOT / "examples/api/ship.c", own, WINDOWS / "lib" / library)
    put("spvslim.dll", (WINDOWS / "lib/spvslim.dll").read_bytes())
    wine(ship, "a.spv", "b.spv")
    assert Path("b.spv").read_bytes() == output_of("spvslim", "--ship", "a.spv", "-o", "-")


def test_the_dll_exports_only_the_api():
    tables = succeed("x86_64-w64-mingw32-objdump", "-p", WINDOWS / "lib/spvslim.dll").stdout
    exports = re.findall(r"^\t\[ *\d+\] (\w+)$", tables, re.M)
    assert set(exports) == public_names()
