"""With --skip-validation, a pass works on an invalid module or refuses it, and nothing worse."""

import pytest
from harness.case_format import apply_edit
from harness.samples import call, shader

MODULE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginUpperLeft
OpMemberName %Pair 1 "second"
%void = OpTypeVoid
%action = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%Pair = OpTypeStruct %float %float
%pointer = OpTypePointer Output %float
%out = OpVariable %pointer Output
%zero = OpConstant %uint 0
%one = OpConstant %float 1
%ones = OpConstantComposite %vec2 %one %one
%main = OpFunction %void None %action
%entry = OpLabel
%pair = OpCompositeConstruct %Pair %one %one
%built = OpCompositeConstruct %vec2 %one %one
%dot = OpDot %float %built %ones
OpStore %out %dot
OpReturn
OpFunctionEnd
"""


def run_edited(flag, edit):
    module = shader(apply_edit(MODULE, edit))
    return call("spvslim", "--skip-validation", flag, "-", "-o", "-", stdin=module)


@pytest.mark.parametrize(
    ("flag", "edit"),
    [
        ("--eliminate-dead-members", "%Pair 1 => %Pair 1000000"),
        ("--canonicalize-ids", "OpDot %float => OpDot !1000"),
        ("-O", "OpCapability Shader => OpCapability Matrix"),
        ("-O", "OpStore %out %dot => OpStore %out %pair"),
    ],
)
def test_a_pass_copes(flag, edit):
    result = run_edited(flag, edit)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("flag", "edit"),
    [
        ("-O", "OpDot %float => OpDot %uint"),
        ("-O", "OpDot %float => OpMatrixTimesScalar %pointer"),
        ("-O", "OpTypeVector %float 2 => OpTypeVector %float 0"),
        ("-O", "OpTypeVector %float 2 => OpTypeVector %Pair 2"),
        ("-O", "OpCompositeConstruct %vec2 => OpCompositeConstruct %vec2" + " %one" * 40),
        ("-O", "OpConstantComposite %vec2 %one => OpConstantComposite %vec2 %zero"),
        ("--split-combined-image-sampler", "None %action => !0x7fffffff !0"),
        ("--remove-unused-interface-variables", "Fragment %main => !999 !1000000"),
    ],
)
def test_a_pass_refuses(flag, edit):
    result = run_edited(flag, edit)
    assert result.returncode == 1
    assert b"cannot work on such a module" in result.stderr


@pytest.mark.parametrize("arguments", ["", "%one", "%one %one %one"])
def test_a_call_with_the_wrong_number_of_arguments_is_refused(arguments):
    callee = (
        "%binary = OpTypeFunction %float %float %float\n%second = OpFunction %float None %binary\n"
        "%a = OpFunctionParameter %float\n%b = OpFunctionParameter %float\n"
        "%start = OpLabel\nOpReturnValue %b\nOpFunctionEnd\n%main = OpFunction"
    )
    source = apply_edit(MODULE, f"%main = OpFunction => {callee}")
    source = apply_edit(
        source, f"OpDot %float %built %ones => OpFunctionCall %float %second {arguments}"
    )
    flags = ["--skip-validation", "--simplify-parameters"]
    result = call("spvslim", *flags, "-", "-o", "-", stdin=shader(source))
    assert result.returncode == 1
    assert b"wrong number of arguments" in result.stderr


def test_the_module_is_blamed_for_an_invariant_that_it_breaks():
    phi = "OpBranch %next\n%next = OpLabel\n%phi = OpPhi %float %ones %entry\nOpStore %out %phi"
    result = run_edited("--cfg-cleanup", f"OpStore %out %dot => {phi}")
    assert result.returncode == 1
    assert b"OpPhi" in result.stderr
    assert b"in pass cfg-cleanup: the module is not valid" in result.stderr
    assert b"internal error" not in result.stderr


def test_a_mistyped_store_does_not_become_an_insert():
    stores = "OpStore %out %built\n%lane = OpAccessChain %pointer %out %zero\nOpStore %lane %ones"
    result = run_edited("--redundancy-elimination", f"OpStore %out %dot => {stores}")
    assert result.returncode == 0
    assert b"OpAccessChain" in call("spvslim-dis", "-", stdin=result.stdout).stdout
