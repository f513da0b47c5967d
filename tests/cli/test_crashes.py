"""Kills and full disks, at chosen writes and at random moments."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from runs import (EXACT, PROGRAM, faults, frames, kill_ranks, same_run, start, step_count, steps,
                  wait_until)

OFTEN = [*EXACT, "--set", "checkpoint.every=0"]


@pytest.fixture(scope="module")
def whole(weft, small_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole") / "run"
    weft("run", small_run.parent / "scene.toml", "-o", folder, *EXACT)
    return folder


def assert_recovers(weft, out, whole, ranks=1):
    """Every complete frame is right, and the run resumes to the same end."""
    left = frames(out)
    assert left == frames(whole)[:len(left)]
    assert len(frames(out, "obstacles", [])) >= len(left)
    if not (out / "checkpoint.h5").exists():
        assert not {"run.json", "cloth.vtkhdf"} & set(os.listdir(out))
        return
    weft("resume", out, "--set", f"time.duration={steps(whole)[-1]['time']}", ranks=ranks)
    assert same_run(out, whole)


def fail_at_writes(weft, scene, whole, folder, kind, writes, ranks):
    for at in writes:
        out = folder / f"{kind}-{at}"
        process = start("run", scene, "-o", out, *OFTEN, ranks=ranks, **faults(out, kind, at))
        said = process.communicate(timeout=60)[1]
        if kind == "kill":
            assert process.returncode in (-signal.SIGKILL, 128 + signal.SIGKILL), at
        else:
            assert process.returncode == 1 and said.count("weft: ") == 1, (at, said)
            assert f"{out}/" in said and "No space left on device" in said
            assert not list(out.glob("*.part"))
        assert_recovers(weft, out, whole, ranks=3 - ranks)


@pytest.mark.parametrize("kind", ["kill", "full"])
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_fault_inside_a_write_loses_nothing(weft, scene, whole, tmp_path, kind, ranks):
    writes = random.Random(f"{kind}{ranks}").sample(range(1, 300), 3)
    fail_at_writes(weft, scene, whole, tmp_path, kind, writes, ranks)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["kill", "full"])
@pytest.mark.parametrize("ranks", [1, 2])
def test_faults_inside_many_writes(weft, scene, whole, tmp_path, kind, ranks):
    writes = random.Random(ranks).sample(range(1, 300), 25)
    fail_at_writes(weft, scene, whole, tmp_path, kind, writes, ranks)


@pytest.mark.parametrize("kind", ["kill", "full"])
def test_a_fault_while_the_series_grows_loses_nothing(weft, scene, whole, tmp_path, kind):
    weft("run", scene, "-o", tmp_path / "short", *EXACT, "--set", "time.duration=0.08")
    for at in (30, 50, 70):
        out = shutil.copytree(tmp_path / "short", tmp_path / str(at))
        process = start("resume", out, "--set", "time.duration=0.12", **faults(out, kind, at))
        assert process.wait(60) != 0 and len(frames(out)) >= 3
        assert_recovers(weft, out, whole)


@pytest.mark.slow
def test_fifty_kills_at_random_moments(weft, scene, tmp_path):
    # A frame and a checkpoint after every step, so that much of the time goes to writing.
    settings = [*OFTEN, "--set", "time.frame_rate=100", "--set", "time.duration=0.6"]
    weft("run", scene, "-o", tmp_path / "whole", *settings)
    chance = random.Random(5)
    for trial in range(50):
        out = tmp_path / str(trial)
        process = start("run", scene, "-o", out, *settings, ranks=1 + trial % 2)
        goal = chance.randrange(1, 40)
        wait_until(lambda: step_count(out) >= goal)
        time.sleep(chance.uniform(0, 0.02))
        kill_ranks(process)
        assert process.wait(60) != 0 and len(frames(out)) >= goal
        assert_recovers(weft, out, tmp_path / "whole", ranks=chance.choice([1, 2]))


@pytest.mark.parametrize("launcher", ["", "mpirun -n 2"])
def test_a_real_disk_fills_up_or_turns_read_only(weft, scene, tmp_path, launcher):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode != 0:
        pytest.skip("this user cannot mount a small disk")
    (tmp_path / "disk").mkdir()
    script = f"""mount -t tmpfs -o size=2000k small disk
        {launcher} "$0" run "$1" -o disk/run --set time.duration=2 --set checkpoint.every=0
        echo status $?
        cp -r disk/run copy && mount -o remount,ro disk
        {launcher} "$0" resume disk/run
        echo status $?"""
    result = subprocess.run(["unshare", "--mount", "sh", "-c", script, PROGRAM, scene],
                            cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "status 1\nstatus 2" in result.stdout, result.stderr
    assert "No space left on device" in result.stderr and "cannot be written;" in result.stderr
    count = len(frames(tmp_path / "copy"))
    weft("resume", tmp_path / "copy", "--set", f"time.duration={0.04 * (count + 1)}")
    assert count > 2 and len(frames(tmp_path / "copy")) == count + 2
