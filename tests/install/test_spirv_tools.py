"""The libraries that stand in for SPIRV-Tools', judged by the real ones and by real clients."""

import re
import shlex
import shutil
import struct
from pathlib import Path

import pytest
from harness.corpus import CORPUS, MODULES, assert_valid
from harness.installing import files_under, make, try_make
from harness.lavapipe import execute
from harness.programs import product, recent_reference, reference, succeed
from harness.random_modules import compile_random
from harness.samples import put, shader

SOURCES = Path(__file__).parent / "spirv_tools"
LIBRARIES = ["SPIRV-Tools-link", "SPIRV-Tools-opt", "SPIRV-Tools"]
OUT_OF_SCOPE = re.compile("Reducer|Fuzzer|spv::")


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "R&D tools"
    make("install-spirv-tools", f"PREFIX={folder}")
    return folder


def real():
    return recent_reference("spirv-val").resolve().parents[1]


def real_header(name):
    text = (real() / "include/spirv-tools" / name).read_text()
    return re.sub(r"//.*|/\*[\s\S]*?\*/", "", text)


def symbols(path, which):
    lines = succeed("nm", "--dynamic", "--demangle", which, path).stdout.splitlines()
    return {line[19:] for line in lines if line[17] in "TU" and line[19:].startswith("spv")}


def defined_in(prefix):
    paths = (prefix / f"lib/lib{name}.so" for name in LIBRARIES)
    return set().union(*(symbols(path, "--defined-only") for path in paths))


def test_every_symbol_of_the_real_headers_is_defined(ours):
    headers = "".join(map(real_header, ["libspirv.h", "optimizer.hpp", "linker.hpp"]))
    functions = "|".join(set(re.findall(r"\b(spv[A-Z]\w+|Create\w+Pass|Link)\(", headers)))
    public = re.compile(rf"(spvtools::)?(({functions})\b|(Context|SpirvTools|Optimizer)::(?!Impl))")
    wanted = {name for name in defined_in(real()) if public.match(name)}
    assert len(wanted) > 200
    assert {name for name in wanted - defined_in(ours) if not OUT_OF_SCOPE.search(name)} == set()


def libraries_of(program):
    """Those of its own prefix."""
    paths = map(Path, re.findall(r"=> (/\S+)", succeed("ldd", program).stdout))
    return [path for path in paths if path.resolve().is_relative_to(program.parents[1])]


def test_every_symbol_that_real_clients_import_is_defined(ours):
    programs = [reference(name).resolve() for name in ("glslang", "glslc")]
    files = [*programs, *libraries_of(programs[1]), real() / "lib/libvulkan_lvp.so"]
    imported = set().union(*(symbols(f, "-u") for f in files if "SPIRV-Tools" not in f.name))
    imported &= defined_in(real())
    assert len(imported) > 40
    assert imported - defined_in(ours) == set()


def write_lists(folder):
    header = real_header("libspirv.h")
    lines = [f"TYPE({name});" for name in re.findall(r"^} (\w+);", header, re.MULTILINE)]
    for body in re.findall(r"typedef enum[^{]*{(.*?)}", header, re.DOTALL):
        lines += [f"SHOW({name});" for name in re.findall(r"^\s*(\w+)\s*(?:=|,|$)", body, re.M)]
    for name, body in re.findall(r"typedef struct (\w+) {(.*?)}", header, re.DOTALL):
        lines += [f"FIELD({name}, {field});" for field in re.findall(r"(\w+);", body)]
    classes = "Context SpirvTools ValidatorOptions OptimizerOptions LinkerOptions Optimizer"
    lines += [f"TYPE({name});" for name in [*classes.split(), "Optimizer::PassToken"]]
    (folder / "layouts.inc").write_text("\n".join(lines))
    tokens = re.findall(r"Create\w+Pass\(\)", real_header("optimizer.hpp"))
    (folder / "tokens.inc").write_text("\n".join(f"TOKEN({token});" for token in tokens))


def test_a_client_sees_the_same_with_either_headers_and_either_libraries(ours, tmp_path):
    """One test, because the client is dear to compile."""
    write_lists(tmp_path)
    clients = {real(): tmp_path / "for-real", ours: tmp_path / "for-ours"}
    for prefix, client in clients.items():
        flags = ["-std=c++17", f"-I{tmp_path}", f"-I{prefix}/include", f"-L{prefix}/lib"]
        libraries = [f"-l{name}" for name in LIBRARIES]
        succeed("c++", *flags, SOURCES / "client.cpp", *libraries, "-o", client)

    def lines(headers, libraries, *arguments):
        env = {"LD_LIBRARY_PATH": f"{libraries}/lib"}
        return succeed(clients[headers], *arguments, env=env).stdout.splitlines()

    words = struct.iter_unpack("<I", shader())
    swapped = put(tmp_path / "swapped.spv", b"".join(struct.pack(">I", *word) for word in words))
    cut = put(tmp_path / "cut.spv", shader()[:8])
    modules = [swapped, cut, *(module.path for module in MODULES)]
    for job in [["layouts"], ["calls"], ["parse", *modules]]:
        expected = lines(real(), real(), *job)
        assert len(expected) > 300
        assert lines(real(), ours, *job) == expected
        assert lines(ours, ours, *job) == expected
        assert lines(ours, real(), *job) == expected

    tokens = lines(real(), ours, "tokens")
    assert len(tokens) > 80
    assert [line for line in tokens if not line.endswith(": 1")] == []

    # Freezing would make this valid module invalid, and the validator is off.
    assert [line[-1] for line in lines(real(), ours, "own")] == ["1", "0", "1", "1"]


