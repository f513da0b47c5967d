import json

import numpy as np
import pytest
from runs import EXACT, frames, same_run

PAIRS = [("semi-implicit", "impulse", "additive"), ("vbd", "barrier", "additive"),
         ("explicit", "kinematic", "additive"), ("xpbd", "kinematic", "additive"),
         *(pytest.param(*pair, marks=pytest.mark.slow) for pair in [
             ("semi-implicit", "impulse", "cubic"), ("explicit", "impulse", "additive"),
             ("explicit", "penalty", "additive"), ("vbd", "offset-geometric", "additive"),
             ("xpbd", "impulse", "additive")])]


@pytest.mark.parametrize("integrator, response, ccd", PAIRS)
def test_a_stack_drapes_in_order_on_any_ranks(weft, scene, tmp_path, integrator, response, ccd):
    settings = [f"integrator={integrator}", f"collision.response={response}", "time.step=0.002",
                f"collision.ccd={ccd}",
                "cloth.0.fabric={preset='wool',damping=1e-4}"]
    words = ["run", scene, *EXACT, *(f"--set={setting}" for setting in settings), "-o"]
    weft(*words, tmp_path / "one")
    weft(*words, tmp_path / "three", "--set", "time.duration=0.08", ranks=3)
    weft("resume", tmp_path / "three", "--set", "time.duration=0.12")
    assert same_run(tmp_path / "one", tmp_path / "three")
    assert json.loads(weft("audit", tmp_path / "one", "--json").stdout)["intersections"] == 0
    assert "is the same" in weft("layers", tmp_path / "one").stdout
    heights = np.frombuffer(frames(tmp_path / "one")[-1][1])[2::3]
    assert heights.max() > 0.09 and heights.min() < 0.07  # on the ball, and hanging from it


@pytest.mark.parametrize("settings, words", [
    (["collision.response=impulse"], "set integrator to explicit, semi-implicit or xpbd"),
    (["integrator=explicit"], "set integrator to newton or vbd"),
    (["integrator=xpbd", "collision.response=penalty"], "to impulse, kinematic or none"),
    (["integrator=xpbd", "collision.response=kinematic", "collision.detector=curvature",
      "parallel.reproducible=true"], "set collision.detector to bvh"),
    (["integrator=vbd", "cloth.0.bending=midedge"], "use relaxed"),
])
def test_a_pair_that_cannot_work_is_refused_with_those_that_can(weft, scene, settings, words):
    assert words in weft("check", scene, *(f"--set={each}" for each in settings), status=2).stderr
