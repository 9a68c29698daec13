"""Any passes in any order give a valid module that does the same."""

import random
import re

import pytest
from harness.corpus import MODULES, assert_valid, transform
from harness.programs import product, recent_reference, succeed
from harness.random_modules import SEEDS

MODULES_PER_SEQUENCE = 4

# For the flags that need a value.
VALUES = {
    "--convert-to-sampled-image": "7:7",
    "--eliminate-dead-output-stores": "0,1,2,3,Position",
    "--entry-point": "main",
    "--loop-fission": "2",
    "--loop-fusion": "64",
    "--loop-unroll-partial": "2",
    "--modify-maximal-reconvergence": "remove",
    "--set-spec-const-default-value": "0:1",
    "--specialize": "0:1",
    "--switch-descriptorset": "0:7",
}

RIGHTFUL_REFUSALS = (
    "the module cannot be made safe",
    "the Vulkan memory model needs SPIR-V 1.3",
)

# What spirv-opt's help calls two of its passes.
INTERNAL_NAMES = {
    "interp-fixup": "interpolate-fixup",
    "remove-unused-interface-variables-pass": "remove-unused-interface-variables",
}


def pass_flags():
    text = succeed(product("spvslim"), "--help").stdout
    section = re.search(r"^Passes.*\n((?: .*\n)+)", text, re.M)[1]
    flags = re.findall(r"^  (--?[\w-]+)", section, re.M)
    assert "--trim-capabilities" in flags
    flags.remove("--struct-packing")  # it needs the name of a struct that the module has
    return [f"{flag}={VALUES[flag]}" if flag in VALUES else flag for flag in flags]


def run_random_sequence(seed, options, folder):
    chance = random.Random(seed)
    flags = " ".join(chance.choices(pass_flags(), k=chance.randint(2, 12)))
    outputs = []
    for i, module in enumerate(chance.sample(MODULES, MODULES_PER_SEQUENCE)):
        try:
            output = transform(module.path, module.env, f"{options} {flags}", folder / f"{i}.spv")
            outputs.append((output, module.env))
        except AssertionError as failure:
            if not any(reason in str(failure) for reason in RIGHTFUL_REFUSALS):
                raise
    return outputs


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_sequence_keeps_validity_and_behaviour(seed, tmp_path):
    assert run_random_sequence(seed, "--verify", tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_spirv_val_accepts_the_output_of_a_random_sequence(seed, tmp_path):
    for output, env in run_random_sequence(seed, "", tmp_path):
        assert_valid(output, env)


@pytest.mark.parametrize("recipe", ["-O", "-Os", "--legalize-hlsl"])
def test_the_lists_of_spirv_opt_work_as_config_files(recipe, tmp_path):
    text = succeed(recent_reference("spirv-opt"), "--help").stdout
    names = re.search(rf"^  {recipe}\n(?:.*\n)*?((?:\t\t.*\n)+)", text, re.M)[1].split()
    assert len(names) > 20
    config = tmp_path / "passes.cfg"
    config.write_text("".join(f"--{INTERNAL_NAMES.get(name, name)}\n" for name in names))
    for module in MODULES[::7]:
        output = transform(module.path, module.env, f"-Oconfig={config}", tmp_path / "out.spv")
        assert_valid(output, module.env)


def test_canonical_ids_do_not_depend_on_the_numbers_before(tmp_path):
    for module in MODULES[::7]:
        direct = transform(module.path, module.env, "--canonicalize-ids", tmp_path / "a.spv")
        flags = "--compact-ids --canonicalize-ids --canonicalize-ids"
        renumbered = transform(module.path, module.env, flags, tmp_path / "b.spv")
        assert direct.read_bytes() == renumbered.read_bytes() != module.path.read_bytes()
