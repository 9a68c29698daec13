"""Inlining on call graphs that are too large to write as text tests."""

import re

import pytest
from harness.samples import output_of, shader

PRELUDE = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%bool = OpTypeBool
%float = OpTypeFloat 32
%fn_void = OpTypeFunction %void
%fn = OpTypeFunction %float %float
%p_in = OpTypePointer Input %float
%p_out = OpTypePointer Output %float
%in = OpVariable %p_in Input
%out = OpVariable %p_out Output
%main = OpFunction %void None %fn_void
%entry = OpLabel
%x = OpLoad %float %in
%y = OpFunctionCall %float %f0 %x
OpStore %out %y
OpReturn
OpFunctionEnd
"""

# In each body, @ stands for the function's number and %next for the function below it.
CALLS_TWICE = """\
%a@ = OpFunctionCall %float %next %n@
%b@ = OpFunctionCall %float %next %a@
OpReturnValue %b@
"""

CALLS_IN_A_BRANCH = """\
%c@ = OpIsNan %bool %n@
OpSelectionMerge %merge@ None
OpBranchConditional %c@ %then@ %merge@
%then@ = OpLabel
%a@ = OpFunctionCall %float %next %n@
OpBranch %merge@
%merge@ = OpLabel
%b@ = OpPhi %float %n@ %start@ %a@ %then@
OpReturnValue %b@
"""

LEAF = "%a@ = OpFMul %float %n@ %n@\nOpReturnValue %a@\n"


def call_graph(body, depth):
    def function(number, text):
        head = "%f@ = OpFunction %float None %fn\n%n@ = OpFunctionParameter %float\n"
        whole = f"{head}%start@ = OpLabel\n{text}OpFunctionEnd\n"
        return whole.replace("@", str(number)).replace("%next", f"%f{number + 1}")

    functions = [function(number, body) for number in range(depth)] + [function(depth, LEAF)]
    return shader(PRELUDE + "".join(functions))


def optimize(flag, module):
    return output_of("spvslim", flag, "-", "-o", "-", stdin=module)


def count(pattern, module):
    return len(re.findall(pattern, output_of("spvslim-dis", "-", stdin=module).decode()))


def test_a_shallow_call_tree_is_inlined_in_full():
    assert count("OpFMul", optimize("-O", call_graph(CALLS_TWICE, 6))) == 64


@pytest.mark.parametrize("depth", [30, 300])
def test_a_deep_call_tree_grows_within_the_budget(depth):
    module = call_graph(CALLS_TWICE, depth)
    assert len(optimize("-O", module)) <= 3 * len(module) + 64 * 1024


@pytest.mark.parametrize("depth", [6, 30, 300])
def test_for_size_it_does_not_grow(depth):
    module = call_graph(CALLS_TWICE, depth)
    assert len(optimize("-Os", module)) <= len(module)


def test_one_call_stays_where_constructs_would_nest_too_deep():
    inlined = optimize("--inline-entry-points-exhaustive", call_graph(CALLS_IN_A_BRANCH, 1100))
    assert count("OpFunctionCall", inlined) == 1
    assert count("OpSelectionMerge", inlined) == 1100