def test_the_c_interface_survives_a_null_context_and_a_lack_of_memory(ours, tmp_path):
    flags = [f"-I{ours}/include", f"-L{ours}/lib", *(f"-l{name}" for name in LIBRARIES)]
    succeed("c++", SOURCES / "failures.cpp", *flags, "-o", tmp_path / "client")
    said = succeed(tmp_path / "client", env={"LD_LIBRARY_PATH": f"{ours}/lib"}).stdout
    without_context, *starved, fed = said.splitlines()
    assert without_context == "-3 -3 -3 -3"
    assert fed == "12"
    assert starved.count("0") > 10 and set(starved) <= {"0", fed}


def transplant(name, ours, folder):
    """A copy of a program beside our libraries, since it searches its own prefix first."""
    program = reference(name).resolve()
    for part in ("bin", "lib"):
        (folder / part).mkdir(exist_ok=True)
    for path in [*libraries_of(program), *ours.glob("lib/*.so")]:
        shutil.copy(path, folder / "lib")
    return shutil.copy(program, folder / "bin")


@pytest.mark.parametrize(
    ("compiler", "flags", "hlsl_flags"),
    [
        ("glslang", "-Os --spirv-val --target-env vulkan1.1", "-D -e main"),
        ("glslc", "-O -g --target-env=vulkan1.1", "-fshader-stage=frag"),
    ],
)
def test_an_unchanged_compiler(compiler, flags, hlsl_flags, ours, tmp_path):
    command = [transplant(compiler, ours, tmp_path), *flags.split(), "-o", tmp_path / "out.spv"]
    plain, _ = compile_random(1, tmp_path, debug_info=False)
    succeed(*command, tmp_path / "random.comp")
    optimized = tmp_path / "out.spv"
    before, after = (succeed(product("spvslim-dis"), path).stdout for path in (plain, optimized))
    assert after.count("OpLoad") < before.count("OpLoad") / 2
    assert execute([optimized], tmp_path).difference_from(execute([plain], tmp_path)) == ""

    succeed(*command, *hlsl_flags.split(), CORPUS / "hlsl/gbuffer.frag.hlsl")
    assert_valid(optimized, "vulkan1.1")


GREETING = "14 to 12 words with SPIRV-Tools v2026.4 interface of spvslim"


@pytest.mark.parametrize("is_static", [False, True])
def test_the_cmake_packages_after_a_move(is_static, ours, tmp_path):
    moved = shutil.copytree(ours, tmp_path / "moved")
    settings = [f"-DCMAKE_PREFIX_PATH={moved}", f"-DSPIRV-Tools_USE_STATIC_LIBS={is_static:d}"]
    succeed("cmake", "-GNinja", "-S", SOURCES, "-B", tmp_path / "build", *settings)
    succeed("cmake", "--build", tmp_path / "build")
    client = tmp_path / "build/client"
    assert succeed(client).stdout.startswith(GREETING)
    assert (f"{moved}/lib/libSPIRV-Tools.so" in succeed("ldd", client).stdout) != is_static


def test_pkg_config(ours, tmp_path):
    env = {"PKG_CONFIG_PATH": f"{ours}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{ours}/lib"}
    flags = succeed("pkg-config", "--cflags", "--libs", "SPIRV-Tools >= 2026.4", env=env).stdout
    strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    succeed("cc", *strict, SOURCES / "client.c", *shlex.split(flags), "-o", tmp_path / "client")
    assert succeed(tmp_path / "client", env=env).stdout.startswith(GREETING)


def test_a_real_installation_is_neither_replaced_nor_removed(tmp_path):
    name = "lib/libSPIRV-Tools-opt.so"
    make("install-spirv-tools", f"PREFIX={tmp_path}")
    make("install-spirv-tools", f"PREFIX={tmp_path}")
    shutil.copy(real() / name, tmp_path / name)
    make("uninstall", f"PREFIX={tmp_path}")
    assert files_under(tmp_path) == {name}

    refused = try_make("install-spirv-tools", f"PREFIX={tmp_path}")
    assert refused.returncode != 0
    assert f"{tmp_path / name} is not spvslim's" in refused.stderr
    assert files_under(tmp_path) == {name}
    assert (tmp_path / name).read_bytes() == (real() / name).read_bytes()
