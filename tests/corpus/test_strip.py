"""The strip passes on every module of the corpus."""

import re

import pytest
from harness.corpus import MODULES, transform
from harness.programs import product, succeed

pytestmark = pytest.mark.parametrize("module", MODULES, ids=str)

DEBUG, NONSEMANTIC = "--strip-debug", "--strip-nonsemantic"
BOTH = f"{DEBUG} {NONSEMANTIC}"

NAMES_AND_LINES = r"\bOp(?:Name|MemberName|Source|Line|NoLine|ModuleProcessed)"
DEBUG_SETS = r"DebugInfo"
REFLECTION_AND_PRINTF = r"UserSemantic|UserTypeGOOGLE|CounterBuffer|NonSemantic\.DebugPrintf"
THEIR_EXTENSIONS = r"SPV_GOOGLE_|SPV_KHR_non_semantic_info|SPV_KHR_relaxed_extended_instruction"

# Shorter lines, such as a lone brace, turn up in any file by chance.
TELLING_LINE_LENGTH = 20


def count(pattern, path):
    text = succeed(product("spvslim-dis"), "--no-header", "--raw-id", path).stdout
    return len(re.findall(pattern, text))


def source_lines_in(path, module):
    data = path.read_bytes()
    lines = map(bytes.strip, module.source.read_bytes().splitlines())
    return [line for line in lines if len(line) >= TELLING_LINE_LENGTH and line in data]


def strip(module, flags, output):
    return transform(module.path, module.env, flags, output)


def test_no_flags_change_no_byte(module, tmp_path):
    assert strip(module, "", tmp_path / "out.spv").read_bytes() == module.path.read_bytes()


@pytest.mark.parametrize("flags", [DEBUG, NONSEMANTIC, BOTH])
def test_output_is_final(module, flags, tmp_path):
    once = strip(module, flags, tmp_path / "once.spv")
    twice = transform(once, module.env, flags, tmp_path / "twice.spv")
    assert twice.read_bytes() == once.read_bytes()


def test_order_does_not_matter(module, tmp_path):
    debug_first = strip(module, BOTH, tmp_path / "a.spv")
    debug_last = strip(module, f"{NONSEMANTIC} {DEBUG}", tmp_path / "b.spv")
    assert debug_first.read_bytes() == debug_last.read_bytes()


def test_strip_debug_removes_source_and_keeps_reflection(module, tmp_path):
    output = strip(module, DEBUG, tmp_path / "out.spv")
    assert bool(source_lines_in(module.path, module)) == module.embeds_source
    assert source_lines_in(output, module) == []
    assert count(f"{NAMES_AND_LINES}|{DEBUG_SETS}", output) == 0
    assert count(REFLECTION_AND_PRINTF, output) == count(REFLECTION_AND_PRINTF, module.path)


def test_strip_nonsemantic_removes_reflection_and_keeps_lines(module, tmp_path):
    output = strip(module, NONSEMANTIC, tmp_path / "out.spv")
    kept = r"\bOp(?:Source|Line|NoLine|MemberName)\b"
    assert count(rf'"NonSemantic\.|{REFLECTION_AND_PRINTF}', output) == 0
    assert count(kept, output) == count(kept, module.path)


def test_both_leave_no_text_or_extension(module, tmp_path):
    output = strip(module, BOTH, tmp_path / "out.spv")
    everything = [NAMES_AND_LINES, DEBUG_SETS, REFLECTION_AND_PRINTF, THEIR_EXTENSIONS, "OpString"]
    assert source_lines_in(output, module) == []
    assert count("|".join(everything), output) == 0
