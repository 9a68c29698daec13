"""The arguments of spvslim_process_shaders, and how the package is found."""

from pathlib import Path

import pytest
from harness.installing import files_under, make
from harness.programs import run, succeed
from harness.samples import SHADER, invalid_shader, output_of, put, shader, stripped

pytestmark = pytest.mark.usefixtures("user")

OUTPUTS = Path("build/spvslim/game")


def configure(body, *options, version=""):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(game NONE)
        find_package(spvslim {version} REQUIRED)
        add_custom_target(game ALL)
        {body}""")
    return run("cmake", "-B", "build", "-G", "Ninja", "-Werror=dev", *options)


def build(body, *options):
    result = configure(body, *options)
    assert (result.returncode, result.stderr) == (0, "")
    succeed("cmake", "--build", "build")


def test_the_default_is_to_ship_the_targets_sources():
    put("a b.spv")
    build("""target_sources(game PRIVATE "a b.spv" CMakeLists.txt)
             spvslim_process_shaders(game)""")
    assert files_under(OUTPUTS) == {"a b.spv"}
    assert (OUTPUTS / "a b.spv").read_bytes() == output_of(
        "spvslim", "--ship", "a b.spv", "-o", "-"
    )


def test_folders_side_outputs_and_their_list():
    put("shaders/sky/a.spv")
    put("shaders/sea/a.spv")
    build("""spvslim_process_shaders(game SHADERS shaders/sky/a.spv shaders/sea/a.spv REFLECT
                 BASE_DIRECTORY shaders OUTPUT_DIRECTORY out EMBED_NAME my_% OUTPUT_VARIABLE made)
             file(WRITE made.txt "${made}")""")
    assert files_under(Path("build/out")) == {"sky/a.h", "sky/a.json", "sea/a.h", "sea/a.json"}
    assert "my_a_spv[]" in Path("build/out/sky/a.h").read_text()
    listed = set(map(Path, Path("made.txt").read_text().split(";")))
    assert listed == set(Path("build/out").resolve().glob("*/*"))


@pytest.mark.parametrize(
    ("arguments", "twin"),
    [
        ("DEBUG_OUT", "spvslim-debug/game/x/a.dbg.spv"),
        ("DEBUG_DIRECTORY symbols", "symbols/x/a.dbg.spv"),
        ("OUTPUT_DIRECTORY spvslim/$<CONFIG>", "spvslim-debug/game/Release/x/a.dbg.spv"),
    ],
)
def test_twins_are_kept_apart_from_what_is_installed(arguments, twin):
    put("x/a.spv")
    build(
        f"""spvslim_process_shaders(game SHADERS x/a.spv BASE_DIRECTORY . REFLECT {arguments}
                OUTPUT_VARIABLE shipped DEBUG_VARIABLE twins)
            install(FILES ${{shipped}} DESTINATION dist)
            install(FILES ${{twins}} DESTINATION symbols)""",
        "-DCMAKE_BUILD_TYPE=Release",
    )
    succeed("cmake", "--install", "build", "--prefix", "root")
    assert files_under(Path("root")) == {"dist/a.spv", "dist/a.json", "symbols/a.dbg.spv"}
    assert b"return 1;" in Path("build", twin).read_bytes()
    assert not list(Path("build/spvslim").rglob("*.dbg.spv"))


def test_flags_may_depend_on_the_configuration():
    put("a.spv")
    body = """spvslim_process_shaders(game SHADERS a.spv
                  FLAGS "$<$<CONFIG:Release>:--strip-debug;--strip-nonsemantic>")"""
    build(body, "-DCMAKE_BUILD_TYPE=Debug")
    assert (OUTPUTS / "a.spv").read_bytes() == shader()
    build(body, "-DCMAKE_BUILD_TYPE=Release")
    assert (OUTPUTS / "a.spv").read_bytes() == stripped()


def test_called_twice_and_from_another_folder():
    put("a.spv")
    put("more/b.spv")
    put(
        "more/CMakeLists.txt", b"find_package(spvslim)\nspvslim_process_shaders(game SHADERS b.spv)"
    )
    build("spvslim_process_shaders(game SHADERS a.spv)\nadd_subdirectory(more)")
    assert files_under(OUTPUTS) == {"a.spv"}
    assert files_under(Path("build/more/spvslim/game")) == {"b.spv"}


def test_a_shader_is_rebuilt_for_the_output_of_its_next_stage():
    vertex = SHADER.replace("Fragment", "Vertex").replace("OpExecutionMode", ";")
    put("a.vert.spv", shader(vertex))
    put("a.frag.spv")
    build("""spvslim_process_shaders(game SHADERS a.vert.spv a.frag.spv
                 NEXT_STAGES a.vert.spv a.frag.spv)""")
    assert b"Output" not in output_of("spvslim-dis", OUTPUTS / "a.vert.spv")
    put("a.frag.spv", shader(SHADER.replace("%float 1", "%float 2")))
    assert "Processing SPIR-V a.vert.spv" in succeed("cmake", "--build", "build").stdout


@pytest.mark.parametrize("changed", ["flags.txt", "extra.txt", "tool"])
def test_everything_that_a_rule_reads_is_a_dependency(changed):
    put("a.spv")
    put("flags.txt", b"--strip-debug")
    put("extra.txt", b"")
    put("tool", b'#!/bin/sh\nexec spvslim "$@"').chmod(0o755)
    build(
        "spvslim_process_shaders(game SHADERS a.spv FLAGS -Oconfig=flags.txt DEPENDS extra.txt)",
        f"-DSPVSLIM_EXECUTABLE={Path('tool').resolve()}",
    )
    assert "Processing SPIR-V" not in succeed("cmake", "--build", "build").stdout
    Path(changed).touch()
    assert "Processing SPIR-V" in succeed("cmake", "--build", "build").stdout


def test_an_invalid_shader_fails_the_build():
    put("a.spv", invalid_shader())
    assert configure("spvslim_process_shaders(game SHADERS a.spv)").returncode == 0
    result = run("cmake", "--build", "build")
    assert result.returncode != 0
    assert "a.spv: error" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing", "is not a target"),
        ("game", "has no shaders"),
        ("game REFLCT", "unknown arguments: REFLCT"),
        ("game SHADERS x/a.spv y/a.spv", "two shaders would write"),
        ("game SHADERS x/a.spv BASE_DIRECTORY y", "is not under BASE_DIRECTORY"),
        ("game SHADERS a.spv OUTPUT_DIRECTORY .", "would be its own output"),
    ],
)
def test_mistakes_are_named(arguments, message):
    result = configure(f"spvslim_process_shaders({arguments})")
    assert result.returncode != 0
    assert message in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("version", "is_found"), [("0.1", True), ("0.1...99", True), ("99", False), ("0...<0.1", False)]
)
def test_versions(version, is_found):
    assert (configure("", version=version).returncode == 0) == is_found


def test_an_installed_tree_may_be_moved(tmp_path):
    make("install", f"PREFIX={tmp_path}/old", f"LIBDIR={tmp_path}/old/lib/deeper")
    Path("old").rename("new")
    put("a.spv")
    build(
        """spvslim_process_shaders(game SHADERS a.spv)
           file(COPY "${spvslim_REFLECTION_SCHEMA}" DESTINATION .)""",
        f"-Dspvslim_DIR={tmp_path}/new/lib/deeper/cmake/spvslim",
    )
    assert f"{tmp_path}/new/bin/spvslim" in Path("build/build.ninja").read_text()
