"""What run.json and `weft status` say is true, however a run ends."""

import json
import shutil

import pytest

from runs import BUILD, frames, python, record, steps, table

OPENING = """import sys, weft
scene = {"time": {"duration": 0.4},
         "cloth": [{"grid": {"size": [0.2, 0.2], "vertices": [5, 5]}, "pin": [{"vertices": [0]}]}]}
"""


@pytest.fixture
def program(tmp_path):
    return lambda text, **options: python("-c", OPENING + text, folder=tmp_path, **options)


def status_of(weft, run):
    return json.loads(weft("status", run, "--json").stdout)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_step_that_fails_fails_the_recorded_run(program, tmp_path, ranks):
    said = program("""
scene["time"]["duration"] = 2
scene["cloth"][0]["pin"].append({"vertices": [4], "motion": {"velocity": [1, 0, 0]}})
with weft.Simulation(scene, "out") as cloth:
    try:
        cloth.run()
    except weft.RunError as error:
        if weft.rank() == 0:
            print(error)""", ranks=ranks).stdout
    stored = record(tmp_path / "out")
    assert (stored["status"], stored["message"]) == ("failed", said.strip())
    assert stored["progress"]["time"] == pytest.approx(float(steps(tmp_path / "out")[-1]["time"]))
    assert stored["progress"]["checkpoint_time"] == stored["progress"]["time"]


@pytest.mark.parametrize("ending, ranks, code, status, message", [
    ("with cloth: raise KeyError('oops')", 1, 1, "failed", "KeyError: 'oops'"),
    ("with cloth: sys.exit(3)", 1, 3, "failed", "SystemExit: 3"),
    ("with cloth: sys.exit()", 1, 0, "done", None),
    ("raise KeyboardInterrupt", 1, None, "stopped", "KeyboardInterrupt"),
    ("1 / (1 - weft.rank()); cloth.positions()", 2, None, "failed",
     "ZeroDivisionError: division by zero"),
], ids=range(5))
def test_an_exception_in_the_program_is_recorded(program, tmp_path, ending, ranks, code, status,
                                                 message):
    program(f"cloth = weft.Simulation(scene, 'out')\ncloth.advance(0.08)\n{ending}", status=code,
            ranks=ranks)
    stored = record(tmp_path / "out")
    assert (stored["status"], stored.get("message")) == (status, message)
    assert stored["progress"]["time"] == 0.08


def test_an_exception_in_a_plugin_is_recorded(weft, scene, tmp_path):
    weft("run", scene, "-o", tmp_path, "--plugin", BUILD / "lib/libweft_bad_plugins.so",
         "--set=collision.ccd=throwing", status=1)
    assert (record(tmp_path)["status"], record(tmp_path)["message"]) == ("failed", "a plugin's bug")


def test_a_branch_past_the_duration_has_true_figures(weft, program, tmp_path):
    program("""
first = weft.Simulation(scene)
first.run()
first.save("saved")
with weft.Simulation.load("saved", "branch") as second:
    second.advance(0.2)""")
    said = weft("status", tmp_path / "branch").stdout
    assert "0.6 of 0.6 s (100%)" in said and "checkpoint  at 0.6 s" in said
    assert status_of(weft, tmp_path / "branch")["checkpoint_time"] == pytest.approx(0.6)


def test_the_checkpoint_time_is_that_of_the_file(weft, tiny, tmp_path):
    weft("run", tiny, "-o", tmp_path / "out")
    shutil.copy(tmp_path / "out/checkpoint.h5", tmp_path)
    weft("resume", tmp_path / "out", "--set=time.duration=0.12")
    shutil.copy(tmp_path / "checkpoint.h5", tmp_path / "out")
    assert status_of(weft, tmp_path / "out")["checkpoint_time"] == 0.08


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_checkpoint_goes_beside_the_recorded_frames(weft, program, tmp_path, ranks):
    program("""
with weft.Simulation(scene, "out") as cloth:
    cloth.advance(0.08)
    cloth.save("out")
    cloth.advance(0.12)
cloth.save("out", overwrite=True)
cloth.save("alone")
again = weft.Simulation.load("alone")
again.step()
again.save("alone", overwrite=True)
assert weft.Simulation.load("alone").time == again.time""", ranks=ranks)
    out = tmp_path / "out"
    recorded = frames(out)
    assert len(recorded) == 6 and record(out)["progress"]["checkpoint_time"] == 0.2
    weft("resume", out, ranks=3 - ranks)
    assert len(frames(out)) == 11 and frames(out)[:6] == recorded and len(steps(out)) == 40


def test_frames_of_a_mesh_that_was_cut_are_resumed(weft, program, tmp_path):
    program("""
with weft.Simulation(scene, "out") as cloth:
    cloth.cut([2, 7, 12])
    cloth.advance(0.04)
    cloth.save("out")""")
    before = frames(tmp_path / "out", arrays=["Points"])
    weft("resume", tmp_path / "out", ranks=2)
    after = frames(tmp_path / "out", arrays=["Points"])
    assert after[:2] == before and len(after) == 11 and len(after[-1][1]) > len(after[0][1])


def test_a_duration_under_one_frame_is_refused(weft, program, tiny, tmp_path):
    short = "--set=time.duration=0.03"
    weft("run", tiny, "-o", tmp_path / "empty", "--set=time.duration=0")
    (tmp_path / "study.toml").write_text('scene = "tiny.toml"\nset.time.duration = 0.03')
    for words in [["run", tiny, "-o", tmp_path / "out", short], ["check", tiny, short],
                  ["resume", tmp_path / "empty", short],
                  ["study", tmp_path / "study.toml", "-o", tmp_path / "out"]]:
        assert "frame rate of 25" in weft(*words, status=2).stderr
    said = program("weft.Simulation(scene, changes={'time.duration': 0.03})", status=1).stderr
    assert "frame rate of 25" in said and not (tmp_path / "out").exists()


def test_a_resume_with_a_new_energy_keeps_the_columns_in_line(weft, tiny, tmp_path):
    weft("run", tiny, "-o", tmp_path)
    weft("resume", tmp_path, "--set=time.duration=0.12", "--set=world.wind=[1,0,0]")
    assert all(None not in row and row["imbalance"] == "1" for row in table(tmp_path / "steps.csv"))
