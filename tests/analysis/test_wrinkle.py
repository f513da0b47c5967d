import json
import math
import shutil

import h5py
import matplotlib.image
import numpy as np
import pytest
from runs import EXACT, frames, points, record, same_run, table, tree
from scipy.interpolate import LinearNDInterpolator

SHAPE = ["Points", "PointData/rest", "CellData/stretch", "Polygons/Connectivity"]


def test_curves_stay_outside_and_are_the_same_on_any_ranks(weft, coarse, folded, tmp_path):
    weft("wrinkle", coarse, "--method", "Curves", "-o", tmp_path, "--set", "maps=32",
         "--set", "min_radius=0.006")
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


LAYERS = """time.duration = 0.12
world.gravity = [0, 0, 0]
obstacle = [{ capsule = { from = [0, 0, -0.1], to = [0, 0, 0.1], radius = 0.036 } }]
""" + "".join(f"""[[cloth]]
revolve = {{ from = [{radius}, -0.06], to = [{radius}, 0.06], vertices = [{around}, 6] }}
fabric = {{ preset = "{fabric}", strain_limit = 0 }}
membrane = "tension-field"
[[cloth.pin]]
box = {{ min = [-1, -1, -1], max = [1, 1, -0.059] }}
[[cloth.pin]]
box = {{ min = [-1, -1, 0.059], max = [1, 1, 1] }}
motion.spin = {{ axis = [0, 0, 1], degrees_per_second = {spin} }}
motion.velocity = [0, 0, -0.05]
""" for radius, around, fabric, spin in [(0.04, 14, "silk", 300), (0.043, 15, "cotton", -400)])


