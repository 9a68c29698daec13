"""A whole random shader: its types, globals, helper functions and main."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from .glsl_types import BOOL, INT, UINT, VOID, Type, array
from .state import Function, Variable
from .statements import Statements

MIN_LINES, MAX_LINES = 100, 300
MAX_SCALARS = 9  # per struct or array
# Cost counts lines after inlining and unrolling; it bounds the driver's compile time.
HELPER_COST, MAIN_COST = 70, 300


class Generator(Statements):
    def declare_types(self) -> None:
        while len(self.aggregates) < 4:
            if len(self.aggregates) % 2:
                members = tuple(self.any_type() for _ in range(self.rng.randint(2, 4)))
                type_ = Type(self.fresh("S"), members=members)
            else:
                type_ = array(self.any_type(), self.rng.randint(2, 5))
            if len(type_.scalars()) > MAX_SCALARS:
                continue
            self.aggregates.append(type_)
            if type_.members:
                fields = " ".join(f"{t.name} m{i};" for i, t in enumerate(type_.members))
                self.emit(f"struct {type_.name} {{ {fields} }};")

    def declare_globals(self) -> None:
        variables = self.scopes[0].variables
        # The runner overrides ids 0-3, with true and false for the first two.
        defaults = ((BOOL, "false"), (BOOL, "true"), (UINT, ""), (INT, ""), (UINT, ""))
        for spec_id, (type_, default) in enumerate(defaults):
            name, value = f"spec{spec_id}", default or self.literal(type_)
            self.emit(f"layout(constant_id = {spec_id}) const {type_.name} {name} = {value};")
            variables.append(Variable(name, type_, writable=False, known=self.chance(0.6)))
        self.emit(f"const uint[5] table = {self.literal(array(UINT, 5))};")
        for type_ in (self.aggregates[0], self.any_type(), self.basic_type()):
            self.declare(type_, self.literal(type_))

    @contextmanager
    def define(self, function: Function, head: str, lines: int, cost: int) -> Iterator[None]:
        """Open a function; its random statements follow those the caller adds."""
        self.function, self.cost, self.cost_limit = function, 0, cost
        self.line_limit = len(self.lines) + lines
        self.lines.append("")
        with self.block(head):
            self.emit(f"uint acc = fold(src[BASE + {self.rng.randrange(16)}], BASE);")
            yield
            self.observe(self.scopes[-1].variables)
            self.leave_function()

    def fill(self) -> None:
        while self.has_room():
            self.statement()

    def define_helper(self) -> None:
        pure = self.chance(0.3)
        # Only an integer result carries acc out of a pure function.
        integer = self.rng.choice((UINT, INT))
        result = integer if pure else self.pick((2, integer), (2, self.any_type()), (1, VOID))
        qualifiers = ("in", "in", "const in") + (() if pure else ("out", "inout", "inout"))
        parameters = tuple(
            (self.rng.choice(qualifiers), self.any_type()) for _ in range(self.rng.randint(1, 3))
        )
        helper = Function(self.fresh("f"), result, parameters, pure)
        named = [(q, Variable(self.fresh("p"), t, q != "const in")) for q, t in parameters]
        signature = ", ".join(f"{q} {v.type.name} {v.name}" for q, v in named)
        head = f"{result.name} {helper.name}({signature})"
        with self.define(helper, head, self.rng.randint(6, 28), HELPER_COST):
            for qualifier, variable in sorted(named, key=lambda pair: pair[0] == "out"):
                if qualifier == "out":
                    self.emit(f"{variable.name} = {self.expression(variable.type, 1)};")
                self.scopes[-1].variables.append(variable)
            self.fill()
        self.helpers.append(replace(helper, cost=self.cost))

    def define_main(self) -> None:
        main = Function("main", VOID)
        with self.define(main, "void main()", self.rng.randint(50, 110), MAIN_COST):
            self.declare_known()
            for type_ in (UINT, INT, self.basic_type(), self.rng.choice(self.aggregates)):
                self.declare(type_)
            for helper in reversed(self.helpers):
                self.statement()
                if helper.name not in self.called:
                    self.call_statement(helper)
            self.fill()
            self.observe([v for v in self.scopes[0].variables if v.writable])

    def shader(self) -> list[str]:
        self.declare_types()
        self.declare_globals()
        for _ in range(self.rng.randint(2, 4)):
            self.define_helper()
        self.define_main()
        return self.lines


def generate(seed: int) -> str:
    rng = random.Random(seed)
    while True:
        lines = Generator(rng).shader()
        if MIN_LINES <= len(lines) <= MAX_LINES:
            return "\n".join(lines) + "\n"
