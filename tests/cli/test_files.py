"""Whatever goes wrong, each file is whole, old or new."""

import ctypes
import os
import resource
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest
from harness.programs import BUILD, product, succeed
from harness.samples import (
    SHADER,
    STRIP,
    call,
    invalid_shader,
    output_of,
    put,
    refusal_of,
    shader,
    stripped,
    tree,
)


def test_in_place_output_keeps_the_permissions():
    Path("a.spv").chmod(0o640)
    output_of("spvslim", *STRIP, "a.spv", "-o", "a.spv")
    assert tree() == {"a.spv": stripped()}
    assert stat.S_IMODE(Path("a.spv").stat().st_mode) == 0o640


def test_a_new_output_obeys_the_umask():
    assert call("spvslim", "a.spv", "-o", "new.spv", umask=0o027).returncode == 0
    assert stat.S_IMODE(Path("new.spv").stat().st_mode) == 0o640


def test_a_refusal_leaves_the_output_alone():
    refusal_of("spvslim", "-o", "a.spv", stdin=invalid_shader())
    assert tree() == {"a.spv": shader()}


@pytest.mark.parametrize("target", ["a.spv", "new.spv"])
def test_links_are_written_through(target):
    Path("sub").mkdir()
    Path("sub/link").symlink_to(f"../{target}")
    Path("link").symlink_to("sub/link")
    output_of("spvslim", *STRIP, "a.spv", "-o", "link")
    assert Path("link").is_symlink()
    assert Path(target).read_bytes() == stripped()


def test_a_batch_whose_outputs_are_new_and_old_by_turns():
    names = [f"{number:02}.spv" for number in range(40)]
    for name in names:
        put(f"in/{name}")
    Path(put("out/10.spv")).chmod(0o640)
    Path("out/20.spv").symlink_to("../elsewhere.spv")
    Path("out/30.spv").mkdir()
    assert "30.spv': Is a directory" in refusal_of("spvslim", *STRIP, "-j1", "in", "--out-dir=out")
    assert tree("out") == {name: stripped() for name in names if name != "30.spv"}
    assert stat.S_IMODE(Path("out/10.spv").stat().st_mode) == 0o640
    assert Path("elsewhere.spv").read_bytes() == stripped()


def test_a_named_pipe_is_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    output_of("spvslim", "a.spv", "-o", "pipe")
    assert os.read(reader, 4096) == shader()
    assert Path("pipe").is_fifo()
    os.close(reader)


def test_dev_stdout_reaches_the_file_that_is_open():
    with Path("log").open("w+b") as log:
        assert call("spvslim", "a.spv", "-o", "/dev/stdout", stdout=log).returncode == 0
        assert log.read() == shader()


@pytest.mark.parametrize(
    ("target", "cause"),
    [("none/b.spv", "No such file"), (".", "Is a directory"), ("loop", "Too many levels")],
)
def test_targets_that_cannot_be_written(target, cause):
    Path("loop").symlink_to("loop")
    assert f"cannot write '{target}': {cause}" in refusal_of("spvslim", "a.spv", "-o", target)


@pytest.mark.parametrize("folder", [".", "empty"])
def test_a_disk_that_fills_up_midway(folder):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    put("b.spv")
    Path("empty").mkdir()
    message = refusal_of("spvslim", *STRIP, "--out-dir", folder, ".", preexec_fn=limit_file_size)
    assert f"cannot write '{folder}/a.spv': File too large" in message
    assert tree() == {"a.spv": shader(), "b.spv": shader()}


def test_a_full_standard_output():
    with Path("/dev/full").open("wb") as full:
        assert "No space left" in refusal_of("spvslim-dis", "a.spv", stdout=full)


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in refusal_of("spvslim", "a.spv", "-o", "-", stdout=writer)
    os.close(writer)


