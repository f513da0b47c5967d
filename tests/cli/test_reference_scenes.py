import json
import subprocess
import sys

import h5py
import numpy as np
import pytest


def passes(*command):
    result = subprocess.run([sys.executable, "-B", *command], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def layers_from_below(run, x, y):
    """The objects that a vertical line meets in the last frame."""
    with h5py.File(run / "cloth.vtkhdf") as file:
        last = file["Frames"][str(file["VTKHDF/Steps"].attrs["NSteps"] - 1)]
        triangles = file["Frames/0/Polygons/Connectivity"][:].reshape(-1, 3)
        objects = file["Frames/0/PointData/object"][:][triangles[:, 0]]
        corners = last["Points"][:][triangles] - [x, y, 0]
    weights = np.cross(np.roll(corners, 1, 1), np.roll(corners, 2, 1))[..., 2]
    met = (weights > 0).all(1) | (weights < 0).all(1)
    heights = (weights[met] * corners[met, :, 2]).sum(1) / weights[met].sum(1)
    return list(objects[met][np.argsort(heights)])


def test_tights_are_refused(weft, shared):
    said = weft("check", shared / "scenes/tights.toml", ranks=2, status=2).stderr
    assert "of 'tights' and triangle" in said and "of 'body'" in said


def test_an_independent_checker_finds_a_small_run_clean(shared, small_run):
    passes(shared / "tools/crosscheck.py", small_run)
    assert layers_from_below(small_run, 0.011, 0.003) == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("name", ["drape", "stack", "twist", "skirt"])
def test_whole_scenes_run_clean(weft, shared, tmp_path, name, ranks):
    weft("run", shared / f"scenes/{name}.toml", "-o", tmp_path, ranks=ranks, timeout=1200)
    assert json.loads(weft("audit", tmp_path, "--json").stdout)["intersections"] == 0
    if name in ("drape", "stack"):
        passes(shared / "tools/gate.py", name, tmp_path)  # which looks for intersections too
    else:
        passes(shared / "tools/crosscheck.py", tmp_path)
    if name == "stack":
        assert layers_from_below(tmp_path, 0.011, 0.003) == [0, 1, 2, 3]


@pytest.mark.slow
def test_each_of_eight_ranks_needs_under_a_quarter_of_the_memory(weft, root, tmp_path):
    def peak(side, ranks):
        weft("run", root / "configs/drape.toml", "-o", tmp_path, "--overwrite",
             "--set", f"cloth.0.grid.vertices=[{side},{side}]", "--set", "time.duration=0.01",
             "--set", "time.frame_rate=100", ranks=ranks, timeout=1200)
        record = json.loads((tmp_path / "run.json").read_text())
        return max(rank["peak_memory_bytes"] for rank in record["per_rank"])

    assert peak(600, 8) - peak(8, 8) < (peak(600, 1) - peak(8, 1)) / 4
