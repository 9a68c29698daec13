"""Builds each of examples/ against an installed copy."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from harness.installing import files_under, modification_times
from harness.programs import ROOT, product, run, succeed
from harness.samples import invalid_shader, output_of, put

# The folder, the command that configures it, and the one that builds it.
PROJECTS = {
    "cmake-ninja": ("cmake", "cmake -B build -G Ninja", "cmake --build build"),
    "cmake-make": ("cmake", "cmake -B build -G 'Unix Makefiles'", "cmake --build build"),
    "meson": ("meson", "meson setup build", "ninja -C build"),
    "make": ("make", "true", "make"),
}
ENDINGS = [".spv", ".h", ".json", ".dbg.spv"]


@pytest.fixture
def examples(user):
    return shutil.copytree(ROOT / "examples", Path("my examples"), ignore=lambda *_: ["build"])


@pytest.mark.parametrize(("folder", "configure", "build"), PROJECTS.values(), ids=PROJECTS)
def test_touching_one_shader_rebuilds_only_that_one(examples, folder, configure, build):
    project = examples / folder

    def rebuilt():
        before = modification_times(project)
        succeed(*shlex.split(build), cwd=project)
        changed = {
            Path(name).name for name, _ in modification_times(project).items() - before.items()
        }
        return {name for name in changed if name == "app" or name.startswith("triangle.")}

    def outputs_of(*stages):
        return {"app"} | {f"triangle.{stage}{ending}" for stage in stages for ending in ENDINGS}

    def expected_report():
        modules = [project / f"build/triangle.{stage}.spv" for stage in ("vert", "frag")]
        sizes = [len(output_of("spvslim", "--ship", module, "-o", "-")) for module in modules]
        return "vertex shader: {} bytes\nfragment shader: {} bytes\n".format(*sizes)

    succeed(*shlex.split(configure), cwd=project)
    assert rebuilt() == outputs_of("vert", "frag")
    first_report = succeed(project / "build/app").stdout
    assert first_report == expected_report()
    assert rebuilt() == set()

    source = examples / "shaders/triangle.frag"
    source.write_text(source.read_text().replace("* 0.5", "* 0.5 + 0.25"))
    assert rebuilt() | {"triangle.frag.json"} == outputs_of("frag")
    assert succeed(project / "build/app").stdout == expected_report() != first_report

    if "ninja" in f"{configure} {build}".lower():
        source.write_text(source.read_text() + "// A comment changes nothing that ships.\n")
        assert rebuilt() == {"triangle.frag.spv", "triangle.frag.dbg.spv"}
        assert rebuilt() == set()


def test_the_manuals_make_recipe_works_in_a_fresh_checkout(user):
    manual = (ROOT / "docs/build-systems.md").read_text()
    put("Makefile", manual.partition("```make\n")[2].partition("```")[0].encode())
    put("build/sky/a.spv")
    succeed("make", "dist/sky/a.spv")
    assert files_under(Path("dist")) == {"sky/a.spv", "sky/a.json"}


def assert_ships(program):
    reflection = json.loads(succeed(program, put("a.spv"), "out.spv").stdout)
    assert reflection["outputs"][0]["name"] == "color"
    assert Path("out.spv").read_bytes() == output_of("spvslim", "--ship", "a.spv", "-o", "-")

    refusal = run(program, put("bad.spv", invalid_shader()), "bad.out")
    assert refusal.returncode == 1
    assert "bad.spv: error" in refusal.stderr


def test_api_program_through_pkg_config(examples, prefix):
    flags = shlex.split(succeed("pkg-config", "--cflags", "--libs", "spvslim").stdout)
    succeed("cc", examples / "api/ship.c", *flags, f"-Wl,-rpath,{prefix}/lib", "-o", "ship")
    assert "libspvslim.so.0" in succeed("readelf", "-d", "ship").stdout
    assert_ships("./ship")


def test_api_program_through_cmake(examples):
    succeed("cmake", "-S", examples / "api", "-B", "build", "-G", "Ninja")
    succeed("cmake", "--build", "build")
    assert_ships("build/ship")
    assert_ships("build/ship-shared")

    source = ROOT / "tests/cases/passes/specialize/run_time.spvasm"
    succeed(product("spvslim-as"), source, "-o", "variants.spv")
    succeed("build/specialize", "variants.spv", "0:5", "variant.spv")
    text = succeed(product("spvslim-dis"), "variant.spv").stdout
    assert "OpStore %out %uint_10" in text
    assert "OpSpecConstant" not in text
