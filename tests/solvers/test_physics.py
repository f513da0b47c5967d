"""What whole runs give with default settings."""

import csv
import json

import numpy as np
import pytest
from runs import frames

TWO_SHEETS = """
time.duration = 0.4
obstacle = [{ sphere = { center = [0, 0, 0.08], radius = 0.08 } }, { plane = {} }]
[[cloth]]
grid = { size = [0.3, 0.3], vertices = [11, 11] }
translate = [0, 0, 0.17]
repeat = { count = 2, translate = [0, 0, 0.004], rotate = { axis = [0, 0, 1], degrees = 25 } }
"""
# Soft cloth with a strain limit, which a spinning ball winds up from 1 s on.
WINDING = """
time.duration = 2.2
integrator.scheme = "euler"
collision.distance = 0.001
[[cloth]]
grid = { size = [1, 1], vertices = [25, 25] }
fabric = { preset = "cotton", young = 8210, bending_young = 82100 }
friction = 0.1
translate = [0, 0, 0.16]
[[obstacle]]
sphere = { center = [0, 0, 0], radius = 0.152 }
friction = 1.6
motion = { spin = { axis = [0, 0, 1], center = [0, 0, 0], degrees_per_second = 180 }, start = 1 }
[[obstacle]]
plane.point = [0, 0, -0.16]
friction = 1.6
"""


def run(weft, scene, folder, *settings, **options):
    if isinstance(scene, str):
        folder.with_suffix(".toml").write_text(scene)
        scene = folder.with_suffix(".toml")
    return weft("run", scene, "-o", folder, *(f"--set={each}" for each in settings), **options)


def points(folder):
    return np.array([np.frombuffer(frame[1]).reshape(-1, 3) for frame in frames(folder)])


def column(folder, name):
    return np.array([float(row[name]) for row in csv.DictReader((folder / "steps.csv").open())])


def turn(folder):
    """Of the top of the sheet while the ball spins, in degrees."""
    x = points(folder)
    top = (x[..., 0] + 1j * x[..., 1])[25:, np.hypot(*x[0, :, :2].T) < 0.1]
    return np.degrees(np.angle((top[1:] * top[:-1].conj()).sum(1)).sum())


def test_a_spinning_ball_winds_up_a_soft_sheet(weft, tmp_path):
    run(weft, WINDING, tmp_path / "run")
    assert 135 < turn(tmp_path / "run") < 175
    assert np.median(column(tmp_path / "run", "residual")) < 0.05


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_run_without_a_guarantee_counts_its_intersections(weft, tmp_path, ranks):
    said = run(weft, TWO_SHEETS, tmp_path / "run", "collision.response=penalty", ranks=ranks).stdout
    found = json.loads((tmp_path / "run/run.json").read_text())["intersections"]
    assert found["most"] >= found["last"] > 0 and 0 < found["first_time"] < 0.4
    assert f"there are up to {found['most']} intersections" in said
    weft("audit", tmp_path / "run", status=1)


@pytest.mark.parametrize("integrator", ["semi-implicit", "xpbd", "explicit"])
def test_each_integrator_runs_with_the_default_fabric(weft, tmp_path, integrator):
    said = run(weft, TWO_SHEETS, tmp_path / "run", f"integrator={integrator}",
               "collision.response=impulse").stdout
    assert "none were found" in said
    assert points(tmp_path / "run")[-1, :, 2].max() > 0.16  # it is still on the ball


@pytest.mark.parametrize("integrator", ["semi-implicit", "xpbd", "explicit"])
def test_a_run_says_if_it_has_passed_a_strain_limit(weft, tmp_path, integrator):
    said = run(weft, """
        time.duration = 0.04
        collision.response = "none"
        [[cloth]]
        grid = { size = [0.1, 0.1], vertices = [3, 2] }
        pin = [{ vertices = [0, 3] }, { vertices = [2, 5], motion.velocity = [1, 0, 0] }]""",
               tmp_path / "run", f"integrator={integrator}").stdout
    assert "'cloth' is stretched by a factor of 1.4" in said


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_sudden_load_leaves_the_corners_of_a_stack_in_line(weft, tmp_path, ranks):
    """The stack has over 1,000 vertices, so its moves may be repaired."""
    (tmp_path / "scene.toml").write_text("""
        time = { duration = 0.01, frame_rate = 100 }
        obstacle.plane = {}
        [[cloth]]
        grid = { size = [0.1, 0.1], vertices = [9, 9] }
        translate = [0, 0, 0.00017]
        repeat = { count = 14, translate = [0, 0, 0.00033] }
        [[cloth]]
        grid = { size = [0.1, 0.1], vertices = [9, 9] }
        translate = [0, 0, 0.00479]
        load = [{ box = { min = [-1, -1, -1], max = [1, 1, 1] }, pressure = -5000 }]""")
    weft("run", tmp_path / "scene.toml", "-o", tmp_path / "run", ranks=ranks)
    start, end = points(tmp_path / "run")
    assert abs(end - start)[:, :2].max() < 5e-5
    assert np.ptp(end[-81:, 2]) < 1e-4 and end[:, 2].max() < 0.0036


