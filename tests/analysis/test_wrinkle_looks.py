"""Wrinkled frames keep the texture coordinates and the looks of the coarse ones."""

import matplotlib.image
import numpy as np
import pytest

# The two tubes are wound in opposite ways, so the method turns one of them over.
SCENE = """time.duration = 0.08
[[obstacle]]
capsule = { from = [0, 0, -0.2], to = [0, 0, 0.2], radius = 0.03 }
look.color = "#00ff00"
""" + "".join(f"""[[cloth]]
revolve = {{ from = [0.04, {start}], to = [0.04, {end}], vertices = [10, 4] }}
membrane = "tension-field"
look = {look}
[[cloth.pin]]
box = {{ min = [-1, -1, {start - 0.001}], max = [1, 1, {start + 0.001}] }}
[[cloth.pin]]
box = {{ min = [-1, -1, {end - 0.001}], max = [1, 1, {end + 0.001}] }}
motion.velocity = [0, 0, {start - end}]
""" for start, end, look in [(0.01, 0.1, '{ texture = "red.png" }'),
                             (-0.01, -0.1, '{ color = "#0000ff" }')])


@pytest.fixture(scope="module")
def tubes(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tubes")
    (folder / "scene.toml").write_text(SCENE)
    matplotlib.image.imsave(folder / "red.png", np.tile([1.0, 0, 0], (2, 2, 1)))
    weft("run", folder / "scene.toml", "-o", folder / "run")
    (folder / "red.png").unlink()
    return folder / "run"


def texture_moments(weft, run, file):
    """Integrals over the texture's plane, which a seam or a swap of corners would change."""
    weft("export", run, "--format=npz", "--from=0.08", "-o", file)
    data = np.load(file)
    uv = data["uv"]
    areas = abs(np.linalg.det(uv[:, 1:] - uv[:, :1]))
    ours, theirs = uv[:, :, 1], data["rest"][data["triangles"], 2]
    return areas.sum(), areas @ (ours.sum(1) * theirs.sum(1) + (ours * theirs).sum(1))


def colours_in(weft, run, file):
    weft("render", run, "-o", file, "--width=100", "--height=100", "--zoom=0.6")
    pixels = matplotlib.image.imread(file)[..., :3].reshape(-1, 3)
    return np.bincount(pixels[np.ptp(pixels, axis=1) > 0.2].argmax(1), minlength=3)


@pytest.mark.parametrize("words", [["--method=tension-field", "--set=refine=1"],
                                   ["--method=curves", "--set=min_radius=0.006"]])
def test_textures_and_colours_are_kept(weft, tubes, tmp_path, words):
    weft("wrinkle", tubes, *words, "-o", tmp_path / "out", ranks=3)
    assert texture_moments(weft, tmp_path / "out", tmp_path / "dense.npz") == pytest.approx(
        texture_moments(weft, tubes, tmp_path / "coarse.npz"), rel=1e-5)
    counts = colours_in(weft, tubes, tmp_path / "coarse.png")
    assert counts.min() > 100
    assert colours_in(weft, tmp_path / "out", tmp_path / "dense.png") == pytest.approx(counts, 0.3)


def test_another_body_does_not_take_the_look_of_a_cloth(weft, tubes, tmp_path):
    (tmp_path / "wall.obj").write_text("v -1 0.1 -1\nv 1 0.1 -1\nv 0 0.1 1\nf 1 2 3\n")
    weft("wrinkle", tubes, "--method=subdivide", "--body", tmp_path / "wall.obj", "-o",
         tmp_path / "out")
    red, green, blue = colours_in(weft, tmp_path / "out", tmp_path / "out.png")
    assert green == 0 and red == pytest.approx(blue, rel=0.3)
