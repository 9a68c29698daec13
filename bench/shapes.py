"""Valid Vulkan modules that expose super-linear algorithms.

Every shape is a compute shader whose size is linear in N. The usual N gives 100 to 200 KB
(call-tree excepted), and ten times that N is still within SPIR-V's universal limits.
"""

import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Lines = Iterator[str]
Body = Callable[[int], Lines]

PRELUDE = """\
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
"""
# Each main() folds its work into x, so that none of it is dead.
BEGIN_MAIN = "void main() {\nuint x = src[0], y = src[1];"
END_MAIN = "dst[0] = x;\ndst[1] = y;\n}"


@dataclass(frozen=True)
class Shape:
    body: Body
    usual_n: int
    glslang_flags: tuple[str, ...]


SHAPES: dict[str, Shape] = {}


def shape(usual_n: int, *glslang_flags: str) -> Callable[[Body], Body]:
    """Register a GLSL generator under its function's name."""

    def register(body: Body) -> Body:
        SHAPES[body.__name__.replace("_", "-")] = Shape(body, usual_n, glslang_flags)
        return body

    return register


def small(i: int) -> str:
    """A literal from a bounded pool, so constants do not grow with N."""
    return f"{i * 7 % 61 + 3}u"


def bit_set(value: str, i: int) -> str:
    """A condition that no optimizer can decide."""
    return f"({value} & {1 << i % 32}u) != 0u"


@shape(700)
def straight_line(n: int) -> Lines:
    """One block holding a long dependency chain."""
    yield BEGIN_MAIN
    for i in range(n):
        yield f"x = x * {small(i)} + y;"
        yield f"y ^= x >> {i % 13 + 1}u;"
    yield END_MAIN


@shape(500)
def ifs(n: int) -> Lines:
    """Sequential if/else: a tall dominator tree."""
    yield BEGIN_MAIN
    for i in range(n):
        yield f"if ({bit_set('x', i)}) x = x * {small(i)} + y; else y ^= x;"
    yield END_MAIN


@shape(350)
def loops(n: int) -> Lines:
    """Sequential loops, each with its own counter."""
    yield BEGIN_MAIN
    for i in range(n):
        yield f"for (uint i = 0u; i < (y & 3u); i++) x = x * {small(i)} + i;"
    yield END_MAIN


@shape(350)
def live_variables(n: int) -> Lines:
    """N variables, all live across N branches."""
    yield BEGIN_MAIN
    for i in range(n):
        yield f"uint v{i} = src[{i % 64}];"
    for i in range(n):
        yield f"if ({bit_set(f'v{i // 2}', i)}) v{i} += y;"
    for i in range(n):
        yield f"x = x * 31u + v{i};"
    yield END_MAIN


@shape(1000)
def switch(n: int) -> Lines:
    """One switch whose merge block has about N predecessors."""
    yield BEGIN_MAIN
    yield f"switch (y % {n + 1}u) {{"
    for i in range(n):
        leave = "" if i % 8 == 7 else " break;"
        yield f"case {i}u: x = (x ^ y) * {small(i)} + {i}u;{leave}"
    yield "default: x++;\n}"
    yield END_MAIN


@shape(400)
def functions(n: int) -> Lines:
    """Small functions with an early return, each called once."""
    for i in range(n):
        yield f"uint f{i}(uint a) {{ if (a < {small(i)}) return a; return a * {2 * i + 3}u; }}"
    yield BEGIN_MAIN
    for i in range(n):
        yield f"x = f{i}(x) + y;"
    yield END_MAIN


@shape(600)
def call_chain(n: int) -> Lines:
    """Each function calls the previous one once."""
    yield "uint f0(uint a) { return a + 1u; }"
    for i in range(1, n + 1):
        yield f"uint f{i}(uint a) {{ return f{i - 1}(a * {small(i)}) ^ a; }}"
    yield BEGIN_MAIN
    yield f"x = f{n}(x);"
    yield END_MAIN


@shape(400)
def declarations(n: int) -> Lines:
    """Distinct types, constants, names and decorations."""
    for i in range(n):
        yield f"layout(constant_id = {i}) const uint option{i} = {i}u;"
        yield f"struct Record{i} {{ uint key{i}; uvec2 value{i}; }};"
    yield "layout(set = 0, binding = 2) readonly buffer Table {"
    for i in range(n):
        yield f"Record{i} record{i};"
    yield "};"
    yield BEGIN_MAIN
    for i in range(n):
        yield f"x = x * {100001 + 2 * i}u + (record{i}.key{i} ^ option{i});"
    yield END_MAIN


@shape(1400)
def many_uses(n: int) -> Lines:
    """One value, one constant and one variable, each with N or more uses."""
    yield BEGIN_MAIN
    for _ in range(n):
        yield "x = (x ^ y) * 3u + y;"
    yield END_MAIN


def fill_and_read(elements: list[str]) -> Lines:
    """Store to every element, then read each back in reverse."""
    for i, element in enumerate(elements):
        yield f"{element} = x * {small(i)} + y;"
    for element in reversed(elements):
        yield f"x = x * 31u + {element};"


@shape(600)
def local_array(n: int) -> Lines:
    """A local array of N elements, only indexed by constants."""
    yield BEGIN_MAIN
    yield f"uint a[{n}];"
    yield from fill_and_read([f"a[{i}]" for i in range(n)])
    yield END_MAIN


