"""Z3 proves each row of the table of identities, for all values."""

import json

import pytest
import z3
from harness.programs import BUILD, succeed
from harness.semantics import Device, is_about_floats

# No row depends on the width, and wider floats take a solver minutes.
INTEGER_WIDTHS = (8, 32)
FLOAT_WIDTH = 16
SHARES = 4


def solve(*facts):
    """Sums of products are multiplied out first, since no solver can compare wide multipliers."""
    polynomials = z3.With("simplify", som=True)
    solver = z3.Then(polynomials, "propagate-values", "fpa2bv", "simplify", "qfbv").solver()
    solver.add(*facts)
    outcome = solver.check()
    assert outcome != z3.unknown
    return solver.model() if outcome == z3.sat else None


def cases_of(device, row):
    """A constant that has to be a power of two, or a shift's amount, is tried value by value."""
    a, width = device.leaf("A").term, device.width
    if "OpBitCount" in str(row["condition"]):
        return [[a == 1 << i] for i in range(width)] + [[z3.Or(a == 0, a & (a - 1) != 0)]]
    if "WIDTH" in str(row["condition"]):
        return [[a == i] for i in range(width)] + [[z3.UGE(a, width)]]
    return [[]]


def counterexample(device, row):
    applies = device.applies(row["pattern"], row["condition"])
    violates = device.violates(row["pattern"], row["result"])
    models = (solve(*case, applies, violates) for case in cases_of(device, row))
    return next((model for model in models if model is not None), None)


def devices_for(row):
    if not is_about_floats(row["pattern"]):
        return [Device(width, has_floats=False) for width in INTEGER_WIDTHS]
    flushing = [] if row["skips_flush"] else [Device(FLOAT_WIDTH, has_floats=True, flushes=True)]
    return [Device(FLOAT_WIDTH, has_floats=True), *flushing]


def faults_of(row):
    found = {device: counterexample(device, row) for device in devices_for(row)}
    return {device: model for device, model in found.items() if model is not None}


@pytest.fixture(scope="module")
def rows():
    listing = succeed(BUILD / "tests/list-identities").stdout
    return [json.loads(line) for line in listing.splitlines()]


@pytest.mark.parametrize("share", range(SHARES))
def test_each_row_holds(share, rows):
    assert rows[share::SHARES]
    for row in rows[share::SHARES]:
        assert faults_of(row) == {}, row


def test_the_cases_leave_no_value_out(rows):
    device = Device(32, has_floats=False)
    for row in rows:
        assert solve(*(z3.Not(z3.And(case)) for case in cases_of(device, row))) is None


def test_each_condition_can_be_met(rows):
    for row in rows:
        if row["condition"] != "TRUE":
            assert solve(devices_for(row)[0].applies(row["pattern"], row["condition"])) is not None


def wrong(pattern, result, skips_flush=True):
    return {"pattern": pattern, "result": result, "condition": "TRUE", "skips_flush": skips_flush}


SHIFT = "OpShiftLeftLogical"
WRONG_ROWS = {
    "for -0": wrong(["OpFAdd", "X", "ZERO"], "X"),
    "for NaN": wrong(
        ["OpLogicalNot", ["OpFOrdLessThan", "X", "Y"]], ["OpFOrdGreaterThanEqual", "X", "Y"]
    ),
    "for infinity": wrong(["OpFSub", "X", "X"], "ZERO"),
    "for denormals": wrong(["OpFMul", "X", "FLOAT_ONE"], "X", skips_flush=False),
    "for overflow": wrong(["OpSLessThan", "X", ["OpIAdd", "X", "ONE"]], "TRUE"),
    "for hidden poison": wrong(["OpSelect", "P", "Q", "FALSE"], ["OpLogicalAnd", "P", "Q"]),
    "for a long shift": wrong([SHIFT, [SHIFT, "X", "A"], "B"], [SHIFT, "X", ["OpIAdd", "A", "B"]]),
    "for a new division": wrong(["OpIMul", "X", "ZERO"], ["OpUDiv", "ZERO", "X"]),
}


@pytest.mark.parametrize("name", WRONG_ROWS)
def test_a_wrong_row_is_refuted(name):
    assert faults_of(WRONG_ROWS[name])
