"""What SPIR-V's scalar operations mean, as Z3 formulas, written from the specifications.

A value may be poison, and computing it may be undefined behaviour. A result refines a pattern if it
is no more of either, and otherwise has the same value. Z3 tells -0 from +0, and has one NaN.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import z3

# A leaf's name, or an operation's name followed by its operands.
Expression = str | list[Any]
Formula = Any

FLOAT_SORTS = {16: z3.Float16(), 32: z3.Float32(), 64: z3.Float64()}
FLOAT_LEAVES = {"ZERO": 0.0, "FLOAT_ONE": 1.0, "FLOAT_MINUS_ONE": -1.0, "FLOAT_MINUS_ZERO": -0.0}
NEVER = z3.BoolVal(False)


@dataclass(frozen=True)
class Value:
    term: Formula
    poison: Formula = NEVER
    undefined_behaviour: Formula = NEVER


def bits_of(x: Formula) -> list[Formula]:
    return [z3.Extract(i, i, x) for i in range(x.size())]


def lowest_bit(x: Formula) -> Formula:
    found = z3.BitVecVal(-1, x.size())
    for index, bit in reversed(list(enumerate(bits_of(x)))):
        found = z3.If(bit == 1, z3.BitVecVal(index, x.size()), found)
    return found


def least(less: Callable[..., Formula]) -> Callable[..., Formula]:
    return lambda x, y: z3.If(less(y, x), y, x)


def greatest(less: Callable[..., Formula]) -> Callable[..., Formula]:
    return lambda x, y: z3.If(less(x, y), y, x)


def clamp(less: Callable[..., Formula]) -> Callable[..., Formula]:
    return lambda x, low, high: least(less)(greatest(less)(x, low), high)


def float_less(x: Formula, y: Formula) -> Formula:
    """For minimum and maximum, where -0 comes before +0."""
    return z3.Or(x < y, z3.And(z3.fpIsNegative(x), z3.fpIsPositive(y)))


def float_sum(*terms: Formula) -> Formula:
    """IEEE 754 rounds the exact sum, so the order is free. Z3 is slow to find that out."""
    return z3.fpAdd(
        z3.RNE(), *sorted(terms, key=lambda term: re.findall(r"\b[XYAB]\b", term.sexpr())[:1])
    )


def any_nan(*operands: Formula) -> Formula:
    return z3.Or([z3.fpIsNaN(x) for x in operands])


def signed_division_fails(x: Formula, y: Formula) -> Formula:
    return z3.Or(y == 0, z3.And(x == 1 << (x.size() - 1), y == -1))


RELATIONS = {
    "Equal": (operator.eq, z3.fpEQ),
    "NotEqual": (operator.ne, z3.fpNEQ),
    "LessThan": (z3.ULT, operator.lt),
    "GreaterThan": (z3.UGT, operator.gt),
    "LessThanEqual": (z3.ULE, operator.le),
    "GreaterThanEqual": (z3.UGE, operator.ge),
}

# fmt: off
ON_INTEGERS: dict[str, Callable[..., Formula]] = {
    "OpSNegate": operator.neg, "OpIAdd": operator.add, "OpISub": operator.sub,
    "OpIMul": operator.mul, "OpUDiv": z3.UDiv, "OpSDiv": operator.truediv, "OpUMod": z3.URem,
    "OpSRem": z3.SRem, "OpSMod": operator.mod,
    "OpShiftLeftLogical": operator.lshift, "OpShiftRightLogical": z3.LShR,
    "OpShiftRightArithmetic": operator.rshift,
    "OpBitwiseOr": operator.or_, "OpBitwiseXor": operator.xor, "OpBitwiseAnd": operator.and_,
    "OpNot": operator.invert, "OpBitReverse": lambda x: z3.Concat(bits_of(x)),
    "OpBitCount": lambda x: sum(z3.ZeroExt(x.size() - 1, bit) for bit in bits_of(x)),
    "OpIEqual": operator.eq, "OpINotEqual": operator.ne,
    "OpLogicalEqual": operator.eq, "OpLogicalNotEqual": operator.ne,
    "OpLogicalOr": z3.Or, "OpLogicalAnd": z3.And, "OpLogicalNot": z3.Not,
    "FindILsb": lowest_bit, "SAbs": lambda x: z3.If(x < 0, -x, x),
    "UMin": least(z3.ULT), "UMax": greatest(z3.ULT), "UClamp": clamp(z3.ULT),
    "SMin": least(operator.lt), "SMax": greatest(operator.lt), "SClamp": clamp(operator.lt),
}
ARITHMETIC: dict[str, Callable[..., Formula]] = {
    "OpFNegate": z3.fpNeg, "FAbs": z3.fpAbs,
    "OpFAdd": float_sum, "OpFSub": lambda x, y: float_sum(x, z3.fpNeg(y)),
    "OpFMul": lambda x, y: z3.fpMul(z3.RNE(), x, y),
    "OpFDiv": lambda x, y: z3.fpDiv(z3.RNE(), x, y),
    "Trunc": lambda x: z3.fpRoundToIntegral(z3.RTZ(), x),
    "Floor": lambda x: z3.fpRoundToIntegral(z3.RTN(), x),
    "Ceil": lambda x: z3.fpRoundToIntegral(z3.RTP(), x),
    "FMin": least(float_less), "FMax": greatest(float_less), "FClamp": clamp(float_less),
}
GIVES_POISON: dict[str, Callable[..., Formula]] = {
    **{f"OpShift{kind}": lambda x, amount: z3.UGE(amount, x.size())
       for kind in ("LeftLogical", "RightLogical", "RightArithmetic")},
    "UClamp": lambda x, low, high: z3.UGT(low, high), "SClamp": lambda x, low, high: low > high,
    "FClamp": lambda x, low, high: z3.Or(any_nan(x, low, high), low > high),
    "FMin": any_nan, "FMax": any_nan,
}
IS_UNDEFINED: dict[str, Callable[..., Formula]] = {
    **dict.fromkeys(("OpUDiv", "OpUMod"), lambda x, y: y == 0),
    **dict.fromkeys(("OpSDiv", "OpSRem", "OpSMod"), signed_division_fails),
}
# fmt: on


def meaning_of(name: str) -> Callable[..., Formula]:
    """Fails for an operation that is not modelled, so that no row is passed over."""
    if comparison := re.fullmatch(r"Op(U|S|FOrd|FUnord)(\w*(?:Equal|Than))", name):
        unsigned, ordered = RELATIONS[comparison[2]]
        kinds: dict[str, Callable[..., Formula]] = {
            "U": unsigned,
            "S": ordered,
            "FOrd": lambda x, y: z3.And(z3.Not(any_nan(x, y)), ordered(x, y)),
            "FUnord": lambda x, y: z3.Or(any_nan(x, y), ordered(x, y)),
        }
        return kinds[comparison[1]]
    return (ON_INTEGERS | ARITHMETIC)[name]


def is_about_floats(expression: Expression) -> bool:
    if isinstance(expression, str):
        return False
    name, *operands = expression
    return name in ARITHMETIC or name.startswith("OpF") or any(map(is_about_floats, operands))


@dataclass(frozen=True)
class Device:
    """Evaluates expressions whose numbers all have one type."""

    width: int
    has_floats: bool
    flushes: bool = False  # denormal operands and results of arithmetic become zero

    def leaf(self, name: str) -> Value:
        poison = NEVER if name in ("A", "B") else z3.Bool(f"{name} is poison")
        if name in ("P", "Q"):
            return Value(z3.Bool(name), poison)
        if name in ("TRUE", "FALSE"):
            return Value(z3.BoolVal(name == "TRUE"))
        sort = FLOAT_SORTS[self.width] if self.has_floats else z3.BitVecSort(self.width)
        if name in ("X", "Y", "A", "B"):
            return Value(z3.Const(name, sort), poison)
        if self.has_floats:
            number = FLOAT_LEAVES[name]
            return Value(
                z3.fpZero(sort, "MINUS" in name) if number == 0 else z3.FPVal(number, sort)
            )
        return Value(sort.cast({"ZERO": 0, "ONE": 1, "ALL_ONES": -1, "WIDTH": self.width}[name]))

    def flush(self, x: Formula) -> Formula:
        if not (self.flushes and z3.is_fp(x)):
            return x
        zero = z3.If(z3.fpIsNegative(x), z3.fpZero(x.sort(), True), z3.fpZero(x.sort(), False))
        return z3.If(z3.fpIsSubnormal(x), zero, x)

    def evaluate(self, expression: Expression) -> Value:
        if isinstance(expression, str):
            return self.leaf(expression)
        name, operands = expression[0], [self.evaluate(operand) for operand in expression[1:]]
        undefined = z3.Or([operand.undefined_behaviour for operand in operands])
        if name == "OpSelect":
            test, yes, no = operands
            poison = z3.Or(test.poison, z3.If(test.term, yes.poison, no.poison))
            return Value(z3.If(test.term, yes.term, no.term), poison, undefined)

        terms = [self.flush(operand.term) for operand in operands]
        poison = reduce(z3.Or, (operand.poison for operand in operands))
        if name in GIVES_POISON:
            poison = z3.Or(poison, GIVES_POISON[name](*terms))
        if name in IS_UNDEFINED:
            undefined = z3.Or(undefined, operands[1].poison, IS_UNDEFINED[name](*terms))
        return Value(self.flush(meaning_of(name)(*terms)), poison, undefined)

    def applies(self, pattern: Expression, condition: Expression) -> Formula:
        """Whether the condition holds and the pattern is no undefined behaviour."""
        test = self.evaluate(condition)
        spoilt = z3.Or(
            test.poison, test.undefined_behaviour, self.evaluate(pattern).undefined_behaviour
        )
        return z3.And(test.term, z3.Not(spoilt))

    def violates(self, pattern: Expression, result: Expression) -> Formula:
        before, after = self.evaluate(pattern), self.evaluate(result)
        differs = z3.Or(after.poison, z3.Not(before.term == after.term))
        return z3.Or(after.undefined_behaviour, z3.And(z3.Not(before.poison), differs))
