"""One expression for an invariant output becomes the same instructions in every shader."""

import pytest
from harness.programs import product, reference, succeed

SHADER = """#version 450
layout(binding = 0) uniform U { mat4 A; mat4 B; vec4 k; };
layout(location = 0) in vec4 p;
layout(location = 1) in vec4 q;
layout(location = 0) out vec4 other;
invariant gl_Position;
vec4 bend(vec4 v, float by) { return normalize(v * (by / 3.0) + sin(v) * cos(v.yzwx) + v * v); }
void main() { %s; %s; gl_Position = %s; }
"""

# What comes first, the position, and something else that the second shader does.
PAIRS = {
    "transposes": (
        "mat4 a = transpose(A), b = transpose(B)",
        "(a * b) * p",
        "other = a[0] + b[1] + a * q + b * q",
    ),
    "spelt-out transpose": (
        "mat2 m = mat2(p.x, q.x, p.y, q.y)",
        "vec4(m * k.xy, 0, 1)",
        "other = vec4(m[0], m[1])",
    ),
    "negation": ("vec4 n = -q", "p + n", "other = n"),
    "clamp": ("vec4 m = max(p, vec4(0))", "min(m, vec4(1))", "other = m"),
    "operand order": ("", "p * q", "other = q * p"),
    "components": ("", "p * q.x", "other = q"),
    "shuffles": ("vec4 v = p; v.x = q.y; vec4 w = v; w.z = k.x", "w.xzzw", "other = v"),
    "select": ("float s = p.x > 0 ? 1.0 : 2.0", "p * (s + 1.5)", "other = vec4(s)"),
    "function": ("", "bend(p, 1.0)", "other = bend(q, 2.0) + bend(k, q.x)"),
}


def position_as_a_tree(source, flags, folder):
    shader, module = folder / "shader.vert", folder / "shader.spv"
    shader.write_text(source)
    succeed(reference("glslang"), "-V", shader, "-o", module)
    succeed(product("spvslim"), *flags.split(), module, "-o", module)
    lines = [line.split() for line in succeed(product("spvslim-dis"), module).stdout.splitlines()]
    results = {words[0]: words[2:] for words in lines if words[1:2] == ["="]}

    def tree(word):
        opcode = results.get(word, [None])[0]
        if opcode in ("OpLabel", "OpExtInstImport"):
            return opcode
        return word if opcode in (None, "OpVariable") else [tree(part) for part in results[word]]

    return tree([words for words in lines if words[:1] == ["OpStore"]][-1][2])


@pytest.mark.parametrize("flags", ["-O", "-Os"])
@pytest.mark.parametrize("name", PAIRS)
def test_other_work_does_not_change_the_position(name, flags, tmp_path):
    start, position, other_work = PAIRS[name]
    alone = position_as_a_tree(SHADER % (start, "", position), flags, tmp_path)
    busy = position_as_a_tree(SHADER % (start, other_work, position), flags, tmp_path)
    assert alone == busy
