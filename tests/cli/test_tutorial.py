"""docs/tutorial.md works as written."""

import os
import re

from harness.programs import BUILD, ROOT, reference, succeed


def blocks(language):
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def test_each_command_prints_what_the_page_shows(tmp_path):
    path = os.pathsep.join(map(str, [BUILD, reference("glslangValidator").parent, os.defpath]))
    (tmp_path / "fog.frag").write_text(blocks("glsl")[0])
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("console")), re.M)
    assert len(steps) > 8
    for command, shown in steps:
        printed = succeed("sh", "-c", f"exec 2>&1; {command}", cwd=tmp_path, env={"PATH": path})
        assert bool(printed.stdout) == bool(shown), printed.stdout
        for line in shown.splitlines():
            assert re.search(re.escape(line).replace(r"\.\.\.", ".*"), printed.stdout), command
