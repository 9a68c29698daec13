"""--ship and its debug twin, on every module of the corpus."""

import re
import shutil

import pytest
from harness.corpus import CORPUS, FULL_DEBUG, MODULES, PLAIN, Module, recent_glslang, transform
from harness.programs import product, succeed
from harness.samples import output_of, tree, turkish_locale

each_module = pytest.mark.parametrize("module", MODULES, ids=str)

STRIP = "--strip-debug --strip-nonsemantic"
PRESERVE = "--preserve-bindings --preserve-interface --preserve-spec-constants"
KEEP = "--keep=interface-names,printf"


def run_on(module, flags, output):
    return transform(module.path, module.env, flags, output)


@each_module
def test_ship_is_optimizing_for_size_trimming_and_both_strips(module, tmp_path):
    shipped = run_on(module, "--ship --require-stripped", tmp_path / "shipped.spv")
    parts = f"--strip-printf -Os --trim-capabilities --sort-declarations --compact-ids {STRIP}"
    by_parts = run_on(module, parts, tmp_path / "b.spv")
    assert shipped.read_bytes() == by_parts.read_bytes()
    assert shipped.stat().st_size <= run_on(module, STRIP, tmp_path / "c.spv").stat().st_size


@each_module
@pytest.mark.parametrize("options", ["", f"{KEEP} {PRESERVE}"], ids=["plain", "keeping"])
def test_stripping_the_twin_gives_the_shipped_bytes(module, options, tmp_path):
    alone = run_on(module, f"--ship {options}", tmp_path / "alone.spv")
    twin = tmp_path / "a.dbg.spv"
    shipped = run_on(module, f"--ship {options} --debug-out={twin} --reflect", tmp_path / "a.spv")
    stripped = transform(twin, module.env, f"{STRIP} {options}", tmp_path / "stripped.spv")
    assert alone.read_bytes() == shipped.read_bytes() == stripped.read_bytes()

    longest_line = max(map(bytes.strip, module.source.read_bytes().splitlines()), key=len)
    assert (longest_line in twin.read_bytes()) == (longest_line in module.path.read_bytes())
    assert longest_line not in shipped.read_bytes()


@pytest.mark.parametrize("module", MODULES[::5], ids=str)
def test_the_twin_follows_a_renumbering(module, tmp_path):
    flags, twin = "--ship --canonicalize-ids", tmp_path / "twin.spv"
    shipped = run_on(module, f"{flags} --debug-out={twin}", tmp_path / "a.spv")
    stripped = transform(twin, module.env, STRIP, tmp_path / "stripped.spv")
    alone = run_on(module, flags, tmp_path / "alone.spv")
    assert alone.read_bytes() == shipped.read_bytes() == stripped.read_bytes()


def ship(path, env, options=""):
    return output_of("spvslim", "--ship", f"--target-env={env}", *options.split(), path, "-o", "-")


@each_module
@pytest.mark.parametrize("options", ["", f"{KEEP} {PRESERVE}"], ids=["plain", "keeping"])
def test_a_module_ships_as_its_stripped_form_does(module, options, tmp_path):
    stripped = run_on(module, f"{STRIP} {options}", tmp_path / "stripped.spv")
    assert ship(module.path, module.env, options) == ship(stripped, module.env, options)


@each_module
def test_shipped_ids_have_no_gaps(module):
    binary = ship(module.path, module.env)
    text = output_of("spvslim-dis", "--raw-id", stdin=binary)
    bound = int(re.search(rb"; Bound: (\d+)", text)[1])
    assert sorted(map(int, re.findall(rb"^ *%(\d+) = ", text, re.M))) == list(range(1, bound))


@pytest.mark.parametrize("module", [m for m in MODULES if m.variant != PLAIN], ids=str)
def test_a_debug_build_ships_as_a_plain_one_does(module):
    assert ship(module.path, module.env) == ship(Module(module.source).path, module.env)


def test_a_comment_changes_no_shipped_byte(tmp_path):
    module = Module(CORPUS / "glsl/lighting.frag", FULL_DEBUG)
    source, compiled = tmp_path / "commented.frag", tmp_path / "commented.spv"
    source.write_text(module.source.read_text().replace("{\n", "{ // why\n// and how\n"))
    succeed(recent_glslang(), "-V", "-gVS", "--target-env", module.env, source, "-o", compiled)
    assert ship(compiled, module.env) == ship(module.path, module.env)


def test_output_ignores_paths_locale_and_threads(tmp_path):
    def ship_in(folder, threads, env):
        (folder / "in").mkdir(parents=True)
        for number, module in enumerate(MODULES):
            shutil.copy(module.path, folder / f"in/{number}.spv")
        flags = ["--ship", "--reflect", "--debug-out=out", "--embed", f"-j{threads}"]
        succeed(product("spvslim"), *flags, "--out-dir=out", folder / "in", cwd=folder, env=env)
        return tree(folder / "out")

    plain = ship_in(tmp_path / "a", 1, {"LC_ALL": "C"})
    assert len(plain) == 3 * len(MODULES)
    assert ship_in(tmp_path / "b/größer und tiefer", 7, turkish_locale(tmp_path)) == plain
    for number, module in enumerate(MODULES):
        piped = output_of("spvslim", "--ship", "--reflect", stdin=module.path.read_bytes())
        assert piped == plain[f"{number}.json"]
