"""Studies of problems with known answers, and outside programs as cases."""

import shutil
import sys

import pytest
from runs import ROOT, record, table

SLIDING = f"""reference = {{ time.step = 0.002 }}
rough_reference = {{ time.step = 0.004 }}
sweep = [{{ time.step = 0.04 }}, {{ time.step = 0.01 }}]
[[problem]]
scene = "{ROOT}/configs/suite/sliding.toml"
measure = "centre_x"
answer = 0.128708
uncertainty = 0.001
[[case]]
name = "barrier"
[[case]]
name = "slippery"
set.collision.friction = 0
sweep = [{{ time.step = 0.02 }}]
[[case]]
name = "free fall"
program = "faller"
sweep = [{{ time.step = 0.02 }}]
"""

FALLER = """import json, sys
from pathlib import Path
folder = Path(sys.argv[1])
job = json.loads((folder / "job.json").read_text())
lines = [line.split() for line in (folder / "cloth.obj").read_text().splitlines()]
for frame in range(job["steps"] // job["steps_per_frame"] + 1):
    t = frame * job["steps_per_frame"] * job["step"]
    moved = [["v", *(float(x) + g * t * t / 2 * (1 + float(w[1]))
                     for x, g in zip(w[1:], job["gravity"]))] if w[0] == "v" else w for w in lines]
    (folder / f"frames/{frame}.obj").write_text("\\n".join(" ".join(map(str, w)) for w in moved))
"""


def test_errors_fall_with_the_step_and_an_outside_program_is_scored(weft, tmp_path):
    (tmp_path / "study.toml").write_text(SLIDING)
    (tmp_path / "faller.py").write_text(FALLER)
    words = ["study", tmp_path / "study.toml", "-o", tmp_path / "out $x"]
    assert "--program" in weft(*words, status=2).stderr
    words += ["--program", f"faller={sys.executable} {tmp_path}/faller.py"]
    weft(*words)
    *_, long, short, slippery, outside = table(tmp_path / "out $x/study.csv")
    assert float(short["error"]) < min(0.01, float(long["error"]) / 3)
    assert float(outside["value"]) == pytest.approx(5.6268 * 0.08)
    assert float(slippery["value"]) == pytest.approx(5.6268 * 0.08, rel=0.01)
    assert float(slippery["uncertainty"]) == 0.001
    assert float(outside["stretch"]) > 1.2
    report = (tmp_path / "out $x/report.md").read_text()
    assert "barrier" in report and (tmp_path / "out $x/errors.png").stat().st_size > 1e4

    weft(*words[:-1], "faller=false", "--overwrite")
    assert table(tmp_path / "out $x/study.csv")[-1]["status"] == "failed"


@pytest.mark.skipif(shutil.which("blender") is None, reason="Blender is not installed")
def test_blender_is_a_case(weft, tmp_path):
    (tmp_path / "study.toml").write_text(SLIDING.split("[[case]]")[0] + """[[case]]
        name = "Blender"
        program = "blender"
        sweep = [{ time.step = 0.01 }]""")
    script = ROOT / "analysis/python/scripts/blender_cloth.py"
    weft("study", tmp_path / "study.toml", "-o", tmp_path / "out", "--program",
         f"blender=blender --background --python-exit-code 1 --python {script} --")
    row = table(tmp_path / "out/study.csv")[-1]
    assert (row["case"], row["status"]) == ("Blender", "done")
    # Its friction is its own, so the patch only has to slide, and no further than it would on ice.
    assert 0.01 < float(row["value"]) < 5.6268 * 0.08


def test_a_body_yields_in_all_cases_or_in_none(weft, tmp_path):
    (tmp_path / "scene.toml").write_text("""time.duration = 0.04
        [[cloth]]
        grid = { size = [0.1, 0.1], vertices = [3, 3] }
        translate = [0, 0, 2]
        [[obstacle]]
        rig = "mannequin"
        """)
    (tmp_path / "study.toml").write_text('scene = "scene.toml"\n'
                                         'grid.collision.response = ["barrier", "penalty"]')
    assert "yields in none" in weft("study", tmp_path / "study.toml", "-o", tmp_path / "o").stderr
    for row in table(tmp_path / "o/study.csv"):
        assert record(tmp_path / "o" / row["folder"])["scene"]["obstacle"][0]["yields"] is False


@pytest.mark.slow
def test_the_guaranteed_responses_end_the_suite_without_an_intersection(weft, tmp_path):
    weft("study", ROOT / "configs/suite/suite.toml", "-o", tmp_path, timeout=3000)
    for row in table(tmp_path / "study.csv"):
        if row["case"] != "impulse":
            assert (row["status"], row["intersections"]) == ("done", "0"), row


@pytest.mark.slow
@pytest.mark.parametrize("response", ["cubic-barrier", "augmented-lagrangian", "offset-geometric"])
@pytest.mark.parametrize("scene, settings", [
    ("funnel", ["time.duration=2.4", "cloth.0.grid.vertices=[25,25]"]),
    ("wrung-tube", ["time.duration=6", "cloth.0.revolve.vertices=[48,31]"])])
def test_smaller_hard_scenes_end_without_an_intersection(weft, shared, tmp_path, response, scene,
                                                         settings):
    weft("run", shared / f"scenes/hard/{scene}.toml", "-o", tmp_path,
         *(f"--set={each}" for each in [*settings, f"collision.response={response}"]), ranks=3,
         timeout=600)
    weft("audit", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_augmented_lagrangian_converges_in_every_step_of_a_small_funnel(weft, shared, tmp_path,
                                                                            seed):
    settings = ["time.duration=2.4", "cloth.0.grid.vertices=[25,25]", f"perturb.seed={seed}",
                "collision.response=augmented-lagrangian"]
    weft("run", shared / "scenes/hard/funnel.toml", "-o", tmp_path,
         *(f"--set={each}" for each in settings))
    assert len(table(tmp_path / "steps.csv")) == 60