@shape(600)
def local_struct(n: int) -> Lines:
    """A local struct of N members."""
    yield "struct Wide {"
    for i in range(n):
        yield f"uint m{i};"
    yield "};"
    yield BEGIN_MAIN
    yield "Wide s;"
    yield from fill_and_read([f"s.m{i}" for i in range(n)])
    yield END_MAIN


@shape(90, "-gVS")
def debug_info(n: int) -> Lines:
    """Functions, scopes and locals with NonSemantic debug info and source."""
    for i in range(n):
        yield f"uint f{i}(uint a, uint b) {{\nuint t = a * {small(i)};"
        yield f"if ({bit_set('t', i)}) {{\nuint u = t ^ b;\nt += u;\n}}\nreturn t;\n}}"
    yield BEGIN_MAIN
    for i in range(n):
        yield f"x = f{i}(x, y);"
    yield END_MAIN


@shape(600)
def descriptors(n: int) -> Lines:
    """Buffers and textures; a quarter of them are unused."""
    for i in range(n):
        place = f"layout(set = {1 + i % 3}, binding = {i // 3})"
        if i % 2:
            yield f"{place} uniform usampler2D texture{i};"
        else:
            yield f"{place} uniform Block{i} {{ uint scale; uint bias; }} block{i};"
    yield BEGIN_MAIN
    for i in range(n):
        if i % 8 >= 6:
            continue
        if i % 2:
            yield f"x ^= texelFetch(texture{i}, ivec2(x & 7u, y), 0).x;"
        else:
            yield f"x = x * block{i}.scale + block{i}.bias;"
    yield END_MAIN


@shape(100)
def nested_ifs(n: int) -> Lines:
    """Five towers of ifs, N deep. SPIR-V allows N up to 1023."""
    yield BEGIN_MAIN
    for tower in range(5):
        for i in range(n):
            yield f"if ({bit_set('x', tower + i)}) {{ x = x * {small(i)} + y;"
        yield from ["y ^= x; }"] * n
    yield END_MAIN


@shape(25)
def nested_structs(n: int) -> Lines:
    """Twenty towers of structs, N deep. SPIR-V allows N up to 255."""
    towers = range(20)
    for t in towers:
        yield f"struct S{t}_1 {{ uint tag; }};"
        for i in range(2, n + 1):
            yield f"struct S{t}_{i} {{ uint tag; S{t}_{i - 1} inner; }};"
    yield BEGIN_MAIN
    for t in towers:
        yield f"S{t}_1 s{t}_1 = S{t}_1(x);"
        for i in range(2, n + 1):
            yield f"S{t}_{i} s{t}_{i} = S{t}_{i}(x * {small(i)}, s{t}_{i - 1});"
        yield f"x = s{t}_{n}.tag ^ (s{t}_{n}{'.inner' * (n - 1)}.tag + y);"
    yield END_MAIN


@shape(30)
def call_tree(n: int) -> Lines:
    """Each function calls the previous one twice: 2^N copies if all inlined."""
    yield "uint f0(uint a) { return a * 3u + 1u; }"
    for i in range(1, n + 1):
        yield f"uint f{i}(uint a) {{ return f{i - 1}(f{i - 1}(a) ^ {small(i)}); }}"
    yield BEGIN_MAIN
    yield f"x = f{n}(x);"
    yield END_MAIN


@shape(400)
def switch_variables(n: int) -> Lines:
    """Each case sets a variable of its own, so plain SSA needs N phis of N operands."""
    yield BEGIN_MAIN
    yield from (f"uint v{i} = 0u;" for i in range(n))
    yield "switch (x) {"
    yield from (f"case {i}u: v{i} = y; break;" for i in range(n))
    yield "}"
    yield from (f"x = x * 3u ^ v{i};" for i in range(n))
    yield END_MAIN


@shape(300)
def breaks_with_variables(n: int) -> Lines:
    """A loop with N exits, each of which leaves one more variable set."""
    yield BEGIN_MAIN
    yield from (f"uint v{i} = 0u;" for i in range(n))
    yield "for (;; x++) {"
    yield from (f"v{i} = src[y++]; if (v{i} == x) break;" for i in range(n))
    yield "}"
    yield from (f"x = x * 3u ^ v{i};" for i in range(n))
    yield END_MAIN


@shape(150, "-gVS")
def debug_struct_copies(n: int) -> Lines:
    """A chain of struct locals, each a copy of the last, with debug info for all."""
    yield "struct S {" + "".join(f" uint m{i};" for i in range(16)) + " };"
    yield BEGIN_MAIN
    yield "S s0 = S(" + ", ".join(f"x + {i}u" for i in range(16)) + ");"
    yield from (f"S s{i + 1} = s{i}; s{i + 1}.m3 += s{i}.m1;" for i in range(n))
    yield f"x = s{n}.m3;"
    yield END_MAIN


def module_of(name: str, n: int, cache: Path) -> Path:
    """Compiles one shape with glslang, unless the cache has it from the same source."""
    chosen = SHAPES[name]
    text = PRELUDE + "\n".join(chosen.body(n)) + "\n"
    source, module = cache / f"{name}-{n}.comp", cache / f"{name}-{n}.spv"
    if not (module.exists() and source.exists() and source.read_text() == text):
        cache.mkdir(parents=True, exist_ok=True)
        module.unlink(missing_ok=True)
        source.write_text(text)
        compiler = ["glslangValidator", "--quiet", "--target-env", "vulkan1.1"]
        files = [source.name, "-o", module.name]
        subprocess.run([*compiler, *chosen.glslang_flags, *files], cwd=cache, check=True)
    return module
