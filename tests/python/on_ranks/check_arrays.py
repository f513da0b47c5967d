"""What needs no MPI, and is run on one rank alone."""

import h5py
import numpy as np
import pytest
import weft


@pytest.fixture
def run(sheet, folder):
    scene = {**sheet(time={"duration": 0.12}, pin=[{"vertices": [0, 48]}]),
             "obstacle": [{"sphere": {"center": [0, 0, -0.06], "radius": 0.05}}]}
    with weft.Simulation(scene, folder) as simulation:
        simulation.run()
    return weft.open_run(folder)


@pytest.mark.parametrize("index", [
    2, -1, np.int64(1), np.s_[:], np.s_[::-2], np.s_[1:3, 5], np.s_[..., 2], np.s_[2, [3, 4], 1],
    [3, 0], np.s_[2:2, :4], np.array([True, False, False, True]),
], ids=range(11))
def test_frames_are_indexed_as_an_array_is(run, index):
    with h5py.File(run.path / "cloth.vtkhdf") as file:
        stored = np.array([file[f"Frames/{k}/Points"] for k in range(4)])
    assert np.array_equal(run.points[index], stored[index])
    assert run.points.shape == stored.shape and run.points.dtype == stored.dtype


def test_a_run_has_its_fields_and_tables(run):
    assert np.allclose(run.times, [0, 0.04, 0.08, 0.12]) and len(run.steps["time"]) == 12
    assert run["stretch"].shape == (4, 72, 2) and run["object"].dtype == np.int64
    assert np.allclose(np.linalg.norm(run.obstacles.points[-1] - [0, 0, -0.06], axis=1), 0.05)
    assert run.hair is None and "velocity" in run and run.record["ranks"] == 1
    with pytest.raises(KeyError, match="velocity"):
        run["speed"]
    with pytest.raises(IndexError):
        run.points[4]
    with pytest.raises(weft.InputError, match="nowhere"):
        weft.open_run("nowhere")


def test_other_formats_open_alike(run, folder):
    np.savez(folder / "frames.npz", points=run.points, triangles=run.triangles[0])
    series = weft.open_series(folder / "frames.npz", frame_rate=50)
    assert np.array_equal(series.points, run.points) and series.times[1] == 0.02
    (folder / "a.OBJ").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf -3/1 -2/2 -1/2\n")
    mesh = weft.read_mesh(folder / "a.OBJ")
    assert mesh.triangles.tolist() == [[0, 1, 2]] and mesh.uv.tolist() == [[[0, 0], [1, 1], [1, 1]]]


def test_arrays_are_scored_against_a_reference(run):
    shifted = weft.Animation(run.points[:] + [0, 0, 0.002], run.triangles[0], run.times)
    scores = weft.compare(shifted, run)
    assert np.allclose(scores["vertex_rms"], 0.002) and scores["chamfer"][0] == pytest.approx(0.002)
    assert np.allclose(scores["area_error"], 0) and np.array_equal(scores["time"], run.times)
    short = weft.Animation(run.points[:2], run.triangles[0])
    with pytest.raises(weft.InputError, match="common"):
        weft.compare(short, run.path)
    assert len(weft.compare(short, run.path, common=True)["time"]) == 2


@pytest.mark.parametrize("arguments, message", [
    ((np.eye(3), [[0, 1, 3]]), "vertex 3"), ((np.eye(3), [[0, 1, 2.0]]), "whole"),
    ((np.eye(2), [[0, 1, 1]]), r"\(n, 3\)"), ((np.eye(3), [[0, 1, 2]], np.eye(2)), "uv"),
])
def test_a_bad_mesh_is_refused(arguments, message):
    with pytest.raises(weft.InputError, match=message):
        weft.Mesh(*arguments)


def test_an_animation_that_was_spoilt_is_refused(run):
    animation = weft.Animation(run.points, run.triangles[0])
    animation.triangles[5] = 1000
    with pytest.raises(weft.InputError, match="row 5"):
        weft.compare(animation, run)


def test_the_examples_are_at_hand():
    assert weft.Simulation(weft.resource("configs/demo.toml")).step().time > 0
