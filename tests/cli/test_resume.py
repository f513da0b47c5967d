import json
import os
import shutil
import signal

import h5py
import pytest
from runs import EXACT, frames, ranks_of, record, same_run, start, step_count, steps, wait_until

LONG = ["--set", "time.duration=60"]


@pytest.fixture(scope="module")
def exact_run(weft, small_run, tmp_path_factory):
    """Short, on one rank, and not to be changed."""
    folder = tmp_path_factory.mktemp("exact") / "run"
    weft("run", small_run.parent / "scene.toml", "-o", folder, *EXACT)
    return folder


@pytest.fixture
def run(exact_run, tmp_path):
    return shutil.copytree(exact_run, tmp_path / "a run's côpy")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_run_is_lengthened_on_other_ranks_without_its_input_files(weft, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/sheet.obj").write_text(
        "v 0 0 0\nv 9 0 0\nv 9 9 1\nv 0 9 0\nv 5 5 50\nvt 0 0\nvt 1 1\nvt 0 2\nvt -1 1\n"
        "f 1/1 2/2 3/3 4/4\n")
    (tmp_path / "in/roof.obj").write_text("v -1 -1 -0.2\nv 1 -1 -0.2\nv 0 1 0.18\nf 1 2 3\n")
    (tmp_path / "in/felt.toml").write_text(
        "gsm = 150\nyoung_weft = 5e5\nbending_length = 0.02\nyield_curvature = 0.5\n")
    (tmp_path / "in/s.toml").write_text("""
        time.duration = 0.16
        integrator.scheme = "bdf2"
        parallel = { reproducible = true, rebalance_every = 3 }
        [[cloth]]
        mesh = "sheet.obj"
        units = "cm"
        refine = 2
        fabric = "felt.toml"
        bending = "midedge"
        translate = [0, 0, 0.012]
        repeat = { count = 2, translate = [0.001, 0, 0.003] }
        pin = [{ vertices = [2] }]
        [[obstacle]]
        mesh = "roof.obj"
        motion.velocity = [0.05, 0, 0]""")
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    weft("run", tmp_path / "in/s.toml", "-o", whole)
    weft("run", tmp_path / "in/s.toml", "-o", parts, "--set", "time.duration=0.08", ranks=2)
    shutil.rmtree(tmp_path / "in")
    weft("resume", parts, "--set", "time.duration=0.12", ranks=3)
    weft("resume", parts, "--set", "time.duration=0.16")
    assert same_run(whole, parts) and int(steps(parts)[-1]["contacts"]) > 0
    assert frames(whole, "obstacles", ["Points"]) == frames(parts, "obstacles", ["Points"])
    assert (whole / "cloth.xdmf").read_text() == (parts / "cloth.xdmf").read_text()
    assert [each["ranks"] for each in record(parts)["starts"]] == [2, 3, 1]


def test_a_scene_needs_no_obstacle(weft, root, tmp_path):
    weft("run", root / "configs/twist.toml", "-o", tmp_path, "--set", "time.duration=0")
    weft("resume", tmp_path, "--set", "time.duration=0.04")
    weft("resume", tmp_path, "--set", "time.duration=0.08")
    assert len(frames(tmp_path)) == 3
    said = weft("resume", tmp_path, "--set", "obstacle=[{plane={}}]", status=2).stderr
    assert "'obstacle' cannot change" in said


def test_resuming_takes_the_files_back_to_the_checkpoint(weft, run, exact_run):
    weft("resume", run, "--set", "time.duration=0.24")
    assert len(frames(run)) == 7
    shutil.copy(exact_run / "checkpoint.h5", run)
    with open(run / "steps.csv", "a") as table:
        table.write("0.25,0.0")
    weft("resume", run, ranks=2)
    assert same_run(run, exact_run) and record(run)["progress"]["time"] == 0.12


def test_a_finished_run_stays_as_it_is(weft, run):
    before = contents(run)
    weft("resume", run, ranks=2)
    assert {**contents(run), "cloth.vtkhdf": 0, "obstacles.vtkhdf": 0} == {
        **before, "cloth.vtkhdf": 0, "obstacles.vtkhdf": 0} and len(frames(run)) == 4


@pytest.mark.parametrize("number, ranks", [(signal.SIGTERM, 1), (signal.SIGUSR1, 2)])
def test_a_signal_stops_a_run_in_good_order(weft, scene, tmp_path, number, ranks):
    out, whole = tmp_path / "out", tmp_path / "whole"
    process = start("run", scene, "-o", out, *EXACT, *LONG, ranks=ranks)
    wait_until(lambda: step_count(out) > 5)
    assert "running on" in weft("status", out).stdout
    process.send_signal(number)
    assert process.wait(60) == 75 and f"by {number.name}; go on with" in process.stderr.read()
    status = json.loads(weft("status", out, "--json").stdout)
    assert status["status"] == "stopped" and status["seconds_left"] > 0
    assert status["time"] == status["checkpoint_time"] > 0.05

    end = ["--set", f"time.duration={status['time'] + 0.05}"]
    weft("resume", out, *end)
    weft("run", scene, "-o", whole, *EXACT, *end)
    assert same_run(out, whole)


