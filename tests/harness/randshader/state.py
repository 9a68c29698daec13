"""What the generator knows as it writes: the lines so far, the scopes and its budgets."""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import TypeVar

from .glsl_types import VOID, Type, vector

T = TypeVar("T")

SCRATCH_WORDS = 15  # the last word of an invocation's output holds main's acc

PRELUDE = """\
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 128) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[2048]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[2048]; };
#define BASE (gl_LocalInvocationIndex * 16u)
uint fold(uint h, uint v) { h = (h ^ v) * 0x9e3779b1u; return h ^ (h >> 15); }
bool at_run_time(bool b) { return b; }
uint trace = 0u;"""


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True
    known: bool = False  # never changes, and an optimizer can work out its value


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: tuple[tuple[str, Type], ...] = ()  # qualifier and type
    pure: bool = False  # writes only its own locals
    cost: int = 0


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    expressions: list[tuple[Type, str]] = field(default_factory=list)  # for repeating


@dataclass(frozen=True)
class Position:
    """What encloses the statement being generated."""

    nesting: int = 0
    trips: int = 1
    in_loop: bool = False
    breakable: bool = False


class State:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines = PRELUDE.splitlines()
        self.scopes = [Scope()]
        self.aggregates: list[Type] = []
        self.helpers: list[Function] = []
        self.called: set[str] = set()
        self.function = Function("main", VOID)
        self.position = Position()
        self.names = 0
        self.cost = 0
        self.cost_limit = 0
        self.line_limit = 0
        self.known_only = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *weighted: tuple[float, T]) -> T:
        return self.rng.choices([v for _, v in weighted], [w for w, _ in weighted])[0]

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, line: str) -> None:
        self.lines.append("    " * (len(self.scopes) - 1) + line)
        self.cost += self.position.trips

    def has_room(self) -> bool:
        return self.cost < self.cost_limit and len(self.lines) < self.line_limit

    def variables(self, wanted: Type, writable: bool = False) -> list[Variable]:
        scopes = self.scopes[1:] if writable and self.function.pure else self.scopes
        return [
            v
            for scope in scopes
            for v in scope.variables
            if v.type.holds(wanted) and (v.writable or not writable) and v.known == self.known_only
        ]

    def basic_type(self) -> Type:
        base = self.pick((5, "uint"), (4, "int"), (1, "bool"), (1.3, "float"))
        return vector(base, self.pick((7, 1), (1.5, 2), (1, 3), (1, 4)))

    def any_type(self) -> Type:
        use_aggregate = self.aggregates and self.chance(0.2)
        return self.rng.choice(self.aggregates) if use_aggregate else self.basic_type()
