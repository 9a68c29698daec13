import pytest
from harness.samples import put


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own that holds a.spv."""
    monkeypatch.chdir(tmp_path)
    put("a.spv")
