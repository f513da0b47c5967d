"""Wrinkles cross the seams at which a mesh is split, and leave no crack at stitches."""

import numpy as np
import pytest

METHODS = ["tension-field", "curves", "texture", "wrinkle-mesh", "two-mesh"]


def panel(left, right, columns, rows):
    """A flat grid that is 0.1 m long in y."""
    x, y = np.meshgrid(np.linspace(left, right, columns), np.linspace(0, 0.1, rows))
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    return (np.c_[x.ravel(), y.ravel(), 0 * x.ravel()],
            np.r_[corner + [0, 1, columns + 1], corner + [0, columns + 1, columns]])


def two_panels(right_rows):
    """They meet at x = 0. The second result says which vertices are the right one's."""
    (left, first), (right, second) = panel(-0.05, 0, 4, 6), panel(0, 0.05, 4, right_rows)
    rest = np.r_[left, right]
    return ({"rest": rest, "points": np.array([rest, rest * [1, 0.8, 1]]),
             "triangles": np.r_[first, second + len(left)]}, np.arange(len(rest)) >= len(left))


def wrinkle(weft, folder, arrays, method, *words, ranks=1):
    folder.mkdir(exist_ok=True)
    np.savez(folder / "coarse.npz", **arrays)
    size = ["--set=min_radius=0.004", "--set=fade=0.01"] if method == "curves" else []
    weft("wrinkle", folder / "coarse.npz", "--method", method, *size, *words, "-o", folder / "out",
         ranks=ranks)
    weft("export", folder / "out", "--format=npz", "--from=0.04", "-o", folder / "dense.npz")
    return dict(np.load(folder / "dense.npz"))


def border_vertices(triangles):
    sides = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(sides, axis=0, return_counts=True)
    return np.unique(edges[uses == 1])


def on_the_seam(rest):
    return np.flatnonzero((abs(rest[:, 0]) < 1e-9) & (abs(rest[:, 1] - 0.05) < 0.049))


@pytest.mark.parametrize("method", METHODS)
def test_wrinkles_cross_a_split_seam(weft, tmp_path, method):
    dense = wrinkle(weft, tmp_path, two_panels(6)[0], method, ranks=2)
    seam = on_the_seam(dense["rest"])
    assert not np.isin(seam, border_vertices(dense["triangles"])).any()
    heights = dense["points"][0, :, 2]
    assert np.ptp(heights[seam]) > 0.5 * np.ptp(heights) > 2e-4


def test_a_flat_pattern_with_its_panels_apart_is_joined_too(weft, tmp_path):
    arrays, is_right = two_panels(6)
    arrays["rest"] = arrays["rest"] + np.outer(is_right, [0.25, 0, 0])
    # Vertex 32 is the right panel's copy of vertex 11.
    dense = wrinkle(weft, tmp_path, arrays, "tension-field", "--set=held=[32]")
    seam, heights = on_the_seam(dense["rest"]), dense["points"][0, :, 2]
    assert not np.isin(seam, border_vertices(dense["triangles"])).any()
    assert np.ptp(heights[seam]) > 0.5 * np.ptp(heights) > 2e-4 and heights[11] == 0


def test_edges_that_part_are_no_seam(weft, tmp_path):
    arrays, is_right = two_panels(6)
    arrays["points"][1, is_right, 0] += 0.01
    dense = wrinkle(weft, tmp_path, arrays, "subdivide")
    assert not (abs(dense["points"][0, :, 0] - 0.005) < 0.0049).any()


@pytest.mark.parametrize("method", METHODS)
def test_stitches_between_unlike_edges_stay_closed(weft, tmp_path, method):
    arrays, _ = two_panels(8)
    arrays["stitched"] = (arrays["rest"][:, 0] == 0).astype(int)
    dense = wrinkle(weft, tmp_path, arrays, method, ranks=3)
    x, seam = dense["points"][0], on_the_seam(dense["rest"])
    assert abs(x[seam][:, [0, 2]]).max() < 1e-9 and np.ptp(x[:, 2]) > 4e-4
    assert dense["stitched"][seam].all()
    weft("audit", tmp_path / "out")