def test_layers_maps_the_thickness_of_a_stack(weft, tmp_path):
    run(weft, """
        time.duration = 0.08
        obstacle.plane = {}
        [[cloth]]
        grid = { size = [0.2, 0.1], vertices = [9, 5] }
        fabric = { gsm = 200, thickness = 0.001 }
        translate = [0, 0, 0.0005]
        [[cloth]]
        grid = { size = [0.05, 0.05], vertices = [4, 4] }
        translate = [0.05, 0, 0.0012]
        repeat = { count = 3, translate = [0, 0, 0.0004] }""", tmp_path / "run")
    said = weft("layers", tmp_path / "run", "--map", tmp_path / "map.csv", ranks=2).stdout
    assert "with 4 layers" in said
    table = np.genfromtxt(tmp_path / "map.csv", delimiter=",", names=True)
    covered = (abs(table["x"] - 0.05) < 0.025) & (abs(table["y"]) < 0.025)
    assert np.array_equal(table["layers"], np.where(covered, 4, 1))
    assert np.allclose(table["thickness"][~covered], 0.001)
    assert np.allclose(table["thickness"][covered], 0.001 + 3 * 0.318e-3, rtol=0.03)
    weft("layers", tmp_path / "run", "--map", tmp_path / "map.vtp")
    assert "stack_thickness" in (tmp_path / "map.vtp").read_text(errors="replace")
    weft("layers", tmp_path / "run", "--map", tmp_path / "map.vtp", status=2)
    assert ".vtp or .csv" in weft("layers", tmp_path / "run", "--map", "m.png", status=2).stderr


def measures(folder):
    """Means over the second half of a run: the root mean square height, the radius about the
    vertical, and the force on the obstacles."""
    x = points(folder)
    x, force = x[len(x) // 2:], column(folder, "obstacle_force_z")
    return np.array([np.sqrt((x[..., 2] ** 2).mean()), np.hypot(x[..., 0], x[..., 1]).mean(),
                     force[len(force) // 2:].mean()])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["winding", "drape", "stack", "twist", "skirt"])
def test_whole_runs_agree_with_a_tolerance_100_times_tighter(weft, shared, tmp_path, name):
    scene = WINDING if name == "winding" else shared / f"scenes/{name}.toml"

    def measured(label, *settings):
        run(weft, scene, tmp_path / label, *settings, timeout=3600)
        return np.append(measures(tmp_path / label),
                         turn(tmp_path / label) if name == "winding" else 0)

    # A start that is exactly symmetric is unstable, and leaves the outcome to round-off.
    def both(seed):
        return [measured(f"{tolerance}-{seed}-run", f"perturb.seed={seed}",
                         f"integrator.tolerance={tolerance}") for tolerance in ("1e-2", "1e-4")]

    runs = [both(0)]
    if not np.allclose(*runs[0], rtol=0.05, atol=0):
        runs += [both(seed) for seed in range(1, 4)]
    usual, tight = np.mean(runs, axis=0)
    allowed = np.maximum(0.05 * abs(tight), np.ptp(runs, axis=0).max(axis=0))
    assert (abs(usual - tight) <= allowed).all(), runs


@pytest.mark.slow
@pytest.mark.parametrize("name", ["funnel", "spinning-ball", "wrung-tube"])
def test_the_hard_scenes_run_to_their_ends(weft, shared, tmp_path, name):
    run(weft, shared / f"scenes/hard/{name}.toml", tmp_path / "run", timeout=3600)
    weft("audit", tmp_path / "run", ranks=2, timeout=600)
