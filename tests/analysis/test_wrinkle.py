import json
import shutil

import h5py
import matplotlib.image
import numpy as np
import pytest
from runs import EXACT, frames, points, record, same_run, table

SHAPE = ["Points", "PointData/rest", "CellData/stretch", "Polygons/Connectivity"]


def test_curves_stay_outside_and_are_the_same_on_any_ranks(weft, coarse, folded, tmp_path):
    weft("wrinkle", coarse, "--method", "Curves", "-o", tmp_path, "--set", "maps=32")
    assert frames(tmp_path, arrays=SHAPE) == frames(folded, arrays=SHAPE)
    for name in ("height_0003.png", "normal_0003.png", "charts.obj"):
        assert (tmp_path / "maps" / name).read_bytes() == (folded / "maps" / name).read_bytes()
    assert len(points(folded, 0)) == 40 and len(points(folded, 3)) > 500
    assert np.hypot(*points(folded, 3)[:, :2].T).max() > 0.041
    assert json.loads(weft("audit", folded, "--json").stdout)["intersections"] == 0
    assert record(folded)["wrinkle"]["fabric"]["thickness"] == 6e-4
    with h5py.File(folded / "compression.vtkhdf") as file:
        assert file["Frames/3/PointData/compression"][:].max() > 0.05
    assert len(points(folded, 3, "curves")) > 50


@pytest.mark.parametrize("method", ["two-mesh", "texture"])
def test_wrinkles_stop_at_the_body(weft, coarse, tmp_path, method):
    words = ["--set", "steps=100"] if method == "two-mesh" else ["--set", "size=0.06"]
    weft("wrinkle", coarse, "--method", method, "-o", tmp_path, "--set", "refine=2", *words,
         ranks=2)
    assert 0.034 < np.hypot(*points(tmp_path, 3)[:, :2].T).min() < 0.0355


def test_the_coarse_motion_alone_decides_two_mesh(weft, coarse, tmp_path):
    before = (coarse / "cloth.vtkhdf").read_bytes()
    windy = shutil.copytree(coarse, tmp_path / "windy")
    changed = record(coarse)
    changed["scene"]["world"].update(gravity=[5, 0, 0], wind=[0, 9, 0])
    (windy / "run.json").write_text(json.dumps(changed))
    for name, run in [("a", coarse), ("b", windy)]:
        weft("wrinkle", run, "--method", "two-mesh", "-o", tmp_path / name, "--set", "refine=1")
    assert frames(tmp_path / "a", arrays=["Points"]) == frames(tmp_path / "b", arrays=["Points"])
    assert (coarse / "cloth.vtkhdf").read_bytes() == before


def test_anyones_frames_get_wrinkles_from_a_painted_pattern(weft, tmp_path):
    (tmp_path / "in").mkdir()
    for name, width in [("rest.obj", 0.1), ("in/pose2.obj", 0.09), ("in/pose10.obj", 0.08)]:
        (tmp_path / name).write_text(
            f"v 0 0 0\nv {width} 0 0\nv 9 9 9\nv {width} .1 0\nv 0 .1 0\nf 1 2 4\nf 1 5 4\n")
    stripes = np.tile(np.sin(np.arange(64) * np.pi / 8), (4, 1))
    matplotlib.image.imsave(tmp_path / "stripes.png", stripes, cmap="gray")
    weft("wrinkle", tmp_path / "in", "--rest", tmp_path / "rest.obj", "--method", "texture",
         "--set", f"patterns={tmp_path / 'stripes.png'}", "--set", "refine=6", "-o", tmp_path)
    x = points(tmp_path, 1)
    edge = x[x[:, 1] == 0]
    edge = edge[np.argsort(edge[:, 0])]
    assert np.linalg.norm(np.diff(edge, axis=0), axis=1).sum() == pytest.approx(0.1, rel=0.03)


