"""ParaView 5.12 and later open .vtkhdf files with VTK's vtkHDFReader."""

import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from runs import TINY_SCENE, python

VTK_PYTHON = os.environ.get("WEFT_VTK_PYTHON")
HAIR = "[[hair]]\nstyle = { segments = 2, curves = [[[0, 0, 1], [0.1, 0, 1]]] }"


def stored(path):
    """Each frame's arrays, by way of /Frames, which the reader does not use."""
    with h5py.File(path) as file:
        arrays = {}
        for k in range(file["VTKHDF/Steps"].attrs["NSteps"]):
            file[f"Frames/{k}"].visititems(lambda name, item: arrays.update(
                {name.split("/")[-1]: item[:]} if isinstance(item, h5py.Dataset) else {}))
            yield {"time": file["VTKHDF/Steps/Values"][k],
                   **{{"Points": "points", "Connectivity": "corners"}.get(name, name): values
                      for name, values in arrays.items()}}


@pytest.mark.skipif(not VTK_PYTHON, reason="set WEFT_VTK_PYTHON to a Python with VTK 9.4 or later")
def test_vtk_reads_every_frame_and_field_of_moved_runs(weft, small_run, tmp_path):
    first = tmp_path / "first"
    first.mkdir()
    (first / "scene.toml").write_text(TINY_SCENE + HAIR)
    weft("run", first / "scene.toml", "-o", first / "stopped", "--set=time.step=0.04",
         "--set=time.duration=20",
         "--set=checkpoint.wall_limit=1e-6", "--set=output.precision=single", status=75)
    python("-c", """import weft
with weft.Simulation("scene.toml", "cut") as cloth:
    cloth.advance(0.04)
    cloth.cut([2, 7, 12])
    cloth.advance(0.08)""", folder=first)
    weft("wrinkle", small_run, "--method=curves", "--set=edge=0.05", "-o", first / "wrinkled")

    moved = first.rename(tmp_path / "moved")
    files = [*small_run.glob("*.vtkhdf"), *moved.glob("*/cloth.vtkhdf"),
             moved / "stopped/hair.vtkhdf", moved / "wrinkled/compression.vtkhdf"]
    result = subprocess.run([VTK_PYTHON, Path(__file__).with_name("read_in_vtk.py"),
                             tmp_path / "read.npz", *files], capture_output=True, text=True)
    assert (result.returncode, result.stdout + result.stderr) == (0, "")

    read = np.load(tmp_path / "read.npz")
    expected = {f"{number} {k} {name}": values for number, file in enumerate(files)
                for k, frame in enumerate(stored(file)) for name, values in frame.items()}
    assert len(files) == 7 and set(read) == set(expected)
    assert [key for key in expected if not np.array_equal(read[key], expected[key])] == []
