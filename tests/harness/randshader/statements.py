"""Random statements: assignments, calls, branches, loops, switches and jumps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from .expressions import Expressions
from .glsl_types import INT, UINT, VOID, digest
from .state import SCRATCH_WORDS, Function, Position, Scope, Variable

MAX_NESTING = 4


class Statements(Expressions):
    def declare_known(self) -> None:
        type_ = self.basic_type()
        self.declare(type_, self.known_expression(type_, 1), known=True)

    def observe(self, variables: Sequence[Variable]) -> None:
        """Fold values into acc; given none, just record that this line was reached."""
        folded = "acc"
        for value in [digest(v.name, v.type) for v in variables] or [f"{len(self.lines)}u"]:
            folded = f"fold({folded}, {value})"
        self.emit(f"acc = {folded};")

    def assign(self) -> None:
        type_ = self.any_type()
        target = self.target(type_, 1)
        operator = "="
        if type_.base in ("uint", "int"):
            operator = self.pick((3, "+="), (2, "-="), (3, "^="), (2, "="))
        if operator == "=" and self.chance(0.8):  # otherwise the old value may be dead
            self.observe([Variable(target, type_)])
        self.emit(f"{target} {operator} {self.expression(type_, 2)};")

    def store_output(self) -> None:
        word, operator = self.output_word(0), self.rng.choice(("=", "+=", "^="))
        self.emit(f"{word} {operator} {self.expression(UINT, 2)};")
        if self.chance(0.7):
            self.observe([Variable(self.rng.choice((word, self.output_word(0))), UINT)])

    def call_statement(self, helper: Function) -> None:
        text = self.call(helper)
        if helper.result == VOID:
            self.emit(f"{text};")
        else:
            self.declare(helper.result, text)

    def leave_function(self) -> None:
        result = self.function.result
        if self.function.name == "main":
            self.emit(f"dst[BASE + {SCRATCH_WORDS}] = fold(acc, trace);")
        elif not self.function.pure:
            self.emit("trace = fold(trace, acc);")
        if result == VOID:
            self.emit("return;")
        elif result.base in ("uint", "int"):
            self.emit(f"return {self.expression(result, 1)} + {result.name}(acc);")
        else:
            self.emit(f"return {self.expression(result, 1)};")

    def jump(self) -> None:
        self.pick(
            (3 * self.position.breakable, lambda: self.emit("break;")),
            (3 * self.position.in_loop, lambda: self.emit("continue;")),
            (0.3 if self.function.name == "main" else 3, self.leave_function),
        )()

    def guarded_jump(self) -> None:
        # The coin lets some invocations reach the code that follows.
        with self.block(f"if ({self.coin()} && ({self.condition()}))"):
            self.observe(self.variables(UINT, writable=True)[-1:])
            self.jump()

    @contextmanager
    def block(self, head: str, tail: str = "", position: Position | None = None) -> Iterator[None]:
        outer = self.position
        self.emit(f"{head} {{")
        self.scopes.append(Scope())
        self.position = replace(position or outer, nesting=outer.nesting + 1)
        yield
        self.position = outer
        self.scopes.pop()
        self.emit("}" + tail)

    def body(self, most: int) -> None:
        for i in range(self.rng.randint(1, most)):
            if i == 0 or self.has_room():
                self.statement()
        self.observe(self.scopes[-1].variables)

    def if_statement(self) -> None:
        with self.block(f"if ({self.condition()})"):
            self.body(3)
        if self.chance(0.45):
            with self.block("else"):
                self.body(2)

    def loop_header(self, counter: str, trips: int) -> tuple[str, str]:
        """The text before and after a body that runs at most `trips` times."""
        style = self.pick((3, "counted"), (2, "dynamic"), (2, "while"), (2, "do"), (0.5, "once"))
        if style == "counted":
            step, first = self.rng.choice((1, 1, 2, 3, -1, -2)), self.rng.randint(-3, 4)
            end = first + step * (0 if self.chance(0.04) else trips)
            less = "<" if step > 0 else ">"
            test = self.rng.choice((f"{less} {end}", f"{less}= {end - step}", f"!= {end}"))
            hint = self.pick((4, "[[unroll]] "), (1, "[[dont_unroll]] "), (2, ""))
            return f"{hint}for (int {counter} = {first}; {counter} {test}; {counter} += {step})", ""
        if style == "dynamic":
            bound = f"int({self.expression(UINT, 1)} % {trips}u)"
            return f"for (int {counter} = 0; {counter} <= {bound}; {counter}++)", ""
        self.emit(f"int {counter} = 0;")
        if style == "once":
            return "do", " while (false);"
        extra = f" && ({counter} < 2 || {self.condition()})" if self.chance(0.5) else ""
        if style == "while":
            return f"while ({counter}++ < {trips}{extra})", ""
        return "do", f" while (++{counter} < {trips}{extra});"

    def loop(self) -> None:
        counter, trips = self.fresh("i"), self.rng.randint(2, 4)
        outer = self.position
        inner = replace(outer, trips=outer.trips * trips, in_loop=True, breakable=True)
        self.position = inner  # calls in the header run on every trip
        head, tail = self.loop_header(counter, trips)
        self.position = outer
        with self.block(head, tail, inner):
            self.scopes[-1].variables.append(Variable(counter, INT, writable=False))
            self.body(4)

    def switch(self) -> None:
        count, lowest = self.rng.randint(2, 4), self.rng.randint(-2, 2)
        value = self.expression(UINT, 1) + (" ^ acc" if self.chance(0.7) else "")
        labels = [f"case {lowest + i}:" for i in range(count)] + ["default:"] * self.chance(0.7)
        self.rng.shuffle(labels)
        if self.chance(0.3):
            labels[:2] = [" ".join(labels[:2])]
        head = f"switch (int(({value}) % {count + 1}u) + {lowest})"
        with self.block(head, position=replace(self.position, breakable=True)):
            for label in labels:
                with self.block(label):
                    self.body(2)
                    # Each switch keeps one plain exit; other cases may jump or fall through.
                    if label == labels[0] and self.chance(0.4):
                        self.jump()
                    elif self.chance(0.6):
                        self.emit("break;")

    def statement(self) -> None:
        position, helpers = self.position, self.affordable_helpers()
        nests = (position.nesting <= MAX_NESTING and self.has_room()) / position.nesting**0.5
        action: Callable[[], object] = self.pick(
            (3, lambda: self.declare(self.any_type())),
            (0.7, self.declare_known),
            (6, self.assign),
            (1.5 * (not self.function.pure), self.store_output),
            (1.5 * bool(helpers), lambda: self.call_statement(self.rng.choice(helpers))),
            (2.5 if position.breakable else 0.5, self.guarded_jump),
            (2.5 * nests, self.if_statement),
            (2.5 * nests * (position.trips <= 4), self.loop),
            (1.2 * nests, self.switch),
        )
        action()
