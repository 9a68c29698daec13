"""tools/check_includes.py, on small trees."""

import sys

import pytest
from harness.programs import ROOT, run
from harness.samples import put


@pytest.mark.parametrize(
    ("source", "include", "complaint"),
    [
        ("src/val/a.c", '"ir/ir.h"', ""),
        ("src/passes/checks.c", '"val/val.h"', ""),
        ("src/ir/a.c", "<string.h>", ""),
        ("cli/a.c", "<unistd.h>", ""),
        ("src/ir/a.c", '"val/val.h"', "src/ir/a.c:1: src/ir may not include src/val/val.h"),
        ("src/passes/opt/a.c", '"../../val/val.h"', "src/passes may not include src/val/val.h"),
        ("cli/a.c", '"ir/ir.h"', "cli may not include src/ir/ir.h"),
        ("src/ir/a.c", "<unistd.h>", "only cli may include"),
        ("src/new/a.c", "<string.h>", "not a known layer"),
    ],
)
def test_verdict(source, include, complaint, tmp_path):
    for name, text in {
        "src/ir/ir.h": "",
        "src/val/val.h": "",
        source: f"#include {include}",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = run(sys.executable, ROOT / "tools/check_includes.py", tmp_path)
    assert result.returncode == bool(complaint)
    assert complaint in result.stderr


@pytest.mark.parametrize(("name", "status"), [("compiler.h", 0), ("bits.h", 1)])
def test_extensions_stay_in_one_header(name, status, tmp_path):
    put(tmp_path / "src/base" / name, b"#define ONES __builtin_popcount")
    assert run(sys.executable, ROOT / "tools/check_includes.py", tmp_path).returncode == status