def test_pipes_that_are_set_not_to_wait():
    module = shader(SHADER.replace("return 1;", "x" * 200_000))
    (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
    for end in (their_input, their_output):
        os.set_blocking(end, False)
    with subprocess.Popen([product("spvslim"), "-o", "-"], stdin=their_input, stdout=their_output):
        os.close(their_input)
        os.close(their_output)
        with os.fdopen(our_output, "wb") as pipe:
            time.sleep(0.1)  # It finds the first pipe empty, and then the second one full.
            pipe.write(module)
        with os.fdopen(our_input, "rb") as pipe:
            time.sleep(0.1)
            assert pipe.read() == module


SPY = b"""
#include <stdio.h>
#include <sys/stat.h>
int __real_rename(const char *, const char *);
int __wrap_rename(const char *old, const char *new) {
    dprintf(1, "%s ", new);
    return __real_rename(old, new);
}
int __wrap_fsync(int file) {
    struct stat status;
    fstat(file, &status);
    return dprintf(1, S_ISDIR(status.st_mode) ? "flush-folder " : "flush ") < 0;
}"""


def test_all_is_on_the_disk_before_the_input_is_replaced():
    objects = [BUILD / "obj/cli/programs/spvslim.o", *BUILD.glob("obj/cli/*.o")]
    objects += [*BUILD.glob("obj/cli/os/*.o"), BUILD / "libspvslim.a"]
    flags = [*os.environ.get("CFLAGS", "").split(), "-Wl,--wrap=rename,--wrap=fsync", "-pthread"]
    succeed("cc", put("spy.c", SPY), *objects, *flags, "-lm", "-o", "spy")
    ship = ["./spy", *STRIP, "--debug-out=twin", "a.spv", "-o"]
    assert succeed(*ship, "b.spv").stdout == "twin b.spv "
    assert succeed(*ship, "./a.spv").stdout == "flush flush twin flush-folder ./a.spv "


def test_only_what_changed_is_written_if_so_asked():
    command = ["spvslim", *STRIP, "--write-if-changed", "--debug-out=twin", "a.spv", "-o", "b.spv"]
    output_of(*command)
    for name in ("twin", "b.spv"):
        os.utime(name, (0, 0))
    put("a.spv", shader(SHADER.replace("return 1;", "return 1; // why")))
    output_of(*command)
    assert Path("b.spv").stat().st_mtime == 0
    assert b"// why" in Path("twin").read_bytes()


def test_a_closed_pipe_for_the_messages_of_a_batch_in_place():
    good = [put(f"in/{number}.spv").name for number in range(1, 20, 2)]
    bad = [put(f"in/{number}.spv", invalid_shader()).name for number in range(0, 20, 2)]
    reader, writer = os.pipe()
    os.close(reader)
    command = [product("spvslim"), *STRIP, "-j4", "--out-dir=in", "in"]
    assert subprocess.run(command, stderr=writer, check=False).returncode == 1
    os.close(writer)
    assert tree("in") == dict.fromkeys(good, stripped()) | dict.fromkeys(bad, invalid_shader())


def obey_permissions():
    """Gives up the capabilities by which root ignores them. Other users have none to give up."""
    drop_capability, override_access, override_search = 24, 1, 2
    for capability in (override_access, override_search):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


def test_a_read_only_file_is_not_replaced():
    Path("a.spv").chmod(0o444)
    message = refusal_of("spvslim", *STRIP, "a.spv", "-o", "a.spv", preexec_fn=obey_permissions)
    assert "Permission denied" in message
    assert tree() == {"a.spv": shader()}


def test_folders_that_cannot_be_written_or_listed():
    for name, mode in [("locked", 0o555), ("private", 0o311)]:
        put(f"{name}/b.spv").parent.chmod(mode)
    message = refusal_of("spvslim", *STRIP, "--out-dir=.", ".", preexec_fn=obey_permissions)
    for name in ("locked", "private"):
        Path(name).chmod(0o755)
    assert "cannot write './locked/b.spv': Permission denied" in message
    assert "cannot list './private/': Permission denied" in message
    assert tree() == {"a.spv": stripped(), "locked/b.spv": shader(), "private/b.spv": shader()}


@pytest.mark.parametrize("threads", ["-j1", "-j4"])
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_batch_in_place(interruption, threads):
    names = [put(f"in/{number:03}.spv").name for number in range(500)]
    os.mkfifo("endless.spv")  # Nobody writes to it, so the batch cannot finish first.
    with subprocess.Popen(
        [product("spvslim"), *STRIP, threads, "--out-dir=in", "in", "endless.spv"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as batch:
        while Path("in/020.spv").read_bytes() == shader() and batch.poll() is None:
            time.sleep(0.0002)
        batch.send_signal(interruption)
    assert batch.returncode == -interruption
    files = tree("in")
    assert {files.pop(name) for name in names} <= {shader(), stripped()}
    assert files == {} or interruption == signal.SIGKILL
