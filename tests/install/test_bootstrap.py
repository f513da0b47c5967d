"""Which stack ./bootstrap chooses, among programs that only note that they were called."""

import shutil
import subprocess

import pytest
from runs import ROOT

NOTE = 'echo "${0##*/} $*" >> "$HOME/calls"'


def bootstrap(home, user, tools, status=0):
    (home / "bin").mkdir(exist_ok=True)
    for name in ["bash", "dirname", "cmp", "cp", "mkdir", "touch", "nproc", "cat", "env"]:
        if not (home / "bin" / name).exists():
            (home / "bin" / name).symlink_to(shutil.which(name))
    scripts = {"id": f"echo {user}", "dpkg-query": "exit 1", "apt-get": NOTE, "cmake": NOTE,
               **{tool: NOTE + '; mkdir -p "$HOME/.local/share/weft/conda"' for tool in tools}}
    for name, script in scripts.items():
        (home / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (home / "bin" / name).chmod(0o755)
    (home / "calls").write_text("")
    result = subprocess.run([ROOT / "bootstrap", "build"], capture_output=True, text=True, env={
        "HOME": home, "PATH": home / "bin", "WEFT_BUILD": home / "build"})
    assert result.returncode == status, result.stderr
    return [line.split()[0] for line in (home / "calls").read_text().splitlines()], result.stderr


def test_root_gets_debians_packages(tmp_path):
    assert bootstrap(tmp_path, 0, ["micromamba"])[0] == ["apt-get", "apt-get", "cmake", "cmake"]


@pytest.mark.parametrize("tool", ["micromamba", "conda"])
def test_anyone_else_gets_the_environment_once(tmp_path, tool):
    assert bootstrap(tmp_path, 1000, [tool])[0] == [tool, "cmake", "cmake"]
    assert "environment.yml" in (tmp_path / "calls").read_text()
    assert bootstrap(tmp_path, 0, [tool])[0] == ["cmake", "cmake"]


def test_with_neither_the_remedies_are_named(tmp_path):
    calls, said = bootstrap(tmp_path, 1000, [], status=1)
    assert calls == [] and "micromamba" in said and "apt-get install g++" in said
