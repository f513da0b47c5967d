"""Runs that a released weft has stored open whole, and go on. See stored/README.md."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from runs import frames, points, python, record, steps

STORED = Path(__file__).with_name("stored")
# Compares what the package reads with the files' own datasets.
READ_WHOLE = """import sys, h5py, numpy as np, weft
from pathlib import Path
for path in Path(sys.argv[1]).rglob("*.vtkhdf"):
    series = weft.open_series(path)
    with h5py.File(path) as file:
        count = file["VTKHDF/Steps"].attrs["NSteps"]
        assert list(series.times) == list(file["VTKHDF/Steps/Values"][:count]) != []
        names = {"points": "Points", **{name: f"{group}/{name}"
                                        for group in ["PointData", "CellData"]
                                        for name in file["VTKHDF"][group]}}
        for name, dataset in names.items():
            for k in range(count):
                if dataset in file.get(f"Frames/{k}", {}):
                    values = file[f"Frames/{k}/{dataset}"][:]
                assert np.array_equal(series[name][k].ravel(), values.ravel()), (path, name, k)
    print(path)
"""


def unpack(archive, folder):
    shutil.unpack_archive(archive, folder)
    return folder / "format-1"


@pytest.fixture
def stored(tmp_path):
    return unpack(STORED / "format-1.tar.xz", tmp_path)


def assert_goes_on(weft, run, end, ranks):
    names = [path.stem for path in run.glob("*.vtkhdf")]
    before, rows = {name: frames(run, name, []) for name in names}, steps(run)
    shapes = frames(run, arrays=["Points"])
    weft("resume", run, f"--set=time.duration={end}", "--set=checkpoint.wall_limit=0", ranks=ranks)
    assert record(run)["status"] == "done" and steps(run)[:len(rows)] == rows
    assert frames(run, arrays=["Points"])[:len(shapes)] == shapes
    for name in names:
        after = frames(run, name, [])
        assert after[:len(before[name])] == before[name] and after[-1] == [pytest.approx(end)]
    assert all(None not in row and None not in row.values() for row in steps(run))


def test_every_frame_and_field_is_read(weft, stored):
    assert python("-c", READ_WHOLE, stored).stdout.count("\n") == 21
    for run in stored.iterdir():
        weft("export", run, "--format=gltf", "-o", run / "all.glb")
    status = json.loads(weft("status", stored / "stopped", "--json").stdout)
    assert status["checkpoint_time"] == 0.04


@pytest.mark.parametrize("name, ranks", [("kinematic", 1), ("dressed", 2), ("short", 1)])
def test_a_stored_run_goes_on_as_its_release_did(weft, stored, name, ranks):
    assert_goes_on(weft, stored / name, 0.16, ranks)
    expected = np.load(STORED / "format-1-ends.npz")[name]
    assert np.abs(points(stored / name, 4) - expected).max() < 1e-3


@pytest.mark.parametrize("name, ranks, scheme", [("stack", 2, "bdf2"), ("stopped", 1, "euler")])
def test_a_stored_run_in_contact_keeps_its_settings(weft, stored, name, ranks, scheme):
    """The laws of contact have changed since its release, so it only stays close on average."""
    assert_goes_on(weft, stored / name, 0.16, ranks)
    scene = record(stored / name)["scene"]
    assert (scene["collision"]["distance"], scene["integrator"]["scheme"]) == (1e-3, scheme)
    expected = np.load(STORED / "format-1-ends.npz")[name]
    travel = np.abs(expected - points(stored / name, 1)).mean()
    assert np.abs(points(stored / name, 4) - expected).mean() < max(0.1 * travel, 5e-4)
    weft("audit", stored / name)


def test_a_stored_run_is_known_as_wefts_own(weft, stored, tiny):
    weft("resume", stored / "short")
    for name in ["stack", "dressed", "wrinkled"]:
        weft("run", tiny, "-o", stored / name, "--overwrite")
        assert sorted(path.name for path in (stored / name).iterdir()) == [
            "checkpoint.h5", "cloth.vtkhdf", "cloth.xdmf", "run.json", "steps.csv"]


@pytest.mark.slow
def test_the_larger_samples_of_format_1(weft, shared, tmp_path):
    runs = unpack(shared / "released/format-1.tar.gz", tmp_path)
    assert python("-c", READ_WHOLE, runs).stdout.count("\n") == 11
    for name in ["stack", "kinematic", "dressed"]:
        assert_goes_on(weft, runs / name, record(runs / name)["progress"]["time"] + 0.04, 2)
