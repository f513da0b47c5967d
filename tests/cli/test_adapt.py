"""Runs whose mesh adapts, through the commands that users give."""

import os
import random
import subprocess
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from scipy.integrate import solve_bvp

from runs import EXACT, ROOT, faults, points, record, start, steps, table

SCENE = """time.duration = 0.24
[[cloth]]
grid = { size = [0.2, 0.2], vertices = [4, 4] }
translate = [0, 0, 0.055]
repeat = { count = 2, translate = [0, 0, 0.004], rotate = { axis = [0, 0, 1], degrees = 25 } }
adapt = { min_edge = 0.011 }
[[obstacle]]
sphere = { center = [0, 0, 0], radius = 0.05 }
"""


def meshes(run):
    """The points and the triangles of each frame, read as an XDMF reader would."""
    def read(item):
        name, _, dataset = item.find("DataItem").text.partition(":")
        with h5py.File(run / name) as file:
            return file[dataset][:].tobytes()
    return [(read(frame.find("Geometry")), read(frame.find("Topology")))
            for frame in ElementTree.parse(run / "cloth.xdmf").findall(".//Grid[@Name='frame']")]


@pytest.fixture(scope="module")
def adapted(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    (folder / "scene.toml").write_text(SCENE)
    weft("run", folder / "scene.toml", *EXACT, "-o", folder / "run")
    return folder / "run"


def test_frames_have_meshes_of_their_own_and_do_not_intersect(weft, adapted):
    sizes = [len(triangles) // 24 for _, triangles in meshes(adapted)]
    assert len(sizes) == 7 and sizes[0] == 36 and len(set(sizes)) > 3
    weft("audit", adapted)


def survives_kills(weft, adapted, out, count):
    # With a checkpoint after every step, the number of writes does not depend on the machine.
    words = ["run", adapted.parent / "scene.toml", *EXACT, "--set", "checkpoint.every=1e-6"]
    for trial, at in enumerate(random.Random(1).sample(range(60, 1400), count)):
        process = start(*words, "-o", out, "--overwrite", **faults(out, "kill", at))
        process.communicate()
        assert process.returncode != 0
        if (out / "cloth.xdmf").exists():
            kept = meshes(out)
            assert kept == meshes(adapted)[:len(kept)]
        weft("resume", out, ranks=1 + trial % 3)
        assert meshes(out) == meshes(adapted) and steps(out) == steps(adapted)
        assert record(out)["status"] == "done"


def test_a_killed_run_resumes_to_the_same_bits_on_any_ranks(weft, adapted, tmp_path):
    survives_kills(weft, adapted, tmp_path / "run", 2)


@pytest.mark.slow
def test_twenty_kills_all_resume(weft, adapted, tmp_path):
    survives_kills(weft, adapted, tmp_path / "run", 20)


def test_it_is_resampled_compared_and_rerun(weft, adapted, tmp_path):
    weft("run", adapted.parent / "scene.toml", "-o", tmp_path / "even",
         "--set", "cloth.0.adapt=false", "--set", "cloth.0.refine=2")
    weft("export", adapted, "--format", "npz", "--resample", tmp_path / "even",
         "-o", tmp_path / "one.npz")
    points = np.load(tmp_path / "one.npz")["points"]
    assert points.shape == (7, 2 * 13 * 13, 3)
    # The vertices of the coarsest mesh keep their numbers.
    last = np.frombuffer(meshes(adapted)[-1][0]).reshape(-1, 3)
    assert np.allclose(points[-1, :16], last[:16], atol=1e-6)

    weft("compare", tmp_path / "even", "--reference", adapted, "--reruns", "1", "--every", "3",
         "-o", tmp_path / "scores")
    assert float(table(tmp_path / "scores/summary.csv")[0]["vertex_rms"]) < 0.01
    assert len(meshes(tmp_path / "scores/rerun_1")[0][1]) == 24 * 36


def test_convergence_halves_the_least_edge(weft, tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    weft("converge", tmp_path / "scene.toml", "-o", tmp_path / "out", "--levels", "1",
         "--reruns", "0", "--set", "cloth.0.adapt.min_edge=0.03", "--set", "time.duration=0.12")
    coarse, fine = (int(row["triangles"]) for row in table(tmp_path / "out/convergence.csv"))
    assert 36 < coarse < fine / 2


@pytest.mark.parametrize("value, words", [
    ("{min_edge=0.1,max_edge=0.01}", "less than min_edge"), ("{edge=1}", "edge"), ("3", "adapt")])
def test_bad_keys_are_refused(weft, tiny, value, words):
    assert words in weft("check", tiny, "--set", f"cloth.0.adapt={value}", status=2).stderr


def test_the_defaults_are_taken_for_true(weft, tiny, tmp_path):
    weft("run", tiny, "--set", "cloth.0.adapt=true", "-o", tmp_path / "run")
    assert record(tmp_path / "run")["scene"]["cloth"][0]["adapt"]["min_edge"] == 0.005


@pytest.mark.parametrize("variable, file", [("WEFT_PVPYTHON", "cloth.xdmf"),
                                            ("WEFT_VTK_PYTHON", "cloth.vtkhdf")])
def test_other_programs_read_each_mesh(adapted, variable, file):
    if variable not in os.environ:
        pytest.skip(f"{variable} names no program")
    result = subprocess.run([os.environ[variable], ROOT / "tests/analysis/count_cells.py",
                             adapted / file], capture_output=True, text=True, check=True)
    assert result.stdout.split()[-7:] == [
        f"{len(triangles) // 24}:{np.frombuffer(points)[2::3].min():.5f}"
        for points, triangles in meshes(adapted)]


@pytest.mark.parametrize("gravity", [0.2, 2])
def test_an_adapted_cantilever_follows_the_elastica(weft, tmp_path, gravity):
    (tmp_path / "scene.toml").write_text(f"""time = {{ duration = 6, step = 1, frame_rate = 1 }}
world.gravity = [0, 0, -{gravity}]
integrator = {{ scheme = "static", tolerance = 1e-7 }}
[[cloth]]
grid = {{ size = [0.11, 0.01], vertices = [12, 2] }}
fabric = {{ density = 500, thickness = 0.2e-3, young = 1e7, poisson = 0 }}
pin = [{{ box = {{ min = [-1, -1, -1], max = [-0.0449, 1, 1] }} }}]
adapt = {{ min_edge = 0.0005, angle = 0.05 }}
""")
    weft("run", tmp_path / "scene.toml", "-o", tmp_path / "run", ranks=2)
    # The angle along the strip, its rate, and the position, all over the free length.
    elastica = solve_bvp(
        lambda s, y: [y[1], 15 * gravity * (1 - s) * np.cos(y[0]), np.cos(y[0]), np.sin(y[0])],
        lambda root, tip: [root[0], tip[1], root[2], root[3]],
        np.linspace(0, 1, 50), np.outer([-1, 0, 0, 0], np.linspace(0, 1, 50)))
    found = points(tmp_path / "run", 6)
    assert len(found) > 48
    assert (found[11, [0, 2]] + [0.045, 0]) / 0.1 == pytest.approx(elastica.y[2:, -1], rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("scene, vertices, edge",
                         [("stack", [5, 5], 0.03), ("twist", [11, 4], 0.0125)])
def test_tight_contact_does_not_intersect(weft, tmp_path, scene, vertices, edge):
    weft("run", ROOT / f"configs/{scene}.toml", "-o", tmp_path,
         f"--set=cloth.0.grid.vertices={vertices}", f"--set=cloth.0.adapt.min_edge={edge}",
         timeout=1200)
    weft("audit", tmp_path)
