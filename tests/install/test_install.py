"""What `make install` puts where, and that `make uninstall` takes exactly that away."""

import os
import re
import shlex
from pathlib import Path

import pytest
from harness.installing import exported_names, files_under, make, public_names, try_make
from harness.programs import ROOT, succeed
from harness.samples import put, stripped

PROGRAMS = ["spvslim", "spvslim-val", "spvslim-dis", "spvslim-as", "spvslim-link"]
LINKS = ["spirv-opt", "spirv-val", "spirv-dis", "spirv-as", "spirv-link"]
HEADER = (ROOT / "include/spvslim.h").read_text()
VERSION = re.search(r'SPVSLIM_VERSION "(.*)"', HEADER)[1]


def flags_of(program):
    return re.findall(r"^  (-[\w-]+)", succeed(program, "--help").stdout, re.M)


def test_staging_follows_the_variables_and_uninstall_undoes_it(tmp_path):
    places = [f"DESTDIR={tmp_path}", "PREFIX=/opt/slim", "LIBDIR=/opt/slim/lib64"]
    put(tmp_path / "opt/slim/bin/other")
    umask = os.umask(0o077)
    try:
        make("install", "install-spirv-links", *places)
    finally:
        os.umask(umask)

    root = tmp_path / "opt/slim"
    assert files_under(root) >= {
        *(f"bin/{name}" for name in PROGRAMS + LINKS),
        *(f"share/man/man1/{name}.1" for name in PROGRAMS),
        *(f"share/bash-completion/completions/{name}" for name in PROGRAMS),
        *(f"lib64/libspvslim.{end}" for end in ["a", "so", "so.0", f"so.{VERSION}"]),
        "lib64/pkgconfig/spvslim.pc",
        "lib64/cmake/spvslim/spvslimConfig.cmake",
        "include/spvslim.h",
        "share/spvslim/reflection.schema.json",
        "share/doc/spvslim/NOTICE",
    }
    for name in files_under(root) - {"bin/other"}:
        assert (root / name).stat().st_mode & 0o444 == 0o444, name
        assert bytes(tmp_path) not in (root / name).read_bytes(), name

    make("uninstall", *places)
    assert files_under(tmp_path) == {"opt/slim/bin/other"}
    assert not list(tmp_path.rglob("spvslim"))


def test_links_are_opt_in_and_work(prefix, tmp_path):
    assert not list(prefix.rglob("spirv-*"))
    for _ in range(2):
        make("install-spirv-links", f"PREFIX={tmp_path}")
    opt, val, dis, assemble, _ = (tmp_path / "bin" / name for name in LINKS)
    module, text = put(tmp_path / "a.spv"), tmp_path / "a.spvasm"
    succeed(dis, module, "-o", text)
    succeed(assemble, text, "-o", module)
    succeed(opt, "--strip-debug", "--strip-nonsemantic", module, "-o", module)
    succeed(val, module)
    assert module.stat().st_size == len(stripped())


def test_the_real_spirv_tools_are_never_replaced_or_removed(tmp_path):
    real = put(tmp_path / "bin/spirv-dis", b"the real one")
    result = try_make("install-spirv-links", f"PREFIX={tmp_path}")
    assert result.returncode != 0
    assert f"{real} exists" in result.stderr
    assert list(tmp_path.rglob("spirv-*")) == [real]
    make("uninstall", f"PREFIX={tmp_path}")
    assert real.read_bytes() == b"the real one"


@pytest.mark.parametrize("library", ["libspvslim.a", "libspvslim.so"])
def test_libraries_export_only_the_api(prefix, library):
    assert "spvslim_run" in public_names()
    assert exported_names(prefix / "lib" / library) == public_names()


def test_a_stripped_install_has_no_debug_info_and_works(user, tmp_path):
    make("install-strip", f"PREFIX={tmp_path}")
    for name in ("bin/spvslim", "bin/spvslim-as", "lib/libspvslim.a", "lib/libspvslim.so"):
        assert ".debug_" not in succeed("readelf", "--sections", name).stdout
    succeed("bin/spvslim-val", put("a.spv"))
    for library in ("lib/libspvslim.a", "lib/libspvslim.so"):
        succeed("cc", ROOT / "examples/api/ship.c", "-Iinclude", library, "-lm", "-o", "ship")
        succeed("./ship", "a.spv", "out.spv", env={"LD_LIBRARY_PATH": "lib"})


def test_shared_library_is_versioned_and_needs_only_libc(prefix):
    dynamic = succeed("readelf", "-d", prefix / "lib/libspvslim.so").stdout
    assert re.findall(r"SONAME.*\[(.*)\]", dynamic) == ["libspvslim.so.0"]
    assert set(re.findall(r"NEEDED.*\[(\w+)", dynamic)) <= {"libc", "libm"}


def test_static_library_leaves_common_names_to_the_user(user):
    Path("own.c").write_text("int ir_read = 1;\nint diagnose = 2;\n")
    flags = shlex.split(succeed("pkg-config", "--cflags", "--libs", "--static", "spvslim").stdout)
    succeed("cc", "-static", ROOT / "examples/api/ship.c", "own.c", *flags, "-o", "ship")
    assert "entryPoints" in succeed("./ship", put("a.spv"), "out.spv").stdout


@pytest.mark.parametrize("name", PROGRAMS)
def test_man_page_renders_cleanly_with_every_flag(prefix, name):
    page = succeed(
        "groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / f"share/man/man1/{name}.1"
    )
    assert page.stderr == ""
    assert re.findall(r"^[A-Z][A-Z ]+$", page.stdout, re.M)[:2] == ["NAME", "SYNOPSIS"]
    help_words = succeed(prefix / "bin" / name, "--help").stdout.partition("General:")[2].split()
    page_words = page.stdout.partition("General")[2].partition("EXIT STATUS")[0].split()
    assert [word.rstrip(":") for word in page_words] == [word.rstrip(":") for word in help_words]


def complete(prefix, *words):
    """What bash offers for the last word. It breaks words at "="."""
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _spvslim "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    file = prefix / "share/bash-completion/completions" / words[0]
    return succeed("bash", "-c", script, file, *words).stdout.split()


@pytest.mark.parametrize("name", PROGRAMS)
def test_completion_offers_every_flag(prefix, user, name):
    assert [flag.rstrip("=") for flag in complete(prefix, name, "-")] == flags_of(name)


def test_completion_of_values(prefix, user):
    assert complete(prefix, "spvslim", "--target") == ["--target-env="]
    assert complete(prefix, "spvslim", "--keep", "=") == ["interface-names", "printf"]
    assert complete(prefix, "spvslim", "-o", "") == []
    versions = complete(prefix, "spvslim-as", "--target-env", "=", "spv")
    assert versions[:7] == [f"spv1.{minor}" for minor in range(7)]
    for env in complete(prefix, "spvslim", "--target-env", ""):
        succeed("spvslim-as", f"--target-env={env}", put("a.spvasm", b"OpCapability Shader"))
