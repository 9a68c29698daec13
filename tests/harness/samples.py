"""Small inputs for the tests of the programs, and a way to run them on bytes."""

import functools
import subprocess
from pathlib import Path
from typing import Any

from .programs import TIMEOUT_SECONDS, Argument, product, succeed

STRIP = ("--strip-debug", "--strip-nonsemantic")

SHADER = """\
OpCapability Shader
OpExtension "SPV_GOOGLE_hlsl_functionality1"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %color
OpExecutionMode %main OriginUpperLeft
%file = OpString "red.hlsl"
OpSource HLSL 600 %file "return 1;"
OpName %color "color"
OpDecorate %color Location 0
OpDecorateString %color UserSemantic "SV_Target"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Output %float
%color = OpVariable %pointer Output
%one = OpConstant %float 1
%main = OpFunction %void None %signature
%entry = OpLabel
OpLine %file 1 1
OpStore %color %one
OpReturn
OpFunctionEnd
"""


def call(
    name: str, *arguments: Argument, stdin: bytes = b"", **settings: Any
) -> subprocess.CompletedProcess[bytes]:
    """Runs one of our programs. The settings are those of subprocess.run."""
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
    command = [product(name), *arguments]
    return subprocess.run(command, input=stdin, timeout=TIMEOUT_SECONDS, check=False, **settings)


def output_of(name: str, *arguments: Argument, stdin: bytes = b"") -> bytes:
    """The standard output of a run that must succeed with nothing to say."""
    result = call(name, *arguments, stdin=stdin)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout


def warnings_of(name: str, *arguments: Argument) -> str:
    """The messages of a run that must succeed."""
    result = call(name, *arguments)
    assert (result.returncode, result.stdout) == (0, b""), result.stderr
    return result.stderr.decode()


def refusal_of(name: str, *arguments: Argument, **settings: Any) -> str:
    """The messages of a run that must be refused."""
    result = call(name, *arguments, **settings)
    assert result.returncode == 1, result.stderr
    assert not result.stdout
    return result.stderr.decode()


@functools.cache
def shader(source: str = SHADER, env: str = "vulkan1.0") -> bytes:
    return output_of("spvslim-as", "--target-env", env, "-o", "-", stdin=source.encode())


@functools.cache
def stripped() -> bytes:
    return output_of("spvslim", *STRIP, "-o", "-", stdin=shader())


def invalid_shader() -> bytes:
    return shader(SHADER.replace("OpStore %color %one", "OpStore %color %nothing"))


def put(name: Argument, content: bytes | None = None) -> Path:
    """Writes a file, by default the shader, and makes its folders."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(shader() if content is None else content)
    return path


def tree(folder: Argument = ".") -> dict[str, bytes]:
    """Every file under a folder, hidden ones included."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def turkish_locale(folder: Path) -> dict[str, str]:
    """The environment of a locale with a decimal comma, in which "I" is not upper-case "i"."""
    succeed("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR")
    env = {"LOCPATH": str(folder), "LC_ALL": "tr_TR"}
    assert succeed("locale", "decimal_point", env=env).stdout == ",\n"
    return env
