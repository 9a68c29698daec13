"""--embed, --stats, --time-report and --print-all."""

import array
import re
from pathlib import Path

import pytest
from harness.programs import run, succeed
from harness.samples import SHADER, STRIP, call, output_of, put, refusal_of, shader, stripped, tree


def report(*flags):
    result = call("spvslim", "a.spv", *flags)
    assert (result.returncode, result.stdout) == (0, b"")
    return result.stderr.decode()


def test_an_embedded_module_compiles_to_the_same_bytes():
    output_of("spvslim", *STRIP, "--embed=red", "a.spv", "-o", "red.h")
    program = '#include "red.h"\n#include "red.h"\n#include <stdio.h>\n'
    program += 'int main(void) { return !fwrite(red, sizeof red, 1, fopen("b.spv", "wb")); }\n'
    succeed("cc", "-std=c99", "-Wall", "-Wpedantic", "-Werror", put("main.c", program.encode()))
    succeed("./a.out")
    assert Path("b.spv").read_bytes() == stripped()


def test_an_embedded_module_can_be_read_back():
    header = output_of("spvslim", "--embed", "a.spv", "-o", "-")
    assert output_of("spvslim", "-o", "-", stdin=header) == shader()


def test_two_modules_of_one_name_cannot_hide_each_other():
    put("in/day/sky.spv")
    put("in/night/sky.spv", stripped())
    for time in ("day", "night"):
        output_of("spvslim", "--embed", f"--out-dir={time}", f"in/{time}")
    both = put("main.c", b'#include "day/sky.h"\n#include "night/sky.h"\n')
    assert "redefinition" in run("cc", "-c", both, env={"LC_ALL": "C"}).stderr


def test_arrays_of_one_batch_are_told_apart_by_their_folders():
    for name in ("sky", "day/sky", "night/late/sky", "night/moon"):
        put(f"in/{name}.spv")
    output_of("spvslim", *STRIP, "--target-env", "vulkan1.0", "--embed=k", "--out-dir=out", "in")
    names = {path: re.search(rb"(\w+)\[\]", text)[1] for path, text in tree("out").items()}
    assert names == {
        "sky.h": b"k_sky_spv",
        "day/sky.h": b"k_day_sky_spv",
        "night/late/sky.h": b"k_night_late_sky_spv",
        "night/moon.h": b"k_moon_spv",
    }
    assert output_of("spvslim", "out/day/sky.h", "-o", "-") == stripped()


@pytest.mark.parametrize("names", ["a-b.spv a_b.spv", "a/b.spv c/b.spv a_b.spv"])
def test_arrays_that_folders_cannot_tell_apart_are_refused(names):
    for name in names.split():
        put(f"in/{name}")
    message = refusal_of("spvslim", "--embed", "--out-dir=out", "in")
    assert "would both be embedded as a_b_spv" in message
    assert not Path("out").exists()


def test_embedded_words_do_not_depend_on_byte_order():
    swapped = array.array("I", shader())
    swapped.byteswap()
    header = output_of("spvslim", "--embed=red", "-o", "-", stdin=swapped.tobytes())
    assert header == output_of("spvslim", "--embed=red", "-o", "-", "a.spv")


@pytest.mark.parametrize(
    ("flag", "file", "header", "name"),
    [
        ("--embed", "fog.frag.spv", "fog.frag.h", "fog_frag_spv"),
        ("--embed", "2d é*.spv", "2d é*.h", "spv_2d_xc3xa9__spv"),
        ("--embed=game", "fog.spv", "fog.h", "game_fog_spv"),
        ("--embed=k_%_words", "fog.spv", "fog.h", "k_fog_spv_words"),
    ],
)
def test_a_batch_derives_embedded_names(flag, file, header, name):
    put(f"in/{file}")
    output_of("spvslim", flag, "--out-dir=out", "in")
    assert f"static const uint32_t {name}[] = {{".encode() in tree("out")[header]


