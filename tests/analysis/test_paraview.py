import os
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

PVPYTHON = os.environ.get("WEFT_PVPYTHON") or shutil.which("pvpython")
FIELDS = {
    "cloth": ["PointData/" + n for n in ["object", "rest", "velocity", "contact_force", "rank"]]
    + ["PointData/pressure", "CellData/stretch"],
    "obstacles": ["PointData/" + n for n in ["object", "rest", "velocity"]],
}
pytestmark = pytest.mark.skipif(not PVPYTHON, reason="pvpython is absent; set WEFT_PVPYTHON")


def run_without_warnings(*words):
    # Otherwise the server resets after ParaView's first look at it, and may miss the second.
    display = ["xvfb-run", "-a", "-s", "-noreset -screen 0 1280x1024x24"]
    result = subprocess.run([*display, PVPYTHON, *words], capture_output=True, text=True)
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def test_paraview_reads_every_frame_and_field_of_a_moved_run(small_run, tmp_path):
    script = Path(__file__).with_name("read_in_paraview.py")
    run_without_warnings(script, small_run, tmp_path / "read.npz")
    read = np.load(tmp_path / "read.npz")
    for stem, fields in FIELDS.items():
        with h5py.File(small_run / f"{stem}.vtkhdf") as file:
            for name in ["Points", *fields]:
                steps = "PointOffsets" if name == "Points" else name.replace("/", "Offsets/")
                for k, first in enumerate(file["VTKHDF/Steps/" + steps]):
                    for reader in range(3):
                        got = read[f"{stem} {reader} {k} {name}"]
                        assert got.shape == file[f"Frames/0/{name}"].shape
                        assert np.array_equal(got, file["VTKHDF/" + name][first:first + len(got)])
            for reader in range(3):
                corners = read[f"{stem} {reader} 3 Polygons/Connectivity"]
                assert np.array_equal(corners, file["VTKHDF/Polygons/Connectivity"])


@pytest.mark.slow
def test_paraview_reads_hair_as_lines(weft, root, tmp_path):
    (tmp_path / "scene.toml").write_text(
        "time.duration = 0.04\n[[hair]]\nstyle = { segments = 2, curves = "
        "[[[0, 0, 0], [0.1, 0, 0]], [[0, 0.1, 0], [0.1, 0.1, 0]]] }")
    weft("run", tmp_path / "scene.toml", "-o", tmp_path / "run", ranks=2)
    script = Path(__file__).with_name("read_in_paraview.py")
    run_without_warnings(script, tmp_path / "run", tmp_path / "read.npz", "hair")
    read = np.load(tmp_path / "read.npz")
    for reader in range(3):
        assert list(read[f"hair {reader} 1 Polygons/Connectivity"][:4]) == [0, 1, 1, 2]
        assert read[f"hair {reader} 1 Points"][5, 2] < -1e-3
    run_without_warnings(root / "analysis/paraview/open_run.py", tmp_path / "run")


def test_the_viewing_script_draws_a_run(root, small_run, tmp_path):
    run_without_warnings(root / "analysis/paraview/open_run.py", small_run, tmp_path / "view.png")
    assert (tmp_path / "view.png").stat().st_size > 20_000
