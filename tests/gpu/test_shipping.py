"""The user's goal: a stripped shader runs on a Vulkan 1.0 device with no extension enabled."""

import pytest
from harness.corpus import CORPUS, FULL_DEBUG, Module, transform
from harness.lavapipe import execute

PIPELINES = {
    "dxc": [Module(CORPUS / "asm/dxc_counter.spvasm")],
    "slang": [Module(CORPUS / "glsl/textured.vert"), Module(CORPUS / "asm/slang_fog.spvasm")],
    "glslang": [Module(CORPUS / "run/particles.comp.hlsl", FULL_DEBUG)],
}
BARE_DEVICE = ("--bare", "--validate")


@pytest.mark.parametrize("flags", ["--strip-nonsemantic", "--strip-debug --strip-nonsemantic"])
@pytest.mark.parametrize("pipeline", PIPELINES.values(), ids=PIPELINES)
def test_stripping_silences_the_validation_layer(pipeline, flags, tmp_path):
    before = execute([module.path for module in pipeline], tmp_path, *BARE_DEVICE)
    assert "VUID-VkShaderModuleCreateInfo-pCode" in before.messages
    assert "SPV_GOOGLE_hlsl_functionality1" in before.messages

    stripped = [
        transform(module.path, "vulkan1.0", flags, tmp_path / module.path.name)
        for module in pipeline
    ]
    after = execute(stripped, tmp_path, *BARE_DEVICE)
    assert after.messages == ""
    assert after.wrote_something()
    assert after.difference_from(before) == ""
    # The layer does not report SPV_KHR_non_semantic_info, so its silence is not enough.
    assert not any(b"SPV_" in path.read_bytes() for path in stripped)