@pytest.fixture(scope="module")
def layers(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    (folder / "scene.toml").write_text(LAYERS)
    weft("run", folder / "scene.toml", "-o", folder / "run")
    return folder / "run"


@pytest.mark.parametrize("method", ["tension-field", "curves", "texture", "wrinkle-mesh",
                                    "two-mesh", "subdivide"])
def test_no_method_adds_an_intersection_to_two_layers_on_a_body(weft, layers, tmp_path, method):
    words = {"two-mesh": ["--set=steps=100", "--set=refine=2"], "curves": ["--set=edge=0.002"]}
    weft("wrinkle", layers, "--method", method, *words.get(method, []), "-o", tmp_path, ranks=2)
    assert json.loads(weft("audit", tmp_path, "--json").stdout)["intersections"] == 0
    weft("compare", tmp_path, "--reference", layers, "--every", 9, "-o", tmp_path / "scores",
         WEFT_PYTHON="false")
    area_gained = float(table(tmp_path / "scores/summary.csv")[0]["area_error"])
    assert (area_gained > 0.02) == (method != "subdivide")


@pytest.mark.parametrize("method", ["tension-field", "texture"])
def test_wrinkles_do_not_cross_within_a_crease(weft, tmp_path, method):
    u, v = (axis.ravel() for axis in np.meshgrid(np.linspace(-0.15, 0.15, 7), [0, 0.05, 0.1]))
    corner = np.flatnonzero((u < 0.14) & (v < 0.09))[:, None]
    creased = np.c_[np.abs(u), 0.75 * v + 0.3 * u, 0.05 * u]
    np.savez(tmp_path / "crease.npz", points=creased[None], rest=np.c_[u, v + 0.3 * u, 0 * u],
             triangles=np.r_[corner + [0, 1, 8], corner + [0, 8, 7]])
    for ranks in (1, 3):
        weft("wrinkle", tmp_path / "crease.npz", "--method", method, "-o", tmp_path / str(ranks),
             ranks=ranks)
    x = points(tmp_path / "1", 0)
    assert np.array_equal(x, points(tmp_path / "3", 0))
    weft("audit", tmp_path / "1")
    assert np.abs(np.abs(x[:, 2]) - 0.05 * x[:, 0]).max() > 0.002


def test_each_object_has_its_own_fabric_unless_one_is_given(weft, layers, tmp_path):
    def shape(name, *words, ranks=1):
        weft("wrinkle", layers, "--method", "tension-field", "-o", tmp_path / name, *words,
             ranks=ranks)
        return points(tmp_path / name, 3)

    own = shape("own")
    assert np.array_equal(own, shape("ranks", ranks=3))
    assert np.abs(own - shape("silk", "--set", "fabric=silk")).max() > 1e-3
    assert np.abs(own - shape("loose", "--set", "held=[]")).max() > 1e-4


def wavelength(x, start, end):
    """From the zeros of the height along a line in the plane."""
    along = np.linspace(start, end, 2000)
    dx, dy = np.subtract(end, start) / math.dist(start, end)
    near = np.abs((x[:, :2] - start) @ [dy, -dx]) < 2e-3
    z = LinearNDInterpolator(x[near, :2], x[near, 2])(along)
    zeros = along[1:][z[1:] * z[:-1] < 0]
    assert len(zeros) > 6
    return 2 * math.dist(zeros[0], zeros[-1]) / (len(zeros) - 1)


@pytest.mark.parametrize("name, grid, line, published", [
    ("sheared-membrane", "{size=[0.38,0.128],vertices=[54,19]}", [(-0.095, 0), (0.095, 0)],
     {1: 0.024, 3: 0.0205}),  # Wong and Pellegrino (2006)
    ("stretched-sheet", "{size=[0.25,0.1],vertices=[49,21]}", [(0, -0.02), (0, 0.02)],
     {1: (2 * np.pi * 0.25 * 20e-6) ** 0.5 / (3 * 0.75 * 0.1) ** 0.25}),  # Cerda and Mahadevan
])
def test_tension_field_gives_published_wavelengths(weft, root, tmp_path, name, grid, line,
                                                   published):
    weft("run", root / f"configs/validate/{name}.toml", "-o", tmp_path / "coarse", "--set",
         f"cloth.0.grid={grid}", "--set", "cloth.0.membrane=tension-field")
    weft("wrinkle", tmp_path / "coarse", "--method", "tension-field", "-o", tmp_path / "dense")
    for frame, length in published.items():
        assert wavelength(points(tmp_path / "dense", frame), *line) == pytest.approx(length, 0.15)


ARCH = """time = { duration = 1, step = 1, frame_rate = 1 }
world.gravity = [0, 0, 0]
integrator.scheme = "static"
collision.response = "none"
[[cloth]]
grid = { size = [0.2, 0.025], vertices = [9, 2] }
fabric = { preset = "cotton", bending_young = 1e7 }
[[cloth.pin]]
box = { min = [-1, -1, -1], max = [-0.0749, 1, 1] }
[[cloth.pin]]
box = { min = [0.0749, -1, -1], max = [1, 1, 1] }
motion.velocity = [-0.01, 0, 0]
"""


@pytest.mark.parametrize("ranks", [1, 2])
def test_converge_stops_once_a_buckled_strip_has_settled_and_says_if_not(weft, tmp_path, ranks):
    (tmp_path / "arch.toml").write_text(ARCH)
    words = ["converge", tmp_path / "arch.toml", "--scale", 0.3, "--reruns", 0, "-o"]
    assert "have converged" in weft(*words, tmp_path / "a", ranks=ranks).stdout
    rows = table(tmp_path / "a/convergence.csv")
    assert [row["converged"] for row in rows] == ["false"] * (len(rows) - 1) + ["true"]
    assert [int(row["triangles"]) for row in rows] == [16 * 4**k for k in range(len(rows))]
    assert 0.005 < float(rows[-1]["amplitude"]) < 0.03 and len(rows) < 5
    said = weft(*words, tmp_path / "b", "--levels", 1, "--tolerance", 0, ranks=ranks).stdout
    assert "have not converged" in said
    assert table(tmp_path / "b/convergence.csv")[-1]["converged"] == "false"
    assert "--levels" in weft(*words, tmp_path / "c", "--levels", 0, status=2).stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_converge_goes_on_from_where_it_stopped(weft, tmp_path, ranks):
    (tmp_path / "arch.toml").write_text(ARCH.replace("step = 1,", "step = 0.5,"))
    words = ["converge", tmp_path / "arch.toml", "--scale", 0.3, "--tolerance", 0, "--reruns", 0,
             "--set", "checkpoint.wall_limit=1e-6", "-o", tmp_path / "a", "--resume"]
    first = tmp_path / "a/level_0"
    assert "--resume" in weft(*words, "--levels", 1, ranks=ranks, status=75).stderr
    before = record(first)["cpu_seconds"]
    assert "level 1" in weft(*words, "--levels", 1, ranks=ranks, status=75).stderr
    assert len(record(first)["starts"]) == 2 and record(first)["cpu_seconds"] > before
    finished = tree(first)
    weft(*words, "--levels", 1, ranks=ranks)
    weft(*words, "--levels", 2, ranks=ranks, status=75)
    weft(*words, "--levels", 2, ranks=ranks)
    weft(*words[:8], "--levels", 2, "-o", tmp_path / "b", ranks=ranks)
    resumed, whole = (table(tmp_path / name / "convergence.csv") for name in "ab")
    for key in ("triangles", "amplitude"):
        assert [float(row[key]) for row in resumed] == \
            pytest.approx([float(row[key]) for row in whole], 1e-3)

    other = [*words, "--set", "cloth.0.friction=0.1"]
    assert "other settings" in weft(*other, ranks=ranks, status=2).stderr
    assert tree(first) == finished
    weft(*other, "--overwrite", ranks=ranks, status=75)
    assert record(first)["scene"]["cloth"][0]["friction"] == 0.1
    assert not (tmp_path / "a/level_1").exists()


def test_the_coarse_motion_alone_decides_two_mesh_on_any_ranks(weft, coarse, tmp_path):
    before = (coarse / "cloth.vtkhdf").read_bytes()
    windy = shutil.copytree(coarse, tmp_path / "windy")
    changed = record(coarse)
    changed["scene"]["world"].update(gravity=[5, 0, 0], wind=[0, 9, 0])
    (windy / "run.json").write_text(json.dumps(changed))
    for name, run, ranks in [("a", coarse, 1), ("b", windy, 2)]:
        weft("wrinkle", run, "--method", "two-mesh", "-o", tmp_path / name, "--set", "refine=2",
             "--set", "steps=24", ranks=ranks)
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
    track = ["--set", f"track.series={coarse.name}", "--set", "track.stiffness=1e4",
             "--set", "track.spacing=1e-3"]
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
    (["--method", "tension-field", "--set", "held=[3,40]"], "give numbers from 0 to 39"),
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
    assert "tracked/report.html" in weft("study", study, "-o", tmp_path / "out").stdout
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
                         "tension-field", "noise floor", "reference"}
    assert abs(float(rows["two-mesh"]["area_error"])) < -float(rows["subdivide"]["area_error"]) / 5
    assert "compare free" not in weft(*words).stdout


def test_a_run_with_pins_needs_its_checkpoint_or_a_setting(weft, coarse, tmp_path):
    run = shutil.copytree(coarse, tmp_path / "run")
    (run / "checkpoint.h5").unlink()
    words = ["wrinkle", run, "--method=tension-field", "--set=refine=1", "-o", tmp_path / "out"]
    assert "held=[]" in weft(*words, status=2).stderr and not (tmp_path / "out").exists()
    weft(*words, "--set=held=[]")
