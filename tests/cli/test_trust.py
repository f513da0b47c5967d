"""A scene, a study or a checkpoint may come from anyone, and so never makes weft run code."""

import shlex
import shutil

import pytest

from runs import BUILD, TINY_SCENE, frames, python, table

SPHERES = 'plugins = ["libspheres.so"]\ncollision.detector = "spheres"\n' + TINY_SCENE
# The loader then lists each library whose code it starts.
WATCHED = {"LD_DEBUG": "files"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(BUILD / "lib/libspheres.so", tmp_path)
    (tmp_path / "scene.toml").write_text(SPHERES)
    (tmp_path / "plain.toml").write_text(TINY_SCENE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def assert_refused(result):
    [message] = [line for line in result.stderr.splitlines() if "weft loads no library" in line]
    assert "--plugin" in message and "libspheres.so" in message
    started = [line for line in result.stderr.splitlines() if "calling init" in line]
    assert started and not any("libspheres" in line for line in started)


def test_no_file_loads_a_library(weft, folder):
    weft("run", "scene.toml", "-o", "run", "--plugin", "libspheres.so")
    (folder / "worn.toml").write_text('time.duration = 0\n[[cloth]]\ngarment = "run"')
    studies = ['scene = "scene.toml"', 'scene = "plain.toml"\nplugins = ["libspheres.so"]',
               'scene = "plain.toml"\nset.Plugins = "libspheres.so"']
    for k, text in enumerate(studies):
        (folder / f"study{k}.toml").write_text(text)
    for words in [["check", "scene.toml"], ["check", "worn.toml"], ["resume", "run"],
                  ["compare", "run", "--reference=run", "--reruns=1", "-o", "out"],
                  *(["study", f"study{k}.toml", "-o", "out"] for k in range(3))]:
        assert_refused(weft(*words, status=2, WEFT_PLUGIN_PATH=":", **WATCHED))
    for call in ["Simulation('scene.toml')", "Simulation.load('run')"]:
        program = f"import weft; weft.{call}"
        assert_refused(python("-c", program, folder=folder, status=1, **WATCHED))


def test_the_user_may_name_a_library_or_its_folder(weft, folder):
    weft("run", "scene.toml", "-o", "run", WEFT_PLUGIN_PATH=f"/nowhere:{folder}")
    weft("check", "scene.toml", "--set=plugins=libspheres.so")
    (folder / "moved").mkdir()
    (folder / "libspheres.so").rename(folder / "moved/libspheres.so")
    weft("resume", "run", "--set=time.duration=0.12", "--plugin=moved/libspheres.so", ranks=2)
    python("-c", "import weft; weft.load_plugins('moved/libspheres.so'); "
           "weft.Simulation.load('run').step()", folder=folder)
    assert len(frames(folder / "run")) == 4


@pytest.mark.parametrize("launcher", [
    ["./mpirun", "-n"], ["sh", "mpirun", "-n"], ["mpirun", "-n", "1", "./mpirun", ":", "-n"],
    ["mpirun", "-x", "LD_PRELOAD=./libspheres.so", "-n"], ["srun", "--prolog=./mpirun", "-n"],
    ["mpirun", "--bind-to", "-n"], ["mpirun"],
], ids=range(7))
def test_a_study_starts_no_program_of_its_own_choice(weft, folder, launcher):
    (folder / "study.toml").write_text(f'scene = "plain.toml"\nranks = 2\nlauncher = {launcher}')
    said = weft("study", "study.toml", "-o", "out", status=2).stderr
    assert shlex.split(said.partition("add --launcher ")[2]) == [" ".join(launcher)]
    assert not (folder / "out").exists()


def test_the_usual_launchers_and_the_users_own_are_started(weft, folder):
    (folder / "my launcher").write_text('#!/bin/sh\ntouch started\nexec mpirun -n "$@"')
    (folder / "my launcher").chmod(0o755)
    study = 'scene = "plain.toml"\nranks = 2\nlauncher = '
    (folder / "own.toml").write_text(study + '"./my launcher"')
    (folder / "usual.toml").write_text(study + '["mpiexec", "--bind-to", "none", "-n"]')
    flag = shlex.split(weft("study", "own.toml", "-o", "a", status=2).stderr.partition("add ")[2])
    weft("study", "own.toml", "-o", "a", *flag, WEFT_PYTHON="true")
    weft("study", "usual.toml", "-o", "b", WEFT_PYTHON="true")
    assert [table(folder / out / "study.csv")[0]["status"] for out in "ab"] == ["done"] * 2
    assert (folder / "started").exists()
