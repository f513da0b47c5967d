import json
from pathlib import Path

import numpy as np
import pytest
from runs import points, run_in_blender

TRIANGLE = {"points": np.eye(3)[None], "triangles": np.array([[0, 1, 2]])}
BODY = {"body_points": 2 * np.eye(3), "body_triangles": [[0, 1, 2]]}


def as_npz(weft, series, path):
    weft("export", series, "--format", "npz", "-o", path)
    return np.load(path)


@pytest.mark.parametrize("kind, name, error", [("obj", "out", 0), ("ply", "out", 0),
                                               ("npz", "out.npz", 0), ("pc2", "out.PC2", 1e-8)])
def test_each_format_reads_back(weft, coarse, tmp_path, kind, name, error):
    words = ["export", coarse, "--format", kind, "-o", tmp_path / name]
    weft(*words, ranks=3 if kind == "ply" else 1)
    data = as_npz(weft, tmp_path / name, tmp_path / "back.npz")
    assert abs(data["points"] - [points(coarse, k) for k in range(4)]).max() <= error
    assert data["triangles"].shape == (60, 3) and np.allclose(data["times"], np.arange(4) / 25)
    assert "add --overwrite" in weft(*words, status=2).stderr


def test_the_input_is_never_changed(weft, tmp_path):
    (tmp_path / "pose.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for series, output in [(tmp_path, tmp_path), (tmp_path / "pose.obj", tmp_path / "pose.obj")]:
        said = weft("export", series, "--format", "obj", "-o", output, "--overwrite", status=2)
        assert "would change the input" in said.stderr


def test_a_changing_mesh_goes_into_all_but_pc2(weft, folded, tmp_path):
    as_npz(weft, folded, tmp_path / "a.npz")
    data = as_npz(weft, tmp_path / "a.npz", tmp_path / "b.npz")
    assert (data["points_0003"] == points(folded, 3)).all()
    assert data["rest_0003"].shape == data["points_0003"].shape
    weft("export", folded, "--format", "vtp", "-o", tmp_path)
    assert (as_npz(weft, tmp_path / "frame_0003.vtp", tmp_path / "c.npz")["points"][0] ==
            points(folded, 3)).all()
    said = weft("export", folded, "--format", "pc2", "-o", tmp_path / "a.pc2", status=2).stderr
    assert "PC2 cannot hold" in said


def test_npz_files_as_people_save_them(weft, tmp_path):
    frames = np.random.default_rng(1).random((3, 4, 3)).astype(">f4")
    faces = np.array([[0, 1, 2], [1, 3, 2]], np.uint16)
    np.savez_compressed(tmp_path / "a.npz", Vertices=np.asfortranarray(frames), faces=faces.T.T)
    np.savez_compressed(tmp_path / "b.npz", points=frames, triangles=np.asfortranarray(faces))
    for name in "ab":
        data = as_npz(weft, tmp_path / f"{name}.npz", tmp_path / f"{name}2.npz")
        assert (data["points"] == frames).all() and (data["triangles"] == faces).all()


def test_one_body_serves_all_frames_and_a_body_may_change_its_mesh(weft, tmp_path):
    cloth = {**TRIANGLE, "points": [np.eye(3)] * 2, "uv": np.zeros((7, 2))}
    np.savez(tmp_path / "still.npz", **cloth, **BODY)
    data = as_npz(weft, tmp_path / "still.npz", tmp_path / "a.npz")
    assert np.array_equal(data["body_points"], [2 * np.eye(3)] * 2)
    changing = {"body_points_0000": 2 * np.eye(3), "body_triangles_0000": [[0, 1, 2]],
                "body_points_0001": 3 * np.eye(4, 3), "body_triangles_0001": [[0, 1, 3]]}
    np.savez(tmp_path / "changing.npz", **cloth, **changing)
    data = as_npz(weft, tmp_path / "changing.npz", tmp_path / "b.npz")
    assert all(np.array_equal(data[name], array) for name, array in changing.items())


def test_stretch_is_measured_from_the_rest_shape_of_a_file(weft, tmp_path):
    for rests, stretch in [({}, 1), ({"rest": np.eye(3) / 2}, 2),
                           ({"rest": np.eye(3), "rest_corners": np.eye(3)[None] / 3}, 3)]:
        np.savez(tmp_path / "a.npz", **TRIANGLE, **rests)
        audit = json.loads(weft("audit", tmp_path / "a.npz", "--json").stdout)
        assert audit["frames"][0]["stretch"] == pytest.approx(stretch)


@pytest.mark.parametrize("change, words", [
    ({"triangles": [[1, 2, 3]]}, "'triangles': row 0 names vertex 3"),
    ({"points": np.full((1, 3, 3), np.nan)}, "'points': row 0 is not finite"),
    ({"points": np.zeros((3, 2))}, "give one of (frames, vertices, 3)"),
    ({"points": np.array([None], object)}, "cannot read this type"),
    ({"times": [0, 1]}, "give 1 rising times"),
    ({"rest_corners": np.zeros((2, 3, 3))}, "give one of (1 triangles, 3, 3)"),
    ({"uv": np.full((1, 3, 2), np.inf)}, "'uv': row 0 is not finite"),
    ({"body_points": np.eye(3)}, "there is no array 'body_triangles'"),
    ({**BODY, "body_points": np.zeros((2, 3, 3))}, "has 2 frames, and the cloth has 1"),
    ({**BODY, "body_triangles": [[0, 1, 3]]}, "'body_triangles': row 0 names vertex 3"),
    ({**BODY, "body_object": [0, 0, np.nan]}, "number the objects from 0"),
], ids=range(11))
def test_a_bad_npz_file_is_named(weft, tmp_path, change, words):
    np.savez(tmp_path / "bad.npz", **{**TRIANGLE, **change})
    assert words in weft("audit", tmp_path / "bad.npz", status=2).stderr


def test_a_point_cache_needs_its_mesh_and_all_its_frames(weft, coarse, tmp_path):
    cache = tmp_path / "a.pc2"
    weft("export", coarse, "--format", "pc2", "-o", cache)
    (tmp_path / "a.obj").unlink()
    assert "put a mesh with its 40 vertices" in weft("audit", cache, status=2).stderr
    cache.write_bytes(cache.read_bytes()[:-5])
    assert "ends after 3 of its 4 frames" in weft("audit", cache, status=2).stderr


@pytest.mark.slow
def test_blender_sees_the_right_positions(weft, coarse, folded, tmp_path):
    for series, kind, name in [(coarse, "obj", "frames"), (coarse, "pc2", "cache.pc2"),
                               (coarse, "gltf", "one.gltf"), (folded, "gltf", "many.glb")]:
        weft("export", series, "--format", kind, "-o", tmp_path / name)
    run_in_blender(Path(__file__).with_name("read_in_blender.py"), tmp_path)
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert len(seen) == 4
    for name, positions in seen.items():
        assert np.allclose(positions, points(folded if name == "many.glb" else coarse, 2),
                           rtol=0, atol=1e-6), name
