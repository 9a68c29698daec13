"""Copies built afresh, from `make dist` by clang and from a clone by gcc, need no checkout and
write the same bytes as the build under test."""

import os
import shutil
import subprocess

import pytest
from harness.corpus import MODULES
from harness.installing import OWN_MAKE
from harness.programs import ROOT, product, succeed
from harness.random_modules import SEEDS, compile_random
from harness.samples import tree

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


def install_and_delete(source, prefix, *variables):
    command = ["make", "-s", f"-j{os.cpu_count()}", "install", f"PREFIX={prefix}", *variables]
    subprocess.run(command, cwd=source, env=os.environ | OWN_MAKE, check=True)
    shutil.rmtree(source)


def assert_same_outputs(prefix, folder):
    inputs = folder / "inputs"
    inputs.mkdir()
    for number, module in enumerate(MODULES):
        shutil.copy(module.path, inputs / f"corpus{number}.spv")
    for seed in SEEDS:
        shutil.copy(compile_random(seed, folder, debug_info=False)[0], inputs / f"random{seed}.spv")

    for number, flags in enumerate(FLAG_SETS):
        ours, theirs = folder / f"ours{number}", folder / f"theirs{number}"
        for program, place in [(product("spvslim"), ours), (prefix / "bin/spvslim", theirs)]:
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
    install_and_delete(source, tmp_path / "prefix", "CC=clang", "CFLAGS=-O1")
    assert_same_outputs(tmp_path / "prefix", tmp_path)


def test_from_a_clone_with_gcc(clone, tmp_path):
    # Unoptimized, which is the quickest to build and the least like the build under test.
    install_and_delete(clone, tmp_path / "prefix", "CC=gcc", "CFLAGS=-O0")
    assert_same_outputs(tmp_path / "prefix", tmp_path)
