"""Random expressions. Only conditions and calls of impure helpers have side effects."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from .glsl_types import BOOL, FLOAT, INT, UINT, Type, vector
from .state import SCRATCH_WORDS, Function, State, Variable
from .templates import (
    BOOL_SCALAR,
    BOOL_VECTOR,
    EDGE_VALUES,
    FLOAT_CLOSED,
    FLOAT_POLYNOMIALS,
    FLOAT_WRAPPERS,
    INT_ONLY,
    INTEGER_FOLDABLE,
    INTEGER_MIXING,
    INTEGER_OTHER,
    UINT_ONLY,
)


class Expressions(State):
    def literal(self, type_: Type) -> str:
        if type_.width != 1:
            return f"{type_.name}({', '.join(self.literal(t) for _, t in type_.parts())})"
        if type_ == BOOL:
            return self.rng.choice(("true", "false"))
        if type_ == FLOAT:
            return f"({self.rng.randint(-24, 24) / 4})"
        small, large = self.rng.randint(1, 20), self.rng.getrandbits(32)
        value = self.pick((5, small), (3, large), (2, self.rng.choice(EDGE_VALUES)))
        if type_ == UINT:
            return f"{value}u"
        return f"(-{value})" if value == small and self.chance(0.4) else hex(value)

    def index(self, length: int, depth: int) -> str:
        if depth < 0 or self.chance(0.55):
            return str(self.rng.randrange(length))
        form = self.rng.choice(("$u % {0}u", "min($u & 7u, {1}u)", "clamp($i >> 29, 0, {1})"))
        return self.expand(form.format(length, length - 1), UINT, depth)

    def access(self, text: str, type_: Type, wanted: Type, depth: int) -> str:
        """Index and swizzle `text` down to `wanted`; the result is assignable."""
        if type_ == wanted and (type_.width < 2 or self.chance(0.6)):
            return text
        if type_.base:
            if wanted.width == 1 and self.chance(0.15):
                return f"{text}[{self.index(type_.width, depth - 1)}]"
            return text + "." + "".join(self.rng.sample("xyzw"[: type_.width], wanted.width))
        selector, part = self.rng.choice([p for p in type_.parts() if p[1].holds(wanted)])
        if type_.element:
            selector = f"[{self.index(type_.length, depth - 1)}]"
        return self.access(text + selector, part, wanted, depth)

    def memory_word(self, depth: int) -> str:
        form: Callable[[], str] = self.pick(
            (5, lambda: f"src[BASE + {self.index(16, depth)}]"),
            (1, lambda: f"src[{self.rng.randrange(2048)}]"),
            (2, lambda: self.output_word(depth)),
            # glslang emits invalid code if this index is a specialization constant.
            (1, lambda: "table[acc % 5u]"),
        )
        return form()

    def output_word(self, depth: int) -> str:
        # Favouring the first few words makes reads and writes collide.
        return f"dst[BASE + {self.index(self.rng.choice((3, SCRATCH_WORDS)), depth)}]"

    def construct(self, type_: Type, depth: int) -> str:
        parts = [part for _, part in type_.parts()]
        if type_.width > 2 and self.chance(0.4):
            parts = self.rng.sample([vector(type_.base, type_.width - 1), parts[0]], 2)
        elif type_.width > 1 and self.chance(0.15):
            parts = parts[:1]
        return f"{type_.name}({', '.join(self.expression(t, depth) for t in parts)})"

    def leaf(self, type_: Type, depth: int) -> str:
        candidates = self.variables(type_)
        if candidates and self.chance(0.8):
            variable = self.rng.choice(candidates + candidates[-3:])
            return self.access(variable.name, variable.type, type_, depth + 1)
        if self.known_only or self.chance(0.15):
            return self.literal(type_)
        if type_.width != 1:
            return self.construct(type_, depth - 1)
        word = self.memory_word(depth)
        forms = {UINT: "{}", INT: "int({})", BOOL: "bool({} & 4u)", FLOAT: "float({} >> 28)"}
        return forms[type_].format(word)

    def template(self, type_: Type) -> str:
        groups: Sequence[str]
        if type_.base == "bool":
            groups = BOOL_SCALAR if type_ == BOOL else BOOL_VECTOR
        elif type_.base != "float":
            own = UINT_ONLY if type_.base == "uint" else INT_ONLY
            groups = self.pick(
                (4, INTEGER_MIXING), (3, INTEGER_OTHER + own), (2.5, INTEGER_FOLDABLE)
            )
        elif self.chance(0.4):
            groups = FLOAT_CLOSED
        else:
            return self.rng.choice(FLOAT_WRAPPERS).format(self.rng.choice(FLOAT_POLYNOMIALS))
        return self.rng.choice(groups)

    def placeholder(self, letter: str, type_: Type, depth: int) -> str:
        types = {"abckjT": type_, "s": vector(type_.base), "p": BOOL}
        for letters, base in (("ihI", "int"), ("uvU", "uint"), ("fg", "float"), ("m", "bool")):
            types[letters] = vector(base, type_.width)
        if letter in "no":
            return str(self.rng.randint(1, 15))
        if letter == "p" and not self.known_only and self.chance(0.6):
            return self.coin()
        chosen = next(t for letters, t in types.items() if letter in letters)
        if letter == "p" and type_.width > 1:
            # Lavapipe gets OpSpecConstantOp Select wrong for vectors under a scalar condition.
            return f"at_run_time({self.expression(chosen, depth)})"
        if letter.isupper():
            return chosen.name
        return self.literal(chosen) if letter in "kj" else self.expression(chosen, depth)

    def expand(self, template: str, type_: Type, depth: int) -> str:
        letters = dict.fromkeys(re.findall(r"\$(\w)", template))
        values = {letter: self.placeholder(letter, type_, depth) for letter in letters}
        return re.sub(r"\$(\w)", lambda match: values[match[1]], template)

    def known_expression(self, type_: Type, depth: int) -> str:
        """Constant to an optimizer, but mostly not to the GLSL front end."""
        outer, self.known_only = self.known_only, True
        text = self.expression(type_, depth)
        self.known_only = outer
        return text

    def expression(self, type_: Type, depth: int) -> str:
        if not self.known_only:
            if self.chance(0.07):
                return self.known_expression(type_, depth)
            earlier = [e for scope in self.scopes for t, e in scope.expressions if t == type_]
            if earlier and depth >= 0 and self.chance(0.1):
                return self.rng.choice(earlier[-4:])
            pure = [f for f in self.affordable_helpers() if f.pure and f.result == type_]
            if pure and depth > 0 and self.chance(0.1):
                return self.call(self.rng.choice(pure))
        if depth <= 0 or self.chance(0.15):
            return self.leaf(type_, min(depth, 0))

        if not type_.base:
            # Before SPIR-V 1.4, glslang emits an invalid OpSelect for arrays of vectors.
            if type_.element or self.chance(0.6):
                return self.construct(type_, 0)
            # Lavapipe crashes on a struct chosen by specialization constants alone.
            return f"({self.varying_test()} ? {self.leaf(type_, 0)} : {self.leaf(type_, 0)})"

        cost_before = self.cost
        if type_.width > 1 and self.chance(0.2):
            text = self.construct(type_, depth - 1)
        elif self.chance(0.06):
            source = vector(type_.base, self.rng.randint(2, 4))
            swizzle = "".join(self.rng.choices("xyzw"[: source.width], k=type_.width))
            text = f"{self.expression(source, depth - 1)}.{swizzle}"
        else:
            text = f"({self.expand(self.template(type_), type_, depth - 1)})"
        if self.cost == cost_before and len(text) < 80 and not self.known_only:
            self.scopes[-1].expressions.append((type_, text))
        return text

    # Calls and conditions

    def declare(self, type_: Type, value: str = "", known: bool = False) -> Variable:
        value = value or self.expression(type_, 2)
        variable = Variable(self.fresh("k" if known else "v"), type_, not known, known)
        self.emit(f"{type_.name} {variable.name} = {value};")
        self.scopes[-1].variables.append(variable)
        return variable

    def affordable_helpers(self) -> list[Function]:
        return [
            helper
            for helper in self.helpers
            if (helper.pure or not self.function.pure)
            and self.cost + helper.cost * self.position.trips <= self.cost_limit
        ]

    def target(self, type_: Type, depth: int, taken: set[str] | None = None) -> str:
        """An l-value outside the `taken` variables, declared first if need be."""
        taken = set() if taken is None else taken
        candidates = [v for v in self.variables(type_, writable=True) if v.name not in taken]
        variable = self.rng.choice(candidates) if candidates else self.declare(type_)
        taken.add(variable.name)
        return self.access(variable.name, variable.type, type_, depth)

    def call(self, helper: Function) -> str:
        self.called.add(helper.name)
        self.cost += helper.cost * self.position.trips
        taken: set[str] = set()  # the order of copying out is unspecified
        arguments = [
            self.target(t, 1, taken) if "out" in qualifier else self.expression(t, 1)
            for qualifier, t in helper.parameters
        ]
        return f"{helper.name}({', '.join(arguments)})"

    def side_effect(self) -> str:
        """A bool expression that also writes something."""
        helpers = [f for f in self.affordable_helpers() if f.result in (UINT, INT)]
        if helpers and self.chance(0.4):
            value = self.call(self.rng.choice(helpers))
        else:
            type_ = self.rng.choice((UINT, INT))
            form = self.rng.choice(("{}++", "--{}", "({} += $a)", "({} ^= $a)"))
            value = self.expand(form.format(self.target(type_, 0)), type_, 1)
        return f"({value} & 1) == 0"

    def test(self) -> str:
        return self.expression(BOOL, self.rng.randint(1, 2))

    def coin(self) -> str:
        """True for about half of the invocations."""
        return f"bool(acc & {1 << self.rng.randrange(32)}u)"

    def varying_test(self) -> str:
        return f"{self.test()} != {self.coin()}"

    def condition(self) -> str:
        operator = self.rng.choice(("&&", "||"))
        form: Callable[[], str] = self.pick(
            (2, self.test),
            (5, self.varying_test),
            (2, lambda: f"{self.varying_test()} {operator} {self.side_effect()}"),
            (0.5, lambda: f"({self.coin()} ? {self.side_effect()} : {self.side_effect()})"),
        )
        return form()
