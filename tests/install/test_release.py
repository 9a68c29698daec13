"""Copies built afresh need no checkout and write the same bytes as the build under test: from
`make dist` by clang with no GNU extension, and from a clone by gcc through FetchContent."""

import os
import shutil
import subprocess

import pytest
from harness.corpus import MODULES
from harness.installing import OWN_MAKE, exported_names, public_names
from harness.programs import ROOT, product, reference, succeed
from harness.random_modules import SEEDS, compile_random
from harness.samples import output_of, put, tree

FLAG_SETS = ["--ship --reflect --debug-out=.", "-O --embed"]


@pytest.fixture
def clone(tmp_path):
    """A clone of the working tree as it is now, committed or not."""
    origin = tmp_path / "origin.git"
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_DIR": str(origin), "GIT_WORK_TREE": str(ROOT)}
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "--all"], [*identity, "commit", "--message=Snapshot"]):
        succeed("git", *command, cwd=ROOT, env=settings)
    succeed("git", "clone", origin, tmp_path / "clone")
    shutil.rmtree(origin)
    return tmp_path / "clone"


def build_at_length(*command, cwd):
    """With no time limit, and with none of the settings of the build under test."""
    settings = {"CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"}
    env = {name: value for name, value in os.environ.items() if name not in settings} | OWN_MAKE
    env["PATH"] = f"{reference('glslangValidator').parent}{os.pathsep}{env['PATH']}"
    subprocess.run(command, cwd=cwd, env=env, check=True)


def assert_same_outputs(their_program, folder):
    inputs = folder / "inputs"
    inputs.mkdir()
    for number, module in enumerate(MODULES):
        shutil.copy(module.path, inputs / f"corpus{number}.spv")
    for seed in SEEDS:
        shutil.copy(compile_random(seed, folder, debug_info=False)[0], inputs / f"random{seed}.spv")

    for number, flags in enumerate(FLAG_SETS):
        ours, theirs = folder / f"ours{number}", folder / f"theirs{number}"
        for program, place in [(product("spvslim"), ours), (their_program, theirs)]:
            place.mkdir()
            succeed(program, *flags.split(), "--out-dir=.", inputs, cwd=place)
        expected, found = tree(ours), tree(theirs)
        assert len(expected) >= len(MODULES) + len(SEEDS)
        assert [name for name in expected | found if expected.get(name) != found.get(name)] == []


def test_from_the_archive_with_clang(clone, tmp_path):
    succeed("make", "dist", cwd=clone, env=OWN_MAKE)
    (archive,) = clone.glob("build/spvslim-*.tar.gz")
    succeed("tar", "xf", archive, "-C", tmp_path)
    shutil.rmtree(clone)
    source = tmp_path / archive.name.removesuffix(".tar.gz")
    settings = [
        "CC=clang",
        "CFLAGS=-O1",
        "CPPFLAGS=-DPLAIN_C -Werror -Wno-format-nonliteral",
        f"PREFIX={tmp_path}/prefix",
    ]
    build_at_length("make", "-s", f"-j{os.cpu_count()}", "install", *settings, cwd=source)
    shutil.rmtree(source)
    assert_same_outputs(tmp_path / "prefix/bin/spvslim", tmp_path)


def test_from_a_clone_with_fetchcontent(clone, tmp_path):
    # Unoptimized, which is the quickest to build and the least like the build under test.
    settings = [f"-DSPVSLIM_REPOSITORY={clone.as_uri()}", "-DCMAKE_C_FLAGS=-ffast-math", "-GNinja"]
    example = ROOT / "examples/fetchcontent"
    build_at_length("cmake", "-Werror=dev", "-B", "build", *settings, example, cwd=tmp_path)
    shutil.rmtree(clone)
    build_at_length("cmake", "--build", "build", cwd=tmp_path)

    build, fetched = tmp_path / "build", tmp_path / "build/_deps/spvslim-build"
    assert "fragment shader: " in succeed(build / "app").stdout
    module, shipped = put(tmp_path / "a.spv"), tmp_path / "shipped.spv"
    succeed(build / "ship", module, shipped)
    assert shipped.read_bytes() == output_of("spvslim", "--ship", module, "-o", "-")
    assert_same_outputs(fetched / "spvslim", tmp_path)

    assert not (fetched / "spvslim-val").exists()
    build_at_length("ninja", "spvslim-val", "spvslim-shared", cwd=build)
    succeed(fetched / "spvslim-val", "--require-stripped", shipped)
    for library in ("libspvslim.a", "libspvslim.so"):
        assert exported_names(fetched / library) == public_names()
