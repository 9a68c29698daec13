"""Runs make and other build tools as a user would, apart from the make that runs the tests."""

import re
from pathlib import Path

from .programs import BUILD, ROOT, Argument, Result, run, succeed

OWN_MAKE = {"MAKEFLAGS": "", "MFLAGS": "", "MAKELEVEL": "", "DESTDIR": ""}


def make_command(*arguments: Argument) -> list[Argument]:
    # make cannot name a file with a space in it, which the checkout's own path may have.
    build = BUILD.relative_to(ROOT) if BUILD.is_relative_to(ROOT) else BUILD
    return ["make", "-s", "-C", ROOT, f"BUILD={build}", *arguments]


def make(*arguments: Argument) -> Result:
    """Makes a target of the project, with the build that is under test."""
    return succeed(*make_command(*arguments), env=OWN_MAKE)


def try_make(*arguments: Argument) -> Result:
    return run(*make_command(*arguments), env=OWN_MAKE)


def files_under(folder: Path) -> set[str]:
    """Files and links, by their paths from the folder."""
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {str(path.relative_to(folder)) for path in found}


def modification_times(folder: Path) -> dict[str, int]:
    return {name: (folder / name).lstat().st_mtime_ns for name in files_under(folder)}


def public_names() -> set[str]:
    """The functions that spvslim.h declares."""
    header = (ROOT / "include/spvslim.h").read_text()
    return set(re.findall(r"^SPVSLIM_API [^(]*\b(spvslim_\w+)\(", header, re.M))


def exported_names(library: Path) -> set[str]:
    table = "-g" if library.suffix == ".a" else "-D"
    listing = succeed("nm", table, "--defined-only", library).stdout
    return set(re.findall(r"^\w+ \w (\S+)$", listing, re.M))
