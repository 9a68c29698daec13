"""The Windows programs against the native ones. `make test-windows` runs this file."""

import os
import subprocess
from pathlib import Path

from harness.programs import BUILD, TIMEOUT_SECONDS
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
