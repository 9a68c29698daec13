"""The fuzz targets' properties hold on the seeds, and on a fixed set of their mutants."""

import os

import pytest
from harness.fuzz_seeds import write_seeds
from harness.programs import BUILD, run

TARGETS = ["binary", "hex", "assembly", "flags", "validator", "pipeline", "unvalidated", "linker"]
MUTANTS = int(os.environ.get("SPVSLIM_MUTANTS", "8"))


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeds")
    write_seeds(folder)
    return folder


@pytest.mark.parametrize("target", TARGETS)
def test_property_holds(seeds, target, tmp_path):
    files = sorted(path.name for path in (seeds / target).iterdir())
    command = [BUILD / "tests/seeded", target, str(MUTANTS), tmp_path / "finding"]
    result = run(*command, *files, cwd=seeds / target)
    assert result.returncode == 0, f"see {tmp_path / 'finding'}\n{result.stderr}"
    assert len(files) > 50
    assert result.stdout == f"{len(files) * (MUTANTS + 1)} runs\n"
