import os

import pytest
from harness.installing import OWN_MAKE, make
from harness.programs import reference


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed copy of the build under test, which no test changes."""
    folder = tmp_path_factory.mktemp("installed") / "R&D tools"
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture
def user(prefix, tmp_path, monkeypatch):
    """An empty folder, in a shell that is set up to use the installed copy."""
    folders = [prefix / "bin", reference("glslangValidator").parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    for name in [*OWN_MAKE, "CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
