"""--ship and its debug twin, on every module of the corpus."""

import shutil

import pytest
from harness.corpus import MODULES, transform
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
    by_parts = run_on(module, f"-Os --trim-capabilities {STRIP}", tmp_path / "b.spv")
    assert shipped.read_bytes() == by_parts.read_bytes()
    assert shipped.stat().st_size <= run_on(module, STRIP, tmp_path / "c.spv").stat().st_size


@each_module
@pytest.mark.parametrize("options", ["", f"{KEEP} {PRESERVE}"], ids=["plain", "keeping"])
def test_stripping_the_twin_gives_the_shipped_bytes(module, options, tmp_path):
    alone = run_on(module, f"--ship {options}", tmp_path / "alone.spv")
    shipped = run_on(module, f"--ship {options} --debug-out --reflect", tmp_path / "a.spv")
    twin = tmp_path / "a.dbg.spv"
    stripped = transform(twin, module.env, f"{STRIP} {options}", tmp_path / "stripped.spv")
    assert alone.read_bytes() == shipped.read_bytes() == stripped.read_bytes()

    longest_line = max(map(bytes.strip, module.source.read_bytes().splitlines()), key=len)
    assert (longest_line in twin.read_bytes()) == (longest_line in module.path.read_bytes())
    assert longest_line not in shipped.read_bytes()


def test_output_ignores_paths_locale_and_threads(tmp_path):
    def ship_in(folder, threads, env):
        (folder / "in").mkdir(parents=True)
        for number, module in enumerate(MODULES):
            shutil.copy(module.path, folder / f"in/{number}.spv")
        flags = ["--ship", "--reflect", "--debug-out", "--embed", f"-j{threads}"]
        succeed(product("spvslim"), *flags, "--out-dir=out", folder / "in", cwd=folder, env=env)
        return tree(folder / "out")

    plain = ship_in(tmp_path / "a", 1, {"LC_ALL": "C"})
    assert len(plain) == 3 * len(MODULES)
    assert ship_in(tmp_path / "b/größer und tiefer", 7, turkish_locale(tmp_path)) == plain
    for number, module in enumerate(MODULES):
        piped = output_of("spvslim", "--ship", "--reflect", stdin=module.path.read_bytes())
        assert piped == plain[f"{number}.json"]