def test_stats_account_for_every_byte():
    text = report(*STRIP, "--stats")
    rows = re.findall(r"^  ([a-z ]+?) +(\d+) +(\d+)  [#.]+$", text, re.M)
    parts = {name: (int(before), int(after)) for name, before, after in rows}
    assert sum(before for before, _ in parts.values()) == len(shader())
    assert parts.pop("declarations")[1] + 48 == len(stripped())
    assert parts == {
        "code": (48, 48),
        "names": (16, 0),
        "source": (28, 0),
        "debug info": (36, 0),
        "reflection": (24, 0),
    }
    assert text.startswith(f"a.spv: {len(shader())} -> {len(stripped())} bytes")
    assert re.search(r"strip-debug +-80\n  strip-nonsemantic +-60\n", text)
    assert text.endswith("no longer needs the extension SPV_GOOGLE_hlsl_functionality1\n")
    assert tree() == {"a.spv": shader()}


def test_the_stats_of_a_batch_end_with_totals():
    modules = [shader(SHADER.replace('"main"', f'"{"m" * 4 * n}"')) for n in (2, 9, 4, 5, 6, 7)]
    modules += [shader(), shader(SHADER.replace("return 1;", "return 1 + 0;"))]
    for number, module in enumerate(modules):
        put(f"in/{number}.spv", module)
    put("in/bad.spv", b"")
    sizes = [len(output_of("spvslim", *STRIP, "-o", "-", stdin=module)) for module in modules]

    totals = refusal_of("spvslim", *STRIP, "--stats", "in").partition("\nspvslim: ")[2]
    assert totals.startswith(f"8 modules: {sum(map(len, modules))} -> {sum(sizes)} bytes")
    assert re.findall(r"(\d+) +(\d+)  in/(\d).spv", totals) == [
        (str(len(modules[i])), str(sizes[i]), str(i)) for i in (1, 5, 4, 3, 2)
    ]
    assert f"identical to an earlier one: 1, with {len(stripped())} bytes" in totals


def test_stats_do_not_release_what_is_still_declared():
    assert "no longer" not in report("--strip-debug", "--stats")


def test_the_time_report_has_a_row_for_each_pass():
    text = report(*STRIP, "--strip-debug", "--time-report", "-o", "b.spv")
    assert re.findall(r"^  ([a-z-]+) +(\d+) +\d+ +\d+$", text, re.M) == [
        ("strip-debug", "2"),
        ("strip-nonsemantic", "1"),
    ]


def test_print_all_shows_each_stage_harmlessly():
    put("a.spv", shader(SHADER.replace("red.hlsl", "\033[2J")))
    text = report(*STRIP, "--print-all", "-o", "b.spv")
    stages = re.findall(r"^; a.spv: IR (.*)\n((?:.+\n)+)", text, re.M)
    assert [(title, "OpName" in code, "UserSemantic" in code) for title, code in stages] == [
        ("before pass strip-debug", True, True),
        ("before pass strip-nonsemantic", False, True),
        ("after the last pass", False, False),
    ]
    assert "\033" not in text
    assert Path("b.spv").read_bytes() == stripped()


def pass_rows(text):
    return {name: int(size) for name, size in re.findall(r"^  (\S.*?) +([+-]\d+)$", text, re.M)}


def test_stats_do_not_charge_a_pass_with_line_markers():
    put("a.spv", shader(SHADER.replace("OpLine %file 1 1", "OpLine %file 1 1\nOpLine %file 2 1")))
    rows = pass_rows(report("--ccp", "--eliminate-dead-declarations", "--stats"))
    assert rows == {"ccp": 0, "eliminate-dead-declarations": 0, "(line and scope markers)": -16}


def test_stats_leave_out_the_passes_that_were_undone():
    grows = Path(__file__).parents[1] / "cases/passes/recipes/never_larger.spvasm"
    put("a.spv", shader(grows.read_text()))
    assert "ssa-rewrite" in pass_rows(report("-O", "--stats"))
    rows = pass_rows(report("--strip-debug", "-Os", "--stats"))
    assert "ssa-rewrite" not in rows
    assert {name: size for name, size in rows.items() if size} == {"strip-debug": -16}
