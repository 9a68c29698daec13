"""The universal limits at their default values, on modules too large to write by hand."""

import pytest
from harness.programs import product, run, succeed

HEAD = """
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%true = OpConstantTrue %bool
%zero = OpConstant %uint 0
%action = OpTypeFunction %void
%private = OpTypePointer Private %uint
%local = OpTypePointer Function %uint
"""


def lines(template, numbers):
    return "".join(template.format(n=n, next=n + 1) + "\n" for n in numbers)


def function(body):
    return f"%f = OpFunction %void None %action\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd"


def struct_members(count):
    return "%wide = OpTypeStruct" + " %uint" * count


def struct_depth(count):
    return "%s1 = OpTypeStruct %uint\n" + lines("%s{next} = OpTypeStruct %s{n}", range(1, count))


def global_variables(count):
    return lines("%v{n} = OpVariable %private Private", range(count))


def local_variables(count):
    return function(lines("%v{n} = OpVariable %local Function", range(count)))


def function_args(count):
    return "%wide = OpTypeFunction %void" + " %uint" * count


def switch_branches(count):
    cases = lines("{n} %end", range(count))
    return function(f"OpSelectionMerge %end None\nOpSwitch %zero %end {cases}%end = OpLabel")


def control_flow_nesting_depth(count):
    header = "OpSelectionMerge %end{n} None\nOpBranchConditional %true %in{n} %end{n}\n"
    return function(
        lines(header + "%in{n} = OpLabel", range(count))
        + lines("OpBranch %end{n}\n%end{n} = OpLabel", reversed(range(count)))
    )


def validate(text, folder, *flags):
    (folder / "a.spvasm").write_text(HEAD + text)
    succeed(product("spvslim-as"), "a.spvasm", "-o", "a.spv", cwd=folder)
    return run(product("spvslim-val"), *flags, "a.spv", cwd=folder)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (struct_members, 16383),
        (struct_depth, 255),
        (global_variables, 65535),
        (local_variables, 524287),
        (function_args, 255),
        (switch_branches, 16383),
        (control_flow_nesting_depth, 1023),
    ],
)
def test_limit_holds_exactly_and_its_option_raises_it(make, limit, tmp_path):
    option = "--max-" + make.__name__.replace("_", "-")
    assert validate(make(limit), tmp_path).returncode == 0
    refusal = validate(make(limit + 1), tmp_path)
    assert refusal.returncode == 1
    assert f"{option} {limit + 1} would permit this" in refusal.stderr
    succeed(product("spvslim-val"), option, str(limit + 1), "a.spv", cwd=tmp_path)


def test_loops_in_a_row_do_not_nest(tmp_path):
    loop = """OpBranch %loop{n}
    %loop{n} = OpLabel
    OpLoopMerge %done{n} %loop{n} None
    OpBranchConditional %true %loop{n} %done{n}
    %done{n} = OpLabel"""
    assert validate(function(lines(loop, range(3500))), tmp_path).returncode == 0


def test_version_too_new_names_an_environment_that_takes_it(tmp_path):
    refusal = validate("", tmp_path, "--target-env=vulkan1.1")
    assert refusal.returncode == 1
    assert "SPIR-V 1.6, which is too new for vulkan1.1" in refusal.stderr
    assert "--target-env=vulkan1.3 would permit this" in refusal.stderr
