"""What stands in for AMD's subgroup functions computes what their specification says."""

from harness.corpus import recent_glslang, transform
from harness.programs import product, succeed

# Every third invocation is inactive, so some lanes that are read hold nothing.
SHADER = """#version 450
#extension GL_AMD_shader_ballot : enable
#extension GL_ARB_gpu_shader_int64 : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uvec4 results[64]; uvec2 mask; };

uint read_lane(uint value, uint lane) {
    uint found = subgroupShuffle(value, lane);
    return subgroupBallotBitExtract(subgroupBallot(true), lane) ? found : 0u;
}

void main() {
    uint i = gl_LocalInvocationIndex, value = i * 7u + 1u, lane = gl_SubgroupInvocationID;
    if (i % 3u == 1u)
        return;
#ifdef AMD
    results[i] = uvec4(swizzleInvocationsAMD(value, uvec4(1, 0, 3, 3)),
                       swizzleInvocationsMaskedAMD(value, uvec3(30, 0, 1)),
                       writeInvocationAMD(value, 5u, 2u), mbcntAMD(packUint2x32(mask)));
#else
    uvec2 below = bitCount(mask & gl_SubgroupLtMask.xy);
    results[i] = uvec4(read_lane(value, (lane & ~3u) + uvec4(1, 0, 3, 3)[lane & 3u]),
                       read_lane(value, ((lane & 30u) ^ 1u) | (lane & ~31u)),
                       lane == 2u ? 5u : value, below.x + below.y);
#endif
}
"""


def test_subgroup_functions_give_the_specified_values(tmp_path):
    (tmp_path / "a.comp").write_text(SHADER)
    for name, defines in (("amd.spv", ["-DAMD"]), ("specified.spv", [])):
        flags = ["-V", "--target-env", "vulkan1.1", *defines]
        succeed(recent_glslang(), *flags, "a.comp", "-o", name, cwd=tmp_path)
    converted = transform(tmp_path / "amd.spv", "vulkan1.1", "--amd-ext-to-khr", tmp_path / "b.spv")
    result = succeed(product("spvslim"), "--compare", tmp_path / "specified.spv", converted)
    assert "same: in" in result.stderr