def test_a_tracked_run_follows_the_coarse_one_on_any_ranks(weft, coarse, tmp_path):
    words = ["run", coarse.parent / "scene.toml", "--set", "cloth.0.refine=1", "--set",
             "perturb.size=1e-5"]
    track = ["--set", f"track.series={coarse.name}", "--set", "track.stiffness=1e4"]
    weft(*words, "-o", tmp_path / "free")
    weft(*words, *track, "-o", tmp_path / "tracked")
    errors = {}
    for name in ("free", "tracked"):
        weft("export", tmp_path / name, "--format", "npz", "--coarse", coarse, "-o",
             tmp_path / f"{name}.npz")
        data = np.load(tmp_path / f"{name}.npz")
        corners, weights = data["coarse_vertices"], data["coarse_weights"][:, :, None]
        assert np.allclose((points(coarse, 0)[corners] * weights).sum(1), data["rest"])
        detail = data["points"][3] - (points(coarse, 3)[corners] * weights).sum(1)
        a, b, c = np.moveaxis(data["rest"][data["triangles"]], 1, 0)
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
        weights = weights * np.bincount(data["triangles"].ravel(), areas.repeat(3))[:, None, None]
        sums, masses = np.zeros((40, 3)), np.zeros((40, 1))
        np.add.at(sums, corners, weights * detail[:, None])
        np.add.at(masses, corners, weights)
        errors[name] = np.linalg.norm(sums / masses, axis=1).mean()
    assert errors["tracked"] < 0.3 * errors["free"]
    short = [*words, *track, *EXACT, "--set", "time.duration=0.04"]
    weft(*short, "--set", "time.duration=0.08", "-o", tmp_path / "one")
    weft(*short, "-o", tmp_path / "two", ranks=2)
    weft("resume", tmp_path / "two", "--set", "time.duration=0.08")
    assert same_run(tmp_path / "one", tmp_path / "two")
    said = weft(*words, *track, "--set", "time.duration=1", "-o", tmp_path / "no", status=2).stderr
    assert "this runs from 0 to 0.12 s" in said


@pytest.mark.parametrize("words, message", [
    (["--method", "curve"], "did you mean 'curves'"),
    (["--method", "curves", "--set", "treshold=0.1"], "did you mean 'threshold'"),
    (["--method", "curves", "--set", "edge=1e-7"], "raise min_radius and edge"),
    (["--method", "texture", "--set", f"patterns={__file__}"], "give a PNG picture"),
])
def test_bad_settings_are_named_before_anything_is_written(weft, coarse, tmp_path, words, message):
    assert message in weft("wrinkle", coarse, *words, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_replaced_and_must_keep_its_mesh(weft, coarse, folded, tmp_path):
    said = weft("wrinkle", coarse, "--method", "curves", "-o", coarse, "--overwrite", status=2)
    assert "this is the input" in said.stderr
    said = weft("wrinkle", folded, "--method", "subdivide", "-o", tmp_path, ranks=2, status=2)
    assert "give an animation of one mesh" in said.stderr


@pytest.mark.slow
def test_a_study_takes_a_scene_to_both_reports(weft, coarse, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(f"scene = '{coarse.parent / 'scene.toml'}'\nset.time.duration = 0.04\n"
                     "[wrinkles]\nrefine = 1\nreruns = 0\nmethods = ['curves', 'subdivide']\n")
    assert "favours it" in weft("study", study, "-o", tmp_path / "out").stdout
    for kind in ("free", "tracked"):
        rows = table(tmp_path / "out" / kind / "summary.csv")
        assert [row["series"] for row in rows] == ["curves", "subdivide", "reference"]
        assert 0 < float(rows[1]["vertex_rms"]) < 0.003
    assert len(table(tmp_path / "out/map/map.csv")) == 140
    study.write_text(study.read_text() + "set.curves.speed = -1\n")
    assert "study.toml:7" in weft("study", study, "-o", tmp_path / "out", status=2).stderr


@pytest.mark.slow
def test_the_small_study_orders_every_method(weft, root, tmp_path):
    words = ["study", root / "configs/wrinkles/small.toml", "-o", tmp_path]
    weft(*words, timeout=600)
    rows = {row["series"]: row for row in table(tmp_path / "tracked/summary.csv")}
    assert set(rows) == {"curves", "two-mesh", "wrinkle-mesh", "texture", "subdivide",
                         "noise floor", "reference"}
    assert abs(float(rows["two-mesh"]["area_error"])) < -float(rows["subdivide"]["area_error"]) / 5
    assert "compare free" not in weft(*words).stdout
