"""Random GLSL compute shaders that are all control flow, in the subset that translators read.

Loops are bounded, and every statement mixes its own number into `x`, so a wrong path shows in the
output. Some conditions are constant and some loops are marked, so that the passes have work to do.

Print the shader of a seed: PYTHONPATH=tests python3 -m harness.randflow SEED
"""

import random
import sys
from collections.abc import Iterator

PRELUDE = """\
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(set = 0, binding = 1) buffer WordsOut { uint wordsOut[2048]; };
"""
FUNCTIONS, MOST_DEPTH = 2, 3


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.number = 0
        self.function = 0

    def fresh(self) -> int:
        self.number += 1
        return self.number

    def two_bits(self) -> str:
        if self.rng.random() < 0.15:
            return "one"
        return f"((x + {self.fresh()}u) * 2654435761u >> 30)"

    def condition(self) -> str:
        test = f"{self.two_bits()} {self.rng.choice(['==', '!=', '<'])} 1u"
        return test if self.rng.random() < 0.8 else f"{test} && (x & 4u) == 0u"

    def call(self) -> str:
        return f"f{self.rng.randrange(self.function)}(x + {self.fresh()}u)"

    def jump(self, exits: list[str]) -> str:
        return self.rng.choice([*exits, *exits, f"return x + {self.fresh()}u;"])

    def block(self, depth: int, exits: list[str]) -> Iterator[str]:
        for _ in range(self.rng.randint(1, 3 if depth < 2 else 2)):
            yield from self.statement(depth + 1, exits)

    def loop(self, depth: int) -> Iterator[str]:
        i, trips = f"i{self.fresh()}", self.rng.choice(["1u", "2u", "3u", "(x & 3u)"])
        aside = f"x += {self.call()}, " if self.function and self.rng.random() < 0.2 else ""
        head, tail = self.rng.choice(
            [
                (f"for (; {i} < {trips}; {aside}{i}++) {{", "}"),
                (f"while ({aside}{i}++ < {trips}) {{", "}"),
                ("do {", f"}} while ({aside}++{i} < {trips});"),
                (f"while (true) {{ if ({i}++ >= {trips}) break;", "}"),
            ]
        )
        yield f"uint {i} = 0u; {self.rng.choice(['', '[[unroll]]'])} {head}"
        yield from self.block(depth, ["break;", "continue;"])
        yield tail

    def switch(self, depth: int, exits: list[str]) -> Iterator[str]:
        yield f"switch ({self.two_bits()}) {{"
        for label in [*(f"case {case}u:" for case in range(self.rng.randint(1, 3))), "default:"]:
            yield label + " {"
            yield from self.block(depth, sorted({"break;", *exits}))
            yield self.rng.choice(["", "break;", "break;", "break;", self.jump(exits)]) + " }"
        yield "}"

    def statement(self, depth: int, exits: list[str]) -> Iterator[str]:
        kinds = ["mix", "store", "jump", "jump", *(["call"] if self.function else [])]
        if depth <= MOST_DEPTH:
            kinds += ["if", "if", "loop", "loop", "switch"]
        match self.rng.choice(kinds):
            case "mix":
                yield f"x = x * 31u + {self.fresh()}u;"
            case "store":
                yield f"wordsOut[64u * {self.fresh() % 31 + 1}u + gl_LocalInvocationIndex] += x;"
            case "jump":
                yield f"if ({self.condition()}) {self.jump(exits)}"
            case "call":
                yield f"x += {self.call()};"
            case "if":
                yield f"if ({self.condition()}) {{"
                yield from self.block(depth, exits)
                if self.rng.random() < 0.4:
                    yield "} else {"
                    yield from self.block(depth, exits)
                yield "}"
            case "loop":
                yield from self.loop(depth)
            case "switch":
                yield from self.switch(depth, exits)

    def shader(self) -> Iterator[str]:
        for self.function in range(FUNCTIONS):
            yield f"uint f{self.function}(uint x) {{ uint one = 1u;"
            yield from self.block(0, [])
            yield "return x * 7u; }"
        yield "void main() { uint x = gl_LocalInvocationIndex * 40503u + 1u;"
        yield from (f"x += f{function}(x);" for function in range(FUNCTIONS))
        yield "wordsOut[gl_LocalInvocationIndex] = x; }"


def generate(seed: int) -> str:
    return PRELUDE + "\n".join(Generator(seed).shader()) + "\n"


if __name__ == "__main__":
    print(generate(int(sys.argv[1])), end="")