def test_a_signal_to_one_rank_stops_them_all(scene, tmp_path):
    process = start("run", scene, "-o", tmp_path, *LONG, ranks=3)
    wait_until(lambda: step_count(tmp_path) > 1)
    os.kill(ranks_of(process)[-1], signal.SIGTERM)
    assert process.wait(60) == 75 and record(tmp_path)["message"] == "SIGTERM"


def test_even_a_tiny_wall_limit_gets_a_run_done(weft, scene, exact_run, tmp_path):
    out = tmp_path / "out"
    said = weft("run", scene, "-o", out, *EXACT, "--set", "checkpoint.wall_limit=1e-6", status=75)
    assert "checkpoint.wall_limit" in said.stderr and step_count(out) == 1
    weft("resume", out, ranks=2, status=75)
    assert step_count(out) == 2
    weft("resume", out, "--set", "checkpoint.wall_limit=0")
    assert same_run(out, exact_run)


def test_a_run_that_is_going_is_left_alone_and_one_that_was_killed_is_told(weft, scene, tmp_path):
    process = start("run", scene, "-o", tmp_path, "--set", "time.duration=1e5")
    try:
        wait_until(lambda: step_count(tmp_path) > 0)
        assert "another weft" in weft("resume", tmp_path, status=2).stderr
        assert process.poll() is None
    finally:
        process.kill()
        process.wait()
    said = weft("status", tmp_path).stdout
    assert "killed" in said and "weft resume" in said and "limit" in said


@pytest.mark.slow
def test_a_run_can_be_read_while_it_is_written(weft, scene, tmp_path):
    # Over 512 frames, so that the file is replaced on the way.
    process = start("run", scene, "-o", tmp_path, "--set", "time.frame_rate=5000", ranks=2)
    seen = []
    while process.poll() is None:
        seen.append(frames(tmp_path, arrays=["Points"]))
    whole = frames(tmp_path, arrays=["Points"])
    assert process.returncode == 0 and len(whole) == 601
    assert all(part == whole[:len(part)] for part in seen)
    assert any(0 < len(part) < len(whole) for part in seen)


def flip_a_bit(path, dataset):
    with h5py.File(path) as file:
        offset = file[dataset].id.get_offset() + 17
    data = bytearray(path.read_bytes())
    data[offset] ^= 1
    path.write_bytes(data)


def make_newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["weft_format"] = 1000


@pytest.mark.parametrize("name, harm, words", [
    ("checkpoint.h5", lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
    ("checkpoint.h5", lambda path: path.write_text("no"), "damaged"),
    ("checkpoint.h5", lambda path: flip_a_bit(path, "state/velocity/cloth"), "state/velocity"),
    ("checkpoint.h5", lambda path: flip_a_bit(path, "header"), "/header"),
    ("checkpoint.h5", make_newer, "format 1000"),
    ("checkpoint.h5", lambda path: path.unlink(), "no such checkpoint"),
    ("cloth.vtkhdf", lambda path: path.write_text("no"), "remove cloth.vtkhdf"),
    ("obstacles.vtkhdf", lambda path: path.unlink(), "remove cloth.vtkhdf"),
])
def test_a_damaged_run_is_refused_by_name_and_left_alone(weft, run, name, harm, words):
    harm(run / name)
    before = contents(run)
    said = weft("resume", run, "--set", "time.duration=1", ranks=2, status=2).stderr
    assert said.count("weft: ") == 1 and str(run / name) in said and words in said
    assert contents(run) == before


@pytest.mark.parametrize("setting, words", [
    ("cloth.0.refine=1", "'cloth' cannot change"),
    ("time.frame_rate=50", "'time.frame_rate' cannot change"),
    ("time.duration=0.1", "already at 0.12 s"),
    ("time.duraton=1", "did you mean 'duration'"),
    ("integrator.scheme=static", "parallel.reproducible: statics"),
])
def test_some_keys_cannot_change(weft, run, setting, words):
    before = contents(run)
    assert words in weft("resume", run, "--set", setting, status=2).stderr
    assert contents(run) == before


def test_a_checkpoint_alone_begins_a_new_series(weft, run, tmp_path):
    (tmp_path / "bare").mkdir()
    shutil.copy(run / "checkpoint.h5", tmp_path / "bare")
    for duration in (0.16, 0.2):
        weft("resume", tmp_path / "bare", "--set", f"time.duration={duration}")
    weft("resume", run, "--set", "time.duration=0.2")
    assert frames(tmp_path / "bare") == frames(run)[4:] != []


def test_a_run_that_failed_goes_on_with_other_settings(weft, scene, tmp_path):
    weft("run", scene, "-o", tmp_path, "--set", "integrator.max_iterations=1",
         "--set", "integrator.tolerance=1e-4", status=1)
    assert "did not converge" in weft("status", tmp_path).stdout
    weft("resume", tmp_path, "--set", "integrator.max_iterations=300", "--set", "time.step=0.005")
    assert len(frames(tmp_path)) == 4 and float(steps(tmp_path)[-1]["step"]) == 0.005
